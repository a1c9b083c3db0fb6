//! The smoothed jackknife: the default interval for coefficients of the form `1 - O / E`.
//!
//! It is a leave-one-out jackknife on the odds of disagreement, after half an imaginary disagreeing
//! unit and half an imaginary agreeing unit have been added. It holds the estimate, never exceeds 1 and
//! never has zero width. Its limits also allow for rare events that a small sample can lack. **It is this project's construction**, supported by simulation and not by a
//! theorem. The symbols are those of its specification in `docs/intervals.md`.
//!
//! This module is for those who write a coefficient. To get the interval, call
//! [`Coefficient::interval`](crate::Coefficient::interval).

use std::ops::Range;

use crate::weights::centred_squares;
use crate::{
    Bounds, Confidence, ConfidenceCurve, RaterVariance, SamplingUnits, Undefined, blocks, tails, unit_count,
};

/// If less than this share of E is left without a unit, it is rounding, and the rest do not vary.
const NEGLIGIBLE_SHARE: f64 = 1e-12;
/// A and B are at least this. A pseudo-unit's size can underflow, or vanish under a custom metric.
const SMALLEST_ODDS_TERM: f64 = 1e-100;

/// Guesses differ in size, so a sample can lack this many times more of their weight than of their number.
const UNEVEN_GUESSES: f64 = 1.3;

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

/// Returns the mean δ of two ratings that differ, if any do. `pair_sum` is the sum over all pairs of ratings.
pub fn mean_miss(marginals: &[f64], pair_sum: f64) -> Option<f64> {
    let ratings: f64 = marginals.iter().sum();
    let differing_pairs: f64 = marginals.iter().map(|count| count * (ratings - count)).sum();
    (differing_pairs > 0.0).then(|| pair_sum / differing_pairs)
}

/// How far O and E fall without one unit, as shares of E.
#[derive(Debug, Clone, Copy)]
pub struct Fall {
    /// x: the fall of O.
    pub observed: f64,
    /// t: the fall of E.
    pub expected: f64,
}

impl Fall {
    /// Returns the coefficient without the unit: `1 - (θ - x) / (1 - t)`.
    pub fn leave_out(self, theta: f64) -> Option<f64> {
        let Self { observed: x, expected: t } = self;
        (1.0 - t > NEGLIGIBLE_SHARE).then(|| 1.0 - (theta - x) / (1.0 - t))
    }
}

/// The [`Fall`] of each pattern, listed or computed as it is needed.
pub trait Falls: Sync {
    /// Applies `compute` to the falls of a range of patterns. That of one which does not occur may be anything.
    fn map<T>(&self, patterns: Range<usize>, compute: impl Fn(Fall) -> T) -> Vec<T>;
}

impl Falls for Vec<Fall> {
    fn map<T>(&self, patterns: Range<usize>, compute: impl Fn(Fall) -> T) -> Vec<T> {
        self[patterns].iter().copied().map(compute).collect()
    }
}

/// What the interval needs from a coefficient.
#[derive(Debug, Clone)]
pub struct SmoothedJackknife<'a, F = Vec<Fall>> {
    /// θ = O / E.
    pub theta: f64,
    /// The frequency of each pattern.
    pub frequencies: &'a [u64],
    /// x and t.
    pub falls: F,
    /// n: the number of units with two or more ratings.
    pub units: f64,
    /// c: the value of θ at which no agreement is left.
    pub ceiling: f64,
    /// p0: the share of those units without disagreement.
    pub unanimous_share: f64,
    /// s1 and s2.
    pub disagreeing: PseudoUnit,
    /// s*: how much more a guess adds to θ than a slip to the nearest value does. A guess is a slip to the
    /// value of any rating that differs.
    pub guess: f64,
    /// h1 and h2.
    pub agreeing: PseudoUnit,
    /// h*: the size of an agreeing unit far beyond the observed values; 0 where the metric bounds that.
    pub extreme: f64,
    /// How far the estimate is biased upwards, where that is enough to matter.
    pub bias: f64,
    /// Each pattern's ratings, if a unit counts by their number and that varies.
    pub sizes: Option<&'a [u32]>,
    /// The coefficient's range.
    pub bounds: Bounds,
}

/// The smoothed odds of disagreement, A / B.
#[derive(Clone, Copy)]
struct Odds {
    a: f64,
    b: f64,
}

/// The smoothed odds, with their uncertainty.
#[derive(Clone, Copy)]
struct Smoothed {
    odds: Odds,
    /// The jackknife variance of their logarithm.
    v: f64,
    df: f64,
    /// The pseudo-units' variance.
    w: f64,
    /// What the upper limit adds to it, for agreement on a rare or an extreme value.
    w_upper: f64,
    /// What one guess takes from the coefficient, beyond a slip to the nearest value.
    per_guess: f64,
    estimate: f64,
    bias: f64,
    raters: RaterVariance,
    /// c.
    ceiling: f64,
    /// p0.
    unanimous_share: f64,
}

impl Smoothed {
    fn lower(&self, confidence: Confidence) -> f64 {
        let by_slips = (self.estimate - self.f(self.half_width(self.w, confidence))).max(0.0);
        let by_guesses = UNEVEN_GUESSES * confidence.unseen_events() * self.per_guess;
        self.estimate - self.bias - by_slips.hypot(by_guesses)
    }

