//! The categories that are hard, the ones that are confused, and the units in dispute.

use std::borrow::Cow;
use std::cmp::Ordering;

use coincide_alpha::{Alpha, Statistic};
use coincide_coincidence::{Coincidence, TooLarge};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Up to this many ratings of a unit are listed with their raters.
const NAMED_RATINGS: usize = 8;
/// Units are ranked in parallel, in blocks of this many.
const BLOCK: usize = 1 << 14;

/// One category against all others.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CategoryAlpha {
    /// The category.
    pub category: String,
    /// How often it was given.
    pub ratings: u64,
    /// Nominal alpha with all other categories merged.
    pub alpha: Option<f64>,
}

/// Two categories that raters gave to the same unit.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Confusion {
    /// One category.
    pub a: String,
    /// The other.
    pub b: String,
    /// Their cell of the coincidence matrix.
    pub count: f64,
    /// That cell by chance.
    pub expected: f64,
}

/// One unit's disagreement.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Dispute {
    /// The unit.
    pub unit: String,
    /// Its number of ratings.
    pub ratings: u64,
    /// The mean normalised distance between them.
    pub observed: f64,
    /// Each value with its raters, or for many ratings with its count.
    pub values: String,
}

/// One of the values that a unit was given.
#[derive(Debug)]
pub struct Given<'a> {
    /// The value.
    pub value: Cow<'a, str>,
    /// How often it was given.
    pub ratings: u64,
    /// By whom; empty if the raters are many, or have no names.
    pub raters: Vec<Cow<'a, str>>,
}

/// Writes [`Dispute::values`] from a unit's values, the most given first.
pub type WriteValues = fn(&[Given<'_>]) -> String;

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
    let scale = alpha.tallies().ratings().scale();
    let marginals: Vec<f64> = alpha.categories().iter().map(|category| category.pairable as f64).collect();
    let n: f64 = marginals.iter().sum();
    let mut cells = alpha.tallies().patterns().coincidences()?;
    cells.retain(|cell| cell.a != cell.b);
    let most_first = |x: &Coincidence, y: &Coincidence| {
        y.count.total_cmp(&x.count).then(x.a.cmp(&y.a)).then(x.b.cmp(&y.b))
    };
    let confusion = |Coincidence { a, b, count }| Confusion {
        a: scale.label(a).into(),
        b: scale.label(b).into(),
        count,
        expected: marginals[a] * marginals[b] / (n - 1.0),
    };
    Ok(first(cells, rows, most_first).into_iter().map(confusion).collect())
}

struct Ranked {
    unit: usize,
    ratings: u64,
    observed: f64,
}

fn most_disputed_first(a: &Ranked, b: &Ranked) -> Ordering {
    b.observed.total_cmp(&a.observed).then(b.ratings.cmp(&a.ratings)).then(a.unit.cmp(&b.unit))
}

pub(super) fn disputes(alpha: &Alpha, rows: usize, write: WriteValues) -> Vec<Dispute> {
    let data = alpha.tallies().ratings();
    let ranked = |unit| {
        let audit = alpha.unit(unit);
        Some(Ranked { unit, ratings: audit.ratings, observed: audit.observed? })
    };
    let first_of_block = |block: usize| {
        let units = block * BLOCK..data.unit_count().min((block + 1) * BLOCK);
        first(units.filter_map(ranked).collect(), rows, most_disputed_first)
    };
    let blocks = 0..data.unit_count().div_ceil(BLOCK);
    let candidates = blocks.into_par_iter().flat_map_iter(first_of_block).collect();
    let dispute = |Ranked { unit, ratings, observed }| Dispute {
        unit: data.unit_names().get(unit).into(),
        ratings,
        observed,
        values: write(&given(alpha, unit)),
    };
    first(candidates, rows, most_disputed_first).into_par_iter().with_min_len(BLOCK).map(dispute).collect()
}

fn given(alpha: &Alpha, index: usize) -> Vec<Given<'_>> {
    let data = alpha.tallies().ratings();
    let unit = data.unit(index);
    let mut all = Vec::new();
    for (value, count) in alpha.tallies().patterns().tally(alpha.pattern_of(index)) {
        let mut raters = Vec::new();
        if let Some(names) = data.rater_names()
            && unit.values.len() <= NAMED_RATINGS
        {
            let ratings = unit.raters.iter().zip(unit.values).filter(|&(_, &own)| own as usize == value);
            raters.extend(ratings.map(|(&rater, _)| names.get(rater as usize)));
        }
        all.push(Given { value: data.scale().label(value), ratings: count as u64, raters });
    }
    all.sort_by_key(|given| std::cmp::Reverse(given.ratings));
    all
}

/// Returns the first `count` items in an order, without sorting the rest.
fn first<T>(mut items: Vec<T>, count: usize, order: impl Fn(&T, &T) -> Ordering + Copy) -> Vec<T> {
    if items.len() > count {
        items.select_nth_unstable_by(count, order);
        items.truncate(count);
    }
    items.sort_by(order);
    items
}
