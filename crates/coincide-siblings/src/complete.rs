//! The units that every rater rated, for the coefficients that can use no others.

use std::sync::Arc;

use coincide_coincidence::{RaterPatterns, Tallies};
use coincide_inference::{Sample, Sampling, Undefined};
use coincide_ratings::Ratings;

/// The complete units, with their observed frequencies or a resample's. Cloning is cheap.
#[derive(Debug, Clone)]
pub(crate) struct Complete {
    tallies: Tallies,
    patterns: Arc<RaterPatterns>,
    resampled: Option<Arc<[u64]>>,
    units: u64,
}

impl Complete {
    pub fn new(tallies: &Tallies) -> Result<Self, Undefined> {
        let patterns = tallies.by_rater().ok_or(Undefined::NeedsRaterIdentity)?;
        let units = patterns.complete().iter().sum();
        if units > 0 {
            Ok(Self { tallies: tallies.clone(), patterns: patterns.clone(), resampled: None, units })
        } else if tallies.census().pairable_units > 0 {
            Err(Undefined::NoCompleteUnits)
        } else {
            Err(Undefined::NoPairableUnits)
        }
    }

    /// Insists on exactly two raters.
    pub fn pair(tallies: &Tallies) -> Result<Self, Undefined> {
        match tallies.by_rater() {
            Some(patterns) if patterns.active().len() > 2 => Err(Undefined::NeedsTwoRaters),
            _ => Self::new(tallies),
        }
    }

    pub fn resampled(&self, frequencies: &[u64]) -> Self {
        Self { resampled: Some(frequencies.into()), units: frequencies.iter().sum(), ..self.clone() }
    }

    pub fn raters(&self) -> usize {
        self.patterns.active().len()
    }

    pub fn ratings(&self) -> &Ratings {
        self.patterns.ratings()
    }

    pub fn frequencies(&self) -> &[u64] {
        self.resampled.as_deref().unwrap_or(self.patterns.complete())
    }

    /// Returns a complete pattern's values, one for each rater.
    #[inline]
    pub fn values(&self, pattern: usize) -> &[u32] {
        self.patterns.unit(pattern).values
    }

    /// Returns the function from a complete pattern to its scores, one for each rater.
    pub fn scores<'a>(&'a self) -> impl Fn(usize) -> &'a [f64] + Copy + Sync {
        let scores = self.ratings().scores();
        let patterns = &*self.patterns;
        move |pattern| scores.map_or(&[][..], |scores| scores.of(patterns.example(pattern)))
    }

    pub fn pattern_of(&self, unit: usize) -> usize {
        self.patterns.pattern_of(unit)
    }

    pub fn sampling(&self) -> Sampling {
        self.tallies.sampling()
    }

    pub fn sample(&self) -> Sample {
        let units = self.units;
        let raters = self.raters() as u64;
        let left_out = self.tallies.census().rated_units().saturating_sub(units);
        Sample { units, raters: Some(raters), ratings: units * raters, left_out }
    }
}

/// Counts the units of `frequencies`, and every active rater.
pub(crate) fn sample_of(patterns: &RaterPatterns, frequencies: &[u64]) -> Sample {
    let mut sample = Sample { raters: Some(patterns.active().len() as u64), ..Sample::default() };
    for (pattern, (&used, &all)) in frequencies.iter().zip(patterns.frequencies()).enumerate() {
        let size = u64::from(patterns.sizes()[pattern]);
        sample.units += used;
        sample.ratings += used * size;
        sample.left_out += if size > 0 { all - used } else { 0 };
    }
    sample
}
