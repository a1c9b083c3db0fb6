//! Intraclass correlations: the share of the variance that lies between units.
//!
//! Their formulas are in `mean_squares.rs`. The mean squares come from `anova` or `reml`.

mod anova;
#[cfg(feature = "reml")]
mod components;
mod curve;
mod f_limits;
mod form;
mod mean_squares;
mod mover;
#[cfg(feature = "reml")]
mod reml;
mod shared_effects;
mod slopes;
mod variances;

use coincide_inference::{
    Bounds, Coefficient, Confidence, ConfidenceCurve, Interval, Method, Parts, RaterVariance, Sample,
    Sampling, SamplingUnits, Statistic, Test, Undefined, intervals,
};

use crate::design_effect::DesignEffect;
pub use anova::Anova;
#[cfg(feature = "reml")]
pub use components::{Components, Source};
use curve::Curve;
pub use form::{Definition, IccForm, Measure, Model};
use mean_squares::MeanSquares;
#[cfg(feature = "reml")]
pub use reml::Reml;
pub use variances::{MeanOf, Variances};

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
/// - **Source:** Shrout and Fleiss (1979); McGraw and Wong (1996) for the F tests and the classic
///   limits. The standard error is the delta method's under normality. The default limits are Zou and
///   Donner's (2008), with this project's allowances for scores that are not normal.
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
    estimator: Estimator,
    form: IccForm,
    classic_method: Method,
}

#[derive(Debug, Clone)]
enum Estimator {
    Anova(Anova),
    #[cfg(feature = "reml")]
    Reml(Reml),
}

impl Anova {
    /// Returns one of the six intraclass correlations.
    pub fn icc(&self, form: IccForm) -> Icc {
        Icc { estimator: Estimator::Anova(self.clone()), form, classic_method: Method::F }
    }

    /// Returns Cronbach's (1951) alpha with raters as items, which equals ICC(3,k). Its classic interval is
    /// Feldt's (1965), which equals that form's F interval.
    pub fn cronbach(&self) -> Icc {
        Icc { classic_method: Method::Feldt, ..self.icc(IccForm::ICC3K) }
    }
}

#[cfg(feature = "reml")]
impl Reml {
    /// Returns an intraclass correlation.
    ///
    /// # Errors
    /// If `form` is one-way and the fit two-way, or the reverse.
    pub fn icc(&self, form: IccForm) -> Result<Icc, Undefined> {
        if (form.model == Model::OneWay) != self.scores.is_one_way() {
            return Err(Undefined::MethodNotApplicable);
        }
        Ok(Icc { estimator: Estimator::Reml(self.clone()), form, classic_method: Method::Student })
    }
}

impl Icc {
    fn is_anova(&self) -> bool {
        matches!(self.estimator, Estimator::Anova(_))
    }

    fn mean_squares(&self) -> Result<MeanSquares, Undefined> {
        match &self.estimator {
            Estimator::Anova(anova) => anova.mean_squares(self.form.model),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => reml.mean_squares,
        }
    }

    fn value_of(&self, mean_squares: MeanSquares) -> Result<f64, Undefined> {
        let icc = mean_squares.icc(self.form)?;
        // REML's variances are not negative, but for rounding.
        Ok(if self.is_anova() { icc } else { icc.max(0.0) })
    }

    fn curve(
        &self,
        table: MeanSquares,
        share_of_slopes: f64,
        units: &SamplingUnits,
    ) -> Result<ConfidenceCurve, Undefined> {
        self.estimate()?;
        let effect = self.design_effect(units)?;
        let curve = Curve { table, share_of_slopes, effect, effect_of_repeats: None, step: self.step() };
        let form = self.form;
        let bounds = self.bounds();
        Ok(ConfidenceCurve::new(move |confidence| curve.of_form(form, bounds, confidence)))
    }

    fn step(&self) -> f64 {
        match &self.estimator {
            Estimator::Anova(anova) => anova.scaling().step(anova.units.ratings()),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => reml.scores.scaling.step(reml.scores.tallies.ratings()),
        }
    }

    fn share_of_slopes(&self) -> Result<f64, Undefined> {
        match &self.estimator {
            Estimator::Anova(anova) => anova.effects.share_of_slopes(|| anova.slopes()),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => reml.effects.share_of_slopes(|| reml.slopes()),
        }
    }

