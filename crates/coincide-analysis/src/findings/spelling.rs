//! A rater who spells the labels differently, as "Y" for "yes".

use super::finding::Habit;
use super::search::Search;

/// Two labels for the rater, and two for the others.
const FEWEST_LABELS: usize = 4;

/// One bit for each label.
type Labels = u128;

pub(super) fn find(search: &mut Search<'_>) {
    let scale = search.ratings.scale();
    let may_be_respelled = !scale.is_numeric()
        && !scale.is_declared()
        && (FEWEST_LABELS..=Labels::BITS as usize).contains(&scale.len());
    if !may_be_respelled || !search.has_few_raters() {
        return;
    }
    let mut used: Vec<Labels> = vec![0; search.raters().len()];
    for unit in search.ratings.units().filter(|unit| unit.values.len() > 1) {
        for (&rater, &value) in unit.raters.iter().zip(unit.values) {
            used[rater as usize] |= 1 << value;
        }
    }
    let is_separate = |&rater: &usize| {
        let mut others = search.raters().filter(|&other| other != rater);
        used[rater].count_ones() > 1 && others.all(|other| used[other] & used[rater] == 0)
    };
    if let Some(rater) = search.raters().rfind(is_separate) {
        let values = (0..scale.len()).filter(|value| used[rater] >> value & 1 == 1);
        let labels = values.map(|value| scale.label(value).into()).collect();
        search.report(vec![(rater, Habit::SeparateLabels(labels))]);
    }
}
