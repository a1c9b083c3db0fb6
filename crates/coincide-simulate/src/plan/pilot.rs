//! A design that is like a pilot study.

use coincide_analysis::{CoefficientName, Fits};
use coincide_data::{Dataset, Level, Variable};
use coincide_inference::{Parts, Statistic};

use crate::{Conflict, Design, Error, Kind, Result};

pub(super) fn sole_variable(dataset: &Dataset) -> Result<&Variable> {
    match &dataset.variables[..] {
        [variable] if variable.ratings.clusters().is_none() => Ok(variable),
        [_] => Err(Conflict::ClusteredPilot.into()),
        _ => Err(Conflict::SeveralVariables.into()),
    }
}

/// Returns the design with a pilot's shares and reliability, and by default its ratings per unit.
pub(super) fn fitted_design(fits: &Fits<'_>, raters: Option<u32>) -> Result<Design> {
    let level = fits.working_level();
    let alpha = fits.alpha(&fits.tallies, fits.working_metric())?.and_then(|alpha| alpha.estimate());
    let census = fits.tallies.census();
    let per_unit = census.pairable_ratings as f64 / census.pairable_units as f64;
    let mut design = Design {
        raters: raters.unwrap_or(per_unit.round() as u32),
        reliability: Some(alpha.map_err(Error::UndefinedPilot)?.max(0.0)),
        ..Design::at_level(if level == Level::Ordinal && fits.is_continuous() {
            Level::Interval
        } else {
            level
        })
    };
    if design.kind != Kind::Continuous {
        design.shares = fits.tallies.patterns().all_marginals();
        design.shares.retain(|&count| count > 0.0);
    }
    if design.level() == Level::Interval
        && design.raters > 1
        && let Ok(icc) = fits.build(fits.settle(CoefficientName::Icc3.into(), level))?
    {
        separate_offsets(&mut design, icc.parts());
    }
    Ok(design)
}

/// Scores keep the raters' offsets apart from their errors.
fn separate_offsets(design: &mut Design, parts: Parts) {
    let Parts {
        unit_variance: Some(units),
        rater_variance: Some(raters),
        residual_variance: Some(residual),
        ..
    } = parts
    else {
        return;
    };
    let units = units.max(0.0);
    let k = f64::from(design.raters);
    design.reliability = Some(units / (units + residual));
    // Leanings spread evenly to ±b have the variance b² (k + 1) / (3 (k - 1)).
    design.bias = (raters.max(0.0) / (units + residual) * 3.0 * (k - 1.0) / (k + 1.0)).sqrt();
}
