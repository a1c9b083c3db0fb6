//! The form that every kappa has.

use coincide_inference::Undefined;
use coincide_inference::smoothed::Falls;

/// The complements of the observed and the chance agreement. Small ones keep their digits this way.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Disagreement {
    /// `D_o = 1 - p_a`.
    pub observed: f64,
    /// `D_e = 1 - p_e`.
    pub expected: f64,
}

impl Disagreement {
    /// Returns `(p_a - p_e) / (1 - p_e)`, which is `1 - D_o / D_e`.
    pub fn kappa(self) -> Result<f64, Undefined> {
        if self.expected > 0.0 {
            Ok(1.0 - self.observed / self.expected)
        } else {
            Err(Undefined::NoVariation)
        }
    }

    /// Returns the smoothed jackknife's x and t for n units, given D_o and D_e without one of each
    /// pattern. O is n D_o and E is n D_e, so each falls by `n D - (n - 1) D_without`.
    pub fn falls(self, n: f64, without: &[Self]) -> Falls {
        let fall = |whole: f64, rest: f64| (rest / n + (whole - rest)) / self.expected;
        Falls {
            observed: without.iter().map(|rest| fall(self.observed, rest.observed)).collect(),
            expected: without.iter().map(|rest| fall(self.expected, rest.expected.max(0.0))).collect(),
        }
    }
}
