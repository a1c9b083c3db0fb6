//! A rating study, as stated.

use coincide_data::Level;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Conflict, Range, Result};

/// The most ratings in one simulated data set.
const MOST_RATINGS: f64 = 200_000_000.0;
const MOST_RATERS: u32 = 1_000_000;
const MOST_CATEGORIES: u32 = 1_000_000;
/// The largest bias of scores, in standard deviations.
const LARGEST_BIAS: f64 = 100.0;
const DEFAULT_RELIABILITY: f64 = 0.8;
const DEFAULT_GRADES: u32 = 5;
const DEFAULT_LABELS: u32 = 2;
/// The error of a rating that is not an outlier, in standard deviations.
pub(crate) const SMALL_ERROR: f64 = 0.15;
/// Without any outlier, alpha is `1 / (1 + SMALL_ERROR²)`.
const HIGHEST_WITH_OUTLIERS: f64 = 0.978;

coincide_analysis::keywords! {
    /// The kind of simulated values.
    #[non_exhaustive]
    Kind {
        /// Labels without an order.
        Categorical,
        /// The grades 1, 2, 3 and so on.
        Ordinal,
        /// Measurements.
        Continuous,
    }
    /// The shape of grades or continuous ratings.
    #[non_exhaustive]
    Noise {
        /// Normal true scores and errors.
        Normal,
        /// Both from Student's t on 5 degrees of freedom.
        Heavy,
        /// Positive amounts: `exp(0.75 x)` of a normal rating x. Its level is ratio.
        Lognormal,
        /// Nearly exact ratings, of which some are of an unrelated unit.
        Outliers,
        /// Exponential true scores, and normal errors.
        Skewed,
        /// Exact ratings, of which some are guesses from all the true values. Grades can have it too.
        Guesses,
    }
}

/// How simulated ratings come about. Set what you need, and leave the rest to `..Design::default()`:
/// 100 units, 3 raters, two equal categories and a reliability of 0.8.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Design {
    /// The kind of values; by default categorical.
    pub kind: Kind,
    /// The number of units; by default 100.
    pub units: u32,
    /// The number of raters; by default 3.
    pub raters: u32,
    /// How many raters, drawn at random, rate each unit; by default all.
    pub ratings_per_unit: Option<u32>,
    /// The categories' true shares, in any proportion.
    pub shares: Vec<f64>,
    /// The number of categories with equal shares; by default 2, or 5 if ordinal.
    pub categories: Option<u32>,
    /// The share of the second of two categories.
    pub prevalence: Option<f64>,
    /// How often a rater gives the true category. A miss is any other, or if ordinal a neighbour.
    pub accuracy: Option<f64>,
    /// The population's alpha before any bias, spread, ceiling or hard unit, in place of `accuracy`; by default 0.8.
    pub reliability: Option<f64>,
    /// How far the raters lean, evenly from `-bias` to `bias`. For scores it is in standard deviations.
    /// For categories it is the chance of giving the first, or the last, without looking.
    pub bias: f64,
    /// The chance that a rating is missing.
    pub gaps: f64,
    /// The units in each cluster. A unit has its cluster's true value half of the time, and
    /// a rater makes the cluster's error as often.
    pub cluster_size: u32,
    /// The shape of continuous ratings; by default normal. Grades can have `guesses`.
    pub noise: Noise,
    /// The share of the ratings at the top of the scale: in the top grade, or cut off if scores are normal.
    pub ceiling: Option<f64>,
    /// The share of the units that are hard: an error has nine times the variance there, or a miss nine
    /// times the chance, up to that of a guess.
    pub hard_units: f64,
    /// The standard deviation between raters, who are drawn afresh for each study: of their offsets for
    /// scores, and else of their chance to give the true value.
    pub rater_spread: f64,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            kind: Kind::Categorical,
            units: 100,
            raters: 3,
            ratings_per_unit: None,
            shares: Vec::new(),
            categories: None,
            prevalence: None,
            accuracy: None,
            reliability: None,
            bias: 0.0,
            gaps: 0.0,
            cluster_size: 1,
            noise: Noise::Normal,
            ceiling: None,
            hard_units: 0.0,
            rater_spread: 0.0,
        }
    }
}

impl Design {
    /// Returns the default design whose ratings have a level of measurement.
    pub fn at_level(level: Level) -> Self {
        let (kind, noise) = match level {
            Level::Nominal => (Kind::Categorical, Noise::Normal),
            Level::Ordinal => (Kind::Ordinal, Noise::Normal),
            Level::Interval => (Kind::Continuous, Noise::Normal),
            Level::Ratio => (Kind::Continuous, Noise::Lognormal),
        };
        Self { kind, noise, ..Self::default() }
    }

    /// Returns the level of measurement of the ratings.
    pub fn level(&self) -> Level {
        match (self.kind, self.noise) {
            (Kind::Categorical, _) => Level::Nominal,
            (Kind::Ordinal, _) => Level::Ordinal,
            (Kind::Continuous, Noise::Lognormal) => Level::Ratio,
            (Kind::Continuous, _) => Level::Interval,
        }
    }

