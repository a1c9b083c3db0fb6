//! How the units of a study were sampled. Every interval, test and finding learns of clusters here.

use std::sync::Arc;

use crate::clusters::Member;
use crate::{Clusters, RaterSampling, Sampled, SamplingUnits, Statistic, Undefined};

/// How some listed units were sampled: one by one, or in clusters.
///
/// A coefficient takes it from its ratings, and gives it as [`Statistic::sampling`]. To depart from
/// that, change it with [`Sampling::in_clusters`] or [`Sampling::without_clusters`].
#[derive(Debug, Clone)]
pub struct Sampling {
    units: usize,
    frequencies: Option<Arc<[u64]>>,
    clusters: Option<Arc<[u32]>>,
    raters: RaterSampling,
}

/// How much some terms, one for each unit, say about their mean.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EffectiveSample {
    /// The number of independent units that would say as much.
    pub units: f64,
    /// The degrees of freedom of the mean's variance.
    pub df: f64,
}

impl Sampling {
    /// Describes a number of listed units: how many each stands for, if not one, and each one's cluster.
    ///
    /// # Panics
    /// Unless both lists have an entry for each unit.
    pub fn new(units: usize, frequencies: Option<Arc<[u64]>>, clusters: Option<Arc<[u32]>>) -> Self {
        assert!(frequencies.as_ref().is_none_or(|all| all.len() == units), "each unit needs a frequency");
        assert!(clusters.as_ref().is_none_or(|all| all.len() == units), "each unit needs a cluster");
        Self { units, frequencies, clusters, raters: RaterSampling::Fixed }
    }

    /// Returns the same units in other clusters. `cluster_of` takes a unit's index.
    pub fn in_clusters(&self, cluster_of: impl Fn(usize) -> u32) -> Self {
        Self { clusters: Some((0..self.units).map(cluster_of).collect()), ..self.clone() }
    }

    /// Returns the same units, taken as sampled one by one.
    pub fn without_clusters(&self) -> Self {
        Self { clusters: None, ..self.clone() }
    }

    /// Returns the sampling of some of the units, which are then numbered by their positions in `units`.
    pub fn of_some(&self, units: &[u32]) -> Self {
        Self {
            units: units.len(),
            frequencies: self
                .frequencies
                .as_ref()
                .map(|all| units.iter().map(|&unit| all[unit as usize]).collect()),
            clusters: self
                .clusters
                .as_ref()
                .map(|all| units.iter().map(|&unit| all[unit as usize]).collect()),
            raters: self.raters,
        }
    }

    /// Lists how many units each listed one stands for.
    pub fn frequencies(&self) -> Vec<u64> {
        self.frequencies.as_ref().map_or_else(|| vec![1; self.units], |all| all.to_vec())
    }

    /// Returns the same units, with the raters taken as fixed or as a sample. They start as fixed. Only
    /// [`Coefficient::interval`](crate::Coefficient::interval) can take them as a sample.
    pub fn with_raters(&self, raters: RaterSampling) -> Self {
        Self { raters, ..self.clone() }
    }

    /// Returns how the raters are taken.
    pub fn raters(&self) -> RaterSampling {
        self.raters
    }

    /// Tells whether the units were sampled in clusters.
    pub fn is_clustered(&self) -> bool {
        self.clusters.is_some()
    }

    /// Insists on units that were sampled one by one, for a method that knows no others.
    ///
    /// # Errors
    /// With clusters.
    pub fn require_independent(&self) -> Result<(), Undefined> {
        if self.is_clustered() { Err(Undefined::Clustered) } else { Ok(()) }
    }

    /// Returns a unit's cluster, if there are clusters.
    pub fn cluster_of(&self, unit: usize) -> Option<u32> {
        self.clusters.as_ref().map(|clusters| clusters[unit])
    }

    /// Returns how many units a listed one stands for.
    pub fn frequency(&self, unit: usize) -> u64 {
        self.frequencies.as_ref().map_or(1, |frequencies| frequencies[unit])
    }

