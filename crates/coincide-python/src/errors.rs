//! The library's errors as Python's exceptions.

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use serde_json::Value;

use crate::keywords;
use crate::refusal::{Refusal, refusal};

/// Returns the answers to an error's question, each as keywords.
pub fn readings(error: &coincide::data::Error) -> Vec<Value> {
    let answers = error.question().into_iter().flat_map(|question| &question.answers);
    answers.map(|answer| keywords::keywords(answer.options.settings())).collect()
}

pub fn to_python(error: impl Into<coincide::Error>) -> PyErr {
    let error = error.into();
    let message = error.spelled(&keywords::Keywords);
    match error {
        coincide::Error::Write(error) => error.into(),
        coincide::Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        coincide::Error::Usage { .. } => refusal(message),
        coincide::Error::Data(error) => {
            Refusal::new_err((message, false, Value::from(readings(&error)).to_string()))
        }
        _ => Refusal::new_err((message, false, "[]")),
    }
}
