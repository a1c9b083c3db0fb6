//! A fitted metric: the distance between any two values.

use std::sync::Arc;

use ndarray::Array2;

use crate::quadrature::Kernel;
use crate::sets::Sets;
use crate::{MetricError, Stop};

/// Distances without a shortcut are stored for at most this many values.
const STORED_VALUES: usize = 2048;
/// They are refused for more values than this.
const PAIRWISE_VALUES: usize = 100_000;
/// The distances of this many sets are stored, which is quicker than their shortcut.
const FEW_SETS: usize = 256;

pub(crate) type Between = Arc<dyn Fn(usize, usize) -> f64 + Send + Sync>;

#[derive(Clone)]
pub(crate) enum Shape {
    Mismatch,
    /// Squared differences of positions.
    Squared(Vec<f64>),
    /// Absolute differences of positions.
    Absolute(Vec<f64>),
    /// `sin²(π (a - b) / period)`, as the squared chord between two points on a circle of diameter 1.
    Circle {
        angles: Vec<f64>,
        x: Vec<f64>,
        y: Vec<f64>,
    },
    Ratio(Vec<f64>),
    /// `(a - b)² / ((a + b - 2 low) (2 high - a - b))`, as its two partial fractions, one for each pole.
    /// Each value's distance from a pole is a share of the range.
    Bipolar {
        from_low: Vec<f64>,
        from_high: Vec<f64>,
    },
    Sets(Arc<Sets>),
    Pairwise(Between),
}

/// A metric fitted to a scale. Values are named by their index in the scale.
///
/// Ordinal, interval and absolute distances are normalised to at most 1, which no coefficient
/// notices; [`Distances::raw`] converts back.
#[derive(Clone)]
pub struct Distances {
    pub(crate) shape: Shape,
    /// The raw length of a normalised difference of 1.
    length: f64,
    pub(crate) stop: Stop,
}

impl std::fmt::Debug for Distances {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Distances").finish_non_exhaustive()
    }
}

impl Distances {
    pub(crate) fn new(shape: Shape) -> Self {
        Self { shape, length: 1.0, stop: Stop::default() }
    }

    /// Lets a caller abandon the sums that can take long: those of sets and of custom distances.
    pub fn stopping(self, stop: Stop) -> Self {
        Self { stop, ..self }
    }

    pub(crate) fn of_sets(count: usize, sets: Sets) -> Self {
        if count <= FEW_SETS {
            Self::of_pairs(count, Arc::new(move |a, b| sets.between(a, b)))
        } else {
            Self::new(Shape::Sets(Arc::new(sets)))
        }
    }

    pub(crate) fn in_units_of(self, length: f64) -> Self {
        Self { length, ..self }
    }

    pub(crate) fn pairwise(count: usize, between: Between) -> Result<Self, MetricError> {
        if count > PAIRWISE_VALUES {
            return Err(MetricError::TooManyValues { count, limit: PAIRWISE_VALUES });
        }
        Ok(Self::of_pairs(count, between))
    }

    fn of_pairs(count: usize, between: Between) -> Self {
        if count > STORED_VALUES {
            return Self::new(Shape::Pairwise(between));
        }
        let stored = Array2::from_shape_fn((count, count), |(a, b)| between(a, b));
        Self::new(Shape::Pairwise(Arc::new(move |a, b| stored[[a, b]])))
    }

    /// Returns the distance between two values.
    #[inline]
    pub fn between(&self, a: usize, b: usize) -> f64 {
        match &self.shape {
            _ if a == b && !matches!(self.shape, Shape::Pairwise(_)) => 0.0,
            Shape::Mismatch => 1.0,
            Shape::Squared(x) => (x[a] - x[b]).powi(2),
            Shape::Absolute(x) => (x[a] - x[b]).abs(),
            Shape::Circle { x, y, .. } => (x[a] - x[b]).powi(2) + (y[a] - y[b]).powi(2),
            Shape::Ratio(x) => Kernel::Ratio.between(x[a], x[b]),
            Shape::Bipolar { from_low, from_high } => {
                Kernel::Pole.between(from_low[a], from_low[b])
                    + Kernel::Pole.between(from_high[a], from_high[b])
            }
            Shape::Sets(sets) => sets.between(a, b),
            Shape::Pairwise(between) => between(a, b),
        }
    }

    /// Divides the distances among the first `count` values by the largest, unless all are zero.
    pub fn relative_to_largest(self, count: usize) -> Self {
        let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
        let largest = pairs.map(|(a, b)| self.between(a, b)).fold(f64::MIN_POSITIVE, f64::max);
        Self::of_pairs(count, Arc::new(move |a, b| self.between(a, b) / largest))
    }

    /// Converts a distance, or a mean of distances, to the metric's own units, if a float can hold it.
    pub fn raw(&self, distance: f64) -> Option<f64> {
        if distance == 0.0 {
            return Some(0.0);
        }
        let raw = match self.shape {
            Shape::Absolute(_) => distance * self.length,
            _ => distance * self.length * self.length,
        };
        raw.is_normal().then_some(raw)
    }

    /// Returns the normalised positions, where the distance is their squared difference.
    pub fn positions(&self) -> Option<&[f64]> {
        if let Shape::Squared(positions) = &self.shape { Some(positions) } else { None }
    }
}
