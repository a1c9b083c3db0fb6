//! The default interval of an intraclass correlation: MOVER, on degrees of freedom that follow the scores.

use coincide_inference::intervals::informative;
use coincide_inference::{Bounds, Confidence, Interval, Undefined};

use super::design_effect::DesignEffect;
use super::form::{Definition, IccForm, Measure, Model};
use super::mean_squares::MeanSquares;
use super::mover::{self, RareEvents};
use super::slopes;
use crate::rare_events;

/// Below this, the denominator of the Spearman-Brown formula is rounding around zero.
const NEGLIGIBLE: f64 = 1e-12;

pub(super) struct Curve {
    pub table: MeanSquares,
    /// The share of the residual that may be the raters'.
    pub share_of_slopes: f64,
    pub effect: DesignEffect,
    /// The smallest step of the scale.
    pub step: f64,
    pub form: IccForm,
    pub bounds: Bounds,
}

impl Curve {
    pub fn at(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        let design_effect = self.effect.of(&self.table, confidence);
        let rare = RareEvents::of(
            &self.table,
            rare_events::unseen(confidence, design_effect, self.table.units.df + 1.0),
            self.step,
        );
        // The raters are not resampled, and keep their degrees of freedom.
        let with_design_effect = |mut table: MeanSquares| {
            for mean_square in [&mut table.units, &mut table.residual] {
                mean_square.df = (mean_square.df / design_effect).max(1.0);
            }
            table
        };
        let table = with_design_effect(self.table);
        let mut limits = mover::limits(&table, rare, self.form, confidence)?;
        if self.share_of_slopes > 0.0 {
            let moved = with_design_effect(slopes::moved_to_raters(self.table, self.share_of_slopes));
            let with_slopes = mover::limits(&moved, rare, self.form, confidence)?;
            limits.lower = limits.lower.min(with_slopes.lower);
            limits.upper = limits.upper.max(with_slopes.upper);
        }
        // Where the raters' offsets can hardly be told from error, all of the disagreement may be either.
        if self.form.model == Model::TwoWay(Definition::Consistency) && !table.is_residual_identified {
            let of_agreement = mover::limits(&table, rare, IccForm::ICC2, confidence)?;
            limits = Interval { lower: limits.lower.min(of_agreement.lower), upper: 1.0 };
        }
        informative(limits.upper - limits.lower)?;
        if self.form.measure == Measure::Average {
            limits = limits.map(|single| spearman_brown(single, table.scores_averaged));
        }
        Ok(confidence.interval(limits.lower, limits.upper, self.bounds))
    }
}

/// Returns the reliability of a mean of k scores: `k ρ / (1 + (k - 1) ρ)`.
fn spearman_brown(rho: f64, k: f64) -> f64 {
    let denominator = 1.0 + (k - 1.0) * rho;
    if denominator > NEGLIGIBLE { k * rho / denominator } else { f64::NEG_INFINITY }
}
