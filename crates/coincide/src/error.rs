//! Why an analysis could not be run, saved or loaded.

/// The result of an analysis.
pub type Result<T> = std::result::Result<T, Error>;

/// A request that cannot be met. Valid data without an answer are not an error, but a result with
/// an [`Undefined`](crate::Undefined) reason. Messages spell options as the command line does.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The ratings cannot be read without a guess.
    #[error(transparent)]
    Data(#[from] coincide_data::Error),
    /// Custom distances, poles or a period do not suit the values.
    #[error(transparent)]
    Metric(#[from] coincide_metrics::MetricError),
    /// The options are invalid, or do not suit the data.
    #[error("{problem}\nhelp: {remedy}")]
    Usage {
        /// What is wrong.
        problem: String,
        /// What to do about it.
        remedy: String,
    },
    /// A text is not a result that this release can open.
    #[error("{0}")]
    Saved(String),
    /// Writing failed.
    #[error(transparent)]
    Write(#[from] std::io::Error),
    /// The [`Progress`](crate::Progress) observer asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl From<coincide_ratings::Error> for Error {
    fn from(error: coincide_ratings::Error) -> Self {
        Self::Data(error.into())
    }
}

pub(crate) fn usage(problem: impl ToString, remedy: impl Into<String>) -> Error {
    Error::Usage { problem: problem.to_string(), remedy: remedy.into() }
}

/// Refuses an option's value unless `valid`.
pub(crate) fn require(valid: bool, option: &str, value: impl std::fmt::Display, wanted: &str) -> Result<()> {
    if valid { Ok(()) } else { Err(usage(format!("--{option} cannot be {value}"), format!("give {wanted}"))) }
}
