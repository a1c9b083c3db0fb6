//! Why an analysis could not be run, saved or loaded.

use coincide_bootstrap::ReplicatesError;
use coincide_data::{Message, Spelling, message};
use coincide_inference::{ConfidenceError, Undefined};
use coincide_siblings::Unfit;

/// The result of an analysis.
pub type Result<T> = std::result::Result<T, Error>;

/// A request that cannot be met. Valid data without an answer are not an error, but a result with
/// an [`Undefined`] reason, which `?` can turn into one.
/// It displays options as a codebook spells them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The ratings cannot be read without a guess.
    #[error(transparent)]
    Data(#[from] coincide_data::Error),
    /// Custom distances, poles or a period do not suit the values.
    #[error(transparent)]
    Metric(#[from] coincide_metrics::MetricError),
    /// A value was asked for, and the data have none. No analysis fails with this; it is there for `?`.
    #[error(transparent)]
    Undefined(#[from] Undefined),
    /// The options are invalid, or do not suit the data.
    #[error("{problem}\nhelp: {remedy}")]
    Usage {
        /// What is wrong.
        problem: Message,
        /// What to do about it.
        remedy: Message,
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

impl From<Unfit> for Error {
    fn from(unfit: Unfit) -> Self {
        match unfit {
            Unfit::Design(why) => why.into(),
            Unfit::Metric(error) => error.into(),
        }
    }
}

impl From<ConfidenceError> for Error {
    fn from(error: ConfidenceError) -> Self {
        usage(error.to_string(), message!("give ", ["confidence"], " as a share, such as 0.95"))
    }
}

impl From<ReplicatesError> for Error {
    fn from(error: ReplicatesError) -> Self {
        usage(error.to_string(), message!(["replicates", 9999], " is enough for most purposes"))
    }
}

impl From<strum::ParseError> for Error {
    fn from(_: strum::ParseError) -> Self {
        usage("the word names no variant of the enum", "write a variant in lower case with hyphens")
    }
}

impl Error {
    /// Writes the whole message with a front end's spelling of the options.
    pub fn spelled(&self, spelling: &dyn Spelling) -> String {
        match self {
            Self::Data(error) => error.spelled(spelling),
            Self::Usage { problem, remedy } => {
                format!("{}\nhelp: {}", problem.spelled(spelling), remedy.spelled(spelling))
            }
            other => other.to_string(),
        }
    }
}

pub(crate) fn usage(problem: impl Into<Message>, remedy: impl Into<Message>) -> Error {
    Error::Usage { problem: problem.into(), remedy: remedy.into() }
}

pub(crate) fn invalid(option: &str, value: impl std::fmt::Display, wanted: &str) -> Error {
    usage(message!([option], (format!(" cannot be {value}"))), format!("give {wanted}"))
}

/// Refuses an option's value unless `valid`.
pub(crate) fn require(valid: bool, option: &str, value: impl std::fmt::Display, wanted: &str) -> Result<()> {
    if valid { Ok(()) } else { Err(invalid(option, value, wanted)) }
}
