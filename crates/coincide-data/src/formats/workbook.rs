//! Spreadsheets: xlsx, xls and ods.

use std::convert::Infallible;
use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};
use calamine::{Ods, OdsError, Xls, XlsError, Xlsx, XlsxError};

use super::foreign::guarded;
use super::{Format, Part, check_unpacked, check_whole, sheet_metadata};
use crate::table::{EMPTY, UNCOMPUTED};
use crate::text::{find_name, listed, quoted};
use crate::{Answer, Doubt, Error, ErrorKind, Note, ReadOptions, Result, Table, limits};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// The name that stands for every sheet.
const ALL: &str = "all";

fn parser<T, E: std::fmt::Display>(call: impl FnOnce() -> std::result::Result<T, E>) -> Result<T> {
    guarded("a workbook", call)
}

pub(super) fn parse(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Part>> {
    check_archive(bytes)?;
    let mut workbook = open(bytes)?;
    let sheets = workbook.sheets_metadata().to_vec();
    let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let all = options.sheet.as_deref() == Some(ALL) && find_name(&names, ALL).is_empty();
    if let (Some(wanted), false) = (&options.sheet, all) {
        let table = read_sheet(&mut workbook, bytes, find_sheet(&names, wanted)?)?;
        return Ok(vec![Part::new(Format::Workbook, table)]);
    }
    let mut parts = Vec::new();
    for sheet in &sheets {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let table = read_sheet(&mut workbook, bytes, &sheet.name)?;
            // A sheet of notes in one column cannot hold ratings.
            if table.rows > 1 && table.columns.len() > 1 {
                parts.push(Part { sheet: Some(sheet.name.clone()), ..Part::new(Format::Workbook, table) });
            }
        }
    }
    match &mut parts[..] {
        [] => parts.push(Part::new(Format::Workbook, Table::default())),
        [only] => {
            let name = only.sheet.take().unwrap_or_default();
            if names.len() > 1 {
                only.notes.push(Note::Sheet { name });
            }
        }
        _ if all => {}
        _ => return Err(which_sheet(&parts)),
    }
    Ok(parts)
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>> {
    let opened = parser(|| calamine::open_workbook_auto_from_rs(Cursor::new(bytes)));
    if opened.is_err() && is_locked(bytes) {
        return Err(Error::new(ErrorKind::Format, "the workbook is protected by a password")
            .help("save a copy without the password"));
    }
    opened
}

/// Only the parser of each format tells why it failed.
fn is_locked(bytes: &[u8]) -> bool {
    let asked = parser(|| {
        Ok::<_, Infallible>(
            matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password))
                || matches!(Xls::new(Cursor::new(bytes)), Err(XlsError::Password))
                || matches!(Ods::new(Cursor::new(bytes)), Err(OdsError::Password)),
        )
    });
    asked.unwrap_or(false)
}

fn find_sheet<'a>(names: &'a [String], wanted: &str) -> Result<&'a String> {
    let numbered = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    find_name(names, wanted).first().map(|&index| &names[index]).or_else(numbered).ok_or_else(|| {
        Error::new(ErrorKind::NotFound, format!("there is no sheet {}", quoted(wanted)))
            .help(format!("the sheets are {}", listed(names.iter().map(quoted))))
    })
}

fn which_sheet(parts: &[Part]) -> Error {
    let answer = |meaning, sheet| Answer::new(meaning, ReadOptions { sheet, ..ReadOptions::default() });
    let mut answers: Vec<Answer> =
        parts.iter().map(|part| answer("this sheet alone", part.sheet.clone())).collect();
    // Sheets of one width are more often raters or batches than a table and its legend.
    let are_alike = parts.iter().all(|part| part.table.columns.len() == parts[0].table.columns.len());
    let position = if are_alike { 0 } else { answers.len() };
    answers.insert(position, answer("each sheet is one rater or one batch", Some(ALL.into())));
    let names = listed(parts.iter().flat_map(|part| &part.sheet).map(quoted));
    Error::ask(Doubt::Sheets, answers).help(format!("the sheets are {names}"))
}

/// Unpacks a zipped workbook into nothing, since the sizes that it declares may be false.
fn check_archive(bytes: &[u8]) -> Result<()> {
    let Ok(mut archive) = parser(|| zip::ZipArchive::new(Cursor::new(bytes))) else { return Ok(()) };
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let archive = &mut archive;
        let mut part = parser(move || archive.by_index(index))?;
        loop {
            let mut step = part.by_ref().take(limits::FREELY_UNPACKED_BYTES);
            let count = parser(|| std::io::copy(&mut step, &mut std::io::sink()))?;
            unpacked += count;
            check_whole(unpacked).and(check_unpacked(unpacked, bytes.len() as u64))?;
            if count == 0 {
                break;
            }
        }
    }
    Ok(())
}

