//! Alpha with one rater's ratings removed or replaced, for each rater in turn.

use std::borrow::Cow;

use coincide_inference::{Coefficient, Statistic, Undefined, shifts};
use coincide_metrics::Distances;
use rayon::prelude::*;

use crate::Alpha;
use crate::totals::Sums;

/// Up to this many raters times ratings, every rater's alpha is computed afresh.
const AFRESH_STEPS: usize = 2_000_000;
/// So is that of a rater with more than one in this many ratings, who moves the totals too far for
/// the first-order shifts of the shortcut.
const AFRESH_SHARE: usize = 20;
/// Up to this many values, the shortcut refits ordinal distances exactly.
const REFITTED_VALUES: usize = 256;
/// The most steps that the shortcut may take.
const STEPS: usize = 4_000_000_000;

/// What becomes of a rater's rating of a unit.
#[derive(Debug, Clone, Copy)]
pub enum Edit<'a> {
    /// It is removed.
    Remove,
    /// It is replaced by the unit's entry, an index into the scale, where there is one.
    Replace(&'a [Option<u32>]),
}

impl Edit<'_> {
    fn apply(self, unit: usize, value: u32) -> Option<u32> {
        match self {
            Self::Remove => None,
            Self::Replace(values) => Some(values[unit].unwrap_or(value)),
        }
    }
}

/// Alpha after one rater's ratings were edited.
#[derive(Debug, Clone, PartialEq)]
pub struct Edited {
    /// The new alpha.
    pub alpha: f64,
    /// Units, and how far the new alpha less the old moves without one of each. Others do not move it.
    pub shifts: Vec<(usize, f64)>,
}

impl Alpha {
    /// Edits each rater in turn, and returns what `summarise` makes of the rater and the outcome.
    ///
    /// For the many light raters of a large crowd, the edit is subtracted from alpha's sums, so that
    /// the whole takes about as long as a few estimates.
    ///
    /// # Errors
    /// If alpha is undefined, the data name no raters, or single units hold too many distinct values.
    pub fn edit_each_rater<T: Send>(
        &self,
        edit: Edit<'_>,
        summarise: impl Fn(usize, Result<Edited, Undefined>) -> T + Sync,
    ) -> Result<Vec<T>, Undefined> {
        self.estimate()?;
        let ratings = self.tallies.ratings();
        let raters = ratings.rater_names().ok_or(Undefined::NeedsRaterIdentity)?.len();
        let (all, mut volumes) = (ratings.extent(), vec![0; raters]);
        ratings.units().flat_map(|unit| unit.raters).for_each(|&rater| volumes[rater as usize] += 1);
        let mut work: Vec<Vec<[u32; 3]>> = volumes.into_iter().map(Vec::with_capacity).collect();
        let mut steps = 0;
        for (index, unit) in ratings
            .units()
            .enumerate()
            .filter(|(index, unit)| unit.values.len() > 1 && ratings.frequency(*index) > 0)
        {
            let pattern = self.pattern_of(index);
            steps += unit.values.len() * self.patterns().tally(pattern).len();
            unit.raters.iter().zip(unit.values).for_each(|(&rater, &value)| {
                work[rater as usize].push([index as u32, pattern as u32, value])
            });
        }
        if steps > STEPS {
            return Err(Undefined::TooLarge);
        }
        let afresh = |units: &Vec<[u32; 3]>| {
            raters.saturating_mul(all) <= AFRESH_STEPS || AFRESH_SHARE * units.len() > all
        };
        let before = if work.iter().any(afresh) { shifts(self).ok() } else { None };
        let shortcut = (!work.iter().all(afresh)).then(|| Shortcut::new(self));
        let outcome = |(rater, units): (usize, &Vec<[u32; 3]>)| match &shortcut {
            Some(shortcut) if !afresh(units) => summarise(rater, shortcut.edit(edit, units)),
            _ => summarise(rater, self.afresh(rater as u32, edit, before.as_deref())),
        };
        Ok(work.par_iter().enumerate().with_min_len(20_000usize.div_ceil(all)).map(outcome).collect())
    }

