//! The data behind a report's plots, kept so that a saved report can draw them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Fits;
use crate::matrix::Matrix;
use crate::measure::Differences;
use crate::raters::{largest, rating_counts};

/// The most values in a heat map.
pub const HEAT_MAP_VALUES: usize = 24;
/// The most raters whose use of the categories is kept.
pub const BARS: usize = 12;
/// The most parts of a bar that can be told apart.
const COLOURS: usize = 8;

/// The data of a chapter's plots.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Figures {
    /// The coincidence matrix, for up to 24 categories.
    pub coincidences: Option<Matrix>,
    /// The categories of `category_use`. The last may stand for all others.
    pub categories: Vec<String>,
    /// How often each of the busiest raters used each.
    pub category_use: Vec<(String, Vec<f64>)>,
    /// Pairs of raters' measurements.
    pub differences: Vec<Differences>,
}

impl Figures {
    /// `others` labels the category that stands for all the rarer ones.
    pub(crate) fn new(fits: &Fits<'_>, others: &str) -> Self {
        let ratings = fits.condensed();
        let mut figures = Self::default();
        if !fits.is_continuous() {
            if ratings.scale().len() <= HEAT_MAP_VALUES {
                figures.coincidences =
                    fits.tallies.coincidence_matrix().ok().map(|cells| Matrix::new(ratings, &cells));
            }
            figures.count_uses(fits, &largest(&rating_counts(ratings), BARS), others);
        }
        figures
    }

    fn count_uses(&mut self, fits: &Fits<'_>, raters: &[usize], others: &str) {
        let ratings = fits.condensed();
        let Some(names) = ratings.rater_names() else { return };
        let marginals: Vec<u64> =
            fits.tallies.patterns().all_marginals().iter().map(|&count| count as u64).collect();
        let all_fit = marginals.iter().filter(|&&count| count > 0).count() <= COLOURS;
        let shown = largest(&marginals, if all_fit { COLOURS } else { COLOURS - 1 });
        self.categories = shown.iter().map(|&value| ratings.scale().label(value).into()).collect();
        if !all_fit {
            self.categories.push(others.into());
        }

        let mut bar_of = vec![None; names.len()];
        for (bar, &rater) in raters.iter().enumerate() {
            bar_of[rater] = Some(bar);
        }
        let mut bars = vec![vec![0.0; self.categories.len()]; raters.len()];
        for (index, unit) in ratings.units().enumerate().filter(|&(index, _)| ratings.frequency(index) > 0) {
            for (&rater, &value) in unit.raters.iter().zip(unit.values) {
                if let Some(bar) = bar_of[rater as usize] {
                    let part = shown.binary_search(&(value as usize)).unwrap_or(shown.len());
                    bars[bar][part] += ratings.frequency(index) as f64;
                }
            }
        }
        self.category_use = raters.iter().map(|&rater| names.get(rater).into()).zip(bars).collect();
    }
}
