//! From a call to one request of the library.

use std::io::Cursor;
use std::path::PathBuf;

use coincide::data::{Number, Reader, Table};
use coincide::render::Terminal;
use coincide::{Ci, Command, Dataset, Job, Request, Saved, Source};
use numpy::{Element, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

use crate::columns::{self, Series};
use crate::errors::{readings, to_python};
use crate::json::to_json;
use crate::keywords::{self, Keywords};
use crate::outcome::Outcome;
use crate::refusal::refusal;
use crate::work::{self, BRIEF_CELLS};

enum Input {
    Sources(Vec<Source<'static>>),
    Table(Table),
    Read(Dataset),
}

fn request(command: &str, kind: &str, keywords: &Bound<'_, PyDict>) -> PyResult<Request> {
    let command: Command =
        command.parse().map_err(|_| refusal(format!("there is no command {command:?}")))?;
    Request::new(command, keywords::options(command, keywords)?, kind != "nothing").map_err(to_python)
}

/// Runs a command on `data`, which `kind` describes. Returns the result, and what falls short of `require`.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    command: &str,
    kind: &str,
    data: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
    threads: Option<u16>,
) -> PyResult<(Outcome, Vec<String>)> {
    let mut request = request(command, kind, keywords)?;
    let (cells, input) = match kind {
        "array" => match (data.extract(), data.extract()) {
            (Ok(array), _) => read_array::<f64>(py, &array, &request, threads)?,
            (_, Ok(array)) => read_array::<f32>(py, &array, &request, threads)?,
            _ => read_array::<i64>(py, &data.extract()?, &request, threads)?,
        },
        _ => Input::new(kind, data, threads)?,
    };
    let resamples = request.options.ci.iter().any(|ci| !matches!(ci, Ci::Auto | Ci::None | Ci::Wald));
    let is_brief =
        cells <= BRIEF_CELLS && !resamples && matches!(request.job, Job::Alpha { .. } | Job::Estimate);
    let outcome = if is_brief {
        work::briefly(|| input.analyse(&request))
    } else {
        work::patiently(py, &*work::pool(threads)?, move |progress| {
            request.options.progress = Some(progress);
            input.analyse(&request)
        })?
    };
    let (result, shortfalls) = outcome.map_err(to_python)?;
    Ok((Outcome(result), shortfalls))
}

/// Returns as JSON how `data` is read: the text to show, the columns, and the options or the readings.
#[pyfunction]
pub fn inspect(
    py: Python<'_>,
    kind: &str,
    data: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<String> {
    let request = request("inspect", kind, keywords)?;
    let (_, input) = Input::new(kind, data, None)?;
    let inspect = move |_| Ok::<_, coincide::Error>(input.reader(&request)?.inspect(&request.reading)?);
    let inspection = work::patiently(py, &*work::pool(None)?, inspect)?.map_err(to_python)?;
    let (document, ending) = coincide::inspect::show(&inspection, &Keywords);
    let columns = inspection.columns.iter().map(|column| {
        let (role, reason) = coincide::inspect::explain(&column.role);
        json!({"name": column.name, "role": role, "reason": reason, "examples": column.examples})
    });
    let whole = json!({
        "text": format!("{}\n{ending}", document.to_text(Terminal::default())),
        "columns": columns.collect::<Vec<_>>(),
        "options": inspection.outcome.as_ref().ok().map(|found| keywords::keywords(found.options.settings())),
        "readings": inspection.outcome.as_ref().err().map(readings).unwrap_or_default(),
    });
    Ok(whole.to_string())
}

fn read_array<T: Element + Number>(
    py: Python<'_>,
    array: &PyReadonlyArray2<'_, T>,
    request: &Request,
    threads: Option<u16>,
) -> PyResult<(usize, Input)> {
    let array = array.as_array();
    let dataset = work::reading(py, array.len(), threads, || Dataset::from_array(array, &request.reading))?;
    Ok((array.len(), Input::Read(dataset.map_err(to_python)?)))
}

impl Input {
    /// Returns the number of cells too, as far as it is known.
    fn new(kind: &str, data: &Bound<'_, PyAny>, threads: Option<u16>) -> PyResult<(usize, Self)> {
        let of_table = |table: Table| (table.cells(), Self::Table(table));
        let of_sources = |sources| (usize::MAX, Self::Sources(sources));
        Ok(match kind {
            "nothing" => of_sources(Vec::new()),
            "paths" => of_sources(data.extract::<Vec<PathBuf>>()?.into_iter().map(Source::path).collect()),
            "bytes" => {
                let (name, bytes): (String, Vec<u8>) = data.extract()?;
                of_sources(vec![Source::reader(name, Cursor::new(bytes))])
            }
            "document" => of_table(Table::from_document(&to_json(data)?).map_err(to_python)?),
            _ => {
                let series: Vec<Series<'_>> = data.extract()?;
                of_table(columns::table(data.py(), &series, kind == "columns", threads)?)
            }
        })
    }

    fn reader(self, request: &Request) -> coincide::Result<Reader<'static>> {
        match self {
            Self::Table(table) => Ok(table.into()),
            Self::Sources(sources) => request.reader(sources),
            Self::Read(_) => request.reader(Vec::new()),
        }
    }

    fn analyse(self, request: &Request) -> coincide::Result<(Saved, Vec<String>)> {
        let ratings = match self {
            _ if !request.job.reads() => None,
            Self::Read(dataset) => Some(dataset),
            input => Some(request.read(&mut input.reader(request)?)?),
        };
        let result = request.run(ratings.as_ref())?;
        let shortfalls = request.shortfalls(&result)?;
        Ok((result, shortfalls))
    }
}
