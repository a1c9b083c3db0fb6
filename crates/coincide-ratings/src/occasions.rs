//! Ratings that were repeated: each listed unit is then a subject on one occasion.

use crate::Names;

/// Which subject each listed unit is, and on which occasion.
#[derive(Debug, Clone)]
pub struct Occasions {
    names: Names,
    occasion_of: Vec<u32>,
    /// The listed units, subject after subject.
    units: Vec<u32>,
    /// Where each subject starts among them, and where the last ends.
    offsets: Vec<u32>,
}

impl Occasions {
    /// Takes each listed unit's subject, and its occasion as an index into `names`. Both count from 0.
    pub fn new(subject_of: &[u32], occasion_of: Vec<u32>, names: Names) -> Self {
        let subjects = subject_of.iter().max().map_or(0, |&last| last as usize + 1);
        let mut offsets = vec![0; subjects + 1];
        for &subject in subject_of {
            offsets[subject as usize + 1] += 1;
        }
        for subject in 0..subjects {
            offsets[subject + 1] += offsets[subject];
        }
        let mut next = offsets.clone();
        let mut units = vec![0; subject_of.len()];
        for (unit, &subject) in (0..).zip(subject_of) {
            units[next[subject as usize] as usize] = unit;
            next[subject as usize] += 1;
        }
        Self { names, occasion_of, units, offsets }
    }

    /// Returns the names of the occasions.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Returns a listed unit's occasion.
    #[inline]
    pub fn of(&self, unit: usize) -> u32 {
        self.occasion_of[unit]
    }

    /// Returns the number of subjects.
    pub fn subject_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Returns the listed units that are one subject.
    #[inline]
    pub fn units_of(&self, subject: usize) -> &[u32] {
        &self.units[self.offsets[subject] as usize..self.offsets[subject + 1] as usize]
    }
}
