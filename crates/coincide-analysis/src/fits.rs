//! One variable, with the tallies and model fits that its coefficients share.

use coincide_coincidence::Tallies;
use coincide_data::{Dataset, Level, Ratings, Variable};
use coincide_metrics::Stop;
use coincide_siblings::{Anova, Unfit};
#[cfg(feature = "reml")]
use coincide_siblings::{Model, Reml};
use once_cell::race::OnceBox;
use rayon::prelude::*;

use crate::granularity::Granularity;
use crate::{Result, Settings, raters};

/// From the weakest to the strongest.
pub(crate) const LEVELS: [Level; 4] = [Level::Nominal, Level::Ordinal, Level::Interval, Level::Ratio];
/// With more ratings than this, two analyses side by side would strain the memory.
const VAST: usize = 30_000_000;

/// One variable in one group, ready for any analysis.
#[derive(Debug)]
pub struct Fits<'a> {
    /// The variable.
    pub variable: &'a Variable,
    /// The settings.
    pub settings: &'a Settings,
    /// Its ratings, tallied.
    pub tallies: Tallies,
    pub(crate) granularity: Granularity,
    condensed: OnceBox<Ratings>,
    anova: OnceBox<std::result::Result<Anova, Unfit>>,
    #[cfg(feature = "reml")]
    reml: RemlFits,
}

#[cfg(feature = "reml")]
#[derive(Debug, Default)]
struct RemlFits {
    one_way: OnceBox<std::result::Result<Reml, Unfit>>,
    two_way: OnceBox<std::result::Result<Reml, Unfit>>,
}

impl<'a> Fits<'a> {
    /// Takes a variable that has no other groups.
    pub fn new(variable: &'a Variable, settings: &'a Settings) -> Self {
        Self::with(variable, settings, Granularity::of(variable), Stop::default())
    }

    fn with(variable: &'a Variable, settings: &'a Settings, granularity: Granularity, stop: Stop) -> Self {
        Self {
            variable,
            settings,
            tallies: Tallies::stopping(&variable.ratings, stop),
            granularity,
            condensed: OnceBox::new(),
            anova: OnceBox::new(),
            #[cfg(feature = "reml")]
            reml: RemlFits::default(),
        }
    }

    /// Analyses the variables in parallel. Slow fits give up when the observer asks, so work that outlasts this
    /// call must end in [`Settings::proceed`].
    ///
    /// # Errors
    /// That of the first variable that has one, or if the observer asks to stop.
    pub fn each<T: Send>(
        dataset: &'a Dataset,
        settings: &'a Settings,
        analyse: impl Fn(Self) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let one = |(variable, granularity)| {
            settings.proceed()?;
            analyse(Self::with(variable, settings, granularity, settings.stop()))
        };
        let results: Vec<Result<T>> =
            dataset.variables.par_iter().zip(Granularity::of_each(&dataset.variables)).map(one).collect();
        settings.proceed()?;
        results.into_iter().collect()
    }

    /// Returns the variable with a rater's occasions in place of raters; see [`Ratings::across_occasions`].
    pub(crate) fn across_occasions(&self, rater: Option<usize>) -> Option<Variable> {
        Some(Variable { ratings: self.ratings().across_occasions(rater)?, ..self.variable.clone() })
    }

    /// Takes the same variable and its tallies under other settings.
    pub(crate) fn under<'b>(&'b self, settings: &'b Settings) -> Fits<'b> {
        Fits { tallies: self.tallies.clone(), ..self.derived(self.variable, settings) }
    }

    /// Takes a rearrangement of this variable, at the same levels.
    pub(crate) fn derived<'b>(&self, variable: &'b Variable, settings: &'b Settings) -> Fits<'b> {
        Fits::with(variable, settings, self.granularity, self.tallies.stop().clone())
    }

    pub(crate) fn rater_name(&self, rater: usize) -> String {
        raters::name(self.ratings(), rater)
    }

    /// Returns the ratings.
    pub fn ratings(&self) -> &'a Ratings {
        &self.variable.ratings
    }

    /// Returns equivalent ratings that list alike units once, where that makes them fewer.
    pub fn condensed(&self) -> &Ratings {
        self.condensed.get_or_init(|| {
            Box::new(
                self.tallies
                    .by_rater()
                    .map_or_else(|| self.ratings().clone(), |patterns| patterns.condensed()),
            )
        })
    }

    /// Tells whether the values are measurements, and not categories.
    pub fn is_continuous(&self) -> bool {
        self.granularity.is_continuous
    }

    /// Tells whether the values are sets of labels.
    pub(crate) fn has_sets(&self) -> bool {
        self.ratings().discrete_scale().is_some_and(|scale| !scale.sets().is_empty())
    }

    /// Tells whether every rater rated every rated unit.
    pub(crate) fn is_complete(&self) -> bool {
        self.tallies.raters_in_units_of(1) == Some(self.tallies.census().fewest_per_unit)
    }

    pub(crate) fn is_vast(&self) -> bool {
        self.ratings().extent() > VAST
    }

    /// Returns the declared level, or else every level that the values admit, the weakest first.
    pub fn levels(&self) -> &[Level] {
        let has_labels = self.ratings().discrete_scale().is_some_and(|scale| !scale.is_numeric());
        match &self.variable.level {
            Some(level) => std::slice::from_ref(level),
            None if has_labels || self.granularity.is_binary => &[Level::Nominal],
            None if self.ratings().range().is_some_and(|(least, _)| least < 0.0) => {
                &[Level::Nominal, Level::Ordinal, Level::Interval]
            }
            None => &LEVELS,
        }
    }

    /// Returns the level, if the values have only one.
    pub(crate) fn sole_level(&self) -> Option<Level> {
        if let &[level] = self.levels() { Some(level) } else { None }
    }

    /// Returns the one level to work at where several cannot stand side by side.
    pub fn working_level(&self) -> Level {
        self.sole_level().unwrap_or(if self.granularity.is_fine { Level::Interval } else { Level::Nominal })
    }

    pub(crate) fn anova(&self) -> std::result::Result<Anova, Unfit> {
        self.anova.get_or_init(|| Box::new(Anova::new(&self.tallies))).clone()
    }

    #[cfg(feature = "reml")]
    pub(crate) fn reml(&self, model: Model) -> std::result::Result<Reml, Unfit> {
        let fit = if model == Model::OneWay { &self.reml.one_way } else { &self.reml.two_way };
        fit.get_or_init(|| Box::new(Reml::new(&self.tallies, model))).clone()
    }
}
