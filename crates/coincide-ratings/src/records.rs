//! Ratings from records and rows in memory, taken as they are written.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;

use crate::parts::{Design, Entries, Strings};
use crate::{Cell, Error, Key, Names, Ratings, Scale, Value, format_number};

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
        let mut units = HashMap::default();
        let mut raters = HashMap::default();
        let mut all = Vec::new();
        for (unit, rater, value) in records {
            let unit = unit.into_parts();
            let rater = rater.into_parts();
            let row = all.len() + 1;
            if unit.iter().chain(&rater).any(String::is_empty) {
                return Err(Error::MissingId { record: row });
            }
            let cell = finite(value.into_cell(), row)?;
            all.push(Record { unit: number(&mut units, unit), rater: number(&mut raters, rater), cell });
        }
        all.sort_by_key(|record| (record.unit, record.rater));
        collect(&all, names(units), names(raters))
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
        collect(&all, Names::numbered(units), Names::numbered(raters.unwrap_or(0)))
    }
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
fn collect(records: &[Record], units: Names, raters: Names) -> Result<Ratings, Error> {
    if records.is_empty() {
        return Err(Error::Empty);
    }
    u32::try_from(records.len()).map_err(|_| Error::TooLarge)?;
    let mut entries = Entries { offsets: vec![0], ..Entries::default() };
    let mut cells = Vec::new();
    for unit in records.chunk_by(|a, b| a.unit == b.unit) {
        if let Some(pair) = unit.windows(2).find(|pair| pair[0].rater == pair[1].rater) {
            return Err(Error::Duplicate {
                unit: units.get(pair[0].unit as usize).into(),
                rater: raters.get(pair[0].rater as usize).into(),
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
    let design = Design { units, raters: Some(raters), frequencies: None, clusters: None };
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
