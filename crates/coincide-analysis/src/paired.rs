//! The uncertainty of a change in alpha on the same units, and the limits of any difference.

use coincide_alpha::{Alpha, Sampling, Statistic};
use coincide_inference::{Difference, Interval, unit_count};

use crate::util::finite;
use crate::{Ci, Defined, Settings};

/// A jackknife that deletes each pairable unit, or cluster of them, from two alphas at once.
pub(crate) struct PairedJackknife {
    sampling: Sampling,
    units: f64,
    /// Each cluster with its pairable units, in order; empty without clusters.
    cluster_sizes: Vec<(u32, f64)>,
    slip: f64,
}

impl PairedJackknife {
    pub fn new(alpha: &Alpha) -> Self {
        let sampling = alpha.sampling();
        let units = unit_count(alpha.frequencies());
        let mut slip = alpha.cost_of_guess();
        let mut cluster_sizes = Vec::new();
        if sampling.is_clustered() {
            let ratings = alpha.tallies().ratings();
            let is_pairable = |&unit: &usize| ratings.unit(unit).size() > 1 && ratings.frequency(unit) > 0;
            cluster_sizes = sampling
                .cluster_totals((0..ratings.unit_count()).filter(is_pairable).map(|unit| (unit, 1.0)));
            slip *= design_effect(alpha).unwrap_or(1.0).min(units / cluster_sizes.len() as f64).max(1.0);
        }
        Self { sampling, units, cluster_sizes, slip }
    }

    /// Returns what one wrong guess costs alpha, times the design effect. The plain jackknife allows for none.
    pub fn slip(&self, settings: &Settings) -> f64 {
        if settings.methods == [Ci::Jackknife] { 0.0 } else { self.slip }
    }

    /// Takes a change, and how far it moves without each of some units.
    pub fn difference(&self, change: f64, shifts: impl Iterator<Item = (usize, f64)>) -> Difference {
        let difference = Difference::new(change);
        if !self.sampling.is_clustered() {
            let shifts = shifts.map(|(unit, shift)| (shift, self.sampling.frequency(unit) as f64));
            return difference.with_sample(shifts, self.units);
        }
        // Without a cluster, the rest weigh more than they do without one of its units.
        let of_cluster = |(cluster, summed): (u32, f64)| {
            let found = self.cluster_sizes.binary_search_by_key(&cluster, |&(id, _)| id);
            let size = found.map_or(0.0, |index| self.cluster_sizes[index].1);
            (summed * (self.units - 1.0) / (self.units - size).max(1.0), 1.0)
        };
        let shifts = self.sampling.cluster_totals(shifts).into_iter().map(of_cluster);
        difference.with_sample(shifts, self.cluster_sizes.len() as f64)
    }
}

fn design_effect(alpha: &Alpha) -> Defined<f64> {
    Ok((alpha.standard_error()? / alpha.independent_standard_error()?).powi(2))
}

/// The limits of a difference, as a result holds them.
#[derive(Default)]
pub(crate) struct DifferenceLimits {
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

impl DifferenceLimits {
    pub fn of(interval: Defined<Interval>, settings: &Settings) -> Self {
        match interval {
            Ok(interval) if settings.methods != [Ci::None] => {
                Self { lower: finite(interval.lower), upper: finite(interval.upper) }
            }
            _ => Self::default(),
        }
    }
}
