//! Writing a result. Each format is a function of the result alone, never of the data.

mod saved;

use coincide_data::message;
use std::io::{self, Write};
use std::path::Path;

use coincide_render::{Document, Sheet, Terminal};

pub use saved::Saved;

use crate::error::usage;
use crate::options::choices;
use crate::{Error, Result};

choices! {
    /// An output format.
    Format {
        /// Plain text.
        Text,
        /// Markdown with pipe tables.
        Markdown,
        /// One self-contained page with plots.
        Html,
        /// A LaTeX document with booktabs tables.
        Latex,
        /// The whole result, which [`Saved`] opens.
        Json,
        /// One tidy table at full precision.
        Csv,
    }
}

impl Format {
    /// Returns the format that a file's extension names.
    ///
    /// # Errors
    /// If the extension promises a format that is not written, such as `xlsx`.
    pub fn of_path(path: &Path) -> Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(Some(match &*extension {
            "txt" => Self::Text,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" => Self::Html,
            "tex" => Self::Latex,
            "json" => Self::Json,
            "csv" => Self::Csv,
            "xlsx" | "xls" | "ods" | "pdf" | "docx" | "doc" | "tsv" | "parquet" | "gz" | "png" | "svg" => {
                let remedy = "end the name in .txt, .md, .html, .tex, .json or .csv";
                return Err(usage(format!("results are not written as .{extension}"), remedy));
            }
            _ => return Ok(None),
        }))
    }
}

/// The result of a command. It also implements `Display`, as plain text.
pub trait Analysis: saved::Json + std::fmt::Debug + Send + Sync {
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

/// Writes a file whole or not at all: `write` fills a temporary file, which then takes its place.
///
/// # Errors
/// If `write` or the file system fails. The file is then as it was.
pub fn write_whole(path: &Path, write: &mut dyn FnMut(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut fill = |file: &std::fs::File| {
        let mut output = io::BufWriter::with_capacity(1 << 16, file);
        write(&mut output)?;
        Ok::<_, Error>(output.flush()?)
    };
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe must not be replaced.
        return fill(&std::fs::OpenOptions::new().write(true).open(path)?);
    }
    // A link is followed, as any other write would follow it.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let file =
        tempfile::Builder::new().prefix(".coincide-").make_in(path.parent().unwrap_or(&path), create)?;
    existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
    fill(file.as_file())?;
    file.as_file().sync_all()?;
    file.persist(&path).map_err(|error| error.error)?;
    Ok(())
}

/// Refuses the name of a table for a result that has only one.
pub(crate) fn sole_table(table: Option<&str>) -> Result<()> {
    table.map_or(Ok(()), |_| Err(usage("this result has only one table", message!("leave out ", ["table"]))))
}

/// Finds a table by name, or else returns `chosen`.
pub(crate) fn table_named<T: std::str::FromStr + strum::VariantNames>(
    name: Option<&str>,
    chosen: T,
) -> Result<T> {
    let unknown = |name| {
        usage(format!("there is no table {name:?}"), format!("choose from {}", T::VARIANTS.join(", ")))
    };
    name.map_or(Ok(chosen), |name| name.parse().map_err(|_| unknown(name)))
}

pub(crate) fn not_built(table: impl std::fmt::Display) -> Error {
    usage(
        format!("this result does not hold the table {table}"),
        message!("run the analysis with ", ["table", table.to_string()]),
    )
}

/// Makes a row of a sheet.
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$(coincide_render::Cell::from($cell)),*] };
}
pub(crate) use cells;
