//! What the measures of error have in common: a choice of limits, and a value with its interval.

use coincide_inference::{Bounds, Confidence, Interval, Method, Undefined};

/// The normal quantile with 2.5% above it. Limits of agreement and detectable changes hold 95% of differences,
/// whatever the confidence level of their own intervals.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// The confidence limits to compute.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Limits {
    /// This project's, which allow for clusters and for errors that are not normal.
    Robust(Confidence),
    /// The published ones, for independent units with normal errors.
    Classic(Confidence),
}

impl Default for Limits {
    fn default() -> Self {
        Self::Robust(Confidence::default())
    }
}

impl Limits {
    /// Returns the level and the sides.
    pub fn confidence(self) -> Confidence {
        let (Self::Robust(confidence) | Self::Classic(confidence)) = self;
        confidence
    }

    pub(crate) fn is_classic(self) -> bool {
        matches!(self, Self::Classic(_))
    }

    pub(crate) fn chi_squared_method(self) -> Method {
        if self.is_classic() { Method::ChiSquared } else { Method::WidenedChiSquared }
    }

    /// Clips both limits, opens a side if only one is wanted, and refuses an interval without width.
    pub(crate) fn within(
        self,
        bounds: Bounds,
        Interval { lower, upper }: Interval,
    ) -> Result<Interval, Undefined> {
        if lower < upper {
            Ok(self.confidence().interval(lower, upper, bounds))
        } else {
            Err(Undefined::NoSamplingVariation)
        }
    }
}

/// An estimate with its confidence interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measured {
    /// The estimate.
    pub estimate: f64,
    /// The interval, or why there is none.
    pub interval: Result<Interval, Undefined>,
    /// How the interval was found.
    pub method: Method,
}

impl Measured {
    /// Turns a standard error of measurement into the minimal detectable change, `1.96 √2 SEM`: the difference that
    /// two scores of an unchanged unit exceed one time in twenty. For one rater it is called their repeatability.
    pub fn detectable_change(self) -> Self {
        self.map(|error| Z_95 * std::f64::consts::SQRT_2 * error)
    }

    pub(crate) fn map(self, increasing: impl Fn(f64) -> f64) -> Self {
        let interval = self.interval.map(|interval| interval.map(&increasing));
        Self { estimate: increasing(self.estimate), interval, ..self }
    }
}
