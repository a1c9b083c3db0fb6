//! Where the disagreement lies: in which rater, pair of raters, category or unit.

mod raters;
mod show;
mod values;

use coincide_data::message;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use raters::{busiest, volumes};

use crate::catalogue::Fits;
use crate::input::{Description, Input};
use crate::options::choices;
use crate::{Dataset, Options, Result, Statistic, Tables, Undefined};

/// How many rows of each table a document shows.
const SHOWN: usize = 10;
/// Documents look at the pairs among this many raters, those with the most ratings.
const PAIRED_RATERS: usize = 20;

choices! {
    /// A table of [`diagnose`].
    DiagnoseTable {
        /// Alpha without each rater.
        Raters,
        /// Each two raters who share a unit.
        Pairs,
        /// Each category against all others.
        Categories,
        /// Each two categories that met in a unit.
        Confusions,
        /// Each pairable unit.
        Units,
    }
}

/// Breaks down alpha by rater, pair, category and unit.
///
/// The metric is the first variant of alpha named, or else the level's. Numbers without a level are
/// nominal if they have at most seven distinct values, and otherwise interval.
///
/// # Errors
/// If the options are invalid or name another coefficient, or a chosen table is too large.
pub fn diagnose(dataset: &Dataset, options: &Options, tables: Tables<DiagnoseTable>) -> Result<Diagnoses> {
    let settings = options.checked()?.only_alpha("diagnose")?.only_default_interval("diagnose")?;
    let each =
        Fits::each(dataset, &settings, |fits| Ok((Description::new(&fits), Diagnosis::new(&fits, tables)?)))?;
    let (descriptions, variables) = each.into_iter().unzip();
    Ok(Diagnoses {
        input: Input::new(dataset, descriptions),
        settings: options.stored(),
        table: tables.chosen,
        variables,
    })
}

/// The result of [`diagnose`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Diagnoses {
    /// What was read.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// The table that was chosen.
    pub table: Option<DiagnoseTable>,
    /// The diagnosis of each of the input's variables.
    pub variables: Vec<Diagnosis>,
}

/// The breakdown of one variable in one group.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Alpha's metric.
    pub variant: String,
    /// Alpha with all raters.
    pub alpha: Option<f64>,
    /// Why it has no value.
    #[schemars(with = "Option<String>")]
    pub undefined: Option<Undefined>,
    /// The tables that hold every row. The others hold what a document shows.
    pub complete: Vec<DiagnoseTable>,
    /// The raters, first those whose removal most surely raises alpha.
    pub raters: Vec<Influence>,
    /// Why there are none.
    #[schemars(with = "Option<String>")]
    pub raters_undefined: Option<Undefined>,
    /// The pairs of raters, in the order of the raters.
    pub pairs: Vec<Pair>,
    /// The 20 raters with the most ratings, whose pairs a document shows.
    pub busiest: Vec<Arc<str>>,
    /// The categories, in the order of the scale.
    pub categories: Vec<CategoryAlpha>,
    /// The pairs of categories, the most often confused first.
    pub confusions: Vec<Confusion>,
    /// The units, the most disputed first.
    pub units: Vec<Dispute>,
}

/// Alpha without one rater.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Influence {
    /// The rater.
    pub rater: Arc<str>,
    /// The ratings that they gave.
    pub ratings: u64,
    /// Alpha without them.
    pub alpha_without: Option<f64>,
    /// That, less alpha with them.
    pub change: Option<f64>,
    /// The change's lower limit, by a paired jackknife.
    pub lower: Option<f64>,
    /// Its upper limit.
    pub upper: Option<f64>,
}

/// Two raters, on the units that both rated.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Pair {
    /// One rater.
    pub rater_a: Arc<str>,
    /// The other.
    pub rater_b: Arc<str>,
    /// The units that both rated.
    pub units: u64,
    /// The share on which they gave the same value.
    pub agreement: f64,
    /// Unweighted Cohen's kappa.
    pub cohen: Option<f64>,
    /// Alpha.
    pub alpha: Option<f64>,
}

