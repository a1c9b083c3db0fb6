//! JSON and JSON Lines, with the `NaN` that Python writes for a missing number.

use jiter::{Jiter, JiterError, JsonValue, Peek};
use rayon::prelude::*;
use serde_json::Value;

use super::{Format, Part, label_studio, line_breaks};
use crate::table::nested::KeyedRows;
use crate::{Error, ErrorKind, Layout, ReadOptions, Result, Table};

const RECORDS_PER_TASK: usize = 16_384;

/// One value of a file.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    text: &'a str,
    /// The line on which it starts.
    pub line: u32,
}

pub(super) fn parse(text: &str, options: &ReadOptions) -> Result<Part> {
    let is_stated = options.layout == Some(Layout::LabelStudio);
    if !is_stated && let Some(table) = by_lines(text) {
        return Ok(Part::new(Format::Records, table));
    }
    let whole = Record { text, line: 1 };
    let records = whole.split().map_err(|error| whole.invalid(&error))?;
    if is_stated || records.first().is_some_and(label_studio::is_task) {
        return label_studio::parse(&records, options);
    }
    let mut table = Table::default();
    if records.len() > 1 && records[0].text.starts_with('{') {
        add_records(&mut table, &records)?;
    } else {
        table = Table::from_document(&whole.value()?)?;
    }
    Ok(Part::new(Format::Records, table))
}

/// Reads text with one record on each line, without a first pass to find where records end.
fn by_lines(text: &str) -> Option<Table> {
    let lines = text.split('\n').zip(1..).map(|(text, line)| Record { text, line });
    let mut lines = lines.filter(|record| !record.text.trim_ascii().is_empty()).peekable();
    if lines.clone().nth(1).is_none() || label_studio::is_task(lines.peek()?) {
        return None;
    }
    let mut table = Table::default();
    while lines.peek().is_some() {
        add_records(&mut table, &lines.by_ref().take(16 * RECORDS_PER_TASK).collect::<Vec<_>>()).ok()?;
    }
    Some(table)
}

fn add_records(table: &mut Table, records: &[Record<'_>]) -> Result<()> {
    let piece = |records: &[Record<'_>]| {
        let mut rows = KeyedRows::default();
        let mut key = String::new();
        for record in records {
            record.add_to(&mut rows, &mut key)?;
            rows.end_row(record.line)?;
        }
        Ok(rows.table)
    };
    let pieces: Vec<Result<Table>> = records.par_chunks(RECORDS_PER_TASK).map(piece).collect();
    pieces.into_iter().try_for_each(|piece| table.append(&piece?, 0))
}

impl<'a> Record<'a> {
    fn parser(&self) -> Jiter<'a> {
        Jiter::new(self.text.as_bytes()).with_allow_inf_nan()
    }

    /// Returns the entries of an array, or else the values that follow each other.
    fn split(&self) -> std::result::Result<Vec<Self>, JiterError> {
        let mut parser = self.parser();
        let in_array = parser.peek()? == Peek::Array;
        let mut next = if in_array { parser.known_array()? } else { Some(parser.peek()?) };
        let mut records = Vec::new();
        let mut line = self.line;
        let mut counted = 0;
        while let Some(peek) = next {
            let start = parser.current_index();
            parser.known_skip(peek)?;
            line += line_breaks(&self.text[counted..start]);
            counted = start;
            records.push(Self { text: &self.text[start..parser.current_index()], line });
            next = if in_array { parser.array_step()? } else { parser.peek().ok() };
        }
        parser.finish()?;
        Ok(records)
    }

    pub fn value(&self) -> Result<Value> {
        let mut parser = self.parser();
        let value = parser.next_value().and_then(|value| parser.finish().map(|()| value));
        Ok(plain(&value.map_err(|error| self.invalid(&error))?))
    }

    /// Adds the fields to the current row. `key` is only a buffer.
    fn add_to(&self, rows: &mut KeyedRows, key: &mut String) -> Result<()> {
        let invalid = |error| self.invalid(&error);
        let misplaced = |error: Error| error.on_line(self.line);
        let mut parser = self.parser();
        let mut next = parser.next_object().map_err(invalid)?;
        while let Some(name) = next {
            name.clone_into(key);
            let peek = parser.peek().map_err(invalid)?;
            let start = parser.current_index();
            if peek == Peek::String {
                rows.column(key).map_err(misplaced)?.push_text(parser.known_str().map_err(invalid)?);
            } else if peek.into_inner().is_ascii_digit() {
                // A number keeps its digits, in case it is an id.
                parser.known_skip(peek).map_err(invalid)?;
                rows.column(key).map_err(misplaced)?.push_text(&self.text[start..parser.current_index()]);
            } else {
                rows.push(key, &plain(&parser.known_value(peek).map_err(invalid)?)).map_err(misplaced)?;
            }
            next = parser.next_key().map_err(invalid)?;
        }
        parser.finish().map_err(invalid)
    }

    fn invalid(&self, error: &JiterError) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(error.index)];
        Error::new(ErrorKind::Format, format!("invalid JSON: {}", error.error_type))
            .on_line(self.line + line_breaks(before))
            .help("the file should hold one record such as {\"id\": 1, \"a\": 3} on each line, or one JSON document")
    }
}

fn plain(value: &JsonValue<'_>) -> Value {
    match value {
        JsonValue::Null => Value::Null,
        JsonValue::Bool(flag) => (*flag).into(),
        JsonValue::Int(integer) => (*integer).into(),
        JsonValue::BigInt(integer) => integer.to_string().into(),
        JsonValue::Float(number) if number.is_infinite() => number.to_string().into(),
        // NaN becomes null.
        JsonValue::Float(number) => (*number).into(),
        JsonValue::Str(text) => text.as_ref().into(),
        JsonValue::Array(entries) => entries.iter().map(plain).collect(),
        JsonValue::Object(fields) => {
            fields.iter().map(|(key, value)| (key.to_string(), plain(value))).collect()
        }
    }
}
