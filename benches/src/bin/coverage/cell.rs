//! The coverage and width of an interval under one design, and their summary over many.

use anyhow::Result;
use coincide::results::Estimate;
use coincide::{Ci, Dataset, Design, Interval, Options, Sweep, Undefined};

use crate::designs::each_set;

/// A cell with fewer estimates than this says too little to count.
const FEWEST_ESTIMATES: usize = 100;

#[derive(Debug, Clone, Copy)]
pub struct Cell {
    coverage: f64,
    width: f64,
}

impl Cell {
    /// Data sets without an estimate are left out, and so are those that the coefficient declares too sparse
    /// for an interval. Any other estimate without an interval is a miss.
    fn of<'a>(rows: impl Iterator<Item = &'a Estimate>, truth: f64, sets: u64) -> Option<Self> {
        let counts =
            |row: &&Estimate| row.estimate.is_some() && row.limits() != Err(Undefined::TooFewSharedUnits);
        let clipped = |row: &Estimate| {
            let limits = row.limits().ok();
            (limits.map(|interval| interval.map(|limit| limit.max(-1.0))), truth.max(-1.0))
        };
        Self::of_limits(rows.filter(counts).map(clipped).collect(), sets)
    }

    /// Takes each data set's interval, if it has one, with the true value.
    pub fn of_limits(limits: Vec<(Option<Interval>, f64)>, sets: u64) -> Option<Self> {
        let intervals = limits.iter().filter_map(|(interval, _)| *interval);
        let covering = limits
            .iter()
            .filter(|(interval, truth)| interval.is_some_and(|own| own.contains(*truth)))
            .count();
        let widths: f64 = intervals.clone().map(|Interval { lower, upper }| upper - lower).sum();
        (limits.len() >= FEWEST_ESTIMATES.min(sets as usize / 2)).then(|| Self {
            coverage: 100.0 * covering as f64 / limits.len() as f64,
            width: widths / intervals.count() as f64,
        })
    }
}

/// Returns each named coefficient's value in one very large study.
pub fn truths(design: &Design, options: &Options) -> Result<Vec<Option<f64>>> {
    let design = Design { cluster_size: 1, ..design.clone() };
    let options = Options { ci: vec![Ci::None], ..options.clone() };
    let swept = coincide::sweep(&design, &Sweep { over: None, repeats: 2 }, &options)?;
    Ok(swept.rows.iter().map(|row| row.population).collect())
}

/// Returns the cell of each row of the estimates. `change` edits each data set first.
pub fn cells(
    design: &Design,
    change: fn(Dataset) -> Dataset,
    options: &Options,
    truths: &[Option<f64>],
    sets: u64,
) -> Result<Vec<Option<Cell>>> {
    let studies = each_set(design, sets, |data, seed| {
        Ok(coincide::estimate(&change(data), &Options { seed, ..options.clone() })?.rows)
    })?;
    let cell = |(row, truth): (usize, &Option<f64>)| {
        Cell::of(studies.iter().filter_map(|study| study.get(row)), (*truth)?, sets)
    };
    Ok(truths.iter().enumerate().map(cell).collect())
}

/// Writes the mean coverage, and the lowest in brackets.
pub fn summary(cells: &[Cell]) -> String {
    if cells.is_empty() {
        return String::new();
    }
    let coverages = cells.iter().map(|cell| cell.coverage);
    format!(
        "{:.1} ({:.1})",
        coverages.clone().sum::<f64>() / cells.len() as f64,
        coverages.fold(100.0, f64::min)
    )
}

/// Returns the geometric mean of the ratios of widths.
pub fn relative_width(cells: &[Cell], reference: &[Cell]) -> f64 {
    let logarithms = cells.iter().zip(reference).map(|(cell, reference)| (cell.width / reference.width).ln());
    let logarithms = logarithms.filter(|logarithm| logarithm.is_finite());
    (logarithms.clone().sum::<f64>() / logarithms.count() as f64).exp()
}
