//! The search for raters with a habit: who has been named, and what counts as sure.

use coincide_coincidence::Tallies;
use coincide_data::Ratings;
use coincide_inference::{EffectiveSample, Sampling};

use super::finding::{Finding, Habit};
use crate::raters;

/// The chance of naming any rater for one habit when none has it.
pub(crate) const FALSE_ALARM: f64 = 0.005;
/// The most raters named for one habit.
pub(super) const MOST_NAMED: usize = 3;
/// Among up to this many raters, one odd rater makes the rest look odd.
const FEW_RATERS: usize = 20;

pub(super) struct Search<'a> {
    pub ratings: &'a Ratings,
    sampling: Sampling,
    /// A rater who has been named no longer counts as a co-rater.
    pub is_named: Vec<bool>,
    pub findings: Vec<Finding>,
}

/// Takes a rater, a unit, and the unit's term in the mean that the rater's test is about.
pub(super) type AddTerm<'a> = &'a mut dyn FnMut(usize, usize, f64);

impl<'a> Search<'a> {
    pub fn new(ratings: &'a Ratings) -> Self {
        let sampling = Tallies::from(ratings).sampling();
        Self { ratings, sampling, is_named: vec![false; ratings.rater_count()], findings: Vec::new() }
    }

    pub fn raters(&self) -> std::ops::Range<usize> {
        0..self.is_named.len()
    }

    pub fn has_few_raters(&self) -> bool {
        self.is_named.len() <= FEW_RATERS
    }

    pub fn name(&self, rater: usize) -> String {
        raters::name(self.ratings, rater)
    }

    /// Returns the p-value below which one rater is named, by Bonferroni's rule over all.
    pub fn level(&self) -> f64 {
        FALSE_ALARM / self.is_named.len() as f64
    }

    /// Keeps the suspects whose p-value is small enough.
    ///
    /// `units` counts a rater's units. With clusters these say less, by the design effect of the terms that
    /// `list_terms` gives; that is worked out only for those who would be sure without clusters.
    pub fn sure_among(
        &self,
        mut suspects: Vec<usize>,
        units: impl Fn(usize) -> f64,
        p_value: impl Fn(usize, EffectiveSample) -> f64,
        list_terms: impl FnOnce(AddTerm<'_>),
    ) -> Vec<usize> {
        let is_sure = |rater, sample| p_value(rater, sample) < self.level();
        suspects
            .retain(|&rater| is_sure(rater, EffectiveSample { units: units(rater), df: units(rater) - 1.0 }));
        if suspects.is_empty() || !self.sampling.is_clustered() {
            return suspects;
        }
        let mut terms = vec![None; self.is_named.len()];
        for &rater in &suspects {
            terms[rater] = Some(Vec::new());
        }
        list_terms(&mut |rater, unit, term| {
            if let Some(terms) = &mut terms[rater] {
                terms.push((unit, term));
            }
        });
        suspects.retain(|&rater| {
            terms[rater].as_ref().is_some_and(|terms| is_sure(rater, self.sampling.effective_sample(terms)))
        });
        suspects
    }

    /// Names the first few raters, and counts the rest.
    pub fn report(&mut self, habits: Vec<(usize, Habit)>) {
        let unnamed = habits.len().saturating_sub(MOST_NAMED) as u64;
        for (place, (rater, habit)) in (1..).zip(habits) {
            self.is_named[rater] = true;
            if place <= MOST_NAMED {
                let more_raters = if place == MOST_NAMED { unnamed } else { 0 };
                self.findings.push(Finding::Rater { rater: self.name(rater), habit, more_raters });
            }
        }
    }
}

/// Bounds the chance that n terms from 0 to 1, each with the mean q, have a mean as far from it as p:
/// `exp(-n (p ln(p/q) + (1 - p) ln((1 - p)/(1 - q))))`.
pub(super) fn chernoff_bound(p: f64, q: f64, n: f64) -> f64 {
    let part = |p: f64, q: f64| if p > 0.0 { p * (p / q).ln() } else { 0.0 };
    (-n * (part(p, q) + part(1.0 - p, 1.0 - q))).exp()
}
