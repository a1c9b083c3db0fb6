//! One variable, with the tallies and model fits that its coefficients share.

use once_cell::race::OnceBox;

use coincide_coincidence::Tallies;
use coincide_data::Variable;
use coincide_siblings::{Anova, Icc, IccForm, Model, Reml, Unfit, Weights};
use rayon::prelude::*;

use super::Choice;
use crate::options::Settings;
use crate::{Alpha, Coefficient, Dataset, Metric, MetricError, Ratings, Result, Undefined};

pub(crate) struct Fits<'a> {
    pub variable: &'a Variable,
    pub settings: &'a Settings<'a>,
    pub tallies: Tallies,
    /// Whether the variable's numbers, in any of its groups, are fine enough to treat as measurements.
    pub is_fine: bool,
    /// Whether it has at most two values in all its groups together.
    pub is_binary: bool,
    condensed: OnceBox<Ratings>,
    anova: OnceBox<std::result::Result<Anova, Unfit>>,
    /// One-way, then two-way.
    reml: [OnceBox<std::result::Result<Reml, Unfit>>; 2],
}

/// A coefficient, or the reason that these data have none.
pub(crate) type Defined<T> = std::result::Result<T, Undefined>;

impl<'a> Fits<'a> {
    pub fn new(variable: &'a Variable, settings: &'a Settings<'a>) -> Self {
        let tallies = Tallies::from(&variable.ratings);
        Self {
            variable,
            settings,
            tallies,
            is_fine: is_fine(variable),
            is_binary: variable.ratings.scale().len() <= 2,
            condensed: OnceBox::new(),
            anova: OnceBox::new(),
            reml: Default::default(),
        }
    }

    /// Analyses the variables in parallel, and returns the error of the first that has one.
    pub fn each<T: Send>(
        dataset: &'a Dataset,
        settings: &'a Settings<'a>,
        analyse: impl Fn(Self) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let fine: foldhash::HashSet<&str> = dataset
            .variables
            .iter()
            .filter(|variable| is_fine(variable))
            .map(|variable| &*variable.name)
            .collect();
        let mut numbers: foldhash::HashMap<&str, Vec<f64>> = foldhash::HashMap::default();
        for variable in &dataset.variables {
            let seen = numbers.entry(&variable.name).or_default();
            for number in variable.ratings.scale().numbers().iter().take(3) {
                if seen.len() < 3 && !seen.contains(number) {
                    seen.push(*number);
                }
            }
        }
        let one = |variable: &'a Variable| {
            settings.proceed()?;
            let is_binary = numbers[&*variable.name].len() <= 2;
            analyse(Self {
                is_fine: fine.contains(&*variable.name),
                is_binary,
                ..Self::new(variable, settings)
            })
        };
        let results: Vec<Result<T>> = dataset.variables.par_iter().map(one).collect();
        settings.proceed()?;
        results.into_iter().collect()
    }

    pub fn ratings(&self) -> &'a Ratings {
        &self.variable.ratings
    }

    /// Returns equivalent ratings that list alike units once, where that makes them fewer.
    pub fn condensed(&self) -> &Ratings {
        cached(&self.condensed, || {
            self.tallies.by_rater().map_or_else(|| self.ratings().clone(), |patterns| patterns.condensed())
        })
    }

    /// Tells whether the ratings are so many that two analyses side by side would strain the memory.
    pub fn is_vast(&self) -> bool {
        self.ratings().extent() > 30_000_000
    }

    pub fn build(&self, choice: Choice) -> Result<Defined<Box<dyn Coefficient>>> {
        defined((choice.entry.build)(self, choice.variant.unwrap_or_default()))
    }

    /// Computes alpha for these ratings, or for some derived from them.
    pub fn alpha(&self, ratings: impl Into<Tallies>, variant: &str) -> Result<Defined<Alpha>> {
        defined(Alpha::new(ratings, self.metric(variant)).map_err(Unfit::Metric))
    }

    pub(super) fn metric(&self, variant: &str) -> Metric {
        let options = self.settings.options;
        match (variant, &options.distances) {
            ("ordinal", _) => Metric::Ordinal,
            ("interval", _) => Metric::Interval,
            ("ratio", _) => Metric::Ratio,
            ("bipolar", _) => Metric::Bipolar { poles: options.poles },
            ("circular", _) => Metric::Circular { period: options.period },
            ("jaccard", _) => Metric::Jaccard,
            ("masi", _) => Metric::Masi,
            ("custom", Some(distances)) => Metric::Custom(distances.clone()),
            _ => Metric::Nominal,
        }
    }

    pub(super) fn weights(&self, variant: &str) -> Weights {
        match (variant, &self.settings.options.distances) {
            ("linear", _) => Weights::Linear,
            ("quadratic", _) => Weights::Quadratic,
            ("custom", Some(distances)) => Weights::Custom(distances.clone()),
            _ => Weights::Unweighted,
        }
    }

    pub(super) fn anova(&self) -> std::result::Result<Anova, Unfit> {
        cached(&self.anova, || Anova::new(&self.tallies)).clone()
    }

    pub(super) fn icc(&self, form: IccForm, estimator: &str) -> std::result::Result<Icc, Unfit> {
        if estimator == "anova" {
            return Ok(self.anova()?.icc(form));
        }
        let cell = &self.reml[usize::from(form.model != Model::OneWay)];
        Ok(cached(cell, || Reml::new(&self.tallies, form.model)).clone()?.icc(form)?)
    }
}

/// Tells data that do not suit a coefficient, which is a result, from bad settings, which is an error.
fn defined<T>(built: std::result::Result<T, Unfit>) -> Result<Defined<T>> {
    Ok(Err(match built {
        Ok(coefficient) => return Ok(Ok(coefficient)),
        Err(Unfit::Design(reason)) => reason,
        Err(Unfit::Metric(MetricError::NeedsOrder)) => Undefined::NeedsOrder,
        Err(Unfit::Metric(MetricError::NeedsSets)) => Undefined::NeedsSets,
        Err(Unfit::Metric(MetricError::Negative(_))) => Undefined::NegativeValues,
        Err(Unfit::Metric(MetricError::TooManyValues { .. })) => Undefined::TooLarge,
        Err(Unfit::Metric(other)) => return Err(other.into()),
    }))
}

fn is_fine(variable: &Variable) -> bool {
    const COARSE_VALUES: usize = 7;
    variable.ratings.scale().is_numeric() && variable.ratings.scale().len() > COARSE_VALUES
}

fn cached<T>(cell: &OnceBox<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get_or_init(|| Box::new(compute()))
}
