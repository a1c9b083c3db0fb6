//! The uncertainty of a change in alpha on the same units, and the limits of any difference.

use coincide_alpha::{Alpha, Sampling, Statistic};
use coincide_inference::Difference;

use crate::util::finite;
use crate::{Ci, Settings};

/// A jackknife that deletes each pairable unit, or cluster of them, from two alphas at once.
pub(crate) struct PairedJackknife {
    sampling: Sampling,
    count: f64,
}

impl PairedJackknife {
    pub fn new(alpha: &Alpha) -> Self {
        let sampling = alpha.sampling();
        let count = sampling.count(|unit| alpha.tallies().ratings().unit(unit).size() > 1);
        Self { sampling, count }
    }

    /// Takes a change, and how far it moves without each of some units.
    pub fn difference(&self, change: f64, shifts: impl Iterator<Item = (usize, f64)>) -> Difference {
        self.sampling.difference(change, shifts, self.count)
    }
}

/// The limits of a difference, as a result holds them.
#[derive(Default)]
pub(crate) struct DifferenceLimits {
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

impl DifferenceLimits {
    pub fn of(difference: &Difference, settings: &Settings) -> Self {
        if settings.methods == [Ci::None] {
            return Self::default();
        }
        let Ok(interval) = difference.interval(settings.confidence) else { return Self::default() };
        Self { lower: finite(interval.lower), upper: finite(interval.upper) }
    }
}
