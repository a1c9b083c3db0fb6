//! Alpha for parts of the data: one category against the rest, and one pair of raters.

use coincide_coincidence::CrossTable;
use coincide_inference::{Undefined, weighted};
use coincide_metrics::Distances;

use crate::alpha::Alpha;
use crate::sums::Sums;

impl Alpha {
    /// Returns, for each value of the scale, nominal alpha with all other values merged into one.
    ///
    /// Among m ratings of which c have the value, `2 c (m - c)` ordered pairs differ.
    pub fn each_category(&self) -> Vec<Result<f64, Undefined>> {
        let patterns = self.patterns();
        let mut observed = vec![0.0; self.fit.marginals().len()];
        for (pattern, frequency) in weighted(&self.fit.frequencies) {
            let m = patterns.size(pattern);
            for (value, c) in patterns.tally(pattern) {
                observed[value] += 2.0 * frequency * c * (m - c) / (m - 1.0);
            }
        }
        let ratings = self.fit.sums.ratings;
        let alpha = |(observed, &c): (f64, &f64)| {
            Sums { ratings, observed, all_pairs: 2.0 * c * (ratings - c) }.alpha()
        };
        observed.into_iter().zip(self.fit.marginals()).map(alpha).collect()
    }

    /// Returns alpha under the same metric for two of the raters.
    pub fn of_pair(&self, pair: &CrossTable) -> Result<f64, Undefined> {
        if !self.is_ordinal() {
            return sums_of_pair(pair, self.fit.distances(), |value| value).alpha();
        }
        // The pair's ratings are ranked among themselves.
        let marginals: Vec<f64> =
            pair.margins().iter().map(|margin| margin.by_first + margin.by_second).collect();
        let index_of = |value| pair.margins().partition_point(|margin| margin.value < value);
        sums_of_pair(pair, &Distances::ordinal(&marginals), index_of).alpha()
    }
}

/// `index_of` finds a value of the scale among those of `distances`.
fn sums_of_pair(pair: &CrossTable, distances: &Distances, index_of: impl Fn(usize) -> usize) -> Sums {
    let mut observed = 0.0;
    for cell in pair.cells() {
        observed += 2.0 * cell.units * distances.between(index_of(cell.first), index_of(cell.second));
    }
    let tally =
        pair.margins().iter().map(|margin| (index_of(margin.value), margin.by_first + margin.by_second));
    Sums { ratings: 2.0 * pair.units(), observed, all_pairs: distances.pair_sum(tally) }
}
