//! Whether two coefficients, variables or groups really differ.

mod show;

use coincide_analysis::Fits;
use coincide_analysis::compare::{Between, Comparison};
use coincide_analysis::description::Description;
use coincide_data::Dataset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::Input;
use crate::options::{Options, only_default_interval};

/// Estimates the difference between each two coefficients, groups or variables.
///
/// Without `between`, it compares the coefficients if several are named, or else the groups, or else
/// the variables. The coefficient is alpha unless one is named. The standard error is a jackknife's
/// that deletes a unit from both sides at once, so shared units are paired and others independent.
/// For separate samples, the limits and the test follow from each side's default interval.
///
/// # Errors
/// If the options are invalid, or there are not two things to compare.
pub fn compare(dataset: &Dataset, options: &Options, between: Option<Between>) -> Result<Comparisons> {
    let settings = options.settings()?.or_alpha();
    only_default_interval(&settings, "compare")?;
    let between = match between {
        Some(between) => between,
        None if settings.named.len() > 1 => Between::Coefficients,
        None if dataset.variables.iter().any(|variable| variable.group.is_some()) => Between::Groups,
        None => Between::Variables,
    };
    let fits = Fits::each(dataset, &settings, Ok)?;
    let rows = coincide_analysis::compare::compare(&fits, between)?;
    settings.proceed()?;
    let input = Input::new(dataset, fits.iter().map(Description::new).collect());
    Ok(Comparisons { input, settings: options.stored(), between, rows })
}

/// The result of [`compare`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparisons {
    /// What was read.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// What was compared.
    pub between: Between,
    /// Every pair.
    pub rows: Vec<Comparison>,
}
