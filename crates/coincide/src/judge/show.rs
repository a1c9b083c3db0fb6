//! Judgements as a document and as a sheet.

use coincide_render::{Document, Estimate, Plot, Sheet};

use super::alternative::{RATERS, UNITS};
use super::{Judgement, Judgements};
use crate::estimate::show::placed;
use crate::output::{cells, sole_table};
use crate::words::{self, count, fixed, grouped, optional, signed};
use crate::{Analysis, Result, Undefined};

/// Up to this many candidates each get a sentence above the table.
const ANSWERED: usize = 3;

impl Analysis for Judgements {
    fn document(&self) -> Document {
        let mut document = self.input.document("Candidates against the panel");
        for row in self.rows.iter().take(if self.rows.len() > ANSWERED { 0 } else { ANSWERED }) {
            document.lead(format!("{}: {}", self.name(row), row.answer()));
        }
        let interval = format!(">{}", words::interval_name(&self.settings));
        document.heading(1, "Substitution");
        document.paragraph(
            "Panel is alpha among the raters who are not candidates. Substituted is its mean when the candidate takes each \
            rater's place in turn. A difference of zero means that the candidate does as well as the average rater.",
        );
        let rows = self.rows.iter().map(|r| {
            let answered = format!("{} of {}", grouped(r.answered), grouped(r.units));
            let difference = r.difference.map_or("undefined".into(), signed);
            [
                self.name(r),
                answered,
                optional(r.panel),
                optional(r.substituted),
                difference,
                words::limits(r.lower, r.upper, signed),
            ]
        });
        document.table(
            &["Candidate", ">Units answered", ">Panel", ">Substituted", ">Difference", &interval],
            rows,
        );
        let point = |r: &Judgement| {
            Some(Estimate { label: self.name(r), value: r.difference?, limits: r.lower.zip(r.upper) })
        };
        let plot = Plot::Intervals {
            rows: self.rows.iter().filter_map(point).take(40).collect(),
            bands: Vec::new(),
        };
        document.figure(plot, "The change in alpha when the candidate replaces a rater.");
        document.heading(1, "Alternative annotator test");
        document.paragraph(format!(
            "After Calderon, Reichart and Dror (2025). Advantage is how often the candidate is at least as close to the rest of \
            the panel as a rater is. The winning rate is the share of raters that it can replace, with an allowance of {} and \
            Benjamini-Yekutieli control at 0.05. It passes from 0.5.",
            self.epsilon,
        ));
        let rows = self.rows.iter().map(|r| {
            let outcome =
                r.winning_rate.map_or("not run", |rate| if rate >= 0.5 { "passed" } else { "failed" });
            let tested = format!("{} of {}", grouped(r.tested_raters), grouped(r.panel_raters));
            [self.name(r), optional(r.advantage), optional(r.winning_rate), tested, outcome.into()]
        });
        document.table(&["Candidate", ">Advantage", ">Winning rate", ">Raters tested", "Outcome"], rows);
        document.list(self.remarks());
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table)?;
        let columns = "variable,group,candidate,panel,substituted,difference,lower,upper,winning_rate,advantage,\
            answered,units,panel_raters,tested_raters,variant,undefined";
        let rows = self.rows.iter().map(|r| {
            cells![
                &r.variable,
                r.group.as_ref(),
                &r.candidate,
                r.panel,
                r.substituted,
                r.difference,
                r.lower,
                r.upper,
                r.winning_rate,
                r.advantage,
                r.answered,
                r.units,
                r.panel_raters,
                r.tested_raters,
                &r.variant,
                r.undefined.map(|why| why.code()),
            ]
        });
        Ok(Sheet::new(columns, rows))
    }

    fn notes(&self) -> Vec<String> {
        [self.input.lines(), self.remarks()].concat()
    }
}

impl Judgements {
    fn remarks(&self) -> Vec<String> {
        let assumed = self.input.variables.iter().any(|data| data.level.is_none())
            && self.settings.coefficient.iter().all(|named| named.variant.is_none());
        let metric = |row: &Judgement| {
            let choice = if assumed { ", as no level was given" } else { "" };
            (
                self.input.cell(&row.variable, row.group.as_deref()),
                vec![format!("Alpha uses the {} metric{choice}.", row.variant)],
            )
        };
        let clustered = self.input.reading.cluster_column.as_ref();
        let clustered = clustered.map(|_| {
            "The alternative annotator test takes units to be independent, and ignores the clusters.".into()
        });
        let conditions = placed(self.rows.iter().map(|row| (self.name(row), row.conditions())));
        [conditions, placed(self.rows.iter().map(metric)), clustered.into_iter().collect()].concat()
    }
}

impl Judgements {
    fn name(&self, row: &Judgement) -> String {
        match self.input.cell(&row.variable, row.group.as_deref()) {
            place if place.is_empty() => row.candidate.clone(),
            place => format!("{} ({place})", row.candidate),
        }
    }
}

impl Judgement {
    fn answer(&self) -> String {
        let substitution = match (self.difference, self.lower, self.upper) {
            (None, ..) => "there is nothing to compare it with.",
            (_, _, Some(upper)) if upper < 0.0 => "it lowers the panel's reliability.",
            (_, Some(lower), _) if lower > 0.0 => "it raises the panel's reliability.",
            (_, None, None) => "the data cannot tell what it does to the panel's reliability.",
            _ => "the data show no change in the panel's reliability.",
        };
        let values = self
            .panel
            .zip(self.substituted)
            .map(|(a, b)| format!(" Alpha goes from {} to {}.", fixed(a), fixed(b)));
        let test = match self.winning_rate {
            Some(0.5..) => "It passes the alternative annotator test.",
            Some(_) => "It fails the alternative annotator test.",
            None => "There are too few units for the alternative annotator test.",
        };
        let few = (1..self.panel_raters).contains(&self.tested_raters).then(|| {
            format!(
                " But only {} of {} had enough units to be tested.",
                grouped(self.tested_raters),
                count(self.panel_raters, "rater")
            )
        });
        format!("{substitution}{} {test}{}", values.unwrap_or_default(), few.unwrap_or_default())
    }

    fn conditions(&self) -> Vec<String> {
        let undefined = self.undefined.map(|why| match (why, self.panel) {
            (Undefined::NoPairableUnits, Some(_)) => {
                "The candidate rated no unit that two of the panel rated.".into()
            }
            (Undefined::NoPairableUnits, None) => {
                "No unit was rated by two of the panel, so there is no reliability to match.".into()
            }
            _ => format!("The substitution is undefined, as {}.", words::reason(why)),
        });
        let untested = self.panel_raters.saturating_sub(self.tested_raters);
        let untested = (untested > 0).then(|| {
            format!("{} could not be tested: each needs {UNITS} units shared with the candidate and another rater.", count(untested, "rater"))
        });
        let few = (1..RATERS)
            .contains(&self.tested_raters)
            .then(|| format!("The test's authors recommend testing at least {RATERS} raters."));
        let partial = (self.answered < self.units)
            .then(|| "The units that the candidate did not answer do not count against it.".into());
        let diluted = (self.panel_raters > 20).then(|| {
            "In a large panel each rater gives few of the ratings, so the difference is small: read its sign and interval.".into()
        });
        [undefined, untested, few, partial, diluted].into_iter().flatten().collect()
    }
}
