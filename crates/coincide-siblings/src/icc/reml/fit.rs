//! The variances that minimise the deviance.

use coincide_inference::Undefined;

use super::design::Design;
use super::deviance::{self, AddedError, VarianceRatios};
use super::newton::{self, Vector};
use crate::icc::mean_squares::{MeanSquare, MeanSquares, Variances};

/// The search starts away from zero, where the deviance is always stationary.
const LOWEST_START: f64 = 0.5;
/// It starts within a few steps of any ordinary optimum, however extreme the estimate by moments.
const HIGHEST_START: f64 = 9.0;
/// That estimate gives the raters at most this share of the variance within units, so that a residual is left.
const MOST_FROM_RATERS: f64 = 0.9;
/// For each rating, a residual must be this share of the raters' variance, or rounding misleads the search.
const LEAST_ERROR_PER_RATING: f64 = 1e-9;
/// This share is enough for any number of ratings.
const AMPLE_ERROR: f64 = 1e-3;
/// A variance below this share of a trace of added error is the search's own imprecision.
const IMPRECISION: f64 = 1e-4;
/// With more raters than this, one evaluation of the deviance is worth a thread.
const RATERS_FOR_THREADS: usize = 64;
/// With nearly as many raters as repeated ratings, the count of the residual's degrees of freedom is near
/// zero or below. Random raters do not use up a whole one each, so it keeps this share of those within
/// units. The share is a choice, and the coverage in `docs/coverage.md` is measured with it.
const LEAST_RESIDUAL_SHARE: f64 = 0.25;

/// The sizes of a design, as averages.
struct Sizes {
    units: f64,
    /// Zero in the one-way model.
    raters: f64,
    ratings: f64,
    per_unit: f64,
    per_rater: f64,
}

impl Sizes {
    fn within_df(&self) -> f64 {
        self.ratings - self.units
    }

    fn rater_df(&self) -> f64 {
        (self.raters - 1.0).max(0.0)
    }
}

/// Fits the variances, and returns the mean squares that a balanced design of the same size would be
/// expected to have. For complete data, those are the analysis of variance's own unless a variance is zero.
pub(super) fn mean_squares(design: &Design) -> Result<MeanSquares, Undefined> {
    let units = design.units();
    let raters = design.active_raters().count() as f64;
    let ratings = design.ratings();
    if ratings == units {
        return Err(Undefined::NoPairableUnits);
    } else if units < 2.0 {
        return Err(Undefined::TooFewUnits);
    } else if design.total_squares() == 0.0 {
        return Err(Undefined::NoVariation);
    } else if ratings == raters {
        return Err(Undefined::NotIdentifiable);
    }
    let sizes =
        Sizes { units, raters, ratings, per_unit: ratings / units, per_rater: ratings / raters.max(1.0) };
    let variances = variances(design, &sizes).ok_or(Undefined::NoConvergence)?;

    let within_df = sizes.within_df();
    let rater_df = sizes.rater_df();
    let residual_df = (within_df - rater_df).max(LEAST_RESIDUAL_SHARE * within_df);
    Ok(MeanSquares {
        units: MeanSquare { value: variances.residual + sizes.per_unit * variances.units, df: units - 1.0 },
        raters: MeanSquare {
            value: variances.residual + sizes.per_rater * variances.raters,
            df: rater_df.max(1.0),
        },
        raters_raised_by: raters_raised_by(design, variances),
        residual: MeanSquare { value: variances.residual, df: residual_df.max(1.0) },
        k: sizes.per_unit,
        n: sizes.per_rater,
        scores_averaged: design.harmonic_size(),
        is_residual_identified: within_df - rater_df >= LEAST_RESIDUAL_SHARE * within_df,
    })
}

fn raters_raised_by(design: &Design, Variances { units, residual, .. }: Variances) -> f64 {
    if design.raters.is_empty() || residual == 0.0 {
        return 0.0;
    }
    (residual - deviance::mean_square_of_raters(design, units / residual)).max(0.0)
}

fn variances(design: &Design, sizes: &Sizes) -> Option<Variances> {
    if design.within_squares == 0.0 {
        return Some(Variances { units: design.variance_of_unit_means(), raters: 0.0, residual: 0.0 });
    }
    let least_share = (LEAST_ERROR_PER_RATING * sizes.ratings).min(AMPLE_ERROR);
    if let Some(found) = minimise(design, sizes, AddedError::NONE)
        && found.residual > least_share * found.raters
    {
        return Some(found);
    }
    // The raters differ by nearly exact constants. So a trace of error is added for the search, and then taken
    // out again. The raters' own mean square did not get it.
    let within_units = least_share * design.within_squares;
    let trace = within_units / (sizes.within_df() - sizes.rater_df()).max(1.0);
    let added = AddedError { within_units, per_unit: trace * (sizes.units - 1.0) / sizes.units };
    let found = minimise(design, sizes, added)?;
    // With gaps, the trace is spread rightly only to about one part in the units.
    let resolution = trace * IMPRECISION.max(1.0 / sizes.units);
    let resolved = |variance: f64| if variance < resolution { 0.0 } else { variance };
    Some(Variances {
        units: resolved(found.units),
        raters: found.raters + trace / sizes.per_rater,
        residual: resolved(found.residual - trace),
    })
}

/// Searches over parameters p with `sinh² p = ratio × ratings per unit or rater`. The deviance is even and
/// smooth in them, so a variance of zero is no edge, and a large one is on a logarithmic scale.
fn minimise(design: &Design, sizes: &Sizes, added: AddedError) -> Option<Variances> {
    let ratios_at = |at: Vector| VarianceRatios {
        units: at.x.sinh().powi(2) / sizes.per_unit,
        raters: at.y.sinh().powi(2) / sizes.per_rater,
    };
    let rough = ratios_by_moments(design, sizes);
    let start = Vector { x: rough.units * sizes.per_unit, y: rough.raters * sizes.per_rater };
    let parameter = |scaled_ratio: f64| scaled_ratio.sqrt().asinh().clamp(LOWEST_START, HIGHEST_START);
    let start = Vector { x: parameter(start.x), y: parameter(start.y) };
    let objective = |at: Vector| {
        // Without raters, the second parameter is given a minimum of its own.
        let penalty = if sizes.raters > 0.0 { 0.0 } else { at.y * at.y };
        deviance::solve(design, ratios_at(at), added).deviance + penalty
    };
    let ratios = ratios_at(newton::minimise(objective, start, design.raters.len() > RATERS_FOR_THREADS)?);
    let residual = deviance::solve(design, ratios, added).residual_variance;
    Some(Variances { units: ratios.units * residual, raters: ratios.raters * residual, residual })
}

/// Estimates both ratios roughly, as a place to start. The optimum does not depend on it.
fn ratios_by_moments(design: &Design, sizes: &Sizes) -> VarianceRatios {
    let within_df = sizes.within_df();
    let within = design.within_squares / within_df;
    let between_raters: f64 =
        design.active_raters().map(|rater| rater.deviations.powi(2) / rater.scores).sum();
    let excess = between_raters * sizes.ratings / within_df - sizes.raters.max(1.0) * within;
    let raters = (excess / within_df).clamp(0.0, MOST_FROM_RATERS * within);
    let units = (design.variance_of_unit_means() - within / design.harmonic_size()).max(0.0);
    let residual = within - raters;
    VarianceRatios { units: units / residual, raters: raters / residual }
}
