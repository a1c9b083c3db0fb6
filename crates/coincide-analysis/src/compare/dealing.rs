//! Groups of units, for a model that is too slow to refit without each one.
//!
//! They depend on the ratings alone, and not on the order of the rows or the names of the units.

use std::num::Wrapping;

use coincide_bootstrap::stream;
use coincide_data::Ratings;
use coincide_inference::Sampling;
use rand::seq::SliceRandom;
use rayon::slice::ParallelSliceMut;
use twox_hash::XxHash64;

use crate::Fits;

const GROUPS: u32 = 40;

/// The group of each unit or cluster, by its number.
pub(super) struct Groups(Vec<u32>);

impl Groups {
    /// Takes each side with the numbers of its units. It sorts the units or clusters by a fingerprint of their
    /// ratings, which leaves only equal ones in the rows' order, and deals them out at random from a fixed seed.
    pub fn deal(sides: [(&Fits<'_>, &[u32]); 2]) -> Self {
        // Sums of hashes, which no order changes.
        let mut fingerprints: Vec<Option<Wrapping<u64>>> = Vec::new();
        for (side, (fits, ids)) in (0..).zip(sides) {
            let ratings = fits.ratings();
            let numbers = ratings.scale().numbers();
            let sampling = fits.tallies.sampling();
            let places = places_of_raters(ratings);
            for (index, unit) in ratings.units().enumerate() {
                let mut of_unit = Wrapping(0);
                for (position, (value, count)) in unit.counted().enumerate() {
                    let who = unit.raters.get(position).map_or(count, |&rater| places[rater as usize]);
                    of_unit += hash(numbers[value as usize].to_bits(), who);
                }
                let id = sampling.cluster_of(index).unwrap_or(ids[index]) as usize;
                if id >= fingerprints.len() {
                    fingerprints.resize(id + 1, None);
                }
                *fingerprints[id].get_or_insert_default() += hash(of_unit.0, side);
            }
        }
        let mut order: Vec<(Wrapping<u64>, u32)> =
            (0..).zip(&fingerprints).filter_map(|(id, &fingerprint)| Some((fingerprint?, id))).collect();
        order.par_sort_unstable();
        order.shuffle(&mut stream(0, 0));
        let mut groups = vec![0; fingerprints.len()];
        for ((_, id), group) in order.into_iter().zip((0..GROUPS).cycle()) {
            groups[id as usize] = group;
        }
        Self(groups)
    }

    /// Returns one side's units, with the groups as their clusters.
    pub fn sampling(&self, fits: &Fits<'_>, ids: &[u32]) -> Sampling {
        let sampling = fits.tallies.sampling();
        sampling.in_clusters(|unit| self.0[sampling.cluster_of(unit).unwrap_or(ids[unit]) as usize])
    }
}

/// XXH64 gives the same hash on every machine, so the groups are the same too.
fn hash(bits: u64, seed: u32) -> u64 {
    XxHash64::oneshot(seed.into(), &bits.to_le_bytes())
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
