//! Comparisons as a document and as a sheet.

use coincide_render::{Document, Estimate, Plot, Sheet};

use super::{Between, Comparison, Comparisons};
use crate::output::{cells, sole_table};
use crate::words::{self, count, distinct, grouped, optional, signed};
use crate::{Analysis, Result};

const PLOTTED: usize = 30;

impl Analysis for Comparisons {
    fn document(&self) -> Document {
        let mut document = self.input.document(&format!("Comparison of {}", self.between));
        document.lead(self.answer());
        let varies = |cell: fn(&Comparison) -> &Option<String>| {
            let varies = self.rows.iter().any(|row| cell(row) != cell(&self.rows[0]));
            move |row: &Comparison| cell(row).clone().filter(|_| varies).unwrap_or_default()
        };
        let (variable, group, coefficient) =
            (varies(|row| &row.variable), varies(|row| &row.group), varies(|row| &row.coefficient));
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
        let interval = format!(">{}", words::interval_name(&self.settings));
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
        let columns = "variable,group,a,b,estimate_a,estimate_b,difference,se,lower,upper,p_value,\
            p_unadjusted,coefficient,shared_units,undefined";
        let rows = self.rows.iter().map(|r| {
            cells![
                r.variable.as_ref(),
                r.group.as_ref(),
                &r.a,
                &r.b,
                r.estimate_a,
                r.estimate_b,
                r.difference,
                r.se,
                r.lower,
                r.upper,
                r.p_value,
                r.p_unadjusted,
                r.coefficient.as_ref(),
                r.shared_units,
                r.undefined.map(|why| why.code()),
            ]
        });
        Ok(Sheet::new(columns, rows))
    }

    fn notes(&self) -> Vec<String> {
        [self.input.lines(), self.remarks()].concat()
    }
}

impl Comparisons {
    fn remarks(&self) -> Vec<String> {
        let tested = self.rows.iter().filter(|row| row.se.is_some());
        let (fewest, most) =
            (tested.clone().map(|row| row.shared_units).min(), tested.map(|row| row.shared_units).max());
        let pairing = fewest.zip(most).map(|shared| match shared {
            (0, 0) if self.input.reading.cluster_column.is_some() => {
                "The groups share no unit. They are paired on any cluster that they share.".into()
            }
            (0, 0) => "The groups share no unit, so they are independent.".into(),
            (fewest, most) if fewest == most => {
                format!("The estimates are paired on {}.", count(most, "shared unit"))
            }
            (fewest, most) => {
                format!("The estimates are paired on {} to {}.", grouped(fewest), count(most, "shared unit"))
            }
        });
        let by_id = (self.between == Between::Groups && most > Some(0)).then(|| {
            "Units with the same id in two groups count as one unit. If they are not, add the group's column to the unit's columns.".into()
        });
        let adjusted = self.rows.iter().any(|row| row.p_value != row.p_unadjusted);
        let holm = adjusted.then(|| {
            "The p-values have Holm's adjustment for the number of pairs; the intervals do not.".into()
        });
        let coefficients = distinct(self.rows.iter().filter_map(|row| row.coefficient.as_ref()));
        let coefficient =
            if let [one] = coefficients[..] { Some(format!("The coefficient is {one}.")) } else { None };
        let reasons = distinct(self.rows.iter().filter_map(|row| row.undefined));
        let reasons =
            reasons.into_iter().map(|why| format!("A pair has no test, as {}.", words::reason(why)));
        [coefficient, pairing, by_id, holm].into_iter().flatten().chain(reasons).collect()
    }

    fn answer(&self) -> String {
        let level = 1.0 - self.settings.confidence;
        let differs = |row: &&Comparison| row.p_value.is_some_and(|p| p < level);
        match &self.rows[..] {
            [row] => match (row.difference, row.p_value) {
                (Some(difference), Some(p)) => format!(
                    "{} less {} is {} ({}p {}). {}",
                    row.a,
                    row.b,
                    signed(difference),
                    row.lower
                        .or(row.upper)
                        .map(|_| format!(
                            "{} {}, ",
                            words::interval_name(&self.settings),
                            words::limits(row.lower, row.upper, signed)
                        ))
                        .unwrap_or_default(),
                    words::p_value(p),
                    if p < level { "They differ." } else { "The data do not show a difference." },
                ),
                _ => format!(
                    "{} and {} cannot be compared{}.",
                    row.a,
                    row.b,
                    row.undefined.map(|why| format!(", as for one of them {why}")).unwrap_or_default()
                ),
            },
            rows => format!(
                "A difference shows in {} of {}, at p below {}.",
                grouped(rows.iter().filter(differs).count() as u64),
                count(rows.len() as u64, "pair"),
                words::amount(level),
            ),
        }
    }
}
