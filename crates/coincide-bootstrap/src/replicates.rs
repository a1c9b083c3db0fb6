//! A bootstrap distribution and its intervals, after Davison and Hinkley (1997), chapter 5.

use coincide_inference::intervals::informative;
use coincide_inference::tails::{normal_critical, normal_upper};
use coincide_inference::{Bounds, Confidence, Interval, Statistic, Undefined, jackknife, weighted};

/// The values of a statistic in each resample.
///
/// Undefined replicates are counted and left out, never replaced. Limits are clipped to the
/// statistic's range. Every method fails with fewer than two defined replicates, or if all are equal.
#[derive(Debug, Clone, PartialEq)]
pub struct Replicates {
    estimate: f64,
    values: Vec<Option<f64>>,
    sorted: Vec<f64>,
    bounds: Bounds,
    pivots: Option<Pivots>,
}

/// What the bootstrap-t interval needs.
#[derive(Debug, Clone, PartialEq)]
struct Pivots {
    /// The estimate's.
    standard_error: f64,
    /// `(replicate - estimate) / the replicate's standard error`, ascending.
    sorted: Vec<f64>,
}

impl Replicates {
    /// Wraps replicates drawn elsewhere; `None` is an undefined one.
    pub fn new(estimate: f64, values: Vec<Option<f64>>, bounds: Bounds) -> Self {
        let sorted = sorted(values.iter().flatten().copied());
        Self { estimate, values, sorted, bounds: bounds.admitting(estimate), pivots: None }
    }

    /// Adds the standard errors of the estimate and of each replicate.
    pub fn with_errors(self, of_estimate: f64, of_replicates: Vec<Option<f64>>) -> Self {
        let pivot = |(value, error): (&Option<f64>, Option<f64>)| {
            Some(((*value)? - self.estimate) / informative(error?).ok()?)
        };
        let pivots = sorted(self.values.iter().zip(of_replicates).filter_map(pivot));
        Self { pivots: Some(Pivots { standard_error: of_estimate, sorted: pivots }), ..self }
    }

    /// Returns the estimate from the observed units.
    pub fn estimate(&self) -> f64 {
        self.estimate
    }

    /// Returns the replicates in the order drawn.
    pub fn values(&self) -> &[Option<f64>] {
        &self.values
    }

    /// Returns the defined replicates, ascending.
    pub fn sorted(&self) -> &[f64] {
        &self.sorted
    }

    /// Counts the replicates in which the statistic is undefined.
    pub fn undefined(&self) -> usize {
        self.values.len() - self.sorted.len()
    }

    /// Counts the replicates that [`Replicates::studentized`] leaves out: those that are undefined
    /// or have no positive standard error.
    pub fn unstudentized(&self) -> usize {
        self.values.len() - self.pivots.as_ref().map_or(0, |pivots| pivots.sorted.len())
    }

    /// Returns the share of the defined replicates that lie below `threshold`.
    pub fn share_below(&self, threshold: f64) -> Option<f64> {
        let below = self.sorted.partition_point(|&value| value < threshold);
        (!self.sorted.is_empty()).then(|| below as f64 / self.sorted.len() as f64)
    }

    /// Returns the quantiles of the replicates.
    pub fn percentile(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        let (low, high) = quantiles(&self.sorted, confidence)?;
        Ok(confidence.interval(low, high, self.bounds))
    }

    /// Returns the quantiles of the replicates, reflected about the estimate.
    pub fn basic(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        let (low, high) = quantiles(&self.sorted, confidence)?;
        Ok(confidence.interval(2.0 * self.estimate - high, 2.0 * self.estimate - low, self.bounds))
    }

    /// Returns the bias-corrected estimate, plus and minus a normal quantile times the replicates'
    /// standard deviation.
    pub fn normal(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        let count = varied(&self.sorted)?.len() as f64;
        let mean = self.sorted.iter().sum::<f64>() / count;
        let variance = self.sorted.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let bias = mean - self.estimate;
        let half_width = normal_critical(confidence.tail()) * variance.sqrt();
        Ok(confidence.interval(
            self.estimate - bias - half_width,
            self.estimate - bias + half_width,
            self.bounds,
        ))
    }

