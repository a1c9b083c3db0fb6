//! The two-way analysis of variance of the complete units. Its formulas are in `table.rs`.

mod deletion;
mod one_pass;
mod table;

use std::sync::Arc;

use coincide_coincidence::Tallies;
use coincide_inference::{Undefined, unit_count, weighted};
use once_cell::race::OnceBox;
use rayon::prelude::*;

use super::blocks::BLOCK;
use super::design_effect::{SharedEffects, UnitSquares};
use super::form::Model;
use super::mean_squares::MeanSquares;
use super::slopes::{Residual, Slopes};
use crate::Unfit;
use crate::complete::Complete;
use crate::scaling::Scaling;
use table::Table;

/// Up to this many patterns, the definition's second pass costs nothing that one would notice.
const FEW_PATTERNS: usize = 256;

/// The analysis of variance from which all six intraclass correlations follow. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Anova {
    pub(super) units: Complete,
    scores: Arc<Scores>,
    table: Result<Arc<Table>, Undefined>,
    pub(super) effects: Arc<SharedEffects>,
}

/// The scores of the observed units.
#[derive(Debug)]
struct Scores {
    units: Complete,
    scaling: Scaling,
    /// For intervals, which would otherwise look up each score in the scale again and again.
    listed: OnceBox<Listed>,
}

#[derive(Debug)]
struct Listed {
    /// Where each pattern's scores start.
    starts: Vec<usize>,
    raters: usize,
    scores: Vec<f64>,
}

impl Listed {
    fn of(&self, pattern: usize) -> impl Iterator<Item = f64> + Clone + '_ {
        self.scores[self.starts[pattern]..][..self.raters].iter().copied()
    }
}

impl Scores {
    fn of(&self, pattern: usize) -> impl Iterator<Item = f64> + Clone + '_ {
        self.units.values(pattern).iter().map(self.lookup())
    }

    /// Returns the function from a value to its score.
    fn lookup(&self) -> impl Fn(&u32) -> f64 + Clone + '_ {
        let numbers = self.units.scale().numbers();
        |&value| self.scaling.scaled(numbers[value as usize])
    }

    fn list(&self) -> Listed {
        let raters = self.units.raters();
        let mut starts = vec![0; self.units.frequencies().len()];
        let mut values = Vec::new();
        for (pattern, _) in weighted(self.units.frequencies()) {
            starts[pattern] = values.len();
            values.extend_from_slice(self.units.values(pattern));
        }
        // In a loop of their own, many lookups can wait on memory at once.
        let scores = values.par_iter().with_min_len(BLOCK).map(self.lookup()).collect();
        Listed { starts, raters, scores }
    }

    fn listed(&self) -> &Listed {
        self.listed.get_or_init(|| Box::new(self.list()))
    }

    fn resampled_table(&self, frequencies: &[u64]) -> Result<Table, Undefined> {
        let listed = self.listed();
        analyse(frequencies, |pattern| listed.of(pattern))
    }
}

fn analyse<S: Iterator<Item = f64>>(
    frequencies: &[u64],
    scores: impl Fn(usize) -> S + Sync,
) -> Result<Table, Undefined> {
    let (first, _) = weighted(frequencies).next().ok_or(Undefined::TooFewUnits)?;
    if unit_count(frequencies) < 2.0 {
        return Err(Undefined::TooFewUnits);
    }
    let origins = scores(first).collect();
    if frequencies.len() <= FEW_PATTERNS {
        Ok(Table::by_definition(frequencies, origins, scores))
    } else {
        Ok(one_pass::table(frequencies, origins, scores))
    }
}

impl Anova {
    /// Analyses the units that every rater rated.
    ///
    /// # Errors
    /// If the values have no order, or the data name no raters or have no complete unit.
    pub fn new(ratings: impl Into<Tallies>) -> Result<Self, Unfit> {
        let tallies: Tallies = ratings.into();
        let scaling = Scaling::of(tallies.ratings().scale())?;
        let units = Complete::new(&tallies)?;
        let scores = Scores { units: units.clone(), scaling, listed: OnceBox::new() };
        let table = analyse(units.frequencies(), |pattern| scores.of(pattern)).map(Arc::new);
        Ok(Self { units, scores: Arc::new(scores), table, effects: Arc::default() })
    }

    pub(super) fn refit(&self, frequencies: &[u64]) -> Self {
        let table = self.scores.resampled_table(frequencies).map(Arc::new);
        Self {
            units: self.units.resampled(frequencies),
            scores: self.scores.clone(),
            table,
            effects: Arc::default(),
        }
    }

    pub(super) fn scaling(&self) -> Scaling {
        self.scores.scaling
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
        let table = self.scores.resampled_table(frequencies)?;
        Ok(table.sums.mean_squares(table.n, self.k(), model))
    }

    pub(super) fn unit_squares(&self, model: Model) -> Result<UnitSquares, Undefined> {
        let table = self.table.clone()?;
        let listed = self.scores.listed();
        let of_pattern = |(pattern, &frequency): (usize, &u64)| {
            if frequency > 0 { table.squares_of(listed.of(pattern), model) } else { (0.0, 0.0) }
        };
        let patterns = self.units.frequencies().par_iter().enumerate().with_min_len(BLOCK);
        let (between, within) = patterns.map(of_pattern).unzip();
        Ok(UnitSquares { between, within, within_df: None })
    }

    pub(super) fn slopes(&self) -> Result<Slopes, Undefined> {
        let table = self.table.clone()?;
        let listed = self.scores.listed();
        Ok(Slopes::of_patterns(self.units.frequencies(), self.units.raters(), |slopes, block| {
            for (pattern, frequency) in block.patterns() {
                let deviations = table.deviations(listed.of(pattern));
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
        if table.n > 2.0 {
            for (pattern, _) in weighted(self.units.frequencies()) {
                let sums = deletion::without(&table, self.scores.of(pattern));
                values[pattern] = statistic(sums.mean_squares(table.n - 1.0, self.k(), model));
            }
        }
        Ok(values)
    }
}
