//! The pairs of ratings that Krippendorff's bootstrap draws from.

use std::collections::BTreeMap;

use coincide_coincidence::{Patterns, ValuePairs};
use coincide_inference::{PairBatch, PairSample, Undefined};

use crate::fit::Fit;

/// The pairs must be counted in 64 bits.
const MOST_PAIRS: f64 = 1e18;

/// The unordered pairs of ratings that hold two given values.
struct Kind {
    loss: f64,
    pairs: f64,
}

/// Lists the pairs within units. For each unit of m ratings, the bootstrap draws m (m - 1) / 2 of them,
/// and takes `2 δ / (E (m - 1))` from 1 for each.
pub(crate) fn sample(patterns: &Patterns, fit: &Fit) -> Result<PairSample, Undefined> {
    fit.sums.alpha()?;
    let mut kinds = Vec::new();
    let mut pairs_by_size = BTreeMap::<u32, f64>::new();
    let visited = patterns.visit_pairs(|ValuePairs { size, a, b, pairs: ordered }| {
        let pairs = if a == b { ordered / 2.0 } else { ordered };
        kinds.push(Kind { loss: 2.0 * fit.distances().between(a, b) / fit.sums.expected(), pairs });
        *pairs_by_size.entry(size).or_default() += pairs;
    });
    if visited.is_err() || pairs_by_size.values().sum::<f64>() > MOST_PAIRS {
        return Err(Undefined::TooLarge);
    }

    let mut sample = PairSample { losses: Vec::new(), frequencies: Vec::new(), batches: Vec::new() };
    kinds.sort_by(|a, b| a.loss.total_cmp(&b.loss));
    for alike in kinds.chunk_by(|a, b| a.loss == b.loss) {
        sample.losses.push(alike[0].loss);
        sample.frequencies.push(alike.iter().map(|kind| kind.pairs).sum::<f64>() as u64);
    }
    for (m, pairs) in pairs_by_size {
        sample.batches.push(PairBatch { pairs: pairs as u64, weight: 1.0 / f64::from(m - 1) });
    }
    Ok(sample)
}
