//! The jackknife of a difference between estimates whose units may be the same, apart, or both.

use once_cell::race::OnceBox;

use coincide_inference::{Difference, Method, SamplingUnits, jackknife::shifts};
use foldhash::HashMap;

use crate::catalogue::{Choice, Fits};
use crate::{Coefficient, Confidence, Result, Undefined};

type Defined<T> = std::result::Result<T, Undefined>;

/// A model too slow to refit without each unit is refitted without each of this many groups of them.
const GROUPS: u32 = 40;
/// By its skew alone, a default interval's lower arm implies up to about this many times the variance.
const USUAL_EXCESS: f64 = 2.0;

/// One of the estimates compared.
pub(super) struct Side<'a> {
    pub fits: &'a Fits<'a>,
    pub choice: Choice,
    pub estimate: Defined<f64>,
    coefficient: Defined<Box<dyn Coefficient>>,
    /// How far the estimate moves without one unit of each pattern.
    shifts: OnceBox<Defined<Vec<f64>>>,
    unseen: OnceBox<f64>,
}

/// What is deleted at one time: its number, how far the estimate moves, and how many are alike.
type Deletion = (u32, f64, u64);

impl<'a> Side<'a> {
    pub fn new(fits: &'a Fits<'a>, choice: Choice) -> Result<Self> {
        let coefficient = fits.build(choice)?;
        let estimate =
            coefficient.as_ref().map_err(|why| *why).and_then(|coefficient| coefficient.estimate());
        Ok(Self { fits, choice, estimate, coefficient, shifts: OnceBox::new(), unseen: OnceBox::new() })
    }

    fn coefficient(&self) -> Defined<&dyn Coefficient> {
        self.coefficient.as_deref().map_err(|why| *why)
    }

    fn shifts(&self) -> Defined<&[f64]> {
        cached(&self.shifts, || shifts(self.coefficient()?)).as_deref().map_err(|why| *why)
    }

    /// Returns the variance that the jackknife misses in the higher of two estimates, if its sample
    /// happened to hold few disagreements or none. The default interval allows for that.
    fn unseen(&self) -> f64 {
        *cached(&self.unseen, || {
            let excess = || {
                let coefficient = self
                    .coefficient()
                    .ok()
                    .filter(|c| matches!(c.method(), Method::SmoothedJackknife | Method::Wilson))?;

                let implied = (self.estimate.ok()?
                    - coefficient.interval(Confidence::default(), None).ok()?.lower)
                    / 2.0;
                Some(implied.powi(2) - USUAL_EXCESS * coefficient.standard_error().ok()?.powi(2))
            };
            excess().filter(|excess| excess.is_finite()).map_or(0.0, |excess| excess.max(0.0))
        })
    }

    /// Lists the units that the coefficient uses, with their patterns and frequencies.
    fn used(&self) -> Defined<impl Iterator<Item = (usize, usize, u64)> + Clone> {
        let (coefficient, ratings) = (self.coefficient()?, self.fits.ratings());
        let units = (0..ratings.unit_count())
            .map(move |unit| (unit, coefficient.pattern_of(unit), ratings.frequency(unit)));
        Ok(units
            .filter(move |&(_, pattern, frequency)| frequency > 0 && coefficient.frequencies()[pattern] > 0))
    }

    /// Deletes each unit, which `ids` numbers.
    fn by_unit(&self, ids: &[u32]) -> Defined<Vec<Deletion>> {
        let shifts = self.shifts()?;
        Ok(self.used()?.map(|(unit, pattern, frequency)| (ids[unit], shifts[pattern], frequency)).collect())
    }

    /// Deletes each cluster, whose number `cluster_of` gives for a unit.
    fn by_cluster(&self, cluster_of: impl Fn(usize) -> u32) -> Defined<Vec<Deletion>> {
        let coefficient = self.coefficient()?;
        let units = coefficient.sampling().in_clusters(cluster_of).units_of(coefficient)?;
        let SamplingUnits::Clusters(clusters) = &units else { return Err(Undefined::MethodNotApplicable) };
        let ids = clusters.ids().to_vec();
        let shifts = shifts(&units.apply(coefficient)?)?;
        Ok(ids.into_iter().zip(shifts).map(|(id, shift)| (id, shift, 1)).collect())
    }
}

