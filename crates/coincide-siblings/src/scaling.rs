//! Scores of any size, brought to where their squares neither overflow nor vanish.

use coincide_inference::Undefined;
use coincide_ratings::Ratings;

/// The factor stays within 2 to this power either way, where it is itself a normal float.
const LARGEST_EXPONENT: i32 = 1000;

/// A power of two that brings the scores below 1. It rounds nothing, and no correlation notices it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scaling {
    factor: f64,
}

/// Some scores, each scaled.
#[derive(Clone)]
pub(crate) struct Scaled<'a> {
    scores: std::slice::Iter<'a, f64>,
    scaling: Scaling,
}

impl Iterator for Scaled<'_> {
    type Item = f64;

    #[inline]
    fn next(&mut self) -> Option<f64> {
        self.scores.next().map(|&score| self.scaling.scaled(score))
    }
}

impl Scaling {
    /// An ordered label scores its position, so only values without an order are refused.
    pub fn of(ratings: &Ratings) -> Result<Self, Undefined> {
        if !ratings.is_ordered() {
            return Err(Undefined::NeedsNumbers);
        }
        let (low, high) = ratings.range().unwrap_or_default();
        let largest = low.abs().max(high.abs()).max(f64::MIN_POSITIVE);
        let exponent = (largest.log2().ceil() as i32).clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT);
        Ok(Self { factor: 2f64.powi(-exponent) })
    }

    #[inline]
    pub fn scaled(self, score: f64) -> f64 {
        score * self.factor
    }

    #[inline]
    pub fn each(self, scores: &[f64]) -> Scaled<'_> {
        Scaled { scores: scores.iter(), scaling: self }
    }

    pub fn step(self, ratings: &Ratings) -> f64 {
        smallest_step(ratings, |score| self.scaled(score))
    }

    /// Converts a score, or a difference of scores, back to its own units.
    pub fn raw(self, scaled: f64) -> f64 {
        scaled / self.factor
    }

    /// Converts a variance back to the scores' own units, if a float can hold it.
    pub fn raw_variance(self, variance: f64) -> Option<f64> {
        let raw = variance / self.factor / self.factor;
        (raw.is_normal() || variance == 0.0).then_some(raw)
    }
}

/// Returns the smallest distance between neighbouring values, once they are converted. A continuum has none.
pub(crate) fn smallest_step(ratings: &Ratings, convert: impl Fn(f64) -> f64) -> f64 {
    let Some(scale) = ratings.discrete_scale() else { return 0.0 };
    let steps = scale.numbers().array_windows().map(|&[a, b]| (convert(b) - convert(a)).abs());
    steps.reduce(f64::min).unwrap_or(0.0)
}
