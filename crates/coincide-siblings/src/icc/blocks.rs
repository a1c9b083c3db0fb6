//! How work on many patterns is shared among threads.

use coincide_inference::weighted;
use rayon::prelude::*;

/// Patterns are summed in blocks of this many, so that a sum has the same bits on any number of threads.
pub(super) const BLOCK: usize = 1 << 14;

/// Consecutive patterns.
pub(super) struct Block<'a> {
    first: usize,
    frequencies: &'a [u64],
}

impl Block<'_> {
    /// Returns the patterns that occur, with their frequencies.
    pub fn patterns(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        weighted(self.frequencies).map(|(index, frequency)| (self.first + index, frequency))
    }
}

/// Applies `sum` to each block in parallel, and returns the results in order.
pub(super) fn sums<T: Send>(frequencies: &[u64], sum: impl Fn(Block<'_>) -> T + Sync) -> Vec<T> {
    let blocks = frequencies.par_chunks(BLOCK).enumerate();
    blocks.map(|(block, frequencies)| sum(Block { first: block * BLOCK, frequencies })).collect()
}
