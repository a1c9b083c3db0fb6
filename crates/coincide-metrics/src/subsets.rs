//! A shortcut for sets of labels: sums over all pairs of sets, from the subsets that they share.
//!
//! For two sets of given sizes, let δ(s) be the distance if they share s labels, and Δᵏδ its k-th forward
//! difference. By Newton's formula, `δ(s) = Σ_k C(s, k) Δᵏδ(0)`, and they share C(s, k) subsets of k labels. So
//! each subset adds `Δᵏδ(0)` for every two sets that hold it, for which it is enough to count them by size.
//!
//! Subsets are grown label by label, in ascending order, for as long as two sets hold them. Where that would be
//! more work than comparing the holders pair by pair, a pair that shares r later labels adds `Δᵏδ(r)`, which is
//! the sum over all those larger subsets.

use rayon::prelude::*;

use crate::sets::{Overlap, Sets, Wanted, count_shared};
use crate::{Stop, overlaps};

/// A subset with no more holders than this is not grown.
const FEW_HOLDERS: usize = 6;
/// Nor is one of this many labels. A difference of order k loses k bits.
const MOST_LABELS: usize = 10;
/// Listing a holder takes about as long as comparing this many pairs.
const PAIRS_PER_HOLDER: f64 = 2.0;

/// A set that holds the subset at hand.
#[derive(Clone, Copy)]
struct Holder<'a> {
    /// Its labels after the subset's last.
    later: &'a [u32],
    size: u32,
    /// Where its result is kept.
    slot: u32,
    weight: f64,
}

struct Search<'a> {
    wanted: Wanted,
    sets: &'a Sets,
    stop: &'a Stop,
}

/// Returns what is wanted for each `(set, weight)` of a tally.
pub(crate) fn of_each(wanted: Wanted, sets: &Sets, tally: &[(usize, f64)], stop: &Stop) -> Vec<f64> {
    let search = Search { wanted, sets, stop };
    let holder = |(&(set, weight), slot)| {
        let later = sets.labels(set);
        Holder { later, size: later.len() as u32, slot, weight }
    };
    let all: Vec<Holder<'_>> = tally.iter().zip(0..).map(holder).collect();
    let Some(extensions) = extensions_worth_growing(&all, 0) else {
        return overlaps::of_each(wanted, sets, tally, stop);
    };
    let mut results = vec![wanted.start(); all.len()];
    search.add_by_size(&all, 0, &mut results);

    // Each first label has results of its own, which are then joined in a fixed order.
    let of_labels: Vec<&[Extension]> = extensions.chunk_by(Extension::has_label_of).collect();
    let of_label = |extensions: &&[Extension]| {
        let holder = |(extension, slot): (&Extension, u32)| Holder { slot, ..extension.holder(&all) };
        let holders: Vec<Holder<'_>> = extensions.iter().zip(0..).map(holder).collect();
        let mut results = vec![wanted.start(); holders.len()];
        search.grow(&holders, 1, &mut results);
        results
    };
    let parts: Vec<Vec<f64>> = of_labels.par_iter().map(of_label).collect();
    for (extension, term) in extensions.iter().zip(parts.into_iter().flatten()) {
        wanted.add(&mut results[extension.index as usize], term, 1.0);
    }
    results
}

