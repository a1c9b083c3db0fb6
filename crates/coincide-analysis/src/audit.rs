//! Krippendorff's alpha in full, with the tables that let a reader check it.

use std::sync::Arc;

use coincide_alpha::{Alpha, Coefficient, UnitAudit};
use coincide_data::{InputRow, Outcome, Ratings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::choices::Breadth;
use crate::estimate::Estimate;
use crate::matrix::Matrix;
use crate::util::finite;
use crate::{AlphaTable, Choice, CoefficientName, Error, Fits, Result, Tables, Variant};

/// Up to this many values, the categories and the coincidences are built without being asked for.
pub const SHOWN_VALUES: usize = 12;
/// Up to this many values, the matrices belong to a complete result.
const SAVED_VALUES: usize = 200;

/// Alpha for one variable in one group. A table that was not built is absent.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct VariableAudit {
    /// Alpha under each metric.
    pub variants: Vec<Working>,
    /// How often each two values met in a unit. A row's total is that value's pairable ratings.
    pub coincidences: Option<Matrix>,
    /// What became of each input cell.
    pub rows: Option<Vec<Row>>,
}

/// Alpha under one metric.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Working {
    /// The metric.
    #[schemars(with = "String")]
    pub variant: Variant,
    /// The estimate, with each interval.
    pub estimates: Vec<Estimate>,
    /// The disagreements behind it.
    pub disagreement: AlphaSummary,
    /// Each value of the scale.
    pub categories: Option<Vec<Category>>,
    /// Each unit.
    pub units: Option<Vec<Unit>>,
    /// The distances between values, in Krippendorff's own units.
    pub distances: Option<Matrix>,
}

/// Observed and expected disagreement.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AlphaSummary {
    /// The observed, with interval values scaled to a range of 1 and ranks divided by their number.
    pub observed: Option<f64>,
    /// The expected, on the same scale.
    pub expected: Option<f64>,
    /// The observed in Krippendorff's own units, if a float can hold it.
    pub observed_raw: Option<f64>,
    /// The expected in those units.
    pub expected_raw: Option<f64>,
}

/// One value of the scale.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Category {
    /// The value.
    pub category: String,
    /// How often it was given.
    pub ratings: u64,
    /// How often in a pairable unit.
    pub pairable: u64,
    /// Its normalised position, under the ordinal and interval metrics.
    pub position: Option<f64>,
}

/// One unit.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Unit {
    /// Its name.
    pub unit: String,
    /// The raters assigned to it.
    pub rows: u64,
    /// Those who gave a value.
    pub ratings: u64,
    /// Those who gave none.
    pub missing: u64,
    /// The raters who were not assigned.
    pub absent: u64,
    /// The mean normalised distance between its ratings; absent if it is left out.
    pub observed: Option<f64>,
    /// How many units it stands for.
    pub frequency: u64,
}

/// One input cell.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Row {
    /// The file.
    pub file: Arc<str>,
    /// The line, from 1.
    pub line: u64,
    /// The unit.
    pub unit: String,
    /// The rater.
    pub rater: Option<String>,
    /// The cell's text.
    pub value: String,
    /// Why it is left out; absent if it is included.
    #[schemars(with = "Option<String>")]
    pub reason: Option<Exclusion>,
}

crate::keywords! {
    /// Why an input cell does not count towards alpha.
    #[non_exhaustive]
    Exclusion {
        /// It is empty or a missing marker.
        Missing,
        /// It is invalid, and was counted as missing on request.
        Invalid,
        /// Another row of the same rater and unit was kept.
        Duplicate,
        /// It is its unit's only rating.
        SingletonUnit,
        /// Its row stands for no unit.
        ZeroFrequency,
    }
}

impl VariableAudit {
    /// Computes alpha in each variant named, or else at the variable's levels.
    ///
    /// # Errors
    /// If a setting does not suit the values, or a chosen table cannot be built.
    pub fn new(fits: &Fits<'_>, tables: Tables<AlphaTable>) -> Result<Self> {
        let ratings = fits.ratings();
        let mut audit = Self { variants: Vec::new(), coincidences: None, rows: None };
        for variant in fits.choices(Breadth::Level).chosen.iter().filter_map(|choice| choice.variant) {
            audit.variants.push(Working::new(fits, variant, tables)?);
        }
        if wants_matrix(ratings, tables, AlphaTable::Coincidences) || has_at_most(ratings, SHOWN_VALUES) {
            audit.coincidences = Some(Matrix::new(ratings, &fits.tallies.coincidence_matrix()?));
        }
        if tables.chosen == Some(AlphaTable::Rows) {
            if ratings.rows().is_empty() && ratings.extent() > 0 {
                return Err(Error::RowsNotKept);
            }
            audit.rows = Some(ratings.rows().iter().map(|row| Row::new(ratings, row)).collect());
        }
        Ok(audit)
    }
}

