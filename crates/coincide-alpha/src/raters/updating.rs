//! A shortcut for a rater with few of the ratings: updates alpha's sums by what an edit changes.
//!
//! The new alpha equals the recomputed one, except that ordinal ranks of very many values follow the edit
//! to first order. The shifts are derivatives, and those of the rater's own units only.

use coincide_coincidence::Coincidence;
use coincide_inference::Undefined;
use coincide_metrics::Distances;

use super::edit::{Edit, Edited};
use crate::alpha::Alpha;
use crate::influence::{Gradient, UnitSums};
use crate::sums::Sums;

/// Up to this many values, ordinal distances are refitted exactly, and a tally is a plain list.
const FEW_VALUES: usize = 256;
/// A weight too small to change a sum. It gets a row sum for a value that nobody gave.
const TRACE: f64 = 1e-100;

/// One rating in a pairable unit.
pub(super) struct Rating {
    pub unit: u32,
    pub pattern: u32,
    pub value: u32,
}

/// What an edit does to one unit.
struct Change {
    unit: usize,
    pattern: usize,
    frequency: f64,
    old: usize,
    new: Option<usize>,
    /// The value of the other rating, if the unit is left with only that, and so is no longer pairable.
    unpaired: Option<usize>,
}

/// A unit's d before and after a change.
struct Within {
    before: f64,
    after: f64,
}

/// The pairable ratings that an edit adds and removes, each as an ascending tally of `(value, count)`.
struct Exchange {
    gained: Vec<(usize, f64)>,
    lost: Vec<(usize, f64)>,
}

impl Exchange {
    fn of(changes: &[Change], values: usize) -> Self {
        let gained = changes.iter().filter_map(|change| Some((change.new?, change.frequency)));
        let lost = changes.iter().flat_map(|change| {
            [Some(change.old), change.unpaired].into_iter().flatten().map(|value| (value, change.frequency))
        });
        Self { gained: tally(gained, values), lost: tally(lost, values) }
    }

    /// Sums a quantity of each value over the ratings gained, less those lost.
    fn net(&self, of_value: impl Fn(usize) -> f64) -> f64 {
        let mut net = 0.0;
        for &(value, count) in &self.gained {
            net += count * of_value(value);
        }
        for &(value, count) in &self.lost {
            net -= count * of_value(value);
        }
        net
    }
}

pub(super) struct Updater<'a> {
    alpha: &'a Alpha,
    /// Each value's summed distance to all ratings.
    row_sums: Vec<f64>,
    /// For an ordinal scale of few values: what gives O under new ranks.
    coincidences: Option<Vec<Coincidence>>,
    /// For an ordinal scale: the first-order effect of a rating on the ranks.
    through_ranks: Option<&'a [f64]>,
}

impl<'a> Updater<'a> {
    pub fn new(alpha: &'a Alpha) -> Result<Self, Undefined> {
        let weights: Vec<f64> = alpha.fit.marginals().iter().map(|count| count.max(TRACE)).collect();
        let is_reranked = alpha.is_ordinal() && weights.len() <= FEW_VALUES;
        Ok(Self {
            alpha,
            row_sums: alpha.fit.distances().row_sums(&weights),
            coincidences: if is_reranked { alpha.patterns().coincidences().ok() } else { None },
            through_ranks: alpha.unit_effects()?.contributions().through_ranks.as_deref(),
        })
    }

    pub fn edit(&self, edit: Edit<'_>, ratings: &[Rating]) -> Result<Edited, Undefined> {
        let changes: Vec<Change> = ratings.iter().filter_map(|rating| self.change(edit, rating)).collect();
        let exchange = Exchange::of(&changes, self.row_sums.len());

        // First the sums with the new marginals, and then O with the edited units' new d.
        let reranked;
        let (distances, mut after) = match &self.coincidences {
            Some(coincidences) => {
                let marginals = self.new_marginals(&exchange);
                reranked = Distances::ordinal(&marginals);
                (&reranked, sums_under(&reranked, coincidences, &marginals))
            }
            None => (self.alpha.fit.distances(), self.updated_sums(&exchange)),
        };
        let within: Vec<Within> = changes.iter().map(|change| self.within(change, distances)).collect();
        let edited_units = changes.iter().zip(&within);
        after.observed +=
            edited_units.clone().map(|(change, d)| change.frequency * (d.after - d.before)).sum::<f64>();
        let after = after.left_of(self.alpha.fit.sums);

        let shifts = edited_units.map(|(change, within)| (change.unit, self.shift(change, within, after)));
        Ok(Edited { alpha: after.alpha()?, shifts: shifts.collect() })
    }

