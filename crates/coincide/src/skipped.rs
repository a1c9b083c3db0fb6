//! The coefficients that do not apply, and why.

use coincide_analysis::CoefficientName;
use coincide_analysis::choices::{Objection, Skip};
use coincide_analysis::description::Description;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words;

/// A coefficient that does not apply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Skipped {
    /// The variable.
    pub variable: String,
    /// The group.
    pub group: Option<String>,
    /// The coefficient's name.
    #[schemars(with = "String")]
    pub coefficient: CoefficientName,
    /// Why, in words.
    pub reason: String,
}

impl Skipped {
    pub(crate) fn new(data: &Description, Skip { name, objection }: Skip) -> Self {
        let reason = match objection {
            Objection::NoOrder => "nominal values have no order".into(),
            Objection::NoScores => "it needs scores at the interval or ratio level".into(),
            Objection::NoCategories => "the values are measurements, not categories".into(),
            Objection::SlowFit => {
                "the fit is slow with so many raters, so it runs only if it is named".into()
            }
            Objection::NoReml => "data with gaps need the feature \"reml\", which this build lacks".into(),
            Objection::FewUnits { used, pairable } => {
                format!(
                    "only {used} of {} had a rating from every rater",
                    words::count(pairable, "pairable unit")
                )
            }
            Objection::Undefined(why) => words::reason(why),
        };
        Self { variable: data.variable.clone(), group: data.group.clone(), coefficient: name, reason }
    }
}
