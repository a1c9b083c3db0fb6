//! What every result can do.

use std::io::{self, Write};
use std::path::Path;

use coincide_render::{Document, Sheet, Terminal};

use super::file::write_whole;
use super::format::Format;
use crate::error::Result;

/// Not exported, so that only the results of this crate are an [`Analysis`].
pub trait Json {
    fn write_json(&self, output: &mut dyn Write) -> io::Result<()>;
}

/// The result of a command. It also implements `Display`, as plain text.
pub trait Analysis: Json + std::fmt::Debug + Send + Sync {
    /// Returns the result as a document, for text, Markdown, HTML or LaTeX.
    fn document(&self) -> Document;

    /// Returns the named table, or else the one chosen when the result was made.
    ///
    /// # Errors
    /// If there is no such table, or it was not built.
    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>>;

    /// Returns what a reader of the sheet alone would miss, such as how the input was read.
    fn notes(&self) -> Vec<String>;

    /// Writes the result.
    ///
    /// # Errors
    /// If writing fails.
    fn write(&self, format: Format, output: &mut dyn Write) -> Result<()> {
        let text = match format {
            Format::Text => self.document().to_text(Terminal::default()),
            Format::Markdown => self.document().to_markdown(),
            Format::Html => self.document().to_html(),
            Format::Latex => self.document().to_latex(),
            Format::Json => return Ok(self.write_json(output)?),
            Format::Csv => return Ok(self.sheet(None)?.write_csv(output)?),
        };
        Ok(output.write_all(text.as_bytes())?)
    }

    /// Returns the result in a format.
    ///
    /// # Errors
    /// As [`Analysis::sheet`].
    fn render(&self, format: Format) -> Result<String> {
        let mut bytes = Vec::new();
        self.write(format, &mut bytes)?;
        Ok(String::from_utf8(bytes).map_err(io::Error::other)?)
    }

    /// Writes the result to a file, whole or not at all, in the format of its extension or else as text.
    ///
    /// # Errors
    /// As [`Format::of_path`], or if writing fails.
    fn save(&self, path: &Path) -> Result<()> {
        let format = Format::of_path(path)?.unwrap_or(Format::Text);
        write_whole(path, &mut |output| self.write(format, output))
    }
}
