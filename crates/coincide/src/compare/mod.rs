//! Whether two coefficients, variables or groups really differ.

mod jackknife;
mod show;

use coincide_data::message;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::{Choice, Fits};
use crate::error::usage;
use crate::input::{Description, Input};
use crate::options::choices;
use crate::words::{count, distinct};
use crate::{Dataset, Level, Options, Result, Undefined};
use jackknife::Side;

/// The most pairs in one table.
const PAIRS: usize = 200_000;

choices! {
    /// What [`compare`] sets side by side.
    Between {
        /// The named coefficients, on the same ratings.
        Coefficients,
        /// The groups of each variable.
        Groups,
        /// The variables of each group.
        Variables,
    }
}

/// Estimates the difference between each two coefficients, groups or variables.
///
/// Without `between`, it compares the coefficients if several are named, or else the groups, or else
/// the variables. The coefficient is alpha unless one is named. The standard error is a jackknife's
/// that deletes a unit from both sides at once, so shared units are paired and others independent.
///
/// # Errors
/// If the options are invalid, or there are not two things to compare.
pub fn compare(dataset: &Dataset, options: &Options, between: Option<Between>) -> Result<Comparisons> {
    let settings = options.checked()?.or_alpha().only_default_interval("compare")?;
    let between = between.unwrap_or(match () {
        () if settings.named.len() > 1 => Between::Coefficients,
        () if dataset.variables.iter().any(|variable| variable.group.is_some()) => Between::Groups,
        () => Between::Variables,
    });
    let fits = Fits::each(dataset, &settings, Ok)?;
    let families = families(&fits, between);
    let pairs: usize = families.iter().map(|family| family.len() * (family.len() - 1) / 2).sum();
    if pairs == 0 {
        let remedy = message!(
            "name two coefficients with ",
            ["coefficient"],
            ", two variables with ",
            ["value-col"],
            ", or groups with ",
            ["by"]
        );
        return Err(usage("there are not two things to compare", remedy));
    } else if pairs > PAIRS {
        let problem = format!(
            "that would be {}, and the limit is {}",
            count(pairs as u64, "comparison"),
            crate::words::grouped(PAIRS as u64)
        );
        return Err(usage(problem, message!("choose fewer with ", ["where"], " or ", ["value-col"])));
    }
    let mut rows = Vec::new();
    for family in families {
        let sides: Vec<Side<'_>> =
            family.iter().map(|&(index, choice)| Side::new(&fits[index], choice)).collect::<Result<_>>()?;
        let pairs: Vec<_> = sides
            .iter()
            .enumerate()
            .flat_map(|(index, a)| sides[index + 1..].iter().map(move |b| (a, b)))
            .collect();
        let row = |(a, b)| settings.proceed().map(|()| Comparison::new(a, b, between));
        let mut compared: Vec<Comparison> = pairs.into_par_iter().map(row).collect::<Result<_>>()?;
        holm(&mut compared);
        rows.append(&mut compared);
    }
    let input = Input::new(dataset, fits.iter().map(Description::new).collect());
    Ok(Comparisons { input, settings: options.stored(), between, rows })
}

/// Lists the sets of estimates, each a variable's index and a coefficient, that are compared among themselves.
fn families(fits: &[Fits<'_>], between: Between) -> Vec<Vec<(usize, Choice)>> {
    if between == Between::Coefficients {
        let of_variable = |(index, fits): (usize, &Fits<'_>)| {
            distinct(
                fits.levels()
                    .iter()
                    .map(|&level| fits.named_at(level).into_iter().map(|choice| (index, choice)).collect()),
            )
        };
        return fits.iter().enumerate().flat_map(of_variable).collect();
    }
    let key = |fits: &Fits<'_>| {
        if between == Between::Groups {
            Some(fits.variable.name.clone())
        } else {
            fits.variable.group.clone()
        }
    };
    let mut families = Vec::new();
    for shared in distinct(fits.iter().map(key)) {
        let members: Vec<usize> = (0..fits.len()).filter(|&index| key(&fits[index]) == shared).collect();
        let levels = members.iter().map(|&index| fits[index].levels()).filter(|levels| levels.len() > 1);
        // A variable with a level of its own keeps it. The others take each level that they all admit.
        let levels = levels.min_by_key(|levels| levels.len()).unwrap_or(&[Level::Nominal]);
        for &(entry, variant) in &fits[members[0]].settings.named {
            let settle = |level| {
                let variant = |fits: &Fits<'_>| {
                    variant.or(fits.variants(entry, if let [own] = fits.levels() { *own } else { level })[0])
                };
                members
                    .iter()
                    .map(|&index| (index, Choice { entry, variant: variant(&fits[index]) }))
                    .collect()
            };
            families.extend(distinct(levels.iter().copied().map(settle)));
        }
    }
    families
}

