//! The kappa family: one coefficient, `1 - D_o / D_e`, under several models of chance.

mod light;
mod per_rater;
mod pooled;
mod smoothing;

use std::sync::OnceLock;

use coincide_coincidence::{Tallies, cached};
use coincide_inference::{
    Bounds, Clusters, Coefficient, Confidence, Interval, Method, Moments, Sample, Shares, Statistic, Test,
    Undefined, standard_error_of, weighted,
};
use coincide_metrics::{Custom, Distances, Metric};

pub use light::Light;
use per_rater::PerRater;
use pooled::Pooled;
use smoothing::Disagreement;

use crate::Unfit;
use crate::complete::{Complete, sample_of};

/// How much credit a near miss gets. A number stands for its value and an ordered label for its
/// position, so a scale point that nobody used still counts as a step.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub enum Weights {
    /// None: the distance is 0 for equal values, else 1.
    #[default]
    Unweighted,
    /// The distance is `|a - b| / R`, with R the range of the scale.
    Linear,
    /// The distance is `((a - b) / R)²`.
    Quadratic,
    /// Distances of your own, divided by the largest between two values of the scale.
    Custom(Custom),
}

/// A chance-corrected agreement `(p_a - p_e) / (1 - p_e)`. The constructors give each `p_e`.
///
/// With agreement weights `w = 1 - distance`, `p_a` is the mean weight over a unit's pairs of
/// ratings, averaged over the units with two or more. Below, `π_a` is a unit's share of category
/// a averaged over all rated units, q the number of categories and T the sum of all q × q weights.
///
/// - **Source:** Gwet (2014), *Handbook of Inter-Rater Reliability*. The standard error is the
///   delta method's, for sampled units and fixed raters.
/// - **Missing data:** a unit with one rating counts towards chance only. Cohen's kappa leaves it out.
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
    tallies: Tallies,
    kind: Kind,
    chance: Chance,
    distances: Distances,
    /// The largest distance, which stands for no agreement at all.
    largest: f64,
    weighted: bool,
    frequencies: Vec<u64>,
    /// Each pattern's number of ratings, and the mean distance between them.
    units: Vec<(f64, f64)>,
    /// D_o and D_e of the observed units.
    whole: OnceLock<Result<Disagreement, Undefined>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Cohen,
    Conger,
    Fleiss,
    Gwet,
    BrennanPrediger,
    Pairwise,
}

