//! Reads and validates ratings, and accounts for every input row.
//!
//! This crate knows no coefficient. It uses a reading only if nothing in the table speaks against it, and
//! says what it did in a [`Reading`]. Otherwise it fails with an [`Error`] that holds a [`Question`] or a remedy.
//!
//! ```text
//! bytes ─ formats, frame ─▶ Table ─▶ Evidence ─ layouts ─▶ one Mapping ─ assemble ─▶ Ratings
//!                                                    └───▶ or a Question
//! ```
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

mod array;
mod assemble;
#[cfg(feature = "codebook")]
mod codebook;
mod dataset;
mod error;
mod evidence;
mod formats;
mod frame;
mod inspection;
mod layouts;
pub mod limits;
mod mapping;
mod matrix;
mod message;
mod note;
mod options;
mod question;
mod reader;
mod table;
mod text;
mod values;
mod words;

pub use coincide_ratings::{
    Builder, InputRow, Key, Names, Number, Occasions, Outcome, Ratings, Scale, Unit, Value, format_number,
    widen,
};
pub use dataset::{Dataset, Reading, Variable};
pub use error::{Error, ErrorKind, Place, Result};
pub use formats::{Source, quiet_parser_panics};
pub use inspection::{Found, InspectedColumn, Inspection, Role};
pub use matrix::LabelledMatrix;
pub use message::{Message, Part, Plain, Setting, Spelling};
pub use note::{Counted, Formula, Note, Reason, SkippedRow};
pub use options::{
    Case, Coding, Decimal, Duplicates, GroundTruth, Invalid, Layout, Level, Quotes, ReadOptions, typed,
};
pub use question::{Answer, Doubt, Question, Size};
pub use reader::Reader;
pub use table::{Column, Table};

/// The phrases of this crate's messages, shared so that the crate `coincide` words its own alike.
#[doc(hidden)]
pub mod phrases {
    pub use crate::text::{count, grouped, listed};
}
