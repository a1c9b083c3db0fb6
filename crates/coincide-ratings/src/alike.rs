//! Storing each distinct row of wide, categorical data once.
//!
//! A row is a number with one digit per rater: 0 for a gap, or else 1 plus the value's index. Where
//! such numbers are few, a unit costs four bytes whatever its ratings.

use rayon::prelude::*;

use crate::ratings::Entries;

/// With fewer units than this there is little to save.
const FEWEST_UNITS: usize = 512;
/// One thread numbers this many units at a time.
const UNITS_PER_TASK: usize = 4096;

/// Returns how many distinct rows there could be, if they are few enough to be worth it.
pub(crate) fn possible_rows(units: usize, raters: usize, values: usize) -> Option<u32> {
    let base = u32::try_from(values).ok()?.checked_add(1)?;
    base.checked_pow(raters as u32)
        .filter(|&possible| units >= FEWEST_UNITS && possible as usize <= 2 * units)
}

/// Collects `units` rows of `raters` with `values` values, unless there could be more distinct rows than units.
///
/// `append` is given a first unit, a rater's position, and the numbers of the units from there on.
/// It multiplies each by `values + 1` and adds that rater's digit, or returns false to give up.
pub fn collect(
    units: usize,
    raters: &[u32],
    values: usize,
    append: impl Fn(usize, usize, &mut [u32]) -> bool + Sync,
) -> Option<Entries> {
    let possible = possible_rows(units, raters.len(), values)?;
    let base = values as u32 + 1;
    let mut shown = vec![0u32; units];
    let number = |(task, numbers): (usize, &mut [u32])| {
        (0..raters.len()).rev().all(|rater| append(task * UNITS_PER_TASK, rater, numbers))
    };
    shown.par_chunks_mut(UNITS_PER_TASK).enumerate().all(number).then_some(())?;

    let mut entries = Entries { offsets: vec![0], ..Entries::default() };
    let mut rows = vec![u32::MAX; possible as usize];
    for number in &mut shown {
        let row = &mut rows[*number as usize];
        if *row == u32::MAX {
            *row = entries.offsets.len() as u32 - 1;
            for &rater in raters {
                if let Some(value) = (*number % base).checked_sub(1) {
                    entries.raters.push(rater);
                    entries.values.push(value);
                }
                *number /= base;
            }
            entries.offsets.push(entries.values.len() as u32);
        }
        *number = *row;
    }
    Some(Entries { shown, ..entries })
}
