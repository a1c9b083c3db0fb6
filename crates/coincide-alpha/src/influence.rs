//! What each unit contributes to alpha, from which its standard error and default interval follow.
//!
//! A unit of m ratings adds m to N and its own d to O. It adds to P twice the summed distance from its
//! ratings to all N. A deletion must allow for the unit's own pairs, which that counts twice; in a
//! derivative they are of second order.

use coincide_coincidence::Patterns;
use coincide_inference::smoothed::{Falls, PseudoUnit, SmoothedJackknife, mean_miss};
use coincide_inference::{Bounds, unit_count, weighted, weighted_mean};
use coincide_metrics::sums_above;

use crate::definition::{Fit, Sums, each_pattern};

/// A unit 2.8 standard deviations from the mean adds this many times as much to E as the average one.
const EXTREME_UNIT: f64 = 8.0;

/// One unit's part in the sums.
#[derive(Debug, Clone, Copy)]
pub(crate) struct UnitSums {
    /// m.
    pub size: f64,
    /// d.
    pub within: f64,
    /// The summed distance from its ratings to all N.
    pub to_all: f64,
}

impl UnitSums {
    /// Returns the derivative of alpha in the unit's frequency. As in Gwet (2014), alpha is taken as
    /// `1 - N O / P`, with N² in place of N (N - 1).
    pub fn derivative(self, sums: Sums) -> f64 {
        let through_observed = self.within;
        let through_totals = sums.observed * (self.size / sums.ratings - 2.0 * self.to_all / sums.all_pairs);
        -(through_observed + through_totals) * sums.ratings / sums.all_pairs
    }

    /// Returns E without the unit.
    fn expected_without(self, sums: Sums) -> f64 {
        if sums.ratings <= self.size {
            return 0.0;
        }
        let own_pairs = (self.size - 1.0) * self.within;
        let all_pairs = sums.all_pairs - 2.0 * self.to_all + own_pairs;
        (all_pairs / (sums.ratings - self.size - 1.0)).max(0.0)
    }
}

/// How each value and pattern acts on the sums, beyond a pattern's own d.
#[derive(Debug)]
pub(crate) struct Contributions {
    /// Each value's summed distance to all pairable ratings.
    pub row_sums: Vec<f64>,
    /// Each pattern's summed distance to all pairable ratings.
    to_all: Vec<f64>,
    /// For the ordinal metric, what one rating of each value adds to O - θE by moving the ranks.
    pub through_ranks: Option<Vec<f64>>,
}

impl Contributions {
    pub fn new(patterns: &Patterns, fit: &Fit, is_ordinal: bool) -> Self {
        let row_sums = fit.distances().row_sums(&fit.marginals);
        let to_all = each_pattern(&fit.frequencies, |pattern| patterns.sum(pattern, &row_sums));
        let ranks = if is_ordinal { fit.distances().positions() } else { None };
        Self { row_sums, to_all, through_ranks: ranks.map(|ranks| through_ranks(patterns, fit, ranks)) }
    }
}

/// Differentiates O - θE in each value's mid-rank, which a new rating moves by up to 1/N.
///
/// Ranks r are shares of N, with a mean of 1/2. In them, `d = 2 m/(m - 1) Σ (r - the unit's mean)²` and
/// `E = 2 N/(N - 1) Σ (r - 1/2)²`, so each derivative is 4 times a weighted deviation.
fn through_ranks(patterns: &Patterns, fit: &Fit, ranks: &[f64]) -> Vec<f64> {
    let ratings = fit.sums.ratings;
    let theta = fit.sums.observed / fit.sums.expected();
    let weight_in_expected = theta * ratings / (ratings - 1.0);
    let of_expected = |(rank, count): (&f64, &f64)| -weight_in_expected * count * (rank - 0.5);
    let mut derivatives: Vec<f64> = ranks.iter().zip(&fit.marginals).map(of_expected).collect();
    for (pattern, frequency) in weighted(&fit.frequencies) {
        let m = patterns.size(pattern);
        let mean_rank = patterns.sum(pattern, ranks) / m;
        let weight_in_observed = frequency * m / (m - 1.0);
        for (value, count) in patterns.tally(pattern) {
            derivatives[value] += weight_in_observed * count * (ranks[value] - mean_rank);
        }
    }
    for derivative in &mut derivatives {
        *derivative *= 4.0 / ratings;
    }
    sums_above(&mut derivatives);
    derivatives
}

/// The effect of each unit on an alpha that is defined.
pub(crate) struct UnitEffects<'a> {
    pub patterns: &'a Patterns,
    pub fit: &'a Fit,
    pub contributions: &'a Contributions,
}

impl<'a> UnitEffects<'a> {
    /// Returns θ = O / E.
    pub fn theta(&self) -> f64 {
        self.fit.sums.observed / self.fit.sums.expected()
    }

    fn unit(&self, pattern: usize) -> UnitSums {
        UnitSums {
            size: self.patterns.size(pattern),
            within: self.fit.within(pattern),
            to_all: self.contributions.to_all[pattern],
        }
    }

    /// Returns a pattern's d, with what it adds through the ranks.
    fn within_and_ranks(&self, pattern: usize) -> f64 {
        let through_ranks = self.contributions.through_ranks.as_ref();
        self.fit.within(pattern) + through_ranks.map_or(0.0, |effects| self.patterns.sum(pattern, effects))
    }

    pub fn influence(&self) -> Vec<f64> {
        let n = unit_count(&self.fit.frequencies);
        each_pattern(&self.fit.frequencies, |pattern| {
            let unit = UnitSums { within: self.within_and_ranks(pattern), ..self.unit(pattern) };
            n * unit.derivative(self.fit.sums)
        })
    }

    pub fn falls(&self) -> Falls {
        let Fit { frequencies, sums, .. } = self.fit;
        let expected = sums.expected();
        Falls {
            observed: each_pattern(frequencies, |pattern| self.within_and_ranks(pattern) / expected),
            expected: each_pattern(frequencies, |pattern| {
                1.0 - self.unit(pattern).expected_without(*sums) / expected
            }),
        }
    }

    /// Returns what one wrong guess adds to θ, on average.
    pub fn guess(&self) -> f64 {
        let Fit { marginals, sums, .. } = self.fit;
        2.0 * mean_miss(marginals, sums.all_pairs).unwrap_or(0.0) / sums.expected()
    }

    /// `is_unbounded` tells whether a distance can be of any size, as under the interval metric.
    pub fn smoothed_jackknife(&self, bounds: Bounds, is_unbounded: bool) -> SmoothedJackknife<'a> {
        let Fit { frequencies, marginals, sums, .. } = self.fit;
        let m = |pattern| self.patterns.size(pattern);
        let disagreeing =
            PseudoUnit::disagreeing(self.fit.distances().nearest(marginals), marginals, sums.expected());
        SmoothedJackknife {
            theta: self.theta(),
            frequencies,
            falls: self.falls(),
            units: unit_count(frequencies),
            ceiling: weighted_mean(frequencies, |pattern| m(pattern) / (m(pattern) - 1.0)),
            unanimous_share: weighted_mean(frequencies, |pattern| f64::from(self.fit.within(pattern) == 0.0)),
            disagreeing,
            guess: self.guess() - disagreeing.mean,
            bias: 0.0,
            extreme: if is_unbounded { EXTREME_UNIT } else { 0.0 },
            sizes: Some(self.patterns.sizes()),
            agreeing: PseudoUnit::agreeing(&self.contributions.row_sums, marginals, sums.all_pairs),
            bounds,
        }
    }
}
