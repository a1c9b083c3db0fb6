//! Kendall's coefficient of concordance. Its formula is in `ranking.rs`.

mod influence;
mod orders;
mod ranking;

use std::sync::Arc;

use coincide_coincidence::Tallies;
use coincide_inference::smoothed::{Fall, SmoothedJackknife};
use coincide_inference::{
    Bounds, Coefficient, ConfidenceCurve, Method, Parts, RaterVariance, Sample, Sampling, SamplingUnits,
    Statistic, Test, Undefined, jackknife,
};

use crate::Unfit;
use crate::complete::Complete;
use influence::Contributions;
use orders::Orders;
use ranking::Ranking;
pub use ranking::Ties;

/// Kendall's W: how alike k raters rank n units, from 0 to 1.
///
/// Units are ranked within each rater, ties sharing their mean rank. With S the sum of the squared
/// deviations of the units' rank sums, and t the size of each group of ties,
///
/// ```text
/// W = 12 S / (k² (n³ - n) - k Σ (t³ - t))
/// ```
///
/// - **Source:** Kendall and Babington Smith (1939). `k (n - 1) W` is tested against chi-squared on
///   n - 1 degrees of freedom. The standard error is the delta method's, ranks included.
/// - **Missing data:** units that some rater did not rate are left out.
/// - **Undefined:** with fewer than two complete units, or if every rater is constant.
/// - **Cost:** one sort of each rater's ratings, then linear.
///
/// ```
/// # use coincide_siblings::*;
/// let ranks = Ratings::from_rows([[1, 1, 2], [6, 5, 3], [3, 6, 6], [2, 2, 5], [5, 4, 4], [4, 3, 1]])?;
/// assert!((KendallW::new(&ranks, Ties::Corrected)?.estimate()? - 0.568254).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct KendallW {
    units: Complete,
    ties: Ties,
    orders: Arc<Orders>,
    ranking: Result<Ranking, Undefined>,
}

impl KendallW {
    /// Sets up the coefficient.
    ///
    /// # Errors
    /// If the values have no order, or the data name no raters or have no complete unit.
    pub fn new(ratings: impl Into<Tallies>, ties: Ties) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        if !tallies.ratings().scale().is_ordered() {
            return Err(Undefined::NeedsOrder.into());
        }
        let units = Complete::new(&tallies)?;
        let orders = Arc::new(Orders::new(&units));
        Ok(Self::fitted(units, ties, orders))
    }

    fn fitted(units: Complete, ties: Ties, orders: Arc<Orders>) -> Self {
        Self { ranking: Ranking::new(&orders, units.frequencies(), ties), units, ties, orders }
    }

    /// Returns the mean over pairs of raters of Spearman's correlation, unless a rater is constant.
    ///
    /// Without ties it is `(k W - 1) / (k - 1)`.
    pub fn mean_spearman(&self) -> Option<f64> {
        self.ranking().ok()?.mean_spearman(&self.orders)
    }

    fn ranking(&self) -> Result<&Ranking, Undefined> {
        self.ranking.as_ref().map_err(|why| *why)
    }

    fn contributions(&self) -> Result<Contributions, Undefined> {
        Ok(Contributions::new(&self.orders, self.ranking()?, self.ties, self.frequencies().len()))
    }
}

impl Statistic for KendallW {
    fn frequencies(&self) -> &[u64] {
        self.units.frequencies()
    }

    fn estimate(&self) -> Result<f64, Undefined> {
        Ok(self.ranking()?.w())
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        Ok(Ranking::new(&self.orders, frequencies, self.ties)?.w())
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        Box::new(Self::fitted(self.units.resampled(frequencies), self.ties, self.orders.clone()))
    }

    fn bounds(&self) -> Bounds {
        Bounds::PROPORTION
    }

    fn sampling(&self) -> Sampling {
        self.units.sampling()
    }

    fn pattern_of(&self, unit: usize) -> usize {
        self.units.pattern_of(unit)
    }

    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        let w = self.estimate()?;
        if !self.deletes_to_first_order() {
            return Ok(jackknife::refit_without_each(self));
        }
        let n = self.ranking()?.n;
        Ok(self.influence()?.into_iter().map(|influence| Some(w - influence / (n - 1.0))).collect())
    }

    /// Deleting a unit moves every rank, which no subtraction follows exactly.
    fn deletes_to_first_order(&self) -> bool {
        !jackknife::is_refitting_cheap(self.frequencies(), self.units.raters())
    }

    fn influence(&self) -> Result<Vec<f64>, Undefined> {
        Ok(self.contributions()?.influence)
    }
}

impl Coefficient for KendallW {
    fn sample(&self) -> Sample {
        self.units.sample()
    }

    fn method(&self) -> Method {
        Method::SmoothedJackknife
    }

    /// W is `1 - O / E` with `O = V - S` and `E = V`, so θ is at most 1.
    fn confidence_curve(
        &self,
        units: &SamplingUnits,
        raters: RaterVariance,
    ) -> Result<ConfidenceCurve, Undefined> {
        let ranking = self.ranking()?;
        let theta = 1.0 - ranking.w();
        let Contributions { influence, share_of_denominator: t } = self.contributions()?;
        // To first order, a unit's influence on W is n (θ t - x).
        let fall =
            |(influence, t): (&f64, f64)| Fall { observed: theta * t - influence / ranking.n, expected: t };
        let disagreeing = influence::disagreeing_unit(ranking);
        let jackknife = SmoothedJackknife {
            theta,
            frequencies: self.frequencies(),
            falls: influence.iter().zip(t).map(fall).collect::<Vec<_>>(),
            units: ranking.n,
            ceiling: 1.0,
            unanimous_share: ranking.unanimous_share(&self.orders),
            disagreeing,
            guess: influence::guess(ranking) - disagreeing.mean,
            bias: 0.0,
            extreme: 0.0,
            sizes: None,
            agreeing: influence::agreeing_unit(ranking),
            bounds: self.bounds(),
        };
        jackknife.curve(units, raters)
    }

    fn independent_test(&self) -> Option<Test> {
        let ranking = self.ranking().ok()?;
        let Ranking { n, k, .. } = *ranking;
        Some(Test::chi_squared(k * (n - 1.0) * ranking.w(), n - 1.0))
    }

    fn parts(&self) -> Parts {
        Parts { mean_spearman: self.mean_spearman(), ..Parts::default() }
    }
}
