//! The limits of one variance in the scores' own units.
//!
//! Chi-squared's assume normal errors, and fail at any sample size without them. The default divides the degrees
//! of freedom by the variance's own design effect D. It also allows for a sample that holds too few, or too many,
//! of the units that are hard to measure. Both are this project's additions.

use coincide_inference::{Interval, SamplingUnits, Undefined};

use crate::design_effect::{DesignEffect, UnitSquares};
use crate::mean_square::MeanSquare;
use crate::measured::Limits;
use crate::rare_events;

/// A hard unit has nine times the variance of error, and so adds this many times an ordinary one's.
pub(crate) const HARD_UNIT: f64 = 8.0;

/// A mean square's limits, and how far the luck of the sample could have moved it besides.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Uncertain {
    pub limits: Interval,
    pub luck: Luck,
}

/// What one kind of odd unit could change.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Luck {
    /// What is missing if the sample lacks them.
    pub unseen: f64,
    /// What is too much if it holds more than its share.
    pub surplus: f64,
}

impl Luck {
    /// Widens the limits of a value, as a further term whose distances combine in squares. The luck is negative
    /// where such units lower the value.
    pub fn widen(self, value: f64, Interval { lower, upper }: Interval) -> Interval {
        let down = self.surplus.max(-self.unseen).max(0.0);
        let up = self.unseen.max(-self.surplus).max(0.0);
        Interval { lower: value - down.hypot(value - lower), upper: value + up.hypot(upper - value) }
    }
}

/// What the units say about the uncertainty of a mean square.
#[derive(Debug, Clone, Copy)]
pub(crate) struct VarianceLimits {
    effect: Result<DesignEffect, Undefined>,
    is_clustered: bool,
    /// The units that hold a part of it.
    units: f64,
    /// The smallest step of the scale.
    step: f64,
}

impl VarianceLimits {
    /// Takes what each pattern adds to the sum of squares and, unless all add the same, to the degrees of freedom.
    pub fn new(
        squares: Vec<f64>,
        df: Option<Vec<f64>>,
        frequencies: &[u64],
        sampled: &SamplingUnits,
        step: f64,
    ) -> Self {
        let holds_a_part = |pattern: usize| df.as_ref().is_none_or(|df| df[pattern] > 0.0);
        let units = (0..frequencies.len()).filter(|&pattern| holds_a_part(pattern));
        let units = units.map(|pattern| frequencies[pattern] as f64).sum();
        let squares = UnitSquares { between: Vec::new(), within: squares, within_df: df };
        let effect = DesignEffect::new(&squares, frequencies, sampled);
        Self { effect, is_clustered: matches!(sampled, SamplingUnits::Clusters(_)), units, step }
    }

    /// An unseen unit adds `size` times as much to the squares as an ordinary one.
    pub fn of(&self, mean_square: MeanSquare, size: f64, limits: Limits) -> Result<Uncertain, Undefined> {
        let confidence = limits.confidence();
        if limits.is_classic() && self.is_clustered {
            return Err(Undefined::Clustered);
        } else if limits.is_classic() {
            return Ok(Uncertain { limits: mean_square.limits(confidence), luck: Luck::default() });
        }
        // One unit shows nothing of the errors' shape.
        let design_effect = if self.units < 2.0 { 1.0 } else { self.effect?.of_one(mean_square, confidence) };
        // However little the sample varies, two scores of such a unit may differ by a step.
        let by_one = (size * mean_square.value / self.units).max(self.step.powi(2) / 2.0 / mean_square.df);
        let limits = mean_square.deflated(design_effect).limits(confidence);
        // The odd units cause the share 1 - 1/D of the variance, and that share is common to all mean squares of
        // error. Half of it, added before squaring, gives two equal terms their covariance.
        let surplus =
            (mean_square.value - limits.lower).max(0.0) * ((1.0 - 1.0 / design_effect) / 2.0).sqrt();
        let unseen = rare_events::unseen(confidence, design_effect, self.units) * by_one;
        Ok(Uncertain { limits, luck: Luck { unseen, surplus } })
    }
}
