//! The simulation studies behind `docs/coverage.md`. They print Markdown.
#![allow(clippy::print_stdout, reason = "this is a command")]

mod cell;
mod decisions;
mod designs;
mod errors;
mod findings;
mod grids;
mod plans;
mod repeats;

use anyhow::Result;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// Alpha's default interval on the main grid
    Alpha,
    /// The other coefficients of labels
    Labels,
    /// The other coefficients of grades
    Grades,
    /// The coefficients of scores
    Scores,
    /// The quantities of measure, and its findings
    Errors,
    /// Raters who are a sample
    Raters,
    /// The defaults with clusters
    Clusters,
    /// Strong skew, and units of very unequal size
    Extremes,
    /// Alpha's other interval methods
    Methods,
    /// The error rates of compare, judge and diagnose, and of the tests of no agreement
    Decisions,
    /// The findings on clean data
    Findings,
    /// The aim of plan
    Plans,
}

/// Measure by simulation how often the intervals and tests keep their word
#[derive(clap::Parser)]
#[command(bin_name = "cargo xtask coverage")]
struct Arguments {
    /// The parts to run [default: all]
    #[arg(value_enum)]
    parts: Vec<Part>,
    /// The data sets in a cell of the main grid; other parts take a share of it
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(20..))]
    sets: u64,
}

fn main() -> Result<()> {
    let Arguments { parts, sets } = clap::Parser::parse();
    for part in if parts.is_empty() { <Part as clap::ValueEnum>::value_variants() } else { &parts } {
        println!("\n## {part:?}\n");
        match part {
            Part::Alpha => grids::alpha(sets),
            Part::Labels => grids::labels(sets / 2),
            Part::Grades => grids::grades(sets / 2),
            Part::Scores => grids::scores(sets / 2),
            Part::Errors => errors::study(sets / 2),
            Part::Raters => grids::raters(sets / 2),
            Part::Clusters => grids::clusters(sets / 2),
            Part::Extremes => grids::extremes(sets / 2),
            Part::Methods => grids::methods(sets / 10),
            Part::Decisions => decisions::study(sets),
            Part::Findings => findings::study(sets / 2),
            Part::Plans => plans::study(2 * sets),
        }?;
    }
    Ok(())
}
