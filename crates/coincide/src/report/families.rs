//! A report's sections on the coefficients, family by family.

use coincide_analysis::estimate::Estimate;
use coincide_analysis::{CoefficientName, Family};

use super::basis::Basis;
use super::chapter::Chapter;
use super::page::Page;
use crate::estimate::cells;
use crate::estimate::notes::{caveats, conventions, not_applicable, resamplings};
use crate::words::coefficients::{counts_by, entry, group_title, label, landis_koch};
use crate::words::{self, amount, distinct, fixed, gathered, joined, optional, percent};

/// Where two kappas differ by this much, the choice of a model of chance matters.
const TELLING_DIFFERENCE: f64 = 0.1;

fn assumes(row: &Estimate) -> String {
    entry(row.coefficient).assumes.into()
}

pub(super) fn show(page: &mut Page<'_>) {
    let chapter = page.chapter;
    let of = |family| {
        let rows = chapter.distinct_rows();
        rows.filter(|row| row.coefficient.family() == family && row.estimate.is_some()).collect::<Vec<_>>()
    };
    let mut corrected = [of(Family::Alpha), of(Family::Kappa)].concat();
    corrected.retain(|row| row.parts.chance_agreement.is_some());
    if !of(Family::Raw).is_empty() || corrected.iter().any(|row| row.coefficient.family() == Family::Kappa) {
        page.heading("Raw agreement against chance");
        raw_agreement(page, &of(Family::Raw));
        chance(page, &corrected);
    }
    kappas(page, &of(Family::Kappa));
    alphas(page, &of(Family::Alpha));
    rankings(page, &of(Family::Ranks));
    scores(page, &of(Family::Scores));
    notes(page);
}

fn notes(page: &mut Page<'_>) {
    let chapter = page.chapter;
    let answers = chapter.answers();
    let is_answer = |row: &&Estimate| answers.iter().any(|answer| answer.choice() == row.choice());
    let mut notes = not_applicable(chapter.skipped.iter());
    notes.extend(caveats(chapter.estimates.iter()));
    notes.extend(resamplings(chapter.estimates.iter().filter(is_answer)));
    if page.explains {
        let repeats = chapter.estimates.iter().filter(|row| row.repeats_one_of(&chapter.estimates));
        let twins = distinct(repeats.map(|row| entry(row.coefficient).title.to_owned()));
        if !twins.is_empty() {
            notes.push(format!("Not shown, as equal here to a coefficient above: {}.", joined(twins)));
        }
        if page.options.ci.len() == 1 {
            notes.extend(methods(chapter));
        }
        notes.extend(conventions(chapter.estimates.iter(), page.options));
    }
    if !notes.is_empty() {
        page.heading("Notes on the coefficients");
        page.document.list(notes);
    }
}

/// Names the interval method of each coefficient.
fn methods(chapter: &Chapter) -> Option<String> {
    let with_limits = chapter.distinct_rows().filter(|row| row.interval_undefined.is_none());
    let groups = gathered(with_limits.filter_map(|row| Some((row.interval?, group_title(row.coefficient)))));
    let ((usual, _), others) = groups.split_first()?;
    let others: Vec<_> = others
        .iter()
        .map(|(method, names)| format!("{} for {}", words::method(*method), joined(names.clone())))
        .collect();
    let but = if others.is_empty() { "" } else { "; but " };
    Some(format!("Intervals: {}{but}{}.", words::method(*usual), joined(others)))
}

/// Adds a table of estimates and intervals, with further columns.
fn table<const N: usize>(
    page: &mut Page<'_>,
    rows: &[&Estimate],
    more: [&str; N],
    further: impl Fn(&Estimate) -> [String; N],
) {
    let interval = page.options.interval_heading();
    let has_methods = page.options.ci.len() > 1;
    let data = page.data;
    let has_left_out = rows.iter().any(|row| Basis::of(row, data).is_partial());
    let row = |&row: &&Estimate| {
        let method = if has_methods { cells::method(row) } else { String::new() };
        let units = if has_left_out { Basis::of(row, data).to_string() } else { String::new() };
        [&[label(row.choice()), cells::value(row), cells::limits(row), method, units][..], &further(row)]
            .concat()
    };
    page.document.table(
        &[&["Coefficient", ">Estimate", &interval, "Method", ">Units"][..], &more].concat(),
        rows.iter().map(row),
    );
}

/// Keeps the first row of each coefficient.
fn once<'a>(rows: &[&'a Estimate]) -> Vec<&'a Estimate> {
    let mut rows = rows.to_vec();
    rows.dedup_by(|a, b| a.coefficient == b.coefficient);
    rows
}

fn raw_agreement(page: &mut Page<'_>, rows: &[&Estimate]) {
    let data = page.data;
    let share = |row: &Estimate| {
        let share = row.estimate.map(percent).unwrap_or_default();
        let limits = words::limits(row.lower, row.upper, percent);
        let limits = if limits.is_empty() { limits } else { format!(" ({limits})") };
        let basis = Basis::of(row, data);
        let units = if basis.is_partial() { format!(", on {basis} units") } else { String::new() };
        format!("{} is {share}{limits}{units}: {}.", label(row.choice()), assumes(row))
    };
    page.document.list(once(rows).into_iter().map(share));
}

