//! Scores sorted into cells: all that one rater gave one subject.

use std::sync::Arc;

use coincide_coincidence::Tallies;
use coincide_inference::blocks::BLOCK;
use coincide_inference::{Sampling, Undefined};
use coincide_ratings::Ratings;
use rayon::prelude::*;

use crate::scaling::{Scaling, smallest_step};

/// One rater's scores of one subject, on the working scale of their [`Cells`].
#[derive(Debug, Clone, Copy)]
pub struct Cell {
    /// The rater.
    pub rater: u32,
    /// The number of scores.
    pub repeats: u32,
    /// Their mean.
    pub mean: f64,
    /// The sum of the squared deviations from the mean.
    pub squares: f64,
}

impl Cell {
    #[inline]
    pub(crate) fn single(rater: u32, score: f64) -> Self {
        Self { rater, repeats: 1, mean: score, squares: 0.0 }
    }

    /// Joins some cells into one, under the first's rater. Equal scores leave exactly no squares.
    #[inline]
    pub(crate) fn pooled(mut cells: impl Iterator<Item = Self>) -> Self {
        let mut pooled = cells.next().unwrap_or(Self { repeats: 0, ..Self::single(0, 0.0) });
        for cell in cells {
            let gap = cell.mean - pooled.mean;
            let share = f64::from(cell.repeats) / f64::from(pooled.repeats + cell.repeats);
            pooled.squares += cell.squares + gap * gap * share * f64::from(pooled.repeats);
            pooled.mean += gap * share;
            pooled.repeats += cell.repeats;
        }
        pooled
    }

    /// Returns the degrees of freedom of its squares.
    pub(crate) fn df(&self) -> f64 {
        f64::from(self.repeats - 1)
    }
}

/// The plain mean of some cells' means. It is taken from the first, so that equal cells deviate by exactly zero.
#[cfg(feature = "reml")]
pub(crate) struct Spread {
    pub first: f64,
    pub mean_above_first: f64,
}

#[cfg(feature = "reml")]
impl Spread {
    #[inline]
    pub fn of_cells(cells: &[Cell]) -> Self {
        let first = cells[0].mean;
        let above_first: f64 = cells.iter().map(|cell| cell.mean - first).sum();
        Self { first, mean_above_first: above_first / cells.len() as f64 }
    }

    pub fn mean(&self) -> f64 {
        self.first + self.mean_above_first
    }

    #[inline]
    pub fn deviation(&self, value: f64) -> f64 {
        value - self.first - self.mean_above_first
    }
}

/// The scores of one variable by subject and rater, whatever their occasions. Without occasions, each listed
/// unit is a subject. They are held on a working scale: times a power of two, or as logarithms. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Cells(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    tallies: Tallies,
    scores: Transform,
    /// The subjects in blocks, each made by one task.
    blocks: Vec<Subjects>,
    /// Zero for a subject without a score.
    frequencies: Arc<[u64]>,
    sampling: Sampling,
    rated_subjects: u64,
    step: f64,
    repeats_df: f64,
    repeats_vary: bool,
    has_pairs: bool,
}

/// What the cells hold in place of the scores.
#[derive(Debug, Clone, Copy)]
enum Transform {
    Scaled(Scaling),
    Logarithm,
}

#[derive(Debug)]
struct Subjects {
    cells: Vec<Cell>,
    /// Where each subject starts among the cells, and where the last ends.
    offsets: Vec<u32>,
}

impl Transform {
    #[inline]
    fn apply(self, score: f64) -> f64 {
        match self {
            Self::Scaled(scaling) => scaling.scaled(score),
            Self::Logarithm => score.ln(),
        }
    }
}

impl Cells {
    /// Sorts the scores. An ordered label scores its position.
    ///
    /// # Errors
    /// If the values are not numbers, the raters are anonymous, or a subject's occasions differ in their
    /// cluster or frequency.
    pub fn new(ratings: impl Into<Tallies>) -> Result<Self, Undefined> {
        let tallies: Tallies = ratings.into();
        let scaling = Scaling::of(tallies.ratings())?;
        Self::transformed(tallies, Transform::Scaled(scaling))
    }

    /// Sorts the scores' logarithms, so that what would be a difference is a ratio.
    ///
    /// # Errors
    /// As [`Cells::new`], or if a score is not positive.
    pub fn of_logarithms(ratings: impl Into<Tallies>) -> Result<Self, Undefined> {
        let tallies: Tallies = ratings.into();
        Scaling::of(tallies.ratings())?;
        if tallies.ratings().range().is_some_and(|(least, _)| least <= 0.0) {
            return Err(Undefined::NeedsPositiveValues);
        }
        Self::transformed(tallies, Transform::Logarithm)
    }

