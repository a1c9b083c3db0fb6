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

/// The units of one block, with the mean of a quantity and its squares about that mean.
struct Spread {
    units: f64,
    mean: f64,
    squares: f64,
}

/// Returns `Σ (x - mean x)²` over the units, and computes each pattern's x once.
pub(crate) fn centred_squares(frequencies: &[u64], of_pattern: impl Fn(usize) -> f64 + Sync) -> f64 {
    let blocks = blocks::sums(frequencies, |block| {
        let mut values = vec![0.0; block.frequencies.len()];
        let mut units = 0.0;
        let mut sum = 0.0;
        for (pattern, frequency) in block.patterns() {
            let value = of_pattern(pattern);
            values[pattern - block.first] = value;
            units += frequency;
            sum += frequency * value;
        }
        let mean = sum / f64::max(units, 1.0);
        let squares =
            weighted(block.frequencies).map(|(index, frequency)| frequency * (values[index] - mean).powi(2));
        Spread { units, mean, squares: squares.sum() }
    });
    if let [whole] = &blocks[..] {
        return whole.squares;
    }
    let units: f64 = blocks.iter().map(|block| block.units).sum();
    let mean = blocks.iter().map(|block| block.units * block.mean).sum::<f64>() / units;
    blocks.iter().map(|block| block.squares + block.units * (block.mean - mean).powi(2)).sum()
}
