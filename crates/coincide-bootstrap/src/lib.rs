//! Seeded, parallel resampling of units or clusters, and the intervals that follow from it.
//!
//! The bootstrap knows no coefficient: it resamples the frequencies of any
//! [`Statistic`]. Each replicate has its own ChaCha stream, so a seed gives the same bits on any
//! number of threads. One set of [`Replicates`] serves every method, and the limits are those of
//! R's `boot.ci`.

mod multinomial;
mod replicates;
mod resample;

pub use coincide_inference::{Confidence, Interval, Sampling, Sides, Statistic, Undefined};
pub use multinomial::Multinomial;
pub use replicates::{Replicates, acceleration};
pub use resample::{Bootstrap, ReplicatesError, stream};
