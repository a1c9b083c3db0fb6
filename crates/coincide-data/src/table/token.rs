//! What one cell holds.

use std::borrow::Cow;

use super::list;
use crate::format_number;

/// The token of an empty cell.
pub(crate) const EMPTY: u32 = 0;
/// The token of a cell that is not there at all, such as a key that a JSON record lacks.
pub(crate) const ABSENT: u32 = 1;
/// Starts a token that is a formula whose result the workbook does not hold.
pub(crate) const UNCOMPUTED: char = '\u{1e}';

/// Stands for a text that has no token yet.
pub(crate) const UNKNOWN: u32 = u32::MAX;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Token<'a> {
    Text(&'a str),
    Number(f64),
}

impl<'a> Token<'a> {
    /// Returns it as a column would store it as text: a list stays encoded.
    pub fn raw(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Number(_) => self.text(),
        }
    }

    /// Returns it for people to read.
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => list::shown(text),
            Self::Number(number) => format_number(number).into(),
        }
    }
}
