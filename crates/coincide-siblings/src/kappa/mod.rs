//! The kappa family: one coefficient under several models of chance.
//!
//! `disagreement.rs` has the formula and `setup.rs` the observed agreement. Chance is in `pooled.rs` and
//! `per_rater.rs`.

mod deletion;
pub(crate) mod disagreement;
pub(crate) mod per_rater;
mod pooled;
pub(crate) mod pseudo_units;
mod rating_deletion;
mod setup;
mod weights;

use std::sync::Arc;

use coincide_coincidence::{CrossTable, DeletedRater, Tallies, Weighing};
use coincide_inference::smoothed::{PseudoUnit, SmoothedJackknife};
use coincide_inference::{
    Bounds, Coefficient, Confidence, ConfidenceCurve, Interval, Method, Parts, RaterVariance, Sample,
    Sampling, SamplingUnits, Statistic, Test, Undefined, intervals, jackknife, unit_count, weighted,
};

use crate::Unfit;
use crate::complete::sample_of;
use disagreement::Disagreement;
use pooled::PooledModel;
use rating_deletion::RatingDeletion;
use setup::{Chance, Fit, Kind, Setup, Within};
pub use weights::Weights;

/// If less than this share of D_e is left without a unit, it is rounding, and the rest do not vary.
const NEGLIGIBLE_SHARE: f64 = 1e-12;

/// A chance-corrected agreement `(p_a - p_e) / (1 - p_e)`. The constructors give each `p_e`.
///
/// With agreement weights `w = 1 - distance`, `p_a` is the mean weight over a unit's pairs of
/// ratings, averaged over the units with two or more. Below, `π_a` is a unit's share of category
/// a averaged over all rated units, q the number of categories and T the sum of all q × q weights.
///
/// - **Source:** Gwet (2014), *Handbook of Inter-Rater Reliability*. The standard error is the
///   delta method's, for sampled units and fixed raters.
/// - **Missing data:** a unit with one rating counts towards chance only. Cohen's kappa and Scott's pi
///   leave it out.
/// - **Undefined:** with no pairable unit, or with `p_e = 1`.
/// - **Cost:** linear in the ratings; Conger's also in raters times categories, up to 50 million.
///
/// ```
/// # use coincide_siblings::*;
/// // Twenty units on which both say yes, 15 on which both say no, and 15 disagreements.
/// let cells = [(["y", "y"], 20), (["y", "n"], 5), (["n", "y"], 10), (["n", "n"], 15)];
/// let ratings = Ratings::from_rows(cells.into_iter().flat_map(|(unit, count)| vec![unit; count]))?;
/// assert!((Kappa::cohen(&ratings, Weights::Unweighted)?.estimate()? - 0.4).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Kappa {
    setup: Arc<Setup>,
    frequencies: Vec<u64>,
    fit: Result<Fit, Undefined>,
}

impl Kappa {
    /// Cohen's (1960, 1968) kappa for two raters: `p_e = Σ w_ab p_1a p_2b`, from each rater's own shares.
    ///
    /// Its standard error and z test are those of Fleiss, Cohen and Everitt (1969).
    pub fn cohen(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        Self::new(ratings.into(), Kind::Cohen, weights)
    }

    /// Conger's (1980) kappa: Cohen's `p_e`, averaged over all pairs of raters.
    pub fn conger(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        Self::new(ratings.into(), Kind::Conger, weights)
    }

    /// Fleiss' (1971) kappa: `p_e = Σ w_ab π_a π_b`.
    ///
    /// Without weights and with equally many ratings per unit, it has the z test of Fleiss, Nee and
    /// Landis (1979).
    pub fn fleiss(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        Self::new(ratings.into(), Kind::Pooled(PooledModel::Fleiss), weights)
    }

    /// Scott's (1955) pi: Fleiss' kappa for at most two ratings per unit, on the units that have two.
    pub fn scott(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        if tallies.census().most_per_unit > 2 {
            Err(Undefined::NeedsTwoRaters.into())
        } else {
            Self::new(tallies, Kind::Scott, weights)
        }
    }

    /// Gwet's (2008) AC1, or AC2 with weights: `p_e = T / (q (q - 1)) × Σ π_a (1 - π_a)`.
    /// Declared but unused categories count in q.
    pub fn gwet(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        Self::new(ratings.into(), Kind::Pooled(PooledModel::Gwet), weights)
    }

    /// Brennan and Prediger's (1981) coefficient, also called PABAK and Randolph's kappa:
    /// `p_e = T / q²`. Declared but unused categories count in q.
    pub fn brennan_prediger(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        Self::new(ratings.into(), Kind::Pooled(PooledModel::BrennanPrediger), weights)
    }

    /// Pairwise agreement: `p_a` itself, with no correction for chance.
    pub fn pairwise_agreement(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        Self::new(ratings.into(), Kind::PAIRWISE_AGREEMENT, weights)
    }

