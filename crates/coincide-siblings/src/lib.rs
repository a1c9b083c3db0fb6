//! The coefficients that are compared with Krippendorff's alpha: percent agreement, the kappa
//! family, Kendall's W, the intraclass correlations, and Lin's concordance. Beside them stand the measures of
//! error in the scores' own units: [`BlandAltman`], [`Repeatability`] and `Components`.
//!
//! Each coefficient is a [`Coefficient`]: a function of frequency-weighted units with a default interval. This
//! crate reads no file and draws no random number. The feature `reml` adds intraclass correlations
//! for data with gaps, and variance components.

mod agreement;
mod bland_altman;
mod cells;
mod complete;
mod concordance;
mod design_effect;
mod icc;
mod kappa;
mod kendall;
mod light;
mod mean_square;
mod measured;
mod rare_events;
mod repeatability;
mod scaling;
mod unfit;
mod variance_limits;

pub use agreement::PercentAgreement;
pub use bland_altman::BlandAltman;
pub use cells::{Cell, Cells};
pub use coincide_coincidence::Tallies;
pub use coincide_inference::{
    Coefficient, Confidence, Interval, RaterSampling, Sampling, Statistic, Undefined,
};
pub use coincide_ratings::Ratings;
pub use concordance::Concordance;
pub use icc::{Anova, Definition, Icc, IccForm, MeanOf, Measure, Model, Variances};
#[cfg(feature = "reml")]
pub use icc::{Components, Reml, Source};
pub use kappa::{Kappa, Weights};
pub use kendall::{KendallW, Ties};
pub use light::Light;
pub use measured::{Limits, Measured, Z_95};
pub use repeatability::Repeatability;
pub use unfit::Unfit;
