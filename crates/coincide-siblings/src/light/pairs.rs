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
    pub category: u32,
}

impl Place {
    /// Returns the ratings that follow this one in its pattern, each as its rater and category.
    #[inline]
    pub fn later(self, patterns: &RaterPatterns) -> impl Iterator<Item = (usize, usize)> {
        let unit = patterns.unit(self.pattern as usize);
        let start = self.index as usize + 1;
        let ratings = unit.raters[start..].iter().zip(&unit.values[start..]);
        ratings.map(|(&rater, &category)| (rater as usize, category as usize))
    }
}

/// Lists each rater's ratings in the patterns that occur, by category. A pattern's last rating starts no pair.
pub(super) fn places(patterns: &RaterPatterns, frequencies: &[u64]) -> Vec<Vec<Place>> {
    let mut places = vec![Vec::new(); patterns.ratings().rater_count()];
    for (pattern, _) in weighted(frequencies) {
        let unit = patterns.unit(pattern);
        for index in 0..unit.values.len() - 1 {
            let place = Place { pattern: pattern as u32, index: index as u32, category: unit.values[index] };
            places[unit.raters[index] as usize].push(place);
        }
    }
    for own in &mut places {
        own.sort_by_key(|place| place.category);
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
    /// The cells of their cross-tables that are not empty, in the order of the first's categories.
    pub cells: Vec<Cell>,
    categories: usize,
    /// For each rater and category.
    margins: Vec<Margin>,
    /// For each rater and category: the counts so far beside one category of the first's.
    counts: Vec<u64>,
}

/// The units to which the first rater gave a, and a second gave b.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub second: usize,
    pub a: usize,
    pub b: usize,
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
            cells: Vec::new(),
            categories,
            margins: vec![Margin::default(); places.len() * categories],
            counts: vec![0; places.len() * categories],
        };
        for (first, own) in places.iter().enumerate() {
            row.first = first;
            for of_category in own.chunk_by(|one, next| one.category == next.category) {
                row.count(patterns, of_category, frequencies);
            }
            row.pair_margins();
            visit(&row);
            row.cells.clear();
            for second in row.seconds.drain(..) {
                row.pairs[second] = Pair::default();
                row.margins[second * categories..][..categories].fill(Margin::default());
            }
        }
    }

    pub fn margins(&self, second: usize) -> &[Margin] {
        &self.margins[second * self.categories..][..self.categories]
    }

    /// Counts the first rater's ratings of one category with those of the later raters.
    fn count(&mut self, patterns: &RaterPatterns, of_category: &[Place], frequencies: &[u64]) {
        let Self { seconds, pairs, cells, categories, margins, counts, .. } = self;
        let categories = *categories;
        let counts = counts.as_mut_slice();
        let known_cells = cells.len();
        for place in of_category {
            let frequency = frequencies[place.pattern as usize];
            if frequency == 0 {
                continue;
            }
            for (second, b) in place.later(patterns) {
                let count = &mut counts[second * categories + b];
                if *count == 0 {
                    cells.push(Cell { second, a: place.category as usize, b });
                }
                *count += frequency;
            }
        }
        for &Cell { second, a, b } in &cells[known_cells..] {
            let count = std::mem::take(&mut counts[second * categories + b]) as f64;
            let pair = &mut pairs[second];
            if pair.shared == 0.0 {
                seconds.push(second);
            }
            pair.shared += count;
            pair.differing += count * f64::from(a != b);
            margins[second * categories + a].by_first += count;
            margins[second * categories + b].by_second += count;
        }
    }

    fn pair_margins(&mut self) {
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
