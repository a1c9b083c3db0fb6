//! Variance components, and the reliabilities and errors of measurement that follow from them.

use coincide_inference::{Bounds, Interval, Method, SamplingUnits, Undefined, blocks};

use super::curve::Curve;
use super::mean_squares::{MeanSquares, Repeats};
use super::mover::{LimitedTable, MeanSquareLimits, NO_REPEATS};
use super::reml::Reml;
use super::variances::{MeanOf, Share, Variances};
use super::{f_limits, slopes};
use crate::cells::{Cell, Cells};
use crate::design_effect::{DesignEffect, UnitSquares};
use crate::mean_square::MeanSquare;
use crate::measured::{Limits, Measured};
use crate::rare_events::EXTREME_UNIT;
use crate::variance_limits::{HARD_UNIT, Luck, Uncertain, VarianceLimits};

/// A source of variance in a score.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The units' true scores.
    Units,
    /// The raters' offsets.
    Raters,
    /// What a rater's repeats on one unit share besides.
    Interaction,
    /// The rest.
    Residual,
}

/// The variances u, r, i and e of `score = mean + unit + rater + interaction + residual`, by REML.
///
/// | Quantity | Between raters | Within a rater |
/// |---|---|---|
/// | Intraclass correlation | `u / (u + r + i + e)` | `(u + r + i) / (u + r + i + e)` |
/// | Standard error of measurement | `√(r + i + e)` | `√e` |
///
/// The raters are a sample of others, and a rater's repeats are exchangeable. Without repeats, the residual
/// holds the interaction. If no unit has two raters, the units hold all but the residual. If no rater has two
/// units, the interaction holds the raters.
///
/// - **Source:** Eliasziw, Young, Woodbury and Fryday-Field (1994), whose F limits are the classic ones of the
///   correlations. The default limits are Zou and Donner's (2008), with this project's allowances for errors that
///   are not normal.
/// - **Missing data:** every score is used. Variances are kept at or above zero.
/// - **Undefined:** with fewer than two units or with no variation; between raters if no unit has two; and within
///   a rater without repeats.
///
/// ```
/// # use coincide_siblings::*;
/// // Two raters score each unit twice.
/// let scores = [[10, 11, 13, 12], [20, 22, 21, 21], [31, 29, 34, 35], [40, 40, 45, 43]];
/// let records = (0..4).flat_map(|unit| (0..4).map(move |at| (unit, at / 2, at % 2, scores[unit][at])));
/// let components = Components::new(&Cells::new(&Ratings::from_repeats(records)?)?)?;
/// let within = components.intra_rater_error(Limits::default())?;
/// assert!((within.estimate.powi(2) - 7.5 / 8.0).abs() < 1e-5);
/// assert!(within.estimate < components.error(MeanOf::ONE, Limits::default())?.estimate);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Components {
    fit: Reml,
    table: MeanSquares,
    /// Whether a unit's scores come from several raters, and not only from one rater's repeats.
    has_pairs: bool,
    is_clustered: bool,
    curve: Result<Curve, Undefined>,
    of_units: VarianceLimits,
    of_residual: VarianceLimits,
    of_repeats: Option<VarianceLimits>,
}

impl Components {
    /// Fits every component that the design can tell apart.
    ///
    /// # Errors
    /// If no unit has two scores, there are fewer than two units, the scores do not vary, or there are too many
    /// raters. The cells must not hold logarithms.
    pub fn new(cells: &Cells) -> Result<Self, Undefined> {
        let repeated = (cells.has_pairs() && cells.has_repeats()).then_some(cells);
        let components = Self::with_repeats(Reml::of_cells(cells)?, repeated)?;
        Ok(Self { has_pairs: cells.has_pairs(), ..components })
    }

    /// Takes the fit of the listed units, which may be one-way where the raters are anonymous.
    ///
    /// # Errors
    /// If the fit is undefined.
    pub fn of_fit(fit: &Reml) -> Result<Self, Undefined> {
        Self::with_repeats(fit.clone(), None)
    }

    fn with_repeats(fit: Reml, repeated: Option<&Cells>) -> Result<Self, Undefined> {
        let table = with_exact_repeats(fit.mean_squares?, repeated);
        let frequencies = &*fit.frequencies;
        let sampled = fit.scores.sampling().units_among(frequencies, |unit| fit.scores.pattern_of(unit))?;
        let step = fit.scores.scaling.step(fit.scores.tallies.ratings());
        let effect = |squares: &UnitSquares| DesignEffect::new(squares, frequencies, &sampled);
        let limits = |squares, df| VarianceLimits::new(squares, df, frequencies, &sampled, step);

        let squares = fit.unit_squares()?;
        let of_repeats = repeated.map(|cells| squares_within(cells, squares.between.clone()));
        let curve = || {
            let is_two_way = !fit.scores.is_one_way();
            Ok(Curve {
                table,
                share_of_slopes: if is_two_way { fit.effects.share_of_slopes(|| fit.slopes())? } else { 0.0 },
                effect: effect(&squares)?,
                effect_of_repeats: of_repeats.as_ref().map(effect).transpose()?,
                step,
            })
        };
        Ok(Self {
            table,
            has_pairs: true,
            is_clustered: matches!(sampled, SamplingUnits::Clusters(_)),
            curve: curve(),
            of_units: limits(squares.between, None),
            of_residual: limits(squares.within, squares.within_df),
            of_repeats: of_repeats.map(|squares| limits(squares.within, squares.within_df)),
            fit,
        })
    }