    fn change(&self, edit: Edit<'_>, rating: &Rating) -> Option<Change> {
        let patterns = self.alpha.patterns();
        let unit = rating.unit as usize;
        let pattern = rating.pattern as usize;
        let old = rating.value as usize;
        let new = edit.apply(unit, rating.value).map(|value| value as usize);
        if new == Some(old) {
            return None;
        }
        let mut unpaired = None;
        if new.is_none() && patterns.sizes()[pattern] == 2 {
            let mut values = patterns.tally(pattern).map(|(value, _)| value);
            unpaired = Some(values.find(|&other| other != old).unwrap_or(old));
        }
        let frequency = self.alpha.fit.tallies.ratings().frequency(unit) as f64;
        Some(Change { unit, pattern, frequency, old, new, unpaired })
    }

    fn new_marginals(&self, exchange: &Exchange) -> Vec<f64> {
        let mut marginals = self.alpha.fit.marginals().to_vec();
        for &(value, count) in &exchange.gained {
            marginals[value] += count;
        }
        for &(value, count) in &exchange.lost {
            marginals[value] -= count;
        }
        marginals
    }

    /// P is a quadratic form in the marginals n, so `P(n + G - L) = P(n) + 2 (G - L)·R + P(G - L)`, with R
    /// the row sums. By the parallelogram law, `P(G - L) = 2 P(G) + 2 P(L) - P(G + L)`.
    fn updated_sums(&self, exchange: &Exchange) -> Sums {
        let before = self.alpha.fit.sums;
        let pair_sum = |tally: &[(usize, f64)]| self.alpha.fit.distances().pair_sum(tally.iter().copied());
        let Exchange { gained, lost } = exchange;
        let both = tally(gained.iter().chain(lost).copied(), self.row_sums.len());
        let to_all = exchange.net(|value| self.row_sums[value]);
        let through_ranks = self.through_ranks.map_or(0.0, |effects| exchange.net(|value| effects[value]));
        Sums {
            ratings: before.ratings + exchange.net(|_| 1.0),
            observed: before.observed + through_ranks,
            all_pairs: before.all_pairs
                + (2.0 * to_all + 2.0 * (pair_sum(gained) + pair_sum(lost)) - pair_sum(&both)),
        }
    }

    fn within(&self, change: &Change, distances: &Distances) -> Within {
        let tally = self.alpha.patterns().tally(change.pattern);
        let m = self.alpha.patterns().size(change.pattern);
        let to_other_ratings = |a: usize| {
            tally.clone().map(|(b, count)| count * distances.between(a, b)).sum::<f64>()
                - distances.between(a, change.old)
        };
        let all_pairs = match self.coincidences {
            Some(_) => distances.pair_sum(tally.clone()),
            None => self.alpha.fit.within()[change.pattern] * (m - 1.0),
        };
        let other_pairs = all_pairs - 2.0 * to_other_ratings(change.old);
        let after = match change.new {
            Some(value) => (other_pairs + 2.0 * to_other_ratings(value)) / (m - 1.0),
            None if m > 2.0 => other_pairs / (m - 2.0),
            None => 0.0,
        };
        Within { before: all_pairs / (m - 1.0), after }
    }

    /// Returns how far the new alpha less the old moves without an edited unit.
    fn shift(&self, change: &Change, within: &Within, after: Sums) -> f64 {
        let patterns = self.alpha.patterns();
        let before = self.alpha.fit.sums;
        let old = UnitSums {
            size: patterns.size(change.pattern),
            within: within.before,
            to_all: patterns.sum(change.pattern, &self.row_sums),
        };
        if change.unpaired.is_some() {
            return Gradient::at(before).along(old);
        }
        let to_all =
            old.to_all - self.row_sums[change.old] + change.new.map_or(0.0, |value| self.row_sums[value]);
        let new = UnitSums {
            size: old.size - f64::from(change.new.is_none()),
            within: within.after,
            to_all: to_all * after.ratings / before.ratings,
        };
        Gradient::at(before).along(old) - Gradient::at(after).along(new)
    }
}

/// Returns the sums of the unedited units' coincidences, under new distances and marginals.
fn sums_under(distances: &Distances, coincidences: &[Coincidence], marginals: &[f64]) -> Sums {
    Sums {
        ratings: marginals.iter().sum(),
        observed: coincidences.iter().map(|cell| 2.0 * cell.count * distances.between(cell.a, cell.b)).sum(),
        all_pairs: distances.total(marginals),
    }
}

/// Adds up the counts of each of `values` values, and lists those that have any, ascending.
fn tally(counts: impl Iterator<Item = (usize, f64)>, values: usize) -> Vec<(usize, f64)> {
    if values <= FEW_VALUES {
        let mut totals = vec![0.0; values];
        for (value, count) in counts {
            totals[value] += count;
        }
        return totals.into_iter().enumerate().filter(|&(_, total)| total > 0.0).collect();
    }
    let mut totals: Vec<(usize, f64)> = counts.collect();
    totals.sort_by_key(|&(value, _)| value);
    totals.dedup_by(|(value, count), (kept, total)| {
        if value == kept {
            *total += *count;
        }
        value == kept
    });
    totals
}
