//! The compiled part of the Python package. It converts values and waits; the statistics and the
//! rules of input are the library's.

mod buffers;
mod columns;
mod errors;
mod json;
mod keywords;
mod outcome;
mod refusal;
mod request;
mod work;

use coincide::Command;
use pyo3::prelude::*;
use serde_json::Value;

/// Large arrays cost the system's allocator a third of the time in page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Returns each command's options as JSON.
#[pyfunction]
fn declarations() -> String {
    let options = |command: Command| (command.to_string(), serde_json::json!(command.options()));
    Command::all().map(options).collect::<Value>().to_string()
}

/// Returns the name and description of each built-in example.
#[pyfunction]
fn examples() -> Vec<(&'static str, &'static str)> {
    coincide::Example::ALL.iter().map(|example| (example.name, example.about)).collect()
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // The extension has its own copy of the standard library, so no other module's hook changes.
    coincide::data::quiet_parser_panics();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Refusal", module.py().get_type::<refusal::Refusal>())?;
    module.add_class::<outcome::Outcome>()?;
    module.add_function(wrap_pyfunction!(request::run, module)?)?;
    module.add_function(wrap_pyfunction!(request::inspect, module)?)?;
    module.add_function(wrap_pyfunction!(declarations, module)?)?;
    module.add_function(wrap_pyfunction!(examples, module)?)
}
