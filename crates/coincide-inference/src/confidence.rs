//! Confidence levels, and the intervals that answer them.

use serde::{Deserialize, Serialize};

/// An estimate may lie this far beyond a bound by rounding alone.
const ROUNDING: f64 = 1e-9;

/// Which limits an interval estimates.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Sides {
    /// Both limits.
    #[default]
    TwoSided,
    /// The lower limit; the interval ends at the coefficient's highest value.
    Lower,
    /// The upper limit; the interval starts at the coefficient's lowest value.
    Upper,
}

/// A confidence level that no interval can have.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("the confidence level must lie between {lowest} and 1, such as 0.95, but is {level}")]
pub struct ConfidenceError {
    level: f64,
    lowest: f64,
}

/// A valid confidence level with its sides. The default is 95%, two-sided.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Confidence {
    level: f64,
    sides: Sides,
    /// Held apart from the level, which cannot tell a tiny one from none.
    tail: f64,
}

impl Default for Confidence {
    fn default() -> Self {
        Self::unchecked(0.95, Sides::TwoSided)
    }
}

impl Confidence {
    /// Checks a level.
    ///
    /// # Errors
    /// Unless the level is below 1 and above 0, or above one half for a one-sided interval.
    pub fn new(level: f64, sides: Sides) -> Result<Self, ConfidenceError> {
        let lowest = if sides == Sides::TwoSided { 0.0 } else { 0.5 };
        if level > lowest && level < 1.0 {
            Ok(Self::unchecked(level, sides))
        } else {
            Err(ConfidenceError { level, lowest })
        }
    }

    fn unchecked(level: f64, sides: Sides) -> Self {
        let tail = if sides == Sides::TwoSided { (1.0 - level) / 2.0 } else { 1.0 - level };
        Self { level, sides, tail }
    }

    /// Returns the two-sided level that leaves this probability beyond each limit.
    pub(crate) fn of_tail(tail: f64) -> Self {
        Self { level: 1.0 - 2.0 * tail, sides: Sides::TwoSided, tail }
    }

    /// Returns the level, such as 0.95.
    pub fn level(self) -> f64 {
        self.level
    }

    /// Returns the sides.
    pub fn sides(self) -> Sides {
        self.sides
    }

    /// Returns the probability left beyond each estimated limit: 0.025 for the default.
    pub fn tail(self) -> f64 {
        self.tail
    }

    /// Returns the most events that a sample could have been expected to hold, if it holds none: Poisson's
    /// upper limit, `-ln tail`. It is 3.7 for the default.
    pub fn unseen_events(self) -> f64 {
        -self.tail().ln()
    }

    /// Clips two limits to `bounds`, and moves the open side of a one-sided interval to its bound.
    pub fn interval(self, lower: f64, upper: f64, bounds: Bounds) -> Interval {
        let clip = |limit: f64| limit.max(bounds.lowest).min(bounds.highest);
        Interval {
            lower: if self.sides == Sides::Upper { bounds.lowest } else { clip(lower) },
            upper: if self.sides == Sides::Lower { bounds.highest } else { clip(upper) },
        }
    }
}

/// The values that a statistic can take. Either end may be infinite.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The lowest value.
    pub lowest: f64,
    /// The highest value.
    pub highest: f64,
}

impl Bounds {
    /// Any number.
    pub const NONE: Self = Self { lowest: f64::NEG_INFINITY, highest: f64::INFINITY };
    /// From -1 to 1.
    pub const CORRELATION: Self = Self { lowest: -1.0, highest: 1.0 };
    /// From 0.
    pub const NON_NEGATIVE: Self = Self { lowest: 0.0, highest: f64::INFINITY };
    /// From 0 to 1.
    pub const PROPORTION: Self = Self { lowest: 0.0, highest: 1.0 };

    /// Opens the lower end if `estimate` lies below it, as a weighted kappa can.
    pub fn admitting(self, estimate: f64) -> Self {
        if estimate < self.lowest - ROUNDING { Self { lowest: f64::NEG_INFINITY, ..self } } else { self }
    }
}

/// Confidence limits. One is infinite only where the statistic has no bound on that side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    /// The lower limit.
    pub lower: f64,
    /// The upper limit.
    pub upper: f64,
}

impl Interval {
    /// Returns whether `value` lies within the limits.
    pub fn contains(self, value: f64) -> bool {
        self.lower <= value && value <= self.upper
    }

    /// Returns the shortest interval that holds both.
    pub fn spanning(self, other: Self) -> Self {
        Self { lower: self.lower.min(other.lower), upper: self.upper.max(other.upper) }
    }

    /// Puts both limits through an increasing function.
    pub fn map(self, increasing: impl Fn(f64) -> f64) -> Self {
        Self { lower: increasing(self.lower), upper: increasing(self.upper) }
    }
}
