//! How many units and ratings there are, of each kind.

use coincide_inference::blocks::{self, Block};

use crate::Patterns;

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

    pub(crate) fn of(patterns: &Patterns) -> Self {
        let of_block = |block: Block<'_>| Self::of_block(block.frequencies, &patterns.sizes()[block.first..]);
        let mut census = Self { fewest_per_unit: u64::MAX, ..Self::default() };
        for block in blocks::sums(patterns.frequencies(), of_block) {
            census.units += block.units;
            census.unrated_units += block.unrated_units;
            census.singleton_units += block.singleton_units;
            census.ratings += block.ratings;
            census.fewest_per_unit = census.fewest_per_unit.min(block.fewest_per_unit);
            census.most_per_unit = census.most_per_unit.max(block.most_per_unit);
        }
        census.fewest_per_unit = census.fewest_per_unit.min(census.most_per_unit);
        census.pairable_units = census.rated_units() - census.singleton_units;
        census.pairable_ratings = census.ratings - census.singleton_units;
        census
    }

    fn of_block(frequencies: &[u64], sizes: &[u32]) -> Self {
        let mut census = Self { fewest_per_unit: u64::MAX, ..Self::default() };
        for (&frequency, &size) in frequencies.iter().zip(sizes) {
            let size = u64::from(size);
            census.units += frequency;
            census.ratings += frequency * size;
            match size {
                0 => census.unrated_units += frequency,
                1 => census.singleton_units += frequency,
                _ => {}
            }
            if size > 0 && frequency > 0 {
                census.fewest_per_unit = census.fewest_per_unit.min(size);
                census.most_per_unit = census.most_per_unit.max(size);
            }
        }
        census
    }
}
