//! Gathering each unit's ratings from its rows, where every cell has a rater.

use rayon::prelude::*;

use super::Frame;
use super::repeats::Repeat;
use crate::table::{ABSENT, EMPTY};
use crate::values::{Coded, INVALID};
use crate::{Column, Duplicates, InputRow, Outcome};
use coincide_ratings::parts::Entries;

/// One thread gathers this many units at a time.
const UNITS_PER_TASK: usize = 16_384;

/// About this many cells of single rows are fetched at a time.
const CELLS_PER_BATCH: usize = 1024;

/// A cell of a unit: its rater, row, position among the variable's columns, and token.
type Cell = (u32, u32, u32, u32);

#[derive(Default)]
pub(super) struct Gathered {
    pub entries: Entries,
    pub rows: Vec<InputRow>,
    pub duplicates: u64,
}

impl Frame<'_> {
    pub(super) fn gather(&self, units: &[u32], columns: &[usize], coded: &Coded) -> Result<Gathered, Repeat> {
        if let Some(entries) =
            self.gather_alike(units, columns, coded).or_else(|| self.gather_long(units, columns, coded))
        {
            return Ok(Gathered { entries, ..Gathered::default() });
        }
        let mut all = Gathered::default();
        all.entries.offsets.push(0);
        // A few tasks at a time, so that their parts are still in the cache when they are joined.
        for (round, units) in units.chunks(16 * UNITS_PER_TASK).enumerate() {
            let gather =
                |(task, units)| self.gather_some(units, (16 * round + task) * UNITS_PER_TASK, columns, coded);
            for part in units.par_chunks(UNITS_PER_TASK).enumerate().map(gather).collect::<Vec<_>>() {
                let mut part = part?;
                let start = all.entries.values.len() as u32;
                all.entries.offsets.extend(part.entries.offsets.iter().map(|end| start + end));
                all.entries.values.append(&mut part.entries.values);
                all.entries.raters.append(&mut part.entries.raters);
                all.entries.assigned.append(&mut part.entries.assigned);
                all.rows.append(&mut part.rows);
                all.duplicates += part.duplicates;
            }
        }
        Ok(all)
    }

    /// Tells whether a row says that its rater was assigned to the unit, even where it lacks a field.
    pub(super) fn has_rater_rows(&self) -> bool {
        self.mapping.raters.column().is_some() && self.mapping.rated.len() == 1
    }

    /// Gathers wide data with one row for each unit and few values.
    fn gather_alike(&self, units: &[u32], columns: &[usize], coded: &Coded) -> Option<Entries> {
        (self.mapping.raters.column().is_none() && self.units.are_single() && !self.options.keep_rows)
            .then_some(())?;
        let raters: Vec<u32> = columns.iter().map(|&column| self.raters.ids[column]).collect();
        raters.is_sorted_by(|a, b| a < b).then_some(())?;
        let append = |first: usize, position: usize, numbers: &mut [u32]| {
            let cells = self.table.columns[columns[position]].cells();
            let codes = coded.of_column(position);
            let base = coded.values as u32 + 1;
            let mut present = true;
            for (number, &unit) in numbers.iter_mut().zip(&units[first..]) {
                let token = cells[unit as usize];
                // The codes of a missing and of an invalid cell both give 0.
                *number = *number * base + codes[token as usize].wrapping_add(2).saturating_sub(1);
                present &= token != ABSENT;
            }
            present
        };
        let mut entries = coincide_ratings::parts::collect_alike(units.len(), &raters, coded.values, append)?;
        if raters.len() < self.raters.names.len() {
            entries.assigned = vec![raters.len() as u32; entries.offsets.len() - 1];
        }
        Some(entries)
    }

    fn gather_some(
        &self,
        units: &[u32],
        first: usize,
        columns: &[usize],
        coded: &Coded,
    ) -> Result<Gathered, Repeat> {
        let table = self.table;
        let codes: Vec<&[u32]> = (0..columns.len()).map(|position| coded.of_column(position)).collect();
        let mut rows = Vec::new();
        let mut raters = Vec::new();
        let mut tokens = Vec::new();
        let mut cells = Vec::new();
        let mut part = Gathered::default();
        let batch = (CELLS_PER_BATCH / columns.len().max(1)).max(1);
        for (first, units) in (first..).step_by(batch).zip(units.chunks(batch)) {
            // Each column is fetched in a loop of its own, so that the scattered reads overlap.
            rows.clear();
            units.iter().for_each(|&unit| rows.extend(self.units.get(unit)));
            let fetch = |into: &mut Vec<u32>, column: &Column| {
                let all = column.cells();
                into.extend(rows.iter().map(|&row: &u32| all[row as usize]));
            };
            raters.clear();
            tokens.clear();
            if let Some(column) = self.mapping.raters.column() {
                fetch(&mut raters, table.columns[column].ids());
            }
            for &column in columns {
                fetch(&mut tokens, &table.columns[column]);
            }
            let mut start = 0;
            for (number, &unit) in (first as u32..).zip(units) {
                let end = start + self.units.get(unit).len();
                cells.clear();
                for (position, &column) in columns.iter().enumerate() {
                    for at in start..end {
                        let rater = self.raters.ids[raters.get(at).map_or(column, |&token| token as usize)];
                        cells.push((rater, rows[at], position as u32, tokens[position * rows.len() + at]));
                    }
                }
                self.add_unit(&mut part, number, &mut cells, columns, &codes)?;
                start = end;
            }
        }
        Ok(part)
    }

    #[inline]
    fn add_unit(
        &self,
        part: &mut Gathered,
        unit: u32,
        cells: &mut [Cell],
        columns: &[usize],
        codes: &[&[u32]],
    ) -> Result<(), Repeat> {
        let mut dropped = Vec::new();
        cells.sort_unstable_by_key(|&(rater, row, ..)| (rater, row));
        let mut cells = &*cells;
        let kept: Vec<Cell>;
        if cells.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            (kept, dropped) = self.resolve(cells, columns, codes)?;
            part.duplicates += dropped.len() as u64;
            cells = &kept;
        }
        let mut assigned = 0;
        for &(rater, _, position, token) in cells {
            let code = codes[position as usize][token as usize];
            assigned += u32::from(token != ABSENT || self.has_rater_rows());
            if code < INVALID {
                part.entries.raters.push(rater);
                part.entries.values.push(code);
            }
        }
        part.entries.offsets.push(part.entries.values.len() as u32);
        part.entries.assigned.push(assigned);
        if self.options.keep_rows {
            let present = cells.iter().filter(|cell| cell.3 != ABSENT || self.has_rater_rows());
            for (cell, kept) in
                present.map(|cell| (cell, true)).chain(dropped.iter().map(|cell| (cell, false)))
            {
                let outcome = if kept {
                    super::outcome_of(codes[cell.2 as usize][cell.3 as usize])
                } else {
                    Outcome::Duplicate
                };
                part.rows.push(self.input_row(
                    cell.1 as usize,
                    columns[cell.2 as usize],
                    unit,
                    Some(cell.0),
                    outcome,
                ));
            }
        }
        Ok(())
    }

    /// Splits a unit's cells into those to keep and the duplicates. A gap never wins over a rating.
    #[cold]
    fn resolve(
        &self,
        cells: &[Cell],
        columns: &[usize],
        codes: &[&[u32]],
    ) -> Result<(Vec<Cell>, Vec<Cell>), Repeat> {
        let mut kept = Vec::new();
        let mut dropped = Vec::new();
        let is_rating = |&(_, _, position, token): &Cell| codes[position as usize][token as usize] < INVALID;
        for of_rater in cells.chunk_by(|a, b| a.0 == b.0) {
            let mut ratings: Vec<Cell> = of_rater.iter().copied().filter(is_rating).collect();
            // A blank that stands for a value gives way to one that was typed.
            if ratings.iter().any(|cell| cell.3 != EMPTY) {
                ratings.retain(|cell| cell.3 != EMPTY);
            }
            match (self.options.duplicates, &ratings[..]) {
                (_, []) => kept.push(*of_rater.iter().find(|cell| cell.3 != ABSENT).unwrap_or(&of_rater[0])),
                (None | Some(Duplicates::Error), [first, second, ..]) => {
                    return Err(Repeat {
                        first_row: first.1 as usize,
                        second_row: second.1 as usize,
                        column: columns[second.2 as usize],
                    });
                }
                (Some(Duplicates::Last), _) => kept.extend(ratings.pop()),
                _ => kept.push(ratings.remove(0)),
            }
            dropped.append(&mut ratings);
        }
        Ok((kept, dropped))
    }
}
