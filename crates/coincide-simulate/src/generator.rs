//! Drawing ratings from a design.

use coincide_data::{Builder, Dataset, Ratings, Variable};
use coincide_inference::tails::normal_critical;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Exp1, StandardNormal, StudentT};

use crate::design::SMALL_ERROR;
use crate::latent::{self, LOG_SPREAD};
use crate::{Design, Kind, Noise, Result};

/// The degrees of freedom of heavy noise.
const HEAVY_DF: f64 = 5.0;
/// A hard unit has this many times the variance of error of the others, or the chance of a miss.
const HARDNESS: f64 = 9.0;
/// A cumulative share stays below this, so that its normal score is finite.
const BELOW_ONE: f64 = 1.0 - 1e-15;
/// Scores are rounded to one part in this, so that a written file holds exactly these ratings.
const PRECISION: f64 = 1e6;
/// The ratings of the study that stands for the population. Scores say more, and cost more to analyse.
const POPULATION_SCORES: u32 = 1_000_000;
const POPULATION_CATEGORIES: u32 = 3_000_000;
/// It has at least this many units, however many ratings each has.
const FEWEST_POPULATION_UNITS: u32 = 10;

/// A valid design, ready to draw any number of data sets.
///
/// ```
/// use coincide_bootstrap::stream;
/// use coincide_simulate::{Design, Generator};
///
/// let design = Design { units: 20_000, accuracy: Some(0.95), prevalence: Some(0.1), ..Design::default() };
/// let ratings = Generator::new(&design)?.draw(&mut stream(1, 0));
/// assert_eq!((ratings.unit_count(), ratings.rater_count()), (20_000, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Generator {
    design: Design,
    model: Model,
    /// Where one category ends and the next begins: as cumulative shares, or as normal scores.
    cuts: Vec<f64>,
    /// The highest continuous score.
    cap: f64,
    leanings: Vec<f64>,
    empty: Builder,
}

#[derive(Debug, Clone, Copy)]
enum Model {
    /// The true category with this chance, or else a wrong one.
    Accurate(f64),
    /// The true category with this chance, or else a fresh draw.
    Copying(f64),
    /// The sum of these multiples of a true score and of an error.
    Latent { signal: f64, noise: f64 },
    /// The true score with this chance, or else a fresh one; and a normal error of this size.
    Outliers { chance: f64, error: f64 },
}

/// How often the raters are drawn.
#[derive(Clone, Copy, PartialEq)]
enum Panel {
    ForTheStudy,
    /// This stands for all possible raters.
    ForEachUnit,
}

/// What one rating depends on, besides the truth and chance.
#[derive(Clone, Copy)]
struct Conditions {
    /// The rater's bias.
    lean: f64,
    /// The rater's own offset, or change in the chance of giving the true value.
    departure: f64,
    /// The unit's variance of error, or chance of a miss, over that of the average unit.
    difficulty: f64,
}

impl Conditions {
    /// Returns the chance of the true value, given that of an average rater on an average unit.
    fn chance(self, average: f64) -> f64 {
        1.0 - (1.0 - average) * self.difficulty + self.departure
    }
}

/// The random part of a rating.
#[derive(Clone, Copy)]
struct Error {
    /// Uniform. The rating is right if this is below the model's chance.
    luck: f64,
    /// What decides the rating otherwise: uniform for categories, and a score for scores.
    draw: f64,
}

impl Model {
    fn latent(correlation: f64) -> Self {
        Self::Latent { signal: correlation.sqrt(), noise: (1.0 - correlation).sqrt() }
    }
}

impl Generator {
    /// Checks and prepares a design.
    ///
    /// # Errors
    /// If a parameter is out of range, or two contradict each other.
    pub fn new(design: &Design) -> Result<Self> {
        design.check()?;
        let shares = design.true_shares();
        let mut cuts = Vec::new();
        for share in &shares[..shares.len() - 1] {
            cuts.push(cuts.last().unwrap_or(&0.0) + share);
        }
        // Two ratings that are each the truth with chance p have an alpha of p².
        let model = match (design.stated_reliability(), design.kind, design.noise) {
            (None, ..) => Model::Accurate(design.accuracy.unwrap_or(1.0)),
            (Some(alpha), Kind::Categorical, _) | (Some(alpha), Kind::Ordinal, Noise::Guesses) => {
                Model::Copying(alpha.sqrt())
            }
            (Some(alpha), Kind::Ordinal, _) => {
                cuts = cuts.into_iter().map(|below: f64| -normal_critical(below.min(BELOW_ONE))).collect();
                Model::latent(latent::for_ordinal(alpha, &shares, &cuts))
            }
            (Some(alpha), _, Noise::Lognormal) => Model::latent(latent::for_lognormal(alpha)),
            (Some(alpha), _, Noise::Outliers) => Model::Outliers {
                chance: (alpha * (1.0 + SMALL_ERROR * SMALL_ERROR)).sqrt(),
                error: SMALL_ERROR,
            },
            (Some(alpha), _, Noise::Guesses) => Model::Outliers { chance: alpha.sqrt(), error: 0.0 },
            (Some(alpha), ..) => Model::latent(alpha),
        };
        let lean = |rater: u32| design.bias * (2.0 * f64::from(rater) / f64::from(design.raters - 1) - 1.0);
        let empty = Builder::new((1..=design.raters).map(|rater| format!("r{rater}")))
            .in_clusters_of(design.cluster_size);
        Ok(Self {
            design: design.clone(),
            model,
            cuts,
            cap: design.ceiling.map_or(f64::INFINITY, normal_critical),
            leanings: (0..design.raters).map(lean).collect(),
            empty,
        })
    }

