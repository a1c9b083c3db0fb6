//! The change in the panel's alpha when the candidate takes each rater's place in turn.

use coincide_alpha::{Alpha, Edit, Statistic, Undefined};
use coincide_inference::{Difference, UnseenSlips};

use crate::paired::PairedJackknife;
use crate::{Defined, Settings};

/// Returns the mean change over the raters who have a rating, with its jackknife variance.
pub(super) fn mean_change(
    panel: &Alpha,
    answers: &[Option<u32>],
    rating_counts: &[u64],
    settings: &Settings,
) -> Defined<Difference> {
    let before = panel.estimate()?;
    let ratings = panel.tallies().ratings();
    // A candidate who replaces nothing would seem as good as the panel.
    if !ratings.units().zip(answers).any(|(unit, answer)| unit.values.len() > 1 && answer.is_some()) {
        return Err(Undefined::NoPairableUnits);
    }
    let edits = panel.edit_each_rater(Edit::Replace(answers), |rater, edited| {
        (rating_counts[rater] > 0).then_some(edited)
    })?;
    let raters = edits.iter().flatten().count() as f64;
    let mut mean_change = 0.0;
    let mut mean_shifts = vec![0.0; ratings.unit_count()];
    for edited in edits.into_iter().flatten() {
        let edited = edited?;
        mean_change += (edited.alpha - before) / raters;
        for (unit, shift) in edited.shifts {
            mean_shifts[unit] += shift / raters;
        }
    }
    let jackknife = PairedJackknife::new(panel);
    // A slip of the candidate's counts in place of each of a unit's raters.
    let census = panel.tallies().census();
    let share_of_raters = census.pairable_ratings as f64 / census.pairable_units as f64 / raters;
    let unseen = UnseenSlips { lowering: jackknife.slip(settings) * share_of_raters, raising: 0.0 };
    Ok(jackknife.difference(mean_change, mean_shifts.into_iter().enumerate()).allowing_for(unseen))
}
