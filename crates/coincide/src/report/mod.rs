//! The report: the answer first, then every coefficient that fits and why they differ.

mod basis;
mod chapter;
mod families;
mod figures;
mod headline;
mod methods;
mod page;
mod show;

use coincide_analysis::Fits;
use coincide_analysis::description::Description;
use coincide_analysis::estimate::Estimate;
use coincide_data::Dataset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Result, require};
use crate::input::Input;
use crate::options::Options;
use crate::selection::Selection;
use crate::words::coefficients::label;
use crate::words::place;
pub use chapter::Chapter;
pub use headline::Headline;

/// Reports on each variable: the coefficient to cite and its verdict, all others that fit, what the
/// data show, and what to fix.
///
/// # Errors
/// If the options are invalid.
pub fn report(dataset: &Dataset, options: &Options) -> Result<Report> {
    let settings = options.settings()?;
    let (descriptions, chapters) =
        Fits::each(dataset, &settings, |fits| Chapter::new(&fits))?.into_iter().unzip();
    Ok(Report {
        input: Input::new(dataset, descriptions),
        settings: options.stored(),
        version: env!("CARGO_PKG_VERSION").into(),
        chapters,
    })
}

/// The result of [`report`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// What was read.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// The release of coincide that computed it.
    pub version: String,
    /// A chapter for each of the input's variables.
    pub chapters: Vec<Chapter>,
}

impl Report {
    /// Returns the one row of a coefficient.
    ///
    /// # Errors
    /// If it has none, or has several, for several variables, variants or interval methods.
    pub fn row(&self, coefficient: impl Into<Selection>) -> Result<&Estimate> {
        let skipped = self.chapters.iter().flat_map(|chapter| &chapter.skipped);
        coefficient.into().sole_row(self.estimates(), skipped)
    }

    /// Lists the rows of a coefficient.
    pub fn rows_of(&self, coefficient: impl Into<Selection>) -> impl Iterator<Item = &Estimate> {
        coefficient.into().rows(self.estimates())
    }

    fn variables(&self) -> impl Iterator<Item = (&Description, &Chapter)> {
        self.input.variables.iter().zip(&self.chapters)
    }

    fn estimates(&self) -> impl Iterator<Item = &Estimate> + Clone {
        self.chapters.iter().flat_map(|chapter| &chapter.estimates)
    }

    /// Lists the headline coefficients whose lower limit is below `required`, or absent. For numbers
    /// without a level, alpha must reach it at every level.
    ///
    /// # Errors
    /// Unless `required` is from -1 to 1.
    pub fn shortfalls(&self, required: f64) -> Result<Vec<String>> {
        require((-1.0..=1.0).contains(&required), "require", required, "a lower limit such as 0.8")?;
        let rows = self.chapters.iter().flat_map(Chapter::answers);
        let describe = |row: &Estimate| {
            let name = format!("{}: {}", place(&row.variable, row.group.as_deref()), label(row.choice()));
            match row.lower {
                Some(lower) => {
                    format!("{name} has the lower limit {lower:.4}, below the required {required}")
                }
                None => format!("{name} has no lower limit to reach the required {required}"),
            }
        };
        Ok(rows.filter(|row| row.lower.is_none_or(|lower| lower < required)).map(describe).collect())
    }
}
