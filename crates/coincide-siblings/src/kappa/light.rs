//! Light's kappa.

use std::borrow::Cow;
use std::sync::OnceLock;

use coincide_coincidence::{CrossTable, Tallies, cached};
use coincide_inference::{
    Bounds, Clusters, Coefficient, Confidence, Interval, Method, Sample, Shares, Statistic, Undefined,
    weighted,
};
use coincide_metrics::{Distances, Metric};

use super::per_rater::TABLE_CELLS;
use super::smoothing::{self, Disagreement};
use crate::Unfit;
use crate::complete::Complete;

/// The most pairs of raters times patterns and categories.
const STEPS: usize = 1_000_000_000;

/// The mean of unweighted Cohen's kappa over all pairs of raters.
///
/// - **Source:** Light (1971). It has no test here: the statistic in common use is far from
///   standard normal under chance. The standard error is the jackknife's.
/// - **Missing data:** units that some rater did not rate are left out.
/// - **Undefined:** with no complete unit, or if no pair has a kappa. A pair without one, where
///   both raters used the same single category, is left out of the mean.
/// - **Cost:** linear in the patterns and quadratic in the raters.
///
/// ```
/// # use coincide_siblings::*;
/// let ratings = Ratings::from_rows([[1, 1, 1], [1, 1, 2], [2, 2, 1], [2, 2, 2]])?;
/// assert!((Light::new(&ratings)?.estimate()? - 1.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Light {
    units: Complete,
    mismatch: Distances,
    observed: OnceLock<Pairs>,
    /// D_o and D_e without one unit of each observed pattern.
    deleted: OnceLock<Vec<Disagreement>>,
}

/// What all pairs of raters have in common, as counts.
#[derive(Debug, Clone)]
struct Pairs {
    units: f64,
    /// How often each rater used each category.
    counts: Vec<Vec<f64>>,
    /// For each pair: its raters, its disagreements, and its mismatches among all n² pairings.
    cells: Vec<(usize, usize, f64, f64)>,
}

impl Light {
    /// Sets up the coefficient.
    ///
    /// # Errors
    /// If the data name no raters, have no complete unit, or have more than a billion pairs of raters
    /// times patterns.
    pub fn new(ratings: impl Into<Tallies>) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        let (units, values) = (Complete::new(&tallies)?, tallies.ratings().scale().len());
        let pairs = units.raters().pow(2) / 2;
        if units.raters() * values > TABLE_CELLS
            || pairs > TABLE_CELLS
            || pairs.saturating_mul(weighted(units.frequencies()).count() + values) > STEPS
        {
            return Err(Undefined::TooLarge.into());
        }
        let mismatch = Metric::Nominal.fit(tallies.values(), &vec![1.0; values])?;
        Ok(Self { units, mismatch, observed: OnceLock::new(), deleted: OnceLock::new() })
    }

    /// Computes something once for the observed frequencies, and afresh for any others.
    fn kept<'a, T: Clone>(
        &self,
        cell: &'a OnceLock<T>,
        frequencies: &[u64],
        compute: impl FnOnce() -> T,
    ) -> Cow<'a, T> {
        if std::ptr::eq(frequencies, self.frequencies()) {
            Cow::Borrowed(cached(cell, compute))
        } else {
            Cow::Owned(compute())
        }
    }

    fn pairs(&self, frequencies: &[u64]) -> Cow<'_, Pairs> {
        self.kept(&self.observed, frequencies, || self.count_pairs(frequencies))
    }

    fn without_each(&self, frequencies: &[u64]) -> Vec<Disagreement> {
        self.kept(&self.deleted, frequencies, || self.delete_each(frequencies, &self.pairs(frequencies)))
            .into_owned()
    }

    fn count_pairs(&self, frequencies: &[u64]) -> Pairs {
        let (raters, n) = (self.units.raters(), frequencies.iter().sum::<u64>() as f64);
        let mut counts = vec![vec![0.0; self.units.0.ratings().scale().len()]; raters];
        let mut cells: Vec<_> = (0..raters).flat_map(|g| (0..g).map(move |h| (g, h, 0.0, 0.0))).collect();
        for (pattern, f) in weighted(frequencies) {
            let values = self.units.values(pattern);
            counts.iter_mut().zip(values).for_each(|(counts, &value)| counts[value as usize] += f);
            cells.iter_mut().for_each(|cell| cell.2 += f * f64::from(values[cell.0] != values[cell.1]));
        }
        cells.iter_mut().for_each(|cell| {
            cell.3 = counts[cell.0].iter().zip(&counts[cell.1]).map(|(a, b)| a * (n - b)).sum()
        });
        Pairs { units: n, counts, cells }
    }

    fn delete_each(&self, frequencies: &[u64], pairs: &Pairs) -> Vec<Disagreement> {
        let (n, mut all) =
            (pairs.units, vec![Disagreement { observed: 0.0, expected: 0.0 }; frequencies.len()]);
        for (pattern, _) in weighted(frequencies) {
            let values = self.units.values(pattern);
            let without = |&(g, h, observed, expected): &(usize, usize, f64, f64)| {
                let (a, b) = (values[g] as usize, values[h] as usize);
                let differs = f64::from(a != b);
                (observed - differs, expected - (n - pairs.counts[h][a]) - (n - pairs.counts[g][b]) + differs)
            };
            all[pattern] = average(n - 1.0, pairs.cells.iter().map(without));
        }
        all
    }
}

