//! The order of a report, from the summary to the references.

use coincide_analysis::CoefficientName;
use coincide_analysis::description::Description;
use coincide_analysis::estimate::Estimate;
use coincide_render::{Document, Sheet};

use super::chapter::Chapter;
use super::headline::{Headline, scope};
use super::page::Page;
use super::{Report, families, methods};
use crate::error::Result;
use crate::estimate::notes::{caveats, conventions};
use crate::estimate::{cells, plots};
use crate::input::{DETAILED, place_of};
use crate::output::columns::{columns, sheet};
use crate::output::{Analysis, sole_table};
use crate::words::coefficients::brief;
use crate::words::{count, distinct, grouped, joined, percent, placed};

// The headline, beside the row that it is.
columns!(Option<&'a Headline>, |own| own {
    headline: own.is_some(),
    verdict: own.and_then(|own| own.verdict)
});

impl Analysis for Report {
    fn document(&self) -> Document {
        let mut document = Document::new(self.input.titled("Reliability report"));
        document.list([self.input.layout()].into_iter().chain(self.input.remarks()));
        let has_several = self.chapters.len() > 1;
        if has_several {
            self.summarise(&mut document);
        }
        for (index, (data, chapter)) in self.variables().enumerate().take(DETAILED) {
            if has_several {
                document.heading(1, place_of(data));
            }
            let depth = if has_several { 2 } else { 1 };
            let mut page = Page {
                document: &mut document,
                data,
                chapter,
                options: &self.settings,
                depth,
                explains: index == 0,
            };
            page.answer();
            page.data();
            families::show(&mut page);
            page.measurements();
            page.findings();
            page.fixes();
        }
        self.input.note_undetailed(&mut document);
        methods::show(&mut document, self);
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table)?;
        Ok(sheet(self.chapters.iter().flat_map(|chapter| {
            chapter
                .estimates
                .iter()
                .map(|row| (row, chapter.headline.as_ref().filter(|headline| headline.estimate == *row)))
        })))
    }

    fn notes(&self) -> Vec<String> {
        let of_chapter = |(data, chapter): (&Description, &Chapter)| {
            let mut notes = caveats(chapter.estimates.iter());
            notes.extend(chapter.findings.iter().map(|finding| finding.text.clone()));
            (self.input.cell_of(data), notes)
        };
        [
            self.input.lines(),
            placed(self.variables().map(of_chapter)),
            conventions(self.estimates(), &self.settings),
        ]
        .concat()
    }
}

impl Report {
    fn summarise(&self, document: &mut Document) {
        let noun = if self.input.has_one_variable() { "group" } else { "variable" };
        let verdicts = self.chapters.iter().map(Chapter::verdict);
        let tally = distinct(verdicts.clone()).into_iter().map(|verdict| {
            let number = grouped(verdicts.clone().filter(|&other| other == verdict).count() as u64);
            verdict.map_or(format!("{number} without a verdict"), |verdict| format!("{number} {verdict}"))
        });
        let judged = self.variables().filter(|(_, chapter)| chapter.verdict().is_some());
        let scopes =
            distinct(judged.filter_map(|(data, chapter)| scope(&chapter.headline.as_ref()?.estimate, data)));
        let whom = if let [scope] = scopes[..] { format!(", {scope}") } else { String::new() };
        document.lead(format!("Of {}{whom}: {}.", count(self.chapters.len() as u64, noun), joined(tally)));

        let interval = self.settings.interval_heading();
        let header = [
            self.input.column(),
            "Level",
            ">Units",
            ">Agreement",
            "Coefficient",
            ">Estimate",
            &interval,
            "Verdict",
        ];
        document
            .table(&header, self.variables().flat_map(|(data, chapter)| self.summary_rows(data, chapter)));
        let headlines = self.variables().filter_map(|(data, chapter)| {
            Some((self.input.cell_of(data), &chapter.headline.as_ref()?.estimate))
        });
        plots::intervals(
            document,
            headlines.take(DETAILED),
            &format!("The coefficient to report for each {noun}"),
        );
        document.paragraph(
            "Agreement is the share of pairs of ratings that are equal. A verdict rests on the whole \
            interval: reliable from 0.800, tentative from 0.667, unreliable below that, and undecided where \
            it spans 0.667.",
        );
        if self.chapters.iter().any(|chapter| chapter.headline.is_none()) {
            document.paragraph(
                "Numbers need a level for a verdict. Give one level to all, or one to each in a codebook.",
            );
        }
    }

    fn summary_rows(&self, data: &Description, chapter: &Chapter) -> Vec<Vec<String>> {
        let agreement =
            chapter.estimates.iter().find(|row| row.coefficient == CoefficientName::PairwiseAgreement);
        let mut answers = chapter.answers();
        let mut open_level = "not given";
        // With two values, every level gives the same.
        if chapter.headline.is_none() && data.has_at_most(2) {
            answers.truncate(1);
            open_level = "any";
        }
        let cells = |row: &Estimate| {
            vec![
                self.input.cell_of(data),
                data.level.map_or(open_level.into(), |level| level.to_string()),
                grouped(row.units),
                agreement.and_then(|row| row.estimate).map(percent).unwrap_or_default(),
                brief(row.choice()),
                cells::value(row),
                cells::limits(row),
                chapter.verdict().map(|verdict| verdict.to_string()).unwrap_or_default(),
            ]
        };
        answers.into_iter().map(cells).collect()
    }
}
