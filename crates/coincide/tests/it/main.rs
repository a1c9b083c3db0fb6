//! The analyses, through the library's own interface.
#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod estimates;
mod findings;
mod formats;
mod requests;
mod workbench;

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

#[track_caller]
fn close(got: Option<f64>, wanted: f64, tolerance: f64) {
    assert!(got.is_some_and(|got| (got - wanted).abs() <= tolerance), "got {got:?}, wanted {wanted}");
}
