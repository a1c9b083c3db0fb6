//! How many units a study needs, found by simulating it.

mod goal;
mod pilot;
mod population;
mod search;

use coincide_analysis::description::Description;
use coincide_analysis::measure::{self, Averages};
use coincide_analysis::thresholds::RELIABLE;
use coincide_analysis::{Choice, Ci, CoefficientName, Fits, Settings, Variant};
use coincide_data::{Level, Variable};
use coincide_siblings::{Measure, Variances};

use crate::{Conflict, Design, Error, Result};
pub use goal::{Basis, Goal};
use population::Population;

/// A threshold this near to the expected value is as good as equal to it, which no size can pass.
const SMALLEST_MARGIN: f64 = 1e-3;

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
    /// For a goal of an average, what a pilot of scores says about means over raters and repeats.
    pub averages: Option<Averages>,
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
    let is_about_interval = goal.width.is_some() || goal.above.is_some();
    // The components are those of absolute agreement.
    let scored_pilot =
        if named.name == CoefficientName::Icc2 { basis.sole_variable().zip(goal.average) } else { None };
    if let Some((pilot, wanted)) = scored_pilot
        && pilot.ratings.occasions().is_some()
        && !is_about_interval
    {
        return from_repeats(pilot, wanted, &settings);
    }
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
    let averages = |(pilot, wanted)| measure::averages(&Fits::new(pilot, &settings), wanted).ok()?.ok();
    let raters = Variances::of_reliability(expected).raters_needed(goal.average.unwrap_or(RELIABLE), 1);
    let size = if is_about_interval { Some(search::size(&population, goal, ci, &settings)?) } else { None };
    Ok(Planned {
        pilot: population.pilot,
        design: population.design,
        choice,
        expected,
        units: size.map(|size| size.units),
        achieved: size.and_then(|size| size.achieved),
        raters_to_average: if can_average { raters } else { None },
        averages: scored_pilot.and_then(averages),
    })
}

/// Plans an average from a pilot with occasions.
fn from_repeats(pilot: &Variable, wanted: f64, settings: &Settings) -> Result<Planned> {
    let fits = Fits::new(pilot, settings);
    if fits.levels().last() < Some(&Level::Interval) {
        return Err(Conflict::AverageWithoutIcc.into());
    }
    let by_reml = |name| Choice { name, variant: Some(Variant::Reml) };
    let averages = measure::averages(&fits, wanted)?
        .map_err(|why| Error::Undefined { choice: by_reml(CoefficientName::Icc2), why })?;
    let fewest_repeats = averages.enough.first().ok_or(Conflict::AverageWithoutIcc)?;
    Ok(Planned {
        pilot: Some(Description::new(&fits)),
        design: None,
        choice: by_reml(if averages.is_inter_rater { CoefficientName::Icc2 } else { CoefficientName::Icc1 }),
        expected: averages.single,
        units: None,
        achieved: None,
        raters_to_average: Some(fewest_repeats.raters),
        averages: Some(averages),
    })
}
