//! The limits of a difference, recovered from those of its two estimates (Zou 2007).
//!
//! With limits l and u for each of a and b, and their correlation r, the lower limit of `d = a - b` is
//!
//! ```text
//! d - sqrt((a - l_a)² + (u_b - b)² - 2 r (a - l_a) (u_b - b))
//! ```
//!
//! and the upper one its mirror image. It keeps the skew of each interval, which a standard error cannot.

use crate::{Bounds, Confidence, ConfidenceCurve, Interval, Sides, Undefined, tails};

/// The normal tail beyond this is the smallest that a float can hold.
const LARGEST_Z: f64 = 37.0;
/// These find z to six decimals.
const BISECTIONS: usize = 26;

/// An estimate with its limits at every level.
#[derive(Debug, Clone, Copy)]
pub struct Estimated<'a> {
    /// The estimate.
    pub estimate: f64,
    /// Its limits.
    pub curve: &'a ConfidenceCurve,
}

/// The difference `a - b`, by the method of variance estimates recovery.
#[derive(Debug, Clone, Copy)]
pub struct RecoveredDifference<'a> {
    /// a.
    pub a: Estimated<'a>,
    /// b.
    pub b: Estimated<'a>,
    /// r.
    pub correlation: f64,
}

impl RecoveredDifference<'_> {
    /// Returns the interval.
    ///
    /// # Errors
    /// If one of the two has none.
    pub fn interval(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        let Interval { lower, upper } = self.limits(confidence.tail())?;
        Ok(confidence.interval(lower, upper, Bounds::NONE))
    }

    fn limits(&self, tail: f64) -> Result<Interval, Undefined> {
        let a = self.a.estimate;
        let b = self.b.estimate;
        let of_a = self.a.curve.at(Confidence::of_tail(tail))?;
        let of_b = self.b.curve.at(Confidence::of_tail(tail))?;
        let combined = |x: f64, y: f64| {
            if x.is_finite() && y.is_finite() {
                (x * x + y * y - 2.0 * self.correlation * x * y).max(0.0).sqrt()
            } else {
                f64::INFINITY
            }
        };
        Ok(Interval {
            lower: a - b - combined(a - of_a.lower, of_b.upper - b),
            upper: a - b + combined(of_a.upper - a, b - of_b.lower),
        })
    }

    /// Returns the p-value for no difference: one less the level at which a limit is zero. With a lower limit
    /// alone, the alternative is a positive difference.
    pub fn p_value(&self, sides: Sides) -> f64 {
        let mut excluding = 0.0;
        let mut including = LARGEST_Z;
        for _ in 0..BISECTIONS {
            let z = f64::midpoint(excluding, including);
            if self.limits(tails::normal_upper(z)).is_ok_and(|limits| !limits.contains(0.0)) {
                excluding = z;
            } else {
                including = z;
            }
        }
        let z = excluding.copysign(self.a.estimate - self.b.estimate);
        match sides {
            Sides::TwoSided => 2.0 * tails::normal_upper(z.abs()),
            Sides::Lower => tails::normal_upper(z),
            Sides::Upper => tails::normal_upper(-z),
        }
    }
}
