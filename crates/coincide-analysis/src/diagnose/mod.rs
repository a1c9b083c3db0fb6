//! Where the disagreement lies: in which rater, pair of raters, category or unit.

mod raters;
mod values;

use std::sync::Arc;

use coincide_alpha::{Alpha, Statistic, Undefined};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::raters::{largest, rating_counts};
use crate::{DiagnoseTable, Error, Fits, Result, Tables, Variant};
pub use raters::{Influence, Pair};
pub use values::{CategoryAlpha, Confusion, Dispute, Given, WriteValues};

/// The rows that are built of a long table that was not asked for.
pub const FIRST_ROWS: usize = 10;
/// Unless all are asked for, pairs are those among this many raters, the ones with the most ratings.
pub const BUSIEST_RATERS: usize = 20;

/// The breakdown of one variable in one group.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Alpha's metric.
    #[schemars(with = "String")]
    pub variant: Variant,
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

impl Diagnosis {
    /// Breaks down alpha in the working metric.
    ///
    /// # Errors
    /// If a setting does not suit the values, or the chosen table is too large.
    pub fn new(fits: &Fits<'_>, tables: Tables<DiagnoseTable>, write_values: WriteValues) -> Result<Self> {
        // For measurements, these tables would be as long as the data and say nothing.
        let is_telling = |table| tables.chosen == Some(table) || !fits.is_continuous();
        let is_complete = |&table: &DiagnoseTable| match table {
            DiagnoseTable::Raters => true,
            DiagnoseTable::Pairs => tables.wants(table) || fits.ratings().rater_count() <= BUSIEST_RATERS,
            DiagnoseTable::Categories => is_telling(table),
            DiagnoseTable::Confusions => is_telling(table) && tables.wants(table),
            DiagnoseTable::Units => tables.wants(table),
        };
        let variant = fits.working_metric();
        let alpha = fits.alpha(&fits.tallies, variant)?;
        let estimate = alpha.as_ref().map_err(|why| *why).and_then(Alpha::estimate);
        let mut diagnosis = Self {
            variant,
            alpha: estimate.ok(),
            undefined: estimate.err(),
            complete: DiagnoseTable::ALL.iter().copied().filter(is_complete).collect(),
            raters: Vec::new(),
            raters_undefined: None,
            pairs: Vec::new(),
            busiest: Vec::new(),
            categories: Vec::new(),
            confusions: Vec::new(),
            units: Vec::new(),
        };
        let Ok(alpha) = alpha else { return Ok(diagnosis) };

        diagnosis.add_raters(fits, &alpha, tables)?;
        if is_telling(DiagnoseTable::Categories) {
            diagnosis.categories = values::categories(&alpha);
        }
        if is_telling(DiagnoseTable::Confusions) {
            match values::confusions(&alpha, diagnosis.rows_of(DiagnoseTable::Confusions, FIRST_ROWS)) {
                Ok(confusions) => diagnosis.confusions = confusions,
                Err(_) => diagnosis.give_up(DiagnoseTable::Confusions, tables)?,
            }
        }
        diagnosis.units =
            values::disputes(&alpha, diagnosis.rows_of(DiagnoseTable::Units, FIRST_ROWS), write_values);
        Ok(diagnosis)
    }

    fn add_raters(&mut self, fits: &Fits<'_>, alpha: &Alpha, tables: Tables<DiagnoseTable>) -> Result<()> {
        // Each rater's alpha is quicker on ratings that list alike units once.
        let is_condensed = fits.condensed().unit_count() < fits.ratings().unit_count();
        let condensed = if is_condensed {
            fits.alpha(fits.tallies.derived(fits.condensed()), self.variant)?.ok()
        } else {
            None
        };
        let alpha = condensed.as_ref().unwrap_or(alpha);
        let counts = rating_counts(alpha.tallies().ratings());
        match raters::influences(alpha, &counts, fits.settings) {
            Ok(raters) => self.raters = raters,
            Err(why) => self.raters_undefined = Some(why),
        }
        if let Some(names) = fits.ratings().rater_names() {
            self.busiest = largest(&counts, BUSIEST_RATERS)
                .into_iter()
                .map(|rater| Arc::from(names.get(rater)))
                .collect();
        }
        match raters::pairs(alpha, &counts, self.rows_of(DiagnoseTable::Pairs, BUSIEST_RATERS)) {
            Ok(pairs) => self.pairs = pairs,
            Err(_) => self.give_up(DiagnoseTable::Pairs, tables)?,
        }
        Ok(())
    }

    fn rows_of(&self, table: DiagnoseTable, if_incomplete: usize) -> usize {
        if self.complete.contains(&table) { usize::MAX } else { if_incomplete }
    }

    /// Leaves out a table that is too large, unless it is the one asked for.
    fn give_up(&mut self, table: DiagnoseTable, tables: Tables<DiagnoseTable>) -> Result<()> {
        self.complete.retain(|&other| other != table);
        if tables.chosen == Some(table) { Err(Error::TableTooLarge(table)) } else { Ok(()) }
    }
}
