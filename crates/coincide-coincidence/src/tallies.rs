//! Ratings with the tallies that several coefficients share.

use std::sync::Arc;

use coincide_inference::{Sampling, Undefined};
use coincide_metrics::{Stop, Values};
use coincide_ratings::{Occasions, Ratings};
use once_cell::race::OnceBox;

use crate::rater_patterns::raters_of;
use crate::{Census, Patterns, RaterPatterns};

/// Ratings with their tallies, each made when first needed.
///
/// Cloning is cheap. Give clones to several coefficients, and the ratings are tallied once.
#[derive(Debug, Clone)]
pub struct Tallies(Arc<Shared>);

/// The cells take no lock: a thread of the pool that waits for its subtasks takes up other tasks, and
/// one of those might ask for the same cell.
#[derive(Debug)]
struct Shared {
    ratings: Ratings,
    stop: Stop,
    patterns: OnceBox<Patterns>,
    census: OnceBox<Census>,
    by_rater: OnceBox<Option<Arc<RaterPatterns>>>,
}

impl From<&Ratings> for Tallies {
    fn from(ratings: &Ratings) -> Self {
        Self::stopping(ratings, Stop::default())
    }
}

impl From<&Self> for Tallies {
    fn from(tallies: &Self) -> Self {
        tallies.clone()
    }
}

impl Tallies {
    /// Takes ratings whose slow fits, under set metrics or by REML, a caller can abandon.
    pub fn stopping(ratings: &Ratings, stop: Stop) -> Self {
        Self(Arc::new(Shared {
            ratings: ratings.clone(),
            stop,
            patterns: OnceBox::new(),
            census: OnceBox::new(),
            by_rater: OnceBox::new(),
        }))
    }

    /// Takes other ratings, such as a part of these, for work that stops with this.
    pub fn derived(&self, ratings: &Ratings) -> Self {
        Self::stopping(ratings, self.stop().clone())
    }

    /// Returns what tells slow fits to give up.
    pub fn stop(&self) -> &Stop {
        &self.0.stop
    }

    /// Returns the ratings.
    pub fn ratings(&self) -> &Ratings {
        &self.0.ratings
    }

    /// Returns how the ratings' units were sampled.
    pub fn sampling(&self) -> Sampling {
        let design = self.ratings().design();
        Sampling::new(design.units.len(), design.frequencies.clone(), design.clusters.clone())
    }

    /// Returns how the subjects were sampled. Without occasions, they are the units.
    ///
    /// # Errors
    /// If a subject's occasions differ in their cluster or frequency.
    pub fn sampling_of_subjects(&self) -> Result<Sampling, Undefined> {
        fn of_subjects<T: Copy + PartialEq>(
            occasions: &Occasions,
            of_unit: &[T],
        ) -> Result<Arc<[T]>, Undefined> {
            let shared = |subject: usize| {
                let units = occasions.units_of(subject);
                let first = of_unit[units[0] as usize];
                let is_shared = units.iter().all(|&unit| of_unit[unit as usize] == first);
                is_shared.then_some(first).ok_or(Undefined::SplitUnits)
            };
            (0..occasions.subject_count()).map(shared).collect()
        }
        let Some(occasions) = self.ratings().occasions() else { return Ok(self.sampling()) };
        let design = self.ratings().design();
        let frequencies = design.frequencies.as_deref().map(|all| of_subjects(occasions, all)).transpose()?;
        let clusters = design.clusters.as_deref().map(|all| of_subjects(occasions, all)).transpose()?;
        // By default each subject is a cluster of its own, and they count up.
        let clusters = clusters.filter(|clusters| !clusters.is_sorted_by(|a, b| a < b));
        Ok(Sampling::new(occasions.subject_count(), frequencies, clusters))
    }

    /// Returns the scale in the form that a metric is fitted to.
    pub fn values(&self) -> Values<'_> {
        let scale = self.ratings().scale();
        Values { labels: scale.labels(), numbers: scale.numbers(), sets: scale.sets() }
    }

    /// Returns the patterns of values, whoever gave them.
    pub fn patterns(&self) -> &Patterns {
        self.0.patterns.get_or_init(|| Box::new(Patterns::new(self.ratings())))
    }

    /// Counts the units and ratings.
    pub fn census(&self) -> Census {
        *self.0.census.get_or_init(|| Box::new(Census::of(self.patterns())))
    }

    /// Counts the raters who were assigned to a unit and gave no value.
    pub fn missing(&self) -> u64 {
        self.ratings().assignments() - self.census().ratings
    }

    /// Counts the raters with a rating in a unit of at least `size` ratings; `None` for counts.
    pub fn raters_in_units_of(&self, size: usize) -> Option<u64> {
        let ratings = self.ratings();
        ratings.rater_names()?;
        let counts = |&unit: &usize| ratings.raters_of(unit).len() >= size && ratings.frequency(unit) > 0;
        Some(raters_of(ratings, (0..ratings.unit_count()).filter(counts)).len() as u64)
    }

    /// Returns the patterns that keep the rater, unless the data are counts.
    pub fn by_rater(&self) -> Option<&Arc<RaterPatterns>> {
        self.0.by_rater.get_or_init(|| Box::new(RaterPatterns::new(self.ratings()).map(Arc::new))).as_ref()
    }
}
