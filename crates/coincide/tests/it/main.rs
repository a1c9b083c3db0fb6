//! The analyses, through the library's own interface.
#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod api;
mod comparing;
mod estimates;
mod findings;
mod formats;
mod headlines;
mod judging;
mod measuring;
mod raters;
mod requests;
mod scores;
mod simulating;

use coincide::bootstrap::stream;
use coincide::*;

fn example(name: &str, level: Option<Level>) -> Dataset {
    let coding = Coding { level, ..Coding::default() };
    Example::named(name).unwrap().read(&ReadOptions { coding, ..ReadOptions::default() }).unwrap()
}

/// Reads a text under options that are given as the lines of a codebook.
fn read(text: &str, settings: &str) -> Dataset {
    let options = ReadOptions::from_codebook("options", &settings.replace("; ", "\n")).unwrap();
    Dataset::read([Source::reader("ratings.csv", text.as_bytes())], &options).unwrap()
}

fn simulated(design: &Design, seed: u64) -> Dataset {
    Generator::new(design).unwrap().dataset(&mut stream(seed, 0))
}

fn naming(coefficients: &str) -> Options {
    Options {
        coefficient: coefficients.split(',').map(|name| name.parse().unwrap()).collect(),
        ..Options::default()
    }
}

fn nominal_alpha(ratings: &Ratings) -> f64 {
    Alpha::new(ratings, Metric::Nominal).unwrap().estimate().unwrap()
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

struct Jackknife {
    variance: f64,
    bias: f64,
}

/// Deletes `size` units at a time from all the ratings, and recomputes a function of them.
fn jackknife(ratings: &[&Ratings], size: usize, function: impl Fn(&[Ratings]) -> f64) -> Jackknife {
    let without = |group: Option<usize>| {
        let kept =
            (0..ratings[0].unit_count()).filter(|unit| Some(unit / size) != group).map(|unit| (unit, 1));
        function(&ratings.iter().map(|ratings| ratings.of_units(kept.clone())).collect::<Vec<_>>())
    };
    let values: Vec<f64> = (0..ratings[0].unit_count() / size).map(|group| without(Some(group))).collect();
    let n = values.len() as f64;
    let mean = mean(&values);
    Jackknife {
        variance: (n - 1.0) / n * values.iter().map(|value| (value - mean).powi(2)).sum::<f64>(),
        bias: (n - 1.0) * (mean - without(None)),
    }
}

#[track_caller]
fn close(got: Option<f64>, wanted: f64, tolerance: f64) {
    assert!(got.is_some_and(|got| (got - wanted).abs() <= tolerance), "got {got:?}, wanted {wanted}");
}
