//! Tallies of ratings: unit patterns, marginals and the coincidence matrix.
//!
//! This crate counts, and knows no coefficient. Identical units collapse into patterns with
//! frequencies, so that a million units of 5 ratings in 5 categories are 252 patterns. Nothing here
//! builds a category-by-category matrix unless it is asked for.

mod census;
mod coincidences;
mod collapse;
mod cross_table;
mod patterns;
mod rater_patterns;

use std::sync::{Arc, OnceLock};

use coincide_metrics::Values;
use coincide_ratings::Ratings;

pub use census::Census;
pub use coincidences::{MATRIX_VALUES, TooLarge};
pub use cross_table::CrossTable;
pub use patterns::Patterns;
pub use rater_patterns::RaterPatterns;

/// Ratings with their tallies, each made when first needed.
///
/// Cloning is cheap. Give clones to several coefficients, and the ratings are tallied once.
#[derive(Debug, Clone)]
pub struct Tallies(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    ratings: Ratings,
    patterns: OnceLock<Patterns>,
    by_rater: OnceLock<Option<Arc<RaterPatterns>>>,
}

impl From<&Ratings> for Tallies {
    fn from(ratings: &Ratings) -> Self {
        Self(Arc::new(Shared {
            ratings: ratings.clone(),
            patterns: OnceLock::new(),
            by_rater: OnceLock::new(),
        }))
    }
}

impl From<&Self> for Tallies {
    fn from(tallies: &Self) -> Self {
        tallies.clone()
    }
}

/// Fills a cell without holding its lock while computing. A thread of the pool that waits for its
/// subtasks takes up other tasks, and one of those might ask for the same cell.
pub fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value)
    })
}

impl Tallies {
    /// Returns the ratings.
    pub fn ratings(&self) -> &Ratings {
        &self.0.ratings
    }

    /// Returns the scale in the form that a metric is fitted to.
    pub fn values(&self) -> Values<'_> {
        let scale = self.ratings().scale();
        Values { labels: scale.labels(), numbers: scale.numbers(), sets: scale.sets() }
    }

    /// Returns the patterns of values, whoever gave them.
    pub fn patterns(&self) -> &Patterns {
        cached(&self.0.patterns, || Patterns::new(self.ratings()))
    }

    /// Returns the patterns that keep the rater, unless the data are counts.
    pub fn by_rater(&self) -> Option<&Arc<RaterPatterns>> {
        cached(&self.0.by_rater, || RaterPatterns::new(self.ratings()).map(Arc::new)).as_ref()
    }
}
