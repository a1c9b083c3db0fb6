//! A shortcut for interval alpha: its sums from each unit's mean and variance, without ranking the scores.
//!
//! Squared differences, summed over the ordered pairs of m ratings, are `2 m Σ (x - mean)²`. So a unit's d is
//! 2 m times its variance, and P is `2 N S`, where S is the sum of all ratings' squares about their mean.

use std::sync::OnceLock;

use coincide_coincidence::{Patterns, Tallies};
use coincide_inference::blocks::{self, BLOCK, Block};
use coincide_inference::smoothed::PseudoUnit;
use coincide_inference::weighted;
use coincide_metrics::{Distances, Span};
use coincide_ratings::Scores;
use rayon::prelude::*;

use crate::rating_sizes;
use crate::sums::Sums;

/// A subtraction may cost three digits. A resample that would lose more is summed again, about its own mean.
const SMALLEST_CENTRED_SHARE: f64 = 1e-3;
/// Totals are kept in this many parts, so that one addition need not wait for the one before.
const LANES: usize = 4;

/// The moments of each pattern, with its scores x as positions in the span of all pairable ones.
#[derive(Debug)]
pub(crate) struct UnitMoments {
    tallies: Tallies,
    pub span: Span,
    pub means: Vec<f64>,
    /// d.
    pub within: Vec<f64>,
    /// The mean of all pairable ratings, near which that of a resample lies.
    centre: f64,
    distances: OnceLock<Distances>,
}

/// The moments of all the ratings that some frequencies count.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pooled {
    /// N.
    ratings: f64,
    /// O.
    within: f64,
    /// The mean lies `shift` above `origin`. Their sum would round.
    origin: f64,
    shift: f64,
    /// S.
    squares: f64,
}

impl Pooled {
    pub fn sums(self) -> Sums {
        Sums { ratings: self.ratings, observed: self.within, all_pairs: 2.0 * self.ratings * self.squares }
    }

    /// Returns the summed distance from a unit's m ratings to all N: `N Σ (x - mean of all)² + m S`.
    #[inline]
    pub fn to_all(self, m: f64, mean: f64, within: f64) -> f64 {
        let squares = m * self.deviation(mean).powi(2) + own_squares(within, m);
        self.ratings * squares + m * self.squares
    }

    fn is_accurate(self) -> bool {
        self.squares > SMALLEST_CENTRED_SHARE * (self.squares + self.ratings * self.shift.powi(2))
    }

    #[inline]
    fn deviation(self, position: f64) -> f64 {
        position - self.origin - self.shift
    }
}

/// Returns the mean and d of `(x, count)` pairs. They are taken from the first, so that equal scores have no spread.
#[inline]
fn mean_and_within(tally: impl Iterator<Item = (f64, f64)> + Clone, m: f64) -> (f64, f64) {
    let first = tally.clone().next().map_or(0.0, |(x, _)| x);
    let mut sum = 0.0;
    let mut squares = 0.0;
    for (x, count) in tally {
        sum += count * (x - first);
        squares += count * (x - first).powi(2);
    }
    // Neither division has to wait for the sums.
    let shift = sum * (1.0 / m);
    (first + shift, (squares - shift * sum).max(0.0) * (2.0 * m / (m - 1.0)))
}

/// Returns a unit's `Σ (x - its mean)²`.
#[inline]
fn own_squares(within: f64, m: f64) -> f64 {
    within * ((m - 1.0) / (2.0 * m))
}

/// Returns the scores, where each unit is a pattern and each of its entries a single rating.
fn unit_scores(tallies: &Tallies) -> Option<Scores<'_>> {
    let is_listed = tallies.patterns().are_units() && !tallies.ratings().has_counts();
    if is_listed { tallies.ratings().scores() } else { None }
}

