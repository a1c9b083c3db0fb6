//! Intraclass correlations: the share of the variance that lies between units.

mod anova;
#[cfg(feature = "reml")]
mod deviance;
mod form;
mod mean_squares;
#[cfg(feature = "reml")]
mod newton;
#[cfg(feature = "reml")]
mod reml;

use coincide_inference::{
    Bounds, Clustered, Clusters, Coefficient, Confidence, Interval, Method, Sample, Statistic, Test,
    Undefined, intervals,
};
use coincide_ratings::Scale;

pub use anova::Anova;
pub use form::{Definition, IccForm, Measure, Model};
use mean_squares::MeanSquares;
#[cfg(feature = "reml")]
pub use reml::Reml;

/// An intraclass correlation, from [`Anova::icc`] or, for data with gaps, `Reml::icc`.
///
/// With variances u of the units, r of the raters and e of the residual, and k scores in an average:
///
/// | Model | Single | Average |
/// |---|---|---|
/// | one-way | `u / (u + e)` | `u / (u + e/k)` |
/// | two-way, agreement | `u / (u + r + e)` | `u / (u + (r + e)/k)` |
/// | two-way, consistency | `u / (u + e)` | `u / (u + e/k)` |
///
/// - **Source:** Shrout and Fleiss (1979); McGraw and Wong (1996) for the F tests and limits. The
///   standard error is the delta method's under normality.
/// - **Missing data:** the analysis of variance leaves out units that some rater did not rate, and
///   keeps negative estimates. REML uses every rating, keeps variances at or above zero, and takes
///   k as the harmonic mean of the ratings per unit.
/// - **Undefined:** with fewer than two units, with no variation, or where the estimated
///   denominator is not positive.
///
/// ```
/// # use coincide_siblings::*;
/// // Shrout and Fleiss (1979), table 2.
/// let scores = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]];
/// let anova = Anova::new(&Ratings::from_rows(scores)?)?;
/// assert!((anova.icc(IccForm::ICC2).estimate()? - 0.29).abs() < 0.005);
/// assert!((anova.icc(IccForm::ICC3K).estimate()? - 0.91).abs() < 0.005);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Icc {
    source: Source,
    form: IccForm,
    is_cronbach: bool,
}

#[derive(Debug, Clone)]
enum Source {
    Anova(Anova),
    #[cfg(feature = "reml")]
    Reml(Reml),
}

/// A power of two that brings the scores below 1 without rounding, so that squares cannot overflow.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Units(f64);

impl Units {
    fn of(scale: &Scale) -> Result<Self, Undefined> {
        let numbers = scale.is_ordered().then_some(scale.numbers()).ok_or(Undefined::NeedsNumbers)?;
        let size =
            |numbers: &[f64]| numbers.iter().fold(f64::MIN_POSITIVE, |most, number| most.max(number.abs()));
        // Numbers that were not declared ascend, so the largest is at an end.
        let largest = if scale.is_declared() || numbers.is_empty() {
            size(numbers)
        } else {
            size(&[numbers[0], numbers[numbers.len() - 1]])
        };
        Ok(Self(2f64.powi(-(largest.log2().ceil() as i32).clamp(-1000, 1000))))
    }

    #[inline]
    fn scaled(self, score: f64) -> f64 {
        score * self.0
    }

    /// Converts a variance back to the scores' own units, if a float can hold it.
    fn raw_variance(self, variance: f64) -> Option<f64> {
        Some(variance / self.0 / self.0).filter(|raw| raw.is_normal() || variance == 0.0)
    }
}

impl Icc {
    fn mean_squares(&self, frequencies: &[u64]) -> Result<MeanSquares, Undefined> {
        match &self.source {
            Source::Anova(anova) => anova
                .sums(frequencies)
                .map(|sums| anova.mean_squares(sums.count, sums.squares, self.form.model)),
            #[cfg(feature = "reml")]
            Source::Reml(reml) => reml.mean_squares(frequencies),
        }
    }

    fn is_anova(&self) -> bool {
        matches!(self.source, Source::Anova(_))
    }
}

impl Statistic for Icc {
    fn frequencies(&self) -> &[u64] {
        match &self.source {
            Source::Anova(anova) => anova.units.frequencies(),
            #[cfg(feature = "reml")]
            Source::Reml(reml) => reml.frequencies(),
        }
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        let icc = self.mean_squares(frequencies)?.icc(self.form)?;
        Ok(if self.is_anova() { icc } else { icc.max(0.0) })
    }

    fn bounds(&self) -> Bounds {
        match self.mean_squares(self.frequencies()) {
            Ok(mean_squares) if self.is_anova() => mean_squares.bounds(self.form),
            _ => Bounds::PROPORTION,
        }
    }

