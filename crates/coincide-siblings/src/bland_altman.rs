//! Bland and Altman's bias and limits of agreement.

use coincide_inference::{Bounds, Interval, Method, SampleMean, Sampling, Undefined, tails, weighted};

use crate::cells::Cells;
use crate::mean_square::{Limited, MeanSquare, limits_of_sum};
use crate::measured::{Limits, Measured, Z_95};
use crate::repeatability::Repeatability;
use crate::variance_limits::{HARD_UNIT, Luck, Uncertain, VarianceLimits};

/// The mean difference between two raters, and the range that holds 95% of the differences between single scores.
///
/// A subject's difference is the first rater's mean less the second's. The bias is the mean of these, and the
/// limits are `bias ± 1.96 √V`. V is their variance, and for each rater with repeats `(1 - mean of 1/m) s²`
/// more, with m the rater's scores of a subject and s² as in [`Repeatability`]. For cells of logarithms, all are
/// turned back into ratios.
///
/// - **Source:** Bland and Altman (1986, 1999). The classic limits are Student's for the bias, and Zou's (2013)
///   for the limits of agreement.
/// - **Missing data:** a subject counts if both raters scored it, however often.
/// - **Undefined:** with fewer than two such subjects.
///
/// ```
/// # use coincide_siblings::*;
/// let ratings = Ratings::from_rows([[10, 11], [12, 15], [20, 22]])?;
/// let pair = BlandAltman::new(&Cells::new(&ratings)?, [0, 1])?;
/// assert_eq!(pair.bias(Limits::default()).estimate, -2.0);
/// assert!((pair.upper_limit(Limits::default()).estimate - (-2.0 + 1.96)).abs() < 1e-4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct BlandAltman {
    cells: Cells,
    /// Of the shared subjects.
    sampling: Sampling,
    means: Vec<f64>,
    differences: Vec<f64>,
    sample: SampleMean,
    parts: Vec<Part>,
}

/// A part of V: a mean square times a weight.
#[derive(Debug, Clone, Copy)]
struct Part {
    weight: f64,
    mean_square: MeanSquare,
    limits: VarianceLimits,
}

impl BlandAltman {
    /// Compares two raters.
    ///
    /// # Errors
    /// If they share fewer than two subjects.
    pub fn new(cells: &Cells, raters: [usize; 2]) -> Result<Self, Undefined> {
        let repeats = raters.map(|rater| Repeatability::new(cells, rater).ok());
        Self::with_repeats(cells, raters, repeats.each_ref().map(Option::as_ref))
    }

    /// Does the same, given each rater's [`Repeatability`] in these cells if they have one. It serves many pairs.
    ///
    /// # Errors
    /// As [`BlandAltman::new`].
    pub fn with_repeats(
        cells: &Cells,
        raters: [usize; 2],
        repeats: [Option<&Repeatability>; 2],
    ) -> Result<Self, Undefined> {
        let mut subjects = Vec::new();
        let mut means = Vec::new();
        let mut differences = Vec::new();
        let mut reciprocal_repeats = [0.0; 2];
        for (subject, frequency) in weighted(cells.frequencies()) {
            let Some(first) = cells.get(subject, raters[0]) else { continue };
            let Some(second) = cells.get(subject, raters[1]) else { continue };
            subjects.push(subject as u32);
            means.push(f64::midpoint(first.mean, second.mean));
            differences.push(first.mean - second.mean);
            for (sum, cell) in reciprocal_repeats.iter_mut().zip([first, second]) {
                *sum += frequency / f64::from(cell.repeats);
            }
        }
        let sampling = cells.sampling().of_some(&subjects);
        let sample = SampleMean::new(&differences, &sampling)?;

        let frequencies = sampling.frequencies();
        let sampled = sampling.units_among(&frequencies, |subject| subject)?;
        let squares = differences.iter().map(|difference| (difference - sample.mean).powi(2)).collect();
        let mut parts = vec![Part {
            weight: 1.0,
            mean_square: MeanSquare { value: sample.variance, df: sample.units - 1.0 },
            limits: VarianceLimits::new(squares, None, &frequencies, &sampled, cells.step()),
        }];
        for (own, reciprocals) in repeats.into_iter().zip(reciprocal_repeats) {
            let weight = 1.0 - reciprocals / sample.units;
            if let Some(own) = own
                && weight > 0.0
            {
                parts.push(Part { weight, mean_square: own.variance, limits: own.variance_limits });
            }
        }
        Ok(Self { cells: cells.clone(), sampling, means, differences, sample, parts })
    }

