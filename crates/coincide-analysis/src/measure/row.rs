//! One row of the table of measurement error.

use coincide_inference::{Interval, Method, Undefined};
use coincide_siblings::{Limits, Measured};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::util::{distinct, finite};
use crate::{Ci, CoefficientName, Defined, Fits, Variant};

crate::keywords! {
    /// What a row of `measure` estimates.
    #[non_exhaustive]
    Quantity {
        /// The correlation of two raters' scores of a unit.
        IccInter,
        /// The correlation of one rater's repeats.
        IccIntra,
        /// The standard error of measurement when the rater may change.
        SemInter,
        /// The same when the rater stays.
        SemIntra,
        /// The minimal detectable change when the rater may change.
        MdcInter,
        /// The same when the rater stays.
        MdcIntra,
        /// The variance of the units' true scores.
        VarianceUnit,
        /// That of the raters' offsets.
        VarianceRater,
        /// That of what a rater's repeats on one unit share besides.
        VarianceInteraction,
        /// That of the rest.
        VarianceResidual,
        /// The reliability of a mean from `raters` raters, who give `repeats` scores each.
        IccMean,
        /// The standard error of measurement of that mean.
        SemMean,
        /// The difference that 95% of a rater's repeats stay within.
        Repeatability,
        /// A rater's standard deviation within units, over their mean.
        Cv,
        /// At the ratio level, the same for errors in proportion to the score, from the logarithms.
        CvLog,
        /// The mean of `rater` less `other`.
        Bias,
        /// The lower limit of agreement.
        LoaLower,
        /// The upper limit of agreement.
        LoaUpper,
        /// A coefficient of agreement between raters.
        AgreementInter,
        /// That of `rater` with themself, or without a `rater` that of all raters together.
        AgreementIntra,
    }
    /// How the bias and the limits of agreement set one score against another.
    Contrast {
        /// The first less the second.
        Difference,
        /// The first over the second.
        Ratio,
    }
    /// What `rater` and `other` name.
    Compared {
        /// Two raters.
        Raters,
        /// Two occasions, where no unit has two raters.
        Occasions,
    }
}

/// One quantity with one interval.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Measurement {
    /// The variable.
    pub variable: String,
    /// The group.
    pub group: Option<String>,
    /// The quantity.
    pub quantity: Quantity,
    /// The rater, or the first of a pair.
    pub rater: Option<String>,
    /// The second of a pair.
    pub other: Option<String>,
    /// The value.
    pub estimate: Option<f64>,
    /// The lower limit. It is also absent where the interval has no lower end.
    pub lower: Option<f64>,
    /// The upper limit. It is also absent where the interval has no upper end.
    pub upper: Option<f64>,
    /// Why there is no value.
    #[schemars(with = "Option<String>")]
    pub undefined: Option<Undefined>,
    /// The confidence level.
    pub confidence: Option<f64>,
    /// The interval method.
    #[schemars(with = "Option<String>")]
    pub interval: Option<Method>,
    /// Why a value has no interval.
    #[schemars(with = "Option<String>")]
    pub interval_undefined: Option<Undefined>,
    /// The units used. A unit counts once, whatever its occasions, except in agreement between raters.
    pub units: u64,
    /// The raters in a mean.
    pub raters: Option<u64>,
    /// The scores from each of them.
    pub repeats: Option<u64>,
    /// Whether a pair's quantity is a difference or a ratio.
    pub contrast: Option<Contrast>,
    /// Whether the pair is of raters or of occasions.
    pub between: Option<Compared>,
    /// The coefficient of agreement.
    #[schemars(with = "Option<String>")]
    pub coefficient: Option<CoefficientName>,
    /// Its variant.
    #[schemars(with = "Option<String>")]
    pub variant: Option<Variant>,
}

impl Measurement {
    /// Returns the value.
    ///
    /// # Errors
    /// The reason that there is none.
    pub fn value(&self) -> Defined<f64> {
        self.estimate.ok_or(self.undefined.unwrap_or(Undefined::MethodNotApplicable))
    }

    /// Returns the limits. One is infinite where the interval has no end on that side.
    ///
    /// # Errors
    /// The reason that there are none, which is `MethodNotApplicable` if none were asked for.
    pub fn limits(&self) -> Defined<Interval> {
        self.value()?;
        if self.lower.is_none() && self.upper.is_none() {
            return Err(self.interval_undefined.unwrap_or(Undefined::MethodNotApplicable));
        }
        Ok(Interval {
            lower: self.lower.unwrap_or(f64::NEG_INFINITY),
            upper: self.upper.unwrap_or(f64::INFINITY),
        })
    }

    /// Starts a row without numbers.
    pub(super) fn of(fits: &Fits<'_>, quantity: Quantity, units: u64) -> Self {
        Self {
            variable: fits.variable.name.clone(),
            group: fits.variable.group.clone(),
            quantity,
            rater: None,
            other: None,
            estimate: None,
            lower: None,
            upper: None,
            undefined: None,
            confidence: None,
            interval: None,
            interval_undefined: None,
            units,
            raters: None,
            repeats: None,
            contrast: None,
            between: None,
            coefficient: None,
            variant: None,
        }
    }

    /// Fills in a row for each interval method that scores have, or a single one if there is no estimate.
    pub(super) fn filled(self, fits: &Fits<'_>, measure: impl Fn(Limits) -> Defined<Measured>) -> Vec<Self> {
        let confidence = fits.settings.confidence;
        let own_method = |&ci: &Ci| if matches!(ci, Ci::Classic | Ci::None) { ci } else { Ci::Auto };
        let mut rows = Vec::new();
        for ci in distinct(fits.settings.methods.iter().map(own_method)) {
            let limits =
                if ci == Ci::Auto { Limits::Robust(confidence) } else { Limits::Classic(confidence) };
            let measured = measure(limits).and_then(|measured| {
                finite(measured.estimate).and(Some(measured)).ok_or(Undefined::TooLarge)
            });
            let Measured { estimate, interval, method } = match measured {
                Ok(measured) => measured,
                Err(why) => return vec![Self { undefined: Some(why), ..self }],
            };
            let mut row = Self { estimate: Some(estimate), ..self.clone() };
            if ci != Ci::None {
                row.lower = interval.ok().and_then(|interval| finite(interval.lower));
                row.upper = interval.ok().and_then(|interval| finite(interval.upper));
                row.confidence = Some(confidence.level());
                row.interval = Some(method);
                row.interval_undefined = interval.err();
            }
            rows.push(row);
        }
        rows
    }

    /// Takes the numbers of a coefficient.
    pub(super) fn with_estimate(self, row: &Estimate) -> Self {
        Self {
            estimate: row.estimate,
            lower: row.lower,
            upper: row.upper,
            undefined: row.undefined,
            confidence: row.confidence,
            interval: row.interval,
            interval_undefined: row.interval_undefined,
            coefficient: Some(row.coefficient),
            variant: row.variant,
            ..self
        }
    }
}
