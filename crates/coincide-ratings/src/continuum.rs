//! What can be told of very many different numbers without sorting them.

use rayon::prelude::*;

/// Up to this many ratings, ranking them takes about a millisecond.
pub(crate) const FEW_RATINGS: usize = 1 << 16;
/// Up to this many distinct numbers are found by a hash table that stays in the processor's cache.
pub(crate) const FEW_NUMBERS: usize = 4096;
/// So many distinct numbers are known at either end.
const END_NUMBERS: usize = 8;
/// So many numbers are tested at once for one that belongs to an end.
const RUN: usize = 32;

/// The outline of more than 65,536 ratings with more than 4,096 distinct numbers.
///
/// Their [`Scale`](crate::Scale) would cost a sort, which most analyses of scores can do without.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Continuum {
    lowest: End,
    /// Negated, so that one rule serves both ends.
    highest: End,
    zeros: usize,
    ratings: usize,
}

/// The least numbers so far, ascending.
#[derive(Debug, Clone, Default, PartialEq)]
struct End(Vec<Heap>);

/// A number, and how often it was given.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Heap {
    number: f64,
    ratings: usize,
}

impl End {
    /// Returns the largest number that would still belong to it.
    fn limit(&self) -> f64 {
        self.0.get(END_NUMBERS - 1).map_or(f64::INFINITY, |heap| heap.number)
    }

    #[inline]
    fn add(&mut self, number: f64, ratings: usize) {
        if number > self.limit() {
            return;
        }
        let place = self.0.iter().take_while(|heap| heap.number < number).count();
        match self.0.get_mut(place) {
            Some(heap) if heap.number == number => heap.ratings += ratings,
            _ => {
                self.0.insert(place, Heap { number, ratings });
                self.0.truncate(END_NUMBERS);
            }
        }
    }

    fn merge(&mut self, other: Self) {
        for heap in other.0 {
            self.add(heap.number, heap.ratings);
        }
    }
}

impl Continuum {
    /// Outlines some numbers, among which NaN is a gap. They should have at least sixteen distinct values.
    pub fn of(numbers: &[f64]) -> Self {
        let per_thread = numbers.len().div_ceil(rayon::current_num_threads()).max(1);
        numbers.par_chunks(per_thread).map(Self::of_part).reduce(Self::default, Self::merged)
    }

    fn of_part(numbers: &[f64]) -> Self {
        let mut part = Self::default();
        for run in numbers.chunks(RUN) {
            let low = part.lowest.limit();
            let high = -part.highest.limit();
            // Without a branch, so that several numbers are compared in one instruction.
            let is_notable = |&number: &f64| (number <= low) | (number >= high) | (number == 0.0);
            part.ratings += run.iter().filter(|number| !number.is_nan()).count();
            if !run.iter().fold(false, |any, number| any | is_notable(number)) {
                continue;
            }
            for &number in run.iter().filter(|number| is_notable(number)) {
                part.lowest.add(number, 1);
                part.highest.add(-number, 1);
                part.zeros += usize::from(number == 0.0);
            }
        }
        part
    }

    fn merged(mut self, other: Self) -> Self {
        self.lowest.merge(other.lowest);
        self.highest.merge(other.highest);
        self.zeros += other.zeros;
        self.ratings += other.ratings;
        self
    }

    fn heaps(&self) -> impl Iterator<Item = Heap> {
        let highest = self.highest.0.iter().rev().map(|heap| Heap { number: -heap.number, ..*heap });
        self.lowest.0.iter().copied().chain(highest)
    }

    /// Returns the eight lowest and the eight highest distinct numbers, ascending.
    pub fn ends(&self) -> Vec<f64> {
        self.heaps().map(|heap| heap.number + 0.0).collect()
    }

    /// Returns the share of all pairs of ratings that are tied at zero or at an end, where scores heap up.
    pub fn tied_share(&self) -> f64 {
        let heaps = self.heaps().filter(|heap| heap.number != 0.0).map(|heap| heap.ratings);
        heaps.chain([self.zeros]).map(|ratings| (ratings as f64 / self.ratings as f64).powi(2)).sum()
    }
}
