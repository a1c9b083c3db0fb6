//! Options as they are typed in a shell.

use coincide::data::{Setting, Spelling};
use serde_json::Value;

pub struct Shell;

impl Spelling for Shell {
    fn setting(&self, Setting { name, value }: &Setting) -> String {
        let texts: Vec<String> = match value {
            None | Some(Value::Bool(true)) => return format!("--{name}"),
            Some(Value::Object(pairs)) => {
                pairs.iter().map(|(from, to)| format!("{from}={}", text(to))).collect()
            }
            Some(Value::Array(conditions)) if name == "where" => conditions.iter().map(text).collect(),
            Some(Value::Array(items)) => vec![list(items)],
            Some(value) => vec![text(value)],
        };
        let spell = |text: &String| match text.as_str() {
            "" => format!("--{name}="),
            _ if text.starts_with('-') => format!("--{name}={}", word(text)),
            _ => format!("--{name} {}", word(text)),
        };
        texts.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    fn settings(&self, settings: &[Setting]) -> String {
        settings.iter().map(|setting| self.setting(setting)).collect::<Vec<_>>().join(" ")
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn list(items: &[Value]) -> String {
    let field = |item: &Value| match text(item) {
        text if text.is_empty() || text.contains([',', '"', '\n', '\r']) => {
            format!("\"{}\"", text.replace('"', "\"\""))
        }
        text => text,
    };
    items.iter().map(field).collect::<Vec<_>>().join(",")
}

/// Quotes a text unless every shell takes it as it is.
fn word(text: &str) -> String {
    if text.chars().all(|letter| letter.is_alphanumeric() || "-_.,:/+=".contains(letter)) {
        text.to_owned()
    } else {
        shlex::Quoter::new().allow_nul(true).quote(text).unwrap_or_default().into_owned()
    }
}
