//! Reading: every layout and format, files as people save them, and what is refused.
#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod inference;
mod large;
mod questions;
mod refusals;
mod reshaping;
mod round_trip;
mod saved_again;
mod writers;

use std::collections::BTreeSet;

use coincide_data::{Dataset, Error, Ratings, ReadOptions, Source};

/// Takes options as the lines of a codebook.
fn options(settings: &str) -> ReadOptions {
    ReadOptions::from_codebook(
        "options",
        &if settings.contains('\n') { settings.into() } else { settings.replace("; ", "\n") },
    )
    .unwrap()
}

fn read(bytes: impl AsRef<[u8]>, settings: &str) -> Result<Dataset, Error> {
    Dataset::read([Source::reader("file", bytes.as_ref())], &options(settings))
}

/// Lists every rating as `unit rater value`.
fn cells(ratings: &Ratings) -> BTreeSet<String> {
    let raters = ratings.rater_names().unwrap();
    let of_unit = |index: usize| {
        let unit = ratings.unit(index);
        let name = ratings.unit_names().get(index);
        let cell = move |(&rater, &value): (&u32, &u32)| {
            format!("{name} {} {}", raters.get(rater as usize), ratings.scale().label(value as usize))
        };
        unit.raters.iter().zip(unit.values).map(cell)
    };
    (0..ratings.unit_count()).flat_map(of_unit).collect()
}

fn notes(dataset: &Dataset) -> String {
    dataset.reading.notes.iter().map(|note| format!("{note}\n")).collect()
}

#[track_caller]
fn cells_of(bytes: impl AsRef<[u8]>, settings: &str) -> BTreeSet<String> {
    cells(&read(bytes, settings).unwrap_or_else(|error| panic!("{error}")).into_ratings().unwrap())
}

/// Lists each unit's values, whoever gave them.
fn tallies(ratings: &Ratings) -> Vec<Vec<String>> {
    let tally = |index: usize| {
        let values = ratings.unit(index).counted().flat_map(|(value, count)| {
            vec![ratings.scale().label(value as usize).into_owned(); count as usize]
        });
        let mut values: Vec<String> = values.collect();
        values.sort();
        vec![values; ratings.frequency(index) as usize]
    };
    let mut units: Vec<_> = (0..ratings.unit_count()).flat_map(tally).collect();
    units.sort();
    units
}
