//! What every estimate is made of: result types, the [`Statistic`] trait, the [`Sampling`] of units,
//! tail areas, and the intervals that need no random numbers.
//!
//! This crate knows no coefficient and no rating. It sees a sample as a list of patterns with
//! frequencies, and a coefficient as a function of those frequencies.

pub mod blocks;
mod clusters;
mod coefficient;
mod confidence;
mod curve;
mod difference;
mod incomplete_beta;
pub mod intervals;
pub mod jackknife;
mod mean;
mod raters;
mod recovered;
mod sampled;
mod sampling;
pub mod smoothed;
mod statistic;
pub mod tails;
mod undefined;
mod weights;

pub use clusters::Clusters;
pub use coefficient::{Coefficient, Method, PairBatch, PairSample, Parts, Sample, Test};
pub use confidence::{Bounds, Confidence, ConfidenceError, Interval, Sides};
pub use curve::ConfidenceCurve;
pub use difference::{Difference, UnseenSlips};
pub use mean::SampleMean;
pub use raters::{RaterSampling, RaterVariance};
pub use recovered::{Estimated, RecoveredDifference};
pub use sampled::{Sampled, SamplingUnits};
pub use sampling::{EffectiveSample, Sampling};
pub use statistic::Statistic;
pub use undefined::Undefined;
pub use weights::{unit_count, weighted, weighted_mean};
