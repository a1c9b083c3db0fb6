//! Choosing one of a result's tables.

use coincide_data::message;

use crate::error::{Error, Result, usage};

/// Refuses the name of a table for a result that has only one.
pub(crate) fn sole_table(table: Option<&str>) -> Result<()> {
    table.map_or(Ok(()), |_| Err(usage("this result has only one table", message!("leave out ", ["table"]))))
}

/// Finds a table by name, or else returns `chosen`.
pub(crate) fn table_named<T: std::str::FromStr + strum::VariantNames>(
    name: Option<&str>,
    chosen: T,
) -> Result<T> {
    let unknown = |name| {
        usage(format!("there is no table {name:?}"), format!("choose from {}", T::VARIANTS.join(", ")))
    };
    name.map_or(Ok(chosen), |name| name.parse().map_err(|_| unknown(name)))
}

pub(crate) fn not_built(table: impl std::fmt::Display) -> Error {
    usage(
        format!("this result does not hold the table {table}"),
        message!("run the analysis with ", ["table", table.to_string()]),
    )
}
