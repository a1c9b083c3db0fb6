//! The uncertainty of a difference between two estimates.

use crate::intervals::informative;
use crate::{Bounds, Confidence, Interval, Sides, Undefined, tails};

/// Degrees of freedom are rounded to one part in this, so that a single sample gives exactly its own.
const DF_PRECISION: f64 = 1e6;
/// A known variance has infinitely many. With this many, Student's t is as good as normal.
const MOST_DF: f64 = 1e8;

/// A difference with its jackknife variance, summed over independent samples of units or clusters.
///
/// A unit that both estimates use moves both when it is deleted, and that is how they are paired.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    estimate: f64,
    variance: f64,
    /// The sum over the samples of `variance² / df`, for Welch's degrees of freedom.
    welch_denominator: f64,
    /// The jackknife's estimate of the bias.
    bias: f64,
    unseen: UnseenSlips,
}

/// What one slip would take from a difference, and what one would add. A sample can hold far fewer than are
/// due, and its variance is then too small on that side.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct UnseenSlips {
    /// The size of one that lowers it.
    pub lowering: f64,
    /// The size of one that raises it.
    pub raising: f64,
}

impl Difference {
    /// Starts from the difference itself.
    pub fn new(estimate: f64) -> Self {
        Self { estimate, variance: 0.0, welch_denominator: 0.0, bias: 0.0, unseen: UnseenSlips::default() }
    }

    /// Adds a sample of `units`, given as `(shift, frequency)`: how far the difference moves without
    /// one of them. Units that are not listed do not move it.
    pub fn with_sample(mut self, shifts: impl IntoIterator<Item = (f64, f64)>, units: f64) -> Self {
        let mut sum = 0.0;
        let mut squares = 0.0;
        for (shift, frequency) in shifts {
            sum += frequency * shift;
            squares += frequency * shift * shift;
        }
        if units > 1.0 {
            // (n - 1)/n Σ (shift - mean shift)², and (n - 1) × mean shift.
            let variance = (units - 1.0) / units * (squares - sum * sum / units).max(0.0);
            self.variance += variance;
            self.bias += (units - 1.0) / units * sum;
            self.welch_denominator += variance * variance / (units - 1.0);
        }
        self
    }

    /// Adds the squared bias to the variance, which needs the shifts of all units.
    ///
    /// It matters only for estimates that move together, such as alpha and Fleiss' kappa. Those differ
    /// by a small-sample term that hardly varies, and would otherwise always seem to differ.
    pub fn allowing_for_bias(self) -> Self {
        let variance = self.variance + self.bias * self.bias;
        // The degrees of freedom stay as they were. A bias without a variance has one.
        let welch_denominator = if self.variance > 0.0 {
            self.welch_denominator * (variance / self.variance).powi(2)
        } else {
            variance * variance
        };
        Self { variance, welch_denominator, bias: 0.0, ..self }
    }

    /// Adds a variance that is taken as known.
    pub fn with_variance(self, variance: f64) -> Self {
        Self { variance: self.variance + variance, ..self }
    }

    /// Allows for skew in the interval.
    pub fn allowing_for(self, unseen: UnseenSlips) -> Self {
        Self { unseen, ..self }
    }

    /// Returns the difference.
    pub fn estimate(&self) -> f64 {
        self.estimate
    }

    /// Returns its standard error.
    ///
    /// # Errors
    /// If no unit moves the difference.
    pub fn standard_error(&self) -> Result<f64, Undefined> {
        informative(self.variance.sqrt())
    }

    /// The Welch-Satterthwaite equation: `(Σ v)² / Σ (v² / df)`.
    fn df(&self) -> f64 {
        let df = self.variance * self.variance / self.welch_denominator;
        ((df * DF_PRECISION).round() / DF_PRECISION).min(MOST_DF)
    }

    /// Returns Student's interval. With unseen slips of size s, a limit lies `g + sqrt(t² v + g²)` from the
    /// estimate, for `g = z² s / 4`, much as in a score interval for a count.
    ///
    /// # Errors
    /// As [`Difference::standard_error`].
    pub fn interval(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        let half_width = self.standard_error()? * tails::t_critical(confidence.tail(), self.df());
        let z = tails::normal_critical(confidence.tail());
        let arm = |slip: f64| {
            let g = z * z * slip / 4.0;
            g + half_width.hypot(g)
        };
        let lower = self.estimate - arm(self.unseen.lowering);
        let upper = self.estimate + arm(self.unseen.raising);
        Ok(confidence.interval(lower, upper, Bounds::NONE))
    }

    /// Returns the p-value for no difference. With a lower limit alone, the alternative is a positive one.
    ///
    /// # Errors
    /// As [`Difference::standard_error`].
    pub fn p_value(&self, sides: Sides) -> Result<f64, Undefined> {
        let t = self.estimate / self.standard_error()?;
        Ok(match sides {
            Sides::TwoSided => 2.0 * tails::t_upper(t.abs(), self.df()),
            Sides::Lower => tails::t_upper(t, self.df()),
            Sides::Upper => tails::t_upper(-t, self.df()),
        })
    }
}
