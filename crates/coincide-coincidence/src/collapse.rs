//! Finding the units that are alike.

use coincide_ratings::{Ratings, Unit};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use rayon::prelude::*;

/// The size of the key that stands for a unit.
pub(crate) const KEY_BITS: usize = u128::BITS as usize;
/// A trial on this many units shows whether collapsing is worth its cost.
const TRIAL: usize = 1 << 14;
/// It is not if most of them differ, and a pattern is likely to have fewer units than this.
const FEWEST_PER_PATTERN: usize = 32;
/// With fewer units than this, the trial would cost much of what it could save.
const FEWEST_FOR_TRIAL: usize = 4 * TRIAL;
/// Large data start with a hash table of this size. In one that is nearly full, lookups often hit a wrong key.
const ROOM_FOR_PATTERNS: usize = 1 << 13;

/// The distinct units of some ratings, in the order of their keys, so that the order of the rows
/// does not matter.
#[derive(Debug)]
pub(crate) struct Collapsed {
    pub ratings: Ratings,
    pub frequencies: Vec<u64>,
    /// One unit of each pattern. Empty if each unit is its own pattern.
    examples: Vec<u32>,
    /// The pattern of each unit, or of each of the numbers in [`Ratings::alike`].
    patterns: Vec<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Pattern {
    key: u128,
    /// One unit that shows it.
    example: u32,
    frequency: u64,
}

/// A pattern as one thread counts it.
#[derive(Clone, Copy)]
struct Met {
    /// How many others the thread had met before.
    number: u32,
    example: u32,
    frequency: u64,
}

impl Collapsed {
    /// Leaves each unit as its own pattern.
    pub fn not(ratings: &Ratings) -> Self {
        let given = ratings.design().frequencies.as_deref();
        let frequencies = given.map_or_else(|| vec![1; ratings.unit_count()], <[u64]>::to_vec);
        Self { ratings: ratings.clone(), frequencies, examples: Vec::new(), patterns: Vec::new() }
    }

    /// Merges the units with equal keys, unless most differ.
    pub fn by(ratings: &Ratings, key: impl Fn(Unit<'_>) -> u128 + Sync) -> Self {
        let Some(alike) = ratings.alike() else {
            let units = ratings.unit_count();
            return Self::among(ratings, units, key, |unit| unit, |unit| ratings.frequency(unit));
        };
        let mut examples = Vec::new();
        let mut frequencies: Vec<u64> = Vec::new();
        for (unit, &kind) in alike.iter().enumerate() {
            match frequencies.get_mut(kind as usize) {
                Some(frequency) => *frequency += ratings.frequency(unit),
                None => {
                    examples.push(unit);
                    frequencies.push(ratings.frequency(unit));
                }
            }
        }
        Self::among(ratings, examples.len(), key, |kind| examples[kind], |kind| frequencies[kind])
    }

    /// Merges `count` items. Each is one unit, or stands for several that are known to be alike.
    fn among(
        ratings: &Ratings,
        count: usize,
        key_of: impl Fn(Unit<'_>) -> u128 + Sync,
        unit_of_item: impl Fn(usize) -> usize + Sync,
        frequency_of_item: impl Fn(usize) -> u64 + Sync,
    ) -> Self {
        if ratings.alike().is_none() && count >= FEWEST_FOR_TRIAL {
            let keys: foldhash::HashSet<u128> =
                (0..TRIAL).map(|trial| key_of(ratings.unit(trial * (count / TRIAL)))).collect();
            // Two units are alike with a chance of one in the effective number of patterns.
            let effective_patterns = TRIAL * TRIAL / 2 / (TRIAL - keys.len()).max(1);
            if 2 * keys.len() > TRIAL && count / effective_patterns < FEWEST_PER_PATTERN {
                return Self::not(ratings);
            }
        }
        // Each thread numbers the patterns of its own items. They are then sorted, so how the items were
        // shared out has no effect.
        let per_thread = count.div_ceil(rayon::current_num_threads()).max(TRIAL);
        let tally = |(part, numbers): (usize, &mut [u32])| {
            let room = if numbers.len() >= FEWEST_FOR_TRIAL { ROOM_FOR_PATTERNS } else { 0 };
            let mut all = HashMap::<u128, Met>::with_capacity_and_hasher(room, RandomState::default());
            for (item, number) in (part * per_thread..).zip(numbers) {
                let unit = unit_of_item(item);
                let key = key_of(ratings.unit(unit));
                let frequency = frequency_of_item(item);
                if let Some(met) = all.get_mut(&key) {
                    met.frequency += frequency;
                    *number = met.number;
                } else {
                    *number = all.len() as u32;
                    all.insert(key, Met { number: *number, example: unit as u32, frequency });
                }
            }
            let mut found = vec![Pattern::default(); all.len()];
            for (key, Met { number, example, frequency }) in all {
                found[number as usize] = Pattern { key, example, frequency };
            }
            found
        };
        let mut patterns = vec![0u32; count];
        let parts: Vec<Vec<Pattern>> = patterns.par_chunks_mut(per_thread).enumerate().map(tally).collect();
        let mut merged = parts.concat();
        merged.sort_unstable();
        merged.dedup_by(|next, kept| {
            if next.key == kept.key {
                kept.frequency += next.frequency;
            }
            next.key == kept.key
        });
        patterns.par_chunks_mut(per_thread).zip(&parts).for_each(|(numbers, found)| {
            let place = |own: &Pattern| merged.partition_point(|other| other.key < own.key) as u32;
            let places: Vec<u32> = found.iter().map(place).collect();
            for number in numbers {
                *number = places[*number as usize];
            }
        });
        Self {
            ratings: ratings.clone(),
            frequencies: merged.iter().map(|pattern| pattern.frequency).collect(),
            examples: merged.iter().map(|pattern| pattern.example).collect(),
            patterns,
        }
    }

    /// Tells whether each unit is its own pattern.
    pub fn keeps_units(&self) -> bool {
        self.examples.is_empty()
    }

    /// Returns each pattern's number of ratings.
    pub fn sizes(&self) -> Vec<u32> {
        if self.keeps_units() {
            return self.ratings.sizes();
        }
        self.examples.iter().map(|&unit| self.ratings.unit(unit as usize).size() as u32).collect()
    }

    #[inline]
    pub fn example(&self, pattern: usize) -> usize {
        self.examples.get(pattern).map_or(pattern, |&unit| unit as usize)
    }

    #[inline]
    pub fn pattern_of(&self, unit: usize) -> usize {
        let kind = self.ratings.alike().map_or(unit, |alike| alike[unit] as usize);
        self.patterns.get(kind).map_or(unit, |&pattern| pattern as usize)
    }
}

/// Returns how many bits the numbers from 0 to `most` take.
pub(crate) fn bits_for(most: u64) -> usize {
    (u64::BITS - most.leading_zeros()).max(1) as usize
}

/// Tells whether a scale has so many values that units will hardly repeat.
pub(crate) fn is_continuous(ratings: &Ratings) -> bool {
    /// With no more values than this, looking for repeats is cheap whatever it finds.
    const FEW_VALUES: usize = 4096;
    /// With fewer units than this for each value, hardly two units share all their values.
    const UNITS_PER_VALUE: usize = 4;
    let most_values = (ratings.unit_count() / UNITS_PER_VALUE).max(FEW_VALUES);
    ratings.discrete_scale().is_none_or(|scale| scale.len() > most_values)
}
