//! The bootstrap of a mean, against R's `boot.ci` and against theory.
#![allow(clippy::unwrap_used, reason = "a test may panic")]

use coincide_bootstrap::{Bootstrap, Confidence, Replicates, Sides, Statistic, Undefined, acceleration};
use coincide_inference::{Bounds, PairBatch, PairSample, Sampling, weighted_mean};

struct Mean {
    values: Vec<f64>,
    frequencies: Vec<u64>,
    clusters: Option<Vec<u32>>,
}

impl Mean {
    fn new(values: Vec<f64>, frequencies: Vec<u64>) -> Self {
        Self { values, frequencies, clusters: None }
    }
}

impl Statistic for Mean {
    fn frequencies(&self) -> &[u64] {
        &self.frequencies
    }

    fn evaluate(&self, frequencies: &[u64]) -> Result<f64, Undefined> {
        let mean = weighted_mean(frequencies, |pattern| self.values[pattern]);
        if mean.is_nan() { Err(Undefined::TooFewUnits) } else { Ok(mean) }
    }

    fn sampling(&self) -> Sampling {
        Sampling::new(
            self.values.len(),
            Some(self.frequencies.clone().into()),
            self.clusters.clone().map(Into::into),
        )
    }
}

fn fixture(name: &str) -> impl Iterator<Item = Vec<f64>> {
    let lines = include_str!("boot_ci.txt").lines().filter_map(move |line| line.strip_prefix(name));
    lines.map(|line| line.split_whitespace().map(|number| number.parse().unwrap()).collect())
}

/// Common patterns, several blocks of rare ones, and some that never occur.
fn mixed() -> Mean {
    let frequencies = (0..6000).map(|i| if i % 1000 == 0 { 900 } else { i % 4 }).collect();
    Mean::new((0..6000).map(f64::from).collect(), frequencies)
}

#[test]
fn given_the_same_replicates_the_limits_are_those_of_boot_ci() {
    let line = |name| fixture(name).next().unwrap();
    let defined = |name| line(name).into_iter().map(Some).collect();
    let mean = Mean::new(line("data"), vec![1; 15]);
    let replicates = Replicates::new(mean.estimate().unwrap(), defined("replicates"), Bounds::NONE)
        .with_errors(mean.standard_error().unwrap(), defined("errors"));
    assert_eq!(fixture("limits").count(), 4);
    for expected in fixture("limits") {
        let level = Confidence::new(expected[0], Sides::TwoSided).unwrap();
        let bca = replicates.bca(level, acceleration(&mean).unwrap());
        let found = [
            replicates.normal(level),
            replicates.basic(level),
            replicates.percentile(level),
            bca,
            replicates.studentized(level),
        ];
        for (found, expected) in found.map(Result::unwrap).iter().zip(expected[1..].chunks(2)) {
            assert!(
                (found.lower - expected[0]).abs() + (found.upper - expected[1]).abs() < 1e-9,
                "{found:?} {expected:?}"
            );
        }
    }
}

#[test]
fn a_one_sided_limit_is_one_end_of_the_wider_tailed_interval() {
    let replicates = Bootstrap::default().resample(&mixed()).unwrap();
    let basic = |level, sides| replicates.basic(Confidence::new(level, sides).unwrap()).unwrap();
    let both = basic(0.9, Sides::TwoSided);
    let lower = basic(0.95, Sides::Lower);
    let upper = basic(0.95, Sides::Upper);
    assert!((lower.lower - both.lower).abs() + (upper.upper - both.upper).abs() < 1e-9);
    assert_eq!((upper.lower, lower.upper), (f64::NEG_INFINITY, f64::INFINITY));
}

#[test]
fn replicates_have_the_mean_and_spread_of_a_multinomial() {
    let mean = mixed();
    let estimate = mean.estimate().unwrap();
    let error = mean.standard_error().unwrap();
    let replicates = Bootstrap::new(4000, 3).unwrap().resample(&mean).unwrap();
    let moment = |power| {
        replicates.sorted().iter().map(|v| ((v - estimate) / error).powi(power)).sum::<f64>() / 4000.0
    };
    assert!(moment(1).abs() < 0.06 && (moment(2) - 1.0).abs() < 0.08, "{} {}", moment(1), moment(2));
}

