//! Lin's concordance correlation. Its formulas are in `moments.rs`.

mod deletion;
mod moments;

use std::sync::Arc;

use coincide_coincidence::Tallies;
use coincide_inference::intervals::{fisher_z, informative};
use coincide_inference::{
    Bounds, Coefficient, Confidence, ConfidenceCurve, Interval, Method, RaterVariance, Sample, Sampling,
    SamplingUnits, Statistic, Undefined, jackknife, tails, unit_count, weighted,
};

use crate::Unfit;
use crate::complete::Complete;
use crate::rare_events::{self, extreme_squared_deviation};
use crate::scaling::Scaling;
use moments::{Moments, Scores};

/// How closely two raters' scores lie on the line of equality:
/// `2 s_xy / (s_x² + s_y² + (mean x - mean y)²)`, with moments divided by n.
///
/// - **Source:** Lin (1989), with the variance as corrected in Lin (2000). Limits are formed on
///   Fisher's z scale; the classic ones are his, and the default ones also hold for scores that are not normal.
/// - **Missing data:** units that one of the two did not rate are left out.
/// - **Undefined:** with fewer than two units, or if all scores are equal.
///
/// ```
/// # use coincide_siblings::*;
/// // Perfectly correlated, but one point apart.
/// let ratings = Ratings::from_rows([[1, 2], [2, 3], [3, 4]])?;
/// assert!((Concordance::new(&ratings)?.estimate()? - 4.0 / 7.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Concordance {
    units: Complete,
    /// Those of each complete pattern.
    scores: Arc<Vec<Scores>>,
    moments: Result<Moments, Undefined>,
}

impl Concordance {
    /// Sets up the coefficient.
    ///
    /// # Errors
    /// Unless two named raters gave numbers or ordered labels to some of the same units.
    pub fn new(ratings: impl Into<Tallies>) -> Result<Self, Unfit> {
        let units = Complete::pair(&ratings.into())?;
        let scaling = Scaling::of(units.ratings())?;
        let mut scores = vec![Scores::default(); units.frequencies().len()];
        for (pattern, _) in weighted(units.frequencies()) {
            if let &[x, y] = units.scores()(pattern) {
                scores[pattern] = Scores { x: scaling.scaled(x), y: scaling.scaled(y) };
            }
        }
        Ok(Self::fitted(units, Arc::new(scores)))
    }

    fn fitted(units: Complete, scores: Arc<Vec<Scores>>) -> Self {
        Self { moments: Moments::of(&scores, units.frequencies()), units, scores }
    }
}

impl Statistic for Concordance {
    fn frequencies(&self) -> &[u64] {
        self.units.frequencies()
    }

    fn estimate(&self) -> Result<f64, Undefined> {
        self.moments?.concordance()
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        Moments::of(&self.scores, frequencies)?.concordance()
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        Box::new(Self::fitted(self.units.resampled(frequencies), self.scores.clone()))
    }

    fn bounds(&self) -> Bounds {
        Bounds::CORRELATION
    }

    fn sampling(&self) -> Sampling {
        self.units.sampling()
    }

    fn pattern_of(&self, unit: usize) -> usize {
        self.units.pattern_of(unit)
    }

    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        let moments = self.moments?;
        let mut values = vec![None; self.scores.len()];
        for (pattern, _) in weighted(self.frequencies()) {
            values[pattern] =
                deletion::without(&moments, self.scores[pattern]).and_then(|rest| rest.concordance().ok());
        }
        Ok(values)
    }

    fn independent_standard_error(&self) -> Result<f64, Undefined> {
        self.moments?.standard_error()
    }
}

impl Coefficient for Concordance {
    fn sample(&self) -> Sample {
        self.units.sample()
    }

    fn method(&self) -> Method {
        Method::WidenedZ
    }

    /// The standard error is the larger of Lin's, which holds for normal scores, and the jackknife's. The limits
    /// also allow for the guesses and the extreme units that a sample can lack.
    fn confidence_curve(
        &self,
        units: &SamplingUnits,
        _: RaterVariance,
    ) -> Result<ConfidenceCurve, Undefined> {
        let estimate = self.estimate()?;
        let n = self.moments?.n;
        let sampled = units.apply(self)?;
        let clusters = matches!(units, SamplingUnits::Clusters(_)).then(|| unit_count(sampled.frequencies()));
        let by_lin = self.independent_standard_error()?;
        let standard_error = jackknife::standard_error(&sampled)?.max(by_lin);
        let design_effect = (standard_error / by_lin).powi(2);
        let bounds = self.bounds();
        Ok(ConfidenceCurve::new(move |confidence| {
            let quantile = match clusters {
                None => tails::normal_critical(confidence.tail()),
                Some(clusters) => tails::t_critical(confidence.tail(), clusters - 1.0),
            };
            let observed = match informative(standard_error) {
                Ok(standard_error) => fisher_z(estimate, quantile * standard_error, bounds, confidence)?,
                Err(_) if estimate > 0.0 => Interval { lower: estimate, upper: estimate },
                Err(why) => return Err(why),
            };
            // A guess takes its unit's part of the covariance away, and an extreme unit adds to the denominator.
            let unseen = rare_events::unseen(confidence, design_effect, n) * estimate.max(0.0) / n;
            let lower = estimate - (estimate - observed.lower).hypot(unseen);
            let upper =
                observed.upper.max(1.0 - (1.0 - estimate) / (1.0 + unseen * extreme_squared_deviation(n)));
            Ok(confidence.interval(lower, upper, bounds))
        }))
    }

    fn classic_method(&self) -> Method {
        Method::FisherZ
    }

    fn classic_interval(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        self.sampling().require_independent()?;
        let half_width =
            tails::normal_critical(confidence.tail()) * informative(self.independent_standard_error()?)?;
        fisher_z(self.estimate()?, half_width, self.bounds(), confidence)
    }
}
