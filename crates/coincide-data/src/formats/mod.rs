//! From bytes to a table. The format is told by the content, not by the file's name.

#[cfg(any(feature = "csv", feature = "json"))]
mod decode;
#[cfg(feature = "csv")]
mod delimited;
mod foreign;
#[cfg(feature = "parquet")]
mod frame_metadata;
#[cfg(feature = "csv")]
mod grid;
#[cfg(feature = "json")]
mod json;
#[cfg(feature = "json")]
mod label_studio;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "csv")]
mod separators;
#[cfg(feature = "workbook")]
mod sheet_metadata;
mod source;
#[cfg(feature = "workbook")]
mod workbook;

use std::io::{Cursor, Read};

pub use foreign::quiet_parser_panics;
pub use source::Source;

use crate::{Error, ErrorKind, Note, ReadOptions, Result, Table, limits, message};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Delimited,
    Workbook,
    LabelStudio,
    /// JSON, Parquet or a table in memory, whose columns come with their names.
    Records,
}

/// One table that a format found.
#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub format: Format,
    pub table: Table,
    pub notes: Vec<Note>,
    /// The sheet, where each is read as if it were a file.
    pub sheet: Option<String>,
}

impl Part {
    pub fn new(format: Format, table: Table) -> Self {
        Self { format, table, notes: Vec::new(), sheet: None }
    }
}

fn parse(mut stream: Box<dyn Read + Send + '_>, options: &ReadOptions, unpacked: bool) -> Result<Vec<Part>> {
    let mut magic = Vec::new();
    stream.by_ref().take(16).read_to_end(&mut magic)?;
    let stream = Cursor::new(magic.clone()).chain(stream);
    let unread = |format: &str| {
        Err(Error::new(ErrorKind::Format, format!("this is {format} file, which is not read"))
            .help(message!("export it as CSV, and declare its missing codes with ", ["missing"])))
    };
    let is_gzip = magic.starts_with(&[0x1f, 0x8b]) && !unpacked;
    let is_workbook = matches!(magic[..], [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..]);
    let is_parquet = matches!(magic[..], [b'P', b'A', b'R', b'1', 0..32, ..]);
    match magic[..] {
        #[cfg(feature = "gzip")]
        _ if is_gzip => parse(Box::new(Unpacked::new(stream)), options, true),
        #[cfg(feature = "workbook")]
        _ if is_workbook => workbook::parse(&whole(stream)?, options),
        #[cfg(feature = "parquet")]
        _ if is_parquet => Ok(vec![Part::new(Format::Records, parquet::parse(whole(stream)?)?)]),
        _ if is_gzip => Err(lacks("gzip")),
        _ if is_workbook => Err(lacks("workbook")),
        _ if is_parquet => Err(lacks("parquet")),
        [b'$', b'F', b'L', b'2' | b'3', ..] => unread("an SPSS"),
        [102..=115, 1 | 2, 1, ..] => unread("a Stata"),
        _ if magic.starts_with(b"<stata_dta>") => unread("a Stata"),
        #[cfg(any(feature = "csv", feature = "json"))]
        _ => parse_text(decode::Text::new(stream, options.encoding.as_deref())?, options),
        #[cfg(not(any(feature = "csv", feature = "json")))]
        _ => Err(lacks("csv")),
    }
}

#[cfg(any(feature = "csv", feature = "json"))]
fn parse_text(mut text: decode::Text<impl Read + Send>, options: &ReadOptions) -> Result<Vec<Part>> {
    text.fill()?;
    let start = text.buffer.trim_start();
    let after = |bracket| start.strip_prefix(bracket).map(str::trim_start);
    let is_json = after('{').is_some_and(|rest| rest.starts_with(['"', '}']))
        || after('[').is_some_and(|rest| rest.starts_with(['{', '[', ']']));
    match is_json {
        #[cfg(feature = "json")]
        true => Ok(vec![json::parse(&text.rest()?, options)?]),
        #[cfg(feature = "csv")]
        false => Ok(vec![Part::new(Format::Delimited, delimited::parse(text, options)?)]),
        #[allow(unreachable_patterns, reason = "it is reached when one of the two features is off")]
        _ => Err(lacks(if is_json { "json" } else { "csv" })),
    }
}

fn lacks(feature: &str) -> Error {
    Error::new(ErrorKind::Format, "this build cannot read the file's format")
        .help(format!("enable the feature {feature:?} of coincide or coincide-data"))
}

fn whole(stream: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(limits::WHOLE_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_whole(bytes.len() as u64).map(|()| bytes)
}

fn check_whole(bytes: u64) -> Result<()> {
    limits::check("bytes in a JSON, Parquet or workbook file", bytes, limits::WHOLE_FILE_BYTES)
}

fn check_unpacked(unpacked: u64, packed: u64) -> Result<()> {
    let limit = packed.saturating_mul(limits::UNPACK_RATIO).max(limits::FREELY_UNPACKED_BYTES);
    limits::check("unpacked bytes for a compressed file of this size", unpacked, limit)
        .map_err(|error| error.help("if the file is sound, unpack it or save it as CSV first"))
}

/// A gzip stream that stops when it unpacks to far more than it holds.
#[cfg(feature = "gzip")]
struct Unpacked<R> {
    decoder: flate2::read::MultiGzDecoder<std::io::Take<R>>,
    produced: u64,
}

#[cfg(feature = "gzip")]
impl<R: Read> Unpacked<R> {
    fn new(stream: R) -> Self {
        Self { decoder: flate2::read::MultiGzDecoder::new(stream.take(u64::MAX)), produced: 0 }
    }
}

#[cfg(feature = "gzip")]
impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count =
            self.decoder.read(buffer).map_err(|error| std::io::Error::other(damaged("gzip", error)))?;
        self.produced += count as u64;
        check_unpacked(self.produced, u64::MAX - self.decoder.get_ref().limit())
            .map_err(std::io::Error::other)?;
        Ok(count)
    }
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Format, format!("cannot read it as {format}: {cause}"))
        .help("the file may be damaged or cut short; save or export it again")
}

/// Counts line ends of any kind.
fn line_breaks(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let ends = bytes.iter().filter(|&&byte| byte == b'\n' || byte == b'\r').count();
    let has_return = bytes.contains(&b'\r');
    let pairs = if has_return { text.matches("\r\n").count() } else { 0 };
    (ends - pairs) as u32
}
