//! Options as people type them in a codebook or a call: with or without quotes, alone or in a list.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::format_number;

fn word<E: Error>(value: Value) -> Result<String, E> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(number) if number.is_f64() => {
            Ok(number.as_f64().map(format_number).unwrap_or_default())
        }
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        Value::Null => Ok(String::new()),
        Value::Array(_) | Value::Object(_) => Err(E::custom("expected text or a number")),
    }
}

fn words<E: Error>(value: Value) -> Result<Vec<String>, E> {
    match value {
        Value::Array(values) => values.into_iter().map(word).collect(),
        value => Ok(vec![word(value)?]),
    }
}

pub(crate) fn one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Option::<Value>::deserialize(deserializer)?.map(word).transpose()
}

pub(crate) fn many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<String>>, D::Error> {
    Option::<Value>::deserialize(deserializer)?.map(words).transpose()
}

/// Takes an empty list for the set without labels.
pub(crate) fn blank<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Option::<Value>::deserialize(deserializer)? {
        Some(Value::Array(members)) if members.is_empty() => Ok(Some("[]".into())),
        value => value.map(word).transpose(),
    }
}

/// Takes a map for conditions of equality.
pub(crate) fn conditions<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    match Option::<Value>::deserialize(deserializer)? {
        Some(Value::Object(map)) => {
            let conditions = map.into_iter().map(|(column, value)| Ok(format!("{column}={}", word(value)?)));
            conditions.collect::<Result<_, _>>().map(Some)
        }
        value => value.map(words).transpose(),
    }
}

pub(crate) fn map<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, String>, D::Error> {
    let pairs = BTreeMap::<String, Value>::deserialize(deserializer)?;
    pairs.into_iter().map(|(from, to)| Ok((from, word(to)?))).collect()
}
