//! Where the disagreement lies: in which rater, pair of raters, category or unit.

pub(crate) mod sections;
mod show;

use coincide_analysis::description::Description;
use coincide_analysis::diagnose::Diagnosis;
use coincide_analysis::{DiagnoseTable, Fits, Tables};
use coincide_data::Dataset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::Input;
use crate::options::{Options, only_alpha, only_default_interval};

/// Breaks down alpha by rater, pair, category and unit.
///
/// The metric is the first variant of alpha named, or else the level's. Numbers without a level are
/// nominal if they have at most seven distinct values, and otherwise interval.
///
/// # Errors
/// If the options are invalid or name another coefficient, or a chosen table is too large.
pub fn diagnose(dataset: &Dataset, options: &Options, tables: Tables<DiagnoseTable>) -> Result<Diagnoses> {
    let settings = only_alpha(options.settings()?, "diagnose")?;
    only_default_interval(&settings, "diagnose")?;
    let each = Fits::each(dataset, &settings, |fits| {
        Ok((Description::new(&fits), Diagnosis::new(&fits, tables, sections::write_values)?))
    })?;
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