    /// Replaces each rater's bias, for raters who are themselves a random sample.
    pub fn with_leanings(mut self, mut lean: impl FnMut() -> f64) -> Self {
        self.leanings.fill_with(&mut lean);
        self
    }

    /// Draws a data set. [`stream`](coincide_bootstrap::stream) gives a generator for a seed.
    pub fn draw(&self, rng: &mut ChaCha8Rng) -> Ratings {
        self.draw_units(self.design.units, Panel::ForTheStudy, rng)
    }

    /// Draws a data set with its level declared, ready for any analysis.
    pub fn dataset(&self, rng: &mut ChaCha8Rng) -> Dataset {
        Dataset::at_level(self.draw(rng), self.design.level())
    }

    pub(crate) fn variable(&self, units: u32, rng: &mut ChaCha8Rng) -> Variable {
        self.variable_of(self.draw_units(units, Panel::ForTheStudy, rng))
    }

    fn variable_of(&self, ratings: Ratings) -> Variable {
        Variable { name: String::new(), group: None, level: Some(self.design.level()), ratings }
    }

    /// Returns the same design with raters who are all alike, if they differ by their offsets.
    pub(crate) fn without_offsets(&self) -> Option<Self> {
        let has_offsets = matches!(self.model, Model::Latent { .. } | Model::Outliers { .. })
            && self.design.rater_spread > 0.0;
        has_offsets
            .then(|| Self { design: Design { rater_spread: 0.0, ..self.design.clone() }, ..self.clone() })
    }

    pub(crate) fn units(&self) -> u32 {
        self.design.units
    }

    /// Draws a study so large that its coefficients are close to the population's.
    pub(crate) fn population(&self, rng: &mut ChaCha8Rng) -> Variable {
        let ratings =
            if self.design.kind == Kind::Continuous { POPULATION_SCORES } else { POPULATION_CATEGORIES };
        let units = (ratings / self.design.per_unit()).max(FEWEST_POPULATION_UNITS);
        self.variable_of(self.draw_units(units, Panel::ForEachUnit, rng))
    }

    fn draw_units(&self, units: u32, panel: Panel, rng: &mut ChaCha8Rng) -> Ratings {
        let design = &self.design;
        let is_clustered = design.cluster_size > 1;
        let mut builder = self.empty.clone();
        let mut pool: Vec<u32> = (0..design.raters).collect();
        let mut raters = pool.clone();
        let mut cluster_truth = 0.0;
        let mut cluster_errors = Vec::new();
        let departures: Vec<f64> = (0..design.raters).map(|_| self.departure(rng)).collect();
        for unit in 0..units {
            if design.per_unit() < design.raters {
                // The first steps of Fisher and Yates' shuffle.
                for next in 0..design.per_unit() {
                    pool.swap(next as usize, rng.random_range(next..design.raters) as usize);
                }
                raters = pool[..design.per_unit() as usize].to_vec();
                raters.sort_unstable();
            }
            if is_clustered && unit % design.cluster_size == 0 {
                cluster_truth = self.truth(rng);
                cluster_errors = raters.iter().map(|_| self.error(rng)).collect();
            }
            let truth = if is_clustered && rng.random() { cluster_truth } else { self.truth(rng) };
            let difficulty = self.difficulty(rng);
            builder.unit(raters.iter().enumerate().filter_map(|(place, &rater)| {
                let error =
                    if is_clustered && rng.random() { cluster_errors[place] } else { self.error(rng) };
                let departure = match panel {
                    Panel::ForTheStudy => departures[rater as usize],
                    Panel::ForEachUnit => self.departure(rng),
                };
                let conditions = Conditions { lean: self.leanings[rater as usize], departure, difficulty };
                let rating = self.rating(truth, error, conditions, rng);
                (design.gaps == 0.0 || rng.random::<f64>() >= design.gaps).then_some((rater, rating))
            }));
        }
        let categories = self.cuts.len() as u32 + 1;
        match design.kind {
            Kind::Categorical => builder.categories(categories, Some(|position| format!("c{position}"))),
            Kind::Ordinal => builder.categories(categories, None),
            Kind::Continuous => builder.numbers(),
        }
    }

