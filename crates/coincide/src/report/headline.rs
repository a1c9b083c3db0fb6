//! The coefficient to cite and the verdict on it, in words.

use coincide_analysis::description::Description;
use coincide_analysis::estimate::Estimate;
use coincide_analysis::headline::{self, Counterpart, Ground, Verdict};
use coincide_analysis::thresholds::RELIABLE;
use coincide_data::Level;
use coincide_inference::RaterSampling;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words;

/// The answer for one variable.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Headline {
    /// The coefficient to cite.
    pub estimate: Estimate,
    /// Why that one. The design decides, never the values.
    pub reason: String,
    /// The verdict; absent without an interval, or where Krippendorff's thresholds do not apply.
    pub verdict: Option<Verdict>,
    /// The answers that speak of other raters, if it speaks of these, and the reverse.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counterparts: Vec<Counterpart>,
}

impl Headline {
    pub(super) fn new(
        headline::Headline { estimate, ground, verdict, counterparts }: headline::Headline,
    ) -> Self {
        Self { estimate, reason: reason(ground), verdict, counterparts }
    }
}

/// Says whom a row's interval speaks of, if the raters are known.
pub(super) fn scope(row: &Estimate, data: &Description) -> Option<&'static str> {
    row.raters?;
    Some(match (row.rater_sampling?, data.raters_are_occasions) {
        (RaterSampling::Fixed, false) => "for these raters",
        (RaterSampling::Random, false) => "for other raters like them",
        (RaterSampling::Fixed, true) => "between these occasions",
        (RaterSampling::Random, true) => "between other occasions like them",
    })
}

pub(super) fn judgement(row: &Estimate, verdict: Option<Verdict>, data: &Description) -> String {
    let could_be_reliable = row.upper.is_some_and(|upper| upper >= RELIABLE);
    let (word, ground) = match verdict {
        Some(Verdict::Reliable) => ("Reliable", "the whole interval is at or above 0.800"),
        Some(Verdict::Tentative) if could_be_reliable => (
            "Good for tentative conclusions at least",
            "the interval is above 0.667, but reaches below 0.800",
        ),
        Some(Verdict::Tentative) => {
            ("Good for tentative conclusions only", "the interval lies between 0.667 and 0.800")
        }
        Some(Verdict::Undecided) if could_be_reliable => {
            ("Undecided", "the interval spans both 0.667 and 0.800")
        }
        Some(Verdict::Undecided) => {
            ("Undecided, and tentative at best", "the interval spans 0.667 and ends below 0.800")
        }
        Some(Verdict::Unreliable) => ("Unreliable", "the whole interval is below 0.667"),
        None if row.upper.is_some() => {
            return "Krippendorff's thresholds do not apply to it, so there is no verdict.".into();
        }
        None => {
            let why = row.interval_undefined.map(|why| format!(", as {}", words::reason(why)));
            return format!("There is no interval{}, and so no verdict.", why.unwrap_or_default());
        }
    };
    match scope(row, data) {
        Some(scope) if word.contains(' ') => format!("{word}, {scope}: {ground}."),
        Some(scope) => format!("{word} {scope}: {ground}."),
        None => format!("{word}: {ground}."),
    }
}

fn reason(ground: Ground) -> String {
    match ground {
        Ground::Named => "it is the first coefficient that you named.".into(),
        Ground::Sets => "the ratings are sets of labels, and MASI gives partial credit for overlap.".into(),
        Ground::Alpha { has_gaps, level } => {
            let design = if has_gaps {
                "it uses every pairable rating despite the gaps"
            } else {
                "it takes any number of raters"
            };
            let scale = match level {
                None => "the distances that you set",
                Some(Level::Nominal) => "unordered categories, where every disagreement counts alike",
                Some(Level::Ordinal) => "ordered categories, where a near miss counts less",
                Some(Level::Interval) => "an interval scale, where a miss counts by its size",
                Some(Level::Ratio) => "a ratio scale, where a miss counts relative to the amounts",
            };
            format!("it corrects for chance, {design}, and it suits {scale}.")
        }
    }
}
