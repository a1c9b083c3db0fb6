//! Ratings from arrays and rows in memory.

use ndarray::{ArrayView2, Axis};

use crate::evidence::Evidence;
use crate::layouts;
use crate::values::missing::has_codes;
use crate::{
    Column, Dataset, Error, ErrorKind, Layout, Level, Number, Ratings, ReadOptions, Result, Table, Value,
};

impl Dataset {
    /// Reads an array by the same rules as a file without a header or unit ids, whose columns are
    /// named 1, 2, 3 and so on. It is wide unless the options or its shape say otherwise.
    ///
    /// # Errors
    /// As [`Dataset::read`].
    pub fn from_array(array: ArrayView2<'_, impl Number>, options: &ReadOptions) -> Result<Self> {
        if let Some(dataset) = plain(array, options) {
            return Ok(dataset);
        }
        Self::from_table(table_of(array)?, options)
    }
}

/// Reads an array without making a table of it, if that would change nothing and ask nothing.
fn plain(array: ArrayView2<'_, impl Number>, options: &ReadOptions) -> Option<Dataset> {
    let mut plain = ReadOptions {
        layout: options.layout,
        needed_level: options.needed_level,
        needed_raters: options.needed_raters.clone(),
        ..ReadOptions::default()
    };
    plain.coding.level = options.coding.level;
    if *options != plain || array.is_empty() {
        return None;
    }
    let array = match options.layout {
        None if raises_question(array, options) => return None,
        None | Some(Layout::Wide) => array,
        Some(Layout::RatersInRows) => array.reversed_axes(),
        Some(_) => return None,
    };
    let ratings = Ratings::from_array(array).ok()?;
    let level = options.coding.level.max(options.needed_level);
    let is_negative_amount =
        level == Some(Level::Ratio) && ratings.range().is_some_and(|(least, _)| least < 0.0);
    if is_negative_amount || has_codes(&ratings, &options.coding, level) {
        return None;
    }
    let mut dataset = Dataset::from(ratings);
    dataset.variables[0].level = options.coding.level;
    dataset.reading.layout = options.layout.unwrap_or(Layout::Wide);
    Some(dataset)
}

/// Tells whether the first rows, read as a table, would raise a question about the layout.
fn raises_question(array: ArrayView2<'_, impl Number>, options: &ReadOptions) -> bool {
    const PROBED_ROWS: usize = 300;
    const PROBED_COLUMNS: usize = 1000;
    if looks_plain(array) {
        return false;
    }
    let first = array.split_at(Axis(0), array.nrows().min(PROBED_ROWS)).0;
    let is_settled = || {
        let mut table = table_of(first).ok()?;
        table.columns.iter_mut().for_each(Column::seal);
        layouts::choose(&Evidence::of(&table, &options.coding), options).ok()
    };
    array.ncols() > PROBED_COLUMNS.max(array.nrows()) || is_settled().is_none()
}

/// Spares most arrays that probe: in the first rows, neighbouring columns are closer than neighbouring rows,
/// and the last column is not the others' mean. Ids, covariates, counts and raters in rows all fail this.
fn looks_plain(array: ArrayView2<'_, impl Number>) -> bool {
    const SCREENED: usize = 32;
    let rows = array.nrows().min(SCREENED);
    let columns = array.ncols();
    let at = |row: usize, column: usize| array[(row, column)].float();
    let are_close = |column: usize| {
        let mut across = 0.0;
        let mut down = 0.0;
        for row in 1..rows {
            let beside = (at(row, column) - at(row, column - 1)).abs();
            let above = (at(row, column) - at(row - 1, column - 1)).abs();
            if !(beside + above).is_nan() {
                across += beside;
                down += above;
            }
        }
        across <= 0.8 * down
    };
    let ends_in_mean = |row: usize| {
        let mean = (0..columns - 1).map(|column| at(row, column)).sum::<f64>() / (columns - 1) as f64;
        (mean - at(row, columns - 1)).abs() < 0.06
    };
    array.nrows() > columns && (1..columns).all(are_close) && !(columns > 2 && (0..rows).all(ends_in_mean))
}

fn table_of<T: Number>(array: ArrayView2<'_, T>) -> Result<Table> {
    Table::from_rows(
        array.rows().into_iter().map(|row| row.into_iter().map(|number| T::as_printed(number.float()))),
    )
}

impl Table {
    /// Collects rows of equal length, as [`Table::unnamed`] collects columns.
    ///
    /// # Errors
    /// If the rows differ in length.
    pub fn from_rows<V: Value>(rows: impl IntoIterator<Item = impl IntoIterator<Item = V>>) -> Result<Self> {
        let mut columns: Vec<Column> = Vec::new();
        for (row, cells) in rows.into_iter().enumerate() {
            for (index, cell) in cells.into_iter().enumerate() {
                columns.resize_with(columns.len().max(index + 1), Column::default);
                columns[index].push_cell(cell.into_cell());
            }
            if columns.iter().any(|column| column.len() != row + 1) {
                return Err(Error::new(ErrorKind::Ragged, "this row differs in length from the first")
                    .on_line(row as u32 + 1)
                    .help("mark each missing rating with None"));
            }
        }
        Ok(Self::unnamed(columns))
    }
}
