//! The smoothed jackknife's imaginary units, for a kappa.
//!
//! `marginals` count the ratings of each value. `expected` is D_e times the number of pairable ratings.

use coincide_inference::smoothed::{PseudoUnit, mean_miss};
use coincide_metrics::Distances;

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
///
/// Where chance does not follow the spread of the ratings, nothing offsets a sample that happens to
/// lack large misses, and the nearest value is too small a slip to allow for them.
pub(super) fn slip_to_any(distances: &Distances, marginals: &[f64], expected: f64) -> PseudoUnit {
    let ratings: f64 = marginals.iter().sum();
    let mean_slip = |(row_sum, &count): (f64, &f64)| {
        if count < ratings { row_sum / (ratings - count) } else { LARGEST_DISTANCE }
    };
    PseudoUnit::disagreeing(
        distances.row_sums(marginals).into_iter().zip(marginals).map(mean_slip),
        marginals,
        expected,
    )
}

/// Returns the mean size of a slip between two ratings that differ.
pub(super) fn guess(distances: &Distances, marginals: &[f64], expected: f64) -> f64 {
    2.0 * mean_miss(marginals, distances.total(marginals)).unwrap_or(LARGEST_DISTANCE) / expected
}

/// All raters give one of the observed values.
pub(crate) fn unanimous(distances: &Distances, marginals: &[f64]) -> PseudoUnit {
    PseudoUnit::agreeing(&distances.row_sums(marginals), marginals, distances.total(marginals))
}
