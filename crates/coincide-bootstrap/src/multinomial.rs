//! Drawing units with replacement, as one multinomial over their patterns.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, Distribution};

/// A pattern with at least this many units is cheaper to draw by one binomial than unit by unit.
const COMMON: u64 = 32;
/// Rarer units are drawn within blocks of at most 2 to this power, which fit the processor's cache.
const BLOCK_BITS: u32 = 12;
const BLOCK: usize = 1 << BLOCK_BITS;

/// A population of units to draw from, given as the frequencies of its patterns.
#[derive(Debug, Clone)]
pub struct Multinomial {
    /// The common patterns with their frequencies.
    common: Vec<(usize, u64)>,
    /// The pattern of each remaining unit.
    rare: Vec<u32>,
    all_distinct: bool,
    units: u64,
}

impl Multinomial {
    /// Prepares the draws.
    pub fn new(frequencies: &[u64]) -> Self {
        let mut common = Vec::new();
        let mut rare = Vec::new();
        for (pattern, &frequency) in frequencies.iter().enumerate() {
            if frequency >= COMMON {
                common.push((pattern, frequency));
            } else {
                rare.extend(std::iter::repeat_n(pattern as u32, frequency as usize));
            }
        }
        Self {
            common,
            rare,
            all_distinct: frequencies.iter().all(|&frequency| frequency == 1),
            units: frequencies.iter().sum(),
        }
    }

    /// Returns the size of the population.
    pub fn units(&self) -> u64 {
        self.units
    }

    /// Overwrites `frequencies` with those of `draws` units drawn with replacement.
    ///
    /// # Panics
    /// If `frequencies` is shorter than the population's. It must not be longer either.
    pub fn draw(&self, mut draws: u64, rng: &mut ChaCha8Rng, frequencies: &mut [u64]) {
        let mut remaining = self.units;
        // With so many draws, every unit is as good as common.
        let many = draws / COMMON > self.units;
        if many || !self.all_distinct {
            frequencies.fill(0);
        }
        // How many of the draws that are left fall on the next `size` units.
        let mut share = |size: u64, rng: &mut ChaCha8Rng| {
            let binomial = Binomial::new(draws, size as f64 / remaining as f64);
            let taken = binomial.expect("a part of the units is a probability").sample(rng);
            draws -= taken;
            remaining -= size;
            taken
        };
        for &(pattern, frequency) in &self.common {
            frequencies[pattern] = share(frequency, rng);
        }
        if many {
            for &pattern in &self.rare {
                frequencies[pattern as usize] += share(1, rng);
            }
            return;
        }
        // Blocks are powers of two, so that a slice of random bits is an exactly uniform index.
        let mut rest = self.rare.as_slice();
        while !rest.is_empty() {
            let block;
            (block, rest) = rest.split_at(1 << rest.len().ilog2().min(BLOCK_BITS));
            let taken = share(block.len() as u64, rng);
            let first = block[0] as usize;
            if self.all_distinct {
                // Cleared only now, so that the block is in the cache when it is drawn into.
                frequencies[first..first + block.len()].fill(0);
            }
            // Where every unit is its own pattern, the lookup can be skipped.
            match frequencies.get_mut(first..).and_then(<[u64]>::first_chunk_mut::<BLOCK>) {
                Some(own) if self.all_distinct && block.len() == BLOCK => {
                    scatter(taken, rng, |bits| own[bits % BLOCK] += 1)
                }
                _ => scatter(taken, rng, |bits| frequencies[block[bits & (block.len() - 1)] as usize] += 1),
            }
        }
    }
}

/// Calls `take` with each of `count` slices of random bits.
#[inline]
fn scatter(count: u64, rng: &mut ChaCha8Rng, mut take: impl FnMut(usize)) {
    const PER_WORD: u64 = (u64::BITS / BLOCK_BITS) as u64;
    let mut take_from = |word: u64, count: u64| {
        for slice in 0..count as u32 {
            take((word >> (slice * BLOCK_BITS)) as usize);
        }
    };
    for _ in 0..count / PER_WORD {
        take_from(rng.next_u64(), PER_WORD);
    }
    take_from(rng.next_u64(), count % PER_WORD);
}
