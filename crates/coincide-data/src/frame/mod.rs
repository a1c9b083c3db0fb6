//! From the files' cells to one table of named columns, which holds data and nothing else.

mod edges;
mod filter;
pub(crate) mod header;

use crate::formats::{Format, Part};
use crate::table::ABSENT;
use crate::text::quoted;
use crate::{Column, Error, ErrorKind, Note, ReadOptions, Result, SkippedRow, Table, message};

/// The column that is added when several files or sheets are stacked.
const FILE_COLUMN: &str = "file name";

/// Takes each part's header, stacks the parts, and keeps the rows of data. The result never changes.
pub(crate) fn table(parts: Vec<Part>, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<Table> {
    check_formats(&parts, options)?;
    let several = parts.len() > 1;
    let mut all: Option<Table> = None;
    for Part { mut table, notes: mut own, .. } in parts {
        trim(&mut table, options, &mut own)?;
        let file = table.origin.file(0);
        notes.extend(own.into_iter().map(|note| if several { note.about(&file) } else { note }));
        match &mut all {
            None => all = Some(table),
            Some(all) => all.append(&table, 0).map_err(|error| error.in_file(&file))?,
        }
    }
    let mut table = all.ok_or_else(|| Error::new(ErrorKind::Empty, "there is no file to read"))?;
    if several {
        add_file_column(&mut table);
    }
    for condition in options.conditions.iter().flatten() {
        filter::apply(&mut table, condition, notes)?;
    }
    if options.rows.is_none() && table.shape != crate::table::Shape::Unnamed {
        edges::trim(&mut table, notes)?;
    }
    table.columns.iter_mut().for_each(Column::seal);
    Ok(table)
}

pub(crate) use filter::column_of as filtered_column;

/// Refuses an option that none of the formats has a use for.
fn check_formats(parts: &[Part], options: &ReadOptions) -> Result<()> {
    use Format::{Delimited, LabelStudio, Workbook};
    let needs: [(&str, bool, &[Format], &str); 6] = [
        ("sheet", options.sheet.is_some(), &[Workbook], "a workbook"),
        ("delimiter", options.delimiter.is_some(), &[Delimited], "delimited text"),
        ("quotes", options.quotes.is_some(), &[Delimited], "delimited text"),
        (
            "header-line",
            options.header_line.is_some(),
            &[Delimited, Workbook],
            "delimited text or a workbook",
        ),
        ("predictions", options.predictions == Some(true), &[LabelStudio], "Label Studio's export"),
        ("ground-truth", options.ground_truth.is_some(), &[LabelStudio], "Label Studio's export"),
    ];
    for (option, is_given, formats, what) in needs {
        if is_given && !parts.iter().any(|part| formats.contains(&part.format)) {
            let problem = message!([option], (format!(" applies only to {what}")));
            return Err(Error::new(ErrorKind::Options, problem).help("leave it out"));
        }
    }
    Ok(())
}

/// Reduces one file's table to its names and the rows under them.
pub(crate) fn trim(table: &mut Table, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<()> {
    table.tidy();
    let lines = lines(options)?;
    let mut blank = Vec::new();
    if table.columns.iter().all(Column::has_gaps) {
        blank
            .extend((0..table.rows).filter(|&row| !table.columns.iter().any(|column| column.is_filled(row))));
    }
    let is_array = table.shape == crate::table::Shape::Unnamed;
    if table.rows == 0 || (blank.len() == table.rows && !is_array) {
        let error = table.error(ErrorKind::Empty, "there are no ratings: there is nothing in it");
        return Err(error.help("give a table with a header and a row for each unit or rating"));
    }
    let mut skipped = Vec::new();
    if table.names.is_empty() {
        skipped = header::take(table, &blank, &lines, options, notes)?;
    }
    // Where a blank is an answer and rows have no ids, a blank row is a unit.
    let has_ids =
        || (0..table.rows).filter(|&row| !table.columns[0].is_filled(row)).count() <= blank.len() + 1;
    if is_array || (options.coding.blank.as_ref().is_some_and(|blank| !blank.is_empty()) && !has_ids()) {
        let first = skipped.iter().min().map_or(0, |&header| header);
        blank.retain(|&row| row < first || table.origin.widths.get(row).is_some_and(|&width| width < 2));
    }
    if !blank.is_empty() {
        notes.push(Note::BlankRows { lines: blank.iter().map(|&row| table.origin.line(row)).collect() });
    }
    skipped.extend(blank);
    skipped.sort_unstable();
    if options.rows.is_some() {
        let is_outside =
            |row: &usize| !lines.contains(&table.origin.line(*row)) && skipped.binary_search(row).is_err();
        let outside: Vec<usize> = (0..table.rows).filter(is_outside).collect();
        notes.extend((!outside.is_empty()).then_some(Note::OutsideRows { rows: outside.len() as u64 }));
        skipped.extend(outside);
        skipped.sort_unstable();
    }
    skipped.dedup();
    table.remove_rows(&skipped);
    if table.rows == 0 {
        let remedy = message!(
            "add the ratings, correct ",
            ["rows"],
            ", or give ",
            ["header-rows", 0],
            " if there is no header"
        );
        return Err(table.error(ErrorKind::Empty, "there are no rows under the header").help(remedy));
    }
    drop_empty_columns(table, notes);
    Ok(())
}

fn lines(options: &ReadOptions) -> Result<std::ops::RangeInclusive<u32>> {
    let Some(rows) = &options.rows else { return Ok(0..=u32::MAX) };
    let line =
        |text: &str, open: u32| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
    let lines = rows.split_once(':').and_then(|(first, last)| Some(line(first, 0)?..=line(last, u32::MAX)?));
    lines.filter(|lines| !lines.is_empty()).ok_or_else(|| {
        Error::new(ErrorKind::Options, format!("{} is not a range of lines", quoted(rows))).help(message!(
            "give the first and the last, as in ",
            ["rows", "4:120"],
            "; either may be left out"
        ))
    })
}

fn drop_empty_columns(table: &mut Table, notes: &mut Vec<Note>) {
    let width = table.columns.len();
    let mut is_apart = false;
    let names = std::mem::take(&mut table.names);
    for (name, mut column) in names.into_iter().zip(std::mem::take(&mut table.columns)) {
        if name.is_empty() && !(0..table.rows).any(|row| column.is_filled(row)) {
            is_apart = table.columns.len() > 2;
        } else {
            column.declared.apart = is_apart;
            table.names.push(name);
            table.columns.push(column);
        }
    }
    if table.columns.len() < width {
        notes.push(Note::EmptyColumns { columns: (width - table.columns.len()) as u64 });
    }
}

/// Names each file by its stem, or by its path if two stems are alike.
fn add_file_column(table: &mut Table) {
    let files = table.files();
    let paths: Vec<_> = files.iter().map(|rows| table.origin.file(rows.start)).collect();
    let stem = |path: &str| {
        let stem = std::path::Path::new(path.trim_end_matches(".gz")).file_stem();
        stem.unwrap_or_default().to_string_lossy().into_owned()
    };
    let stems: foldhash::HashSet<String> = paths.iter().map(|path| stem(path).to_lowercase()).collect();
    let mut column = Column::default();
    column.pad(table.rows, ABSENT);
    for (rows, path) in files.into_iter().zip(&paths) {
        column.fill(rows, &if stems.len() == paths.len() { stem(path) } else { path.to_string() });
    }
    let is_taken = table.names.iter().any(|name| name.eq_ignore_ascii_case(FILE_COLUMN));
    table.file_column = Some(table.push(if is_taken { "source file" } else { FILE_COLUMN }, column));
}

pub(crate) fn skipped_row(table: &Table, row: usize) -> SkippedRow {
    SkippedRow {
        line: table.origin.line(row),
        start: table.texts(row).into_iter().next().unwrap_or_default(),
    }
}

/// Returns the form of an id, such as `s-9` for `S-104`.
fn shape(text: &str) -> String {
    let mut shape: Vec<char> =
        text.to_lowercase().chars().map(|letter| if letter.is_numeric() { '9' } else { letter }).collect();
    shape.dedup_by(|a, b| *a == '9' && *b == '9');
    shape.into_iter().collect()
}

/// Returns the form with a number that nearly all of some texts have.
fn common_shape<T: AsRef<str>>(texts: &[T]) -> Option<String> {
    let common = shape(texts.get(texts.len() / 2)?.as_ref());
    let alike = texts.iter().filter(|text| shape(text.as_ref()) == common).count();
    (common.contains('9') && 4 * alike >= 3 * texts.len()).then_some(common)
}