/// Adjusts the p-values of one family by Holm's (1979) step-down method.
fn holm(rows: &mut [Comparison]) {
    let mut tested: Vec<(f64, &mut Comparison)> =
        rows.iter_mut().filter_map(|row| Some((row.p_unadjusted?, row))).collect();
    tested.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (tests, mut highest) = (tested.len(), 0.0f64);
    for (rank, (p, row)) in tested.into_iter().enumerate() {
        highest = highest.max(p * (tests - rank) as f64).min(1.0);
        row.p_value = Some(highest);
    }
}

/// The result of [`compare`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparisons {
    /// What was read.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// What was compared.
    pub between: Between,
    /// Every pair.
    pub rows: Vec<Comparison>,
}

/// The difference between two estimates.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// The variable, unless variables are compared.
    pub variable: Option<String>,
    /// The group, unless groups are compared.
    pub group: Option<String>,
    /// The coefficient, unless coefficients are compared.
    pub coefficient: Option<String>,
    /// The first coefficient, group or variable.
    pub a: String,
    /// The second.
    pub b: String,
    /// The first's estimate.
    pub estimate_a: Option<f64>,
    /// The second's.
    pub estimate_b: Option<f64>,
    /// The first less the second.
    pub difference: Option<f64>,
    /// Its standard error.
    pub se: Option<f64>,
    /// Its lower limit, not adjusted for the number of pairs.
    pub lower: Option<f64>,
    /// Its upper limit.
    pub upper: Option<f64>,
    /// The p-value, on the interval's sides, with Holm's adjustment among the pairs of the same things.
    pub p_value: Option<f64>,
    /// The p-value without it.
    pub p_unadjusted: Option<f64>,
    /// The units that both estimates use.
    pub shared_units: u64,
    /// Why there is no difference, or no standard error.
    #[schemars(with = "Option<String>")]
    pub undefined: Option<Undefined>,
}

impl Comparison {
    fn new(a: &Side<'_>, b: &Side<'_>, between: Between) -> Self {
        let name = |side: &Side<'_>| match between {
            Between::Coefficients => side.choice.to_string(),
            Between::Groups => side.fits.variable.group.clone().unwrap_or_default(),
            Between::Variables => side.fits.variable.name.clone(),
        };
        let paired = jackknife::difference(a, b);
        let difference = paired.map(|paired| paired.0);
        let (lower, upper) =
            difference.map(|difference| a.fits.settings.limits(&difference)).unwrap_or_default();
        let error = difference.and_then(|difference| difference.standard_error());
        let coefficient = distinct([a.choice.to_string(), b.choice.to_string()]).join(" / ");
        Self {
            variable: (between != Between::Variables).then(|| a.fits.variable.name.clone()),
            group: a.fits.variable.group.clone().filter(|_| between != Between::Groups),
            coefficient: (between != Between::Coefficients).then_some(coefficient),
            a: name(a),
            b: name(b),
            estimate_a: a.estimate.ok(),
            estimate_b: b.estimate.ok(),
            difference: a.estimate.ok().zip(b.estimate.ok()).map(|(a, b)| a - b),
            se: error.ok(),
            lower,
            upper,
            p_value: None,
            p_unadjusted: difference
                .and_then(|difference| difference.p_value(a.fits.settings.options.sides))
                .ok(),
            shared_units: paired.map_or(0, |paired| paired.1),
            undefined: error.err(),
        }
    }
}
