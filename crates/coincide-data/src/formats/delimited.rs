//! Delimited text, parsed in parallel a block at a time.

use std::io::Read;

use csv_core::{ReadRecordResult, ReaderBuilder};
use memchr::{memchr, memchr2, memrchr};
use rayon::prelude::*;

use super::decode::Text;
use super::grid::Grid;
use super::line_breaks;
use crate::table::EMPTY;
use crate::text::quoted;
use crate::{Answer, Doubt, Error, ErrorKind, Quotes, ReadOptions, Result, Table, limits, message};

/// The text that one thread parses at a time.
const PIECE_BYTES: usize = 128 << 10;

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: u8,
    quotes: Option<Quotes>,
}

pub(super) fn parse(mut text: Text<impl Read + Send>, options: &ReadOptions) -> Result<Table> {
    let announced = take_sep_line(&mut text);
    let stated = options.delimiter.as_deref().map(named).transpose()?.or(announced);
    let delimiter = stated.unwrap_or_else(|| detect(&text.buffer, options.quotes));
    let dialect = Dialect { delimiter, quotes: options.quotes };
    let mut table = Table { delimiter: Some(delimiter), ..Table::default() };
    loop {
        if text.ended && !text.buffer.is_empty() && !text.buffer.ends_with('\n') {
            text.buffer.push('\n');
        }
        let block = std::mem::take(&mut text.buffer);
        let mut lines = text.lines;
        let mut parse = || parse_block(&block, dialect, &mut table, &mut lines);
        let consumed = if text.ended { parse() } else { rayon::join(parse, || text.read_ahead()).0 }?;
        (text.buffer, text.lines) = (block, lines);
        text.buffer.drain(..consumed);
        let too_long = limits::check("bytes in one row", text.buffer.len() as u64, limits::ROW_BYTES);
        if (text.ended || too_long.is_err()) && text.buffer.contains('"') {
            return Err(unclosed().on_line(text.lines + 1));
        }
        too_long.map_err(|error| error.on_line(text.lines + 1))?;
        if text.ended {
            return Ok(table);
        }
        text.fill()?;
    }
}

/// Parses the whole rows of a block onto `table`, and returns how many bytes they took.
///
/// The block is cut at line ends in the hope that none is inside quotes. A piece that ends in an
/// open quote shows the hope to be false, and all that follows is parsed again as one piece.
fn parse_block(block: &str, dialect: Dialect, table: &mut Table, lines: &mut u32) -> Result<usize> {
    let mut cuts = vec![0];
    let start = if table.rows == 0 { PIECE_BYTES / 8 } else { PIECE_BYTES };
    for end in (start..block.len()).step_by(PIECE_BYTES).chain([block.len()]) {
        let from = end.saturating_sub(PIECE_BYTES + 1);
        let piece = &block.as_bytes()[from..end];
        // A final carriage return may be half of a line end.
        cuts.extend(
            memrchr(b'\n', piece).or_else(|| memrchr(b'\r', piece.split_last()?.1)).map(|at| from + at + 1),
        );
    }
    cuts.dedup();
    let mut consumed = 0;
    let last = cuts[cuts.len() - 1];
    // The first piece goes alone, so that the others find the columns and their usual tokens.
    let first = if table.rows == 0 { cuts.len().min(2) } else { 1 };
    for cuts in [&cuts[..first], &cuts[first - 1..]] {
        let split = |cut: &[usize]| {
            let text = &block[cut[0]..cut[1]];
            let has_plain_quotes = dialect.quotes == Some(Quotes::None) && text.contains('"');
            let grid =
                if has_plain_quotes { None } else { Grid::split(text, dialect.delimiter, &table.columns) };
            grid.ok_or_else(|| Box::new(Piece::parse(text, dialect)))
        };
        let pieces: Vec<_> = cuts.par_windows(2).map(split).collect();
        let mut grids = Vec::new();
        for (piece, &end) in pieces.into_iter().zip(&cuts[1..]) {
            match piece {
                Ok(grid) => {
                    grids.push(grid);
                    consumed = end;
                }
                Err(piece) => {
                    add_grids(table, &std::mem::take(&mut grids), lines)?;
                    consumed += add_piece(table, *piece, lines)?;
                }
            }
            if consumed < end {
                return Ok(consumed + add_piece(table, Piece::parse(&block[consumed..last], dialect), lines)?);
            }
        }
        add_grids(table, &grids, lines)?;
    }
    Ok(consumed)
}

