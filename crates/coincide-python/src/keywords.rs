//! Options as keyword arguments, in both directions.

use coincide::Command;
use coincide::data::{Setting, Spelling};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::{Map, Value};

use crate::json::to_json;
use crate::refusal::refusal;

/// Converts a call's keywords. One that is `None` counts as not given.
pub fn options(command: Command, keywords: &Bound<'_, PyDict>) -> PyResult<Map<String, Value>> {
    let declared = command.options();
    let mut options = Map::new();
    for (key, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
        let key: String = key.extract()?;
        let name = key.replace('_', "-");
        if !declared.iter().any(|option| option.name == name) {
            return Err(PyTypeError::new_err(format!(
                "{command}() got an unexpected keyword argument '{key}'"
            )));
        }
        let json = to_json(&value)?;
        if json.is_null() {
            return Err(refusal(format!("{key}= cannot be {value:?}")));
        }
        options.insert(name, json);
    }
    Ok(options)
}

/// Returns options as a dictionary of keywords.
pub fn keywords(settings: Vec<Setting>) -> Value {
    settings
        .into_iter()
        .map(|Setting { name, value }| (name.replace('-', "_"), value.unwrap_or_default()))
        .collect()
}

/// Spells options as a call does.
pub struct Keywords;

impl Spelling for Keywords {
    fn setting(&self, Setting { name, value }: &Setting) -> String {
        // Python reads JSON's texts, numbers, lists and maps as they are.
        let literal = match value {
            None => String::new(),
            Some(Value::Bool(true)) => "True".into(),
            Some(Value::Bool(false)) => "False".into(),
            Some(value) => value.to_string(),
        };
        format!("{}={literal}", name.replace('-', "_"))
    }
}
