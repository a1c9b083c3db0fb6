//! The coefficient. Its formula is in `sums.rs` and `definition.rs`.

use coincide_coincidence::{DeletedRater, DeletedRating, Patterns, Tallies, Weighing};
use coincide_inference::blocks;
use coincide_inference::smoothed::Falls;
use coincide_inference::{
    Bounds, Coefficient, ConfidenceCurve, Method, PairSample, Parts, RaterVariance, Sample, Sampling,
    SamplingUnits, Statistic, Undefined, jackknife,
};
use coincide_metrics::{Metric, MetricError};
use once_cell::race::OnceBox;

use crate::fit::Fit;
use crate::influence::{Contributions, UnitEffects};
use crate::pair_bootstrap;
use crate::rating_deletion::sums_without;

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
/// - **Cost:** linear in the ratings, except as [`Metric`] says.
#[derive(Debug)]
pub struct Alpha {
    pub(crate) metric: Metric,
    pub(crate) fit: Fit,
    contributions: OnceBox<Contributions>,
}

impl Alpha {
    /// Computes alpha for some [`Ratings`](crate::Ratings), or for [`Tallies`] shared with other coefficients.
    ///
    /// # Errors
    /// If the metric does not suit the values, such as the ordinal one for labels without an order.
    pub fn new(ratings: impl Into<Tallies>, metric: Metric) -> Result<Self, MetricError> {
        let fit = Fit::new(ratings.into(), &metric)?;
        Ok(Self { metric, fit, contributions: OnceBox::new() })
    }

    /// Returns the metric.
    pub fn metric(&self) -> &Metric {
        &self.metric
    }

    pub(crate) fn patterns(&self) -> &Patterns {
        self.fit.tallies.patterns()
    }

    pub(crate) fn is_ordinal(&self) -> bool {
        matches!(self.metric, Metric::Ordinal)
    }

    pub(crate) fn unit_effects(&self) -> Result<UnitEffects<'_>, Undefined> {
        self.estimate()?;
        Ok(UnitEffects::new(&self.fit, &self.contributions))
    }

    /// Returns alpha without one unit of each pattern. Ordinal ranks follow to first order.
    pub(crate) fn subtract_each_unit(&self) -> Result<Vec<Option<f64>>, Undefined> {
        let effects = self.unit_effects()?;
        let theta = effects.theta();
        Ok(blocks::listed(self.frequencies(), |patterns| effects.map(patterns, |fall| fall.leave_out(theta))))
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
        self.fit.resampled_sums(frequencies).alpha()
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        let fit = self.fit.refit(frequencies);
        Box::new(Self { metric: self.metric.clone(), fit, contributions: OnceBox::new() })
    }

    fn bounds(&self) -> Bounds {
        Bounds::CORRELATION
    }

    fn sampling(&self) -> Sampling {
        self.fit.tallies.sampling()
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
        let values_per_pattern = || self.fit.tallies.ratings().longest().min(self.fit.marginals().len());
        self.is_ordinal() && !jackknife::is_refitting_cheap(self.frequencies(), values_per_pattern())
    }

    fn influence(&self) -> Result<Vec<f64>, Undefined> {
        let effects = self.unit_effects()?;
        Ok(blocks::listed(self.frequencies(), |patterns| effects.influence(patterns)))
    }

    fn independent_standard_error(&self) -> Result<f64, Undefined> {
        let effects = self.unit_effects()?;
        jackknife::standard_error_by(self.frequencies(), |patterns| effects.influence(patterns))
    }
}

impl Coefficient for Alpha {
    fn sample(&self) -> Sample {
        let census = self.fit.tallies.census();
        Sample {
            units: census.pairable_units,
            raters: self.fit.tallies.raters_in_units_of(2),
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
        self.unit_effects()?.smoothed_jackknife(self.bounds()).curve(units, raters)
    }

    fn rater_variance(&self, sampling: &Sampling) -> Result<RaterVariance, Undefined> {
        let estimate = self.estimate()?;
        let contributions = self.unit_effects()?.contributions();
        let without_rating = |rating: DeletedRating| {
            let sums = sums_without(&self.fit, contributions, self.pattern_of(rating.unit), rating.value);
            sums.alpha().map_or(0.0, |without| without - estimate)
        };
        let without_rater = |rater: DeletedRater<'_>| {
            rater.shift(|others| {
                Some(
                    Self::new(self.fit.tallies.derived(others), self.metric.clone()).ok()?.estimate().ok()?
                        - estimate,
                )
            })
        };
        self.fit.tallies.rater_variance(sampling, Weighing::Ratings, without_rating, without_rater)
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
