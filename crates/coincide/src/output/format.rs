//! The output formats.

use std::path::Path;

use coincide_analysis::keywords;

use crate::error::{Result, usage};

keywords! {
    /// An output format.
    #[non_exhaustive]
    Format {
        /// Plain text.
        Text,
        /// Markdown with pipe tables.
        Markdown,
        /// One self-contained page with plots.
        Html,
        /// A LaTeX document with booktabs tables.
        Latex,
        /// The whole result, which [`Saved`](crate::Saved) opens.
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
