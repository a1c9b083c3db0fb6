//! Seeded ratings from stated designs, and how the coefficients behave on them.

mod ratings;
mod sweep;

pub use ratings::{Simulated, simulate};
pub use sweep::{Swept, sweep};
