//! Which coefficients and variants suit a variable.

use coincide_data::Level;
use coincide_inference::{Undefined, weighted};
use coincide_siblings::{Light, Model};

use crate::fits::LEVELS;
use crate::util::distinct;
use crate::{Choice, CoefficientName, Family, Fits, Variant, Variants};

/// The two-way REML fit is cubic in the raters, so with more of them it must be asked for.
const MOST_REML_RATERS: u64 = 1000;

/// How much to show when no coefficient is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    /// The variants of the variable's level.
    Level,
    /// Those of the weaker levels too.
    Admissible,
}

/// A coefficient that was left out because it does not apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Skip {
    /// The coefficient.
    pub name: CoefficientName,
    /// Why.
    pub objection: Objection,
}

/// Why a coefficient does not apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Objection {
    /// The level is nominal.
    NoOrder,
    /// The level is below interval.
    NoScores,
    /// The values are measurements.
    NoCategories,
    /// REML would be slow with so many raters.
    SlowFit,
    /// It needs REML, and the feature is off.
    NoReml,
    /// It could use too few of the units.
    FewUnits {
        /// Those that it could.
        used: u64,
        /// Those with two or more ratings.
        pairable: u64,
    },
    /// It cannot be set up for the design.
    Undefined(Undefined),
}

/// The coefficients to compute, and those left out.
#[derive(Debug, Default)]
pub(crate) struct Choices {
    pub chosen: Vec<Choice>,
    pub skipped: Vec<Skip>,
}

impl Fits<'_> {
    /// Returns the variants that a level gives a coefficient, the most fitting first.
    fn variants(&self, name: CoefficientName, level: Level) -> Vec<Variant> {
        let mut given = self.settings.given_variants();
        given.retain(|variant| name.variants().all().contains(variant));
        if !given.is_empty() {
            return given;
        }
        match name.variants() {
            Variants::None => Vec::new(),
            Variants::Metrics if self.has_sets() => {
                vec![Variant::Masi, Variant::Jaccard, Variant::Nominal]
            }
            Variants::Metrics => vec![Variant::of_level(level)],
            Variants::Weights => match level {
                Level::Nominal => vec![Variant::Unweighted],
                Level::Ordinal => vec![Variant::Linear],
                Level::Interval | Level::Ratio => vec![Variant::Quadratic],
            },
            Variants::Ties => vec![Variant::Corrected],
            Variants::Estimators if self.is_complete() => vec![Variant::Anova],
            Variants::Estimators => vec![Variant::Reml],
        }
    }

    /// Gives a coefficient the most fitting variant at a level, unless it has one.
    pub fn settle(&self, choice: Choice, level: Level) -> Choice {
        Choice {
            variant: choice.variant.or_else(|| self.variants(choice.name, level).first().copied()),
            ..choice
        }
    }

    /// Settles the variant of each named coefficient for one level.
    pub fn named_at(&self, level: Level) -> Vec<Choice> {
        distinct(self.settings.named.iter().map(|&choice| self.settle(choice, level)))
    }

    /// Returns the variant of alpha to work with: the first named, or that of the working level.
    pub fn working_metric(&self) -> Variant {
        let named = self.settings.named.iter().find(|choice| choice.name == CoefficientName::Alpha);
        let named = named.and_then(|alpha| alpha.variant);
        named.unwrap_or_else(|| self.variants(CoefficientName::Alpha, self.working_level())[0])
    }

    fn at_levels(&self, name: CoefficientName, levels: &[Level]) -> Vec<Choice> {
        if name.variants() == Variants::None {
            return vec![name.into()];
        }
        let variants = distinct(levels.iter().flat_map(|&level| self.variants(name, level)));
        variants.into_iter().map(|variant| Choice { name, variant: Some(variant) }).collect()
    }

    /// Lists the named coefficients, or else all that suit the level.
    pub(crate) fn choices(&self, breadth: Breadth) -> Choices {
        if !self.settings.named.is_empty() {
            let settle = |&choice: &Choice| match choice.variant {
                Some(_) => vec![choice],
                None => self.at_levels(choice.name, self.levels()),
            };
            return Choices {
                chosen: distinct(self.settings.named.iter().flat_map(settle)),
                skipped: Vec::new(),
            };
        }
        let mut levels = self.levels().to_vec();
        let strongest = levels[levels.len() - 1];
        if breadth == Breadth::Admissible && levels.len() == 1 {
            let weakest = if self.is_continuous() { Level::Ordinal } else { Level::Nominal };
            levels.extend(LEVELS.into_iter().rev().filter(|level| (weakest..strongest).contains(level)));
        }
        let mut choices = Choices::default();
        for &name in CoefficientName::ALL {
            if let Some(objection) = self.objection(name, strongest) {
                choices.skipped.push(Skip { name, objection });
                continue;
            }
            let mut levels = levels.clone();
            // Both weightings are customary for ordered categories.
            if name.variants() == Variants::Weights && strongest == Level::Ordinal {
                levels.push(Level::Interval);
            }
            choices.chosen.extend(self.at_levels(name, &levels));
        }
        choices
    }

    fn objection(&self, name: CoefficientName, level: Level) -> Option<Objection> {
        let is_tolerant = name == CoefficientName::PercentAgreement && self.settings.tolerance > 0.0;
        match name.family() {
            Family::Ranks if level < Level::Ordinal => Some(Objection::NoOrder),
            Family::Scores if level < Level::Interval => Some(Objection::NoScores),
            Family::Raw | Family::Kappa if self.is_continuous() && !is_tolerant => {
                Some(Objection::NoCategories)
            }
            Family::Kappa if name == CoefficientName::Light && self.is_sparse() => {
                Some(Objection::Undefined(Undefined::TooFewSharedUnits))
            }
            _ => self.objection_to_reml(name.icc_form()?.model),
        }
    }

    /// Tells whether the average pair of raters shares too few units for a kappa of their own.
    fn is_sparse(&self) -> bool {
        let Some(raters @ 2..) = self.tallies.raters_in_units_of(2) else { return false };
        let patterns = self.tallies.patterns();
        let ordered_pairs = |members: f64| members * (members - 1.0);
        let pairs_of_ratings: f64 = weighted(patterns.frequencies())
            .map(|(pattern, frequency)| frequency * ordered_pairs(patterns.size(pattern)))
            .sum();
        let shared = pairs_of_ratings / ordered_pairs(raters as f64);
        !Light::are_enough_shared(shared, self.tallies.census().pairable_units as f64)
    }

    fn objection_to_reml(&self, model: Model) -> Option<Objection> {
        if !cfg!(feature = "reml") {
            return (!self.is_complete()).then_some(Objection::NoReml);
        }
        (model != Model::OneWay && self.is_slow_to_fit() && !self.is_complete()).then_some(Objection::SlowFit)
    }

    pub(crate) fn is_slow_to_fit(&self) -> bool {
        self.tallies.raters_in_units_of(1) > Some(MOST_REML_RATERS)
    }
}
