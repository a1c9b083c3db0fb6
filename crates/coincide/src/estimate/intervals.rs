//! From a request for intervals to the methods that give them.

use std::cell::OnceCell;

use coincide_bootstrap::{Replicates, acceleration};
use coincide_inference::{Interval, Method, SamplingUnits, intervals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::options::Settings;
use crate::report::{RELIABLE, TENTATIVE};
use crate::{Ci, Coefficient, Confidence, Ratings, Statistic, Undefined};

const BINS: usize = 30;

/// A summary of bootstrap replicates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Resampling {
    /// How many were drawn.
    pub replicates: u64,
    /// How many had no value, and were left out.
    pub undefined: u64,
    /// The share of the others below 0.667.
    pub below_0_667: Option<f64>,
    /// The share below 0.800.
    pub below_0_800: Option<f64>,
    /// The smallest and the largest, if they differ.
    pub range: Option<(f64, f64)>,
    /// Their numbers in equal bins over that range.
    pub histogram: Vec<u64>,
}

impl Resampling {
    fn new(replicates: &Replicates, method: Method) -> Self {
        let sorted = replicates.sorted();
        let range =
            sorted.first().copied().zip(sorted.last().copied()).filter(|(low, high)| high - low > 1e-9);
        let bin = |(low, high): (f64, f64)| {
            let mut counts = vec![0; BINS];
            sorted.iter().for_each(|value| {
                counts[(((value - low) / (high - low) * BINS as f64) as usize).min(BINS - 1)] += 1
            });
            counts
        };
        let undefined =
            if method == Method::Studentized { replicates.unstudentized() } else { replicates.undefined() };
        Self {
            replicates: replicates.values().len() as u64,
            undefined: undefined as u64,
            below_0_667: replicates.share_below(TENTATIVE),
            below_0_800: replicates.share_below(RELIABLE),
            range,
            histogram: range.map(bin).unwrap_or_default(),
        }
    }
}

pub(crate) struct Limits {
    pub method: Method,
    pub interval: Result<Interval, Undefined>,
    pub resampling: Option<Resampling>,
}

/// A coefficient with the way that its units were sampled: one by one, or in clusters.
pub(crate) struct Sampled<'a> {
    coefficient: &'a dyn Coefficient,
    units: Result<SamplingUnits, Undefined>,
}

impl<'a> Sampled<'a> {
    pub fn new(coefficient: &'a dyn Coefficient, _: &Ratings) -> Self {
        Self { coefficient, units: coefficient.sampling().units_of(coefficient) }
    }

    /// Applies a method to the statistic whose units are the ones that were sampled.
    fn apply<T>(&self, method: impl FnOnce(&dyn Statistic) -> Result<T, Undefined>) -> Result<T, Undefined> {
        method(&self.units.clone()?.apply(self.coefficient)?)
    }

    pub fn default_interval(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        self.coefficient.interval_over(&self.units.clone()?, confidence)
    }

    pub fn standard_error(&self) -> Result<f64, Undefined> {
        self.apply(|statistic| statistic.standard_error())
    }

    /// Returns the outcome of each method. All unit bootstraps share one set of replicates.
    pub fn limits(&self, settings: &Settings<'_>) -> Vec<Option<Limits>> {
        let (confidence, bootstrap, drawn) = (settings.confidence, &settings.bootstrap, OnceCell::new());
        let draw = |statistic: &dyn Statistic| {
            settings.expect(bootstrap.replicates());
            let studentized = settings.methods.contains(&Ci::Studentized);
            match studentized && statistic.standard_error().is_ok() {
                true => bootstrap.resample_with_errors(statistic),
                false => bootstrap.resample(statistic),
            }
        };
        let direct = |method, interval| Limits { method, interval, resampling: None };
        type Form<'f> = &'f dyn Fn(&Replicates) -> Result<Interval, Undefined>;
        let from = |method, replicates: &Result<Replicates, Undefined>, form: Form<'_>| Limits {
            method,
            interval: replicates.as_ref().map_err(|why| *why).and_then(form),
            resampling: replicates.as_ref().ok().map(|replicates| Resampling::new(replicates, method)),
        };
        let resampled = |method, form: Form<'_>| from(method, drawn.get_or_init(|| self.apply(draw)), form);
        let pairs = || {
            let pairs = self.coefficient.pair_sample()?;
            settings.expect(bootstrap.replicates());
            bootstrap.resample_pairs(self.coefficient.estimate()?, &pairs)
        };
        let limits = |ci: &Ci| {
            Some(match ci {
                Ci::None => return None,
                Ci::Auto => direct(self.coefficient.method(), self.default_interval(confidence)),
                Ci::Wald => direct(Method::Wald, self.apply(|s| intervals::wald(s, confidence))),
                Ci::Jackknife => {
                    direct(Method::Jackknife, self.apply(|s| intervals::jackknife(s, confidence)))
                }
                Ci::Basic => resampled(Method::Basic, &|r| r.basic(confidence)),
                Ci::Percentile => resampled(Method::Percentile, &|r| r.percentile(confidence)),
                Ci::Normal => resampled(Method::Normal, &|r| r.normal(confidence)),
                Ci::Bca => resampled(Method::Bca, &|r| r.bca(confidence, self.apply(|s| acceleration(s))?)),
                Ci::Studentized => resampled(Method::Studentized, &|r| r.studentized(confidence)),
                Ci::Krippendorff => from(Method::Krippendorff, &pairs(), &|r| r.percentile(confidence)),
            })
        };
        settings.methods.iter().map(limits).collect()
    }
}
