//! Grouping millions of items by their keys.
//!
//! One large hash table would wait for memory at every item. So the items are first dealt into buckets, each
//! with a table that stays in the processor's cache.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use rayon::prelude::*;

/// Items are dealt in runs of this many.
const RUN: usize = 1 << u16::BITS;
/// A bucket has about this many items.
const BUCKET_ITEMS: usize = 1 << 13;
const MOST_BUCKETS: usize = 1 << 10;
const WORD: usize = u64::BITS as usize;

/// Items with equal keys, numbered in order of first appearance.
pub(super) struct Groups {
    /// The first item of each group.
    pub firsts: Vec<u32>,
    pub of_item: Vec<u32>,
}

/// The items of one run, bucket after bucket.
struct Dealt {
    keys: Vec<u128>,
    /// Where each stands in the run.
    places: Vec<u16>,
    /// Where each bucket starts, and where the last ends.
    starts: Vec<u32>,
}

impl Dealt {
    fn of(keys: &[u128], buckets: usize, hasher: &RandomState) -> Self {
        let bucket_of: Vec<u16> =
            keys.iter().map(|key| (hasher.hash_one(key) as usize & (buckets - 1)) as u16).collect();
        let mut starts = vec![0; buckets + 1];
        for &bucket in &bucket_of {
            starts[usize::from(bucket) + 1] += 1;
        }
        for index in 1..=buckets {
            starts[index] += starts[index - 1];
        }
        let mut next = starts.clone();
        let mut places = vec![0; keys.len()];
        for (place, &bucket) in bucket_of.iter().enumerate() {
            let next = &mut next[usize::from(bucket)];
            places[*next as usize] = place as u16;
            *next += 1;
        }
        Self { keys: places.iter().map(|&place| keys[usize::from(place)]).collect(), places, starts }
    }

    fn bucket(&self, bucket: usize) -> Range<usize> {
        self.starts[bucket] as usize..self.starts[bucket + 1] as usize
    }
}

impl Groups {
    pub fn of(items: usize, key: impl Fn(u32) -> u128 + Sync) -> Self {
        let buckets = (items / BUCKET_ITEMS).next_power_of_two().min(MOST_BUCKETS);
        let hasher = RandomState::default();
        let deal = |keys: &mut Vec<u128>, run: usize| {
            keys.clear();
            keys.extend((run * RUN..items.min((run + 1) * RUN)).map(|item| key(item as u32)));
            Dealt::of(keys, buckets, &hasher)
        };
        let runs: Vec<Dealt> = (0..items.div_ceil(RUN)).into_par_iter().map_init(Vec::new, deal).collect();

        let firsts_of: Vec<Vec<u32>> =
            (0..buckets).into_par_iter().map(|bucket| firsts_in(&runs, bucket)).collect();
        let mut read = vec![0; buckets];
        let mut first_of = vec![0; items];
        let mut tasks = Vec::new();
        for (run, first_of) in runs.iter().zip(first_of.chunks_mut(RUN)) {
            tasks.push((run, first_of, read.clone()));
            for (bucket, read) in read.iter_mut().enumerate() {
                *read += run.bucket(bucket).len();
            }
        }
        tasks.into_par_iter().for_each(|(run, first_of, read)| {
            for (bucket, (firsts, read)) in firsts_of.iter().zip(read).enumerate() {
                for (&place, &first) in run.places[run.bucket(bucket)].iter().zip(&firsts[read..]) {
                    first_of[usize::from(place)] = first;
                }
            }
        });
        Self::numbered(first_of)
    }

    /// A group's number is how many first items come before its own, which a list of bits tells from the cache.
    fn numbered(mut first_of: Vec<u32>) -> Self {
        let mark = |(word, first_of): (usize, &[u32])| {
            let is_first =
                |(bit, &first): (usize, &u32)| u64::from(first as usize == word * WORD + bit) << bit;
            first_of.iter().enumerate().map(is_first).sum()
        };
        let marks: Vec<u64> =
            first_of.par_chunks(WORD).enumerate().with_min_len(RUN / WORD).map(mark).collect();
        let mut firsts = Vec::new();
        let mut before = Vec::with_capacity(marks.len());
        for (word, &mark) in marks.iter().enumerate() {
            before.push(firsts.len() as u32);
            let mut rest = mark;
            while rest != 0 {
                firsts.push((word * WORD) as u32 + rest.trailing_zeros());
                rest &= rest - 1;
            }
        }
        if firsts.len() < first_of.len() {
            first_of.par_chunks_mut(RUN).for_each(|run| {
                for first in run {
                    let word = *first as usize / WORD;
                    let lower_bits = (1 << (*first as usize % WORD)) - 1;
                    *first = before[word] + (marks[word] & lower_bits).count_ones();
                }
            });
        }
        Self { firsts, of_item: first_of }
    }
}

/// Returns, for each entry of a bucket in turn, the first item with the same key.
fn firsts_in(runs: &[Dealt], bucket: usize) -> Vec<u32> {
    let entries: usize = runs.iter().map(|run| run.bucket(bucket).len()).sum();
    let mut known =
        foldhash::HashMap::with_capacity_and_hasher(entries.min(2 * BUCKET_ITEMS), RandomState::default());
    let mut firsts = Vec::with_capacity(entries);
    for (start, run) in (0..).step_by(RUN).zip(runs) {
        let range = run.bucket(bucket);
        for (&key, &place) in run.keys[range.clone()].iter().zip(&run.places[range]) {
            firsts.push(*known.entry(key).or_insert(start + u32::from(place)));
        }
    }
    firsts
}

#[cfg(test)]
mod tests {
    use foldhash::HashMap;

    use super::*;

    #[test]
    fn groups_are_those_of_one_hash_table() {
        for (items, kinds) in [(0, 1), (5, 3), (3 * RUN + 17, 50_000), (RUN + 1, u32::MAX), (2 * RUN, 1)] {
            let kind = |item: u32| item.wrapping_mul(2_654_435_761) % kinds;
            let groups = Groups::of(items, |item| kind(item).into());
            let mut numbers = HashMap::default();
            for item in 0..items as u32 {
                let next = numbers.len() as u32;
                let number = *numbers.entry(kind(item)).or_insert(next);
                assert_eq!(groups.of_item[item as usize], number);
                assert_eq!(groups.firsts[number as usize] == item, number == next);
            }
            assert_eq!(groups.firsts.len(), numbers.len());
        }
    }
}