    /// Counts the subjects that both raters scored.
    pub fn subjects(&self) -> u64 {
        self.sample.units as u64
    }

    /// Returns how those subjects were sampled.
    pub fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    /// Returns each one's mean of the two raters, on the cells' working scale.
    pub fn means(&self) -> &[f64] {
        &self.means
    }

    /// Returns each one's difference, on that scale.
    pub fn differences(&self) -> &[f64] {
        &self.differences
    }

    /// Tells whether either rater's difference is a mean of repeats.
    pub fn has_repeats(&self) -> bool {
        self.parts.len() > 1
    }

    /// Returns √V. For logarithms, it is a factor.
    pub fn deviation(&self) -> f64 {
        self.cells.raw(self.variance().sqrt())
    }

    /// Returns the mean difference.
    pub fn bias(&self, limits: Limits) -> Measured {
        let bias = self.sample.mean;
        let interval = self.half_width_of_bias(limits).and_then(|half_width| {
            limits.within(Bounds::NONE, Interval { lower: bias - half_width, upper: bias + half_width })
        });
        Measured { estimate: bias, interval, method: Method::Student }.map(|bias| self.cells.raw(bias))
    }

    /// Returns the lower limit of agreement.
    pub fn lower_limit(&self, limits: Limits) -> Measured {
        self.limit(-Z_95, limits)
    }

    /// Returns the upper limit of agreement.
    pub fn upper_limit(&self, limits: Limits) -> Measured {
        self.limit(Z_95, limits)
    }

    fn variance(&self) -> f64 {
        self.parts.iter().map(|part| part.weight * part.mean_square.value).sum()
    }

    fn half_width_of_bias(&self, limits: Limits) -> Result<f64, Undefined> {
        if limits.is_classic() {
            self.sampling.require_independent()?;
        }
        self.sample.half_width(limits.confidence())
    }

    /// Returns `bias + z √V`. As a sum of two independent terms, it has limits that follow from theirs.
    fn limit(&self, z: f64, limits: Limits) -> Measured {
        let bias = self.sample.mean;
        let spread = z * self.variance().sqrt();
        let interval = || {
            let half_width = match limits {
                Limits::Classic(confidence) => {
                    tails::normal_critical(confidence.tail()) * self.sample.standard_error
                }
                Limits::Robust(_) => self.half_width_of_bias(limits)?,
            };
            let deviation = self.limits_of_variance(limits)?.map(f64::sqrt);
            let terms = [
                Limited { value: bias, at_lower: bias - half_width, at_upper: bias + half_width },
                Limited { value: spread, at_lower: z * deviation.lower, at_upper: z * deviation.upper },
            ];
            limits.within(Bounds::NONE, limits_of_sum(terms))
        };
        Measured { estimate: bias + spread, interval: interval(), method: Method::Mover }
            .map(|limit| self.cells.raw(limit))
    }

    fn limits_of_variance(&self, limits: Limits) -> Result<Interval, Undefined> {
        let mut terms = Vec::new();
        // The same hard units raise every part.
        let mut together = Luck::default();
        for &Part { weight, mean_square, limits: own } in &self.parts {
            let Uncertain { limits, luck } = own.of(mean_square, HARD_UNIT, limits)?;
            let value = weight * mean_square.value;
            terms.push(Limited { value, at_lower: weight * limits.lower, at_upper: weight * limits.upper });
            together.unseen += weight * luck.unseen;
            together.surplus += weight * luck.surplus;
        }
        Ok(together.widen(self.variance(), limits_of_sum(terms)).map(|limit| limit.max(0.0)))
    }
}