impl super::Kappa {
    /// Returns unweighted Cohen's kappa for a cross-table, without the set-up that an interval needs.
    pub fn of_pair(pair: &CrossTable) -> Result<f64, Undefined> {
        let units = pair.units();
        let mismatches = pair.margins().iter().map(|m| m.by_first * (units - m.by_second)).sum();
        average(units, [(pair.disagreements(), mismatches)].into_iter()).kappa()
    }
}

impl Pairs {
    fn disagreement(&self) -> Disagreement {
        average(self.units, self.cells.iter().map(|cell| (cell.2, cell.3)))
    }
}

/// Returns Conger's D_e, and the D_o that makes `1 - D_o / D_e` the pairs' mean kappa.
fn average(units: f64, pairs: impl ExactSizeIterator<Item = (f64, f64)>) -> Disagreement {
    let (count, mut defined, mut ratios, mut mismatches) = (pairs.len() as f64, 0.0f64, 0.0, 0.0);
    for (observed, expected) in pairs.filter(|pair| pair.1 > 0.5) {
        defined += 1.0;
        ratios += units * observed / expected;
        mismatches += expected;
    }
    let expected = mismatches / (count * units.max(1.0).powi(2));
    Disagreement { observed: ratios / defined.max(1.0) * expected, expected }
}

impl Statistic for Light {
    fn frequencies(&self) -> &[u64] {
        self.units.frequencies()
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        self.pairs(frequencies).disagreement().kappa()
    }

    fn bounds(&self) -> Bounds {
        Bounds::CORRELATION
    }

    fn leave_one_out(&self, frequencies: &[u64]) -> Result<Vec<Option<f64>>, Undefined> {
        Ok(self.without_each(frequencies).iter().map(|without| without.kappa().ok()).collect())
    }
}

impl Coefficient for Light {
    fn sample(&self) -> Sample {
        self.units.sample()
    }

    fn pattern_of(&self, unit: usize) -> usize {
        self.units.0.pattern_of(unit)
    }

    fn method(&self) -> Method {
        Method::SmoothedJackknife
    }

    fn interval(&self, confidence: Confidence, clusters: Option<&Clusters>) -> Result<Interval, Undefined> {
        let frequencies = self.frequencies();
        let (pairs, raters) = (self.pairs(frequencies), self.units.raters() as f64);
        let whole = pairs.disagreement();
        let ratio = 1.0 - whole.kappa()?;
        let marginals: Vec<f64> = (0..pairs.counts[0].len())
            .map(|value| pairs.counts.iter().map(|counts| counts[value]).sum())
            .collect();
        let (observed, expected) = whole.shares(frequencies, &self.without_each(frequencies));
        let shares = Shares {
            ratio,
            observed,
            expected,
            units: pairs.units,
            ceiling: raters / (raters - 1.0),
            unanimous: self.units.unanimous(frequencies),
            slip: smoothing::slip(&self.mismatch, &marginals, 1.0, raters * pairs.units * whole.expected),
            accord: smoothing::accord(&self.mismatch, &marginals),
        };
        shares.interval(frequencies, clusters, confidence, self.bounds())
    }
}