fn add_piece(table: &mut Table, piece: Result<Piece>, lines: &mut u32) -> Result<usize> {
    let piece = piece.map_err(|error| {
        let line = *lines + error.place().line.unwrap_or(1);
        error.on_line(line)
    })?;
    table.append(&piece.table, *lines)?;
    *lines += piece.lines;
    Ok(piece.consumed)
}

fn add_grids(table: &mut Table, grids: &[Grid<'_>], lines: &mut u32) -> Result<()> {
    let Some(width) = grids.first().map(Grid::width) else { return Ok(()) };
    let rows: usize = grids.iter().map(Grid::rows).sum();
    table.origin.set_line(table.rows, *lines + 1);
    table.origin.widths.set(table.rows, width);
    (table.rows, *lines) = (table.rows + rows, *lines + rows as u32);
    Table::check_size(table.rows, table.columns.len())?;
    // A piece before these may have added columns.
    table.columns[width..].iter_mut().for_each(|column| column.pad(table.rows, EMPTY));
    let add = |(index, column): (usize, &mut _)| grids.iter().try_for_each(|grid| grid.add_to(column, index));
    table.columns[..width].par_iter_mut().enumerate().try_for_each(add)
}

#[derive(Default)]
struct Piece {
    table: Table,
    consumed: usize,
    lines: u32,
}

impl Piece {
    fn parse(text: &str, dialect: Dialect) -> Result<Self> {
        let delimiter = dialect.delimiter;
        let mut piece = Self::default();
        let mut quoted_rows = None;
        let mut next_quote = match dialect.quotes {
            Some(Quotes::None) => usize::MAX,
            _ => memchr(b'"', text.as_bytes()).unwrap_or(usize::MAX),
        };
        while let Some(length) = memchr2(b'\n', b'\r', &text.as_bytes()[piece.consumed..]) {
            let rest = &text[piece.consumed..];
            let line = piece.lines + 1;
            let mut taken = length + 1;
            let pushed = if piece.consumed + length < next_quote {
                piece.lines += 1;
                piece.push_plain(&rest[..length], delimiter)
            } else {
                let parser = quoted_rows.get_or_insert_with(|| QuotedRows::new(dialect));
                let Some((length, fields)) = parser.read(rest).map_err(|error| error.on_line(line))? else {
                    break;
                };
                taken = length;
                piece.lines += line_breaks(&rest[..taken]);
                next_quote = memchr(b'"', &rest.as_bytes()[taken..])
                    .map_or(usize::MAX, |at| piece.consumed + taken + at);
                piece.push_row(fields.filter(|field| delimiter != b' ' || !field.is_empty()))
            };
            pushed.map_err(|error| error.on_line(line))?;
            piece.table.origin.set_line(piece.table.rows - 1, line);
            piece.consumed += taken + usize::from(rest.as_bytes()[taken - 1..].starts_with(b"\r\n"));
        }
        Ok(piece)
    }

    /// A line without quotes needs no parser.
    #[inline]
    fn push_plain(&mut self, line: &str, delimiter: u8) -> Result<()> {
        if delimiter == b' ' {
            return self.push_row(line.split_ascii_whitespace());
        }
        let mut start = 0;
        self.push_row(line.as_bytes().split(|&byte| byte == delimiter).map(|field| {
            start += field.len() + 1;
            &line[start - field.len() - 1..start - 1]
        }))
    }

    #[inline]
    fn push_row<'a>(&mut self, fields: impl Iterator<Item = &'a str>) -> Result<()> {
        let table = &mut self.table;
        let mut width = 0;
        for field in fields {
            if width == table.columns.len() {
                table.widen(width + 1, EMPTY)?;
            }
            table.columns[width].push_text(field);
            width += 1;
        }
        table.origin.widths.set(table.rows, width);
        table.rows += 1;
        if width < table.columns.len() {
            Table::check_size(table.rows, table.columns.len())?;
            table.columns[width..].iter_mut().for_each(|column| column.pad(table.rows, EMPTY));
        }
        Ok(())
    }
}

struct QuotedRows {
    dialect: Dialect,
    reader: csv_core::Reader,
    output: Vec<u8>,
    ends: Vec<usize>,
}

