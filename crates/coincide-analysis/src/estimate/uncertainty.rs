//! From a request for intervals to the methods that give them.

use std::cell::OnceCell;

use coincide_bootstrap::{Replicates, acceleration};
use coincide_inference::{
    Coefficient, ConfidenceCurve, Interval, Method, RaterSampling, RaterVariance, Sampled, SamplingUnits,
    Statistic, intervals,
};

use super::resampling::Resampling;
use crate::{Ci, Defined, Settings};

/// The outcome of one interval method.
#[derive(Debug, Clone)]
pub struct Limits {
    /// The method.
    pub method: Method,
    /// The interval.
    pub interval: Defined<Interval>,
    /// The distribution behind a bootstrap interval.
    pub resampling: Option<Resampling>,
}

/// A coefficient's standard error and intervals, under the sampling of its ratings.
pub struct Uncertainty<'a> {
    coefficient: &'a dyn Coefficient,
    settings: &'a Settings,
    units: Defined<SamplingUnits>,
    raters: Defined<RaterVariance>,
    /// All bootstraps of units share one set.
    replicates: OnceCell<Defined<Replicates>>,
}

impl std::fmt::Debug for Uncertainty<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Uncertainty").finish_non_exhaustive()
    }
}

impl<'a> Uncertainty<'a> {
    /// Finds the coefficient's sampling units, once for all methods.
    pub fn new(coefficient: &'a dyn Coefficient, settings: &'a Settings) -> Self {
        let sampling = coefficient.sampling();
        Self {
            coefficient,
            settings,
            units: sampling.units_of(coefficient),
            raters: match settings.rater_sampling {
                RaterSampling::Fixed => Ok(RaterVariance::NONE),
                RaterSampling::Random => coefficient.rater_variance(&sampling),
            },
            replicates: OnceCell::new(),
        }
    }

    fn sampled(&self) -> Defined<Sampled<&'a dyn Coefficient>> {
        self.units.clone()?.apply(self.coefficient)
    }

    fn curve(&self) -> Defined<ConfidenceCurve> {
        self.coefficient.confidence_curve(&self.units.clone()?, self.raters?)
    }

    pub(super) fn standard_error(&self) -> Defined<f64> {
        Ok(self.sampled()?.standard_error()?.hypot(self.raters?.excess().sqrt()))
    }

    /// For random raters, Gwet (2008) adds the whole of their jackknife variance.
    fn classic(&self) -> Defined<Interval> {
        let of_raters = self.raters?.between_raters;
        if of_raters > 0.0 {
            intervals::student(self.coefficient, of_raters, self.settings.confidence)
        } else {
            self.coefficient.classic_interval(self.settings.confidence)
        }
    }

    /// Returns the outcome of a method, unless no interval is asked for.
    pub fn limits(&self, ci: Ci) -> Option<Limits> {
        let confidence = self.settings.confidence;
        let direct = |method, interval| Limits { method, interval, resampling: None };
        let replicates = || self.replicates.get_or_init(|| self.resample_units());
        Some(match ci {
            Ci::None => return None,
            Ci::Auto => {
                direct(self.coefficient.method(), self.curve().and_then(|curve| curve.at(confidence)))
            }
            Ci::Classic => direct(self.coefficient.classic_method(), self.classic()),
            Ci::Wald => {
                direct(Method::Wald, self.sampled().and_then(|sampled| intervals::wald(&sampled, confidence)))
            }
            Ci::Jackknife => {
                let is_first_order = self.sampled().is_ok_and(|sampled| sampled.deletes_to_first_order());
                let method = if is_first_order { Method::FirstOrderJackknife } else { Method::Jackknife };
                direct(method, self.sampled().and_then(|sampled| intervals::jackknife(&sampled, confidence)))
            }
            Ci::Basic => resampled(Method::Basic, replicates(), |drawn| drawn.basic(confidence)),
            Ci::Percentile => {
                resampled(Method::Percentile, replicates(), |drawn| drawn.percentile(confidence))
            }
            Ci::Normal => resampled(Method::Normal, replicates(), |drawn| drawn.normal(confidence)),
            Ci::Bca => resampled(Method::Bca, replicates(), |drawn| {
                drawn.bca(confidence, acceleration(&self.sampled()?)?)
            }),
            Ci::Studentized => {
                resampled(Method::Studentized, replicates(), |drawn| drawn.studentized(confidence))
            }
            Ci::Krippendorff => {
                resampled(Method::Krippendorff, &self.resample_pairs(), |drawn| drawn.percentile(confidence))
            }
        })
    }

    fn resample_units(&self) -> Defined<Replicates> {
        let sampled = self.sampled()?;
        let bootstrap = &self.settings.bootstrap;
        self.settings.expect(bootstrap.replicates());
        if self.settings.methods.contains(&Ci::Studentized) && sampled.standard_error().is_ok() {
            bootstrap.resample_with_errors(&sampled)
        } else {
            bootstrap.resample(&sampled)
        }
    }

    fn resample_pairs(&self) -> Defined<Replicates> {
        let pairs = self.coefficient.pair_sample()?;
        self.settings.expect(self.settings.bootstrap.replicates());
        self.settings.bootstrap.resample_pairs(self.coefficient.estimate()?, &pairs)
    }
}

fn resampled(
    method: Method,
    replicates: &Defined<Replicates>,
    interval: impl FnOnce(&Replicates) -> Defined<Interval>,
) -> Limits {
    match replicates {
        Ok(drawn) => {
            Limits { method, interval: interval(drawn), resampling: Some(Resampling::new(drawn, method)) }
        }
        Err(why) => Limits { method, interval: Err(*why), resampling: None },
    }
}