    /// Tells whether the design tells a source apart from the others.
    pub fn has(&self, source: Source) -> bool {
        match source {
            Source::Units | Source::Residual => true,
            Source::Raters => !self.fit.scores.is_one_way(),
            Source::Interaction => self.table.repeats.is_some(),
        }
    }

    /// Tells whether it says how raters agree with each other.
    pub fn is_inter_rater(&self) -> bool {
        self.has_pairs
    }

    /// Tells whether it says how a rater agrees with themself.
    pub fn is_intra_rater(&self) -> bool {
        !self.has_pairs || self.has(Source::Interaction)
    }

    /// Returns each variance as a share of their sum.
    pub fn shares(&self) -> Variances {
        let Variances { units, raters, interaction, residual } = self.table.variances();
        let share = |variance: f64| variance.max(0.0) / (units + raters + interaction + residual);
        Variances {
            units: share(units),
            raters: share(raters),
            interaction: share(interaction),
            residual: share(residual),
        }
    }

    /// Returns one variance.
    ///
    /// # Errors
    /// If the design does not tell it apart, or the scores are so large or small that a float cannot hold it.
    pub fn variance(&self, source: Source, limits: Limits) -> Result<Measured, Undefined> {
        if !self.has(source) {
            return Err(Undefined::MethodNotApplicable);
        }
        let mut weights = Variances::ZERO;
        *match source {
            Source::Units => &mut weights.units,
            Source::Raters => &mut weights.raters,
            Source::Interaction => &mut weights.interaction,
            Source::Residual => &mut weights.residual,
        } = 1.0;
        let scaling = self.fit.scores.scaling;
        let scaled = self.sum(weights, limits);
        scaling.raw_variance(scaled.estimate).ok_or(Undefined::TooLarge)?;
        Ok(scaled.map(|variance| scaling.raw(scaling.raw(variance))))
    }

    /// Returns the reliability of a mean: `u / (u + (r + i)/K + e/(K M))` for K raters and M repeats. For one score,
    /// it is the inter-rater correlation if the design has one.
    ///
    /// # Errors
    /// For several raters or repeats, if the design has none.
    pub fn reliability(&self, mean: MeanOf, limits: Limits) -> Result<Measured, Undefined> {
        let share = Share::of_units(self.error_weights(mean)?);
        self.correlation(share, limits, |observed| {
            f_limits::of_units(observed, share, f_limits::error_df(observed, share)?, limits.confidence())
        })
    }

    /// Returns the standard error of measurement of a mean: `√((r + i)/K + e/(K M))`.
    ///
    /// # Errors
    /// As [`Components::reliability`].
    pub fn error(&self, mean: MeanOf, limits: Limits) -> Result<Measured, Undefined> {
        Ok(self.root(self.sum(self.error_weights(mean)?, limits)))
    }

    /// Returns the intra-rater correlation.
    ///
    /// # Errors
    /// Without repeats.
    pub fn intra_rater_reliability(&self, limits: Limits) -> Result<Measured, Undefined> {
        if !self.is_intra_rater() {
            Err(Undefined::NoRepeats)
        } else if self.has_pairs {
            let share = Share {
                numerator: self.in_model(Share::INTRA_RATER.numerator),
                denominator: self.in_model(Share::INTRA_RATER.denominator),
            };
            self.correlation(share, limits, |observed| {
                f_limits::intra_rater(observed, share, limits.confidence())
            })
        } else {
            self.reliability(MeanOf::ONE, limits)
        }
    }

    /// Returns the intra-rater standard error of measurement, `√e`.
    ///
    /// # Errors
    /// Without repeats.
    pub fn intra_rater_error(&self, limits: Limits) -> Result<Measured, Undefined> {
        if !self.is_intra_rater() {
            return Err(Undefined::NoRepeats);
        }
        Ok(self.root(self.sum(Variances { residual: 1.0, ..Variances::ZERO }, limits)))
    }

    fn error_weights(&self, mean: MeanOf) -> Result<Variances, Undefined> {
        if mean.raters == 0 || mean.repeats == 0 {
            return Err(Undefined::MethodNotApplicable);
        } else if mean.raters > 1 && !self.is_inter_rater() {
            return Err(Undefined::NoPairableUnits);
        } else if mean.repeats > 1 && !self.is_intra_rater() {
            return Err(Undefined::NoRepeats);
        }
        Ok(self.in_model(mean.error()))
    }

