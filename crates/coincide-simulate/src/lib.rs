//! Seeded ratings from stated designs, how the coefficients behave on them, and how many units a study needs.
//!
//! Results are typed numbers. This crate writes no sentence about them and renders nothing; the crate
//! `coincide` does, and is the one to depend on.

mod design;
mod error;
mod generator;
mod latent;
mod parameter;
mod plan;
mod sweep;

pub use design::{Design, Kind, Noise};
pub use error::{Conflict, Error, Range, Result};
pub use generator::Generator;
pub use parameter::{Parameter, Sweep};
pub use plan::{Basis, Goal, Planned, plan};
pub use sweep::{Behaviour, sweep};
