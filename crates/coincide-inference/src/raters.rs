//! Raters who are a sample of others like them.

use serde::{Deserialize, Serialize};

/// Whom an interval speaks of.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RaterSampling {
    /// These raters, on other units.
    #[default]
    Fixed,
    /// Other raters like them, on other units.
    Random,
}

/// What the sampling of the raters adds to a coefficient's variance.
///
/// With K raters, D_j the change in the coefficient without rater j, and d_ij that without their rating of unit i:
///
/// ```text
/// Vr = (K - 1)/K Σ (D_j - mean D)²
/// Vc = (K - 1)/K [Σ d_ij² - Σ over i of (Σ over j of d_ij)² / K]
/// ```
///
/// Vr is Gwet's (2008) jackknife over raters. Taking Vc from it is this project's construction.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RaterVariance {
    /// Vr.
    pub between_raters: f64,
    /// Vc: what Vr would be if the raters were all alike. The variance over units holds it already.
    pub by_chance: f64,
    /// The degrees of freedom: `(Σ n_j)² / Σ n_j² - 1`, for raters of n_j ratings.
    pub df: f64,
}

impl RaterVariance {
    /// For fixed raters, or an interval that allows for the raters by itself.
    pub const NONE: Self = Self { between_raters: 0.0, by_chance: 0.0, df: 1.0 };

    /// Returns `max(0, Vr - Vc)`.
    pub fn excess(self) -> f64 {
        (self.between_raters - self.by_chance).max(0.0)
    }
}
