//! Rough measures of how far columns go together. They raise questions, and are never reported.

use foldhash::HashMap;

use super::facts::GAP;
use super::{Evidence, Facts, TELLING_ROWS};

/// A column is compared with at most this many others.
const PARTNERS: usize = 8;
/// Columns that are equal this often may lack correlation only because one value is rare.
const NEARLY_EQUAL: f64 = 0.9;

/// Two series of cells side by side, without those that either lacks.
#[derive(Default)]
pub(crate) struct Pairs {
    cells: Vec<(u64, u64)>,
    numbers: Vec<(f64, f64)>,
}

impl Pairs {
    fn add(&mut self, (a, at_a): (&Facts, usize), (b, at_b): (&Facts, usize)) {
        if a.cells[at_a] != GAP && b.cells[at_b] != GAP {
            self.cells.push((a.cells[at_a], b.cells[at_b]));
        }
        if !(a.numbers[at_a] + b.numbers[at_b]).is_nan() {
            self.numbers.push((a.numbers[at_a], b.numbers[at_b]));
        }
    }

    fn of(a: &Facts, b: &Facts) -> Self {
        let mut pairs = Self::default();
        for position in 0..a.cells.len() {
            pairs.add((a, position), (b, position));
        }
        pairs
    }

    fn equal(&self) -> f64 {
        self.cells.iter().filter(|(a, b)| a == b).count() as f64 / self.cells.len() as f64
    }

    /// Cohen's kappa.
    fn kappa(&self) -> f64 {
        let mut uses: HashMap<u64, [usize; 2]> = HashMap::default();
        for &(a, b) in &self.cells {
            uses.entry(a).or_default()[0] += 1;
            uses.entry(b).or_default()[1] += 1;
        }
        let chance =
            uses.values().map(|[a, b]| a * b).sum::<usize>() as f64 / (self.cells.len() as f64).powi(2);
        (self.equal() - chance) / (1.0 - chance)
    }

    /// Returns Pearson's correlation, and Lin's, which also counts differences of level and spread.
    fn correlations(&self) -> (f64, f64) {
        let mean = |term: &dyn Fn(f64, f64) -> f64| {
            self.numbers.iter().map(|&(a, b)| term(a, b)).sum::<f64>() / self.numbers.len() as f64
        };
        let mean_a = mean(&|a, _| a);
        let mean_b = mean(&|_, b| b);
        let variance_a = mean(&|a, _| (a - mean_a).powi(2));
        let variance_b = mean(&|_, b| (b - mean_b).powi(2));
        let covariance = mean(&|a, b| (a - mean_a) * (b - mean_b));
        (
            covariance / (variance_a * variance_b).sqrt(),
            2.0 * covariance / (variance_a + variance_b + (mean_a - mean_b).powi(2)),
        )
    }

    /// The greater of kappa and correlation, since numbers may be codes or scores.
    fn association(&self) -> Option<f64> {
        if self.cells.len() < TELLING_ROWS {
            return None;
        }
        let association = self.kappa().max(self.correlations().0);
        if self.equal() >= NEARLY_EQUAL {
            return (association > 0.5).then_some(association);
        }
        Some(if association.is_nan() { 0.0 } else { association })
    }
}

fn association(a: &Facts, b: &Facts) -> Option<f64> {
    // Raters who share most labels may still seldom give the same set.
    let lists = |facts: &Facts| facts.has_lists() || 2 * facts.members.len() > 3 * facts.filled;
    if lists(a) || lists(b) { None } else { Pairs::of(a, b).association() }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

impl Evidence<'_> {
    fn partners<'a>(&'a self, column: usize, others: &'a [usize]) -> impl Iterator<Item = &'a Facts> {
        others.iter().filter(move |&&other| other != column).take(PARTNERS).map(|&other| self.facts(other))
    }

    /// Returns how well a column agrees with others, if there are rows enough to tell.
    pub fn agreement(&self, column: usize, others: &[usize]) -> Option<f64> {
        mean(self.partners(column, others).filter_map(|other| association(self.facts(column), other)))
    }

    /// Returns how well columns agree with each other.
    pub fn mutual_agreement(&self, columns: &[usize]) -> Option<f64> {
        let neighbours = columns.windows(2).take(PARTNERS);
        mean(neighbours.filter_map(|pair| association(self.facts(pair[0]), self.facts(pair[1]))))
    }

    /// Returns how well the rows agree with each other across `columns`, as raters in rows would.
    pub fn agreement_of_rows(&self, columns: &[usize]) -> Option<f64> {
        let of_two = |position: usize| {
            let mut pairs = Pairs::default();
            for facts in columns.iter().take(super::SAMPLED_ROWS).map(|&column| self.facts(column)) {
                pairs.add((facts, position - 1), (facts, position));
            }
            pairs.association()
        };
        mean((1..self.rows.len()).take(PARTNERS).filter_map(of_two))
    }

    /// Tells whether cells are much closer to their neighbours below than to those beside them.
    pub fn are_rows_closer(&self, columns: &[usize]) -> bool {
        let distance = |(a, at_a): (usize, usize), (b, at_b): (usize, usize)| {
            let a = self.facts(a);
            let b = self.facts(b);
            let apart = if a.is_numeric() {
                (a.numbers[at_a] - b.numbers[at_b]).abs()
            } else {
                f64::from(a.cells[at_a] != b.cells[at_b])
            };
            (a.cells[at_a] != GAP && b.cells[at_b] != GAP && !apart.is_nan()).then_some(apart)
        };
        let cells = || {
            columns
                .windows(2)
                .take(PARTNERS)
                .flat_map(|pair| (1..self.rows.len()).map(move |position| (pair, position)))
        };
        let down = mean(
            cells().filter_map(|(pair, position)| distance((pair[0], position - 1), (pair[0], position))),
        );
        let across =
            mean(cells().filter_map(|(pair, position)| distance((pair[0], position), (pair[1], position))));
        down.zip(across).is_some_and(|(down, across)| 2.0 * down < across)
    }

    /// Returns how well the rows with one id in `key` agree in a column.
    pub fn agreement_within(&self, column: usize, key: &[usize]) -> Option<f64> {
        let sample = self.by_id(key);
        let facts = sample.facts(column);
        let mut pairs = Pairs::default();
        for group in sample.groups(key) {
            let group = &group[..group.len().min(2 * PARTNERS)];
            for (&a, &b) in
                group.iter().flat_map(|a| group.iter().filter(move |b| *b != a).map(move |b| (a, b)))
            {
                pairs.add((facts, a), (facts, b));
            }
        }
        pairs.association()
    }

    /// Tells whether a column gives much the same values as some other, as a rater does and an id does not.
    pub fn tracks(&self, column: usize, others: &[usize]) -> bool {
        const CLOSE: f64 = 0.4;
        self.partners(column, others).any(|other| {
            let pairs = Pairs::of(self.facts(column), other);
            pairs.equal() >= CLOSE || pairs.correlations().1 >= CLOSE
        })
    }

    /// Tells whether most of a column's cells hold a value of another column.
    pub fn shares_values(&self, column: usize, others: &[usize]) -> bool {
        let is_shared = |value| self.partners(column, others).any(|other| other.values.contains_key(&value));
        self.facts(column).share(is_shared) >= 0.5
    }

    /// Tells whether a column's values predict another's, as one rater's words predict another's codes.
    pub fn predicts(&self, column: usize, other: usize) -> bool {
        const SOME: f64 = 0.15;
        let is_short = self.facts(column).filled < TELLING_ROWS;
        is_short || self.agreement_within(other, &[column]).is_none_or(|agreement| agreement > SOME)
    }
}