    /// Returns unweighted Cohen's kappa for a cross-table, without the set-up that an interval needs.
    pub fn of_pair(pair: &CrossTable) -> Result<f64, Undefined> {
        let n = pair.units();
        let by_chance: f64 =
            pair.margins().iter().map(|margin| margin.by_first * (n - margin.by_second)).sum();
        Disagreement { observed: pair.disagreements() / n, expected: by_chance / (n * n) }.kappa()
    }

    fn new(tallies: Tallies, kind: Kind, weights: Weights) -> Result<Self, Unfit> {
        let (setup, frequencies) = Setup::new(tallies, kind, weights)?;
        Ok(Self::fitted(Arc::new(setup), frequencies))
    }

    fn fitted(setup: Arc<Setup>, frequencies: Vec<u64>) -> Self {
        Self { fit: setup.fit(&frequencies), setup, frequencies }
    }

    /// Returns the coefficient without the units of one rating, if it uses any.
    fn on_pairable_units(&self) -> Option<f64> {
        if self.fit.ok()?.pairable == unit_count(&self.frequencies) {
            return None;
        }
        let if_pairable =
            |(&frequency, unit): (&u64, &Within)| if unit.is_pairable() { frequency } else { 0 };
        let frequencies: Vec<u64> =
            self.frequencies.iter().zip(&self.setup.within).map(if_pairable).collect();
        self.evaluate(&frequencies).ok()
    }

    fn smoothed_jackknife(&self) -> Result<SmoothedJackknife<'_>, Undefined> {
        self.estimate()?;
        let fit = self.fit?;
        let whole = fit.disagreement;
        let Setup { kind, distances, .. } = &*self.setup;
        let frequencies = &self.frequencies;
        let mean = |of_unit: fn(Within) -> f64| self.setup.pairable_sum(frequencies, of_unit) / fit.pairable;
        let marginals = match &self.setup.chance {
            Chance::Pooled(_) => self.setup.tallies.patterns().marginals(weighted(frequencies)),
            Chance::PerRater(model) => model.patterns.marginals(frequencies),
        };
        let pairable_ratings = self.setup.pairable_sum(frequencies, |unit| unit.size);
        let expected = pairable_ratings * whole.expected;
        let to_nearest = pseudo_units::slip_to_nearest(distances, &marginals, expected);
        let is_weighted = !matches!(self.setup.weights, Weights::Unweighted);
        let n = unit_count(frequencies);
        let without = self.setup.without_each(frequencies, fit);
        Ok(SmoothedJackknife {
            theta: whole.observed / whole.expected,
            frequencies,
            falls: whole.falls(n, &without),
            units: fit.pairable,
            ceiling: if *kind == Kind::PAIRWISE_AGREEMENT {
                1.0
            } else {
                mean(|unit| unit.size / (unit.size - 1.0))
            },
            unanimous_share: mean(|unit| f64::from(unit.mean_distance == 0.0)),
            disagreeing: if is_weighted && !kind.follows_spread() {
                pseudo_units::slip_to_any(distances, &marginals, expected)
            } else {
                to_nearest
            },
            guess: if is_weighted {
                pseudo_units::guess(distances, &marginals, expected) - to_nearest.mean
            } else {
                0.0
            },
            bias: if is_weighted && *kind == Kind::Pooled(PooledModel::Gwet) {
                whole.bias_through_chance(frequencies, &without)
            } else {
                0.0
            },
            extreme: 0.0,
            sizes: None,
            agreeing: if kind.follows_spread() {
                pseudo_units::unanimous(distances, &marginals)
            } else {
                PseudoUnit::WHOLE
            },
            bounds: self.bounds(),
        })
    }
}

impl Statistic for Kappa {
    fn frequencies(&self) -> &[u64] {
        &self.frequencies
    }

    fn estimate(&self) -> Result<f64, Undefined> {
        self.fit?.disagreement.kappa()
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        self.setup.fit(frequencies)?.disagreement.kappa()
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        Box::new(Self::fitted(self.setup.clone(), frequencies.to_vec()))
    }

    fn bounds(&self) -> Bounds {
        if self.setup.kind == Kind::PAIRWISE_AGREEMENT { Bounds::PROPORTION } else { Bounds::CORRELATION }
    }

    fn sampling(&self) -> Sampling {
        self.setup.tallies.sampling()
    }

