//! Why an analysis could not be run.

use coincide_coincidence::TooLarge;
use coincide_inference::Undefined;
use coincide_metrics::MetricError;

use crate::DiagnoseTable;

/// The result of an analysis.
pub type Result<T> = std::result::Result<T, Error>;

/// A value, or the reason that valid data have none.
pub type Defined<T> = std::result::Result<T, Undefined>;

/// Settings that cannot be met on these data.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is the variant's documentation")]
pub enum Error {
    #[error(transparent)]
    Metric(#[from] MetricError),
    #[error("interrupted")]
    Interrupted,
    #[error("this build has no REML")]
    NoReml,
    #[error(transparent)]
    MatrixTooLarge(#[from] TooLarge),
    #[error("the table {0} would take more than 200 million pairs of ratings")]
    TableTooLarge(DiagnoseTable),
    #[error("the input rows were not kept")]
    RowsNotKept,
    #[error("there are not two things to compare")]
    NothingToCompare,
    #[error("there are too many pairs to compare")]
    TooManyComparisons { pairs: u64, limit: u64 },
}
