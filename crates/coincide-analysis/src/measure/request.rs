//! What to measure, and what a plan asks of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::row::Measurement;

/// The means whose reliability and error to give.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Means {
    /// The numbers of raters in the table of means; by default 1, 2, 3 and 5.
    #[schemars(title = "NUMBERS")]
    pub mean_raters: Vec<u32>,
    /// The numbers of scores from each rater in that table; by default 1, 2 and 3.
    #[schemars(title = "NUMBERS")]
    pub mean_repeats: Vec<u32>,
}

/// How much to measure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All that suits the values.
    Whole,
    /// What a report adds to its coefficients.
    Section,
}

impl Extent {
    /// Returns the most raters who get rows of their own, and in pairs. They are the busiest.
    pub fn raters(self) -> usize {
        match self {
            Self::Whole => 50,
            Self::Section => 5,
        }
    }
}

/// What a pilot's components say about means of several scores.
#[derive(Debug, Clone)]
pub struct Averages {
    /// The reliability of one score.
    pub single: f64,
    /// Whether that is between raters, and not within one.
    pub is_inter_rater: bool,
    /// The smallest means that are reliable enough, the fewest repeats first.
    pub enough: Vec<Enough>,
    /// The reliability and the error of the usual means, and of those.
    pub table: Vec<Measurement>,
}

/// A mean of scores that is reliable enough.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Enough {
    /// The raters.
    pub raters: u64,
    /// The scores from each.
    pub repeats: u64,
}
