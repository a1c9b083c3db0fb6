//! How far one rater's repeats lie apart.

use coincide_inference::{Bounds, Interval, SampleMean, Undefined};

use crate::cells::Cells;
use crate::mean_square::MeanSquare;
use crate::measured::{Limits, Measured};
use crate::variance_limits::{HARD_UNIT, Uncertain, VarianceLimits};

/// One rater's standard deviation s within subjects, and their coefficient of variation.
///
/// `s² = Σ (score - its subject's mean)² / Σ (repeats - 1)`, over the rater's scores. The repeatability
/// coefficient is `1.96 √2 s`, which is [`Measured::detectable_change`] of the deviation.
///
/// - **Source:** Bland and Altman (1999). The classic limits are chi-squared's.
/// - **Missing data:** a subject with one score adds only to the rater's mean.
/// - **Undefined:** if the rater scored no subject twice; the coefficient of variation also if their mean is
///   not positive.
///
/// ```
/// # use coincide_siblings::*;
/// let scores = [("a", 1, 10), ("a", 2, 12), ("b", 1, 20), ("b", 2, 18), ("c", 1, 30), ("c", 2, 30)];
/// let ratings = Ratings::from_repeats(scores.map(|(unit, occasion, score)| (unit, "ana", occasion, score)))?;
/// let ana = Repeatability::new(&Cells::new(&ratings)?, 0)?;
/// assert!((ana.deviation(Limits::default()).estimate - (4.0f64 / 3.0).sqrt()).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Repeatability {
    cells: Cells,
    pub(crate) variance: MeanSquare,
    pub(crate) variance_limits: VarianceLimits,
    mean: f64,
    /// Of each subject's part in the error of the mean.
    error_of_mean: Result<SampleMean, Undefined>,
    repeated_subjects: u64,
}

impl Repeatability {
    /// Pools one rater's repeats.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(cells: &Cells, rater: usize) -> Result<Self, Undefined> {
        if !cells.has_repeats() {
            return Err(Undefined::NoRepeats);
        }
        let mut subjects = Vec::new();
        let mut own = Vec::new();
        let mut squares = 0.0;
        let mut df = 0.0;
        let mut total = 0.0;
        let mut scores = 0.0;
        let mut repeated_subjects = 0;
        for (subject, frequency) in coincide_inference::weighted(cells.frequencies()) {
            let Some(&cell) = cells.get(subject, rater) else { continue };
            subjects.push(subject as u32);
            own.push(cell);
            squares += frequency * cell.squares;
            df += frequency * cell.df();
            total += frequency * f64::from(cell.repeats) * cell.mean;
            scores += frequency * f64::from(cell.repeats);
            if cell.repeats > 1 {
                repeated_subjects += cells.frequencies()[subject];
            }
        }
        if df == 0.0 {
            return Err(Undefined::NoRepeats);
        }

        let sampling = cells.sampling().of_some(&subjects);
        let frequencies = sampling.frequencies();
        let variance_limits = VarianceLimits::new(
            own.iter().map(|cell| cell.squares).collect(),
            Some(own.iter().map(|cell| cell.df()).collect()),
            &frequencies,
            &sampling.units_among(&frequencies, |subject| subject)?,
            cells.step(),
        );
        let mean = total / scores;
        let per_subject = scores / coincide_inference::unit_count(&frequencies);
        let parts: Vec<f64> =
            own.iter().map(|cell| f64::from(cell.repeats) / per_subject * (cell.mean - mean)).collect();
        Ok(Self {
            cells: cells.clone(),
            variance: MeanSquare { value: squares / df, df },
            variance_limits,
            mean,
            error_of_mean: SampleMean::new(&parts, &sampling),
            repeated_subjects,
        })
    }

    /// Counts the subjects that the rater scored more than once.
    pub fn subjects(&self) -> u64 {
        self.repeated_subjects
    }

    /// Returns s. For logarithms, it is a factor.
    pub fn deviation(&self, limits: Limits) -> Measured {
        let interval =
            self.limits_of_deviation(limits).and_then(|both| limits.within(Bounds::NON_NEGATIVE, both));
        Measured { estimate: self.variance.value.sqrt(), interval, method: limits.chi_squared_method() }
            .map(|deviation| self.cells.raw(deviation))
    }

    /// Returns s over the mean of the rater's scores. The classic limits take that mean as known.
    ///
    /// # Errors
    /// Unless the mean is positive, and the cells hold the scores themselves.
    pub fn coefficient_of_variation(&self, limits: Limits) -> Result<Measured, Undefined> {
        if self.cells.are_logarithms() {
            return Err(Undefined::MethodNotApplicable);
        } else if self.mean <= 0.0 {
            return Err(Undefined::NeedsPositiveValues);
        }
        let s = self.variance.value.sqrt();
        let interval = || {
            let mut of_s = self.limits_of_deviation(limits)?;
            if !limits.is_classic() && s > 0.0 {
                // On the logarithmic scale it is a difference, whose limits follow from those of its terms.
                let of_mean = self.error_of_mean?.half_width(limits.confidence())? / self.mean;
                let distance = |limit: f64| (limit / s).ln().hypot(of_mean);
                of_s =
                    Interval { lower: s / distance(of_s.lower).exp(), upper: s * distance(of_s.upper).exp() };
            }
            limits.within(Bounds::NON_NEGATIVE, of_s.map(|limit| limit / self.mean))
        };
        Ok(Measured { estimate: s / self.mean, interval: interval(), method: limits.chi_squared_method() })
    }

    /// Returns `√(exp(s²) - 1)`: the coefficient of variation of log-normal errors in proportion to the score.
    ///
    /// # Errors
    /// Unless the cells hold logarithms.
    pub fn proportional_variation(&self, limits: Limits) -> Result<Measured, Undefined> {
        if !self.cells.are_logarithms() {
            return Err(Undefined::MethodNotApplicable);
        }
        Ok(self.deviation(limits).map(|factor| factor.ln().powi(2).exp_m1().sqrt()))
    }

    fn limits_of_deviation(&self, limits: Limits) -> Result<Interval, Undefined> {
        let Uncertain { limits, luck } = self.variance_limits.of(self.variance, HARD_UNIT, limits)?;
        Ok(luck.widen(self.variance.value, limits).map(|variance| variance.max(0.0).sqrt()))
    }
}
