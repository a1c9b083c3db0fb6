//! The table of cells that every format produces and every layout reads.

mod column;
mod index;
mod keys;
mod origin;
mod serial;

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

pub(crate) use coincide_ratings::parts::Strings;
pub use column::Column;
pub(crate) use column::{ABSENT, EMPTY, SET_MARK, Token, UNCOMPUTED, UNKNOWN};
pub(crate) use index::Interner;
pub(crate) use keys::Keys;
pub(crate) use origin::Origin;

use crate::text::{clean, find_name, fold, listed, quoted};
use crate::{Error, ErrorKind, Place, Result, limits};

/// Tables with fewer cells are not worth a second thread.
const PARALLEL_CELLS: usize = 20_000;

/// Named columns of equal length, such as a data frame's, to be read by
/// [`Dataset::from_table`](crate::Dataset::from_table).
#[derive(Debug, Clone, Default)]
pub struct Table {
    /// Empty while the header is still among the rows.
    pub(crate) names: Vec<String>,
    /// With two header rows, the variable that stands above each column.
    pub(crate) above: Vec<String>,
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: usize,
    pub(crate) origin: Origin,
    /// The delimiter of a text file, which tells what its numbers may look like.
    pub(crate) delimiter: Option<u8>,
    /// Whether each column was a row of the file, so that `origin` is indexed by column.
    pub(crate) transposed: bool,
    /// The columns that are a data frame's index.
    pub(crate) index: Vec<String>,
    /// The columns whose type lists their categories in order.
    pub(crate) orders: Vec<(String, Vec<String>)>,
}

impl Table {
    /// Collects named columns. Shorter ones are filled up with empty cells.
    pub fn new(columns: impl IntoIterator<Item = (String, Column)>) -> Self {
        let (names, mut columns): (Vec<String>, Vec<Column>) = columns.into_iter().unzip();
        let rows = columns.iter().map(Column::len).max().unwrap_or(0);
        columns.iter_mut().for_each(|column| column.pad(rows, EMPTY));
        let mut table = Self { names, columns, rows, ..Self::default() };
        table.origin.set_line(0, 1);
        table
    }

    /// Returns the number of cells.
    pub fn cells(&self) -> usize {
        self.rows * self.columns.len()
    }

    /// Marks a column as a data frame's index, which holds names and never ratings.
    pub fn mark_index(&mut self, column: &str) {
        self.index.push(clean(column).into());
    }

    /// Gives a column's categories in their order. They apply if it holds ratings, and no others are declared.
    pub fn mark_order(&mut self, column: &str, categories: Vec<String>) {
        self.orders.push((clean(column).into(), categories));
    }

    /// Sets the variable that stands above each column, as the first of two header rows would.
    pub fn mark_variables(&mut self, variables: Vec<String>) {
        self.above = variables;
        self.above.resize(self.columns.len(), String::new());
    }

    /// Returns the order that a variable's columns bring with them: the longest, if the others follow it.
    pub(crate) fn order_of(&self, columns: &[usize]) -> Result<Option<Vec<String>>> {
        let applies =
            |name: &String| self.transposed || columns.iter().any(|&column| self.name(column) == *name);
        let mut orders = self.orders.iter().filter(|order| applies(&order.0));
        let Some((name, longest)) = orders.clone().max_by_key(|order| order.1.len()) else { return Ok(None) };
        let follows = |order: &[String]| {
            let mut rest = longest.iter();
            order.iter().all(|category| rest.any(|other| other == category))
        };
        match orders.find(|order| !follows(&order.1)) {
            Some((other, _)) => Err(Error::new(
                ErrorKind::Ambiguous,
                format!(
                    "the columns {} and {} order their categories differently",
                    quoted(name),
                    quoted(other)
                ),
            )
            .help("give one order with --categories")),
            None => Ok(Some(longest.clone())),
        }
    }

