//! The order of a report, from the answer to what to fix.

use coincide_render::{Document, Sheet};

use super::{Chapter, Report, families, methods};
use crate::estimate::Estimate;
use crate::estimate::show::{caveats, conventions, forest, histogram, placed, sheet};
use crate::input::Description;
use crate::output::{cells, sole_table};
use crate::words::{self, count, grouped, joined, percent};
use crate::{Analysis, DiagnoseTable, Options, Result};

/// The most variables or groups that get a chapter of their own in a document.
const CHAPTERS: usize = 40;
/// How many rows of each diagnostic table a report shows.
const ROWS: usize = 5;

impl Analysis for Report {
    fn document(&self) -> Document {
        let mut document = Document::new(self.input.titled("Reliability report"));
        document.list([self.input.layout()].into_iter().chain(self.input.remarks()));
        let several = self.chapters.len() > 1;
        if several {
            self.summarise(&mut document);
        }
        for (index, (data, chapter)) in
            self.input.variables.iter().zip(&self.chapters).enumerate().take(CHAPTERS)
        {
            let mut page = Page {
                document: &mut document,
                data,
                chapter,
                options: &self.settings,
                depth: 1,
                explains: index == 0,
            };
            if several {
                page.document.heading(1, data.place());
                page.depth = 2;
            }
            page.answer();
            page.data();
            families::show(&mut page);
            page.findings();
            page.fixes();
        }
        if self.chapters.len() > CHAPTERS {
            document.paragraph(format!("The detail stops after {CHAPTERS} variables or groups. The CSV and JSON formats hold them all."));
        }
        methods::show(&mut document, self);
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table)?;
        let Sheet { columns, rows } = sheet(self.chapters.iter().flat_map(|chapter| &chapter.estimates));
        let answers = self.chapters.iter().flat_map(|chapter| {
            chapter.estimates.iter().map(|row| {
                let headline = chapter.headline.as_ref().filter(|headline| headline.estimate == *row);
                cells![
                    headline.is_some(),
                    headline.and_then(|headline| headline.verdict).map(|verdict| verdict.to_string())
                ]
            })
        });
        let rows = Box::new(rows.zip(answers).map(|(row, answer)| [row, answer].concat()));
        Ok(Sheet { columns: [columns, vec!["headline", "verdict"]].concat(), rows })
    }

    fn notes(&self) -> Vec<String> {
        let of_chapter = |(data, chapter): (&Description, &Chapter)| {
            let findings = chapter.findings.iter().map(|finding| finding.text.clone());
            let notes = caveats(chapter.estimates.iter()).into_iter().chain(findings).collect();
            (self.input.cell(&data.variable, data.group.as_deref()), notes)
        };
        let chapters = placed(self.input.variables.iter().zip(&self.chapters).map(of_chapter));
        [
            self.input.lines(),
            chapters,
            conventions(self.chapters.iter().flat_map(|c| &c.estimates), &self.settings),
        ]
        .concat()
    }
}

impl Report {
    fn summarise(&self, document: &mut Document) {
        let variables = self.input.variables.iter().zip(&self.chapters);
        let verdict = |chapter: &Chapter| chapter.headline.as_ref().and_then(|headline| headline.verdict);
        let tally = words::distinct(self.chapters.iter().map(verdict)).into_iter().map(|kind| {
            let number =
                grouped(self.chapters.iter().filter(|chapter| verdict(chapter) == kind).count() as u64);
            kind.map_or(format!("{number} without a verdict"), |kind| format!("{number} {kind}"))
        });
        let noun = if self.input.column() == "Group" { "group" } else { "variable" };
        document.lead(format!("Of {}: {}.", count(self.chapters.len() as u64, noun), joined(tally)));
        let rows = variables.clone().flat_map(|(data, chapter)| {
            let agreement = chapter.estimates.iter().find(|row| row.coefficient == "pairwise-agreement");
            // With two values, every level gives the same.
            let any_level = chapter.headline.is_none() && data.distinct_values <= 2;
            chapter.answers().into_iter().take(if any_level { 1 } else { usize::MAX }).map(move |row| {
                [
                    self.input.cell(&data.variable, data.group.as_deref()),
                    data.level.map_or(if any_level { "any" } else { "not given" }.into(), |level| {
                        level.to_string()
                    }),
                    grouped(row.units),
                    agreement.and_then(|row| row.estimate).map(percent).unwrap_or_default(),
                    row.brief(),
                    row.value(),
                    row.limits(),
                    verdict(chapter).map(|verdict| verdict.to_string()).unwrap_or_default(),
                ]
            })
        });
        let interval = format!(">{}", words::interval_name(&self.settings));
        document.table(
            &[
                self.input.column(),
                "Level",
                ">Units",
                ">Agreement",
                "Coefficient",
                ">Estimate",
                &interval,
                "Verdict",
            ],
            rows,
        );
        let point = |(data, chapter): (&Description, &Chapter)| {
            crate::estimate::show::point(
                self.input.cell(&data.variable, data.group.as_deref()),
                &chapter.headline.as_ref()?.estimate,
            )
        };
        let plot = coincide_render::Plot::Intervals {
            rows: variables.filter_map(point).take(CHAPTERS).collect(),
            bands: crate::estimate::show::bands(),
        };
        document
            .figure(plot, format!("The coefficient to report for each {noun}, over Krippendorff's bands."));
        document.paragraph(
            "Agreement is the share of pairs of ratings that are equal. A verdict rests on the whole interval: reliable \
            from 0.800, tentative from 0.667, unreliable below that, and undecided where it spans 0.667.",
        );
        if self.chapters.iter().any(|chapter| chapter.headline.is_none()) {
            document.paragraph(
                "Numbers need a level for a verdict. Give one level to all, or one to each in a codebook.",
            );
        }
    }
}

