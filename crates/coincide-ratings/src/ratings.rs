//! The one representation of a variable's ratings.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Continuum, Names, Occasions, Scale};

/// The ratings of one variable: for each unit, who gave which value.
///
/// It is sparse, so gaps cost nothing, and cloning it is cheap.
#[derive(Debug, Clone)]
pub struct Ratings(pub(crate) Arc<Parts>);

/// One of `coded` and `numbers` is there from the start, and gives the other when it is first needed.
#[derive(Debug)]
pub(crate) struct Parts {
    /// Without their values.
    pub entries: Entries,
    pub coded: OnceLock<Coded>,
    pub numbers: OnceLock<Vec<f64>>,
    pub continuum: OnceLock<Option<Continuum>>,
    /// The raters of every unit, where the entries do not list them.
    everyone: Vec<u32>,
    pub design: Design,
    pub rows: Vec<InputRow>,
}

/// The values, as indices into their scale.
#[derive(Debug)]
pub(crate) struct Coded {
    pub values: Vec<u32>,
    pub scale: Arc<Scale>,
}

impl Parts {
    pub fn new(entries: Entries, design: Design, rows: Vec<InputRow>) -> Self {
        let unlisted = design.raters.as_ref().filter(|_| entries.raters.is_empty()).map_or(0, Names::len);
        Self {
            entries,
            coded: OnceLock::new(),
            numbers: OnceLock::new(),
            continuum: OnceLock::new(),
            everyone: (0..unlisted as u32).collect(),
            design,
            rows,
        }
    }
}

/// The ratings themselves, row after row.
#[derive(Debug, Clone, Default)]
pub struct Entries {
    /// The row that each unit shows. Empty if each has its own.
    pub shown: Vec<u32>,
    /// Where each row starts, and where the last ends.
    pub offsets: Vec<u32>,
    /// Indices into the scale.
    pub values: Vec<u32>,
    /// Ascending within a unit. Empty for counts, and may be if every rater rated every unit.
    pub raters: Vec<u32>,
    /// How many ratings each entry stands for. Empty unless the data are counts.
    pub counts: Vec<u32>,
    /// How many raters were assigned to each row, with or without a rating. Empty if all were.
    pub assigned: Vec<u32>,
}

impl Entries {
    #[inline]
    fn row(&self, unit: usize) -> usize {
        self.shown.get(unit).map_or(unit, |&row| row as usize)
    }

    #[inline]
    pub(crate) fn range(&self, unit: usize) -> Range<usize> {
        let row = self.row(unit);
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }
}

/// What the variables of one group have in common.
#[derive(Debug, Clone)]
pub struct Design {
    /// The units.
    pub units: Names,
    /// The raters, unless they are anonymous.
    pub raters: Option<Names>,
    /// How many units each listed one stands for.
    pub frequencies: Option<Arc<[u64]>>,
    /// Each unit's cluster.
    pub clusters: Option<Arc<[u32]>>,
    /// Each unit's subject and occasion. The occasion is then the last key of a unit's name.
    pub occasions: Option<Arc<Occasions>>,
}

/// The ratings of one unit.
#[derive(Debug, Clone, Copy)]
pub struct Unit<'a> {
    /// The values, as indices into the scale.
    pub values: &'a [u32],
    /// Who gave each, ascending. Empty if the data are counts.
    pub raters: &'a [u32],
    counts: &'a [u32],
}

impl Unit<'_> {
    /// Lists each value with the number of ratings that it stands for: 1, unless the data are counts.
    pub fn counted(self) -> impl Iterator<Item = (u32, u32)> {
        self.values
            .iter()
            .enumerate()
            .map(move |(i, &value)| (value, self.counts.get(i).copied().unwrap_or(1)))
    }

    /// Returns the number of ratings.
    pub fn size(self) -> u64 {
        if self.counts.is_empty() {
            self.values.len() as u64
        } else {
            self.counts.iter().map(|&n| u64::from(n)).sum()
        }
    }
}

