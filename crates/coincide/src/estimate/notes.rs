//! What a reader should know about some rows of estimates.

use coincide_analysis::estimate::Estimate;
use coincide_analysis::thresholds::{RELIABLE, TENTATIVE};
use coincide_analysis::{CoefficientName, Family, Variant};
use coincide_inference::{Method, RaterSampling};
use coincide_siblings::Measure;

use crate::options::Options;
use crate::skipped::Skipped;
use crate::words::coefficients::{group_title, label};
use crate::words::{self, count, distinct, gathered, grouped, joined, percent};

/// A coefficient that moves by this much would be reported otherwise.
const NOTICEABLE: f64 = 0.01;

pub(crate) const UNSEEN_ERRORS: &str = "the lower limit allows for rare gross errors, which so few units can fail \
    to show. More units raise it. The classic interval rests only on the errors seen.";

/// Says what the rows' bootstraps showed.
pub(crate) fn resamplings<'a>(rows: impl Iterator<Item = &'a Estimate>) -> Vec<String> {
    distinct(rows.filter_map(|row| {
        let drawn = row.bootstrap.as_ref()?;
        Some(format!(
            "{}{}: of {}, {} lie below {TENTATIVE} and {} below {RELIABLE:.3}; {} had no value.",
            label(row.choice()),
            if row.interval == Some(Method::Krippendorff) { ", pair bootstrap" } else { "" },
            count(drawn.replicates, "replicate"),
            percent(drawn.below_0_667?),
            percent(drawn.below_0_800?),
            grouped(drawn.undefined),
        ))
    }))
}

/// Says what one variable's rows lack or left out.
pub(crate) fn caveats<'a>(rows: impl Iterator<Item = &'a Estimate> + Clone) -> Vec<String> {
    // A coefficient is named without its variant if all its rows fared alike.
    let name = |row: &Estimate| {
        let title = group_title(row.coefficient);
        let mut namesakes = rows.clone().filter(|other| group_title(other.coefficient) == title);
        let is_alike = |other: &Estimate| {
            other.undefined == row.undefined && other.interval_undefined == row.interval_undefined
        };
        if namesakes.all(is_alike) { title } else { label(row.choice()) }
    };
    let mut notes = Vec::new();
    for (why, names) in gathered(rows.clone().filter_map(|row| Some((row.undefined?, name(row))))) {
        notes.push(format!("Undefined, as {}: {}.", words::reason(why), joined(names)));
    }
    for (why, names) in gathered(rows.clone().filter_map(|row| Some((row.interval_undefined?, name(row))))) {
        notes.push(format!("No interval, as {}: {}.", words::reason(why), joined(names)));
    }
    let incomplete = rows.clone().filter(|row| row.left_out > 0);
    for (units, names) in gathered(incomplete.map(|row| (row.left_out, group_title(row.coefficient)))) {
        notes.push(format!("{} left out {} with too few ratings.", joined(names), count(units, "unit")));
    }
    let allowing = distinct(
        rows.clone().filter(|row| is_set_by_unseen_errors(row)).map(|row| group_title(row.coefficient)),
    );
    if !allowing.is_empty() {
        notes.push(format!("{}: {UNSEEN_ERRORS}", joined(allowing)));
    }
    notes.extend(single_ratings(rows));
    notes
}

/// Tells whether a default interval's lower limit follows from the errors that the sample may lack, and not
/// from those that it shows.
pub(crate) fn is_set_by_unseen_errors(row: &Estimate) -> bool {
    /// The errors shown put the limit within about half as many standard errors.
    const FAR: f64 = 8.0;
    let (Some(estimate), Some(lower), Some(se)) = (row.estimate, row.lower, row.se) else { return false };
    let is_default =
        matches!(row.interval, Some(Method::SmoothedJackknife | Method::Mover | Method::WidenedZ));
    let is_of_units =
        row.rater_sampling == Some(RaterSampling::Fixed) && row.coefficient.family() != Family::Raw;
    is_default
        && is_of_units
        && estimate > RELIABLE
        && (FAR * se..1.0 + estimate).contains(&(estimate - lower))
}

/// Gives the kappas that the units with one rating move, as they are without those.
fn single_ratings<'a>(rows: impl Iterator<Item = &'a Estimate>) -> Option<String> {
    let if_moved = |row: &Estimate| {
        let without = row.parts.estimate_on_pairable_units?;
        let is_moved = (without - row.estimate?).abs() >= NOTICEABLE;
        is_moved.then(|| format!("{} is {}", label(row.choice()), words::fixed(without)))
    };
    let moved = distinct(rows.filter_map(if_moved));
    (!moved.is_empty()).then(|| {
        format!("Units with one rating count towards chance. On the pairable units alone, {}.", joined(moved))
    })
}

/// Explains the conventions that the rows follow.
pub(crate) fn conventions<'a>(
    rows: impl Iterator<Item = &'a Estimate> + Clone,
    options: &Options,
) -> Vec<String> {
    let any = |test: fn(&Estimate) -> bool| rows.clone().any(test);
    let mut notes = Vec::new();
    if any(|row| row.variant == Some(Variant::Reml) && row.coefficient.is_icc_of(Measure::Average)) {
        notes.push("With REML, k is the harmonic mean of the ratings per unit.".into());
    }
    if any(|row| row.coefficient == CoefficientName::BrennanPrediger) {
        notes.push("Brennan-Prediger is also known as PABAK and as Randolph's kappa.".into());
    }
    if options.tolerance > 0.0 && any(|row| row.coefficient == CoefficientName::PercentAgreement) {
        notes.push(format!(
            "Percent agreement counts ratings within {} of each other as agreeing.",
            options.tolerance
        ));
    }
    if options.rater_sampling == RaterSampling::Random && any(|row| row.upper.is_some()) {
        notes.push("The intervals speak of other raters like these, and of other units.".into());
    }
    if any(|row| row.interval == Some(Method::Krippendorff)) {
        notes.push("The pair bootstrap reproduces KALPHA 4.0. Its intervals are too narrow.".into());
    }
    notes
}

pub(crate) fn not_applicable<'a>(skipped: impl Iterator<Item = &'a Skipped>) -> Vec<String> {
    let groups = gathered(skipped.map(|skip| (&skip.reason, group_title(skip.coefficient))));
    groups
        .into_iter()
        .map(|(reason, names)| format!("Not applicable, as {reason}: {}.", joined(names)))
        .collect()
}
