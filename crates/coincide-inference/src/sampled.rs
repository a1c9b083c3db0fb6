//! A statistic whose units are the ones that were sampled.

use std::ops::Deref;
use std::sync::Arc;

use crate::{Bounds, Clusters, Statistic, Undefined, jackknife, unit_count, weighted};

/// Up to this many clusters, each is deleted by recomputing the statistic. Beyond it the shifts of
/// its units are added up, which is off by a share of about one over the number of clusters.
const RECOMPUTED_CLUSTERS: usize = 100;

/// What was drawn independently, in terms of one statistic's patterns: the primary sampling units.
/// [`Sampling::units_of`](crate::Sampling::units_of) gives it.
#[derive(Debug, Clone)]
pub enum SamplingUnits {
    /// Each unit.
    Units,
    /// Each cluster of units.
    Clusters(Arc<Clusters>),
}

impl SamplingUnits {
    /// Returns the statistic with these as its units, so that every method deletes or draws them whole.
    ///
    /// # Errors
    /// With fewer than two clusters.
    pub fn apply<'a, S: Statistic + ?Sized>(&self, statistic: &'a S) -> Result<Sampled<&'a S>, Undefined> {
        let drawn = match self {
            Self::Units => None,
            Self::Clusters(clusters) if clusters.count() < 2 => return Err(Undefined::TooFewClusters),
            Self::Clusters(clusters) => {
                Some(DrawnClusters { clusters: clusters.clone(), frequencies: vec![1; clusters.count()] })
            }
        };
        Ok(Sampled { statistic, drawn })
    }
}

/// A statistic whose patterns are its [`SamplingUnits`], and so are independent.
pub struct Sampled<P> {
    statistic: P,
    drawn: Option<DrawnClusters>,
}

struct DrawnClusters {
    clusters: Arc<Clusters>,
    /// How often each was drawn: once, except in a resample.
    frequencies: Vec<u64>,
}

impl DrawnClusters {
    fn are_recomputed(&self) -> bool {
        self.frequencies.len() <= RECOMPUTED_CLUSTERS
    }
}

impl<P> std::fmt::Debug for Sampled<P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sampled").finish_non_exhaustive()
    }
}

impl<P: Deref<Target: Statistic> + Send + Sync> Statistic for Sampled<P> {
    fn frequencies(&self) -> &[u64] {
        self.drawn.as_ref().map_or(self.statistic.frequencies(), |drawn| &drawn.frequencies)
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        match &self.drawn {
            None => self.statistic.evaluate(frequencies),
            Some(drawn) => self.statistic.evaluate(&drawn.clusters.pattern_frequencies(frequencies)),
        }
    }

    fn estimate(&self) -> Result<f64, Undefined> {
        self.statistic.estimate()
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        let Some(DrawnClusters { clusters, .. }) = &self.drawn else {
            return Box::new(Sampled { statistic: self.statistic.refit(frequencies), drawn: None });
        };
        Box::new(Sampled {
            statistic: self.statistic.refit(&clusters.pattern_frequencies(frequencies)),
            drawn: Some(DrawnClusters { clusters: clusters.clone(), frequencies: frequencies.to_vec() }),
        })
    }

    fn bounds(&self) -> Bounds {
        self.statistic.bounds()
    }

    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        let Some(drawn @ DrawnClusters { clusters, frequencies }) = &self.drawn else {
            return self.statistic.leave_one_out();
        };
        let mut values = vec![None; frequencies.len()];
        if drawn.are_recomputed() {
            for (cluster, _) in weighted(frequencies) {
                let fewer = clusters.without(cluster, self.statistic.frequencies());
                values[cluster] = self.statistic.evaluate(&fewer).ok();
            }
        } else {
            let estimate = self.statistic.estimate()?;
            let of_units = jackknife::shifts(&*self.statistic)?;
            let shifts = clusters.totals(|pattern| of_units[pattern]);
            for (cluster, _) in weighted(frequencies) {
                values[cluster] = Some(estimate + shifts[cluster]);
            }
        }
        Ok(values)
    }

    fn deletes_to_first_order(&self) -> bool {
        match &self.drawn {
            None => self.statistic.deletes_to_first_order(),
            Some(drawn) => !drawn.are_recomputed(),
        }
    }

    /// A cluster's influence is the sum of its units', rescaled from n units to the number of clusters.
    fn influence(&self) -> Result<Vec<f64>, Undefined> {
        let Some(DrawnClusters { clusters, frequencies }) = &self.drawn else {
            return self.statistic.influence();
        };
        let influence = match self.statistic.influence() {
            Err(Undefined::TooLarge) => return jackknife::influence(self),
            other => other?,
        };
        let clusters_per_unit = unit_count(frequencies) / unit_count(self.statistic.frequencies());
        Ok(clusters.totals(|pattern| clusters_per_unit * influence[pattern]))
    }

    fn independent_standard_error(&self) -> Result<f64, Undefined> {
        match &self.drawn {
            None => self.statistic.independent_standard_error(),
            Some(drawn) => jackknife::standard_error_of(&self.influence()?, &drawn.frequencies),
        }
    }
}
