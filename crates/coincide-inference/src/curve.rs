//! An interval at every confidence level.

use crate::{Confidence, Interval, Undefined};

/// A coefficient's default interval as a function of the confidence level. The passes over the data are
/// behind it, so each further level costs a few quantiles.
pub struct ConfidenceCurve(Box<dyn Fn(Confidence) -> Result<Interval, Undefined> + Send + Sync>);

impl std::fmt::Debug for ConfidenceCurve {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ConfidenceCurve").finish_non_exhaustive()
    }
}

impl ConfidenceCurve {
    /// Wraps the function.
    pub fn new(at: impl Fn(Confidence) -> Result<Interval, Undefined> + Send + Sync + 'static) -> Self {
        Self(Box::new(at))
    }

    /// Returns the interval at one level.
    ///
    /// # Errors
    /// If it would have no width.
    pub fn at(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        self.0(confidence)
    }
}
