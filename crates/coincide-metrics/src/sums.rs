//! Sums of distances over pairs of ratings: the double sum, or a shortcut that equals it.

use rayon::prelude::*;

use crate::distances::{Distances, Shape};
use crate::quadrature::{Kernel, Quadrature};
use crate::running_sums::absolute_row_sums;
use crate::sets::{Sets, Wanted};
use crate::subsets;
use crate::variance::Variance;

/// With at most this many distinct values, the double sum is quicker than the quadrature.
const FEW_FOR_QUADRATURE: usize = 256;
/// With at most this many, it is quicker than sorting them for running sums.
const FEW_FOR_SORTING: usize = 8;
/// With at most this many, it is not worth a second thread.
const FEW_FOR_THREADS: usize = 256;

impl Distances {
    /// Returns `Σ_a Σ_b w_a w_b δ(a, b)` for a tally of `(value, positive weight)` entries, in which no
    /// value repeats. With counts as weights, it is the sum over all ordered pairs of ratings.
    #[inline]
    pub fn pair_sum(&self, tally: impl Iterator<Item = (usize, f64)> + Clone) -> f64 {
        let has_more_than = |values: usize| tally.clone().nth(values).is_some();
        match &self.shape {
            Shape::Mismatch => {
                let total: f64 = tally.clone().map(|(_, weight)| weight).sum();
                tally.map(|(_, weight)| weight * (total - weight)).sum()
            }
            Shape::Squared(x) => Variance::of(x, tally).pair_sum(),
            Shape::Circle { x, y, .. } => {
                Variance::of(x, tally.clone()).pair_sum() + Variance::of(y, tally).pair_sum()
            }
            Shape::Absolute(x) if has_more_than(FEW_FOR_SORTING) => {
                let (positions, weights): (Vec<f64>, Vec<f64>) =
                    tally.map(|(a, weight)| (x[a], weight)).unzip();
                dot(&absolute_row_sums(&positions, &weights), &weights)
            }
            Shape::Ratio(x) if has_more_than(FEW_FOR_QUADRATURE) => {
                Quadrature::new(Kernel::Ratio, x, tally).pair_sum()
            }
            Shape::Bipolar { from_low, from_high } if has_more_than(FEW_FOR_QUADRATURE) => {
                Quadrature::new(Kernel::Pole, from_low, tally.clone()).pair_sum()
                    + Quadrature::new(Kernel::Pole, from_high, tally).pair_sum()
            }
            Shape::Sets(_) | Shape::Pairwise(_) if has_more_than(FEW_FOR_THREADS) => {
                self.long_sum(tally.collect())
            }
            _ => self.double_sum(tally),
        }
    }

    /// The definition of [`Distances::pair_sum`], with each pair of values taken once and doubled.
    #[inline]
    fn double_sum(&self, mut tally: impl Iterator<Item = (usize, f64)> + Clone) -> f64 {
        let mut sum = 0.0;
        while let Some((a, weight_a)) = tally.next() {
            sum += weight_a * tally.clone().map(|(b, weight_b)| weight_b * self.between(a, b)).sum::<f64>();
        }
        2.0 * sum
    }

    /// Returns the same for many values of a metric without a formula for it.
    fn long_sum(&self, tally: Vec<(usize, f64)>) -> f64 {
        let to_earlier = |index: usize| {
            let (a, _) = tally[index];
            2.0 * tally[..index].iter().map(|&(b, weight)| weight * self.between(a, b)).sum::<f64>()
        };
        let rows = match &self.shape {
            Shape::Sets(sets) => subsets::of_each(Wanted::RowSum, sets, &tally, &self.stop),
            _ => self.each_value(tally.len(), to_earlier),
        };
        rows.into_iter().zip(&tally).map(|(row, (_, weight))| weight * row).sum()
    }

    /// Takes the shortcut for every set of the scale.
    fn by_subsets(&self, wanted: Wanted, sets: &Sets, weights: impl Iterator<Item = f64>) -> Vec<f64> {
        subsets::of_each(wanted, sets, &weights.enumerate().collect::<Vec<_>>(), &self.stop)
    }

    fn each_value(&self, count: usize, of_value: impl Fn(usize) -> f64 + Send + Sync) -> Vec<f64> {
        if count <= FEW_FOR_THREADS {
            return (0..count).map(of_value).collect();
        }
        (0..count)
            .into_par_iter()
            .map(|value| if self.stop.is_asked() { 0.0 } else { of_value(value) })
            .collect()
    }

    /// Returns [`Distances::pair_sum`] for one weight per value.
    pub fn total(&self, weights: &[f64]) -> f64 {
        match self.shape {
            Shape::Mismatch | Shape::Squared(_) | Shape::Circle { .. } => self.pair_sum(occurring(weights)),
            // These pass over the tally many times, so drop the zeros once.
            _ => self.pair_sum(occurring(weights).collect::<Vec<_>>().iter().copied()),
        }
    }

