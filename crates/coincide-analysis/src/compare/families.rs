//! Which estimates are compared with each other.

use coincide_data::Level;

use crate::util::distinct;
use crate::{Choice, Fits};

crate::keywords! {
    /// What `compare` sets side by side.
    #[non_exhaustive]
    Between {
        /// The named coefficients, on the same ratings.
        Coefficients,
        /// The groups of each variable.
        Groups,
        /// The variables of each group.
        Variables,
    }
}

/// One estimate.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Member {
    /// The index of its variable.
    pub variable: usize,
    pub choice: Choice,
}

/// Estimates that are compared among themselves.
pub(super) struct Family {
    pub members: Vec<Member>,
    /// Families that ask one question of several variables or groups have the same.
    pub question: Question,
}

/// Which of the named coefficients a family is about, and at which of the levels that the values admit.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Question {
    named: usize,
    level: usize,
}

fn at_levels(named: usize, families: Vec<Vec<Member>>) -> impl Iterator<Item = Family> {
    families
        .into_iter()
        .enumerate()
        .map(move |(level, members)| Family { members, question: Question { named, level } })
}

pub(super) fn families(fits: &[Fits<'_>], between: Between) -> Vec<Family> {
    match between {
        Between::Coefficients => fits
            .iter()
            .enumerate()
            .flat_map(|(index, fits)| at_levels(0, of_coefficients(index, fits)))
            .collect(),
        Between::Groups => sharing(fits, |fits| Some(&fits.variable.name)),
        Between::Variables => sharing(fits, |fits| fits.variable.group.as_ref()),
    }
}

/// The named coefficients are a family at each level that gives them other variants.
fn of_coefficients(variable: usize, fits: &Fits<'_>) -> Vec<Vec<Member>> {
    let at_level =
        |&level: &Level| fits.named_at(level).into_iter().map(|choice| Member { variable, choice }).collect();
    distinct(fits.levels().iter().map(at_level))
}

/// The variables that share a key are a family for each named coefficient.
fn sharing<'a>(fits: &[Fits<'a>], key: impl Fn(&Fits<'a>) -> Option<&'a String>) -> Vec<Family> {
    let mut families = Vec::new();
    for shared in distinct(fits.iter().map(&key)) {
        let variables: Vec<usize> = (0..fits.len()).filter(|&index| key(&fits[index]) == shared).collect();
        // A variable with a level of its own keeps it. The others take each level that they all admit.
        let open = variables.iter().map(|&index| fits[index].levels()).filter(|levels| levels.len() > 1);
        let levels = open.min_by_key(|levels| levels.len()).unwrap_or(&[Level::Nominal]);
        for (index, &named) in fits[variables[0]].settings.named.iter().enumerate() {
            let member = |variable: usize, level: Level| {
                let fits = &fits[variable];
                Member { variable, choice: fits.settle(named, fits.sole_level().unwrap_or(level)) }
            };
            let at_level =
                |&level: &Level| variables.iter().map(|&variable| member(variable, level)).collect();
            families.extend(at_levels(index, distinct(levels.iter().map(at_level))));
        }
    }
    families
}
