//! Chance from the category shares of all raters together: Fleiss, Gwet, and Brennan and Prediger.

use coincide_coincidence::Tallies;
use coincide_inference::{unit_count, weighted};
use coincide_metrics::{Distances, MetricError};

use super::weights::Weights;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum PooledModel {
    Fleiss,
    Gwet,
    BrennanPrediger,
    /// Pairwise agreement: `p_e = 0`.
    NoChance,
}

/// Each model's D_e is a linear function of the diversity `Σ_a Σ_b π_a π_b δ(a, b)`.
#[derive(Debug)]
pub(super) struct Pooled {
    pub tallies: Tallies,
    model: PooledModel,
    /// The δ of the diversity. Gwet's are unweighted, which makes it `Σ π (1 - π)`.
    pub distances: Distances,
    /// q: the number of categories.
    categories: f64,
    /// T: the sum of all q × q weights.
    total_weight: f64,
}

impl Pooled {
    pub fn new(tallies: &Tallies, model: PooledModel, distances: &Distances) -> Result<Self, MetricError> {
        let every_category = vec![1.0; tallies.ratings().scale().len()];
        let q = every_category.len() as f64;
        Ok(Self {
            tallies: tallies.clone(),
            model,
            distances: if model == PooledModel::Gwet {
                Weights::Unweighted.distances(tallies)?
            } else {
                distances.clone()
            },
            categories: q,
            total_weight: q * q - distances.total(&every_category),
        })
    }

    /// Returns `D_e = 1 - p_e`.
    pub fn expected_given(&self, diversity: f64) -> f64 {
        let q = self.categories;
        let t = self.total_weight;
        match self.model {
            // p_e = Σ w π_a π_b, with w = 1 - δ and shares that add up to 1.
            PooledModel::Fleiss => diversity,
            // With a single category, chance agreement is certain.
            PooledModel::Gwet | PooledModel::BrennanPrediger if q < 2.0 => 0.0,
            PooledModel::Gwet => 1.0 - t / (q * (q - 1.0)) * diversity,
            PooledModel::BrennanPrediger => (q * q - t) / (q * q),
            PooledModel::NoChance => 1.0,
        }
    }

    /// Returns the derivative of D_e in the diversity.
    pub fn slope(&self) -> f64 {
        self.expected_given(1.0) - self.expected_given(0.0)
    }

    /// Returns π: a unit's share of each category, averaged over the rated units.
    pub fn shares(&self, frequencies: &[u64]) -> Vec<f64> {
        let patterns = self.tallies.patterns();
        let n = unit_count(frequencies);
        patterns.marginals(
            weighted(frequencies)
                .map(|(pattern, frequency)| (pattern, frequency / (n * patterns.size(pattern)))),
        )
    }

    pub fn expected(&self, frequencies: &[u64]) -> f64 {
        match self.model {
            PooledModel::Fleiss | PooledModel::Gwet => {
                self.expected_given(self.distances.total(&self.shares(frequencies)))
            }
            PooledModel::BrennanPrediger | PooledModel::NoChance => self.expected_given(0.0),
        }
    }

    /// Returns each pattern's influence on D_e. On the diversity it is twice the mean distance from the
    /// unit's ratings to all, less the diversity (Gwet 2014).
    pub fn influence(&self, frequencies: &[u64]) -> Vec<f64> {
        let patterns = self.tallies.patterns();
        let shares = self.shares(frequencies);
        let diversity = self.distances.total(&shares);
        let row_sums = self.distances.row_sums(&shares);
        let slope = self.slope();
        let mut influence = vec![0.0; frequencies.len()];
        for (pattern, _) in weighted(frequencies) {
            let to_all = patterns.sum(pattern, &row_sums) / patterns.size(pattern);
            influence[pattern] = slope * 2.0 * (to_all - diversity);
        }
        influence
    }

    /// Returns the standard error of unweighted Fleiss' kappa under chance, for n units of m ratings each
    /// (Fleiss, Nee and Landis 1979). With `q = 1 - p` for each category's share p:
    ///
    /// ```text
    /// se² = 2 ((Σ p q)² - Σ p q (q - p)) / (n m (m - 1) (Σ p q)²)
    /// ```
    pub fn null_standard_error(&self, frequencies: &[u64]) -> Option<f64> {
        let mut sizes = weighted(frequencies).map(|(pattern, _)| self.tallies.patterns().size(pattern));
        let m = sizes.next()?;
        if sizes.any(|size| size != m) {
            return None;
        }
        let n = unit_count(frequencies);
        let mut pq = 0.0;
        let mut pq_q_minus_p = 0.0;
        for p in self.shares(frequencies) {
            let q = 1.0 - p;
            pq += p * q;
            pq_q_minus_p += p * q * (q - p);
        }
        let variance = 2.0 * (pq.powi(2) - pq_q_minus_p) / (n * m * (m - 1.0) * pq.powi(2));
        (variance > 0.0).then(|| variance.sqrt())
    }
}
