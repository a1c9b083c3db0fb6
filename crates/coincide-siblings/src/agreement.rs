//! Percent agreement.

use coincide_coincidence::Tallies;
use coincide_inference::intervals::wilson;
use coincide_inference::{
    Bounds, Clustered, Clusters, Coefficient, Confidence, Interval, Method, Sample, Statistic, Undefined,
    tails, weighted,
};

use crate::Unfit;

/// The share, from 0 to 1, of the fully rated units in which all raters agree.
///
/// - **Source:** the interval is Wilson's (1927); with clusters, on the effective number of units
///   of Korn and Graubard (1998).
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
    agrees: Vec<bool>,
}

impl PercentAgreement {
    /// Counts a unit as agreeing if its ratings differ by at most `tolerance`.
    ///
    /// # Errors
    /// With no fully rated unit, or a positive tolerance for labels without an order.
    pub fn new(ratings: impl Into<Tallies>, tolerance: f64) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        let (patterns, scale, census) = (tallies.patterns(), tallies.ratings().scale(), tallies.census());
        if tolerance > 0.0 && !scale.is_ordered() {
            return Err(Undefined::NeedsOrder.into());
        }
        if census.pairable_units == 0 {
            return Err(Undefined::NoPairableUnits.into());
        }
        let raters = tallies.raters_in_units_of(1).unwrap_or(census.most_per_unit);
        if census.most_per_unit < raters {
            return Err(Undefined::NoCompleteUnits.into());
        }
        let within_tolerance = |pattern: usize| {
            let numbers = patterns.tally(pattern).map(|(value, _)| scale.numbers()[value]);
            let (low, high) = numbers.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
            // 0.4 - 0.3 is a hair over 0.1 in floats.
            high - low
                <= tolerance
                    + (f64::EPSILON * low.abs().max(high.abs())).min(1e-6 * tolerance)
                    + f64::EPSILON * tolerance
        };
        let agrees =
            |pattern| patterns.tally(pattern).len() == 1 || (tolerance > 0.0 && within_tolerance(pattern));
        let frequencies = patterns.frequencies_where(|size| u64::from(size) == raters);
        Ok(Self { agrees: (0..frequencies.len()).map(agrees).collect(), frequencies, raters, tallies })
    }
}

impl Statistic for PercentAgreement {
    fn frequencies(&self) -> &[u64] {
        &self.frequencies
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        let agreeing =
            weighted(frequencies).fold(0.0, |sum, (pattern, f)| sum + f * f64::from(self.agrees[pattern]));
        let units = frequencies.iter().sum::<u64>();
        if units == 0 { Err(Undefined::NoCompleteUnits) } else { Ok(agreeing / units as f64) }
    }

    fn bounds(&self) -> Bounds {
        Bounds::PROPORTION
    }

    fn leave_one_out(&self, frequencies: &[u64]) -> Result<Vec<Option<f64>>, Undefined> {
        let (share, others) = (self.evaluate(frequencies)?, frequencies.iter().sum::<u64>() as f64 - 1.0);
        Ok(self
            .agrees
            .iter()
            .map(|&agrees| (others > 0.0).then(|| share + (share - f64::from(agrees)) / others))
            .collect())
    }
}

impl Coefficient for PercentAgreement {
    fn sample(&self) -> Sample {
        let (units, census) = (self.frequencies.iter().sum(), self.tallies.census());
        let raters = self.tallies.ratings().rater_names().map(|_| self.raters);
        Sample {
            units,
            raters,
            ratings: units * self.raters,
            left_out: census.units - census.unrated_units - units,
        }
    }

    fn pattern_of(&self, unit: usize) -> usize {
        self.tallies.patterns().pattern_of(unit)
    }

    fn method(&self) -> Method {
        Method::Wilson
    }

    fn interval(&self, confidence: Confidence, clusters: Option<&Clusters>) -> Result<Interval, Undefined> {
        let (share, units) = (self.estimate()?, self.frequencies.iter().sum::<u64>() as f64);
        let Some(clusters) = clusters else { return Ok(wilson(share, units, confidence)) };
        let clustered = Clustered::new(self, clusters)?;
        let (error, count) = (clustered.standard_error(clustered.frequencies())?, clusters.count() as f64);
        // Where every unit agrees or none does, nothing shows that units are independent.
        let effective = if share * (1.0 - share) > 0.0 {
            (share * (1.0 - share) / error.powi(2)).min(units)
        } else {
            count
        };
        let penalty =
            tails::normal_critical(confidence.tail()) / tails::t_critical(confidence.tail(), count - 1.0);
        Ok(wilson(share, effective * penalty.powi(2), confidence))
    }
}
