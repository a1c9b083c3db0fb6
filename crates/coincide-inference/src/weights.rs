//! Sums over patterns, each weighted by its frequency.

use std::ops::Range;

use crate::blocks;

/// Lists each pattern that occurs, with its frequency as a float.
#[inline]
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

/// Returns `Σ (x - mean x)²` over the units, in one pass.
///
/// `list` gives x for a range of patterns, and may give anything for one that does not occur. A plain loop over
/// a range can take several patterns in one instruction.
pub(crate) fn centred_squares(frequencies: &[u64], list: impl Fn(Range<usize>) -> Vec<f64> + Sync) -> f64 {
    let blocks = blocks::sums(frequencies, |block| {
        let values = list(block.range());
        // About one of the block's own values, equal ones have no spread, and the subtraction loses few digits.
        let origin = weighted(block.frequencies).next().map_or(0.0, |(index, _)| values[index]);
        let mut units = 0;
        let mut sum = 0.0;
        let mut squares = 0.0;
        for (&frequency, value) in
            block.frequencies.iter().zip(values).filter(|(frequency, _)| **frequency > 0)
        {
            let term = frequency as i64 as f64 * (value - origin);
            units += frequency;
            sum += term;
            squares += term * (value - origin);
        }
        let units = units as f64;
        let shift = sum / units.max(1.0);
        let squares = squares - shift * sum;
        Spread { units, mean: origin + shift, squares: if squares < 0.0 { 0.0 } else { squares } }
    });
    if let [whole] = &blocks[..] {
        return whole.squares;
    }
    let units: f64 = blocks.iter().map(|block| block.units).sum();
    let mean = blocks.iter().map(|block| block.units * block.mean).sum::<f64>() / units;
    blocks.iter().map(|block| block.squares + block.units * (block.mean - mean).powi(2)).sum()
}