#[derive(Debug)]
enum Chance {
    Pooled(Pooled),
    PerRater(PerRater),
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
        Self::new(ratings.into(), Kind::Fleiss, weights)
    }

    /// Scott's (1955) pi: Fleiss' kappa for at most two ratings per unit.
    pub fn scott(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        if tallies.census().most_per_unit > 2 {
            Err(Undefined::NeedsTwoRaters.into())
        } else {
            Self::new(tallies, Kind::Fleiss, weights)
        }
    }

    /// Gwet's (2008) AC1, or AC2 with weights: `p_e = T / (q (q - 1)) × Σ π_a (1 - π_a)`.
    /// Declared but unused categories count in q.
    pub fn gwet(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        Self::new(ratings.into(), Kind::Gwet, weights)
    }

    /// Brennan and Prediger's (1981) coefficient, also called PABAK and Randolph's kappa:
    /// `p_e = T / q²`. Declared but unused categories count in q.
    pub fn brennan_prediger(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        Self::new(ratings.into(), Kind::BrennanPrediger, weights)
    }

    /// Pairwise agreement: `p_a` itself, with no correction for chance.
    pub fn pairwise_agreement(ratings: impl Into<Tallies>, weights: Weights) -> Result<Self, Unfit> {
        Self::new(ratings.into(), Kind::Pairwise, weights)
    }

    fn new(tallies: Tallies, kind: Kind, weights: Weights) -> Result<Self, Unfit> {
        let every_category = vec![1.0; tallies.ratings().scale().len()];
        let metric = match weights {
            Weights::Unweighted => Metric::Nominal,
            Weights::Linear => Metric::Absolute,
            Weights::Quadratic => Metric::Interval,
            Weights::Custom(custom) => Metric::Custom(custom),
        };
        let distances = metric.fit(tallies.values(), &every_category)?;
        let pairs = (0..every_category.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let largest = match metric {
            Metric::Custom(_) => {
                pairs.map(|(a, b)| distances.between(a, b)).fold(f64::MIN_POSITIVE, f64::max)
            }
            _ => 1.0,
        };
        let pooled = tallies.patterns();
        let summary = |(pattern, &size): (usize, &u32)| match f64::from(size) {
            m @ ..2.0 => (m, 0.0),
            m => (m, distances.pair_sum(pooled.tally(pattern)) / (m * (m - 1.0))),
        };
        let mut units: Vec<(f64, f64)> = pooled.sizes().iter().enumerate().map(summary).collect();
        let (chance, frequencies) = if matches!(kind, Kind::Cohen | Kind::Conger) {
            let patterns = tallies.by_rater().ok_or(Undefined::NeedsRaterIdentity)?;
            let frequencies = if kind == Kind::Cohen {
                Complete::pair(&tallies)?.frequencies().to_vec()
            } else {
                patterns.rated()
            };
            units = (0..frequencies.len())
                .map(|pattern| units[pooled.pattern_of(patterns.example(pattern))])
                .collect();
            (Chance::PerRater(PerRater::new(patterns.clone(), distances.clone())?), frequencies)
        } else {
            let fewest = if kind == Kind::Pairwise { 2 } else { 1 };
            (
                Chance::Pooled(Pooled::new(&tallies, kind, &distances, largest)?),
                pooled.frequencies_where(|size| size >= fewest),
            )
        };
        Ok(Self {
            tallies,
            kind,
            chance,
            distances,
            largest,
            weighted: !matches!(metric, Metric::Nominal),
            frequencies,
            units,
            whole: OnceLock::new(),
        })
    }

    /// Lists the size, mean distance and frequency of each pairable pattern.
    fn pairable<'a>(&'a self, frequencies: &'a [u64]) -> impl Iterator<Item = (f64, f64, f64)> + Clone + 'a {
        weighted(frequencies)
            .map(|(pattern, f)| (self.units[pattern].0, self.units[pattern].1, f))
            .filter(|unit| unit.0 > 1.0)
    }

    /// Returns D_o and the number of pairable units.
    fn observed(&self, frequencies: &[u64]) -> Result<(f64, f64), Undefined> {
        let (sum, units) = self
            .pairable(frequencies)
            .fold((0.0, 0.0), |(sum, n), (_, distance, f)| (sum + f * distance, n + f));
        if units > 0.0 { Ok((sum / units, units)) } else { Err(Undefined::NoPairableUnits) }
    }

    fn disagreement(&self, frequencies: &[u64]) -> Result<Disagreement, Undefined> {
        if std::ptr::eq(frequencies, &*self.frequencies) {
            *cached(&self.whole, || self.measure(frequencies))
        } else {
            self.measure(frequencies)
        }
    }

    fn measure(&self, frequencies: &[u64]) -> Result<Disagreement, Undefined> {
        let observed = self.observed(frequencies)?.0;
        let expected = match &self.chance {
            Chance::Pooled(model) => model.expected(frequencies),
            Chance::PerRater(model) => model.expected(frequencies),
        };
        Ok(Disagreement { observed, expected })
    }

    /// Returns D_o and D_e without one unit of each pattern.
    fn without_each(&self, frequencies: &[u64]) -> Result<Vec<Disagreement>, Undefined> {
        let (observed, pairable) = self.observed(frequencies)?;
        let expected = match &self.chance {
            Chance::Pooled(model) => model.without_each(frequencies),
            Chance::PerRater(model) => model.without_each(frequencies),
        };
        let without = |(&(size, distance), expected): (&(f64, f64), f64)| match (size > 1.0, pairable > 1.0) {
            (false, _) => Disagreement { observed, expected },
            (true, true) => {
                Disagreement { observed: observed + (observed - distance) / (pairable - 1.0), expected }
            }
            (true, false) => Disagreement { observed: 0.0, expected: 0.0 },
        };
        Ok(self.units.iter().zip(expected).map(without).collect())
    }

    fn shares(&self) -> Result<Shares, Undefined> {
        let (frequencies, whole) = (&self.frequencies, self.disagreement(&self.frequencies)?);
        whole.kappa()?;
        let mean = |of_unit: fn(f64, f64) -> f64| {
            Moments::of(self.pairable(frequencies).map(|(m, d, f)| (of_unit(m, d), f))).first
        };
        let (units, marginals) = (
            self.observed(frequencies)?.1,
            match &self.chance {
                Chance::Pooled(_) => self.tallies.patterns().marginals(weighted(frequencies)),
                Chance::PerRater(model) => model.marginals(frequencies),
            },
        );
        let (observed, expected) = whole.shares(frequencies, &self.without_each(frequencies)?);
        let fixed_chance = matches!(self.kind, Kind::Gwet | Kind::BrennanPrediger | Kind::Pairwise);
        let scale = mean(|m, _| m) * units * whole.expected;
        Ok(Shares {
            ratio: whole.observed / whole.expected,
            observed,
            expected,
            units,
            ceiling: if self.kind == Kind::Pairwise { 1.0 } else { mean(|m, _| m / (m - 1.0)) },
            unanimous: mean(|_, distance| f64::from(distance == 0.0)),
            slip: if fixed_chance && self.weighted {
                smoothing::stray(&self.distances, &marginals, self.largest, scale)
            } else {
                smoothing::slip(&self.distances, &marginals, self.largest, scale)
            },
            accord: if fixed_chance {
                Moments { first: 1.0, second: 1.0 }
            } else {
                smoothing::accord(&self.distances, &marginals)
            },
        })
    }
}

