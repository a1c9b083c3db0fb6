//! Light's kappa. Its formula is in `pairs.rs`.

mod deletion;
mod pairs;

use std::sync::Arc;

use coincide_coincidence::{DeletedRater, DeletedRating, RaterPatterns, Tallies, Weighing};
use coincide_inference::smoothed::SmoothedJackknife;
use coincide_inference::{
    Bounds, Coefficient, ConfidenceCurve, Method, RaterVariance, Sample, Sampling, SamplingUnits, Statistic,
    Undefined, unit_count, weighted, weighted_mean,
};
use coincide_metrics::Distances;
use once_cell::race::OnceBox;

use crate::complete::sample_of;
use crate::kappa::per_rater::TABLE_CELLS;
use crate::kappa::pseudo_units;
use crate::{Unfit, Weights};
use pairs::{Pairs, Place, Sums};

/// The most pairs of ratings, and pairs of raters times categories: some seconds' work.
const MOST_STEPS: usize = 1_000_000_000;

/// The mean of unweighted Cohen's kappa over all pairs of raters.
///
/// - **Source:** Light (1971). It has no test here: the statistic in common use is far from
///   standard normal under chance. The standard error is the jackknife's.
/// - **Missing data:** each pair of raters has the units that both rated. A kappa of few units is biased,
///   so there is no default interval if the pairs share fewer than the square root of all. A rare category
///   takes more.
/// - **Undefined:** with no pairable unit, or if no pair has a kappa. A pair without one, where
///   both raters used the same single category, is left out of the mean.
/// - **Cost:** linear in the patterns and quadratic in the raters of a unit.
///
/// ```
/// # use coincide_siblings::*;
/// let ratings = Ratings::from_rows([[1, 1, 1], [1, 1, 2], [2, 2, 1], [2, 2, 2]])?;
/// assert!((Light::new(&ratings)?.estimate()? - 1.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Light {
    setup: Arc<Setup>,
    frequencies: Vec<u64>,
    pairs: Pairs,
    /// The standard error and the interval both need these.
    without_each: OnceBox<Vec<Sums>>,
}

/// What the fits to all frequencies share.
#[derive(Debug)]
struct Setup {
    tallies: Tallies,
    patterns: Arc<RaterPatterns>,
    places: Vec<Vec<Place>>,
    unweighted: Distances,
}

impl Light {
    /// Sets up the coefficient.
    ///
    /// # Errors
    /// If the data name no raters, have no pairable unit, or have more than a billion pairs of ratings.
    pub fn new(ratings: impl Into<Tallies>) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        let patterns = tallies.by_rater().ok_or(Undefined::NeedsRaterIdentity)?.clone();
        let frequencies = patterns.frequencies_of_at_least(2);
        let raters = tallies.ratings().rater_count();
        let categories = tallies.ratings().scale().len();
        let pairs_of_ratings: usize =
            weighted(&frequencies).map(|(pattern, _)| patterns.unit(pattern).values.len().pow(2) / 2).sum();
        let pairs_of_raters = pairs_of_ratings.min(raters.pow(2) / 2);
        let steps = pairs_of_raters.saturating_mul(categories).saturating_add(pairs_of_ratings);
        if pairs_of_ratings == 0 {
            return Err(Undefined::NoPairableUnits.into());
        } else if 2 * raters * categories > TABLE_CELLS || steps > MOST_STEPS {
            return Err(Undefined::TooLarge.into());
        }
        let places = pairs::places(&patterns, &frequencies);
        let unweighted = Weights::Unweighted.distances(&tallies)?;
        Ok(Self::fitted(Arc::new(Setup { tallies, patterns, places, unweighted }), frequencies))
    }

    /// Tells whether pairs of raters who share so many of n units have kappas that can be averaged. A kappa's
    /// bias falls with its own units, and the mean's standard error with the root of all.
    pub fn are_enough_shared(shared: f64, n: f64) -> bool {
        shared >= n.sqrt()
    }

    fn fitted(setup: Arc<Setup>, frequencies: Vec<u64>) -> Self {
        let pairs = Pairs::count(&setup.patterns, &setup.places, &frequencies);
        Self { setup, frequencies, pairs, without_each: OnceBox::new() }
    }

    fn without_each(&self) -> &[Sums] {
        self.without_each.get_or_init(|| {
            let mut sums = vec![self.pairs.sums; self.frequencies.len()];
            deletion::visit_losses(&self.setup.patterns, &self.setup.places, &self.frequencies, |loss| {
                sums[loss.place.pattern as usize].add(loss.change, 1.0);
            });
            Box::new(sums)
        })
    }
}

