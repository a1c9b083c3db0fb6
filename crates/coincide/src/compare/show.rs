//! Comparisons as a document and as a sheet.

use coincide_analysis::compare::{Between, Comparison};
use coincide_inference::Method;
use coincide_render::{Document, Estimate, Plot, Sheet};

use super::Comparisons;
use crate::error::Result;
use crate::output::columns::{columns, sheet};
use crate::output::{Analysis, sole_table};
use crate::words::{self, count, distinct, grouped, optional, signed};

const PLOTTED: usize = 30;

columns!(&'a Comparison, |row| row {
    variable,
    group,
    a,
    b,
    estimate_a,
    estimate_b,
    difference,
    se,
    lower,
    upper,
    p_value,
    p_unadjusted,
    coefficient,
    shared_units,
    undefined,
    interval,
    adjusted_among,
});

impl Analysis for Comparisons {
    fn document(&self) -> Document {
        let mut document = self.input.document(&format!("Comparison of {}", self.between));
        document.lead(self.answer());
        // A column that is the same in every row is left empty.
        let if_varying = |cell: fn(&Comparison) -> &Option<String>| {
            let varies = self.rows.iter().any(|row| cell(row) != cell(&self.rows[0]));
            move |row: &Comparison| if varies { cell(row).clone().unwrap_or_default() } else { String::new() }
        };
        let variable = if_varying(|row| &row.variable);
        let group = if_varying(|row| &row.group);
        let coefficient = if_varying(|row| &row.coefficient);
        let row = |row: &Comparison| {
            [
                variable(row),
                group(row),
                coefficient(row),
                row.a.clone(),
                row.b.clone(),
                optional(row.estimate_a),
                optional(row.estimate_b),
                row.difference.map_or("undefined".into(), signed),
                words::limits(row.lower, row.upper, signed),
                row.p_value.map(words::p_value).unwrap_or_default(),
            ]
        };
        let interval = self.settings.interval_heading();
        let header =
            ["Variable", "Group", "Coefficient", "A", "B", ">For A", ">For B", ">A - B", &interval, ">p"];
        document.table(&header, self.rows.iter().map(row));
        let point = |row: &Comparison| {
            let context =
                [variable(row), group(row), coefficient(row)].into_iter().filter(|part| !part.is_empty());
            let label = context.chain([format!("{} - {}", row.a, row.b)]).collect::<Vec<_>>().join(", ");
            Some(Estimate { label, value: row.difference?, limits: row.lower.zip(row.upper) })
        };
        let plot = Plot::Intervals {
            rows: self.rows.iter().filter_map(point).take(PLOTTED).collect(),
            bands: Vec::new(),
        };
        document.figure(plot, "Each difference with its interval. The line marks no difference.");
        document.list(self.remarks());
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table)?;
        Ok(sheet(self.rows.iter()))
    }

    fn notes(&self) -> Vec<String> {
        [self.input.lines(), self.remarks()].concat()
    }
}

impl Comparisons {
    fn remarks(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let [one] = distinct(self.rows.iter().filter_map(|row| row.coefficient.as_ref()))[..] {
            notes.push(format!("The coefficient is {one}."));
        }
        let shared = self.rows.iter().filter(|row| row.se.is_some()).map(|row| row.shared_units);
        if let Some((fewest, most)) = shared.clone().min().zip(shared.max()) {
            notes.push(self.pairing(fewest, most));
            if self.between == Between::Groups && most > 0 {
                let note = "Units with the same id in two groups count as one unit. If they are not, add the \
                    group's column to the unit's columns.";
                notes.push(note.into());
            }
        }
        if self.rows.iter().any(|row| row.p_value != row.p_unadjusted) {
            let among = match distinct(self.rows.iter().filter_map(|row| row.adjusted_among))[..] {
                [pairs] if pairs == self.rows.len() as u64 => format!("all {}", count(pairs, "pair")),
                [] => "the number of pairs".into(),
                _ => "all the pairs of each coefficient and level".into(),
            };
            notes.push(format!("The p-values have Holm's adjustment for {among}; the intervals do not."));
        }
        if self.rows.iter().any(|row| row.interval == Some(Method::Mover)) {
            notes.push(
                "For separate samples, the limits and the test follow from each one's own interval (MOVER)."
                    .into(),
            );
        }
        for why in distinct(self.rows.iter().filter_map(|row| row.undefined)) {
            notes.push(format!("A pair has no test, as {}.", words::reason(why)));
        }
        notes
    }

    fn pairing(&self, fewest: u64, most: u64) -> String {
        match most {
            0 if self.input.reading.cluster_column.is_some() => {
                "The groups share no unit. They are paired on any cluster that they share.".into()
            }
            0 => "The groups share no unit, so they are independent.".into(),
            _ if fewest == most => format!("The estimates are paired on {}.", count(most, "shared unit")),
            _ => {
                format!("The estimates are paired on {} to {}.", grouped(fewest), count(most, "shared unit"))
            }
        }
    }

    fn answer(&self) -> String {
        let level = 1.0 - self.settings.confidence;
        let [row] = &self.rows[..] else {
            let differing = self.rows.iter().filter(|row| row.p_value.is_some_and(|p| p < level)).count();
            let pairs = count(self.rows.len() as u64, "pair");
            return format!(
                "A difference shows in {} of {pairs}, at p below {}.",
                grouped(differing as u64),
                words::amount(level)
            );
        };
        let Comparison { a, b, .. } = row;
        let Some((difference, p)) = row.difference.zip(row.p_value) else {
            let why = row.undefined.map(|why| format!(", as for one of them {why}")).unwrap_or_default();
            return format!("{a} and {b} cannot be compared{why}.");
        };
        let mut limits = words::limits(row.lower, row.upper, signed);
        if !limits.is_empty() {
            limits = format!("{} {limits}, ", self.settings.interval_name());
        }
        let conclusion = if p < level { "They differ." } else { "The data do not show a difference." };
        format!("{a} less {b} is {} ({limits}p {}). {conclusion}", signed(difference), words::p_value(p))
    }
}
