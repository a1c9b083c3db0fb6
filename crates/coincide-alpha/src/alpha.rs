//! The coefficient. Its formula is in `definition.rs`.

use std::sync::Arc;

use coincide_coincidence::{DeletedRater, DeletedRating, Patterns, Tallies, Weighing};
use coincide_inference::{
    Bounds, Coefficient, ConfidenceCurve, Method, PairSample, Parts, RaterVariance, Sample, Sampling,
    SamplingUnits, Statistic, Undefined, jackknife, weighted,
};
use coincide_metrics::{Distances, Metric, MetricError};
use once_cell::race::OnceBox;

use crate::definition::{Fit, Scoring};
use crate::influence::{Contributions, UnitEffects};
use crate::pair_bootstrap;
use crate::rating_deletion::sums_without;
use crate::unit_moments::UnitMoments;

/// Krippendorff's alpha: `1 - D_o / D_e`, for any number of raters and any metric δ.
///
/// With N ratings in units of m ≥ 2 ratings, and sums over ordered pairs,
///
/// ```text
/// D_o = 1/N           Σ over units of  1/(m - 1)  Σ over the unit's pairs of δ
/// D_e = 1/(N (N - 1)) Σ over all pairs of the N ratings of δ
/// ```
///
/// - **Source:** Krippendorff (2011), *Computing Krippendorff's Alpha-Reliability*. The standard
///   error is Gwet's (2014) linearisation, plus the effect of estimating ordinal ranks.
/// - **Missing data:** units with fewer than two ratings are left out; nothing is imputed.
/// - **Undefined:** with no such unit, or with `D_e = 0`. Negative values are kept.
/// - **Cost:** linear in the ratings, but for set and custom metrics, which are quadratic in the
///   distinct values.
#[derive(Debug)]
pub struct Alpha {
    pub(crate) tallies: Tallies,
    pub(crate) metric: Metric,
    pub(crate) fit: Fit,
    contributions: OnceBox<Contributions>,
    moments: OnceBox<Option<UnitMoments>>,
}

impl Alpha {
    /// Computes alpha for some [`Ratings`](crate::Ratings), or for [`Tallies`] shared with other coefficients.
    ///
    /// # Errors
    /// If the metric does not suit the values, such as the ordinal one for labels without an order.
    pub fn new(ratings: impl Into<Tallies>, metric: Metric) -> Result<Self, MetricError> {
        let tallies: Tallies = ratings.into();
        let patterns = tallies.patterns();
        let frequencies = patterns.frequencies_where(|size| size >= 2);
        let marginals = patterns.marginals(weighted(&frequencies));
        let scoring = Scoring::new(patterns, &frequencies, metric.fit(tallies.values(), &marginals)?);
        Ok(Self::fitted(tallies, metric, Fit::new(frequencies, marginals, Arc::new(scoring))))
    }

    fn fitted(tallies: Tallies, metric: Metric, fit: Fit) -> Self {
        Self { tallies, metric, fit, contributions: OnceBox::new(), moments: OnceBox::new() }
    }

    /// Returns the metric.
    pub fn metric(&self) -> &Metric {
        &self.metric
    }

    pub(crate) fn patterns(&self) -> &Patterns {
        self.tallies.patterns()
    }

    pub(crate) fn is_ordinal(&self) -> bool {
        matches!(self.metric, Metric::Ordinal)
    }

    /// Returns the scoring of a resample, if it is not this one: ordinal distances move with the marginals.
    fn rescored(&self, frequencies: &[u64], marginals: &[f64]) -> Option<Scoring> {
        self.is_ordinal().then(|| Scoring::new(self.patterns(), frequencies, Distances::ordinal(marginals)))
    }

    pub(crate) fn unit_effects(&self) -> Result<UnitEffects<'_>, Undefined> {
        self.estimate()?;
        let patterns = self.patterns();
        let compute = || Box::new(Contributions::new(patterns, &self.fit, self.is_ordinal()));
        Ok(UnitEffects { patterns, fit: &self.fit, contributions: self.contributions.get_or_init(compute) })
    }

    /// Returns alpha without one unit of each pattern. Ordinal ranks follow to first order.
    pub(crate) fn subtract_each_unit(&self) -> Result<Vec<Option<f64>>, Undefined> {
        let effects = self.unit_effects()?;
        Ok(effects.falls().leave_one_out(effects.theta()))
    }

    fn moments(&self) -> Option<&UnitMoments> {
        if !matches!(self.metric, Metric::Interval) {
            return None;
        }
        self.moments.get_or_init(|| Box::new(UnitMoments::new(&self.tallies, &self.fit))).as_ref()
    }
}

