//! Alpha by its definition: `1 - D_o / D_e`.

use std::sync::Arc;

use coincide_coincidence::Patterns;
use coincide_inference::{Undefined, weighted};
use coincide_metrics::Distances;
use rayon::prelude::*;

/// Fewer patterns than this are not worth a second thread.
const PATTERNS_PER_TASK: usize = 16_384;
/// If less than this share of P is left, it is rounding, and the remaining ratings do not vary.
const NEGLIGIBLE_SHARE: f64 = 1e-10;

/// The three sums that alpha is made of.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sums {
    /// N: the number of pairable ratings.
    pub ratings: f64,
    /// O = N D_o: the sum over the units of d, which is a unit's sum of δ over its pairs, divided by m - 1.
    pub observed: f64,
    /// P = N (N - 1) D_e: the sum of δ over all pairs of the N ratings.
    pub all_pairs: f64,
}

impl Sums {
    /// Returns E = N D_e.
    pub fn expected(self) -> f64 {
        self.all_pairs / (self.ratings - 1.0)
    }

    /// Takes sums that are left of `whole` after a subtraction, and drops its rounding from P.
    pub fn left_of(self, whole: Self) -> Self {
        if self.all_pairs < NEGLIGIBLE_SHARE * whole.all_pairs {
            Self { all_pairs: 0.0, ..self }
        } else {
            self
        }
    }

    /// Returns `1 - D_o / D_e`, in which the factors N cancel.
    pub fn alpha(self) -> Result<f64, Undefined> {
        if self.ratings == 0.0 {
            return Err(Undefined::NoPairableUnits);
        }
        // Every metric gives exactly 0 for ratings that are all alike.
        if self.all_pairs <= 0.0 {
            return Err(Undefined::NoVariation);
        }
        Ok(1.0 - self.observed / self.expected())
    }
}

/// Distances, and the disagreement that they find within each pattern.
#[derive(Debug)]
pub(crate) struct Scoring {
    pub distances: Distances,
    /// d, for each pattern in use.
    pub within: Vec<f64>,
}

impl Scoring {
    pub fn new(patterns: &Patterns, frequencies: &[u64], distances: Distances) -> Self {
        let within = each_pattern(frequencies, |pattern| {
            let m = patterns.size(pattern);
            distances.pair_sum(patterns.tally(pattern)) / (m - 1.0)
        });
        Self { distances, within }
    }

    /// `marginals` are the pairable ratings of each value.
    pub fn sums(&self, frequencies: &[u64], marginals: &[f64]) -> Sums {
        Sums {
            ratings: marginals.iter().sum(),
            observed: weighted(frequencies)
                .map(|(pattern, frequency)| frequency * self.within[pattern])
                .sum(),
            all_pairs: self.distances.total(marginals),
        }
    }
}

/// Alpha fitted to one set of frequencies.
#[derive(Debug)]
pub(crate) struct Fit {
    /// Zero for a pattern of fewer than two ratings.
    pub frequencies: Vec<u64>,
    /// The pairable ratings of each value.
    pub marginals: Vec<f64>,
    pub scoring: Arc<Scoring>,
    pub sums: Sums,
}

impl Fit {
    pub fn new(frequencies: Vec<u64>, marginals: Vec<f64>, scoring: Arc<Scoring>) -> Self {
        let sums = scoring.sums(&frequencies, &marginals);
        Self { frequencies, marginals, scoring, sums }
    }

    pub fn distances(&self) -> &Distances {
        &self.scoring.distances
    }

    /// Returns a pattern's d.
    pub fn within(&self, pattern: usize) -> f64 {
        self.scoring.within[pattern]
    }
}

/// Computes something for each pattern that occurs, and 0 for the others.
pub(crate) fn each_pattern(frequencies: &[u64], compute: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
    let if_used = |(pattern, &frequency): (usize, &u64)| if frequency > 0 { compute(pattern) } else { 0.0 };
    frequencies.par_iter().enumerate().with_min_len(PATTERNS_PER_TASK).map(if_used).collect()
}
