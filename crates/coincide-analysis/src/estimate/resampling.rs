//! What is kept of a bootstrap's replicates.

use coincide_bootstrap::Replicates;
use coincide_inference::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::thresholds::{RELIABLE, TENTATIVE};

const BINS: usize = 30;
/// Replicates within this of each other differ by rounding alone, and have no histogram.
const ROUNDING: f64 = 1e-9;

/// A summary of bootstrap replicates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Resampling {
    /// How many were drawn.
    pub replicates: u64,
    /// How many had no value, and were left out.
    pub undefined: u64,
    /// The share of the others below 0.667.
    pub below_0_667: Option<f64>,
    /// The share below 0.800.
    pub below_0_800: Option<f64>,
    /// The smallest and the largest, if they differ.
    pub range: Option<(f64, f64)>,
    /// Their numbers in equal bins over that range.
    pub histogram: Vec<u64>,
}

impl Resampling {
    pub(super) fn new(replicates: &Replicates, method: Method) -> Self {
        let mut range = None;
        let mut histogram = Vec::new();
        if let &[low, .., high] = replicates.sorted()
            && high - low > ROUNDING
        {
            range = Some((low, high));
            histogram = vec![0; BINS];
            for value in replicates.sorted() {
                let bin = ((value - low) / (high - low) * BINS as f64) as usize;
                histogram[bin.min(BINS - 1)] += 1;
            }
        }
        let undefined =
            if method == Method::Studentized { replicates.unstudentized() } else { replicates.undefined() };
        Self {
            replicates: replicates.values().len() as u64,
            undefined: undefined as u64,
            below_0_667: replicates.share_below(TENTATIVE),
            below_0_800: replicates.share_below(RELIABLE),
            range,
            histogram,
        }
    }
}
