//! One chapter as it is being written: the answer, the data, the findings, and what to fix.

use coincide_analysis::DiagnoseTable;
use coincide_analysis::description::Description;
use coincide_analysis::estimate::Estimate;
use coincide_analysis::headline::{Counterpart, Verdict};
use coincide_analysis::measure::{Extent, Quantity};
use coincide_inference::RaterSampling;
use coincide_render::Document;

use super::basis::Basis;
use super::chapter::Chapter;
use super::figures;
use super::headline::{Headline, judgement};
use crate::alpha::matrix::heat_map;
use crate::diagnose::sections::Sections;
use crate::estimate::notes::{UNSEEN_ERRORS, is_set_by_unseen_errors};
use crate::estimate::{cells, plots};
use crate::input::{UNNAMED_VARIABLE, design_of, place_of, scale_of};
use crate::measure::plot::bland_altman;
use crate::measure::section::{Section, means, name};
use crate::options::Options;
use crate::words::coefficients::{entry, label};
use crate::words::{self, count, joined, percent};

/// How many raters and units a report shows.
const ROWS: usize = 5;
/// How many categories and confusions.
const CATEGORY_ROWS: usize = 3;
/// Up to this many categories each have their share listed.
const LISTED_SHARES: u64 = 12;
/// Of more, this many do.
const MOST_USED: usize = 6;
/// An answer gives its units if it left out over one for every so many that it used.
const MUCH_LEFT_OUT: u64 = 10;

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

    pub fn answer(&mut self) {
        let chapter = self.chapter;
        match &chapter.headline {
            Some(headline) => self.headline(headline),
            None => self.every_level(),
        }
        self.intra_rater();
        let rows =
            chapter.distinct_rows().filter(|row| chapter.headline.is_none() || !chapter.is_secondary(row));
        plots::forest(self.document, rows, self.options);
        plots::histogram(self.document, chapter.answers().into_iter().chain(&chapter.estimates));
    }

    /// Says which kind of reliability the answer is, where the data have occasions.
    fn intra_rater(&mut self) {
        let section = Section { rows: &self.chapter.measurements, data: self.data, options: self.options };
        let within = section.get(Quantity::IccIntra).or(section.get(Quantity::AgreementIntra));
        if self.data.raters_are_occasions {
            self.document.paragraph(
                "This is intra-rater reliability: no unit has two raters, so the occasions stand in for the \
                raters in every coefficient.",
            );
        } else if let Some(within) = within {
            self.document.paragraph(format!(
                "This is inter-rater reliability, within an occasion. Between a rater's own occasions, the {} is {}.",
                name(within.row().quantity),
                within.named(&self.options.interval_name()),
            ));
        }
    }

    fn headline(&mut self, headline: &Headline) {
        let row = &headline.estimate;
        self.document.lead(self.statement(row, headline.verdict));
        if is_set_by_unseen_errors(row) {
            self.document.paragraph(format!("Why so wide: {UNSEEN_ERRORS}"));
        }
        for counterpart in &headline.counterparts {
            self.document.paragraph(self.counterpart(counterpart, row));
        }
        if row.estimate.is_some() {
            self.document.paragraph(format!("Why this coefficient: {}", headline.reason));
        }
    }

    fn statement(&self, row: &Estimate, verdict: Option<Verdict>) -> String {
        let name = label(row.choice());
        if let Some(why) = row.undefined {
            return format!("{name} is undefined: {}.", words::reason(why));
        }
        let mut statement = format!("{name} is {}", cells::value(row));
        if row.upper.is_some() {
            statement += &format!(" ({} {})", self.options.interval_name(), cells::limits(row));
        }
        let basis = Basis::of(row, self.data);
        if basis.rated - basis.used > basis.used / MUCH_LEFT_OUT {
            statement += &format!(", on {basis} units");
        }
        format!("{statement}. {}", judgement(row, verdict, self.data))
    }

    fn counterpart(
        &self,
        Counterpart { estimate: row, verdict, .. }: &Counterpart,
        headline: &Estimate,
    ) -> String {
        if row.choice() != headline.choice() {
            return self.statement(row, *verdict);
        }
        let raters = if row.rater_sampling == Some(RaterSampling::Random) { "a sample" } else { "fixed" };
        let judgement = if verdict.is_some() { judgement(row, *verdict, self.data) } else { String::new() };
        let interval = format!(
            "the {} of {} is {}",
            self.options.interval_name(),
            label(row.choice()),
            cells::limits(row)
        );
        format!("If the raters are {raters}, {interval}. {judgement}").trim_end().into()
    }

    fn every_level(&mut self) {
        let answers = self.chapter.answers();
        let name = answers.first().map(|row| entry(row.coefficient).title).unwrap_or_default();
        let value = |row: &Estimate| {
            format!("{} ({})", cells::value(row), row.variant.as_deref().unwrap_or_default())
        };
        let values = joined(answers.into_iter().map(value));
        self.document.lead(format!("{name} is {values}. There is no verdict without a level."));
        self.explain(
            "Numbers do not show what they mean. Give the level by the codebook, never by the highest \
            value: nominal for codes, ordinal for ranks or grades, interval for scores, ratio for amounts \
            from a true zero.",
        );
    }

    pub fn data(&mut self) {
        let data = self.data;
        self.heading("The data");
        let has_own_name = self.depth == 1 && data.variable != UNNAMED_VARIABLE;
        let name = if has_own_name { format!("{}: ", place_of(data)) } else { String::new() };
        self.document.list([format!("{name}{} {}", design_of(data), gaps(data)), shares(data)]);
        figures::category_use(self.document, &self.chapter.figures);
    }

    /// Adds the error of scores in their own units, or each rater's agreement with themself.
    pub fn measurements(&mut self) {
        let section = Section { rows: &self.chapter.measurements, data: self.data, options: self.options };
        let plots = &self.chapter.figures.differences;
        if section.has(Quantity::AgreementIntra) {
            self.heading("Inter- and intra-rater agreement");
            section.agreement(self.document);
        } else if section.rows.iter().any(|row| row.coefficient.is_none()) || !plots.is_empty() {
            self.heading("Measurement error");
            if self.data.occasions.is_some() {
                self.explain(
                    "This section takes each unit once, with a rater's occasions as repeats. Its ICC therefore counts \
                    any change between occasions as error, and can differ from those above.",
                );
            }
            section.reliability(self.document, self.explains);
            // Without repeats, the intraclass correlations have shown the variances.
            if section.has(Quantity::VarianceInteraction) {
                section.variances(self.document);
            }
            if section.has(Quantity::IccMean) {
                self.document.paragraph("A mean of several scores has less error:");
                means(self.document, section.rows);
            }
            section.raters(self.document, self.explains);
            section.pairs(self.document, self.explains);
        } else {
            return;
        }
        for differences in plots {
            bland_altman(self.document, differences, self.options);
        }
        self.document.list(section.notes(Extent::Section));
    }

    pub fn findings(&mut self) {
        if !self.chapter.findings.is_empty() {
            self.heading("Findings");
            self.document.list(self.chapter.findings.iter().map(|finding| finding.text.clone()));
        }
    }

    pub fn fixes(&mut self) {
        let diagnosis = &self.chapter.diagnosis;
        if diagnosis.alpha.is_none() || diagnosis.units.iter().all(|unit| unit.observed == 0.0) {
            return;
        }
        let sections = Sections { diagnosis, data: self.data, options: self.options };
        self.heading("What to fix");
        self.document.paragraph(sections.assumption().unwrap_or_default());
        sections.show(self.document, DiagnoseTable::Raters, ROWS);
        // With two categories, both tables only repeat alpha.
        if !self.data.has_at_most(2) {
            sections.show(self.document, DiagnoseTable::Categories, CATEGORY_ROWS);
            sections.show(self.document, DiagnoseTable::Confusions, CATEGORY_ROWS);
        }
        if let Some(coincidences) = &self.chapter.figures.coincidences {
            heat_map(self.document, coincidences);
        }
        sections.show(self.document, DiagnoseTable::Units, ROWS);
        self.explain("\"coincide diagnose\" gives these tables in full, and each pair of raters.");
    }
}

