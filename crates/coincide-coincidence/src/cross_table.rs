//! Cross-tables of pairs of raters.

use coincide_ratings::Ratings;
use rayon::prelude::*;

use crate::{Tallies, TooLarge};

/// The most pairs of ratings that are gone through.
const PAIRS: usize = 200_000_000;

/// How often two raters gave each pair of values to a unit. Only the cells that occur are held.
#[derive(Debug, Clone, Default)]
pub struct CrossTable {
    cells: Vec<(usize, usize, f64)>,
    margins: Vec<(usize, f64, f64)>,
}

impl CrossTable {
    /// Returns the first rater's value, the second's, and a number of units. A pair of values may repeat.
    pub fn cells(&self) -> &[(usize, usize, f64)] {
        &self.cells
    }

    /// Returns each value that occurs, ascending, with how often the first and the second rater gave it.
    pub fn margins(&self) -> &[(usize, f64, f64)] {
        &self.margins
    }

    /// Returns the number of units.
    pub fn units(&self) -> f64 {
        self.cells.iter().map(|cell| cell.2).sum()
    }

    /// Returns the number of units on which the two differ.
    pub fn disagreements(&self) -> f64 {
        self.cells.iter().map(|cell| if cell.0 == cell.1 { 0.0 } else { cell.2 }).sum()
    }

    fn refill(&mut self, cells: impl Iterator<Item = (usize, usize, f64)>) {
        self.cells.clear();
        self.cells.extend(cells);
        self.margins.clear();
        self.margins.extend(self.cells.iter().flat_map(|&(a, b, units)| [(a, units, 0.0), (b, 0.0, units)]));
        self.margins.sort_unstable_by_key(|margin| margin.0);
        self.margins.dedup_by(|next, kept| {
            if next.0 == kept.0 {
                *kept = (kept.0, kept.1 + next.1, kept.2 + next.2);
            }
            next.0 == kept.0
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
        let ratings: &Ratings = self.ratings();
        let (mut units_of, mut pairs) = (vec![Vec::new(); wanted.len()], 0);
        for (index, unit) in ratings.units().enumerate().filter(|(index, _)| ratings.frequency(*index) > 0) {
            let raters = unit.raters.iter().filter(|&&rater| wanted[rater as usize]);
            let count = raters.clone().count();
            pairs += count * count / 2;
            raters
                .take(count.saturating_sub(1))
                .for_each(|&rater| units_of[rater as usize].push(index as u32));
        }
        if pairs > PAIRS {
            return Err(TooLarge);
        }
        let with_later_raters = |(first, units): (usize, &Vec<u32>)| {
            let mut cells = Vec::new();
            for &index in units {
                let unit = ratings.unit(index as usize);
                let own = unit.raters.partition_point(|&rater| (rater as usize) < first);
                let later = unit
                    .raters
                    .iter()
                    .zip(unit.values)
                    .skip(own + 1)
                    .filter(|(rater, _)| wanted[**rater as usize]);
                cells.extend(later.map(|(&second, &value)| (second, unit.values[own], value, index)));
            }
            cells.sort_by_key(|cell| cell.0);
            let mut table = CrossTable::default();
            let pair = |cells: &[(u32, u32, u32, u32)]| {
                table.refill(cells.iter().map(|&(_, a, b, unit)| {
                    (a as usize, b as usize, ratings.frequency(unit as usize) as f64)
                }));
                summarise(first, cells[0].0 as usize, &table)
            };
            cells.chunk_by(|a, b| a.0 == b.0).map(pair).collect::<Vec<T>>()
        };
        let per_task = 20_000usize.div_ceil(ratings.extent().max(1));
        Ok(units_of.par_iter().enumerate().with_min_len(per_task).flat_map_iter(with_later_raters).collect())
    }
}
