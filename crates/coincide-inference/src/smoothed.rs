//! The smoothed jackknife: the default interval for coefficients of the form `1 - O / E`.
//!
//! It is a leave-one-out jackknife on the odds of disagreement, after half an imaginary disagreeing
//! unit and half an imaginary agreeing unit have been added. It holds the estimate, never exceeds 1 and
//! never has zero width. **It is this project's construction**, supported by simulation and not by a
//! theorem. The symbols are those of its specification in `docs/intervals.md`.
//!
//! This module is for those who write a coefficient. To get the interval, call
//! [`Coefficient::interval`](crate::Coefficient::interval).

use crate::weights::centred_squares;
use crate::{Bounds, Confidence, Interval, SamplingUnits, Undefined, tails, unit_count};

/// If less than this share of E is left without a unit, it is rounding, and the rest do not vary.
const NEGLIGIBLE_SHARE: f64 = 1e-12;
/// A and B are at least this. A pseudo-unit's size can underflow, or vanish under a custom metric.
const SMALLEST_ODDS_TERM: f64 = 1e-100;

/// The size of an imaginary unit, as a distribution.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PseudoUnit {
    /// The mean size.
    pub mean: f64,
    /// The mean of the squared size.
    pub mean_square: f64,
}

impl PseudoUnit {
    /// A unit whose size is always 1.
    pub const WHOLE: Self = Self { mean: 1.0, mean_square: 1.0 };

    /// Averages `(size, weight)` pairs.
    pub fn of(sizes: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut total = 0.0;
        let mut sum = 0.0;
        let mut squares = 0.0;
        for (size, weight) in sizes.into_iter().filter(|&(_, weight)| weight > 0.0) {
            total += weight;
            sum += weight * size;
            squares += weight * size * size;
        }
        if total > 0.0 { Self { mean: sum / total, mean_square: squares / total } } else { Self::default() }
    }

    /// s: one rater slips by a distance δ, which adds `2 δ / E` to θ. Each value has its own δ, and
    /// counts as often as it was given.
    pub fn disagreeing(slips: impl IntoIterator<Item = f64>, marginals: &[f64], expected: f64) -> Self {
        Self::of(slips.into_iter().zip(marginals).map(|(slip, &count)| (2.0 * slip / expected, count)))
    }

    /// h: all raters give one of the observed values, each value as likely as another. Its size is
    /// `max(0, 2 d / D - 1)`. `row_sums` are each value's summed distance to the ratings, `N d`, and
    /// `pair_sum` is the sum over all pairs of ratings, `N² D`.
    pub fn agreeing(row_sums: &[f64], marginals: &[f64], pair_sum: f64) -> Self {
        let ratings: f64 = marginals.iter().sum();
        let size = |row_sum: f64| (2.0 * ratings * row_sum / pair_sum - 1.0).max(0.0);
        Self::of(
            row_sums.iter().zip(marginals).map(|(&row_sum, &count)| (size(row_sum), f64::from(count > 0.0))),
        )
    }
}

/// How far O and E fall without one unit of each pattern, as shares of E.
#[derive(Debug, Clone)]
pub struct Falls {
    /// x: the fall of O.
    pub observed: Vec<f64>,
    /// t: the fall of E.
    pub expected: Vec<f64>,
}

impl Falls {
    /// Returns the coefficient without one unit of each pattern: `1 - (θ - x) / (1 - t)`.
    pub fn leave_one_out(&self, theta: f64) -> Vec<Option<f64>> {
        let without =
            |(x, t): (&f64, &f64)| (1.0 - t > NEGLIGIBLE_SHARE).then(|| 1.0 - (theta - x) / (1.0 - t));
        self.observed.iter().zip(&self.expected).map(without).collect()
    }
}

/// What the interval needs from a coefficient.
#[derive(Debug, Clone)]
pub struct SmoothedJackknife<'a> {
    /// θ = O / E.
    pub theta: f64,
    /// The frequency of each pattern.
    pub frequencies: &'a [u64],
    /// x and t.
    pub falls: Falls,
    /// n: the number of units with two or more ratings.
    pub units: f64,
    /// c: the value of θ at which no agreement is left.
    pub ceiling: f64,
    /// p0: the share of those units without disagreement.
    pub unanimous_share: f64,
    /// s1 and s2.
    pub disagreeing: PseudoUnit,
    /// h1 and h2.
    pub agreeing: PseudoUnit,
    /// The coefficient's range.
    pub bounds: Bounds,
}

