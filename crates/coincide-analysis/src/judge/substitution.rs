//! The change in the panel's alpha when the candidate takes each rater's place in turn.

use coincide_alpha::{Alpha, Edit, Statistic, Undefined};
use coincide_inference::Difference;

use crate::Defined;
use crate::paired::PairedJackknife;

/// Returns the mean change over the raters who have a rating, with its jackknife variance.
pub(super) fn mean_change(
    panel: &Alpha,
    answers: &[Option<u32>],
    rating_counts: &[u64],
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
    Ok(PairedJackknife::new(panel).difference(mean_change, mean_shifts.into_iter().enumerate()))
}
