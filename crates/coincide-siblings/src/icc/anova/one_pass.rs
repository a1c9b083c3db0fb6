//! A shortcut for large tables: the same sums of squares in one parallel pass.
//!
//! The units' is `k (Σ unit's mean² - n × grand mean²)`, and the residual is the sum of squares within
//! units less the raters'.

use super::table::{SumsOfSquares, Table, centred_squares, unshifted};
use coincide_inference::blocks::{self, Block};

struct BlockSums {
    of_raters: Vec<f64>,
    squared_unit_means: f64,
    squares_within_units: f64,
}

pub(super) fn table<S: Iterator<Item = f64> + Clone>(
    frequencies: &[u64],
    n: f64,
    origins: Vec<f64>,
    scores: impl Fn(usize) -> S + Sync,
) -> Table {
    let k = origins.len() as f64;
    // Told the number of raters, the compiler unrolls the loop over a unit's scores.
    let blocks = blocks::sums(frequencies, |block| match origins.len() {
        2 => sum_block(&block, &origins[..2], &scores),
        3 => sum_block(&block, &origins[..3], &scores),
        4 => sum_block(&block, &origins[..4], &scores),
        5 => sum_block(&block, &origins[..5], &scores),
        6 => sum_block(&block, &origins[..6], &scores),
        _ => sum_block(&block, &origins, &scores),
    });

    let mut rater_means = vec![0.0; origins.len()];
    let mut squared_unit_means = 0.0;
    let mut squares_within_units = 0.0;
    for block in blocks {
        for (mean, sum) in rater_means.iter_mut().zip(block.of_raters) {
            *mean += sum / n;
        }
        squared_unit_means += block.squared_unit_means;
        squares_within_units += block.squares_within_units;
    }
    let grand_mean = rater_means.iter().sum::<f64>() / k;
    let sums = SumsOfSquares {
        units: k * (squared_unit_means - n * grand_mean * grand_mean),
        raters: n * centred_squares(unshifted(rater_means.iter().copied(), &origins)),
        residual: squares_within_units - n * centred_squares(rater_means.iter().copied()),
    };
    Table::new(n, sums, origins, rater_means)
}

#[inline(always)]
fn sum_block<S: Iterator<Item = f64> + Clone>(
    block: &Block<'_>,
    origins: &[f64],
    scores: impl Fn(usize) -> S,
) -> BlockSums {
    let mut of_raters = vec![0.0; origins.len()];
    let mut squared_unit_means = 0.0;
    let mut squares_within_units = 0.0;
    let share = 1.0 / origins.len() as f64;
    for (pattern, frequency) in block.patterns() {
        // About one of its own scores, a unit's squares lose few digits when its mean is taken out.
        let scores = scores(pattern);
        let first = scores.clone().next().unwrap_or_default() - origins[0];
        let mut sum = 0.0;
        let mut squares = 0.0;
        for ((origin, of_rater), score) in origins.iter().zip(&mut of_raters).zip(scores) {
            let shifted = score - origin;
            *of_rater += frequency * shifted;
            sum += shifted - first;
            squares += (shifted - first).powi(2);
        }
        squared_unit_means += frequency * (first + sum * share).powi(2);
        squares_within_units += frequency * (squares - sum * sum * share);
    }
    BlockSums { of_raters, squared_unit_means, squares_within_units }
}

#[cfg(test)]
mod tests {
    use super::*;
    use coincide_inference::blocks::BLOCK;

    #[test]
    fn one_pass_over_several_blocks_equals_the_definition() {
        let frequencies: Vec<u64> = (0..2 * BLOCK as u64 + 7).map(|pattern| pattern % 3).collect();
        let scores = |unit: usize| {
            (0..4).map(move |rater| (unit as f64).sin() + ((unit * rater) as f64).cos() + rater as f64)
        };
        let quick =
            table(&frequencies, coincide_inference::unit_count(&frequencies), scores(1).collect(), scores)
                .sums;
        let plain = Table::by_definition(&frequencies, scores(1).collect(), scores).sums;
        for ratio in [quick.units / plain.units, quick.raters / plain.raters, quick.residual / plain.residual]
        {
            assert!((ratio - 1.0).abs() < 1e-10, "{quick:?} against {plain:?}");
        }
    }
}
