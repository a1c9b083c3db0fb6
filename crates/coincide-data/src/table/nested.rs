//! Nested records as a table: the one step that JSON, Parquet and Python share.
//!
//! A record's fields become columns named `outer.inner`. A list stays in its cell, and a list of
//! records becomes one list for each field. Whether its entries are rows is for a layout to say.

use std::borrow::Cow;

use foldhash::HashMap;
use serde_json::{Map, Value};

use super::{ABSENT, Shape, list};
use crate::text::quoted;
use crate::{Column, Error, ErrorKind, Result, Table};

/// A table that grows a column for each new key.
#[derive(Default)]
pub(crate) struct KeyedRows {
    pub table: Table,
    columns: HashMap<String, usize>,
    /// The column of the latest key.
    latest: usize,
}

impl KeyedRows {
    /// Returns the column for a key of the current row, ready for one cell.
    pub fn column(&mut self, key: &str) -> Result<&mut Column> {
        // Records nearly always list their keys in one order, which spares the lookup.
        let following = if self.latest + 1 < self.columns.len() { self.latest + 1 } else { 0 };
        let index = if self.table.names.get(following).is_some_and(|name| name == key) {
            following
        } else {
            self.columns.get(key).copied().unwrap_or(self.columns.len())
        };
        self.latest = index;
        if index == self.columns.len() {
            self.table.widen(index + 1, ABSENT)?;
            self.table.names.push(key.to_owned());
            self.columns.insert(key.to_owned(), index);
        }
        if self.table.columns[index].len() > self.table.rows {
            let problem = format!("the key {} stands twice in one record", quoted(key));
            return Err(Error::new(ErrorKind::Duplicate, problem));
        }
        Ok(&mut self.table.columns[index])
    }

    pub fn push(&mut self, key: &str, value: &Value) -> Result<()> {
        match value {
            Value::Object(fields) => {
                fields.iter().try_for_each(|(inner, value)| self.push(&path(key, inner), value))
            }
            Value::Array(entries) if entries.iter().any(Value::is_object) => self.push_records(key, entries),
            _ => self.column(key).map(|column| column.push_text(&token(value))),
        }
    }

    fn push_records(&mut self, key: &str, records: &[Value]) -> Result<()> {
        let mut inner = Self::default();
        for record in records {
            if !record.is_null() {
                inner.push(key, record)?;
            }
            inner.end_row(0)?;
        }
        for (name, field) in inner.table.names.iter().zip(&inner.table.columns) {
            let column = self.column(name)?;
            column.declared.of_records = true;
            column.push_set((0..records.len()).map(|entry| field.cell(entry).raw()));
        }
        Ok(())
    }

    pub fn end_row(&mut self, line: u32) -> Result<()> {
        let table = &mut self.table;
        table.origin.set_line(table.rows, line);
        table.rows += 1;
        for column in &mut table.columns {
            column.pad(table.rows, ABSENT);
        }
        Table::check_size(table.rows, table.columns.len())
    }

    fn next_row(&mut self) -> Result<()> {
        self.end_row(self.table.rows as u32 + 1)
    }
}

fn path(outer: &str, inner: &str) -> String {
    if outer.is_empty() { inner.to_owned() } else { format!("{outer}.{inner}") }
}

/// Returns the token of a value that is no record.
pub(crate) fn token(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(entries) => list::encode(entries.iter().map(token)).into(),
        Value::Object(fields) => list::encode(fields.values().map(token)).into(),
        Value::Bool(_) | Value::Number(_) => value.to_string().into(),
    }
}

impl Table {
    /// Makes columns of one column's values, which may be records or lists of records.
    ///
    /// # Errors
    /// If there are too many fields.
    pub fn columns_of(name: &str, values: impl IntoIterator<Item = Value>) -> Result<Vec<(String, Column)>> {
        let mut rows = KeyedRows::default();
        for value in values {
            rows.push(name, &value)?;
            rows.next_row()?;
        }
        Ok(rows.table.names.into_iter().zip(rows.table.columns).collect())
    }

