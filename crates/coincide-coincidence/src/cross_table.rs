//! Cross-tables of pairs of raters.

use rayon::prelude::*;

use crate::coincidences::MOST_PAIRS;
use crate::{Tallies, TooLarge};

/// Fewer ratings than this are not worth a second thread.
const RATINGS_PER_TASK: usize = 20_000;

/// How often two raters gave each pair of values to a unit. Only the cells that occur are held.
#[derive(Debug, Clone, Default)]
pub struct CrossTable {
    cells: Vec<CrossCell>,
    margins: Vec<Margin>,
}

/// Some units to which two raters gave the same two values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CrossCell {
    /// The first rater's value.
    pub first: usize,
    /// The second's.
    pub second: usize,
    /// The number of units.
    pub units: f64,
}

/// How often each of two raters gave one value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Margin {
    /// The value.
    pub value: usize,
    /// How often the first rater gave it.
    pub by_first: f64,
    /// How often the second did.
    pub by_second: f64,
}

/// A rating by a later rater, beside the first rater's of the same unit.
struct CoRating {
    rater: u32,
    unit: u32,
    first: u32,
    second: u32,
}

impl CrossTable {
    /// Returns the cells. A pair of values may repeat.
    pub fn cells(&self) -> &[CrossCell] {
        &self.cells
    }

    /// Returns the margins of each value that occurs, ascending.
    pub fn margins(&self) -> &[Margin] {
        &self.margins
    }

    /// Returns the number of units.
    pub fn units(&self) -> f64 {
        self.cells.iter().map(|cell| cell.units).sum()
    }

    /// Returns the number of units on which the two differ.
    pub fn disagreements(&self) -> f64 {
        self.cells.iter().map(|cell| if cell.first == cell.second { 0.0 } else { cell.units }).sum()
    }

    fn refill(&mut self, cells: impl Iterator<Item = CrossCell>) {
        self.cells.clear();
        self.cells.extend(cells);
        self.margins.clear();
        for cell in &self.cells {
            self.margins.push(Margin { value: cell.first, by_first: cell.units, by_second: 0.0 });
            self.margins.push(Margin { value: cell.second, by_first: 0.0, by_second: cell.units });
        }
        self.margins.sort_unstable_by_key(|margin| margin.value);
        self.margins.dedup_by(|next, kept| {
            if next.value == kept.value {
                kept.by_first += next.by_first;
                kept.by_second += next.by_second;
            }
            next.value == kept.value
        });
    }
}

impl Tallies {
    /// Returns what `summarise` makes of each two of the `wanted` raters who share a unit, and of
    /// their cross-table, in the order of the raters.
    ///
    /// # Errors
    /// If those raters have more than 200 million pairs of ratings.
    pub fn cross_tables<T: Send>(
        &self,
        wanted: &[bool],
        summarise: impl Fn(usize, usize, &CrossTable) -> T + Sync,
    ) -> Result<Vec<T>, TooLarge> {
        let ratings = self.ratings();
        let with_later_raters = |(first, units): (usize, &Vec<u32>)| {
            let mut table = CrossTable::default();
            let mut summaries = Vec::new();
            for shared in self.co_ratings(first, units, wanted).chunk_by(|a, b| a.rater == b.rater) {
                table.refill(shared.iter().map(|rating| CrossCell {
                    first: rating.first as usize,
                    second: rating.second as usize,
                    units: ratings.frequency(rating.unit as usize) as f64,
                }));
                summaries.push(summarise(first, shared[0].rater as usize, &table));
            }
            summaries
        };
        let units_of = self.units_with_later_raters(wanted)?;
        let per_task = RATINGS_PER_TASK.div_ceil(ratings.extent().max(1));
        Ok(units_of.par_iter().enumerate().with_min_len(per_task).flat_map_iter(with_later_raters).collect())
    }

    /// Lists, for each wanted rater, the units that they share with a later one.
    fn units_with_later_raters(&self, wanted: &[bool]) -> Result<Vec<Vec<u32>>, TooLarge> {
        let ratings = self.ratings();
        let mut units_of = vec![Vec::new(); wanted.len()];
        let mut pairs = 0;
        for (index, unit) in ratings.units().enumerate() {
            if ratings.frequency(index) == 0 {
                continue;
            }
            let raters = unit.raters.iter().filter(|&&rater| wanted[rater as usize]);
            let count = raters.clone().count();
            pairs += count * count / 2;
            for &rater in raters.take(count.saturating_sub(1)) {
                units_of[rater as usize].push(index as u32);
            }
        }
        if pairs > MOST_PAIRS { Err(TooLarge) } else { Ok(units_of) }
    }

    /// Lists the ratings of some units by the wanted raters after `first`, in the order of those raters.
    fn co_ratings(&self, first: usize, units: &[u32], wanted: &[bool]) -> Vec<CoRating> {
        let mut co_ratings = Vec::new();
        for &index in units {
            let unit = self.ratings().unit(index as usize);
            let own = unit.raters.partition_point(|&rater| (rater as usize) < first);
            for (&rater, &value) in unit.raters.iter().zip(unit.values).skip(own + 1) {
                if wanted[rater as usize] {
                    co_ratings.push(CoRating { rater, unit: index, first: unit.values[own], second: value });
                }
            }
        }
        co_ratings.sort_by_key(|rating| rating.rater);
        co_ratings
    }
}
