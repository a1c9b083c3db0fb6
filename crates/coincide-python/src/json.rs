//! Python's values as a JSON file would hold them.

use coincide::data::widen;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyMapping, PyString};
use serde_json::{Map, Value};

/// Deeper values are refused, since one may contain itself.
const DEEPEST: usize = 32;

pub fn to_json(value: &Bound<'_, PyAny>) -> PyResult<Value> {
    convert(value, 0)
}

/// Tells a list or a record from a single value.
fn is_nested(value: &Bound<'_, PyAny>) -> bool {
    !value.is_instance_of::<PyString>() && !value.is_instance_of::<PyBytes>() && value.try_iter().is_ok()
}

fn convert(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    if depth > DEEPEST {
        return Err(crate::refusal::refusal(format!("a value is nested more than {DEEPEST} deep")));
    }
    if value.is_none() {
        return Ok(Value::Null);
    }
    if let Ok(text) = value.cast::<PyString>() {
        return Ok(text.to_cow()?.into());
    }
    if value.is_instance_of::<PyBool>() {
        return Ok(value.is_truthy()?.into());
    }
    if value.is_instance_of::<PyFloat>() {
        return Ok(number(value.extract()?));
    }
    if value.is_instance_of::<PyInt>() {
        let integer =
            value.extract::<i64>().map(Value::from).or_else(|_| value.extract::<u64>().map(Value::from));
        return Ok(integer.unwrap_or_else(|_| value.to_string().into()));
    }
    if let Ok(record) = value.cast::<PyMapping>() {
        let mut fields = Map::new();
        for item in record.items()? {
            let (key, field): (Bound<'_, PyAny>, Bound<'_, PyAny>) = item.extract()?;
            let key = convert(&key, depth + 1)?;
            fields.insert(
                key.as_str().map_or_else(|| key.to_string(), String::from),
                convert(&field, depth + 1)?,
            );
        }
        return Ok(fields.into());
    }
    match &*value.get_type().name()?.to_cow()? {
        "NAType" | "NaTType" | "MaskedConstant" => Ok(Value::Null),
        "float32" => Ok(number(widen(value.extract()?))),
        "longdouble" => Ok(number(value.extract()?)),
        _ if value.is_instance_of::<PyBytes>() => convert(&value.call_method0("decode")?, depth + 1),
        _ if value.hasattr("__fspath__")? => convert(&value.call_method0("__fspath__")?, depth + 1),
        _ if is_nested(value) => value.try_iter()?.map(|item| convert(&item?, depth + 1)).collect(),
        // A scalar of numpy.
        _ if value.hasattr("ndim")? && value.hasattr("item")? => {
            convert(&value.call_method0("item")?, depth + 1)
        }
        _ => Ok(value.str()?.to_cow()?.into()),
    }
}

/// NaN is a missing value. Infinity stays what it is, to be refused by name.
fn number(number: f64) -> Value {
    if number.is_infinite() { number.to_string().into() } else { number.into() }
}
