//! One of the estimates compared, and how it moves when a unit or a cluster is deleted.

use coincide_inference::{
    Coefficient, Confidence, ConfidenceCurve, Estimated, Method, Sampling, SamplingUnits, jackknife,
};
use once_cell::race::OnceBox;

use crate::{Choice, Defined, Fits, Result};

/// An arm of a 95% interval is about this many standard errors long.
const ERRORS_PER_ARM: f64 = 2.0;
/// By its skew alone, a default interval's lower arm implies up to about this many times the variance.
const USUAL_EXCESS: f64 = 2.0;

/// A unit that the coefficient uses.
#[derive(Clone, Copy)]
pub(super) struct UsedUnit {
    pub index: usize,
    pattern: usize,
    /// How many units it stands for.
    pub frequency: u64,
}

/// What is deleted at one time: a unit, or a cluster.
#[derive(Clone, Copy)]
pub(super) struct Deletion {
    /// Its number, which is the same on both sides if they share it.
    pub id: u32,
    /// How far the estimate moves without it.
    pub shift: f64,
    /// How many are alike.
    pub copies: u64,
}

pub(super) struct Side<'a> {
    pub fits: &'a Fits<'a>,
    pub choice: Choice,
    pub estimate: Defined<f64>,
    coefficient: Defined<Box<dyn Coefficient>>,
    /// How far the estimate moves without one unit of each pattern.
    shifts: OnceBox<Defined<Vec<f64>>>,
    curve: OnceBox<Defined<ConfidenceCurve>>,
    unseen_variance: OnceBox<f64>,
}

impl<'a> Side<'a> {
    pub fn new(fits: &'a Fits<'a>, choice: Choice) -> Result<Self> {
        let coefficient = fits.build(choice)?;
        let estimate =
            coefficient.as_ref().map_err(|why| *why).and_then(|coefficient| coefficient.estimate());
        Ok(Self {
            fits,
            choice,
            estimate,
            coefficient,
            shifts: OnceBox::new(),
            curve: OnceBox::new(),
            unseen_variance: OnceBox::new(),
        })
    }

    fn coefficient(&self) -> Defined<&dyn Coefficient> {
        self.coefficient.as_deref().map_err(|why| *why)
    }

    /// Returns the estimate with its default limits. Ones that spoke of other raters would hide every difference
    /// between these.
    pub fn estimated(&self) -> Defined<Estimated<'_>> {
        let coefficient = self.coefficient()?;
        let curve = self.curve.get_or_init(|| {
            Box::new(
                coefficient
                    .sampling()
                    .units_of(coefficient)
                    .and_then(|units| coefficient.curve_for_fixed_raters(&units)),
            )
        });
        Ok(Estimated { estimate: self.estimate?, curve: curve.as_ref().map_err(|why| *why)? })
    }

    pub fn used_units(&self) -> Defined<impl Iterator<Item = UsedUnit>> {
        let coefficient = self.coefficient()?;
        let ratings = self.fits.ratings();
        let unit = move |index| UsedUnit {
            index,
            pattern: coefficient.pattern_of(index),
            frequency: ratings.frequency(index),
        };
        let is_used =
            move |unit: &UsedUnit| unit.frequency > 0 && coefficient.frequencies()[unit.pattern] > 0;
        Ok((0..ratings.unit_count()).map(unit).filter(is_used))
    }

    /// Deletes each unit or cluster of a sampling in turn, in the order of their numbers.
    pub fn deletions(&self, sampling: &Sampling, unit_ids: &[u32]) -> Defined<Vec<Deletion>> {
        let coefficient = self.coefficient()?;
        let units = sampling.units_of(coefficient)?;
        if let SamplingUnits::Clusters(clusters) = &units {
            let shifts = jackknife::shifts(&units.apply(coefficient)?)?;
            return Ok(clusters
                .ids()
                .iter()
                .zip(shifts)
                .map(|(&id, shift)| Deletion { id, shift, copies: 1 })
                .collect());
        }
        let shifts = self
            .shifts
            .get_or_init(|| Box::new(jackknife::shifts(coefficient)))
            .as_ref()
            .map_err(|why| *why)?;
        let deletion = |unit: UsedUnit| Deletion {
            id: unit_ids[unit.index],
            shift: shifts[unit.pattern],
            copies: unit.frequency,
        };
        let mut deletions: Vec<Deletion> = self.used_units()?.map(deletion).collect();
        deletions.sort_by_key(|deletion| deletion.id);
        Ok(deletions)
    }

    /// Returns the variance that the jackknife misses in the higher of two estimates, if its sample
    /// happened to hold few disagreements or none. The default interval allows for that.
    pub fn unseen_variance(&self) -> f64 {
        *self.unseen_variance.get_or_init(|| {
            let excess = self.excess_of_default_interval().unwrap_or(0.0);
            Box::new(if excess.is_finite() { excess.max(0.0) } else { 0.0 })
        })
    }

    fn excess_of_default_interval(&self) -> Defined<f64> {
        let coefficient = self.coefficient()?;
        if !matches!(coefficient.method(), Method::SmoothedJackknife | Method::ModifiedWilson) {
            return Ok(0.0);
        }
        let lower_arm = self.estimate? - self.estimated()?.curve.at(Confidence::default())?.lower;
        Ok((lower_arm / ERRORS_PER_ARM).powi(2) - USUAL_EXCESS * coefficient.standard_error()?.powi(2))
    }
}
