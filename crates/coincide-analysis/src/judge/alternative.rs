//! The alternative annotator test of Calderon, Reichart and Dror (2025), arXiv:2501.10970.
//!
//! Each rater is left out in turn. On each unit, the rater and the candidate are scored against the
//! remaining raters, and a tie is a win for both. A one-sided t test asks whether the rater's share
//! of wins exceeds the candidate's by less than ε. As published, it takes the units to be independent;
//! with clusters, they count here as fewer by the design effect.

use coincide_alpha::{Alpha, Metric, Statistic};
use coincide_inference::tails::t_upper;
use coincide_inference::{EffectiveSample, Sampling};
use coincide_metrics::Span;

/// The fewest units for which the t test of one rater holds.
pub const FEWEST_UNITS: u64 = 30;
/// The fewest raters that the authors recommend.
pub const FEWEST_RATERS: u64 = 3;
/// The rate at which false discoveries are controlled over the raters.
pub const FALSE_DISCOVERY_RATE: f64 = 0.05;
/// A candidate passes who can replace this share of the raters.
pub const PASSING_RATE: f64 = 0.5;
/// Two losses within this share of each other differ by rounding, and are a tie.
const ROUNDING: f64 = 1e-9;

#[derive(Default)]
pub(super) struct Outcome {
    pub winning_rate: Option<f64>,
    pub advantage: Option<f64>,
    pub tested: u64,
}

/// The units on which one rater did better than the candidate, as well, and worse.
#[derive(Debug, Clone, Default)]
struct Record {
    won: f64,
    tied: f64,
    lost: f64,
    /// Each unit with its d, if there are clusters.
    terms: Vec<(usize, f64)>,
}

impl Record {
    fn units(&self) -> f64 {
        self.won + self.tied + self.lost
    }

    /// Returns the share of the units that the candidate won or tied.
    fn candidates_share(&self) -> f64 {
        1.0 - self.won / self.units()
    }

    /// Tests the mean of d, which is 1 for a unit won, 0 for a tie and -1 for one lost, against ε.
    fn p_value(&self, epsilon: f64, sampling: &Sampling) -> f64 {
        let n = self.units();
        let mean = (self.won - self.lost) / n;
        let centred_squares = self.won + self.lost - n * mean * mean;
        let sample = if sampling.is_clustered() {
            sampling.effective_sample(&self.terms)
        } else {
            EffectiveSample { units: n, df: n - 1.0 }
        };
        let standard_error = (centred_squares / (sample.units * (n - 1.0))).sqrt();
        if sample.df < 1.0 {
            1.0
        } else if standard_error > 0.0 {
            t_upper((epsilon - mean) / standard_error, sample.df)
        } else {
            f64::from(mean >= epsilon)
        }
    }
}

pub(super) fn test(panel: &Alpha, answers: &[Option<u32>], epsilon: f64) -> Outcome {
    let sampling = panel.sampling();
    let mut scored = records(panel, answers, sampling.is_clustered());
    scored.retain(|record| record.units() > 0.0);
    let tested: Vec<Record> =
        scored.iter().filter(|record| record.units() >= FEWEST_UNITS as f64).cloned().collect();
    let mean_share = |records: &[Record]| {
        let sum: f64 = records.iter().map(|record| record.candidates_share()).sum();
        (!records.is_empty()).then(|| sum / records.len() as f64)
    };
    let replaceable =
        benjamini_yekutieli(tested.iter().map(|record| record.p_value(epsilon, &sampling)).collect());
    Outcome {
        winning_rate: (!tested.is_empty()).then(|| replaceable as f64 / tested.len() as f64),
        advantage: mean_share(&tested).or_else(|| mean_share(&scored)),
        tested: tested.len() as u64,
    }
}

fn records(panel: &Alpha, answers: &[Option<u32>], keeps_terms: bool) -> Vec<Record> {
    let ratings = panel.tallies().ratings();
    let numbers = ratings.scale().numbers();
    let span = Span::of(numbers.iter().copied());
    // The paper scores labels by accuracy and numbers by root mean squared error. Sums of these
    // losses put two answers in the same order.
    let loss = |a: usize, b: usize| match panel.metric() {
        Metric::Ordinal | Metric::Interval | Metric::Ratio => {
            (span.position(numbers[a]) - span.position(numbers[b])).powi(2)
        }
        _ => panel.distance(a, b),
    };
    let mut records = vec![Record::default(); ratings.rater_count()];
    for (index, (unit, &answer)) in ratings.units().zip(answers).enumerate() {
        let Some(answer) = answer else { continue };
        if unit.values.len() < 2 {
            continue;
        }
        let frequency = ratings.frequency(index) as f64;
        let tally = panel.tallies().patterns().tally(panel.pattern_of(index));
        let against_panel =
            |value: u32| tally.clone().map(|(other, count)| count * loss(value as usize, other)).sum::<f64>();
        let candidate_against_panel = against_panel(answer);
        for (&rater, &value) in unit.raters.iter().zip(unit.values) {
            // Against the remaining raters. The rater's loss against their own rating is zero.
            let of_rater = against_panel(value);
            let of_candidate = candidate_against_panel - loss(answer as usize, value as usize);
            let record = &mut records[rater as usize];
            let (count, d) = if (of_rater - of_candidate).abs() <= ROUNDING * candidate_against_panel {
                (&mut record.tied, 0.0)
            } else if of_rater < of_candidate {
                (&mut record.won, 1.0)
            } else {
                (&mut record.lost, -1.0)
            };
            *count += frequency;
            if keeps_terms {
                record.terms.push((index, d));
            }
        }
    }
    records
}

/// Counts the hypotheses that Benjamini and Yekutieli's (2001) procedure rejects: the largest i for which
/// the i-th smallest of m p-values is at most `i q / (m Σ 1/j)`.
fn benjamini_yekutieli(mut p_values: Vec<f64>) -> usize {
    p_values.sort_by(f64::total_cmp);
    let m = p_values.len();
    let harmonic_sum: f64 = (1..=m).map(|j| 1.0 / j as f64).sum();
    let step = FALSE_DISCOVERY_RATE / (m as f64 * harmonic_sum);
    (1..=m).rfind(|&i| p_values[i - 1] <= i as f64 * step).unwrap_or(0)
}
