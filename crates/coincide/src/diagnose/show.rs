//! A diagnosis as a document and as sheets.

use coincide_analysis::diagnose::{
    CategoryAlpha, Confusion, Diagnosis, Dispute, FIRST_ROWS, Influence, Pair,
};
use coincide_analysis::{Choice, CoefficientName, DiagnoseTable};
use coincide_render::{Block, Document, Sheet};

use super::Diagnoses;
use super::sections::{SELECTION, Sections};
use crate::error::Result;
use crate::input::place_of;
use crate::output::columns::{Row, columns, sheet};
use crate::output::{Analysis, not_built, table_named};
use crate::words::coefficients::label;
use crate::words::{self, optional, placed};

columns!(&'a Influence, |row| row { rater, ratings, alpha_without, change, lower, upper });
columns!(&'a Pair, |row| row { rater_a, rater_b, units, agreement, cohen, alpha });
columns!(&'a CategoryAlpha, |row| row { category, ratings, alpha });
columns!(&'a Confusion, |row| row { a, b, count, expected });
columns!(&'a Dispute, |row| row { unit, ratings, observed, values });
columns!(&'a Diagnosis, |diagnosis| diagnosis { variant });

impl Analysis for Diagnoses {
    fn document(&self) -> Document {
        let mut document = self.input.document("Diagnosis");
        for sections in self.sections() {
            if self.variables.len() > 1 {
                document.heading(1, place_of(sections.data));
            }
            document.lead(sentence(sections.diagnosis));
            document.paragraph(sections.assumption().unwrap_or_default());
            for &table in self.table.as_ref().map_or(DiagnoseTable::ALL, std::slice::from_ref) {
                let start = document.blocks.len();
                sections.show(&mut document, table, FIRST_ROWS);
                if document.blocks.len() == start && self.table.is_some() {
                    document.paragraph(nothing_to_show(sections.diagnosis, table));
                }
                if document.blocks.len() > start {
                    document.blocks.insert(start, Block::Heading(2, heading(table).into()));
                }
            }
        }
        document.paragraph(
            "Long tables show their first rows. For all of them, choose the table and write it as CSV.",
        );
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        let table = table_named(table, self.table.unwrap_or(DiagnoseTable::Raters))?;
        if !self.variables.iter().all(|diagnosis| diagnosis.complete.contains(&table)) {
            return Err(not_built(table));
        }
        Ok(match table {
            DiagnoseTable::Raters => self.sheet_of(|own| own.raters.iter().map(move |row| (row, own))),
            DiagnoseTable::Pairs => self.sheet_of(|own| own.pairs.iter().map(move |row| (row, own))),
            DiagnoseTable::Categories => self.sheet_of(|own| own.categories.iter()),
            DiagnoseTable::Confusions => self.sheet_of(|own| own.confusions.iter()),
            DiagnoseTable::Units => self.sheet_of(|own| own.units.iter().map(move |row| (row, own))),
        })
    }

    fn notes(&self) -> Vec<String> {
        let of_variable = |sections: Sections<'_>| {
            let mut notes = vec![sentence(sections.diagnosis)];
            notes.extend(sections.assumption());
            notes.extend(
                sections
                    .diagnosis
                    .raters_undefined
                    .map(|why| format!("There is no table of raters, as {why}.")),
            );
            (self.input.cell_of(sections.data), notes)
        };
        let mut notes = self.input.lines();
        notes.extend(placed(self.sections().map(of_variable)));
        if self.table.is_none_or(|table| table == DiagnoseTable::Raters) {
            notes.push(SELECTION.into());
        }
        notes
    }
}

impl Diagnoses {
    fn sections(&self) -> impl Iterator<Item = Sections<'_>> {
        let variables = self.input.variables.iter().zip(&self.variables);
        variables.map(|(data, diagnosis)| Sections { diagnosis, data, options: &self.settings })
    }

    fn sheet_of<'a, I: Iterator<Item: Row<'a>> + 'a>(
        &'a self,
        rows: impl Fn(&'a Diagnosis) -> I + 'a,
    ) -> Sheet<'a> {
        sheet(self.sections().flat_map(move |own| rows(own.diagnosis).map(move |row| (own.data, row))))
    }
}

fn sentence(diagnosis: &Diagnosis) -> String {
    let name = label(Choice { name: CoefficientName::Alpha, variant: Some(diagnosis.variant) });
    match diagnosis.undefined {
        Some(why) => format!("{name} is undefined, as {}.", words::reason(why)),
        None => format!("{name} is {}.", optional(diagnosis.alpha)),
    }
}

fn heading(table: DiagnoseTable) -> &'static str {
    match table {
        DiagnoseTable::Raters => "Raters",
        DiagnoseTable::Pairs => "Pairs of raters",
        DiagnoseTable::Categories => "Categories",
        DiagnoseTable::Confusions => "Confusions",
        DiagnoseTable::Units => "Units",
    }
}

fn nothing_to_show(diagnosis: &Diagnosis, table: DiagnoseTable) -> String {
    match (table, diagnosis.raters_undefined) {
        (DiagnoseTable::Raters | DiagnoseTable::Pairs, Some(why)) => {
            format!("There is nothing to show, as {why}.")
        }
        (DiagnoseTable::Raters, None) => {
            "There is nothing to show: without any one rater, alpha is undefined.".into()
        }
        _ => "There is nothing to show.".into(),
    }
}
