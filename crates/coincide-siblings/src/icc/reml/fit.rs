//! The variances that minimise the deviance.

use coincide_inference::Undefined;

use super::class::Class;
use super::design::Design;
use super::deviance::{self, AddedError, VarianceRatios};
use super::newton::{self, Vector};
use super::scores::Component;
use crate::icc::mean_squares::{MeanSquares, Repeats};
use crate::icc::variances::Variances;
use crate::mean_square::MeanSquare;

/// The search starts away from zero, where the deviance is always stationary.
const LOWEST_START: f64 = 0.5;
/// It starts within a few steps of any ordinary optimum, however extreme the estimate by moments.
const HIGHEST_START: f64 = 9.0;
/// That estimate gives the raters at most this share of the variance within units, so that an error is left.
const MOST_FROM_RATERS: f64 = 0.9;
/// For each rating, an error must be this share of the raters' variance, or rounding misleads the search.
const LEAST_ERROR_PER_RATING: f64 = 1e-9;
/// This share is enough for any number of ratings.
const AMPLE_ERROR: f64 = 1e-3;
/// A variance below this share of a trace of added error is the search's own imprecision.
const IMPRECISION: f64 = 1e-4;
/// With more raters than this, one evaluation of the deviance is worth a thread.
const RATERS_FOR_THREADS: usize = 64;
/// With nearly as many raters as repeated ratings, the count of the residual's degrees of freedom is near
/// zero or below. Random raters do not use up a whole one each, so it keeps this share of those within
/// units. The share is a choice, and the coverage in `docs/coverage.md` is measured with it.
const LEAST_RESIDUAL_SHARE: f64 = 0.25;

/// A design as a table of units by raters. Its entries are the cells' means in a model with an interaction, and
/// the scores otherwise.
struct Table {
    units: f64,
    /// Zero in the one-way model.
    raters: f64,
    entries: f64,
    per_unit: f64,
    harmonic_per_unit: f64,
    per_rater: f64,
    /// The harmonic mean of the scores in an entry.
    repeats: f64,
    /// The squared deviations of the entries from their units' means.
    within_squares: f64,
}

impl Table {
    fn of(design: &Design) -> Self {
        let has_interaction = design.has(Component::Interaction);
        let units = design.units();
        let raters = design.active_raters().count() as f64;
        let entries = if has_interaction { design.cells() } else { design.ratings() };
        Self {
            units,
            raters,
            entries,
            per_unit: entries / units,
            harmonic_per_unit: design.harmonic_size(if has_interaction {
                Class::cells
            } else {
                Class::scores
            }),
            per_rater: entries / raters.max(1.0),
            repeats: if has_interaction { design.harmonic_repeats() } else { 1.0 },
            within_squares: design.between_cells + if has_interaction { 0.0 } else { design.within_cells },
        }
    }

    fn within_df(&self) -> f64 {
        self.entries - self.units
    }

    fn rater_df(&self) -> f64 {
        (self.raters - 1.0).max(0.0)
    }

    /// Returns the variance of an entry, given its unit and rater.
    fn error(&self, variances: Variances) -> f64 {
        variances.interaction + variances.residual / self.repeats
    }
}

/// Fits the variances, and returns the mean squares that a balanced design of the same size would be
/// expected to have. For complete data, those are the analysis of variance's own unless a variance is zero.
pub(super) fn mean_squares(design: &Design) -> Result<MeanSquares, Undefined> {
    let table = Table::of(design);
    if table.entries == table.units {
        return Err(Undefined::NoPairableUnits);
    } else if table.units < 2.0 {
        return Err(Undefined::TooFewUnits);
    } else if design.total_squares() == 0.0 {
        return Err(Undefined::NoVariation);
    } else if table.entries == table.raters {
        return Err(Undefined::NotIdentifiable);
    }
    let variances = variances(design, &table).ok_or(Undefined::NoConvergence)?;
    let error = table.error(variances);

    let within_df = table.within_df();
    let rater_df = table.rater_df();
    let residual_df = (within_df - rater_df).max(LEAST_RESIDUAL_SHARE * within_df);
    let repeats = design.has(Component::Interaction).then(|| Repeats {
        within_cells: MeanSquare { value: variances.residual, df: design.ratings() - table.entries },
        m: table.repeats,
    });
    Ok(MeanSquares {
        units: MeanSquare { value: error + table.per_unit * variances.units, df: table.units - 1.0 },
        raters: MeanSquare { value: error + table.per_rater * variances.raters, df: rater_df.max(1.0) },
        raters_raised_by: error * share_raised(design, variances),
        residual: MeanSquare { value: error, df: residual_df.max(1.0) },
        repeats,
        k: table.per_unit,
        n: table.per_rater,
        scores_averaged: table.harmonic_per_unit,
        is_residual_identified: within_df - rater_df >= LEAST_RESIDUAL_SHARE * within_df,
    })
}

