//! The limits of one variance in the scores' own units.
//!
//! Chi-squared's assume normal errors, and fail at any sample size without them. The default divides the degrees
//! of freedom by the variance's own design effect. A small sample may also lack the units that are hard to
//! measure, so the upper limit allows for those too. Both are this project's additions.

use coincide_inference::{Interval, SamplingUnits, Undefined};

use crate::design_effect::{DesignEffect, UnitSquares};
use crate::mean_square::MeanSquare;
use crate::measured::Limits;
use crate::rare_events;

/// A hard unit adds this many times an ordinary one's squared errors. The number is a choice, and the coverage
/// in `docs/coverage.md` is measured with it.
const HARD_UNIT: f64 = 7.0;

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

    pub fn of(&self, mean_square: MeanSquare, limits: Limits) -> Result<Interval, Undefined> {
        let confidence = limits.confidence();
        if limits.is_classic() {
            return if self.is_clustered {
                Err(Undefined::Clustered)
            } else {
                Ok(mean_square.limits(confidence))
            };
        }
        if self.units < 2.0 {
            return Err(Undefined::TooFewUnits);
        }
        let design_effect = self.effect?.of_one(mean_square, confidence);
        let Interval { lower, upper } = mean_square.deflated(design_effect).limits(confidence);
        // However little the sample varies, two scores of a hard unit may differ by a step.
        let of_hard_unit =
            (HARD_UNIT * mean_square.value / self.units).max(self.step.powi(2) / 2.0 / mean_square.df);
        let unseen = rare_events::unseen(confidence, design_effect, self.units) * of_hard_unit;
        Ok(Interval { lower, upper: mean_square.value + unseen.hypot(upper - mean_square.value) })
    }
}
