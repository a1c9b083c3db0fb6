//! Gathering ratings without raters: from cells that count them, and from rows that list them.

use super::Frame;
use super::rated::Gathered;
use super::repeats::Repeat;
use super::reshape::Sheet;
use crate::table::{ABSENT, Token};
use crate::text::quoted;
use crate::values::{self, Coded, INVALID, Purpose, is_default_marker, numbers};
use crate::{
    Coding, Column, Decimal, Duplicates, Error, ErrorKind, Layout, Level, Note, Outcome, Result, Table,
    limits, message,
};

/// Reads a cell as a number of ratings or units. An empty cell is `None`.
pub(super) fn whole_number(table: &Table, row: usize, column: usize) -> Result<Option<u64>> {
    let token = table.columns[column].cell(row);
    let number = match token {
        Token::Text(text) if text.is_empty() || is_default_marker(text) => return Ok(None),
        // Where fields end at semicolons, 1.000 is a thousand.
        Token::Text(text) if table.delimiter == Some(b';') => {
            numbers::parse(text, Decimal::Comma).or(numbers::loosely(token))
        }
        _ => numbers::loosely(token),
    };
    match number
        .filter(|number| (0.0..=limits::COUNTED_RATINGS as f64).contains(number) && number.fract() == 0.0)
    {
        Some(number) => Ok(Some(number as u64)),
        None => Err(Error::new(ErrorKind::InvalidValue, format!("{} is not a count", quoted(token.text())))
            .at(table.place(row, Some(column)))
            .help("counts and frequencies are whole numbers from 0 to 10^15")),
    }
}

/// Reads the categories as one column: the names of `columns`, and then a cross-table's row labels.
pub(super) fn code_categories(
    sheet: &Sheet<'_>,
    columns: &[usize],
    coding: &Coding,
    needed: Option<Level>,
    notes: &mut Vec<Note>,
) -> Result<Coded> {
    let table = &*sheet.table;
    let mapping = &sheet.mapping;
    let rows = if mapping.layout == Layout::Table { table.rows - usize::from(mapping.margin_row) } else { 0 };
    let mut labels = Column::default();
    for &column in columns {
        labels.push_text(&table.name(column));
    }
    for row in 0..rows {
        match mapping.units.first() {
            Some(&column) => labels.push_from(&table.columns[column], row),
            None => labels.push_text(&(row + 1).to_string()),
        }
    }
    let mut categories = Table::new([("categories".to_owned(), labels)]);
    categories.delimiter = table.delimiter;
    categories.origin = Default::default();
    categories.origin.files.set(0, table.origin.file(0));
    let header = table.origin.line(0).saturating_sub(1).max(1);
    for row in 0..categories.rows {
        let line = row.checked_sub(columns.len()).map_or(header, |row| table.origin.line(row));
        categories.origin.set_line(row, line);
    }

    let mut coded = values::code(&categories, &[0], coding, needed, Purpose::Analysis, notes)?
        .by_row(&categories.columns[0]);
    // A header lists its categories whether or not they were used.
    coded.scale.declare();
    let (across, down) = coded.of_column(0).split_at(columns.len());
    if rows > 0 && !down.iter().any(|code| across.contains(code)) {
        let error = table.error(ErrorKind::InvalidValue, "no row of the cross-table is named like a column");
        return Err(error
            .help(message!("give each category one name on both sides, in the file or with ", ["recode"])));
    }
    Ok(coded)
}