/// Replaces the fitted mean squares of a balanced design by the observed ones, which differ where a variance
/// would be negative.
pub(super) fn observed_mean_squares(design: &Design, mut fitted: MeanSquares) -> MeanSquares {
    if !design.is_balanced() {
        return fitted;
    }
    let of_raters = squares_of_raters(design);
    fitted.units.value = fitted.k * design.variance_of_unit_means();
    fitted.residual.value = (Table::of(design).within_squares - of_raters).max(0.0) / fitted.residual.df;
    fitted.raters.value =
        if design.has(Component::Raters) { of_raters / fitted.raters.df } else { fitted.residual.value };
    fitted.raters_raised_by = 0.0;
    if let Some(Repeats { within_cells, .. }) = &mut fitted.repeats {
        within_cells.value = design.within_cells / within_cells.df;
    }
    fitted
}

fn squares_of_raters(design: &Design) -> f64 {
    design.active_raters().map(|rater| rater.deviations.powi(2) / rater.cells).sum()
}

/// Returns how far the raters differ less than error alone would make them, as a share of it.
fn share_raised(design: &Design, variances: Variances) -> f64 {
    if !design.has(Component::Raters) || variances.residual == 0.0 {
        return 0.0;
    }
    (1.0 - deviance::mean_square_of_raters(design, ratios_of(variances)) / variances.residual).max(0.0)
}

pub(super) fn ratios_of(Variances { units, raters, interaction, residual }: Variances) -> VarianceRatios {
    let ratio = |variance: f64| variance.max(0.0) / residual;
    VarianceRatios { units: ratio(units), raters: ratio(raters), interaction: ratio(interaction) }
}

fn variances(design: &Design, table: &Table) -> Option<Variances> {
    if design.within_cells + design.between_cells == 0.0 {
        return Some(Variances { units: design.variance_of_unit_means(), ..Variances::ZERO });
    }
    let least_share = (LEAST_ERROR_PER_RATING * design.ratings()).min(AMPLE_ERROR);
    if let Some(found) = minimise(design, table, AddedError::NONE)
        && table.error(found) > least_share * found.raters
    {
        return Some(found);
    }
    // The raters differ by nearly exact constants. So a trace of error is added to each entry for the search, and
    // then taken out again. The raters' own mean square did not get it.
    let within_units = least_share * table.within_squares;
    let trace = within_units / (table.within_df() - table.rater_df()).max(1.0);
    let added = AddedError { within_units, per_unit: trace * (table.units - 1.0) / table.units };
    let mut found = minimise(design, table, added)?;
    // With gaps, the trace is spread rightly only to about one part in the units.
    let resolution = trace * IMPRECISION.max(1.0 / table.units);
    let resolved = |variance: f64| if variance < resolution { 0.0 } else { variance };
    found.units = resolved(found.units);
    found.raters += trace / table.per_rater;
    let holds_trace =
        if design.has(Component::Interaction) { &mut found.interaction } else { &mut found.residual };
    *holds_trace = resolved(*holds_trace - trace);
    Some(found)
}

/// Searches over a parameter p for each component. The F ratio of its mean square is `cosh² p`. The deviance is
/// even and smooth in p, so a variance of zero is no edge, and a large one is on a logarithmic scale.
fn minimise(design: &Design, table: &Table, added: AddedError) -> Option<Variances> {
    let solve_at = |at: &Vector| {
        let excess = |component: Component| {
            let position = design.components.iter().position(|&own| own == component);
            position.map_or(0.0, |position| at[position].sinh().powi(2))
        };
        let interaction = excess(Component::Interaction) / table.repeats;
        let error = interaction + 1.0 / table.repeats;
        let ratios = VarianceRatios {
            units: excess(Component::Units) * error / table.per_unit,
            raters: excess(Component::Raters) * error / table.per_rater,
            interaction,
        };
        // An entry's weight is about one over its error.
        let added = AddedError { within_units: added.within_units / error, per_unit: added.per_unit / error };
        (ratios, deviance::solve(design, ratios, added))
    };
    let rough = variances_by_moments(design, table);
    let start = |component: &Component| {
        let excess = match component {
            Component::Units => table.per_unit * rough.units / table.error(rough),
            Component::Raters => table.per_rater * rough.raters / table.error(rough),
            Component::Interaction => table.repeats * rough.interaction / rough.residual,
        };
        excess.sqrt().asinh().clamp(LOWEST_START, HIGHEST_START)
    };
    let start = design.components.iter().map(start).collect();
    let in_parallel = design.raters.len() > RATERS_FOR_THREADS;
    let (ratios, solution) = solve_at(&newton::minimise(|at| solve_at(at).1.deviance, start, in_parallel)?);
    let residual = solution.residual_variance;
    Some(Variances {
        units: ratios.units * residual,
        raters: ratios.raters * residual,
        interaction: ratios.interaction * residual,
        residual,
    })
}

/// Estimates the variances roughly, as a place to start. The optimum does not depend on it.
fn variances_by_moments(design: &Design, table: &Table) -> Variances {
    let within_df = table.within_df();
    let within = table.within_squares / within_df;
    let excess = squares_of_raters(design) * table.entries / within_df - table.raters.max(1.0) * within;
    let raters = (excess / within_df).clamp(0.0, MOST_FROM_RATERS * within);
    let units = (design.variance_of_unit_means() - within / table.harmonic_per_unit).max(0.0);
    let error = within - raters;
    if !design.has(Component::Interaction) {
        return Variances { units, raters, interaction: 0.0, residual: error };
    }
    let residual = design.within_cells / (design.ratings() - table.entries);
    Variances { units, raters, interaction: (error - residual / table.repeats).max(0.0), residual }
}