    fn pattern_of(&self, unit: usize) -> usize {
        match &self.setup.chance {
            Chance::Pooled(_) => self.setup.tallies.patterns().pattern_of(unit),
            Chance::PerRater(model) => model.patterns.pattern_of(unit),
        }
    }

    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        let fit = self.fit?;
        let kappa = |rest: Disagreement| {
            if rest.expected > NEGLIGIBLE_SHARE * fit.disagreement.expected {
                rest.kappa().ok()
            } else {
                None
            }
        };
        Ok(self.setup.without_each(&self.frequencies, fit).into_iter().map(kappa).collect())
    }

    fn deletes_to_first_order(&self) -> bool {
        matches!(&self.setup.chance, Chance::PerRater(model) if !deletion::affords_interactions(model, &self.frequencies))
    }

    /// The delta method: a change in `1 - D_o / D_e` is `((1 - kappa) dD_e - dD_o) / D_e`.
    fn influence(&self) -> Result<Vec<f64>, Undefined> {
        let kappa = self.estimate()?;
        let Fit { disagreement: whole, pairable } = self.fit?;
        let on_expected = match &self.setup.chance {
            Chance::Pooled(model) => model.influence(&self.frequencies),
            Chance::PerRater(model) => model.influence(&self.frequencies),
        };
        // D_o is a mean over the pairable units only.
        let units_per_pairable = unit_count(&self.frequencies) / pairable;
        let influence = |(unit, on_expected): (&Within, f64)| {
            let on_observed = if unit.is_pairable() {
                units_per_pairable * (unit.mean_distance - whole.observed)
            } else {
                0.0
            };
            ((1.0 - kappa) * on_expected - on_observed) / whole.expected
        };
        Ok(self.setup.within.iter().zip(on_expected).map(influence).collect())
    }

    fn independent_standard_error(&self) -> Result<f64, Undefined> {
        let standard_error = jackknife::standard_error_of(&self.influence()?, &self.frequencies)?;
        if self.fit?.pairable < 2.0 {
            return Err(Undefined::TooFewUnits);
        }
        if self.setup.kind != Kind::Cohen {
            return Ok(standard_error);
        }
        // Fleiss, Cohen and Everitt divide by n where Gwet divides by n - 1.
        let n = unit_count(&self.frequencies);
        Ok(standard_error * ((n - 1.0) / n).sqrt())
    }
}

impl Coefficient for Kappa {
    fn sample(&self) -> Sample {
        if let Chance::PerRater(model) = &self.setup.chance {
            return sample_of(&model.patterns, &self.frequencies);
        }
        let tallies = &self.setup.tallies;
        let census = tallies.census();
        if !self.setup.kind.uses_single_ratings() {
            let raters = tallies.raters_in_units_of(2);
            Sample {
                units: census.pairable_units,
                raters,
                ratings: census.pairable_ratings,
                left_out: census.singleton_units,
            }
        } else {
            Sample {
                units: census.rated_units(),
                raters: tallies.raters_in_units_of(1),
                ratings: census.ratings,
                left_out: 0,
            }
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
        self.smoothed_jackknife()?.curve(units, raters)
    }

    fn rater_variance(&self, sampling: &Sampling) -> Result<RaterVariance, Undefined> {
        let estimate = self.estimate()?;
        let Setup { tallies, kind, weights, .. } = &*self.setup;
        let deletion = RatingDeletion::new(&self.setup, &self.frequencies, self.fit?);
        let without_rating =
            |rating| deletion.without(rating).kappa().map_or(0.0, |without| without - estimate);
        let without_rater = |rater: DeletedRater<'_>| {
            rater.shift(|others| {
                Some(Self::new(others.into(), *kind, weights.clone()).ok()?.estimate().ok()? - estimate)
            })
        };
        tallies.rater_variance(sampling, Weighing::Units, without_rating, without_rater)
    }

    fn classic_method(&self) -> Method {
        if self.setup.kind == Kind::Cohen { Method::Wald } else { Method::Student }
    }

    fn classic_interval(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        if self.setup.kind == Kind::Cohen {
            intervals::wald(self, confidence)
        } else {
            intervals::student(self, 0.0, confidence)
        }
    }

    fn independent_test(&self) -> Option<Test> {
        let null_standard_error = match (&self.setup.chance, self.setup.kind) {
            (Chance::PerRater(model), Kind::Cohen) => model.null_standard_error(&self.frequencies)?,
            (Chance::Pooled(model), Kind::Scott | Kind::Pooled(PooledModel::Fleiss))
                if matches!(self.setup.weights, Weights::Unweighted) =>
            {
                model.null_standard_error(&self.frequencies)?
            }
            _ => return None,
        };
        Some(Test::z(self.estimate().ok()? / null_standard_error))
    }

    fn parts(&self) -> Parts {
        match self.fit {
            Ok(Fit { disagreement, .. }) if self.setup.kind != Kind::PAIRWISE_AGREEMENT => Parts {
                estimate_on_pairable_units: self.on_pairable_units(),
                ..Parts::of_agreement(1.0 - disagreement.observed, 1.0 - disagreement.expected)
            },
            _ => Parts::default(),
        }
    }
}
