//! The two-way analysis of variance of the complete units. Its formulas are in `table.rs`.

mod deletion;
mod one_pass;
mod table;

use std::sync::Arc;

use coincide_coincidence::Tallies;
use coincide_inference::blocks::BLOCK;
use coincide_inference::{Undefined, unit_count, weighted};
use rayon::prelude::*;

use super::form::Model;
use super::mean_squares::MeanSquares;
use super::shared_effects::SharedEffects;
use super::slopes::{Residual, Slopes};
use crate::Unfit;
use crate::complete::Complete;
use crate::design_effect::UnitSquares;
use crate::scaling::{Scaled, Scaling};
use table::Table;

/// Up to this many patterns, the definition's second pass costs nothing that one would notice.
const FEW_PATTERNS: usize = 256;

/// The analysis of variance from which all six intraclass correlations follow. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Anova {
    pub(super) units: Complete,
    scaling: Scaling,
    table: Result<Arc<Table>, Undefined>,
    pub(super) effects: Arc<SharedEffects>,
}

/// Returns the function from a complete pattern to its scaled scores.
fn scaled_scores<'a>(units: &'a Complete, scaling: Scaling) -> impl Fn(usize) -> Scaled<'a> + Copy + Sync {
    let scores = units.scores();
    move |pattern| scaling.each(scores(pattern))
}

fn analyse(units: &Complete, scaling: Scaling, frequencies: &[u64]) -> Result<Table, Undefined> {
    let (first, _) = weighted(frequencies).next().ok_or(Undefined::TooFewUnits)?;
    let n = unit_count(frequencies);
    if n < 2.0 {
        return Err(Undefined::TooFewUnits);
    }
    let scores = scaled_scores(units, scaling);
    let origins = scores(first).collect();
    if frequencies.len() <= FEW_PATTERNS {
        Ok(Table::by_definition(frequencies, origins, scores))
    } else {
        Ok(one_pass::table(frequencies, n, origins, scores))
    }
}

impl Anova {
    /// Analyses the units that every rater rated.
    ///
    /// # Errors
    /// If the values have no order, or the data name no raters or have no complete unit.
    pub fn new(ratings: impl Into<Tallies>) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        let scaling = Scaling::of(tallies.ratings())?;
        let units = Complete::new(&tallies)?;
        let table = analyse(&units, scaling, units.frequencies()).map(Arc::new);
        Ok(Self { units, scaling, table, effects: Arc::default() })
    }

    pub(super) fn refit(&self, frequencies: &[u64]) -> Self {
        Self {
            units: self.units.resampled(frequencies),
            scaling: self.scaling,
            table: analyse(&self.units, self.scaling, frequencies).map(Arc::new),
            effects: Arc::default(),
        }
    }

    pub(super) fn scaling(&self) -> Scaling {
        self.scaling
    }

    fn k(&self) -> f64 {
        self.units.raters() as f64
    }

    pub(super) fn mean_squares(&self, model: Model) -> Result<MeanSquares, Undefined> {
        let table = self.table.clone()?;
        Ok(table.sums.mean_squares(table.n, self.k(), model))
    }

    pub(super) fn resampled_mean_squares(
        &self,
        frequencies: &[u64],
        model: Model,
    ) -> Result<MeanSquares, Undefined> {
        let table = analyse(&self.units, self.scaling, frequencies)?;
        Ok(table.sums.mean_squares(table.n, self.k(), model))
    }

    pub(super) fn unit_squares(&self, model: Model) -> Result<UnitSquares, Undefined> {
        let table = self.table.clone()?;
        let scores = scaled_scores(&self.units, self.scaling);
        let of_pattern = |(pattern, &frequency): (usize, &u64)| {
            if frequency > 0 { table.squares_of(scores(pattern), model) } else { (0.0, 0.0) }
        };
        let patterns = self.units.frequencies().par_iter().enumerate().with_min_len(BLOCK);
        let (between, mut within): (Vec<f64>, Vec<f64>) = patterns.map(of_pattern).unzip();
        // Without a residual, the units' shares of it are rounding.
        if self.mean_squares(model)?.residual.value == 0.0 {
            within.fill(0.0);
        }
        Ok(UnitSquares { between, within, within_df: None })
    }

    pub(super) fn slopes(&self) -> Result<Slopes, Undefined> {
        let table = self.table.clone()?;
        let scores = scaled_scores(&self.units, self.scaling);
        Ok(Slopes::of_patterns(self.units.frequencies(), self.units.raters(), |slopes, block| {
            for (pattern, frequency) in block.patterns() {
                let deviations = table.deviations(scores(pattern));
                let level = deviations.clone().sum::<f64>() / self.k();
                for (rater, deviation) in deviations.enumerate() {
                    slopes.add(Residual { rater, level, error: deviation - level, visible: 1.0, frequency });
                }
            }
        }))
    }

    /// Applies `statistic` to the mean squares without one unit of each pattern.
    pub(super) fn without_each(
        &self,
        model: Model,
        statistic: impl Fn(MeanSquares) -> Option<f64>,
    ) -> Result<Vec<Option<f64>>, Undefined> {
        let table = self.table.clone()?;
        let mut values = vec![None; self.units.frequencies().len()];
        let scores = scaled_scores(&self.units, self.scaling);
        if table.n > 2.0 {
            for (pattern, _) in weighted(self.units.frequencies()) {
                let sums = deletion::without(&table, scores(pattern));
                values[pattern] = statistic(sums.mean_squares(table.n - 1.0, self.k(), model));
            }
        }
        Ok(values)
    }
}
