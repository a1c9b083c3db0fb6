//! The data of a Bland-Altman plot, kept so that a saved result can draw it.

use coincide_inference::Interval;
use coincide_siblings::{BlandAltman, Cells, Z_95};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::row::{Measurement, Quantity};

const POINTS: usize = 500;

/// Two raters' differences, after Bland and Altman (1986).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Differences {
    /// The raters. The second's score is taken from the first's, or divides it.
    pub raters: [String; 2],
    /// The mean difference, or the geometric mean ratio.
    pub mean: f64,
    /// The standard deviation of the differences between single scores, or that of their ratios as a factor.
    pub deviation: f64,
    /// The mean and the difference or ratio of up to 500 units, evenly spread.
    pub points: Vec<(f64, f64)>,
    /// Whether these are ratios.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub are_ratios: bool,
    /// Whether a point compares the means of repeats.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub are_means: bool,
    /// The confidence limits of the plot's three lines.
    #[serde(default, skip_serializing_if = "LineLimits::are_absent")]
    pub intervals: LineLimits,
}

/// The confidence limits of a Bland-Altman plot's lines, where they have both.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LineLimits {
    /// Of the bias.
    pub bias: Option<(f64, f64)>,
    /// Of the lower limit of agreement.
    pub lower: Option<(f64, f64)>,
    /// Of the upper.
    pub upper: Option<(f64, f64)>,
}

impl LineLimits {
    fn are_absent(&self) -> bool {
        self.bias.or(self.lower).or(self.upper).is_none()
    }
}

impl Differences {
    /// Returns the limits within which 95% of normal differences lie.
    pub fn limits_of_agreement(&self) -> Interval {
        let limit = |z: f64| {
            if self.are_ratios { self.mean * self.deviation.powf(z) } else { self.mean + z * self.deviation }
        };
        Interval { lower: limit(-Z_95), upper: limit(Z_95) }
    }

    /// Takes a pair's rows, of which the first of each quantity gives its interval.
    pub(super) fn new(
        pair: &BlandAltman,
        cells: &Cells,
        raters: [String; 2],
        rows: &[Measurement],
    ) -> Option<Self> {
        let row = |quantity| rows.iter().find(|row| row.quantity == quantity);
        let limits = |quantity| row(quantity).and_then(|row| row.lower.zip(row.upper));
        row(Quantity::LoaLower)?.estimate.and(row(Quantity::LoaUpper)?.estimate)?;
        let units = pair.means().iter().zip(pair.differences()).step_by(pair.means().len().div_ceil(POINTS));
        let points = units.map(|(&mean, &difference)| (cells.raw(mean), cells.raw(difference)));
        Some(Self {
            raters,
            mean: row(Quantity::Bias)?.estimate?,
            deviation: pair.deviation(),
            points: points.filter(|(_, difference)| difference.is_finite()).collect(),
            are_ratios: cells.are_logarithms(),
            are_means: pair.has_repeats(),
            intervals: LineLimits {
                bias: limits(Quantity::Bias),
                lower: limits(Quantity::LoaLower),
                upper: limits(Quantity::LoaUpper),
            },
        })
    }
}
