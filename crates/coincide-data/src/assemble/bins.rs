//! Sorting rows into units, and units into groups.

use rayon::prelude::*;

use crate::table::Keys;

/// Shuffled items are first dealt to sections of this many bins, each of which fits the processor's cache.
const SECTION: usize = 1 << 13;
const ITEMS_PER_TASK: usize = 1 << 18;

#[derive(Clone, Copy)]
struct Keyed {
    key: u32,
    item: u32,
}

/// Items sorted into numbered bins, in their original order within each.
pub(super) struct Bins {
    offsets: Vec<u32>,
    items: Vec<u32>,
}

impl Bins {
    pub fn of(keys: Keys) -> Self {
        if keys.all_distinct() {
            return Self { offsets: Vec::new(), items: keys.of_row };
        }
        if keys.of_row.is_sorted() {
            let items: Vec<u32> = (0..keys.of_row.len() as u32).collect();
            let mut offsets = keys.first_rows;
            offsets.push(items.len() as u32);
            return Self { offsets, items };
        }
        let sections = keys.count().div_ceil(SECTION);
        let deal = |(task, keys): (usize, &[u32])| {
            let mut dealt = vec![Vec::new(); sections];
            for (item, &key) in ((task * ITEMS_PER_TASK) as u32..).zip(keys) {
                dealt[key as usize / SECTION].push(Keyed { key, item });
            }
            dealt
        };
        let dealt: Vec<Vec<Vec<Keyed>>> =
            keys.of_row.par_chunks(ITEMS_PER_TASK).enumerate().map(deal).collect();
        let of_section = |section: usize| dealt.iter().map(move |of_task| &of_task[section]);

        let mut offsets = vec![0; keys.count() + 1];
        let mut items = vec![0; keys.of_row.len()];
        let mut later = &mut items[..];
        let mut start = 0;
        let mut tasks = Vec::new();
        for (section, ends) in offsets[1..].chunks_mut(SECTION).enumerate() {
            let length: usize = of_section(section).map(Vec::len).sum();
            tasks.push((start, ends, later.split_off_mut(..length).unwrap_or_default()));
            start += length as u32;
        }
        tasks.into_par_iter().enumerate().for_each(|(section, (start, ends, items))| {
            for keyed in of_section(section).flatten() {
                ends[keyed.key as usize % SECTION] += 1;
            }
            // Each count becomes its bin's start, which then moves up to its end as the bin fills.
            let mut next = start;
            for end in ends.iter_mut() {
                next += std::mem::replace(end, next);
            }
            for keyed in of_section(section).flatten() {
                let end = &mut ends[keyed.key as usize % SECTION];
                items[(*end - start) as usize] = keyed.item;
                *end += 1;
            }
        });
        Self { offsets, items }
    }

    /// Returns where each bin starts among the items, and where the last ends; and the items. `None` if they are single.
    pub fn listed(&self) -> Option<(&[u32], &[u32])> {
        (!self.are_single()).then_some((&self.offsets, &self.items))
    }

    /// Tells whether bin i holds item i alone.
    pub fn are_single(&self) -> bool {
        self.offsets.is_empty()
    }

    pub fn count(&self) -> usize {
        self.offsets.len().checked_sub(1).unwrap_or(self.items.len())
    }

    #[inline]
    pub fn get(&self, bin: u32) -> &[u32] {
        let bin = bin as usize;
        match self.offsets.get(bin..bin + 2) {
            Some(ends) => &self.items[ends[0] as usize..ends[1] as usize],
            None => &self.items[bin..=bin],
        }
    }
}
