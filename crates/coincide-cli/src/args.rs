//! The commands. Help, the man page and the completions are all made from these definitions.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, Parser, Subcommand, value_parser};
use coincide::{Command, Format};
use strum::VariantNames;

use crate::options;

/// The id of the files to read.
pub const FILES: &str = "files";

/// Inter-rater reliability: Krippendorff's alpha, its sibling coefficients, intervals and reports
#[derive(Debug, Parser)]
#[command(name = "coincide", version, max_term_width = 110, after_help = AFTER_HELP)]
#[command(subcommand_required = true, arg_required_else_help = true, args_override_self = true)]
pub struct Common {
    /// The number of threads; results never depend on it [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), display_order = 900)]
    pub threads: Option<u16>,
}

const AFTER_HELP: &str = "Start with:
  coincide report                            a report on a built-in example
  coincide inspect ratings.csv               how a file is read
  coincide report ratings.csv --level ordinal -o report.html

Exit status: 0 also when a coefficient is undefined, 1 for bad data, a question or a failed read or write, \
2 for bad usage, 3 when --require is not met.";

const SIMULATE: &str =
    "With --sweep, --repeats or --coefficient it studies the coefficients. Otherwise it writes one \
data set, by default as CSV.

  coincide simulate --units 200 --kind ordinal --reliability 0.7 -o ratings.csv
  coincide simulate --accuracy 0.95 --sweep prevalence=0.5,0.1,0.02";

const PLAN: &str = "A number in --raters or --categories says how many to plan for.

  coincide plan --raters 3 --shares 0.7,0.2,0.1 --reliability 0.8 --above 0.667
  coincide plan pilot.csv --level ordinal --width 0.2";

/// The commands that make no request of the library.
#[derive(Debug, Subcommand)]
pub enum Utility {
    /// Show a saved JSON result in another format, computing nothing
    Render {
        /// The saved result, or - for standard input
        file: PathBuf,
        /// The table to write as CSV, where the result has several
        #[arg(long, help_heading = "Output")]
        table: Option<String>,
        #[command(flatten)]
        writing: Writing,
    },
    /// List the built-in data sets, or print one
    Examples {
        /// The one to print, as CSV
        name: Option<String>,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page of coincide, or of one command
    Man { command: Option<String> },
    /// Print the JSON Schema of saved results
    Schema,
}

#[derive(Debug, Args)]
pub struct Writing {
    /// The format [default: by the extension of --output, else text]
    #[arg(long, help_heading = "Output", value_parser = PossibleValuesParser::new(Format::VARIANTS).try_map(|name| name.parse::<Format>()))]
    pub format: Option<Format>,
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "PATH", help_heading = "Output")]
    pub output: Option<PathBuf>,
}

pub fn command() -> clap::Command {
    let requests = Command::all().map(request);
    let root = <Common as clap::CommandFactory>::command();
    let about = root.get_about().cloned().unwrap_or_default();
    Utility::augment_subcommands(root.subcommands(requests)).about(about)
}

fn request(command: Command) -> clap::Command {
    let mut built = Writing::augment_args(
        clap::Command::new(command.to_string()).args(command.options().into_iter().map(options::arg)),
    );
    if command.takes_input() {
        let help =
            "Ratings: CSV or other delimited text, xlsx, xls, ods, JSON, Parquet, or - for standard input";
        built = built.arg(
            Arg::new(FILES)
                .value_name("FILE")
                .num_args(0..)
                .action(clap::ArgAction::Append)
                .value_parser(value_parser!(PathBuf))
                .help(help),
        );
    }
    match command {
        Command::Simulate => built.after_help(SIMULATE),
        Command::Plan => built.after_help(PLAN),
        Command::Judge => built.mut_arg("candidate", |arg| arg.required(true)),
        Command::Inspect | Command::Codebook => built.mut_arg("format", |arg| arg.hide(true)),
        _ => built,
    }
    .about(command.about())
}

pub fn usage(problem: impl Into<String>, remedy: impl Into<String>) -> coincide::Error {
    coincide::Error::Usage { problem: problem.into().into(), remedy: remedy.into().into() }
}

#[test]
fn the_definitions_are_consistent() {
    command().debug_assert();
}
