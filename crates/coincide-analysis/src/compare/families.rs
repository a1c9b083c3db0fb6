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

/// Lists the sets of estimates that are compared among themselves.
pub(super) fn families(fits: &[Fits<'_>], between: Between) -> Vec<Vec<Member>> {
    match between {
        Between::Coefficients => {
            fits.iter().enumerate().flat_map(|(index, fits)| of_coefficients(index, fits)).collect()
        }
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
fn sharing<'a>(fits: &[Fits<'a>], key: impl Fn(&Fits<'a>) -> Option<&'a String>) -> Vec<Vec<Member>> {
    let mut families = Vec::new();
    for shared in distinct(fits.iter().map(&key)) {
        let variables: Vec<usize> = (0..fits.len()).filter(|&index| key(&fits[index]) == shared).collect();
        // A variable with a level of its own keeps it. The others take each level that they all admit.
        let open = variables.iter().map(|&index| fits[index].levels()).filter(|levels| levels.len() > 1);
        let levels = open.min_by_key(|levels| levels.len()).unwrap_or(&[Level::Nominal]);
        for &named in &fits[variables[0]].settings.named {
            let member = |variable: usize, level: Level| {
                let fits = &fits[variable];
                Member { variable, choice: fits.settle(named, fits.sole_level().unwrap_or(level)) }
            };
            let at_level =
                |&level: &Level| variables.iter().map(|&variable| member(variable, level)).collect();
            families.extend(distinct(levels.iter().map(at_level)));
        }
    }
    families
}
