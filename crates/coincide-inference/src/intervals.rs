//! Published intervals that need no random numbers.

use crate::{Bounds, Confidence, Interval, Statistic, Undefined, tails, unit_count};

/// A standard error below this is rounding noise around zero.
const NEGLIGIBLE: f64 = 1e-13;

/// Returns the estimate plus and minus a normal quantile times the standard error.
///
/// # Errors
/// Where the estimate or its standard error is undefined, or the interval would have no width.
pub fn wald(statistic: &(impl Statistic + ?Sized), confidence: Confidence) -> Result<Interval, Undefined> {
    statistic.estimate()?;
    let standard_error = informative(statistic.standard_error()?)?;
    symmetric(statistic, tails::normal_critical(confidence.tail()) * standard_error, confidence)
}

/// Returns the estimate plus and minus the standard error times Student's quantile, on one degree of freedom
/// less than the units or clusters (Gwet 2014). `of_raters` is added to the variance.
///
/// # Errors
/// As [`wald`].
pub fn student(
    statistic: &(impl Statistic + ?Sized),
    of_raters: f64,
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    let sampled = statistic.sampling().apply(statistic)?;
    sampled.estimate()?;
    let standard_error = informative(sampled.standard_error()?.hypot(of_raters.sqrt()))?;
    let df = unit_count(sampled.frequencies()) - 1.0;
    symmetric(statistic, tails::t_critical(confidence.tail(), df) * standard_error, confidence)
}

fn symmetric(
    statistic: &(impl Statistic + ?Sized),
    half_width: f64,
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    let estimate = statistic.estimate()?;
    let bounds = statistic.bounds().admitting(estimate);
    Ok(confidence.interval(estimate - half_width, estimate + half_width, bounds))
}

/// Returns Student's interval on Fisher's z scale, from the standard error of leaving out each unit or cluster.
///
/// # Errors
/// With fewer than two of those, at either end of the range, or if the interval would have no width.
pub fn jackknife(
    statistic: &(impl Statistic + ?Sized),
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    let sampled = statistic.sampling().apply(statistic)?;
    let estimate = sampled.estimate()?;
    let standard_error = informative(crate::jackknife::standard_error(&sampled)?)?;
    let df = unit_count(sampled.frequencies()) - 1.0;
    let half_width = tails::t_critical(confidence.tail(), df) * standard_error;
    fisher_z(estimate, half_width, sampled.bounds().admitting(estimate), confidence)
}

/// Carries `estimate ± half_width` to Fisher's z scale by the delta method, and back.
///
/// The scale is `z = ln((x - lowest) / (highest - x))`: twice `atanh x` for a correlation, Fisher's
/// variance ratio for an intraclass correlation, and the logit for a proportion. The factor of an
/// infinite bound is left out.
///
/// # Errors
/// If the estimate is at either bound, where that scale is infinite.
pub fn fisher_z(
    estimate: f64,
    half_width: f64,
    bounds: Bounds,
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    let above_lowest = estimate - bounds.lowest;
    let below_highest = bounds.highest - estimate;
    if above_lowest <= 0.0 || below_highest <= 0.0 {
        return Err(Undefined::AtBound);
    }
    let slope_of_z = 1.0 / above_lowest + 1.0 / below_highest;
    let limit = |step: f64| {
        let step_in_z = step * slope_of_z;
        match (bounds.lowest.is_finite(), bounds.highest.is_finite()) {
            (true, true) => {
                let odds = above_lowest / below_highest * step_in_z.exp();
                bounds.highest - (above_lowest + below_highest) / (1.0 + odds)
            }
            (false, true) => bounds.highest - below_highest * (-step_in_z).exp(),
            (true, false) => bounds.lowest + above_lowest * step_in_z.exp(),
            (false, false) => estimate + step,
        }
    };
    Ok(confidence.interval(limit(-half_width), limit(half_width), bounds))
}

/// Returns Wilson's (1927) score interval for a share p of n trials, where n is positive:
/// `(p + z²/2n ± z sqrt(p (1 - p)/n + z²/4n²)) / (1 + z²/n)`.
pub fn wilson(p: f64, n: f64, confidence: Confidence) -> Interval {
    let z = tails::normal_critical(confidence.tail());
    let centre = (p + z * z / (2.0 * n)) / (1.0 + z * z / n);
    let half_width = z * (p * (1.0 - p) / n + z * z / (4.0 * n * n)).sqrt() / (1.0 + z * z / n);
    // At 0 or 1, rounding could leave p outside.
    confidence.interval((centre - half_width).min(p), (centre + half_width).max(p), Bounds::PROPORTION)
}

/// Returns Wilson's interval as modified by Brown, Cai and DasGupta (2001). With x successes from 1 to 3,
/// the lower limit reaches down to Poisson's one-sided one, `χ²(2x) / 2n`; and likewise with few failures.
pub fn modified_wilson(p: f64, n: f64, confidence: Confidence) -> Interval {
    /// With an effective sample, the count need not be whole.
    const FEW_EVENTS: f64 = 3.5;
    // They leave all of 1 - level below this limit.
    let below = (2.0 * confidence.tail()).min(0.5);
    let poisson_limit = |events: f64| tails::chi_squared_lower_critical(below, 2.0 * events) / (2.0 * n);
    let is_few = |events: f64| events > 0.0 && events < FEW_EVENTS;

    let mut interval = wilson(p, n, confidence);
    let successes = p * n;
    let failures = (1.0 - p) * n;
    if is_few(successes) {
        interval.lower = interval.lower.min(poisson_limit(successes));
    }
    if is_few(failures) {
        interval.upper = interval.upper.max(1.0 - poisson_limit(failures));
    }
    interval
}

/// Refuses a spread of zero, from which only a misleading interval of no width could follow.
///
/// # Errors
/// If the spread is zero but for rounding.
pub fn informative(spread: f64) -> Result<f64, Undefined> {
    if spread > NEGLIGIBLE { Ok(spread) } else { Err(Undefined::NoSamplingVariation) }
}
