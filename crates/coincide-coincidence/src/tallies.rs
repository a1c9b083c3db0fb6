//! Ratings with the tallies that several coefficients share.

use std::sync::Arc;

use coincide_inference::Sampling;
use coincide_metrics::Values;
use coincide_ratings::Ratings;
use once_cell::race::OnceBox;

use crate::{Patterns, RaterPatterns};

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
    patterns: OnceBox<Patterns>,
    by_rater: OnceBox<Option<Arc<RaterPatterns>>>,
}

impl From<&Ratings> for Tallies {
    fn from(ratings: &Ratings) -> Self {
        Self(Arc::new(Shared {
            ratings: ratings.clone(),
            patterns: OnceBox::new(),
            by_rater: OnceBox::new(),
        }))
    }
}

impl From<&Self> for Tallies {
    fn from(tallies: &Self) -> Self {
        tallies.clone()
    }
}

impl Tallies {
    /// Returns the ratings.
    pub fn ratings(&self) -> &Ratings {
        &self.0.ratings
    }

    /// Returns how the ratings' units were sampled.
    pub fn sampling(&self) -> Sampling {
        let design = self.ratings().design();
        Sampling::new(design.units.len(), design.frequencies.clone(), design.clusters.clone())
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

    /// Returns the patterns that keep the rater, unless the data are counts.
    pub fn by_rater(&self) -> Option<&Arc<RaterPatterns>> {
        self.0.by_rater.get_or_init(|| Box::new(RaterPatterns::new(self.ratings()).map(Arc::new))).as_ref()
    }
}
