//! Light's kappa by its definition: the mean of Cohen's kappa over the pairs of raters.

use coincide_inference::{Undefined, unit_count, weighted};

use crate::complete::Complete;
use crate::kappa::disagreement::Disagreement;

/// Two raters, on n complete units.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pair {
    pub first: usize,
    pub second: usize,
    /// `n (1 - p_a)`: the units on which they differ.
    pub differing: f64,
    /// `n² (1 - p_e)`: the pairings of any of the first's ratings with any of the second's that differ.
    pub differing_by_chance: f64,
}

#[derive(Debug)]
pub(super) struct Pairs {
    pub n: f64,
    /// How often each rater used each category.
    pub counts: Vec<Vec<f64>>,
    pub pairs: Vec<Pair>,
}

impl Pairs {
    pub fn count(units: &Complete, frequencies: &[u64]) -> Self {
        let n = unit_count(frequencies);
        let mut counts = vec![vec![0.0; units.scale().len()]; units.raters()];
        let mut pairs = Vec::new();
        for first in 0..units.raters() {
            pairs.extend((0..first).map(|second| Pair {
                first,
                second,
                differing: 0.0,
                differing_by_chance: 0.0,
            }));
        }
        for (pattern, frequency) in weighted(frequencies) {
            let values = units.values(pattern);
            for (counts, &value) in counts.iter_mut().zip(values) {
                counts[value as usize] += frequency;
            }
            for pair in &mut pairs {
                pair.differing += frequency * f64::from(values[pair.first] != values[pair.second]);
            }
        }
        for pair in &mut pairs {
            let categories = counts[pair.first].iter().zip(&counts[pair.second]);
            pair.differing_by_chance =
                categories.map(|(by_first, by_second)| by_first * (n - by_second)).sum();
        }
        Self { n, counts, pairs }
    }

    pub fn average(&self) -> Average {
        Average::of(self.n, self.pairs.iter().copied())
    }
}

/// Means over the pairs of raters.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Average {
    /// The mean of `(1 - p_a) / (1 - p_e)`, which is 1 less Cohen's kappa, over the pairs that have one.
    ratio: f64,
    /// The mean of `1 - p_e` over all pairs, as in Conger's kappa.
    expected: f64,
}

impl Average {
    pub fn of(n: f64, pairs: impl ExactSizeIterator<Item = Pair>) -> Self {
        let all = pairs.len() as f64;
        let mut defined = 0.0;
        let mut ratios = 0.0;
        let mut differing_by_chance = 0.0;
        for pair in pairs.filter(|pair| pair.differing_by_chance >= 1.0) {
            defined += 1.0;
            ratios += n * pair.differing / pair.differing_by_chance;
            differing_by_chance += pair.differing_by_chance;
        }
        if defined == 0.0 {
            return Self::default();
        }
        Self { ratio: ratios / defined, expected: differing_by_chance / (all * n * n) }
    }

    pub fn kappa(self) -> Result<f64, Undefined> {
        if self.expected > 0.0 { Ok(1.0 - self.ratio) } else { Err(Undefined::NoVariation) }
    }

    /// Writes the mean kappa as `1 - D_o / D_e` with Conger's D_e, the form that the smoothed jackknife takes.
    pub fn disagreement(self) -> Disagreement {
        Disagreement { observed: self.ratio * self.expected, expected: self.expected }
    }
}