/// One input cell that could hold a rating, and what became of it.
#[derive(Debug, Clone, PartialEq)]
pub struct InputRow {
    /// The file's name; empty for data in memory.
    pub file: Arc<str>,
    /// The line, from 1.
    pub line: u32,
    /// The index of the unit.
    pub unit: u32,
    /// The index of the rater, if the data name raters.
    pub rater: Option<u32>,
    /// The cell's text.
    pub text: String,
    /// Whether it became a rating.
    pub outcome: Outcome,
}

/// What became of an input cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It is a rating.
    Rating,
    /// It is empty or a missing marker.
    Missing,
    /// It is invalid, and was counted as missing on request.
    Invalid,
    /// Another row of the same rater and unit was kept on request.
    Duplicate,
}

impl Ratings {
    /// Joins [`parts`](crate::parts) without checking them.
    pub fn new(mut entries: Entries, scale: Arc<Scale>, design: Design, rows: Vec<InputRow>) -> Self {
        let values = std::mem::take(&mut entries.values);
        let coded = OnceLock::from(Coded { values, scale });
        Self(Arc::new(Parts { coded, ..Parts::new(entries, design, rows) }))
    }

    /// Returns the number of listed units, unrated ones included. Each may stand for several; see
    /// [`Ratings::frequency`].
    pub fn unit_count(&self) -> usize {
        self.0.design.units.len()
    }

    /// Returns the number of raters, those without a rating included; 0 if the data are counts.
    pub fn rater_count(&self) -> usize {
        self.rater_names().map_or(0, Names::len)
    }

