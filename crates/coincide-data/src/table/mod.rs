//! The table of cells that every format produces and every layout reads.

mod column;
mod declared;
mod field;
mod groups;
mod index;
mod keys;
pub(crate) mod list;
mod naming;
pub(crate) mod nested;
mod origin;
mod token;

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

pub(crate) use coincide_ratings::parts::Strings;
pub(crate) use column::Batch;
pub use column::Column;
pub(crate) use field::Field;
pub(crate) use index::Interner;
pub(crate) use keys::Keys;
pub(crate) use origin::{Origin, Runs};
pub(crate) use token::{ABSENT, EMPTY, Token, UNCOMPUTED, UNKNOWN};

use crate::text::{clean, fold, quoted};
use crate::{Error, ErrorKind, Message, Place, Result, limits};

/// Tables with fewer cells are not worth a second thread.
const PARALLEL_CELLS: usize = 20_000;

/// Named columns of equal length, such as a data frame's, to be read by
/// [`Dataset::from_table`](crate::Dataset::from_table).
#[derive(Debug, Clone, Default)]
pub struct Table {
    /// Empty while the header is still among the rows.
    pub(crate) names: Vec<String>,
    pub(crate) shape: Shape,
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: usize,
    pub(crate) origin: Origin,
    /// The column that names each row's file, if several files are stacked.
    pub(crate) file_column: Option<usize>,
    /// The delimiter of a text file, which tells what its numbers may look like.
    pub(crate) delimiter: Option<u8>,
    /// The cells of a sheet that are merged across columns: each one's row, and the columns.
    pub(crate) merged: Vec<(usize, Range<usize>)>,
    /// In a table made from another's columns, the name that each row's cell had in each column.
    pub(crate) former_names: Vec<Runs<String>>,
}

/// What the source says about a table as a whole.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    #[default]
    Plain,
    /// An array: no header, and by convention no ids.
    Unnamed,
    /// Records under keys, where neither level is known to be the units.
    Keyed,
    /// Each name is two header cells, joined by [`LEVELS`].
    TwoHeaders,
    LabelStudio,
}

