//! Estimates as a document and as a sheet.

use coincide_analysis::estimate::Estimate;
use coincide_render::{Document, Sheet};

use super::notes::{caveats, conventions, not_applicable, resamplings};
use super::{Estimates, cells, plots};
use crate::error::Result;
use crate::output::columns::sheet;
use crate::output::{Analysis, sole_table};
use crate::words::coefficients::{brief, label};
use crate::words::{self, grouped, optional, placed};

impl Analysis for Estimates {
    fn document(&self) -> Document {
        let mut document = self.input.document("Agreement coefficients");
        let all_units = matches!(&self.input.variables[..], [data] if self.rows.iter().all(|row| row.units == data.units));
        let row = |row: &Estimate| {
            [
                self.input.cell(&row.variable, row.group.as_deref()),
                if self.input.variables.len() > 1 { brief(row.choice()) } else { label(row.choice()) },
                cells::value(row),
                cells::limits(row),
                cells::method(row),
                optional(row.se),
                row.p_value.map(words::p_value).unwrap_or_default(),
                if all_units { String::new() } else { grouped(row.units) },
            ]
        };
        let interval = self.settings.interval_heading();
        let header =
            [self.input.column(), "Coefficient", ">Estimate", &interval, "Method", ">SE", ">p", ">Units"];
        document.table(&header, self.rows.iter().map(row));
        if self.input.variables.len() == 1 {
            plots::forest(&mut document, self.rows.iter(), &self.settings);
            plots::histogram(&mut document, self.rows.iter());
        }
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

impl Estimates {
    fn remarks(&self) -> Vec<String> {
        let variables = self.rows.chunk_by(|a, b| (&a.variable, &a.group) == (&b.variable, &b.group));
        let mut notes = placed(variables.map(|rows| {
            (
                self.input.cell(&rows[0].variable, rows[0].group.as_deref()),
                [caveats(rows.iter()), resamplings(rows.iter())].concat(),
            )
        }));
        notes.extend(conventions(self.rows.iter(), &self.settings));
        let skipped = self.skipped.chunk_by(|a, b| (&a.variable, &a.group) == (&b.variable, &b.group));
        notes.extend(placed(skipped.map(|skipped| {
            (
                self.input.cell(&skipped[0].variable, skipped[0].group.as_deref()),
                not_applicable(skipped.iter()),
            )
        })));
        notes
    }
}