impl Statistic for Kappa {
    fn frequencies(&self) -> &[u64] {
        &self.frequencies
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        self.disagreement(frequencies)?.kappa()
    }

    fn bounds(&self) -> Bounds {
        if self.kind == Kind::Pairwise { Bounds::PROPORTION } else { Bounds::CORRELATION }
    }

    fn leave_one_out(&self, frequencies: &[u64]) -> Result<Vec<Option<f64>>, Undefined> {
        let floor = 1e-12 * self.disagreement(frequencies)?.expected;
        Ok(self
            .without_each(frequencies)?
            .into_iter()
            .map(|without| without.kappa().ok().filter(|_| without.expected > floor))
            .collect())
    }

    fn influence(&self, frequencies: &[u64]) -> Result<Vec<f64>, Undefined> {
        let whole = self.disagreement(frequencies)?;
        let ratio = 1.0 - whole.kappa()?;
        let per_pairable = frequencies.iter().sum::<u64>() as f64 / self.observed(frequencies)?.1;
        let on_expected = match &self.chance {
            Chance::Pooled(model) => model.influence(frequencies),
            Chance::PerRater(model) => model.influence(frequencies),
        };
        let influence = |(&(size, distance), on_expected): (&(f64, f64), f64)| {
            let on_observed = if size > 1.0 { per_pairable * (distance - whole.observed) } else { 0.0 };
            (ratio * on_expected - on_observed) / whole.expected
        };
        Ok(self.units.iter().zip(on_expected).map(influence).collect())
    }

    fn standard_error(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        let (error, n) = (
            standard_error_of(&self.influence(frequencies)?, frequencies)?,
            frequencies.iter().sum::<u64>() as f64,
        );
        match self.observed(frequencies)?.1 {
            ..2.0 => Err(Undefined::TooFewUnits),
            // Fleiss, Cohen and Everitt divide by n where Gwet divides by n - 1.
            _ if self.kind == Kind::Cohen => Ok(error * ((n - 1.0) / n).sqrt()),
            _ => Ok(error),
        }
    }
}

impl Coefficient for Kappa {
    fn sample(&self) -> Sample {
        if let Chance::PerRater(model) = &self.chance {
            return sample_of(&model.patterns, &self.frequencies);
        }
        let (census, all) = (self.tallies.census(), self.kind != Kind::Pairwise);
        let left_out = if all { 0 } else { census.singleton_units };
        let raters = self.tallies.raters_in_units_of(if all { 1 } else { 2 });
        Sample {
            units: census.units - census.unrated_units - left_out,
            raters,
            ratings: census.ratings - left_out,
            left_out,
        }
    }

    fn pattern_of(&self, unit: usize) -> usize {
        match &self.chance {
            Chance::Pooled(_) => self.tallies.patterns().pattern_of(unit),
            Chance::PerRater(model) => model.patterns.pattern_of(unit),
        }
    }

    fn method(&self) -> Method {
        Method::SmoothedJackknife
    }

    fn interval(&self, confidence: Confidence, clusters: Option<&Clusters>) -> Result<Interval, Undefined> {
        self.shares()?.interval(&self.frequencies, clusters, confidence, self.bounds())
    }

    fn test(&self) -> Option<Test> {
        let null_error = match (&self.chance, self.kind) {
            (Chance::PerRater(model), Kind::Cohen) => model.null_error(&self.frequencies),
            (Chance::Pooled(model), Kind::Fleiss) if !self.weighted => model.null_error(&self.frequencies),
            _ => None,
        };
        Some(Test::z(self.estimate().ok()? / null_error?))
    }

    fn parts(&self) -> Vec<(&'static str, f64)> {
        let agreement = |distance: f64| 1.0 - distance / self.largest;
        let parts = |d: Disagreement| {
            vec![("observed-agreement", agreement(d.observed)), ("chance-agreement", agreement(d.expected))]
        };
        self.disagreement(&self.frequencies)
            .ok()
            .filter(|_| self.kind != Kind::Pairwise)
            .map(parts)
            .unwrap_or_default()
    }
}