/// One chapter as it is being written.
pub(super) struct Page<'a> {
    pub document: &'a mut Document,
    pub data: &'a Description,
    pub chapter: &'a Chapter,
    pub options: &'a Options,
    pub depth: u8,
    /// Whether to explain the coefficients, which one chapter of a report does.
    pub explains: bool,
}

impl Page<'_> {
    pub fn heading(&mut self, text: &str) {
        self.document.heading(self.depth, text);
    }

    pub fn explain(&mut self, text: impl Into<String>) {
        if self.explains {
            self.document.paragraph(text);
        }
    }

    fn answer(&mut self) {
        let interval = words::interval_name(self.options);
        match &self.chapter.headline {
            Some(headline) => {
                let row = &headline.estimate;
                self.document.lead(match (row.undefined, row.upper) {
                    (Some(why), _) => format!("{} is undefined: {}.", row.label(), words::reason(why)),
                    (_, Some(_)) => format!(
                        "{} is {} ({interval} {}). {}",
                        row.label(),
                        row.value(),
                        row.limits(),
                        headline.judgement()
                    ),
                    _ => format!("{} is {}. {}", row.label(), row.value(), headline.judgement()),
                });
                if row.estimate.is_some() {
                    self.document.paragraph(format!("Why this coefficient: {}", headline.reason));
                }
            }
            None => {
                let answers = self.chapter.answers();
                let value = |row: &&Estimate| {
                    format!("{} ({})", row.value(), row.variant.as_deref().unwrap_or_default())
                };
                let name = answers
                    .first()
                    .map(|row| crate::catalogue::title(&row.coefficient, None))
                    .unwrap_or_default();
                self.document.lead(format!(
                    "{name} is {}. There is no verdict without a level.",
                    joined(answers.iter().map(value))
                ));
                self.explain(
                    "Numbers do not show what they mean. Give the level by the codebook, never by the highest value: nominal \
                    for codes, ordinal for ranks or grades, interval for scores, ratio for amounts from a true zero.",
                );
            }
        }
        let level =
            |row: &&Estimate| self.chapter.headline.is_none() || !families::is_secondary(row, self.chapter);
        let rows = self
            .chapter
            .estimates
            .iter()
            .filter(level)
            .filter(|row| !families::is_duplicate(row, self.chapter));
        forest(self.document, rows, self.options);
        histogram(self.document, self.chapter.answers().into_iter().chain(&self.chapter.estimates));
    }

    fn data(&mut self) {
        let data = self.data;
        self.heading("The data");
        let gaps = match data.ratings_per_unit {
            (fewest, most) if fewest == most => format!("Every rated unit has {}.", count(most, "rating")),
            (fewest, most) => format!("Rated units have {fewest} to {} each.", count(most, "rating")),
        };
        let unpaired = [(data.singleton_units, "one rating"), (data.unrated_units, "no rating")];
        let unpaired = joined(
            unpaired
                .into_iter()
                .filter(|kind| kind.0 > 0)
                .map(|(n, kind)| format!("{} with {kind}", count(n, "unit"))),
        );
        let unpaired = if unpaired.is_empty() { unpaired } else { format!(" Not pairable: {unpaired}.") };
        let name = if self.depth == 1 && data.variable != "rating" {
            format!("{}: ", data.place())
        } else {
            String::new()
        };
        let share = |(label, ratings): &(String, u64)| {
            format!("{label} ({})", percent(*ratings as f64 / data.ratings.max(1) as f64))
        };
        let mut categories: Vec<_> = data.categories.iter().collect();
        let shares = match data.distinct_values {
            _ if categories.is_empty() => data.scale(),
            ..=12 => format!("Shares: {}.", joined(categories.into_iter().map(share))),
            all => {
                categories.sort_by_key(|category| std::cmp::Reverse(category.1));
                format!(
                    "The most used of {}: {}.",
                    count(all, "category"),
                    joined(categories.into_iter().take(6).map(share))
                )
            }
        };
        self.document.list([format!("{name}{} {gaps}{unpaired}", data.design()), shares]);
        self.chapter.figures.show_use(self.document);
    }

    fn findings(&mut self) {
        if !self.chapter.findings.is_empty() {
            self.heading("Findings");
            self.document.list(self.chapter.findings.iter().map(|finding| finding.text.clone()));
        }
    }

    fn fixes(&mut self) {
        let diagnosis = &self.chapter.diagnosis;
        if diagnosis.alpha.is_none() || diagnosis.units.iter().all(|unit| unit.observed == 0.0) {
            return;
        }
        self.heading("What to fix");
        self.document.paragraph(diagnosis.assumption(self.data, self.options).unwrap_or_default());
        diagnosis.show(self.document, DiagnoseTable::Raters, self.data, self.options, ROWS);
        // With two categories, both tables only repeat alpha.
        if self.data.distinct_values > 2 {
            diagnosis.show(self.document, DiagnoseTable::Categories, self.data, self.options, 3);
            diagnosis.show(self.document, DiagnoseTable::Confusions, self.data, self.options, 3);
        }
        self.chapter.figures.coincidences.iter().for_each(|matrix| matrix.heat_map(self.document));
        diagnosis.show(self.document, DiagnoseTable::Units, self.data, self.options, ROWS);
        self.explain("\"coincide diagnose\" gives these tables in full, and each pair of raters.");
    }
}
