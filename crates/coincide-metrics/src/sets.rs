//! Distances between sets of labels. They depend only on the sizes of two sets and of their intersection.

/// The sizes of two sets and of their intersection.
#[derive(Clone, Copy)]
pub(crate) struct Overlap {
    pub a: usize,
    pub b: usize,
    pub shared: usize,
}

pub(crate) fn jaccard(overlap: Overlap) -> f64 {
    let union = overlap.a + overlap.b - overlap.shared;
    f64::from((union - overlap.shared) as u32) / f64::from(union.max(1) as u32)
}

pub(crate) fn masi(overlap: Overlap) -> f64 {
    let monotonicity = match (overlap.shared == overlap.a, overlap.shared == overlap.b) {
        (true, true) => 1.0,
        (true, false) | (false, true) => 2.0 / 3.0,
        (false, false) => 1.0 / 3.0,
    };
    1.0 - monotonicity * (1.0 - jaccard(overlap))
}

/// The distinct sets of a scale, and the distance that compares them.
pub(crate) struct Sets {
    /// Each set's labels, ascending.
    members: Vec<Vec<u32>>,
    /// One bit for each of the first 128 labels, which are usually all of them.
    masks: Vec<u128>,
    pub distance: fn(Overlap) -> f64,
}

impl Sets {
    pub fn new(sets: &[Vec<u32>], distance: fn(Overlap) -> f64) -> Self {
        let bits = |set: &Vec<u32>| set.iter().filter_map(|&label| 1u128.checked_shl(label)).sum();
        Self { members: sets.to_vec(), masks: sets.iter().map(bits).collect(), distance }
    }

    pub fn labels(&self, set: usize) -> &[u32] {
        &self.members[set]
    }

    pub fn between(&self, a: usize, b: usize) -> f64 {
        let beyond_mask = |set: usize| {
            let labels = self.labels(set);
            &labels[self.masks[set].count_ones() as usize..]
        };
        let in_mask = (self.masks[a] & self.masks[b]).count_ones() as usize;
        let shared = in_mask + count_shared(beyond_mask(a), beyond_mask(b));
        (self.distance)(Overlap { a: self.labels(a).len(), b: self.labels(b).len(), shared })
    }
}

/// Counts the labels that two ascending lists share.
#[inline]
pub(crate) fn count_shared(first: &[u32], second: &[u32]) -> usize {
    let mut shared = 0;
    let mut in_first = 0;
    let mut in_second = 0;
    while let (Some(a), Some(b)) = (first.get(in_first), second.get(in_second)) {
        shared += usize::from(a == b);
        in_first += usize::from(a <= b);
        in_second += usize::from(b <= a);
    }
    shared
}

/// What is found for each set, from all the others.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// The weighted sum of the distances.
    RowSum,
    /// The smallest positive distance, or infinity.
    Nearest,
}

impl Wanted {
    pub fn start(self) -> f64 {
        match self {
            Self::RowSum => 0.0,
            Self::Nearest => f64::INFINITY,
        }
    }

    /// Takes a term into a result, for other sets of some total weight.
    #[inline]
    pub fn add(self, result: &mut f64, term: f64, weight: f64) {
        match self {
            Self::RowSum => *result += weight * term,
            Self::Nearest if weight > 0.0 && term > 0.0 => *result = result.min(term),
            Self::Nearest => {}
        }
    }
}
