//! The rows that follow from the variance components.

use coincide_inference::Undefined;
use coincide_siblings::{Cells, Components, IccForm, Limits, MeanOf, Measured, Model, Source, Unfit};

use super::request::{Averages, Enough, Extent, Means};
use super::row::{Measurement, Quantity};
use crate::util::distinct;
use crate::{Defined, Fits, Result};

const USUAL_RATERS: [u32; 4] = [1, 2, 3, 5];
const USUAL_REPEATS: [u32; 3] = [1, 2, 3];

const SOURCES: [(Quantity, Source); 4] = [
    (Quantity::VarianceUnit, Source::Units),
    (Quantity::VarianceRater, Source::Raters),
    (Quantity::VarianceInteraction, Source::Interaction),
    (Quantity::VarianceResidual, Source::Residual),
];

/// A variable's components, with the units that they rest on.
struct Fitted {
    components: Defined<Components>,
    units: u64,
}

impl Fitted {
    /// Fits the subjects' cells. Without occasions or named raters, it shares the intraclass correlations' fit.
    fn new(fits: &Fits<'_>, cells: &Defined<Cells>) -> Self {
        let ratings = fits.ratings();
        if ratings.occasions().is_some() && ratings.rater_names().is_some() {
            let cells = cells.as_ref().map_err(|why| *why);
            return Self {
                components: cells.and_then(Components::new),
                units: cells.map_or(0, Cells::rated_subjects),
            };
        }
        let of_model = |model| match fits.reml(model) {
            Ok(fit) => Components::of_fit(&fit),
            Err(Unfit::Design(why)) => Err(why),
            Err(Unfit::Metric(_)) => Err(Undefined::MethodNotApplicable),
        };
        let components = match of_model(IccForm::ICC2.model) {
            Err(Undefined::NeedsRaterIdentity | Undefined::NotIdentifiable) => of_model(Model::OneWay),
            two_way => two_way,
        };
        Self { components, units: fits.tallies.census().rated_units() }
    }

    /// Returns the reliability and the error of each mean. A number that was not asked for must suit the design.
    fn means(&self, fits: &Fits<'_>, means: &Means) -> Vec<Measurement> {
        let Ok(components) = &self.components else { return Vec::new() };
        let numbers = |asked: &[u32], usual: &[u32], can_vary: bool| match asked {
            [] if can_vary => usual.to_vec(),
            [] => vec![1],
            asked => distinct(asked.iter().copied()),
        };
        let mut rows = Vec::new();
        for raters in numbers(&means.mean_raters, &USUAL_RATERS, components.is_inter_rater()) {
            for repeats in numbers(&means.mean_repeats, &USUAL_REPEATS, components.is_intra_rater()) {
                let mean = MeanOf { raters, repeats };
                let row = |quantity| Measurement {
                    raters: Some(raters.into()),
                    repeats: Some(repeats.into()),
                    ..Measurement::of(fits, quantity, self.units)
                };
                rows.extend(
                    row(Quantity::IccMean).filled(fits, |limits| components.reliability(mean, limits)),
                );
                rows.extend(row(Quantity::SemMean).filled(fits, |limits| components.error(mean, limits)));
            }
        }
        rows
    }
}

/// Finds the smallest means of a pilot's scores that have the `wanted` reliability.
///
/// # Errors
/// If this build has no REML.
pub fn averages(fits: &Fits<'_>, wanted: f64) -> Result<Defined<Averages>> {
    let fitted = Fitted::new(fits, &Cells::new(&fits.tallies));
    let averages = |components: &Components| {
        let shares = components.shares();
        let with_repeats = |&repeats: &u32| {
            Some(Enough { raters: shares.raters_needed(wanted, repeats)?, repeats: repeats.into() })
        };
        let mut enough: Vec<Enough> = match (components.is_inter_rater(), components.is_intra_rater()) {
            (true, true) => USUAL_REPEATS.iter().filter_map(with_repeats).collect(),
            (true, false) => Vec::from_iter(with_repeats(&1)),
            // Each repeat is then an error of its own, as each rater's score is otherwise.
            (false, _) => {
                Vec::from_iter(shares.raters_needed(wanted, 1).map(|repeats| Enough { raters: 1, repeats }))
            }
        };
        enough.dedup_by_key(|mean| mean.raters);
        let mut table = fitted.means(fits, &Means::default());
        for &Enough { raters, repeats } in &enough {
            let is_listed =
                table.iter().any(|row| (row.raters, row.repeats) == (Some(raters), Some(repeats)));
            if let (false, Ok(raters), Ok(repeats)) = (is_listed, raters.try_into(), repeats.try_into()) {
                table.extend(
                    fitted.means(fits, &Means { mean_raters: vec![raters], mean_repeats: vec![repeats] }),
                );
            }
        }
        table.sort_by_key(|row| (row.raters, row.repeats));
        Averages { single: shares.units, is_inter_rater: components.is_inter_rater(), enough, table }
    };
    Ok(fitted.components.as_ref().map(averages).map_err(|why| *why))
}

pub(super) fn rows(
    fits: &Fits<'_>,
    cells: &Defined<Cells>,
    means: &Means,
    extent: Extent,
) -> Result<Vec<Measurement>> {
    if extent == Extent::Section && fits.is_slow_to_fit() {
        return Ok(Vec::new());
    }
    let fitted = Fitted::new(fits, cells);
    let components = fitted.components.as_ref().map_err(|why| *why);
    let mut rows = Vec::new();
    let mut add = |quantity, measure: &dyn Fn(&Components, Limits) -> Defined<Measured>| {
        let row = Measurement::of(fits, quantity, fitted.units);
        rows.extend(row.filled(fits, |limits| measure(components?, limits)));
    };

    let has_repeats = cells.as_ref().is_ok_and(Cells::has_repeats);
    if !has_repeats || cells.as_ref().is_ok_and(Cells::has_pairs) {
        let error = |fit: &Components, limits| fit.error(MeanOf::ONE, limits);
        add(Quantity::IccInter, &|fit, limits| fit.reliability(MeanOf::ONE, limits));
        add(Quantity::SemInter, &error);
        add(Quantity::MdcInter, &|fit, limits| error(fit, limits).map(Measured::detectable_change));
    }
    if has_repeats {
        add(Quantity::IccIntra, &Components::intra_rater_reliability);
        add(Quantity::SemIntra, &Components::intra_rater_error);
        add(Quantity::MdcIntra, &|fit, limits| {
            fit.intra_rater_error(limits).map(Measured::detectable_change)
        });
    }
    for (quantity, source) in SOURCES {
        if components.is_ok_and(|fit| fit.has(source)) {
            add(quantity, &|fit, limits| fit.variance(source, limits));
        }
    }
    rows.extend(fitted.means(fits, means));
    Ok(rows)
}