    /// Returns Efron's (1987) bias-corrected and accelerated interval; see [`acceleration`].
    ///
    /// The limit for a normal quantile z is the replicates' quantile at `Φ(z0 + (z0 + z) / (1 - a (z0 + z)))`,
    /// where the bias z0 is the normal quantile of the share of the replicates below the estimate.
    ///
    /// # Errors
    /// Also if every replicate lies on one side of the estimate.
    pub fn bca(&self, confidence: Confidence, acceleration: f64) -> Result<Interval, Undefined> {
        let sorted = varied(&self.sorted)?;
        let below = self.share_below(self.estimate).filter(|&share| share > 0.0 && share < 1.0);
        let bias = -normal_critical(below.ok_or(Undefined::AtBound)?);
        let limit = |z: f64| {
            // Past the pole of the adjustment, the limit is the extreme replicate.
            let adjusted = bias + (bias + z) / (1.0 - acceleration * (bias + z)).max(f64::MIN_POSITIVE);
            quantile(sorted, normal_upper(-adjusted))
        };
        let z = normal_critical(confidence.tail());
        Ok(confidence.interval(limit(-z), limit(z), self.bounds))
    }

    /// Returns the bootstrap-t interval: the estimate less its standard error times the pivots' quantiles.
    ///
    /// # Errors
    /// Also if the replicates were drawn without their standard errors.
    pub fn studentized(&self, confidence: Confidence) -> Result<Interval, Undefined> {
        let pivots = self.pivots.as_ref().ok_or(Undefined::MethodNotApplicable)?;
        let error = informative(pivots.standard_error)?;
        let (low, high) = quantiles(&pivots.sorted, confidence)?;
        Ok(confidence.interval(self.estimate - error * high, self.estimate - error * low, self.bounds))
    }
}

/// Returns the acceleration for [`Replicates::bca`]: `Σ l³ / (6 (Σ l²)^(3/2))`, over the jackknife's
/// influences l of the units or clusters.
///
/// # Errors
/// If the statistic is undefined, or the same without any one unit.
pub fn acceleration(statistic: &(impl Statistic + ?Sized)) -> Result<f64, Undefined> {
    let sampled = statistic.sampling().apply(statistic)?;
    let frequencies = sampled.frequencies();
    let influence = jackknife::influence(&sampled)?;
    let moment =
        |power| weighted(frequencies).map(|(pattern, f)| f * influence[pattern].powi(power)).sum::<f64>();
    Ok(moment(3) / (6.0 * informative(moment(2).sqrt())?.powi(3)))
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

fn varied(sorted: &[f64]) -> Result<&[f64], Undefined> {
    let [first, .., last] = sorted else { return Err(Undefined::TooFewReplicates) };
    informative(last - first).map(|_| sorted)
}

fn quantiles(sorted: &[f64], confidence: Confidence) -> Result<(f64, f64), Undefined> {
    Ok((quantile(varied(sorted)?, confidence.tail()), quantile(sorted, 1.0 - confidence.tail())))
}

/// Returns the order statistic of rank `(R + 1) p`, interpolating on the normal scale.
fn quantile(sorted: &[f64], p: f64) -> f64 {
    let slots = sorted.len() as f64 + 1.0;
    let rank = (slots * p) as usize;
    if rank == 0 || rank >= sorted.len() {
        return sorted[rank.clamp(1, sorted.len()) - 1];
    }
    let below = normal_critical(rank as f64 / slots);
    let above = normal_critical((rank + 1) as f64 / slots);
    sorted[rank - 1] + (normal_critical(p) - below) / (above - below) * (sorted[rank] - sorted[rank - 1])
}
