//! The coefficient to cite, and the verdict on it.

use coincide_data::Level;
use coincide_inference::Interval;

use crate::estimate::Estimate;
use crate::thresholds::{RELIABLE, TENTATIVE};
use crate::{CoefficientName, Fits, Variant};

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
    fn of(interval: Interval) -> Self {
        if interval.lower >= RELIABLE {
            Self::Reliable
        } else if interval.lower >= TENTATIVE {
            Self::Tentative
        } else if interval.upper < TENTATIVE {
            Self::Unreliable
        } else {
            Self::Undecided
        }
    }
}

/// Why a coefficient is the one to cite. The design decides, never the values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    /// It was named first.
    Named,
    /// ICC(2,1): the same raters scored every unit on an interval scale.
    CompleteScores,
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
    /// The verdict; absent without an interval, or if the coefficient is not corrected for chance.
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
        let are_complete_scores =
            first.variant == Some(Variant::Interval) && fits.granularity.is_fine && fits.is_complete();
        let icc = rows.iter().find(|row| row.coefficient == CoefficientName::Icc2 && row.estimate.is_some());
        if are_complete_scores && let Some(icc) = icc {
            return Some(Self::new(icc, Ground::CompleteScores));
        }
        if first.variant == Some(Variant::Masi) {
            return Some(Self::new(first, Ground::Sets));
        }
        let has_gaps = fits.ratings().rater_names().is_some() && !fits.is_complete();
        let level = if first.variant.is_some_and(Variant::has_own_distances) { None } else { Some(weakest) };
        Some(Self::new(first, Ground::Alpha { has_gaps, level }))
    }

    fn new(row: &Estimate, ground: Ground) -> Self {
        let verdict = match row.limits() {
            Ok(interval) if row.coefficient.family().is_corrected_for_chance() => Some(Verdict::of(interval)),
            _ => None,
        };
        Self { estimate: row.clone(), ground, verdict }
    }
}
