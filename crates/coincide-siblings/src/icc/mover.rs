//! The method of variance estimates recovery (Zou and Donner 2008), for an intraclass correlation.
//!
//! A value ρ lies in the interval if `numerator - ρ × denominator` could be zero. That is a sum of three
//! independent terms, one for each mean square. A limit of the sum lies as far from it as the root of the sum
//! of the terms' squared distances to their limits on that side.
//!
//! A mean square's limits are chi-squared's, but the upper one reaches at least as far as the rare events that
//! a sample can lack: guesses for the residual, and extreme units for the units. That is this project's addition.

use coincide_inference::{Bounds, Confidence, Interval, Undefined, tails};

use super::form::{IccForm, Measure};
use super::mean_squares::{MeanSquare, MeanSquares, Term};
use crate::rare_events::extreme_squared_deviation;

/// Enough to reach the last bit of a float.
const BISECTIONS: usize = 64;
/// Where a form has no lowest value, a limit is looked for down to this one.
const FAR_BELOW: f64 = -1000.0;

/// What the mean squares would gain by the rare events that a sample can lack.
#[derive(Debug, Clone, Copy)]
pub(super) struct RareEvents {
    /// MS_R, by units far from the others.
    extreme_units: f64,
    /// MS_E, by scores that belong to other units.
    guesses: f64,
}

impl RareEvents {
    /// A guess misses by a variance of 2u, of which the unit's mean takes one part in k. Neither event is
    /// smaller than one `step` of the scale, however little the sample varies.
    pub fn of(table: &MeanSquares, events: f64, step: f64) -> Self {
        let u = table.variances().units.max(0.0);
        let extreme = (extreme_squared_deviation(table.units.df + 1.0) * u).max(step * step);
        let miss = (2.0 * u).max(step * step);
        // Single ratings lower k, but hold none of the residual.
        let k = table.k.max(2.0);
        Self {
            extreme_units: events * table.k * extreme / table.units.df,
            guesses: events * miss * (k - 1.0) / k / table.residual.df,
        }
    }
}

/// One mean square's term, and what the term becomes at the mean square's limits.
struct Limited {
    term: Term,
    at_lower: Term,
    at_upper: Term,
}

fn limited_terms(
    table: &MeanSquares,
    rare: RareEvents,
    form: IccForm,
    confidence: Confidence,
) -> [Limited; 3] {
    let tail = confidence.tail();
    let lower = |mean_square: MeanSquare| {
        mean_square.times(mean_square.df / tails::chi_squared_critical(tail, mean_square.df))
    };
    let upper = |mean_square: MeanSquare, unseen: f64| {
        let by_chi_squared =
            mean_square.times(mean_square.df / tails::chi_squared_lower_critical(tail, mean_square.df));
        let with_unseen = mean_square.value + unseen;
        MeanSquare { value: by_chi_squared.value.max(with_unseen), ..mean_square }
    };
    let MeanSquares { units, raters, residual, .. } = *table;
    let at_lower =
        MeanSquares { units: lower(units), raters: lower(raters), residual: lower(residual), ..*table };
    let observed_raters = MeanSquare { value: raters.value - table.raters_raised_by, ..raters };
    let at_upper = MeanSquares {
        units: upper(units, rare.extreme_units),
        raters: upper(observed_raters, table.raters_raised_by),
        residual: upper(residual, rare.guesses),
        ..*table
    };
    let terms = table.terms(form);
    let at_lower = at_lower.terms(form);
    let at_upper = at_upper.terms(form);
    std::array::from_fn(|index| Limited {
        term: terms[index],
        at_lower: at_lower[index],
        at_upper: at_upper[index],
    })
}

/// Returns the limits of `numerator - ρ × denominator`.
fn limits_of_excess(terms: &[Limited], rho: f64) -> Interval {
    let mut sum = 0.0;
    let mut squares_below = 0.0;
    let mut squares_above = 0.0;
    for limited in terms {
        let excess = limited.term.excess_over(rho);
        let to_lower = limited.at_lower.excess_over(rho) - excess;
        let to_upper = limited.at_upper.excess_over(rho) - excess;
        sum += excess;
        // A negative term is lowest where its mean square is highest.
        squares_below += to_lower.min(to_upper).powi(2);
        squares_above += to_lower.max(to_upper).powi(2);
    }
    Interval { lower: sum - squares_below.sqrt(), upper: sum + squares_above.sqrt() }
}

/// Returns both limits of the form for single scores, not yet clipped to a range.
pub(super) fn limits(
    table: &MeanSquares,
    rare: RareEvents,
    form: IccForm,
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    let single = IccForm { measure: Measure::Single, ..form };
    let estimate = table.icc(single)?;
    let terms = limited_terms(table, rare, single, confidence);
    let Bounds { lowest, highest } = table.bounds(single);
    let is_too_low = |rho: f64| limits_of_excess(&terms, rho).lower > 0.0;
    let has_no_limit = lowest < FAR_BELOW && !is_too_low(FAR_BELOW);
    let lower = if has_no_limit { lowest } else { boundary(estimate, lowest.max(FAR_BELOW), is_too_low) };
    let upper = boundary(estimate, highest, |rho| limits_of_excess(&terms, rho).upper < 0.0);
    Ok(Interval { lower, upper })
}

/// Finds where values start to be ruled out, on the way from the estimate to a bound.
fn boundary(mut inside: f64, mut outside: f64, is_ruled_out: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(inside, outside);
        if is_ruled_out(middle) {
            outside = middle;
        } else {
            inside = middle;
        }
    }
    outside
}
