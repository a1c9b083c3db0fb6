//! Measurements as a document and as a sheet.

use std::collections::BTreeSet;

use coincide_analysis::measure::{Extent, Quantity};
use coincide_render::{Document, Sheet};

use super::section::{self, Section, coefficient_of, name};
use super::{Measurements, VariableMeasures, methods, plot};
use crate::error::Result;
use crate::input::{DETAILED, place_of, study_of};
use crate::output::columns::sheet;
use crate::output::{Analysis, sole_table};
use crate::words::{capitalised, distinct, joined, placed};

impl Analysis for Measurements {
    fn document(&self) -> Document {
        let mut document = self.input.document("Measurement error");
        let has_several = self.variables.len() > 1;
        for (index, (section, variable)) in self.sections().zip(&self.variables).enumerate().take(DETAILED) {
            if has_several {
                document.heading(1, place_of(section.data));
            }
            show(&mut document, section, variable, if has_several { 2 } else { 1 }, index == 0);
        }
        self.input.note_undetailed(&mut document);
        self.methods(&mut document);
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table)?;
        Ok(sheet(self.rows()))
    }

    fn notes(&self) -> Vec<String> {
        let of_variable = |(section, variable): (Section<'_>, &VariableMeasures)| {
            let mut all = notes(section);
            all.extend(variable.findings.iter().map(|finding| finding.text.clone()));
            (self.input.cell_of(section.data), all)
        };
        [self.input.lines(), placed(self.sections().zip(&self.variables).map(of_variable))].concat()
    }
}

impl Measurements {
    fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        let variables = self.input.variables.iter().zip(&self.variables);
        variables.map(|(data, variable)| Section { rows: &variable.rows, data, options: &self.settings })
    }

    fn methods(&self, document: &mut Document) {
        let sections: Vec<Section<'_>> = self.sections().collect();
        let references: BTreeSet<_> = sections.iter().copied().flat_map(methods::references).collect();
        if references.is_empty() {
            return;
        }
        let mut sentences = Vec::new();
        if let [data] = &self.input.variables[..] {
            sentences.push(study_of(data));
        }
        sentences.extend(methods::sentences(&sections));
        let between_raters = sections.iter().filter_map(|section| section.get(Quantity::AgreementInter));
        let coefficients = distinct(between_raters.clone().map(|entry| coefficient_of(entry.row())));
        if !coefficients.is_empty() {
            sentences.push(format!("Inter-rater reliability was estimated by {}.", joined(coefficients)));
        }
        if sections.len() == 1 {
            sentences.extend(
                between_raters
                    .map(|entry| format!("It was {}.", entry.named(&self.settings.interval_name()))),
            );
        }
        sentences.extend(methods::intra_rater_agreement(&sections));
        let reading = &self.input.reading;
        if let Some(column) = &reading.cluster_column
            && *column != reading.unit_columns.join(", ")
            && !(reading.unit_columns.is_empty() && column == "unit")
        {
            sentences.push(format!("The intervals treat clusters of units ({column}) as sampled."));
        }
        sentences.push(format!("All was computed with coincide {}.", self.version));
        document.heading(1, "Methods paragraph");
        document.paragraph(sentences.join(" "));
        document.heading(1, "References");
        document.list(references.iter().map(ToString::to_string));
    }
}

fn show(
    document: &mut Document,
    section: Section<'_>,
    variable: &VariableMeasures,
    depth: u8,
    explains: bool,
) {
    if let Some(answer) = answer(section) {
        document.lead(answer);
    }
    section.reliability(document, explains);
    section.agreement(document);
    if !variable.findings.is_empty() {
        document.heading(depth, "Findings");
        document.list(variable.findings.iter().map(|finding| finding.text.clone()));
    }
    if section.has(Quantity::VarianceUnit) {
        document.heading(depth, "Variance components");
        section.variances(document);
        document.heading(depth, "Means of several scores");
        section::means(document, section.rows);
    }
    if section.has(Quantity::Repeatability) {
        document.heading(depth, "Each rater's repeats");
        section.raters(document, explains);
    }
    if section.has(Quantity::Bias) {
        document.heading(depth, "Limits of agreement");
        section.pairs(document, explains);
        for differences in &variable.differences {
            plot::bland_altman(document, differences, section.options);
        }
    }
    let notes = notes(section);
    if !notes.is_empty() {
        document.heading(depth, "Notes");
        document.list(notes);
    }
}

/// States the intraclass correlations, or else the agreement.
fn answer(section: Section<'_>) -> Option<String> {
    let interval = section.options.interval_name();
    let clauses = |quantities: [Quantity; 2]| {
        let clause =
            |quantity| Some(format!("the {} is {}", name(quantity), section.get(quantity)?.named(&interval)));
        Some(quantities.into_iter().filter_map(clause).collect::<Vec<_>>())
            .filter(|clauses| !clauses.is_empty())
    };
    let clauses = clauses([Quantity::IccInter, Quantity::IccIntra])
        .or_else(|| clauses([Quantity::AgreementInter, Quantity::AgreementIntra]))?;
    Some(capitalised(&clauses.join(", and ")) + ".")
}

fn notes(section: Section<'_>) -> Vec<String> {
    let mut notes = section.notes(Extent::Whole);
    if section.data.raters.is_none() {
        notes.push(
            "The data do not say who gave which rating, so there is no intra-rater reliability.".into(),
        );
    } else if !section.has(Quantity::IccIntra) && !section.has(Quantity::AgreementIntra) {
        notes.push(
            "No rater rated a unit twice, so there is no intra-rater reliability. If some columns or rows are a \
            rater's repeats, read them as occasions."
                .into(),
        );
    }
    if section.data.level.is_none() && section.rows.iter().any(|row| row.coefficient.is_some()) {
        notes.push(
            "No level was given. An ICC or an SEM means something only if the numbers are scores, and not codes or \
            ranks."
                .into(),
        );
    }
    notes
}
