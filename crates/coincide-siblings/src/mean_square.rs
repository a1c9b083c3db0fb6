//! A mean square, its chi-squared limits, and the limits of a sum of several.

use coincide_inference::{Confidence, Interval, tails};

#[derive(Debug, Clone, Copy)]
pub(crate) struct MeanSquare {
    pub value: f64,
    pub df: f64,
}

impl MeanSquare {
    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, ..self }
    }

    pub fn with_value(self, value: f64) -> Self {
        Self { value, ..self }
    }

    /// Divides the degrees of freedom by a design effect.
    pub fn deflated(self, design_effect: f64) -> Self {
        Self { df: (self.df / design_effect).max(1.0), ..self }
    }

    /// Returns `value × df / χ²` at both quantiles, which is exact for normal scores.
    pub fn limits(self, confidence: Confidence) -> Interval {
        let tail = confidence.tail();
        Interval {
            lower: self.value * (self.df / tails::chi_squared_critical(tail, self.df)),
            upper: self.value * (self.df / tails::chi_squared_lower_critical(tail, self.df)),
        }
    }
}

/// One of some independent terms, and what it becomes at each limit of its mean square.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limited {
    pub value: f64,
    pub at_lower: f64,
    pub at_upper: f64,
}

/// The method of variance estimates recovery (Zou and Donner 2008): a limit of a sum lies as far from it as
/// the root of the sum of the terms' squared distances to their limits on that side.
pub(crate) fn limits_of_sum(terms: impl IntoIterator<Item = Limited>) -> Interval {
    let mut sum = 0.0;
    let mut squares_below = 0.0;
    let mut squares_above = 0.0;
    for Limited { value, at_lower, at_upper } in terms {
        sum += value;
        // A negative term is lowest where its mean square is highest.
        squares_below += (at_lower.min(at_upper) - value).powi(2);
        squares_above += (at_lower.max(at_upper) - value).powi(2);
    }
    Interval { lower: sum - squares_below.sqrt(), upper: sum + squares_above.sqrt() }
}
