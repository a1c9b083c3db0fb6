//! Variance components by restricted maximum likelihood, for data with gaps. The likelihood is in
//! `deviance.rs`, and its optimum in `fit.rs`.

mod cholesky;
mod design;
mod deviance;
mod fit;
mod newton;

use std::sync::Arc;

use coincide_coincidence::{RaterPatterns, Tallies};
use coincide_inference::blocks::BLOCK;
use coincide_inference::{Sample, Undefined, weighted, weighted_mean};
use once_cell::race::OnceBox;
use rayon::prelude::*;

use super::design_effect::{SharedEffects, UnitSquares};
use super::form::Model;
use super::mean_squares::{MeanSquares, Variances};
use super::slopes::{Residual, Slopes};
use crate::Unfit;
use crate::scaling::Scaling;
use design::{Design, DesignBuilder, Score, Spread};
use deviance::VarianceRatios;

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

/// The scores of each pattern.
#[derive(Debug, Clone)]
pub(super) struct Scores {
    pub tallies: Tallies,
    /// Present in the two-way model.
    by_rater: Option<Arc<RaterPatterns>>,
    pub scaling: Scaling,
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
            return Ok(Scores { tallies, by_rater: None, scaling }.fit(&frequencies));
        }
        let by_rater = tallies.by_rater().ok_or(Undefined::NeedsRaterIdentity)?.clone();
        if tallies.ratings().rater_count() > Self::MAX_RATERS {
            return Err(Undefined::TooLarge.into());
        }
        let frequencies = by_rater.frequencies_of_at_least(1);
        Ok(Scores { tallies, by_rater: Some(by_rater), scaling }.fit(&frequencies))
    }

    /// Predicts each rater's offset. The one-way model has none.
    fn offsets(&self) -> Result<&[f64], Undefined> {
        let Variances { units: u, raters: r, residual: e } = self.mean_squares?.variances();
        Ok(self.offsets.get_or_init(|| {
            let ratios = VarianceRatios { units: u.max(0.0) / e, raters: r.max(0.0) / e };
            let offsets = if e > 0.0 { deviance::offsets(&self.design, ratios) } else { None };
            Box::new(offsets.unwrap_or_else(|| vec![0.0; self.design.raters.len()]))
        }))
    }

    pub(super) fn slopes(&self) -> Result<Slopes, Undefined> {
        let offsets = self.offsets()?;
        let grand_mean = self.design.mean_of_units_without(offsets);
        let all_raters = self.design.active_raters().count() as f64;
        Ok(Slopes::of_patterns(&self.frequencies, offsets.len(), |slopes, block| {
            let mut scores = Vec::new();
            for (pattern, frequency) in block.patterns() {
                let raters = self.scores.list_without(offsets, pattern, &mut scores);
                let m = scores.len() as f64;
                let mean = scores.iter().map(|score| score.value).sum::<f64>() / m;
                let level = mean - grand_mean;
                let visible = (1.0 - 1.0 / m) / (1.0 - 1.0 / all_raters);
                for (score, &rater) in scores.iter().zip(raters) {
                    let error = score.value - mean;
                    slopes.add(Residual { rater: rater as usize, level, error, visible, frequency });
                }
            }
        }))
    }

    /// A unit's squared deviation from the mean is divided by its variance, `u + e/m`, so that units of every
    /// size are expected to add the same.
    pub(super) fn unit_squares(&self) -> Result<UnitSquares, Undefined> {
        let Variances { units: u, residual: e, .. } = self.mean_squares?.variances();
        let offsets = self.offsets()?;
        let of_pattern = |scores: &mut Vec<Score>, (pattern, &frequency): (usize, &u64)| {
            if frequency == 0 {
                return (0.0, (0.0, 0.0));
            }
            self.scores.list_without(offsets, pattern, scores);
            let m = f64::from(self.scores.size(pattern));
            let spread = Spread::of(scores, m);
            (spread.first + spread.mean_above_first, (spread.squares, m - 1.0))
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
        let raters = self.scores.by_rater.as_ref().map_or(0.0, |patterns| patterns.active().len() as f64);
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
        let design = self.design(frequencies);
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
        fit::mean_squares(&self.design(frequencies))
    }

    pub fn is_one_way(&self) -> bool {
        self.by_rater.is_none()
    }

    pub fn sample(&self) -> Sample {
        let census = self.tallies.census();
        Sample {
            units: census.rated_units(),
            raters: self.tallies.raters_in_units_of(1),
            ratings: census.ratings,
            left_out: 0,
        }
    }

    pub fn pattern_of(&self, unit: usize) -> usize {
        match &self.by_rater {
            Some(patterns) => patterns.pattern_of(unit),
            None => self.tallies.patterns().pattern_of(unit),
        }
    }

    fn size(&self, pattern: usize) -> u32 {
        match &self.by_rater {
            Some(patterns) => patterns.sizes()[pattern],
            None => self.tallies.patterns().sizes()[pattern],
        }
    }

    /// Puts a pattern's scores in `scores`, and returns their raters if the model is two-way.
    fn list(&self, pattern: usize, scores: &mut Vec<Score>) -> &[u32] {
        let ratings = self.tallies.ratings();
        let score = |number: f64, count: f64| Score { value: self.scaling.scaled(number), count };
        scores.clear();
        let unit = match &self.by_rater {
            Some(patterns) => patterns.example(pattern),
            None if ratings.continuum().is_some() => pattern,
            None => {
                let tally = self.tallies.patterns().tally(pattern);
                scores.extend(tally.map(|(value, count)| score(ratings.scale().numbers()[value], count)));
                return &[];
            }
        };
        let numbers = ratings.scores().map_or(&[][..], |all| all.of(unit));
        scores.extend(numbers.iter().map(|&number| score(number, 1.0)));
        if self.is_one_way() { &[] } else { ratings.raters_of(unit) }
    }

    /// Does as [`Self::list`], and takes each rater's offset from their score.
    fn list_without(&self, offsets: &[f64], pattern: usize, scores: &mut Vec<Score>) -> &[u32] {
        let raters = self.list(pattern, scores);
        for (score, &rater) in scores.iter_mut().zip(raters) {
            score.value -= offsets[rater as usize];
        }
        raters
    }

    fn design(&self, frequencies: &[u64]) -> Design {
        let mut by_size: Vec<(u32, usize)> =
            weighted(frequencies).map(|(pattern, _)| (self.size(pattern), pattern)).collect();
        by_size.sort_unstable();

        let raters = if self.is_one_way() { 0 } else { self.tallies.ratings().rater_count() };
        let mut builder = DesignBuilder::new(raters, self.tallies.stop().clone());
        let mut scores = Vec::new();
        for (size, pattern) in by_size {
            let raters = self.list(pattern, &mut scores);
            builder.add(size.into(), &scores, raters, frequencies[pattern] as f64);
        }
        builder.finish()
    }
}
