//! The sibling coefficients against other programs' values, their definitions, and their invariants.
#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod clusters;
mod definitions;
mod icc_intervals;
mod intervals;
mod invariants;
mod published;
mod repeats;
mod sibling;

use coincide_siblings::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sibling::*;

type Rows = Vec<Vec<Option<f64>>>;

/// Reads units with semicolons between them. A dot is a gap.
fn rows(text: &str) -> Rows {
    text.split(';').map(|unit| unit.split_whitespace().map(|value| value.parse().ok()).collect()).collect()
}

fn fitted(sibling: Sibling, rows: &Rows) -> Box<dyn Coefficient> {
    sibling.build(&Ratings::from_rows(rows.clone()).unwrap()).unwrap()
}

fn value(sibling: Sibling, rows: &Rows) -> Option<f64> {
    sibling.build(&Ratings::from_rows(rows.clone()).unwrap()).ok()?.estimate().ok()
}

fn limits(sibling: Sibling, rows: &Rows) -> Interval {
    fitted(sibling, rows).interval(Confidence::default(), None).unwrap()
}

fn classic(sibling: Sibling, rows: &Rows) -> Interval {
    fitted(sibling, rows).classic_interval(Confidence::default()).unwrap()
}

#[track_caller]
fn alike(got: Interval, wanted: Interval, tolerance: f64) {
    close(got.lower, wanted.lower, tolerance);
    close(got.upper, wanted.upper, tolerance);
}

fn complete(rows: &Rows) -> Rows {
    rows.iter().filter(|unit| unit.iter().all(Option::is_some)).cloned().collect()
}

fn mapped(rows: &Rows, function: impl Fn(f64) -> f64) -> Rows {
    rows.iter().map(|unit| unit.iter().map(|value| value.map(&function)).collect()).collect()
}

fn mean(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let numbers: Vec<f64> = numbers.into_iter().collect();
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn file(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Reads a data set. A label stands for its position among the sorted labels.
fn dataset(name: &str) -> Rows {
    let text = file(name);
    let cells: Vec<Vec<&str>> = text.lines().skip(1).map(|line| line.split(',').skip(1).collect()).collect();
    let labels: std::collections::BTreeSet<&str> = cells.iter().flatten().copied().collect();
    let number = |cell: &&str| {
        cell.parse().unwrap_or_else(|_| labels.iter().position(|label| label == cell).unwrap() as f64)
    };
    cells
        .iter()
        .map(|unit| unit.iter().map(|cell| (!cell.is_empty()).then(|| number(cell))).collect())
        .collect()
}

#[track_caller]
fn close(got: f64, wanted: f64, tolerance: f64) {
    assert!((got - wanted).abs() <= tolerance, "got {got}, wanted {wanted}");
}

#[track_caller]
fn same(sibling: Sibling, got: Option<f64>, wanted: Option<f64>) {
    let near = got
        .zip(wanted)
        .map_or(got == wanted, |(got, wanted)| (got - wanted).abs() <= 1e-8 * wanted.abs().max(1.0));
    assert!(near, "{sibling:?}: got {got:?}, wanted {wanted:?}");
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Rows of which the first three are complete.
fn any_rows() -> impl Strategy<Value = Rows> {
    let unit = |raters, given| {
        prop::collection::vec(
            prop::option::weighted(given, prop::sample::select(vec![0.0, 1.0, 2.0, 5.0])),
            raters,
        )
    };
    let filled = |unit: Vec<Option<f64>>| unit.into_iter().map(|value| value.or(Some(1.0))).collect();
    let parts = move |raters| {
        (
            prop::collection::vec(unit(raters, 0.9).prop_map(filled), 3),
            prop::collection::vec(unit(raters, 0.85), 0..12),
        )
    };
    (2..5usize).prop_flat_map(parts).prop_map(|(complete, others): (Rows, Rows)| [complete, others].concat())
}
