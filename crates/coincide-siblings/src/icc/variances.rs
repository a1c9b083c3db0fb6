//! Variance components, and the shares of them that are intraclass correlations.

use super::form::{Definition, Model};

/// Keeps rounding from adding a rater to an exact answer.
const ROUNDING: f64 = 1e-9;

/// The variances of `score = mean + unit + rater + interaction + residual`. A model that cannot tell one from
/// the residual holds it there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Variances {
    /// u, of the units' true scores.
    pub units: f64,
    /// r, of the raters' offsets.
    pub raters: f64,
    /// i, of what a rater's repeats on one unit share besides.
    pub interaction: f64,
    /// e, of the rest.
    pub residual: f64,
}

/// The mean of a unit's scores from some raters, who each give some.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MeanOf {
    /// The raters, at least one.
    pub raters: u32,
    /// The scores from each, at least one.
    pub repeats: u32,
}

impl MeanOf {
    /// A single score.
    pub const ONE: Self = Self { raters: 1, repeats: 1 };

    /// Returns each variance's weight in its error: `(r + i)/K + e/(K M)` for K raters and M repeats.
    pub(crate) fn error(self) -> Variances {
        let per_rater = 1.0 / f64::from(self.raters);
        Variances {
            units: 0.0,
            raters: per_rater,
            interaction: per_rater,
            residual: per_rater / f64::from(self.repeats),
        }
    }
}

impl Variances {
    pub(crate) const ZERO: Self = Self { units: 0.0, raters: 0.0, interaction: 0.0, residual: 0.0 };
    #[cfg(feature = "reml")]
    const ONES: Self = Self { units: 1.0, raters: 1.0, interaction: 1.0, residual: 1.0 };

    /// Returns the shares of a single score whose reliability is `icc`, with all error in the residual.
    pub fn of_reliability(icc: f64) -> Self {
        Self { units: icc, residual: 1.0 - icc, ..Self::ZERO }
    }

    /// Returns the fewest raters whose mean, of `repeats` scores from each, has the `wanted` reliability. With
    /// one score each, this is the Spearman-Brown formula. There is none if the units do not vary.
    pub fn raters_needed(self, wanted: f64, repeats: u32) -> Option<u64> {
        let error_of_one = self.weighted_by(MeanOf { raters: 1, repeats }.error());
        let raters = wanted / (1.0 - wanted) * error_of_one / self.units;
        (self.units > 0.0).then(|| (raters - ROUNDING).ceil().max(1.0) as u64)
    }

    pub(crate) fn weighted_by(self, weights: Self) -> f64 {
        weights.units * self.units
            + weights.raters * self.raters
            + weights.interaction * self.interaction
            + weights.residual * self.residual
    }
}

/// An intraclass correlation, as the weight of each variance above and below the line.
#[derive(Debug, Clone, Copy)]
pub(super) struct Share {
    pub numerator: Variances,
    pub denominator: Variances,
}

impl Share {
    /// `(u + r + i) / (u + r + i + e)`: the correlation of one rater's repeats.
    #[cfg(feature = "reml")]
    pub const INTRA_RATER: Self =
        Self { numerator: Variances { residual: 0.0, ..Variances::ONES }, denominator: Variances::ONES };

    /// `u / (u + error)`.
    pub fn of_units(error: Variances) -> Self {
        Self {
            numerator: Variances { units: 1.0, ..Variances::ZERO },
            denominator: Variances { units: 1.0, ..error },
        }
    }

    /// The reliability of a mean of some raters' scores. Only absolute agreement counts their offsets.
    pub fn of_model(model: Model, raters: f64) -> Self {
        let weight = 1.0 / raters;
        let offsets = if model == Model::TwoWay(Definition::Agreement) { weight } else { 0.0 };
        Self::of_units(Variances { units: 0.0, raters: offsets, interaction: weight, residual: weight })
    }
}
