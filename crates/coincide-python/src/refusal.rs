//! The exception for bad input.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    coincide._core,
    Refusal,
    PyValueError,
    "Bad input: the message, whether the keywords are at fault, and the readings to choose from as JSON."
);

/// Refuses the keywords of a call.
pub fn refusal(message: String) -> PyErr {
    Refusal::new_err((message, true, "[]"))
}
