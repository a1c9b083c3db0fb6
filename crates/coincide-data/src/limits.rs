//! Sizes beyond which input is refused, so that a damaged file cannot exhaust the machine.

use crate::{Error, ErrorKind, Result};

/// The most cells in a table, empty ones included, and so the most ratings held one by one.
pub const CELLS: u64 = 1_000_000_000;
/// The most columns in a table.
pub const COLUMNS: u64 = 1_000_000;
/// The most bytes in one row of a text file, and so in one cell.
pub const ROW_BYTES: u64 = 64 << 20;
/// The most bytes of distinct text in one column.
pub const COLUMN_BYTES: u64 = 3 << 30;
/// The most bytes, once unpacked, in a format that is read whole: JSON, Parquet or a workbook.
pub const WHOLE_FILE_BYTES: u64 = 2 << 30;
/// How many times its own size a compressed file may unpack to, once past [`FREELY_UNPACKED_BYTES`].
pub const UNPACK_RATIO: u64 = 200;
/// The size to which any compressed file may unpack.
pub const FREELY_UNPACKED_BYTES: u64 = 32 << 20;
/// The most ratings that counts and frequencies may stand for. Sums up to it are exact.
pub const COUNTED_RATINGS: u64 = 1_000_000_000_000_000;

pub(crate) fn check(what: &str, size: u64, limit: u64) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Limit,
        format!("more than {} {what}, which is the limit", crate::text::grouped(limit)),
    )
    .help(crate::message!(
        "check that this is a ratings file; very large data can be counted first and read with ",
        ["frequency-col"]
    )))
}
