//! The data behind a report's plots, kept so that a saved report can draw them.

use coincide_data::{Level, Ratings};
use coincide_inference::Interval;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Fits;
use crate::matrix::Matrix;
use crate::raters::{largest, rating_counts};

/// The most values in a heat map.
pub const HEAT_MAP_VALUES: usize = 24;
/// The most raters whose use of the categories is kept.
pub const BARS: usize = 12;
/// Bland and Altman's limits of agreement lie this many standard deviations from the mean difference.
pub const LIMIT_DEVIATIONS: f64 = 1.96;
/// The most parts of a bar that can be told apart.
const COLOURS: usize = 8;
const POINTS: usize = 500;
/// Bland-Altman plots are drawn for the pairs among this many raters.
const PAIRED_RATERS: usize = 3;
/// Two raters of a sparse crowd share a few units by luck, which say nothing of the study. A pair needs
/// one in this many of the units.
const SHARED_ONE_IN: usize = 4;
/// But it never needs more than this many.
const ENOUGH_SHARED: usize = 20;
/// Nor do fewer than this many have limits worth drawing.
const FEWEST_SHARED: usize = 3;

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

/// Two raters' differences, after Bland and Altman (1986).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Differences {
    /// The raters. The second's score is taken from the first's.
    pub raters: [String; 2],
    /// The mean difference.
    pub mean: f64,
    /// The standard deviation of the differences.
    pub deviation: f64,
    /// The mean and the difference of up to 500 units, evenly spread.
    pub points: Vec<(f64, f64)>,
}

impl Figures {
    /// `others` labels the category that stands for all the rarer ones.
    pub(crate) fn new(fits: &Fits<'_>, others: &str) -> Self {
        let ratings = fits.condensed();
        let counts = rating_counts(ratings);
        let mut figures = Self::default();
        if !fits.is_continuous() {
            if ratings.scale().len() <= HEAT_MAP_VALUES {
                figures.coincidences =
                    fits.tallies.coincidence_matrix().ok().map(|cells| Matrix::new(ratings, &cells));
            }
            figures.count_uses(fits, &largest(&counts, BARS), others);
        }
        let has_differences = fits.is_continuous() || (fits.granularity.is_fine && counts.len() == 2);
        if has_differences && fits.levels().last() >= Some(&Level::Interval) {
            let raters = largest(&counts, PAIRED_RATERS);
            for (index, &first) in raters.iter().enumerate() {
                for &second in &raters[index + 1..] {
                    figures.differences.extend(Differences::new(ratings, first, second));
                }
            }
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

/// A unit that two raters both scored.
struct SharedUnit {
    mean: f64,
    difference: f64,
    frequency: f64,
}

impl Differences {
    fn new(ratings: &Ratings, first: usize, second: usize) -> Option<Self> {
        let names = ratings.rater_names()?;
        let shared = |index: usize| {
            let unit = ratings.unit(index);
            let score = |rater: usize| {
                let position = unit.raters.binary_search(&(rater as u32)).ok()?;
                Some(ratings.scale().numbers()[unit.values[position] as usize])
            };
            let a = score(first)?;
            let b = score(second)?;
            Some(SharedUnit {
                mean: f64::midpoint(a, b),
                difference: a - b,
                frequency: ratings.frequency(index) as f64,
            })
        };
        let units: Vec<SharedUnit> =
            (0..ratings.unit_count()).filter_map(shared).filter(|unit| unit.frequency > 0.0).collect();
        let n: f64 = units.iter().map(|unit| unit.frequency).sum();
        let mean = units.iter().map(|unit| unit.frequency * unit.difference).sum::<f64>() / n;
        let squares: f64 = units.iter().map(|unit| unit.frequency * (unit.difference - mean).powi(2)).sum();
        let deviation = (squares / (n - 1.0)).sqrt();
        let needed = (ratings.unit_count() / SHARED_ONE_IN).clamp(FEWEST_SHARED, ENOUGH_SHARED);
        if n < needed as f64 || !deviation.is_finite() {
            return None;
        }
        Some(Self {
            raters: [first, second].map(|rater| names.get(rater).into()),
            mean,
            deviation,
            points: units
                .iter()
                .step_by(units.len().div_ceil(POINTS))
                .map(|unit| (unit.mean, unit.difference))
                .collect(),
        })
    }

    /// Returns the limits within which 95% of normal differences lie.
    pub fn limits_of_agreement(&self) -> Interval {
        let half_width = LIMIT_DEVIATIONS * self.deviation;
        Interval { lower: self.mean - half_width, upper: self.mean + half_width }
    }
}
