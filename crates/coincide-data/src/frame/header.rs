//! Finding the header among the first rows, and checking the rows under it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use foldhash::HashSet;
use rayon::prelude::*;

use super::{common_shape, shape, skipped_row};
use crate::evidence::Hint;
use crate::table::{LEVELS, Shape};
use crate::values::is_default_marker;
use crate::values::numbers::loosely;
use crate::{Answer, Column, Doubt, Error, ErrorKind, Layout, Note, ReadOptions, Result, Table, message};

/// The header is looked for in this many rows that are not blank.
const SEARCHED_ROWS: usize = 25;
/// A row is compared with this many rows under it, in this many columns.
const COMPARED: usize = 60;
/// It takes this many cells to see that a column's labels recur.
const FEWEST_LABELS: usize = 8;

/// How the cells of a row compare with those under them.
#[derive(Default)]
struct Fit {
    /// Numbers over numbers, labels that recur, and ids of the usual form.
    native: usize,
    /// Words over numbers, and words that do not recur where the others do.
    foreign: usize,
}

/// Moves the header from the rows into the names, and returns the rows that are not data.
pub(super) fn take(
    table: &mut Table,
    blank: &[usize],
    lines: &RangeInclusive<u32>,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<Vec<usize>> {
    let is_searched = |row: &usize| {
        let is_early = table.origin.line(*row) < options.header_line.unwrap_or(0);
        blank.binary_search(row).is_err() && !is_early && !is_rule(table, *row)
    };
    let top: Vec<usize> = (0..table.rows).filter(is_searched).take(SEARCHED_ROWS).collect();
    let too_few = || table.error(ErrorKind::Empty, "the file ends before its header does");
    let start =
        top.iter().position(|&row| options.header_line.is_some() || width(table, row) > 0).unwrap_or(0);
    let header = match options.header_rows {
        Some(0) => Vec::new(),
        None | Some(1) if options.header_line.is_some() => vec![*top.first().ok_or_else(too_few)?],
        None | Some(1) => vec![find(table, &top[start..], lines, options)?],
        Some(2) => top.get(start..start + 2).ok_or_else(too_few)?.to_vec(),
        Some(_) => return Err(Error::new(ErrorKind::Options, message!(["header-rows"], " is 0, 1 or 2"))),
    };
    let texts = |row| (0..table.columns.len()).map(|column| table.text(row, column).into_owned()).collect();
    let mut names: Vec<String> = match header[..] {
        [] => (1..=table.columns.len()).map(|number| number.to_string()).collect(),
        [row] => texts(row),
        [upper, .., lower] => joined_names(texts(upper), texts(lower)),
    };

    let titles_end = match header.first() {
        Some(&row) => row,
        None if options.header_line.is_some() => *top.first().ok_or_else(too_few)?,
        None => 0,
    };
    let mut skipped: Vec<usize> = (0..titles_end).filter(|row| blank.binary_search(row).is_err()).collect();
    if !skipped.is_empty() {
        notes.push(Note::Titles { rows: skipped.iter().map(|&row| skipped_row(table, row)).collect() });
    }
    let body = header.last().map_or(top.first().map_or(0, |&row| row), |row| row + 1);
    skipped.extend(&header);
    if body < table.rows && is_rule(table, body) {
        skipped.push(body);
    }
    if let Some(&header) = header.last() {
        let repeats = repeats_of(table, header, lines)?;
        if !repeats.is_empty() {
            notes.push(Note::RepeatedHeader {
                lines: repeats.iter().map(|&row| table.origin.line(row)).collect(),
            });
        }
        skipped.extend(repeats);
    }
    if header.len() == 1 && lacks_corner(table, header[0]) {
        names.rotate_right(1);
    } else if let Some(&model) = header.last().or(top.first()) {
        check_widths(table, model, blank, lines)?;
    }
    spread_merged_cells(table, body, notes);
    table.names = names;
    table.shape = if header.len() == 2 { Shape::TwoHeaders } else { table.shape };
    Ok(skipped)
}

/// Tells the row of dashes under a Markdown table's header.
fn is_rule(table: &Table, row: usize) -> bool {
    table.texts(row).iter().all(|text| text.contains("--") && text.trim_matches([':', '-']).is_empty())
}

/// Counts a row's filled cells beyond the table's first column, which a header may leave empty.
fn width(table: &Table, row: usize) -> usize {
    let is_used = |column: &&Column| (0..table.rows.min(COMPARED)).any(|row| column.is_filled(row));
    table
        .columns
        .iter()
        .skip_while(|column| !is_used(column))
        .skip(1)
        .filter(|column| column.is_filled(row))
        .count()
}

/// Picks the first full row before the data. `top` starts after any titles of one cell.
fn find(table: &Table, top: &[usize], lines: &RangeInclusive<u32>, options: &ReadOptions) -> Result<usize> {
    let before_data = |&&row: &&usize| {
        !looks_like_data(table, row)
            && (options.rows.is_none()
                || *lines.start() <= table.origin.line(top[0])
                || table.origin.line(row) < *lines.start())
    };
    let mut headings: Vec<usize> = top.iter().take_while(before_data).copied().collect();
    // Under the first full row, only a sign tells a heading from a row of rare labels.
    let fullest = headings.iter().map(|&row| width(table, row)).max().unwrap_or(0);
    let full = headings.iter().position(|&row| width(table, row) == fullest).unwrap_or(0);
    let is_heading =
        |&&row: &&usize| width(table, row) == 0 || matches!(fit(table, row), Fit { native: 0, foreign: 1.. });
    headings.truncate(full + 1 + headings.iter().skip(full + 1).take_while(is_heading).count());
    headings.retain(|&row| width(table, row) > 0);
    // What a blank line parts from a later heading is a preamble.
    let follows_gap = |at: &usize| {
        table.origin.line(headings[*at]) > table.origin.line(headings[at - 1]) + 1
            && headings[*at] > headings[at - 1] + 1
    };
    let block =
        (1..headings.len()).rev().find(|at| follows_gap(at) && width(table, headings[*at]) == fullest);
    let headings = &headings[block.unwrap_or(0)..];
    let Some(at) = headings.iter().position(|&row| width(table, row) == fullest) else {
        return first_row(table, top[0], options);
    };
    let header = headings[at];
    let above = &headings[..at];
    let below = &headings[at + 1..];
    let line = |row: usize| table.origin.line(row);
    let answer = |meaning, header_rows, row: usize| {
        Answer::new(
            meaning,
            ReadOptions { header_rows, header_line: Some(line(row)), ..ReadOptions::default() },
        )
    };
    let ask = |row: usize, answers| {
        Err(Error::ask(Doubt::SecondHeader { cells: table.texts(row) }, answers).at(table.place(row, None)))
    };
    let has_filter = options.conditions.iter().flatten().any(|condition| !condition.contains("!="));
    match (above.last(), below.last()) {
        (Some(&upper), _)
            if width(table, upper) > 1 && upper + 1 == header && options.header_rows.is_none() =>
        {
            let answers = vec![
                answer("variables stand above raters", Some(2), upper),
                answer("the upper row is a title", None, header),
            ];
            ask(upper, answers)
        }
        (_, Some(&lower)) if options.rows.is_none() && !has_filter => {
            let mut answers = vec![
                Answer::rows("the first row names the columns", Some(line(lower) + 1), None),
                answer("the last of them names the columns", None, lower),
            ];
            if options.header_rows.is_none() && below.len() == 1 {
                answers.push(answer("variables stand above raters", Some(2), header));
            }
            answers.push(answer("the rows under the first are data", None, header));
            ask(lower, answers)
        }
        _ if has_twin_names(table, header) && fit(table, header).native > 0 => {
            first_row(table, header, options)
        }
        _ => Ok(header),
    }
}

/// Takes a row that looks like data for the header only on the options' word.
fn first_row(table: &Table, row: usize, options: &ReadOptions) -> Result<usize> {
    let names_columns = [&options.unit_col, &options.raters, &options.value_col]
        .iter()
        .any(|names| names.as_ref().is_some_and(|names| !names.is_empty()));
    let has_labels_on_top =
        matches!(options.layout, Some(Layout::Counts | Layout::Table | Layout::RatersInRows));
    let could_be_labels = !has_twin_names(table, row)
        && (ascends(table, row, 0) || table.texts(row).iter().any(|text| text.parse::<f64>().is_err()));
    if options.header_rows.is_some()
        || names_columns
        || (has_labels_on_top && could_be_labels)
        || width(table, row) == 0 && table.columns.len() == 1 && !looks_like_data(table, row)
    {
        return Ok(row);
    }
    let answer = |meaning, rows| {
        Answer::new(meaning, ReadOptions { header_rows: Some(rows), ..ReadOptions::default() })
    };
    let answers = [answer("there is no header", 0), answer("this row is the header", 1)];
    Err(Error::ask(Doubt::Headerless { cells: table.texts(row) }, answers).at(table.place(row, None)))
}

fn has_twin_names(table: &Table, row: usize) -> bool {
    let names = table.texts(row);
    names.iter().collect::<HashSet<_>>().len() < names.len()
}

/// Tells whether a row's cells from one on are whole numbers that ascend, as numbered columns do.
fn ascends(table: &Table, row: usize, first: usize) -> bool {
    let cells = table.columns.iter().skip(first).filter(|column| column.is_filled(row));
    let numbers: Option<Vec<u64>> = cells.map(|column| column.cell(row).text().parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b))
}

