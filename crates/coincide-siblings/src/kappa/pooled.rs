//! Chance from the category shares of all raters together.

use coincide_coincidence::Tallies;
use coincide_inference::weighted;
use coincide_metrics::{Distances, Metric, MetricError};

use super::Kind;

/// `D_e = offset + slope × Σ π_a π_b δ(a, b)`.
#[derive(Debug)]
pub(super) struct Pooled {
    tallies: Tallies,
    distances: Distances,
    offset: f64,
    slope: f64,
}

impl Pooled {
    pub fn new(
        tallies: &Tallies,
        kind: Kind,
        distances: &Distances,
        largest: f64,
    ) -> Result<Self, MetricError> {
        let every_category = vec![1.0; tallies.ratings().scale().len()];
        let (q, all_distances) = (every_category.len() as f64, distances.total(&every_category));
        let (offset, slope) = match kind {
            Kind::Pairwise => (largest, 0.0),
            Kind::Gwet | Kind::BrennanPrediger if q < 2.0 => (0.0, 0.0),
            Kind::BrennanPrediger => (all_distances / (q * q), 0.0),
            Kind::Gwet => (largest, -(largest * q * q - all_distances) / (q * (q - 1.0))),
            _ => (0.0, 1.0),
        };
        // Gwet's Σ π (1 - π) is the chance of a mismatch, whatever the weights.
        let distances = if kind == Kind::Gwet {
            Metric::Nominal.fit(tallies.values(), &every_category)?
        } else {
            distances.clone()
        };
        Ok(Self { tallies: tallies.clone(), distances, offset, slope })
    }

    /// Returns π and the number of units.
    fn shares(&self, frequencies: &[u64]) -> (Vec<f64>, f64) {
        let (patterns, n) = (self.tallies.patterns(), frequencies.iter().sum::<u64>() as f64);
        (
            patterns
                .marginals(weighted(frequencies).map(|(p, f)| (p, f / (n * f64::from(patterns.sizes()[p]))))),
            n,
        )
    }

    pub fn expected(&self, frequencies: &[u64]) -> f64 {
        if self.slope == 0.0 {
            self.offset
        } else {
            self.offset + self.slope * self.distances.total(&self.shares(frequencies).0)
        }
    }

    /// Computes something for each pattern from n, the mean distance between all ratings, that
    /// from the pattern's ratings to all, and the pattern.
    fn each(&self, frequencies: &[u64], compute: impl Fn(f64, f64, f64, usize) -> f64) -> Vec<f64> {
        let (patterns, (shares, n)) = (self.tallies.patterns(), self.shares(frequencies));
        let (between_all, rows) = (self.distances.total(&shares), self.distances.row_sums(&shares));
        let mut results = vec![0.0; frequencies.len()];
        for (pattern, _) in weighted(frequencies) {
            results[pattern] = compute(
                n,
                between_all,
                patterns.sum(pattern, &rows) / f64::from(patterns.sizes()[pattern]),
                pattern,
            );
        }
        results
    }

    pub fn influence(&self, frequencies: &[u64]) -> Vec<f64> {
        self.each(frequencies, |_, between_all, to_all, _| 2.0 * self.slope * (to_all - between_all))
    }

    pub fn without_each(&self, frequencies: &[u64]) -> Vec<f64> {
        let patterns = self.tallies.patterns();
        self.each(frequencies, |n, between_all, to_all, pattern| {
            let own = self.distances.pair_sum(patterns.tally(pattern))
                / f64::from(patterns.sizes()[pattern]).powi(2);
            self.offset
                + self.slope * (n * n * between_all - 2.0 * n * to_all + own) / (n - 1.0).max(1.0).powi(2)
        })
    }

    /// Returns the standard error of unweighted kappa under chance, if all units are of one size.
    pub fn null_error(&self, frequencies: &[u64]) -> Option<f64> {
        let (m, most) = (self.tallies.census().fewest_per_unit, self.tallies.census().most_per_unit);
        let (shares, n) = self.shares(frequencies);
        let mismatch: f64 = shares.iter().map(|p| p * (1.0 - p)).sum();
        let skew: f64 = shares.iter().map(|p| p * (1.0 - p) * (1.0 - 2.0 * p)).sum();
        let variance = 2.0 * (mismatch.powi(2) - skew) / (n * m as f64 * (m as f64 - 1.0) * mismatch.powi(2));
        (m == most && variance > 0.0).then(|| variance.sqrt())
    }
}
