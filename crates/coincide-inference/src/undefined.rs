//! Why valid data can have no answer.

use serde::{Deserialize, Serialize};

/// The reason that a coefficient, standard error or interval has no value.
///
/// `Display` gives the reason in words and [`Undefined::code`] its stable name.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error, strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is the variant's documentation")]
pub enum Undefined {
    #[error("no unit has two or more ratings")]
    NoPairableUnits,
    #[error("no unit was rated by every rater")]
    NoCompleteUnits,
    #[error("the ratings do not vary, so agreement cannot be told from chance")]
    NoVariation,
    #[error("there are too few units")]
    TooFewUnits,
    #[error("the pairs of raters share too few units for an unbiased estimate")]
    TooFewSharedUnits,
    #[error("there are fewer than two clusters")]
    TooFewClusters,
    #[error("the data do not say who gave which rating")]
    NeedsRaterIdentity,
    #[error("it is defined for exactly two raters")]
    NeedsTwoRaters,
    #[error("there are too few raters to speak of others like them")]
    TooFewRaters,
    #[error("this coefficient's interval can speak only of these raters")]
    NeedsFixedRaters,
    #[error("it needs ordered values")]
    NeedsOrder,
    #[error("it needs numbers")]
    NeedsNumbers,
    #[error("it needs sets of labels")]
    NeedsSets,
    #[error("a ratio scale has no negative values")]
    NegativeValues,
    #[error("the estimated variance in its denominator is not positive")]
    NonPositiveVariance,
    #[error("no rater rated two units, so rater effects cannot be told from error")]
    NotIdentifiable,
    #[error("the model fit did not converge")]
    NoConvergence,
    #[error("the sample shows no sampling variation for this method to measure")]
    NoSamplingVariation,
    #[error("the estimate is at the edge of its range")]
    AtBound,
    #[error("too few bootstrap replicates have a value")]
    TooFewReplicates,
    #[error("the method is not defined for this coefficient or design")]
    MethodNotApplicable,
    #[error("the method takes the units to be independent, and they are in clusters")]
    Clustered,
    #[error("the data exceed the size limit of this computation")]
    TooLarge,
    #[error("no rater rated a unit twice")]
    NoRepeats,
    #[error("it needs values above zero")]
    NeedsPositiveValues,
    #[error("a unit's occasions differ in their cluster or frequency")]
    SplitUnits,
}

impl Undefined {
    /// Returns the name used in CSV and JSON output, such as `no-variation`.
    pub fn code(self) -> &'static str {
        self.into()
    }
}
