//! Numbers in a full grid of units by raters, in which NaN is a gap.

use std::ops::Range;

use rayon::prelude::*;

use crate::ratings::Entries;

/// One thread takes about this many cells at a time, which stay in its cache.
const CELLS_PER_TASK: usize = 1 << 14;

/// The part of the entries that some consecutive units fill.
struct Block<'a> {
    units: Range<usize>,
    /// How many ratings come before.
    start: u32,
    ends: &'a mut [u32],
    numbers: &'a mut [f64],
    raters: &'a mut [u32],
}

/// Collects the ratings of a grid, as entries and the numbers that stand in place of their values.
///
/// `count` gives the number of ratings in a range of units, and `write` puts their cells into a slice, row after row.
pub fn collect(
    units: usize,
    raters: usize,
    count: impl Fn(Range<usize>) -> usize + Sync,
    write: impl Fn(Range<usize>, &mut [f64]) + Sync,
) -> (Entries, Vec<f64>) {
    let per_task = CELLS_PER_TASK.div_ceil(raters.max(1));
    let ranges: Vec<Range<usize>> =
        (0..units).step_by(per_task).map(|first| first..units.min(first + per_task)).collect();
    let counts: Vec<usize> = ranges.par_iter().cloned().map(&count).collect();
    let total: usize = counts.iter().sum();
    let mut numbers = vec![0.0; total];
    if total == units * raters && total > 0 {
        numbers.par_chunks_mut(per_task * raters).zip(ranges).for_each(|(cells, units)| write(units, cells));
        let offsets = (0..units + 1).map(|unit| (unit * raters) as u32).collect();
        return (Entries { offsets, ..Entries::default() }, numbers);
    }

    let mut entries = Entries { offsets: vec![0; units + 1], raters: vec![0; total], ..Entries::default() };
    let mut later_numbers = &mut numbers[..];
    let mut later_raters = &mut entries.raters[..];
    let mut start = 0;
    let mut blocks = Vec::new();
    for ((units, count), ends) in
        ranges.into_iter().zip(counts).zip(entries.offsets[1..].chunks_mut(per_task))
    {
        let numbers = later_numbers.split_off_mut(..count).unwrap_or_default();
        let raters = later_raters.split_off_mut(..count).unwrap_or_default();
        blocks.push(Block { units, start, ends, numbers, raters });
        start += count as u32;
    }
    blocks.into_par_iter().for_each_init(Vec::new, |cells, block| {
        cells.resize(block.units.len() * raters, 0.0);
        write(block.units.clone(), cells);
        block.fill(cells, raters);
    });
    (entries, numbers)
}

impl Block<'_> {
    fn fill(self, cells: &[f64], raters: usize) {
        let mut next = 0;
        for (row, end) in cells.chunks(raters.max(1)).zip(self.ends) {
            for (rater, &number) in (0..).zip(row) {
                // Written even for a gap, and then overwritten: gaps fall too irregularly to branch on.
                if next < self.numbers.len() {
                    self.numbers[next] = number;
                    self.raters[next] = rater;
                }
                next += usize::from(!number.is_nan());
            }
            *end = self.start + next as u32;
        }
    }
}
