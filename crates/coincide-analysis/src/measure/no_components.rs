//! What a build without REML has in place of the variance components.

use coincide_siblings::Cells;

use super::request::{Averages, Extent, Means};
use super::row::Measurement;
use crate::{Defined, Error, Fits, Result};

/// Would find the smallest means of a pilot's scores that are reliable enough.
///
/// # Errors
/// Always.
pub fn averages(_: &Fits<'_>, _: f64) -> Result<Defined<Averages>> {
    Err(Error::NoReml)
}

pub(super) fn rows(_: &Fits<'_>, _: &Defined<Cells>, _: &Means, extent: Extent) -> Result<Vec<Measurement>> {
    if extent == Extent::Whole { Err(Error::NoReml) } else { Ok(Vec::new()) }
}
