//! A table's columns, from the type of its rows.

use std::sync::Arc;

use coincide_analysis::audit::Exclusion;
use coincide_analysis::description::Description;
use coincide_analysis::headline::Verdict;
use coincide_analysis::measure::{Compared, Contrast, Quantity};
use coincide_analysis::{CoefficientName, Variant};
use coincide_inference::{Method, RaterSampling, Undefined};
use coincide_render::{Cell, Sheet};
use coincide_simulate::Parameter;

/// A row of a sheet. [`columns`] implements it, and a pair of rows is one row with the columns of both.
pub(crate) trait Row<'a> {
    fn columns() -> Vec<&'static str>;

    fn push_cells(self, cells: &mut Vec<Cell<'a>>);
}

impl<'a, A: Row<'a>, B: Row<'a>> Row<'a> for (A, B) {
    fn columns() -> Vec<&'static str> {
        [A::columns(), B::columns()].concat()
    }

    fn push_cells(self, cells: &mut Vec<Cell<'a>>) {
        let (first, second) = self;
        first.push_cells(cells);
        second.push_cells(cells);
    }
}

pub(crate) fn sheet<'a, R: Row<'a>>(rows: impl Iterator<Item = R> + 'a) -> Sheet<'a> {
    let columns = R::columns();
    let width = columns.len();
    let cells = move |row: R| {
        let mut cells = Vec::with_capacity(width);
        row.push_cells(&mut cells);
        cells
    };
    Sheet::new(columns, rows.map(cells))
}

/// Makes a type a [`Row`]. After the type come a pattern that takes it apart, and the columns in order. A
/// column is the field of its name in the value before the braces, unless it gives its own value.
macro_rules! columns {
    ($type:ty, |$pattern:pat_param| $fields:ident { $($column:ident $(: $value:expr)?),* $(,)? }) => {
        impl<'a> $crate::output::columns::Row<'a> for $type {
            fn columns() -> Vec<&'static str> {
                vec![$(stringify!($column)),*]
            }

            fn push_cells(self, cells: &mut Vec<coincide_render::Cell<'a>>) {
                use $crate::output::columns::IntoCell;
                let $pattern = self;
                $(cells.push(columns!(@value $fields $column $($value)?).into_cell());)*
            }
        }
    };
    (@value $fields:ident $column:ident) => { &$fields.$column };
    (@value $fields:ident $column:ident $value:expr) => { $value };
}
pub(crate) use columns;

columns!(&'a Description, |data| data { variable, group });

/// A value that can stand in a sheet.
pub(crate) trait IntoCell<'a> {
    fn into_cell(self) -> Cell<'a>;
}

impl<'a, T: IntoCell<'a>> IntoCell<'a> for Option<T> {
    fn into_cell(self) -> Cell<'a> {
        self.map_or(Cell::Empty, T::into_cell)
    }
}

impl<'a, T> IntoCell<'a> for &'a Option<T>
where
    &'a T: IntoCell<'a>,
{
    fn into_cell(self) -> Cell<'a> {
        self.as_ref().into_cell()
    }
}

/// Gives the cell of each type, and of a reference to it.
macro_rules! copied_cells {
    ($($($type:ty),+ => $convert:expr;)*) => {$($(
        impl<'a> IntoCell<'a> for $type {
            fn into_cell(self) -> Cell<'a> {
                Cell::from($convert(self))
            }
        }

        impl<'a> IntoCell<'a> for &$type {
            fn into_cell(self) -> Cell<'a> {
                (*self).into_cell()
            }
        }
    )+)*};
}

copied_cells! {
    u64, f64, bool => std::convert::identity;
    CoefficientName, Variant, Verdict, Exclusion, Parameter, Undefined, Method, RaterSampling, Quantity, Contrast, Compared => <&'static str>::from;
}

/// Gives the cell of a reference to each kind of text.
macro_rules! text_cells {
    ($($type:ty),*) => {$(
        impl<'a> IntoCell<'a> for &'a $type {
            fn into_cell(self) -> Cell<'a> {
                Cell::from(&self[..])
            }
        }
    )*};
}

text_cells!(str, String, Arc<str>);
