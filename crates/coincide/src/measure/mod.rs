//! Repeated ratings and measurement error.

pub(crate) mod cells;
pub(crate) mod methods;
mod notes;
pub(crate) mod plot;
pub(crate) mod section;
mod show;

use coincide_analysis::description::Description;
use coincide_analysis::measure::{Differences, Extent, Means, Measurement, Measures, Quantity};
use coincide_analysis::{Ci, Fits};
use coincide_data::{Dataset, message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Result, require, usage};
use crate::findings::Finding;
use crate::input::Input;
use crate::options::Options;
use crate::words::count;

/// The most numbers of raters, or of repeats, in a table of means.
const MOST_MEANS: usize = 30;

/// Measures how raters agree with each other and with themselves.
///
/// Scores get variance components, intraclass correlations, the error in their own units, and Bland and Altman's
/// limits. Categories and grades get the named coefficients, by default alpha. Repeats need
/// [`ReadOptions::occasion_col`](crate::ReadOptions::occasion_col), a pattern of names with `{occasion}`, or
/// [`Ratings::from_repeats`](crate::Ratings::from_repeats).
///
/// # Errors
/// If the options are invalid, or ask for an interval method that scores do not have.
pub fn measure(dataset: &Dataset, options: &Options, means: &Means) -> Result<Measurements> {
    let settings = options.settings()?;
    for (option, numbers) in [("mean-raters", &means.mean_raters), ("mean-repeats", &means.mean_repeats)] {
        require(!numbers.contains(&0), option, 0, "numbers from 1")?;
        require(
            numbers.len() <= MOST_MEANS,
            option,
            count(numbers.len() as u64, "number"),
            "at most 30 numbers",
        )?;
    }
    let each = Fits::each(dataset, &settings, |fits| {
        let Measures { rows, findings, differences } = Measures::new(&fits, means, Extent::Whole)?;
        let findings = findings.into_iter().map(Finding::new).collect();
        Ok((Description::new(&fits), VariableMeasures { rows, findings, differences }))
    })?;
    let (descriptions, variables) = each.into_iter().unzip();
    let result = Measurements {
        input: Input::new(dataset, descriptions),
        settings: options.stored(),
        version: env!("CARGO_PKG_VERSION").into(),
        variables,
    };
    let resampled = settings.methods.iter().find(|ci| !matches!(ci, Ci::Auto | Ci::Classic | Ci::None));
    match resampled {
        Some(ci) if result.rows().all(|row| row.coefficient.is_none()) => Err(usage(
            message!("the errors of scores have no ", ["ci", ci.to_string()]),
            message!("give ", ["ci"], " as auto, classic or none"),
        )),
        _ => Ok(result),
    }
}

/// The result of [`measure`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Measurements {
    /// What was read.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// The release of coincide that computed it.
    pub version: String,
    /// An entry for each of the input's variables.
    pub variables: Vec<VariableMeasures>,
}

/// The measures of one variable in one group.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct VariableMeasures {
    /// A row for each quantity and interval method.
    pub rows: Vec<Measurement>,
    /// What the data show.
    pub findings: Vec<Finding>,
    /// The data of the Bland-Altman plots.
    pub differences: Vec<Differences>,
}

impl Measurements {
    /// Lists the rows of all variables.
    pub fn rows(&self) -> impl Iterator<Item = &Measurement> + Clone {
        self.variables.iter().flat_map(|variable| &variable.rows)
    }

    /// Lists the rows of a quantity.
    pub fn rows_of(&self, quantity: Quantity) -> impl Iterator<Item = &Measurement> {
        self.rows().filter(move |row| row.quantity == quantity)
    }

    /// Returns the one row of a quantity.
    ///
    /// # Errors
    /// If the design does not have it, or it has several rows, for several raters, variables or interval methods.
    pub fn row(&self, quantity: Quantity) -> Result<&Measurement> {
        let rows: Vec<&Measurement> = self.rows_of(quantity).collect();
        match rows[..] {
            [row] => Ok(row),
            [] => Err(usage(format!("there is no row for {quantity}"), "it needs another design or level")),
            _ => Err(usage(
                format!("{quantity} has {}", count(rows.len() as u64, "row")),
                "list them with rows_of",
            )),
        }
    }
}
