//! The default interval of an intraclass correlation: MOVER, on degrees of freedom that follow the scores.

use coincide_inference::intervals::informative;
use coincide_inference::{Bounds, Confidence, Interval, Undefined};

use super::form::{Definition, IccForm, Measure, Model};
use super::mean_squares::MeanSquares;
use super::mover::{LimitedTable, MeanSquareLimits, RareEvents};
use super::slopes;
use super::variances::Share;
use crate::design_effect::DesignEffect;
use crate::rare_events;

/// Below this, the denominator of the Spearman-Brown formula is rounding around zero.
const NEGLIGIBLE: f64 = 1e-12;

#[derive(Debug, Clone, Copy)]
pub(super) struct Curve {
    pub table: MeanSquares,
    /// The share of the residual that may be the raters'.
    pub share_of_slopes: f64,
    /// Of the units' mean square over the residual's.
    pub effect: DesignEffect,
    /// Of the units' mean square over that within cells.
    pub effect_of_repeats: Option<DesignEffect>,
    /// The smallest step of the scale.
    pub step: f64,
}

impl Curve {
    pub fn of_form(
        &self,
        form: IccForm,
        bounds: Bounds,
        confidence: Confidence,
    ) -> Result<Interval, Undefined> {
        let table = &self.table;
        let of_single = |model: Model| {
            let single = IccForm { model, measure: Measure::Single };
            self.limits(table.share(single), table.bounds(single).lowest, confidence)
        };
        let mut limits = of_single(form.model)?;
        // Where the raters' offsets can hardly be told from error, all of the disagreement may be either.
        if form.model == Model::TwoWay(Definition::Consistency) && !table.is_residual_identified {
            limits = Interval { lower: limits.lower.min(of_single(IccForm::ICC2.model)?.lower), upper: 1.0 };
        }
        informative(limits.upper - limits.lower)?;
        if form.measure == Measure::Average {
            limits = limits.map(|single| spearman_brown(single, table.scores_averaged));
        }
        Ok(confidence.interval(limits.lower, limits.upper, bounds))
    }

    /// Returns both limits of a share that is at least `lowest`.
    pub fn limits(&self, share: Share, lowest: f64, confidence: Confidence) -> Result<Interval, Undefined> {
        let MeanSquares { units, residual, .. } = self.table;
        let within_cells = self.table.within_cells();
        let of_residual = self.effect.of_ratio(units, residual, confidence);
        let of_repeats =
            self.effect_of_repeats.map_or(1.0, |effect| effect.of_ratio(units, within_cells, confidence));
        let of_units = of_residual.max(of_repeats);
        let rare =
            RareEvents::of(&self.table, rare_events::unseen(confidence, of_units, units.df + 1.0), self.step);

        let limits_in = |table: MeanSquares| {
            // The raters are not resampled, and keep their degrees of freedom.
            let table = MeanSquares {
                units: table.units.deflated(of_units),
                residual: table.residual.deflated(of_residual),
                ..table.with_within_cells(within_cells.deflated(of_repeats))
            };
            LimitedTable::new(table, MeanSquareLimits::allowing_for(rare, &table, confidence), confidence)
                .limits(share, lowest)
        };
        let limits = limits_in(self.table)?;
        if self.share_of_slopes == 0.0 {
            return Ok(limits);
        }
        Ok(limits.spanning(limits_in(slopes::moved_to_raters(self.table, self.share_of_slopes))?))
    }
}

/// Returns the reliability of a mean of k scores: `k ρ / (1 + (k - 1) ρ)`.
fn spearman_brown(rho: f64, k: f64) -> f64 {
    let denominator = 1.0 + (k - 1.0) * rho;
    if denominator > NEGLIGIBLE { k * rho / denominator } else { f64::NEG_INFINITY }
}
