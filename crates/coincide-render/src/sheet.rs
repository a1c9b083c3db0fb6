//! A tidy table at full precision, and its CSV.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io;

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
        let mut field = String::new();
        for row in self.rows {
            for cell in row {
                field.clear();
                let written = match cell {
                    Cell::Empty => Ok(()),
                    Cell::Count(count) => write!(field, "{count}"),
                    Cell::Flag(flag) => write!(field, "{flag}"),
                    Cell::Number(number) if number == 0.0 || (1e-5..1e16).contains(&number.abs()) => {
                        write!(field, "{}", number + 0.0)
                    }
                    Cell::Number(number) => write!(field, "{number:e}"),
                    Cell::Text(text) => write!(field, "{}{text}", if is_formula(&text) { "'" } else { "" }),
                };
                written.map_err(io::Error::other)?;
                writer.write_field(&field).map_err(as_io)?;
            }
            writer.write_record(None::<&[u8]>).map_err(as_io)?;
        }
        writer.flush()
    }
}

fn is_formula(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !text.parse::<f64>().is_ok_and(f64::is_finite)
}
