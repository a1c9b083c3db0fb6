//! Studies in which raters who differ repeat their scores, with errors of several shapes.

use anyhow::Result;
use coincide::siblings::Variances;
use coincide::{Dataset, Level, Ratings};
use rand::{Rng, RngExt};
use rand_distr::{Distribution, Exp1, StandardNormal, StudentT};

/// The mean score, in standard deviations of a score. It keeps every rater's mean positive.
pub const MEAN: f64 = 8.0;
/// What the raters' offsets leave of the error is the interaction's by this share, and else the residual's.
const INTERACTION_SHARE: f64 = 0.4;

/// How the scores depart from normal ones. All but the last keep the variances.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Normal,
    /// All but the offsets are t on 5 degrees of freedom.
    Heavy,
    /// The same are exponential.
    Skewed,
    /// A fifth of the units have nine times the error variance.
    Hard,
    /// One residual in twenty is four times as large.
    Slips,
    /// The errors are in proportion to a log-normal true score.
    Growing,
    /// Normal scores are rounded to half a standard deviation, and cut off one step above the mean.
    Ceiling,
}

#[derive(Debug, Clone, Copy)]
pub struct Study {
    pub shape: Shape,
    pub units: u32,
    pub raters: u32,
    pub repeats: u32,
    /// The inter-rater correlation.
    pub reliability: f64,
    /// The share of the error that lies in the raters' offsets.
    pub offsets: f64,
    /// The chance that a score is missing.
    pub gaps: f64,
    pub habits: Habits,
}

/// What the findings should or should not name.
#[derive(Debug, Clone, Copy, Default)]
pub struct Habits {
    /// By what share the first rater stretches the true scores.
    pub stretch: f64,
    /// By what share that rater's errors are larger.
    pub noise: f64,
    /// How far each occasion lies above the one before, in standard deviations of the residual.
    pub drift: f64,
    /// The standard deviation of a unit's own change between occasions, in the same terms.
    pub change: f64,
}

/// A data set, and the offsets that its raters happen to have.
pub struct Drawn {
    pub data: Dataset,
    pub offsets: Vec<f64>,
}

impl Study {
    /// Returns the true variances before any ceiling. A sole rater has no offset.
    pub fn variances(&self) -> Variances {
        let error = 1.0 - self.reliability;
        let rest = error * (1.0 - self.offsets);
        Variances {
            units: self.reliability,
            raters: if self.raters > 1 { error * self.offsets } else { 0.0 },
            interaction: INTERACTION_SHARE * rest,
            residual: (1.0 - INTERACTION_SHARE) * rest,
        }
    }

    /// Returns the variances under the ceiling, from very many units that each have two raters of their own. The
    /// interaction holds the raters' offsets.
    pub fn variances_under_ceiling(&self, rng: &mut impl Rng) -> Variances {
        const UNITS: u32 = 1_000_000;
        let Variances { units, raters, interaction, residual } = self.variances();
        let mut total = 0.0;
        let mut squares = 0.0;
        let mut between_repeats = 0.0;
        let mut between_raters = 0.0;
        for _ in 0..UNITS {
            let truth = MEAN + units.sqrt() * normal(rng);
            let [own, other] = [(); 2].map(|()| truth + (raters + interaction).sqrt() * normal(rng));
            let [score, repeat, by_other] = [own, own, other]
                .map(|level| self.shape.recorded(level + residual.sqrt() * normal(rng)) - MEAN);
            total += score;
            squares += score * score;
            between_repeats += (score - repeat).powi(2) / 2.0;
            between_raters += (score - by_other).powi(2) / 2.0;
        }
        let n = f64::from(UNITS);
        Variances {
            units: squares / n - (total / n).powi(2) - between_raters / n,
            raters: 0.0,
            interaction: (between_raters - between_repeats) / n,
            residual: between_repeats / n,
        }
    }

    pub fn draw(&self, rng: &mut impl Rng) -> Result<Drawn> {
        let variances = self.variances();
        let offsets: Vec<f64> = (0..self.raters).map(|_| variances.raters.sqrt() * normal(rng)).collect();
        let mut records = Vec::new();
        for unit in 0..self.units {
            let (level, difficulty) = self.shape.unit(rng);
            let Habits { drift, change, .. } = self.habits;
            let shifts: Vec<f64> =
                (0..self.repeats).map(|at| drift * f64::from(at) + change * normal(rng)).collect();
            for (rater, offset) in offsets.iter().enumerate() {
                let Habits { stretch, noise, .. } = if rater == 0 { self.habits } else { Habits::default() };
                let truth = MEAN + (1.0 + stretch) * variances.units.sqrt() * level + offset;
                let interaction = variances.interaction.sqrt() * self.shape.effect(rng);
                for (occasion, shift) in shifts.iter().enumerate() {
                    let residual = variances.residual.sqrt() * self.shape.residual(rng);
                    let shift = variances.residual.sqrt() * shift;
                    let score = truth + (1.0 + noise) * difficulty * (interaction + residual) + shift;
                    records.push((
                        unit,
                        rater,
                        occasion,
                        (!rng.random_bool(self.gaps)).then_some(self.shape.recorded(score)),
                    ));
                }
            }
        }
        Ok(Drawn { data: Dataset::at_level(Ratings::from_repeats(records)?, Level::Interval), offsets })
    }
}

fn normal(rng: &mut impl Rng) -> f64 {
    StandardNormal.sample(rng)
}

/// Draws 1, or by some chance `large`, and divides by the root mean square of that.
fn sometimes(large: f64, chance: f64, rng: &mut impl Rng) -> f64 {
    let size = if rng.random_bool(chance) { large } else { 1.0 };
    size / (1.0 - chance + chance * large * large).sqrt()
}

impl Shape {
    pub const ALL: [Self; 7] =
        [Self::Normal, Self::Heavy, Self::Skewed, Self::Hard, Self::Slips, Self::Growing, Self::Ceiling];

    fn recorded(self, score: f64) -> f64 {
        if self == Self::Ceiling { (2.0 * score).round().min(2.0 * MEAN + 1.0) / 2.0 } else { score }
    }

    /// Draws with a mean of 0 and a variance of 1.
    fn effect(self, rng: &mut impl Rng) -> f64 {
        const DF: f64 = 5.0;
        match self {
            Self::Heavy => StudentT::new(DF).map_or(0.0, |t| t.sample(rng)) * ((DF - 2.0) / DF).sqrt(),
            Self::Skewed => Distribution::<f64>::sample(&Exp1, rng) - 1.0,
            _ => normal(rng),
        }
    }

    fn residual(self, rng: &mut impl Rng) -> f64 {
        let size = if self == Self::Slips { sometimes(4.0, 0.05, rng) } else { 1.0 };
        size * self.effect(rng)
    }

    /// Draws a unit's standardised true score, and the factor of its errors.
    fn unit(self, rng: &mut impl Rng) -> (f64, f64) {
        /// The standard deviation of the logarithms.
        const SPREAD: f64 = 0.4;
        match self {
            Self::Hard => (normal(rng), sometimes(3.0, 0.2, rng)),
            Self::Growing => {
                let amount = (SPREAD * normal(rng) - SPREAD * SPREAD / 2.0).exp();
                let variance = (SPREAD * SPREAD).exp_m1();
                ((amount - 1.0) / variance.sqrt(), amount / (1.0 + variance).sqrt())
            }
            _ => (self.effect(rng), 1.0),
        }
    }
}