    fn afresh(&self, rater: u32, edit: Edit<'_>, before: Option<&[f64]>) -> Result<Edited, Undefined> {
        let ratings = self.tallies.ratings();
        let edited =
            ratings.edited(|unit, by, value| if by == rater { edit.apply(unit, value) } else { Some(value) });
        let after = Self::new(&edited, self.metric.clone()).map_err(|_| Undefined::MethodNotApplicable)?;
        let paired = |(after_shifts, before): (Vec<f64>, &[f64])| {
            (0..ratings.unit_count())
                .map(|unit| (unit, after_shifts[after.pattern_of(unit)] - before[self.pattern_of(unit)]))
                .collect()
        };
        Ok(Edited {
            alpha: after.estimate()?,
            shifts: shifts(&after).ok().zip(before).map(paired).unwrap_or_default(),
        })
    }
}

struct Shortcut<'a> {
    alpha: &'a Alpha,
    /// Each value's distance to all ratings, for values that nobody gave as well.
    rows: Vec<f64>,
    /// For an ordinal scale, what is needed to refit it, or else the first-order effect of the ranks.
    coincidences: Option<Vec<coincide_coincidence::Coincidence>>,
    through_ranks: Option<&'a [f64]>,
}

impl<'a> Shortcut<'a> {
    fn new(alpha: &'a Alpha) -> Self {
        let marginals = &alpha.totals.marginals;
        let rows = alpha
            .fit
            .distances
            .row_sums(&marginals.iter().map(|count| count.max(1e-100)).collect::<Vec<_>>());
        let coincidences = (alpha.is_ordinal() && marginals.len() <= REFITTED_VALUES)
            .then(|| alpha.patterns().coincidences().ok())
            .flatten();
        let through_ranks =
            alpha.pulls(&alpha.fit, &alpha.totals, &alpha.frequencies).through_ranks.as_deref();
        Self { alpha, rows, coincidences, through_ranks }
    }

