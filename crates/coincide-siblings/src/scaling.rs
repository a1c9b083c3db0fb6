//! Scores of any size, brought to where their squares neither overflow nor vanish.

use coincide_inference::Undefined;
use coincide_ratings::Scale;

/// The factor stays within 2 to this power either way, where it is itself a normal float.
const LARGEST_EXPONENT: i32 = 1000;

/// A power of two that brings the scores below 1. It rounds nothing, and no correlation notices it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scaling {
    factor: f64,
}

impl Scaling {
    /// An ordered label scores its position, so only values without an order are refused.
    pub fn of(scale: &Scale) -> Result<Self, Undefined> {
        if !scale.is_ordered() {
            return Err(Undefined::NeedsNumbers);
        }
        let size =
            |numbers: &[f64]| numbers.iter().fold(f64::MIN_POSITIVE, |most, number| most.max(number.abs()));
        let largest = match scale.numbers() {
            // Numbers that were not declared ascend, so the largest is at an end.
            &[first, .., last] if !scale.is_declared() => size(&[first, last]),
            numbers => size(numbers),
        };
        let exponent = (largest.log2().ceil() as i32).clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT);
        Ok(Self { factor: 2f64.powi(-exponent) })
    }

    #[inline]
    pub fn scaled(self, score: f64) -> f64 {
        score * self.factor
    }

    /// Returns the smallest distance between neighbouring values, scaled.
    pub fn step(self, scale: &Scale) -> f64 {
        let steps = scale.numbers().array_windows().map(|&[a, b]| (self.scaled(b) - self.scaled(a)).abs());
        steps.reduce(f64::min).unwrap_or(0.0)
    }

    /// Converts a variance back to the scores' own units, if a float can hold it.
    pub fn raw_variance(self, variance: f64) -> Option<f64> {
        let raw = variance / self.factor / self.factor;
        (raw.is_normal() || variance == 0.0).then_some(raw)
    }
}
