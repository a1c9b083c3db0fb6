//! The scores on which a rater is compared with the co-raters.

use coincide_data::{Level, Scale};
use coincide_metrics::{Span, mid_ranks};

use super::finding::OffsetSize;
use crate::Fits;

/// The fences for outliers are set by the ratings between this share and its complement.
const TAIL: f64 = 0.05;

/// What a difference of scores means.
#[derive(Clone, Copy)]
enum Meaning {
    Points,
    /// The scores are logarithms.
    Factor,
    /// The scores are 0 and 1, for these two values.
    Share {
        low: usize,
        high: usize,
    },
}

pub(super) struct Scoring {
    /// A score for each value of the scale, within a range of 1.
    pub scores: Vec<f64>,
    /// What that range stands for.
    range: f64,
    meaning: Meaning,
}

impl Scoring {
    /// Returns `None` for labels without an order, unless just two are in use.
    pub fn of(fits: &Fits<'_>) -> Option<Self> {
        let scale = fits.ratings().scale();
        let marginals = fits.tallies.patterns().all_marginals();
        let is_ordered =
            scale.is_ordered() && fits.levels() != [Level::Nominal] && fits.settings.period.is_none();
        if !is_ordered {
            let used: Vec<usize> = (0..scale.len()).filter(|&value| marginals[value] > 0.0).collect();
            let [low, high] = used[..] else { return None };
            let numbers: Vec<f64> = (0..scale.len()).map(|value| f64::from(value == high)).collect();
            return Some(Self::new(&numbers, Meaning::Share { low, high }));
        }
        if fits.levels() == [Level::Ratio] && scale.numbers().iter().all(|&number| number > 0.0) {
            let logarithms = scale.numbers().iter().map(|number| number.ln()).collect();
            return Some(Self::new(&winsorised(logarithms, &marginals), Meaning::Factor));
        }
        Some(Self::points(&winsorised(scale.numbers().to_vec(), &marginals)))
    }

    /// Tells whether the values have an order of their own, which two labels have not.
    pub fn is_ordered(&self) -> bool {
        !matches!(self.meaning, Meaning::Share { .. })
    }

    /// Returns the mean step from one score to the next.
    pub fn step(&self) -> f64 {
        if self.is_ordered() { 1.0 / (self.scores.len() as f64 - 1.0).max(1.0) } else { 1.0 }
    }

    pub fn points(numbers: &[f64]) -> Self {
        Self::new(numbers, Meaning::Points)
    }

    fn new(numbers: &[f64], meaning: Meaning) -> Self {
        let span = Span::of(numbers.iter().copied());
        Self {
            scores: numbers.iter().map(|&number| span.position(number)).collect(),
            range: 2.0 * span.half_range,
            meaning,
        }
    }

    /// Turns a difference of scores back into the ratings' own terms.
    pub fn size_of(&self, difference: f64, scale: &Scale) -> OffsetSize {
        match self.meaning {
            Meaning::Points => OffsetSize::Points(difference.abs() * self.range),
            Meaning::Factor => OffsetSize::Factor((difference * self.range).exp()),
            Meaning::Share { low, high } => {
                let label = scale.label(if difference > 0.0 { high } else { low }).into();
                OffsetSize::Share { label, excess: difference.abs() }
            }
        }
    }
}

/// Pulls in the numbers that lie beyond the middle of the ratings by more than its own width, so that one
/// typing error cannot hide a habit.
fn winsorised(mut numbers: Vec<f64>, marginals: &[f64]) -> Vec<f64> {
    let ranks = mid_ranks(marginals);
    let quantile = |share: f64| {
        numbers.get(ranks.partition_point(|&rank| rank < share)).or(numbers.last()).copied().unwrap_or(0.0)
    };
    let low = quantile(TAIL);
    let high = quantile(1.0 - TAIL);
    if low < high {
        for number in &mut numbers {
            *number = number.clamp(low - (high - low), high + (high - low));
        }
    }
    numbers
}
