//! The form that every kappa has.

use coincide_inference::smoothed::Fall;
use coincide_inference::{Undefined, unit_count, weighted_mean};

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

    /// Returns how far the coefficient is too high because D_e is, by the jackknife's estimate of that bias.
    /// A small sample shows too little diversity, and weights magnify what that does to Gwet's D_e.
    pub fn bias_through_chance(self, frequencies: &[u64], without: &[Self]) -> f64 {
        /// Very few units could take the corrected D_e to zero.
        const LEAST_LEFT: f64 = 0.5;
        let n = unit_count(frequencies);
        let excess =
            (n - 1.0) * weighted_mean(frequencies, |pattern| without[pattern].expected - self.expected);
        let corrected = (self.expected - excess.max(0.0)).max(LEAST_LEFT * self.expected);
        self.observed / corrected - self.observed / self.expected
    }

    /// Returns the smoothed jackknife's x and t for n units, given D_o and D_e without one of each
    /// pattern. O is n D_o and E is n D_e, so each falls by `n D - (n - 1) D_without`.
    pub fn falls(self, n: f64, without: &[Self]) -> Vec<Fall> {
        let fall = |whole: f64, rest: f64| (rest / n + (whole - rest)) / self.expected;
        let of_pattern = |rest: &Self| Fall {
            observed: fall(self.observed, rest.observed),
            expected: fall(self.expected, rest.expected.max(0.0)),
        };
        without.iter().map(of_pattern).collect()
    }
}
