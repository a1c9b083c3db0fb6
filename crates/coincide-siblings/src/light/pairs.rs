//! Light's kappa by its definition: the mean of Cohen's kappa over the pairs of raters, each on the units
//! that both rated.

use coincide_coincidence::RaterPatterns;
use coincide_inference::{Undefined, weighted};

use crate::kappa::disagreement::Disagreement;

/// Two raters, on the units that they share.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Pair {
    /// n.
    pub shared: f64,
    /// `n (1 - p_a)`: the units on which they differ.
    pub differing: f64,
    /// `n² (1 - p_e)`: the pairings of any of the first's ratings with any of the second's that differ.
    pub differing_by_chance: f64,
}

/// Sums over some pairs of raters who share a unit.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sums {
    pairs: f64,
    /// The pairs that have a kappa.
    pub with_kappa: f64,
    /// Of `(1 - p_a) / (1 - p_e)`, which is 1 less Cohen's kappa.
    ratios: f64,
    /// Of `1 - p_e`.
    expected: f64,
}

impl Sums {
    pub fn of(Pair { shared: n, differing, differing_by_chance }: Pair) -> Self {
        if differing_by_chance < 1.0 {
            return Self { pairs: f64::from(n > 0.0), ..Self::default() };
        }
        Self {
            pairs: 1.0,
            with_kappa: 1.0,
            ratios: n * differing / differing_by_chance,
            expected: differing_by_chance / (n * n),
        }
    }

    pub fn add(&mut self, other: Self, times: f64) {
        self.pairs += times * other.pairs;
        self.with_kappa += times * other.with_kappa;
        self.ratios += times * other.ratios;
        self.expected += times * other.expected;
    }

    pub fn kappa(self) -> Result<f64, Undefined> {
        if self.with_kappa > 0.0 {
            Ok(1.0 - self.ratios / self.with_kappa)
        } else if self.pairs > 0.0 {
            Err(Undefined::NoVariation)
        } else {
            Err(Undefined::NoPairableUnits)
        }
    }

    /// Writes the mean kappa as `1 - D_o / D_e` with the mean D_e, the form that the smoothed jackknife takes.
    pub fn disagreement(self) -> Disagreement {
        let Ok(kappa) = self.kappa() else { return Disagreement::default() };
        let expected = self.expected / self.pairs;
        Disagreement { observed: (1.0 - kappa) * expected, expected }
    }
}

/// Where one rating stands among the patterns.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub pattern: u32,
    /// Its index among the pattern's ratings.
    pub index: u32,
}

/// Lists each rater's ratings in the patterns that occur.
pub(super) fn places(patterns: &RaterPatterns, frequencies: &[u64]) -> Vec<Vec<Place>> {
    let mut places = vec![Vec::new(); patterns.ratings().rater_count()];
    for (pattern, _) in weighted(frequencies) {
        for (index, &rater) in (0..).zip(patterns.unit(pattern).raters) {
            places[rater as usize].push(Place { pattern: pattern as u32, index });
        }
    }
    places
}

/// The pairs of one rater with each later one. Only these are held at a time, so memory follows the raters
/// and not their square.
pub(super) struct Row {
    pub first: usize,
    /// The later raters who share a unit with the first.
    pub seconds: Vec<usize>,
    /// For each rater.
    pub pairs: Vec<Pair>,
    categories: usize,
    /// For each rater and category.
    margins: Vec<Margin>,
}

/// How often each of two raters gave one category to a unit that they share.
#[derive(Clone, Copy, Default)]
pub(super) struct Margin {
    pub by_first: f64,
    pub by_second: f64,
}

impl Row {
    /// Calls `visit` with the row of each rater in turn.
    pub fn visit_each(
        patterns: &RaterPatterns,
        places: &[Vec<Place>],
        frequencies: &[u64],
        mut visit: impl FnMut(&Self),
    ) {
        let categories = patterns.ratings().scale().len();
        let mut row = Self {
            first: 0,
            seconds: Vec::new(),
            pairs: vec![Pair::default(); places.len()],
            categories,
            margins: vec![Margin::default(); places.len() * categories],
        };
        for (first, own) in places.iter().enumerate() {
            row.first = first;
            row.count(patterns, own, frequencies);
            visit(&row);
            for second in row.seconds.drain(..) {
                row.pairs[second] = Pair::default();
                row.margins[second * categories..][..categories].fill(Margin::default());
            }
        }
    }

    pub fn margins(&self, second: usize) -> &[Margin] {
        &self.margins[second * self.categories..][..self.categories]
    }

    fn count(&mut self, patterns: &RaterPatterns, own: &[Place], frequencies: &[u64]) {
        for place in own {
            let frequency = frequencies[place.pattern as usize] as f64;
            if frequency == 0.0 {
                continue;
            }
            let unit = patterns.unit(place.pattern as usize);
            let a = unit.values[place.index as usize] as usize;
            for later in place.index as usize + 1..unit.values.len() {
                let second = unit.raters[later] as usize;
                let b = unit.values[later] as usize;
                let pair = &mut self.pairs[second];
                if pair.shared == 0.0 {
                    self.seconds.push(second);
                }
                pair.shared += frequency;
                pair.differing += frequency * f64::from(a != b);
                self.margins[second * self.categories + a].by_first += frequency;
                self.margins[second * self.categories + b].by_second += frequency;
            }
        }
        for &second in &self.seconds {
            let n = self.pairs[second].shared;
            self.pairs[second].differing_by_chance =
                self.margins(second).iter().map(|margin| margin.by_first * (n - margin.by_second)).sum();
        }
    }
}

/// All pairs of raters.
#[derive(Debug)]
pub(super) struct Pairs {
    pub sums: Sums,
    /// The sums over the pairs that each rater belongs to.
    pub of_raters: Vec<Sums>,
    /// The harmonic mean of the units that a pair shares.
    pub shared: f64,
}

impl Pairs {
    pub fn count(patterns: &RaterPatterns, places: &[Vec<Place>], frequencies: &[u64]) -> Self {
        let mut sums = Sums::default();
        let mut of_raters = vec![Sums::default(); places.len()];
        let mut reciprocals = 0.0;
        Row::visit_each(patterns, places, frequencies, |row| {
            for &second in &row.seconds {
                let of_pair = Sums::of(row.pairs[second]);
                sums.add(of_pair, 1.0);
                of_raters[row.first].add(of_pair, 1.0);
                of_raters[second].add(of_pair, 1.0);
                reciprocals += row.pairs[second].shared.recip();
            }
        });
        Self { sums, of_raters, shared: sums.pairs / reciprocals }
    }
}
