//! Every analysis of one variable that a report needs.

use crate::choices::Breadth;
use crate::description::Description;
use crate::diagnose::{Diagnosis, FIRST_ROWS, WriteValues};
use crate::estimate::Table;
use crate::figures::Figures;
use crate::findings::{self, Finding};
use crate::headline::Headline;
use crate::{Fits, Result, Tables};

/// The numbers of a report on one variable.
#[derive(Debug)]
pub struct Chapter {
    /// The design and the values.
    pub description: Description,
    /// The coefficient to cite; absent for numbers without a level.
    pub headline: Option<Headline>,
    /// Every coefficient that fits.
    pub table: Table,
    /// What the data show.
    pub findings: Vec<Finding>,
    /// The first rows of the diagnosis.
    pub diagnosis: Diagnosis,
    /// The data of the plots.
    pub figures: Figures,
}

impl Chapter {
    /// Runs the analyses side by side. `others` labels the rarer categories of a plot together.
    ///
    /// # Errors
    /// If a setting does not suit the values, or the observer asks to stop.
    pub fn new(fits: &Fits<'_>, write_values: WriteValues, others: &str) -> Result<Self> {
        // Each of these makes one of the two tallies that all the rest share.
        let (description, _) = rayon::join(|| Description::new(fits), || fits.condensed());

        let mut habits = Vec::new();
        let mut figures = Figures::default();
        let estimate = || Table::new(fits, Breadth::Admissible);
        let mut explore = || {
            habits = findings::habits(fits);
            figures = Figures::new(fits, others);
            Diagnosis::new(fits, Tables::default(), write_values)
        };
        let (table, diagnosis) =
            if fits.is_vast() { (estimate(), explore()) } else { rayon::join(estimate, explore) };
        let table = table?;
        let diagnosis = abridged(diagnosis?);

        let headline = Headline::choose(fits, &table.rows);
        let findings = findings::all(fits, &description, &table.rows, headline.as_ref(), habits);
        Ok(Self { description, headline, table, findings, diagnosis, figures })
    }
}

/// Keeps the first raters, and the categories with the lowest alphas.
fn abridged(mut diagnosis: Diagnosis) -> Diagnosis {
    diagnosis.complete.clear();
    diagnosis.raters.truncate(FIRST_ROWS);
    diagnosis.categories.sort_by(|a, b| a.alpha.unwrap_or(f64::MAX).total_cmp(&b.alpha.unwrap_or(f64::MAX)));
    diagnosis.categories.truncate(FIRST_ROWS);
    diagnosis
}
