//! The fast path of delimited text: rows that all have the table's width, and one line each.
//!
//! The separators are found sixteen bytes at a time, and the fields are then looked up column by
//! column. Anything unusual makes [`Grid::split`] give up, and the general parser takes the text.

use std::borrow::Cow;

use wide::u8x16;

use crate::table::UNKNOWN;
use crate::{Column, Result};

pub(super) struct Grid<'a> {
    text: &'a str,
    /// Where each field starts, row after row, and where one more would.
    starts: Vec<u32>,
    width: usize,
    /// Whether any field is quoted, or any line ends in a carriage return.
    wrapped: bool,
    /// Whether a quoted field holds a doubled quote.
    escapes: bool,
    /// Each column's tokens in turn.
    tokens: Vec<u32>,
}

/// Calls `visit` with the position of each of the `wanted` bytes, until it returns `None`.
#[inline]
fn scan<const N: usize>(
    text: &[u8],
    wanted: [u8; N],
    mut visit: impl FnMut(usize) -> Option<()>,
) -> Option<()> {
    let (chunks, rest) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    let wanted = wanted.map(u8x16::splat);
    for (chunk, start) in chunks.iter().chain([&last]).zip((0..).step_by(64)) {
        let mask = |lanes: &[u8; 16]| {
            wanted
                .iter()
                .fold(u8x16::ZERO, |found, &byte| found | u8x16::from_array(*lanes).simd_eq(byte))
                .to_bitmask()
        };
        let mut found =
            chunk.as_chunks().0.iter().rev().fold(0u64, |found, lanes| found << 16 | u64::from(mask(lanes)));
        while found != 0 {
            visit(start + found.trailing_zeros() as usize)?;
            found &= found - 1;
        }
    }
    Some(())
}

impl<'a> Grid<'a> {
    /// Splits whole lines into the cells of `columns`.
    pub fn split(text: &'a str, delimiter: u8, columns: &[Column]) -> Option<Self> {
        let bytes = text.as_bytes();
        let width = columns.len();
        (width > 0 && delimiter != b' ' && delimiter != 0 && text.ends_with('\n')).then_some(())?;
        let rows = memchr::memchr_iter(b'\n', bytes).count();
        let mut starts = Vec::with_capacity(bytes.len().min(rows * width) + 1);
        starts.push(0);
        let wrapped = memchr::memchr2(b'"', b'\r', bytes).is_some();
        let mut escapes = false;
        if wrapped {
            let mut quoted = false;
            scan(bytes, [delimiter, b'\n', b'\r', b'"'], |at| {
                match (bytes[at], quoted) {
                    (b'"', false) if starts.last() == Some(&(at as u32)) => quoted = true,
                    (b'"', false) if bytes[at - 1] == b'"' => (quoted, escapes) = (true, true),
                    (b'"', true) if [delimiter, b'\n', b'\r', b'"'].contains(&bytes[at + 1]) => {
                        quoted = false
                    }
                    (b'\r', false) if bytes[at + 1] == b'\n' => {}
                    (b'"' | b'\r', _) | (b'\n', true) => return None,
                    (_, true) => {}
                    (_, false) => starts.push(at as u32 + 1),
                }
                Some(())
            })?;
        } else {
            scan(bytes, [delimiter, b'\n'], |at| {
                starts.push(at as u32 + 1);
                Some(())
            })?;
        }
        let ends_line = |start: &u32| bytes[*start as usize - 1] == b'\n';
        (starts.len() == rows * width + 1 && starts[width..].iter().step_by(width).all(ends_line))
            .then_some(())?;

        let mut grid = Self { text, starts, width, wrapped, escapes, tokens: Vec::new() };
        let mut tokens = vec![UNKNOWN; rows * width];
        for (index, (column, tokens)) in columns.iter().zip(tokens.chunks_mut(rows)).enumerate() {
            match (wrapped, escapes) {
                (false, _) => column.look_up(|row| grid.raw(row, index), tokens),
                (_, false) => column.look_up(|row| grid.unwrapped(row, index), tokens),
                _ => {
                    column.look_up(|row| grid.unwrapped(row, index), tokens);
                    (0..rows)
                        .filter(|&row| grid.unwrapped(row, index).contains(&b'"'))
                        .for_each(|row| tokens[row] = UNKNOWN);
                }
            }
        }
        grid.tokens = tokens;
        Some(grid)
    }

    pub fn rows(&self) -> usize {
        (self.starts.len() - 1) / self.width
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    fn range(&self, row: usize, column: usize) -> std::ops::Range<usize> {
        let ends = &self.starts[row * self.width + column..][..2];
        ends[0] as usize..ends[1] as usize - 1
    }

    #[inline]
    fn raw(&self, row: usize, column: usize) -> &'a [u8] {
        &self.text.as_bytes()[self.range(row, column)]
    }

    #[inline]
    fn inner(&self, row: usize, column: usize) -> std::ops::Range<usize> {
        let range = self.range(row, column);
        match self.raw(row, column) {
            _ if !self.wrapped => range,
            [b'"', .., b'\r'] => range.start + 1..range.end - 2,
            [b'"', ..] => range.start + 1..range.end - 1,
            [.., b'\r'] => range.start..range.end - 1,
            _ => range,
        }
    }

    #[inline]
    fn unwrapped(&self, row: usize, column: usize) -> &'a [u8] {
        &self.text.as_bytes()[self.inner(row, column)]
    }

    /// Adds one column's cells to the column that they were looked up in.
    pub fn add_to(&self, column: &mut Column, index: usize) -> Result<()> {
        let text = |row| match &self.text[self.inner(row, index)] {
            text if self.escapes => Cow::from(text.replace("\"\"", "\"")),
            text => text.into(),
        };
        column.extend(&self.tokens[index * self.rows()..][..self.rows()], text)
    }
}
