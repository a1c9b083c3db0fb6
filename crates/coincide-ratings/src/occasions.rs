//! Ratings that were repeated: each listed unit is then a subject on one occasion.

use std::sync::Arc;

use crate::parts::{Design, Entries};
use crate::{Names, Ratings};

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

/// One of a subject's ratings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Repeat {
    rater: u32,
    occasion: u32,
    value: u32,
}

impl Ratings {
    /// Returns the subjects and occasions of the listed units, if the data have occasions.
    pub fn occasions(&self) -> Option<&Occasions> {
        self.design().occasions.as_deref()
    }

    /// Returns the ratings that compare a rater with themself: a unit for each subject and rater who rated it
    /// twice, with the occasions in place of raters. A subject's units form one cluster, unless the data have
    /// larger ones. It keeps only `rater`, if one is given, and is `None` if nothing was repeated.
    pub fn across_occasions(&self, rater: Option<usize>) -> Option<Self> {
        let occasions = self.occasions()?;
        self.rater_names()?;
        let mut entries = Entries { offsets: vec![0], ..Entries::default() };
        let mut first_units = Vec::new();
        let mut raters = Vec::new();
        let mut clusters = Vec::new();
        let mut repeats = Vec::new();
        for subject in 0..occasions.subject_count() {
            let listed = occasions.units_of(subject);
            repeats.clear();
            for &index in listed {
                let unit = self.unit(index as usize);
                let occasion = occasions.of(index as usize);
                for (&own, &value) in unit.raters.iter().zip(unit.values) {
                    if rater.is_none_or(|wanted| wanted == own as usize) {
                        repeats.push(Repeat { rater: own, occasion, value });
                    }
                }
            }
            repeats.sort_unstable();
            for cell in repeats.chunk_by(|a, b| a.rater == b.rater).filter(|cell| cell.len() > 1) {
                entries.raters.extend(cell.iter().map(|repeat| repeat.occasion));
                entries.values.extend(cell.iter().map(|repeat| repeat.value));
                entries.offsets.push(entries.values.len() as u32);
                first_units.push(listed[0]);
                raters.push(cell[0].rater);
                clusters.push(self.clusters().map_or(subject as u32, |of_unit| of_unit[listed[0] as usize]));
            }
        }
        let &first_rater = raters.first()?;

        let mut units = self.unit_names().subset(&first_units).without_last_key();
        if raters.iter().any(|&other| other != first_rater) {
            units = units.joined(&self.rater_names()?.subset(&raters));
        }
        let used = keep_used(&mut entries.raters, occasions.names.len());
        let frequency = |&unit: &u32| self.frequency(unit as usize);
        let design = Design {
            units,
            raters: Some(occasions.names.subset(&used)),
            frequencies: self.has_frequencies().then(|| first_units.iter().map(frequency).collect()),
            clusters: any_repeats(&clusters).then(|| Arc::from(clusters)),
            occasions: None,
        };
        Some(Self::new(entries, self.coded().scale.clone(), design, Vec::new()))
    }
}

/// Lists the distinct ids, which lie below `bound`, and replaces each by its position in that list.
fn keep_used(ids: &mut [u32], bound: usize) -> Vec<u32> {
    let mut is_used = vec![false; bound];
    for &id in &*ids {
        is_used[id as usize] = true;
    }
    let used: Vec<u32> = (0..bound as u32).filter(|&id| is_used[id as usize]).collect();
    for id in ids {
        *id = used.partition_point(|other| other < id) as u32;
    }
    used
}

fn any_repeats(ids: &[u32]) -> bool {
    let mut sorted = ids.to_vec();
    sorted.sort_unstable();
    sorted.array_windows().any(|[a, b]| a == b)
}
