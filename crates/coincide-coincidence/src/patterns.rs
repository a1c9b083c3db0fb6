//! Patterns of values, whoever gave them.

use std::sync::OnceLock;

use coincide_ratings::{Ratings, Unit};

use crate::collapse::{Collapsed, KEY_BITS, bits_for, is_continuous};

/// The distinct units of some ratings, each as a tally of its values, with their frequencies.
#[derive(Debug)]
pub struct Patterns {
    collapsed: Collapsed,
    sizes: Vec<u32>,
    /// Listed when first needed, which an analysis of scores never does.
    tallies: OnceLock<Runs>,
}

#[derive(Debug)]
struct Runs {
    offsets: Vec<u32>,
    /// Ascending within a pattern.
    runs: Vec<Run>,
}

/// A value, and how often it was given.
#[derive(Debug, Clone, Copy)]
struct Run {
    value: u32,
    count: u32,
}

impl Runs {
    fn of(collapsed: &Collapsed) -> Self {
        let ratings = &collapsed.ratings;
        let count = collapsed.frequencies.len();
        let mut offsets = Vec::with_capacity(count + 1);
        let mut runs = Vec::with_capacity(ratings.extent() / ratings.unit_count().max(1) * count);
        offsets.push(0);
        let mut tally = Vec::new();
        for pattern in 0..count {
            let unit = ratings.unit(collapsed.example(pattern));
            tally.clear();
            tally.extend(unit.counted().map(|(value, count)| Run { value, count }));
            sort_by_value(&mut tally);
            for same in tally.chunk_by(|a, b| a.value == b.value) {
                runs.push(Run { value: same[0].value, count: same.iter().map(|run| run.count).sum() });
            }
            offsets.push(runs.len() as u32);
        }
        Self { offsets, runs }
    }
}

impl Patterns {
    pub(crate) fn new(ratings: &Ratings) -> Self {
        let collapsed = collapse(ratings);
        Self { sizes: collapsed.sizes(), collapsed, tallies: OnceLock::new() }
    }

    /// Tells whether each unit is its own pattern, under its own index, because hardly two are alike.
    pub fn are_units(&self) -> bool {
        self.collapsed.keeps_units()
    }

    /// Returns how many units show each pattern.
    pub fn frequencies(&self) -> &[u64] {
        &self.collapsed.frequencies
    }

    /// Returns the frequencies of the patterns whose number of ratings `keep` accepts, and 0 for others.
    pub fn frequencies_where(&self, keep: impl Fn(u32) -> bool) -> Vec<u64> {
        self.frequencies()
            .iter()
            .zip(&self.sizes)
            .map(|(&frequency, &size)| if keep(size) { frequency } else { 0 })
            .collect()
    }

    /// Returns each pattern's number of ratings.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// Returns m: a pattern's number of ratings.
    #[inline]
    pub fn size(&self, pattern: usize) -> f64 {
        f64::from(self.sizes[pattern])
    }

    /// Lists a pattern's values in ascending order, each with how often it was given.
    #[inline]
    pub fn tally(&self, pattern: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone + '_ {
        let Runs { offsets, runs } = self.tallies.get_or_init(|| Runs::of(&self.collapsed));
        let runs = &runs[offsets[pattern] as usize..offsets[pattern + 1] as usize];
        runs.iter().map(|run| (run.value as usize, f64::from(run.count)))
    }

    /// Adds up a quantity of each value over a pattern's ratings.
    #[inline]
    pub fn sum(&self, pattern: usize, of_value: &[f64]) -> f64 {
        self.tally(pattern).map(|(value, count)| count * of_value[value]).sum()
    }

    /// Returns the pattern that a unit shows.
    #[inline]
    pub fn pattern_of(&self, unit: usize) -> usize {
        self.collapsed.pattern_of(unit)
    }

    /// Counts the ratings of each value, given `(pattern, weight)` pairs.
    pub fn marginals(&self, weights: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
        let ratings = &self.collapsed.ratings;
        let mut marginals = vec![0.0; ratings.scale().len()];
        let is_listed = self.tallies.get().is_some() || !self.are_units();
        for (pattern, weight) in weights {
            if is_listed {
                for (value, count) in self.tally(pattern) {
                    marginals[value] += weight * count;
                }
            } else {
                for (value, count) in ratings.unit(pattern).counted() {
                    marginals[value as usize] += weight * f64::from(count);
                }
            }
        }
        marginals
    }

    /// Counts the ratings of each value in all units.
    pub fn all_marginals(&self) -> Vec<f64> {
        self.marginals(self.frequencies().iter().map(|&frequency| frequency as f64).enumerate())
    }
}

/// Sorts one unit's runs. A few are placed by counting those before each, since the branches of a sort
/// cannot be predicted.
#[inline]
fn sort_by_value(runs: &mut [Run]) {
    const FEW_RUNS: usize = 8;
    if runs.len() > FEW_RUNS {
        return runs.sort_unstable_by_key(|run| run.value);
    }
    let mut sorted = [Run { value: 0, count: 0 }; FEW_RUNS];
    for (index, &run) in runs.iter().enumerate() {
        let mut place = 0;
        for (other_index, other) in runs.iter().enumerate() {
            // A run follows the equal ones that came before it.
            let limit = u64::from(run.value) + u64::from(other_index < index);
            place += usize::from(u64::from(other.value) < limit);
        }
        sorted[place] = run;
    }
    runs.copy_from_slice(&sorted[..runs.len()]);
}

/// Packs each unit into a key, as a count for each value or else as its sorted values.
fn collapse(ratings: &Ratings) -> Collapsed {
    /// A unit is packed as its values only if counts do not fit, and a value then takes at least 4 bits.
    const MOST_PACKED: usize = KEY_BITS / 4;

    if is_continuous(ratings) {
        return Collapsed::not(ratings);
    }
    let values = ratings.scale().len();
    let is_counts = ratings.rater_names().is_none();
    let largest =
        if is_counts { ratings.units().map(Unit::size).max().unwrap_or(0) } else { ratings.longest() as u64 };
    let count_bits = bits_for(largest);
    if values * count_bits <= KEY_BITS {
        let ones: Vec<u128> = (0..values).map(|value| 1 << (value * count_bits)).collect();
        if is_counts {
            let key = |unit: Unit<'_>| {
                unit.counted().map(|(value, count)| ones[value as usize] * u128::from(count)).sum()
            };
            return Collapsed::by(ratings, key);
        }
        return Collapsed::by(ratings, |unit| unit.values.iter().map(|&value| ones[value as usize]).sum());
    }
    let value_bits = bits_for(values as u64);
    if is_counts || largest as usize * value_bits > KEY_BITS {
        return Collapsed::not(ratings);
    }
    Collapsed::by(ratings, |unit| {
        let sorted = &mut [0; MOST_PACKED][..unit.values.len()];
        sorted.copy_from_slice(unit.values);
        sorted.sort_unstable();
        sorted.iter().fold(0, |key, &value| key << value_bits | u128::from(value + 1))
    })
}
