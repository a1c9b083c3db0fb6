//! What a kappa's fits to all frequencies share: its model of chance, and each pattern's own agreement.

use coincide_coincidence::Tallies;
use coincide_inference::{Undefined, weighted};
use coincide_metrics::Distances;

use super::deletion;
use super::disagreement::Disagreement;
use super::per_rater::PerRater;
use super::pooled::{Pooled, PooledModel};
use super::weights::Weights;
use crate::Unfit;
use crate::complete::Complete;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Cohen,
    Conger,
    /// Fleiss' model, on the units that both rated.
    Scott,
    Pooled(PooledModel),
}

impl Kind {
    pub const PAIRWISE_AGREEMENT: Self = Self::Pooled(PooledModel::NoChance);

    /// Tells whether D_e grows with the spread of the ratings.
    pub fn follows_spread(self) -> bool {
        matches!(self, Self::Cohen | Self::Conger | Self::Scott | Self::Pooled(PooledModel::Fleiss))
    }

    /// Tells whether a unit with one rating counts towards chance.
    pub fn uses_single_ratings(self) -> bool {
        !matches!(self, Self::Cohen | Self::Scott | Self::PAIRWISE_AGREEMENT)
    }

    fn pooled_model(self) -> Option<PooledModel> {
        match self {
            Self::Cohen | Self::Conger => None,
            Self::Scott => Some(PooledModel::Fleiss),
            Self::Pooled(model) => Some(model),
        }
    }
}

#[derive(Debug)]
pub(super) enum Chance {
    Pooled(Pooled),
    PerRater(PerRater),
}

/// The ratings of one pattern.
#[derive(Debug, Clone, Copy)]
pub(super) struct Within {
    /// m.
    pub size: f64,
    /// The mean δ over their m (m - 1) ordered pairs: 1 less the mean weight.
    pub mean_distance: f64,
}

impl Within {
    pub fn is_pairable(self) -> bool {
        self.size > 1.0
    }
}

/// A kappa fitted to one set of frequencies.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fit {
    pub disagreement: Disagreement,
    /// The units with two or more ratings.
    pub pairable: f64,
}

#[derive(Debug)]
pub(super) struct Setup {
    pub tallies: Tallies,
    pub kind: Kind,
    pub chance: Chance,
    pub distances: Distances,
    pub weights: Weights,
    pub within: Vec<Within>,
}

impl Setup {
    /// Returns the set-up, and the frequencies of the units that this kind uses.
    pub fn new(tallies: Tallies, kind: Kind, weights: Weights) -> Result<(Self, Vec<u64>), Unfit> {
        let distances = weights.clone().distances(&tallies)?;
        let pooled = tallies.patterns();
        let of_pattern = |pattern: usize| {
            let m = pooled.size(pattern);
            let mean_distance =
                if m > 1.0 { distances.pair_sum(pooled.tally(pattern)) / (m * (m - 1.0)) } else { 0.0 };
            Within { size: m, mean_distance }
        };
        let mut within: Vec<Within> = (0..pooled.sizes().len()).map(of_pattern).collect();

        let frequencies;
        let chance;
        if let Some(model) = kind.pooled_model() {
            let fewest = if kind.uses_single_ratings() { 1 } else { 2 };
            frequencies = pooled.frequencies_where(|size| size >= fewest);
            chance = Chance::Pooled(Pooled::new(&tallies, model, &distances)?);
        } else {
            let by_rater = tallies.by_rater().ok_or(Undefined::NeedsRaterIdentity)?;
            frequencies = if kind == Kind::Cohen {
                Complete::pair(&tallies)?.frequencies().to_vec()
            } else {
                by_rater.frequencies_of_at_least(1)
            };
            chance = Chance::PerRater(PerRater::new(by_rater.clone(), distances.clone())?);
            within = (0..frequencies.len())
                .map(|pattern| within[pooled.pattern_of(by_rater.example(pattern))])
                .collect();
        }
        Ok((Self { tallies, kind, chance, distances, weights, within }, frequencies))
    }

    /// Returns the sum of a quantity over the pairable units.
    pub fn pairable_sum(&self, frequencies: &[u64], of_unit: impl Fn(Within) -> f64) -> f64 {
        let mut sum = 0.0;
        for (pattern, frequency) in weighted(frequencies) {
            if self.within[pattern].is_pairable() {
                sum += frequency * of_unit(self.within[pattern]);
            }
        }
        sum
    }

    pub fn fit(&self, frequencies: &[u64]) -> Result<Fit, Undefined> {
        let pairable = self.pairable_sum(frequencies, |_| 1.0);
        if pairable == 0.0 {
            return Err(Undefined::NoPairableUnits);
        }
        let observed = self.pairable_sum(frequencies, |unit| unit.mean_distance) / pairable;
        let expected = match &self.chance {
            Chance::Pooled(model) => model.expected(frequencies),
            Chance::PerRater(model) => model.expected(frequencies),
        };
        Ok(Fit { disagreement: Disagreement { observed, expected }, pairable })
    }

    /// Returns D_o and D_e without one unit of each pattern.
    pub fn without_each(&self, frequencies: &[u64], fit: Fit) -> Vec<Disagreement> {
        let observed = fit.disagreement.observed;
        let expected = match &self.chance {
            Chance::Pooled(model) => deletion::pooled(model, frequencies),
            Chance::PerRater(model) => deletion::per_rater(model, frequencies),
        };
        let without = |(unit, expected): (&Within, f64)| {
            if !unit.is_pairable() {
                Disagreement { observed, expected }
            } else if fit.pairable > 1.0 {
                Disagreement {
                    observed: observed + (observed - unit.mean_distance) / (fit.pairable - 1.0),
                    expected,
                }
            } else {
                Disagreement::default()
            }
        };
        self.within.iter().zip(expected).map(without).collect()
    }
}