/// Stands between the upper and the lower part of a name in two header rows.
pub(crate) const LEVELS: &str = " / ";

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

    /// Collects the columns of an array, which have no names and are all raters unless options say otherwise.
    pub fn unnamed(columns: impl IntoIterator<Item = Column>) -> Self {
        let names = (1..).map(|number: usize| number.to_string());
        Self { shape: Shape::Unnamed, ..Self::new(names.zip(columns)) }
    }

    /// Returns the number of cells.
    pub fn cells(&self) -> usize {
        self.rows * self.columns.len()
    }

    /// Sets the variable that stands above each column, as the first of two header rows would.
    pub fn mark_variables(&mut self, variables: Vec<String>) {
        for (name, variable) in self.names.iter_mut().zip(variables).filter(|(_, above)| !above.is_empty()) {
            *name = format!("{variable}{LEVELS}{name}");
        }
        self.shape = Shape::TwoHeaders;
    }

    /// Adds a column of full length, and returns its position.
    pub(crate) fn push(&mut self, name: &str, mut column: Column) -> usize {
        column.seal();
        self.names.push(name.to_owned());
        self.columns.push(column);
        self.columns.len() - 1
    }

    /// Returns the order that some columns bring with them: the longest, if the others follow it.
    pub(crate) fn order_of(&self, columns: &[usize]) -> Result<Option<Vec<String>>> {
        let order = |&column: &usize| Some((column, self.columns[column].declared.order.as_ref()?));
        let mut orders = columns.iter().filter_map(order);
        let Some((first, longest)) = orders.clone().max_by_key(|(_, order)| order.len()) else {
            return Ok(None);
        };
        let follows = |order: &[String]| {
            let mut rest = longest.iter();
            order.iter().all(|category| rest.any(|other| other == category))
        };
        let Some((other, _)) = orders.find(|(_, order)| !follows(order)) else {
            return Ok(Some(longest.clone()));
        };
        let [first, other] = [first, other].map(|column| quoted(self.name(column)));
        Err(self
            .error(
                ErrorKind::Ambiguous,
                format!("the columns {first} and {other} order their categories differently"),
            )
            .help(crate::message!("give one order with ", ["categories"])))
    }

    /// Returns the rows of each file.
    pub(crate) fn files(&self) -> Vec<Range<usize>> {
        let mut starts: Vec<usize> =
            self.origin.files.iter().map(|(row, _)| row).chain([0, self.rows]).collect();
        starts.sort_unstable();
        starts.dedup();
        starts.windows(2).map(|ends| ends[0]..ends[1]).collect()
    }

    /// Lists the files that have a column, by their positions.
    pub(crate) fn files_with(&self, column: usize) -> Vec<usize> {
        let cells = self.columns[column].cells();
        let has =
            |(_, rows): &(usize, Range<usize>)| cells[rows.clone()].iter().any(|&token| token != ABSENT);
        self.files().into_iter().enumerate().filter(has).map(|(file, _)| file).collect()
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
        if other.names != self.names {
            sources = self.align(other);
        }
        let filler = if self.names.is_empty() { EMPTY } else { ABSENT };
        self.widen(sources.len().max(self.columns.len()), filler)?;
        Self::check_size(self.rows + other.rows, self.columns.len())?;
        self.origin.append(&other.origin, self.rows, lines);
        self.rows += other.rows;
        // Whatever the files' order, a semicolon in one allows for decimal commas.
        self.delimiter = self.delimiter.max(other.delimiter);
        self.shape = self.shape.max(other.shape);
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
        let key = |table: &Self, index: usize| fold(&table.names[index]);
        let mut free: HashMap<String, Vec<usize>> = HashMap::default();
        for index in (0..self.names.len()).rev() {
            free.entry(key(self, index)).or_default().push(index);
        }
        let mut sources = vec![None; self.names.len()];
        for (index, column) in other.columns.iter().enumerate() {
            if let Some(ours) = free.get_mut(&key(other, index)).and_then(Vec::pop) {
                sources[ours] = Some(column);
            } else {
                self.names.push(other.names[index].clone());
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

    /// Gives equal ids one token.
    pub(crate) fn merge_ids(&mut self) {
        let per_task = self.columns_per_task();
        self.columns.par_iter_mut().with_min_len(per_task).for_each(Column::merge_ids);
    }

    /// Removes some rows, given in ascending order.
    pub(crate) fn remove_rows(&mut self, removed: &[usize]) {
        let Some(&first) = removed.first() else { return };
        let ends = removed[1..].iter().copied().chain([self.rows]);
        let kept =
            removed.iter().zip(ends).map(|(gone, end)| gone + 1..end).filter(|range| !range.is_empty());
        let per_task = self.columns_per_task();
        self.columns.par_iter_mut().with_min_len(per_task).filter(|column| !column.is_empty()).for_each(
            |column| {
                let cells = column.cells_mut();
                let mut length = first;
                for range in kept.clone() {
                    cells.copy_within(range.clone(), length);
                    length += range.len();
                }
                cells.truncate(length);
            },
        );
        self.rows -= removed.len();
        self.origin.remove(removed);
        for names in &mut self.former_names {
            *names = names.without(removed, |name, _| name.clone());
        }
    }

    pub(crate) fn text(&self, row: usize, column: usize) -> Cow<'_, str> {
        self.columns[column].cell(row).text()
    }

    /// Returns the texts in a row, without its empty cells.
    pub(crate) fn texts(&self, row: usize) -> Vec<String> {
        let filled = self.columns.iter().filter(|column| column.is_filled(row));
        filled.map(|column| column.cell(row).text().into_owned()).collect()
    }

    pub(crate) fn place(&self, row: usize, column: Option<usize>) -> Place {
        let file = self.origin.file(row);
        let name = |column: usize| {
            let former = self.former_names.get(column).and_then(|names| names.get(row));
            former.cloned().unwrap_or_else(|| self.name(column))
        };
        Place {
            file: (!file.is_empty()).then(|| file.to_string()),
            line: Some(self.origin.line(row)),
            column: column.map(name),
        }
    }

    /// Starts an error about the table as a whole.
    pub(crate) fn error(&self, kind: ErrorKind, problem: impl Into<Message>) -> Error {
        Error::new(kind, problem).at(self.whole())
    }

    /// Returns the place of a fault that has no line.
    pub(crate) fn whole(&self) -> Place {
        Place { line: None, ..self.place(0, None) }
    }
}
