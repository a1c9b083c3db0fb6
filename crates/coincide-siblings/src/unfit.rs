//! Why a coefficient cannot be set up.

use coincide_inference::Undefined;
use coincide_metrics::MetricError;

/// Why a coefficient cannot be set up for some ratings.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Unfit {
    /// The coefficient is not defined for this design or scale.
    #[error(transparent)]
    Design(#[from] Undefined),
    /// The weights do not suit the values.
    #[error(transparent)]
    Metric(#[from] MetricError),
}