fn pairable_span(tallies: &Tallies, frequencies: &[u64]) -> Span {
    let ratings = tallies.ratings();
    let Some(scores) = unit_scores(tallies) else {
        let values = weighted(frequencies).flat_map(|(pattern, _)| tallies.patterns().tally(pattern));
        return Span::of(values.map(|(value, _)| ratings.scale().numbers()[value]));
    };
    let are_all_pairable = tallies.census().singleton_units == 0 && !ratings.has_frequencies();
    if let Some(continuum) = ratings.continuum().filter(|_| are_all_pairable) {
        return Span::of(continuum.ends());
    }
    let ends = blocks::sums(frequencies, |block| {
        let mut low = f64::INFINITY;
        let mut high = f64::NEG_INFINITY;
        for &score in block.patterns().flat_map(|(unit, _)| scores.of(unit)) {
            low = if score < low { score } else { low };
            high = if score > high { score } else { high };
        }
        [low, high]
    });
    Span::of(ends.into_iter().flatten().filter(|end| end.is_finite()))
}

impl UnitMoments {
    /// Returns `None` unless the values have an order. With the moments comes their pool for these frequencies.
    pub fn new(tallies: &Tallies, frequencies: &[u64]) -> Option<(Self, Pooled)> {
        if !tallies.ratings().is_ordered() {
            return None;
        }
        let patterns = tallies.patterns();
        let span = pairable_span(tallies, frequencies);
        let position = span.positions();
        let (means, within) = match unit_scores(tallies) {
            Some(scores) => of_each(patterns, frequencies, |unit| {
                scores.of(unit).iter().map(move |&score| (position(score), 1.0))
            }),
            None => {
                let numbers = tallies.ratings().scale().numbers();
                of_each(patterns, frequencies, |pattern| {
                    patterns.tally(pattern).map(move |(value, count)| (position(numbers[value]), count))
                })
            }
        };
        let tallies = tallies.clone();
        let mut moments = Self { tallies, span, means, within, centre: 0.0, distances: OnceLock::new() };
        let pooled = moments.pooled(frequencies);
        moments.centre = pooled.origin + pooled.shift;
        Some((moments, pooled))
    }

    /// Returns the distances between the values of the scale.
    pub fn distances(&self) -> &Distances {
        self.distances
            .get_or_init(|| Distances::interval(self.tallies.ratings().scale().numbers(), self.span))
    }

    pub fn pooled(&self, frequencies: &[u64]) -> Pooled {
        let near = self.pooled_about(self.centre, frequencies);
        if near.is_accurate() {
            return near;
        }
        let centred = self.pooled_about(near.origin + near.shift, frequencies);
        match weighted(frequencies).next() {
            // Only about one of their own do equal means have no spread at all.
            Some((own, _)) if !centred.is_accurate() => self.pooled_about(self.means[own], frequencies),
            _ => centred,
        }
    }

    fn pooled_about(&self, origin: f64, frequencies: &[u64]) -> Pooled {
        let sizes = self.tallies.patterns().sizes();
        let common_size = self.tallies.census().common_size();
        let of_block = |block: Block<'_>| match common_size {
            Some(m) => self.totals(&block, origin, |_| m.max(1) as f64),
            // A pattern without ratings has no frequency, but must not divide by zero.
            None => self.totals(&block, origin, |pattern| f64::from(sizes[pattern].max(1))),
        };
        let mut all = Totals::default();
        for block in blocks::sums(frequencies, of_block) {
            for lane in 0..LANES {
                all.ratings[0] += block.ratings[lane];
                all.sum[0] += block.sum[lane];
                all.squares[0] += block.squares[lane];
                all.within[0] += block.within[lane];
            }
        }
        let ratings = all.ratings[0];
        let shift = all.sum[0] / ratings.max(1.0);
        let squares = (all.squares[0] - shift * all.sum[0]).max(0.0);
        Pooled { ratings, within: all.within[0], origin, shift, squares }
    }

    fn totals(&self, block: &Block<'_>, origin: f64, size: impl Fn(usize) -> f64) -> Totals {
        let mut totals = Totals::default();
        let mut add = |lane: usize, frequency: u64, m: f64, mean: f64, within: f64| {
            // Through i64, which converts in one instruction.
            let frequency = frequency as i64 as f64;
            let deviation = mean - origin;
            totals.ratings[lane] += frequency * m;
            totals.sum[lane] += frequency * m * deviation;
            totals.squares[lane] += frequency * (m * deviation * deviation + own_squares(within, m));
            totals.within[lane] += frequency * within;
        };
        let (frequencies, rest) = block.frequencies.as_chunks::<LANES>();
        let means = self.means[block.first..].as_chunks::<LANES>().0;
        let within = self.within[block.first..].as_chunks::<LANES>().0;
        let mut first = block.first;
        for ((frequencies, means), within) in frequencies.iter().zip(means).zip(within) {
            for lane in 0..LANES {
                add(lane, frequencies[lane], size(first + lane), means[lane], within[lane]);
            }
            first += LANES;
        }
        for (pattern, &frequency) in (first..).zip(rest) {
            add(0, frequency, size(pattern), self.means[pattern], self.within[pattern]);
        }
        totals
    }

    /// Returns the means of z² and z⁴ over the listed ratings of the units that occur, where each is a pattern.
    pub fn squared_deviations(&self, frequencies: &[u64], pooled: Pooled) -> Option<PseudoUnit> {
        let scores = unit_scores(&self.tallies)?;
        let position = self.span.positions();
        let per_variance = pooled.ratings / pooled.squares;
        Some(rating_sizes::of(scores, frequencies, |score| {
            pooled.deviation(position(score)).powi(2) * per_variance
        }))
    }
}

