//! A shortcut: D_o and D_e without one rating of a pairable unit. D_o is exact, and D_e right to first order.

use coincide_coincidence::DeletedRating;
use coincide_inference::unit_count;

use super::disagreement::Disagreement;
use super::per_rater::{Panel, Rating, per_pair};
use super::setup::{Chance, Fit, Setup};

pub(super) struct RatingDeletion<'a> {
    setup: &'a Setup,
    fit: Fit,
    chance: Shares,
}

/// What D_e's derivative needs.
enum Shares {
    Pooled {
        /// The derivative of D_e in a unit's share of each category.
        slopes: Vec<f64>,
        /// Their mean over all shares.
        mean_slope: f64,
    },
    PerRater(Panel),
}

impl<'a> RatingDeletion<'a> {
    pub fn new(setup: &'a Setup, frequencies: &[u64], fit: Fit) -> Self {
        let chance = match &setup.chance {
            Chance::Pooled(model) => {
                let shares = model.shares(frequencies);
                let factor = 2.0 * model.slope() / unit_count(frequencies);
                Shares::Pooled {
                    slopes: model.distances.row_sums(&shares).into_iter().map(|sum| factor * sum).collect(),
                    mean_slope: factor * model.distances.total(&shares),
                }
            }
            Chance::PerRater(model) => Shares::PerRater(model.panel(frequencies)),
        };
        Self { setup, fit, chance }
    }

    pub fn without(&self, rating: DeletedRating) -> Disagreement {
        let pattern = self.setup.tallies.patterns().pattern_of(rating.unit);
        Disagreement {
            observed: self.observed(pattern, rating.value),
            expected: self.fit.disagreement.expected + self.change_of_expected(pattern, rating),
        }
    }

    fn observed(&self, pattern: usize, value: usize) -> f64 {
        let Fit { disagreement: Disagreement { observed, .. }, pairable } = self.fit;
        let patterns = self.setup.tallies.patterns();
        let distances = &self.setup.distances;
        let m = patterns.size(pattern);
        let pair_sum = distances.pair_sum(patterns.tally(pattern));
        let before = pair_sum / (m * (m - 1.0));
        if m <= 2.0 {
            return observed + (observed - before) / (pairable - 1.0).max(1.0);
        }
        let to_unit: f64 =
            patterns.tally(pattern).map(|(other, count)| count * distances.between(value, other)).sum();
        let after = (pair_sum - 2.0 * to_unit) / ((m - 1.0) * (m - 2.0));
        observed + (after - before) / pairable
    }

    fn change_of_expected(&self, pattern: usize, DeletedRating { rater, value, .. }: DeletedRating) -> f64 {
        match &self.chance {
            Shares::Pooled { slopes, mean_slope } => {
                let patterns = self.setup.tallies.patterns();
                let m = patterns.size(pattern);
                let sum = patterns.sum(pattern, slopes);
                let unit_stays = m > 2.0 || self.setup.kind.uses_single_ratings();
                let after = if unit_stays { (sum - slopes[value]) / (m - 1.0) } else { *mean_slope };
                after - sum / m
            }
            Shares::PerRater(panel) => {
                -per_pair(2.0 * panel.derivative(Rating { rater, value }), panel.active)
            }
        }
    }
}
