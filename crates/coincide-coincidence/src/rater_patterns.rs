//! Patterns that keep who gave which value.

use coincide_inference::weighted;
use coincide_ratings::{Ratings, Unit};

use crate::collapse::{Collapsed, KEY_BITS, bits_for, is_continuous};

/// The distinct units of some ratings, raters included, with their frequencies.
#[derive(Debug)]
pub struct RaterPatterns {
    collapsed: Collapsed,
    sizes: Vec<u32>,
    /// The raters with a rating, ascending.
    active: Vec<u32>,
    complete: Vec<u64>,
}

impl RaterPatterns {
    pub(crate) fn new(ratings: &Ratings) -> Option<Self> {
        let raters = ratings.rater_names()?.len();
        let collapsed = collapse(ratings, raters);
        let sizes = collapsed.sizes();
        let occurring = weighted(&collapsed.frequencies).map(|(pattern, _)| collapsed.example(pattern));
        let active = raters_of(ratings, occurring);
        let full = active.len().max(2) as u32;
        let if_complete = |(&frequency, &size)| if size == full { frequency } else { 0 };
        let complete = collapsed.frequencies.iter().zip(&sizes).map(if_complete).collect();
        Some(Self { collapsed, sizes, active, complete })
    }

    /// Returns each pattern's number of ratings.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// Returns how many units show each pattern.
    pub fn frequencies(&self) -> &[u64] {
        &self.collapsed.frequencies
    }

    /// Returns the frequencies of the patterns in which every active rater, of at least two, gave a
    /// value. Their values are in the order of [`RaterPatterns::active`].
    pub fn complete(&self) -> &[u64] {
        &self.complete
    }

    /// Returns the raters who gave any rating, ascending.
    pub fn active(&self) -> &[u32] {
        &self.active
    }

    /// Returns the frequencies of the patterns that hold at least so many ratings.
    pub fn frequencies_of_at_least(&self, ratings: usize) -> Vec<u64> {
        let if_enough = |(&frequency, &size)| if (size as usize) < ratings { 0 } else { frequency };
        self.frequencies().iter().zip(&self.sizes).map(if_enough).collect()
    }

    /// Counts the ratings of each value, when the patterns have these frequencies.
    pub fn marginals(&self, frequencies: &[u64]) -> Vec<f64> {
        let mut marginals = vec![0.0; self.ratings().scale().len()];
        for (pattern, frequency) in weighted(frequencies) {
            for &value in self.unit(pattern).values {
                marginals[value as usize] += frequency;
            }
        }
        marginals
    }

    /// Returns the index of a unit that shows a pattern.
    #[inline]
    pub fn example(&self, pattern: usize) -> usize {
        self.collapsed.example(pattern)
    }

    /// Returns a pattern's ratings.
    #[inline]
    pub fn unit(&self, pattern: usize) -> Unit<'_> {
        self.ratings().unit(self.collapsed.example(pattern))
    }

    /// Returns the pattern that a unit shows.
    #[inline]
    pub fn pattern_of(&self, unit: usize) -> usize {
        self.collapsed.pattern_of(unit)
    }

    /// Returns the ratings that were tallied.
    pub fn ratings(&self) -> &Ratings {
        &self.collapsed.ratings
    }

    /// Returns equivalent ratings that list each pattern once, with its frequency. Clustered ratings
    /// are returned as they are, and so are ratings that this would not halve.
    pub fn condensed(&self) -> Ratings {
        if self.ratings().clusters().is_some() || 2 * self.frequencies().len() > self.ratings().unit_count() {
            return self.ratings().clone();
        }
        self.ratings().of_units(
            self.frequencies().iter().enumerate().map(|(pattern, &f)| (self.collapsed.example(pattern), f)),
        )
    }
}

/// Packs each unit into a key, in which each rater has a digit that is 0 without a rating.
fn collapse(ratings: &Ratings, raters: usize) -> Collapsed {
    if is_continuous(ratings) {
        return Collapsed::not(ratings);
    }
    let bits = bits_for(ratings.scale().len() as u64);
    if raters * bits > KEY_BITS {
        return Collapsed::not(ratings);
    }
    let places: Vec<u128> = (0..raters).map(|rater| 1 << (rater * bits)).collect();
    Collapsed::by(ratings, |unit| {
        let placed = unit.raters.iter().zip(unit.values);
        placed.map(|(&rater, &value)| u128::from(value + 1) * places[rater as usize]).sum()
    })
}

/// Lists those who rated one of some units, ascending.
pub(crate) fn raters_of(ratings: &Ratings, units: impl Iterator<Item = usize>) -> Vec<u32> {
    let raters = ratings.rater_count();
    let mut is_seen = vec![false; raters];
    let mut unseen = raters;
    for unit in units {
        for &rater in ratings.raters_of(unit) {
            unseen -= usize::from(!is_seen[rater as usize]);
            is_seen[rater as usize] = true;
        }
        if unseen == 0 {
            break;
        }
    }
    (0..raters as u32).filter(|&rater| is_seen[rater as usize]).collect()
}
