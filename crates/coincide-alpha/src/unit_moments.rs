//! A shortcut for resampling interval alpha: its three sums from a few sums for each unit.
//!
//! Under the interval metric, `P = 2 N (Σx² - (Σx)² / N)`. A replicate then visits each unit once, and
//! not each of its ratings.

use coincide_coincidence::Tallies;

use crate::definition::{Fit, Sums};

/// The subtraction may cost three digits. A resample that would lose more is summed by the definition.
const SMALLEST_CENTRED_SHARE: f64 = 1e-3;

/// Sums over the ratings x of one unit or of many, with x measured from the median rating.
#[derive(Debug, Clone, Copy, Default)]
struct Moments {
    sum: f64,
    squares: f64,
    /// d.
    within: f64,
}

impl Moments {
    #[inline]
    fn add(&mut self, other: &Self, times: f64) {
        self.sum += times * other.sum;
        self.squares += times * other.squares;
        self.within += times * other.within;
    }
}

/// Reading the sizes takes a good part of a replicate's time, so a common one is held once.
#[derive(Debug)]
enum Sizes {
    Common(u64),
    OfPatterns(Vec<u32>),
}

#[derive(Debug)]
pub(crate) struct UnitMoments {
    of_patterns: Vec<Moments>,
    sizes: Sizes,
}

impl UnitMoments {
    pub fn new(tallies: &Tallies, fit: &Fit) -> Option<Self> {
        let patterns = tallies.patterns();
        let positions = fit.distances().positions()?;
        let median = positions[median_value(&fit.marginals, fit.sums.ratings)?];
        let mut of_patterns = vec![Moments::default(); fit.frequencies.len()];
        for (pattern, _) in coincide_inference::weighted(&fit.frequencies) {
            let moments = &mut of_patterns[pattern];
            moments.within = fit.within(pattern);
            for (value, count) in patterns.tally(pattern) {
                let x = positions[value] - median;
                moments.sum += count * x;
                moments.squares += count * x.powi(2);
            }
        }
        let sizes = match tallies.census().common_size() {
            Some(size) => Sizes::Common(size),
            None => Sizes::OfPatterns(patterns.sizes().to_vec()),
        };
        Some(Self { of_patterns, sizes })
    }

    /// Returns `None` where the resample lies so far from the median that the sums cancel.
    pub fn sums(&self, frequencies: &[u64]) -> Option<Sums> {
        let (total, ratings) = match &self.sizes {
            Sizes::Common(size) => {
                let (total, units) = self.total(frequencies, |_| 1);
                (total, units * size)
            }
            Sizes::OfPatterns(sizes) => self.total(frequencies, |pattern| sizes[pattern].into()),
        };
        let n = ratings as f64;
        let centred_squares = total.squares - total.sum * total.sum / n;
        let sums = Sums { ratings: n, observed: total.within, all_pairs: 2.0 * n * centred_squares };
        (centred_squares > SMALLEST_CENTRED_SHARE * total.squares).then_some(sums)
    }

    /// Returns the totals of the moments and of the sizes.
    fn total(&self, frequencies: &[u64], size: impl Fn(usize) -> u64) -> (Moments, u64) {
        // Two running totals, so that one addition need not wait for the one before.
        let mut even = Moments::default();
        let mut odd = Moments::default();
        let mut sizes = 0;
        let mut add = |total: &mut Moments, pattern: usize, moments: &Moments, frequency: u64| {
            // Through i64, which converts in one instruction.
            total.add(moments, frequency as i64 as f64);
            sizes += frequency * size(pattern);
        };
        let (pairs, last) = self.of_patterns.as_chunks();
        for (index, ([first, second], &[of_first, of_second])) in
            pairs.iter().zip(frequencies.as_chunks().0).enumerate()
        {
            add(&mut even, 2 * index, first, of_first);
            add(&mut odd, 2 * index + 1, second, of_second);
        }
        if let [last] = last {
            let pattern = frequencies.len() - 1;
            add(&mut even, pattern, last, frequencies[pattern]);
        }
        even.add(&odd, 1.0);
        (even, sizes)
    }
}

fn median_value(marginals: &[f64], ratings: f64) -> Option<usize> {
    let mut up_to = 0.0;
    marginals.iter().position(|count| {
        up_to += count;
        up_to > ratings / 2.0
    })
}
