//! A shortcut for a variable of very many scores: each cell's number, with no scale.
//!
//! It takes only plain numbers and gaps. For anything else, and for anything that could raise a question, it
//! gives up, and [`code`](super::code) reads the variable.

use std::collections::BTreeMap;

use coincide_ratings::Continuum;
use rayon::prelude::*;

use super::missing::{Markers, may_end_in_codes};
use super::numbers::{self, Evidence};
use super::suspects::LISTED_CATEGORIES;
use super::{Coded, MISSING, decimal};
use crate::table::{ABSENT, Token};
use crate::{Coding, Column, Counted, Decimal, Level, Note, Scale, Table};

const ROWS_PER_TASK: usize = 16_384;
/// The decimal mark is judged by so many rows. The others must then bear it out.
const SAMPLED_ROWS: usize = 200;

/// The number in each cell of a variable's columns, column after column. NaN is a gap.
pub(crate) struct Scores {
    pub numbers: Vec<f64>,
}

struct Parser {
    decimal: Decimal,
    markers: Markers,
}

pub(crate) fn read(
    table: &Table,
    columns: &[usize],
    coding: &Coding,
    needed: Option<Level>,
    notes: &mut Vec<Note>,
) -> Option<Scores> {
    let columns: Vec<&Column> = columns.iter().map(|&column| &table.columns[column]).collect();
    let level = coding.level.max(needed);
    let is_recoded = coding.categories.is_some() || !coding.recode.is_empty() || coding.blank.is_some();
    let has_many = columns.iter().any(|column| column.has_many_tokens());
    if !has_many || is_recoded || coding.separator.is_some() || level == Some(Level::Nominal) {
        return None;
    }
    let decimal = coding.decimal.or_else(|| decimal_mark(&columns, table))?;
    let parser = Parser { decimal, markers: Markers::new(coding.missing.as_deref()) };
    // Ids and labels show at once, before memory is set aside.
    let mut first = vec![0.0; table.rows.min(SAMPLED_ROWS)];
    parser.parse(columns[0], columns[0].cells(), &mut first)?;

    let mut numbers = vec![0.0; columns.len() * table.rows];
    let mut tasks = Vec::new();
    for (column, numbers) in columns.iter().zip(numbers.chunks_mut(table.rows.max(1))) {
        let runs = column.cells().chunks(ROWS_PER_TASK).zip(numbers.chunks_mut(ROWS_PER_TASK));
        tasks.extend(runs.map(|(cells, numbers)| (column, cells, numbers)));
    }
    let marked: Vec<Vec<Marked<'_>>> = tasks
        .into_par_iter()
        .map(|(column, cells, numbers)| parser.parse(column, cells, numbers))
        .collect::<Option<_>>()?;

    let mut distinct = foldhash::HashSet::default();
    let mut rated = numbers.iter().filter(|number| !number.is_nan());
    if !rated.any(|number| distinct.insert((number + 0.0).to_bits()) && distinct.len() > LISTED_CATEGORIES) {
        return None;
    }
    let ends = Continuum::of(&numbers).ends();
    if may_end_in_codes(&ends) || (level == Some(Level::Ratio) && ends[0] < 0.0) {
        return None;
    }

    let mut markers = BTreeMap::new();
    for Marked { token, cells } in marked.into_iter().flatten() {
        *markers.entry(token.text()).or_insert(0) += cells;
    }
    if !markers.is_empty() {
        let values = markers.into_iter().map(|(text, cells)| Counted { text: text.into(), cells }).collect();
        notes.push(Note::Missing { values });
    }
    Some(Scores { numbers })
}

/// Returns the mark, if the first rows prove it against anything but the other mark's turning up.
fn decimal_mark(columns: &[&Column], table: &Table) -> Option<Decimal> {
    let mut evidence = Evidence::new();
    let mut has_fractions = false;
    for column in columns {
        for row in 0..table.rows.min(SAMPLED_ROWS) {
            if let Token::Text(text) = column.cell(row) {
                evidence.see(text, ());
                has_fractions |= text.contains(['.', ',']) && numbers::loosely(Token::Text(text)).is_some();
            }
        }
    }
    // Between semicolons, a later 1.234 could be a thousand.
    let is_open = table.delimiter == Some(b';') && !has_fractions;
    if is_open { None } else { evidence.decide(table.delimiter).ok()? }
}

/// A missing marker, and how many cells hold it.
struct Marked<'a> {
    token: Token<'a>,
    cells: u64,
}

impl Parser {
    /// Fills `numbers` from the first cells, and returns the markers among them.
    fn parse<'a>(&self, column: &'a Column, cells: &[u32], numbers: &mut [f64]) -> Option<Vec<Marked<'a>>> {
        let (mark, other_mark) = if self.decimal == Decimal::Point { (b'.', b',') } else { (b',', b'.') };
        let mut marked: Vec<Marked<'a>> = Vec::new();
        for (&cell, number) in cells.iter().zip(numbers) {
            let plain = column.field(cell).and_then(|field| decimal::plain(field, mark));
            if let Some(plain) = plain.filter(|&plain| !self.markers.has_number(plain)) {
                *number = plain;
                continue;
            }
            *number = f64::NAN;
            if cell <= ABSENT {
                continue;
            }
            let token = column.token(cell);
            if let Some(known) = marked.iter_mut().find(|known| known.token == token) {
                known.cells += 1;
                continue;
            }
            let parsed = match token {
                Token::Number(number) => Some(number).filter(|number| number.is_finite()),
                Token::Text(text) if text.bytes().fold(false, |any, byte| any | (byte == other_mark)) => None,
                Token::Text(text) => numbers::parse(text, self.decimal),
            };
            match (parsed, token) {
                (Some(parsed), _) if !self.markers.has_number(parsed) => *number = parsed,
                (Some(_), _) => marked.push(Marked { token, cells: 1 }),
                (None, Token::Text(text))
                    if !text.contains(char::is_numeric) && self.markers.has_word(text) =>
                {
                    marked.push(Marked { token, cells: 1 });
                }
                (None, _) => return None,
            }
        }
        Some(marked)
    }
}

impl Scores {
    /// Codes each token by the position of its number, for a gathering that knows only codes.
    pub fn as_codes(&self, table: &Table, columns: &[usize]) -> Coded {
        let mut codes = Vec::new();
        let mut starts = vec![0];
        let mut position = 0;
        for &column in columns {
            let column = &table.columns[column];
            let start = codes.len();
            codes.resize(start + column.token_count(), MISSING);
            for &token in column.cells() {
                if !self.numbers[position].is_nan() {
                    codes[start + token as usize] = position as u32;
                }
                position += 1;
            }
            starts.push(codes.len());
        }
        Coded { scale: Scale::default(), values: self.numbers.len(), codes, starts }
    }
}
