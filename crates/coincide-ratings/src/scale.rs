//! The distinct values of a variable.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::continuum::FEW_NUMBERS;
use crate::{Number, format_number};

/// The values that a variable takes, in order. A rating holds an index into its scale.
///
/// The order is that of the declared categories; without them numbers ascend, and labels are sorted
/// by code point and have no order of their own.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scale {
    pub(crate) labels: Vec<String>,
    pub(crate) numbers: Vec<f64>,
    pub(crate) sets: Vec<Vec<u32>>,
    pub(crate) declared: bool,
}

/// Fewer numbers than this are not worth a second thread.
const PARALLEL: usize = 1 << 14;

/// The standard library's sort is faster than rayon's, so it is given one part for each thread.
fn sort(keys: &mut [u64], threads: usize) {
    if threads < 2 || keys.len() < 2 * PARALLEL {
        return keys.sort_unstable();
    }
    let (lower, _, upper) = keys.select_nth_unstable(keys.len() / 2);
    rayon::join(|| sort(lower, threads.div_ceil(2)), || sort(upper, threads.div_ceil(2)));
}

/// Returns the distinct items in order, and the position of each item among them.
fn ranked<T: Ord + Hash>(items: impl Iterator<Item = T>) -> (Vec<T>, Vec<u32>) {
    let mut numbers = HashMap::default();
    let number = |item| {
        let next = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
    let of_items: Vec<usize> = items.map(number).collect();
    let mut distinct: Vec<(T, usize)> = numbers.into_iter().collect();
    distinct.sort_unstable();
    let mut positions = vec![0; distinct.len()];
    for (position, (_, number)) in (0..).zip(&distinct) {
        positions[*number] = position;
    }
    let distinct = distinct.into_iter().map(|(item, _)| item).collect();
    (distinct, of_items.into_iter().map(|number| positions[number]).collect())
}

/// The distinct numbers of a run as they are met, and the position of each number among them.
struct Met {
    distinct: Vec<f64>,
    positions: Vec<u16>,
}

impl Met {
    fn of(numbers: &[f64]) -> Option<Self> {
        let mut known = HashMap::<u64, u16>::default();
        let mut distinct = Vec::new();
        let mut positions = Vec::with_capacity(numbers.len());
        for &number in numbers {
            // Adding 0 merges -0.
            let key = (number + 0.0).to_bits();
            if let Some(&position) = known.get(&key) {
                positions.push(position);
            } else if distinct.len() < FEW_NUMBERS {
                known.insert(key, distinct.len() as u16);
                positions.push(distinct.len() as u16);
                distinct.push(number);
            } else {
                return None;
            }
        }
        Some(Self { distinct, positions })
    }
}

impl Scale {
    /// Builds the scale of some numbers, and gives each its index. NaN gets `u32::MAX`.
    pub fn of_numbers(numbers: &[impl Number]) -> (Self, Vec<u32>) {
        // Flipping these bits makes the order of the integers that of the floats. Adding 0 merges -0.
        let key = |number: f64| {
            let bits = (number + 0.0).to_bits();
            bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
        };
        // A number's position takes the place of its last bits, since single words sort fastest.
        let positions = numbers.len().next_power_of_two() as u64 - 1;
        let mut sorted = Vec::with_capacity(numbers.len());
        let number = |entry: u64| numbers[(entry & positions) as usize].float() + 0.0;
        sorted.extend(
            numbers
                .iter()
                .map(|x| x.float())
                .zip(0..)
                .filter(|(x, _)| !x.is_nan())
                .map(|(x, position)| key(x) & !positions | position),
        );
        sort(&mut sorted, rayon::current_num_threads());
        let mut distinct = vec![0.0; sorted.len()];
        distinct.par_chunks_mut(PARALLEL).zip(sorted.par_chunks(PARALLEL)).for_each(|(numbers, entries)| {
            numbers.iter_mut().zip(entries).for_each(|(slot, &entry)| *slot = number(entry));
        });
        let mut start = 0;
        let mut indices = vec![u32::MAX; numbers.len()];
        for near in sorted.chunk_by_mut(|a, b| a | positions == b | positions) {
            let distinct = &mut distinct[start..start + near.len()];
            if !distinct.is_sorted() {
                near.sort_unstable_by_key(|&entry| key(number(entry)));
                distinct.sort_unstable_by(f64::total_cmp);
            }
            start += near.len();
        }
        let mut count = 0;
        let mut previous = f64::NAN;
        for (position, entry) in sorted.into_iter().enumerate() {
            count += usize::from(distinct[position] != previous);
            previous = distinct[position];
            distinct[count - 1] = previous;
            indices[(entry & positions) as usize] = count as u32 - 1;
        }
        distinct.truncate(count);
        (Self { numbers: distinct, ..Self::default() }, indices)
    }

    /// Does as [`Scale::of_numbers`] without sorting them all, unless they have many distinct values.
    pub(crate) fn of_few_numbers(numbers: &[f64]) -> Option<(Self, Vec<u32>)> {
        /// Sorting this many is quicker than setting up a hash table.
        const SORTED: usize = 1024;
        const NUMBERS_PER_TASK: usize = 1 << 17;
        if numbers.len() <= SORTED {
            return Some(Self::of_numbers(numbers));
        }
        let parts: Vec<Met> = numbers.par_chunks(NUMBERS_PER_TASK).map(Met::of).collect::<Option<_>>()?;
        let met: Vec<f64> = parts.iter().flat_map(|part| &part.distinct).copied().collect();
        let (scale, values) = Self::of_numbers(&met);
        if scale.len() > FEW_NUMBERS {
            return None;
        }
        let mut rest = &values[..];
        let mut indices = Vec::with_capacity(numbers.len());
        for part in parts {
            let own;
            (own, rest) = rest.split_at(part.distinct.len());
            indices.extend(part.positions.iter().map(|&position| own[usize::from(position)]));
        }
        Some((scale, indices))
    }

    /// Builds the scale of some unordered labels, and gives each its index.
    pub fn of_labels(labels: &[impl AsRef<str>]) -> (Self, Vec<u32>) {
        let (distinct, indices) = ranked(labels.iter().map(AsRef::as_ref));
        (Self { labels: distinct.into_iter().map(String::from).collect(), ..Self::default() }, indices)
    }

    /// Builds the scale of some sets of labels, and gives each set its index.
    pub fn of_sets(sets: &[Vec<impl AsRef<str>>]) -> (Self, Vec<u32>) {
        let (labels, members) = ranked(sets.iter().flatten().map(AsRef::as_ref));
        let mut members = members.into_iter();
        let numbered = sets.iter().map(|set| {
            let mut own: Vec<u32> = members.by_ref().take(set.len()).collect();
            own.sort_unstable();
            own.dedup();
            own
        });
        let (sets, indices) = ranked(numbered);
        let name = |set: &Vec<u32>| {
            let members: Vec<&str> = set.iter().map(|&member| labels[member as usize]).collect();
            format!("{{{}}}", members.join(", "))
        };
        (Self { labels: sets.iter().map(name).collect(), sets, ..Self::default() }, indices)
    }

    /// Declares categories in their order, each with its number. Without labels, the numbers name them.
    pub fn of_categories(labels: Vec<String>, numbers: Vec<f64>) -> Self {
        Self { labels, numbers, sets: Vec::new(), declared: true }
    }

    /// Marks the values as declared, so that unused ones still count.
    pub fn declare(&mut self) {
        self.declared = true;
    }

    /// Keeps the values with the given ascending indices.
    pub fn subset(&self, kept: &[u32]) -> Self {
        fn pick<T: Clone>(items: &[T], kept: &[u32]) -> Vec<T> {
            kept.iter().filter_map(|&value| items.get(value as usize).cloned()).collect()
        }
        let labels = pick(&self.labels, kept);
        let numbers = pick(&self.numbers, kept);
        let sets = pick(&self.sets, kept);
        Self { labels, numbers, sets, declared: self.declared }
    }

    /// Returns the number of values.
    pub fn len(&self) -> usize {
        self.labels.len().max(self.numbers.len())
    }

    /// Returns whether there is no value at all.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns a value as text.
    pub fn label(&self, value: usize) -> Cow<'_, str> {
        self.labels.get(value).map_or_else(|| format_number(self.numbers[value]).into(), Cow::from)
    }

    /// Returns the labels; empty if the values are numbers.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Returns the numbers, or the positions from 1 of ordered labels; empty for unordered labels.
    pub fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// Returns the members of each value, ascending; empty unless the values are sets of labels.
    pub fn sets(&self) -> &[Vec<u32>] {
        &self.sets
    }

    /// Returns whether the values are numbers, not labels.
    pub fn is_numeric(&self) -> bool {
        self.labels.is_empty()
    }

    /// Returns whether the values have an order.
    pub fn is_ordered(&self) -> bool {
        self.numbers.len() == self.len()
    }

    /// Returns whether the categories were declared, so that some may be unused.
    pub fn is_declared(&self) -> bool {
        self.declared
    }
}