fn gaps(data: &Description) -> String {
    let when = if data.occasions.is_some() { " on an occasion" } else { "" };
    let sizes = match data.ratings_per_unit {
        (fewest, most) if fewest == most => format!("Every rated unit has {}{when}.", count(most, "rating")),
        (fewest, most) => format!("Rated units have {fewest} to {} each{when}.", count(most, "rating")),
    };
    let mut unpaired = Vec::new();
    if data.singleton_units > 0 {
        unpaired.push(format!("{} with one rating", count(data.singleton_units, "unit")));
    }
    if data.unrated_units > 0 {
        unpaired.push(format!("{} with no rating", count(data.unrated_units, "unit")));
    }
    let sizes = match data.occasions {
        Some(_) => sizes + " The coefficients and findings count a unit once for each occasion.",
        None => sizes,
    };
    if unpaired.is_empty() { sizes } else { format!("{sizes} Not pairable: {}.", joined(unpaired)) }
}

fn shares(data: &Description) -> String {
    let share = |(label, ratings): &(String, u64)| {
        format!("{label} ({})", percent(*ratings as f64 / data.ratings.max(1) as f64))
    };
    if data.categories.is_empty() {
        return scale_of(data);
    }
    if data.has_at_most(LISTED_SHARES) {
        return format!("Shares: {}.", joined(data.categories.iter().map(share)));
    }
    let mut categories: Vec<_> = data.categories.iter().collect();
    categories.sort_by_key(|(_, ratings)| std::cmp::Reverse(ratings));
    let most_used = joined(categories.into_iter().take(MOST_USED).map(share));
    format!("The most used of {}: {most_used}.", count(data.distinct_values.unwrap_or_default(), "category"))
}
