//! Columns that lie in memory as numpy's or Arrow's buffers, or as strings, and so can be read without the GIL.

use arrow_array::cast::AsArray;
use arrow_array::{ArrayAccessor, ArrayRef};
use coincide::data::{Column, Result, widen};
use numpy::PyReadonlyArray1;
use numpy::ndarray::ArrayView1;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyFloat, PyList, PyString};
use pyo3_arrow::PyChunkedArray;

use crate::json::to_json;

/// The texts of a list that holds nothing else but gaps. Each keeps its object alive.
pub struct Strings(Vec<Option<PyBackedStr>>);

impl<'py> FromPyObject<'_, 'py> for Strings {
    type Error = PyErr;

    fn extract(cells: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let cells = cells.cast::<PyList>()?;
        let mut texts = Vec::with_capacity(cells.len());
        // Most gaps are one object, such as `None` or pandas' `NA`.
        let mut gap = cells.py().None().into_bound(cells.py());
        for cell in cells.iter() {
            if cell.is(&gap) {
                texts.push(None);
                continue;
            }
            match cell.cast_into_exact::<PyString>() {
                Ok(text) => texts.push(Some(text.try_into()?)),
                Err(other) => {
                    gap = Some(other.into_inner()).filter(is_gap).ok_or_else(|| PyTypeError::new_err(()))?;
                    texts.push(None);
                }
            }
        }
        Ok(Self(texts))
    }
}

fn is_gap(cell: &Bound<'_, PyAny>) -> bool {
    match cell.cast::<PyFloat>() {
        Ok(number) => number.value().is_nan(),
        Err(_) => to_json(cell).is_ok_and(|value| value.is_null()),
    }
}

/// Keeps a buffer alive and unchanged.
#[derive(FromPyObject)]
pub enum Held<'py> {
    Doubles(PyReadonlyArray1<'py, f64>),
    Singles(PyReadonlyArray1<'py, f32>),
    Integers(PyReadonlyArray1<'py, i64>),
    Strings(Strings),
    Texts { arrow_texts: PyChunkedArray },
}

pub enum Buffer<'a> {
    Doubles(ArrayView1<'a, f64>),
    Singles(ArrayView1<'a, f32>),
    Integers(ArrayView1<'a, i64>),
    Strings(&'a [Option<PyBackedStr>]),
    Texts(&'a [ArrayRef]),
}

impl Held<'_> {
    pub fn buffer(&self) -> Buffer<'_> {
        match self {
            Self::Doubles(array) => Buffer::Doubles(array.as_array()),
            Self::Singles(array) => Buffer::Singles(array.as_array()),
            Self::Integers(array) => Buffer::Integers(array.as_array()),
            Self::Strings(Strings(texts)) => Buffer::Strings(texts),
            Self::Texts { arrow_texts } => Buffer::Texts(arrow_texts.chunks()),
        }
    }
}

impl Buffer<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Doubles(numbers) => numbers.len(),
            Self::Singles(numbers) => numbers.len(),
            Self::Integers(integers) => integers.len(),
            Self::Strings(texts) => texts.len(),
            Self::Texts(chunks) => chunks.iter().map(|chunk| chunk.len()).sum(),
        }
    }

    pub fn column(&self) -> Result<Column> {
        let mut column = Column::default();
        match self {
            Self::Doubles(numbers) => numbers.iter().for_each(|&number| column.push_number(number)),
            Self::Singles(numbers) => numbers.iter().for_each(|&number| column.push_number(widen(number))),
            Self::Integers(integers) => {
                integers.iter().for_each(|&integer| column.push_integer(integer.into()))
            }
            Self::Strings(texts) => {
                column.push_texts(texts.len(), |row| texts[row].as_deref().unwrap_or_default())?
            }
            Self::Texts(chunks) => {
                for chunk in *chunks {
                    if let Some(texts) = chunk.as_string_view_opt() {
                        push_texts(&mut column, texts)?;
                    } else if let Some(texts) = chunk.as_string_opt::<i64>() {
                        push_texts(&mut column, texts)?;
                    } else {
                        push_texts(&mut column, chunk.as_string::<i32>())?;
                    }
                }
            }
        }
        Ok(column)
    }
}

fn push_texts<'a>(column: &mut Column, texts: impl ArrayAccessor<Item = &'a str> + Sync) -> Result<()> {
    column.push_texts(texts.len(), |row| if texts.is_null(row) { "" } else { texts.value(row) })
}
