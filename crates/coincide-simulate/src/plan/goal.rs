//! What a planned study will be like, and what it should achieve.

use coincide_data::{Dataset, Variable};
use coincide_inference::Sides;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Conflict, Design, Range, Result};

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

impl<'a> Basis<'a> {
    /// Returns the variable of a pilot that has just one.
    pub(super) fn sole_variable(self) -> Option<&'a Variable> {
        let (Self::Pilot(pilot) | Self::PilotWithRaters(pilot, _)) = self else { return None };
        if let [variable] = &pilot.variables[..] { Some(variable) } else { None }
    }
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

impl Goal {
    pub(super) fn check(&self, sides: Sides) -> Result<()> {
        Range::Open { low: 0.0, high: 2.0 }.check("width", self.width)?;
        Range::Open { low: -1.0, high: 1.0 }.check("above", self.above)?;
        Range::Open { low: 0.0, high: 1.0 }.check("average", self.average)?;
        // Further out, too few of the simulated studies would fall on one side.
        Range::Closed { low: 0.05, high: 0.99 }.check("probability", Some(self.probability))?;
        match (self.width, self.above, sides) {
            (None, None, _) if self.average.is_none() => Err(Conflict::NoGoal.into()),
            (Some(_), Some(_), _) => Err(Conflict::TwoGoals.into()),
            (Some(_), _, Sides::Lower | Sides::Upper) | (_, Some(_), Sides::Upper) => {
                Err(Conflict::LimitNotEstimated.into())
            }
            _ => Ok(()),
        }
    }
}
