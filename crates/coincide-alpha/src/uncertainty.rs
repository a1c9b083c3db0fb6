//! What each unit contributes to alpha, from which its standard error and intervals follow.

use std::collections::BTreeMap;

use coincide_coincidence::cached;
use coincide_inference::{Moments, PairSample, Shares, Undefined, weighted};
use coincide_metrics::sums_above;
use rayon::prelude::*;

use crate::Alpha;
use crate::totals::{Fit, PATTERNS_PER_TASK, Pulls, Sums, Totals};

impl Sums {
    /// Returns the derivative of alpha in a unit's frequency, given the unit's m, d and g.
    /// As in Gwet (2014), alpha is taken with N² in place of N (N - 1).
    pub(crate) fn slope(self, size: f64, within: f64, reach: f64) -> f64 {
        let through_totals = self.observed * (size / self.ratings - 2.0 * reach / self.all_pairs);
        -(within + through_totals) * self.ratings / self.all_pairs
    }
}

impl Alpha {
    pub(crate) fn pulls<'a>(&self, fit: &Fit, totals: &'a Totals, frequencies: &[u64]) -> &'a Pulls {
        cached(&totals.pulls, || {
            let rows = fit.distances.row_sums(&totals.marginals);
            let reach = self.each_pattern(frequencies, |pattern| self.patterns().sum(pattern, &rows));
            let ranks = fit.distances.positions().filter(|_| self.is_ordinal());
            Pulls {
                rows,
                reach,
                through_ranks: ranks.map(|ranks| self.rank_effects(ranks, totals, frequencies)),
            }
        })
    }

    fn each_pattern(&self, frequencies: &[u64], compute: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
        let used = |(pattern, &frequency): (usize, &u64)| if frequency > 0 { compute(pattern) } else { 0.0 };
        frequencies.par_iter().enumerate().with_min_len(PATTERNS_PER_TASK).map(used).collect()
    }

    /// Differentiates O - θE in each value's mid-rank, which a new rating moves by up to 1/N.
    fn rank_effects(&self, ranks: &[f64], totals: &Totals, frequencies: &[u64]) -> Vec<f64> {
        let (patterns, n) = (self.patterns(), totals.sums.ratings);
        let through_expected = totals.sums.observed / totals.sums.expected() * n / (n - 1.0);
        let mut slopes: Vec<f64> = ranks
            .iter()
            .zip(&totals.marginals)
            .map(|(rank, count)| -through_expected * count * (rank - 0.5))
            .collect();
        for (pattern, frequency) in weighted(frequencies) {
            let m = f64::from(patterns.sizes()[pattern]);
            let (mean, weight) = (patterns.sum(pattern, ranks) / m, frequency * m / (m - 1.0));
            patterns
                .tally(pattern)
                .for_each(|(value, count)| slopes[value] += weight * count * (ranks[value] - mean));
        }
        slopes.iter_mut().for_each(|slope| *slope *= 4.0 / n);
        sums_above(&mut slopes);
        slopes
    }

    /// Returns a pattern's d, with what it adds through the ranks.
    fn effective_within(&self, fit: &Fit, pulls: &Pulls, pattern: usize) -> f64 {
        fit.within[pattern]
            + pulls.through_ranks.as_ref().map_or(0.0, |effects| self.patterns().sum(pattern, effects))
    }

    pub(crate) fn linearised(&self, frequencies: &[u64]) -> Result<Vec<f64>, Undefined> {
        let (fit, totals) = self.measure(frequencies);
        totals.sums.alpha()?;
        let (pulls, units) = (self.pulls(&fit, &totals, frequencies), frequencies.iter().sum::<u64>() as f64);
        Ok(self.each_pattern(frequencies, |pattern| {
            let size = f64::from(self.patterns().sizes()[pattern]);
            units * totals.sums.slope(size, self.effective_within(&fit, pulls, pattern), pulls.reach[pattern])
        }))
    }

    /// Steps 1 to 4 of the smoothed jackknife.
    pub(crate) fn shares(&self, frequencies: &[u64]) -> Result<Shares, Undefined> {
        let (fit, totals) = self.measure(frequencies);
        totals.sums.alpha()?;
        let Sums { ratings, observed, all_pairs } = totals.sums;
        let (pulls, expected) = (self.pulls(&fit, &totals, frequencies), totals.sums.expected());
        let size = |pattern: usize| f64::from(self.patterns().sizes()[pattern]);
        let expected_without = |pattern: usize| {
            let pairs = all_pairs - 2.0 * pulls.reach[pattern] + (size(pattern) - 1.0) * fit.within[pattern];
            if ratings > size(pattern) { (pairs / (ratings - size(pattern) - 1.0)).max(0.0) } else { 0.0 }
        };
        let mean = |of_pattern: &dyn Fn(usize) -> f64| {
            Moments::of(weighted(frequencies).map(|(pattern, f)| (of_pattern(pattern), f))).first
        };
        let nearest = fit.distances.nearest(&totals.marginals);
        let accord = |(row, count): (&f64, &f64)| {
            ((2.0 * ratings * row / all_pairs - 1.0).max(0.0), f64::from(*count > 0.0))
        };
        Ok(Shares {
            ratio: observed / expected,
            observed: self
                .each_pattern(frequencies, |pattern| self.effective_within(&fit, pulls, pattern) / expected),
            expected: self.each_pattern(frequencies, |pattern| 1.0 - expected_without(pattern) / expected),
            units: frequencies.iter().sum::<u64>() as f64,
            ceiling: mean(&|pattern| size(pattern) / (size(pattern) - 1.0)),
            unanimous: mean(&|pattern| f64::from(fit.within[pattern] == 0.0)),
            slip: Moments::of(
                nearest.iter().zip(&totals.marginals).map(|(step, &count)| (2.0 * step / expected, count)),
            ),
            accord: Moments::of(pulls.rows.iter().zip(&totals.marginals).map(accord)),
        })
    }

    /// Lists the pairs within units. For each unit of m ratings, Krippendorff's bootstrap draws
    /// m (m - 1) / 2 of them, and takes `2 δ / (E (m - 1))` from 1 for each.
    pub(crate) fn pairs(&self) -> Result<PairSample, Undefined> {
        const MOST_PAIRS: f64 = 1e18;
        self.totals.sums.alpha()?;
        let (mut kinds, mut draws) = (Vec::new(), BTreeMap::<u32, f64>::new());
        let visited =
            self.patterns().visit_pairs(|coincide_coincidence::ValuePairs { size, a, b, pairs: ordered }| {
                let pairs = if a == b { ordered / 2.0 } else { ordered };
                kinds.push((2.0 * self.fit.distances.between(a, b) / self.totals.sums.expected(), pairs));
                *draws.entry(size).or_default() += pairs;
            });
        if visited.is_err() || draws.values().sum::<f64>() > MOST_PAIRS {
            return Err(Undefined::TooLarge);
        }
        kinds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let merge = |alike: &[(f64, f64)]| (alike[0].0, alike.iter().map(|kind| kind.1).sum::<f64>() as u64);
        let (losses, frequencies) = kinds.chunk_by(|a, b| a.0 == b.0).map(merge).unzip();
        let draws =
            draws.into_iter().map(|(size, pairs)| (pairs as u64, 1.0 / f64::from(size - 1))).collect();
        Ok(PairSample { losses, frequencies, draws })
    }
}