    pub(crate) fn per_unit(&self) -> u32 {
        self.ratings_per_unit.unwrap_or(self.raters)
    }

    /// Returns the reliability, unless an accuracy stands in its place.
    pub fn stated_reliability(&self) -> Option<f64> {
        self.accuracy.is_none().then(|| self.reliability.unwrap_or(DEFAULT_RELIABILITY))
    }

    /// Returns the categories' true shares, which add up to 1.
    pub fn true_shares(&self) -> Vec<f64> {
        let usual = if self.kind == Kind::Ordinal { DEFAULT_GRADES } else { DEFAULT_LABELS };
        let shares = match self.prevalence {
            Some(prevalence) => vec![1.0 - prevalence, prevalence],
            None if self.shares.is_empty() => {
                vec![1.0; self.categories.unwrap_or(usual).min(MOST_CATEGORIES) as usize]
            }
            None => self.shares.clone(),
        };
        let in_proportion = |shares: &[f64], whole: f64| -> Vec<f64> {
            let total: f64 = shares.iter().sum();
            shares.iter().map(|share| whole * share / total).collect()
        };
        match (self.ceiling, shares.split_last()) {
            (Some(top), Some((_, below))) => [in_proportion(below, 1.0 - top), vec![top]].concat(),
            _ => in_proportion(&shares, 1.0),
        }
    }

    /// Tells whether a rating is the true value or else a miss, and not a true score plus an error.
    fn has_misses(&self) -> bool {
        self.kind == Kind::Categorical || self.accuracy.is_some()
    }

    /// Tells whether nothing moves alpha away from the stated reliability.
    pub(crate) fn keeps_reliability(&self) -> bool {
        self.bias == 0.0 && self.rater_spread == 0.0 && self.hard_units == 0.0 && self.ceiling.is_none()
    }

    pub(crate) fn check(&self) -> Result<()> {
        Range::Closed { low: 2.0, high: MOST_RATERS.into() }.check("raters", Some(self.raters))?;
        Range::UpToRaters { raters: self.raters.into() }.check("ratings-per-unit", self.ratings_per_unit)?;
        Range::Units { per_unit: self.per_unit().into(), most_ratings: MOST_RATINGS }
            .check("units", Some(self.units))?;
        Range::FromOne.check("cluster-size", Some(self.cluster_size))?;
        Range::Share.check("accuracy", self.accuracy)?;
        Range::Share.check("reliability", self.reliability)?;
        Range::Share.check("gaps", Some(self.gaps))?;
        Range::OpenShare.check("prevalence", self.prevalence)?;
        Range::Closed { low: 2.0, high: MOST_CATEGORIES.into() }.check("categories", self.categories)?;
        Range::check_proportions("shares", &self.shares)?;
        Range::OpenShare.check("ceiling", self.ceiling)?;
        Range::Share.check("hard-units", Some(self.hard_units))?;
        let bias_is_chance =
            self.has_misses() || (self.kind == Kind::Ordinal && self.noise == Noise::Guesses);
        let of_bias = if bias_is_chance { Range::Chance } else { Range::Deviations { most: LARGEST_BIAS } };
        of_bias.check("bias", Some(self.bias))?;
        of_bias.check("rater-spread", Some(self.rater_spread))?;
        self.conflict().map_or(Ok(()), |conflict| Err(conflict.into()))
    }

    fn conflict(&self) -> Option<Conflict> {
        let ways = [self.prevalence.is_some(), self.categories.is_some(), !self.shares.is_empty()];
        let statements_of_shares = ways.into_iter().filter(|&is_given| is_given).count();
        let is_continuous = self.kind == Kind::Continuous;
        let are_guessed_grades = self.noise == Noise::Guesses && self.kind == Kind::Ordinal;
        if self.accuracy.is_some() && self.reliability.is_some() {
            Some(Conflict::AccuracyAndReliability)
        } else if self.noise == Noise::Outliers && self.reliability > Some(HIGHEST_WITH_OUTLIERS) {
            Some(Conflict::TooReliableForOutliers(HIGHEST_WITH_OUTLIERS))
        } else if statements_of_shares > 1 {
            Some(Conflict::SharesTwice)
        } else if is_continuous && self.accuracy.is_some() {
            Some(Conflict::ContinuousAccuracy)
        } else if is_continuous && statements_of_shares > 0 {
            Some(Conflict::ContinuousCategories)
        } else if !is_continuous && self.noise != Noise::Normal && !are_guessed_grades {
            Some(Conflict::NoisyCategories)
        } else if are_guessed_grades && self.accuracy.is_some() {
            Some(Conflict::AccurateGuesses)
        } else if self.kind == Kind::Categorical && self.ceiling.is_some() {
            Some(Conflict::UnorderedCeiling)
        } else {
            None
        }
    }
}
