//! Percent agreement.

use std::sync::Arc;

use coincide_coincidence::Tallies;
use coincide_inference::intervals::{modified_wilson, wilson};
use coincide_inference::{
    Bounds, Coefficient, Confidence, ConfidenceCurve, Interval, Method, RaterVariance, Sample, Sampling,
    SamplingUnits, Statistic, Undefined, tails, unit_count, weighted_mean,
};

use crate::Unfit;

/// The allowance for rounding is at most this share of the tolerance, however large the scores.
const LARGEST_ALLOWANCE: f64 = 1e-6;

/// The share, from 0 to 1, of the fully rated units in which all raters agree.
///
/// - **Source:** the interval is Wilson's (1927), as modified by Brown, Cai and DasGupta (2001); with
///   clusters, on the effective number of units of Korn and Graubard (1998).
/// - **Missing data:** units that some rater did not rate are left out. For counts, a unit is fully
///   rated if it has as many ratings as any.
/// - **Undefined:** with no fully rated unit. It is not corrected for chance.
///
/// ```
/// # use coincide_siblings::*;
/// let ratings = Ratings::from_rows([[1, 1], [2, 3], [4, 4], [1, 5]])?;
/// assert_eq!(PercentAgreement::new(&ratings, 0.0)?.estimate()?, 0.5);
/// assert_eq!(PercentAgreement::new(&ratings, 1.0)?.estimate()?, 0.75);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PercentAgreement {
    tallies: Tallies,
    frequencies: Vec<u64>,
    raters: u64,
    /// Whether the raters of each pattern agree.
    agrees: Arc<[bool]>,
}

impl PercentAgreement {
    /// Counts a unit as agreeing if its ratings differ by at most `tolerance`.
    ///
    /// # Errors
    /// With no fully rated unit, or a positive tolerance for labels without an order.
    pub fn new(ratings: impl Into<Tallies>, tolerance: f64) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        let scale = tallies.ratings().scale();
        if tolerance > 0.0 && !scale.is_ordered() {
            return Err(Undefined::NeedsOrder.into());
        }
        let census = tallies.census();
        if census.pairable_units == 0 {
            return Err(Undefined::NoPairableUnits.into());
        }
        let raters = tallies.raters_in_units_of(1).unwrap_or(census.most_per_unit);
        if census.most_per_unit < raters {
            return Err(Undefined::NoCompleteUnits.into());
        }
        let patterns = tallies.patterns();
        let agrees = |pattern| {
            let numbers = patterns.tally(pattern).map(|(value, _)| scale.numbers()[value]);
            numbers.len() == 1 || (tolerance > 0.0 && lie_within(numbers, tolerance))
        };
        let frequencies = patterns.frequencies_where(|size| u64::from(size) == raters);
        Ok(Self { agrees: (0..frequencies.len()).map(agrees).collect(), frequencies, raters, tallies })
    }
}

fn lie_within(numbers: impl Iterator<Item = f64> + Clone, tolerance: f64) -> bool {
    let low = numbers.clone().fold(f64::MAX, f64::min);
    let high = numbers.fold(f64::MIN, f64::max);
    // 0.4 - 0.3 is a hair over 0.1 in floats.
    let rounding_of_scores = (f64::EPSILON * low.abs().max(high.abs())).min(LARGEST_ALLOWANCE * tolerance);
    high - low <= tolerance + rounding_of_scores + f64::EPSILON * tolerance
}

impl Statistic for PercentAgreement {
    fn frequencies(&self) -> &[u64] {
        &self.frequencies
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        if unit_count(frequencies) == 0.0 {
            return Err(Undefined::NoCompleteUnits);
        }
        Ok(weighted_mean(frequencies, |pattern| f64::from(self.agrees[pattern])))
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        Box::new(Self {
            tallies: self.tallies.clone(),
            frequencies: frequencies.to_vec(),
            raters: self.raters,
            agrees: self.agrees.clone(),
        })
    }

    fn bounds(&self) -> Bounds {
        Bounds::PROPORTION
    }

    fn sampling(&self) -> Sampling {
        self.tallies.sampling()
    }

    fn pattern_of(&self, unit: usize) -> usize {
        self.tallies.patterns().pattern_of(unit)
    }

    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        let p = self.estimate()?;
        let n = unit_count(&self.frequencies);
        let without = |&agrees: &bool| (n > 1.0).then(|| p + (p - f64::from(agrees)) / (n - 1.0));
        Ok(self.agrees.iter().map(without).collect())
    }
}

impl Coefficient for PercentAgreement {
    fn sample(&self) -> Sample {
        let units = self.frequencies.iter().sum();
        Sample {
            units,
            raters: self.tallies.ratings().rater_names().map(|_| self.raters),
            ratings: units * self.raters,
            left_out: self.tallies.census().rated_units().saturating_sub(units),
        }
    }

    fn method(&self) -> Method {
        Method::ModifiedWilson
    }

    fn confidence_curve(
        &self,
        units: &SamplingUnits,
        _: RaterVariance,
    ) -> Result<ConfidenceCurve, Undefined> {
        let p = self.estimate()?;
        let n = unit_count(&self.frequencies);
        let SamplingUnits::Clusters(clusters) = units else {
            return Ok(ConfidenceCurve::new(move |confidence| Ok(modified_wilson(p, n, confidence))));
        };
        let clusters = clusters.count() as f64;
        let variance = units.apply(self)?.standard_error()?.powi(2);
        // Where every unit agrees or none does, nothing shows that units are independent.
        let effective_units = if p * (1.0 - p) > 0.0 { (p * (1.0 - p) / variance).min(n) } else { clusters };
        Ok(ConfidenceCurve::new(move |confidence| {
            let normal = tails::normal_critical(confidence.tail());
            let student = tails::t_critical(confidence.tail(), clusters - 1.0);
            Ok(modified_wilson(p, effective_units * (normal / student).powi(2), confidence))
        }))
    }

    fn classic_method(&self) -> Method {
        Method::Wilson
    }

    fn classic_interval(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        self.sampling().require_independent()?;
        Ok(wilson(self.estimate()?, unit_count(&self.frequencies), confidence))
    }
}
