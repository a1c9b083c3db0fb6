//! The table of coefficients.

pub(crate) mod cells;
pub(crate) mod notes;
pub(crate) mod plots;
mod show;

use coincide_analysis::Fits;
use coincide_analysis::choices::Breadth;
use coincide_analysis::description::Description;
use coincide_analysis::estimate::{Estimate, Table};
use coincide_data::Dataset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::Input;
use crate::options::Options;
use crate::selection::Selection;
use crate::skipped::Skipped;

/// Computes the named coefficients, or else all that fit each variable and its level.
///
/// # Errors
/// If the options are invalid. A coefficient without a value is a row with a reason.
pub fn estimate(dataset: &Dataset, options: &Options) -> Result<Estimates> {
    let settings = options.settings()?;
    let each = Fits::each(dataset, &settings, |fits| {
        Ok((Description::new(&fits), Table::new(&fits, Breadth::Level)?))
    })?;
    let mut estimates = Estimates {
        input: Input::new(dataset, Vec::new()),
        settings: options.stored(),
        rows: Vec::new(),
        skipped: Vec::new(),
    };
    for (description, table) in each {
        estimates.rows.extend(table.rows);
        estimates.skipped.extend(table.skipped.into_iter().map(|skip| Skipped::new(&description, skip)));
        estimates.input.variables.push(description);
    }
    Ok(estimates)
}

/// The result of [`estimate`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Estimates {
    /// What was read.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// A row for each variable, coefficient and interval method.
    pub rows: Vec<Estimate>,
    /// The coefficients that do not apply, if none was named.
    pub skipped: Vec<Skipped>,
}

impl Estimates {
    /// Returns the one row of a coefficient.
    ///
    /// # Errors
    /// If it has none, or has several, for several variables, variants or interval methods.
    pub fn row(&self, coefficient: impl Into<Selection>) -> Result<&Estimate> {
        coefficient.into().sole_row(self.rows.iter(), self.skipped.iter())
    }

    /// Lists the rows of a coefficient.
    pub fn rows_of(&self, coefficient: impl Into<Selection>) -> impl Iterator<Item = &Estimate> {
        coefficient.into().rows(self.rows.iter())
    }
}
