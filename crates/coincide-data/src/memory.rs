//! Ratings from records and rows in memory.

use coincide_ratings::Cell;
use ndarray::ArrayView2;

use crate::{
    Column, Dataset, Error, ErrorKind, Layout, Number, Place, Ratings, ReadOptions, Result, Table, Value,
    values,
};

impl Dataset {
    /// Reads an array by the same rules as a file without a header or unit ids, whose columns are
    /// named 1, 2, 3 and so on. The layout is wide unless the options say otherwise.
    ///
    /// # Errors
    /// As [`Dataset::read`].
    pub fn from_array(array: ArrayView2<'_, impl Number>, options: &ReadOptions) -> Result<Self> {
        let mut plain = ReadOptions {
            needed_level: options.needed_level,
            layout: options.layout.filter(|&layout| layout == Layout::Wide),
            ..ReadOptions::default()
        };
        plain.coding.level = options.coding.level;
        if *options != plain || array.is_empty() {
            return Self::from_unnamed(
                Table::from_rows(array.rows().into_iter().map(|row| row.into_iter().map(|x| x.float())))?,
                options,
            );
        }
        let ratings = Ratings::from_array(array)?;
        let scale = ratings.scale();
        values::check_scale(scale, &options.coding, options.coding.level.max(options.needed_level))
            .map_err(|(value, error)| error.at(place_of(array, |number| number == scale.numbers()[value])))?;
        let mut dataset = Self::from(ratings);
        dataset.variables[0].level = options.coding.level;
        Ok(dataset)
    }
}

fn place_of(array: ArrayView2<'_, impl Number>, wanted: impl Fn(f64) -> bool) -> Place {
    let (row, column) =
        array.indexed_iter().find(|(_, number)| wanted(number.float())).map_or((0, 0), |(index, _)| index);
    Place { file: None, line: Some(row as u32 + 1), column: Some((column + 1).to_string()) }
}

impl Table {
    /// Collects rows of equal length, with columns named 1, 2, 3 and so on.
    ///
    /// # Errors
    /// If the rows differ in length.
    pub fn from_rows<V: Value>(rows: impl IntoIterator<Item = impl IntoIterator<Item = V>>) -> Result<Self> {
        let mut columns: Vec<Column> = Vec::new();
        for (row, cells) in rows.into_iter().enumerate() {
            for (index, cell) in cells.into_iter().enumerate() {
                columns.resize_with(columns.len().max(index + 1), Column::default);
                let column = &mut columns[index];
                match cell.into_cell() {
                    Cell::Missing => column.push_text(""),
                    Cell::Number(number) => column.push_number(number),
                    Cell::Text(text) => column.push_text(&text),
                    Cell::Set(labels) => column.push_set(labels),
                }
            }
            if columns.iter().any(|column| column.len() != row + 1) {
                return Err(Error::new(ErrorKind::Ragged, "this row differs in length from the first")
                    .on_line(row as u32 + 1)
                    .help("mark each missing rating with None"));
            }
        }
        Ok(Self::new((1..).map(|number: usize| number.to_string()).zip(columns)))
    }
}

impl Dataset {
    /// Reads a table from [`Table::from_rows`] as [`Dataset::from_array`] reads an array.
    ///
    /// # Errors
    /// As [`Dataset::read`].
    pub fn from_unnamed(mut table: Table, options: &ReadOptions) -> Result<Self> {
        if table.rows == 0 {
            return Err(Error::new(ErrorKind::Empty, "there are no ratings"));
        }
        let mut options = options.clone();
        let layout = *options.layout.get_or_insert(if options.rater_col.is_some() {
            Layout::Long
        } else {
            Layout::Wide
        });
        if layout == Layout::Table {
            let mut labels = Column::default();
            (1..=table.rows).for_each(|category| labels.push_number(category as f64));
            table.columns.insert(0, labels);
            table.names.insert(0, String::new());
        }
        if layout != Layout::Long {
            options.unit_col.get_or_insert_default();
        }
        if layout == Layout::Wide && options.raters.is_none() {
            let taken: Vec<&String> = options
                .unit_col
                .iter()
                .flatten()
                .chain(&options.frequency_col)
                .chain(&options.by)
                .chain(&options.cluster)
                .collect();
            options.raters = Some(table.names.iter().filter(|name| !taken.contains(name)).cloned().collect());
        }
        table.tidy();
        Self::arrange(table.into(), 1, &options)
    }
}
