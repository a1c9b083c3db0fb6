//! What an agreement coefficient adds to a bare statistic.

use serde::{Deserialize, Serialize};

use crate::{
    Confidence, ConfidenceCurve, Interval, RaterSampling, RaterVariance, Sampling, SamplingUnits, Statistic,
    Undefined, intervals, tails,
};

/// A statistic that knows its sample, its default interval and its test.
pub trait Coefficient: Statistic {
    /// Counts what the coefficient used.
    fn sample(&self) -> Sample;

    /// Names the method of [`Coefficient::interval`].
    fn method(&self) -> Method;

    /// Returns the default confidence interval. It uses no random numbers.
    ///
    /// With `None`, the units are taken as the ratings say they were sampled, clusters included, and the
    /// raters as fixed.
    fn interval(&self, confidence: Confidence, sampling: Option<&Sampling>) -> Result<Interval, Undefined> {
        let sampling = sampling.cloned().unwrap_or_else(|| self.sampling());
        let raters = match sampling.raters() {
            RaterSampling::Fixed => RaterVariance::NONE,
            RaterSampling::Random => self.rater_variance(&sampling)?,
        };
        self.confidence_curve(&sampling.units_of(self)?, raters)?.at(confidence)
    }

    /// Returns what the default interval must add if the raters are a sample.
    fn rater_variance(&self, _sampling: &Sampling) -> Result<RaterVariance, Undefined> {
        Err(Undefined::NeedsFixedRaters)
    }

    /// Computes [`Coefficient::interval`] for every level, once the sampling is known in terms of the patterns.
    fn confidence_curve(
        &self,
        units: &SamplingUnits,
        raters: RaterVariance,
    ) -> Result<ConfidenceCurve, Undefined>;

    /// Returns the same for these raters alone, even where the default speaks of others like them.
    fn curve_for_fixed_raters(&self, units: &SamplingUnits) -> Result<ConfidenceCurve, Undefined> {
        self.confidence_curve(units, RaterVariance::NONE)
    }

    /// Names the method of [`Coefficient::classic_interval`].
    fn classic_method(&self) -> Method {
        Method::Student
    }

    /// Returns the textbook interval, which other programs print. By default it is Gwet's.
    fn classic_interval(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        intervals::student(self, 0.0, confidence)
    }

    /// Returns the customary test of no agreement. With clusters there is none, as each such test takes
    /// the units to be independent.
    fn test(&self) -> Option<Test> {
        if self.sampling().is_clustered() { None } else { self.independent_test() }
    }

    /// Returns that test as if the units were sampled one by one, where the coefficient has one.
    fn independent_test(&self) -> Option<Test> {
        None
    }

    /// Returns the quantities that the estimate is made of.
    fn parts(&self) -> Parts {
        Parts::default()
    }

    /// Returns the pairs of ratings that Krippendorff's bootstrap draws from.
    fn pair_sample(&self) -> Result<PairSample, Undefined> {
        Err(Undefined::MethodNotApplicable)
    }
}

/// The quantities that an estimate is made of. Each coefficient has a few of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Parts {
    /// p_e: the agreement by chance, for alpha and the kappas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance_agreement: Option<f64>,
    /// The estimate on the units with two or more ratings, for a kappa whose chance also counts single ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate_on_pairable_units: Option<f64>,
    /// The mean Spearman correlation of the pairs of raters, for Kendall's W.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_spearman: Option<f64>,
    /// p_a: the observed agreement, for alpha and the kappas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_agreement: Option<f64>,
    /// The variance of the raters, for a two-way intraclass correlation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rater_variance: Option<f64>,
    /// The residual variance, for an intraclass correlation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub residual_variance: Option<f64>,
    /// k: the scores in an average, for an intraclass correlation of averages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores_averaged: Option<f64>,
    /// The variance of the units, for an intraclass correlation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit_variance: Option<f64>,
}

impl Parts {
    /// The parts of a chance-corrected agreement. One that is not finite is absent.
    pub fn of_agreement(observed: f64, chance: f64) -> Self {
        Self {
            observed_agreement: observed.is_finite().then_some(observed),
            chance_agreement: chance.is_finite().then_some(chance),
            ..Self::default()
        }
    }
}

/// The part of the data that a coefficient used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sample {
    /// Units used.
    pub units: u64,
    /// Raters with a rating in those units; `None` if the data name no raters.
    pub raters: Option<u64>,
    /// Ratings in those units.
    pub ratings: u64,
    /// Units that have a rating but could not be used.
    pub left_out: u64,
}

/// A way to form a confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// This project's jackknife with two pseudo-units; see [`crate::smoothed`].
    SmoothedJackknife,
    /// From the F distribution of a ratio of mean squares.
    F,
    /// From the chi-squared distribution of a variance.
    ChiSquared,
    /// The same, widened for errors that are not normal.
    WidenedChiSquared,
    /// Feldt's F interval for Cronbach's alpha.
    Feldt,
    /// Lin's standard error on Fisher's z scale.
    FisherZ,
    /// The same, widened for scores that are not normal.
    WidenedZ,
    /// Wilson's score interval for a proportion.
    Wilson,
    /// The same, with Poisson limits near 0 and 1.
    ModifiedWilson,
    /// Limits for a ratio of variance components, recovered from each mean square's own limits.
    Mover,
    /// The estimate plus and minus a normal quantile times the standard error.
    Wald,
    /// The same with Student's quantile, as in Gwet (2014).
    Student,
    /// The jackknife standard error on Fisher's z scale.
    Jackknife,
    /// The same, where deleting each unit or cluster exactly would be slow.
    FirstOrderJackknife,
    /// The basic bootstrap.
    Basic,
    /// The percentile bootstrap.
    Percentile,
    /// The bias-corrected normal bootstrap.
    Normal,
    /// The bias-corrected and accelerated bootstrap.
    Bca,
    /// The studentized bootstrap.
    Studentized,
    /// Krippendorff's bootstrap of pairs of ratings.
    Krippendorff,
}

/// A significance test. It is a z test without degrees of freedom, chi-squared with one, F with two.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Test {
    /// The statistic. An F ratio is infinite when there is no error variance.
    pub statistic: f64,
    /// The first degrees of freedom.
    pub df1: Option<f64>,
    /// The second degrees of freedom.
    pub df2: Option<f64>,
    /// The tail area.
    pub p_value: f64,
}

impl Test {
    /// A two-sided z test.
    pub fn z(statistic: f64) -> Self {
        Self { statistic, df1: None, df2: None, p_value: 2.0 * tails::normal_upper(statistic.abs()) }
    }

    /// An upper-tail chi-squared test.
    pub fn chi_squared(statistic: f64, df: f64) -> Self {
        Self { statistic, df1: Some(df), df2: None, p_value: tails::chi_squared_upper(statistic, df) }
    }

    /// An upper-tail F test.
    pub fn f(statistic: f64, df1: f64, df2: f64) -> Self {
        Self { statistic, df1: Some(df1), df2: Some(df2), p_value: tails::f_upper(statistic, df1, df2) }
    }
}

/// A statistic of the form `1 - Σ weight × loss` over pairs drawn with replacement.
#[derive(Debug, Clone, PartialEq)]
pub struct PairSample {
    /// The loss of each kind of pair.
    pub losses: Vec<f64>,
    /// How many pairs of each kind were observed.
    pub frequencies: Vec<u64>,
    /// The draws that make one replicate.
    pub batches: Vec<PairBatch>,
}

/// Draws of pairs that share one weight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairBatch {
    /// How many pairs to draw.
    pub pairs: u64,
    /// The weight of each.
    pub weight: f64,
}
