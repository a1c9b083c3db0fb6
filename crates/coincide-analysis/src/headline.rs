//! The coefficient to cite, and the verdict on it.

use coincide_data::Level;
use coincide_inference::RaterSampling;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::thresholds::{RELIABLE, TENTATIVE};
use crate::{Ci, CoefficientName, Fits, Result, Settings, Variant};

/// From this many raters, a reader will take them as a sample of others.
const CROWD: u64 = 10;

crate::keywords! {
    /// Where a whole interval lies against Krippendorff's thresholds of 0.667 and 0.800.
    Verdict {
        /// At or above 0.800.
        Reliable,
        /// At or above 0.667.
        Tentative,
        /// On both sides of 0.667.
        Undecided,
        /// Below 0.667.
        Unreliable,
    }
}

impl Verdict {
    /// There is none without an interval, or where the thresholds do not apply.
    fn of(row: &Estimate) -> Option<Self> {
        let interval = row.limits().ok()?;
        if !row.coefficient.has_thresholds() {
            return None;
        }
        Some(if interval.lower >= RELIABLE {
            Self::Reliable
        } else if interval.lower >= TENTATIVE {
            Self::Tentative
        } else if interval.upper < TENTATIVE {
            Self::Unreliable
        } else {
            Self::Undecided
        })
    }
}

/// Why a coefficient is the one to cite. The design decides, never the values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    /// It was named first.
    Named,
    /// Alpha with MASI: the ratings are sets.
    Sets,
    /// Alpha otherwise.
    Alpha {
        /// Whether some rater did not rate some unit.
        has_gaps: bool,
        /// The level that its metric suits; `None` if its distances come from a setting.
        level: Option<Level>,
    },
}

/// The answer for one variable.
#[derive(Debug, Clone)]
pub struct Headline {
    /// The coefficient to cite.
    pub estimate: Estimate,
    /// Why that one.
    pub ground: Ground,
    /// The verdict; absent without an interval, or where the thresholds do not apply.
    pub verdict: Option<Verdict>,
    /// The answers that speak of other raters, if it speaks of these, and the reverse.
    pub counterparts: Vec<Counterpart>,
}

/// An answer beside the headline: ICC(2,1) for scores, and for a crowd the same coefficient under the other
/// sampling of the raters.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Counterpart {
    /// The coefficient, with its interval.
    pub estimate: Estimate,
    /// The verdict on it.
    pub verdict: Option<Verdict>,
}

impl Headline {
    /// Returns `None` where the level would choose the variant and there is none, so that no row stands out.
    pub(crate) fn choose(fits: &Fits<'_>, rows: &[Estimate]) -> Option<Self> {
        let first = rows.first()?;
        let named = fits.settings.named.first().copied();
        let leading = named.unwrap_or(CoefficientName::Alpha.into());
        let weakest = fits.levels()[0];
        if fits.levels().iter().any(|&level| fits.settle(leading, level) != fits.settle(leading, weakest)) {
            return None;
        }
        if named.is_some() {
            return Some(Self::new(first, Ground::Named));
        }
        if first.variant == Some(Variant::Masi) {
            return Some(Self::new(first, Ground::Sets));
        }
        let has_gaps = fits.ratings().rater_names().is_some() && !fits.is_complete();
        let level = if first.variant.is_some_and(Variant::has_own_distances) { None } else { Some(weakest) };
        Some(Self::new(first, Ground::Alpha { has_gaps, level }))
    }

    fn new(row: &Estimate, ground: Ground) -> Self {
        Self { estimate: row.clone(), ground, verdict: Verdict::of(row), counterparts: Vec::new() }
    }

    pub(crate) fn add_counterparts(&mut self, fits: &Fits<'_>, rows: &[Estimate]) -> Result<()> {
        let are_scores = self.ground != Ground::Named && self.estimate.variant == Some(Variant::Interval);
        let mut others = Vec::new();
        if are_scores {
            others.extend(
                rows.iter()
                    .find(|row| row.coefficient == CoefficientName::Icc2 && row.estimate.is_some())
                    .cloned(),
            );
        }
        if self.estimate.raters >= Some(CROWD) && self.estimate.coefficient.icc_form().is_none() {
            others.extend(self.under_other_sampling(fits)?);
        }
        self.counterparts = others
            .into_iter()
            .map(|estimate| Counterpart { verdict: Verdict::of(&estimate), estimate })
            .collect();
        Ok(())
    }

    fn under_other_sampling(&self, fits: &Fits<'_>) -> Result<Option<Estimate>> {
        let ci @ (Ci::Auto | Ci::Classic) = fits.settings.methods[0] else { return Ok(None) };
        let rater_sampling = match fits.settings.rater_sampling {
            RaterSampling::Fixed => RaterSampling::Random,
            RaterSampling::Random => RaterSampling::Fixed,
        };
        let settings = Settings { methods: vec![ci], rater_sampling, ..fits.settings.clone() };
        let choice = self.estimate.choice();
        let Ok(coefficient) = fits.build(choice)? else { return Ok(None) };
        Ok(Estimate::rows_under(&settings, fits, choice, Ok(&*coefficient))
            .into_iter()
            .find(|row| row.limits().is_ok()))
    }
}
