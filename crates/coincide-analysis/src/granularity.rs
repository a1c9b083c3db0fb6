//! Whether numbers are codes, scores or measurements. It is decided here alone.

use coincide_data::{Level, Variable};
use foldhash::HashMap;

/// Numbers with more distinct values than this, as many as a rating scale usually has, are scores.
const MOST_CODES: usize = 7;
/// Undeclared numbers with more distinct values than this are measurements, not categories.
const MOST_CATEGORIES: usize = 30;
/// So are fractions with more distinct values than this.
const MOST_FRACTIONAL_CATEGORIES: usize = 12;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Granularity {
    /// It has at most two values in all its groups together, so that every level gives the same.
    pub is_binary: bool,
    /// In one of its groups, it has too many numbers for them to be codes.
    pub is_fine: bool,
    /// It has too many for equal ratings to mean anything.
    pub is_continuous: bool,
}

impl Granularity {
    /// Decides for a variable that has no other groups.
    pub fn of(variable: &Variable) -> Self {
        let Some(scale) = variable.ratings.discrete_scale() else {
            let is_continuous = variable.level != Some(Level::Nominal);
            return Self { is_binary: false, is_fine: true, is_continuous };
        };
        let has_fractions = || scale.numbers().iter().any(|number| number.fract() != 0.0);
        let may_be_continuous =
            scale.is_numeric() && !scale.is_declared() && variable.level != Some(Level::Nominal);
        let has_many =
            scale.len() > MOST_CATEGORIES || (scale.len() > MOST_FRACTIONAL_CATEGORIES && has_fractions());
        Self {
            is_binary: scale.len() <= 2,
            is_fine: scale.is_numeric() && scale.len() > MOST_CODES,
            is_continuous: may_be_continuous && has_many,
        }
    }

    /// Decides for each variable, so that the groups of one are analysed at the same levels.
    pub fn of_each(variables: &[Variable]) -> Vec<Self> {
        /// This many distinct numbers show that a variable is not binary.
        const TELLING: usize = 3;
        #[derive(Default)]
        struct Groups {
            is_fine: bool,
            first_numbers: Vec<f64>,
        }

        let mut each: Vec<Self> = variables.iter().map(Self::of).collect();
        let mut by_name: HashMap<&str, Groups> = HashMap::default();
        for (variable, own) in variables.iter().zip(&each) {
            let groups = by_name.entry(&variable.name).or_default();
            groups.is_fine |= own.is_fine;
            let ends = variable.ratings.continuum().map(|continuum| continuum.ends());
            let numbers = ends.as_deref().unwrap_or_else(|| variable.ratings.scale().numbers());
            for number in numbers.iter().take(TELLING) {
                if groups.first_numbers.len() < TELLING && !groups.first_numbers.contains(number) {
                    groups.first_numbers.push(*number);
                }
            }
        }
        for (variable, own) in variables.iter().zip(&mut each) {
            let groups = &by_name[variable.name.as_str()];
            own.is_fine = groups.is_fine;
            own.is_binary = groups.first_numbers.len() < TELLING;
        }
        each
    }
}
