//! Alpha's audit as sheets.

use coincide_analysis::AlphaTable;
use coincide_analysis::audit::{self, Category, Unit, VariableAudit, Working};
use coincide_analysis::description::Description;
use coincide_analysis::estimate::Estimate;
use coincide_analysis::matrix::Matrix;
use coincide_render::Sheet;

use super::AlphaAudit;
use crate::output::columns::{Row, columns, sheet};

/// A row of one metric's table.
struct Under<'a, T> {
    data: &'a Description,
    working: &'a Working,
    row: T,
}

/// One cell of a matrix.
struct Entry<'a> {
    a: &'a str,
    b: &'a str,
    value: Option<f64>,
}

columns!(Under<'a, &'a Estimate>, |Under { data, working, row }| row {
    variant: working.variant,
    estimate,
    undefined,
    lower,
    upper,
    observed: working.disagreement.observed,
    expected: working.disagreement.expected,
    observed_raw: working.disagreement.observed_raw,
    expected_raw: working.disagreement.expected_raw,
    raters: data.raters,
    units: data.units,
    pairable_units: data.pairable_units,
    pairable_ratings: data.pairable_ratings,
    ratings: data.ratings,
    missing: data.missing,
    singleton_units: data.singleton_units,
    unrated_units: data.unrated_units,
    se,
    confidence,
    interval,
});

columns!(Under<'a, &'a Category>, |Under { working, row, .. }| row {
    category,
    ratings,
    pairable,
    position,
    variant: working.variant,
});

columns!(Under<'a, &'a Unit>, |Under { working, row, .. }| row {
    unit,
    rows,
    ratings,
    missing,
    absent,
    included: row.observed.is_some(),
    observed,
    variant: working.variant,
    frequency,
});

columns!(Under<'a, Entry<'a>>, |Under { working, row, .. }| row {
    a: row.a,
    b: row.b,
    distance: row.value,
    variant: working.variant,
});

columns!(Entry<'a>, |entry| entry { a: entry.a, b: entry.b, count: entry.value });

columns!(&'a audit::Row, |row| row {
    file,
    line,
    unit,
    rater,
    value,
    included: row.reason.is_none(),
    reason,
});

impl AlphaAudit {
    /// Returns `None` if the table was not built.
    pub(super) fn sheet_of(&self, table: AlphaTable) -> Option<Sheet<'_>> {
        match table {
            AlphaTable::Summary => self.by_metric(|working| Some(working.estimates.iter())),
            AlphaTable::Categories => self.by_metric(|working| Some(working.categories.as_ref()?.iter())),
            AlphaTable::Units => self.by_metric(|working| Some(working.units.as_ref()?.iter())),
            AlphaTable::Distances => self.by_metric(|working| working.distances.as_ref().map(entries)),
            AlphaTable::Coincidences => self.by_variable(|audit| audit.coincidences.as_ref().map(entries)),
            AlphaTable::Rows => self.by_variable(|audit| Some(audit.rows.as_ref()?.iter())),
        }
    }

    pub(super) fn workings(&self) -> impl Iterator<Item = (&Description, &Working)> + Clone {
        let variables = self.input.variables.iter().zip(&self.variables);
        variables.flat_map(|(data, audit)| audit.variants.iter().map(move |working| (data, working)))
    }

    fn by_metric<'a, I: Iterator + 'a>(&'a self, rows: impl Fn(&'a Working) -> Option<I>) -> Option<Sheet<'a>>
    where
        Under<'a, I::Item>: Row<'a>,
    {
        let mut parts = Vec::new();
        for (data, working) in self.workings() {
            parts.push(rows(working)?.map(move |row| (data, Under { data, working, row })));
        }
        Some(sheet(parts.into_iter().flatten()))
    }

    fn by_variable<'a, I: Iterator<Item: Row<'a>> + 'a>(
        &'a self,
        rows: impl Fn(&'a VariableAudit) -> Option<I>,
    ) -> Option<Sheet<'a>> {
        let mut parts = Vec::new();
        for (data, audit) in self.input.variables.iter().zip(&self.variables) {
            parts.push(rows(audit)?.map(move |row| (data, row)));
        }
        Some(sheet(parts.into_iter().flatten()))
    }
}

fn entries(matrix: &Matrix) -> impl Iterator<Item = Entry<'_>> {
    let rows = matrix.labels.iter().zip(&matrix.cells);
    rows.flat_map(|(a, row)| matrix.labels.iter().zip(row).map(move |(b, &value)| Entry { a, b, value }))
}
