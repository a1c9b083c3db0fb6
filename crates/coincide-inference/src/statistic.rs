//! A statistic as a function of frequency-weighted units.

use crate::{Bounds, Sampling, Undefined, jackknife};

/// A number computed from patterns of ratings, given how many units show each pattern.
///
/// The estimate, a bootstrap replicate and a jackknife value differ only in the frequencies, and a
/// frequency of 2 equals a repeated unit. A value of this type holds its fit to one set of frequencies,
/// and [`Statistic::refit`] gives the fit to another. Every `frequencies` argument is as long as
/// [`Statistic::frequencies`] and is zero wherever that is.
///
/// ```
/// use coincide_inference::{Statistic, Undefined, weighted_mean};
///
/// struct Mean {
///     values: Vec<f64>,
///     frequencies: Vec<u64>,
/// }
///
/// impl Statistic for Mean {
///     fn frequencies(&self) -> &[u64] {
///         &self.frequencies
///     }
///     fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
///         Ok(weighted_mean(frequencies, |pattern| self.values[pattern]))
///     }
/// }
///
/// let mean = Mean { values: vec![1.0, 4.0], frequencies: vec![2, 1] };
/// assert_eq!(mean.estimate(), Ok(2.0));
/// assert!((mean.standard_error()? - 1.0).abs() < 1e-12);
/// # Ok::<(), Undefined>(())
/// ```
pub trait Statistic: Send + Sync {
    /// Returns how many units show each pattern; zero for a pattern the statistic cannot use.
    fn frequencies(&self) -> &[u64];

    /// Computes the statistic for other frequencies.
    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined>;

    /// Returns the statistic for its own frequencies.
    fn estimate(&self) -> Result<f64, Undefined> {
        self.evaluate(self.frequencies())
    }

    /// Fits the statistic to other frequencies, such as a resample's, for more than its value.
    ///
    /// The default knows only [`Statistic::evaluate`]. A type with a standard error of its own overrides it.
    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        Box::new(Reweighted { statistic: self, frequencies: frequencies.to_vec() })
    }

    /// Returns the range to which limits are clipped.
    fn bounds(&self) -> Bounds {
        Bounds::NONE
    }

    /// Returns how the units were sampled; by default one by one, with each pattern as a listed unit.
    /// Every interval, standard error and test follows it.
    fn sampling(&self) -> Sampling {
        let frequencies = self.frequencies();
        Sampling::new(frequencies.len(), Some(frequencies.into()), None)
    }

    /// Returns the pattern that a unit of [`Statistic::sampling`] shows, as an index into the frequencies.
    fn pattern_of(&self, unit: usize) -> usize {
        unit
    }

    /// Returns, for each pattern, the statistic without one unit of it, or `None` if that has no value.
    ///
    /// The default recomputes from scratch. Coefficients subtract the unit from their sums instead.
    fn leave_one_out(&self) -> Result<Vec<Option<f64>>, Undefined> {
        Ok(jackknife::refit_without_each(self))
    }

    /// Tells whether [`Statistic::leave_one_out`] is right to first order only, as it may be on large data.
    fn deletes_to_first_order(&self) -> bool {
        false
    }

    /// Returns the influence of one unit of each pattern: n times the derivative of the statistic
    /// with respect to that pattern's frequency. The default is the jackknife's approximation.
    fn influence(&self) -> Result<Vec<f64>, Undefined> {
        jackknife::influence(self)
    }

    /// Returns the large-sample standard error if the units were sampled one by one; by default, that
    /// of [`Statistic::influence`].
    fn independent_standard_error(&self) -> Result<f64, Undefined> {
        jackknife::standard_error_of(&self.influence()?, self.frequencies())
    }

    /// Returns the large-sample standard error, over clusters if the units were sampled so.
    fn standard_error(&self) -> Result<f64, Undefined> {
        self.sampling().apply(self)?.independent_standard_error()
    }
}

struct Reweighted<'a, S: ?Sized> {
    statistic: &'a S,
    frequencies: Vec<u64>,
}

impl<S: Statistic + ?Sized> Statistic for Reweighted<'_, S> {
    fn frequencies(&self) -> &[u64] {
        &self.frequencies
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        self.statistic.evaluate(frequencies)
    }

    fn refit(&self, frequencies: &[u64]) -> Box<dyn Statistic + '_> {
        self.statistic.refit(frequencies)
    }

    fn bounds(&self) -> Bounds {
        self.statistic.bounds()
    }
}
