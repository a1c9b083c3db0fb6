//! Alpha for parts of the data: one category against the rest, and one pair of raters.

use coincide_coincidence::CrossTable;
use coincide_inference::{Undefined, weighted};
use coincide_metrics::Distances;

use crate::Alpha;
use crate::totals::Sums;

impl Alpha {
    /// Returns, for each value of the scale, nominal alpha with all other values merged into one.
    pub fn each_category(&self) -> Vec<Result<f64, Undefined>> {
        let (patterns, ratings) = (self.patterns(), self.totals.sums.ratings);
        let mut observed = vec![0.0; self.totals.marginals.len()];
        for (pattern, frequency) in weighted(&self.frequencies) {
            let m = f64::from(patterns.sizes()[pattern]);
            patterns.tally(pattern).for_each(|(value, count)| {
                observed[value] += 2.0 * frequency * count * (m - count) / (m - 1.0)
            });
        }
        let alpha = |(observed, &count): (f64, &f64)| {
            Sums { ratings, observed, all_pairs: 2.0 * count * (ratings - count) }.alpha()
        };
        observed.into_iter().zip(&self.totals.marginals).map(alpha).collect()
    }

    /// Returns alpha under the same metric for two of the raters.
    pub fn of_pair(&self, pair: &CrossTable) -> Result<f64, Undefined> {
        let tally = pair.margins().iter().map(|m| (m.value, m.by_first + m.by_second));
        let sums = |distances: &Distances, index: &dyn Fn(usize) -> usize| Sums {
            ratings: 2.0 * pair.units(),
            observed: pair
                .cells()
                .iter()
                .map(|c| 2.0 * c.units * distances.between(index(c.first), index(c.second)))
                .sum(),
            all_pairs: distances.pair_sum(tally.clone().map(|(value, count)| (index(value), count))),
        };
        if !self.is_ordinal() {
            return sums(&self.fit.distances, &|value| value).alpha();
        }
        let ranked = Distances::ordinal(&tally.clone().map(|entry| entry.1).collect::<Vec<_>>());
        sums(&ranked, &|value| pair.margins().partition_point(|margin| margin.value < value)).alpha()
    }
}
