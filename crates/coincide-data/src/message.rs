//! Sentences that mention options, which each front end spells in its own way.

use std::fmt;

use serde_json::Value;

/// An option, perhaps with a value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    /// Its name, with hyphens between words.
    pub name: String,
    /// Its value: a text, a number, a flag, a list or a map.
    pub value: Option<Value>,
}

impl Setting {
    /// An option without a value.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), value: None }
    }

    /// An option with a value.
    pub fn new(name: &str, value: impl Into<Value>) -> Self {
        Self { name: name.to_owned(), value: Some(value.into()) }
    }
}

/// How a front end writes options.
pub trait Spelling {
    /// Writes one option.
    fn setting(&self, setting: &Setting) -> String;

    /// Writes options that are to be given together.
    fn settings(&self, settings: &[Setting]) -> String {
        settings.iter().map(|setting| self.setting(setting)).collect::<Vec<_>>().join(", ")
    }
}

/// Writes options as a codebook does. Messages display in this spelling.
#[derive(Debug, Clone, Copy)]
pub struct Plain;

impl Spelling for Plain {
    fn setting(&self, Setting { name, value }: &Setting) -> String {
        match value {
            Some(value) => format!("{name} = {value}"),
            None => format!("`{name}`"),
        }
    }
}

/// A piece of a [`Message`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    /// Words.
    Text(String),
    /// An option.
    Setting(Setting),
}

impl<T: Into<String>> From<T> for Part {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl From<Setting> for Part {
    fn from(setting: Setting) -> Self {
        Self::Setting(setting)
    }
}

/// A problem or a remedy. [`message!`](crate::message!) makes one that mentions options.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message(pub Vec<Part>);

impl Message {
    /// Writes it with a front end's spelling of the options.
    pub fn spelled(&self, spelling: &dyn Spelling) -> String {
        let spell = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting) => spelling.setting(setting),
        };
        self.0.iter().map(spell).collect()
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Self {
        Self(vec![Part::from(text)])
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(&Plain))
    }
}

/// Joins texts and options into a [`Message`]. An option is `[name]` or `[name, value]`.
///
/// ```
/// let remedy = coincide_data::message!("give ", ["level", "interval"], " or ", ["categories"]);
/// assert_eq!(remedy.to_string(), "give level = \"interval\" or `categories`");
/// ```
#[macro_export]
macro_rules! message {
    (@part [$name:expr]) => { $crate::Part::from($crate::Setting::named($name)) };
    (@part [$name:expr, $value:expr]) => { $crate::Part::from($crate::Setting::new($name, $value)) };
    (@part $text:expr) => { $crate::Part::from($text) };
    ($($part:tt),+ $(,)?) => { $crate::Message(vec![$($crate::message!(@part $part)),+]) };
}
