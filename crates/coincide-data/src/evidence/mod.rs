//! Facts about a table's columns and keys, measured once on a bounded sample.
//!
//! Nothing here decides anything: that is for the [layouts](crate::layouts).

mod agreement;
mod facts;
mod formulas;
mod names;

use std::cell::OnceCell;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

pub(crate) use facts::{Facts, Kind, decimals};
pub(crate) use names::{Hint, families};

use crate::table::{ABSENT, EMPTY};
use crate::{Coding, Table};

/// The sample has about this many rows at most, and fewer in a wide table.
const SAMPLED_ROWS: usize = 600;
const SAMPLED_CELLS: usize = 60_000;
const FEWEST_SAMPLED_ROWS: usize = 60;
/// Rows are sampled in runs, which show ids that count up or repeat.
const RUN: usize = 20;
/// With fewer rows, a pattern in the cells may be chance, and raises no doubt.
pub(crate) const TELLING_ROWS: usize = 8;

/// Counts the pairs among so many rows.
pub(crate) fn pairs(rows: usize) -> f64 {
    (rows * rows.saturating_sub(1) / 2) as f64
}

pub(crate) struct Evidence<'a> {
    pub table: &'a Table,
    coding: &'a Coding,
    /// The sampled rows, ascending.
    pub rows: Vec<usize>,
    hints: Vec<OnceCell<Hint>>,
    facts: Vec<OnceCell<Facts>>,
    /// For each column, a sample that has all the rows of some of its ids.
    by_id: Vec<OnceCell<Box<Self>>>,
}

impl<'a> Evidence<'a> {
    pub fn of(table: &'a Table, coding: &'a Coding) -> Self {
        let size = (SAMPLED_CELLS / table.columns.len().max(1)).clamp(FEWEST_SAMPLED_ROWS, SAMPLED_ROWS);
        let step = (table.rows * RUN).div_ceil(size).max(RUN);
        let runs = (0..table.rows).step_by(step).flat_map(|start| start..table.rows.min(start + RUN));
        Self::of_rows(table, coding, runs.collect())
    }

