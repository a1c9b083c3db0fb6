//! Ratings from a dense array of numbers, which never pass through text or a table.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{ArrayView1, ArrayView2, ArrayViewMut1, ArrayViewMut2, Axis};

use crate::ratings::{Design, Entries};
use crate::{Error, Names, Number, Ratings, Scale, alike, dense};

impl Ratings {
    /// Takes numbers from an array with a row per unit and a column per rater. NaN is missing.
    ///
    /// # Errors
    /// If a number is infinite.
    pub fn from_array<T: Number>(array: ArrayView2<'_, T>) -> Result<Self, Error> {
        u32::try_from(array.len()).map_err(|_| Error::TooLarge)?;
        let design = Design {
            units: Names::numbered(array.nrows()),
            raters: Some(Names::numbered(array.ncols())),
            frequencies: None,
            clusters: None,
            occasions: None,
        };
        if let Some((entries, scale)) = whole_numbers(array) {
            return Ok(Self::new(entries, Arc::new(scale), design, Vec::new()));
        }
        let (entries, numbers) = any_numbers(array);
        let ratings = Self::of_numbers(entries, numbers, design, Vec::new());
        if ratings.range().is_some_and(|(low, high)| low.is_infinite() || high.is_infinite()) {
            let is_finite = |row: &ArrayView1<'_, T>| !row.iter().any(|x| x.float().is_infinite());
            return Err(Error::NotFinite { row: array.rows().into_iter().take_while(is_finite).count() + 1 });
        }
        Ok(ratings)
    }
}

fn any_numbers<T: Number>(array: ArrayView2<'_, T>) -> (Entries, Vec<f64>) {
    let rows = |units: Range<usize>| array.slice_axis_move(Axis(0), units.into());
    let count = |units| rows(units).fold(0, |count, x| count + usize::from(!x.float().is_nan()));
    let write = |units, cells: &mut [f64]| {
        let rows = rows(units);
        let mut cells =
            ArrayViewMut2::from_shape(rows.dim(), cells).expect("there is a cell for each number");
        let convert = |cell: &mut f64, x: &T| *cell = T::as_printed(x.float());
        if rows.is_standard_layout() {
            return cells.zip_mut_with(&rows, convert);
        }
        // A data frame's array lies in memory column by column.
        for (mut cells, column) in cells.columns_mut().into_iter().zip(rows.columns()) {
            cells.zip_mut_with(&column, convert);
        }
    };
    dense::collect(array.nrows(), array.ncols(), count, write)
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
    alike::possible_rows(array.nrows(), array.ncols(), (guess.1 - guess.0) as usize)?;
    let is_whole = guess.0.fract() == 0.0 && guess.1.fract() == 0.0;
    let (mut entries, low) =
        within(guess).or_else(|| within(is_whole.then(|| range(array)).filter(|&all| all != guess)?))?;
    let (scale, values) =
        Scale::of_numbers(&entries.values.iter().map(|&value| low + f64::from(value)).collect::<Vec<_>>());
    entries.values = values;
    Some((entries, scale))
}
