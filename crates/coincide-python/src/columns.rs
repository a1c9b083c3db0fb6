//! Python's columns as those of a table.

use coincide::data::{Column, Table};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString};
use rayon::prelude::*;
use serde_json::Value;

use crate::buffers::{Buffer, Held};
use crate::errors::to_python;
use crate::json::to_json;
use crate::work;

/// A column as the Python layer hands it over.
#[derive(FromPyObject)]
pub struct Series<'py> {
    name: String,
    /// The cells; or, with `codes`, the distinct ones.
    values: Bound<'py, PyAny>,
    /// Each cell's position among the values, and a negative number for a missing one.
    codes: Option<PyReadonlyArray1<'py, i64>>,
    /// Whether the values are categories in their order.
    ordered: bool,
    /// Whether the column is the frame's index.
    indexes: bool,
    /// The variable above the name, in a frame with two levels of columns.
    variable: String,
}

pub fn table(py: Python<'_>, all: &[Series<'_>], has_names: bool, threads: Option<u16>) -> PyResult<Table> {
    let held: Vec<Option<Held<'_>>> = all.iter().map(|series| series.values.extract().ok()).collect();
    let buffers: Vec<Option<Buffer<'_>>> = held.iter().map(|held| held.as_ref().map(Held::buffer)).collect();
    let cells = buffers.iter().flatten().map(Buffer::len).sum();
    let read = || buffers.par_iter().map(|buffer| buffer.as_ref().map(Buffer::column)).collect::<Vec<_>>();
    let of_buffers = work::reading(py, cells, threads, read)?;

    let mut columns = Vec::new();
    let mut variables = Vec::new();
    for (series, column) in all.iter().zip(of_buffers) {
        columns.extend(series.columns(column.transpose().map_err(to_python)?)?);
        variables.resize(columns.len(), series.variable.clone());
    }
    if !has_names {
        return Ok(Table::unnamed(columns.into_iter().map(|(_, column)| column)));
    }
    let mut table = Table::new(columns);
    if variables.iter().any(|variable| !variable.is_empty()) {
        table.mark_variables(variables);
    }
    Ok(table)
}

impl Series<'_> {
    /// Returns one column, or one for each field of nested records. `of_buffer` is the column if it is read already.
    fn columns(&self, of_buffer: Option<Column>) -> PyResult<Vec<(String, Column)>> {
        let flat = if of_buffer.is_some() { of_buffer } else { self.flat()? };
        let mut columns = match flat {
            Some(column) => vec![(self.name.clone(), column)],
            None => {
                let values =
                    self.values.try_iter()?.map(|cell| to_json(&cell?)).collect::<PyResult<Vec<_>>>()?;
                Table::columns_of(&self.name, values).map_err(to_python)?
            }
        };
        for (_, column) in &mut columns {
            if let Some(codes) = &self.codes {
                *column = std::mem::take(column)
                    .take(codes.as_array().iter().map(|&code| usize::try_from(code).ok()));
            }
            if self.indexes {
                column.mark_index();
            }
            if self.ordered {
                column.mark_order(
                    self.values
                        .try_iter()?
                        .map(|value| Ok(label(to_json(&value?)?)))
                        .collect::<PyResult<_>>()?,
                );
            }
        }
        Ok(columns)
    }

    /// Returns the column, unless a cell is a list or a record.
    fn flat(&self) -> PyResult<Option<Column>> {
        let py = self.values.py();
        let mut column = Column::default();
        for (row, cell) in self.values.try_iter()?.enumerate() {
            if row % (1 << 16) == 0 {
                py.check_signals()?;
            }
            if !push(&mut column, &cell?)? {
                return Ok(None);
            }
        }
        Ok(Some(column))
    }
}

fn label(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        value => value.to_string(),
    }
}

/// Adds a cell and returns true, if it is a single value.
fn push(column: &mut Column, cell: &Bound<'_, PyAny>) -> PyResult<bool> {
    if let Ok(text) = cell.cast::<PyString>() {
        column.push_text(&text.to_cow()?);
    } else if cell.is_instance_of::<PyFloat>() {
        column.push_number(cell.extract()?);
    } else {
        match to_json(cell)? {
            Value::Array(_) | Value::Object(_) => return Ok(false),
            Value::Number(number) => match number.as_i128() {
                Some(integer) => column.push_integer(integer),
                None => column.push_number(number.as_f64().unwrap_or(f64::NAN)),
            },
            value => column.push_text(&label(value)),
        }
    }
    Ok(true)
}
