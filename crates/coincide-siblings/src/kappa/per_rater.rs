//! Chance from each rater's own category shares: Cohen and Conger.
//!
//! For raters g and h, Cohen's `1 - p_e` is `D(g, h) = Σ_a Σ_b p_g(a) p_h(b) δ(a, b)`. Conger's D_e is its
//! mean over all pairs of raters, which for two raters is Cohen's.

use std::sync::Arc;

use coincide_coincidence::RaterPatterns;
use coincide_inference::{Undefined, unit_count, weighted};
use coincide_metrics::Distances;

/// The most cells of a rater-by-category table: 400 MB of floats.
pub(crate) const TABLE_CELLS: usize = 50_000_000;
/// A variance below this share of its largest term is rounding.
const NEGLIGIBLE_SHARE: f64 = 1e-12;

/// One rating of a unit.
#[derive(Clone, Copy)]
pub(super) struct Rating {
    pub rater: usize,
    pub value: usize,
}

pub(super) struct Rater {
    pub ratings: f64,
    /// p(a): the rater's share of each category.
    shares: Vec<f64>,
    /// `Σ_b p(b) δ(a, b)`: each category's mean distance to the rater's ratings.
    pub distance_from: Vec<f64>,
    /// `Σ_h D(g, h)` over the other raters h.
    pub to_others: f64,
}

impl Rater {
    /// Returns the mean, over the rater's ratings, of a quantity of each category.
    fn mean(&self, of_category: impl Iterator<Item = f64>) -> f64 {
        self.shares.iter().zip(of_category).map(|(share, term)| share * term).sum()
    }

    /// Returns D(g, h).
    pub fn expected_with(&self, other: &Self) -> f64 {
        self.mean(other.distance_from.iter().copied())
    }
}

/// All raters' shares. D is linear in each rater's, so the sum over the other raters is taken first,
/// and no pair is visited.
pub(super) struct Panel {
    pub raters: Vec<Rater>,
    /// The sum of all raters' `distance_from`.
    pub distance_from: Vec<f64>,
    /// The number of raters with a rating.
    pub active: f64,
    /// `Σ D(g, h)` over the ordered pairs of raters.
    pub pair_sum: f64,
}

impl Panel {
    /// `counts` says how often each rater gave each category.
    fn new(counts: Vec<Vec<f64>>, categories: usize, distances: &Distances) -> Self {
        let mut panel =
            Self { raters: Vec::new(), distance_from: vec![0.0; categories], active: 0.0, pair_sum: 0.0 };
        for counts in counts {
            let ratings: f64 = counts.iter().sum();
            let shares: Vec<f64> = counts.into_iter().map(|count| count / ratings.max(1.0)).collect();
            let distance_from = distances.row_sums(&shares);
            for (sum, distance) in panel.distance_from.iter_mut().zip(&distance_from) {
                *sum += distance;
            }
            panel.active += f64::from(ratings > 0.0);
            panel.raters.push(Rater { ratings, shares, distance_from, to_others: 0.0 });
        }
        for rater in &mut panel.raters {
            let to_other_raters =
                panel.distance_from.iter().zip(&rater.distance_from).map(|(all, own)| all - own);
            rater.to_others = rater.mean(to_other_raters);
            panel.pair_sum += rater.to_others;
        }
        panel
    }

    /// Returns what one more such rating adds to its rater's `to_others`. It moves their shares towards its
    /// value, by one over their ratings.
    pub fn derivative(&self, rating: Rating) -> f64 {
        let rater = &self.raters[rating.rater];
        (self.to_other_raters(rating) - rater.to_others) / rater.ratings
    }

    /// Returns the sum, over the other raters, of a rating's mean distance to theirs.
    pub fn to_other_raters(&self, Rating { rater, value }: Rating) -> f64 {
        self.distance_from[value] - self.raters[rater].distance_from[value]
    }
}

/// Divides a sum over the ordered pairs of some raters by the number of those pairs.
pub(super) fn per_pair(sum: f64, raters: f64) -> f64 {
    if raters > 1.0 { sum / (raters * (raters - 1.0)) } else { 0.0 }
}

#[derive(Debug)]
pub(super) struct PerRater {
    pub patterns: Arc<RaterPatterns>,
    pub distances: Distances,
}

impl PerRater {
    pub fn new(patterns: Arc<RaterPatterns>, distances: Distances) -> Result<Self, Undefined> {
        let cells = patterns.ratings().rater_count().saturating_mul(patterns.ratings().scale().len());
        if cells > TABLE_CELLS { Err(Undefined::TooLarge) } else { Ok(Self { patterns, distances }) }
    }

    pub fn ratings(&self, pattern: usize) -> impl Iterator<Item = Rating> + Clone + '_ {
        let unit = self.patterns.unit(pattern);
        unit.raters
            .iter()
            .zip(unit.values)
            .map(|(&rater, &value)| Rating { rater: rater as usize, value: value as usize })
    }

    pub fn panel(&self, frequencies: &[u64]) -> Panel {
        let categories = self.patterns.ratings().scale().len();
        let mut counts = vec![vec![0.0; categories]; self.patterns.ratings().rater_count()];
        for (pattern, frequency) in weighted(frequencies) {
            for rating in self.ratings(pattern) {
                counts[rating.rater][rating.value] += frequency;
            }
        }
        Panel::new(counts, categories, &self.distances)
    }

    /// Returns `D_e = 1 - p_e`.
    pub fn expected(&self, frequencies: &[u64]) -> f64 {
        let panel = self.panel(frequencies);
        per_pair(panel.pair_sum, panel.active)
    }

    /// Returns each pattern's influence on D_e. A rater stands on either side of each pair.
    pub fn influence(&self, frequencies: &[u64]) -> Vec<f64> {
        let panel = self.panel(frequencies);
        let n = unit_count(frequencies);
        let derivative = |rating| panel.derivative(rating);
        let mut influence = vec![0.0; frequencies.len()];
        for (pattern, _) in weighted(frequencies) {
            influence[pattern] =
                per_pair(2.0 * n * self.ratings(pattern).map(derivative).sum::<f64>(), panel.active);
        }
        influence
    }

    /// Returns the standard error of Cohen's kappa if the two rate independently (Fleiss, Cohen and
    /// Everitt 1969). With `δ(a, ·)` and `δ(·, b)` the mean distances to the second and the first rater:
    ///
    /// ```text
    /// n D_e² se² = Σ p1(a) p2(b) (δ(a, b) - δ(a, ·) - δ(·, b) + D_e)²
    ///            = Σ p1(a) p2(b) δ(a, b)²  -  Σ p1(a) δ(a, ·)²  -  Σ p2(b) δ(·, b)²  +  D_e²
    /// ```
    pub fn null_standard_error(&self, frequencies: &[u64]) -> Option<f64> {
        let panel = self.panel(frequencies);
        let mut active = panel.raters.iter().filter(|rater| rater.ratings > 0.0);
        let first = active.next()?;
        let second = active.next()?;
        let n = first.ratings;
        let expected = per_pair(panel.pair_sum, 2.0);

        let of_cells = self.distances.cross_squares(&first.shares, &second.shares);
        let of_rows = first.mean(second.distance_from.iter().map(|distance| distance.powi(2)));
        let of_columns = second.mean(first.distance_from.iter().map(|distance| distance.powi(2)));
        let variance = of_cells - of_rows - of_columns + expected.powi(2);
        // It is zero if a rater is constant.
        (variance > NEGLIGIBLE_SHARE * of_cells).then(|| (variance / n).sqrt() / expected)
    }
}
