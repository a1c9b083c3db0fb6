//! What a methods paragraph says about measurement error.

use coincide_analysis::Ci;
use coincide_analysis::measure::{Compared, Contrast, Measurement, Quantity};

use super::cells::Entry;
use super::section::{Section, coefficient_of, name};
use crate::words::coefficients::entry;
use crate::words::references::{BLAND, ELIASZIW, Reference};
use crate::words::{distinct, joined};

/// Says how the sections were computed. The results of a sole section are written out.
pub(crate) fn sentences(sections: &[Section<'_>]) -> Vec<String> {
    let sole = if let &[section] = sections { Some(section) } else { None };
    let mut sentences = distinct(sections.iter().filter_map(|&section| model(section)));
    if !sentences.is_empty() {
        sentences.push(
            "The standard error of measurement (SEM) is the root of the error variance, and the minimal detectable \
            change (MDC) is 1.96 × √2 times the SEM."
                .into(),
        );
    }
    sentences.extend(sole.into_iter().flat_map(results));
    sentences.extend(distinct(sections.iter().filter_map(|&section| limits(section))));
    sentences.extend(intervals(sections));
    sentences
}

/// Says how the raters' agreement with themselves was computed, where it stands beside that between them.
pub(crate) fn intra_rater_agreement(sections: &[Section<'_>]) -> Vec<String> {
    let entries: Vec<Entry<'_>> =
        sections.iter().filter_map(|section| section.get(Quantity::AgreementIntra)).collect();
    if entries.is_empty() {
        return Vec::new();
    }
    let coefficients = joined(distinct(entries.iter().map(|entry| coefficient_of(entry.row()))));
    let mut sentences =
        vec![format!("Intra-rater reliability was estimated by {coefficients} between a rater's occasions.")];
    if let ([section], [entry]) = (sections, &entries[..]) {
        sentences.push(format!("It was {}.", entry.named(&section.options.interval_name())));
    }
    sentences
}

pub(crate) fn references(section: Section<'_>) -> Vec<Reference> {
    let defined = section.rows.iter().filter(|row| row.estimate.is_some());
    let source = |row: &Measurement| match row.quantity {
        Quantity::SemInter | Quantity::SemIntra => Some(ELIASZIW),
        Quantity::Bias | Quantity::Repeatability => Some(BLAND),
        _ => row.coefficient.map(|name| entry(name).source),
    };
    distinct(defined.filter_map(source))
}

fn model(section: Section<'_>) -> Option<String> {
    let has = |quantity| section.get(quantity).is_some();
    let subject = match (has(Quantity::SemInter), has(Quantity::SemIntra)) {
        (true, true) => "Inter- and intra-rater reliability and error were",
        (true, false) => "Inter-rater reliability and error were",
        (false, true) => "Intra-rater (test-retest) reliability and error were",
        (false, false) => return None,
    };
    let effects = match (section.has(Quantity::VarianceRater), section.has(Quantity::VarianceInteraction)) {
        (true, true) => "units, raters and their interaction",
        (true, false) => "units and raters",
        (false, true) => "units, and of raters within units",
        (false, false) => "units",
    };
    Some(format!(
        "{subject} derived from variance components {}, for absolute agreement of single scores, fitted by restricted \
        maximum likelihood with random effects of {effects}.",
        ELIASZIW.cited(),
    ))
}

fn results(section: Section<'_>) -> Vec<String> {
    let interval = section.options.interval_name();
    let sentence = |[icc, sem, mdc]: [Quantity; 3]| {
        Some(format!(
            "The {} was {}, with an SEM of {} and an MDC of {}.",
            name(icc),
            section.get(icc)?.named(&interval),
            section.get(sem)?.in_brackets(),
            section.get(mdc)?.in_brackets(),
        ))
    };
    let inter_rater = [Quantity::IccInter, Quantity::SemInter, Quantity::MdcInter];
    let intra_rater = [Quantity::IccIntra, Quantity::SemIntra, Quantity::MdcIntra];
    [inter_rater, intra_rater].into_iter().filter_map(sentence).collect()
}

fn limits(section: Section<'_>) -> Option<String> {
    let row = section.each(Quantity::Bias).next()?.row();
    let are_occasions = row.between == Some(Compared::Occasions);
    let allowing = !are_occasions && section.has(Quantity::Repeatability);
    Some(format!(
        "Bias and 95% limits of agreement were computed for pairs of {}{}{} {}.",
        if are_occasions { "occasions" } else { "raters" },
        if row.contrast == Some(Contrast::Ratio) { ", as ratios from the scores' logarithms" } else { "" },
        if allowing { ", allowing for repeats" } else { "" },
        BLAND.cited(),
    ))
}

fn intervals(sections: &[Section<'_>]) -> Option<String> {
    let mut rows = sections.iter().flat_map(|section| section.rows);
    rows.find(|row| row.coefficient.is_none() && row.limits().is_ok())?;
    let of_bias = if sections.iter().any(|section| section.has(Quantity::Bias)) {
        ", and for a bias from Student's t"
    } else {
        ""
    };
    let describe = |ci: &Ci| match ci {
        Ci::None => None,
        Ci::Classic => Some("F and chi-squared limits and their combination, which assume normal errors"),
        _ => Some(
            "the method of variance estimates recovery, with the unpublished allowances for non-normal errors that the \
            coincide manual describes",
        ),
    };
    let methods = distinct(sections.first()?.options.ci.iter().filter_map(describe)).join("; then from ");
    Some(format!("Their confidence intervals come from {methods}{of_bias}."))
}
