//! Difference functions, fitted to plain slices of values and marginals.
//!
//! This crate knows no unit, rater or coefficient. A [`Metric`] says how far apart two values are;
//! [`Metric::fit`] turns it into [`Distances`], which add up the distances between all pairs of
//! ratings in linear time.
//!
//! ```
//! use coincide_metrics::{Metric, Values};
//!
//! let marginals = [2.0, 1.0];
//! let distances = Metric::Ratio.fit(Values::numbers(&[1.0, 3.0]), &marginals)?;
//! assert_eq!(distances.between(0, 1), 0.25);
//! assert_eq!(distances.total(&marginals), 1.0);
//! # Ok::<(), coincide_metrics::MetricError>(())
//! ```

mod custom;
mod distances;
mod error;
mod metric;
mod overlaps;
mod quadrature;
mod ranks;
mod running_sums;
mod sets;
mod span;
mod stop;
mod subsets;
mod sums;
mod values;
mod variance;

pub use custom::Custom;
pub use distances::Distances;
pub use error::MetricError;
pub use metric::Metric;
pub use ranks::{mid_ranks, sums_above};
pub use span::Span;
pub use stop::Stop;
pub use values::Values;