impl Statistic for Light {
    fn frequencies(&self) -> &[u64] {
        &self.frequencies
    }

    fn estimate(&self) -> Result<f64, Undefined> {
        self.pairs.sums.kappa()
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        Pairs::count(&self.setup.patterns, &self.setup.places, frequencies).sums.kappa()
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        Box::new(Self::fitted(self.setup.clone(), frequencies.to_vec()))
    }

    fn bounds(&self) -> Bounds {
        Bounds::CORRELATION
    }

    fn sampling(&self) -> Sampling {
        self.setup.tallies.sampling()
    }

    fn pattern_of(&self, unit: usize) -> usize {
        self.setup.patterns.pattern_of(unit)
    }

    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        Ok(self.without_each().iter().map(|rest| rest.kappa().ok()).collect())
    }
}

impl Coefficient for Light {
    fn sample(&self) -> Sample {
        Sample {
            raters: self.setup.tallies.raters_in_units_of(2),
            ..sample_of(&self.setup.patterns, &self.frequencies)
        }
    }

    fn method(&self) -> Method {
        Method::SmoothedJackknife
    }

    /// Without a rater, their pairs leave the mean; without a rating, they only lose a unit. The other pairs
    /// then weigh more, and the rating's shift is scaled to match.
    fn rater_variance(&self, sampling: &Sampling) -> Result<RaterVariance, Undefined> {
        let estimate = self.estimate()?;
        let Setup { tallies, patterns, places, .. } = &*self.setup;
        let of_pattern = |pattern| vec![self.pairs.sums; patterns.unit(pattern).values.len()];
        let mut without: Vec<Vec<Sums>> = (0..self.frequencies.len()).map(of_pattern).collect();
        deletion::visit_losses(patterns, places, &self.frequencies, |loss| {
            let of_ratings = &mut without[loss.place.pattern as usize];
            of_ratings[loss.place.index as usize].add(loss.change, 1.0);
            of_ratings[loss.later].add(loss.change, 1.0);
        });
        let of_others = |rater: usize| {
            let mut sums = self.pairs.sums;
            sums.add(self.pairs.of_raters[rater], -1.0);
            sums
        };
        let without_rating = |DeletedRating { unit, index, rater, .. }| {
            let shift =
                without[patterns.pattern_of(unit)][index].kappa().map_or(0.0, |kappa| kappa - estimate);
            shift * self.pairs.sums.with_kappa / of_others(rater).with_kappa.max(1.0)
        };
        let without_rater =
            |deleted: DeletedRater<'_>| Some(of_others(deleted.rater).kappa().ok()? - estimate);
        tallies.rater_variance(sampling, Weighing::Units, without_rating, without_rater)
    }

    fn confidence_curve(
        &self,
        units: &SamplingUnits,
        raters: RaterVariance,
    ) -> Result<ConfidenceCurve, Undefined> {
        let theta = 1.0 - self.estimate()?;
        let Setup { patterns, unweighted, .. } = &*self.setup;
        let frequencies = &self.frequencies;
        let n = unit_count(frequencies);
        let whole = self.pairs.sums.disagreement();
        // A rare category leaves only this share of the units to tell. Complete data always have enough.
        let telling = (2.0 * whole.expected).max(2.0 / n).min(1.0);
        if !Self::are_enough_shared(telling * self.pairs.shared, telling * n) {
            return Err(Undefined::TooFewSharedUnits);
        }
        let without: Vec<_> = self.without_each().iter().map(|rest| rest.disagreement()).collect();
        let values = |pattern: usize| patterns.unit(pattern).values;
        let m = |pattern: usize| values(pattern).len() as f64;
        let is_unanimous = |pattern: usize| values(pattern).array_windows().all(|[a, b]| a == b);
        let marginals = patterns.marginals(frequencies);
        let expected = marginals.iter().sum::<f64>() * whole.expected;
        let jackknife = SmoothedJackknife {
            theta,
            frequencies,
            falls: whole.falls(n, &without),
            units: n,
            ceiling: weighted_mean(frequencies, |pattern| m(pattern) / (m(pattern) - 1.0)),
            unanimous_share: weighted_mean(frequencies, |pattern| f64::from(is_unanimous(pattern))),
            disagreeing: pseudo_units::slip_to_nearest(unweighted, &marginals, expected),
            guess: 0.0,
            bias: 0.0,
            extreme: 0.0,
            sizes: None,
            agreeing: pseudo_units::unanimous(unweighted, &marginals),
            bounds: self.bounds(),
        };
        jackknife.curve(units, raters)
    }
}