impl Frame<'_> {
    pub(super) fn gather_counts(&self, units: &[u32], columns: &[usize], codes: &[u32]) -> Result<Gathered> {
        let mut all = Gathered::default();
        all.entries.offsets.push(0);
        for (index, &unit) in (0..).zip(units) {
            let rows = self.units.get(unit);
            let row = match (self.options.duplicates, rows) {
                (None | Some(Duplicates::Error), &[first, second, ..]) => {
                    let column = self.mapping.units.first().map_or(columns[0], |&column| column);
                    return Err(self.sheet.ask_about(&Repeat {
                        first_row: first as usize,
                        second_row: second as usize,
                        column,
                    }));
                }
                (Some(Duplicates::Last), _) => rows[rows.len() - 1],
                _ => rows[0],
            } as usize;
            all.duplicates += rows.len() as u64 - 1;
            let mut assigned = 0;
            for (&column, &code) in columns.iter().zip(codes) {
                let count = whole_number(self.table, row, column)?.unwrap_or(0);
                assigned += count;
                limits::check("ratings in one unit", assigned, u32::MAX.into())
                    .map_err(|error| error.at(self.table.place(row, None)))?;
                if count > 0 && code < INVALID {
                    all.entries.values.push(code);
                    all.entries.counts.push(count as u32);
                }
                if count > 0 && self.options.keep_rows {
                    let mut input = self.input_row(row, column, index, None, super::outcome_of(code));
                    input.text = format!("{count} × {}", self.table.name(column));
                    all.rows.push(input);
                }
            }
            all.entries.offsets.push(all.entries.values.len() as u32);
            all.entries.assigned.push(assigned as u32);
        }
        Ok(all)
    }

    /// Counts the values in each unit's rows.
    pub(super) fn gather_anonymous(&self, units: &[u32], columns: &[usize], coded: &Coded) -> Gathered {
        let mut all = Gathered::default();
        all.entries.offsets.push(0);
        let mut codes = Vec::new();
        for (index, &unit) in (0..).zip(units) {
            codes.clear();
            for (position, &column) in columns.iter().enumerate() {
                let cells = self.table.columns[column].cells();
                for row in
                    self.units.get(unit).iter().map(|&row| row as usize).filter(|&row| cells[row] != ABSENT)
                {
                    let code = coded.of_column(position)[cells[row] as usize];
                    codes.push(code);
                    if self.options.keep_rows {
                        all.rows.push(self.input_row(row, column, index, None, super::outcome_of(code)));
                    }
                }
            }
            codes.sort_unstable();
            for alike in codes.chunk_by(u32::eq).filter(|alike| alike[0] < INVALID) {
                all.entries.values.push(alike[0]);
                all.entries.counts.push(alike.len() as u32);
            }
            all.entries.offsets.push(all.entries.values.len() as u32);
            all.entries.assigned.push(codes.len() as u32);
        }
        all
    }

    /// Makes a unit of each cell of a cross-table, and returns how many units each stands for.
    pub(super) fn gather_cross_table(
        &self,
        rows: &[u32],
        columns: &[usize],
        codes: &[u32],
    ) -> Result<(Gathered, Vec<u64>)> {
        let mut all = Gathered::default();
        let mut frequencies = Vec::new();
        all.entries.offsets.push(0);
        let rows = rows.iter().flat_map(|&unit| self.units.get(unit)).map(|&row| row as usize);
        // The row of totals has no category.
        for row in rows.filter(|row| columns.len() + row < codes.len()) {
            for (&column, &across) in columns.iter().zip(codes) {
                let Some(count) = whole_number(self.table, row, column)?.filter(|&count| count > 0) else {
                    continue;
                };
                let pair = [(0, codes[columns.len() + row]), (1, across)];
                for (rater, code) in pair.into_iter().filter(|&(_, code)| code < INVALID) {
                    all.entries.raters.push(rater);
                    all.entries.values.push(code);
                }
                if self.options.keep_rows {
                    let outcome = pair
                        .map(|(_, code)| super::outcome_of(code))
                        .into_iter()
                        .find(|&outcome| outcome != Outcome::Rating);
                    all.rows.push(self.input_row(
                        row,
                        column,
                        frequencies.len() as u32,
                        None,
                        outcome.unwrap_or(Outcome::Rating),
                    ));
                }
                all.entries.offsets.push(all.entries.values.len() as u32);
                frequencies.push(count);
            }
        }
        Ok((all, frequencies))
    }
}
