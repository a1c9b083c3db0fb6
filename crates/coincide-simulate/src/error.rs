//! Why a design cannot be drawn, or a goal cannot be met.

use coincide_analysis::Choice;
use coincide_inference::Undefined;

/// The result of a simulation.
pub type Result<T> = std::result::Result<T, Error>;

/// A design, a sweep or a goal that cannot be carried out.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is the variant's documentation")]
pub enum Error {
    #[error(transparent)]
    Analysis(#[from] coincide_analysis::Error),
    #[error("{field} cannot be {values:?}")]
    OutOfRange { field: &'static str, values: Vec<f64>, range: Range },
    #[error(transparent)]
    Conflict(#[from] Conflict),
    #[error("{0:?} is not a parameter with its values")]
    NotASweep(String),
    #[error("{choice} is undefined here: {why}")]
    Undefined { choice: Choice, why: Undefined },
    #[error("the pilot's alpha is undefined: {0}")]
    UndefinedPilot(Undefined),
    #[error("no design can be fitted for {0}")]
    NoDesignFor(Choice),
    #[error("{choice} is expected to be {expected}, which is not above {above}")]
    NotAbove { choice: Choice, expected: f64, above: f64 },
}

/// Settings that are each valid, but not together or not for these data.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is the variant's documentation")]
pub enum Conflict {
    #[error("accuracy and reliability each fix the other")]
    AccuracyAndReliability,
    #[error("with outliers, the small errors keep alpha below {0}")]
    TooReliableForOutliers(f64),
    #[error("the shares are given twice")]
    SharesTwice,
    #[error("continuous ratings have no accuracy")]
    ContinuousAccuracy,
    #[error("continuous ratings have no categories")]
    ContinuousCategories,
    #[error("only continuous ratings have this shape of noise")]
    NoisyCategories,
    #[error("with an accuracy, a miss is no guess")]
    AccurateGuesses,
    #[error("labels without an order have no ceiling")]
    UnorderedCeiling,
    #[error("a plan is for stated raters, and not for ones drawn afresh")]
    PlanWithRaterSpread,
    #[error("there is no goal")]
    NoGoal,
    #[error("there are two goals")]
    TwoGoals,
    #[error("the goal needs a limit that this interval does not estimate")]
    LimitNotEstimated,
    #[error("a plan is for one coefficient and one interval that needs no bootstrap")]
    NotOneInterval,
    #[error("an average needs a positive intraclass correlation of single scores")]
    AverageWithoutIcc,
    #[error("a plan is for one variable")]
    SeveralVariables,
    #[error("a pilot's clusters cannot be planned for")]
    ClusteredPilot,
    #[error("a plan needs the level of the pilot's numbers")]
    PilotWithoutLevel,
    #[error("no number of units meets this goal: the differences between the raters keep the interval wide")]
    TooFewRaters,
    #[error("no study of up to a billion units meets this goal")]
    Unreachable,
}

/// The values that a field may take.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the fields are the limits")]
pub enum Range {
    /// A number from one limit to the other.
    Closed { low: f64, high: f64 },
    /// A number between them.
    Open { low: f64, high: f64 },
    /// A share from 0 to 1.
    Share,
    /// A share between 0 and 1.
    OpenShare,
    /// A chance from 0 to 1.
    Chance,
    /// Standard deviations, from 0.
    Deviations { most: f64 },
    /// A number from 1.
    FromOne,
    /// A whole number.
    Whole,
    /// From 2 to the number of raters.
    UpToRaters { raters: f64 },
    /// From 1 to as many units as hold so many ratings.
    Units { per_unit: f64, most_ratings: f64 },
    /// Two or more positive numbers.
    Proportions,
}

impl Range {
    fn holds(self, x: f64) -> bool {
        /// Proportions within this factor of 1 keep their digits when they are added up.
        const WIDEST_PROPORTION: f64 = 1e12;
        match self {
            Self::Closed { low, high } => (low..=high).contains(&x),
            Self::Open { low, high } => low < x && x < high,
            Self::Share | Self::Chance => (0.0..=1.0).contains(&x),
            Self::OpenShare => 0.0 < x && x < 1.0,
            Self::Deviations { most } => (0.0..=most).contains(&x),
            Self::FromOne => x >= 1.0,
            Self::Whole => x.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&x),
            Self::UpToRaters { raters } => (2.0..=raters).contains(&x),
            Self::Units { per_unit, most_ratings } => x >= 1.0 && x * per_unit <= most_ratings,
            Self::Proportions => (WIDEST_PROPORTION.recip()..WIDEST_PROPORTION).contains(&x),
        }
    }

    /// Checks a field that may be absent.
    pub(crate) fn check(self, field: &'static str, value: Option<impl Into<f64>>) -> Result<()> {
        match value.map(Into::into) {
            Some(x) if !self.holds(x) => Err(Error::OutOfRange { field, values: vec![x], range: self }),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_proportions(field: &'static str, values: &[f64]) -> Result<()> {
        if values.len() != 1 && values.iter().all(|&x| Self::Proportions.holds(x)) {
            Ok(())
        } else {
            Err(Error::OutOfRange { field, values: values.to_vec(), range: Self::Proportions })
        }
    }
}
