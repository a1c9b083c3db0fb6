//! Clusters, for the intervals that come from a formula for independent units.

use coincide_inference::{Confidence, SamplingUnits, Statistic, Undefined, jackknife, tails, unit_count};

/// Returns by how much the sampling multiplies a statistic's variance, from 1 to the number of units.
///
/// It is the squared ratio of two half-widths, each Student's quantile times a standard error: the
/// jackknife's over clusters, and the statistic's own for independent units.
pub(crate) fn design_effect(
    statistic: &impl Statistic,
    units: &SamplingUnits,
    confidence: Confidence,
) -> Result<f64, Undefined> {
    if matches!(units, SamplingUnits::Units) {
        return Ok(1.0);
    }
    let clustered = units.apply(statistic)?;
    let ratio_of_errors = jackknife::standard_error(&clustered)? / statistic.independent_standard_error()?;
    let clusters = unit_count(clustered.frequencies());
    let n = unit_count(statistic.frequencies());
    let student = |count: f64| tails::t_critical(confidence.tail(), count - 1.0);
    let ratio_of_widths = ratio_of_errors * student(clusters) / student(n);
    Ok(ratio_of_widths.max(1.0).powi(2).min(n))
}
