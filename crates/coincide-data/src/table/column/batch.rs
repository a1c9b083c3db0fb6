//! Adding many cells at once. Threads prepare batches side by side, which leaves little to do in order.

use rayon::prelude::*;

use super::Column;
use super::repeats::Repeats;
use crate::table::index::Index;
use crate::table::{EMPTY, Field, Strings, UNKNOWN};
use crate::{Result, limits};

/// From this many rows, a sparse index is small beside the cells.
const MANY_ROWS: usize = 4096;
const ROWS_PER_BATCH: usize = 16_384;
/// So many batches are prepared before they are added, so that later ones find the tokens of earlier ones.
const BATCHES_PER_ROUND: usize = 16;

/// Some cells, prepared for one column.
pub(crate) enum Batch {
    /// Their tokens, or [`UNKNOWN`] for a text that the column did not have.
    LookedUp { tokens: Vec<u32>, are_all_known: bool },
    /// Their texts, and for each cell 1 plus its text's position, or else [`EMPTY`].
    Piled { texts: Strings, cells: Vec<u32> },
}

fn reserve(cells: &mut Vec<u32>, more: usize) {
    if cells.capacity() < cells.len() + more {
        cells.reserve(more + Strings::spare_room(cells.len()));
    }
}

impl Batch {
    fn rows(&self) -> usize {
        match self {
            Self::LookedUp { tokens: cells, .. } | Self::Piled { cells, .. } => cells.len(),
        }
    }

    /// Leaves all the work to [`Column::extend`].
    pub fn unprepared(rows: usize) -> Self {
        Self::LookedUp { tokens: vec![UNKNOWN; rows], are_all_known: false }
    }
}

#[inline(never)]
fn looked_up<'a>(
    index: &Index,
    strings: &Strings,
    fields: impl ExactSizeIterator<Item = Field<'a>>,
) -> Batch {
    let finder = index.finder();
    let tokens: Vec<u32> = fields.map(move |field| finder.look_up(strings, field)).collect();
    Batch::LookedUp { are_all_known: !tokens.contains(&UNKNOWN), tokens }
}

#[inline(never)]
fn piled<'a>(
    fields: impl ExactSizeIterator<Item = Field<'a>>,
    usual_length: usize,
    joins_runs: bool,
) -> Batch {
    let rows = fields.len();
    let mut cells = vec![EMPTY; rows];
    let mut bytes = vec![0; rows * usual_length];
    let mut offsets = vec![0; rows + 1];
    let mut texts = 0;
    let mut end = 0;
    let mut previous: &[u8] = &[];
    for (cell, field) in cells.iter_mut().zip(fields) {
        if field.length == 0 {
            continue;
        }
        if joins_runs {
            let own = field.bytes();
            // The last bytes tell most ids apart, which spares a call.
            if own.last_chunk::<2>() == previous.last_chunk() && own == previous {
                *cell = texts;
                continue;
            }
            previous = own;
        }
        field.copy_to(&mut bytes, end);
        end += field.length;
        texts += 1;
        offsets[texts as usize] = end as u32;
        *cell = texts;
    }
    bytes.truncate(end);
    offsets.truncate(texts as usize + 1);
    match String::from_utf8(bytes) {
        Ok(text) => Batch::Piled { texts: Strings::from_parts(text, offsets), cells },
        Err(_) => Batch::unprepared(rows),
    }
}

impl Column {
    /// Adds `rows` cells of text, in parallel. `text` gives each, from row 0, and an empty text is an empty cell.
    ///
    /// # Errors
    /// If the column would exceed [`limits::COLUMN_BYTES`].
    pub fn push_texts<'a>(&mut self, rows: usize, text: impl Fn(usize) -> &'a str + Sync) -> Result<()> {
        let mut done = 0;
        while done < rows {
            let batches = if self.is_empty() { 1 } else { BATCHES_PER_ROUND };
            let end = rows.min(done + batches * ROWS_PER_BATCH);
            let starts: Vec<usize> = (done..end).step_by(ROWS_PER_BATCH).collect();
            let prepare = |&start: &usize| {
                self.prepare((start..end.min(start + ROWS_PER_BATCH)).map(|row| text(row).into()))
            };
            let batches: Vec<Batch> = starts.par_iter().map(prepare).collect();
            for (batch, start) in batches.iter().zip(starts) {
                self.extend(batch, |row| text(start + row))?;
            }
            done = end;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn prepare<'a>(&self, fields: impl ExactSizeIterator<Item = Field<'a>>) -> Batch {
        match &self.repeats {
            Repeats::Indexed(index) => looked_up(index, &self.text, fields),
            Repeats::Piled(_) => {
                let usual_length = self.text.all_text().len() / self.text.len() + 1;
                // The rows of one unit often follow each other.
                piled(fields, usual_length, !self.holds_numbers())
            }
        }
    }

    /// Adds a batch that was prepared for this column, with the text of each row that is still unknown.
    pub(crate) fn extend<T: AsRef<str>>(&mut self, batch: &Batch, text: impl Fn(usize) -> T) -> Result<()> {
        let check =
            |bytes: usize| limits::check("bytes of text in one column", bytes as u64, limits::COLUMN_BYTES);
        if let Repeats::Indexed(index) = &mut self.repeats
            && self.cells.len() + batch.rows() >= MANY_ROWS
        {
            index.expect_many_lookups();
        }
        reserve(&mut self.cells, batch.rows());
        match batch {
            Batch::LookedUp { tokens, are_all_known: true } => self.cells.extend_from_slice(tokens),
            Batch::LookedUp { tokens, .. } => {
                for (row, &token) in tokens.iter().enumerate() {
                    if token == UNKNOWN {
                        self.push_text(text(row).as_ref());
                        check(self.text.all_text().len())?;
                    } else {
                        self.cells.push(token);
                    }
                }
            }
            Batch::Piled { texts, cells } => {
                check(self.text.all_text().len() + texts.all_text().len())?;
                let shift = self.text.len() as u32 - 1;
                self.text.append(texts);
                self.cells.extend(cells.iter().map(|&cell| if cell == EMPTY { EMPTY } else { cell + shift }));
                self.compact();
            }
        }
        Ok(())
    }
}
