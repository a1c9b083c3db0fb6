//! Where a result goes: a terminal, a pipe or a file.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use coincide::render::{Document, Terminal, escape_controls};
use coincide::{Analysis, Error, Format};
use same_file::Handle;

use crate::args::{Writing, usage};

/// Writes a message to standard error. If that fails, there is nowhere left to say so.
pub fn tell(message: &str) {
    let lines: String = message.split('\n').map(|line| format!("{}\n", escape_controls(line))).collect();
    let _ = io::stderr().write_all(lines.as_bytes());
}

pub struct Output<'a> {
    pub format: Format,
    path: Option<&'a Path>,
}

impl Writing {
    /// Settles the format, and refuses a path that is one of the `inputs`.
    pub fn output<'a>(
        &self,
        default: Format,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Output<'_>> {
        let path = self.output.as_deref().filter(|path| *path != "-");
        // Only regular files are opened: opening a pipe would wait for its other end.
        let handle = |path: &Path| {
            if path == "-" {
                Handle::stdin().ok()
            } else {
                Handle::from_path(path.is_file().then_some(path)?).ok()
            }
        };
        if let Some((path, target)) = path.zip(path.and_then(handle))
            && inputs.into_iter().any(|input| handle(input).is_some_and(|input| input == target))
        {
            return Err(
                usage(format!("{} is an input file", path.display()), "give --output another name").into()
            );
        }
        let format = match (self.format, path) {
            (None, Some(path)) => Format::of_path(path)?,
            (format, _) => format,
        };
        Ok(Output { format: format.unwrap_or(default), path })
    }
}

impl Output<'_> {
    pub fn show(&self, analysis: &dyn Analysis, table: Option<&str>) -> Result<()> {
        match self.format {
            Format::Text => self.document(&analysis.document()),
            Format::Csv => {
                analysis.notes().iter().for_each(|note| tell(&escape_controls(note)));
                self.write(&mut |output| Ok(analysis.sheet(table)?.write_csv(output)?))
            }
            format => self.write(&mut |output| analysis.write(format, output)),
        }
    }

    pub fn document(&self, document: &Document) -> Result<()> {
        self.print(&document.to_text(self.terminal()))
    }

    pub fn print(&self, text: &str) -> Result<()> {
        self.write(&mut |output| Ok(output.write_all(text.as_bytes())?))
    }

    pub fn terminal(&self) -> Terminal {
        if self.path.is_some() {
            return Terminal::default();
        }
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let measured = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
        Terminal {
            width: variable("COLUMNS")
                .and_then(|width| width.parse().ok())
                .or_else(measured)
                .unwrap_or(Terminal::default().width),
            styled: io::stdout().is_terminal()
                && variable("NO_COLOR").is_none()
                && variable("TERM").is_none_or(|term| term != "dumb"),
        }
    }

    fn write(&self, write: &mut dyn FnMut(&mut dyn Write) -> coincide::Result<()>) -> Result<()> {
        if let Some(path) = self.path {
            return to_file(path, write).with_context(|| format!("cannot write {}", path.display()));
        }
        let mut output = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
        if io::stdout().is_terminal() && self.format != Format::Text {
            // These formats keep control characters as data, and a terminal would obey them.
            let mut bytes = Vec::new();
            write(&mut bytes)?;
            String::from_utf8_lossy(&bytes)
                .lines()
                .try_for_each(|line| writeln!(output, "{}", escape_controls(line)))?;
        } else {
            write(&mut output)?;
        }
        Ok(output.flush()?)
    }
}

/// Writes a file. A signal ends the writing by an error, so that the temporary file is removed.
fn to_file(
    path: &Path,
    write: &mut dyn FnMut(&mut dyn Write) -> coincide::Result<()>,
) -> coincide::Result<()> {
    struct Stoppable<'a>(&'a mut dyn Write, &'a AtomicBool);

    impl Write for Stoppable<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if self.1.load(Ordering::Relaxed) {
                Err(io::Error::other("interrupted"))
            } else {
                self.0.write(bytes)
            }
        }

        fn flush(&mut self) -> io::Result<()> {
            self.0.flush()
        }
    }

    let stopped = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        // A second signal is obeyed at once.
        signal_hook::flag::register_conditional_default(signal, stopped.clone())?;
        signal_hook::flag::register(signal, stopped.clone())?;
    }
    // With a handler, passing a limit on file size is an error like a full disk.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    let written = coincide::write_whole(path, &mut |output| write(&mut Stoppable(output, &stopped)));
    written.map_err(|error| if stopped.load(Ordering::Relaxed) { Error::Interrupted } else { error })
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io = match error.downcast_ref() {
        Some(Error::Write(error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    io.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