    /// Returns each value's distance to all ratings: `Σ_b weights[b] δ(a, b)`.
    ///
    /// The ratio and bipolar metrics compute it only for the values with a positive weight.
    pub fn row_sums(&self, weights: &[f64]) -> Vec<f64> {
        let tally = occurring(weights);
        let has_many = tally.clone().nth(FEW_FOR_QUADRATURE).is_some();
        let mut row_sums = vec![0.0; weights.len()];
        match &self.shape {
            Shape::Mismatch => {
                let total: f64 = weights.iter().sum();
                for (row_sum, weight) in row_sums.iter_mut().zip(weights) {
                    *row_sum = total - weight;
                }
            }
            Shape::Squared(x) => Variance::of(x, tally).add_row_sums(x, &mut row_sums),
            Shape::Circle { x, y, .. } => {
                Variance::of(x, tally.clone()).add_row_sums(x, &mut row_sums);
                Variance::of(y, tally).add_row_sums(y, &mut row_sums);
            }
            Shape::Absolute(x) => row_sums = absolute_row_sums(x, weights),
            Shape::Ratio(x) if has_many => {
                Quadrature::new(Kernel::Ratio, x, tally).add_row_sums(&mut row_sums)
            }
            Shape::Bipolar { from_low, from_high } if has_many => {
                Quadrature::new(Kernel::Pole, from_low, tally.clone()).add_row_sums(&mut row_sums);
                Quadrature::new(Kernel::Pole, from_high, tally).add_row_sums(&mut row_sums);
            }
            Shape::Sets(sets) => row_sums = self.by_subsets(Wanted::RowSum, sets, weights.iter().copied()),
            _ => {
                let tally: Vec<_> = tally.collect();
                let row_sum = |a| tally.iter().map(|&(b, weight)| weight * self.between(a, b)).sum();
                row_sums = self.each_value(weights.len(), row_sum);
            }
        }
        row_sums
    }

    /// Returns `Σ_a Σ_b first[a] second[b] δ(a, b)²`.
    pub fn cross_squares(&self, first: &[f64], second: &[f64]) -> f64 {
        match &self.shape {
            Shape::Mismatch => dot(first, &self.row_sums(second)),
            Shape::Absolute(x) => dot(first, &Self::new(Shape::Squared(x.clone())).row_sums(second)),
            Shape::Squared(x) => {
                // The binomial expansion of (a - b)⁴, in moments about the second's mean.
                const BINOMIAL: [f64; 5] = [1.0, -4.0, 6.0, -4.0, 1.0];
                let variance = Variance::of(x, occurring(second));
                let moment = |weights, power| -> f64 {
                    occurring(weights).map(|(a, weight)| weight * variance.deviation(x[a]).powi(power)).sum()
                };
                let mut sum = 0.0;
                for (power, factor) in (0..).zip(BINOMIAL) {
                    sum += factor * moment(first, power) * moment(second, 4 - power);
                }
                sum
            }
            _ => {
                let row = |a| occurring(second).map(|(b, weight)| weight * self.between(a, b).powi(2)).sum();
                dot(first, &self.each_value(first.len(), row))
            }
        }
    }

    /// Returns, for each value with a positive weight, its smallest positive distance to another.
    pub fn nearest(&self, weights: &[f64]) -> Vec<f64> {
        let mut observed: Vec<usize> = occurring(weights).map(|(value, _)| value).collect();
        let closest = |a: usize, others: &[usize]| {
            let distances = others.iter().map(|&b| self.between(a, b));
            distances.filter(|&distance| distance > 0.0).reduce(f64::min).unwrap_or(0.0)
        };
        let position = match &self.shape {
            Shape::Mismatch => return vec![f64::from(observed.len() > 1); weights.len()],
            Shape::Sets(sets) => {
                let occurs = weights.iter().map(|&weight| f64::from(weight > 0.0));
                let nearest = self.by_subsets(Wanted::Nearest, sets, occurs);
                return nearest
                    .into_iter()
                    .map(|distance| if distance.is_finite() { distance } else { 0.0 })
                    .collect();
            }
            Shape::Pairwise(_) => {
                return self.each_value(weights.len(), |a| closest(a, &observed));
            }
            Shape::Squared(x) | Shape::Absolute(x) | Shape::Ratio(x) => x,
            Shape::Bipolar { from_low, .. } => from_low,
            Shape::Circle { angles, .. } => angles,
        };
        observed.sort_unstable_by(|&a, &b| position[a].total_cmp(&position[b]));
        let mut nearest = vec![0.0; weights.len()];
        let mut start = 0;
        for alike in observed.chunk_by(|&a, &b| position[a] == position[b]) {
            // Neighbours wrap around for the circle; on a line the far end never wins.
            let end = start + alike.len();
            let before = if start == 0 { observed.len() - 1 } else { start - 1 };
            let after = if end == observed.len() { 0 } else { end };
            for &value in alike {
                nearest[value] = closest(value, &[observed[before], observed[after]]);
            }
            start = end;
        }
        nearest
    }
}

fn occurring(weights: &[f64]) -> impl Iterator<Item = (usize, f64)> + Clone + '_ {
    weights.iter().copied().enumerate().filter(|&(_, weight)| weight > 0.0)
}

fn dot(weights: &[f64], terms: &[f64]) -> f64 {
    weights.iter().zip(terms).map(|(weight, term)| weight * term).sum()
}