    fn leave_one_out(&self, frequencies: &[u64]) -> Result<Vec<Option<f64>>, Undefined> {
        match &self.source {
            Source::Anova(anova) => anova.without_each(frequencies, |n, squares| {
                anova.mean_squares(n, squares, self.form.model).icc(self.form).ok()
            }),
            #[cfg(feature = "reml")]
            Source::Reml(reml) => reml.without_each(frequencies, |fewer| self.evaluate(fewer).ok()),
        }
    }

    fn standard_error(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        self.mean_squares(frequencies)?.standard_error(self.form)
    }
}

impl Coefficient for Icc {
    fn sample(&self) -> Sample {
        match &self.source {
            Source::Anova(anova) => anova.units.sample(),
            #[cfg(feature = "reml")]
            Source::Reml(reml) => reml.sample(),
        }
    }

    fn pattern_of(&self, unit: usize) -> usize {
        match &self.source {
            Source::Anova(anova) => anova.units.0.pattern_of(unit),
            #[cfg(feature = "reml")]
            Source::Reml(reml) => reml.pattern_of(unit),
        }
    }

    fn method(&self) -> Method {
        match (self.is_anova(), self.is_cronbach) {
            (true, true) => Method::Feldt,
            (true, false) => Method::F,
            (false, _) => Method::Mover,
        }
    }

    fn interval(&self, confidence: Confidence, clusters: Option<&Clusters>) -> Result<Interval, Undefined> {
        let mut mean_squares = self.mean_squares(self.frequencies())?;
        if let Some(clusters) = clusters {
            // Clusters leave less to learn about the units: shrink the degrees of freedom by the
            // design effect. Consistency is used to measure it, since raters are not resampled.
            let model = if self.form.model == Model::OneWay { Model::OneWay } else { IccForm::ICC3.model };
            let plain = Self { form: IccForm { model, measure: Measure::Single }, ..self.clone() };
            let dealt = if self.is_anova() { clusters.clone() } else { clusters.dealt_into(REFITTED_GROUPS) };
            let effect = design_effect(&plain, &dealt, confidence)?;
            [0, 2]
                .into_iter()
                .for_each(|source| mean_squares.df[source] = (mean_squares.df[source] / effect).max(1.0));
        }
        match &self.source {
            Source::Anova(_) => mean_squares.f_limits(self.form, confidence),
            #[cfg(feature = "reml")]
            Source::Reml(_) => mean_squares.mover_limits(self.form, confidence),
        }
    }

    fn test(&self) -> Option<Test> {
        self.estimate().ok().filter(|_| self.is_anova())?;
        self.mean_squares(self.frequencies()).ok()?.test()
    }

    fn parts(&self) -> Vec<(&'static str, f64)> {
        let Ok(mean_squares) = self.mean_squares(self.frequencies()) else { return Vec::new() };
        let scaling = match &self.source {
            Source::Anova(anova) => anova.scaling,
            #[cfg(feature = "reml")]
            Source::Reml(reml) => reml.scaling(),
        };
        let variances = ["unit-variance", "rater-variance", "residual-variance"]
            .into_iter()
            .zip(mean_squares.variances());
        let kept =
            variances.filter(|(name, _)| self.form.model != Model::OneWay || *name != "rater-variance");
        let mut parts: Vec<_> =
            kept.filter_map(|(name, variance)| Some((name, scaling.raw_variance(variance)?))).collect();
        parts.extend(
            (self.form.measure == Measure::Average).then_some(("scores-averaged", mean_squares.averaged)),
        );
        parts
    }
}

/// A model that must be refitted is jackknifed over at most this many groups of clusters.
const REFITTED_GROUPS: u32 = 20;

/// Returns by how much clusters multiply a statistic's variance, at least 1, and further by what
/// Student's t adds for their number.
pub(crate) fn design_effect(
    statistic: &impl Statistic,
    clusters: &Clusters,
    confidence: Confidence,
) -> Result<f64, Undefined> {
    use coincide_inference::{standard_error_of, tails};

    let clustered = Clustered::new(statistic, clusters)?;
    let influence = intervals::jackknife_influence(&clustered, clustered.frequencies())?;
    let ratio = standard_error_of(&influence, clustered.frequencies())?
        / statistic.standard_error(statistic.frequencies())?;
    let t = |count: f64| tails::t_critical(confidence.tail(), count - 1.0);
    let units = statistic.frequencies().iter().sum::<u64>() as f64;
    Ok((ratio * t(clusters.count() as f64) / t(units)).max(1.0).powi(2).min(units))
}