    /// Returns one unit's ratings. The first call ranks a [`Continuum`].
    #[inline]
    pub fn unit(&self, unit: usize) -> Unit<'_> {
        let Entries { raters, counts, .. } = &self.0.entries;
        let range = self.0.entries.range(unit);
        Unit {
            values: &self.coded().values[range.clone()],
            raters: raters.get(range.clone()).unwrap_or(&self.0.everyone),
            counts: counts.get(range).unwrap_or_default(),
        }
    }

    /// Returns who rated a unit, ascending; nobody if the data are counts.
    #[inline]
    pub fn raters_of(&self, unit: usize) -> &[u32] {
        self.0.entries.raters.get(self.0.entries.range(unit)).unwrap_or(&self.0.everyone)
    }

    /// Returns each unit's number of ratings.
    pub fn sizes(&self) -> Vec<u32> {
        let Entries { shown, offsets, counts, .. } = &self.0.entries;
        if shown.is_empty() && counts.is_empty() {
            return offsets.array_windows().map(|[start, end]| end - start).collect();
        }
        self.units().map(|unit| unit.size() as u32).collect()
    }

    /// Lists the units.
    pub fn units(&self) -> impl ExactSizeIterator<Item = Unit<'_>> + Clone {
        (0..self.unit_count()).map(|unit| self.unit(unit))
    }

    /// Returns a number for each unit, from 0 in order of first appearance, such that units with one
    /// number have the same ratings. It is there only where reading found it cheaply.
    pub fn alike(&self) -> Option<&[u32]> {
        Some(&*self.0.entries.shown).filter(|shown| !shown.is_empty())
    }

    /// Returns the most values that one unit lists.
    pub fn longest(&self) -> usize {
        self.0.entries.offsets.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0) as usize
    }

    /// Returns about how many values all units list, to judge the size of some work.
    pub fn extent(&self) -> usize {
        let offsets = &self.0.entries.offsets;
        let listed = offsets.last().copied().unwrap_or(0);
        (f64::from(listed) * self.unit_count() as f64 / (offsets.len() - 1).max(1) as f64) as usize
    }

    /// Returns whether any unit stands for other than one.
    pub fn has_frequencies(&self) -> bool {
        self.0.design.frequencies.is_some()
    }

    /// Returns whether a listed value can stand for several ratings.
    pub fn has_counts(&self) -> bool {
        !self.0.entries.counts.is_empty()
    }

    /// Counts the raters who were assigned to a unit, over all units.
    pub fn assignments(&self) -> u64 {
        let Entries { shown, assigned, .. } = &self.0.entries;
        match self.rater_names().filter(|_| shown.is_empty() || assigned.is_empty()) {
            Some(raters) if !self.has_frequencies() && assigned.is_empty() => {
                (raters.len() * self.unit_count()) as u64
            }
            Some(_) if !self.has_frequencies() => assigned.iter().map(|&raters| u64::from(raters)).sum(),
            _ => (0..self.unit_count())
                .map(|unit| self.frequency(unit).saturating_mul(self.assigned(unit)))
                .fold(0, u64::saturating_add),
        }
    }

    /// Returns how many identical units a listed unit stands for: 1, unless frequencies were given.
    #[inline]
    pub fn frequency(&self, unit: usize) -> u64 {
        self.0.design.frequencies.as_ref().map_or(1, |frequencies| frequencies[unit])
    }

    /// Returns how many raters were assigned to a unit, whether or not they gave a value.
    pub fn assigned(&self, unit: usize) -> u64 {
        let everyone =
            || self.rater_names().map_or_else(|| self.unit(unit).size(), |raters| raters.len() as u64);
        self.0
            .entries
            .assigned
            .get(self.0.entries.row(unit))
            .map_or_else(everyone, |&assigned| assigned.into())
    }

    /// Returns the values that the ratings index. The first call ranks a [`Continuum`].
    #[inline]
    pub fn scale(&self) -> &Scale {
        &self.coded().scale
    }

    /// Returns the names of the units.
    pub fn unit_names(&self) -> &Names {
        &self.0.design.units
    }

    /// Returns the names of the raters, unless the data are counts.
    pub fn rater_names(&self) -> Option<&Names> {
        self.0.design.raters.as_ref()
    }

    /// Returns each unit's cluster, if clusters were given.
    pub fn clusters(&self) -> Option<&[u32]> {
        self.0.design.clusters.as_deref()
    }

    /// Returns the names, frequencies and clusters together, to share them.
    pub fn design(&self) -> &Design {
        &self.0.design
    }

    /// Returns every input cell in the order read, if the reader was asked to keep them.
    pub fn rows(&self) -> &[InputRow] {
        &self.0.rows
    }

    /// Returns the given units, each with a new frequency, on the same scale and without clusters.
    pub fn of_units(&self, units: impl IntoIterator<Item = (usize, u64)>) -> Self {
        let mut entries = Entries { offsets: vec![0], ..Entries::default() };
        let mut kept = Vec::new();
        let mut frequencies = Vec::new();
        for (index, frequency) in units {
            let unit = self.unit(index);
            entries.values.extend(unit.values);
            entries.raters.extend(unit.raters);
            entries.counts.extend(unit.counts);
            entries.offsets.push(entries.values.len() as u32);
            kept.push(index as u32);
            frequencies.push(frequency);
        }
        let units = self.unit_names().subset(&kept);
        let raters = self.rater_names().cloned();
        let design =
            Design { units, raters, frequencies: Some(frequencies.into()), clusters: None, occasions: None };
        Self::new(entries, self.coded().scale.clone(), design, Vec::new())
    }

    /// Returns the same units, raters and scale, with each rating replaced by what `edit` makes of
    /// its unit, rater and value. Counts, which name no raters, are returned as they are.
    ///
    /// # Panics
    /// If `edit` returns an index outside the scale.
    pub fn edited(&self, edit: impl Fn(usize, u32, u32) -> Option<u32>) -> Self {
        if self.rater_names().is_none() {
            return self.clone();
        }
        let mut entries = Entries { offsets: vec![0], ..Entries::default() };
        for (index, unit) in self.units().enumerate() {
            for (&rater, &value) in unit.raters.iter().zip(unit.values) {
                if let Some(value) = edit(index, rater, value) {
                    assert!((value as usize) < self.scale().len(), "the scale has no value {value}");
                    entries.raters.push(rater);
                    entries.values.push(value);
                }
            }
            entries.offsets.push(entries.values.len() as u32);
        }
        Self::new(entries, self.coded().scale.clone(), self.0.design.clone(), Vec::new())
    }
}
