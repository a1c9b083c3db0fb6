//! Groups of units, for a model that is too slow to refit without each one.
//!
//! They depend on the ratings alone, and not on the order of the rows or the names of the units.

use std::collections::BTreeMap;

use coincide_bootstrap::stream;
use coincide_data::Ratings;
use coincide_inference::Sampling;
use rand::seq::SliceRandom;

use crate::Fits;

const GROUPS: u32 = 40;

/// What a unit or cluster holds on each side: each unit's ratings, as the rater's place among the sorted
/// names and the value's bits.
type Content = [Vec<Vec<(u32, u64)>>; 2];

/// The group of each unit or cluster, by its number.
pub(super) struct Groups(BTreeMap<u32, u32>);

impl Groups {
    /// Takes each side with the numbers of its units. It sorts the units or clusters by their content, which
    /// leaves only equal ones in the rows' order, and deals them out at random from a fixed seed.
    pub fn deal(sides: [(&Fits<'_>, &[u32]); 2]) -> Self {
        let mut contents: BTreeMap<u32, Content> = BTreeMap::new();
        for (side, (fits, ids)) in sides.into_iter().enumerate() {
            let ratings = fits.ratings();
            let sampling = fits.tallies.sampling();
            let places = places_of_raters(ratings);
            for (index, unit) in ratings.units().enumerate() {
                let mut listed = Vec::new();
                for (position, (value, count)) in unit.counted().enumerate() {
                    let who = unit.raters.get(position).map_or(count, |&rater| places[rater as usize]);
                    listed.push((who, ratings.scale().numbers()[value as usize].to_bits()));
                }
                listed.sort_unstable();
                contents.entry(sampling.cluster_of(index).unwrap_or(ids[index])).or_default()[side]
                    .push(listed);
            }
        }
        for units in contents.values_mut().flatten() {
            units.sort_unstable();
        }
        let mut ids: Vec<u32> = contents.keys().copied().collect();
        ids.sort_by_key(|id| &contents[id]);
        ids.shuffle(&mut stream(0, 0));
        Self(ids.into_iter().zip((0..GROUPS).cycle()).collect())
    }

    /// Returns one side's units, with the groups as their clusters.
    pub fn sampling(&self, fits: &Fits<'_>, ids: &[u32]) -> Sampling {
        let sampling = fits.tallies.sampling();
        sampling.in_clusters(|unit| self.0[&sampling.cluster_of(unit).unwrap_or(ids[unit])])
    }
}

fn places_of_raters(ratings: &Ratings) -> Vec<u32> {
    let Some(names) = ratings.rater_names() else { return Vec::new() };
    let mut sorted: Vec<usize> = (0..names.len()).collect();
    sorted.sort_by_cached_key(|&rater| names.get(rater));
    let mut places = vec![0; sorted.len()];
    for (place, rater) in (0..).zip(sorted) {
        places[rater] = place;
    }
    places
}
