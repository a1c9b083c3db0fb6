//! The raters' names, and how much each rated.

use coincide_data::Ratings;

/// Counts each rater's ratings.
pub(crate) fn rating_counts(ratings: &Ratings) -> Vec<u64> {
    let mut counts = vec![0; ratings.rater_count()];
    for unit in 0..ratings.unit_count() {
        let frequency = ratings.frequency(unit);
        for &rater in ratings.raters_of(unit) {
            counts[rater as usize] += frequency;
        }
    }
    counts
}

/// Returns the indices of the `most` largest counts above zero, ascending.
pub(crate) fn largest(counts: &[u64], most: usize) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..counts.len()).filter(|&index| counts[index] > 0).collect();
    indices.sort_by_key(|&index| std::cmp::Reverse(counts[index]));
    indices.truncate(most);
    indices.sort_unstable();
    indices
}

/// It is empty if the raters are anonymous.
pub(crate) fn name(ratings: &Ratings, rater: usize) -> String {
    ratings.rater_names().map(|names| names.get(rater).into()).unwrap_or_default()
}
