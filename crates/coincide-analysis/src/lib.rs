//! The analyses of rated variables: which coefficients suit them, their estimates, and what the data show.
//!
//! Results are typed numbers and names. This crate writes no sentence about them, knows no option by its
//! name, and renders nothing; the crate `coincide` does those, and is the one to depend on.
//!
//! Each analysis starts from the [`Fits`] of one variable, under checked [`Settings`].

pub mod audit;
mod build;
mod catalogue;
pub mod chapter;
pub mod choices;
pub mod compare;
pub mod description;
pub mod diagnose;
mod error;
pub mod estimate;
pub mod figures;
pub mod findings;
mod fits;
mod granularity;
pub mod headline;
pub mod judge;
mod keyword;
pub mod matrix;
pub mod measure;
mod paired;
mod raters;
mod settings;
mod tables;
pub mod thresholds;
mod util;

pub use catalogue::{Choice, CoefficientName, Family, Variant, Variants};
pub use error::{Defined, Error, Result};
pub use fits::Fits;
pub use settings::{Ci, Progress, Settings};
pub use tables::{AlphaTable, DiagnoseTable, Tables};