/// One category against all others.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CategoryAlpha {
    /// The category.
    pub category: String,
    /// How often it was given.
    pub ratings: u64,
    /// Nominal alpha with all other categories merged.
    pub alpha: Option<f64>,
}

/// Two categories that raters gave to the same unit.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Confusion {
    /// One category.
    pub a: String,
    /// The other.
    pub b: String,
    /// Their cell of the coincidence matrix.
    pub count: f64,
    /// That cell by chance.
    pub expected: f64,
}

/// One unit's disagreement.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Dispute {
    /// The unit.
    pub unit: String,
    /// Its number of ratings.
    pub ratings: u64,
    /// The mean normalised distance between them.
    pub observed: f64,
    /// Each value with its raters, or for many ratings with its count.
    pub values: String,
}

impl Diagnosis {
    pub(crate) fn new(fits: &Fits<'_>, tables: Tables<DiagnoseTable>) -> Result<Self> {
        use DiagnoseTable::{Categories, Confusions, Pairs, Raters, Units};

        let variant = fits.working_metric();
        // For measurements, these two would be as long as the data and say nothing.
        let by_category = |table| tables.chosen == Some(table) || !fits.is_continuous();
        let complete = [
            (Raters, true),
            (Pairs, tables.wants(Pairs) || fits.ratings().rater_count() <= PAIRED_RATERS),
            (Categories, by_category(Categories)),
            (Confusions, by_category(Confusions) && tables.wants(Confusions)),
            (Units, tables.wants(Units)),
        ];
        let complete: Vec<_> =
            complete.into_iter().filter_map(|(table, whole)| whole.then_some(table)).collect();
        let rows = |table| if complete.contains(&table) { usize::MAX } else { SHOWN };
        let mut diagnosis = Self { variant: variant.into(), complete: complete.clone(), ..Self::default() };
        let alpha = match fits.alpha(&fits.tallies, variant)? {
            Ok(alpha) => alpha,
            Err(why) => return Ok(Self { undefined: Some(why), ..diagnosis }),
        };
        (diagnosis.alpha, diagnosis.undefined) = (alpha.estimate().ok(), alpha.estimate().err());

        let condensed = fits.condensed();
        let smaller =
            (condensed.unit_count() < fits.ratings().unit_count()).then(|| fits.alpha(condensed, variant));
        let smaller = smaller.transpose()?.and_then(|alpha| alpha.ok());
        let by_rater = smaller.as_ref().unwrap_or(&alpha);
        let volumes = volumes(by_rater.tallies().ratings());
        match raters::influences(by_rater, &volumes, fits.settings) {
            Ok(raters) => diagnosis.raters = raters,
            Err(why) => diagnosis.raters_undefined = Some(why),
        }
        let name = |rater| fits.ratings().rater_names().map(|names| Arc::from(names.get(rater)));
        diagnosis.busiest = busiest(&volumes, PAIRED_RATERS).into_iter().filter_map(name).collect();
        let mut too_large = Vec::new();
        let paired = if complete.contains(&Pairs) { usize::MAX } else { PAIRED_RATERS };
        diagnosis.pairs =
            raters::pairs(by_rater, &volumes, paired).map_err(|_| too_large.push(Pairs)).unwrap_or_default();
        if by_category(Categories) {
            diagnosis.categories = values::categories(&alpha);
        }
        if by_category(Confusions) {
            diagnosis.confusions = values::confusions(&alpha, rows(Confusions))
                .map_err(|_| too_large.push(Confusions))
                .unwrap_or_default();
        }
        diagnosis.units = values::disputes(&alpha, rows(Units));
        diagnosis.complete.retain(|table| !too_large.contains(table));
        match tables.chosen.filter(|table| too_large.contains(table)) {
            Some(table) => Err(crate::error::usage(
                format!("the table {table} would take more than 200 million pairs of ratings"),
                message!("use fewer raters with ", ["raters"], ", or fewer rows with ", ["where"]),
            )),
            None => Ok(diagnosis),
        }
    }
}
