//! A result, for the Python layer to wrap.

use std::path::PathBuf;

use coincide::render::Cell;
use coincide::{Format, Saved};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::to_python;
use crate::refusal::refusal;

#[derive(Debug)]
#[pyclass(frozen, module = "coincide._core")]
pub struct Outcome(pub Saved);

type Rows<'py> = Vec<Vec<Bound<'py, PyAny>>>;

fn format(name: &str) -> PyResult<Format> {
    name.parse().map_err(|_| {
        refusal(format!(
            "format= cannot be {name:?}\nhelp: choose from text, markdown, html, latex, json, csv"
        ))
    })
}

impl Outcome {
    fn write(
        &self,
        format: Format,
        table: Option<&str>,
        output: &mut dyn std::io::Write,
    ) -> coincide::Result<()> {
        match format {
            Format::Csv => Ok(self.0.analysis().sheet(table)?.write_csv(output)?),
            _ => self.0.analysis().write(format, output),
        }
    }
}

#[pymethods]
impl Outcome {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        Saved::from_json(json).map(Self).map_err(to_python)
    }

    fn sheet<'py>(&self, py: Python<'py>, table: Option<&str>) -> PyResult<(Vec<&str>, Rows<'py>)> {
        let sheet = self.0.analysis().sheet(table).map_err(to_python)?;
        let cell = |cell| match cell {
            Cell::Empty => py.None().into_bound_py_any(py),
            Cell::Count(count) => count.into_bound_py_any(py),
            Cell::Number(number) => number.into_bound_py_any(py),
            Cell::Flag(flag) => flag.into_bound_py_any(py),
            Cell::Text(text) => text.into_bound_py_any(py),
        };
        Ok((
            sheet.columns,
            sheet.rows.map(|row| row.into_iter().map(cell).collect()).collect::<PyResult<_>>()?,
        ))
    }

    fn command(&self) -> &'static str {
        self.0.command()
    }

    fn notes(&self) -> Vec<String> {
        self.0.analysis().notes()
    }

    fn render(&self, py: Python<'_>, name: &str, table: Option<&str>) -> PyResult<String> {
        let format = format(name)?;
        let mut bytes = Vec::new();
        py.detach(|| self.write(format, table, &mut bytes)).map_err(to_python)?;
        Ok(String::from_utf8(bytes)?)
    }

    fn fragment(&self) -> String {
        self.0.analysis().document().to_html_fragment()
    }

    fn save(&self, py: Python<'_>, path: PathBuf, name: Option<&str>, table: Option<&str>) -> PyResult<()> {
        let format = name
            .map_or_else(|| Ok(Format::of_path(&path).map_err(to_python)?.unwrap_or(Format::Text)), format)?;
        py.detach(|| coincide::write_whole(&path, &mut |output| self.write(format, table, output)))
            .map_err(to_python)
    }
}
