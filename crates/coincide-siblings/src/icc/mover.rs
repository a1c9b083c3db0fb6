//! The method of variance estimates recovery (Zou and Donner 2008), for an intraclass correlation.
//!
//! A value ρ lies in the interval if `numerator - ρ × denominator` could be zero. That is a sum of independent
//! terms, one for each mean square, and so has limits.
//!
//! A mean square's limits are chi-squared's, but the upper one reaches at least as far as the rare events that
//! a sample can lack: guesses for the residual, and extreme units for the units. That is this project's addition.

use coincide_inference::{Confidence, Interval, Undefined};

use super::mean_squares::{MeanSquares, Term};
use super::variances::Share;
use crate::mean_square::{Limited, MeanSquare, limits_of_sum};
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
    /// The mean square within cells, by the same.
    guessed_repeats: f64,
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
            guessed_repeats: table.repeats.map_or(0.0, |repeats| {
                events * miss * (1.0 - 1.0 / repeats.m.max(2.0)) / repeats.within_cells.df
            }),
        }
    }
}

/// The limits of the mean squares that rest on the units.
pub(super) struct MeanSquareLimits {
    pub units: Interval,
    pub residual: Interval,
    pub within_cells: Interval,
}

impl MeanSquareLimits {
    pub fn allowing_for(rare: RareEvents, table: &MeanSquares, confidence: Confidence) -> Self {
        let within_cells = table.repeats.map(|repeats| repeats.within_cells);
        Self {
            units: reaching(table.units, rare.extreme_units, confidence),
            residual: reaching(table.residual, rare.guesses, confidence),
            within_cells: within_cells
                .map_or(NO_REPEATS, |own| reaching(own, rare.guessed_repeats, confidence)),
        }
    }
}

pub(super) const NO_REPEATS: Interval = Interval { lower: 0.0, upper: 0.0 };

/// Returns chi-squared's limits, with the upper one at least `unseen` above the value.
fn reaching(mean_square: MeanSquare, unseen: f64, confidence: Confidence) -> Interval {
    let limits = mean_square.limits(confidence);
    Interval { upper: limits.upper.max(mean_square.value + unseen), ..limits }
}

/// A table, with all its mean squares at their lower limits, and at their upper.
pub(super) struct LimitedTable {
    table: MeanSquares,
    at_lower: MeanSquares,
    at_upper: MeanSquares,
}

impl LimitedTable {
    pub fn new(table: MeanSquares, mut limits: MeanSquareLimits, confidence: Confidence) -> Self {
        // However few the repeats, e is at most m times `i + e/m`.
        if let Some(repeats) = table.repeats {
            limits.within_cells.upper = limits.within_cells.upper.min(repeats.m * limits.residual.upper);
        }
        let mut raters = table.raters.limits(confidence);
        if table.raters_raised_by > 0.0 {
            let observed = table.raters.with_value(table.raters.value - table.raters_raised_by);
            raters.upper = reaching(observed, table.raters_raised_by, confidence).upper;
        }
        let at = |side: fn(Interval) -> f64| MeanSquares {
            units: table.units.with_value(side(limits.units)),
            raters: table.raters.with_value(side(raters)),
            residual: table.residual.with_value(side(limits.residual)),
            ..table.with_within_cells(table.within_cells().with_value(side(limits.within_cells)))
        };
        Self { table, at_lower: at(|limits| limits.lower), at_upper: at(|limits| limits.upper) }
    }

    /// Returns the limits of `numerator - ρ × denominator`, as a function of ρ.
    pub fn excess(&self, share: Share) -> impl Fn(f64) -> Interval {
        let terms = self.table.terms(share).all();
        let at_lower = self.at_lower.terms(share).all();
        let at_upper = self.at_upper.terms(share).all();
        move |rho| {
            let limited = |((term, lower), upper): ((Term, Term), Term)| Limited {
                value: term.excess_over(rho),
                at_lower: lower.excess_over(rho),
                at_upper: upper.excess_over(rho),
            };
            limits_of_sum(terms.into_iter().zip(at_lower).zip(at_upper).map(limited))
        }
    }

    /// Returns both limits of a share, which is at least `lowest`.
    pub fn limits(&self, share: Share, lowest: f64) -> Result<Interval, Undefined> {
        let estimate = self.table.value_of(share)?;
        let excess = self.excess(share);
        let is_too_low = |rho: f64| excess(rho).lower > 0.0;
        let has_no_limit = lowest < FAR_BELOW && !is_too_low(FAR_BELOW);
        let lower = if has_no_limit { lowest } else { boundary(estimate, lowest.max(FAR_BELOW), is_too_low) };
        let upper = boundary(estimate, 1.0, |rho| excess(rho).upper < 0.0);
        Ok(Interval { lower, upper })
    }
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
