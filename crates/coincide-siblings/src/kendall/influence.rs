//! What each unit contributes to W, from which its standard error and default interval follow.
//!
//! Write `W = S / V`, with V a twelfth of the denominator. Ranks are centred on their mean, (n + 1) / 2.
//! Corrected for ties, V is then k times the sum of all squared ranks; uncorrected, it depends on n alone.
//! A unit moves W by `(dS - W dV) / V`: directly by its own ranks, and by raising the rank of each unit
//! above it.

use coincide_inference::smoothed::PseudoUnit;
use coincide_metrics::sums_above;

use super::orders::Orders;
use super::ranking::{Ranking, Ties};

/// One entry for each pattern.
#[derive(Debug)]
pub(super) struct Contributions {
    /// The delta method's influence on W.
    pub influence: Vec<f64>,
    /// A unit's share of V.
    pub share_of_denominator: Vec<f64>,
}

fn v(ranking: &Ranking) -> f64 {
    ranking.denominator / 12.0
}

impl Contributions {
    pub fn new(orders: &Orders, ranking: &Ranking, ties: Ties, patterns: usize) -> Self {
        let Ranking { n, k, .. } = *ranking;
        // What a squared rank adds to W V.
        let per_squared_rank = if ties == Ties::Corrected { ranking.w() * k } else { 0.0 };

        // dS - W dV for each row, but for a constant.
        let mut changes: Vec<f64> = ranking.rank_sums.iter().map(|sum| sum.powi(2)).collect();
        let mut squared_ranks = vec![0.0; changes.len()];
        for (order, ranks) in orders.raters.iter().zip(&ranking.raters) {
            // The derivative of S - W V in the rank of each group.
            let groups = ranks.tie_sizes.iter().zip(&ranks.of_groups);
            let mut through_ranks: Vec<f64> =
                groups.map(|(t, rank)| -2.0 * per_squared_rank * t * rank).collect();
            for (row, &group) in order.group_of_row.iter().enumerate() {
                through_ranks[group as usize] += 2.0 * ranking.frequencies[row] * ranking.rank_sums[row];
            }
            sums_above(&mut through_ranks);
            for (row, &group) in order.group_of_row.iter().enumerate() {
                let squared_rank = ranks.of_groups[group as usize].powi(2);
                changes[row] += through_ranks[group as usize] - per_squared_rank * squared_rank;
                squared_ranks[row] += squared_rank;
            }
        }

        // Influences average to zero, which settles the constant.
        let mean = changes
            .iter()
            .zip(&ranking.frequencies)
            .map(|(change, frequency)| change * frequency)
            .sum::<f64>()
            / n;
        let mut influence = vec![0.0; patterns];
        let mut share_of_denominator = vec![0.0; patterns];
        for (row, &pattern) in orders.patterns.iter().enumerate() {
            influence[pattern as usize] = n * (changes[row] - mean) / v(ranking);
            share_of_denominator[pattern as usize] = match ties {
                Ties::Corrected => k * squared_ranks[row] / v(ranking),
                Ties::Uncorrected => 1.0 / n,
            };
        }
        Self { influence, share_of_denominator }
    }
}

/// One of k raters slips to their nearest other rank, a step away. That adds `(k - 1) step²` to V - S.
pub(super) fn disagreeing_unit(ranking: &Ranking) -> PseudoUnit {
    let per_squared_step = (ranking.k - 1.0) / v(ranking);
    PseudoUnit::of(ranking.raters.iter().flat_map(|rater| {
        let ranks = &rater.of_groups;
        rater.tie_sizes.iter().enumerate().map(move |(group, &t)| {
            let down = group.checked_sub(1).map(|lower| ranks[group] - ranks[lower]);
            let up = ranks.get(group + 1).map(|higher| higher - ranks[group]);
            let step = down.into_iter().chain(up).reduce(f64::min).unwrap_or(0.0);
            (per_squared_step * step.powi(2), t)
        })
    }))
}

/// The step is to any other of the rater's ranks. Over all pairs of n centred ranks r, the squared steps add up
/// to `2 n Σ r²`.
pub(super) fn guess(ranking: &Ranking) -> f64 {
    let n = ranking.n;
    let mut differing_pairs = 0.0;
    let mut squared_steps = 0.0;
    for rater in &ranking.raters {
        for (t, rank) in rater.tie_sizes.iter().zip(&rater.of_groups) {
            differing_pairs += t * (n - t);
            squared_steps += 2.0 * n * t * rank.powi(2);
        }
    }
    (ranking.k - 1.0) / v(ranking) * squared_steps / differing_pairs
}

/// All k raters give one of the observed ranks. That adds `(k rank)²` to V, where a mean unit adds V / n.
pub(super) fn agreeing_unit(ranking: &Ranking) -> PseudoUnit {
    let mean_unit = v(ranking) / ranking.n;
    let ranks = ranking.raters.iter().flat_map(|rater| &rater.of_groups);
    PseudoUnit::of(ranks.map(|rank| ((ranking.k * rank).powi(2) / mean_unit, 1.0)))
}
