//! Agreement between raters, beside each rater's agreement with themself.

use coincide_inference::RaterSampling;

use super::row::{Measurement, Quantity};
use crate::choices::Breadth;
use crate::estimate::{Estimate, Table};
use crate::{Fits, Result, Settings};

/// Gives the named coefficients, by default alpha: between raters, within all of them, and within each of `raters`.
pub(super) fn rows(fits: &Fits<'_>, raters: &[usize]) -> Result<Vec<Measurement>> {
    let between = fits.settings.clone().or_alpha();
    // The occasions stand where raters would, and are no sample of others.
    let within = Settings { rater_sampling: RaterSampling::Fixed, ..between.clone() };
    let rows_of = |own: &Fits<'_>, quantity, rater: Option<usize>| -> Result<Vec<Measurement>> {
        let row = |estimate: &Estimate| Measurement {
            rater: rater.map(|rater| fits.rater_name(rater)),
            ..Measurement::of(fits, quantity, own.tallies.census().pairable_units.min(estimate.units))
                .with_estimate(estimate)
        };
        Ok(Table::new(own, Breadth::Level)?.rows.iter().map(row).collect())
    };
    let intra_rater = |rater: Option<usize>| match fits.across_occasions(rater) {
        Some(variable) => rows_of(&fits.derived(&variable, &within), Quantity::AgreementIntra, rater),
        None => Ok(Vec::new()),
    };

    let of_all = intra_rater(None)?;
    let has_repeats = !of_all.is_empty();
    let mut rows = Vec::new();
    if fits.ratings().has_subject_with_two_raters() || !has_repeats {
        rows = rows_of(&fits.under(&between), Quantity::AgreementInter, None)?;
    }
    rows.extend(of_all);
    if has_repeats && raters.len() > 1 {
        for &rater in raters {
            rows.extend(intra_rater(Some(rater))?);
        }
    }
    Ok(rows)
}
