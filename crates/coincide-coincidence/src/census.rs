//! How many units and ratings there are, of each kind.

use crate::Tallies;
use crate::rater_patterns::raters_of;

/// The counts that account for every unit and every assigned rating.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Census {
    /// All units.
    pub units: u64,
    /// Units with two or more ratings.
    pub pairable_units: u64,
    /// Units with one rating.
    pub singleton_units: u64,
    /// Units with none.
    pub unrated_units: u64,
    /// All ratings.
    pub ratings: u64,
    /// The ratings of the pairable units.
    pub pairable_ratings: u64,
    /// The fewest ratings of a unit that has any.
    pub fewest_per_unit: u64,
    /// The most.
    pub most_per_unit: u64,
}

impl Census {
    /// Counts the units with a rating.
    pub fn rated_units(&self) -> u64 {
        self.units - self.unrated_units
    }

    /// Returns the number of ratings that every rated unit has, if they all have the same.
    pub fn common_size(&self) -> Option<u64> {
        (self.fewest_per_unit == self.most_per_unit).then_some(self.most_per_unit)
    }
}

impl Tallies {
    /// Counts the units and ratings.
    pub fn census(&self) -> Census {
        let patterns = self.patterns();
        let mut census = Census::default();
        for (&frequency, &size) in patterns.frequencies().iter().zip(patterns.sizes()) {
            if frequency == 0 {
                continue;
            }
            let size = u64::from(size);
            census.units += frequency;
            census.ratings += frequency * size;
            match size {
                0 => census.unrated_units += frequency,
                1 => census.singleton_units += frequency,
                _ => census.pairable_units += frequency,
            }
            if size > 0 && (census.fewest_per_unit == 0 || size < census.fewest_per_unit) {
                census.fewest_per_unit = size;
            }
            census.most_per_unit = census.most_per_unit.max(size);
        }
        census.pairable_ratings = census.ratings - census.singleton_units;
        census
    }

    /// Counts the raters who were assigned to a unit and gave no value.
    pub fn missing(&self) -> u64 {
        self.ratings().assignments() - self.census().ratings
    }

    /// Counts the raters with a rating in a unit of at least `size` ratings; `None` for counts.
    pub fn raters_in_units_of(&self, size: usize) -> Option<u64> {
        let ratings = self.ratings();
        let units = ratings.units().enumerate();
        let units = units.filter(|(index, unit)| unit.raters.len() >= size && ratings.frequency(*index) > 0);
        Some(raters_of(units.map(|(_, unit)| unit), ratings.rater_names()?.len()).len() as u64)
    }
}
