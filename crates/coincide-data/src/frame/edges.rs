//! Rows that are no units: totals, means and notes, mostly at either end of a table.
//!
//! A row is skipped only on two signs, one from its id and one from its cells. One sign is a question.

use std::ops::Range;

use super::{common_shape, shape, skipped_row};
use crate::evidence::{Hint, decimals};
use crate::table::UNCOMPUTED;
use crate::text::words;
use crate::values::is_default_marker;
use crate::values::numbers::loosely;
use crate::{Answer, Column, Doubt, Error, Note, Result, Table};

/// The most rows that may close a table.
const FOOTER_ROWS: usize = 15;
/// A row is compared with at most this many others, in at most this many columns.
const COMPARED_ROWS: usize = 300;
const COMPARED_COLUMNS: usize = 30;
const SUMMARY_WORDS: [&str; 6] = ["total", "subtotal", "sum", "mean", "average", "grand"];

pub(super) fn trim(table: &mut Table, notes: &mut Vec<Note>) -> Result<()> {
    let mut skipped = Vec::new();
    for rows in table.files() {
        let end = footer(table, rows.clone())?;
        let summaries = inner_summaries(table, rows.start..end);
        if !summaries.contains(&rows.start) && end > rows.start + 2 {
            check_first_row(table, rows.start..end)?;
        }
        skipped.extend(summaries);
        skipped.extend(end..rows.end);
    }
    if !skipped.is_empty() {
        notes.push(Note::Summaries { rows: skipped.iter().map(|&row| skipped_row(table, row)).collect() });
        table.remove_rows(&skipped);
    }
    Ok(())
}

/// Returns where the closing rows start.
fn footer(table: &Table, rows: Range<usize>) -> Result<usize> {
    let longest = FOOTER_ROWS.min(rows.len() / 2).min(rows.len().saturating_sub(2));
    if longest == 0
        || ![1, longest]
            .iter()
            .any(|length| Body::of(table, rows.start..rows.end - length).signs(rows.end - 1).is_odd())
    {
        return Ok(rows.end);
    }
    for start in rows.end - longest..rows.end {
        let body = Body::of(table, rows.start..start);
        let first = body.signs(start);
        if first.is_odd() && (start + 1..rows.end).all(|row| body.signs(row).is_odd()) {
            if first.is_summary() {
                return Ok(start);
            }
            let answers = [
                Answer::rows("the data end before it", None, Some(table.origin.line(start) - 1)),
                Answer::rows("it is data", None, Some(table.origin.line(rows.end - 1))),
            ];
            return Err(ask(table, start, answers));
        }
    }
    Ok(rows.end)
}

fn check_first_row(table: &Table, rows: Range<usize>) -> Result<()> {
    if !Body::of(table, rows.start + 1..rows.end).signs(rows.start).has_odd_id {
        return Ok(());
    }
    let line = |row| Some(table.origin.line(row));
    let answers = [
        Answer::rows("the data start after it", line(rows.start + 1), None),
        Answer::rows("it is data", line(rows.start), None),
    ];
    Err(ask(table, rows.start, answers))
}

fn ask(table: &Table, row: usize, mut answers: [Answer; 2]) -> Error {
    let error = |answers: &[Answer]| {
        Error::ask(Doubt::OddRow { cells: table.texts(row) }, answers.to_vec()).at(table.place(row, None))
    };
    if table.file_column.is_none() {
        return error(&answers);
    }
    // One range of lines would cut every file alike.
    answers[1] = Answer::rows("every row of every file is data", None, None);
    error(&answers[1..]).help("or delete the row")
}

/// Finds rows anywhere that are named as totals or means, and hold what no unit does.
fn inner_summaries(table: &Table, rows: Range<usize>) -> Vec<usize> {
    let ids = &table.columns[0];
    if !ids.any_text(is_summary_word) {
        return Vec::new();
    }
    let (mut named, others): (Vec<usize>, Vec<usize>) =
        rows.partition(|&row| is_summary_word(&ids.cell(row).text()));
    if named.len() > others.len().min(COMPARED_ROWS) {
        return Vec::new();
    }
    let body = Body::of(table, others.into_iter());
    named.retain(|&row| body.signs(row).is_summary());
    named
}

#[inline]
fn is_summary_word(text: &str) -> bool {
    // This is asked of every id, and the first letter settles nearly all.
    let initial = text.as_bytes().first().map(u8::to_ascii_lowercase);
    SUMMARY_WORDS.iter().any(|word| word.as_bytes().first().copied() == initial)
        && starts_with_summary_word(text)
}

fn starts_with_summary_word(text: &str) -> bool {
    let starts_with = |word: &&str| {
        text.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
    };
    SUMMARY_WORDS.iter().any(starts_with)
        && matches!(&words(text)[..], [first] | [first, _] if SUMMARY_WORDS.contains(&first.as_str()))
}

/// What sets a row apart from the body of its table.
#[derive(Default)]
struct Signs {
    has_usual_id: bool,
    has_odd_id: bool,
    has_summary_word: bool,
    /// Its cells beside the id; then those of them with each sign.
    cells: usize,
    sums: usize,
    means: usize,
    outside: usize,
    /// Far outside the column's range, or with more decimals than any of its numbers.
    off_scale: usize,
}

impl Signs {
    fn all(&self, count: usize) -> bool {
        self.cells > 0 && count == self.cells
    }

    fn is_odd(&self) -> bool {
        self.has_odd_id
            || (!self.has_usual_id && self.cells > 1 && self.all(self.off_scale))
            || self.is_summary()
    }

