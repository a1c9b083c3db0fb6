//! How work on many patterns is shared among threads.

use std::ops::Range;

use rayon::prelude::*;

use crate::weighted;

/// Patterns are summed in blocks of this many, so that a sum has the same bits on any number of threads.
pub const BLOCK: usize = 1 << 13;

/// Consecutive patterns.
#[derive(Debug)]
pub struct Block<'a> {
    /// The index of the first.
    pub first: usize,
    /// The frequency of each.
    pub frequencies: &'a [u64],
}

impl Block<'_> {
    /// Returns all its patterns.
    pub fn range(&self) -> Range<usize> {
        self.first..self.first + self.frequencies.len()
    }

    /// Returns the patterns that occur, with their frequencies.
    #[inline]
    pub fn patterns(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        weighted(self.frequencies).map(|(index, frequency)| (self.first + index, frequency))
    }

    /// Adds up some quantities of each pattern over the block's units.
    #[inline(always)]
    fn totals<const N: usize>(&self, of_pattern: impl Fn(usize) -> [f64; N]) -> [f64; N] {
        let mut totals = [0.0; N];
        for (pattern, frequency) in self.patterns() {
            add(&mut totals, of_pattern(pattern), frequency);
        }
        totals
    }
}

#[inline(always)]
fn add<const N: usize>(totals: &mut [f64; N], terms: [f64; N], times: f64) {
    for (total, term) in totals.iter_mut().zip(terms) {
        *total += times * term;
    }
}

/// Applies `sum` to each block in parallel, and returns the results in order.
pub fn sums<T: Send>(frequencies: &[u64], sum: impl Fn(Block<'_>) -> T + Sync) -> Vec<T> {
    if frequencies.len() <= BLOCK {
        return vec![sum(Block { first: 0, frequencies })];
    }
    let blocks = frequencies.par_chunks(BLOCK).enumerate();
    blocks.map(|(block, frequencies)| sum(Block { first: block * BLOCK, frequencies })).collect()
}

/// Adds up some quantities of each pattern over the units.
pub fn totals<const N: usize>(
    frequencies: &[u64],
    of_pattern: impl Fn(usize) -> [f64; N] + Sync,
) -> [f64; N] {
    let of_block = |block: Block<'_>| block.totals(&of_pattern);
    if frequencies.len() <= BLOCK {
        return of_block(Block { first: 0, frequencies });
    }
    let mut totals = [0.0; N];
    for terms in sums(frequencies, of_block) {
        add(&mut totals, terms, 1.0);
    }
    totals
}

/// Computes something for each pattern that occurs, and 0 for the others.
pub fn each_pattern(frequencies: &[u64], compute: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
    let if_used = |(pattern, &frequency): (usize, &u64)| if frequency > 0 { compute(pattern) } else { 0.0 };
    frequencies.par_iter().enumerate().with_min_len(BLOCK).map(if_used).collect()
}

/// Joins what `list` gives for each block's patterns, with the default for those that do not occur.
pub fn listed<T: Copy + Default + Send>(
    frequencies: &[u64],
    list: impl Fn(Range<usize>) -> Vec<T> + Sync,
) -> Vec<T> {
    let of_block = |block: Block<'_>| {
        let mut items = list(block.range());
        for (item, _) in items.iter_mut().zip(block.frequencies).filter(|(_, frequency)| **frequency == 0) {
            *item = T::default();
        }
        items
    };
    sums(frequencies, of_block).concat()
}
