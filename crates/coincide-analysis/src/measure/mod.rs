//! Repeated ratings and measurement error: how raters agree with each other and with themselves, and for scores
//! how large the error is in their own units.

mod agreement;
#[cfg_attr(not(feature = "reml"), path = "no_components.rs")]
mod components;
mod differences;
mod drift;
mod line;
mod pairs;
mod request;
mod row;
mod trends;

use coincide_data::Level;
use coincide_siblings::Cells;

use crate::findings::Finding;
use crate::raters::{largest, rating_counts};
use crate::{Fits, Result};
pub use components::averages;
pub use differences::{Differences, LineLimits};
use pairs::Pairs;
pub use request::{Averages, Enough, Extent, Means};
pub use row::{Compared, Contrast, Measurement, Quantity};

/// The measurement error of one variable.
#[derive(Debug, Default)]
pub struct Measures {
    /// A row for each quantity and interval method.
    pub rows: Vec<Measurement>,
    /// What the data show.
    pub findings: Vec<Finding>,
    /// The data of the Bland-Altman plots.
    pub differences: Vec<Differences>,
}

impl Measures {
    /// Measures scores by their variances, and categories by a coefficient. Numbers that may be either get both.
    ///
    /// # Errors
    /// If a setting does not suit the values, or the observer asks to stop.
    pub fn new(fits: &Fits<'_>, means: &Means, extent: Extent) -> Result<Self> {
        let are_scores = fits.working_level() >= Level::Interval;
        let has_occasions = fits.ratings().occasions().is_some();
        let (has_errors, has_agreement) = match extent {
            Extent::Whole => (
                fits.levels().last() >= Some(&Level::Interval),
                !are_scores || !fits.settings.named.is_empty(),
            ),
            Extent::Section => (are_scores, !are_scores && has_occasions),
        };
        let mut measures = Self::default();
        if !has_errors && !has_agreement {
            return Ok(measures);
        }
        let raters = largest(&rating_counts(fits.ratings()), extent.raters());
        if has_errors {
            measures.add_errors(fits, means, extent, &raters)?;
        }
        if has_agreement {
            measures.rows.extend(agreement::rows(fits, &raters)?);
        }
        if fits.levels() != [Level::Nominal] {
            measures.findings.extend(drift::find(fits).unwrap_or_default());
        }
        Ok(measures)
    }

    fn add_errors(&mut self, fits: &Fits<'_>, means: &Means, extent: Extent, raters: &[usize]) -> Result<()> {
        let cells = Cells::new(&fits.tallies);
        let of_pairs = || {
            let cells = cells.as_ref().ok()?;
            let logarithms = pairs::logarithms(fits);
            let pairs = Pairs::new(fits, cells, logarithms.as_ref(), raters, extent);
            Some((pairs, trends::of_error(cells, logarithms.as_ref())))
        };
        let (rows, pairs) = rayon::join(|| components::rows(fits, &cells, means, extent), of_pairs);
        self.rows = rows?;
        if let Some((pairs, of_error)) = pairs {
            self.rows.extend(pairs.rows);
            self.findings.extend(of_error.into_iter().chain(pairs.finding));
            self.differences = pairs.differences;
        }
        Ok(())
    }
}
