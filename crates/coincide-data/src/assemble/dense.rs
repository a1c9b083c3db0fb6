//! A shortcut for scores in a plain wide table, which is already a grid of units by raters.

use std::ops::Range;

use coincide_ratings::parts::collect_dense;

use super::{Frame, Group};
use crate::Ratings;
use crate::table::ABSENT;

impl Frame<'_> {
    /// Tells whether each row is a unit, and the columns are all the raters in order.
    pub(super) fn is_dense(&self, group: &Group, columns: &[usize]) -> bool {
        let is_wide = self.mapping.raters.column().is_none() && self.units.are_single();
        let is_whole = group.name.is_none() && group.design.frequencies.is_none() && !self.options.keep_rows;
        let raters = columns.iter().map(|&column| self.raters.ids[column] as usize);
        is_wide
            && is_whole
            && raters.eq(0..self.raters.names.len())
            && columns.iter().all(|&column| !self.table.columns[column].cells().contains(&ABSENT))
    }

    /// Takes the numbers column after column.
    pub(super) fn dense_scores(&self, numbers: &[f64], group: &Group) -> Ratings {
        let columns: Vec<&[f64]> = numbers.chunks(self.table.rows).collect();
        let count = |units: Range<usize>| {
            let rated =
                |column: &&[f64]| column[units.clone()].iter().filter(|number| !number.is_nan()).count();
            columns.iter().map(rated).sum()
        };
        let write = |units: Range<usize>, cells: &mut [f64]| {
            for (rater, column) in columns.iter().enumerate() {
                for (row, &number) in cells.chunks_exact_mut(columns.len()).zip(&column[units.clone()]) {
                    row[rater] = number;
                }
            }
        };
        let (entries, numbers) = collect_dense(self.table.rows, columns.len(), count, write);
        Ratings::of_numbers(entries, numbers, group.design.clone(), Vec::new())
    }
}
