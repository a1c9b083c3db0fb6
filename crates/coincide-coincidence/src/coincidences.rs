//! Krippendorff's coincidences: how often two values met in a unit.

use foldhash::HashMap;
use ndarray::Array2;

use crate::{Patterns, Tallies};

/// The most distinct values for which a value-by-value matrix is built.
pub const MATRIX_VALUES: usize = 2000;
/// The most pairs, of values or of ratings, that are gone through.
pub(crate) const MOST_PAIRS: usize = 200_000_000;

/// There are too many distinct values to list their pairs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TooLarge;

impl std::fmt::Display for TooLarge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "there are too many distinct values to list their pairs; a matrix takes at most {MATRIX_VALUES}"
        )
    }
}

impl std::error::Error for TooLarge {}

/// The pairs of ratings with two given values, in all units of one pattern.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ValuePairs {
    /// The ratings of each of those units.
    pub size: u32,
    /// The first value.
    pub a: usize,
    /// The second, which is not lower.
    pub b: usize,
    /// The ordered pairs of ratings that hold a and then b.
    pub pairs: f64,
}

/// A cell of the coincidence matrix.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Coincidence {
    /// The row's value.
    pub a: usize,
    /// The column's, which is not lower.
    pub b: usize,
    /// The sum of `1 / (m - 1)` over the ordered pairs of ratings that hold them, in units of m ratings.
    pub count: f64,
}

impl Patterns {
    /// Calls `visit` for each two values that meet in a pattern.
    ///
    /// # Errors
    /// If the patterns hold more than 200 million such pairs of values.
    pub fn visit_pairs(&self, mut visit: impl FnMut(ValuePairs)) -> Result<(), TooLarge> {
        let patterns = 0..self.frequencies().len();
        if patterns.clone().map(|pattern| self.tally(pattern).len().pow(2) / 2).sum::<usize>() > MOST_PAIRS {
            return Err(TooLarge);
        }
        for pattern in patterns {
            let size = self.sizes()[pattern];
            let frequency = self.frequencies()[pattern] as f64;
            if size < 2 || frequency == 0.0 {
                continue;
            }
            let mut later = self.tally(pattern);
            while let Some((a, count_a)) = later.next() {
                if count_a > 1.0 {
                    visit(ValuePairs { size, a, b: a, pairs: frequency * count_a * (count_a - 1.0) });
                }
                for (b, count_b) in later.clone() {
                    visit(ValuePairs { size, a, b, pairs: frequency * count_a * count_b });
                }
            }
        }
        Ok(())
    }

    /// Lists the cells of the coincidence matrix that are not zero, on and above the diagonal.
    ///
    /// # Errors
    /// As [`Patterns::visit_pairs`].
    pub fn coincidences(&self) -> Result<Vec<Coincidence>, TooLarge> {
        let mut counts: HashMap<(u32, u32), f64> = HashMap::default();
        self.visit_pairs(|ValuePairs { size, a, b, pairs }| {
            *counts.entry((a as u32, b as u32)).or_default() += pairs / f64::from(size - 1);
        })?;
        let mut cells = Vec::with_capacity(counts.len());
        for ((a, b), count) in counts {
            cells.push(Coincidence { a: a as usize, b: b as usize, count });
        }
        cells.sort_unstable_by_key(|cell| (cell.a, cell.b));
        Ok(cells)
    }
}

impl Tallies {
    /// Returns the coincidence matrix: each ordered pair of ratings in a unit of m adds `1 / (m - 1)`.
    ///
    /// # Errors
    /// With more than [`MATRIX_VALUES`] distinct values.
    pub fn coincidence_matrix(&self) -> Result<Array2<f64>, TooLarge> {
        let values = self.ratings().scale().len();
        if values > MATRIX_VALUES {
            return Err(TooLarge);
        }
        let mut matrix = Array2::zeros((values, values));
        for Coincidence { a, b, count } in self.patterns().coincidences()? {
            matrix[[a, b]] = count;
            matrix[[b, a]] = count;
        }
        Ok(matrix)
    }
}