    /// Returns what was drawn independently, among the units that a statistic uses.
    ///
    /// # Errors
    /// If these are clusters of other units than the statistic's, as they are once it is refitted.
    pub fn units_of(&self, statistic: &(impl Statistic + ?Sized)) -> Result<SamplingUnits, Undefined> {
        if self.is_clustered() && statistic.sampling().units != self.units {
            return Err(Undefined::MethodNotApplicable);
        }
        self.units_among(statistic.frequencies(), |unit| statistic.pattern_of(unit))
    }

    /// Does the same, given the frequency with which each pattern is used, and each unit's pattern.
    ///
    /// # Errors
    /// If the clusters do not add up to those frequencies.
    pub fn units_among(
        &self,
        used: &[u64],
        pattern_of: impl Fn(usize) -> usize,
    ) -> Result<SamplingUnits, Undefined> {
        let Some(clusters) = &self.clusters else { return Ok(SamplingUnits::Units) };
        let mut members = Vec::with_capacity(clusters.len());
        for (unit, &cluster) in clusters.iter().enumerate() {
            let pattern = pattern_of(unit);
            let units = self.frequency(unit);
            if units > 0 && used[pattern] > 0 {
                members.push(Member { cluster, pattern: pattern as u32, units });
            }
        }
        let clusters = Clusters::new(members, used.len());
        if clusters.pattern_frequencies(&vec![1; clusters.count()]) != used {
            return Err(Undefined::MethodNotApplicable);
        }
        Ok(SamplingUnits::Clusters(Arc::new(clusters)))
    }

    /// Returns a statistic under this sampling, for any interval method.
    ///
    /// # Errors
    /// As [`Sampling::units_of`], or with fewer than two clusters.
    pub fn apply<'a, S: Statistic + ?Sized>(&self, statistic: &'a S) -> Result<Sampled<&'a S>, Undefined> {
        self.units_of(statistic)?.apply(statistic)
    }

    /// Returns the effective sample behind the mean of `(unit, term)` pairs: their number over the design
    /// effect of Kish (1965), which is the mean's variance over clusters divided by that over units, and
    /// at least 1.
    pub fn effective_sample(&self, terms: &[(usize, f64)]) -> EffectiveSample {
        let weight = |unit: usize| self.frequency(unit) as f64;
        let n: f64 = terms.iter().map(|&(unit, _)| weight(unit)).sum();
        if !self.is_clustered() {
            return EffectiveSample { units: n, df: n - 1.0 };
        }
        let mean = terms.iter().map(|&(unit, term)| weight(unit) * term).sum::<f64>() / n;
        let deviations =
            terms.iter().filter(|&&(unit, _)| weight(unit) > 0.0).map(|&(unit, term)| (unit, term - mean));
        let totals = self.cluster_totals(deviations.clone());
        let clusters = totals.len() as f64;
        let over_units =
            n / (n - 1.0) * deviations.map(|(unit, deviation)| weight(unit) * deviation.powi(2)).sum::<f64>();
        let over_clusters =
            clusters / (clusters - 1.0) * totals.iter().map(|(_, total)| total.powi(2)).sum::<f64>();
        let design_effect = over_clusters / over_units;
        // Where the terms do not vary, nothing shows that a cluster says more than one of its units.
        let units = if design_effect.is_finite() { n / design_effect.max(1.0) } else { clusters };
        EffectiveSample { units, df: clusters - 1.0 }
    }

    /// Adds up `(unit, term)` pairs within each cluster that has any, and lists `(cluster, total)` in order.
    pub fn cluster_totals(&self, terms: impl Iterator<Item = (usize, f64)>) -> Vec<(u32, f64)> {
        let mut by_cluster: Vec<_> = terms
            .map(|(unit, term)| (self.cluster_of(unit).unwrap_or(0), term * self.frequency(unit) as f64))
            .collect();
        by_cluster.sort_by_key(|&(cluster, _)| cluster);
        let clusters = by_cluster.chunk_by(|(a, _), (b, _)| a == b);
        clusters.map(|cluster| (cluster[0].0, cluster.iter().map(|(_, term)| term).sum())).collect()
    }
}