    fn upper(&self, confidence: Confidence) -> f64 {
        self.f(-self.half_width(self.w + self.w_upper, confidence)).max(self.estimate)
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

impl<F: Falls> SmoothedJackknife<'_, F> {
    /// Returns the interval at every level.
    ///
    /// # Errors
    /// With fewer than two units or clusters.
    pub fn curve(&self, units: &SamplingUnits, raters: RaterVariance) -> Result<ConfidenceCurve, Undefined> {
        let smoothed = self.smoothed(units, raters)?;
        let bounds = self.bounds.admitting(smoothed.estimate);
        Ok(ConfidenceCurve::new(move |confidence| {
            Ok(confidence.interval(smoothed.lower(confidence), smoothed.upper(confidence), bounds))
        }))
    }

    fn smoothed(&self, units: &SamplingUnits, raters: RaterVariance) -> Result<Smoothed, Undefined> {
        let n = self.units;
        let c = self.ceiling;
        if n < 2.0 {
            return Err(Undefined::TooFewUnits);
        }
        let mut odds = self.odds(1.0);
        let mut v = self.variance(odds, &self.falls, self.frequencies);
        let mut df = n - 1.0;
        // The units that a pseudo-unit stands for.
        let mut design_effect = 1.0;
        if let SamplingUnits::Clusters(clusters) = units {
            if clusters.count() < 2 {
                return Err(Undefined::TooFewClusters);
            }
            let of_patterns = self.falls.map(0..self.frequencies.len(), |fall| fall);
            let observed = clusters.totals(|pattern| of_patterns[pattern].observed);
            let expected = clusters.totals(|pattern| of_patterns[pattern].expected);
            let falls: Vec<Fall> = observed
                .into_iter()
                .zip(expected)
                .map(|(observed, expected)| Fall { observed, expected })
                .collect();
            let once_each = vec![1; clusters.count()];
            let count = (clusters.count() as f64).min(n);
            let mean_cluster_size = n / count;
            design_effect = (self.variance(odds, &falls, &once_each) / v).min(mean_cluster_size).max(1.0);
            odds = self.odds(design_effect);
            v = self.variance(odds, &falls, &once_each);
            df = count - 1.0;
        }

        let estimate = 1.0 - self.theta;
        let in_odds = (design_effect * c / (n * odds.b)).powi(2) / 2.0;
        let w_disagreeing = self.disagreeing.mean_square / 2.0 * (design_effect / odds.a).powi(2);
        let w_agreeing = self.agreeing.mean_square * in_odds;
        // It is 1 for two raters, who seldom both meet a rare category, and 0 from three.
        let rare_agreement = (2.0 * c - 3.0).max(0.0);
        let extreme = estimate.max(0.0) * self.extreme;
        Ok(Smoothed {
            odds,
            v,
            df: df.min(self.df_of_largest(units)),
            w: w_disagreeing + w_agreeing,
            w_upper: rare_agreement * w_agreeing + (1.0 - self.unanimous_share) * extreme.powi(2) * in_odds,
            per_guess: design_effect * estimate.max(0.0) * self.guess.max(0.0),
            estimate,
            bias: self.bias,
            raters,
            ceiling: c,
            unanimous_share: self.unanimous_share,
        })
    }

    /// Where a few units or clusters hold most of the ratings, the variance rests on those. For sizes m, their
    /// effective number is Satterthwaite's `(Σ m²)² / Σ m⁴`. Twice that leaves ordinary gaps as they are.
    fn df_of_largest(&self, units: &SamplingUnits) -> f64 {
        let size = |pattern: usize| self.sizes.map_or(1.0, |sizes| f64::from(sizes[pattern]));
        let powers = |m: f64| [m * m, m.powi(4)];
        let [squares, fourth_powers] = match units {
            SamplingUnits::Units if self.sizes.is_none() => [unit_count(self.frequencies); 2],
            SamplingUnits::Units => blocks::totals(self.frequencies, |pattern| powers(size(pattern))),
            SamplingUnits::Clusters(clusters) => {
                let sizes = clusters.totals(size);
                blocks::totals(&vec![1; sizes.len()], |cluster| powers(sizes[cluster]))
            }
        };
        2.0 * squares * squares / fourth_powers - 1.0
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
    fn variance(&self, Odds { a, b }: Odds, falls: &impl Falls, frequencies: &[u64]) -> f64 {
        let c = self.ceiling;
        // Multiplying is several times as fast as dividing.
        let per_a = a.recip();
        let per_b = b.recip();
        let per_sum = (a + b).recip();
        let r = move |Fall { observed: x, expected: t }| {
            // Summed over a cluster, t can pass 1.
            let ct = if t < 1.0 { c * t } else { c };
            let left = 1.0 - ct * per_sum;
            (x * per_a - (ct - x) * per_b) / if left > f64::EPSILON { left } else { f64::EPSILON }
        };
        let n = unit_count(frequencies);
        (n - 1.0) / n * centred_squares(frequencies, |patterns| falls.map(patterns, r))
    }
}