fn has_at_most(ratings: &Ratings, values: usize) -> bool {
    ratings.discrete_scale().is_some_and(|scale| scale.len() <= values)
}

fn wants_matrix(ratings: &Ratings, tables: Tables<AlphaTable>, matrix: AlphaTable) -> bool {
    tables.chosen == Some(matrix) || (tables.all && has_at_most(ratings, SAVED_VALUES))
}

impl Working {
    fn new(fits: &Fits<'_>, variant: Variant, tables: Tables<AlphaTable>) -> Result<Self> {
        let ratings = fits.ratings();
        let built = fits.alpha(&fits.tallies, variant)?;
        let choice = Choice { name: CoefficientName::Alpha, variant: Some(variant) };
        let coefficient = built.as_ref().map(|alpha| alpha as &dyn Coefficient).map_err(|why| *why);
        let alpha = built.as_ref().ok();
        let mut working = Self {
            variant,
            estimates: Estimate::rows(fits, choice, coefficient),
            disagreement: alpha.and_then(summary).unwrap_or_default(),
            categories: None,
            units: None,
            distances: None,
        };
        if tables.wants(AlphaTable::Categories) || has_at_most(ratings, SHOWN_VALUES) {
            working.categories = Some(alpha.map(categories).unwrap_or_default());
        }
        if tables.wants(AlphaTable::Units) {
            working.units = Some(alpha.map(units).unwrap_or_default());
        }
        if let Some(alpha) = alpha
            && wants_matrix(ratings, tables, AlphaTable::Distances)
        {
            working.distances = Some(Matrix::new(ratings, &alpha.distance_matrix()?));
        }
        Ok(working)
    }
}

fn summary(alpha: &Alpha) -> Option<AlphaSummary> {
    let disagreement = alpha.disagreement()?;
    Some(AlphaSummary {
        observed: finite(disagreement.observed),
        expected: finite(disagreement.expected),
        observed_raw: disagreement.observed_raw,
        expected_raw: disagreement.expected_raw,
    })
}

fn categories(alpha: &Alpha) -> Vec<Category> {
    let category = |(value, audit): (usize, coincide_alpha::CategoryAudit)| Category {
        category: alpha.tallies().ratings().scale().label(value).into(),
        ratings: audit.ratings,
        pairable: audit.pairable,
        position: audit.position,
    };
    alpha.categories().into_iter().enumerate().map(category).collect()
}

fn units(alpha: &Alpha) -> Vec<Unit> {
    let data = alpha.tallies().ratings();
    let unit = |index| {
        let UnitAudit { rows, ratings, missing, absent, observed } = alpha.unit(index);
        let unit = data.unit_names().get(index).into();
        Unit { unit, rows, ratings, missing, absent, observed, frequency: data.frequency(index) }
    };
    (0..data.unit_count()).map(unit).collect()
}

impl Row {
    fn new(ratings: &Ratings, row: &InputRow) -> Self {
        let unit = row.unit as usize;
        let reason = match row.outcome {
            Outcome::Rating if ratings.frequency(unit) == 0 => Some(Exclusion::ZeroFrequency),
            Outcome::Rating if ratings.unit(unit).size() < 2 => Some(Exclusion::SingletonUnit),
            Outcome::Rating => None,
            Outcome::Invalid => Some(Exclusion::Invalid),
            Outcome::Duplicate => Some(Exclusion::Duplicate),
            _ => Some(Exclusion::Missing),
        };
        Self {
            file: row.file.clone(),
            line: row.line.into(),
            unit: ratings.unit_names().get(unit).into(),
            rater: ratings
                .rater_names()
                .zip(row.rater)
                .map(|(names, rater)| names.get(rater as usize).into()),
            value: row.text.clone(),
            reason,
        }
    }
}