fn read_sheet(workbook: &mut Workbook<'_>, bytes: &[u8], name: &str) -> Result<Table> {
    let mut table = Table::default();
    table.origin.set_line(0, 1);
    let mut merged = Vec::new();
    if let Sheets::Xlsx(xlsx) = workbook {
        merged = parser(|| xlsx.merge_cells_by_sheet_name(name))?;
        // Cell by cell, because one stray cell in a far corner makes the whole range enormous.
        let mut cells = parser(move || xlsx.worksheet_cells_reader(name))?;
        let mut zeros = Vec::new();
        let mut has_results = false;
        let mut formulas = foldhash::HashMap::<usize, usize>::default();
        while let Some(cell) = parser(|| cells.next_cell_with_formula())? {
            match (&cell.value, &cell.formula) {
                (DataRef::Float(0.0) | DataRef::Int(0), Some(formula)) => {
                    zeros.push((cell.pos, uncomputed(formula)))
                }
                (DataRef::Empty, _) | (_, None) => {}
                _ => has_results = true,
            }
            if cell.formula.is_some() {
                *formulas.entry(cell.pos.1 as usize).or_default() += 1;
            }
            let value = match (cell.value, cell.formula) {
                (DataRef::Empty, Some(formula)) => uncomputed(&formula),
                (value, _) => value.into(),
            };
            put(&mut table, cell.pos.0 as usize, cell.pos.1 as usize, &value)?;
        }
        let metadata = sheet_metadata::read(bytes, name).unwrap_or_default();
        // Some programs store 0 for every formula, and ask for a calculation when the file is opened.
        if metadata.awaits_calculation && !has_results {
            for ((row, column), formula) in zeros {
                put(&mut table, row as usize, column as usize, &formula)?;
            }
        }
        for (number, column) in (1..).zip(&mut table.columns) {
            column.declared.has_formulas =
                formulas.get(&(number - 1)).is_some_and(|&cells| 2 * cells > table.rows);
            column.declared.hidden = metadata.hidden.iter().any(|hidden| hidden.contains(&number));
        }
    } else {
        if let Sheets::Xls(xls) = workbook {
            merged = parser(|| xls.merge_cells_by_sheet_name(name))?;
        }
        let range = parser(|| workbook.worksheet_range(name))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            put(&mut table, top as usize + row, left as usize + column, value)?;
        }
    }
    for column in &mut table.columns {
        column.pad(table.rows, EMPTY);
    }
    for region in &merged {
        fill_down(&mut table, region);
    }
    Ok(table)
}

fn uncomputed(formula: &str) -> Data {
    Data::String(format!("{UNCOMPUTED}={formula}"))
}

/// Writes a date, a time of day or a duration as a text file would hold it.
fn moment(moment: &ExcelDateTime) -> Result<String> {
    const MILLISECONDS_A_DAY: f64 = 86_400_000.0;
    let clock = |days: f64| {
        let all = (days * MILLISECONDS_A_DAY).round() as u64;
        let text = format!(
            "{:02}:{:02}:{:02}.{:03}",
            all / 3_600_000,
            all / 60_000 % 60,
            all / 1000 % 60,
            all % 1000
        );
        text.trim_end_matches(".000").to_owned()
    };
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let sign = if days < 0.0 { "-" } else { "" };
        return Ok(format!("{sign}{}", clock(days.abs())));
    }
    let (year, month, day, ..) = parser(|| Ok::<_, Infallible>(moment.to_ymd_hms_milli()))?;
    let text = format!("{year}-{month:02}-{day:02} {}", clock(days.fract()));
    Ok(text.trim_end_matches(" 00:00:00").to_owned())
}

fn put(table: &mut Table, row: usize, column: usize, value: &Data) -> Result<()> {
    if *value == Data::Empty {
        return Ok(());
    }
    table.rows = table.rows.max(row + 1);
    table.widen(table.columns.len().max(column + 1), EMPTY)?;
    let column = &mut table.columns[column];
    // The cell is added at the end and then moved to its row, which may lie on either side.
    match value {
        Data::Int(integer) => column.push_integer(i128::from(*integer)),
        // A spreadsheet shows and compares 15 digits; beyond them is the rounding of its formulas.
        Data::Float(number) if number.fract() != 0.0 => {
            column.push_number(format!("{number:.14e}").parse().unwrap_or(*number))
        }
        Data::Float(number) => column.push_number(*number),
        Data::DateTime(date) => column.push_text(&moment(date)?),
        _ => column.push_text(&value.to_string()),
    }
    let cells = column.cells_mut();
    let token = cells.pop().unwrap_or(EMPTY);
    cells.resize(cells.len().max(row + 1), EMPTY);
    cells[row] = token;
    Ok(())
}

/// Repeats a cell that is merged over several rows, as a unit's id often is. One that is merged across
/// columns may be a title, so it is only recorded.
fn fill_down(table: &mut Table, region: &Dimensions) {
    let top = region.start.0 as usize;
    let bottom = (region.end.0 as usize + 1).min(table.rows);
    if top < bottom
        && let Some(column) = table.columns.get_mut(region.start.1 as usize)
    {
        let token = column.cells()[top];
        column.cells_mut()[top..bottom].fill(token);
        let across = region.start.1 as usize..(region.end.1 as usize + 1).min(table.columns.len());
        if across.len() > 1 {
            table.merged.extend((top..bottom).map(|row| (row, across.clone())));
        }
    }
}
