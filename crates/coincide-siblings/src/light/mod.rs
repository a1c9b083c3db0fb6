//! Light's kappa. Its formula is in `pairs.rs`.

mod deletion;
mod pairs;

use coincide_coincidence::Tallies;
use coincide_inference::smoothed::SmoothedJackknife;
use coincide_inference::{
    Bounds, Coefficient, ConfidenceCurve, Method, Sample, Sampling, SamplingUnits, Statistic, Undefined,
    weighted,
};
use coincide_metrics::Distances;
use once_cell::race::OnceBox;

use crate::complete::Complete;
use crate::kappa::per_rater::TABLE_CELLS;
use crate::kappa::pseudo_units;
use crate::{Unfit, Weights};
use pairs::{Average, Pairs};

/// The most pairs of raters times patterns and categories: some seconds' work.
const MOST_STEPS: usize = 1_000_000_000;

/// The mean of unweighted Cohen's kappa over all pairs of raters.
///
/// - **Source:** Light (1971). It has no test here: the statistic in common use is far from
///   standard normal under chance. The standard error is the jackknife's.
/// - **Missing data:** units that some rater did not rate are left out.
/// - **Undefined:** with no complete unit, or if no pair has a kappa. A pair without one, where
///   both raters used the same single category, is left out of the mean.
/// - **Cost:** linear in the patterns and quadratic in the raters.
///
/// ```
/// # use coincide_siblings::*;
/// let ratings = Ratings::from_rows([[1, 1, 1], [1, 1, 2], [2, 2, 1], [2, 2, 2]])?;
/// assert!((Light::new(&ratings)?.estimate()? - 1.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Light {
    units: Complete,
    unweighted: Distances,
    pairs: Pairs,
    /// The standard error and the interval both need these.
    without_each: OnceBox<Vec<Average>>,
}

impl Light {
    /// Sets up the coefficient.
    ///
    /// # Errors
    /// If the data name no raters, have no complete unit, or have more than a billion pairs of raters
    /// times patterns.
    pub fn new(ratings: impl Into<Tallies>) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        let units = Complete::new(&tallies)?;
        let categories = units.scale().len();
        let pairs = units.raters().pow(2) / 2;
        let steps = pairs.saturating_mul(weighted(units.frequencies()).count() + categories);
        if units.raters() * categories > TABLE_CELLS || pairs > TABLE_CELLS || steps > MOST_STEPS {
            return Err(Undefined::TooLarge.into());
        }
        Ok(Self::fitted(units, Weights::Unweighted.distances(&tallies)?))
    }

    fn fitted(units: Complete, unweighted: Distances) -> Self {
        Self {
            pairs: Pairs::count(&units, units.frequencies()),
            units,
            unweighted,
            without_each: OnceBox::new(),
        }
    }

    fn without_each(&self) -> &[Average] {
        self.without_each.get_or_init(|| Box::new(deletion::without_each(&self.units, &self.pairs)))
    }
}

impl Statistic for Light {
    fn frequencies(&self) -> &[u64] {
        self.units.frequencies()
    }

    fn estimate(&self) -> Result<f64, Undefined> {
        self.pairs.average().kappa()
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        Pairs::count(&self.units, frequencies).average().kappa()
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        Box::new(Self::fitted(self.units.resampled(frequencies), self.unweighted.clone()))
    }

    fn bounds(&self) -> Bounds {
        Bounds::CORRELATION
    }

    fn sampling(&self) -> Sampling {
        self.units.sampling()
    }

    fn pattern_of(&self, unit: usize) -> usize {
        self.units.pattern_of(unit)
    }

    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        Ok(self.without_each().iter().map(|rest| rest.kappa().ok()).collect())
    }
}

impl Coefficient for Light {
    fn sample(&self) -> Sample {
        self.units.sample()
    }

    fn method(&self) -> Method {
        Method::SmoothedJackknife
    }

    fn confidence_curve(&self, units: &SamplingUnits) -> Result<ConfidenceCurve, Undefined> {
        let theta = 1.0 - self.estimate()?;
        let n = self.pairs.n;
        let m = self.units.raters() as f64;
        let whole = self.pairs.average().disagreement();
        let without: Vec<_> = self.without_each().iter().map(|rest| rest.disagreement()).collect();
        let of_category = |category: usize| self.pairs.counts.iter().map(|counts| counts[category]).sum();
        let marginals: Vec<f64> = (0..self.units.scale().len()).map(of_category).collect();
        let jackknife = SmoothedJackknife {
            theta,
            frequencies: self.frequencies(),
            falls: whole.falls(n, &without),
            units: n,
            ceiling: m / (m - 1.0),
            unanimous_share: self.units.unanimous_share(),
            disagreeing: pseudo_units::slip_to_nearest(&self.unweighted, &marginals, m * n * whole.expected),
            guessing: pseudo_units::guess(&self.unweighted, &marginals, m * n * whole.expected),
            agreeing: pseudo_units::unanimous(&self.unweighted, &marginals),
            bounds: self.bounds(),
        };
        jackknife.curve(units)
    }
}
