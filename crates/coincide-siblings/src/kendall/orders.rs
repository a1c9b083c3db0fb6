//! The order in which each rater puts the units. It is sorted once, and holds for every resample.

use coincide_inference::weighted;
use rayon::prelude::*;

use crate::complete::Complete;

/// Fewer ratings than this are not worth a second thread.
const RATINGS_PER_TASK: usize = 20_000;

/// A table with a row for each complete pattern, and an order for each rater.
#[derive(Debug)]
pub(super) struct Orders {
    /// The pattern of each row.
    pub patterns: Vec<u32>,
    pub raters: Vec<Order>,
}

/// One rater's groups of tied rows, numbered from the lowest value.
#[derive(Debug)]
pub(super) struct Order {
    pub group_of_row: Vec<u32>,
    pub groups: usize,
}

impl Orders {
    pub fn new(units: &Complete) -> Self {
        let patterns: Vec<u32> = weighted(units.frequencies()).map(|(pattern, _)| pattern as u32).collect();
        let order =
            |rater: usize| Order::new(patterns.iter().map(|&pattern| units.values(pattern as usize)[rater]));
        let raters_per_task = RATINGS_PER_TASK.div_ceil(patterns.len());
        let raters = (0..units.raters()).into_par_iter().with_min_len(raters_per_task).map(order).collect();
        Self { patterns, raters }
    }
}

impl Order {
    fn new(values: impl Iterator<Item = u32>) -> Self {
        // A value and its row are packed in one word, since single words sort fastest.
        let value_of = |key: &u64| key >> u32::BITS;
        let row_of = |key: &u64| *key as u32 as usize;
        let mut keys: Vec<u64> =
            values.zip(0..).map(|(value, row)| u64::from(value) << u32::BITS | row).collect();
        keys.sort_unstable();
        let mut order = Self { group_of_row: vec![0; keys.len()], groups: 0 };
        for tied in keys.chunk_by(|a, b| value_of(a) == value_of(b)) {
            for key in tied {
                order.group_of_row[row_of(key)] = order.groups as u32;
            }
            order.groups += 1;
        }
        order
    }
}
