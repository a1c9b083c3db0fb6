//! The sums that the likelihood depends on.

use std::collections::BTreeMap;

use coincide_inference::weighted;
use coincide_metrics::Stop;

use super::class::{Class, ClassBuilder, Group, MEAN};
use super::scores::{Component, Scores};
use crate::cells::Spread;

/// Sums over all of one rater's cells.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RaterSums {
    pub cells: f64,
    /// The sum of their deviations from their units' means.
    pub deviations: f64,
}

#[derive(Debug)]
pub(super) struct Design {
    pub components: &'static [Component],
    /// The first score, which is taken from all.
    origin: f64,
    pub classes: Vec<Class>,
    /// The sum of the squared deviations of the scores from their cells' means.
    pub within_cells: f64,
    /// That of the cells' means from their units'.
    pub between_cells: f64,
    /// Empty in the one-way model.
    pub raters: Vec<RaterSums>,
    pub stop: Stop,
}

impl Design {
    pub fn new(scores: &Scores, frequencies: &[u64]) -> Self {
        let mut design = Self {
            components: scores.components,
            origin: 0.0,
            classes: Vec::new(),
            within_cells: 0.0,
            between_cells: 0.0,
            raters: vec![RaterSums::default(); scores.raters()],
            stop: scores.tallies.stop().clone(),
        };
        let mut builder = ClassBuilder::new(design.raters.len());
        let mut origin = None;
        let mut cells = Vec::new();
        for (groups, patterns) in by_shape(scores, frequencies) {
            let has_one_group = groups.len() == 1;
            builder.start(groups);
            for pattern in patterns {
                let frequency = frequencies[pattern as usize] as f64;
                scores.list(pattern as usize, &mut cells);
                if !has_one_group {
                    cells.sort_by_key(|cell| cell.repeats);
                }
                let spread = Spread::of_cells(&cells);
                for cell in &mut cells {
                    cell.mean = spread.deviation(cell.mean);
                    design.within_cells += frequency * cell.squares;
                }
                design.origin = *origin.get_or_insert(spread.first);
                builder.add(spread.first - design.origin + spread.mean_above_first, &cells, frequency);
            }
            design.push(builder.finish());
        }
        design
    }

    fn push(&mut self, class: Class) {
        self.between_cells += class.squares.iter().sum::<f64>();
        for seat in &class.seats {
            self.raters[seat.rater as usize].cells += seat.units;
            self.raters[seat.rater as usize].deviations += seat.deviations;
        }
        self.classes.push(class);
    }

    pub fn has(&self, component: Component) -> bool {
        self.components.contains(&component)
    }

    /// Adds up a quantity that all units of a class share.
    fn sum(&self, of_unit: impl Fn(&Class) -> f64) -> f64 {
        self.classes.iter().map(|class| class.units * of_unit(class)).sum()
    }

    pub fn units(&self) -> f64 {
        self.sum(|_| 1.0)
    }

    pub fn cells(&self) -> f64 {
        self.sum(Class::cells)
    }

    pub fn ratings(&self) -> f64 {
        self.sum(Class::scores)
    }

    pub fn active_raters(&self) -> impl Iterator<Item = &RaterSums> {
        self.raters.iter().filter(|rater| rater.cells > 0.0)
    }

    /// Returns the harmonic mean of the units' sizes.
    pub fn harmonic_size(&self, size: fn(&Class) -> f64) -> f64 {
        self.units() / self.sum(|class| 1.0 / size(class))
    }

    /// Returns the harmonic mean of the cells' repeats.
    pub fn harmonic_repeats(&self) -> f64 {
        let of_group = |group: &Group| f64::from(group.cells) / f64::from(group.repeats);
        self.cells() / self.sum(|class| class.groups.iter().map(of_group).sum())
    }

    /// Tells whether every rater rated every unit, and equally often.
    pub fn is_balanced(&self) -> bool {
        let [class] = &self.classes[..] else { return false };
        class.groups.len() == 1 && (self.raters.is_empty() || class.seats.len() as f64 == class.cells())
    }

    /// Returns the mean of the units' means, after each rater's offset is taken from their scores.
    pub fn mean_of_units_without(&self, offsets: &[f64]) -> f64 {
        let of_class = |class: &Class| {
            let offsets: f64 = class.seats.iter().map(|seat| seat.units * offsets[seat.rater as usize]).sum();
            class.sums[MEAN] - offsets / class.cells()
        };
        self.origin + self.classes.iter().map(of_class).sum::<f64>() / self.units()
    }

    pub fn variance_of_unit_means(&self) -> f64 {
        let n = self.units();
        let means: f64 = self.classes.iter().map(|class| class.sums[MEAN]).sum();
        let squared_means: f64 = self.classes.iter().map(|class| class.products[MEAN]).sum();
        (squared_means - means.powi(2) / n) / (n - 1.0)
    }

    /// Returns about the total sum of squares, as a yardstick. It is zero only if all scores are equal.
    pub fn total_squares(&self) -> f64 {
        self.within_cells + self.between_cells + self.variance_of_unit_means() * self.ratings()
    }
}

/// Sorts the patterns that occur by their groups of cells.
fn by_shape(scores: &Scores, frequencies: &[u64]) -> BTreeMap<Vec<Group>, Vec<u32>> {
    let mut shapes: BTreeMap<Vec<Group>, Vec<u32>> = BTreeMap::new();
    let mut shape = Vec::new();
    for (pattern, _) in weighted(frequencies) {
        scores.shape(pattern, &mut shape);
        match shapes.get_mut(&shape) {
            Some(patterns) => patterns.push(pattern as u32),
            None => drop(shapes.insert(shape.clone(), vec![pattern as u32])),
        }
    }
    shapes
}
