//! The methods paragraph, and the references.

use std::collections::BTreeSet;

use coincide_analysis::estimate::Estimate;
use coincide_analysis::{CoefficientName, Family, Variant};
use coincide_inference::{Method, RaterSampling};
use coincide_render::Document;

use super::Report;
use super::chapter::Chapter;
use crate::estimate::cells;
use crate::input::study_of;
use crate::measure::methods as measured;
use crate::measure::section::Section;
use crate::words::coefficients::{Entry, entry};
use crate::words::references::{LANDIS, THRESHOLDS};
use crate::words::{self, count, distinct, joined};

/// Up to this many results are written out in the paragraph.
const RESULTS: usize = 4;

pub(super) fn show(document: &mut Document, report: &Report) {
    let answers: Vec<&Estimate> =
        report.chapters.iter().flat_map(Chapter::answers).filter(|row| row.estimate.is_some()).collect();
    let sections = report.variables().map(|(data, chapter)| Section {
        rows: &chapter.measurements,
        data,
        options: &report.settings,
    });
    let mut sections: Vec<Section<'_>> = sections.collect();
    let mut references: BTreeSet<_> = sections.iter().copied().flat_map(measured::references).collect();
    let mut sentences = measured::sentences(&sections);
    // Where the occasions stand in for raters, the answer has said it.
    sections.retain(|section| !section.data.raters_are_occasions);
    sentences.extend(measured::intra_rater_agreement(&sections));
    if !answers.is_empty() {
        sentences.insert(0, paragraph(report, &answers));
    }
    if !sentences.is_empty() {
        document.heading(1, "Methods paragraph");
        document.paragraph(sentences.join(" "));
    }
    if report.chapters.iter().any(|chapter| chapter.verdict().is_some()) {
        references.insert(THRESHOLDS);
    }
    for row in report.chapters.iter().flat_map(Chapter::distinct_rows).filter(|row| row.estimate.is_some()) {
        references.insert(entry(row.coefficient).source);
        if row.coefficient.family() == Family::Kappa && row.coefficient.has_thresholds() {
            references.insert(LANDIS);
        }
    }
    if !references.is_empty() {
        document.heading(1, "References");
        document.list(references.iter().map(ToString::to_string));
    }
}

fn paragraph(report: &Report, answers: &[&Estimate]) -> String {
    let mut sentences = Vec::new();
    if let [data] = &report.input.variables[..] {
        sentences.push(study_of(data));
    }
    let cite = |Entry { title, source, .. }| format!("{title} {}", source.cited());
    let cited = joined(distinct(answers.iter().map(|row| row.coefficient)).into_iter().map(entry).map(cite));
    sentences.push(format!(
        "{} was estimated by {cited}, computed with coincide {}.",
        subject(report),
        report.version
    ));
    if answers.iter().any(|row| row.coefficient == CoefficientName::Alpha && row.left_out > 0) {
        sentences.push("Units with a single rating were left out; nothing was imputed.".into());
    }
    if answers.len() <= RESULTS {
        sentences.push(format!("It was {}.", joined(answers.iter().map(|row| result(report, row)))));
    }
    sentences.extend(intervals(report, answers));
    if report.chapters.iter().any(|chapter| chapter.verdict().is_some()) {
        sentences
            .push("They were read against the thresholds of 0.667 and 0.800 (Krippendorff, 2004).".into());
    }
    if let [Chapter { headline: Some(headline), .. }] = &report.chapters[..] {
        sentences.extend(
            headline
                .counterparts
                .iter()
                .filter_map(|counterpart| for_other_raters(report, &counterpart.estimate)),
        );
    }
    sentences.join(" ")
}

/// Says which reliability the coefficients estimate.
fn subject(report: &Report) -> &'static str {
    let variables = &report.input.variables;
    match variables.iter().filter(|data| data.raters_are_occasions).count() {
        0 if variables.iter().any(|data| data.occasions.is_some()) => {
            "Inter-rater reliability within an occasion"
        }
        0 => "Inter-rater reliability",
        all if all == variables.len() => "Intra-rater reliability, between occasions,",
        _ => "Inter-rater reliability, or intra-rater reliability where no unit had two raters,",
    }
}

fn for_other_raters(report: &Report, row: &Estimate) -> Option<String> {
    (row.rater_sampling == Some(RaterSampling::Random)).then(|| {
        format!(
            "With the {} also taken as sampled, {} was {}.",
            compared(report),
            entry(row.coefficient).title,
            result(report, row)
        )
    })
}

fn compared(report: &Report) -> &'static str {
    if report.input.variables.iter().all(|data| data.raters_are_occasions) { "occasions" } else { "raters" }
}

fn result(report: &Report, row: &Estimate) -> String {
    let mut details = Vec::new();
    if let Some(variant) = row.variant
        && row.coefficient.family() != Family::Scores
    {
        details.push(variant.to_string());
    } else if row.variant == Some(Variant::Reml) {
        details.push("by REML, from every rating".into());
    }
    if row.upper.is_some() {
        details.push(format!("{} {}", report.settings.interval_name(), cells::limits(row)));
    }
    let has_occasions = report.input.variables.iter().any(|data| data.occasions.is_some());
    details.push(count(row.units, if has_occasions { "unit-occasion" } else { "unit" }));
    let place = report.input.cell(&row.variable, row.group.as_deref());
    let place = if place.is_empty() { place } else { format!(" for {place}") };
    format!("{}{place} ({})", cells::value(row), details.join("; "))
}

fn intervals(report: &Report, answers: &[&Estimate]) -> Option<String> {
    let options = &report.settings;
    let methods = distinct(answers.iter().filter(|row| row.upper.is_some()).filter_map(|row| row.interval));
    if methods.is_empty() {
        return None;
    }
    let describe = |method| {
        match method {
        Method::SmoothedJackknife => {
            "the smoothed jackknife, an unpublished method described in the coincide manual".into()
        }
        Method::F => "the F distribution".into(),
Method::Student => "Student's t distribution".into(),
Method::Mover => "the method of variance estimates recovery, with the unpublished allowances for non-normal scores that the coincide manual describes".into(),
        other if answers.iter().any(|row| row.bootstrap.is_some()) => {
            format!(
                "the {} ({}, seed {})",
                words::method(other),
                count(options.replicates as u64, "replicate"),
                options.seed
            )
        }
        other => format!("the {} method", words::method(other)),
    }
    };
    let mut sampled = match &report.input.reading.cluster_column {
        Some(column) => format!("clusters of units ({column})"),
        None => "units".into(),
    };
    if answers.iter().any(|row| row.rater_sampling == Some(RaterSampling::Random)) {
        sampled += &format!(" and {} as sampled", compared(report));
    } else if answers.iter().any(|row| row.rater_sampling.is_some() && row.raters.is_some()) {
        sampled += &format!(" as sampled and the {} as fixed", compared(report));
    } else {
        sampled += " as sampled";
    }
    let methods = joined(methods.into_iter().map(describe));
    Some(format!("Confidence intervals treat {sampled}, and come from {methods}."))
}
