//! How much less the mean squares say than those of independent units with normal scores would.
//!
//! Let b and w be a unit's shares of the units' and the residual's sums of squares. Without it, the log of
//! their ratio moves by `J = ln(1 - c b) - ln(1 - c w)`, with `c = n / (n - 1)`. The design effect is the
//! jackknife variance of J, over the `2/df + 2/df` of normal theory. A cluster's shares are its units' sums.

use coincide_inference::{Confidence, SamplingUnits, Undefined, blocks, tails, unit_count};
use once_cell::race::OnceBox;

use super::form::Model;
use super::mean_squares::MeanSquares;
use super::slopes::Slopes;

/// One unit or cluster can hold a whole sum of squares. It counts as leaving this share.
const LEAST_LEFT: f64 = 0.001;
/// The shape of a small sample is mostly chance, so it leaves the units at least this many degrees of freedom.
const FEWEST_DF: f64 = 4.0;

/// What one unit adds to the sums of squares, for each pattern.
#[derive(Debug)]
pub(super) struct UnitSquares {
    pub between: Vec<f64>,
    pub within: Vec<f64>,
    /// What it adds to the residual's degrees of freedom, unless all units add the same.
    pub within_df: Option<Vec<f64>>,
}

/// The shares that a unit or cluster holds.
struct Shares {
    /// b.
    between: f64,
    /// w.
    within: f64,
    /// What b is expected to be.
    units: f64,
    /// What w is expected to be.
    within_df: f64,
}

impl Shares {
    /// Returns J, less what it would be for ordinary scores: with gaps, some units hold more of the residual.
    fn shift(&self) -> f64 {
        let left = |share: f64| (1.0 - share / (1.0 - self.units)).max(LEAST_LEFT);
        (left(self.between) / left(self.within) * left(self.within_df) / left(self.units)).ln()
    }
}

/// What the forms of one model share: the design effects of independent units, and the raters' slopes.
#[derive(Debug, Default)]
pub(super) struct SharedEffects {
    one_way: OnceBox<Result<DesignEffect, Undefined>>,
    two_way: OnceBox<Result<DesignEffect, Undefined>>,
    share_of_slopes: OnceBox<Result<f64, Undefined>>,
}

impl SharedEffects {
    pub fn get(
        &self,
        model: Model,
        compute: impl FnOnce() -> Result<DesignEffect, Undefined>,
    ) -> Result<DesignEffect, Undefined> {
        let cell = if model == Model::OneWay { &self.one_way } else { &self.two_way };
        *cell.get_or_init(|| Box::new(compute()))
    }

    pub fn share_of_slopes(
        &self,
        slopes: impl FnOnce() -> Result<Slopes, Undefined>,
    ) -> Result<f64, Undefined> {
        *self.share_of_slopes.get_or_init(|| Box::new(slopes().map(|slopes| slopes.share())))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct DesignEffect {
    /// The jackknife variance of J.
    variance: f64,
    units: f64,
    clusters: Option<f64>,
}

impl DesignEffect {
    pub fn new(squares: &UnitSquares, frequencies: &[u64], units: &SamplingUnits) -> Result<Self, Undefined> {
        let n = unit_count(frequencies);
        let total = |of_patterns: &[f64]| -> f64 {
            let [total] = blocks::totals(frequencies, |pattern| [of_patterns[pattern]]);
            total
        };
        let between = total(&squares.between);
        let within = total(&squares.within);
        let within_df = squares.within_df.as_deref().map(|of_patterns| (of_patterns, total(of_patterns)));
        let shares = |pattern: usize| {
            let within_df = within_df.map_or(1.0 / n, |(of_patterns, total)| of_patterns[pattern] / total);
            Shares {
                between: if between > 0.0 { squares.between[pattern] / between } else { 1.0 / n },
                within: if within > 0.0 { squares.within[pattern] / within } else { within_df },
                units: 1.0 / n,
                within_df,
            }
        };

        let SamplingUnits::Clusters(clusters) = units else {
            let variance = jackknife_variance(frequencies, |pattern| shares(pattern).shift());
            return Ok(Self { variance, units: n, clusters: None });
        };
        if clusters.count() < 2 {
            return Err(Undefined::TooFewClusters);
        }
        let totals = |share: fn(Shares) -> f64| clusters.totals(|pattern| share(shares(pattern)));
        let between = totals(|shares| shares.between);
        let within = totals(|shares| shares.within);
        let units = totals(|shares| shares.units);
        let within_df = totals(|shares| shares.within_df);
        let shift = |cluster: usize| {
            let shares = Shares {
                between: between[cluster],
                within: within[cluster],
                units: units[cluster],
                within_df: within_df[cluster],
            };
            shares.shift()
        };
        let count = clusters.count() as f64;
        let variance = jackknife_variance(&vec![1; clusters.count()], shift);
        Ok(Self { variance, units: n, clusters: Some(count) })
    }

    /// Returns the design effect, which is at least 1.
    pub fn of(self, table: &MeanSquares, confidence: Confidence) -> f64 {
        let ratio = self.variance / (2.0 / table.units.df + 2.0 / table.residual.df);
        let effect = match self.clusters {
            None => ratio.min(table.units.df / FEWEST_DF),
            // A variance from a few clusters is itself unsure.
            Some(clusters) => {
                let student = |count: f64| tails::t_critical(confidence.tail(), count - 1.0);
                ratio * (student(clusters) / student(self.units)).powi(2)
            }
        };
        effect.max(1.0)
    }
}

/// Returns `(n - 1)/n Σ (J - mean J)²`. The mean is near zero, so nothing cancels.
fn jackknife_variance(frequencies: &[u64], shift: impl Fn(usize) -> f64 + Sync) -> f64 {
    let [n, sum, squares] = blocks::totals(frequencies, |pattern| {
        let shift = shift(pattern);
        [1.0, shift, shift * shift]
    });
    (n - 1.0) / n * (squares - sum * sum / n)
}
