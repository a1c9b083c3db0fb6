//! Agreement weights, held as distances: `δ = 1 - w`.

use coincide_coincidence::Tallies;
use coincide_metrics::{Custom, Distances, Metric, MetricError};

/// How much credit a near miss gets. A number stands for its value and an ordered label for its
/// position, so a scale point that nobody used still counts as a step.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub enum Weights {
    /// None: the distance is 0 for equal values, else 1.
    #[default]
    Unweighted,
    /// The distance is `|a - b| / R`, with R the range of the scale.
    Linear,
    /// The distance is `((a - b) / R)²`.
    Quadratic,
    /// Distances of your own, divided by the largest between two values of the scale.
    Custom(Custom),
}

impl Weights {
    /// Returns the distances between the values of a scale. They run from 0 to 1.
    pub(crate) fn distances(self, tallies: &Tallies) -> Result<Distances, MetricError> {
        // Every category counts towards R, used or not.
        let every_category = vec![1.0; tallies.ratings().scale().len()];
        let fit = |metric: Metric| metric.fit(tallies.values(), &every_category);
        match self {
            Self::Unweighted => fit(Metric::Nominal),
            Self::Linear => fit(Metric::Absolute),
            Self::Quadratic => fit(Metric::Interval),
            Self::Custom(custom) => {
                Ok(fit(Metric::Custom(custom))?.relative_to_largest(every_category.len()))
            }
        }
    }
}
