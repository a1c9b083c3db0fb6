//! The categories that are hard, the ones that are confused, and the units in dispute.

use coincide_coincidence::TooLarge;
use rayon::prelude::*;

use super::{CategoryAlpha, Confusion, Dispute};
use crate::words::{count, listed};
use crate::{Alpha, Statistic};

/// Up to this many ratings of a unit are listed with their raters.
const NAMED_RATINGS: usize = 8;

pub(super) fn categories(alpha: &Alpha) -> Vec<CategoryAlpha> {
    let scale = alpha.tallies().ratings().scale();
    let each = alpha.categories().into_iter().zip(alpha.each_category()).enumerate();
    each.map(|(value, (audit, alpha))| CategoryAlpha {
        category: scale.label(value).into(),
        ratings: audit.ratings,
        alpha: alpha.ok(),
    })
    .collect()
}

pub(super) fn confusions(alpha: &Alpha, rows: usize) -> Result<Vec<Confusion>, TooLarge> {
    let (scale, categories) = (alpha.tallies().ratings().scale(), alpha.categories());
    let total: f64 = categories.iter().map(|category| category.pairable as f64).sum();
    let mut cells: Vec<_> =
        alpha.tallies().patterns().coincidences()?.iter().map(|c| (c.a, c.b, c.count)).collect();
    cells.retain(|cell| cell.0 != cell.1);
    let confusion = |(a, b, count): (usize, usize, f64)| Confusion {
        a: scale.label(a).into(),
        b: scale.label(b).into(),
        count,
        expected: categories[a].pairable as f64 * categories[b].pairable as f64 / (total - 1.0),
    };
    let order = |a: &(usize, usize, f64), b: &(usize, usize, f64)| {
        b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1)))
    };
    Ok(first(cells, rows, order).into_iter().map(confusion).collect())
}

pub(super) fn disputes(alpha: &Alpha, rows: usize) -> Vec<Dispute> {
    let (data, patterns) = (alpha.tallies().ratings(), alpha.tallies().patterns());
    type Entry = (f64, u64, usize);
    let order = |a: &Entry, b: &Entry| b.0.total_cmp(&a.0).then((b.1, a.2).cmp(&(a.1, b.2)));
    let entry = |unit| Some(alpha.unit(unit)).and_then(|audit| Some((audit.observed?, audit.ratings, unit)));
    const BLOCK: usize = 1 << 14;
    let best_of_block = |block: usize| {
        first(
            (block * BLOCK..data.unit_count().min((block + 1) * BLOCK)).filter_map(entry).collect(),
            rows,
            order,
        )
    };
    let candidates =
        (0..data.unit_count().div_ceil(BLOCK)).into_par_iter().flat_map_iter(best_of_block).collect();
    let dispute = |(observed, ratings, index): Entry| {
        let (unit, mut tally) =
            (data.unit(index), patterns.tally(alpha.pattern_of(index)).collect::<Vec<_>>());
        tally.sort_by(|a, b| b.1.total_cmp(&a.1));
        let given = |(value, ratings): (usize, f64)| {
            let by = match data.rater_names().filter(|_| unit.values.len() <= NAMED_RATINGS) {
                Some(names) => {
                    let raters =
                        unit.raters.iter().zip(unit.values).filter(|rating| *rating.1 as usize == value);
                    listed(raters.map(|rating| names.get(*rating.0 as usize)))
                }
                None => count(ratings as u64, "rating"),
            };
            format!("{} ({by})", data.scale().label(value))
        };
        let values = listed(tally.into_iter().map(given));
        Dispute { unit: data.unit_names().get(index).into(), ratings, observed, values }
    };
    first(candidates, rows, order).into_par_iter().with_min_len(BLOCK).map(dispute).collect()
}

/// Returns the first `count` items in an order, without sorting the rest.
fn first<T>(mut items: Vec<T>, count: usize, order: impl Fn(&T, &T) -> std::cmp::Ordering + Copy) -> Vec<T> {
    if items.len() > count {
        items.select_nth_unstable_by(count, order);
        items.truncate(count);
    }
    items.sort_by(order);
    items
}