    /// Makes a table of a whole document: a list of records, a record that holds such a list, records
    /// under their keys, lists under their names, or what pandas' `to_json` writes in any orientation.
    ///
    /// # Errors
    /// If the document is none of these.
    pub fn from_document(document: &Value) -> Result<Self> {
        let fields = match document {
            Value::Array(rows) => return of_rows(rows),
            Value::Object(fields) => fields,
            _ => return Err(no_table()),
        };
        let is_records = |rows: &&Vec<Value>| rows.first().is_some_and(Value::is_object);
        let lists = || fields.values().filter_map(Value::as_array);
        if let (Some(Value::Array(names)), Some(Value::Array(rows))) =
            (fields.get("columns"), fields.get("data"))
        {
            of_split(names, fields.get("index").and_then(Value::as_array), rows)
        } else if fields.len() > 1 && lists().filter(is_records).count() == fields.len() {
            of_keyed_lists(fields)
        } else if let Some(rows) = lists().filter(is_records).max_by_key(|rows| rows.len()) {
            of_rows(rows)
        } else if fields.values().all(Value::is_object) {
            of_keyed(fields)
        } else if lists().count() == fields.len() {
            of_columns(fields)
        } else {
            of_rows(std::slice::from_ref(document))
        }
    }
}

fn no_table() -> Error {
    Error::new(ErrorKind::Format, "this holds no table").help(
        "give a record such as {\"id\": 1, \"a\": 3} for each unit or rating, in a list or one on each line",
    )
}

fn of_rows(rows: &[Value]) -> Result<Table> {
    if let Some(rows) = rows.iter().map(Value::as_array).collect::<Option<Vec<_>>>() {
        return Table::from_rows(rows.iter().map(|row| row.iter().map(|cell| token(cell).into_owned())));
    }
    let mut table = KeyedRows::default();
    for row in rows {
        table.push("", Some(row).filter(|row| row.is_object()).ok_or_else(no_table)?)?;
        table.next_row()?;
    }
    Ok(table.table)
}

fn of_split(names: &[Value], index: Option<&Vec<Value>>, rows: &[Value]) -> Result<Table> {
    let mut table = KeyedRows::default();
    for (number, row) in rows.iter().enumerate() {
        if let Some(id) = index.and_then(|index| index.get(number)) {
            table.column("")?.push_text(&token(id));
        }
        for (name, value) in names.iter().zip(row.as_array().ok_or_else(no_table)?) {
            table.push(&list::shown(&token(name)), value)?;
        }
        table.next_row()?;
    }
    Ok(table.table)
}

/// The name of the column that holds a document's keys.
const KEY: &str = "key";

fn of_keyed_lists(lists: &Map<String, Value>) -> Result<Table> {
    let mut table = KeyedRows::default();
    for (key, records) in lists {
        for record in records.as_array().into_iter().flatten() {
            table.column(KEY)?.push_text(key);
            table.push("", record)?;
            table.next_row()?;
        }
    }
    Ok(table.table)
}

/// The level with more keys gives the rows, which keeps a sparse crowd's table small.
fn of_keyed(outer: &Map<String, Value>) -> Result<Table> {
    let mut turned: Map<String, Value> = Map::new();
    for (outer_key, record) in outer {
        for (inner_key, value) in record.as_object().into_iter().flatten() {
            turned.entry(inner_key).or_insert(Value::Object(Map::new()))[outer_key] = value.clone();
        }
    }
    let by_key = if turned.len() > outer.len() { &turned } else { outer };
    let mut rows = KeyedRows::default();
    for (key, record) in by_key {
        let ids = rows.column(KEY)?;
        ids.mark_index();
        ids.push_text(key);
        rows.push("", record)?;
        rows.next_row()?;
    }
    // Keys that count from 0 are a frame's index.
    let are_positions = by_key.keys().zip(0..).all(|(key, position): (_, usize)| key.parse() == Ok(position));
    Ok(Table { shape: if are_positions { Shape::Plain } else { Shape::Keyed }, ..rows.table })
}

fn of_columns(lists: &Map<String, Value>) -> Result<Table> {
    let mut columns = Vec::new();
    for (name, values) in lists {
        columns.extend(Table::columns_of(name, values.as_array().into_iter().flatten().cloned())?);
    }
    if columns.windows(2).any(|pair| pair[0].1.len() != pair[1].1.len()) {
        return Err(Error::new(ErrorKind::Ragged, "the lists differ in length")
            .help("write null for each missing rating"));
    }
    Ok(Table::new(columns))
}
