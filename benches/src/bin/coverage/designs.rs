//! The simulated processes, and the data sets drawn from them.

use anyhow::Result;
use coincide::bootstrap::stream;
use coincide::{Dataset, Design, Generator, Kind, Level, Noise, Options};
use rayon::prelude::*;

/// Returns one of the processes by the name that it has in the manual.
pub fn process(name: &str) -> Design {
    let labels = |shares: &[f64]| Design { shares: shares.to_vec(), ..Design::default() };
    let grades = Design { kind: Kind::Ordinal, ..labels(&[0.1, 0.2, 0.3, 0.25, 0.15]) };
    let scores = |noise| Design { noise, ..Design::at_level(Level::Interval) };
    match name {
        "bin50" => labels(&[0.5, 0.5]),
        "bin10" => labels(&[0.9, 0.1]),
        "nom5" => labels(&[0.5, 0.25, 0.13, 0.08, 0.04]),
        "ord5" => grades,
        "guess5" => Design { noise: Noise::Guesses, ..grades },
        "guess25" => {
            Design { noise: Noise::Guesses, categories: Some(25), ..Design::at_level(Level::Ordinal) }
        }
        "ceiling" => Design { shares: vec![0.03, 0.07, 0.15, 0.25, 0.5], ..grades },
        "gauss" => scores(Noise::Normal),
        "t5" => scores(Noise::Heavy),
        "skew" => scores(Noise::Skewed),
        "hard" => Design { hard_units: 0.2, ..scores(Noise::Normal) },
        "gross" => scores(Noise::Outliers),
        "lognorm" => scores(Noise::Lognormal),
        _ => unreachable!("there is no process {name}"),
    }
}

/// Replaces each design by one for each of the values.
pub fn across<T: Copy>(designs: Vec<Design>, values: &[T], set: impl Fn(&mut Design, T)) -> Vec<Design> {
    let with = |design: &Design, value| {
        let mut design = design.clone();
        set(&mut design, value);
        design
    };
    designs.iter().flat_map(|design| values.iter().map(|&value| with(design, value))).collect()
}

pub fn grid(name: &str, raters: &[u32], reliabilities: &[f64], gaps: &[f64]) -> Vec<Design> {
    let designs = across(vec![process(name)], raters, |design, raters| design.raters = raters);
    let designs =
        across(designs, reliabilities, |design, reliability| design.reliability = Some(reliability));
    across(designs, gaps, |design, gaps| design.gaps = gaps)
}

pub fn naming(coefficients: &str) -> Result<Options> {
    Ok(Options {
        coefficient: coefficients.split(' ').map(str::parse).collect::<Result<_, _>>()?,
        ..Options::default()
    })
}

/// Applies `study` to each of `sets` data sets from a design, and its number.
pub fn each_set<T: Send>(
    design: &Design,
    sets: u64,
    study: impl Fn(Dataset, u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let generator = Generator::new(design)?;
    let seed = seed_of(design);
    (0..sets).into_par_iter().map(|set| study(generator.dataset(&mut stream(seed, set)), set)).collect()
}

/// Gives each design random numbers of its own.
pub fn seed_of(design: &impl std::fmt::Debug) -> u64 {
    format!("{design:?}").bytes().fold(0, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()))
}

pub fn percentage(outcomes: impl ExactSizeIterator<Item = bool>) -> f64 {
    let all = outcomes.len() as f64;
    100.0 * outcomes.filter(|&outcome| outcome).count() as f64 / all
}
