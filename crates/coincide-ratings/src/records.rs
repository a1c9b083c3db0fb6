//! Ratings from records and rows in memory, taken as they are written.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;

use crate::parts::{Design, Entries, Strings};
use crate::{Cell, Error, Key, Names, Occasions, Ratings, Scale, Value, format_number};

struct Record {
    unit: u32,
    rater: u32,
    cell: Cell,
}

impl Ratings {
    /// Collects `(unit, rater, value)` records. Labels are taken as written: `"NA"` is a label.
    /// Texts are numbers if all of them are.
    ///
    /// # Errors
    /// If a rater rated a unit twice, an id is empty, a number is infinite, or there is no record.
    pub fn from_records<U: Key, R: Key, V: Value>(
        records: impl IntoIterator<Item = (U, R, V)>,
    ) -> Result<Self, Error> {
        let records = records.into_iter();
        let (all, design) =
            numbered(records.map(|(unit, rater, value)| (unit.into_parts(), rater.into_parts(), value)))?;
        collect(&all, design)
    }

    /// Collects `(subject, rater, occasion, value)` records, as [`Ratings::from_records`] does. A listed unit
    /// is a subject on one occasion, and a subject's occasions form one cluster.
    ///
    /// # Errors
    /// As [`Ratings::from_records`].
    pub fn from_repeats<U: Key, R: Key, O: Key, V: Value>(
        records: impl IntoIterator<Item = (U, R, O, V)>,
    ) -> Result<Self, Error> {
        let on_occasion = |(subject, rater, occasion, value): (U, R, O, V)| {
            let mut unit = subject.into_parts();
            unit.push(occasion.into_parts().join(" / "));
            (unit, rater.into_parts(), value)
        };
        let (all, mut design) = numbered(records.into_iter().map(on_occasion))?;

        let mut subjects = HashMap::default();
        let mut occasions = HashMap::default();
        let mut subject_of = Vec::new();
        let mut occasion_of = Vec::new();
        for unit in 0..design.units.len() {
            let mut keys = design.units.keys(unit);
            occasion_of.push(number(&mut occasions, Vec::from_iter(keys.pop().map(String::from))));
            subject_of.push(number(&mut subjects, keys));
        }
        design.occasions = Some(Arc::new(Occasions::new(&subject_of, occasion_of, names(occasions))));
        design.clusters = Some(subject_of.into());
        collect(&all, design)
    }

    /// Collects rows that each hold one unit's ratings, in the order of the raters.
    ///
    /// # Errors
    /// If the rows differ in length, a number is infinite, or there is no row.
    pub fn from_rows<V: Value>(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = V>>,
    ) -> Result<Self, Error> {
        let mut all = Vec::new();
        let mut units = 0;
        let mut raters = None;
        for row in rows {
            let start = all.len();
            for (rater, value) in (0..).zip(row) {
                all.push(Record { unit: units as u32, rater, cell: finite(value.into_cell(), units + 1)? });
            }
            units += 1;
            if *raters.get_or_insert(all.len() - start) != all.len() - start {
                return Err(Error::Ragged { row: units });
            }
        }
        collect(&all, plain_design(Names::numbered(units), Names::numbered(raters.unwrap_or(0))))
    }
}

/// Numbers the units and raters of some records, and sorts the records by both.
fn numbered<V: Value>(
    records: impl Iterator<Item = (Vec<String>, Vec<String>, V)>,
) -> Result<(Vec<Record>, Design), Error> {
    let mut units = HashMap::default();
    let mut raters = HashMap::default();
    let mut all = Vec::new();
    for (unit, rater, value) in records {
        let row = all.len() + 1;
        if unit.iter().chain(&rater).any(String::is_empty) {
            return Err(Error::MissingId { record: row });
        }
        let cell = finite(value.into_cell(), row)?;
        all.push(Record { unit: number(&mut units, unit), rater: number(&mut raters, rater), cell });
    }
    all.sort_by_key(|record| (record.unit, record.rater));
    Ok((all, plain_design(names(units), names(raters))))
}

fn plain_design(units: Names, raters: Names) -> Design {
    Design { units, raters: Some(raters), frequencies: None, clusters: None, occasions: None }
}

fn finite(cell: Cell, row: usize) -> Result<Cell, Error> {
    match cell {
        Cell::Number(number) if number.is_infinite() => Err(Error::NotFinite { row }),
        cell => Ok(cell),
    }
}

/// Numbers ids in order of first appearance.
fn number<T: Hash + Eq>(known: &mut HashMap<T, u32>, id: T) -> u32 {
    let next = known.len() as u32;
    *known.entry(id).or_insert(next)
}

fn names(ids: HashMap<Vec<String>, u32>) -> Names {
    let mut ids: Vec<(Vec<String>, u32)> = ids.into_iter().collect();
    ids.sort_unstable_by_key(|(_, number)| *number);
    let key = |part: usize| {
        let mut text = Strings::default();
        let tokens = ids.iter().map(|(parts, _)| text.push(&parts[part])).collect();
        (Arc::new(text), tokens)
    };
    let parts = ids.first().map_or(0, |(parts, _)| parts.len());
    Names::keyed(ids.len(), (0..parts).map(key).collect())
}

/// Takes records that are sorted by unit and rater.
fn collect(records: &[Record], design: Design) -> Result<Ratings, Error> {
    if records.is_empty() {
        return Err(Error::Empty);
    }
    u32::try_from(records.len()).map_err(|_| Error::TooLarge)?;
    let mut entries = Entries { offsets: vec![0], ..Entries::default() };
    let mut cells = Vec::new();
    for unit in records.chunk_by(|a, b| a.unit == b.unit) {
        if let Some(pair) = unit.windows(2).find(|pair| pair[0].rater == pair[1].rater) {
            return Err(Error::Duplicate {
                unit: design.units.get(pair[0].unit as usize).into(),
                rater: design.raters.iter().map(|names| names.get(pair[0].rater as usize)).collect(),
            });
        }
        for record in unit.iter().filter(|record| record.cell != Cell::Missing) {
            entries.raters.push(record.rater);
            cells.push(&record.cell);
        }
        entries.offsets.push(cells.len() as u32);
        entries.assigned.push(unit.len() as u32);
    }
    let (scale, values) = scale_of(&cells);
    Ok(Ratings::new(Entries { values, ..entries }, Arc::new(scale), design, Vec::new()))
}

fn scale_of(cells: &[&Cell]) -> (Scale, Vec<u32>) {
    let numbers: Option<Vec<f64>> = cells.iter().map(|cell| number_in(cell)).collect();
    if let Some(numbers) = numbers {
        return Scale::of_numbers(&numbers);
    }
    let members: Vec<Vec<String>> = cells.iter().map(|cell| labels_in(cell)).collect();
    if cells.iter().any(|cell| matches!(cell, Cell::Set(_))) {
        Scale::of_sets(&members)
    } else {
        Scale::of_labels(&members.concat())
    }
}

fn number_in(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Number(number) => Some(*number),
        Cell::Text(text) => {
            let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
            let is_rounded = text.parse::<i128>().is_ok_and(|integer| integer != number as i128);
            (!is_rounded).then_some(number)
        }
        Cell::Missing | Cell::Set(_) => None,
    }
}

fn labels_in(cell: &Cell) -> Vec<String> {
    match cell {
        Cell::Missing => Vec::new(),
        Cell::Number(number) => vec![format_number(*number)],
        Cell::Text(text) => vec![text.clone()],
        Cell::Set(labels) => labels.clone(),
    }
}
