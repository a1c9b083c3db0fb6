//! Writing a result. Each format is a function of the result alone, never of the data.

mod analysis;
pub(crate) mod columns;
mod file;
mod format;
mod tables;

pub use analysis::Analysis;
pub(crate) use analysis::Json;
pub use file::write_whole;
pub use format::Format;
pub(crate) use tables::{not_built, sole_table, table_named};
