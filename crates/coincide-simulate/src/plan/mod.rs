//! How many units a study needs, found by simulating it.

mod goal;
mod pilot;
mod population;
mod search;

use coincide_analysis::description::Description;
use coincide_analysis::thresholds::RELIABLE;
use coincide_analysis::{Choice, Ci, CoefficientName, Settings};
use coincide_siblings::Measure;

use crate::{Conflict, Design, Error, Result};
pub use goal::{Basis, Goal};
use population::Population;

/// A threshold this near to the expected value is as good as equal to it, which no size can pass.
const SMALLEST_MARGIN: f64 = 1e-3;
/// Keeps rounding from adding a rater to an exact answer.
const ROUNDING: f64 = 1e-9;

/// What [`plan`] found.
#[derive(Debug, Clone)]
pub struct Planned {
    /// The pilot study, if there is one.
    pub pilot: Option<Description>,
    /// The design that was simulated; absent if the pilot was resampled.
    pub design: Option<Design>,
    /// The coefficient.
    pub choice: Choice,
    /// The value that it is taken to have.
    pub expected: f64,
    /// The units to rate, if the goal is about an interval.
    pub units: Option<u64>,
    /// The share of simulated studies of that size that met the goal, unless the size is extrapolated.
    pub achieved: Option<f64>,
    /// For an intraclass correlation of single scores, the raters whose mean is reliable enough.
    pub raters_to_average: Option<u64>,
}

/// Finds the number of units at which the named coefficient, by default alpha, meets a goal.
///
/// # Errors
/// If the goal or the design is invalid, or no number of units can meet the goal.
pub fn plan(basis: Basis<'_>, goal: &Goal, mut settings: Settings) -> Result<Planned> {
    goal.check(settings.confidence.sides())?;
    if settings.named.is_empty() {
        let name = if goal.average.is_some() { CoefficientName::Icc2 } else { CoefficientName::Alpha };
        settings.named.push(name.into());
    }
    let (&[named], &[ci @ (Ci::Auto | Ci::Classic | Ci::Wald | Ci::Jackknife)]) =
        (&settings.named[..], &settings.methods[..])
    else {
        return Err(Conflict::NotOneInterval.into());
    };
    let population = Population::new(basis, named, &settings)?;
    let Population { choice, expected, .. } = population;
    if let Some(above) = goal.above
        && above > expected - SMALLEST_MARGIN
    {
        return Err(Error::NotAbove { choice, expected, above });
    }
    let can_average = choice.name.is_icc_of(Measure::Single) && expected > 0.0;
    if goal.average.is_some() && !can_average {
        return Err(Conflict::AverageWithoutIcc.into());
    }
    let is_about_interval = goal.width.is_some() || goal.above.is_some();
    let size = if is_about_interval { Some(search::size(&population, goal, ci, &settings)?) } else { None };
    Ok(Planned {
        pilot: population.pilot,
        design: population.design,
        choice,
        expected,
        units: size.map(|size| size.units),
        achieved: size.and_then(|size| size.achieved),
        raters_to_average: can_average.then(|| spearman_brown(expected, goal.average.unwrap_or(RELIABLE))),
    })
}

/// Returns the raters whose mean has the wanted reliability, given that of one.
fn spearman_brown(single: f64, wanted: f64) -> u64 {
    let raters = wanted * (1.0 - single) / (single * (1.0 - wanted));
    (raters - ROUNDING).ceil().max(1.0) as u64
}
