//! The smoothed jackknife: the default interval for coefficients of the form `1 - O / E`.
//!
//! It is a leave-one-out jackknife on the odds of disagreement, after half an imaginary disagreeing
//! unit and half an imaginary agreeing unit have been added. It holds the estimate, never exceeds 1 and
//! never has zero width. For the lower limit, the disagreement may also be a guess. **It is this project's construction**, supported by simulation and not by a
//! theorem. The symbols are those of its specification in `docs/intervals.md`.
//!
//! This module is for those who write a coefficient. To get the interval, call
//! [`Coefficient::interval`](crate::Coefficient::interval).

use crate::weights::centred_squares;
use crate::{
    Bounds, Confidence, ConfidenceCurve, RaterVariance, SamplingUnits, Undefined, tails, unit_count,
};

/// If less than this share of E is left without a unit, it is rounding, and the rest do not vary.
const NEGLIGIBLE_SHARE: f64 = 1e-12;
/// A and B are at least this. A pseudo-unit's size can underflow, or vanish under a custom metric.
const SMALLEST_ODDS_TERM: f64 = 1e-100;

/// A small sample often holds no agreement on a rare category, so the upper limit counts the agreeing
/// pseudo-unit's variance this many times.
const RARE_AGREEMENT: f64 = 2.0;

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

    /// s for a guess: one rater slips to the value of any rating that differs, by a distance of this mean
    /// and mean square.
    pub fn guessing(mean: f64, mean_square: f64, expected: f64) -> Self {
        Self { mean: 2.0 * mean / expected, mean_square: 4.0 * mean_square / expected / expected }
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
    /// s1 and s2, for a slip to the nearest value.
    pub disagreeing: PseudoUnit,
    /// The same for a guess.
    pub guessing: PseudoUnit,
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

/// The odds under one kind of slip, with their uncertainty.
#[derive(Clone, Copy)]
struct Smoothed {
    odds: Odds,
    /// The jackknife variance of their logarithm.
    v: f64,
    df: f64,
    /// The disagreeing pseudo-unit's part of w.
    w_disagreeing: f64,
    /// The agreeing one's.
    w_agreeing: f64,
    raters: RaterVariance,
    /// c.
    ceiling: f64,
    /// p0.
    unanimous_share: f64,
}

impl Smoothed {
    fn lower(&self, confidence: Confidence) -> f64 {
        self.f(self.half_width(self.w_disagreeing + self.w_agreeing, confidence))
    }

    fn upper(&self, confidence: Confidence) -> f64 {
        self.f(-self.half_width(self.w_disagreeing + RARE_AGREEMENT * self.w_agreeing, confidence))
    }

    /// Returns H.
    fn half_width(&self, w: f64, confidence: Confidence) -> f64 {
        let student = tails::t_critical(confidence.tail(), self.df);
        let normal = tails::normal_critical(confidence.tail());
        let mut squared = student * student * self.v + normal * normal * w;
        if self.raters.excess() > 0.0 {
            // How fast the log of the odds moves with the coefficient.
            let slope = 1.0 / self.odds.a + 1.0 / self.odds.b;
            squared +=
                (tails::t_critical(confidence.tail(), self.raters.df) * slope).powi(2) * self.raters.excess();
        }
        squared.sqrt()
    }

    /// Returns the coefficient when the log of the odds has moved by y.
    fn f(&self, y: f64) -> f64 {
        // From Fisher's z when disagreement is continuous to a cube root when it is a rare event.
        let power = self.unanimous_share / 3.0;
        let g = if power == 0.0 { y.exp() } else { ((power * y).max(-1.0).ln_1p() / power).exp() };
        let Odds { a, b } = self.odds;
        1.0 - self.ceiling / (1.0 + b / (a * g))
    }
}

impl SmoothedJackknife<'_> {
    /// Returns the interval at every level.
    ///
    /// # Errors
    /// With fewer than two units or clusters.
    pub fn curve(&self, units: &SamplingUnits, raters: RaterVariance) -> Result<ConfidenceCurve, Undefined> {
        let slipping = self.smoothed(self.disagreeing, units, raters)?;
        let guessing = self.smoothed(self.guessing, units, raters)?;
        let estimate = 1.0 - self.theta;
        let bounds = self.bounds.admitting(estimate);
        Ok(ConfidenceCurve::new(move |confidence| {
            let lower = slipping.lower(confidence).min(guessing.lower(confidence));
            let upper = slipping.upper(confidence);
            Ok(confidence.interval(lower.min(estimate), upper.max(estimate), bounds))
        }))
    }

    fn smoothed(
        &self,
        slip: PseudoUnit,
        units: &SamplingUnits,
        raters: RaterVariance,
    ) -> Result<Smoothed, Undefined> {
        let n = self.units;
        let c = self.ceiling;
        if n < 2.0 {
            return Err(Undefined::TooFewUnits);
        }
        let mut odds = self.odds(slip, 1.0);
        let mut v = self.variance(odds, &self.falls, self.frequencies);
        let mut df = n - 1.0;
        // The units that a pseudo-unit stands for.
        let mut design_effect = 1.0;
        if let SamplingUnits::Clusters(clusters) = units {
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
            design_effect = (self.variance(odds, &falls, &once_each) / v).min(mean_cluster_size).max(1.0);
            odds = self.odds(slip, design_effect);
            v = self.variance(odds, &falls, &once_each);
            df = count - 1.0;
        }
        Ok(Smoothed {
            odds,
            v,
            df,
            w_disagreeing: slip.mean_square / 2.0 * (design_effect / odds.a).powi(2),
            w_agreeing: self.agreeing.mean_square / 2.0 * (design_effect * c / (n * odds.b)).powi(2),
            raters,
            ceiling: c,
            unanimous_share: self.unanimous_share,
        })
    }

    /// Returns disagreement and agreement with half a pseudo-unit each.
    fn odds(&self, slip: PseudoUnit, design_effect: f64) -> Odds {
        let c = self.ceiling;
        let s1 = slip.mean;
        let h1 = self.agreeing.mean;
        let a = self.theta + design_effect * s1 / 2.0;
        let b = (c - self.theta).max(0.0) + design_effect * c * h1 / (2.0 * self.units);
        Odds { a: a.max(SMALLEST_ODDS_TERM), b: b.max(SMALLEST_ODDS_TERM) }
    }

    /// Returns v: the jackknife variance of r, the relative change in the odds without a unit.
    fn variance(&self, Odds { a, b }: Odds, falls: &Falls, frequencies: &[u64]) -> f64 {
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