fn looks_like_data(table: &Table, row: usize) -> bool {
    let Fit { native, foreign } = fit(table, row);
    let corner = &table.columns[0];
    let corner_fit = fit_of(table, corner, row);
    let names_ids = corner_fit.native == 0 && Hint::of(&corner.cell(row).text()).names_a_key();
    let is_blank = !corner.is_filled(row)
        && (row + 1..table.rows.min(row + COMPARED)).all(|other| corner.is_filled(other));
    let is_numbered = (is_blank || corner_fit.foreign > 0) && ascends(table, row, 1);
    native > 0 && native >= foreign && !names_ids && !is_numbered
}

fn fit(table: &Table, row: usize) -> Fit {
    let fits = table.columns.iter().take(COMPARED).map(|column| fit_of(table, column, row));
    fits.fold(Fit::default(), |sum, fit| Fit {
        native: sum.native + fit.native,
        foreign: sum.foreign + fit.foreign,
    })
}

fn fit_of(table: &Table, column: &Column, row: usize) -> Fit {
    let text = column.cell(row).text();
    if text.is_empty() || is_default_marker(&text) {
        return Fit::default();
    }
    let rows = (row + 1..table.rows.min(row + COMPARED)).filter(|&other| column.is_filled(other));
    let mut below: Vec<Cow<'_, str>> = rows.clone().map(|other| column.cell(other).text()).collect();
    below.retain(|text| !is_default_marker(text));
    let is_number = |text: &str| loosely(crate::table::Token::Text(text)).is_some();
    let are_numbers = 2 * below.iter().filter(|text| is_number(text)).count() > below.len();
    // A repeated header is followed by no other row like it.
    let recurs =
        rows.clone().any(|other| column.cell(other) == column.cell(row) && !same_rows(table, row, other));
    let is_alone = |text: &&Cow<'_, str>| below.iter().filter(|other| other == text).count() == 1;
    let labels_recur =
        || below.len() >= FEWEST_LABELS && 4 * below.iter().filter(is_alone).count() < below.len();
    let is_native = if are_numbers || below.is_empty() {
        is_number(&text)
    } else {
        recurs || common_shape(&below).is_some_and(|common| common == shape(&text))
    };
    Fit {
        native: is_native.into(),
        foreign: (!is_native && !recurs && (are_numbers || labels_recur())).into(),
    }
}

