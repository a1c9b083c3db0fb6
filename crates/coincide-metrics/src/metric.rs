//! The metrics, and how each is fitted to the values of a scale.

use std::f64::consts::PI;

use crate::distances::{Distances, Shape};
use crate::sets::Sets;
use crate::span::extremes;
use crate::{Custom, MetricError, Span, Values, mid_ranks, sets};

/// A difference function: the squared distance δ between two values a and b.
///
/// The first six named by level or shape are from Krippendorff (2011), *Computing Krippendorff's
/// Alpha-Reliability*. Custom distances cost time quadratic in the distinct values, and so do large
/// sets that overlap widely; all others are linear.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Metric {
    /// 0 if the values are equal, else 1.
    Nominal,
    /// `(n_a + … + n_b - (n_a + n_b) / 2)²`, with n the ratings of each value from a to b. That is the
    /// squared difference of the two values' mid-ranks.
    Ordinal,
    /// `(a - b)²`.
    Interval,
    /// `((a - b) / (a + b))²`, and 0 between two zeros.
    Ratio,
    /// `(a - b)² / ((a + b - 2 low) (2 high - a - b))`.
    Bipolar {
        /// The ends of the scale; by default its smallest and largest value.
        poles: Option<(f64, f64)>,
    },
    /// `sin²(π (a - b) / period)`.
    Circular {
        /// The length of the circle; by default the largest value less the smallest, plus 1.
        period: Option<f64>,
    },
    /// `|a - b|`, the distance behind linear kappa weights.
    Absolute,
    /// `1 - |A ∩ B| / |A ∪ B|`. Two empty sets are equal.
    Jaccard,
    /// `1 - M |A ∩ B| / |A ∪ B|`, where M is 1 for equal sets, 2/3 if one holds the other, 1/3 if
    /// they merely overlap and 0 if they are disjoint (Passonneau 2006).
    Masi,
    /// Distances of your own.
    Custom(Custom),
}

impl Metric {
    /// Returns the metric's name, such as `ordinal`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Nominal => "nominal",
            Self::Ordinal => "ordinal",
            Self::Interval => "interval",
            Self::Ratio => "ratio",
            Self::Bipolar { .. } => "bipolar",
            Self::Circular { .. } => "circular",
            Self::Absolute => "absolute",
            Self::Jaccard => "jaccard",
            Self::Masi => "masi",
            Self::Custom(_) => "custom",
        }
    }

    /// Fits the metric to `values`, which occur `marginals` times.
    ///
    /// Ordinal distances depend on the marginals. Interval and absolute distances are normalised
    /// by the range of the values that occur.
    ///
    /// # Errors
    /// If the values lack the order, sign or sets that the metric needs, or its settings are invalid.
    pub fn fit(&self, values: Values<'_>, marginals: &[f64]) -> Result<Distances, MetricError> {
        let count = marginals.len();
        let numbers =
            if values.numbers.len() == count { Ok(values.numbers) } else { Err(MetricError::NeedsOrder) };
        let sets = if values.sets.len() == count { Ok(values.sets) } else { Err(MetricError::NeedsSets) };
        let span = || Span::of(observed(values.numbers, marginals));
        Ok(match self {
            Self::Nominal => Distances::new(Shape::Mismatch),
            Self::Ordinal => numbers.map(|_| Distances::ordinal(marginals))?,
            Self::Interval => Distances::interval(numbers?, span()),
            Self::Absolute => Distances::spanning(numbers?, span(), Shape::Absolute),
            Self::Ratio => ratio(numbers?)?,
            Self::Bipolar { poles } => bipolar(numbers?, *poles)?,
            Self::Circular { period } => circular(numbers?, marginals, *period)?,
            Self::Jaccard => Distances::of_sets(count, Sets::new(sets?, sets::jaccard)),
            Self::Masi => Distances::of_sets(count, Sets::new(sets?, sets::masi)),
            Self::Custom(custom) => custom.fit(values, count)?,
        })
    }
}

impl Distances {
    /// Fits the ordinal metric, which needs nothing but the marginals in the scale's order.
    pub fn ordinal(marginals: &[f64]) -> Self {
        Self::new(Shape::Squared(mid_ranks(marginals))).in_units_of(marginals.iter().sum())
    }

    /// Fits the interval metric to some numbers, given the span of those that occur.
    pub fn interval(numbers: &[f64], span: Span) -> Self {
        Self::spanning(numbers, span, Shape::Squared)
    }

    fn spanning(numbers: &[f64], span: Span, shape: fn(Vec<f64>) -> Shape) -> Self {
        Self::new(shape(numbers.iter().map(|&x| span.position(x)).collect()))
            .in_units_of(2.0 * span.half_range)
    }
}

fn observed(numbers: &[f64], marginals: &[f64]) -> impl Iterator<Item = f64> {
    numbers.iter().zip(marginals).filter(|(_, count)| **count > 0.0).map(|(number, _)| *number)
}

fn ratio(numbers: &[f64]) -> Result<Distances, MetricError> {
    match numbers.iter().find(|&&number| number < 0.0) {
        Some(&negative) => Err(MetricError::Negative(negative)),
        None => Ok(Distances::new(Shape::Ratio(numbers.to_vec()))),
    }
}

fn bipolar(numbers: &[f64], poles: Option<(f64, f64)>) -> Result<Distances, MetricError> {
    let (least, most) = extremes(numbers.iter().copied());
    let (low, high) = poles.unwrap_or((least, most));
    let encloses = numbers.is_empty() || (low <= least && most <= high);
    if poles.is_some() && !(low.is_finite() && high.is_finite() && low < high && encloses) {
        return Err(MetricError::Poles { low, high });
    }
    let half_range = f64::midpoint(high, -low).max(f64::MIN_POSITIVE);
    let from = |pole: f64| numbers.iter().map(|&x| f64::midpoint(x, -pole).abs() / half_range).collect();
    Ok(Distances::new(Shape::Bipolar { from_low: from(low), from_high: from(high) }))
}

fn circular(numbers: &[f64], marginals: &[f64], period: Option<f64>) -> Result<Distances, MetricError> {
    let (low, high) = extremes(numbers.iter().copied());
    let period = period.unwrap_or(high - low + 1.0);
    if !(period.is_finite() && period > 0.0) {
        return Err(MetricError::Period(period));
    }
    // δ is the squared chord of a circle of diameter 1. With an observed value at the origin, the
    // coordinates of its neighbours are small and keep their digits.
    let origin = observed(numbers, marginals).next().unwrap_or(0.0);
    let angle = |x: &f64| {
        let turns = (x - origin).rem_euclid(period) / period;
        PI * if turns > 0.5 { turns - 1.0 } else { turns }
    };
    let angles: Vec<f64> = numbers.iter().map(angle).collect();
    let x = angles.iter().map(|angle| angle.sin() * angle.cos()).collect();
    let y = angles.iter().map(|angle| angle.sin().powi(2)).collect();
    Ok(Distances::new(Shape::Circle { angles, x, y }))
}