fn chance(page: &mut Page<'_>, corrected: &[&Estimate]) {
    let mut rows = once(corrected);
    if rows.is_empty() {
        return;
    }
    page.explain(
        "Some agreement comes by chance. Each coefficient below is (observed - chance) / (1 - chance); they \
        differ in what they take chance to be. Under weights or a metric, near misses count as partial \
        agreement.",
    );
    let chance = |row: &Estimate| optional(row.parts.chance_agreement);
    let row = |&row: &&Estimate| {
        [
            label(row.choice()),
            optional(row.parts.observed_agreement),
            chance(row),
            cells::value(row),
            assumes(row),
        ]
    };
    page.document
        .table(&["Coefficient", ">Observed", ">Chance", ">Estimate", "Chance is"], rows.iter().map(row));

    let value = |row: &Estimate| row.estimate.unwrap_or(0.0);
    rows.retain(|row| row.coefficient.family() == Family::Kappa);
    rows.sort_by(|a, b| value(a).total_cmp(&value(b)));
    if let [low, .., high] = rows[..]
        && value(high) - value(low) >= TELLING_DIFFERENCE
    {
        page.document.paragraph(format!(
            "Here the choice matters. {} puts chance at {} and so gives {}, while {} puts it at {} and gives \
            {}.",
            label(low.choice()),
            chance(low),
            cells::value(low),
            label(high.choice()),
            chance(high),
            cells::value(high),
        ));
    }
}

fn kappas(page: &mut Page<'_>, rows: &[&Estimate]) {
    let Some(first) = rows.first() else { return };
    page.heading("The kappa family");
    let mut rows = rows.to_vec();
    // With a level, one coefficient is enough to show what other weights would do.
    if page.data.level.is_some() && page.options.coefficient.is_empty() {
        rows.retain(|row| row.coefficient == first.coefficient || !page.chapter.is_secondary(row));
    }
    table(page, &rows, ["Landis and Koch", "Test of chance"], |row| {
        let band = if row.coefficient.has_thresholds() { row.estimate.map(landis_koch) } else { None };
        [band.unwrap_or_default().into(), cells::test(row)]
    });
    page.explain(
        "The labels of Landis and Koch are a convention for the estimate of a kappa. A test shows only that agreement \
        is above chance.",
    );
}

fn alphas(page: &mut Page<'_>, rows: &[&Estimate]) {
    if rows.is_empty() {
        return;
    }
    page.heading("Alpha at each level");
    table(page, rows, ["A disagreement counts by"], |row| {
        [row.variant.map(counts_by).unwrap_or_default().into()]
    });
}

fn rankings(page: &mut Page<'_>, rows: &[&Estimate]) {
    let Some(first) = rows.first() else { return };
    page.heading("Rankings");
    table(page, rows, ["Test of chance"], |row| [cells::test(row)]);
    let spearman =
        first.parts.mean_spearman.map(|r| format!(" The mean Spearman correlation is {}.", fixed(r)));
    let meaning = if page.explains {
        "W asks only whether the raters order the units alike. It is not corrected for chance."
    } else {
        ""
    };
    page.document.paragraph(format!("{meaning}{}", spearman.unwrap_or_default()).trim_start());
}

fn scores(page: &mut Page<'_>, rows: &[&Estimate]) {
    if rows.is_empty() {
        return;
    }
    page.heading("Intraclass correlations");
    page.explain(
        "An ICC is the share of the variance that lies between units. A one-way model gives each unit its \
        own raters, a two-way model the same ones. Agreement counts a rater's offset as error, and \
        consistency does not. An average form is for the mean of a unit's ratings.",
    );
    let classic = &page.chapter.classic;
    let classic_limits =
        |row: &Estimate| classic.iter().find(|other| other.choice() == row.choice()).map(cells::limits);
    table(page, rows, [">Classic", "Model, definition, unit"], |row| {
        [classic_limits(row).unwrap_or_default(), assumes(row)]
    });
    if !classic.is_empty() {
        page.explain("The classic interval is the textbook's, which other programs print. It is too narrow unless the scores are normal, and for agreement unless the raters are many.");
    }
    let components = |model: &str, forms: &[CoefficientName]| {
        let row = rows.iter().find(|row| forms.contains(&row.coefficient))?;
        let size = |variance: Option<f64>| variance.map(amount).unwrap_or_default();
        let parts = row.parts;
        Some([
            model.into(),
            size(parts.unit_variance),
            size(parts.rater_variance),
            size(parts.residual_variance),
            cells::test(row),
        ])
    };
    let one_way = components("One-way", &[CoefficientName::Icc1]);
    let two_way = components("Two-way", &[CoefficientName::Icc2, CoefficientName::Icc3]);
    let header = ["Variance", ">Units", ">Raters", ">Residual", "Test of ICC = 0"];
    page.document.table(&header, one_way.into_iter().chain(two_way));
    if let Some(k) = rows.iter().find_map(|row| row.parts.scores_averaged) {
        page.document.paragraph(format!("The average forms take k = {}.", amount(k)));
    }
}
