//! Which file and line each row of a table came from.

use std::sync::Arc;

/// A value for each row that seldom changes, stored once for each change.
#[derive(Debug, Clone)]
pub(crate) struct Runs<T>(Vec<(usize, T)>);

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Runs<T> {
    /// Sets the value from `row` on. Rows must not go back.
    #[inline]
    pub fn set(&mut self, row: usize, value: T) {
        if self.0.last().is_none_or(|last| last.1 != value) {
            self.0.push((row, value));
        }
    }

    pub fn get(&self, row: usize) -> Option<&T> {
        self.0[..self.0.partition_point(|run| run.0 <= row)].last().map(|run| &run.1)
    }

    /// Lists the first row and the value of each run.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.0.iter().map(|(row, value)| (*row, value))
    }

    /// Closes the gaps left by the ascending `removed` rows. `shift` adapts a value to the number
    /// of rows removed before it.
    pub fn without(&self, removed: &[usize], shift: impl Fn(&T, usize) -> T) -> Self {
        let mut starts: Vec<usize> =
            self.iter().map(|run| run.0).chain(removed.iter().map(|row| row + 1)).collect();
        starts.sort();
        let mut runs = Self::default();
        let mut before = 0;
        let mut current = 0;
        for row in starts {
            before += removed[before..].iter().take_while(|&&gone| gone < row).count();
            current += self.0[current..].iter().take_while(|run| run.0 <= row).count();
            if current > 0 && removed.get(before) != Some(&row) {
                runs.set(row - before, shift(&self.0[current - 1].1, before));
            }
        }
        runs
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    pub files: Runs<Arc<str>>,
    /// The line less the row, which is constant while each row takes one line.
    lines: Runs<i64>,
    /// The number of fields, for delimited text only.
    pub widths: Runs<usize>,
}

impl Origin {
    #[inline]
    pub fn set_line(&mut self, row: usize, line: u32) {
        self.lines.set(row, i64::from(line) - row as i64);
    }

    pub fn line(&self, row: usize) -> u32 {
        (self.lines.get(row).unwrap_or(&1) + row as i64) as u32
    }

    pub fn file(&self, row: usize) -> Arc<str> {
        self.files.get(row).cloned().unwrap_or_default()
    }

    /// Adds the rows of `other` after `rows` of our own, its lines moved down by `lines`.
    pub fn append(&mut self, other: &Self, rows: usize, lines: u32) {
        other.files.iter().for_each(|(row, file)| self.files.set(rows + row, file.clone()));
        other.widths.iter().for_each(|(row, &width)| self.widths.set(rows + row, width));
        for (row, _) in other.lines.iter() {
            self.set_line(rows + row, other.line(row).saturating_add(lines));
        }
    }

    /// Returns the origin of a table whose rows are the given ones of this table.
    pub fn of_rows(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut origin = Self::default();
        for (new, old) in rows.into_iter().enumerate() {
            origin.set_line(new, self.line(old));
            if self.files.get(old) != origin.files.0.last().map(|(_, file)| file) {
                origin.files.set(new, self.file(old));
            }
        }
        origin
    }

    pub fn remove(&mut self, rows: &[usize]) {
        self.files = self.files.without(rows, |file, _| file.clone());
        self.widths = self.widths.without(rows, |width, _| *width);
        self.lines = self.lines.without(rows, |offset, before| offset + before as i64);
    }
}