    fn transformed(tallies: Tallies, scores: Transform) -> Result<Self, Undefined> {
        let ratings = tallies.ratings();
        ratings.rater_names().ok_or(Undefined::NeedsRaterIdentity)?;
        // The numbers are listed on first use, which must not happen in every task at once.
        ratings.scores().ok_or(Undefined::NeedsNumbers)?;
        let subjects =
            ratings.occasions().map_or(ratings.unit_count(), |occasions| occasions.subject_count());
        let sampling = tallies.sampling_of_subjects()?;
        let block = |first: usize| Subjects::new(ratings, scores, first..subjects.min(first + BLOCK));
        let blocks: Vec<Subjects> = (0..subjects).into_par_iter().step_by(BLOCK).map(block).collect();

        let mut frequencies = Vec::with_capacity(subjects);
        let mut repeats_df = 0.0;
        let mut repeats_vary = false;
        let mut has_pairs = false;
        for (subject, cells) in blocks.iter().flat_map(Subjects::each).enumerate() {
            let frequency = if cells.is_empty() { 0 } else { sampling.frequency(subject) };
            frequencies.push(frequency);
            if frequency > 0 {
                repeats_df += frequency as f64 * cells.iter().map(Cell::df).sum::<f64>();
                repeats_vary |= cells.iter().any(|cell| cell.squares > 0.0);
                has_pairs |= cells.len() > 1;
            }
        }
        let rated_subjects = frequencies.iter().sum();
        let frequencies = frequencies.into();
        let step = smallest_step(ratings, |score| scores.apply(score));
        Ok(Self(Arc::new(Shared {
            tallies,
            scores,
            blocks,
            frequencies,
            sampling,
            rated_subjects,
            step,
            repeats_df,
            repeats_vary,
            has_pairs,
        })))
    }

    /// Tells whether some rater scored a subject twice.
    pub fn has_repeats(&self) -> bool {
        self.0.repeats_df > 0.0
    }

    /// Tells whether some subject has two raters.
    pub fn has_pairs(&self) -> bool {
        self.0.has_pairs
    }

    #[cfg(feature = "reml")]
    pub(crate) fn any_rater_has_two_subjects(&self) -> bool {
        let mut subjects = vec![0; self.rater_count()];
        for (subject, &frequency) in self.frequencies().iter().enumerate() {
            for cell in self.of(subject) {
                subjects[cell.rater as usize] += frequency;
                if subjects[cell.rater as usize] > 1 {
                    return true;
                }
            }
        }
        false
    }

    /// Tells whether the cells hold logarithms.
    pub fn are_logarithms(&self) -> bool {
        matches!(self.0.scores, Transform::Logarithm)
    }

    /// Returns the number of raters, those without a score included.
    pub fn rater_count(&self) -> usize {
        self.0.tallies.ratings().rater_count()
    }

    /// Counts the subjects with a score.
    pub fn rated_subjects(&self) -> u64 {
        self.0.rated_subjects
    }

    /// Returns a subject's cells, in the order of their raters.
    #[inline]
    pub fn of(&self, subject: usize) -> &[Cell] {
        let Subjects { cells, offsets } = &self.0.blocks[subject / BLOCK];
        &cells[offsets[subject % BLOCK] as usize..offsets[subject % BLOCK + 1] as usize]
    }

    /// Returns one rater's cell of a subject.
    #[inline]
    pub fn get(&self, subject: usize, rater: usize) -> Option<&Cell> {
        let cells = self.of(subject);
        // Without gaps, it stands at the rater's own position.
        let position = match cells.get(rater) {
            Some(cell) if cell.rater as usize == rater => rater,
            _ => cells.binary_search_by_key(&rater, |cell| cell.rater as usize).ok()?,
        };
        Some(&cells[position])
    }

    /// Turns a score on the working scale back. A difference of logarithms becomes a ratio.
    pub fn raw(&self, working: f64) -> f64 {
        self.scaling().map_or_else(|| working.exp(), |scaling| scaling.raw(working))
    }

    /// Returns how many subjects each listed one stands for, and zero for one without a score.
    pub fn frequencies(&self) -> &[u64] {
        &self.0.frequencies
    }

    /// Returns how the subjects were sampled.
    pub fn sampling(&self) -> &Sampling {
        &self.0.sampling
    }

    #[cfg(feature = "reml")]
    pub(crate) fn tallies(&self) -> &Tallies {
        &self.0.tallies
    }

    /// There is none for logarithms.
    pub(crate) fn scaling(&self) -> Option<Scaling> {
        match self.0.scores {
            Transform::Scaled(scaling) => Some(scaling),
            Transform::Logarithm => None,
        }
    }

    /// Returns the smallest step of the scale. Between logarithms, it is that at the highest score.
    pub(crate) fn step(&self) -> f64 {
        self.0.step
    }

    /// Counts the scores beyond the first of each cell.
    #[cfg(feature = "reml")]
    pub(crate) fn repeats_df(&self) -> f64 {
        self.0.repeats_df
    }

    /// Tells whether some rater gave a subject two different scores.
    pub fn repeats_vary(&self) -> bool {
        self.0.repeats_vary
    }
}

impl Subjects {
    fn new(ratings: &Ratings, transform: Transform, subjects: std::ops::Range<usize>) -> Self {
        let mut block = Self { cells: Vec::new(), offsets: vec![0] };
        let Some(scores) = ratings.scores() else { return block };
        let singles = |unit: usize| {
            let rated = ratings.raters_of(unit).iter().zip(scores.of(unit));
            rated.map(|(&rater, &score)| Cell::single(rater, transform.apply(score)))
        };
        let mut all = Vec::new();
        for subject in subjects {
            if let Some(occasions) = ratings.occasions() {
                all.clear();
                for &unit in occasions.units_of(subject) {
                    all.extend(singles(unit as usize));
                }
                all.sort_by_key(|single| single.rater);
                let by_rater = all.chunk_by(|a, b| a.rater == b.rater);
                block.cells.extend(by_rater.map(|repeats| Cell::pooled(repeats.iter().copied())));
            } else {
                block.cells.extend(singles(subject));
            }
            block.offsets.push(block.cells.len() as u32);
        }
        block
    }

    fn each(&self) -> impl Iterator<Item = &[Cell]> {
        self.offsets.array_windows().map(|&[start, end]| &self.cells[start as usize..end as usize])
    }
}
