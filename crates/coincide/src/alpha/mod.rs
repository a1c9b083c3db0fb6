//! Krippendorff's alpha in full, with the tables that let a reader check it.

pub(crate) mod matrix;
mod sheets;
mod show;

use coincide_analysis::audit::VariableAudit;
use coincide_analysis::description::Description;
use coincide_analysis::{AlphaTable, Fits, Tables};
use coincide_data::Dataset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::Input;
use crate::options::{Options, only_alpha};

/// Computes alpha with its audit, in each variant named or else at each variable's level.
///
/// # Errors
/// If the options are invalid or name another coefficient, or a chosen matrix is too large.
pub fn alpha(dataset: &Dataset, options: &Options, tables: Tables<AlphaTable>) -> Result<AlphaAudit> {
    let settings = only_alpha(options.settings()?, "alpha")?;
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