/// The smoothed odds of disagreement, A / B.
#[derive(Clone, Copy)]
struct Odds {
    a: f64,
    b: f64,
}

/// What the sampling contributes.
struct Uncertainty {
    /// The units that a pseudo-unit stands for.
    design_effect: f64,
    /// v.
    variance: f64,
    df: f64,
}

impl SmoothedJackknife<'_> {
    /// Returns the interval.
    ///
    /// # Errors
    /// With fewer than two units or clusters.
    pub fn interval(&self, units: &SamplingUnits, confidence: Confidence) -> Result<Interval, Undefined> {
        let n = self.units;
        let c = self.ceiling;
        let Uncertainty { design_effect, variance: v, df } = self.uncertainty(units)?;
        let Odds { a, b } = self.odds(design_effect);
        let s2 = self.disagreeing.mean_square;
        let h2 = self.agreeing.mean_square;

        let w = design_effect.powi(2) / 2.0 * (s2 / a.powi(2) + h2 * (c / (n * b)).powi(2));
        let student = tails::t_critical(confidence.tail(), df);
        let normal = tails::normal_critical(confidence.tail());
        let half_width = (student * student * v + normal * normal * w).sqrt();

        // From Fisher's z when disagreement is continuous to a cube root when it is a rare event.
        let power = self.unanimous_share / 3.0;
        let g = |y: f64| if power == 0.0 { y.exp() } else { ((power * y).max(-1.0).ln_1p() / power).exp() };
        let f = |y: f64| 1.0 - c / (1.0 + b / (a * g(y)));

        let estimate = 1.0 - self.theta;
        let lower = f(half_width).min(estimate);
        let upper = f(-half_width).max(estimate);
        Ok(confidence.interval(lower, upper, self.bounds.admitting(estimate)))
    }

    fn uncertainty(&self, units: &SamplingUnits) -> Result<Uncertainty, Undefined> {
        let n = self.units;
        if n < 2.0 {
            return Err(Undefined::TooFewUnits);
        }
        let over_units = self.variance(&self.falls, self.frequencies, 1.0);
        let SamplingUnits::Clusters(clusters) = units else {
            return Ok(Uncertainty { design_effect: 1.0, variance: over_units, df: n - 1.0 });
        };
        if clusters.count() < 2 {
            return Err(Undefined::TooFewClusters);
        }
        let falls = Falls {
            observed: clusters.totals(|pattern| self.falls.observed[pattern]),
            expected: clusters.totals(|pattern| self.falls.expected[pattern]),
        };
        let once_each = vec![1; clusters.count()];
        let count = (clusters.count() as f64).min(n);
        let mean_cluster_size = n / count;
        let design_effect =
            (self.variance(&falls, &once_each, 1.0) / over_units).min(mean_cluster_size).max(1.0);
        Ok(Uncertainty {
            design_effect,
            variance: self.variance(&falls, &once_each, design_effect),
            df: count - 1.0,
        })
    }

    /// Returns disagreement and agreement with half a pseudo-unit each.
    fn odds(&self, design_effect: f64) -> Odds {
        let c = self.ceiling;
        let s1 = self.disagreeing.mean;
        let h1 = self.agreeing.mean;
        let a = self.theta + design_effect * s1 / 2.0;
        let b = (c - self.theta).max(0.0) + design_effect * c * h1 / (2.0 * self.units);
        Odds { a: a.max(SMALLEST_ODDS_TERM), b: b.max(SMALLEST_ODDS_TERM) }
    }

    /// Returns v: the jackknife variance of r, the relative change in the odds without a unit.
    fn variance(&self, falls: &Falls, frequencies: &[u64], design_effect: f64) -> f64 {
        let Odds { a, b } = self.odds(design_effect);
        let r = |(x, t): (&f64, &f64)| {
            // Summed over a cluster, t can pass 1.
            let ct = self.ceiling * t.min(1.0);
            (x / a - (ct - x) / b) / (1.0 - ct / (a + b)).max(f64::EPSILON)
        };
        let changes: Vec<f64> = falls.observed.iter().zip(&falls.expected).map(r).collect();
        let n = unit_count(frequencies);
        (n - 1.0) / n * centred_squares(&changes, frequencies)
    }
}
