//! The jackknife of a difference between estimates whose units may be the same, apart, or both.
//!
//! Deleting unit or cluster i moves the difference by `d_i = (a's shift) - (b's shift)`, where a side that
//! does not use it stays. Within one group, all units are one sample. Across groups there are three: the
//! units of a alone, of b alone, and of both. Then
//!
//! ```text
//! variance = Σ over samples of (n - 1)/n Σ (d_i - mean d)²  +  bias²  +  the higher side's unseen variance
//! bias     = Σ over samples of (n - 1) mean d
//! ```

use coincide_inference::{Difference, Undefined};

use super::dealing::Groups;
use super::matching::UnitIds;
use super::side::{Deletion, Side};
use crate::Defined;

pub(super) struct Paired {
    /// `a - b`.
    pub difference: Difference,
    /// The units that both use.
    pub shared_units: u64,
    /// The correlation of the two estimates, if under half of the units or clusters are in both.
    pub correlation_if_separate: Option<f64>,
}

struct Deletions {
    of_a: Vec<Deletion>,
    of_b: Vec<Deletion>,
    /// Whether they are of groups of units.
    is_dealt: bool,
}

/// The deletions of each independent sample, with d as their shifts.
#[derive(Default)]
struct Samples {
    of_a_alone: Vec<Deletion>,
    of_b_alone: Vec<Deletion>,
    of_both: Vec<Deletion>,
    overlap: Overlap,
}

/// Sums over the deletions, of a's shift and b's.
#[derive(Default)]
struct Overlap {
    in_either: u64,
    in_both: u64,
    aa: f64,
    bb: f64,
    ab: f64,
}

impl Overlap {
    fn add(&mut self, a: Option<f64>, b: Option<f64>, copies: u64) {
        self.in_either += copies;
        if a.is_some() && b.is_some() {
            self.in_both += copies;
        }
        let a = a.unwrap_or(0.0);
        let b = b.unwrap_or(0.0);
        self.aa += copies as f64 * a * a;
        self.bb += copies as f64 * b * b;
        self.ab += copies as f64 * a * b;
    }

    fn correlation_if_separate(&self) -> Option<f64> {
        let correlation = if self.ab == 0.0 { 0.0 } else { self.ab / (self.aa * self.bb).sqrt() };
        (2 * self.in_both < self.in_either).then_some(correlation)
    }
}

/// Two coefficients of the same ratings lack the same disagreements, so neither has an unseen variance
/// against the other.
pub(super) fn difference(a: &Side<'_>, b: &Side<'_>, are_same_ratings: bool) -> Defined<Paired> {
    let estimate = a.estimate? - b.estimate?;
    let ids = UnitIds::new(a.fits.variable, b.fits.variable);
    let is_one_sample = a.fits.variable.group == b.fits.variable.group;
    let deletions = Deletions::new(a, b, &ids)?;
    let shared_units = shared_units(a, b, &ids)?;
    let is_dealt = deletions.is_dealt;
    let samples = Samples::of(deletions, is_one_sample);
    // A group of dealt units is in both sides, even if none of its units is.
    let correlation_if_separate = if are_same_ratings {
        None
    } else if is_dealt && shared_units == 0 && !a.fits.tallies.sampling().is_clustered() {
        Some(0.0)
    } else {
        samples.overlap.correlation_if_separate()
    };

    let mut difference = Difference::new(estimate);
    for sample in [samples.of_a_alone, samples.of_b_alone, samples.of_both] {
        let n = sample.iter().map(|deletion| deletion.copies as f64).sum();
        difference =
            difference.with_sample(sample.iter().map(|deletion| (deletion.shift, deletion.copies as f64)), n);
    }
    difference = difference.allowing_for_bias();
    if !are_same_ratings {
        let higher = if estimate > 0.0 { a } else { b };
        difference = difference.with_variance(higher.unseen_variance());
    }
    Ok(Paired { difference, shared_units, correlation_if_separate })
}

impl Deletions {
    fn new(a: &Side<'_>, b: &Side<'_>, ids: &UnitIds) -> Defined<Self> {
        let sampling_a = a.fits.tallies.sampling();
        let sampling_b = b.fits.tallies.sampling();
        if sampling_a.is_clustered() != sampling_b.is_clustered() {
            return Err(Undefined::MethodNotApplicable);
        }
        let of_a = a.deletions(&sampling_a, &ids.of_a);
        let of_b = b.deletions(&sampling_b, &ids.of_b);
        if !matches!(of_a, Err(Undefined::TooLarge)) && !matches!(of_b, Err(Undefined::TooLarge)) {
            return Ok(Self { of_a: of_a?, of_b: of_b?, is_dealt: false });
        }

        // Dealing out rows that stand for many units would make the groups anything but alike.
        if a.used_units()?.chain(b.used_units()?).any(|unit| unit.frequency > 1) {
            return Err(Undefined::TooLarge);
        }
        let groups = Groups::deal([(a.fits, &ids.of_a), (b.fits, &ids.of_b)]);
        let in_groups = |side: &Side<'_>, ids: &[u32]| side.deletions(&groups.sampling(side.fits, ids), ids);
        Ok(Self { of_a: in_groups(a, &ids.of_a)?, of_b: in_groups(b, &ids.of_b)?, is_dealt: true })
    }
}

impl Samples {
    /// Merges the two sides' deletions, which are in the order of their numbers.
    fn of(deletions: Deletions, is_one_sample: bool) -> Self {
        let mut samples = Self::default();
        let mut of_a = deletions.of_a.into_iter().peekable();
        let mut of_b = deletions.of_b.into_iter().peekable();
        while let Some(id) = of_a.peek().into_iter().chain(of_b.peek()).map(|deletion| deletion.id).min() {
            let in_a = of_a.next_if(|deletion| deletion.id == id);
            let in_b = of_b.next_if(|deletion| deletion.id == id);
            let sample = match (in_a, in_b) {
                (Some(_), None) if !is_one_sample => &mut samples.of_a_alone,
                (None, Some(_)) if !is_one_sample => &mut samples.of_b_alone,
                _ => &mut samples.of_both,
            };
            let Some(either) = in_a.or(in_b) else { break };
            let shift_a = in_a.map(|deletion| deletion.shift);
            let shift_b = in_b.map(|deletion| deletion.shift);
            sample.push(Deletion { shift: shift_a.unwrap_or(0.0) - shift_b.unwrap_or(0.0), ..either });
            samples.overlap.add(shift_a, shift_b, either.copies);
        }
        samples
    }
}

fn shared_units(a: &Side<'_>, b: &Side<'_>, ids: &UnitIds) -> Defined<u64> {
    let mut is_used_by_a = vec![false; ids.of_a.len()];
    for unit in a.used_units()? {
        is_used_by_a[unit.index] = true;
    }
    let shared =
        b.used_units()?.filter(|unit| is_used_by_a.get(ids.of_b[unit.index] as usize) == Some(&true));
    Ok(shared.map(|unit| unit.frequency).sum())
}
