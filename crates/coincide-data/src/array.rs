//! Ratings from arrays and rows in memory.

use ndarray::ArrayView2;

use crate::evidence::TELLING_ROWS;
use crate::values::missing::undeclared_codes;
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
        Self::from_table(
            Table::from_rows(array.rows().into_iter().map(|row| row.into_iter().map(|x| x.float())))?,
            options,
        )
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
        None if may_be_turned(array) || may_be_long(array) => return None,
        None | Some(Layout::Wide) => array,
        Some(Layout::RatersInRows) => array.reversed_axes(),
        Some(_) => return None,
    };
    let ratings = Ratings::from_array(array).ok()?;
    let level = options.coding.level.max(options.needed_level);
    let numbers = ratings.scale().numbers();
    let is_negative_amount = level == Some(Level::Ratio) && numbers.first().is_some_and(|&least| least < 0.0);
    if is_negative_amount || !undeclared_codes(numbers, &options.coding, level).is_empty() {
        return None;
    }
    let mut dataset = Dataset::from(ratings);
    dataset.variables[0].level = options.coding.level;
    dataset.reading.layout = options.layout.unwrap_or(Layout::Wide);
    Some(dataset)
}

fn may_be_turned(array: ArrayView2<'_, impl Number>) -> bool {
    array.ncols() > array.nrows() && array.ncols() >= TELLING_ROWS
}

/// Triples of rater, unit and value start with two whole numbers that no two rows share.
fn may_be_long(array: ArrayView2<'_, impl Number>) -> bool {
    const COMPARED_ROWS: usize = 200;
    let mut seen = foldhash::HashSet::default();
    let is_new = |row: ndarray::ArrayView1<'_, _>| {
        let ids: [f64; 2] = [Number::float(row[0]), Number::float(row[1])];
        ids.iter().all(|id| id.fract() == 0.0) && seen.insert(ids.map(f64::to_bits))
    };
    array.ncols() == 3 && array.rows().into_iter().take(COMPARED_ROWS).all(is_new)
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
