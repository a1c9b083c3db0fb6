//! Krippendorff's alpha in full, with the tables that let a reader check it.

mod show;

use coincide_data::message;
use std::sync::Arc;

use coincide_coincidence::TooLarge;
use coincide_data::Outcome;
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::{Breadth, Choice, Fits};
use crate::error::usage;
use crate::estimate::Estimate;
use crate::input::{Description, Input};
use crate::options::choices;
use crate::words::finite;
use crate::{Alpha, Coefficient, Dataset, Options, Ratings, Result, Tables};

/// Up to this many values, the categories and the coincidences are shown without being asked for.
const SHOWN_VALUES: usize = 12;
/// Up to this many values, the matrices belong to a complete result.
const SAVED_VALUES: usize = 200;

choices! {
    /// A table of [`alpha`].
    AlphaTable {
        /// The estimate with its disagreements and counts.
        Summary,
        /// Each value of the scale.
        Categories,
        /// Each unit.
        Units,
        /// Each input cell. It needs [`ReadOptions::keep_rows`](crate::ReadOptions::keep_rows).
        Rows,
        /// The coincidence matrix.
        Coincidences,
        /// The distance matrix.
        Distances,
    }
}

/// Computes alpha with its audit, in each variant named or else at each variable's level.
///
/// # Errors
/// If the options are invalid or name another coefficient, or a chosen matrix is too large.
pub fn alpha(dataset: &Dataset, options: &Options, tables: Tables<AlphaTable>) -> Result<AlphaAudit> {
    let settings = options.checked()?.only_alpha("alpha")?;
    let each = Fits::each(dataset, &settings, |fits| {
        Ok((Description::new(&fits), VariableAudit::new(&fits, tables)?))
    })?;
    let (descriptions, variables) = each.into_iter().unzip();
    let table = tables.chosen.unwrap_or(AlphaTable::Summary);
    Ok(AlphaAudit { input: Input::new(dataset, descriptions), settings: options.stored(), table, variables })
}

/// The result of [`alpha`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AlphaAudit {
    /// What was read, with the counts of units and ratings.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// The table that was chosen.
    pub table: AlphaTable,
    /// The audit of each of the input's variables.
    pub variables: Vec<VariableAudit>,
}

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
    pub variant: String,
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
    pub reason: Option<String>,
}

/// A square table over the values of a scale.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Matrix {
    /// The values.
    pub labels: Vec<String>,
    /// The cells, row by row. One that a float cannot hold is absent.
    pub cells: Vec<Vec<Option<f64>>>,
}

impl Matrix {
    pub(crate) fn new<T: Copy + Into<Option<f64>>>(ratings: &Ratings, cells: &Array2<T>) -> Self {
        Self {
            labels: (0..cells.nrows()).map(|value| ratings.scale().label(value).into()).collect(),
            cells: cells
                .rows()
                .into_iter()
                .map(|row| row.iter().map(|&cell| cell.into().and_then(finite)).collect())
                .collect(),
        }
    }
}

fn too_large(error: TooLarge) -> crate::Error {
    usage(error.to_string(), message!("round the values, or choose another ", ["table"]))
}

impl VariableAudit {
    fn new(fits: &Fits<'_>, tables: Tables<AlphaTable>) -> Result<Self> {
        let (ratings, values) = (fits.ratings(), fits.ratings().scale().len());
        let matrix = |table| tables.chosen == Some(table) || (tables.all && values <= SAVED_VALUES);
        let working = |choice: Choice| {
            let variant = choice.variant.unwrap_or_default();
            let built = fits.alpha(&fits.tallies, variant)?;
            let estimates =
                fits.rows(choice, built.as_ref().map(|alpha| alpha as &dyn Coefficient).map_err(|why| *why));
            let alpha = built.as_ref().ok();
            let distances = |alpha: &Alpha| alpha.distance_matrix().map(|cells| Matrix::new(ratings, &cells));
            Ok(Working {
                variant: variant.into(),
                estimates,
                disagreement: alpha.map(summary).unwrap_or_default(),
                categories: (tables.wants(AlphaTable::Categories) || values <= SHOWN_VALUES)
                    .then(|| alpha.map(categories).unwrap_or_default()),
                units: tables.wants(AlphaTable::Units).then(|| alpha.map(units).unwrap_or_default()),
                distances: alpha
                    .filter(|_| matrix(AlphaTable::Distances))
                    .map(distances)
                    .transpose()
                    .map_err(too_large)?,
            })
        };
        let coincidences = (matrix(AlphaTable::Coincidences) || values <= SHOWN_VALUES)
            .then(|| fits.tallies.coincidence_matrix());
        Ok(Self {
            variants: fits.choices(Breadth::Level).0.into_iter().map(working).collect::<Result<_>>()?,
            coincidences: coincidences
                .transpose()
                .map_err(too_large)?
                .map(|cells| Matrix::new(ratings, &cells)),
            rows: (tables.chosen == Some(AlphaTable::Rows)).then(|| rows(ratings)).transpose()?,
        })
    }
}

fn summary(alpha: &Alpha) -> AlphaSummary {
    let summary = |d: coincide_alpha::Disagreement| AlphaSummary {
        observed: finite(d.observed),
        expected: finite(d.expected),
        observed_raw: d.observed_raw,
        expected_raw: d.expected_raw,
    };
    alpha.disagreement().map(summary).unwrap_or_default()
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
        let coincide_alpha::UnitAudit { rows, ratings, missing, absent, observed } = alpha.unit(index);
        let (unit, frequency) = (data.unit_names().get(index).into(), data.frequency(index));
        Unit { unit, rows, ratings, missing, absent, observed, frequency }
    };
    (0..data.unit_count()).map(unit).collect()
}

fn rows(ratings: &Ratings) -> Result<Vec<Row>> {
    if ratings.rows().is_empty() && ratings.extent() > 0 {
        return Err(usage("the input rows were not kept", "read the data with keep_rows set"));
    }
    let row = |row: &coincide_data::InputRow| {
        let unit = row.unit as usize;
        let reason = match row.outcome {
            Outcome::Rating if ratings.frequency(unit) == 0 => Some("zero-frequency"),
            Outcome::Rating => (ratings.unit(unit).size() < 2).then_some("singleton-unit"),
            Outcome::Invalid => Some("invalid"),
            Outcome::Duplicate => Some("duplicate"),
            _ => Some("missing"),
        };
        Row {
            file: row.file.clone(),
            line: row.line.into(),
            unit: ratings.unit_names().get(unit).into(),
            rater: ratings
                .rater_names()
                .zip(row.rater)
                .map(|(names, rater)| names.get(rater as usize).into()),
            value: row.text.clone(),
            reason: reason.map(String::from),
        }
    };
    Ok(ratings.rows().iter().map(row).collect())
}
