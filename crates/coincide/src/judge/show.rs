//! Judgements as a document and as a sheet.

use coincide_analysis::judge::{FALSE_DISCOVERY_RATE, FEWEST_RATERS, FEWEST_UNITS, Judgement, PASSING_RATE};
use coincide_inference::Undefined;
use coincide_render::{Document, Estimate, Plot, Sheet};

use super::Judgements;
use crate::error::Result;
use crate::output::columns::{columns, sheet};
use crate::output::{Analysis, sole_table};
use crate::words::{self, count, fixed, grouped, optional, placed, signed};

/// Up to this many candidates each get a sentence above the table.
const ANSWERED: usize = 3;
const PLOTTED: usize = 40;
/// With more raters than this, replacing one hardly moves alpha.
const LARGE_PANEL: u64 = 20;

columns!(&'a Judgement, |row| row {
    variable,
    group,
    candidate,
    panel,
    substituted,
    difference,
    lower,
    upper,
    winning_rate,
    advantage,
    answered,
    units,
    panel_raters,
    tested_raters,
    variant,
    undefined,
});

impl Analysis for Judgements {
    fn document(&self) -> Document {
        let mut document = self.input.document("Candidates against the panel");
        if self.rows.len() <= ANSWERED {
            for row in &self.rows {
                document.lead(format!("{}: {}", self.name(row), answer(row)));
            }
        }
        self.show_substitution(&mut document);
        self.show_test(&mut document);
        document.list(self.remarks());
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table).map(|()| sheet(self.rows.iter()))
    }

    fn notes(&self) -> Vec<String> {
        [self.input.lines(), self.remarks()].concat()
    }
}

impl Judgements {
    fn name(&self, row: &Judgement) -> String {
        match self.input.cell(&row.variable, row.group.as_deref()) {
            place if place.is_empty() => row.candidate.clone(),
            place => format!("{} ({place})", row.candidate),
        }
    }

    fn show_substitution(&self, document: &mut Document) {
        document.heading(1, "Substitution");
        document.paragraph(
            "Panel is alpha among the raters who are not candidates. Substituted is its mean when the \
            candidate takes each rater's place in turn. A difference of zero means that the candidate does \
            as well as the average rater.",
        );
        let cells = |row: &Judgement| {
            [
                self.name(row),
                format!("{} of {}", grouped(row.answered), grouped(row.units)),
                optional(row.panel),
                optional(row.substituted),
                row.difference.map_or("undefined".into(), signed),
                words::limits(row.lower, row.upper, signed),
            ]
        };
        let interval = self.settings.interval_heading();
        let header = ["Candidate", ">Units answered", ">Panel", ">Substituted", ">Difference", &interval];
        document.table(&header, self.rows.iter().map(cells));
        let point = |row: &Judgement| {
            Some(Estimate { label: self.name(row), value: row.difference?, limits: row.lower.zip(row.upper) })
        };
        let plot = Plot::Intervals {
            rows: self.rows.iter().filter_map(point).take(PLOTTED).collect(),
            bands: Vec::new(),
        };
        document.figure(plot, "The change in alpha when the candidate replaces a rater.");
    }

    fn show_test(&self, document: &mut Document) {
        document.heading(1, "Alternative annotator test");
        document.paragraph(format!(
            "After Calderon, Reichart and Dror (2025). Advantage is how often the candidate is at least as \
            close to the rest of the panel as a rater is. The winning rate is the share of raters that it \
            can replace, with an allowance of {} and Benjamini-Yekutieli control at {FALSE_DISCOVERY_RATE}. \
            It passes from {PASSING_RATE}.",
            self.epsilon,
        ));
        let cells = |row: &Judgement| {
            let outcome = match row.winning_rate {
                Some(PASSING_RATE..) => "passed",
                Some(_) => "failed",
                None => "not run",
            };
            let tested = format!("{} of {}", grouped(row.tested_raters), grouped(row.panel_raters));
            [self.name(row), optional(row.advantage), optional(row.winning_rate), tested, outcome.into()]
        };
        let header = ["Candidate", ">Advantage", ">Winning rate", ">Raters tested", "Outcome"];
        document.table(&header, self.rows.iter().map(cells));
    }

    fn remarks(&self) -> Vec<String> {
        let is_assumed =
            self.input.variables.iter().any(|data| data.level.is_none()) && self.settings.names_no_variant();
        let why = if is_assumed { ", as no level was given" } else { "" };
        let metric = |row: &Judgement| {
            let note = format!("Alpha uses the {} metric{why}.", row.variant);
            (self.input.cell(&row.variable, row.group.as_deref()), vec![note])
        };
        let mut notes = placed(self.rows.iter().map(|row| (self.name(row), conditions(row))));
        notes.extend(placed(self.rows.iter().map(metric)));
        if self.input.reading.cluster_column.is_some() {
            notes.push(
                "The alternative annotator test allows for the clusters, which the published one does not."
                    .into(),
            );
        }
        notes
    }
}

fn answer(row: &Judgement) -> String {
    let substitution = match (row.difference, row.lower, row.upper) {
        (None, ..) => "there is nothing to compare it with.",
        (_, _, Some(upper)) if upper < 0.0 => "it lowers the panel's reliability.",
        (_, Some(lower), _) if lower > 0.0 => "it raises the panel's reliability.",
        (_, None, None) => "the data cannot tell what it does to the panel's reliability.",
        _ => "the data show no change in the panel's reliability.",
    };
    let mut sentences = vec![substitution.to_owned()];
    if let Some((before, after)) = row.panel.zip(row.substituted) {
        sentences.push(format!("Alpha goes from {} to {}.", fixed(before), fixed(after)));
    }
    let test = match row.winning_rate {
        Some(PASSING_RATE..) => "It passes the alternative annotator test.",
        Some(_) => "It fails the alternative annotator test.",
        None => "There are too few units for the alternative annotator test.",
    };
    sentences.push(test.into());
    if (1..row.panel_raters).contains(&row.tested_raters) {
        let panel = count(row.panel_raters, "rater");
        sentences.push(format!(
            "But only {} of {panel} had enough units to be tested.",
            grouped(row.tested_raters)
        ));
    }
    sentences.join(" ")
}

fn conditions(row: &Judgement) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend(row.undefined.map(|why| match (why, row.panel) {
        (Undefined::NoPairableUnits, Some(_)) => {
            "The candidate rated no unit that two of the panel rated.".into()
        }
        (Undefined::NoPairableUnits, None) => {
            "No unit was rated by two of the panel, so there is no reliability to match.".into()
        }
        _ => format!("The substitution is undefined, as {}.", words::reason(why)),
    }));
    if row.tested_raters < row.panel_raters {
        notes.push(format!(
            "{} could not be tested: each needs {FEWEST_UNITS} units shared with the candidate and another \
            rater.",
            count(row.panel_raters - row.tested_raters, "rater"),
        ));
    }
    if (1..FEWEST_RATERS).contains(&row.tested_raters) {
        notes.push(format!("The test's authors recommend testing at least {FEWEST_RATERS} raters."));
    }
    if row.answered < row.units {
        notes.push("The units that the candidate did not answer do not count against it.".into());
    }
    if row.panel_raters > LARGE_PANEL {
        let note = "In a large panel each rater gives few of the ratings, so the difference is small: read \
            its sign and interval.";
        notes.push(note.into());
    }
    notes
}
