//! Ratings from a dense array of numbers, which never pass through text or a table.

use std::sync::Arc;

use ndarray::{ArrayView2, ArrayViewMut1, Axis};
use rayon::prelude::*;

use crate::ratings::{Design, Entries};
use crate::{Error, Names, Number, Ratings, Scale, alike};

impl Ratings {
    /// Takes numbers from an array with a row per unit and a column per rater. NaN is missing.
    ///
    /// # Errors
    /// If a number is infinite.
    pub fn from_array<T: Number>(array: ArrayView2<'_, T>) -> Result<Self, Error> {
        u32::try_from(array.len()).map_err(|_| Error::TooLarge)?;
        let (entries, mut scale) =
            whole_numbers(array).or_else(|| measurements(array)).unwrap_or_else(|| any_numbers(array));
        if [scale.numbers().first(), scale.numbers().last()]
            .into_iter()
            .flatten()
            .any(|number| number.is_infinite())
        {
            let is_finite =
                |row: ndarray::ArrayView1<'_, _>| !row.iter().any(|x| Number::float(*x).is_infinite());
            return Err(Error::NotFinite {
                row: array.rows().into_iter().take_while(|&row| is_finite(row)).count() + 1,
            });
        }
        scale.numbers.par_iter_mut().with_min_len(4096).for_each(|number| *number = T::as_printed(*number));
        let design = Design {
            units: Names::numbered(array.nrows()),
            raters: Some(Names::numbered(array.ncols())),
            frequencies: None,
            clusters: None,
        };
        Ok(Self::new(entries, Arc::new(scale), design, Vec::new()))
    }
}

/// Reads an array of a few whole numbers, whose rows repeat.
fn whole_numbers(array: ArrayView2<'_, impl Number>) -> Option<(Entries, Scale)> {
    const SAMPLED_ROWS: usize = 256;
    let widen =
        |(low, high): (f64, f64), x: f64| (if x < low { x } else { low }, if x > high { x } else { high });
    let range =
        |rows: ArrayView2<'_, _>| rows.fold((f64::MAX, f64::MIN), |range, x| widen(range, Number::float(*x)));
    let raters: Vec<u32> = (0..array.ncols() as u32).collect();
    let within = |(low, high): (f64, f64)| {
        let values = Some(high - low + 1.0)
            .filter(|values| (1.0..1e6).contains(values) && low.fract() == 0.0 && low.abs() < 1e15)?;
        let append = |first: usize, rater: usize, numbers: &mut [u32]| {
            let base = values as u32 + 1;
            let mut valid = true;
            let cells = array.column(rater).slice_axis_move(Axis(0), (first..first + numbers.len()).into());
            ArrayViewMut1::from(numbers).zip_mut_with(&cells, |number, x| {
                let x = x.float();
                // A gap converts to 0.
                let digit = (x - low + 1.0) as u32;
                valid &=
                    x.is_nan() | ((digit.wrapping_sub(1) < base - 1) & (f64::from(digit) + (low - 1.0) == x));
                *number = number.wrapping_mul(base).wrapping_add(digit);
            });
            valid
        };
        Some((alike::collect(array.nrows(), &raters, values as usize, append)?, low))
    };
    // The first rows nearly always show the whole range, and the rest is checked as it is read.
    let guess = range(array.split_at(Axis(0), SAMPLED_ROWS.min(array.nrows())).0);
    let is_whole = guess.0.fract() == 0.0 && guess.1.fract() == 0.0;
    let (mut entries, low) =
        within(guess).or_else(|| within(is_whole.then(|| range(array)).filter(|&all| all != guess)?))?;
    let (scale, values) =
        Scale::of_numbers(&entries.values.iter().map(|&value| low + f64::from(value)).collect::<Vec<_>>());
    entries.values = values;
    Some((entries, scale))
}

