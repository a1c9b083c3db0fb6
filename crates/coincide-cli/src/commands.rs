//! Each command: from its arguments to one call of the library.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{ArgMatches, FromArgMatches};
use coincide::render::{Document, escape_controls};
use coincide::{Command, Example, Format, Job, Request, Saved};

use crate::args::{self, Common, FILES, Utility, Writing, usage};
use crate::output::{Output, is_closed_pipe};
use crate::progress::Bar;
use crate::spelling::Shell;
use crate::{input, options, threads};

const STANDARD: Writing = Writing { format: None, output: None };

/// The variables that did not meet `--require`.
#[derive(Debug)]
pub struct Shortfall(Vec<String>);

impl std::fmt::Display for Shortfall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "--require is not met\n{}", self.0.join("\n"))
    }
}

impl std::error::Error for Shortfall {}

pub fn run(matches: &ArgMatches) -> Result<()> {
    threads::start(Common::from_arg_matches(matches)?.threads)?;
    match matches.subcommand().and_then(|(name, matches)| Some((name.parse().ok()?, matches))) {
        Some((command, matches)) => request(command, matches),
        None => utility(Utility::from_arg_matches(matches)?),
    }
}

fn request(command: Command, matches: &ArgMatches) -> Result<()> {
    let files: Vec<PathBuf> =
        matches.try_get_many(FILES).ok().flatten().into_iter().flatten().cloned().collect();
    let mut typed = options::typed(command, matches);
    if command == Command::Report && files.is_empty() && !typed.contains_key("example") {
        // A pipeline that forgot its file must not pass or fail on the example.
        if typed.contains_key("require") {
            return Err(
                usage("--require is given, but no input", "name a file, or - for standard input").into()
            );
        }
        typed.insert("example".into(), Example::ALL[0].name.into());
        typed.entry("level").or_insert(Example::ALL[0].level.to_string().into());
    }
    let mut request = Request::new(command, typed, !files.is_empty())?;
    let mut writing = Writing::from_arg_matches(matches)?;
    match command {
        // Any format but text has its control characters escaped on a terminal.
        Command::Codebook => writing.format = Some(Format::Markdown),
        Command::Inspect => writing.format = Some(Format::Text),
        _ => {}
    }
    let default = if matches!(request.job, Job::Simulate { .. }) { Format::Csv } else { Format::Text };
    let output = writing.output(default, files.iter().chain(&request.files).map(PathBuf::as_path))?;
    match command {
        Command::Codebook => output.print(&input::read(&files, &mut request, |request, reader| {
            Ok(reader.draft_codebook(&request.reading)?)
        })?),
        Command::Inspect => {
            let inspection =
                input::read(&files, &mut request, |request, reader| Ok(reader.inspect(&request.reading)?))?;
            let (document, ending) = coincide::inspect::show(&inspection, &Shell);
            let ending: String = ending.lines().map(|line| format!("{}\n", escape_controls(line))).collect();
            output.print(&format!("{}\n{ending}", document.to_text(output.terminal())))
        }
        _ => analyse(&files, request, &output),
    }
}

fn analyse(files: &[PathBuf], mut request: Request, output: &Output<'_>) -> Result<()> {
    let ratings =
        if request.job.reads() { Some(input::read(files, &mut request, Request::read)?) } else { None };
    request.all_tables |= output.format == Format::Json;
    let bar = Arc::new(Bar::new("Resampling"));
    if bar.is_shown() {
        request.options.progress = Some(bar.clone());
    }
    let result = request.run(ratings.as_ref())?;
    bar.clear();
    let shortfalls = request.shortfalls(&result)?;
    let shown = output.show(result.analysis(), None);
    // The process is about to end, and freeing them piece by piece would only delay that.
    std::mem::forget((ratings, result));
    match shown {
        Err(error) if shortfalls.is_empty() || !is_closed_pipe(&error) => Err(error),
        // A reader who closed the pipe early still needs the status.
        _ if !shortfalls.is_empty() => Err(Shortfall(shortfalls).into()),
        _ => Ok(()),
    }
}

fn utility(command: Utility) -> Result<()> {
    match command {
        Utility::Render { file, table, writing } => {
            let output = writing.output(Format::Text, [&*file])?;
            if table.is_some() && output.format != Format::Csv {
                return Err(usage("--table chooses the table of a CSV", "add --format csv").into());
            }
            let saved = Saved::from_json(&input::text(&file)?).with_context(|| file.display().to_string())?;
            output.show(saved.analysis(), table.as_deref())
        }
        Utility::Examples { name: Some(name) } => print(Example::named(&name)?.csv),
        Utility::Examples { name: None } => {
            let mut list = Document::new("Built-in examples");
            list.table(
                &["Name", "Level", "About"],
                Example::ALL.iter().map(|e| [e.name.into(), e.level.to_string(), e.about.into()]),
            );
            list.paragraph("Print one with \"coincide examples NAME\", or analyse it with --example NAME.");
            STANDARD.output(Format::Text, [])?.document(&list)
        }
        Utility::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut args::command(), "coincide", &mut script);
            print(&String::from_utf8(script)?)
        }
        Utility::Man { command } => man(command.as_deref()),
        Utility::Schema => print(&Saved::schema()),
    }
}

fn print(text: &str) -> Result<()> {
    STANDARD.output(Format::Text, [])?.print(text)
}

fn man(name: Option<&str>) -> Result<()> {
    let mut root = args::command();
    let mut page = Vec::new();
    root.build();
    let command = name.map_or(Some(&root), |name| root.find_subcommand(name));
    let command =
        command.ok_or_else(|| usage("there is no such command", "\"coincide --help\" lists them"))?;
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    print(&String::from_utf8(page)?)
}
