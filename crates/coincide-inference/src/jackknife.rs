//! What follows from leaving out one unit at a time (Efron and Tibshirani 1993, chapter 11).
//!
//! These take the statistic's patterns as independent units. For clusters, pass what
//! [`Sampling::apply`](crate::Sampling::apply) returns.

use std::ops::Range;

use crate::weights::centred_squares;
use crate::{Statistic, Undefined, unit_count, weighted, weighted_mean};

/// Refitting without each unit is cheap up to this many steps: about a tenth of a second.
const REFIT_STEPS: usize = 20_000_000;

/// Tells whether [`refit_without_each`] is cheap, if one fit takes so many steps for each pattern.
pub fn is_refitting_cheap(frequencies: &[u64], steps_per_pattern: usize) -> bool {
    let refits = weighted(frequencies).count();
    refits.saturating_mul(frequencies.len()).saturating_mul(steps_per_pattern) <= REFIT_STEPS
}

/// Returns, for each pattern, the statistic computed anew without one unit of it.
pub fn refit_without_each(statistic: &(impl Statistic + ?Sized)) -> Vec<Option<f64>> {
    let mut fewer = statistic.frequencies().to_vec();
    let mut values = vec![None; fewer.len()];
    for (pattern, _) in weighted(statistic.frequencies()) {
        fewer[pattern] -= 1;
        values[pattern] = statistic.evaluate(&fewer).ok();
        fewer[pattern] += 1;
    }
    values
}

/// Returns `θ_(i) - θ`: how far a statistic moves without one unit of each pattern. It is 0 for a
/// pattern that is not used, or without which the statistic is undefined.
///
/// # Errors
/// If the statistic is undefined, or has no leave-one-out values.
pub fn shifts(statistic: &(impl Statistic + ?Sized)) -> Result<Vec<f64>, Undefined> {
    let estimate = statistic.estimate()?;
    let frequencies = statistic.frequencies();
    if unit_count(frequencies) < 2.0 {
        return Err(Undefined::TooFewUnits);
    }
    let without = statistic.leave_one_out()?;
    let mut shifts = vec![0.0; frequencies.len()];
    for (pattern, _) in weighted(frequencies) {
        shifts[pattern] = without[pattern].map_or(0.0, |value| value - estimate);
    }
    Ok(shifts)
}

/// Returns `(n - 1) (mean θ_(i) - θ_(i))` for each pattern. A unit without which the statistic is
/// undefined counts as leaving it unchanged.
///
/// # Errors
/// If the statistic is undefined, or is so without any one unit.
pub fn influence(statistic: &(impl Statistic + ?Sized)) -> Result<Vec<f64>, Undefined> {
    let estimate = statistic.estimate()?;
    let without = statistic.leave_one_out()?;
    if without.iter().all(Option::is_none) {
        return Err(Undefined::TooFewUnits);
    }
    let shifts: Vec<f64> =
        without.into_iter().map(|value| value.map_or(0.0, |value| value - estimate)).collect();
    let n = unit_count(statistic.frequencies());
    let mean_shift = weighted_mean(statistic.frequencies(), |pattern| shifts[pattern]);
    Ok(shifts.into_iter().map(|shift| (n - 1.0) * (mean_shift - shift)).collect())
}

/// Returns the jackknife standard error: `sqrt((n - 1)/n Σ (θ_(i) - mean θ_(i))²)`.
///
/// # Errors
/// As [`influence`].
pub fn standard_error(statistic: &(impl Statistic + ?Sized)) -> Result<f64, Undefined> {
    standard_error_of(&influence(statistic)?, statistic.frequencies())
}

/// Returns `sqrt(Σ (g - mean g)² / (n (n - 1)))` over the units' influences g.
///
/// # Errors
/// With fewer than two units.
pub fn standard_error_of(influence: &[f64], frequencies: &[u64]) -> Result<f64, Undefined> {
    standard_error_by(frequencies, |patterns| influence[patterns].to_vec())
}

/// Returns [`standard_error_of`] the influences that a function lists for each range of patterns.
///
/// # Errors
/// With fewer than two units.
pub fn standard_error_by(
    frequencies: &[u64],
    influence: impl Fn(Range<usize>) -> Vec<f64> + Sync,
) -> Result<f64, Undefined> {
    let n = unit_count(frequencies);
    if n < 2.0 {
        return Err(Undefined::TooFewUnits);
    }
    Ok((centred_squares(frequencies, influence) / (n * (n - 1.0))).sqrt())
}
