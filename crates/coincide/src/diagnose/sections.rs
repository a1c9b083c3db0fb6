//! Each table of a diagnosis in a document, with a line on how to read it.

use std::cmp::Ordering;

use coincide_analysis::DiagnoseTable;
use coincide_analysis::description::{Description, Values};
use coincide_analysis::diagnose::{BUSIEST_RATERS, Confusion, Diagnosis, Given, Influence, Pair};
use coincide_render::{Document, Estimate, Plot};

use crate::options::Options;
use crate::words::{self, count, fixed, grouped, listed, optional, percent, signed, tally};

/// A pair with a handful of units would head the list by luck. It needs half as many as the pair with the
/// most, or else half of this.
const PLENTY_OF_UNITS: u64 = 20;

pub(super) const SELECTION: &str = "Dropping the worst raters inflates alpha by selection, even among equally good \
    raters. Retrain or replace a rater, then measure again on fresh units.";

/// Writes a unit's values, each with its raters or else its count.
pub(crate) fn write_values(values: &[Given<'_>]) -> String {
    listed(values.iter().map(|given| {
        let by = if given.raters.is_empty() { count(given.ratings, "rating") } else { listed(&given.raters) };
        format!("{} ({by})", given.value)
    }))
}

fn lowest_first(a: Option<f64>, b: Option<f64>) -> Ordering {
    a.unwrap_or(f64::MAX).total_cmp(&b.unwrap_or(f64::MAX))
}

/// The diagnosis of one variable.
#[derive(Clone, Copy)]
pub(crate) struct Sections<'a> {
    pub diagnosis: &'a Diagnosis,
    pub data: &'a Description,
    pub options: &'a Options,
}

impl Sections<'_> {
    pub fn assumption(self) -> Option<String> {
        let is_assumed = self.data.level.is_none() && self.options.names_no_variant();
        is_assumed.then(|| format!("No level was given, so this uses the {} metric.", self.diagnosis.variant))
    }

    /// Adds the first `rows` of a table, unless it has none.
    pub fn show(self, document: &mut Document, table: DiagnoseTable, rows: usize) {
        match table {
            DiagnoseTable::Raters => self.raters(document, rows),
            DiagnoseTable::Pairs => self.pairs(document, rows),
            DiagnoseTable::Categories => self.categories(document, rows),
            DiagnoseTable::Confusions => self.confusions(document, rows),
            DiagnoseTable::Units => self.units(document, rows),
        }
    }

    fn raters(self, document: &mut Document, rows: usize) {
        let raters = self.diagnosis.raters.iter().filter(|rater| rater.change.is_some()).take(rows);
        if raters.clone().next().is_none() {
            return;
        }
        let cells = |rater: &Influence| {
            let change = rater.change.map(signed).unwrap_or_default();
            let limits = words::limits(rater.lower, rater.upper, signed);
            [rater.rater.to_string(), grouped(rater.ratings), optional(rater.alpha_without), change, limits]
        };
        let point = |rater: &Influence| {
            Some(Estimate {
                label: rater.rater.to_string(),
                value: rater.change?,
                limits: rater.lower.zip(rater.upper),
            })
        };
        let introduction = "Alpha without each rater, first those whose removal most surely raises it:";
        let header = ["Rater", ">Ratings", ">Alpha without", ">Change", &self.options.interval_heading()];
        introduced(document, introduction, &header, raters.clone().map(cells));
        document.figure(
            Plot::Intervals { rows: raters.filter_map(point).collect(), bands: Vec::new() },
            "The change in alpha without each rater. One to the right of zero lowers reliability.",
        );
        document.paragraph(SELECTION);
    }

    fn pairs(self, document: &mut Document, rows: usize) {
        let busiest: std::collections::HashSet<_> = self.diagnosis.busiest.iter().collect();
        let is_busy = |pair: &&Pair| busiest.contains(&pair.rater_a) && busiest.contains(&pair.rater_b);
        let mut pairs: Vec<&Pair> = self.diagnosis.pairs.iter().filter(is_busy).collect();
        let enough = pairs.iter().map(|pair| pair.units).max().unwrap_or(0).min(PLENTY_OF_UNITS) / 2;
        pairs.retain(|pair| pair.units >= enough);
        pairs.sort_by(|a, b| lowest_first(a.alpha, b.alpha));
        let introduction = if self.data.raters <= Some(BUSIEST_RATERS as u64) {
            "The pairs that agree least:".into()
        } else {
            format!("The pairs that agree least, among the {BUSIEST_RATERS} busiest raters:")
        };
        let for_categories =
            |text: String| if self.data.values == Values::Measurements { String::new() } else { text };
        let cells = |pair: &Pair| {
            [
                pair.rater_a.to_string(),
                pair.rater_b.to_string(),
                grouped(pair.units),
                for_categories(percent(pair.agreement)),
                for_categories(optional(pair.cohen)),
                optional(pair.alpha),
            ]
        };
        let header = ["Rater", "Rater", ">Units", ">Agreement", ">Cohen's kappa", ">Alpha"];
        introduced(document, &introduction, &header, pairs.into_iter().take(rows).map(cells));
    }

    fn categories(self, document: &mut Document, rows: usize) {
        let mut categories: Vec<_> =
            self.diagnosis.categories.iter().filter(|row| row.alpha.is_some()).collect();
        categories.sort_by(|a, b| lowest_first(a.alpha, b.alpha));
        let cells = categories
            .iter()
            .take(rows)
            .map(|row| [row.category.clone(), grouped(row.ratings), optional(row.alpha)]);
        let introduction = "The categories that are hardest to tell from the rest:";
        introduced(document, introduction, &["Category", ">Ratings", ">Alpha"], cells);
    }

    fn confusions(self, document: &mut Document, rows: usize) {
        let cells = |row: &Confusion| {
            let ratio = format!("{:.2}", row.count / row.expected);
            [row.a.clone(), row.b.clone(), tally(row.count), tally(row.expected), ratio]
        };
        let introduction = "The categories most often confused, against what chance would give:";
        let header = ["Category", "Confused with", ">Coincidences", ">By chance", ">Ratio"];
        introduced(document, introduction, &header, self.diagnosis.confusions.iter().take(rows).map(cells));
    }

    fn units(self, document: &mut Document, rows: usize) {
        let disputed = self.diagnosis.units.iter().take(rows).filter(|unit| unit.observed > 0.0);
        let cells = disputed.map(|unit| [unit.unit.clone(), fixed(unit.observed), unit.values.clone()]);
        let introduction = "The most disputed units, to discuss with the raters:";
        introduced(document, introduction, &["Unit", ">Disagreement", "Values, and who gave them"], cells);
    }
}

fn introduced<const N: usize>(
    document: &mut Document,
    introduction: &str,
    header: &[&str; N],
    rows: impl Iterator<Item = [String; N]>,
) {
    let mut rows = rows.peekable();
    if rows.peek().is_some() {
        document.paragraph(introduction);
        document.table(header, rows);
    }
}