    fn design_effect(&self, units: &SamplingUnits) -> Result<DesignEffect, Undefined> {
        let compute = || {
            let squares = match &self.estimator {
                Estimator::Anova(anova) => anova.unit_squares(self.form.model)?,
                #[cfg(feature = "reml")]
                Estimator::Reml(reml) => reml.unit_squares()?,
            };
            DesignEffect::new(&squares, self.frequencies(), units)
        };
        match (units, &self.estimator) {
            (SamplingUnits::Clusters(_), _) => compute(),
            (SamplingUnits::Units, Estimator::Anova(anova)) => anova.effects.get(self.form.model, compute),
            #[cfg(feature = "reml")]
            (SamplingUnits::Units, Estimator::Reml(reml)) => reml.effects.get(self.form.model, compute),
        }
    }
}

impl Statistic for Icc {
    fn frequencies(&self) -> &[u64] {
        match &self.estimator {
            Estimator::Anova(anova) => anova.units.frequencies(),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => &reml.frequencies,
        }
    }

    fn estimate(&self) -> Result<f64, Undefined> {
        self.value_of(self.mean_squares()?)
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        self.value_of(match &self.estimator {
            Estimator::Anova(anova) => anova.resampled_mean_squares(frequencies, self.form.model)?,
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => reml.scores.mean_squares(frequencies)?,
        })
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        let estimator = match &self.estimator {
            Estimator::Anova(anova) => Estimator::Anova(anova.refit(frequencies)),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => Estimator::Reml(reml.scores.fit(frequencies)),
        };
        Box::new(Self { estimator, ..*self })
    }

    fn bounds(&self) -> Bounds {
        match self.mean_squares() {
            Ok(mean_squares) if self.is_anova() => mean_squares.bounds(self.form),
            _ => Bounds::PROPORTION,
        }
    }

    fn sampling(&self) -> Sampling {
        match &self.estimator {
            Estimator::Anova(anova) => anova.units.sampling(),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => reml.scores.sampling(),
        }
    }

    fn pattern_of(&self, unit: usize) -> usize {
        match &self.estimator {
            Estimator::Anova(anova) => anova.units.pattern_of(unit),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => reml.scores.pattern_of(unit),
        }
    }

    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        let value = |mean_squares| self.value_of(mean_squares).ok();
        match &self.estimator {
            Estimator::Anova(anova) => anova.without_each(self.form.model, value),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => reml.without_each(value),
        }
    }

    fn independent_standard_error(&self) -> Result<f64, Undefined> {
        self.mean_squares()?.standard_error(self.form)
    }
}

impl Coefficient for Icc {
    fn sample(&self) -> Sample {
        match &self.estimator {
            Estimator::Anova(anova) => anova.units.sample(),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => reml.scores.sample(),
        }
    }

    fn method(&self) -> Method {
        Method::Mover
    }

    fn confidence_curve(
        &self,
        units: &SamplingUnits,
        _: RaterVariance,
    ) -> Result<ConfidenceCurve, Undefined> {
        let is_agreement = self.form.model == Model::TwoWay(Definition::Agreement);
        let share_of_slopes = if is_agreement { self.share_of_slopes()? } else { 0.0 };
        self.curve(self.mean_squares()?, share_of_slopes, units)
    }

    fn curve_for_fixed_raters(&self, units: &SamplingUnits) -> Result<ConfidenceCurve, Undefined> {
        self.curve(self.mean_squares()?.with_fixed_raters(), 0.0, units)
    }

    /// The model has random raters already: their offsets are a term of agreement, are part of the one-way
    /// error, and do not enter consistency.
    fn rater_variance(&self, _: &Sampling) -> Result<RaterVariance, Undefined> {
        Ok(RaterVariance::NONE)
    }

    fn classic_method(&self) -> Method {
        self.classic_method
    }

    fn classic_interval(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        if !self.is_anova() {
            return intervals::student(self, 0.0, confidence);
        }
        self.sampling().require_independent()?;
        f_limits::of_form(&self.mean_squares()?, self.form, confidence)
    }

    fn independent_test(&self) -> Option<Test> {
        if !self.is_anova() || self.estimate().is_err() {
            return None;
        }
        self.mean_squares().ok()?.test()
    }

    fn parts(&self) -> Parts {
        let Ok(mean_squares) = self.mean_squares() else { return Parts::default() };
        let scaling = match &self.estimator {
            Estimator::Anova(anova) => anova.scaling(),
            #[cfg(feature = "reml")]
            Estimator::Reml(reml) => reml.scores.scaling,
        };
        let variances = mean_squares.variances();
        Parts {
            unit_variance: scaling.raw_variance(variances.units),
            rater_variance: if self.form.model == Model::OneWay {
                None
            } else {
                scaling.raw_variance(variances.raters)
            },
            residual_variance: scaling.raw_variance(variances.residual),
            scores_averaged: (self.form.measure == Measure::Average).then_some(mean_squares.scores_averaged),
            ..Parts::default()
        }
    }
}
