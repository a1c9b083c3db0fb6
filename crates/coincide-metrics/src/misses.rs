//! How far apart two ratings lie, if they differ.

use crate::distances::{Distances, Shape};

/// Where the mean square has no shortcut, and there are more values than this, it is taken over about as many.
const REPRESENTATIVE_VALUES: usize = 256;

/// The distance δ between two ratings with different values, drawn at random.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Miss {
    /// The mean of δ.
    pub mean: f64,
    /// The mean of δ².
    pub mean_square: f64,
}

impl Distances {
    /// Returns `Σ n_a n_b δ(a, b)^j / Σ n_a n_b` over a ≠ b, for j = 1 and 2, unless no two ratings differ.
    /// `marginals` are the n, and `total` is their [`Distances::total`].
    pub fn miss(&self, marginals: &[f64], total: f64) -> Option<Miss> {
        let ratings: f64 = marginals.iter().sum();
        let differing_pairs: f64 = marginals.iter().map(|count| count * (ratings - count)).sum();
        if differing_pairs <= 0.0 || total <= 0.0 {
            return None;
        }
        let squares = match self.shape {
            Shape::Mismatch => total,
            Shape::Squared(_) | Shape::Absolute(_) => self.cross_squares(marginals, marginals),
            _ => total * self.squares_over_sum(&representatives(marginals, ratings)),
        };
        Some(Miss { mean: total / differing_pairs, mean_square: squares / differing_pairs })
    }

    /// Returns `Σ δ² / Σ δ` over the pairs of ratings of a tally.
    fn squares_over_sum(&self, tally: &[(usize, f64)]) -> f64 {
        let mut sum = 0.0;
        let mut squares = 0.0;
        for (index, &(a, count_a)) in tally.iter().enumerate() {
            for &(b, count_b) in &tally[..index] {
                let distance = self.between(a, b);
                sum += count_a * count_b * distance;
                squares += count_a * count_b * distance * distance;
            }
        }
        if sum > 0.0 { squares / sum } else { 0.0 }
    }
}

/// Tallies the values that occur. Of too many, each run that holds a small share of the ratings is merged
/// into its middle value.
fn representatives(marginals: &[f64], ratings: f64) -> Vec<(usize, f64)> {
    let tally: Vec<(usize, f64)> =
        marginals.iter().copied().enumerate().filter(|&(_, count)| count > 0.0).collect();
    if tally.len() <= REPRESENTATIVE_VALUES {
        return tally;
    }
    let per_run = ratings / REPRESENTATIVE_VALUES as f64;
    let mut merged = Vec::new();
    let mut start = 0;
    let mut in_run = 0.0;
    for (index, &(_, count)) in tally.iter().enumerate() {
        in_run += count;
        if tally.get(index + 1).is_none_or(|&(_, next)| in_run + next > per_run) {
            merged.push((tally[index.midpoint(start)].0, in_run));
            start = index + 1;
            in_run = 0.0;
        }
    }
    merged
}
