//! Every analysis of one variable that a report needs.

use crate::choices::Breadth;
use crate::description::Description;
use crate::diagnose::{Diagnosis, FIRST_ROWS, WriteValues};
use crate::estimate::{Estimate, Table};
use crate::figures::Figures;
use crate::findings::{self, Finding};
use crate::headline::Headline;
use crate::measure::{Extent, Means, Measurement, Measures};
use crate::{Ci, Family, Fits, Result, Settings, Tables};

/// The numbers of a report on one variable.
#[derive(Debug)]
pub struct Chapter {
    /// The design and the values.
    pub description: Description,
    /// The coefficient to cite; absent for numbers without a level.
    pub headline: Option<Headline>,
    /// Every coefficient that fits.
    pub table: Table,
    /// The coefficients of scores again, with their textbook intervals, if only the default was asked for.
    pub classic: Vec<Estimate>,
    /// The error of scores in their own units, and each rater's agreement with themself.
    pub measurements: Vec<Measurement>,
    /// What the data show.
    pub findings: Vec<Finding>,
    /// The first rows of the diagnosis.
    pub diagnosis: Diagnosis,
    /// The data of the plots.
    pub figures: Figures,
}

impl Chapter {
    /// Runs the analyses side by side. `others` labels the rarer categories of a plot together. If no unit has two
    /// raters but some have repeats, the occasions stand in for the raters.
    ///
    /// # Errors
    /// If a setting does not suit the values, or the observer asks to stop.
    pub fn new(fits: &Fits<'_>, write_values: WriteValues, others: &str) -> Result<Self> {
        let lacks_pairs =
            fits.ratings().occasions().is_some() && !fits.ratings().has_subject_with_two_raters();
        let repeats = if lacks_pairs { fits.across_occasions(None) } else { None };
        let mut chapter = match repeats {
            Some(variable) => Self::of_raters(&fits.derived(&variable, fits.settings), write_values, others)?
                .about_occasions(),
            None => Self::of_raters(fits, write_values, others)?,
        };
        let measures = Measures::new(fits, &Means::default(), Extent::Section)?;
        chapter.measurements = measures.rows;
        chapter.findings.extend(measures.findings);
        chapter.figures.differences = measures.differences;
        Ok(chapter)
    }

    /// An occasion has no habits, and cannot be retrained.
    fn about_occasions(mut self) -> Self {
        self.description.raters_are_occasions = true;
        self.findings.retain(|finding| {
            matches!(
                finding,
                Finding::NoVariation | Finding::DominantCategory { .. } | Finding::TooFewUnits { .. }
            )
        });
        self.diagnosis.raters.clear();
        self
    }

    fn of_raters(fits: &Fits<'_>, write_values: WriteValues, others: &str) -> Result<Self> {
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
        let mut table = table?;
        if fits.settings.named.is_empty() {
            table.skip_thin_rows(description.pairable_units);
        }
        let diagnosis = abridged(diagnosis?);

        let mut headline = Headline::choose(fits, &table.rows);
        if let Some(headline) = &mut headline {
            headline.add_counterparts(fits, &table.rows)?;
        }
        let classic = classic_scores(fits, &table.rows)?;
        let findings = findings::all(fits, &description, &table.rows, headline.as_ref(), habits);
        Ok(Self {
            description,
            headline,
            table,
            classic,
            measurements: Vec::new(),
            findings,
            diagnosis,
            figures,
        })
    }
}

fn classic_scores(fits: &Fits<'_>, rows: &[Estimate]) -> Result<Vec<Estimate>> {
    // The textbook knows no clusters.
    if fits.settings.methods != [Ci::Auto] || fits.tallies.sampling().is_clustered() {
        return Ok(Vec::new());
    }
    let settings = Settings { methods: vec![Ci::Classic], ..fits.settings.clone() };
    let mut classic = Vec::new();
    for row in rows.iter().filter(|row| row.coefficient.family() == Family::Scores) {
        if let Ok(coefficient) = fits.build(row.choice())? {
            classic.extend(Estimate::rows_under(&settings, fits, row.choice(), Ok(&*coefficient)));
        }
    }
    Ok(classic)
}

/// Keeps the first raters, and the categories with the lowest alphas.
fn abridged(mut diagnosis: Diagnosis) -> Diagnosis {
    diagnosis.complete.clear();
    diagnosis.raters.truncate(FIRST_ROWS);
    diagnosis.categories.sort_by(|a, b| a.alpha.unwrap_or(f64::MAX).total_cmp(&b.alpha.unwrap_or(f64::MAX)));
    diagnosis.categories.truncate(FIRST_ROWS);
    diagnosis
}
