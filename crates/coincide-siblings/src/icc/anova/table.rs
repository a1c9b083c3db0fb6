//! The two-way analysis of variance by its definition, for n units and k raters.

use coincide_inference::{unit_count, weighted};

use crate::icc::form::Model;
use crate::icc::mean_squares::MeanSquares;
use crate::mean_square::MeanSquare;

/// Below this share of the total, a sum of squares is the rounding of one that should be zero, as when
/// scores differ by exactly 0.1.
const NEGLIGIBLE_SHARE: f64 = 1e-24;

#[derive(Debug, Clone, Copy)]
pub(super) struct SumsOfSquares {
    /// `k Σ (unit's mean - grand mean)²`.
    pub units: f64,
    /// `n Σ (rater's mean - grand mean)²`.
    pub raters: f64,
    /// `Σ Σ (score - unit's mean - rater's mean + grand mean)²`.
    pub residual: f64,
}

impl SumsOfSquares {
    pub fn mean_squares(&self, n: f64, k: f64, model: Model) -> MeanSquares {
        let mean_square = |sum: f64, df: f64| MeanSquare { value: sum / df, df };
        MeanSquares {
            units: mean_square(self.units, n - 1.0),
            raters: mean_square(self.raters, k - 1.0),
            raters_raised_by: 0.0,
            residual: match model {
                Model::OneWay => mean_square(self.raters + self.residual, n * (k - 1.0)),
                Model::TwoWay(_) => mean_square(self.residual, (n - 1.0) * (k - 1.0)),
            },
            repeats: None,
            k,
            n,
            scores_averaged: k,
            is_residual_identified: true,
        }
    }

    pub fn total(&self) -> f64 {
        self.units + self.raters + self.residual
    }

    pub fn zeroed_below(self, rounding: f64) -> Self {
        let kept = |sum: f64| if sum > rounding { sum } else { 0.0 };
        Self { units: kept(self.units), raters: kept(self.raters), residual: kept(self.residual) }
    }
}

/// Sums of squares, with the means that they are taken about.
#[derive(Debug)]
pub(super) struct Table {
    pub n: f64,
    pub sums: SumsOfSquares,
    /// One unit's scores. Each is taken from all of its rater's, so that large scores keep their digits.
    /// That changes only the raters' sum of squares, for which it is added back.
    pub origins: Vec<f64>,
    /// Each rater's mean score, less their origin.
    pub rater_means: Vec<f64>,
}

impl Table {
    pub fn by_definition<S: Iterator<Item = f64>>(
        frequencies: &[u64],
        origins: Vec<f64>,
        scores: impl Fn(usize) -> S,
    ) -> Self {
        let n = unit_count(frequencies);
        let k = origins.len() as f64;
        let shifted = |pattern: usize| scores(pattern).zip(&origins).map(|(score, origin)| score - origin);

        let mut rater_sums = vec![0.0; origins.len()];
        for (pattern, frequency) in weighted(frequencies) {
            for (sum, score) in rater_sums.iter_mut().zip(shifted(pattern)) {
                *sum += frequency * score;
            }
        }
        let rater_means: Vec<f64> = rater_sums.into_iter().map(|sum| sum / n).collect();
        let grand_mean = rater_means.iter().sum::<f64>() / k;

        let mut units = 0.0;
        let mut residual = 0.0;
        for (pattern, frequency) in weighted(frequencies) {
            let unit_mean = shifted(pattern).sum::<f64>() / k;
            units += frequency * k * (unit_mean - grand_mean).powi(2);
            for (score, rater_mean) in shifted(pattern).zip(&rater_means) {
                residual += frequency * (score - unit_mean - rater_mean + grand_mean).powi(2);
            }
        }
        let raters = n * centred_squares(unshifted(rater_means.iter().copied(), &origins));
        Self::new(n, SumsOfSquares { units, raters, residual }, origins, rater_means)
    }

    /// Returns a unit's scores, each less its rater's mean.
    pub fn deviations(&self, scores: impl Iterator<Item = f64> + Clone) -> impl Iterator<Item = f64> + Clone {
        let shifted = scores.zip(&self.origins).map(|(score, origin)| score - origin);
        shifted.zip(&self.rater_means).map(|(score, mean)| score - mean)
    }

    /// Returns a unit's terms of the units' and the residual's sums of squares.
    pub fn squares_of(&self, scores: impl Iterator<Item = f64> + Clone, model: Model) -> (f64, f64) {
        let k = self.origins.len() as f64;
        let deviations = self.deviations(scores.clone());
        let between = deviations.clone().sum::<f64>().powi(2) / k;
        let within =
            if model == Model::OneWay { centred_squares(scores) } else { centred_squares(deviations) };
        (between, within)
    }

    pub fn new(n: f64, sums: SumsOfSquares, origins: Vec<f64>, rater_means: Vec<f64>) -> Self {
        Self { n, sums: sums.zeroed_below(NEGLIGIBLE_SHARE * sums.total()), origins, rater_means }
    }
}

/// Adds the raters' origins back to their means, but for one constant.
pub(super) fn unshifted(
    means: impl Iterator<Item = f64> + Clone,
    origins: &[f64],
) -> impl Iterator<Item = f64> + Clone {
    means.zip(origins).map(|(mean, origin)| mean + (origin - origins[0]))
}

/// Returns the sum of the squared deviations from the mean.
pub(super) fn centred_squares(numbers: impl Iterator<Item = f64> + Clone) -> f64 {
    let mean = numbers.clone().sum::<f64>() / numbers.clone().count() as f64;
    numbers.map(|number| (number - mean).powi(2)).sum()
}