#[test]
fn clusters_of_copies_are_drawn_as_the_units_that_they_copy() {
    let values = fixture("data").next().unwrap();
    let plain = Mean::new(values.clone(), vec![1; values.len()]);
    let copies = Mean {
        clusters: Some((0..30).map(|unit| unit % 15).collect()),
        ..Mean::new(values.repeat(2), vec![1; 30])
    };
    let lower_limits = |mean: &Mean| {
        let replicates = Bootstrap::default().resample_with_errors(mean).unwrap();
        let bca = replicates.bca(Confidence::default(), acceleration(mean).unwrap());
        [replicates.percentile(Confidence::default()), bca].map(|interval| interval.unwrap().lower)
    };
    for (got, wanted) in lower_limits(&copies).into_iter().zip(lower_limits(&plain)) {
        assert!((got - wanted).abs() < 1e-9, "{got} against {wanted}");
    }
}

#[test]
fn a_seed_gives_the_same_bits_on_any_number_of_threads() {
    let run = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Bootstrap::new(50, seed).unwrap().resample(&mixed()).unwrap())
    };
    assert_eq!(run(1, 1), run(7, 1));
    assert_ne!(run(1, 1), run(1, 2));
    // Pinned, because a new version of the random crates could change every user's limits.
    assert_eq!(run(2, 1).values()[..2], [Some(2820.5250694444444), Some(2794.427152777778)]);
}

#[test]
fn undefined_replicates_are_counted_and_equal_ones_give_a_reason() {
    let replicates = Replicates::new(1.0, vec![Some(1.0), None, Some(1.0)], Bounds::CORRELATION);
    assert_eq!((replicates.undefined(), replicates.share_below(1.5)), (1, Some(1.0)));
    assert_eq!(replicates.percentile(Confidence::default()), Err(Undefined::NoSamplingVariation));
    assert_eq!(Bootstrap::default().resample(&Mean::new(vec![1.0], vec![1])), Err(Undefined::TooFewUnits));
    assert!(Bootstrap::new(0, 1).is_err() && Bootstrap::new(usize::MAX, 1).is_err());
}

#[test]
fn drawn_pairs_give_a_binomial_loss_that_stops_at_minus_one() {
    let resample = |batches| {
        let pairs = PairSample { losses: vec![0.0, 2.0], frequencies: vec![30, 10], batches };
        Bootstrap::new(4000, 5).unwrap().resample_pairs(0.5, &pairs).unwrap()
    };
    // Each pair's loss has mean 1/2 and variance 3/4.
    let replicates =
        resample(vec![PairBatch { pairs: 30, weight: 0.02 }, PairBatch { pairs: 10, weight: 0.04 }]);
    let moment =
        |power| replicates.sorted().iter().map(|value| (value - 0.5).powi(power)).sum::<f64>() / 4000.0;
    let variance = 0.75 * (30.0 * 0.02 * 0.02 + 10.0 * 0.04 * 0.04);
    assert!(moment(1).abs() < 0.01 && (moment(2) / variance - 1.0).abs() < 0.08);
    assert_eq!(replicates.estimate(), 0.5);
    assert_eq!(resample(vec![PairBatch { pairs: 40, weight: 1.0 }]).sorted()[2000], -1.0);
}

#[test]
fn replicates_without_a_standard_error_are_counted() {
    let values = vec![Some(1.0), None, Some(2.0), Some(3.0), Some(4.0)];
    let errors = vec![Some(0.0), Some(1.0), None, Some(1.0), Some(2.0)];
    assert_eq!(Replicates::new(2.0, values, Bounds::NONE).with_errors(1.0, errors).unstudentized(), 3);
}

#[test]
fn a_bootstrap_keeps_its_seed() {
    assert_eq!(Bootstrap::new(10, 7).unwrap().seed(), 7);
}
