//! The alternative annotator test of Calderon, Reichart and Dror (2025), arXiv:2501.10970.
//!
//! Each rater is left out in turn. On each unit, the rater and the candidate are scored against the
//! remaining raters, and a tie is a win for both. A one-sided t test asks whether the rater's share
//! of wins exceeds the candidate's by less than ε.

use coincide_inference::tails::t_upper;

use crate::{Alpha, Metric, Statistic};

/// The fewest units for which the t test of one rater holds.
pub(super) const UNITS: u64 = 30;
/// The fewest raters that the authors recommend.
pub(super) const RATERS: u64 = 3;
const FALSE_DISCOVERY_RATE: f64 = 0.05;

pub(super) struct Outcome {
    pub winning_rate: Option<f64>,
    pub advantage: Option<f64>,
    pub tested: u64,
}

/// The units that one rater won outright, tied and lost.
#[derive(Debug, Clone, Copy, Default)]
struct Record([f64; 3]);

impl Record {
    fn units(self) -> f64 {
        self.0.iter().sum()
    }

    fn p_value(self, epsilon: f64) -> f64 {
        let ([won, _, lost], n) = (self.0, self.units());
        let mean = (won - lost) / n;
        match ((won + lost - n * mean * mean) / (n * (n - 1.0))).sqrt() {
            error if error > 0.0 => t_upper((epsilon - mean) / error, n - 1.0),
            _ => f64::from(mean >= epsilon),
        }
    }
}

pub(super) fn test(panel: &Alpha, answers: &[Option<u32>], epsilon: f64) -> Outcome {
    let records = records(panel, answers);
    let tested: Vec<Record> =
        records.iter().copied().filter(|record| record.units() >= UNITS as f64).collect();
    let scored = if tested.is_empty() {
        records.into_iter().filter(|record| record.units() > 0.0).collect()
    } else {
        tested.clone()
    };
    let advantages = scored.iter().map(|record| 1.0 - record.0[0] / record.units());
    let rejected = benjamini_yekutieli(tested.iter().map(|record| record.p_value(epsilon)).collect());
    Outcome {
        winning_rate: (!tested.is_empty()).then(|| rejected as f64 / tested.len() as f64),
        advantage: (!scored.is_empty()).then(|| advantages.sum::<f64>() / scored.len() as f64),
        tested: tested.len() as u64,
    }
}

fn records(panel: &Alpha, answers: &[Option<u32>]) -> Vec<Record> {
    let (ratings, patterns) = (panel.tallies().ratings(), panel.tallies().patterns());
    let numbers = ratings.scale().numbers();
    let span = coincide_metrics::Span::of(numbers.iter().copied());
    // The paper scores labels by accuracy and numbers by root mean squared error. Sums of these
    // losses put two answers in the same order.
    let loss = |a: usize, b: usize| match panel.metric() {
        Metric::Ordinal | Metric::Interval | Metric::Ratio => {
            (span.position(numbers[a]) - span.position(numbers[b])).powi(2)
        }
        _ => panel.distance(a, b),
    };
    let mut records = vec![Record::default(); ratings.rater_count()];
    for (index, (unit, answer)) in ratings.units().zip(answers).enumerate() {
        let Some(answer) = answer.filter(|_| unit.values.len() > 1).map(|answer| answer as usize) else {
            continue;
        };
        let tally = patterns.tally(panel.pattern_of(index));
        let total =
            |value: usize| tally.clone().map(|(other, count)| count * loss(value, other)).sum::<f64>();
        let of_candidate = total(answer);
        for (&rater, &value) in unit.raters.iter().zip(unit.values) {
            let (own, candidate) = (total(value as usize), of_candidate - loss(answer, value as usize));
            let outcome = if (own - candidate).abs() <= 1e-9 * of_candidate {
                1
            } else {
                2 * usize::from(own > candidate)
            };
            records[rater as usize].0[outcome] += ratings.frequency(index) as f64;
        }
    }
    records
}

/// Counts the hypotheses that Benjamini and Yekutieli's (2001) procedure rejects.
fn benjamini_yekutieli(mut p_values: Vec<f64>) -> usize {
    p_values.sort_by(f64::total_cmp);
    let m = p_values.len();
    let step = FALSE_DISCOVERY_RATE / (m as f64 * (1..=m).map(|rank| 1.0 / rank as f64).sum::<f64>());
    (1..=m).rfind(|&rank| p_values[rank - 1] <= rank as f64 * step).unwrap_or(0)
}
