//! One variable's measurements, as `measure` and a report both show them.

use coincide_analysis::Choice;
use coincide_analysis::description::Description;
use coincide_analysis::measure::{Compared, Contrast, Measurement, Quantity};
use coincide_render::Document;

use super::cells::{Entry, entries};
use crate::options::Options;
use crate::words::coefficients::label;
use crate::words::{self, distinct, grouped, percent};

/// The most pairs in a document's table.
pub(super) const PAIRS: usize = 45;

const RELIABILITY: [Quantity; 6] = [
    Quantity::IccInter,
    Quantity::SemInter,
    Quantity::MdcInter,
    Quantity::IccIntra,
    Quantity::SemIntra,
    Quantity::MdcIntra,
];
const VARIANCES: [Quantity; 4] = [
    Quantity::VarianceUnit,
    Quantity::VarianceRater,
    Quantity::VarianceInteraction,
    Quantity::VarianceResidual,
];

#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    pub rows: &'a [Measurement],
    pub data: &'a Description,
    pub options: &'a Options,
}

/// Names a quantity as a sentence would.
pub(crate) fn name(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::IccInter => "inter-rater ICC",
        Quantity::IccIntra => "intra-rater ICC",
        Quantity::SemInter => "inter-rater SEM",
        Quantity::SemIntra => "intra-rater SEM",
        Quantity::MdcInter => "inter-rater MDC",
        Quantity::MdcIntra => "intra-rater MDC",
        Quantity::VarianceUnit => "units",
        Quantity::VarianceRater => "raters",
        Quantity::VarianceInteraction => "interaction",
        Quantity::VarianceResidual => "residual",
        Quantity::IccMean | Quantity::SemMean => "means",
        Quantity::Cv | Quantity::CvLog => "coefficient of variation",
        Quantity::LoaLower | Quantity::LoaUpper => "limits of agreement",
        Quantity::AgreementInter => "inter-rater agreement",
        Quantity::AgreementIntra => "intra-rater agreement",
        other => other.into(),
    }
}

pub(crate) fn coefficient_of(row: &Measurement) -> String {
    row.coefficient.map(|name| label(Choice { name, variant: row.variant })).unwrap_or_default()
}

