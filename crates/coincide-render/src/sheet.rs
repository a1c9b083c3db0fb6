//! A tidy table at full precision, and its CSV.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io;

/// Other sizes would be mostly zeros.
const WITHOUT_EXPONENT: std::ops::Range<f64> = 1e-5..1e16;

/// One value of a [`Sheet`].
#[derive(Debug, Clone, PartialEq)]
pub enum Cell<'a> {
    /// An absent value.
    Empty,
    /// A count.
    Count(u64),
    /// A finite number.
    Number(f64),
    /// A truth value.
    Flag(bool),
    /// Text.
    Text(Cow<'a, str>),
}

macro_rules! cells {
    ($($type:ty => $cell:expr),* $(,)?) => {$(
        impl<'a> From<$type> for Cell<'a> {
            fn from(value: $type) -> Self {
                $cell(value)
            }
        }
    )*};
}

cells! {
    u64 => Self::Count,
    f64 => Self::Number,
    bool => Self::Flag,
    &'a str => |text: &'a str| Self::Text(text.into()),
    &'a String => |text: &'a String| Self::Text(text.into()),
    String => |text: String| Self::Text(text.into()),
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// Named columns, and rows that are made as they are read.
pub struct Sheet<'a> {
    /// The names of the columns.
    pub columns: Vec<&'a str>,
    /// The rows.
    pub rows: Box<dyn Iterator<Item = Vec<Cell<'a>>> + 'a>,
}

impl std::fmt::Debug for Sheet<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sheet").field("columns", &self.columns).finish_non_exhaustive()
    }
}

impl<'a> Sheet<'a> {
    /// Takes rows with a cell for each column.
    pub fn new(columns: Vec<&'a str>, rows: impl Iterator<Item = Vec<Cell<'a>>> + 'a) -> Self {
        Self { columns, rows: Box::new(rows) }
    }

    /// Writes CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_csv(self, output: impl io::Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(output);
        let as_io = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        writer.write_record(&self.columns).map_err(as_io)?;
        let mut buffer = String::new();
        for row in self.rows {
            for cell in &row {
                writer.write_field(field(cell, &mut buffer).map_err(io::Error::other)?).map_err(as_io)?;
            }
            writer.write_record(None::<&[u8]>).map_err(as_io)?;
        }
        writer.flush()
    }
}

/// Returns a cell's text, in `buffer` unless the cell holds it already.
fn field<'a>(cell: &'a Cell<'_>, buffer: &'a mut String) -> Result<&'a str, std::fmt::Error> {
    buffer.clear();
    match *cell {
        Cell::Empty => {}
        Cell::Text(ref text) if is_formula(text) => write!(buffer, "'{text}")?,
        Cell::Text(ref text) => return Ok(text),
        Cell::Flag(flag) => write!(buffer, "{flag}")?,
        Cell::Count(count) => write!(buffer, "{count}")?,
        // An integer is written sooner than a float, and has no negative zero.
        Cell::Number(number) if f64::from(number as i32) == number => write!(buffer, "{}", number as i32)?,
        Cell::Number(number) if WITHOUT_EXPONENT.contains(&number.abs()) => write!(buffer, "{number}")?,
        Cell::Number(number) => write!(buffer, "{number:e}")?,
    }
    Ok(buffer)
}

fn is_formula(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !text.parse::<f64>().is_ok_and(f64::is_finite)
}
