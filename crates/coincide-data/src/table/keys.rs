//! Numbering the rows of a table by the ids in some of its columns.

use foldhash::HashMap;

use super::Table;
use crate::Names;

/// The distinct combinations of some columns, numbered in order of first appearance.
#[derive(Debug, Clone)]
pub(crate) struct Keys {
    pub of_row: Vec<u32>,
    pub first_rows: Vec<u32>,
}

impl Keys {
    /// Numbers some ids that are all below `bound`.
    pub fn of(ids: impl Iterator<Item = u32>, bound: usize) -> Self {
        let mut numbers = vec![u32::MAX; bound];
        Self::numbered(ids, |id, next| {
            let number = &mut numbers[id as usize];
            *number = next.min(*number);
            *number
        })
    }

    /// Takes ids that already count up in order of first appearance, as a file's tokens mostly do.
    fn in_order(ids: &[u32]) -> Option<Self> {
        let first = *ids.first()?;
        let (of_row, mut next): (Vec<u32>, _) = (ids.iter().map(|id| id.wrapping_sub(first)).collect(), 0);
        let count = of_row.iter().max().map(|&last| last as usize + 1).filter(|&count| count <= ids.len())?;
        let mut first_rows = vec![0; count + 1];
        let mut ordered = true;
        for (row, &key) in (0..).zip(&of_row) {
            first_rows[next as usize] = row;
            ordered &= key <= next;
            next += u32::from(key == next);
        }
        first_rows.pop();
        ordered.then_some(Self { of_row, first_rows })
    }

    /// Numbers the combinations of our keys with another id of each row.
    pub fn with(&self, ids: &[u32]) -> Self {
        let mut numbers = HashMap::default();
        Self::numbered(self.of_row.iter().zip(ids), |(&key, &id), next| {
            *numbers.entry((key, id)).or_insert(next)
        })
    }

    /// `number` returns an item's number, which is the one it is offered if the item is new.
    fn numbered<T>(items: impl Iterator<Item = T>, mut number: impl FnMut(T, u32) -> u32) -> Self {
        let mut first_rows = Vec::new();
        let key = |(row, item): (usize, T)| {
            let key = number(item, first_rows.len() as u32);
            if key as usize == first_rows.len() {
                first_rows.push(row as u32);
            }
            key
        };
        Self { of_row: items.enumerate().map(key).collect(), first_rows }
    }

    /// Returns each row's position among the rows of its key, and the rows of each key.
    pub fn positions(&self) -> (Vec<usize>, Vec<usize>) {
        let mut lengths = vec![0; self.count()];
        let mut positions = Vec::with_capacity(self.of_row.len());
        for &key in &self.of_row {
            positions.push(lengths[key as usize]);
            lengths[key as usize] += 1;
        }
        (positions, lengths)
    }

    pub fn count(&self) -> usize {
        self.first_rows.len()
    }

    pub fn all_distinct(&self) -> bool {
        self.count() == self.of_row.len()
    }
}

impl Table {
    /// Compares ids as text. With no column, each row is its own key.
    pub(crate) fn keys(&self, columns: &[usize]) -> Keys {
        let Some((&first, others)) = columns.split_first() else {
            return Keys::of(0..self.rows as u32, self.rows);
        };
        let first = self.columns[first].ids();
        let keys = Keys::in_order(first.cells())
            .unwrap_or_else(|| Keys::of(first.cells().iter().copied(), first.token_count()));
        others.iter().fold(keys, |keys, &column| keys.with(self.columns[column].ids().cells()))
    }

    /// Does as [`Table::keys`] for some rows, whose positions in `rows` stand for them.
    pub(crate) fn keys_among(&self, columns: &[usize], rows: &[u32]) -> Keys {
        let ids_in = |column: usize| {
            let cells = self.columns[column].ids().cells();
            rows.iter().map(move |&row| cells[row as usize])
        };
        let Some((&first, others)) = columns.split_first() else {
            return Keys::of(0..rows.len() as u32, rows.len());
        };
        let keys = Keys::of(ids_in(first), self.columns[first].ids().token_count());
        others.iter().fold(keys, |keys, &column| keys.with(&Vec::from_iter(ids_in(column))))
    }

    /// Names the given rows by their ids in `columns`, or else by their numbers.
    pub(crate) fn names_of(&self, columns: &[usize], rows: &[u32]) -> Names {
        if columns.is_empty() && rows.len() != self.rows {
            return Names::numbered(self.rows).subset(rows);
        }
        let key = |&column: &usize| {
            let ids = self.columns[column].ids();
            (ids.texts(), rows.iter().map(|&row| ids.cells()[row as usize]).collect())
        };
        Names::keyed(rows.len(), columns.iter().map(key).collect())
    }
}
