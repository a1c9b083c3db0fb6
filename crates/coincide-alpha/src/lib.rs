//! Krippendorff's alpha, with its confidence interval and its audit.
//!
//! This crate reads no file and prints nothing. It re-exports what its interface needs.
//!
//! ```
//! use coincide_alpha::{Alpha, Coefficient, Confidence, Metric, Ratings, Statistic};
//!
//! let ratings = Ratings::from_rows([[1, 2, 1], [4, 5, 4], [5, 6, 6], [7, 7, 6], [2, 1, 2]])?;
//! let alpha = Alpha::new(&ratings, Metric::Interval)?;
//! assert!((alpha.estimate()? - 0.9342105).abs() < 1e-7);
//! assert!(alpha.interval(Confidence::default(), None)?.contains(0.9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alpha;
mod audit;
mod definition;
mod fit;
mod influence;
mod pair_bootstrap;
mod raters;
mod rating_deletion;
mod rating_sizes;
mod subsets;
mod sums;
mod unit_moments;

pub use alpha::Alpha;
pub use audit::{CategoryAudit, Disagreement, UnitAudit};
pub use coincide_coincidence::{Tallies, TooLarge};
pub use coincide_inference::{
    Coefficient, Confidence, Interval, RaterSampling, Sampling, Sides, Statistic, Undefined,
};
pub use coincide_metrics::{Custom, Metric, MetricError};
pub use coincide_ratings::{Builder, Ratings, Scale};
pub use raters::{Edit, Edited};
