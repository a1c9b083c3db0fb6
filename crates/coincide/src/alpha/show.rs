//! Alpha's audit as a document.

use coincide_analysis::AlphaTable;
use coincide_analysis::audit::{Category, Row, SHOWN_VALUES, Unit, VariableAudit, Working};
use coincide_analysis::description::Description;
use coincide_render::{Document, Sheet};

use super::{AlphaAudit, matrix};
use crate::error::Result;
use crate::estimate::cells;
use crate::estimate::notes::{caveats, conventions, resamplings};
use crate::estimate::plots::histogram;
use crate::input::place_of;
use crate::output::{Analysis, not_built, table_named};
use crate::words::{amount, count, fixed, grouped, optional, placed};

impl Analysis for AlphaAudit {
    fn document(&self) -> Document {
        let mut document = self.input.document("Krippendorff's alpha");
        let mut rows = Vec::new();
        for (data, working) in self.workings() {
            let size = |raw: Option<f64>| raw.map(amount).unwrap_or_default();
            for row in &working.estimates {
                rows.push([
                    self.input.cell_of(data),
                    working.variant.to_string(),
                    cells::value(row),
                    cells::limits(row),
                    cells::method(row),
                    size(working.disagreement.observed_raw),
                    size(working.disagreement.expected_raw),
                ]);
            }
        }
        let interval = self.settings.interval_heading();
        document.table(
            &[self.input.column(), "Metric", ">Alpha", &interval, "Method", ">Observed", ">Expected"],
            rows,
        );
        document.paragraph(
            "Alpha is 1 minus observed over expected disagreement, among the units with two or more ratings.",
        );
        document.list(self.remarks());
        for (data, audit) in self.input.variables.iter().zip(&self.variables) {
            if self.variables.len() > 1 {
                document.heading(1, place_of(data));
            }
            show_audit(&mut document, data, audit, self.table);
        }
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        let table = table_named(table, self.table)?;
        self.sheet_of(table).ok_or_else(|| not_built(table))
    }

    fn notes(&self) -> Vec<String> {
        [self.input.lines(), self.remarks()].concat()
    }
}

impl AlphaAudit {
    fn remarks(&self) -> Vec<String> {
        let of_variable = |(data, audit): (&Description, &VariableAudit)| {
            let rows = audit.variants.iter().flat_map(|working| &working.estimates);
            (self.input.cell_of(data), [caveats(rows.clone()), resamplings(rows)].concat())
        };
        let mut notes = placed(self.input.variables.iter().zip(&self.variables).map(of_variable));
        notes
            .extend(conventions(self.workings().flat_map(|(_, working)| &working.estimates), &self.settings));
        notes
    }
}

fn show_audit(document: &mut Document, data: &Description, audit: &VariableAudit, table: AlphaTable) {
    let units = count(data.pairable_units, "unit");
    let ratings = count(data.pairable_ratings, "rating");
    document.paragraph(format!("Pairable: {units} with {ratings}."));
    histogram(document, audit.variants.iter().flat_map(|working| &working.estimates));
    let is_small = table == AlphaTable::Summary && data.has_at_most(SHOWN_VALUES as u64);
    if is_small || table == AlphaTable::Categories {
        show_categories(document, &audit.variants);
    }
    if (is_small || table == AlphaTable::Coincidences)
        && let Some(coincidences) = &audit.coincidences
    {
        document.heading(2, "Coincidences");
        matrix::show_coincidences(document, coincidences);
    }
    for working in &audit.variants {
        if table == AlphaTable::Distances
            && let Some(distances) = &working.distances
        {
            document.heading(2, format!("Distances ({})", working.variant));
            matrix::show_distances(document, distances);
        }
        if table == AlphaTable::Units
            && let Some(units) = &working.units
        {
            document.heading(2, format!("Units ({})", working.variant));
            document.table(
                &["Unit", ">Rows", ">Ratings", ">Missing", ">Absent", ">Observed"],
                units.iter().map(unit_cells),
            );
        }
    }
    if let Some(rows) = &audit.rows {
        document.heading(2, "Rows");
        document
            .table(&["File", ">Line", "Unit", "Rater", "Value", "Left out as"], rows.iter().map(row_cells));
    }
}

fn unit_cells(unit: &Unit) -> Vec<String> {
    let observed = unit.observed.map_or("left out".into(), fixed);
    vec![
        unit.unit.clone(),
        grouped(unit.rows),
        grouped(unit.ratings),
        grouped(unit.missing),
        grouped(unit.absent),
        observed,
    ]
}

fn row_cells(row: &Row) -> Vec<String> {
    let rater = row.rater.clone().unwrap_or_default();
    let reason = row.reason.map(|reason| reason.to_string()).unwrap_or_default();
    vec![row.file.to_string(), row.line.to_string(), row.unit.clone(), rater, row.value.clone(), reason]
}

/// Lists the categories once, with a column of positions for each metric.
fn show_categories(document: &mut Document, workings: &[Working]) {
    let lists: Vec<&[Category]> =
        workings.iter().map(|working| working.categories.as_deref().unwrap_or_default()).collect();
    let Some(categories) = lists.iter().find(|list| !list.is_empty()) else { return };
    let positions: Vec<String> =
        workings.iter().map(|working| format!(">Position ({})", working.variant)).collect();
    let mut header = vec!["Category", ">Ratings", ">Pairable"];
    header.extend(positions.iter().map(String::as_str));
    let rows = categories.iter().enumerate().map(|(index, category)| {
        let mut cells =
            vec![category.category.clone(), grouped(category.ratings), grouped(category.pairable)];
        cells.extend(lists.iter().map(|list| optional(list.get(index).and_then(|own| own.position))));
        cells
    });
    document.heading(2, "Categories");
    document.table(&header, rows);
}
