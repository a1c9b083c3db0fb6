//! A square table of numbers with the same labels on its rows and columns.

use ndarray::Array2;

use crate::text::{find_name, quoted};
use crate::values::numbers::loosely;
use crate::{Error, ErrorKind, ReadOptions, Result, Source};

/// A matrix read from a file, such as the distances between categories.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelledMatrix {
    /// The labels, in the order of the header.
    pub labels: Vec<String>,
    /// The numbers, with rows in the same order.
    pub numbers: Array2<f64>,
}

impl LabelledMatrix {
    /// Tells whether a label, such as `NA`, would mark a missing value by default.
    pub fn has_missing_marker(&self) -> bool {
        self.labels.iter().any(|label| crate::values::is_default_marker(label))
    }

    /// Reads a header of labels over a row for each, in any order, that starts with its label.
    ///
    /// # Errors
    /// If the rows and columns do not have the same labels, or a cell is not a finite number.
    pub fn read(mut source: Source<'_>) -> Result<Self> {
        let mut table = source.parts(&ReadOptions::default())?.swap_remove(0).table;
        let options = ReadOptions {
            header_rows: Some(1),
            layout: Some(crate::Layout::Table),
            ..ReadOptions::default()
        };
        crate::frame::trim(&mut table, &options, &mut Vec::new())?;
        let remedy = "start with a header of labels after one corner cell; then give each label a row that starts with it";
        let labels = table.names.get(1..).unwrap_or_default().to_vec();
        if table.rows != labels.len() {
            return Err(table
                .error(
                    ErrorKind::Format,
                    format!("there are {} labelled columns and {} rows", labels.len(), table.rows),
                )
                .help(remedy));
        }
        let row_labels: Vec<String> = (0..table.rows).map(|row| table.text(row, 0).into_owned()).collect();
        let mut numbers = Array2::zeros((labels.len(), labels.len()));
        for (label, mut numbers) in labels.iter().zip(numbers.rows_mut()) {
            let &[row] = &find_name(&row_labels, label)[..] else {
                return Err(table
                    .error(ErrorKind::Format, format!("{} needs exactly one row", quoted(label)))
                    .help(remedy));
            };
            for (column, number) in (1..).zip(&mut numbers) {
                *number = loosely(table.columns[column].cell(row)).ok_or_else(|| {
                    let problem = format!("{} is not a finite number", quoted(table.text(row, column)));
                    Error::new(ErrorKind::InvalidValue, problem)
                        .at(table.place(row, Some(column)))
                        .help("fill in every cell of the matrix")
                })?;
            }
        }
        Ok(Self { labels, numbers })
    }
}
