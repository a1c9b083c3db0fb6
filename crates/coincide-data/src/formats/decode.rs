//! From bytes to text, a block at a time.

use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::{check_whole, line_breaks};
use crate::text::quoted;
use crate::{Answer, Doubt, Error, ErrorKind, ReadOptions, Result, message};

const BLOCK_BYTES: u64 = 2 << 20;
const USUAL_ENCODINGS: [(&str, &str); 6] = [
    ("windows-1252", "Western European"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("gb18030", "Chinese"),
    ("shift_jis", "Japanese"),
    ("utf-16le", "UTF-16"),
];

pub(super) struct Text<R> {
    stream: R,
    decoder: Decoder,
    bytes: Vec<u8>,
    /// The outcome of reading `bytes`, while they wait to be decoded.
    ahead: Option<std::io::Result<usize>>,
    /// Text that is decoded and not yet consumed.
    pub buffer: String,
    /// The number of lines consumed.
    pub lines: u32,
    pub ended: bool,
}

impl<R: Read> Text<R> {
    pub fn new(stream: R, label: Option<&str>) -> Result<Self> {
        let unknown = |label| {
            Error::new(ErrorKind::Options, format!("there is no encoding {}", quoted(label)))
                .help("give a name such as utf-8, windows-1252, latin1, utf-16le or shift_jis")
        };
        let named =
            |label: &str| Encoding::for_label(label.as_bytes()).ok_or_else(|| unknown(label.to_owned()));
        // This decoder follows a byte-order mark, if there is one.
        let decoder = label.map_or(Ok(UTF_8), named)?.new_decoder();
        Ok(Self {
            stream,
            decoder,
            bytes: Vec::new(),
            ahead: None,
            buffer: String::new(),
            lines: 0,
            ended: false,
        })
    }

    /// Reads the next block's bytes, which can go on while the buffer is parsed.
    pub fn read_ahead(&mut self) {
        if self.ahead.is_none() {
            self.bytes.clear();
            self.ahead = Some(self.stream.by_ref().take(BLOCK_BYTES).read_to_end(&mut self.bytes));
        }
    }

    /// Decodes the next block onto the buffer.
    pub fn fill(&mut self) -> Result<()> {
        self.read_ahead();
        self.ended = self.ahead.take().transpose()? < Some(BLOCK_BYTES as usize);
        let start = self.buffer.len();
        self.buffer
            .reserve(self.decoder.max_utf8_buffer_length_without_replacement(self.bytes.len()).unwrap_or(0));
        let (result, _) =
            self.decoder.decode_to_string_without_replacement(&self.bytes, &mut self.buffer, self.ended);
        let zero = memchr::memchr(0, &self.buffer.as_bytes()[start..]).map(|at| start + at);
        if result == DecoderResult::InputEmpty && zero.is_none() {
            return Ok(());
        }
        let line = self.lines + 1 + line_breaks(&self.buffer[..zero.unwrap_or(self.buffer.len())]);
        let answer = |(name, meaning): (&str, _)| {
            Answer::new(meaning, ReadOptions { encoding: Some(name.into()), ..ReadOptions::default() })
        };
        Err(Error::ask(
            Doubt::Encoding { tried: self.decoder.encoding().name() },
            USUAL_ENCODINGS.map(answer),
        )
        .on_line(line)
        .help(message!("or save the file as UTF-8, or name another with ", ["encoding"])))
    }

    /// Returns all the text that is left.
    pub fn rest(mut self) -> Result<String> {
        while !self.ended {
            check_whole(self.buffer.len() as u64)?;
            self.fill()?;
        }
        Ok(self.buffer)
    }
}
