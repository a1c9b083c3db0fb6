//! Raters who agree with their co-raters no more than chance would, while those agree with each other.
//!
//! Two ratings clash if they differ; or, if values are ordered, if over a quarter of all ratings lie between them.

use coincide_metrics::mid_ranks;

use super::finding::Habit;
use super::search::{Search, chernoff_bound};

/// Ordered ratings clash if their mid-ranks, as shares of all, differ by more than this.
const FAR_IN_RANK: f64 = 0.25;
/// Labels stand at their indices, so those that differ are further apart than this.
const FAR_IN_INDEX: f64 = 0.5;
/// The co-raters must avoid at least this share of the clashes that chance gives.
const OTHERS_AGREE: f64 = 0.3;
/// The rater must keep under this share of their lead over chance.
const LEAD_KEPT: f64 = 0.25;

/// How values are compared.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Values {
    Ordered,
    Unordered,
}

struct Clashing {
    /// Where each value stands, ascending.
    positions: Vec<f64>,
    far: f64,
    /// The share of all ratings that each value clashes with.
    by_chance: Vec<f64>,
}

impl Clashing {
    fn new(search: &Search<'_>, values: Values) -> Self {
        let mut marginals = vec![0.0; search.ratings.scale().len()];
        for (index, unit) in search.ratings.units().enumerate() {
            for &value in unit.values {
                marginals[value as usize] += search.ratings.frequency(index) as f64;
            }
        }
        let (positions, far) = match values {
            Values::Ordered => (mid_ranks(&marginals), FAR_IN_RANK),
            Values::Unordered => ((0..marginals.len()).map(|value| value as f64).collect(), FAR_IN_INDEX),
        };
        let mut below = vec![0.0];
        for count in &marginals {
            below.push(below[below.len() - 1] + count);
        }
        let all = below[marginals.len()];
        let by_chance = |&position: &f64| {
            let near = near(&positions, position, far);
            1.0 - (below[near.end] - below[near.start]) / all
        };
        Self { by_chance: positions.iter().map(by_chance).collect(), positions, far }
    }
}

/// Finds those of some sorted positions that do not clash with one.
fn near(sorted: &[f64], position: f64, far: f64) -> std::ops::Range<usize> {
    sorted.partition_point(|&other| position - other > far)
        ..sorted.partition_point(|&other| other - position <= far)
}

/// Clashes, and the pairs that could hold one. A unit's pairs count 1/(m - 1) each, as in alpha.
#[derive(Clone, Copy, Default)]
struct Rate {
    clashes: f64,
    pairs: f64,
}

impl Rate {
    fn add(&mut self, other: Self, times: f64) {
        self.clashes += times * other.clashes;
        self.pairs += times * other.pairs;
    }

    /// By Laplace's rule, so that a few units cannot make it zero.
    fn smoothed(self) -> f64 {
        (self.clashes + 1.0) / (self.pairs + 2.0)
    }
}

/// One rater's units.
#[derive(Clone, Copy, Default)]
struct Record {
    /// Of the rater with the co-raters. Each unit counts as one pair.
    own: Rate,
    /// Of the co-raters with each other.
    among_others: Rate,
    /// The clashes that the rater's values would have with any ratings.
    by_chance: f64,
}

/// Looks among the raters for whom `is_suspect` holds.
pub(super) fn find(search: &mut Search<'_>, values: Values, is_suspect: impl Fn(usize) -> bool) {
    let suspects: Vec<usize> =
        search.raters().filter(|&rater| !search.is_named[rater] && is_suspect(rater)).collect();
    if suspects.is_empty() || search.raters().len() < 3 {
        return;
    }
    let clashing = Clashing::new(search, values);
    let mut records = vec![Record::default(); search.raters().len()];
    let mut of_all = Rate::default();
    visit_records(search, &clashing, |rater, unit, in_unit| {
        let frequency = search.ratings.frequency(unit) as f64;
        records[rater].own.add(in_unit.own, frequency);
        records[rater].among_others.add(in_unit.among_others, frequency);
        records[rater].by_chance += frequency * in_unit.by_chance;
        of_all.add(in_unit.own, frequency);
    });

    let units = |rater: usize| records[rater].own.pairs;
    let own = |rater: usize| records[rater].own.clashes / units(rater);
    let by_chance = |rater: usize| records[rater].by_chance / units(rater);
    let of_others = |rater: usize| {
        // Each of the rater's pairs is also a co-rater's.
        let mut anywhere = of_all;
        anywhere.add(records[rater].own, -2.0);
        // The rater may have been given the hard units.
        let Rate { clashes, pairs } = records[rater].among_others;
        anywhere.smoothed().max(if pairs > 0.0 { clashes / pairs } else { 0.0 })
    };
    let is_at_chance = |&rater: &usize| {
        let lead_of_others = by_chance(rater) - of_others(rater);
        lead_of_others >= OTHERS_AGREE * by_chance(rater)
            && by_chance(rater) - own(rater) < LEAD_KEPT * lead_of_others
    };
    let mut found = search.sure_among(
        suspects.into_iter().filter(is_at_chance).collect(),
        units,
        |rater, sample| chernoff_bound(own(rater), of_others(rater), sample.units),
        |add| visit_records(search, &clashing, |rater, unit, in_unit| add(rater, unit, in_unit.own.clashes)),
    );
    found.sort_by(|&a, &b| units(b).total_cmp(&units(a)));
    let habit = |rater: usize| {
        let habit = Habit::Random {
            agreement: 1.0 - own(rater),
            by_chance: 1.0 - by_chance(rater),
            of_others: 1.0 - of_others(rater),
            is_exact: values == Values::Unordered,
            units: units(rater) as u64,
        };
        (rater, habit)
    };
    search.report(found.into_iter().map(habit).collect());
}

/// Calls `visit` with each rater who is not yet named, each unit that they share, and their record there.
fn visit_records(search: &Search<'_>, clashing: &Clashing, mut visit: impl FnMut(usize, usize, Record)) {
    let mut sorted = Vec::new();
    let mut clashes = Vec::new();
    for (index, unit) in search.ratings.units().enumerate() {
        let ratings =
            unit.raters.iter().zip(unit.values).filter(|&(&rater, _)| !search.is_named[rater as usize]);
        let positions = ratings.clone().map(|(_, &value)| clashing.positions[value as usize]);
        sorted.clear();
        sorted.extend(positions.clone());
        if sorted.len() < 2 {
            continue;
        }
        sorted.sort_unstable_by(f64::total_cmp);
        let m = sorted.len() as f64;
        clashes.clear();
        clashes.extend(
            positions.map(|position| (m - near(&sorted, position, clashing.far).len() as f64) / (m - 1.0)),
        );
        let total: f64 = clashes.iter().sum();
        for ((&rater, &value), &own) in ratings.zip(&clashes) {
            let record = Record {
                own: Rate { clashes: own, pairs: 1.0 },
                among_others: Rate { clashes: total - 2.0 * own, pairs: m - 2.0 },
                by_chance: clashing.by_chance[value as usize],
            };
            visit(rater as usize, index, record);
        }
    }
}
