//! How much less the mean squares say than those of independent units with normal scores would.
//!
//! Let b and w be a unit's shares of the units' and the residual's sums of squares. Without it, the log of
//! their ratio moves by `J = ln(1 - c b) - ln(1 - c w)`, with `c = n / (n - 1)`. The design effect is the
//! jackknife variance of J, over the `2/df + 2/df` of normal theory. A cluster's shares are its units' sums.
//! For one mean square alone, J and the variance of normal theory have one term each.

use coincide_inference::{Confidence, SamplingUnits, Undefined, blocks, tails, unit_count};

use crate::mean_square::MeanSquare;

/// One unit or cluster can hold a whole sum of squares. It counts as leaving this share.
const LEAST_LEFT: f64 = 0.001;
/// The shape of a small sample is mostly chance, so it leaves the units at least this many degrees of freedom.
const FEWEST_DF: f64 = 4.0;

/// What one unit adds to the sums of squares, for each pattern.
#[derive(Debug)]
pub(crate) struct UnitSquares {
    /// Empty where one mean square stands alone.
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

#[derive(Debug, Clone, Copy)]
pub(crate) struct DesignEffect {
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
        let between = if squares.between.is_empty() { 0.0 } else { total(&squares.between) };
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

    /// Returns the design effect of the units' mean square over another. It is at least 1.
    pub fn of_ratio(self, units: MeanSquare, error: MeanSquare, confidence: Confidence) -> f64 {
        self.against(2.0 / units.df + 2.0 / error.df, units.df, confidence)
    }

    /// Returns that of one mean square alone.
    pub fn of_one(self, mean_square: MeanSquare, confidence: Confidence) -> f64 {
        self.against(2.0 / mean_square.df, mean_square.df, confidence)
    }

    fn against(self, normal_variance: f64, df: f64, confidence: Confidence) -> f64 {
        let ratio = self.variance / normal_variance;
        let effect = match self.clusters {
            None => ratio.min(df / FEWEST_DF),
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