    fn is_summary(&self) -> bool {
        let is_statistic =
            self.all(self.sums) || (self.all(self.means) && (self.off_scale > 0 || self.has_summary_word));
        if self.has_summary_word && (is_statistic || self.all(self.outside) || self.off_scale > 0) {
            return true;
        }
        // A row with one number off the scale, such as "Kappa, 0.65", compares no two raters.
        let is_remark = self.cells == 0 || (self.cells == 1 && self.off_scale == 1);
        let is_proved_by_cells = is_statistic && self.cells > 1 && self.off_scale > 0;
        (self.has_odd_id && (is_statistic || is_remark)) || (!self.has_usual_id && is_proved_by_cells)
    }
}

/// The rows that others are compared with.
struct Body<'a> {
    table: &'a Table,
    ids: Vec<String>,
    has_ids: bool,
    /// The form that the ids have in common.
    shape: Option<String>,
    /// The numbers of each column that holds mostly numbers.
    numbers: Vec<Option<Numbers>>,
}

struct Numbers {
    low: f64,
    high: f64,
    sum: f64,
    count: f64,
    decimals: usize,
}

impl<'a> Body<'a> {
    fn of(table: &'a Table, rows: impl ExactSizeIterator<Item = usize>) -> Self {
        let step = rows.len().div_ceil(COMPARED_ROWS).max(1);
        let rows: Vec<usize> = rows.step_by(step).collect();
        let first = &table.columns[0];
        let ids: Vec<String> = rows.iter().map(|&row| first.cell(row).text().into_owned()).collect();
        let numbers: Vec<f64> = rows.iter().filter_map(|&row| loosely(first.cell(row))).collect();
        let distinct = ids.iter().collect::<foldhash::HashSet<_>>().len();
        let is_named = Hint::of(&table.names[0]).names_a_key();
        let is_key = if 2 * numbers.len() > ids.len() {
            numbers.is_sorted() && 4 * distinct > ids.len()
        } else {
            4 * distinct >= 3 * ids.len()
        };
        let has_ids = (is_named || (is_key && ids.len() > 2))
            && 10 * ids.iter().filter(|id| id.is_empty()).count() < ids.len();
        let numbers =
            table.columns.iter().take(COMPARED_COLUMNS).map(|column| Numbers::of(column, &rows)).collect();
        let shape = if has_ids { common_shape(&ids) } else { None };
        Self { table, shape, ids, has_ids, numbers }
    }

    fn signs(&self, row: usize) -> Signs {
        let id = self.table.text(row, 0);
        let has_usual_id =
            self.shape == Some(shape(&id)) || self.ids.iter().any(|other| !id.is_empty() && *other == id);
        // A variant such as "12b" is still an id.
        let is_words = !id.contains(char::is_numeric) || id.contains(' ');
        let mut signs = Signs {
            has_usual_id: has_usual_id && (self.has_ids || self.numbers[0].is_none()),
            has_odd_id: self.has_ids
                && !has_usual_id
                && (id.is_empty() || (self.shape.is_some() && is_words)),
            has_summary_word: is_summary_word(&id),
            ..Signs::default()
        };
        let first = usize::from(self.has_ids || loosely(self.table.columns[0].cell(row)).is_none());
        for (column, numbers) in self.table.columns
            [..self.table.file_column.unwrap_or(self.table.columns.len())]
            .iter()
            .zip(&self.numbers)
            .skip(first)
        {
            let text = column.cell(row).text();
            if text.is_empty() || is_default_marker(&text) || text.starts_with(UNCOMPUTED) {
                continue;
            }
            signs.cells += 1;
            match (loosely(column.cell(row)), numbers) {
                (Some(number), Some(numbers)) => numbers.compare(number, &mut signs),
                (Some(_), None) => signs.off_scale += usize::from(!has_usual_id && signs.has_summary_word),
                (None, numbers) => signs.off_scale += usize::from(numbers.is_some() && text.ends_with('%')),
            }
        }
        signs
    }
}

impl Numbers {
    fn of(column: &Column, rows: &[usize]) -> Option<Self> {
        let numbers: Vec<f64> = rows.iter().filter_map(|&row| loosely(column.cell(row))).collect();
        (2 * numbers.len() > rows.iter().filter(|&&row| column.is_filled(row)).count()).then(|| Self {
            low: numbers.iter().copied().fold(f64::MAX, f64::min),
            high: numbers.iter().copied().fold(f64::MIN, f64::max),
            sum: numbers.iter().sum(),
            count: numbers.len() as f64,
            decimals: numbers.iter().map(|&number| decimals(number)).max().unwrap_or(0),
        })
    }

    fn compare(&self, number: f64, signs: &mut Signs) {
        /// Fewer numbers do not show a column's range.
        const FEWEST: f64 = 4.0;
        let rounding = 0.51 / 10f64.powi(decimals(number) as i32);
        let range = (self.high - self.low).max(1.0);
        let is_far = self.count >= FEWEST && (number > self.high + range || number < self.low - range);
        let is_telling = self.count >= FEWEST || decimals(number) > self.decimals;
        let is_mean = is_telling && (number - self.sum / self.count).abs() <= rounding;
        // Raters give half points.
        let is_finer = decimals(number) > self.decimals
            && (is_mean || (self.count >= FEWEST && (2.0 * number).fract() != 0.0));
        signs.sums += usize::from((number - self.sum).abs() <= rounding && self.count > 1.0);
        signs.means += usize::from(is_mean);
        signs.outside += usize::from(number > self.high || number < self.low);
        signs.off_scale += usize::from(is_far || is_finer);
    }
}
