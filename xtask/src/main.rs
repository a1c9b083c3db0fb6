//! The project's own tasks. Run them as `cargo xtask TASK`.
#![allow(clippy::print_stdout, reason = "this is a command")]

mod bench;
mod layers;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run everything that CI runs, the check of the layers included
    Ci,
    /// Check that each crate depends only on the layers under it, and that no modules form a circle
    Layers,
    /// Run the criterion benches, or another benchmark
    Bench {
        /// Time the same jobs in other tools, and print the ratios
        #[arg(long)]
        peers: bool,
        /// Time each command on awkward shapes of data, at two sizes
        #[arg(long, conflicts_with = "peers")]
        shapes: bool,
        /// Run only what has this in its name
        filter: Option<String>,
    },
    /// Measure by simulation how often the intervals and tests keep their word
    #[command(disable_help_flag = true)]
    Coverage {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Ci => run(Command::new("bash").arg(".ci/run")),
        Task::Layers => layers::check(),
        Task::Bench { peers: true, filter, .. } => bench::script("peers.py", filter),
        Task::Bench { shapes: true, filter, .. } => bench::script("shapes.py", filter),
        Task::Bench { filter, .. } => run(cargo()
            .args(["bench", "--package", "coincide-benches", "--bench", "library", "--"])
            .args(filter)),
        Task::Coverage { arguments } => run(cargo()
            .args("run --release --package coincide-benches --bin coverage --".split(' '))
            .args(arguments)),
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.current_dir(root()).status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
