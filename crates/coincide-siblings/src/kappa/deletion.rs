//! Shortcuts: D_e without one unit of each pattern, by subtraction. It equals that of the remaining units,
//! except beyond [`INTERACTION_STEPS`].

use coincide_inference::{unit_count, weighted};

use super::per_rater::{Panel, PerRater, Rater, Rating, per_pair};
use super::pooled::Pooled;

/// The most steps spent on how the raters of a deleted unit act on each other. Beyond it that term is
/// left out; it is smaller than the rest by a factor of the number of units.
const INTERACTION_STEPS: usize = 20_000_000;
/// With no more raters than this, that term costs no more than the rest.
const FEW_RATERS: usize = 3;

/// Without a unit of shares u, π becomes `(n π - u) / (n - 1)`, and the diversity is quadratic in π.
pub(super) fn pooled(model: &Pooled, frequencies: &[u64]) -> Vec<f64> {
    let patterns = model.tallies.patterns();
    let n = unit_count(frequencies);
    let shares = model.shares(frequencies);
    let diversity = model.distances.total(&shares);
    let row_sums = model.distances.row_sums(&shares);
    let mut expected = vec![0.0; frequencies.len()];
    for (pattern, _) in weighted(frequencies) {
        let m = patterns.size(pattern);
        let to_all = patterns.sum(pattern, &row_sums) / m;
        let own_diversity = model.distances.pair_sum(patterns.tally(pattern)) / m.powi(2);
        let rest = (n * n * diversity - 2.0 * n * to_all + own_diversity) / (n - 1.0).max(1.0).powi(2);
        expected[pattern] = model.expected_given(rest);
    }
    expected
}

/// Without a rating of category a, its rater's shares p change by `of_shares × p - of_category × [a]`,
/// where `[a]` is 1 at a and 0 elsewhere.
#[derive(Clone, Copy)]
struct ShareChange {
    of_shares: f64,
    of_category: f64,
}

impl ShareChange {
    fn of(rater: &Rater) -> Self {
        if rater.ratings > 1.0 {
            let step = 1.0 / (rater.ratings - 1.0);
            Self { of_shares: step, of_category: step }
        } else {
            // A rater's only rating takes all their shares with it.
            Self { of_shares: 0.0, of_category: 1.0 }
        }
    }
}

/// D(g, h) is linear in each rater's shares. So it changes by each one's change against the other's
/// shares, and by an interaction: the two changes against each other.
pub(super) fn per_rater(model: &PerRater, frequencies: &[u64]) -> Vec<f64> {
    let panel = model.panel(frequencies);
    let changes: Vec<ShareChange> = panel.raters.iter().map(ShareChange::of).collect();
    let pairs = expected_of_each_pair(model, &panel, frequencies);
    let interaction = |pairs: &[Vec<f64>], first: Rating, second: Rating| {
        let g = changes[first.rater];
        let h = changes[second.rater];
        let against_shares = g.of_shares * pairs[first.rater][second.rater]
            - g.of_category * panel.raters[second.rater].distance_from[first.value];
        let against_category = g.of_shares * panel.raters[first.rater].distance_from[second.value]
            - g.of_category * model.distances.between(first.value, second.value);
        h.of_shares * against_shares - h.of_category * against_category
    };

    let mut expected = vec![0.0; frequencies.len()];
    for (pattern, _) in weighted(frequencies) {
        let mut change = 0.0;
        let mut active = panel.active;
        let mut later = model.ratings(pattern);
        while let Some(rating) = later.next() {
            let rater = &panel.raters[rating.rater];
            let ShareChange { of_shares, of_category } = changes[rating.rater];
            change += of_shares * rater.to_others - of_category * panel.to_other_raters(rating);
            if rater.ratings == 1.0 {
                active -= 1.0;
            }
            if let Some(pairs) = &pairs {
                for other in later.clone() {
                    change += interaction(pairs, rating, other);
                }
            }
        }
        expected[pattern] = per_pair(panel.pair_sum + 2.0 * change, active);
    }
    expected
}

/// Returns D(g, h) for each two raters, if the interactions are affordable.
fn expected_of_each_pair(model: &PerRater, panel: &Panel, frequencies: &[u64]) -> Option<Vec<Vec<f64>>> {
    let raters = &panel.raters;
    let table = || raters.iter().map(|g| raters.iter().map(|h| g.expected_with(h)).collect()).collect();
    affords_interactions(model, frequencies).then(table)
}

pub(super) fn affords_interactions(model: &PerRater, frequencies: &[u64]) -> bool {
    let ratings = model.patterns.ratings();
    let raters = ratings.rater_count();
    let for_table = raters.pow(2).saturating_mul(ratings.scale().len());
    let for_units: usize =
        weighted(frequencies).map(|(pattern, _)| model.patterns.unit(pattern).values.len().pow(2)).sum();
    raters <= FEW_RATERS || for_table.saturating_add(for_units) <= INTERACTION_STEPS
}