impl Statistic for Alpha {
    fn frequencies(&self) -> &[u64] {
        &self.fit.frequencies
    }

    fn estimate(&self) -> Result<f64, Undefined> {
        self.fit.sums.alpha()
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        if let Some(sums) = self.moments().and_then(|moments| moments.sums(frequencies)) {
            return sums.alpha();
        }
        let marginals = self.patterns().marginals(weighted(frequencies));
        let rescored = self.rescored(frequencies, &marginals);
        rescored.as_ref().unwrap_or(&self.fit.scoring).sums(frequencies, &marginals).alpha()
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        let marginals = self.patterns().marginals(weighted(frequencies));
        let scoring =
            self.rescored(frequencies, &marginals).map_or_else(|| self.fit.scoring.clone(), Arc::new);
        let fit = Fit::new(frequencies.to_vec(), marginals, scoring);
        Box::new(Self::fitted(self.tallies.clone(), self.metric.clone(), fit))
    }

    fn bounds(&self) -> Bounds {
        Bounds::CORRELATION
    }

    fn sampling(&self) -> Sampling {
        self.tallies.sampling()
    }

    fn pattern_of(&self, unit: usize) -> usize {
        self.patterns().pattern_of(unit)
    }

    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        if self.is_ordinal() && !self.deletes_to_first_order() {
            self.estimate()?;
            return Ok(jackknife::refit_without_each(self));
        }
        self.subtract_each_unit()
    }

    /// A deletion moves the ordinal metric's ranks, which no subtraction follows exactly.
    fn deletes_to_first_order(&self) -> bool {
        let values_per_pattern = self.tallies.ratings().longest().min(self.fit.marginals.len());
        self.is_ordinal() && !jackknife::is_refitting_cheap(self.frequencies(), values_per_pattern)
    }

    fn influence(&self) -> Result<Vec<f64>, Undefined> {
        Ok(self.unit_effects()?.influence())
    }
}

impl Coefficient for Alpha {
    fn sample(&self) -> Sample {
        let census = self.tallies.census();
        Sample {
            units: census.pairable_units,
            raters: self.tallies.raters_in_units_of(2),
            ratings: census.pairable_ratings,
            left_out: census.singleton_units,
        }
    }

    fn method(&self) -> Method {
        Method::SmoothedJackknife
    }

    fn confidence_curve(
        &self,
        units: &SamplingUnits,
        raters: RaterVariance,
    ) -> Result<ConfidenceCurve, Undefined> {
        let is_unbounded = matches!(self.metric, Metric::Interval);
        self.unit_effects()?.smoothed_jackknife(self.bounds(), is_unbounded).curve(units, raters)
    }

    fn rater_variance(&self, sampling: &Sampling) -> Result<RaterVariance, Undefined> {
        let estimate = self.estimate()?;
        let effects = self.unit_effects()?;
        let without_rating = |rating: DeletedRating| {
            let sums = sums_without(&effects, self.pattern_of(rating.unit), rating.value);
            sums.alpha().map_or(0.0, |without| without - estimate)
        };
        let without_rater = |rater: DeletedRater<'_>| {
            rater.shift(|others| {
                Some(Self::new(others, self.metric.clone()).ok()?.estimate().ok()? - estimate)
            })
        };
        self.tallies.rater_variance(sampling, Weighing::Ratings, without_rating, without_rater)
    }

    /// The built-in distances run from 0 to 1 once normalised, so their complements are agreements.
    fn parts(&self) -> Parts {
        match self.disagreement() {
            Some(disagreement) if !matches!(self.metric, Metric::Custom(_)) => {
                Parts::of_agreement(1.0 - disagreement.observed, 1.0 - disagreement.expected)
            }
            _ => Parts::default(),
        }
    }

    fn pair_sample(&self) -> Result<PairSample, Undefined> {
        self.sampling().require_independent()?;
        pair_bootstrap::sample(self.patterns(), &self.fit)
    }
}
