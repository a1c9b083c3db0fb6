//! Variance components by restricted maximum likelihood, for data with gaps. The likelihood is in
//! `deviance.rs`, and its optimum in `fit.rs`.

mod cholesky;
mod class;
mod design;
mod deviance;
mod eigen;
mod fit;
mod newton;
mod scores;

use std::sync::Arc;

use coincide_coincidence::Tallies;
use coincide_inference::blocks::BLOCK;
use coincide_inference::{Undefined, weighted_mean};
use once_cell::race::OnceBox;
use rayon::prelude::*;

use super::form::Model;
use super::mean_squares::MeanSquares;
use super::shared_effects::SharedEffects;
use super::slopes::{Residual, Slopes};
use crate::Unfit;
use crate::cells::{Cell, Cells, Spread};
use crate::design_effect::UnitSquares;
use crate::scaling::Scaling;
use design::Design;
use scores::Component::{self, Interaction, Raters, Units};
use scores::{Scores, Source};

/// The most arithmetic that refitting the model without each unit may take: about a second's.
const REFIT_STEPS: f64 = 3e8;
/// The arithmetic that one fit spends on a pattern, roughly. On the raters it spends their cube.
const STEPS_PER_PATTERN: f64 = 30.0;

/// A fit of `score = mean + unit + rater + residual`, or of the one-way model without the rater,
/// with normal random effects. It matches lme4. Cloning is cheap.
///
/// Units are absorbed in closed form, so the cost is linear in the ratings and cubic in the raters.
#[derive(Debug, Clone)]
pub struct Reml {
    pub(super) scores: Scores,
    pub(super) frequencies: Arc<[u64]>,
    pub(super) mean_squares: Result<MeanSquares, Undefined>,
    pub(super) effects: Arc<SharedEffects>,
    design: Arc<Design>,
    /// The slopes and the design effect both need these, and they cost the cube of the raters.
    offsets: Arc<OnceBox<Vec<f64>>>,
}

impl Reml {
    /// The most raters that the two-way model takes.
    pub const MAX_RATERS: usize = 5000;

