//! A pseudo-unit whose size follows the ratings themselves, where their distinct values are not known.

use coincide_inference::blocks::{self, Block};
use coincide_inference::smoothed::PseudoUnit;
use coincide_ratings::Scores;

/// Totals are kept in this many parts, so that one addition need not wait for the one before.
const LANES: usize = 4;

/// Averages a size over the listed ratings of the units that occur. Each unit must be its own pattern.
pub(crate) fn of(scores: Scores<'_>, frequencies: &[u64], size: impl Fn(f64) -> f64 + Sync) -> PseudoUnit {
    let of_block = |block: Block<'_>| {
        let mut powers = Powers::default();
        let mut first = block.first;
        for run in block.frequencies.chunk_by(|&a, &b| (a > 0) == (b > 0)) {
            if run[0] > 0 {
                for numbers in scores.of_run(first..first + run.len()) {
                    powers.add(numbers, &size);
                }
            }
            first += run.len();
        }
        powers
    };
    let blocks = blocks::sums(frequencies, of_block);
    let count = blocks.iter().map(|block| block.count).sum::<usize>() as f64;
    PseudoUnit {
        mean: blocks.iter().flat_map(|block| block.sum).sum::<f64>() / count,
        mean_square: blocks.iter().flat_map(|block| block.squares).sum::<f64>() / count,
    }
}

/// The sum and the sum of squares of some terms.
#[derive(Default)]
struct Powers {
    count: usize,
    sum: [f64; LANES],
    squares: [f64; LANES],
}

impl Powers {
    fn add(&mut self, numbers: &[f64], term: impl Fn(f64) -> f64) {
        let Self { mut sum, mut squares, .. } = *self;
        let (groups, rest) = numbers.as_chunks::<LANES>();
        for group in groups {
            for lane in 0..LANES {
                sum[lane] += term(group[lane]);
                squares[lane] += term(group[lane]).powi(2);
            }
        }
        for &number in rest {
            sum[0] += term(number);
            squares[0] += term(number).powi(2);
        }
        *self = Self { count: self.count + numbers.len(), sum, squares };
    }
}
