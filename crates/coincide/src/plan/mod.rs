//! How many units a study needs, found by simulating it.

mod population;
mod search;
mod show;

use coincide_data::message;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{require, usage};
use crate::input::Input;
use crate::words::fixed;
use crate::{Ci, Dataset, Design, Options, Result, Sides};
use population::Population;

/// What the planned study will be like.
#[derive(Debug, Clone, Copy)]
pub enum Basis<'a> {
    /// A stated design. Its number of units is ignored.
    Design(&'a Design),
    /// A pilot study with one variable, whose units are resampled.
    Pilot(&'a Dataset),
    /// A pilot study, but with this many raters for each unit. A design is fitted to the pilot's
    /// shares and alpha.
    PilotWithRaters(&'a Dataset, u32),
}

/// What the study should achieve: a `width` or a limit `above` a threshold, an `average`, or both.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Goal {
    /// The greatest width of the interval, from limit to limit.
    pub width: Option<f64>,
    /// The threshold that the lower limit should reach.
    pub above: Option<f64>,
    /// The chance of meeting the goal; by default 0.8.
    pub probability: f64,
    /// For an intraclass correlation, the reliability wanted for the mean of several raters' scores.
    pub average: Option<f64>,
}

impl Default for Goal {
    fn default() -> Self {
        Self { width: None, above: None, probability: 0.8, average: None }
    }
}

/// The result of [`plan`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Plan {
    /// The pilot study, if there is one.
    pub input: Option<Input>,
    /// The design that was simulated; absent if the pilot was resampled.
    pub design: Option<Design>,
    /// The options used.
    pub settings: Options,
    /// The goal.
    pub goal: Goal,
    /// The coefficient's name.
    pub coefficient: String,
    /// Its variant.
    pub variant: Option<String>,
    /// The value that it is taken to have.
    pub expected: f64,
    /// The units to rate.
    pub units: Option<u64>,
    /// The share of simulated studies of that size that met the goal.
    pub achieved: Option<f64>,
    /// For an intraclass correlation, the raters whose mean reaches `goal.average`, or else 0.8, by
    /// the Spearman-Brown formula.
    pub raters_to_average: Option<u64>,
}

/// Finds the number of units at which the first named coefficient, by default alpha, meets a goal.
///
/// # Errors
/// If the goal, design or options are invalid, or no number of units can meet the goal.
pub fn plan(basis: Basis<'_>, goal: &Goal, options: &Options) -> Result<Plan> {
    let mut settings = options.checked()?;
    goal.check(options)?;
    if settings.named.is_empty() && goal.average.is_some() {
        settings.named.extend(crate::catalogue::Entry::named("icc2").map(|icc| (icc, None)));
    }
    let settings = settings.or_alpha();
    if settings.named.len() > 1 || !matches!(settings.methods[..], [Ci::Auto | Ci::Wald | Ci::Jackknife]) {
        let remedy =
            message!("name one with ", ["coefficient"], ", and give ", ["ci"], " as auto, wald or jackknife");
        return Err(usage("a plan is for one coefficient and one interval that needs no bootstrap", remedy));
    }
    let population = Population::new(basis, &settings)?;
    let (choice, expected) = (population.choice, population.expected);
    if let Some(above) = goal.above.filter(|&above| above > expected - 1e-3) {
        let problem = format!(
            "{choice} is expected to be {}, so no number of units puts its lower limit above {above}",
            fixed(expected)
        );
        return Err(usage(
            problem,
            message!("give a lower ", ["above"], ", or improve the raters' agreement first"),
        ));
    }
    let is_single_icc = matches!(choice.entry.name, "icc1" | "icc2" | "icc3");
    if goal.average.is_some() && !(is_single_icc && expected > 0.0) {
        return Err(usage(
            message!(["average"], " needs a positive intraclass correlation of single scores"),
            message!("use ", ["coefficient"], " icc1, icc2 or icc3"),
        ));
    }
    let found = (goal.width.is_some() || goal.above.is_some())
        .then(|| search::units(&population, goal, &settings))
        .transpose()?;
    let wanted = goal.average.unwrap_or(crate::report::RELIABLE);
    // The slack keeps rounding from adding a rater to an exact answer.
    let raters = (wanted * (1.0 - expected) / (expected * (1.0 - wanted)) - 1e-9).ceil().max(1.0);
    Ok(Plan {
        input: population.input,
        design: population.design,
        settings: options.stored(),
        goal: *goal,
        coefficient: choice.entry.name.into(),
        variant: choice.variant.map(String::from),
        expected,
        units: found.map(|found| found.0),
        achieved: found.and_then(|found| found.1),
        raters_to_average: (is_single_icc && expected > 0.0).then_some(raters as u64),
    })
}

impl Goal {
    fn check(&self, options: &Options) -> Result<()> {
        let within = |option, value: Option<f64>, low: f64, high: f64| {
            value.map_or(Ok(()), |x| {
                require(x > low && x < high, option, x, &format!("a number between {low} and {high}"))
            })
        };
        within("width", self.width, 0.0, 2.0)?;
        within("above", self.above, -1.0, 1.0)?;
        within("average", self.average, 0.0, 1.0)?;
        require(
            (0.05..=0.99).contains(&self.probability),
            "probability",
            self.probability,
            "a number from 0.05 to 0.99",
        )?;
        match (self.width, self.above, options.sides) {
            (None, None, _) if self.average.is_none() => Err(usage(
                "there is no goal",
                message!("give ", ["width"], ", such as 0.2, or ", ["above"], ", such as 0.667"),
            )),
            (Some(_), Some(_), _) => {
                Err(usage("there are two goals", message!("give ", ["width"], " or ", ["above"])))
            }
            (Some(_), _, Sides::Lower | Sides::Upper) | (_, Some(_), Sides::Upper) => Err(usage(
                "the goal needs a limit that this interval does not estimate",
                message!("leave out ", ["sides"]),
            )),
            _ => Ok(()),
        }
    }
}
