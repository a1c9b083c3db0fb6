//! The table of coefficients.

mod resampling;
mod row;
mod uncertainty;

use coincide_inference::Undefined;
use rayon::prelude::*;

use crate::choices::{Breadth, Choices, Objection, Skip};
use crate::{Choice, Family, Fits, Result};
pub use resampling::Resampling;
pub use row::Estimate;
pub use uncertainty::{Limits, Uncertainty};

/// From this many ratings, the coefficients are worth a thread each.
const PARALLEL_RATINGS: usize = 20_000;
/// Fewer units than this say nothing of the rest, if they are under half of all.
const TELLING_UNITS: u64 = 10;

/// The coefficients of one variable.
#[derive(Debug)]
pub struct Table {
    /// A row for each coefficient and interval method.
    pub rows: Vec<Estimate>,
    /// The coefficients that do not apply, if none was named.
    pub skipped: Vec<Skip>,
}

enum Outcome {
    Rows(Vec<Estimate>),
    Skipped(Skip),
}

impl Table {
    /// Computes the named coefficients, or else all that suit the variable.
    ///
    /// # Errors
    /// If a setting does not suit the values, or the observer asks to stop.
    pub fn new(fits: &Fits<'_>, breadth: Breadth) -> Result<Self> {
        let Choices { chosen, skipped } = fits.choices(breadth);
        // The coefficients of scores share fits, which two threads would each make for themselves.
        let is_of_scores = |choice: &Choice| choice.name.family() == Family::Scores;
        let tasks: Vec<&[Choice]> = chosen.chunk_by(|a, b| is_of_scores(a) && is_of_scores(b)).collect();
        let is_parallel = fits.ratings().extent() >= PARALLEL_RATINGS && !fits.is_vast();
        let tasks_per_thread = if is_parallel { 1 } else { tasks.len().max(1) };
        let tasks = tasks.par_iter().with_min_len(tasks_per_thread);
        let outcomes: Vec<Result<Outcome>> =
            tasks.flat_map_iter(|task| task.iter().map(|&choice| outcome(fits, choice))).collect();

        let mut table = Self { rows: Vec::new(), skipped };
        for outcome in outcomes {
            match outcome? {
                Outcome::Rows(rows) => table.rows.extend(rows),
                Outcome::Skipped(skip) if table.skipped.contains(&skip) => {}
                Outcome::Skipped(skip) => table.skipped.push(skip),
            }
        }
        Ok(table)
    }

    /// Leaves out the coefficients that rest on a few of the pairable units, such as those that every rater rated.
    pub(crate) fn skip_thin_rows(&mut self, pairable_units: u64) {
        let objection = |row: &Estimate| {
            if row.interval_undefined == Some(Undefined::TooFewSharedUnits) {
                return Some(Objection::Undefined(Undefined::TooFewSharedUnits));
            }
            let is_thin = (1..TELLING_UNITS).contains(&row.units) && 2 * row.units < pairable_units;
            is_thin.then_some(Objection::FewUnits { used: row.units, pairable: pairable_units })
        };
        for row in &self.rows {
            let skip = objection(row).map(|objection| Skip { name: row.coefficient, objection });
            if let Some(skip) = skip
                && !self.skipped.contains(&skip)
            {
                self.skipped.push(skip);
            }
        }
        self.rows.retain(|row| objection(row).is_none());
    }
}

fn outcome(fits: &Fits<'_>, choice: Choice) -> Result<Outcome> {
    fits.settings.proceed()?;
    Ok(match fits.build(choice)? {
        Err(why) if fits.settings.named.is_empty() => {
            Outcome::Skipped(Skip { name: choice.name, objection: Objection::Undefined(why) })
        }
        built => Outcome::Rows(Estimate::rows(fits, choice, built.as_deref().map_err(|why| *why))),
    })
}
