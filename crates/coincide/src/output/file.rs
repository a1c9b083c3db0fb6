//! Writing a file.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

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
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    fill(file.as_file())?;
    file.as_file().sync_all()?;
    file.persist(&path).map_err(|error| error.error)?;
    Ok(())
}
