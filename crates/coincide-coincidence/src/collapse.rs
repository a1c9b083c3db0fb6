//! Finding the units that are alike.

use coincide_ratings::{Ratings, Unit};
use foldhash::HashMap;
use rayon::prelude::*;

/// If nearly all of this many units differ, collapsing is not worth its cost.
const TRIAL: usize = 1 << 14;

/// The distinct units of some ratings, in the order of their keys, so that the order of the rows
/// does not matter.
#[derive(Debug)]
pub(crate) struct Collapsed {
    ratings: Ratings,
    pub frequencies: Vec<u64>,
    /// One unit of each pattern. Empty if each unit is its own pattern.
    examples: Vec<u32>,
    /// The pattern of each unit, or of each of the numbers in [`Ratings::alike`].
    patterns: Vec<u32>,
}

/// A pattern's key, one unit that shows it, and its frequency.
type Pattern = (u128, u32, u64);

impl Collapsed {
    /// Leaves each unit as its own pattern.
    pub fn not(ratings: &Ratings) -> Self {
        let frequencies = (0..ratings.unit_count()).map(|unit| ratings.frequency(unit)).collect();
        Self { ratings: ratings.clone(), frequencies, examples: Vec::new(), patterns: Vec::new() }
    }

    /// Merges the units with equal keys, unless nearly all differ.
    pub fn by(ratings: &Ratings, key: impl Fn(Unit<'_>) -> u128 + Sync) -> Self {
        let Some(alike) = ratings.alike() else {
            return Self::among(ratings, ratings.unit_count(), |unit| {
                (key(ratings.unit(unit)), unit as u32, ratings.frequency(unit))
            });
        };
        let mut kinds: Vec<(u32, u64)> = Vec::new();
        for (unit, &kind) in alike.iter().enumerate() {
            match kinds.get_mut(kind as usize) {
                Some(kind) => kind.1 += ratings.frequency(unit),
                None => kinds.push((unit as u32, ratings.frequency(unit))),
            }
        }
        Self::among(ratings, kinds.len(), |kind| {
            (key(ratings.unit(kinds[kind].0 as usize)), kinds[kind].0, kinds[kind].1)
        })
    }

    fn among(ratings: &Ratings, count: usize, item: impl Fn(usize) -> Pattern + Sync) -> Self {
        let mut patterns = vec![0u32; count];
        // How the items are shared out among threads has no effect, as the patterns are sorted.
        let share = count.div_ceil(rayon::current_num_threads()).max(TRIAL);
        let tally = |(part, numbers): (usize, &mut [u32])| {
            let (mut index, mut found) = (HashMap::<u128, u32>::default(), Vec::<Pattern>::new());
            for (position, number) in (part * share..).zip(numbers) {
                let (key, example, frequency) = item(position);
                *number = index.get(&key).copied().unwrap_or_else(|| {
                    found.push((key, example, 0));
                    *index.entry(key).or_insert(found.len() as u32 - 1)
                });
                found[*number as usize].2 += frequency;
            }
            found
        };
        let differing = || {
            (0..TRIAL).map(|trial| item(trial * (count / TRIAL)).0).collect::<foldhash::HashSet<_>>().len()
        };
        if ratings.alike().is_none() && count >= 4 * TRIAL && differing() > TRIAL / 100 * 98 {
            return Self::not(ratings);
        }
        let parts: Vec<Vec<Pattern>> = patterns.par_chunks_mut(share).enumerate().map(tally).collect();
        let mut merged = parts.concat();
        merged.sort_unstable();
        merged.dedup_by(|next, kept| {
            kept.2 += if next.0 == kept.0 { next.2 } else { 0 };
            next.0 == kept.0
        });
        patterns.par_chunks_mut(share).zip(&parts).for_each(|(numbers, found)| {
            let places: Vec<u32> =
                found.iter().map(|own| merged.partition_point(|other| other.0 < own.0) as u32).collect();
            numbers.iter_mut().for_each(|number| *number = places[*number as usize]);
        });
        let (examples, frequencies) =
            merged.into_iter().map(|(_, example, frequency)| (example, frequency)).unzip();
        Self { ratings: ratings.clone(), frequencies, examples, patterns }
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
    ratings.scale().len() > (ratings.unit_count() / 4).max(4096)
}
