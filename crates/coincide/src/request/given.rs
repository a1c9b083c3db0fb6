//! Options by their names, as a front end hands them over, on their way into their types.

use coincide_data::{message, typed};
use serde_json::{Map, Value};

use super::declarations::{Declaration, Group, Shape};
use crate::Result;
use crate::error::usage;

/// The options that have not been taken yet.
pub(super) struct Given(pub Map<String, Value>);

impl Given {
    /// Takes the options that are a type's fields.
    pub fn take<T: Group>(&mut self) -> Result<T> {
        let mut fields = Map::new();
        for option in T::declarations() {
            if let Some(value) = self.0.remove(&option.name) {
                fields.insert(option.name.replace('-', T::JOINT), lenient(option, value)?);
            }
        }
        typed(fields).map_err(|error| usage(error.problem().clone(), "correct it, or leave it out"))
    }

    /// Takes an option only if it is one whole number. One rater or one category would be no use as a name.
    pub fn take_count(&mut self, name: &str) -> Option<u32> {
        let value = match self.0.get(name)? {
            Value::Array(values) if values.len() == 1 => &values[0],
            value => value,
        };
        let count = text(value).parse().ok()?;
        self.0.remove(name);
        Some(count)
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Takes a value as people write it: one name for a list, a number for a name, texts for a map.
fn lenient(option: &Declaration, value: Value) -> Result<Value> {
    let items = |value: Value| if let Value::Array(items) = value { items } else { vec![value] };
    Ok(match (option.name.as_str(), &option.shape, value) {
        ("coefficient" | "ci", _, Value::String(list)) => list.split(',').map(str::trim).collect(),
        ("candidate", _, names) => items(names).iter().map(text).collect(),
        ("sweep", _, Value::Object(lists)) => {
            let list = |(name, values)| {
                format!("{name}={}", items(values).iter().map(text).collect::<Vec<_>>().join(","))
            };
            lists.into_iter().map(list).collect::<Vec<_>>().join(" ").into()
        }
        ("recode", _, pairs @ (Value::Array(_) | Value::String(_))) => {
            let mut map = Map::new();
            for pair in items(pairs).iter().map(text) {
                let Some((from, to)) = pair.rsplit_once('=') else {
                    return Err(usage(
                        message!(["recode"], (format!(" cannot be {pair:?}"))),
                        "write FROM=TO",
                    ));
                };
                map.insert(from.into(), to.into());
            }
            map.into()
        }
        (_, Shape::List(_), value) => items(value).into(),
        (_, _, value) => value,
    })
}
