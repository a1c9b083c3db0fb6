//! A shortcut: alpha's sums without one rating, by subtraction. They equal those of the remaining ratings.

use crate::fit::Fit;
use crate::influence::Contributions;
use crate::sums::Sums;

/// Subtracts one rating from the sums. In a unit of two, the other goes with it, as it is no longer pairable.
/// Ordinal ranks follow to first order.
pub(crate) fn sums_without(fit: &Fit, contributions: &Contributions, pattern: usize, value: usize) -> Sums {
    let patterns = fit.tallies.patterns();
    let m = patterns.size(pattern);
    let within = fit.within()[pattern];
    let of_lost = |of_value: &[f64]| if m > 2.0 { of_value[value] } else { patterns.sum(pattern, of_value) };
    let through_ranks = contributions.through_ranks.as_deref().map_or(0.0, of_lost);
    let mut sums = Sums {
        ratings: fit.sums.ratings - 1.0,
        observed: fit.sums.observed - within - through_ranks,
        all_pairs: fit.sums.all_pairs - 2.0 * of_lost(&contributions.row_sums),
    };
    if m > 2.0 {
        let to_unit: f64 =
            patterns.tally(pattern).map(|(other, count)| count * fit.distances().between(value, other)).sum();
        sums.observed += ((m - 1.0) * within - 2.0 * to_unit) / (m - 2.0);
    } else {
        sums.ratings -= 1.0;
        // The pair of the two was taken away twice.
        sums.all_pairs += within;
    }
    sums.left_of(fit.sums)
}