fn same_rows(table: &Table, a: usize, b: usize) -> bool {
    table
        .columns
        .iter()
        .all(|column| column.cells()[a] == column.cells()[b] || column.cell(a) == column.cell(b))
}

/// Finds the header again further down, as in files joined end to end. Under a title, it starts another table.
fn repeats_of(table: &Table, header: usize, lines: &RangeInclusive<u32>) -> Result<Vec<usize>> {
    let plainest = table
        .columns
        .iter()
        .filter(|column| column.is_filled(header))
        .min_by_key(|column| column.token_count());
    let Some(column) = plainest else { return Ok(Vec::new()) };
    if looks_like_data(table, header) {
        return Ok(Vec::new());
    }
    let name = column.cell(header);
    let tokens = (0..column.token_count() as u32).into_par_iter().with_min_len(1 << 15);
    let is_name: Vec<bool> = tokens.map(|token| column.token(token) == name).collect();
    let repeats = |&row: &usize| {
        is_name[column.cells()[row] as usize]
            && same_rows(table, header, row)
            && lines.contains(&table.origin.line(row))
    };
    let repeats: Vec<usize> = (header + 1..table.rows).filter(repeats).collect();
    let is_title = |row: usize| {
        table.texts(row).len() == 1
            && width(table, row) == 0
            && fit_of(table, &table.columns[0], row).native == 0
    };
    let Some(&second) = repeats.iter().find(|&&row| is_title(row - 1)) else { return Ok(repeats) };
    let line = table.origin.line(second);
    let answers = [
        Answer::rows("the first table", None, Some(line - 2)),
        Answer::new("what follows", ReadOptions { header_line: Some(line), ..ReadOptions::default() }),
    ];
    Err(Error::ask(Doubt::SecondTable, answers).at(table.place(second - 1, None)))
}

