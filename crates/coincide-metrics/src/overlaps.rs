//! A shortcut for large sets of labels: one set's overlap with every other, from an index of each label's sets.

use rayon::prelude::*;

use crate::Stop;
use crate::sets::{Overlap, Sets, Wanted};

/// Returns what is wanted for each `(set, weight)` of a tally, by the double sum.
pub(crate) fn of_each(wanted: Wanted, sets: &Sets, tally: &[(usize, f64)], stop: &Stop) -> Vec<f64> {
    let mut holders: Vec<Vec<u32>> = Vec::new();
    for (&(set, _), position) in tally.iter().zip(0..) {
        for &label in sets.labels(set) {
            holders.resize_with(holders.len().max(label as usize + 1), Vec::new);
            holders[label as usize].push(position);
        }
    }
    let sizes: Vec<usize> = tally.iter().map(|&(set, _)| sets.labels(set).len()).collect();
    let of_set = |overlaps: &mut Vec<u32>, &(set, _): &(usize, f64)| {
        let mut result = wanted.start();
        if stop.is_asked() {
            return result;
        }
        let labels = sets.labels(set);
        for &label in labels {
            for &holder in &holders[label as usize] {
                overlaps[holder as usize] += 1;
            }
        }
        for ((shared, &b), &(_, weight)) in overlaps.iter_mut().zip(&sizes).zip(tally) {
            let overlap = Overlap { a: labels.len(), b, shared: std::mem::take(shared) as usize };
            wanted.add(&mut result, (sets.distance)(overlap), weight);
        }
        result
    };
    tally.par_iter().map_init(|| vec![0; tally.len()], of_set).collect()
}
