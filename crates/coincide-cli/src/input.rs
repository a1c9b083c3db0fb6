//! Opening the files that the arguments name, and asking about them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use coincide::data::{Reader, Spelling};
use coincide::{Error, Progress, ReadOptions, Request, Source};

use crate::menu;
use crate::output::tell;
use crate::progress::Bar;
use crate::spelling::Shell;

/// Reads a whole text file, or standard input.
pub fn text(path: &Path) -> Result<String> {
    let text =
        if path == "-" { std::io::read_to_string(std::io::stdin()) } else { std::fs::read_to_string(path) };
    let text = text.with_context(|| format!("{}: cannot read it", path.display()))?;
    Ok(text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text))
}

/// Calls `work` on the files. On a terminal, a question is answered from a menu, and the work tried again.
pub fn read<T>(
    files: &[PathBuf],
    request: &mut Request,
    work: impl Fn(&Request, &mut Reader<'_>) -> coincide::Result<T>,
) -> coincide::Result<T> {
    let bar = Bar::new("Reading");
    let source = |path: &PathBuf| {
        if path == Path::new("-") {
            return Source::reader("standard input", std::io::stdin());
        }
        bar.expect(path.metadata().map_or(0, |metadata| metadata.len()));
        Source::path(path).observed(|bytes| bar.step(bytes))
    };
    let mut reader = request.reader(files.iter().map(source).collect())?;
    let mut answers = ReadOptions::default();
    loop {
        let outcome = work(request, &mut reader);
        bar.clear();
        let answer = if let Err(Error::Data(error)) = &outcome { menu::ask(error) } else { None };
        let Some(answer) = answer else {
            if outcome.is_ok() && answers != ReadOptions::default() {
                tell(&format!("To read it so next time, add: {}\n", Shell.settings(&answers.settings())));
            }
            return outcome;
        };
        request.reading = answer.options.clone().or(request.reading.clone());
        answers = answer.options.or(answers);
    }
}