    /// Fits the model behind `model`. One two-way fit serves both definitions.
    ///
    /// # Errors
    /// If the values are not numbers, or the two-way model has no raters or too many.
    pub fn new(ratings: impl Into<Tallies>, model: Model) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        let scaling = Scaling::of(tallies.ratings())?;
        if model == Model::OneWay {
            let frequencies = tallies.patterns().frequencies_where(|size| size > 0);
            return Ok(
                Scores { tallies, scaling, source: Source::Values, components: &[Units] }.fit(&frequencies)
            );
        }
        let by_rater = tallies.by_rater().ok_or(Undefined::NeedsRaterIdentity)?.clone();
        check_raters(&tallies)?;
        let frequencies = by_rater.frequencies_of_at_least(1);
        Ok(Scores { tallies, scaling, source: Source::ByRater(by_rater), components: &[Units, Raters] }
            .fit(&frequencies))
    }

    /// Fits every component that the subjects' cells can tell apart.
    pub(super) fn of_cells(cells: &Cells) -> Result<Self, Undefined> {
        let tallies = cells.tallies().clone();
        let scaling = cells.scaling().ok_or(Undefined::MethodNotApplicable)?;
        let has_interaction = cells.has_pairs() && cells.repeats_vary();
        // A rater who meets only one subject has no offset apart from that interaction.
        let has_raters = cells.has_pairs() && cells.any_rater_has_two_subjects();
        if has_raters {
            check_raters(&tallies)?;
        }
        let components: &[Component] = match (has_raters, has_interaction) {
            (true, true) => &[Units, Raters, Interaction],
            (true, false) => &[Units, Raters],
            (false, true) => &[Units, Interaction],
            (false, false) => &[Units],
        };
        let source = if has_interaction {
            Source::Repeats
        } else if cells.has_pairs() {
            Source::CellMeans
        } else {
            Source::Pooled
        };
        Ok(Scores { tallies, scaling, source: source(cells.clone()), components }.fit(cells.frequencies()))
    }

    /// Returns the analysis of variance's own mean squares, if the design is balanced, or else the fitted ones.
    pub(super) fn observed_mean_squares(&self) -> Result<MeanSquares, Undefined> {
        Ok(fit::observed_mean_squares(&self.design, self.mean_squares?))
    }

    /// Predicts each rater's offset. The one-way model has none.
    fn offsets(&self) -> Result<&[f64], Undefined> {
        let variances = self.mean_squares?.variances();
        Ok(self.offsets.get_or_init(|| {
            let has_error = variances.residual > 0.0;
            let offsets =
                has_error.then(|| deviance::offsets(&self.design, fit::ratios_of(variances))).flatten();
            Box::new(offsets.unwrap_or_else(|| vec![0.0; self.design.raters.len()]))
        }))
    }

    pub(super) fn slopes(&self) -> Result<Slopes, Undefined> {
        let offsets = self.offsets()?;
        let grand_mean = self.design.mean_of_units_without(offsets);
        let all_raters = self.design.active_raters().count() as f64;
        Ok(Slopes::of_patterns(&self.frequencies, offsets.len(), |slopes, block| {
            let mut cells = Vec::new();
            for (pattern, frequency) in block.patterns() {
                self.scores.list_without(offsets, pattern, &mut cells);
                let m = cells.len() as f64;
                let mean = Spread::of_cells(&cells).mean();
                let level = mean - grand_mean;
                let visible = (1.0 - 1.0 / m) / (1.0 - 1.0 / all_raters);
                for cell in &cells {
                    let error = cell.mean - mean;
                    slopes.add(Residual { rater: cell.rater as usize, level, error, visible, frequency });
                }
            }
        }))
    }

    /// A unit's squared deviation from the mean is divided by its variance, `u + e/m`, so that units of every
    /// size are expected to add the same.
    pub(super) fn unit_squares(&self) -> Result<UnitSquares, Undefined> {
        let table = self.mean_squares?;
        let u = table.variances().units;
        let e = table.residual.value;
        let offsets = self.offsets()?;
        let of_pattern = |cells: &mut Vec<Cell>, (pattern, &frequency): (usize, &u64)| {
            if frequency == 0 {
                return (0.0, (0.0, 0.0));
            }
            self.scores.list_without(offsets, pattern, cells);
            let unit = if self.scores.is_pooled() {
                cells[0]
            } else {
                Cell::pooled(cells.iter().map(|cell| Cell::single(cell.rater, cell.mean)))
            };
            (unit.mean, (unit.squares, unit.df()))
        };
        let patterns = self.frequencies.par_iter().enumerate().with_min_len(BLOCK);
        let (means, (within, within_df)): (Vec<_>, (Vec<_>, Vec<_>)) =
            patterns.map_init(Vec::new, of_pattern).unzip();
        let mean = weighted_mean(&self.frequencies, |pattern| means[pattern]);
        let standardised = |(unit_mean, df): (&f64, &f64)| (unit_mean - mean).powi(2) / (u + e / (df + 1.0));
        let between = means.iter().zip(&within_df).map(standardised).collect();
        Ok(UnitSquares { between, within, within_df: Some(within_df) })
    }

    /// Applies `statistic` to the mean squares of a new fit without one unit of each pattern.
    pub(super) fn without_each(
        &self,
        statistic: impl Fn(MeanSquares) -> Option<f64> + Sync,
    ) -> Result<Vec<Option<f64>>, Undefined> {
        let raters = self.design.active_raters().count() as f64;
        let patterns = self.frequencies.len() as f64;
        if patterns * (STEPS_PER_PATTERN * patterns + raters.powi(3)) > REFIT_STEPS {
            return Err(Undefined::TooLarge);
        }
        let without = |pattern: usize| {
            let mut fewer = self.frequencies.to_vec();
            fewer[pattern] = fewer[pattern].checked_sub(1)?;
            statistic(self.scores.mean_squares(&fewer).ok()?)
        };
        Ok((0..self.frequencies.len()).into_par_iter().map(without).collect())
    }
}

impl Scores {
    pub fn fit(&self, frequencies: &[u64]) -> Reml {
        let design = Design::new(self, frequencies);
        Reml {
            scores: self.clone(),
            frequencies: frequencies.into(),
            mean_squares: fit::mean_squares(&design),
            effects: Arc::default(),
            design: Arc::new(design),
            offsets: Arc::default(),
        }
    }

    pub fn mean_squares(&self, frequencies: &[u64]) -> Result<MeanSquares, Undefined> {
        fit::mean_squares(&Design::new(self, frequencies))
    }
}

fn check_raters(tallies: &Tallies) -> Result<(), Undefined> {
    if tallies.ratings().rater_count() > Reml::MAX_RATERS { Err(Undefined::TooLarge) } else { Ok(()) }
}
