//! Why values in memory are not ratings.

/// A fault in the records, rows or array given to [`Ratings`](crate::Ratings). Positions count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum Error {
    #[error("there are no ratings")]
    Empty,
    #[error("row {row} differs in length from the first; mark each missing rating with None")]
    Ragged { row: usize },
    #[error("record {record} lacks its unit or its rater")]
    MissingId { record: usize },
    #[error("rater {rater:?} rated unit {unit:?} twice")]
    Duplicate { unit: String, rater: String },
    #[error("row {row}: a rating is not a finite number; use NaN for a missing one")]
    NotFinite { row: usize },
    #[error("there are too many ratings to number them in 32 bits")]
    TooLarge,
}
