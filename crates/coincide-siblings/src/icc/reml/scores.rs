//! The scores of each pattern, as the cells of a model.

use std::sync::Arc;

use coincide_coincidence::{RaterPatterns, Tallies};
use coincide_inference::{Sample, Sampling};

use super::class::Group;
use crate::cells::{Cell, Cells};
use crate::scaling::Scaling;

/// A source of variance besides the residual.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Component {
    Units,
    Raters,
    /// Of a unit and a rater: what a rater's repeats on one unit share.
    Interaction,
}

#[derive(Debug, Clone)]
pub(in crate::icc) struct Scores {
    pub tallies: Tallies,
    pub scaling: Scaling,
    pub(super) source: Source,
    pub(super) components: &'static [Component],
}

/// What a pattern is.
#[derive(Debug, Clone)]
pub(super) enum Source {
    /// A listed unit's values, as one cell.
    Values,
    /// Who gave a listed unit which value.
    ByRater(Arc<RaterPatterns>),
    /// A subject's scores, as one cell.
    Pooled(Cells),
    /// The means of a subject's cells, where repeats are absent or never differ.
    CellMeans(Cells),
    /// A subject's cells.
    Repeats(Cells),
}

impl Scores {
    /// Tells whether the raters have no effects of their own.
    pub fn is_one_way(&self) -> bool {
        !self.components.contains(&Component::Raters)
    }

    /// Tells whether all the scores of a pattern form one cell.
    pub(super) fn is_pooled(&self) -> bool {
        matches!(self.source, Source::Values | Source::Pooled(_))
    }

    /// Returns the number of raters in the model.
    pub(super) fn raters(&self) -> usize {
        if self.is_one_way() { 0 } else { self.tallies.ratings().rater_count() }
    }

    pub fn sample(&self) -> Sample {
        let census = self.tallies.census();
        Sample {
            units: census.rated_units(),
            raters: self.tallies.raters_in_units_of(1),
            ratings: census.ratings,
            left_out: 0,
        }
    }

    pub fn sampling(&self) -> Sampling {
        match &self.source {
            Source::Values | Source::ByRater(_) => self.tallies.sampling(),
            Source::Pooled(cells) | Source::CellMeans(cells) | Source::Repeats(cells) => {
                cells.sampling().clone()
            }
        }
    }

    pub fn pattern_of(&self, unit: usize) -> usize {
        match &self.source {
            Source::Values => self.tallies.patterns().pattern_of(unit),
            Source::ByRater(patterns) => patterns.pattern_of(unit),
            Source::Pooled(_) | Source::CellMeans(_) | Source::Repeats(_) => unit,
        }
    }

    /// Puts the groups of a pattern's cells in `groups`, the fewest repeats first.
    pub(super) fn shape(&self, pattern: usize, groups: &mut Vec<Group>) {
        let one_cell = |repeats| Group { repeats, cells: 1 };
        let singles = |cells| Group { repeats: 1, cells };
        groups.clear();
        match &self.source {
            Source::Values => groups.push(one_cell(self.tallies.patterns().sizes()[pattern])),
            Source::ByRater(patterns) => groups.push(singles(patterns.sizes()[pattern])),
            Source::Pooled(cells) => {
                groups.push(one_cell(cells.of(pattern).iter().map(|cell| cell.repeats).sum()))
            }
            Source::CellMeans(cells) => groups.push(singles(cells.of(pattern).len() as u32)),
            Source::Repeats(cells) => {
                for cell in cells.of(pattern) {
                    match groups.binary_search_by_key(&cell.repeats, |group| group.repeats) {
                        Ok(group) => groups[group].cells += 1,
                        Err(place) => groups.insert(place, one_cell(cell.repeats)),
                    }
                }
            }
        }
    }

    /// Puts a pattern's cells in `cells`.
    pub(super) fn list(&self, pattern: usize, cells: &mut Vec<Cell>) {
        let ratings = self.tallies.ratings();
        let scores = |unit: usize| self.scaling.each(ratings.scores().map_or(&[], |all| all.of(unit)));
        cells.clear();
        match &self.source {
            Source::Values if ratings.continuum().is_some() => {
                cells.push(Cell::pooled(scores(pattern).map(|score| Cell::single(0, score))));
            }
            Source::Values => {
                let of_value = |(value, count): (usize, f64)| Cell {
                    repeats: count as u32,
                    ..Cell::single(0, self.scaling.scaled(ratings.scale().numbers()[value]))
                };
                cells.push(Cell::pooled(self.tallies.patterns().tally(pattern).map(of_value)));
            }
            Source::ByRater(patterns) => {
                let unit = patterns.example(pattern);
                let rated = ratings.raters_of(unit).iter().zip(scores(unit));
                cells.extend(rated.map(|(&rater, score)| Cell::single(rater, score)));
            }
            Source::Pooled(all) => cells.push(Cell::pooled(all.of(pattern).iter().copied())),
            Source::CellMeans(all) => {
                cells.extend(all.of(pattern).iter().map(|cell| Cell::single(cell.rater, cell.mean)));
            }
            Source::Repeats(all) => cells.extend(all.of(pattern)),
        }
    }

    /// Does as [`Self::list`], and takes each rater's offset from their cell. The one-way model has none.
    pub(super) fn list_without(&self, offsets: &[f64], pattern: usize, cells: &mut Vec<Cell>) {
        self.list(pattern, cells);
        for cell in cells {
            cell.mean -= offsets.get(cell.rater as usize).unwrap_or(&0.0);
        }
    }
}
