//! Files, folders and streams, each of which can be read again to try another reading.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Format, Part, parse};
use crate::{Column, Error, ErrorKind, ReadOptions, Result, Table};

/// A file, stream or text to read ratings from.
pub struct Source<'a> {
    name: String,
    content: Content<'a>,
    observer: Box<dyn Fn(u64) + Send + Sync + 'a>,
}

enum Content<'a> {
    Path(PathBuf),
    /// What has been read is kept, since a stream cannot go back.
    Stream {
        kept: Vec<u8>,
        rest: Box<dyn Read + Send + 'a>,
    },
}

impl std::fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}

impl<'a> Source<'a> {
    /// A file, or a folder of Parquet files, opened when it is read.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), content: Content::Path(path), observer: Box::new(drop) }
    }

    /// A stream or a slice of bytes, with the name to use in messages.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'a) -> Self {
        let content = Content::Stream { kept: Vec::new(), rest: Box::new(reader) };
        Self { name: name.into(), content, observer: Box::new(drop) }
    }

    /// Tells `observer` the number of bytes at each read from a file.
    pub fn observed(self, observer: impl Fn(u64) + Send + Sync + 'a) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// Returns the name used in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns what is the same for every name of one file.
    pub(crate) fn identity(&self) -> PathBuf {
        match &self.content {
            Content::Path(path) => path.canonicalize().unwrap_or_else(|_| path.clone()),
            Content::Stream { .. } => self.name.clone().into(),
        }
    }

    /// Returns its tables, each with the name of its file. That of a sheet has the sheet's as its stem.
    pub(crate) fn parts(&mut self, options: &ReadOptions) -> Result<Vec<Part>> {
        let mut parts = self.parse(options).map_err(|error| error.in_file(&self.name))?;
        for part in &mut parts {
            let name = match &part.sheet {
                Some(sheet) if sheet.contains('.') => format!("{}/{sheet}.", self.name),
                Some(sheet) => format!("{}/{sheet}", self.name),
                None => self.name.clone(),
            };
            part.table.origin.files.set(0, name.into());
        }
        Ok(parts)
    }

    fn parse(&mut self, options: &ReadOptions) -> Result<Vec<Part>> {
        let observer = &self.observer;
        match &mut self.content {
            Content::Path(path) if path.is_dir() => {
                Ok(vec![Part::new(Format::Records, partitions(path, options)?)])
            }
            Content::Path(path) if path.is_file() => {
                let file = Watched(File::open(path)?, |bytes: &[u8]| observer(bytes.len() as u64));
                parse(Box::new(file), options, false)
            }
            Content::Path(pipe) => {
                self.content = Content::Stream { kept: Vec::new(), rest: Box::new(File::open(pipe)?) };
                self.parse(options)
            }
            Content::Stream { kept, rest } => {
                let before = kept.clone();
                let stream =
                    before.as_slice().chain(Watched(rest, |bytes: &[u8]| kept.extend_from_slice(bytes)));
                parse(Box::new(stream), options, false)
            }
        }
    }
}

/// A stream that shows its bytes to a closure.
struct Watched<R, F>(R, F);

impl<R: Read, F: FnMut(&[u8])> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1(&buffer[..count]);
        Ok(count)
    }
}

/// Stacks the Parquet files in a folder. A folder within it that is named `column=value` gives a column.
fn partitions(folder: &Path, options: &ReadOptions) -> Result<Table> {
    let mut all = Table::default();
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    // Writers keep their bookkeeping under such names.
    let is_data = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || name.contains('=') || !name.starts_with(['.', '_'])
    };
    for entry in files.filter_entry(is_data) {
        let path = entry.map_err(io::Error::from)?.into_path();
        if !path.is_file() || path.extension().is_none_or(|extension| extension != "parquet") {
            continue;
        }
        for Part { mut table, .. } in Source::path(&path).parts(options)? {
            for step in path.strip_prefix(folder).ok().and_then(Path::parent).into_iter().flatten() {
                if let Some((name, value)) = step.to_string_lossy().split_once('=') {
                    add_partition(&mut table, name, value);
                }
            }
            table.origin.files = Default::default();
            all.append(&table, all.rows as u32)?;
        }
    }
    if all.columns.is_empty() {
        return Err(
            Error::new(ErrorKind::Io, "this is a folder without Parquet files").help("name the files in it")
        );
    }
    Ok(all)
}

fn add_partition(table: &mut Table, name: &str, value: &str) {
    const NULL: &str = "__HIVE_DEFAULT_PARTITION__";
    let [name, value] =
        [name, value].map(|text| percent_encoding::percent_decode_str(text).decode_utf8_lossy());
    if !table.names.iter().any(|own| *own == name) {
        let mut column = Column::default();
        column.push_text(if value == NULL { "" } else { &value });
        table.names.push(name.into());
        table.columns.push(column.take(vec![Some(0); table.rows]));
    }
}