    /// `units` holds the index, the pattern and the rater's value of each unit that the rater rated.
    fn edit(&self, edit: Edit<'_>, units: &[[u32; 3]]) -> Result<Edited, Undefined> {
        let (alpha, patterns, before) = (self.alpha, self.alpha.patterns(), self.alpha.totals.sums);
        let changes = units.iter().map(|&[unit, pattern, value]| {
            let (unit, pattern) = (unit as usize, pattern as usize);
            let (old, new) = (value as usize, edit.apply(unit, value).map(|value| value as usize));
            // A pair without one of its ratings loses the other too.
            let partner = (new.is_none() && patterns.sizes()[pattern] == 2)
                .then(|| patterns.tally(pattern).map(|run| run.0).find(|&other| other != old).unwrap_or(old));
            Change {
                unit,
                pattern,
                frequency: alpha.tallies.ratings().frequency(unit) as f64,
                old,
                new,
                partner,
            }
        });
        let changes: Vec<Change> = changes.filter(|change| change.new != Some(change.old)).collect();
        let lost = tally(
            changes.iter().flat_map(|change| {
                [Some(change.old), change.partner]
                    .into_iter()
                    .flatten()
                    .map(|value| (value, change.frequency))
            }),
            self.rows.len(),
        );
        let gained =
            tally(changes.iter().filter_map(|change| Some((change.new?, change.frequency))), self.rows.len());
        let net = |of_value: &dyn Fn(usize) -> f64| {
            gained
                .iter()
                .map(|&(value, f)| f * of_value(value))
                .chain(lost.iter().map(|&(value, f)| -f * of_value(value)))
                .sum::<f64>()
        };

        let mut after = Sums { ratings: before.ratings + net(&|_| 1.0), ..before };
        let mut distances = Cow::Borrowed(&alpha.fit.distances);
        if let Some(coincidences) = &self.coincidences {
            let mut marginals = alpha.totals.marginals.clone();
            gained.iter().for_each(|&(value, f)| marginals[value] += f);
            lost.iter().for_each(|&(value, f)| marginals[value] -= f);
            distances = Cow::Owned(Distances::ordinal(&marginals));
            after.observed = coincidences.iter().map(|c| 2.0 * c.count * distances.between(c.a, c.b)).sum();
            after.all_pairs = distances.total(&marginals);
        } else {
            let pairs = |tally: &[(usize, f64)]| distances.pair_sum(tally.iter().copied());
            let both = tally(gained.iter().chain(&lost).copied(), self.rows.len());
            after.all_pairs +=
                2.0 * net(&|value| self.rows[value]) + 2.0 * (pairs(&gained) + pairs(&lost)) - pairs(&both);
            after.observed += self.through_ranks.map_or(0.0, |effects| net(&|value| effects[value]));
        }
        let within: Vec<(f64, f64)> = changes.iter().map(|change| self.within(change, &distances)).collect();
        after.observed += changes
            .iter()
            .zip(&within)
            .map(|(change, (old, new))| change.frequency * (new - old))
            .sum::<f64>();
        if after.all_pairs < 1e-10 * before.all_pairs {
            after.all_pairs = 0.0;
        }

        let shift = |(change, &(old, new)): (&Change, &(f64, f64))| {
            let (size, reach) =
                (f64::from(patterns.sizes()[change.pattern]), patterns.sum(change.pattern, &self.rows));
            let new_reach = (reach - self.rows[change.old]
                + change.new.map_or(0.0, |value| self.rows[value]))
                * after.ratings
                / before.ratings;
            let new_slope = if change.partner.is_some() {
                0.0
            } else {
                after.slope(size - f64::from(change.new.is_none()), new, new_reach)
            };
            (change.unit, before.slope(size, old, reach) - new_slope)
        };
        Ok(Edited { alpha: after.alpha()?, shifts: changes.iter().zip(&within).map(shift).collect() })
    }

    /// Returns a unit's d before and after a change.
    fn within(&self, change: &Change, distances: &Distances) -> (f64, f64) {
        let (tally, m) = (
            self.alpha.patterns().tally(change.pattern),
            f64::from(self.alpha.patterns().sizes()[change.pattern]),
        );
        let to_others = |a: usize| {
            tally.clone().map(|(b, count)| count * distances.between(a, b)).sum::<f64>()
                - distances.between(a, change.old)
        };
        let pairs = if self.coincidences.is_some() {
            distances.pair_sum(tally.clone())
        } else {
            self.alpha.fit.within[change.pattern] * (m - 1.0)
        };
        let rest = pairs - 2.0 * to_others(change.old);
        let new = match change.new {
            Some(value) => (rest + 2.0 * to_others(value)) / (m - 1.0),
            None if m > 2.0 => rest / (m - 2.0),
            None => 0.0,
        };
        (pairs / (m - 1.0), new)
    }
}

struct Change {
    unit: usize,
    pattern: usize,
    frequency: f64,
    old: usize,
    new: Option<usize>,
    partner: Option<usize>,
}

/// Adds up the weights of each of `values` values, and lists those that have any, ascending.
fn tally(weights: impl Iterator<Item = (usize, f64)>, values: usize) -> Vec<(usize, f64)> {
    if values <= REFITTED_VALUES {
        let mut totals = vec![0.0; values];
        weights.for_each(|(value, weight)| totals[value] += weight);
        return totals.into_iter().enumerate().filter(|total| total.1 > 0.0).collect();
    }
    let mut weights: Vec<(usize, f64)> = weights.collect();
    weights.sort_by_key(|entry| entry.0);
    weights
        .chunk_by(|a, b| a.0 == b.0)
        .map(|same| (same[0].0, same.iter().map(|entry| entry.1).sum()))
        .collect()
}