impl Search<'_> {
    /// Adds the terms of a subset of k labels, and of all that start with it.
    fn grow(&self, holders: &[Holder<'_>], k: usize, results: &mut [f64]) {
        let Some(extensions) = extensions_worth_growing(holders, k) else {
            return self.add_by_pair(holders, k, results);
        };
        if self.stop.is_asked() {
            return;
        }
        self.add_by_size(holders, k, results);
        let mut larger = Vec::new();
        for of_label in extensions.chunk_by(Extension::has_label_of).filter(|of_label| of_label.len() > 1) {
            larger.clear();
            larger.extend(of_label.iter().map(|extension| extension.holder(holders)));
            self.grow(&larger, k + 1, results);
        }
    }

    /// Returns the term of two sets that share a subset of k labels, and `later` labels after it.
    fn term(&self, a: u32, b: u32, k: usize, later: usize) -> f64 {
        let distance = |shared| (self.sets.distance)(Overlap { a: a as usize, b: b as usize, shared });
        // Distances fall with the overlap, so the nearest is the least that any shared subset gives as the whole.
        if let Wanted::Nearest = self.wanted {
            return distance(later + k);
        }
        let mut differences = [0.0; MOST_LABELS + 1];
        for (step, difference) in differences[..=k].iter_mut().enumerate() {
            *difference = distance(later + step);
        }
        for remaining in (1..=k).rev() {
            for step in 0..remaining {
                differences[step] = differences[step + 1] - differences[step];
            }
        }
        differences[0]
    }

    fn add_by_size(&self, holders: &[Holder<'_>], k: usize, results: &mut [f64]) {
        let mut sizes: Vec<(u32, f64)> = Vec::new();
        for holder in holders {
            match sizes.iter_mut().find(|(size, _)| *size == holder.size) {
                Some((_, weight)) => *weight += holder.weight,
                None => sizes.push((holder.size, holder.weight)),
            }
        }
        let mut terms = Vec::with_capacity(sizes.len().pow(2));
        for &(a, _) in &sizes {
            terms.extend(sizes.iter().map(|&(b, _)| self.term(a, b, k, 0)));
        }
        for holder in holders {
            let own = sizes.iter().take_while(|(size, _)| *size != holder.size).count();
            let result = &mut results[holder.slot as usize];
            for (&(size, weight), &term) in sizes.iter().zip(&terms[own * sizes.len()..]) {
                let of_others = if size == holder.size { weight - holder.weight } else { weight };
                self.wanted.add(result, term, of_others);
            }
        }
    }

    fn add_by_pair(&self, holders: &[Holder<'_>], k: usize, results: &mut [f64]) {
        for (index, a) in holders.iter().enumerate().skip(1) {
            if index > FEW_HOLDERS && self.stop.is_asked() {
                return;
            }
            for b in &holders[..index] {
                let term = self.term(a.size, b.size, k, count_shared(a.later, b.later));
                self.wanted.add(&mut results[a.slot as usize], term, b.weight);
                self.wanted.add(&mut results[b.slot as usize], term, a.weight);
            }
        }
    }
}

/// One of a holder's later labels, by which the subset can grow.
#[derive(Clone, Copy)]
struct Extension {
    label: u32,
    /// The holder's.
    index: u32,
    /// The label's, among the later ones.
    position: u32,
}

impl Extension {
    fn has_label_of(&self, other: &Self) -> bool {
        self.label == other.label
    }

    fn holder<'a>(&self, holders: &[Holder<'a>]) -> Holder<'a> {
        let holder = holders[self.index as usize];
        Holder { later: &holder.later[self.position as usize + 1..], ..holder }
    }
}

/// Lists the ways to grow a subset of k labels, in the labels' order, if that beats comparing its holders.
fn extensions_worth_growing(holders: &[Holder<'_>], k: usize) -> Option<Vec<Extension>> {
    if holders.len() <= FEW_HOLDERS || k == MOST_LABELS {
        return None;
    }
    let mut extensions = Vec::with_capacity(holders.iter().map(|holder| holder.later.len()).sum());
    for (holder, index) in holders.iter().zip(0..) {
        extensions.extend(holder.later.iter().zip(0..).map(|(&label, position)| Extension {
            label,
            index,
            position,
        }));
    }
    extensions.sort_by_key(|extension| extension.label);

    let pairs_among = |count: usize| count as f64 * (count as f64 - 1.0) / 2.0;
    let pairs = pairs_among(holders.len());
    let of_labels = extensions.chunk_by(Extension::has_label_of);
    let mean_overlap = of_labels.map(|of_label| pairs_among(of_label.len())).sum::<f64>() / pairs;

    // Growing by d labels lists each holder for C(later, d) subsets, and leaves the pairs that share d more.
    // If overlaps are Poisson with the mean λ, those are a share of `λᵈ / d!`.
    let mut listed = 0.0;
    // Two holders are compared label by label, but at the start there is an index, which takes a step a pair.
    let steps_per_pair = if k == 0 { (extensions.len() / holders.len()).max(1) as f64 } else { 1.0 };
    let mut pairs_left = pairs * steps_per_pair;
    let mut subsets = vec![1.0; holders.len()];
    for d in 1..=MOST_LABELS - k {
        for (subsets, holder) in subsets.iter_mut().zip(holders) {
            *subsets *= (holder.later.len() + 1).saturating_sub(d) as f64 / d as f64;
            // A rare large set soon parts from all others.
            listed += subsets.min(holders.len() as f64);
        }
        pairs_left *= mean_overlap / d as f64;
        if PAIRS_PER_HOLDER * listed + pairs_left < pairs {
            return Some(extensions);
        }
    }
    None
}
