//! Alpha's sums by their definition, under any metric.

use coincide_coincidence::Patterns;
use coincide_inference::blocks::each_pattern;
use coincide_inference::weighted;
use coincide_metrics::Distances;

use crate::sums::Sums;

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
