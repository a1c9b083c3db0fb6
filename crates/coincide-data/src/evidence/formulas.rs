//! Columns that follow from others: the one test for means, totals, differences and decisions.

use super::Evidence;
use super::facts::GAP;
use crate::Formula;

/// A formula that a column obeys in every sampled row.
pub(crate) struct Derivation {
    pub formula: Formula,
    /// The chance of this, were the column a rater like the others.
    pub chance: f64,
}

#[derive(Clone, Copy)]
struct Cell {
    hash: u64,
    number: f64,
    /// Half a unit in its column's last digit.
    rounding: f64,
}

impl Formula {
    const ALL: [Self; 7] =
        [Self::Sum, Self::Mean, Self::Median, Self::Sides, Self::Difference, Self::Range, Self::Unanimity];

    fn holds(self, own: Cell, others: &[Cell]) -> bool {
        let numbers = || others.iter().map(|other| other.number);
        let is = |result: f64| (own.number - result).abs() <= own.rounding + 1e-9;
        let uses = |hash: u64| others.iter().filter(|other| other.hash == hash).count();
        match self {
            Self::Mean => is(numbers().sum::<f64>() / others.len() as f64),
            Self::Sum => is(numbers().sum()),
            Self::Difference => {
                matches!(others, [a, b] if is(a.number - b.number) || is(b.number - a.number))
            }
            Self::Range => is(numbers().fold(f64::MIN, f64::max) - numbers().fold(f64::MAX, f64::min)),
            Self::Unanimity => is(f64::from(uses(others[0].hash) == others.len())),
            Self::Median => {
                let mut sorted: Vec<f64> = numbers().collect();
                sorted.sort_by(f64::total_cmp);
                is((sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0)
            }
            Self::Sides => {
                let mut sorted: Vec<u64> = others.iter().map(|other| other.hash).collect();
                sorted.sort_unstable();
                sorted.chunk_by(u64::eq).map(<[u64]>::len).max() == Some(uses(own.hash))
            }
        }
    }
}

impl Evidence<'_> {
    /// Finds the least likely formula by which a column follows from two or more others.
    pub fn derivation(&self, column: usize, others: &[usize]) -> Option<Derivation> {
        let found = Formula::ALL.into_iter().filter_map(|formula| self.obeys(formula, column, others));
        found.min_by(|a, b| a.chance.total_cmp(&b.chance))
    }

    pub fn obeys(&self, formula: Formula, column: usize, others: &[usize]) -> Option<Derivation> {
        /// After this many telling rows the chance is negligible or plain, and the rest are only checked.
        const ENOUGH: usize = 40;
        let cell = |column: usize, position: usize| {
            let facts = self.facts(column);
            let rounding = 0.5 / 10f64.powi(facts.decimals as i32);
            Some(Cell { hash: facts.cells[position], number: facts.numbers[position], rounding })
                .filter(|cell| cell.hash != GAP)
        };
        let mut derivation = Derivation { formula, chance: 1.0 };
        // The rows in which the other columns differ could have shown the formula to be false.
        let mut telling_rows = 0;
        for position in 0..self.rows.len() {
            let mut row: Vec<Cell> = others.iter().filter_map(|&other| cell(other, position)).collect();
            let Some(own) = cell(column, position) else { continue };
            if row.len() < 2 {
                continue;
            }
            let has_codes = own.number.is_nan() || row.iter().any(|cell| cell.number.is_nan());
            if formula != Formula::Sides && has_codes && self.facts(column).is_numeric() {
                continue;
            }
            if !formula.holds(own, &row) {
                return None;
            }
            if row.iter().any(|cell| cell.hash != row[0].hash) && telling_rows < ENOUGH {
                // Among raters, any of the row's values could have fallen to this column.
                let mut fitting = 1;
                let swaps = row.len().min(ENOUGH);
                for swapped in 0..swaps {
                    let theirs = std::mem::replace(&mut row[swapped], own);
                    fitting += usize::from(formula.holds(Cell { rounding: own.rounding, ..theirs }, &row));
                    row[swapped] = theirs;
                }
                telling_rows += 1;
                derivation.chance *= fitting as f64 / (swaps + 1) as f64;
            }
        }
        (telling_rows > 0).then_some(derivation)
    }
}