/// Spreads each upper name over the lower ones. A column named in one row only keeps that name.
fn joined_names(upper: Vec<String>, lower: Vec<String>) -> Vec<String> {
    let mut spread = String::new();
    let join = |(upper, lower): (String, String)| {
        if lower.is_empty() || lower == upper {
            spread.clear();
            return upper;
        }
        if !upper.is_empty() {
            spread = upper;
        }
        if spread.is_empty() { lower } else { format!("{spread}{LEVELS}{lower}") }
    };
    upper.into_iter().zip(lower).map(join).collect()
}

/// R writes no name over its row names, so every row has one more field than the header.
fn lacks_corner(table: &Table, header: usize) -> bool {
    let mut later = table.origin.widths.iter().filter(|&(row, _)| row > header);
    let has_one_more = match (table.origin.widths.get(header), later.next(), later.next()) {
        (Some(names), Some((row, &fields)), None) => {
            row == header + 1 && fields == names + 1 && fields == table.columns.len()
        }
        _ => false,
    };
    let ids = &table.columns[0];
    has_one_more
        && ids.token_count() >= table.rows - header
        && table.columns.last().is_some_and(|last| last.is_filled(header + 1))
}

/// Refuses a row that lacks some of the header's fields, or has more with something in them.
fn check_widths(table: &Table, header: usize, blank: &[usize], lines: &RangeInclusive<u32>) -> Result<()> {
    let Some(&expected) = table.origin.widths.get(header) else { return Ok(()) };
    let named = table.columns.iter().rposition(|column| column.is_filled(header)).map_or(0, |last| last + 1);
    let fields = |row: usize| table.origin.widths.get(row).map_or(expected, |&fields| fields);
    let is_data = |row: usize| blank.binary_search(&row).is_err() && lines.contains(&table.origin.line(row));
    let is_ragged = |row: usize| {
        fields(row) < named || table.columns.iter().skip(expected).any(|column| column.is_filled(row))
    };
    let runs: Vec<(usize, &usize)> = table.origin.widths.iter().collect();
    let ends = runs.iter().skip(1).map(|(start, _)| *start).chain([table.rows]);
    let uneven = runs.iter().zip(ends).filter(|((_, fields), _)| **fields != expected);
    let mut rows = uneven.flat_map(|(&(start, _), end)| start.max(header)..end);
    let Some(row) = rows.find(|&row| is_data(row) && is_ragged(row)) else { return Ok(()) };

    let is_footer = (row..table.rows).all(|later| !is_data(later) || is_ragged(later));
    let answer = Answer::rows("the table ends before it", None, Some(table.origin.line(row) - 1));
    let remedy = if fields(row) < expected {
        message!("leave an empty field for each missing rating")
    } else {
        message!(
            "put quotes around a field that holds the delimiter, name every column, or give ",
            ["delimiter"]
        )
    };
    let error = Error::ask(Doubt::Ragged { fields: fields(row), expected }, is_footer.then_some(answer));
    Err(error.at(table.place(row, None)).help(remedy))
}

/// A cell merged across raters holds the rating of each. One that starts in the first column is a title.
fn spread_merged_cells(table: &mut Table, body: usize, notes: &mut Vec<Note>) {
    let mut cells = 0;
    for (row, columns) in std::mem::take(&mut table.merged) {
        let has_id = table.columns[..columns.start].iter().any(|column| column.is_filled(row));
        let text = table.text(row, columns.start).into_owned();
        if row >= body && has_id && !text.is_empty() {
            cells += 1;
            for column in columns.skip(1) {
                table.columns[column].fill(row..row + 1, &text);
            }
        }
    }
    notes.extend((cells > 0).then_some(Note::MergedCells { cells }));
}