    /// Adds columns until there are `width`, with `token` in the rows so far.
    pub(crate) fn widen(&mut self, width: usize, token: u32) -> Result<()> {
        limits::check("columns", width as u64, limits::COLUMNS)?;
        Self::check_size(self.rows, width)?;
        while self.columns.len() < width {
            let mut column = Column::default();
            column.pad(self.rows, token);
            self.columns.push(column);
        }
        Ok(())
    }

    pub(crate) fn check_size(rows: usize, width: usize) -> Result<()> {
        limits::check("cells", (rows as u64).saturating_mul(width as u64), limits::CELLS)
    }

    /// How many columns one thread should take at the least.
    pub(crate) fn columns_per_task(&self) -> usize {
        PARALLEL_CELLS.div_ceil(self.rows.max(1))
    }

    /// Adds the rows of `other`, whose lines are moved down by `lines`. Named columns are matched
    /// by name, others by position.
    pub(crate) fn append(&mut self, other: &Self, lines: u32) -> Result<()> {
        let mut sources: Vec<Option<&Column>> = other.columns.iter().map(Some).collect();
        if other.names != self.names || other.above != self.above {
            sources = self.align(other);
        }
        let filler = if self.names.is_empty() { EMPTY } else { ABSENT };
        self.widen(sources.len().max(self.columns.len()), filler)?;
        Self::check_size(self.rows + other.rows, self.columns.len())?;
        self.origin.append(&other.origin, self.rows, lines);
        self.rows += other.rows;
        self.delimiter = self.delimiter.or(other.delimiter);
        let rows = self.rows;
        self.columns.par_iter_mut().enumerate().with_min_len(other.columns_per_task()).try_for_each(
            |(index, column)| {
                sources.get(index).copied().flatten().map_or(Ok(()), |source| column.append(source))?;
                column.pad(rows, filler);
                Ok(())
            },
        )
    }

