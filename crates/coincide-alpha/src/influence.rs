//! What each unit contributes to alpha, from which its standard error and default interval follow.
//!
//! A unit of m ratings adds m to N and its own d to O. It adds to P twice the summed distance from its
//! ratings to all N. A deletion must allow for the unit's own pairs, which that counts twice; in a
//! derivative they are of second order.

use std::ops::Range;

use coincide_coincidence::Patterns;
use coincide_inference::blocks::{self, each_pattern};
use coincide_inference::smoothed::{Fall, Falls, PseudoUnit, SmoothedJackknife, mean_miss};
use coincide_inference::{Bounds, unit_count, weighted};
use coincide_metrics::sums_above;
use once_cell::race::OnceBox;

use crate::fit::{Fit, Route};
use crate::sums::Sums;
use crate::unit_moments::{Pooled, UnitMoments};

/// A unit 2.8 standard deviations from the mean adds this many times as much to E as the average one.
const EXTREME_UNIT: f64 = 8.0;

/// One unit's part in the sums.
#[derive(Debug, Clone, Copy)]
pub(crate) struct UnitSums {
    /// m.
    pub size: f64,
    /// d.
    pub within: f64,
    /// The summed distance from its ratings to all N.
    pub to_all: f64,
}

/// The derivatives of alpha in each of a unit's sums. As in Gwet (2014), alpha is taken as `1 - N O / P`,
/// with N² in place of N (N - 1).
#[derive(Debug, Clone, Copy)]
pub(crate) struct Gradient(UnitSums);

impl Gradient {
    pub fn at(Sums { ratings, observed, all_pairs }: Sums) -> Self {
        Self(UnitSums {
            size: -observed / all_pairs,
            within: -ratings / all_pairs,
            to_all: 2.0 * (observed / all_pairs) * (ratings / all_pairs),
        })
    }

    /// Returns the derivative of alpha in a unit's frequency.
    #[inline]
    pub fn along(self, unit: UnitSums) -> f64 {
        let Self(by) = self;
        by.size * unit.size + by.within * unit.within + by.to_all * unit.to_all
    }
}

impl UnitSums {
    /// Returns E without the unit.
    #[inline]
    fn expected_without(self, sums: Sums) -> f64 {
        let own_pairs = (self.size - 1.0) * self.within;
        let all_pairs = sums.all_pairs - 2.0 * self.to_all + own_pairs;
        let expected = all_pairs / (sums.ratings - self.size - 1.0);
        if sums.ratings > self.size && expected > 0.0 { expected } else { 0.0 }
    }
}

/// How each value and pattern acts on the sums, beyond a pattern's own d.
#[derive(Debug)]
pub(crate) struct Contributions {
    /// Each value's summed distance to all pairable ratings.
    pub row_sums: Vec<f64>,
    /// Each pattern's summed distance to all pairable ratings.
    to_all: Vec<f64>,
    /// For the ordinal metric, what one rating of each value adds to O - θE by moving the ranks.
    pub through_ranks: Option<Vec<f64>>,
}

impl Contributions {
    fn once<'a>(cell: &'a OnceBox<Self>, fit: &Fit) -> &'a Self {
        cell.get_or_init(|| Box::new(Self::new(fit.tallies.patterns(), fit)))
    }

    fn new(patterns: &Patterns, fit: &Fit) -> Self {
        let row_sums = fit.distances().row_sums(fit.marginals());
        let to_all = each_pattern(&fit.frequencies, |pattern| patterns.sum(pattern, &row_sums));
        let ranks = if matches!(fit.route, Route::Ranks(_)) { fit.distances().positions() } else { None };
        Self { row_sums, to_all, through_ranks: ranks.map(|ranks| through_ranks(patterns, fit, ranks)) }
    }
}

/// Differentiates O - θE in each value's mid-rank, which a new rating moves by up to 1/N.
///
/// Ranks r are shares of N, with a mean of 1/2. In them, `d = 2 m/(m - 1) Σ (r - the unit's mean)²` and
/// `E = 2 N/(N - 1) Σ (r - 1/2)²`, so each derivative is 4 times a weighted deviation.
fn through_ranks(patterns: &Patterns, fit: &Fit, ranks: &[f64]) -> Vec<f64> {
    let ratings = fit.sums.ratings;
    let theta = fit.sums.observed / fit.sums.expected();
    let weight_in_expected = theta * ratings / (ratings - 1.0);
    let of_expected = |(rank, count): (&f64, &f64)| -weight_in_expected * count * (rank - 0.5);
    let mut derivatives: Vec<f64> = ranks.iter().zip(fit.marginals()).map(of_expected).collect();
    for (pattern, frequency) in weighted(&fit.frequencies) {
        let m = patterns.size(pattern);
        let mean_rank = patterns.sum(pattern, ranks) / m;
        let weight_in_observed = frequency * m / (m - 1.0);
        for (value, count) in patterns.tally(pattern) {
            derivatives[value] += weight_in_observed * count * (ranks[value] - mean_rank);
        }
    }
    for derivative in &mut derivatives {
        *derivative *= 4.0 / ratings;
    }
    sums_above(&mut derivatives);
    derivatives
}

/// The effect of each unit on an alpha that is defined.
#[derive(Clone, Copy)]
pub(crate) struct UnitEffects<'a> {
    patterns: &'a Patterns,
    fit: &'a Fit,
    /// n.
    units: f64,
    to_all: ToAll<'a>,
    /// Filled when first needed.
    contributions: &'a OnceBox<Contributions>,
}

