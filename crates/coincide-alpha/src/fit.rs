//! Alpha fitted to one set of frequencies: by the definition, or by the shortcut for the interval metric.

use std::sync::{Arc, OnceLock};

use coincide_coincidence::Tallies;
use coincide_inference::weighted;
use coincide_metrics::{Distances, Metric, MetricError};

use crate::definition::Scoring;
use crate::sums::Sums;
use crate::unit_moments::{Pooled, UnitMoments};

#[derive(Debug)]
pub(crate) struct Fit {
    pub tallies: Tallies,
    /// Zero for a pattern of fewer than two ratings.
    pub frequencies: Vec<u64>,
    pub sums: Sums,
    pub route: Route,
    marginals: OnceLock<Vec<f64>>,
}

/// How the sums were found.
#[derive(Debug)]
pub(crate) enum Route {
    Distances(Arc<Scoring>),
    /// Ordinal distances move with the marginals.
    Ranks(Scoring),
    Moments {
        units: Arc<UnitMoments>,
        pooled: Pooled,
    },
}

/// What other frequencies change in a fit.
struct Resample {
    sums: Sums,
    route: Route,
    marginals: OnceLock<Vec<f64>>,
}

impl Fit {
    pub fn new(tallies: Tallies, metric: &Metric) -> Result<Self, MetricError> {
        let frequencies = tallies.patterns().frequencies_where(|size| size >= 2);
        match metric {
            Metric::Interval => {
                let (units, pooled) =
                    UnitMoments::new(&tallies, &frequencies).ok_or(MetricError::NeedsOrder)?;
                let route = Route::Moments { units: Arc::new(units), pooled };
                Ok(Self { tallies, frequencies, sums: pooled.sums(), route, marginals: OnceLock::new() })
            }
            _ => {
                let marginals = tallies.patterns().marginals(weighted(&frequencies));
                let distances = metric.fit(tallies.values(), &marginals)?.stopping(tallies.stop().clone());
                let scoring = Scoring::new(tallies.patterns(), &frequencies, distances);
                let sums = scoring.sums(&frequencies, &marginals);
                let is_ordinal = matches!(metric, Metric::Ordinal);
                let route =
                    if is_ordinal { Route::Ranks(scoring) } else { Route::Distances(Arc::new(scoring)) };
                Ok(Self { tallies, frequencies, sums, route, marginals: marginals.into() })
            }
        }
    }

    /// Returns the fit to other frequencies.
    pub fn refit(&self, frequencies: &[u64]) -> Self {
        let Resample { sums, route, marginals } = self.resample(frequencies);
        Self { tallies: self.tallies.clone(), frequencies: frequencies.to_vec(), sums, route, marginals }
    }

    /// Returns just the sums of [`Fit::refit`].
    pub fn resampled_sums(&self, frequencies: &[u64]) -> Sums {
        self.resample(frequencies).sums
    }

    fn resample(&self, frequencies: &[u64]) -> Resample {
        let patterns = self.tallies.patterns();
        match &self.route {
            Route::Moments { units, .. } => {
                let pooled = units.pooled(frequencies);
                let route = Route::Moments { units: units.clone(), pooled };
                Resample { sums: pooled.sums(), route, marginals: OnceLock::new() }
            }
            Route::Distances(scoring) => {
                let marginals = patterns.marginals(weighted(frequencies));
                let sums = scoring.sums(frequencies, &marginals);
                Resample { sums, route: Route::Distances(scoring.clone()), marginals: marginals.into() }
            }
            Route::Ranks(_) => {
                let marginals = patterns.marginals(weighted(frequencies));
                let scoring = Scoring::new(patterns, frequencies, Distances::ordinal(&marginals));
                let sums = scoring.sums(frequencies, &marginals);
                Resample { sums, route: Route::Ranks(scoring), marginals: marginals.into() }
            }
        }
    }

    /// Returns the pairable ratings of each value.
    pub fn marginals(&self) -> &[f64] {
        self.marginals.get_or_init(|| self.tallies.patterns().marginals(weighted(&self.frequencies)))
    }

    #[inline]
    pub fn distances(&self) -> &Distances {
        match &self.route {
            Route::Distances(scoring) => &scoring.distances,
            Route::Ranks(scoring) => &scoring.distances,
            Route::Moments { units, .. } => units.distances(),
        }
    }

    /// Converts a distance to the metric's own units, if a float can hold it.
    pub fn raw(&self, distance: f64) -> Option<f64> {
        match &self.route {
            Route::Moments { units, .. } => Distances::interval(&[], units.span).raw(distance),
            _ => self.distances().raw(distance),
        }
    }

    /// Returns each pattern's d.
    #[inline]
    pub fn within(&self) -> &[f64] {
        match &self.route {
            Route::Distances(scoring) => &scoring.within,
            Route::Ranks(scoring) => &scoring.within,
            Route::Moments { units, .. } => &units.within,
        }
    }
}
