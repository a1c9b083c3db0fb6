//! One row of the table of coefficients.

use coincide_inference::{Coefficient, Interval, Method, Parts, RaterSampling, Undefined};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::resampling::Resampling;
use super::uncertainty::{Limits, Uncertainty};
use crate::catalogue::Twin;
use crate::util::finite;
use crate::{Choice, Ci, CoefficientName, Defined, Fits, Settings, Variant};

/// Two estimates this close are the same number by two routes.
const ROUNDING: f64 = 1e-12;

/// One coefficient with one interval.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Estimate {
    /// The variable.
    pub variable: String,
    /// The group.
    pub group: Option<String>,
    /// The coefficient's name.
    #[schemars(with = "String")]
    pub coefficient: CoefficientName,
    /// Its variant.
    #[schemars(with = "Option<String>")]
    pub variant: Option<Variant>,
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
    /// Whether the interval speaks of these raters (`fixed`) or of others like them (`random`).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub rater_sampling: Option<RaterSampling>,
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
    #[schemars(with = "std::collections::BTreeMap<String, f64>")]
    pub parts: Parts,
    /// The distribution behind a bootstrap interval.
    pub bootstrap: Option<Resampling>,
}

impl Estimate {
    /// Returns the coefficient with its variant.
    pub fn choice(&self) -> Choice {
        Choice { name: self.coefficient, variant: self.variant }
    }

    /// Returns the value.
    ///
    /// # Errors
    /// The reason that there is none.
    pub fn value(&self) -> Result<f64, Undefined> {
        self.estimate.ok_or(self.undefined.unwrap_or(Undefined::MethodNotApplicable))
    }

    /// Returns the limits. The lower one is infinite where the interval has no lower end.
    ///
    /// # Errors
    /// The reason that there are none, which is `MethodNotApplicable` if none were asked for.
    pub fn limits(&self) -> Result<Interval, Undefined> {
        self.value()?;
        let upper = self.upper.ok_or(self.interval_undefined.unwrap_or(Undefined::MethodNotApplicable))?;
        Ok(Interval { lower: self.lower.unwrap_or(f64::NEG_INFINITY), upper })
    }

    /// Tells whether it only repeats one of some rows, as the many-rater kappas do with two raters.
    pub fn repeats_one_of(&self, rows: &[Self]) -> bool {
        let twin = match self.coefficient.twin() {
            Some(Twin::Always(twin)) => twin,
            Some(Twin::WithTwoRaters(twin)) if self.raters == Some(2) => twin,
            _ => return false,
        };
        let is_equal =
            |other: &Self| other.estimate.zip(self.estimate).is_some_and(|(a, b)| (a - b).abs() < ROUNDING);
        rows.iter().any(|other| other.coefficient == twin && is_equal(other))
    }

    /// Returns a row for each interval method, or a single one if there is no estimate.
    pub(crate) fn rows(fits: &Fits<'_>, choice: Choice, coefficient: Defined<&dyn Coefficient>) -> Vec<Self> {
        Self::rows_under(fits.settings, fits, choice, coefficient)
    }

    /// Returns the same for other settings of the intervals.
    pub(crate) fn rows_under(
        settings: &Settings,
        fits: &Fits<'_>,
        choice: Choice,
        coefficient: Defined<&dyn Coefficient>,
    ) -> Vec<Self> {
        let mut row = Self::without_uncertainty(fits, choice, coefficient);
        let (Ok(coefficient), Some(_)) = (coefficient, row.estimate) else { return vec![row] };
        let uncertainty = Uncertainty::new(coefficient, settings);
        row.se = uncertainty.standard_error().ok().and_then(finite);
        if let Some(test) = coefficient.test()
            && test.p_value.is_finite()
        {
            row.statistic = finite(test.statistic);
            row.df1 = test.df1;
            row.df2 = test.df2;
            row.p_value = Some(test.p_value);
        }
        let with_interval = |&ci| {
            let Some(Limits { method, interval, resampling }) = uncertainty.limits(ci) else {
                return row.clone();
            };
            // Deleting or drawing units leaves the raters as they are.
            let follows_model =
                choice.name.samples_raters() && matches!(ci, Ci::Auto | Ci::Classic | Ci::Wald);
            Self {
                rater_sampling: Some(if follows_model {
                    RaterSampling::Random
                } else {
                    settings.rater_sampling
                }),
                lower: interval.ok().and_then(|interval| finite(interval.lower)),
                upper: interval.ok().and_then(|interval| finite(interval.upper)),
                confidence: Some(settings.confidence.level()),
                interval: Some(method),
                interval_undefined: interval.err(),
                bootstrap: resampling,
                ..row.clone()
            }
        };
        settings.methods.iter().map(with_interval).collect()
    }

    fn without_uncertainty(fits: &Fits<'_>, choice: Choice, coefficient: Defined<&dyn Coefficient>) -> Self {
        let value = coefficient.and_then(|coefficient| coefficient.estimate());
        let sample = coefficient.map(|coefficient| coefficient.sample()).unwrap_or_default();
        Self {
            variable: fits.variable.name.clone(),
            group: fits.variable.group.clone(),
            coefficient: choice.name,
            variant: choice.variant,
            estimate: value.ok(),
            undefined: value.err(),
            se: None,
            lower: None,
            upper: None,
            confidence: None,
            interval: None,
            rater_sampling: None,
            interval_undefined: None,
            statistic: None,
            df1: None,
            df2: None,
            p_value: None,
            units: sample.units,
            raters: sample.raters,
            ratings: sample.ratings,
            left_out: sample.left_out,
            parts: coefficient.map(|coefficient| coefficient.parts()).unwrap_or_default(),
            bootstrap: None,
        }
    }
}
