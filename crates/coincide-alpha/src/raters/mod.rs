//! Alpha with one rater's ratings removed or replaced, for each rater in turn.

mod edit;
mod updating;

use coincide_inference::{Statistic, Undefined, unit_count};
use rayon::prelude::*;

use crate::alpha::Alpha;
pub use edit::{Edit, Edited};
use updating::{Rating, Updater};

/// Up to this many raters times ratings, every rater's alpha is recomputed.
const RECOMPUTED_STEPS: usize = 2_000_000;
/// So is that of a rater with more than one in this many ratings, who moves the totals too far for
/// the first-order shifts of the shortcut.
const RECOMPUTED_SHARE: usize = 20;
/// The most steps that the shortcut may take: some seconds' work.
const MOST_STEPS: usize = 4_000_000_000;
/// Fewer ratings than this are not worth a second thread.
const RATINGS_PER_TASK: usize = 20_000;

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
        let by_rater = self.pairable_ratings_by_rater()?;
        let all_ratings = self.fit.tallies.ratings().extent();
        let is_small = by_rater.len().saturating_mul(all_ratings) <= RECOMPUTED_STEPS;
        let is_recomputed = |own: &Vec<Rating>| is_small || RECOMPUTED_SHARE * own.len() > all_ratings;

        let shifts = if by_rater.iter().any(is_recomputed) { self.shifts().ok() } else { None };
        let updater = if by_rater.iter().all(is_recomputed) { None } else { Some(Updater::new(self)?) };
        let outcome = |(rater, own): (usize, &Vec<Rating>)| match &updater {
            Some(updater) if !is_recomputed(own) => summarise(rater, updater.edit(edit, own)),
            _ => summarise(rater, self.recomputed(rater as u32, edit, shifts.as_deref())),
        };
        let raters_per_task = RATINGS_PER_TASK.div_ceil(all_ratings);
        Ok(by_rater.par_iter().enumerate().with_min_len(raters_per_task).map(outcome).collect())
    }

    /// Returns how much alpha falls, on average, when one rating becomes a wrong guess; 0 if it is undefined.
    pub fn cost_of_guess(&self) -> f64 {
        self.unit_effects().map_or(0.0, |effects| effects.guess())
    }

    /// The definition: edits the ratings, and computes alpha anew. `shifts_before` are this alpha's own.
    fn recomputed(
        &self,
        rater: u32,
        edit: Edit<'_>,
        shifts_before: Option<&[f64]>,
    ) -> Result<Edited, Undefined> {
        let ratings = self.fit.tallies.ratings();
        let edited =
            ratings.edited(|unit, by, value| if by == rater { edit.apply(unit, value) } else { Some(value) });
        let after = Self::new(self.fit.tallies.derived(&edited), self.metric.clone())
            .map_err(|_| Undefined::MethodNotApplicable)?;
        let alpha = after.estimate()?;
        let mut shifts = Vec::new();
        if let Some(shifts_before) = shifts_before
            && let Ok(shifts_after) = after.shifts()
        {
            let shift = |unit| shifts_after[after.pattern_of(unit)] - shifts_before[self.pattern_of(unit)];
            shifts.extend((0..ratings.unit_count()).map(|unit| (unit, shift(unit))));
        }
        Ok(Edited { alpha, shifts })
    }

    /// Returns how far alpha moves without one unit of each pattern. Refitting for each unit and each rater
    /// would be slow, so this subtracts.
    fn shifts(&self) -> Result<Vec<f64>, Undefined> {
        let alpha = self.estimate()?;
        if unit_count(self.frequencies()) < 2.0 {
            return Err(Undefined::TooFewUnits);
        }
        let shift = |(without, &frequency): (Option<f64>, &u64)| match without {
            Some(without) if frequency > 0 => without - alpha,
            _ => 0.0,
        };
        Ok(self.subtract_each_unit()?.into_iter().zip(self.frequencies()).map(shift).collect())
    }

    fn pairable_ratings_by_rater(&self) -> Result<Vec<Vec<Rating>>, Undefined> {
        let ratings = self.fit.tallies.ratings();
        let mut counts = vec![0; ratings.rater_names().ok_or(Undefined::NeedsRaterIdentity)?.len()];
        for &rater in ratings.units().flat_map(|unit| unit.raters) {
            counts[rater as usize] += 1;
        }
        let mut by_rater: Vec<Vec<Rating>> = counts.into_iter().map(Vec::with_capacity).collect();
        let mut steps = 0;
        for (index, unit) in ratings.units().enumerate() {
            if unit.values.len() < 2 || ratings.frequency(index) == 0 {
                continue;
            }
            let pattern = self.pattern_of(index);
            steps += unit.values.len() * self.patterns().tally(pattern).len();
            for (&rater, &value) in unit.raters.iter().zip(unit.values) {
                by_rater[rater as usize].push(Rating { unit: index as u32, pattern: pattern as u32, value });
            }
        }
        if steps > MOST_STEPS { Err(Undefined::TooLarge) } else { Ok(by_rater) }
    }
}
