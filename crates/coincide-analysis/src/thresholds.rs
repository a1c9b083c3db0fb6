//! Krippendorff's (2004) thresholds for alpha.

/// From here, data support tentative conclusions.
pub const TENTATIVE: f64 = 0.667;
/// From here, data are reliable.
pub const RELIABLE: f64 = 0.8;
