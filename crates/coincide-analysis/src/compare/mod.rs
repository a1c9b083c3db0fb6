//! Whether two coefficients, variables or groups really differ.

mod dealing;
mod families;
mod jackknife;
mod matching;
mod side;
mod test;

use coincide_inference::{Method, Undefined};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::paired::DifferenceLimits;
use crate::util::distinct;
use crate::{Error, Fits, Result};
pub use families::Between;
use side::Side;
use test::Test;

/// The most pairs in one table.
const MOST_PAIRS: u64 = 200_000;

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
    /// Its jackknife standard error.
    pub se: Option<f64>,
    /// Its lower limit, not adjusted for the number of pairs.
    pub lower: Option<f64>,
    /// Its upper limit.
    pub upper: Option<f64>,
    /// The p-value, on the interval's sides, with Holm's adjustment among the pairs of one coefficient
    /// and level, in all variables and groups.
    pub p_value: Option<f64>,
    /// The p-value without it.
    pub p_unadjusted: Option<f64>,
    /// The number of pairs that it is adjusted among.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjusted_among: Option<u64>,
    /// The method of the limits and the test: `mover` for separate samples, and else `jackknife`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub interval: Option<Method>,
    /// The units that both estimates use.
    pub shared_units: u64,
    /// Why there is no difference, or no test.
    #[schemars(with = "Option<String>")]
    pub undefined: Option<Undefined>,
}

/// Estimates the difference between each two of the named coefficients, or of their groups or variables.
///
/// # Errors
/// If there is no such pair or there are too many, or a setting does not suit the values.
pub fn compare(fits: &[Fits<'_>], between: Between) -> Result<Vec<Comparison>> {
    let families = families::families(fits, between);
    let pairs: u64 =
        families.iter().map(|family| family.members.len()).map(|size| (size * (size - 1) / 2) as u64).sum();
    if pairs == 0 {
        return Err(Error::NothingToCompare);
    } else if pairs > MOST_PAIRS {
        return Err(Error::TooManyComparisons { pairs, limit: MOST_PAIRS });
    }
    let mut rows = Vec::new();
    let mut questions = Vec::new();
    for family in families {
        let sides = family.members.iter().map(|member| Side::new(&fits[member.variable], member.choice));
        let sides: Vec<Side<'_>> = sides.collect::<Result<_>>()?;
        let mut pairs = Vec::new();
        for (index, a) in sides.iter().enumerate() {
            pairs.extend(sides[index + 1..].iter().map(|b| (a, b)));
        }
        let mut compared: Vec<Comparison> =
            pairs.into_par_iter().map(|(a, b)| Comparison::new(a, b, between)).collect::<Result<_>>()?;
        rows.append(&mut compared);
        questions.resize(rows.len(), family.question);
    }
    for question in distinct(questions.iter().copied()) {
        adjust_by_holm(
            rows.iter_mut().zip(&questions).filter(|(_, own)| **own == question).map(|(row, _)| row),
        );
    }
    Ok(rows)
}

/// Holm's (1979) step-down method: of m p-values, the smallest is multiplied by m, the next by m - 1, and
/// so on, and none ends below the one before it.
fn adjust_by_holm<'a>(rows: impl Iterator<Item = &'a mut Comparison>) {
    let mut tested: Vec<(f64, &mut Comparison)> =
        rows.filter_map(|row| Some((row.p_unadjusted?, row))).collect();
    tested.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let m = tested.len();
    let mut adjusted = 0.0f64;
    for (smaller, (p, row)) in tested.into_iter().enumerate() {
        adjusted = adjusted.max(p * (m - smaller) as f64).min(1.0);
        row.p_value = Some(adjusted);
        row.adjusted_among = Some(m as u64);
    }
}

impl Comparison {
    fn new(a: &Side<'_>, b: &Side<'_>, between: Between) -> Result<Self> {
        let settings = a.fits.settings;
        settings.proceed()?;
        let name = |side: &Side<'_>| match between {
            Between::Coefficients => side.choice.to_string(),
            Between::Groups => side.fits.variable.group.clone().unwrap_or_default(),
            Between::Variables => side.fits.variable.name.clone(),
        };
        let paired = jackknife::difference(a, b, between == Between::Coefficients);
        let shared_units = paired.as_ref().map_or(0, |paired| paired.shared_units);
        let standard_error = paired.as_ref().ok().and_then(|paired| paired.difference.standard_error().ok());
        let test = paired.and_then(|paired| Test::new(a, b, &paired));
        let limits = DifferenceLimits::of(test.map(|test| test.interval), settings);
        let coefficient = distinct([a.choice.to_string(), b.choice.to_string()]).join(" / ");
        Ok(Self {
            variable: (between != Between::Variables).then(|| a.fits.variable.name.clone()),
            group: if between == Between::Groups { None } else { a.fits.variable.group.clone() },
            coefficient: (between != Between::Coefficients).then_some(coefficient),
            a: name(a),
            b: name(b),
            estimate_a: a.estimate.ok(),
            estimate_b: b.estimate.ok(),
            difference: a.estimate.ok().zip(b.estimate.ok()).map(|(a, b)| a - b),
            se: standard_error,
            lower: limits.lower,
            upper: limits.upper,
            p_value: None,
            p_unadjusted: test.ok().map(|test| test.p_value),
            adjusted_among: None,
            interval: test.ok().map(|test| test.method),
            shared_units,
            undefined: test.err(),
        })
    }
}
