//! The method of variance estimates recovery (Zou and Donner 2008), for an intraclass correlation.
//!
//! A value ρ lies in the interval if `numerator - ρ × denominator` could be zero. That is a sum of three
//! independent terms, each with chi-squared limits of its own. A limit of the sum lies as far from it as
//! the root of the sum of the terms' squared distances to their limits on that side.

use coincide_inference::intervals::informative;
use coincide_inference::{Bounds, Confidence, Interval, Undefined, tails};

use super::form::IccForm;
use super::mean_squares::{MeanSquares, Term};

/// Enough to reach the last bit of a float.
const BISECTIONS: usize = 60;

/// A term, with its mean square's limits as multiples of it: `df / χ²`.
struct Limited {
    term: Term,
    lower_factor: f64,
    upper_factor: f64,
}

/// Returns the limits of `numerator - ρ × denominator`.
fn limits_of_excess(terms: &[Limited], rho: f64) -> Interval {
    let mut sum = 0.0;
    let mut squares_below = 0.0;
    let mut squares_above = 0.0;
    for limited in terms {
        let excess = limited.term.excess_over(rho);
        let to_lower = excess * (limited.lower_factor - 1.0);
        let to_upper = excess * (limited.upper_factor - 1.0);
        sum += excess;
        // A negative term is lowest where its mean square is highest.
        if excess < 0.0 {
            squares_below += to_upper.powi(2);
            squares_above += to_lower.powi(2);
        } else {
            squares_below += to_lower.powi(2);
            squares_above += to_upper.powi(2);
        }
    }
    Interval { lower: sum - squares_below.sqrt(), upper: sum + squares_above.sqrt() }
}

pub(super) fn interval(
    table: &MeanSquares,
    form: IccForm,
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    let estimate = table.icc(form)?;
    let terms = table.terms(form).map(|term| Limited {
        term,
        lower_factor: term.df / tails::chi_squared_critical(confidence.tail(), term.df),
        upper_factor: term.df / tails::chi_squared_critical(1.0 - confidence.tail(), term.df),
    });
    let lower = boundary(estimate, 0.0, |rho| limits_of_excess(&terms, rho).lower > 0.0);
    let upper = boundary(estimate, 1.0, |rho| limits_of_excess(&terms, rho).upper < 0.0);
    informative(upper - lower)?;
    Ok(confidence.interval(lower, upper, Bounds::PROPORTION))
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
