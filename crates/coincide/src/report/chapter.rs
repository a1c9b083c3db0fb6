//! The report on one variable, as it is saved.

use coincide_analysis::description::Description;
use coincide_analysis::diagnose::Diagnosis;
use coincide_analysis::estimate::Estimate;
use coincide_analysis::figures::Figures;
use coincide_analysis::headline::Verdict;
use coincide_analysis::measure::Measurement;
use coincide_analysis::{Family, Fits, chapter};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::headline::Headline;
use crate::diagnose::sections::write_values;
use crate::findings::Finding;
use crate::skipped::Skipped;

/// The report on one variable in one group.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Chapter {
    /// The coefficient to cite; absent for numbers without a level.
    pub headline: Option<Headline>,
    /// Every coefficient that fits.
    pub estimates: Vec<Estimate>,
    /// Those that do not.
    pub skipped: Vec<Skipped>,
    /// The coefficients of scores again, with their textbook intervals, if only the default was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classic: Vec<Estimate>,
    /// What [`measure`](crate::measure()) gives, for the five busiest raters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measurements: Vec<Measurement>,
    /// What the data show.
    pub findings: Vec<Finding>,
    /// The first rows of what [`diagnose`](crate::diagnose()) gives.
    pub diagnosis: Diagnosis,
    /// The data of the plots.
    pub figures: Figures,
}

impl Chapter {
    pub(super) fn new(fits: &Fits<'_>) -> coincide_analysis::Result<(Description, Self)> {
        let numbers = chapter::Chapter::new(fits, write_values, "all others")?;
        let chapter = Self {
            headline: numbers.headline.map(Headline::new),
            estimates: numbers.table.rows,
            skipped: numbers
                .table
                .skipped
                .into_iter()
                .map(|skip| Skipped::new(&numbers.description, skip))
                .collect(),
            classic: numbers.classic,
            measurements: numbers.measurements,
            findings: numbers.findings.into_iter().map(Finding::new).collect(),
            diagnosis: numbers.diagnosis,
            figures: numbers.figures,
        };
        Ok((numbers.description, chapter))
    }

    pub(super) fn verdict(&self) -> Option<Verdict> {
        self.headline.as_ref()?.verdict
    }

    /// Returns the rows that the answer rests on: the headline, or else alpha at every level.
    pub(super) fn answers(&self) -> Vec<&Estimate> {
        if let Some(headline) = &self.headline {
            return vec![&headline.estimate];
        }
        let Some(first) = self.estimates.first() else { return Vec::new() };
        self.estimates
            .iter()
            .filter(|row| row.coefficient == first.coefficient && row.interval == first.interval)
            .collect()
    }

    /// Lists the rows that do not merely repeat another.
    pub(super) fn distinct_rows(&self) -> impl Iterator<Item = &Estimate> {
        self.estimates.iter().filter(|row| !row.repeats_one_of(&self.estimates))
    }

    /// Tells whether a row is a kappa under other weights than the level's own.
    pub(super) fn is_secondary(&self, row: &Estimate) -> bool {
        let first = self.estimates.iter().find(|other| other.coefficient == row.coefficient);
        row.coefficient.family() == Family::Kappa && first.is_some_and(|first| first.variant != row.variant)
    }
}
