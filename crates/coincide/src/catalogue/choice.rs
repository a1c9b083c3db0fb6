//! Which coefficients and variants suit a variable.

use super::{CATALOGUE, Entry, Family, Fits, Variants};
use crate::Level;
use crate::estimate::Skipped;
use crate::words::distinct;

const LEVELS: [Level; 4] = [Level::Nominal, Level::Ordinal, Level::Interval, Level::Ratio];
/// Undeclared numbers with more distinct values than this are measurements, not categories.
const CATEGORIES: usize = 30;
/// So are fractions with more distinct values than this.
const FRACTIONAL_CATEGORIES: usize = 12;
/// The two-way REML fit is cubic in the raters, so with more of them it must be asked for.
const REML_RATERS: u64 = 1000;

/// A coefficient with its variant settled.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Choice {
    pub entry: &'static Entry,
    pub variant: Option<&'static str>,
}

impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        crate::Selection { entry: Some(self.entry), variant: self.variant }.fmt(f)
    }
}

/// How much to show when no coefficient is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Breadth {
    /// The variants of the variable's level.
    Level,
    /// Those of the weaker levels too.
    Admissible,
}

impl Fits<'_> {
    /// Returns the declared level, or else every level that the values admit.
    pub fn levels(&self) -> &'static [Level] {
        let scale = self.ratings().scale();
        match self.variable.level {
            Some(level) => &LEVELS[level as usize..=level as usize],
            // With two values, every level gives the same.
            None if !scale.is_numeric() || self.is_binary => &LEVELS[..1],
            None if scale.numbers().iter().any(|&number| number < 0.0) => &LEVELS[..3],
            None => &LEVELS,
        }
    }

    pub fn is_continuous(&self) -> bool {
        let scale = self.ratings().scale();
        let fractions = || scale.numbers().iter().any(|number| number.fract() != 0.0);
        scale.is_numeric()
            && !scale.is_declared()
            && self.variable.level != Some(Level::Nominal)
            && (scale.len() > CATEGORIES || (scale.len() > FRACTIONAL_CATEGORIES && fractions()))
    }

    /// Tells whether every rater rated every rated unit.
    pub fn is_complete(&self) -> bool {
        self.tallies.raters_in_units_of(1) == Some(self.tallies.census().fewest_per_unit)
    }

    /// Returns the variants that a level gives a coefficient, the most fitting first.
    pub fn variants(&self, entry: &Entry, level: Level) -> Vec<Option<&'static str>> {
        let options = self.settings.options;
        let given = [
            ("custom", options.distances.is_some()),
            ("bipolar", options.poles.is_some()),
            ("circular", options.period.is_some()),
        ];
        let given =
            given.into_iter().filter(|(variant, given)| *given && entry.variants.names().contains(variant));
        let given: Vec<_> = given.map(|(variant, _)| Some(variant)).collect();
        match (entry.variants, level) {
            _ if !given.is_empty() => given,
            (Variants::None, _) => vec![None],
            (Variants::Metrics, _) if !self.ratings().scale().sets().is_empty() => {
                vec![Some("masi"), Some("jaccard"), Some("nominal")]
            }
            (Variants::Metrics, _) => vec![Some(entry.variants.names()[level as usize])],
            (Variants::Weights, Level::Nominal) => vec![Some("unweighted")],
            (Variants::Weights, Level::Ordinal) => vec![Some("linear")],
            (Variants::Weights, _) => vec![Some("quadratic")],
            (Variants::Ties, _) => vec![Some("corrected")],
            (Variants::Estimators, _) => vec![Some(if self.is_complete() { "anova" } else { "reml" })],
        }
    }

    /// Settles the variant of each named coefficient for one level.
    pub fn named_at(&self, level: Level) -> Vec<Choice> {
        let settle = |&(entry, variant): &(&'static Entry, Option<&'static str>)| Choice {
            entry,
            variant: variant.or_else(|| self.variants(entry, level)[0]),
        };
        distinct(self.settings.named.iter().map(settle))
    }

    /// Returns the one level to work at where several cannot stand side by side.
    pub fn working_level(&self) -> Level {
        match self.levels() {
            [level] => *level,
            _ if self.is_fine => Level::Interval,
            _ => Level::Nominal,
        }
    }

    /// Returns the variant of alpha to work with: the first named, or that of the working level.
    pub fn working_metric(&self) -> &'static str {
        let named =
            self.settings.named.iter().find(|named| named.0.name == "alpha").and_then(|named| named.1);
        named.or_else(|| self.variants(&CATALOGUE[0], self.working_level())[0]).unwrap_or("nominal")
    }

    fn at_levels(&self, entry: &'static Entry, levels: &[Level]) -> Vec<Choice> {
        let variants = distinct(levels.iter().flat_map(|&level| self.variants(entry, level)));
        variants.into_iter().map(|variant| Choice { entry, variant }).collect()
    }

    /// Lists the named coefficients, or else all that suit the level, with the reasons that others do not.
    pub fn choices(&self, breadth: Breadth) -> (Vec<Choice>, Vec<Skipped>) {
        if !self.settings.named.is_empty() {
            let settle = |&(entry, variant): &(&'static Entry, Option<&'static str>)| match variant {
                Some(_) => vec![Choice { entry, variant }],
                None => self.at_levels(entry, self.levels()),
            };
            return (distinct(self.settings.named.iter().flat_map(settle)), Vec::new());
        }
        let mut levels = self.levels().to_vec();
        let strongest = levels[levels.len() - 1];
        if breadth == Breadth::Admissible && levels.len() == 1 {
            let weakest = usize::from(self.is_continuous());
            levels.extend(LEVELS[weakest.min(strongest as usize)..strongest as usize].iter().rev());
        }
        let (mut choices, mut skipped) = (Vec::new(), Vec::new());
        for entry in CATALOGUE {
            // Both weightings are customary for ordered categories.
            let also = (entry.variants == Variants::Weights && strongest == Level::Ordinal)
                .then_some(Level::Interval);
            match self.objection(entry, strongest) {
                Some(reason) => skipped.push(self.skip(entry, reason)),
                None => choices.extend(self.at_levels(entry, &[&levels[..], also.as_slice()].concat())),
            }
        }
        (choices, skipped)
    }

    fn objection(&self, entry: &Entry, level: Level) -> Option<&'static str> {
        let tolerant = entry.name == "percent-agreement" && self.settings.options.tolerance > 0.0;
        let two_way = entry.variants == Variants::Estimators && !entry.name.starts_with("icc1");
        match entry.family {
            Family::Ranks if level < Level::Ordinal => Some("nominal values have no order"),
            Family::Scores if level < Level::Interval => {
                Some("it needs scores at the interval or ratio level")
            }
            Family::Raw | Family::Kappa if self.is_continuous() && !tolerant => {
                Some("the values are measurements, not categories")
            }
            _ if two_way && self.tallies.raters_in_units_of(1) > Some(REML_RATERS) && !self.is_complete() => {
                Some("the fit is slow with so many raters, so it runs only if it is named")
            }
            _ => None,
        }
    }

    pub fn skip(&self, entry: &Entry, reason: impl Into<String>) -> Skipped {
        Skipped {
            variable: self.variable.name.clone(),
            group: self.variable.group.clone(),
            coefficient: entry.name.into(),
            reason: reason.into(),
        }
    }
}