/// Where a pattern's summed distance to all ratings is found.
#[derive(Clone, Copy)]
enum ToAll<'a> {
    Listed(&'a Contributions),
    Moments(&'a UnitMoments, Pooled),
}

impl Falls for UnitEffects<'_> {
    fn map<T>(&self, patterns: Range<usize>, compute: impl Fn(Fall) -> T) -> Vec<T> {
        let sums = self.fit.sums;
        let per_expected = sums.expected().recip();
        self.each_unit(patterns, move |unit, through_ranks| {
            let observed = (unit.within + through_ranks) * per_expected;
            compute(Fall { observed, expected: 1.0 - unit.expected_without(sums) * per_expected })
        })
    }
}

/// What the default interval takes from the values, whichever units hold them.
struct Imagined {
    disagreeing: PseudoUnit,
    agreeing: PseudoUnit,
}

impl<'a> UnitEffects<'a> {
    pub fn new(fit: &'a Fit, contributions: &'a OnceBox<Contributions>) -> Self {
        let patterns = fit.tallies.patterns();
        Self {
            patterns,
            fit,
            units: unit_count(&fit.frequencies),
            to_all: match &fit.route {
                Route::Moments { units, pooled } => ToAll::Moments(units, *pooled),
                _ => ToAll::Listed(Contributions::once(contributions, fit)),
            },
            contributions,
        }
    }

    pub fn contributions(&self) -> &'a Contributions {
        Contributions::once(self.contributions, self.fit)
    }

    /// Returns θ = O / E.
    pub fn theta(&self) -> f64 {
        self.fit.sums.observed / self.fit.sums.expected()
    }

    /// Computes something from each pattern's sums, and from what it adds to its d by moving the ranks.
    #[inline]
    fn each_unit<T>(&self, patterns: Range<usize>, compute: impl Fn(UnitSums, f64) -> T) -> Vec<T> {
        let sizes = self.patterns.sizes()[patterns.clone()].iter().map(|&size| f64::from(size));
        let units = sizes.zip(&self.fit.within()[patterns.clone()]);
        match self.to_all {
            ToAll::Moments(moments, pooled) => {
                let of_unit = move |((size, &within), &mean)| {
                    compute(UnitSums { size, within, to_all: pooled.to_all(size, mean, within) }, 0.0)
                };
                units.zip(&moments.means[patterns]).map(of_unit).collect()
            }
            ToAll::Listed(Contributions { to_all, through_ranks, .. }) => {
                let of_unit = |((size, &within), pattern): ((f64, &f64), usize)| {
                    let through_ranks =
                        through_ranks.as_ref().map_or(0.0, |of_values| self.patterns.sum(pattern, of_values));
                    compute(UnitSums { size, within, to_all: to_all[pattern] }, through_ranks)
                };
                units.zip(patterns).map(of_unit).collect()
            }
        }
    }

    pub fn influence(&self, patterns: Range<usize>) -> Vec<f64> {
        let n = self.units;
        let gradient = Gradient::at(self.fit.sums);
        self.each_unit(patterns, move |unit, through_ranks| {
            n * gradient.along(UnitSums { within: unit.within + through_ranks, ..unit })
        })
    }

    /// Returns what one wrong guess adds to θ, on average.
    pub fn guess(&self) -> f64 {
        let sums = self.fit.sums;
        let miss = match self.fit.tallies.ratings().continuum() {
            Some(continuum) => sums.all_pairs / (sums.ratings.powi(2) * (1.0 - continuum.tied_share())),
            None => mean_miss(self.fit.marginals(), sums.all_pairs).unwrap_or(0.0),
        };
        2.0 * miss / sums.expected()
    }

    fn imagined(&self) -> Imagined {
        let Fit { frequencies, sums, route, tallies, .. } = self.fit;
        // In a continuum the nearest value is no distance away, and an agreeing unit's size is its z².
        if let Route::Moments { units, pooled } = route
            && tallies.ratings().continuum().is_some()
            && let Some(agreeing) = units.squared_deviations(frequencies, *pooled)
        {
            return Imagined { disagreeing: PseudoUnit::default(), agreeing };
        }
        let marginals = self.fit.marginals();
        let distances = self.fit.distances();
        let agreeing = |row_sums: &[f64]| PseudoUnit::agreeing(row_sums, marginals, sums.all_pairs);
        Imagined {
            disagreeing: PseudoUnit::disagreeing(distances.nearest(marginals), marginals, sums.expected()),
            agreeing: match route {
                Route::Moments { .. } => agreeing(&distances.row_sums(marginals)),
                _ => agreeing(&self.contributions().row_sums),
            },
        }
    }

    pub fn smoothed_jackknife(&self, bounds: Bounds) -> SmoothedJackknife<'a, Self> {
        let frequencies = &self.fit.frequencies;
        let units = self.units;
        let sizes = self.patterns.sizes();
        let within = self.fit.within();
        let [ceilings, unanimous_units] = blocks::totals(frequencies, |pattern| {
            let m = f64::from(sizes[pattern]);
            [m / (m - 1.0), f64::from(within[pattern] == 0.0)]
        });
        let Imagined { disagreeing, agreeing } = self.imagined();
        // Only the interval metric's distances can be of any size.
        let is_unbounded = matches!(self.fit.route, Route::Moments { .. });
        SmoothedJackknife {
            theta: self.theta(),
            frequencies,
            falls: *self,
            units,
            ceiling: ceilings / units,
            unanimous_share: unanimous_units / units,
            disagreeing,
            guess: self.guess() - disagreeing.mean,
            bias: 0.0,
            extreme: if is_unbounded { EXTREME_UNIT } else { 0.0 },
            sizes: self.fit.tallies.census().common_size().is_none().then_some(sizes),
            agreeing,
            bounds,
        }
    }
}