/// Reads an array whose first numbers nearly all differ, and so need not be looked up.
fn measurements(array: ArrayView2<'_, impl Number>) -> Option<(Entries, Scale)> {
    const SAMPLED: usize = 512;
    let cells = array.as_slice().filter(|cells| cells.len() > SAMPLED)?;
    let first: foldhash::HashSet<u64> = cells[..SAMPLED].iter().map(|x| x.float().to_bits()).collect();
    (first.len() > SAMPLED / 2).then_some(())?;
    let list_raters = || {
        let mut entries = Entries {
            offsets: Vec::with_capacity(array.nrows() + 1),
            raters: Vec::with_capacity(cells.len()),
            ..Entries::default()
        };
        entries.offsets.push(0);
        for row in cells.chunks(array.ncols()) {
            entries.raters.extend(
                (0..).zip(row).filter(|(_, x)| !x.float().is_nan()).map(|(rater, _): (u32, _)| rater),
            );
            entries.offsets.push(entries.raters.len() as u32);
        }
        entries
    };
    let ((scale, mut values), entries) = rayon::join(|| Scale::of_numbers(cells), list_raters);
    if values.len() > entries.raters.len() {
        values.retain(|&value| value != u32::MAX);
    }
    Some((Entries { values, ..entries }, scale))
}

fn any_numbers(array: ArrayView2<'_, impl Number>) -> (Entries, Scale) {
    let rows_per_task = (CELLS_PER_TASK / array.ncols().max(1)).max(1);
    let blocks: Vec<ArrayView2<'_, _>> = array.axis_chunks_iter(Axis(0), rows_per_task).collect();
    let counts: Vec<usize> =
        blocks.par_iter().map(|block| block.fold(0, |n, x| n + usize::from(!x.float().is_nan()))).collect();
    let total = counts.iter().sum();
    let mut entries = Entries {
        offsets: vec![0; array.nrows() + 1],
        values: vec![0; total],
        raters: vec![0; total],
        ..Entries::default()
    };

    let mut values = &mut entries.values[..];
    let mut raters = &mut entries.raters[..];
    let mut start = 0;
    let mut tasks = Vec::new();
    for (ends, &count) in entries.offsets[1..].chunks_mut(rows_per_task).zip(&counts) {
        let values = values.split_off_mut(..count);
        let raters = raters.split_off_mut(..count);
        tasks.push(Block {
            start,
            ends,
            values: values.unwrap_or_default(),
            raters: raters.unwrap_or_default(),
        });
        start += count as u32;
    }
    let numbers: Vec<Vec<f64>> =
        tasks.par_iter_mut().zip(&blocks).map(|(task, block)| task.fill(block)).collect();
    let (scale, indices) = Scale::of_numbers(&numbers.concat());
    let mut rest = &indices[..];
    let indices: Vec<&[u32]> = numbers.iter().filter_map(|numbers| rest.split_off(..numbers.len())).collect();
    tasks.par_iter_mut().zip(indices).for_each(|(task, indices)| {
        task.values.iter_mut().for_each(|value| *value = indices[*value as usize])
    });

    (entries, scale)
}

/// One thread converts about this many cells of an array at a time.
const CELLS_PER_TASK: usize = 1 << 16;

/// The part of the entries that one block of rows fills.
struct Block<'a> {
    start: u32,
    ends: &'a mut [u32],
    values: &'a mut [u32],
    raters: &'a mut [u32],
}

impl Block<'_> {
    /// Fills the entries with indices into the numbers returned.
    ///
    /// A small cache catches most repeats, and the rest are merged by sorting.
    fn fill(&mut self, rows: &ArrayView2<'_, impl Number>) -> Vec<f64> {
        let mut cache = [(f64::NAN.to_bits(), 0u32); 256];
        let mut numbers = vec![f64::NAN];
        let mut next = 0;
        for (row, end) in rows.rows().into_iter().zip(self.ends.iter_mut()) {
            for (rater, number) in (0..).zip(row.iter().map(|x| x.float())) {
                let bits = number.to_bits();
                let slot =
                    &mut cache[((bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize];
                if slot.0 != bits {
                    *slot = (bits, numbers.len() as u32);
                    numbers.push(number);
                }
                // Written even for a gap, and then overwritten: gaps fall too irregularly to branch on.
                if next < self.values.len() {
                    (self.values[next], self.raters[next]) = (slot.1, rater);
                }
                next += usize::from(!number.is_nan());
            }
            *end = self.start + next as u32;
        }
        numbers
    }
}
