//! The mean of a term for each unit, and Student's inference about it.

use crate::{Confidence, Sampling, Undefined, tails};

/// A mean over sampled units. Its standard error follows their clusters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SampleMean {
    /// The number of units.
    pub units: f64,
    /// The mean.
    pub mean: f64,
    /// The variance of the terms, on one degree of freedom less than the units.
    pub variance: f64,
    /// The standard error of the mean.
    pub standard_error: f64,
    /// Its degrees of freedom.
    pub df: f64,
}

impl SampleMean {
    /// Takes a term for each of the sampling's units.
    ///
    /// # Errors
    /// With fewer than two units.
    pub fn new(terms: &[f64], sampling: &Sampling) -> Result<Self, Undefined> {
        let weighted =
            || terms.iter().enumerate().map(|(unit, term)| (sampling.frequency(unit) as f64, term));
        let units: f64 = weighted().map(|(weight, _)| weight).sum();
        if units < 2.0 {
            return Err(Undefined::TooFewUnits);
        }
        // From the first, so that equal terms have exactly no variance.
        let above_first = weighted().map(|(weight, term)| weight * (term - terms[0])).sum::<f64>() / units;
        let mean = terms[0] + above_first;
        let variance =
            weighted().map(|(weight, term)| weight * (term - mean).powi(2)).sum::<f64>() / (units - 1.0);
        let mut sample =
            Self { units, mean, variance, standard_error: (variance / units).sqrt(), df: units - 1.0 };
        if sampling.is_clustered() {
            let effective = sampling.effective_sample(&Vec::from_iter(terms.iter().copied().enumerate()));
            sample.standard_error = (variance / effective.units).sqrt();
            sample.df = effective.df;
        }
        Ok(sample)
    }

    /// Returns Student's quantile times the standard error.
    ///
    /// # Errors
    /// If all units lie in one cluster.
    pub fn half_width(&self, confidence: Confidence) -> Result<f64, Undefined> {
        if self.df < 1.0 {
            return Err(Undefined::TooFewClusters);
        }
        Ok(tails::t_critical(confidence.tail(), self.df) * self.standard_error)
    }

    /// Returns the two-sided p-value of a mean of zero. It is 1 where nothing speaks against that.
    pub fn p_value(&self) -> f64 {
        if self.df < 1.0 || self.mean == 0.0 {
            return 1.0;
        }
        2.0 * tails::t_upper(self.mean.abs() / self.standard_error, self.df)
    }
}
