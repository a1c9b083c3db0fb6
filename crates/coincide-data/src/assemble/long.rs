//! A shortcut for a plain long table: each row becomes one entry, in place.

use coincide_ratings::parts::Entries;
use rayon::prelude::*;

use super::Frame;
use crate::values::{Coded, INVALID};

const UNITS_PER_TASK: usize = 4096;
/// Up to this many ratings are placed by counting those before each, since a sort's branches cannot be predicted.
const FEW: usize = 8;

impl Frame<'_> {
    /// Gathers all units from one column of ratings, unless a rater has two rows for one unit.
    pub(super) fn gather_long(&self, units: &[u32], columns: &[usize], coded: &Coded) -> Option<Entries> {
        let &[column] = columns else { return None };
        let rater_cells = self.table.columns[self.mapping.raters.column()?].ids().cells();
        let (offsets, rows) = self.units.listed()?;
        if units.len() < self.units.count() || self.options.keep_rows || !self.has_rater_rows() {
            return None;
        }
        let value_cells = self.table.columns[column].cells();
        let codes = coded.of_column(0);

        let mut raters = vec![0; rows.len()];
        let mut values = vec![0; rows.len()];
        let mut later_raters = &mut raters[..];
        let mut later_values = &mut values[..];
        let mut tasks = Vec::new();
        for first in (0..units.len()).step_by(UNITS_PER_TASK) {
            let ends = &offsets[first..=units.len().min(first + UNITS_PER_TASK)];
            let rows = &rows[ends[0] as usize..ends[ends.len() - 1] as usize];
            let raters = later_raters.split_off_mut(..rows.len())?;
            let values = later_values.split_off_mut(..rows.len())?;
            tasks.push((ends, rows, raters, values));
        }
        tasks.into_par_iter().try_for_each(|(ends, rows, raters, values)| {
            fetch(raters, rows, rater_cells, &self.raters.ids);
            fetch(values, rows, value_cells, codes);
            ends.array_windows().try_for_each(|[start, end]| {
                let range = (start - ends[0]) as usize..(end - ends[0]) as usize;
                sort_by_rater(&mut raters[range.clone()], &mut values[range])
            })
        })?;

        let assigned = offsets.array_windows().map(|[start, end]| end - start).collect();
        let mut entries =
            Entries { offsets: offsets.to_vec(), values, raters, assigned, ..Entries::default() };
        if entries.values.iter().max() >= Some(&INVALID) {
            drop_gaps(&mut entries);
        }
        Some(entries)
    }
}

/// Looks up the cells of some rows. The scattered reads have a loop of their own, so that they overlap.
fn fetch(into: &mut [u32], rows: &[u32], cells: &[u32], of_token: &[u32]) {
    for (token, &row) in into.iter_mut().zip(rows) {
        *token = cells[row as usize];
    }
    for token in into {
        *token = of_token[*token as usize];
    }
}

/// Returns `None` if a rater repeats.
#[inline]
fn sort_by_rater(raters: &mut [u32], values: &mut [u32]) -> Option<()> {
    if raters.len() > FEW {
        let mut pairs: Vec<(u32, u32)> = raters.iter().copied().zip(values.iter().copied()).collect();
        pairs.sort_unstable();
        for (place, pair) in pairs.into_iter().enumerate() {
            (raters[place], values[place]) = pair;
        }
        return raters.is_sorted_by(|a, b| a < b).then_some(());
    }
    // Signed, which every processor compares several at a time.
    let unsorted: [i32; FEW] =
        std::array::from_fn(|at| raters.get(at).map_or(i32::MAX, |&rater| rater as i32));
    let own_values: [u32; FEW] = std::array::from_fn(|at| values.get(at).copied().unwrap_or_default());
    let mut taken = 0u32;
    for (&rater, value) in unsorted[..raters.len()].iter().zip(own_values) {
        let place: u32 = unsorted.iter().map(|&other| u32::from(other < rater)).sum();
        raters[place as usize] = rater as u32;
        values[place as usize] = value;
        taken |= 1 << place;
    }
    (taken + 1 == 1 << raters.len()).then_some(())
}

fn drop_gaps(Entries { offsets, values, raters, .. }: &mut Entries) {
    let mut kept = 0;
    let mut start = 0;
    for end in &mut offsets[1..] {
        for at in start..*end as usize {
            raters[kept] = raters[at];
            values[kept] = values[at];
            kept += usize::from(values[at] < INVALID);
        }
        start = std::mem::replace(end, kept as u32) as usize;
    }
    raters.truncate(kept);
    values.truncate(kept);
}
