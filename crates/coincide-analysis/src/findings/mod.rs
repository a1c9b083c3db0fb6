//! What a reader should know about a variable. A finding is named only where the data show it clearly.

mod extra_ratings;
mod favourites;
mod finding;
mod guessing;
mod scores;
mod scoring;
mod search;
mod spelling;

use coincide_inference::tails::f_upper;
use coincide_inference::{Interval, RaterSampling, Sides, Undefined, weighted};

use crate::description::Description;
use crate::estimate::Estimate;
use crate::headline::{Headline, Verdict};
use crate::thresholds::RELIABLE;
use crate::{CoefficientName, Fits, Variant};
pub use finding::{AtScore, CoRaters, Favourite, Finding, Habit, OffsetSize};
use scoring::Scoring;
pub(crate) use search::FALSE_ALARM;
use search::Search;

/// The share from which one category dominates.
const DOMINANT_SHARE: f64 = 0.8;
/// How far consistency must exceed agreement.
const SMALLEST_GAP: f64 = 0.1;
/// An undecided interval at least this wide is for want of units, not for being near the threshold.
const WIDE: f64 = 0.2;
/// If it is over this many times as wide as one that leaves the raters out, it is for want of raters.
const WIDER_BY_RATERS: f64 = 2.0;

/// Finds the raters with a habit, and what biases the design. It needs no estimate, and so can run beside them.
pub(crate) fn habits(fits: &Fits<'_>) -> Vec<Finding> {
    let scoring = Scoring::of(fits);
    let of_design = extra_ratings::find(fits, scoring.as_ref().is_some_and(Scoring::is_ordered));
    let mut search = Search::new(fits.condensed());
    if search.raters().len() < 2 {
        return Vec::from_iter(of_design);
    }
    search.findings.extend(of_design);
    spelling::find(&mut search);
    favourites::find(&mut search, scoring.is_none());
    match scoring {
        Some(scoring) => scores::find(&mut search, &scoring),
        None => guessing::find(&mut search, guessing::Values::Unordered, |_| true),
    }
    search.findings
}

/// Adds the findings about the whole to the raters' habits.
pub(crate) fn all(
    fits: &Fits<'_>,
    data: &Description,
    rows: &[Estimate],
    headline: Option<&Headline>,
    habits: Vec<Finding>,
) -> Vec<Finding> {
    if has_no_variation(data, rows) {
        return vec![Finding::NoVariation];
    }
    let mut findings = Vec::from_iter(dominant_category(fits, rows));
    findings.extend(habits);
    findings.extend(agreement_below_consistency(fits, rows));
    if let Some(headline) = headline
        && lacks_data(headline, fits.settings.confidence.sides())
    {
        findings.push(if lacks_raters(fits, &headline.estimate, rows) {
            Finding::TooFewRaters
        } else {
            Finding::TooFewUnits { pairable_units: data.pairable_units }
        });
    }
    findings
}

fn first_row(rows: &[Estimate], name: CoefficientName) -> Option<&Estimate> {
    rows.iter().find(|row| row.coefficient == name)
}

fn has_no_variation(data: &Description, rows: &[Estimate]) -> bool {
    let by_alpha = |row: &Estimate| {
        row.coefficient == CoefficientName::Alpha && row.undefined == Some(Undefined::NoVariation)
    };
    let has_one_value = data.categories.iter().any(|&(_, ratings)| ratings == data.ratings);
    data.pairable_units > 0 && (has_one_value || rows.iter().any(by_alpha))
}

/// Single ratings are left out, as alpha leaves them out.
fn dominant_category(fits: &Fits<'_>, rows: &[Estimate]) -> Option<Finding> {
    if fits.is_continuous() {
        return None;
    }
    let patterns = fits.tallies.patterns();
    let marginals = patterns.marginals(weighted(&patterns.frequencies_where(|size| size > 1)));
    let all: f64 = marginals.iter().sum();
    let value = marginals.iter().position(|&ratings| ratings > 0.0 && ratings / all >= DOMINANT_SHARE)?;
    let unweighted =
        rows.iter().find(|row| matches!(row.variant, Some(Variant::Nominal | Variant::Unweighted)));
    let parts = unweighted.map(|row| row.parts).unwrap_or_default();
    Some(Finding::DominantCategory {
        category: fits.ratings().scale().label(value).into(),
        share: marginals[value] / all,
        other_ratings: (all - marginals[value]) as u64,
        parts,
    })
}

fn agreement_below_consistency(fits: &Fits<'_>, rows: &[Estimate]) -> Option<Finding> {
    let of_agreement = first_row(rows, CoefficientName::Icc2)?;
    let agreement = of_agreement.estimate?;
    let consistency = first_row(rows, CoefficientName::Icc3)?.estimate?;
    let is_found = consistency - agreement >= SMALLEST_GAP && raters_surely_differ(fits, of_agreement)?;
    is_found.then_some(Finding::AgreementBelowConsistency { agreement, consistency })
}

/// With few units, raters' means differ by chance. This is the F test of k raters with n ratings each:
/// `(e + n r) / e` on k - 1 and (k - 1)(n - 1) degrees of freedom.
fn raters_surely_differ(fits: &Fits<'_>, agreement: &Estimate) -> Option<bool> {
    let k = agreement.raters? as f64;
    let n = agreement.ratings as f64 / k;
    let f = 1.0 + n * agreement.parts.rater_variance? / agreement.parts.residual_variance?;
    let by_f = f.is_infinite() || f_upper(f, k - 1.0, (k - 1.0) * (n - 1.0).max(1.0)) < FALSE_ALARM;
    if !by_f || !fits.tallies.sampling().is_clustered() {
        return Some(by_f);
    }
    // That test takes the units to be independent. With clusters, one that does not must agree.
    let scoring = Scoring::points(fits.ratings().scale().numbers());
    Some(scores::any_offset_is_sure(&Search::new(fits.condensed()), &scoring))
}

fn lacks_data(headline: &Headline, sides: Sides) -> bool {
    let row = &headline.estimate;
    let (estimate, interval) = match (row.value(), row.limits()) {
        (Ok(estimate), Ok(interval)) => (estimate, interval),
        (_, limits) => return limits == Err(Undefined::TooFewUnits),
    };
    let lower_arm = (estimate - interval.lower).abs();
    let upper_arm = (interval.upper - estimate).abs();
    let is_wide = match sides {
        Sides::TwoSided => interval.upper >= RELIABLE || lower_arm + upper_arm >= WIDE,
        Sides::Lower => 2.0 * lower_arm >= WIDE,
        Sides::Upper => 2.0 * upper_arm >= WIDE,
    };
    headline.verdict == Some(Verdict::Undecided) && is_wide
}

fn lacks_raters(fits: &Fits<'_>, headline: &Estimate, rows: &[Estimate]) -> bool {
    if headline.rater_sampling != Some(RaterSampling::Random) {
        return false;
    }
    let without_raters = if headline.coefficient.samples_raters() {
        first_row(rows, CoefficientName::Icc3).and_then(|row| row.limits().ok())
    } else {
        let coefficient = fits.build(headline.choice()).ok().and_then(|built| built.ok());
        coefficient.and_then(|coefficient| coefficient.interval(fits.settings.confidence, None).ok())
    };
    let width = |interval: Interval| interval.upper - interval.lower;
    let widths = headline.limits().ok().map(width).zip(without_raters.map(width));
    widths.is_some_and(|(with, without)| with > WIDER_BY_RATERS * without)
}