    fn departure(&self, rng: &mut ChaCha8Rng) -> f64 {
        if self.design.rater_spread == 0.0 {
            return 0.0;
        }
        self.design.rater_spread * rng.sample::<f64, _>(StandardNormal)
    }

    /// Its mean over the units is 1.
    fn difficulty(&self, rng: &mut ChaCha8Rng) -> f64 {
        let share = self.design.hard_units;
        let is_hard = share > 0.0 && rng.random::<f64>() < share;
        // A unit cannot be harder than one on which every rater guesses.
        let hardest = match self.model {
            Model::Accurate(chance) => (1.0 - 1.0 / (self.cuts.len() as f64 + 1.0)) / (1.0 - chance),
            Model::Copying(chance) | Model::Outliers { chance, .. } => 1.0 / (1.0 - chance),
            Model::Latent { .. } => f64::INFINITY,
        };
        let hard = (HARDNESS / (1.0 + share * (HARDNESS - 1.0))).min(hardest.max(1.0));
        if is_hard { hard } else { (1.0 - share * hard) / (1.0 - share) }
    }

    fn category(&self, score: f64) -> f64 {
        self.cuts.partition_point(|&cut| cut <= score) as f64 + 1.0
    }

    fn score(&self, rng: &mut ChaCha8Rng) -> f64 {
        match StudentT::new(HEAVY_DF) {
            // Scaled to a variance of 1.
            Ok(t) if self.design.noise == Noise::Heavy => {
                t.sample(rng) * ((HEAVY_DF - 2.0) / HEAVY_DF).sqrt()
            }
            _ => StandardNormal.sample(rng),
        }
    }

    fn truth(&self, rng: &mut ChaCha8Rng) -> f64 {
        match self.model {
            Model::Accurate(_) | Model::Copying(_) => self.category(rng.random()),
            Model::Latent { .. } if self.design.noise == Noise::Skewed => rng.sample::<f64, _>(Exp1) - 1.0,
            Model::Latent { .. } | Model::Outliers { .. } => self.score(rng),
        }
    }

    fn error(&self, rng: &mut ChaCha8Rng) -> Error {
        match self.model {
            Model::Accurate(_) | Model::Copying(_) => Error { luck: rng.random(), draw: rng.random() },
            Model::Latent { .. } => Error { luck: 0.0, draw: self.score(rng) },
            Model::Outliers { .. } => Error { luck: rng.random(), draw: self.score(rng) },
        }
    }

    fn rating(
        &self,
        truth: f64,
        Error { luck, draw }: Error,
        conditions: Conditions,
        rng: &mut ChaCha8Rng,
    ) -> f64 {
        let Conditions { lean, departure, difficulty } = conditions;
        let last = self.cuts.len() as f64 + 1.0;
        match self.model {
            Model::Accurate(_) | Model::Copying(_) if lean != 0.0 && rng.random::<f64>() < lean.abs() => {
                if lean < 0.0 {
                    1.0
                } else {
                    last
                }
            }
            Model::Accurate(chance) | Model::Copying(chance) if luck < conditions.chance(chance) => truth,
            Model::Copying(_) => self.category(draw),
            Model::Accurate(_) if self.design.kind == Kind::Ordinal => {
                let goes_down = truth == last || (truth > 1.0 && draw < 0.5);
                if goes_down { truth - 1.0 } else { truth + 1.0 }
            }
            // Any other category, counted on from the true one.
            Model::Accurate(_) => (truth + (draw * (last - 1.0)).floor()) % last + 1.0,
            Model::Latent { signal, noise } => {
                self.rating_of(signal * truth + noise * difficulty.sqrt() * draw + lean + departure)
            }
            Model::Outliers { chance, error } => {
                let chance = Conditions { departure: 0.0, ..conditions }.chance(chance);
                let rated = if luck < chance { truth } else { draw };
                self.rating_of(rated + error * self.score(rng) + lean + departure)
            }
        }
    }

    fn rating_of(&self, score: f64) -> f64 {
        let rounded = |number: f64| (number * PRECISION).round() / PRECISION;
        match (self.design.kind, self.design.noise) {
            (Kind::Ordinal, _) => self.category(score),
            (_, Noise::Lognormal) => rounded((LOG_SPREAD * score.min(self.cap)).exp()),
            _ => rounded(score.min(self.cap)),
        }
    }
}
