//! A rater's repeats, rearranged so that any coefficient can compare them.

use std::sync::Arc;

use crate::parts::{Design, Entries};
use crate::{Occasions, Ratings};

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

    /// Returns whether some subject has two raters, on whatever occasions.
    pub fn has_subject_with_two_raters(&self) -> bool {
        let has_two = |units: &[u32]| {
            let mut raters = units.iter().flat_map(|&unit| self.raters_of(unit as usize));
            raters.next().is_some_and(|first| raters.any(|other| other != first))
        };
        match self.occasions() {
            Some(occasions) => {
                (0..occasions.subject_count()).any(|subject| has_two(occasions.units_of(subject)))
            }
            None => (0..self.unit_count() as u32).any(|unit| has_two(&[unit])),
        }
    }

    /// Tells of each rater whether they rated some subject twice.
    fn who_repeats(&self, occasions: &Occasions) -> Vec<bool> {
        let mut repeats = vec![false; self.rater_count()];
        let mut latest_subject = vec![None; self.rater_count()];
        for subject in 0..occasions.subject_count() {
            for &rater in occasions.units_of(subject).iter().flat_map(|&unit| self.raters_of(unit as usize)) {
                repeats[rater as usize] |= latest_subject[rater as usize].replace(subject) == Some(subject);
            }
        }
        repeats
    }

    /// Returns the ratings that compare a rater with themself: a unit for each subject and rater, with the occasions
    /// in place of raters. A subject's units form one cluster, unless the data have larger ones. It keeps the raters
    /// who repeated a rating, or of those only `rater`, and is `None` if that leaves nobody.
    pub fn across_occasions(&self, rater: Option<usize>) -> Option<Self> {
        let occasions = self.occasions()?;
        let who_repeats = self.who_repeats(occasions);
        let is_kept = |own: usize| who_repeats[own] && rater.is_none_or(|wanted| wanted == own);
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
                    if is_kept(own as usize) {
                        repeats.push(Repeat { rater: own, occasion, value });
                    }
                }
            }
            repeats.sort_unstable();
            for cell in repeats.chunk_by(|a, b| a.rater == b.rater) {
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
        let used = keep_used(&mut entries.raters, occasions.names().len());
        let frequency = |&unit: &u32| self.frequency(unit as usize);
        let design = Design {
            units,
            raters: Some(occasions.names().subset(&used)),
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
