//! The jackknife over raters, for any coefficient that can do without a rating or a rater.

use coincide_inference::{RaterVariance, Sampling, Undefined, weighted};
use coincide_ratings::Ratings;

use crate::{RaterPatterns, Tallies};

/// Without one of two raters, nothing is left to compare.
const FEWEST_RATERS: f64 = 3.0;
/// A rater with at most one in this many ratings moves a coefficient by about the sum of what each does.
const LIGHT_ONE_IN: f64 = 25.0;
/// The most ratings times distinct values of their units: some seconds' work.
const MOST_STEPS: usize = 4_000_000_000;

/// What a coefficient counts alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Weighing {
    /// Each rating, as alpha does.
    Ratings,
    /// Each unit, as the kappas do.
    Units,
}

/// One rating of a pairable unit.
#[derive(Debug, Clone, Copy)]
pub struct DeletedRating {
    /// The unit's index.
    pub unit: usize,
    /// The rating's index among the unit's.
    pub index: usize,
    /// Who gave it.
    pub rater: usize,
    /// Its value.
    pub value: usize,
}

/// One rater of pairable units.
#[derive(Debug, Clone, Copy)]
pub struct DeletedRater<'a> {
    /// The rater's index.
    pub rater: usize,
    /// The sum of their ratings' shifts, if they gave so few that it serves.
    summed_shift: Option<f64>,
    patterns: &'a RaterPatterns,
}

impl DeletedRater<'_> {
    /// Returns how far a coefficient moves without the rater. For one with many of the ratings, `refit`
    /// finds that from the remaining ones.
    pub fn shift(self, refit: impl FnOnce(&Ratings) -> Option<f64>) -> Option<f64> {
        self.summed_shift.or_else(|| {
            let others = |_, rater: u32, value| (rater as usize != self.rater).then_some(value);
            refit(&self.patterns.condensed().edited(others))
        })
    }
}

/// A pairable unit, as it was drawn.
struct Draw {
    cluster: Option<u32>,
    unit: usize,
    /// How many units it stands for.
    frequency: f64,
}

/// Sums over the ratings.
struct Sums {
    /// n_j.
    ratings: Vec<f64>,
    /// `Σ_i d_ij` for each rater.
    shifts: Vec<f64>,
    /// `Σ d_ij²`.
    squares: f64,
    /// `Σ_i (Σ_j d_ij)²`.
    squared_totals: f64,
}

impl Tallies {
    /// Returns the variances of [`RaterVariance`], given how far a coefficient moves without one rating, d,
    /// and without one rater, D. With clusters, i is a cluster, and a rater's d are summed over it.
    ///
    /// # Errors
    /// With fewer than three named raters, or if the coefficient is undefined without one of them.
    pub fn rater_variance(
        &self,
        sampling: &Sampling,
        weighing: Weighing,
        without_rating: impl Fn(DeletedRating) -> f64,
        without_rater: impl Fn(DeletedRater<'_>) -> Option<f64>,
    ) -> Result<RaterVariance, Undefined> {
        let patterns = self.by_rater().ok_or(Undefined::NeedsRaterIdentity)?;
        let sums = self.sums(&self.draws(patterns, sampling)?, without_rating);
        let active: Vec<usize> = (0..sums.ratings.len()).filter(|&rater| sums.ratings[rater] > 0.0).collect();
        let k = active.len() as f64;
        if k < FEWEST_RATERS {
            return Err(Undefined::TooFewRaters);
        }

        let ratings: f64 = sums.ratings.iter().sum();
        let shift = |&rater: &usize| {
            let is_light = LIGHT_ONE_IN * sums.ratings[rater] <= ratings;
            without_rater(DeletedRater {
                rater,
                summed_shift: is_light.then_some(sums.shifts[rater]),
                patterns,
            })
        };
        let shifts: Vec<f64> =
            active.iter().map(shift).collect::<Option<_>>().ok_or(Undefined::TooFewRaters)?;
        let mean_shift = shifts.iter().sum::<f64>() / k;
        let effective_raters = ratings.powi(2) / sums.ratings.iter().map(|n| n * n).sum::<f64>();
        // A unit that loses one of k ratings loses as much of its weight in alpha, which makes Vc smaller. With
        // few raters, the interval needs that margin, so the kappas get the same.
        let margin = if weighing == Weighing::Units { ((k - 1.0) / k).powi(2) } else { 1.0 };
        Ok(RaterVariance {
            between_raters: (k - 1.0) / k
                * shifts.iter().map(|shift| (shift - mean_shift).powi(2)).sum::<f64>(),
            by_chance: margin * (k - 1.0) / k * (sums.squares - sums.squared_totals / k),
            df: effective_raters - 1.0,
        })
    }

    /// Lists the pairable units in the order of their clusters, or else one of each pattern.
    fn draws(&self, patterns: &RaterPatterns, sampling: &Sampling) -> Result<Vec<Draw>, Undefined> {
        let ratings = self.ratings();
        let mut draws: Vec<Draw> = if sampling.is_clustered() {
            let draw = |unit| Draw {
                cluster: sampling.cluster_of(unit),
                unit,
                frequency: ratings.frequency(unit) as f64,
            };
            (0..ratings.unit_count()).map(draw).collect()
        } else {
            let draw =
                |(pattern, frequency)| Draw { cluster: None, unit: patterns.example(pattern), frequency };
            weighted(patterns.frequencies()).map(draw).collect()
        };
        let size = |draw: &Draw| ratings.unit(draw.unit).values.len();
        draws.retain(|draw| size(draw) > 1 && draw.frequency > 0.0);
        draws.sort_by_key(|draw| draw.cluster);
        let steps: usize = draws.iter().map(|draw| size(draw) * size(draw).min(ratings.scale().len())).sum();
        if steps > MOST_STEPS { Err(Undefined::TooLarge) } else { Ok(draws) }
    }

    fn sums(&self, draws: &[Draw], without_rating: impl Fn(DeletedRating) -> f64) -> Sums {
        let raters = self.ratings().rater_count();
        let mut sums =
            Sums { ratings: vec![0.0; raters], shifts: vec![0.0; raters], squares: 0.0, squared_totals: 0.0 };
        let mut in_draw = vec![0.0; raters];
        for together in draws.chunk_by(|a, b| a.cluster.is_some() && a.cluster == b.cluster) {
            // Copies of a unit are drawn one by one, unless they are in a cluster.
            let copies = if together[0].cluster.is_some() { 1.0 } else { together[0].frequency };
            for draw in together {
                let unit = self.ratings().unit(draw.unit);
                for (index, (&rater, &value)) in unit.raters.iter().zip(unit.values).enumerate() {
                    let rater = rater as usize;
                    let shift = without_rating(DeletedRating {
                        unit: draw.unit,
                        index,
                        rater,
                        value: value as usize,
                    });
                    sums.ratings[rater] += draw.frequency;
                    sums.shifts[rater] += draw.frequency * shift;
                    in_draw[rater] += draw.frequency / copies * shift;
                }
            }
            let mut total = 0.0;
            for &rater in together.iter().flat_map(|draw| self.ratings().unit(draw.unit).raters) {
                let shift = std::mem::take(&mut in_draw[rater as usize]);
                sums.squares += copies * shift * shift;
                total += shift;
            }
            sums.squared_totals += copies * total * total;
        }
        sums
    }
}
