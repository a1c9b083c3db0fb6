//! A shortcut: the sums of squares without one unit, by subtraction. They equal those of the remaining units.

use super::table::{SumsOfSquares, Table, centred_squares, unshifted};

/// Below this share of the whole table's total, what a subtraction leaves is rounding.
const NEGLIGIBLE_SHARE: f64 = 1e-13;

/// A unit holds `n/(n - 1)` times its squared deviation of a sum of squares, and moves a mean by
/// `1/(n - 1)` times its deviation.
pub(super) fn without(table: &Table, scores: impl Iterator<Item = f64> + Clone) -> SumsOfSquares {
    let Table { n, sums, origins, rater_means } = table;
    let k = origins.len() as f64;
    let shifted = scores.zip(origins).map(|(score, origin)| score - origin);
    let deviations = shifted.zip(rater_means).map(|(score, mean)| score - mean);
    let new_means = deviations.clone().zip(rater_means).map(|(deviation, mean)| mean - deviation / (n - 1.0));
    let rest = SumsOfSquares {
        units: sums.units - n / (n - 1.0) * deviations.clone().sum::<f64>().powi(2) / k,
        raters: (n - 1.0) * centred_squares(unshifted(new_means, origins)),
        residual: sums.residual - n / (n - 1.0) * centred_squares(deviations),
    };
    rest.zeroed_below(NEGLIGIBLE_SHARE * sums.total())
}
