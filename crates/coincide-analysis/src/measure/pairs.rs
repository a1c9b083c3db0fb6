//! Each rater's repeatability, and each pair's limits of agreement.

use coincide_data::Level;
use coincide_siblings::{BlandAltman, Cells, Limits, Measured, Repeatability};
use rayon::prelude::*;

use super::differences::Differences;
use super::request::Extent;
use super::row::{Compared, Contrast, Measurement, Quantity};
use super::trends::{self, BiasTrend};
use crate::Fits;
use crate::findings::Finding;
use crate::raters::{largest, rating_counts};

/// Two raters of a sparse crowd share a few units by luck, which say nothing of the study. For a plot, or a place in
/// a report, a pair needs one in this many of the units.
const SHARED_ONE_IN: u64 = 4;
/// But it never needs more than this many.
const ENOUGH_SHARED: u64 = 20;
/// Nor do fewer than this many have limits worth drawing.
const FEWEST_SHARED: u64 = 3;
/// Plots are drawn for the pairs among this many raters.
const PLOTTED_RATERS: usize = 5;
/// In a report, among this many.
const REPORTED_PLOTTED_RATERS: usize = 3;
/// The most occasions that are compared in pairs.
const PAIRED_OCCASIONS: usize = 5;

/// Returns the cells of logarithms, if the level is ratio and every score has one.
pub(super) fn logarithms(fits: &Fits<'_>) -> Option<Cells> {
    if fits.levels() == [Level::Ratio] { Cells::of_logarithms(&fits.tallies).ok() } else { None }
}

#[derive(Default)]
pub(super) struct Pairs {
    pub rows: Vec<Measurement>,
    pub finding: Option<Finding>,
    pub differences: Vec<Differences>,
}

/// What one pair gives.
struct Pair {
    rows: Vec<Measurement>,
    trend: Option<BiasTrend>,
    differences: Option<Differences>,
}

/// Some raters, to be compared in pairs.
struct Panel<'a> {
    fits: &'a Fits<'a>,
    /// The scores or their logarithms.
    cells: &'a Cells,
    raters: &'a [usize],
    repeats: &'a [Option<Repeatability>],
    compared: Compared,
    extent: Extent,
}

impl Pairs {
    /// Measures the given raters. Where no unit has two, it pairs the occasions.
    pub fn new(
        fits: &Fits<'_>,
        cells: &Cells,
        logarithms: Option<&Cells>,
        raters: &[usize],
        extent: Extent,
    ) -> Self {
        let of_each = |cells: &Cells| -> Vec<Option<Repeatability>> {
            raters.par_iter().map(|&rater| Repeatability::new(cells, rater).ok()).collect()
        };
        let repeats = of_each(cells);
        let of_logarithms = logarithms.map(of_each);
        let mut own_rows = Vec::new();
        for (position, &rater) in raters.iter().enumerate() {
            let Some(own) = &repeats[position] else { continue };
            own_rows.extend(rater_rows(
                fits,
                rater,
                own,
                of_logarithms.as_ref().and_then(|all| all[position].as_ref()),
            ));
        }

        let mut pairs = if cells.has_pairs() {
            let repeats = &of_logarithms.unwrap_or(repeats);
            let cells = logarithms.unwrap_or(cells);
            Panel { fits, cells, raters, repeats, compared: Compared::Raters, extent }.pairs()
        } else {
            Self::of_occasions(fits, extent).unwrap_or_default()
        };
        pairs.rows.splice(..0, own_rows);
        pairs
    }

    fn of_occasions(fits: &Fits<'_>, extent: Extent) -> Option<Self> {
        let variable = fits.across_occasions(None)?;
        let fits = &fits.derived(&variable, fits.settings);
        let cells = &logarithms(fits).or_else(|| Cells::new(&fits.tallies).ok())?;
        let raters = &largest(&rating_counts(&variable.ratings), PAIRED_OCCASIONS);
        let repeats = &vec![None; raters.len()];
        Some(Panel { fits, cells, raters, repeats, compared: Compared::Occasions, extent }.pairs())
    }
}

