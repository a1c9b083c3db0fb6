//! The coefficient to cite and the verdict on it, in words.

use coincide_analysis::estimate::Estimate;
use coincide_analysis::headline::{self, Ground, Verdict};
use coincide_analysis::thresholds::RELIABLE;
use coincide_data::Level;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The answer for one variable.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Headline {
    /// The coefficient to cite.
    pub estimate: Estimate,
    /// Why that one. The design decides, never the values.
    pub reason: String,
    /// The verdict; absent without an interval, or for raw agreement and Kendall's W.
    pub verdict: Option<Verdict>,
}

impl Headline {
    pub(super) fn new(headline::Headline { estimate, ground, verdict }: headline::Headline) -> Self {
        Self { estimate, reason: reason(ground), verdict }
    }

    pub(super) fn judgement(&self) -> &'static str {
        let could_be_reliable = self.estimate.upper.is_some_and(|upper| upper >= RELIABLE);
        match self.verdict {
            Some(Verdict::Reliable) => "Reliable: the whole interval is at or above 0.800.",
            Some(Verdict::Tentative) if could_be_reliable => {
                "Good for tentative conclusions at least: the interval is above 0.667, but reaches below \
                0.800."
            }
            Some(Verdict::Tentative) => {
                "Good for tentative conclusions only: the interval lies between 0.667 and 0.800."
            }
            Some(Verdict::Undecided) if could_be_reliable => {
                "Undecided: the interval spans both 0.667 and 0.800."
            }
            Some(Verdict::Undecided) => {
                "Undecided, and tentative at best: the interval spans 0.667 and ends below 0.800."
            }
            Some(Verdict::Unreliable) => "Unreliable: the whole interval is below 0.667.",
            None if self.estimate.upper.is_some() => {
                "It is not corrected for chance, so there is no verdict."
            }
            None => "Without an interval there is no verdict.",
        }
    }
}

fn reason(ground: Ground) -> String {
    match ground {
        Ground::Named => "it is the first coefficient that you named.".into(),
        Ground::CompleteScores => "the same raters scored every unit on an interval scale. This form asks \
            whether one rater's score can stand for another's, so a constant offset counts as disagreement."
            .into(),
        Ground::Sets => "the ratings are sets of labels, and MASI gives partial credit for overlap.".into(),
        Ground::Alpha { has_gaps, level } => {
            let design = if has_gaps {
                "it uses every pairable rating despite the gaps"
            } else {
                "it takes any number of raters"
            };
            let scale = match level {
                None => "the distances that you set",
                Some(Level::Nominal) => "unordered categories, where every disagreement counts alike",
                Some(Level::Ordinal) => "ordered categories, where a near miss counts less",
                Some(Level::Interval) => "an interval scale, where a miss counts by its size",
                Some(Level::Ratio) => "a ratio scale, where a miss counts relative to the amounts",
            };
            format!("it corrects for chance, {design}, and it suits {scale}.")
        }
    }
}
