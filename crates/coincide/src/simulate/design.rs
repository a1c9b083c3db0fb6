//! A rating study, as stated.

use coincide_data::message;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Parameter;
use crate::error::{require, usage};
use crate::options::choices;
use crate::words::{amount, count, listed};
use crate::{Level, Result};

/// The most ratings in one simulated data set.
const RATINGS: u64 = 200_000_000;
const RATERS: u32 = 1_000_000;
const CATEGORIES: u32 = 1_000_000;

choices! {
    /// The kind of simulated values.
    Kind {
        /// Labels without an order.
        Categorical,
        /// The grades 1, 2, 3 and so on.
        Ordinal,
        /// Measurements.
        Continuous,
    }
    /// The shape of continuous ratings.
    Noise {
        /// Normal true scores and errors.
        Normal,
        /// Both from Student's t on 5 degrees of freedom.
        Heavy,
        /// Positive amounts: `exp(0.75 x)` of a normal rating x. Its level is ratio.
        Lognormal,
        /// Nearly exact ratings, of which some are of an unrelated unit.
        Outliers,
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
    /// The population's alpha before any bias, in place of `accuracy`; by default 0.8.
    pub reliability: Option<f64>,
    /// How far the raters lean, evenly from `-bias` to `bias`. For scores it is in standard deviations.
    /// For categories it is the chance of giving the first, or the last, without looking.
    pub bias: f64,
    /// The chance that a rating is missing.
    pub gaps: f64,
    /// The units in each cluster. A unit has its cluster's true value half of the time, and
    /// a rater makes the cluster's error as often.
    pub cluster_size: u32,
    /// The shape of continuous ratings; by default normal.
    pub noise: Noise,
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
    pub(crate) fn stated_reliability(&self) -> Option<f64> {
        self.accuracy.is_none().then(|| self.reliability.unwrap_or(0.8))
    }

    /// Returns shares that add up to 1.
    pub(super) fn true_shares(&self) -> Vec<f64> {
        let equal = self.categories.unwrap_or(if self.kind == Kind::Ordinal { 5 } else { 2 }).min(CATEGORIES);
        let shares = match self.prevalence {
            Some(prevalence) => vec![1.0 - prevalence, prevalence],
            None if self.shares.is_empty() => vec![1.0; equal as usize],
            None => self.shares.clone(),
        };
        let total: f64 = shares.iter().sum();
        shares.iter().map(|share| share / total).collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        let share = |option, value: Option<f64>| {
            value.map_or(Ok(()), |x| require((0.0..=1.0).contains(&x), option, x, "a share from 0 to 1"))
        };
        let (per_unit, most) = (self.per_unit(), RATINGS / u64::from(self.per_unit().max(1)));
        require((2..=RATERS).contains(&self.raters), "raters", self.raters, "a number from 2 to 1,000,000")?;
        require(
            (2..=self.raters).contains(&per_unit),
            "ratings-per-unit",
            per_unit,
            "a number from 2 to that of the raters",
        )?;
        require(
            (1..=most).contains(&self.units.into()),
            "units",
            self.units,
            "at least 1, and at most 200 million ratings in all",
        )?;
        require(self.cluster_size > 0, "cluster-size", self.cluster_size, "a number from 1")?;
        share("accuracy", self.accuracy)
            .and(share("reliability", self.reliability))
            .and(share("gaps", Some(self.gaps)))?;
        let prevalence = self.prevalence.unwrap_or(0.5);
        require(prevalence > 0.0 && prevalence < 1.0, "prevalence", prevalence, "a share between 0 and 1")?;
        let categories = self.categories.unwrap_or(2);
        require(
            (2..=CATEGORIES).contains(&categories),
            "categories",
            categories,
            "a number from 2 to 1,000,000",
        )?;
        let positive =
            self.shares.len() != 1 && self.shares.iter().all(|share| (1e-12..1e12).contains(share));
        require(
            positive,
            "shares",
            listed(&self.shares),
            "two or more positive numbers, such as 0.7,0.2,0.1",
        )?;
        let is_chance = self.kind == Kind::Categorical || self.accuracy.is_some();
        let (largest, wanted) = if is_chance {
            (1.0, "a chance from 0 to 1")
        } else {
            (100.0, "standard deviations from 0 to 100")
        };
        require((0.0..=largest).contains(&self.bias), "bias", self.bias, wanted)?;
        let shapes = [self.prevalence.is_some(), self.categories.is_some(), !self.shares.is_empty()]
            .into_iter()
            .filter(|given| *given)
            .count();
        let conflicts = [
            (
                self.accuracy.is_some() && self.reliability.is_some(),
                "accuracy and reliability each fix the other",
                message!("give ", ["accuracy"], " or ", ["reliability"]),
            ),
            (
                self.noise == Noise::Outliers && self.reliability > Some(0.978),
                "with outliers, the small errors keep alpha below 0.978",
                message!("give a lower ", ["reliability"]),
            ),
            (
                shapes > 1,
                "the shares are given twice",
                message!("give one of ", ["shares"], ", ", ["categories"], " and ", ["prevalence"]),
            ),
            (
                self.kind == Kind::Continuous && self.accuracy.is_some(),
                "continuous ratings have no accuracy",
                message!("give ", ["reliability"]),
            ),
            (
                self.kind == Kind::Continuous && shapes > 0,
                "continuous ratings have no categories",
                message!("use ", ["kind", "ordinal"], " for grades"),
            ),
            (
                self.kind != Kind::Continuous && self.noise != Noise::Normal,
                "only continuous ratings have a shape of noise",
                message!("add ", ["kind", "continuous"]),
            ),
        ];
        conflicts
            .into_iter()
            .find(|conflict| conflict.0)
            .map_or(Ok(()), |(_, problem, remedy)| Err(usage(problem, remedy)))
    }

    /// Describes the design in a sentence, without the parameters that vary.
    pub(crate) fn describe(&self, varying: &[Parameter]) -> String {
        let shares = (self.kind != Kind::Continuous)
            .then(|| format!("true shares {}", listed(self.true_shares().into_iter().map(amount))));
        let parts = [
            (None, Some(format!("{} ratings", self.kind))),
            (Some(Parameter::Units), Some(count(self.units.into(), "unit"))),
            (Some(Parameter::Raters), Some(count(self.raters.into(), "rater"))),
            (
                Some(Parameter::RatingsPerUnit),
                self.ratings_per_unit.map(|ratings| format!("{ratings} ratings per unit")),
            ),
            (
                None,
                shares.filter(|_| {
                    !varying.contains(&Parameter::Prevalence) && !varying.contains(&Parameter::Categories)
                }),
            ),
            (Some(Parameter::Accuracy), self.accuracy.map(|accuracy| format!("accuracy {accuracy}"))),
            (
                Some(Parameter::Reliability),
                self.stated_reliability()
                    .filter(|_| !varying.contains(&Parameter::Accuracy))
                    .map(|r| format!("reliability {}", amount(r))),
            ),
            (Some(Parameter::Bias), (self.bias > 0.0).then(|| format!("bias {}", amount(self.bias)))),
            (Some(Parameter::Gaps), (self.gaps > 0.0).then(|| format!("gaps {}", self.gaps))),
            (
                Some(Parameter::ClusterSize),
                (self.cluster_size > 1).then(|| format!("clusters of {}", self.cluster_size)),
            ),
            (None, (self.noise != Noise::Normal).then(|| format!("{} noise", self.noise))),
        ];
        let parts =
            parts.into_iter().filter(|part| part.0.is_none_or(|parameter| !varying.contains(&parameter)));
        parts.filter_map(|part| part.1).collect::<Vec<_>>().join("; ") + "."
    }
}