impl QuotedRows {
    fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            reader: ReaderBuilder::new().delimiter(dialect.delimiter).build(),
            output: vec![0; 1024],
            ends: vec![0; 64],
        }
    }

    /// Returns the length and fields of the first row, or `None` if the text ends inside its quotes.
    fn read(&mut self, text: &str) -> Result<Option<(usize, impl Iterator<Item = &str> + use<'_>)>> {
        let mut taken = 0;
        let mut written = 0;
        let mut fields = 0;
        self.reader.reset();
        loop {
            let (result, input, output, ends) = self.reader.read_record(
                &text.as_bytes()[taken..],
                &mut self.output[written..],
                &mut self.ends[fields..],
            );
            (taken, written, fields) = (taken + input, written + output, fields + ends);
            match result {
                ReadRecordResult::Record => break,
                _ if taken == text.len() => return Ok(None),
                ReadRecordResult::OutputFull => self.output.resize(2 * self.output.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                _ => return Ok(None),
            }
        }
        let output = std::str::from_utf8(&self.output[..written]).map_err(|_| unclosed())?;
        let fields = self.ends[..fields]
            .iter()
            .scan(0, |start, &end| Some(&output[std::mem::replace(start, end)..end]));
        // The parser lets a later row's quote close a stray one, which swallows the rows between.
        let swallowed = |field: &str| {
            let is_enclosed = || text[..taken].contains(&format!("\"{}\"", field.replace('"', "\"\"")));
            // Most writers of tabs quote nothing, and no typed text holds both tabs and line breaks.
            let holds_rows =
                self.dialect.delimiter == b'\t' && self.dialect.quotes.is_none() && field.contains('\t');
            field.contains(['\n', '\r']) && (holds_rows || !is_enclosed())
        };
        if memchr2(b'\n', b'\r', output.as_bytes()).is_some() && fields.clone().any(swallowed) {
            return Err(unclosed());
        }
        Ok(Some((taken, fields)))
    }
}

fn unclosed() -> Error {
    let answer = |meaning, quotes| {
        Answer::new(meaning, ReadOptions { quotes: Some(quotes), ..ReadOptions::default() })
    };
    let answers =
        [answer("quotes are plain text", Quotes::None), answer("one field spans lines", Quotes::Standard)];
    Error::ask(Doubt::UnclosedQuote, answers)
        .help("close it, or put the whole field in quotes and double each quote inside it")
}

fn named(delimiter: &str) -> Result<u8> {
    match delimiter.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        b"space" | b"spaces" => Ok(b' '),
        b"comma" => Ok(b','),
        b"semicolon" => Ok(b';'),
        b"pipe" => Ok(b'|'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err(Error::new(ErrorKind::Options, format!("{} cannot be a delimiter", quoted(delimiter)))
            .help(message!("give ", ["delimiter"], " one character, or tab or space"))),
    }
}

/// Consumes the line by which Excel announces a delimiter.
fn take_sep_line(text: &mut Text<impl Read>) -> Option<u8> {
    let length = text.buffer.find(['\r', '\n'])?;
    let delimiter = named(text.buffer[..length].trim_matches('"').strip_prefix("sep=")?).ok()?;
    text.buffer.drain(..length + if text.buffer[length..].starts_with("\r\n") { 2 } else { 1 });
    text.lines += 1;
    Some(delimiter)
}

/// Picks the delimiter that splits most of the first lines into the same number of fields.
fn detect(text: &str, quotes: Option<Quotes>) -> u8 {
    let step = if quotes == Some(Quotes::None) { 1 } else { 2 };
    let unquoted =
        text[..text.floor_char_boundary(1 << 18)].split('"').step_by(step).collect::<Vec<_>>().join("_");
    let lines: Vec<&str> =
        unquoted.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(200).collect();
    let score = |delimiter: u8| {
        let width = |line: &&str| match delimiter {
            b' ' => line.split_ascii_whitespace().count(),
            _ => line.bytes().filter(|&byte| byte == delimiter).count() + 1,
        };
        let mut widths: Vec<usize> = lines.iter().map(width).filter(|&width| width > 1).collect();
        widths.sort_unstable();
        widths.chunk_by(|a, b| a == b).map(<[usize]>::len).max().unwrap_or(0)
    };
    // The last wins a tie: commas also stand inside numbers and sentences.
    let best =
        [b',', b'|', b';', b'\t'].into_iter().max_by_key(|&delimiter| score(delimiter)).unwrap_or(b',');
    let in_first_line = lines.first().is_some_and(|line| line.as_bytes().contains(&best));
    if !in_first_line && score(b' ') > score(best) { b' ' } else { best }
}
