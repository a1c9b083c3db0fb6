//! The simulation studies behind `docs/intervals.md` and `docs/comparing.md`. They print Markdown.
#![allow(clippy::print_stdout, reason = "this is a command")]

mod decisions;
mod grids;
mod outliers;

use anyhow::Result;
use coincide::bootstrap::stream;
use coincide::results::Estimate;
use coincide::{Dataset, Design, Generator, Kind, Noise, Options};
use rand_distr::{Distribution, StandardNormal};
use rayon::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// Alpha's default interval on the main grid
    Main,
    /// The other coefficients' defaults
    Others,
    /// The defaults with clusters
    Clusters,
    /// Alpha's other interval methods
    Methods,
    /// Alpha's default interval with rare gross errors
    Outliers,
    /// The error rates of compare and judge, and the aim of plan
    Decisions,
}

/// Measure by simulation how often the intervals and tests keep their word
#[derive(clap::Parser)]
#[command(bin_name = "cargo xtask coverage")]
struct Arguments {
    /// The parts to run [default: all]
    #[arg(value_enum)]
    parts: Vec<Part>,
    /// The data sets in a cell of the main grid; other parts take a share of it
    #[arg(long, default_value_t = 4000, value_parser = clap::value_parser!(u64).range(20..))]
    sets: u64,
}

fn main() -> Result<()> {
    let Arguments { parts, sets } = clap::Parser::parse();
    for part in if parts.is_empty() { <Part as clap::ValueEnum>::value_variants() } else { &parts } {
        println!("\n## {part:?}\n");
        match part {
            Part::Main => grids::main(sets),
            Part::Others => grids::others(sets / 4),
            Part::Clusters => grids::clusters(sets / 4),
            Part::Methods => grids::methods(sets / 20),
            Part::Outliers => outliers::study(sets / 2),
            Part::Decisions => decisions::study(sets),
        }?;
    }
    Ok(())
}

/// Returns one of the simulated processes by name.
fn process(name: &str) -> Design {
    let (kind, noise, shares): (_, _, &[f64]) = match name {
        "bin50" => (Kind::Categorical, Noise::Normal, &[0.5, 0.5]),
        "bin10" => (Kind::Categorical, Noise::Normal, &[0.9, 0.1]),
        "nom5" => (Kind::Categorical, Noise::Normal, &[0.5, 0.25, 0.13, 0.08, 0.04]),
        "ord5" => (Kind::Ordinal, Noise::Normal, &[0.1, 0.2, 0.3, 0.25, 0.15]),
        "lognorm" => (Kind::Continuous, Noise::Lognormal, &[]),
        "t5" => (Kind::Continuous, Noise::Heavy, &[]),
        "outliers" => (Kind::Continuous, Noise::Outliers, &[]),
        _ => (Kind::Continuous, Noise::Normal, &[]),
    };
    Design { kind, noise, shares: shares.to_vec(), ..Design::default() }
}

/// Replaces each design by one for each of the values.
fn across<T: Copy>(designs: Vec<Design>, values: &[T], set: impl Fn(&mut Design, T)) -> Vec<Design> {
    let with = |design: &Design, value| {
        let mut design = design.clone();
        set(&mut design, value);
        design
    };
    designs.iter().flat_map(|design| values.iter().map(|&value| with(design, value))).collect()
}

fn naming(coefficients: &str) -> Result<Options> {
    Ok(Options {
        coefficient: coefficients.split(' ').map(str::parse).collect::<Result<_, _>>()?,
        ..Options::default()
    })
}

/// Applies `study` to each of `sets` data sets from a design. Their raters are a fresh sample each
/// time if `rater_spread` is positive.
fn each_set<T: Send>(
    design: &Design,
    rater_spread: f64,
    sets: u64,
    study: impl Fn(&Dataset, u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let generator = Generator::new(design)?;
    // Each design has random numbers of its own.
    let seed = format!("{design:?}")
        .bytes()
        .fold(0u64, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    let one = |set: u64| {
        let mut rng = stream(seed, set);
        if rater_spread == 0.0 {
            return study(&generator.dataset(&mut rng), set);
        }
        let lean = || rater_spread * Distribution::<f64>::sample(&StandardNormal, &mut rng);
        study(&generator.clone().with_leanings(lean).dataset(&mut rng), set)
    };
    (0..sets).into_par_iter().map(one).collect()
}

/// The coverage and mean width of one interval in one cell.
#[derive(Debug, Clone, Copy)]
struct Cell {
    coverage: f64,
    width: f64,
}

/// Limits within -1 and 1: `None` without an estimate, and `Some(None)` without an interval.
type Limits = Option<Option<(f64, f64)>>;

fn limits(row: &Estimate) -> Limits {
    row.estimate.map(|_| row.upper.map(|upper| (row.lower.unwrap_or(-1.0).max(-1.0), upper)))
}

impl Cell {
    /// Data sets without an estimate are left out. An estimate without an interval is a miss.
    fn of(limits: impl Iterator<Item = Limits>, truth: f64) -> Option<Self> {
        let defined: Vec<_> = limits.flatten().collect();
        let intervals = defined.iter().flatten();
        let covering = intervals.clone().filter(|(lower, upper)| (*lower..=*upper).contains(&truth)).count();
        let width =
            intervals.clone().map(|(lower, upper)| upper - lower).sum::<f64>() / intervals.count() as f64;
        (!defined.is_empty())
            .then(|| Self { coverage: 100.0 * covering as f64 / defined.len() as f64, width })
    }
}

/// Returns the mean and the lowest coverage.
fn summary<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> (f64, f64) {
    let coverages = cells.map(|cell| cell.coverage);
    (coverages.clone().sum::<f64>() / coverages.clone().count() as f64, coverages.fold(100.0, f64::min))
}

/// Returns the geometric mean of the ratios of widths.
fn relative_width(cells: &[Cell], reference: &[Cell]) -> f64 {
    let logarithms = cells
        .iter()
        .zip(reference)
        .map(|(cell, reference)| (cell.width / reference.width).ln())
        .filter(|x| x.is_finite());
    (logarithms.clone().sum::<f64>() / logarithms.count() as f64).exp()
}