    /// Finds the column of `other` for each of ours, adding the names that we lack.
    fn align<'a>(&mut self, other: &'a Self) -> Vec<Option<&'a Column>> {
        let key = |table: &Self, index: usize| {
            (table.above.get(index).map(|name| fold(name)).unwrap_or_default(), fold(&table.names[index]))
        };
        let two_headers = !self.above.is_empty() || !other.above.is_empty();
        self.above.resize(if two_headers { self.names.len() } else { 0 }, String::new());
        let mut free: HashMap<_, Vec<usize>> = HashMap::default();
        (0..self.names.len()).rev().for_each(|index| free.entry(key(self, index)).or_default().push(index));
        let mut sources = vec![None; self.names.len()];
        for (index, column) in other.columns.iter().enumerate() {
            if let Some(ours) = free.get_mut(&key(other, index)).and_then(Vec::pop) {
                sources[ours] = Some(column);
            } else {
                self.names.push(other.names[index].clone());
                self.above.extend(two_headers.then(|| other.above.get(index).cloned().unwrap_or_default()));
                sources.push(Some(column));
            }
        }
        sources
    }

    pub(crate) fn tidy(&mut self) {
        self.names.iter_mut().for_each(|name| *name = clean(name).into_owned());
        let per_task = self.columns_per_task();
        self.columns.par_iter_mut().with_min_len(per_task).for_each(Column::tidy);
    }

    /// Removes some rows, given in ascending order.
    pub(crate) fn remove_rows(&mut self, removed: &[usize]) {
        let Some(&first) = removed.first() else { return };
        let ends = removed[1..].iter().copied().chain([self.rows]);
        let kept =
            removed.iter().zip(ends).map(|(gone, end)| gone + 1..end).filter(|range| !range.is_empty());
        let per_task = self.columns_per_task();
        self.columns.par_iter_mut().with_min_len(per_task).for_each(|column| {
            let (cells, mut length) = (column.cells_mut(), first);
            for range in kept.clone() {
                cells.copy_within(range.clone(), length);
                length += range.len();
            }
            cells.truncate(length);
        });
        self.rows -= removed.len();
        self.origin.remove(removed);
    }

    pub(crate) fn text(&self, row: usize, column: usize) -> Cow<'_, str> {
        self.columns[column].cell(row).text()
    }

    /// Returns a column's name for messages.
    pub(crate) fn name(&self, column: usize) -> String {
        match (self.above.get(column).filter(|above| !above.is_empty()), self.names.get(column)) {
            (Some(above), Some(name)) if !name.is_empty() => format!("{above} / {name}"),
            (None, Some(name)) if !name.is_empty() => name.clone(),
            _ => (column + 1).to_string(),
        }
    }

    /// Finds a column by name, or by its number from 1 if it has no name.
    pub(crate) fn find(&self, wanted: &str) -> Result<usize> {
        let names: Vec<String> = (0..self.columns.len()).map(|column| self.name(column)).collect();
        let found = Some(find_name(&names, wanted)).filter(|found| !found.is_empty());
        match found.unwrap_or_else(|| find_name(&self.names, wanted))[..] {
            [column] => Ok(column),
            [] => Err(self
                .error(ErrorKind::NotFound, format!("there is no column {}", quoted(wanted)))
                .help(format!("the columns are {}", listed(names.iter().map(quoted))))),
            _ => Err(self.repeated_name(wanted)),
        }
    }

    pub(crate) fn repeated_name(&self, name: &str) -> Error {
        self.error(ErrorKind::Duplicate, format!("more than one column is named {}", quoted(name)))
            .help("give each its own name; if one header row names variables and the next raters, pass --header-rows 2")
    }

    pub(crate) fn find_all(&self, wanted: &[String]) -> Result<Vec<usize>> {
        let columns = wanted.iter().map(|name| self.find(name)).collect::<Result<Vec<_>>>()?;
        match (1..columns.len()).find(|&i| columns[..i].contains(&columns[i])) {
            Some(repeat) => {
                Err(Error::new(ErrorKind::Options, format!("{} is listed twice", quoted(&wanted[repeat]))))
            }
            None => Ok(columns),
        }
    }

    pub(crate) fn file_and_line(&self, row: usize, column: usize) -> (std::sync::Arc<str>, u32) {
        let index = if self.transposed { column } else { row };
        (self.origin.file(index), self.origin.line(index))
    }

    pub(crate) fn place(&self, row: usize, column: Option<usize>) -> Place {
        let (file, line) = self.file_and_line(row, column.unwrap_or(0));
        let name = |column| {
            if self.transposed { self.text(row, self.columns.len() - 1).into() } else { self.name(column) }
        };
        Place {
            file: (!file.is_empty()).then(|| file.to_string()),
            line: Some(line),
            column: column.map(name),
        }
    }

    /// Starts an error about the table as a whole.
    pub(crate) fn error(&self, kind: ErrorKind, problem: impl Into<String>) -> Error {
        Error::new(kind, problem).at(self.whole())
    }

    /// Returns the place of a fault that has no line.
    pub(crate) fn whole(&self) -> Place {
        Place { line: None, ..self.place(0, None) }
    }

    /// Turns the `kept` columns into rows. Each row becomes a column with the name in `names`, and
    /// the old column names form one more column at the end.
    pub(crate) fn transpose(&self, kept: &[usize], names: Vec<String>) -> Self {
        let mut columns = vec![Column::default(); self.rows + 1];
        for &column in kept {
            (0..self.rows).for_each(|row| columns[row].push_from(&self.columns[column], row));
            columns[self.rows].push_text(&self.name(column));
        }
        let names = names.into_iter().chain([String::new()]).collect();
        let (origin, delimiter) = (self.origin.clone(), self.delimiter);
        let is_kept = |order: &&(String, _)| kept.iter().any(|&column| self.name(column) == order.0);
        let orders = self.orders.iter().filter(is_kept).cloned().collect();
        Self {
            names,
            columns,
            rows: kept.len(),
            origin,
            delimiter,
            transposed: true,
            orders,
            ..Self::default()
        }
    }
}
