//! Whether a candidate, such as a model or a trainee, can stand in for a rater.

mod alternative;
mod show;

use coincide_alpha::Edit;
use coincide_data::message;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::Fits;
use crate::diagnose::volumes;
use crate::error::{require, usage};
use crate::input::{Description, Input};
use crate::pairing::Pairing;
use crate::words::listed;
use crate::{Alpha, Dataset, Options, Result, Statistic, Undefined};

/// The raters on trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Candidates {
    /// The raters on trial. All other raters are the panel.
    #[schemars(title = "NAMES")]
    pub candidate: Vec<String>,
    /// How much less often than a rater a candidate may win, for being cheaper; by default 0.1.
    /// Calderon, Reichart and Dror suggest 0.2 against experts, 0.15 against skilled raters and 0.1
    /// against a crowd.
    pub epsilon: f64,
}

impl Default for Candidates {
    fn default() -> Self {
        Self { candidate: Vec::new(), epsilon: 0.1 }
    }
}

/// Tries each candidate against the panel of all raters who are not candidates, by substitution
/// and by the alternative annotator test. The metric is chosen as in [`diagnose`](crate::diagnose()).
///
/// # Errors
/// If the options are invalid, or a candidate is not among the raters.
pub fn judge(dataset: &Dataset, options: &Options, candidates: &Candidates) -> Result<Judgements> {
    let settings = options.checked()?.only_alpha("judge")?.only_default_interval("judge")?;
    require(
        (0.0..1.0).contains(&candidates.epsilon),
        "epsilon",
        candidates.epsilon,
        "a share from 0, such as 0.1",
    )?;
    let rosters = dataset.variables.iter().filter_map(|variable| variable.ratings.rater_names());
    let Some(roster) = rosters.clone().next() else {
        return Err(usage(
            Undefined::NeedsRaterIdentity.to_string(),
            "use wide or long data, in which the candidate is one of the raters",
        ));
    };
    let remedy =
        || message!("give ", ["candidate"], (format!(" from the raters: {}", listed(roster.iter()))));
    if candidates.candidate.is_empty() {
        return Err(usage("no candidate is named", remedy()));
    }
    if let Some(name) =
        candidates.candidate.iter().find(|name| rosters.clone().all(|names| names.find(name).is_none()))
    {
        return Err(usage(format!("there is no rater {name:?}"), remedy()));
    }
    let each =
        Fits::each(dataset, &settings, |fits| Ok((Description::new(&fits), rank(&fits, candidates)?)))?;
    let (descriptions, rows): (_, Vec<_>) = each.into_iter().unzip();
    Ok(Judgements {
        input: Input::new(dataset, descriptions),
        settings: options.stored(),
        epsilon: candidates.epsilon,
        rows: rows.concat(),
    })
}

/// The result of [`judge`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Judgements {
    /// What was read.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// The allowance of the alternative annotator test.
    pub epsilon: f64,
    /// Each variable's candidates, the best first.
    pub rows: Vec<Judgement>,
}

/// One candidate against the panel.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Judgement {
    /// The variable.
    pub variable: String,
    /// The group.
    pub group: Option<String>,
    /// The candidate.
    pub candidate: String,
    /// Alpha's metric.
    pub variant: String,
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

fn rank(fits: &Fits<'_>, candidates: &Candidates) -> Result<Vec<Judgement>> {
    let (ratings, variant, census) = (fits.condensed(), fits.working_metric(), fits.tallies.census());
    let Some(names) = ratings.rater_names() else { return Ok(Vec::new()) };
    let found = crate::words::distinct(candidates.candidate.iter().filter_map(|name| names.find(name)));
    let panel = ratings.edited(|_, rater, value| (!found.contains(&(rater as usize))).then_some(value));
    let (alpha, panel_volumes, volumes) = (fits.alpha(&panel, variant)?, volumes(&panel), volumes(ratings));
    let mut rows = Vec::new();
    for &candidate in &found {
        fits.settings.proceed()?;
        let answer = |unit: coincide_data::Unit<'_>| {
            unit.raters.binary_search(&(candidate as u32)).ok().map(|index| unit.values[index])
        };
        let answers: Vec<Option<u32>> = ratings.units().map(answer).collect();
        let mut row = Judgement {
            variable: fits.variable.name.clone(),
            group: fits.variable.group.clone(),
            candidate: names.get(candidate).into(),
            variant: variant.into(),
            panel_raters: panel_volumes.iter().filter(|&&volume| volume > 0).count() as u64,
            answered: volumes[candidate],
            units: census.units - census.unrated_units,
            ..Judgement::default()
        };
        let alpha = alpha.as_ref().map_err(|why| *why);
        row.undefined = alpha.and_then(|alpha| row.substitute(fits, alpha, &answers, &panel_volumes)).err();
        if let Ok(alpha) = alpha {
            let test = alternative::test(alpha, &answers, candidates.epsilon);
            (row.winning_rate, row.advantage, row.tested_raters) =
                (test.winning_rate, test.advantage, test.tested);
        }
        rows.push(row);
    }
    // A candidate with too few units to be tested comes last, however well it did on them.
    let merit = |row: &Judgement| {
        (
            row.advantage.unwrap_or(-1.0) + row.winning_rate.map_or(0.0, |_| 2.0),
            row.difference.unwrap_or(f64::MIN),
        )
    };
    rows.sort_by(|a, b| merit(b).0.total_cmp(&merit(a).0).then(merit(b).1.total_cmp(&merit(a).1)));
    Ok(rows)
}

impl Judgement {
    fn substitute(
        &mut self,
        fits: &Fits<'_>,
        alpha: &Alpha,
        answers: &[Option<u32>],
        volumes: &[u64],
    ) -> std::result::Result<(), Undefined> {
        let (panel, whole) = (alpha.tallies().ratings(), alpha.estimate()?);
        self.panel = Some(whole);
        // A candidate who replaces nothing would seem as good as the panel.
        if !panel.units().zip(answers).any(|(unit, answer)| unit.values.len() > 1 && answer.is_some()) {
            return Err(Undefined::NoPairableUnits);
        }
        let edits = alpha.edit_each_rater(Edit::Replace(answers), |rater, edited| {
            (volumes[rater] > 0).then_some(edited)
        })?;
        let (raters, mut mean, mut shifts) = (self.panel_raters as f64, 0.0, vec![0.0; panel.unit_count()]);
        for edited in edits.into_iter().flatten() {
            let edited = edited?;
            mean += (edited.alpha - whole) / raters;
            edited.shifts.into_iter().for_each(|(unit, shift)| shifts[unit] += shift / raters);
        }
        (self.substituted, self.difference) = (Some(whole + mean), Some(mean));
        (self.lower, self.upper) =
            fits.settings.limits(&Pairing::new(panel).difference(mean, shifts.into_iter().enumerate()));
        Ok(())
    }
}
