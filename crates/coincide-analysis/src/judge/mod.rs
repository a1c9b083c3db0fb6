//! Whether a candidate, such as a model or a trainee, can stand in for a rater.

mod alternative;
mod substitution;

use std::cmp::Ordering;

use coincide_alpha::{Alpha, Statistic, Undefined};
use coincide_data::Unit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::paired::DifferenceLimits;
use crate::raters::rating_counts;
use crate::util::distinct;
use crate::{Fits, Result, Variant};
pub use alternative::{FALSE_DISCOVERY_RATE, FEWEST_RATERS, FEWEST_UNITS, PASSING_RATE};

/// One candidate against the panel.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Judgement {
    /// The variable.
    pub variable: String,
    /// The group.
    pub group: Option<String>,
    /// The candidate.
    pub candidate: String,
    /// Alpha's metric.
    #[schemars(with = "String")]
    pub variant: Variant,
    /// Alpha among the panel.
    pub panel: Option<f64>,
    /// The mean, over the panel's raters, of alpha with that rater's ratings replaced by the
    /// candidate's wherever both rated.
    pub substituted: Option<f64>,
    /// That, less the panel's alpha.
    pub difference: Option<f64>,
    /// The difference's lower limit, by a paired jackknife.
    pub lower: Option<f64>,
    /// Its upper limit.
    pub upper: Option<f64>,
    /// Why there is no difference.
    #[schemars(with = "Option<String>")]
    pub undefined: Option<Undefined>,
    /// The share of the tested raters whom the candidate can replace. The test is passed from one half.
    pub winning_rate: Option<f64>,
    /// How often the candidate is at least as close to the rest of the panel as a rater is, averaged
    /// over the tested raters, or over all if none was tested.
    pub advantage: Option<f64>,
    /// The panel's raters with a rating.
    pub panel_raters: u64,
    /// Those who share at least 30 units with the candidate and another rater.
    pub tested_raters: u64,
    /// The units that the candidate rated.
    pub answered: u64,
    /// The units that anyone rated.
    pub units: u64,
}

/// Tries each candidate among a variable's raters against the panel of all others, and lists the best first.
///
/// # Errors
/// If a setting does not suit the values, or the observer asks to stop.
pub fn judge(fits: &Fits<'_>, candidates: &[String], epsilon: f64) -> Result<Vec<Judgement>> {
    let ratings = fits.condensed();
    let Some(names) = ratings.rater_names() else { return Ok(Vec::new()) };
    let candidates = distinct(candidates.iter().filter_map(|name| names.find(name)));
    let panel = ratings.edited(|_, rater, value| (!candidates.contains(&(rater as usize))).then_some(value));
    let variant = fits.working_metric();
    let alpha = fits.alpha(fits.tallies.derived(&panel), variant)?;
    let alpha = alpha.as_ref().map_err(|why| *why);
    let of_panel = alpha.and_then(Alpha::estimate).ok();
    let counts = rating_counts(ratings);
    let panel_counts = rating_counts(&panel);

    let mut rows = Vec::new();
    for &candidate in &candidates {
        fits.settings.proceed()?;
        let answer = |unit: Unit<'_>| {
            unit.raters.binary_search(&(candidate as u32)).ok().map(|index| unit.values[index])
        };
        let answers: Vec<Option<u32>> = ratings.units().map(answer).collect();
        let change =
            alpha.and_then(|alpha| substitution::mean_change(alpha, &answers, &panel_counts, fits.settings));
        let difference = change.ok().map(|change| change.estimate());
        let limits = DifferenceLimits::of(
            change.and_then(|change| change.interval(fits.settings.confidence)),
            fits.settings,
        );
        let test = alpha.map(|alpha| alternative::test(alpha, &answers, epsilon)).unwrap_or_default();
        rows.push(Judgement {
            variable: fits.variable.name.clone(),
            group: fits.variable.group.clone(),
            candidate: names.get(candidate).into(),
            variant,
            panel: of_panel,
            substituted: of_panel.zip(difference).map(|(panel, difference)| panel + difference),
            difference,
            lower: limits.lower,
            upper: limits.upper,
            undefined: change.err(),
            winning_rate: test.winning_rate,
            advantage: test.advantage,
            panel_raters: panel_counts.iter().filter(|&&count| count > 0).count() as u64,
            tested_raters: test.tested,
            answered: counts[candidate],
            units: fits.tallies.census().rated_units(),
        });
    }
    rows.sort_by(best_first);
    Ok(rows)
}

/// A candidate with too few units to be tested comes last, however well it did on them.
fn best_first(a: &Judgement, b: &Judgement) -> Ordering {
    let higher_first =
        |of: fn(&Judgement) -> Option<f64>| of(b).unwrap_or(f64::MIN).total_cmp(&of(a).unwrap_or(f64::MIN));
    let tested_first = b.winning_rate.is_some().cmp(&a.winning_rate.is_some());
    tested_first.then(higher_first(|row| row.advantage)).then(higher_first(|row| row.difference))
}
