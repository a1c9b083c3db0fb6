//! The smoothed jackknife's imaginary units, for a kappa.
//!
//! `marginals` count the ratings of each value. `expected` is D_e times the number of pairable ratings.

use coincide_inference::smoothed::PseudoUnit;
use coincide_metrics::{Distances, Miss};

/// Where only one value was observed, a slip earns no credit at all.
const LARGEST_DISTANCE: f64 = 1.0;

/// One rater slips to the nearest other observed value.
pub(crate) fn slip_to_nearest(distances: &Distances, marginals: &[f64], expected: f64) -> PseudoUnit {
    let slips = distances
        .nearest(marginals)
        .into_iter()
        .map(|nearest| if nearest > 0.0 { nearest } else { LARGEST_DISTANCE });
    PseudoUnit::disagreeing(slips, marginals, expected)
}

/// One rater slips to the value of any rating that differs.
pub(crate) fn guess(distances: &Distances, marginals: &[f64], expected: f64) -> PseudoUnit {
    let largest = Miss { mean: LARGEST_DISTANCE, mean_square: LARGEST_DISTANCE };
    let miss = distances.miss(marginals, distances.total(marginals)).unwrap_or(largest);
    PseudoUnit::guessing(miss.mean, miss.mean_square, expected)
}

/// All raters give one of the observed values.
pub(crate) fn unanimous(distances: &Distances, marginals: &[f64]) -> PseudoUnit {
    PseudoUnit::agreeing(&distances.row_sums(marginals), marginals, distances.total(marginals))
}