/// Numbers the units of both sides, so that a unit which they share has one number.
fn match_units(a: &Side<'_>, b: &Side<'_>) -> [Vec<u32>; 2] {
    let (first, second) = (a.fits.ratings(), b.fits.ratings());
    let own: Vec<u32> = (0..first.unit_count() as u32).collect();
    if a.fits.variable.group == b.fits.variable.group && first.unit_count() == second.unit_count() {
        return [own.clone(), own];
    }
    // A row that stands for several units is a tally, and says nothing of which units they were.
    let named = |ratings: &'_ crate::Ratings, unit: usize| {
        ratings.frequency(unit) == 1 && !ratings.unit_names().keys(unit).is_empty()
    };
    let known: HashMap<Vec<&str>, u32> = (0..own.len())
        .filter(|&unit| named(first, unit))
        .map(|unit| (first.unit_names().keys(unit), unit as u32))
        .collect();
    let number = |unit: usize| {
        let shared = known.get(&second.unit_names().keys(unit)).filter(|_| named(second, unit));
        shared.copied().unwrap_or((own.len() + unit) as u32)
    };
    let others = (0..second.unit_count()).map(number).collect();
    [own, others]
}

/// Returns `a - b` with its variance, and the number of units that both use.
pub(super) fn difference(a: &Side<'_>, b: &Side<'_>) -> Defined<(Difference, u64)> {
    let (estimate, ids) = (a.estimate? - b.estimate?, match_units(a, b));
    let mut in_a = vec![false; ids[0].len()];
    a.used()?.for_each(|unit| in_a[unit.0] = true);
    let shared =
        b.used()?.filter(|unit| in_a.get(ids[1][unit.0] as usize) == Some(&true)).map(|unit| unit.2).sum();

    let clustered = a.fits.ratings().clusters().zip(b.fits.ratings().clusters());
    let numbers = clustered.map_or([&ids[0][..], &ids[1]], |(first, second)| [first, second]);
    let exact = |side: &Side<'_>, ids: &[u32]| {
        if clustered.is_some() { side.by_cluster(|unit| ids[unit]) } else { side.by_unit(ids) }
    };
    let (first, second) = match (exact(a, numbers[0]), exact(b, numbers[1])) {
        (Err(Undefined::TooLarge), _) | (_, Err(Undefined::TooLarge)) => {
            // Dealing out rows that stand for many units would make the groups anything but alike.
            if a.used()?.chain(b.used()?).any(|unit| unit.2 > 1) {
                return Err(Undefined::TooLarge);
            }
            (a.by_cluster(|unit| numbers[0][unit] % GROUPS)?, b.by_cluster(|unit| numbers[1][unit] % GROUPS)?)
        }
        (first, second) => (first?, second?),
    };

    let mut moves: Vec<(Deletion, u8)> = first.into_iter().map(|deletion| (deletion, 1)).collect();
    moves.extend(second.into_iter().map(|(id, shift, frequency)| ((id, -shift, frequency), 2)));
    moves.sort_by_key(|entry| entry.0.0);
    // Within one group all units are one sample. Across groups, those of either alone and of both are three.
    let one_sample = a.fits.variable.group == b.fits.variable.group;
    let mut samples: [Vec<(f64, f64)>; 3] = Default::default();
    for same in moves.chunk_by(|a, b| a.0.0 == b.0.0) {
        let sample = if one_sample { 3 } else { same.iter().map(|entry| entry.1).sum() };
        samples[usize::from(sample) - 1].push((same.iter().map(|entry| entry.0.1).sum(), same[0].0.2 as f64));
    }
    let add = |difference: Difference, sample: Vec<(f64, f64)>| {
        let units = sample.iter().map(|entry| entry.1).sum();
        difference.with_sample(sample, units)
    };
    let unseen = if std::ptr::eq(a.fits, b.fits) {
        0.0
    } else if estimate > 0.0 {
        a.unseen()
    } else {
        b.unseen()
    };
    Ok((
        samples.into_iter().fold(Difference::new(estimate), add).allowing_for_bias().with_variance(unseen),
        shared,
    ))
}

fn cached<T>(cell: &OnceBox<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get_or_init(|| Box::new(compute()))
}