fn rater_rows(
    fits: &Fits<'_>,
    rater: usize,
    own: &Repeatability,
    of_logarithms: Option<&Repeatability>,
) -> Vec<Measurement> {
    let row = |quantity| Measurement {
        rater: Some(fits.rater_name(rater)),
        ..Measurement::of(fits, quantity, own.subjects())
    };
    let mut rows =
        row(Quantity::Repeatability).filled(fits, |limits| Ok(own.deviation(limits).detectable_change()));
    rows.extend(row(Quantity::Cv).filled(fits, |limits| own.coefficient_of_variation(limits)));
    if let Some(own) = of_logarithms {
        rows.extend(row(Quantity::CvLog).filled(fits, |limits| own.proportional_variation(limits)));
    }
    rows
}

impl Panel<'_> {
    fn pairs(&self) -> Pairs {
        let count = self.raters.len();
        let positions: Vec<[usize; 2]> =
            (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect();
        let plotted = self.plotted_raters();
        let pairs: Vec<Pair> = positions.par_iter().filter_map(|&pair| self.pair(pair, &plotted)).collect();

        let tests = pairs.len();
        let mut all = Pairs::default();
        let mut trends = Vec::new();
        for pair in pairs {
            all.rows.extend(pair.rows);
            all.differences.extend(pair.differences);
            trends.extend(pair.trend);
        }
        all.finding = trends::clearest(trends, tests);
        all
    }

    fn plotted_raters(&self) -> Vec<usize> {
        let fits = self.fits;
        // A few grades would only fill a lattice, and a report has their coincidences.
        let has_many_values = fits.is_continuous() || (fits.granularity.is_fine && self.raters.len() == 2);
        let most = match self.extent {
            Extent::Whole => PLOTTED_RATERS,
            Extent::Section if has_many_values => REPORTED_PLOTTED_RATERS,
            Extent::Section => return Vec::new(),
        };
        if self.raters.len() <= most {
            self.raters.to_vec()
        } else {
            largest(&rating_counts(fits.ratings()), most)
        }
    }

    fn pair(&self, positions: [usize; 2], plotted: &[usize]) -> Option<Pair> {
        let Self { fits, cells, .. } = *self;
        fits.settings.proceed().ok()?;
        let raters = positions.map(|position| self.raters[position]);
        let repeats = positions.map(|position| self.repeats[position].as_ref());
        let pair = BlandAltman::with_repeats(cells, raters, repeats).ok()?;
        let is_telling =
            pair.subjects() >= (cells.rated_subjects() / SHARED_ONE_IN).clamp(FEWEST_SHARED, ENOUGH_SHARED);
        if self.extent == Extent::Section && !is_telling {
            return None;
        }

        let names = raters.map(|rater| fits.rater_name(rater));
        let rows_of = |quantity, measure: fn(&BlandAltman, Limits) -> Measured| {
            let row = Measurement {
                rater: Some(names[0].clone()),
                other: Some(names[1].clone()),
                contrast: Some(if cells.are_logarithms() { Contrast::Ratio } else { Contrast::Difference }),
                between: Some(self.compared),
                ..Measurement::of(fits, quantity, pair.subjects())
            };
            row.filled(fits, |limits| Ok(measure(&pair, limits)))
        };
        let mut rows = rows_of(Quantity::Bias, BlandAltman::bias);
        rows.extend(rows_of(Quantity::LoaLower, BlandAltman::lower_limit));
        rows.extend(rows_of(Quantity::LoaUpper, BlandAltman::upper_limit));
        let is_plotted = is_telling && raters.iter().all(|rater| plotted.contains(rater));
        Some(Pair {
            trend: trends::of_bias(&pair, cells, &names),
            differences: is_plotted.then(|| Differences::new(&pair, cells, names, &rows)).flatten(),
            rows,
        })
    }
}
