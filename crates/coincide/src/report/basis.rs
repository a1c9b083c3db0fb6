//! The units that a figure rests on.

use coincide_analysis::Family;
use coincide_analysis::description::Description;
use coincide_analysis::estimate::Estimate;

use crate::words::grouped;

/// It displays as `8 of 12`.
#[derive(Clone, Copy)]
pub(super) struct Basis {
    pub used: u64,
    /// The units with a rating.
    pub rated: u64,
}

impl Basis {
    /// A kappa may count single ratings towards chance, but sees agreement only in the pairable units.
    pub fn of(row: &Estimate, data: &Description) -> Self {
        let is_kappa = row.coefficient.family() == Family::Kappa;
        Self {
            used: if is_kappa { row.units.min(data.pairable_units) } else { row.units },
            rated: row.units.saturating_add(row.left_out),
        }
    }

    pub fn is_partial(self) -> bool {
        self.used < self.rated
    }
}

impl std::fmt::Display for Basis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}", grouped(self.used), grouped(self.rated))
    }
}
