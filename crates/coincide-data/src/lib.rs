//! Reads and validates ratings, and accounts for every input row.
//!
//! This crate knows no coefficient. It infers only what has one sensible reading, reports what it
//! did in a [`Reading`], and otherwise fails with an [`Error`] that names the place and the remedy.
//!
//! ```
//! use coincide_data::Ratings;
//!
//! let ratings = Ratings::from_records([("u1", "a", 3), ("u1", "b", 4), ("u2", "a", 3)])?;
//! assert_eq!((ratings.unit_count(), ratings.rater_count()), (2, 2));
//! assert_eq!(ratings.scale().numbers(), [3.0, 4.0]);
//! # Ok::<(), coincide_data::Error>(())
//! ```
//!
//! File formats are features: `csv`, `gzip`, `json`, `parquet`, `workbook` and `codebook`, or
//! `formats` for all of them. None is on by default.
#![cfg_attr(not(feature = "formats"), allow(unused, reason = "some helpers serve formats that are features"))]

mod assemble;
#[cfg(feature = "codebook")]
mod codebook;
mod dataset;
mod error;
mod formats;
mod layout;
pub mod limits;
mod matrix;
mod memory;
mod options;
mod table;
mod text;
mod values;

pub use coincide_ratings::{
    Builder, InputRow, Key, Names, Number, Outcome, Ratings, Scale, Unit, Value, format_number,
};
pub use dataset::{Dataset, Reading, Variable};
pub use error::{Error, ErrorKind, Place, Result};
pub use formats::Source;
pub use matrix::LabelledMatrix;
pub use options::{Case, Coding, Decimal, Duplicates, Invalid, Layout, Level, ReadOptions};
pub use table::{Column, Table};
pub use text::{count, grouped, listed};