impl<'a> Section<'a> {
    pub fn each(self, quantity: Quantity) -> impl Iterator<Item = Entry<'a>> + Clone {
        entries(self.rows, quantity)
    }

    /// Returns a quantity's entry for all raters together, if it has a value.
    pub fn get(self, quantity: Quantity) -> Option<Entry<'a>> {
        self.each(quantity).find(|entry| entry.row().rater.is_none() && entry.row().estimate.is_some())
    }

    pub fn has(self, quantity: Quantity) -> bool {
        self.each(quantity).next().is_some()
    }

    /// Adds the ICCs, and the errors in the scores' own units with their meaning.
    pub fn reliability(self, document: &mut Document, explains: bool) {
        let row = |entry: Entry<'_>| {
            [words::capitalised(name(entry.row().quantity)), entry.value(), entry.limits()]
        };
        let listed = RELIABILITY.into_iter().flat_map(|quantity| self.each(quantity));
        document.table(&["Quantity", ">Estimate", &self.options.interval_heading()], listed.map(row));
        if !explains {
            return;
        }
        let by_rater = |same: Quantity, other: Quantity, [if_same, if_other]: [&str; 2]| {
            let clause = |quantity, condition| Some(format!("{} {condition}", self.get(quantity)?.value()));
            let clauses: Vec<String> =
                clause(same, if_same).into_iter().chain(clause(other, if_other)).collect();
            (!clauses.is_empty()).then(|| clauses.join(", and "))
        };
        let errors = by_rater(
            Quantity::SemIntra,
            Quantity::SemInter,
            ["of what the same rater would find on average", "of what all raters would find on average"],
        );
        let changes = by_rater(
            Quantity::MdcIntra,
            Quantity::MdcInter,
            ["if the same rater measures both times", "if two different raters do the measuring"],
        );
        let Some((errors, changes)) = errors.zip(changes) else { return };
        document.list([
            format!(
                "The standard error of measurement (SEM) is the typical error for one patient or other unit: about two \
                scores in three lie within {errors}."
            ),
            format!(
                "The minimal detectable change (MDC) is how far two scores of one patient must lie apart to show a real \
                change, as error alone exceeds it only one time in twenty: {changes}."
            ),
        ]);
    }

    pub fn variances(self, document: &mut Document) {
        let listed = || VARIANCES.into_iter().flat_map(|quantity| self.each(quantity));
        let total: f64 = listed().filter_map(|entry| entry.row().estimate).sum();
        let row = |entry: Entry<'_>| {
            let share = entry.row().estimate.map(|variance| percent(variance / total)).unwrap_or_default();
            [words::capitalised(name(entry.row().quantity)), entry.value(), entry.limits(), share]
        };
        document.table(
            &["Variance of", ">Estimate", &self.options.interval_heading(), ">Share"],
            listed().map(row),
        );
    }

    pub fn raters(self, document: &mut Document, explains: bool) {
        let mut of_logarithms = self.each(Quantity::CvLog).map(Entry::in_brackets);
        let row = |(repeatability, variation): (Entry<'_>, Entry<'_>)| {
            let row = repeatability.row();
            let rater = row.rater.clone().unwrap_or_default();
            let proportional = of_logarithms.next().unwrap_or_default();
            [rater, grouped(row.units), repeatability.in_brackets(), variation.in_brackets(), proportional]
        };
        let listed = self.each(Quantity::Repeatability).zip(self.each(Quantity::Cv));
        document.table(&["Rater", ">Units", ">Repeatability", ">CV", ">CV from logarithms"], listed.map(row));
        if explains && self.has(Quantity::Repeatability) {
            let proportional = if self.has(Quantity::CvLog) {
                " If the error grows with the score, that is too large, and the one from logarithms holds."
            } else {
                ""
            };
            document.paragraph(format!(
                "Two scores from one rater differ by less than the repeatability 95% of the time. The coefficient of \
                variation (CV) is their standard deviation over the mean score, for amounts from a true zero.{proportional}"
            ));
        }
    }

    pub fn pairs(self, document: &mut Document, explains: bool) {
        let Some(first) = self.each(Quantity::Bias).next() else { return };
        let are_ratios = first.row().contrast == Some(Contrast::Ratio);
        // The intervals stand under the values, as they would not fit beside them.
        let rows = |((bias, lower), upper): ((Entry<'_>, Entry<'_>), Entry<'_>)| {
            let row = bias.row();
            let names = [&row.rater, &row.other].map(|name| name.as_deref().unwrap_or_default());
            let pair = names.join(if are_ratios { " over " } else { " minus " });
            let mut rows = vec![[pair, grouped(row.units), bias.value(), lower.value(), upper.value()]];
            if row.interval.is_some() {
                rows.push([
                    self.options.interval_name(),
                    String::new(),
                    bias.limits(),
                    lower.limits(),
                    upper.limits(),
                ]);
            }
            rows
        };
        let listed =
            self.each(Quantity::Bias).zip(self.each(Quantity::LoaLower)).zip(self.each(Quantity::LoaUpper));
        let compared = if first.row().between == Some(Compared::Occasions) { "Occasions" } else { "Raters" };
        document.table(
            &[compared, ">Units", ">Bias", ">Lower limit", ">Upper limit"],
            listed.take(PAIRS).flat_map(rows),
        );
        if explains {
            let contrasts = if are_ratios { "ratios" } else { "differences" };
            document.paragraph(format!(
                "The limits of agreement hold 95% of the {contrasts} between two single scores of a unit."
            ));
        }
    }

    pub fn agreement(self, document: &mut Document) {
        let has_several = self.data.raters > Some(1);
        let row = |entry: Entry<'_>| {
            let row = entry.row();
            let whose = match (&row.rater, row.quantity) {
                (Some(rater), _) => format!("Intra-rater: {rater}"),
                (None, Quantity::AgreementInter) => "Inter-rater".into(),
                (None, _) if has_several && !self.data.raters_are_occasions => {
                    "Intra-rater: all raters".into()
                }
                (None, _) => "Intra-rater".into(),
            };
            [whose, coefficient_of(row), entry.value(), entry.limits(), grouped(row.units)]
        };
        let listed = self.each(Quantity::AgreementInter).chain(self.each(Quantity::AgreementIntra));
        let interval = self.options.interval_heading();
        document.table(&["Agreement", "Coefficient", ">Estimate", &interval, ">Units"], listed.map(row));
    }
}

/// Adds a table of the means' reliabilities and errors.
pub(crate) fn means(document: &mut Document, rows: &[Measurement]) {
    let sizes = |size: fn(&Measurement) -> Option<u64>| distinct(rows.iter().filter_map(size));
    let has_raters = sizes(|row| row.raters) != [1];
    let has_repeats = sizes(|row| row.repeats) != [1];
    let row = |(reliability, error): (Entry<'_>, Entry<'_>)| {
        let size = |is_shown: bool, size: Option<u64>| {
            if is_shown { size.map(grouped).unwrap_or_default() } else { String::new() }
        };
        let row = reliability.row();
        [
            size(has_raters, row.raters),
            size(has_repeats, row.repeats),
            reliability.in_brackets(),
            error.in_brackets(),
        ]
    };
    let listed = entries(rows, Quantity::IccMean).zip(entries(rows, Quantity::SemMean));
    document.table(&[">Raters", ">Repeats", ">ICC of the mean", ">SEM of the mean"], listed.map(row));
}