/// Sums over ratings, about some origin.
#[derive(Default)]
struct Totals {
    ratings: [f64; LANES],
    sum: [f64; LANES],
    squares: [f64; LANES],
    within: [f64; LANES],
}

/// Returns the mean and d of each pattern that occurs.
fn of_each<T: Iterator<Item = (f64, f64)> + Clone>(
    patterns: &Patterns,
    frequencies: &[u64],
    tally: impl Fn(usize) -> T + Sync,
) -> (Vec<f64>, Vec<f64>) {
    let mut means = vec![0.0; frequencies.len()];
    let mut within = vec![0.0; frequencies.len()];
    let blocks =
        means.par_chunks_mut(BLOCK).zip(within.par_chunks_mut(BLOCK)).zip(frequencies.par_chunks(BLOCK));
    blocks.enumerate().for_each(|(block, ((means, within), frequencies))| {
        for (index, _) in weighted(frequencies) {
            let pattern = block * BLOCK + index;
            (means[index], within[index]) = mean_and_within(tally(pattern), patterns.size(pattern));
        }
    });
    (means, within)
}

#[cfg(test)]
mod tests {
    use coincide_metrics::Metric;
    use coincide_ratings::Ratings;

    use super::*;
    use crate::definition::Scoring;

    #[test]
    fn the_moments_give_the_sums_of_the_definition() {
        let score =
            |unit: usize, rater: usize| 1e6 + (unit as f64).sin() + ((unit * rater) as f64).cos() / 3.0;
        for units in [7, 3 * BLOCK + 5] {
            let row =
                |unit| (0..4).map(move |rater| ((unit + rater) % 5 > rater).then(|| score(unit, rater)));
            let tallies = Tallies::from(&Ratings::from_rows((0..units).map(row)).unwrap());
            let patterns = tallies.patterns();
            let frequencies = patterns.frequencies_where(|size| size >= 2);
            let (moments, _) = UnitMoments::new(&tallies, &frequencies).unwrap();

            let drawn: Vec<u64> =
                frequencies.iter().zip(0..).map(|(&own, index)| own * (index % 3)).collect();
            let observed = patterns.marginals(weighted(&frequencies));
            let distances = Metric::Interval.fit(tallies.values(), &observed).unwrap();
            let marginals = patterns.marginals(weighted(&drawn));
            let row_sums = distances.row_sums(&marginals);
            let plain = Scoring::new(patterns, &drawn, distances).sums(&drawn, &marginals);

            let pooled = moments.pooled(&drawn);
            let is_close = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-10;
            assert_eq!(pooled.sums().ratings, plain.ratings);
            assert!(is_close(pooled.sums().observed, plain.observed));
            assert!(is_close(pooled.sums().all_pairs, plain.all_pairs));
            for (pattern, _) in weighted(&drawn) {
                let to_all =
                    pooled.to_all(patterns.size(pattern), moments.means[pattern], moments.within[pattern]);
                assert!(is_close(to_all, patterns.sum(pattern, &row_sums)));
            }
        }
    }
}
