//! Sums over patterns, each weighted by its frequency.

use crate::blocks;

/// Lists each pattern that occurs, with its frequency as a float.
pub fn weighted(frequencies: &[u64]) -> impl Iterator<Item = (usize, f64)> + Clone + '_ {
    // Through i64, which converts in one instruction.
    frequencies.iter().enumerate().filter(|&(_, &f)| f > 0).map(|(pattern, &f)| (pattern, f as i64 as f64))
}

/// Returns n: the number of units that the frequencies count.
pub fn unit_count(frequencies: &[u64]) -> f64 {
    frequencies.iter().sum::<u64>() as f64
}

/// Returns the mean, over the units, of a quantity of each pattern. It is NaN without a unit.
pub fn weighted_mean(frequencies: &[u64], of_pattern: impl Fn(usize) -> f64 + Sync) -> f64 {
    let [sum, units] = blocks::totals(frequencies, |pattern| [of_pattern(pattern), 1.0]);
    sum / units
}

/// Returns `Σ (x - mean x)²` over the units.
pub(crate) fn centred_squares(values: &[f64], frequencies: &[u64]) -> f64 {
    let mean = weighted_mean(frequencies, |pattern| values[pattern]);
    let [squares] = blocks::totals(frequencies, |pattern| [(values[pattern] - mean).powi(2)]);
    squares
}