    /// Raters without a variance in the model get no weight, and so add no uncertainty.
    fn in_model(&self, weights: Variances) -> Variances {
        if self.has(Source::Raters) { weights } else { Variances { raters: 0.0, ..weights } }
    }

    fn correlation(
        &self,
        share: Share,
        limits: Limits,
        classic: impl Fn(&MeanSquares) -> Result<Interval, Undefined>,
    ) -> Result<Measured, Undefined> {
        let estimate = self.table.value_of(share)?.max(0.0);
        let both = match limits {
            Limits::Robust(confidence) => self.curve.and_then(|curve| curve.limits(share, 0.0, confidence)),
            Limits::Classic(_) if self.is_clustered => Err(Undefined::Clustered),
            Limits::Classic(_) => self.fit.observed_mean_squares().and_then(|observed| classic(&observed)),
        };
        let interval = both.and_then(|both| limits.within(Bounds::PROPORTION, both));
        Ok(Measured {
            estimate,
            interval,
            method: if limits.is_classic() { Method::F } else { Method::Mover },
        })
    }

    /// Returns a weighted sum of the variances, on the working scale.
    fn sum(&self, weights: Variances, limits: Limits) -> Measured {
        let limits_in = |table: MeanSquares| self.limits_of_sum(table, weights, limits);
        let interval = || {
            let mut both = limits_in(self.table)?;
            // Moving the raters' slopes leaves a sum as it is if it weighs the raters like their interaction.
            if !limits.is_classic() && weights.raters > 0.0 && weights.raters == weights.interaction {
                both = both
                    .spanning(limits_in(slopes::moved_to_raters(self.table, self.curve?.share_of_slopes))?);
            }
            limits.within(Bounds::NON_NEGATIVE, both)
        };
        let is_one_mean_square = weights.units + weights.raters == 0.0
            && (weights.interaction == 0.0 || !self.has(Source::Interaction));
        Measured {
            estimate: self.table.variances().weighted_by(weights).max(0.0),
            interval: interval(),
            method: if is_one_mean_square { limits.chi_squared_method() } else { Method::Mover },
        }
    }

    fn limits_of_sum(
        &self,
        table: MeanSquares,
        weights: Variances,
        limits: Limits,
    ) -> Result<Interval, Undefined> {
        let units = self.of_units.of(table.units, EXTREME_UNIT, limits)?;
        let residual = self.of_residual.of(table.residual, HARD_UNIT, limits)?;
        let within_cells = match self.of_repeats {
            Some(own) => own.of(table.within_cells(), HARD_UNIT, limits)?,
            None => Uncertain { limits: NO_REPEATS, luck: Luck::default() },
        };
        let of_each = MeanSquareLimits {
            units: units.limits,
            residual: residual.limits,
            within_cells: within_cells.limits,
        };
        let share = Share { numerator: weights, denominator: Variances::ZERO };
        let recovered = LimitedTable::new(table, of_each, limits.confidence()).excess(share)(0.0);

        let sum_in = |table: MeanSquares| table.variances().weighted_by(weights);
        let none = table.zeroed();
        let of_units = |change: f64| sum_in(MeanSquares { units: table.units.with_value(change), ..none });
        let of_errors = |in_residual: f64, in_cells: f64| {
            let with_cells = none.with_within_cells(table.within_cells().with_value(in_cells));
            sum_in(MeanSquares { residual: table.residual.with_value(in_residual), ..with_cells })
        };
        let extreme_units =
            Luck { unseen: of_units(units.luck.unseen), surplus: of_units(units.luck.surplus) };
        // The same hard units raise both mean squares of error.
        let hard_units = Luck {
            unseen: of_errors(residual.luck.unseen, within_cells.luck.unseen),
            surplus: of_errors(residual.luck.surplus, within_cells.luck.surplus),
        };
        Ok(hard_units.widen(sum_in(table), extreme_units.widen(sum_in(table), recovered)))
    }

    fn root(&self, variance: Measured) -> Measured {
        variance.map(|variance| self.fit.scores.scaling.raw(variance.sqrt()))
    }
}

/// Repeats that never differ leave the fit only their means, and have no residual.
fn with_exact_repeats(mut table: MeanSquares, repeated: Option<&Cells>) -> MeanSquares {
    if let Some(cells) = repeated
        && !cells.repeats_vary()
    {
        let df = cells.repeats_df();
        let cell_count = table.k * (table.units.df + 1.0);
        table.repeats =
            Some(Repeats { within_cells: MeanSquare { value: 0.0, df }, m: 1.0 + df / cell_count });
    }
    table
}

/// Sets each subject's squares within cells beside those between subjects.
fn squares_within(cells: &Cells, between: Vec<f64>) -> UnitSquares {
    let total = |of_cell: fn(&Cell) -> f64| {
        blocks::each_pattern(cells.frequencies(), |subject| cells.of(subject).iter().map(of_cell).sum())
    };
    UnitSquares { between, within: total(|cell| cell.squares), within_df: Some(total(Cell::df)) }
}
