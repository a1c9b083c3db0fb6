//! The fast path of delimited text: rows that all have the table's width, and one line each.
//!
//! The fields are found first, and then looked up column by column. Anything unusual makes [`Grid::split`] give
//! up, and the general parser takes the text.

use std::borrow::Cow;
use std::ops::Range;

use super::separators::Separators;
use crate::table::{Batch, Field};
use crate::{Column, Result};

pub(super) struct Grid<'a> {
    text: &'a str,
    separators: Separators,
    width: usize,
    /// The cells of each column.
    batches: Vec<Batch>,
}

/// Returns a field's range without its quotes and its carriage return.
#[inline(always)]
fn unwrapped(text: &[u8], range: Range<usize>) -> Range<usize> {
    let field = &text[range.clone()];
    let quotes = usize::from(field.first() == Some(&b'"'));
    let returns = usize::from(field.last() == Some(&b'\r'));
    range.start + quotes..range.end - quotes - returns
}

impl<'a> Grid<'a> {
    /// Splits whole lines into the cells of `columns`.
    pub fn split(text: &'a str, delimiter: u8, columns: &[Column]) -> Option<Self> {
        let bytes = text.as_bytes();
        let width = columns.len();
        if width == 0 || delimiter == b' ' || delimiter == 0 || !text.ends_with('\n') {
            return None;
        }
        let separators = Separators::of(bytes, delimiter)?;
        let Separators { starts, lines, .. } = &separators;
        let ends_line = |start: &u32| bytes[*start as usize - 1] == b'\n';
        if starts.len() != lines * width + 1 || !starts[width..].iter().step_by(width).all(ends_line) {
            return None;
        }
        let mut grid = Self { text, separators, width, batches: Vec::new() };
        grid.batches =
            columns.iter().enumerate().map(|(index, column)| grid.prepare(column, index)).collect();
        Some(grid)
    }

    fn prepare(&self, column: &Column, index: usize) -> Batch {
        let bytes = self.text.as_bytes();
        let ranges = (0..self.rows()).map(|row| self.range(row, index));
        let field =
            |range: Range<usize>| Field { window: &bytes[range.start..], length: range.end - range.start };
        if !self.separators.is_wrapped {
            return column.prepare(ranges.map(field));
        }
        let fields = ranges.map(
            #[inline(always)]
            |range| field(unwrapped(bytes, range)),
        );
        if self.separators.has_escapes && fields.clone().any(|field| field.bytes().contains(&b'"')) {
            return Batch::unprepared(self.rows());
        }
        column.prepare(fields)
    }

    pub fn rows(&self) -> usize {
        self.separators.lines
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    fn range(&self, row: usize, column: usize) -> Range<usize> {
        let ends = &self.separators.starts[row * self.width + column..][..2];
        ends[0] as usize..ends[1] as usize - 1
    }

    /// Adds one column's cells to the column that they were prepared for.
    pub fn add_to(&self, column: &mut Column, index: usize) -> Result<()> {
        let text = |row| match &self.text[unwrapped(self.text.as_bytes(), self.range(row, index))] {
            text if self.separators.has_escapes && text.contains('"') => {
                Cow::from(text.replace("\"\"", "\""))
            }
            text => text.into(),
        };
        column.extend(&self.batches[index], text)
    }
}