    fn of_rows(table: &'a Table, coding: &'a Coding, rows: Vec<usize>) -> Self {
        let facts = table.columns.iter().map(|_| OnceCell::new()).collect();
        let hints = vec![OnceCell::new(); table.columns.len()];
        Self {
            table,
            coding,
            rows,
            hints,
            facts,
            by_id: table.columns.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    pub fn facts(&self, column: usize) -> &Facts {
        self.facts[column].get_or_init(|| {
            let of_rows =
                |rows: &[usize]| Facts::of(&self.table.columns[column], self.hint(column), rows, self.coding);
            let facts = of_rows(&self.rows);
            if facts.filled >= TELLING_ROWS || self.is_whole() {
                return facts;
            }
            // The sample may miss the few units of a crowd's rater.
            let filled = (0..self.table.rows).filter(|&row| self.table.columns[column].is_filled(row));
            let Facts { kind, values, decimals, is_wordy, .. } =
                of_rows(&filled.take(SAMPLED_ROWS).collect::<Vec<_>>());
            Facts { kind, values, decimals, is_wordy, ..facts }
        })
    }

    pub fn hint(&self, column: usize) -> Hint {
        *self.hints[column].get_or_init(|| Hint::of(&self.table.names[column]))
    }

    pub fn is_whole(&self) -> bool {
        self.rows.len() == self.table.rows
    }

    /// Estimates how many different values a column has in the whole table.
    pub fn distinct(&self, column: usize) -> usize {
        let facts = self.facts(column);
        let are_all_seen = 4 * facts.values.len() < facts.filled && facts.values.len() < SAMPLED_ROWS / RUN;
        if self.is_whole() || are_all_seen {
            facts.values.len()
        } else if facts.decimals > 0 && facts.kind == Kind::Numbers {
            self.table.rows
        } else {
            // Two tokens stand for gaps.
            (self.table.columns[column].ids().token_count() - 2).min(self.table.rows)
        }
    }

    /// Returns how many combinations the values of some columns could make.
    pub fn combinations(&self, columns: &[usize]) -> usize {
        columns.iter().map(|&column| self.distinct(column)).fold(1, usize::saturating_mul)
    }

    /// Returns a sample in which the ids in `columns` have all their rows, however the rows are shuffled.
    pub fn by_id(&self, columns: &[usize]) -> &Self {
        if self.is_whole() {
            return self;
        }
        let Some(&finest) = columns.iter().max_by_key(|&&column| self.distinct(column)) else { return self };
        self.by_id[finest].get_or_init(|| {
            let tokens = self.table.columns[finest].ids().cells();
            let mask = (self.table.rows / self.rows.len()).next_power_of_two() as u32 - 1;
            let chosen = tokens[0] & mask;
            let mut rows = Vec::new();
            for (start, block) in (0..).step_by(64).zip(tokens.chunks(64)) {
                // Most blocks have none, and a test without branches passes over them fastest.
                if rows.len() < 4 * SAMPLED_ROWS
                    && block.iter().fold(false, |any, token| any | (token & mask == chosen))
                {
                    rows.extend(
                        (start..).zip(block).filter(|(_, token)| *token & mask == chosen).map(|(row, _)| row),
                    );
                }
            }
            Box::new(Self::of_rows(self.table, self.coding, rows))
        })
    }

    /// Sorts the sample's positions into groups with the same cells in `columns`, in order of appearance.
    pub fn groups(&self, columns: &[usize]) -> Vec<Vec<usize>> {
        let hasher = FixedState::default();
        let mut keys = vec![0; self.rows.len()];
        for &column in columns {
            for (key, cell) in keys.iter_mut().zip(&self.facts(column).cells) {
                *key = hasher.hash_one((*key, cell));
            }
        }
        let mut numbers: HashMap<u64, usize> = HashMap::default();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (position, key) in keys.into_iter().enumerate() {
            let number = *numbers.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push(position);
        }
        groups
    }

    /// Returns the share of rows that `columns` tell apart.
    pub fn uniqueness(&self, columns: &[usize]) -> f64 {
        let sample = self.by_id(columns);
        sample.groups(columns).len() as f64 / sample.rows.len() as f64
    }

    /// Returns the share of rows whose cells in `columns` stand in another row too.
    pub fn sharing(&self, columns: &[usize]) -> f64 {
        let sample = self.by_id(columns);
        let shared: usize = sample.groups(columns).iter().map(Vec::len).filter(|&rows| rows > 1).sum();
        shared as f64 / sample.rows.len() as f64
    }

    /// Tells whether a column has one value for each id in `key`. Empty cells do not count.
    pub fn is_fixed_by(&self, column: usize, key: &[usize]) -> bool {
        let sample = self.by_id(key);
        let facts = sample.facts(column);
        sample.groups(key).iter().all(|group| facts.is_constant_in(group))
    }

    /// Tells the same of every row, as is due before a column is left out: a sample misses a rare label.
    pub fn is_always_fixed_by(&self, column: usize, key: &[usize]) -> bool {
        if !self.is_fixed_by(column, key) {
            return false;
        }
        // Text of so many kinds is no variable, and slow to compare.
        let facts = self.facts(column);
        if self.is_whole() || (!facts.is_numeric() && facts.values.len() > SAMPLED_ROWS / 6) {
            return true;
        }
        let composite;
        let ids = match key {
            [id] => self.table.columns[*id].ids().cells(),
            _ => {
                composite = self.table.keys(key).of_row;
                &composite
            }
        };
        let source = &self.table.columns[column];
        let is_alike = |a: u32, b: u32| source.token(a) == source.token(b);
        let mut firsts = vec![EMPTY; ids.iter().max().map_or(0, |&last| last as usize + 1)];
        for (&id, &token) in ids.iter().zip(source.cells()).filter(|(_, token)| **token > ABSENT) {
            let first = &mut firsts[id as usize];
            if *first == EMPTY {
                *first = token;
            } else if *first != token && !is_alike(*first, token) {
                return false;
            }
        }
        true
    }

    /// Tells whether two columns that both repeat tell the rows apart too well for chance.
    pub fn is_pair_key(&self, first: usize, second: usize) -> bool {
        /// Unrelated columns should give this many equal pairs of rows.
        const FEWEST_EXPECTED: f64 = 4.0;
        let rows = self.table.rows;
        let combinations = self.combinations(&[first, second]);
        if 10 * combinations < 9 * rows || self.distinct(first).max(self.distinct(second)) >= rows {
            return false;
        }
        let sample = self.by_id(&[first, second]);
        let equal =
            |columns: &[usize]| sample.groups(columns).iter().map(|group| pairs(group.len())).sum::<f64>();
        let expected = equal(&[first]) * equal(&[second]) / pairs(sample.rows.len());
        let observed = equal(&[first, second]);
        (observed == 0.0 && combinations == rows)
            || (expected >= FEWEST_EXPECTED && 10.0 * observed <= expected)
    }
}
