//! The table of coefficients.

mod intervals;
pub(crate) mod show;

use std::collections::BTreeMap;

use coincide_inference::Method;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use intervals::Resampling;
pub(crate) use intervals::Sampled;

use crate::catalogue::{Breadth, Choice, Entry, Family, Fits, label};
use crate::input::{Description, Input};
use crate::words::{finite, reason};
use crate::{Coefficient, Dataset, Options, Result, Undefined};

/// From this many ratings, the families of coefficients are worth a thread each.
const PARALLEL_RATINGS: usize = 20_000;

/// Computes the named coefficients, or else all that fit each variable and its level.
///
/// # Errors
/// If the options are invalid. A coefficient without a value is a row with a reason.
pub fn estimate(dataset: &Dataset, options: &Options) -> Result<Estimates> {
    let settings = options.checked()?;
    let each = Fits::each(dataset, &settings, |fits| {
        Ok((Description::new(&fits), fits.estimates(Breadth::Level)?))
    })?;
    let (variables, (rows, skipped)): (_, (Vec<_>, Vec<_>)) = each.into_iter().unzip();
    Ok(Estimates {
        input: Input::new(dataset, variables),
        settings: options.stored(),
        rows: rows.into_iter().flatten().collect(),
        skipped: skipped.into_iter().flatten().collect(),
    })
}

/// The result of [`estimate`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Estimates {
    /// What was read.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// A row for each variable, coefficient and interval method.
    pub rows: Vec<Estimate>,
    /// The coefficients that do not apply, if none was named.
    pub skipped: Vec<Skipped>,
}

/// One coefficient with one interval.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Estimate {
    /// The variable.
    pub variable: String,
    /// The group.
    pub group: Option<String>,
    /// The coefficient's name.
    pub coefficient: String,
    /// Its variant.
    pub variant: Option<String>,
    /// Its value.
    pub estimate: Option<f64>,
    /// Why it has none.
    #[schemars(with = "Option<String>")]
    pub undefined: Option<Undefined>,
    /// The large-sample standard error, whatever the interval method.
    pub se: Option<f64>,
    /// The lower limit. It is also absent where the interval has no lower end.
    pub lower: Option<f64>,
    /// The upper limit.
    pub upper: Option<f64>,
    /// The confidence level.
    pub confidence: Option<f64>,
    /// The interval method.
    #[schemars(with = "Option<String>")]
    pub interval: Option<Method>,
    /// Why an estimate has no interval.
    #[schemars(with = "Option<String>")]
    pub interval_undefined: Option<Undefined>,
    /// The statistic of the test of no agreement: z, chi-squared with `df1`, or F with `df2` as well.
    /// An infinite F is absent.
    pub statistic: Option<f64>,
    /// The first degrees of freedom.
    pub df1: Option<f64>,
    /// The second degrees of freedom.
    pub df2: Option<f64>,
    /// The test's tail area.
    pub p_value: Option<f64>,
    /// The units that the coefficient used.
    pub units: u64,
    /// The raters of those units; absent for counts.
    pub raters: Option<u64>,
    /// The ratings of those units.
    pub ratings: u64,
    /// The rated units that it could not use.
    pub left_out: u64,
    /// What the estimate is made of, such as `chance-agreement` or `rater-variance`.
    pub parts: BTreeMap<String, f64>,
    /// The distribution behind a bootstrap interval.
    pub bootstrap: Option<Resampling>,
}

/// A coefficient that does not apply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Skipped {
    /// The variable.
    pub variable: String,
    /// The group.
    pub group: Option<String>,
    /// The coefficient's name.
    pub coefficient: String,
    /// Why, in words.
    pub reason: String,
}

impl Estimate {
    pub(crate) fn label(&self) -> String {
        label(&self.coefficient, self.variant.as_deref())
    }

    /// Returns the label where room is short.
    pub(crate) fn brief(&self) -> String {
        self.label().replace("Krippendorff's alpha", "Alpha")
    }

    pub(crate) fn family(&self) -> Option<Family> {
        Entry::named(&self.coefficient).map(|entry| entry.family)
    }

    pub(crate) fn part(&self, name: &str) -> Option<f64> {
        self.parts.get(name).copied()
    }
}

impl Fits<'_> {
    pub fn estimates(&self, breadth: Breadth) -> Result<(Vec<Estimate>, Vec<Skipped>)> {
        let (choices, mut skipped) = self.choices(breadth);
        let one = |&choice: &Choice| {
            self.settings.proceed()?;
            Ok(match self.build(choice)? {
                Err(why) if self.settings.named.is_empty() => Err(self.skip(choice.entry, reason(why))),
                built => Ok(self.rows(choice, built.as_deref().map_err(|why| *why))),
            })
        };
        // The members of a family share fits, which two threads would each make for themselves.
        let tasks: Vec<&[Choice]> = choices
            .chunk_by(|a, b| a.entry.family == b.entry.family && a.entry.family == Family::Scores)
            .collect();
        let together =
            if self.ratings().extent() < PARALLEL_RATINGS || self.is_vast() { tasks.len().max(1) } else { 1 };
        let outcomes: Vec<Result<_>> =
            tasks.par_iter().with_min_len(together).flat_map_iter(|task| task.iter().map(one)).collect();
        let mut rows = Vec::new();
        for outcome in outcomes {
            match outcome? {
                Ok(more) => rows.extend(more),
                Err(skip) if skipped.contains(&skip) => {}
                Err(skip) => skipped.push(skip),
            }
        }
        Ok((rows, skipped))
    }

    /// Returns a row for each interval method.
    pub fn rows(
        &self,
        choice: Choice,
        coefficient: std::result::Result<&dyn Coefficient, Undefined>,
    ) -> Vec<Estimate> {
        let (value, sample) =
            (coefficient.and_then(|c| c.estimate()), coefficient.map(|c| c.sample()).unwrap_or_default());
        let parts = coefficient.map(|coefficient| coefficient.parts()).unwrap_or_default();
        let row = Estimate {
            variable: self.variable.name.clone(),
            group: self.variable.group.clone(),
            coefficient: choice.entry.name.into(),
            variant: choice.variant.map(String::from),
            estimate: value.ok(),
            undefined: value.err(),
            units: sample.units,
            raters: sample.raters,
            ratings: sample.ratings,
            left_out: sample.left_out,
            parts: serde_json::to_value(parts).and_then(serde_json::from_value).unwrap_or_default(),
            ..Estimate::default()
        };
        let (Ok(coefficient), Ok(_)) = (coefficient, value) else { return vec![row] };
        let sampled = Sampled::new(coefficient, self.ratings());
        let test = coefficient.test().filter(|test| test.p_value.is_finite());
        let row = Estimate {
            se: sampled.standard_error().ok().and_then(finite),
            statistic: test.and_then(|test| finite(test.statistic)),
            df1: test.and_then(|test| test.df1),
            df2: test.and_then(|test| test.df2),
            p_value: test.map(|test| test.p_value),
            ..row
        };
        let with = |limits: Option<intervals::Limits>| match limits {
            None => row.clone(),
            Some(limits) => Estimate {
                lower: limits.interval.ok().and_then(|interval| finite(interval.lower)),
                upper: limits.interval.ok().and_then(|interval| finite(interval.upper)),
                confidence: Some(self.settings.confidence.level()),
                interval: Some(limits.method),
                interval_undefined: limits.interval.err(),
                bootstrap: limits.resampling,
                ..row.clone()
            },
        };
        sampled.limits(self.settings).into_iter().map(with).collect()
    }
}
