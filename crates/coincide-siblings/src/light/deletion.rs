//! A shortcut: the pairs' counts without one unit, by subtraction. They equal those of the remaining units.

use coincide_inference::weighted;

use super::pairs::{Average, Pair, Pairs};
use crate::complete::Complete;

/// Returns the means without one unit of each pattern.
pub(super) fn without_each(units: &Complete, all: &Pairs) -> Vec<Average> {
    let mut averages = vec![Average::default(); units.frequencies().len()];
    for (pattern, _) in weighted(units.frequencies()) {
        let values = units.values(pattern);
        let without = |pair: &Pair| {
            let a = values[pair.first] as usize;
            let b = values[pair.second] as usize;
            let differs = f64::from(a != b);
            // Each of the two ratings was paired with all of the other rater's, and so with each other twice.
            let with_second = all.n - all.counts[pair.second][a];
            let with_first = all.n - all.counts[pair.first][b];
            Pair {
                differing: pair.differing - differs,
                differing_by_chance: pair.differing_by_chance - with_second - with_first + differs,
                ..*pair
            }
        };
        averages[pattern] = Average::of(all.n - 1.0, all.pairs.iter().map(without));
    }
    averages
}
