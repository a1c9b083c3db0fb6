//! The coefficients that are compared with Krippendorff's alpha: percent agreement, the kappa
//! family, Kendall's W, the intraclass correlations, and Lin's concordance.
//!
//! Each is a [`Coefficient`]: a function of frequency-weighted units with a default interval. This
//! crate reads no file and draws no random number. The feature `reml` adds intraclass correlations
//! for data with gaps.

mod agreement;
mod complete;
mod concordance;
mod icc;
mod kappa;
mod kendall;
mod light;
mod rare_events;
mod scaling;
mod unfit;

pub use agreement::PercentAgreement;
pub use coincide_coincidence::Tallies;
pub use coincide_inference::{
    Coefficient, Confidence, Interval, RaterSampling, Sampling, Statistic, Undefined,
};
pub use coincide_ratings::Ratings;
pub use concordance::Concordance;
#[cfg(feature = "reml")]
pub use icc::Reml;
pub use icc::{Anova, Definition, Icc, IccForm, Measure, Model};
pub use kappa::{Kappa, Weights};
pub use kendall::{KendallW, Ties};
pub use light::Light;
pub use unfit::Unfit;
