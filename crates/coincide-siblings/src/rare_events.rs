//! The rare events that the intervals of scores allow a sample to lack.

use coincide_inference::Confidence;

/// An extreme unit lies 3.5 standard deviations from the mean, and so adds this many variances.
pub(crate) const EXTREME_UNIT: f64 = 3.5 * 3.5;
/// Heavy tails add events only up to this share of the units. More would not be rare, and the sample would show them.
const RARE_SHARE: f64 = 0.25;

/// Returns how many n units can lack. Where a design effect above 1 shows heavy tails or clusters, it is up to
/// twice as many.
pub(crate) fn unseen(confidence: Confidence, design_effect: f64, n: f64) -> f64 {
    let events = confidence.unseen_events();
    let with_heavy_tails = events * (2.0 - 1.0 / design_effect.max(1.0));
    with_heavy_tails.min(RARE_SHARE * n).max(events)
}

/// Returns an extreme unit's squared deviation, in variances. No one of n units can have more than n - 1.
pub(crate) fn extreme_squared_deviation(n: f64) -> f64 {
    EXTREME_UNIT.min(n - 1.0)
}
