//! The sums that alpha is made of: `1 - D_o / D_e`.

use coincide_inference::Undefined;

/// If less than this share of P is left, it is rounding, and the remaining ratings do not vary.
const NEGLIGIBLE_SHARE: f64 = 1e-10;

/// The three sums that alpha is made of.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sums {
    /// N: the number of pairable ratings.
    pub ratings: f64,
    /// O = N D_o: the sum over the units of d, which is a unit's sum of δ over its pairs, divided by m - 1.
    pub observed: f64,
    /// P = N (N - 1) D_e: the sum of δ over all pairs of the N ratings.
    pub all_pairs: f64,
}

impl Sums {
    /// Returns E = N D_e.
    pub fn expected(self) -> f64 {
        self.all_pairs / (self.ratings - 1.0)
    }

    /// Takes sums that are left of `whole` after a subtraction, and drops its rounding from P.
    pub fn left_of(self, whole: Self) -> Self {
        if self.all_pairs < NEGLIGIBLE_SHARE * whole.all_pairs {
            Self { all_pairs: 0.0, ..self }
        } else {
            self
        }
    }

    /// Returns `1 - D_o / D_e`, in which the factors N cancel.
    pub fn alpha(self) -> Result<f64, Undefined> {
        if self.ratings == 0.0 {
            return Err(Undefined::NoPairableUnits);
        }
        // Every metric gives exactly 0 for ratings that are all alike.
        if self.all_pairs <= 0.0 {
            return Err(Undefined::NoVariation);
        }
        Ok(1.0 - self.observed / self.expected())
    }
}
