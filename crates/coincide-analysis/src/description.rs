//! The design and the values of a variable.

use coincide_data::{Level, Ratings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Fits;

/// The most categories and raters that a description names.
const NAMED: usize = 30;

crate::keywords! {
    /// The kind of a variable's values.
    #[non_exhaustive]
    Values {
        /// Text.
        Labels,
        /// Numbers that serve as categories.
        Numbers,
        /// Numbers with too many distinct values to be categories.
        Measurements,
        /// Sets of labels.
        Sets,
    }
}

/// The design and the values of one variable in one group.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Description {
    /// The variable.
    pub variable: String,
    /// The group.
    pub group: Option<String>,
    /// The level of measurement; absent for numbers whose level was not declared.
    pub level: Option<Level>,
    /// The kind of the values.
    pub values: Values,
    /// All units.
    pub units: u64,
    /// Units with two or more ratings.
    pub pairable_units: u64,
    /// Units with one rating.
    pub singleton_units: u64,
    /// Units with none.
    pub unrated_units: u64,
    /// Raters, those without a rating included; absent for counts.
    pub raters: Option<u64>,
    /// The names of the first 30 raters.
    pub rater_names: Vec<String>,
    /// All ratings.
    pub ratings: u64,
    /// The ratings of the pairable units.
    pub pairable_ratings: u64,
    /// How often a rater was assigned to a unit and gave no value.
    pub missing: u64,
    /// The fewest and the most ratings of a rated unit.
    pub ratings_per_unit: (u64, u64),
    /// The number of distinct values, or of declared categories. It is absent for more than 65,536 measurements
    /// with more than 4,096 distinct values, which are not counted.
    pub distinct_values: Option<u64>,
    /// The categories with their numbers of ratings: all in order, or else the 30 most used.
    pub categories: Vec<(String, u64)>,
    /// The smallest and the largest of measurements.
    pub range: Option<(f64, f64)>,
    /// The occasions, if the data have them. Each of the units above is then a subject on one occasion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub occasions: Option<Repetition>,
    /// Whether the occasions of a rater stand in for raters, so that all that is described is intra-rater.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub raters_are_occasions: bool,
}

/// How the units were rated on several occasions.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Repetition {
    /// The occasions.
    pub occasions: u64,
    /// The subjects with a rating.
    pub subjects: u64,
}

impl Repetition {
    fn of(ratings: &Ratings) -> Option<Self> {
        let occasions = ratings.occasions()?;
        let sizes = ratings.sizes();
        let frequency = |subject: usize| {
            let rated = occasions.units_of(subject).iter().find(|&&unit| sizes[unit as usize] > 0);
            rated.map_or(0, |&unit| ratings.frequency(unit as usize))
        };
        let subjects = (0..occasions.subject_count()).map(frequency).sum();
        Some(Self { occasions: occasions.names().len() as u64, subjects })
    }
}

impl Description {
    /// Tells whether it has no more than so many distinct values.
    pub fn has_at_most(&self, values: u64) -> bool {
        self.distinct_values.is_some_and(|distinct| distinct <= values)
    }

    /// Describes a variable.
    pub fn new(fits: &Fits<'_>) -> Self {
        let census = fits.tallies.census();
        let raters = fits.ratings().rater_names();
        let values = if fits.has_sets() {
            Values::Sets
        } else if fits.is_continuous() {
            Values::Measurements
        } else if fits.ratings().scale().is_numeric() {
            Values::Numbers
        } else {
            Values::Labels
        };
        let is_measured = values == Values::Measurements;
        let scale = if is_measured { fits.ratings().discrete_scale() } else { Some(fits.ratings().scale()) };
        Self {
            variable: fits.variable.name.clone(),
            group: fits.variable.group.clone(),
            level: fits.sole_level(),
            values,
            units: census.units,
            pairable_units: census.pairable_units,
            singleton_units: census.singleton_units,
            unrated_units: census.unrated_units,
            raters: raters.map(|names| names.len() as u64),
            rater_names: raters.iter().flat_map(|names| names.iter().take(NAMED)).map(String::from).collect(),
            ratings: census.ratings,
            pairable_ratings: census.pairable_ratings,
            missing: fits.tallies.missing(),
            ratings_per_unit: (census.fewest_per_unit, census.most_per_unit),
            distinct_values: scale.map(|scale| scale.len() as u64),
            categories: if is_measured { Vec::new() } else { categories(fits) },
            range: if is_measured { fits.ratings().range() } else { None },
            occasions: Repetition::of(fits.ratings()),
            raters_are_occasions: false,
        }
    }
}

fn categories(fits: &Fits<'_>) -> Vec<(String, u64)> {
    let marginals = fits.tallies.patterns().all_marginals();
    let mut values: Vec<usize> = (0..marginals.len()).collect();
    if values.len() > NAMED {
        values.sort_by(|&a, &b| marginals[b].total_cmp(&marginals[a]));
        values.truncate(NAMED);
    }
    values
        .into_iter()
        .map(|value| (fits.ratings().scale().label(value).into(), marginals[value] as u64))
        .collect()
}
