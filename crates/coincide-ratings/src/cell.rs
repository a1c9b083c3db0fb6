//! Rust's values as ids and ratings.

use std::fmt::Write;

use crate::widen;

/// One value in memory.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// No value.
    Missing,
    /// A number other than NaN.
    Number(f64),
    /// A text that is not empty.
    Text(String),
    /// A set of labels. An empty set is an answer.
    Set(Vec<String>),
}

/// A rating: a number, a label, a boolean, or a `Vec` of labels as a set. `None` and NaN are missing.
pub trait Value {
    /// Converts it.
    fn into_cell(self) -> Cell;
}

/// An id: a text, a whole number, or a tuple of those that identify a unit together.
pub trait Key {
    /// Returns each part as text.
    fn into_parts(self) -> Vec<String>;
}

/// Writes a number in its shortest exact form, with an exponent only if it is very large or small.
pub fn format_number(number: f64) -> String {
    let mut text = String::new();
    write_number(&mut text, number);
    text
}

/// Adds [`format_number`]'s text to a string.
pub fn write_number(text: &mut String, number: f64) {
    // Whole numbers, such as ids, are written several times as fast as integers.
    let written = if number != 0.0 && number.abs() < 1e15 && number as i64 as f64 == number {
        write!(text, "{}", number as i64)
    } else if number == 0.0 || (1e-6..1e17).contains(&number.abs()) {
        write!(text, "{number}")
    } else {
        write!(text, "{number:e}")
    };
    written.expect("a string takes any text");
}

fn of_text(text: &str) -> Cell {
    match text.trim() {
        "" => Cell::Missing,
        text => Cell::Text(text.to_owned()),
    }
}

fn of_number(number: f64) -> Cell {
    if number.is_nan() { Cell::Missing } else { Cell::Number(number) }
}

/// A whole number that a float would round stays text.
fn of_integer(integer: i128) -> Cell {
    if integer.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS {
        Cell::Number(integer as f64)
    } else {
        Cell::Text(integer.to_string())
    }
}

macro_rules! cells {
    ($($type:ty),* => $convert:expr) => {$(
        impl Value for $type {
            fn into_cell(self) -> Cell {
                let convert: fn($type) -> Cell = $convert;
                convert(self)
            }
        }

        impl Key for $type {
            fn into_parts(self) -> Vec<String> {
                vec![self.to_string().trim().to_owned()]
            }
        }
    )*};
}

cells!(&str, String, &String => |text| of_text(AsRef::<str>::as_ref(&text)));
cells!(bool, char => |value| of_text(&value.to_string()));
cells!(u8, u16, u32, u64, usize, i8, i16, i32, i64 => |integer| of_integer(integer as i128));
cells!(f32 => |number| of_number(widen(number)));
cells!(f64 => of_number);

impl<V: Value> Value for Option<V> {
    fn into_cell(self) -> Cell {
        self.map_or(Cell::Missing, Value::into_cell)
    }
}

impl<T: AsRef<str>> Value for Vec<T> {
    fn into_cell(self) -> Cell {
        Cell::Set(self.iter().map(|label| label.as_ref().trim().to_owned()).collect())
    }
}

impl<A: Key, B: Key> Key for (A, B) {
    fn into_parts(self) -> Vec<String> {
        [self.0.into_parts(), self.1.into_parts()].concat()
    }
}

impl<A: Key, B: Key, C: Key> Key for (A, B, C) {
    fn into_parts(self) -> Vec<String> {
        ((self.0, self.1), self.2).into_parts()
    }
}
