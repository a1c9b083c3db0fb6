//! How many units a study needs, found by simulating it.

mod show;

use coincide_analysis::measure::{Enough, Measurement};
use coincide_analysis::{CoefficientName, Variant};
use coincide_simulate::{Basis, Design, Goal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::Input;
use crate::options::Options;

/// The result of [`plan`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Plan {
    /// The pilot study, if there is one.
    pub input: Option<Input>,
    /// The design that was simulated; absent if the pilot was resampled.
    pub design: Option<Design>,
    /// The options used.
    pub settings: Options,
    /// The goal.
    pub goal: Goal,
    /// The coefficient's name.
    #[schemars(with = "String")]
    pub coefficient: CoefficientName,
    /// Its variant.
    #[schemars(with = "Option<String>")]
    pub variant: Option<Variant>,
    /// The value that it is taken to have.
    pub expected: f64,
    /// The units to rate.
    pub units: Option<u64>,
    /// The share of simulated studies of that size that met the goal.
    pub achieved: Option<f64>,
    /// For an intraclass correlation, the raters whose mean reaches `goal.average`, or else 0.8, by
    /// the Spearman-Brown formula.
    pub raters_to_average: Option<u64>,
    /// For `goal.average` and a pilot of scores, the smallest means that reach it, the fewest repeats first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub enough: Vec<Enough>,
    /// With those, the table of means that [`measure`](crate::measure()) gives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub means: Vec<Measurement>,
}

/// Finds the number of units at which the first named coefficient, by default alpha, meets a goal.
///
/// # Errors
/// If the goal, design or options are invalid, or no number of units can meet the goal.
pub fn plan(basis: Basis<'_>, goal: &Goal, options: &Options) -> Result<Plan> {
    let planned = coincide_simulate::plan(basis, goal, options.settings()?)?;
    let input = match basis {
        Basis::Design(_) => None,
        Basis::Pilot(pilot) | Basis::PilotWithRaters(pilot, _) => {
            Some(Input::new(pilot, Vec::from_iter(planned.pilot)))
        }
    };
    let (enough, means) =
        planned.averages.map(|averages| (averages.enough, averages.table)).unwrap_or_default();
    Ok(Plan {
        input,
        design: planned.design,
        settings: options.stored(),
        goal: *goal,
        coefficient: planned.choice.name,
        variant: planned.choice.variant,
        expected: planned.expected,
        units: planned.units,
        achieved: planned.achieved,
        raters_to_average: planned.raters_to_average,
        enough,
        means,
    })
}
