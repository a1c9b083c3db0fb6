//! Every shortcut against the double sum, and every distance against its formula.
#![allow(clippy::unwrap_used, reason = "a test may panic")]

use std::collections::BTreeSet;
use std::f64::consts::PI;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use coincide_metrics::{Custom, Metric, MetricError, Stop, Values};
use ndarray::array;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn metrics() -> [Metric; 7] {
    let bipolar = Metric::Bipolar { poles: None };
    let circular = Metric::Circular { period: None };
    [Metric::Nominal, Metric::Ordinal, Metric::Interval, Metric::Ratio, Metric::Absolute, bipolar, circular]
}

#[track_caller]
fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() <= 1e-11 * expected.abs(), "{what}: {found} is not {expected}");
}

fn check_shortcuts(metric: &Metric, numbers: &[f64], weights: &[f64]) {
    check_sums(metric, Values::numbers(numbers), weights);
}

fn check_sums(metric: &Metric, values: Values<'_>, weights: &[f64]) {
    let distances = metric.fit(values, weights).unwrap();
    let used = || (0..weights.len()).filter(|&a| weights[a] > 0.0);
    let rows = distances.row_sums(weights);
    let nearest = distances.nearest(weights);
    let mut total = 0.0;
    let mut squares = 0.0;
    for a in used() {
        let row: f64 = used().map(|b| weights[b] * distances.between(a, b)).sum();
        assert_close(rows[a], row, metric.name());
        let closest = used().map(|b| distances.between(a, b)).filter(|&d| d > 0.0).reduce(f64::min);
        assert_close(nearest[a], closest.unwrap_or(0.0), metric.name());
        total += weights[a] * row;
        squares += used().map(|b| weights[a] * weights[b] * distances.between(a, b).powi(2)).sum::<f64>();
    }
    assert_close(distances.total(weights), total, metric.name());
    assert_close(distances.cross_squares(weights, weights), squares, metric.name());
}

/// 600 distinct numbers spread evenly but irregularly over (0, 1), put through `shape`.
fn spread(shape: impl Fn(f64) -> f64) -> Vec<f64> {
    (1..=600).map(|i| shape((f64::from(i) * 0.618_033_988_749_895).fract())).collect()
}

#[test]
fn the_quadrature_matches_the_double_sum_at_every_scale() {
    let mut with_zero = spread(|u| 7.0 * u);
    with_zero[5] = 0.0;
    let scales = [
        with_zero,
        spread(|u| 1e6 + u),
        spread(|u| 1e15 + (u * 1e5).round()),
        spread(|u| 10f64.powf(20.0 * u)),
        spread(|u| 10f64.powf(400.0 * u - 200.0)),
        spread(|u| 1e200 * u),
        spread(|u| 1e-200 * u),
    ];
    let weights: Vec<f64> = (0..600).map(|i| f64::from(i % 7)).collect();
    for numbers in &scales {
        check_shortcuts(&Metric::Ratio, numbers, &weights);
    }
    for numbers in [&scales[0], &scales[1], &scales[5], &scales[6]] {
        check_shortcuts(&Metric::Bipolar { poles: None }, numbers, &weights);
    }
    check_shortcuts(&Metric::Circular { period: Some(1e9) }, &scales[1], &weights);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn shortcuts_match_the_double_sum(tally in prop::collection::btree_map(0..60u8, 0..5u8, 1..30)) {
        let numbers: Vec<f64> = tally.keys().map(|&number| number.into()).collect();
        let weights: Vec<f64> = tally.values().map(|&count| count.into()).collect();
        for metric in metrics() {
            check_shortcuts(&metric, &numbers, &weights);
        }
    }
}

#[test]
fn distances_follow_their_formulas() {
    let numbers = [1.0, 2.0, 5.0, 7.0];
    let marginals = [2.0, 3.0, 4.0, 1.0];
    let expected = [1.0, 3.5 * 3.5, 9.0, 9.0 / 49.0, 3.0, 9.0 / (5.0 * 7.0), (PI * 3.0 / 7.0).sin().powi(2)];
    for (metric, expected) in metrics().iter().zip(expected) {
        let distances = metric.fit(Values::numbers(&numbers), &marginals).unwrap();
        assert_close(distances.raw(distances.between(1, 2)).unwrap(), expected, metric.name());
    }
    let between = |metric: Metric| metric.fit(Values::numbers(&numbers), &marginals).map(|d| d.between(0, 3));
    assert_close(
        between(Metric::Bipolar { poles: Some((0.0, 10.0)) }).unwrap(),
        36.0 / (8.0 * 12.0),
        "poles",
    );
    assert_eq!(between(Metric::Circular { period: Some(6.0) }), Ok(0.0));
    assert!(matches!(between(Metric::Bipolar { poles: Some((2.0, 9.0)) }), Err(MetricError::Poles { .. })));
    assert_eq!(between(Metric::Circular { period: Some(0.0) }), Err(MetricError::Period(0.0)));
}

#[test]
fn sets_are_graded_by_their_overlap() {
    let sets = [vec![], vec![1], vec![1, 200], vec![200, 300]];
    let fit = |metric: Metric| metric.fit(Values { sets: &sets, ..Values::default() }, &[1.0; 4]).unwrap();
    let jaccard = fit(Metric::Jaccard);
    let masi = fit(Metric::Masi);
    for (a, b, by_jaccard, by_masi) in [
        (0, 0, 0.0, 0.0),
        (0, 1, 1.0, 1.0),
        (1, 2, 0.5, 2.0 / 3.0),
        (2, 3, 2.0 / 3.0, 8.0 / 9.0),
        (1, 3, 1.0, 1.0),
    ] {
        assert_close(jaccard.between(a, b), by_jaccard, "jaccard");
        assert_close(masi.between(a, b), by_masi, "masi");
    }
}

#[test]
fn custom_distances_must_form_a_metric() {
    let matrix = |distances| Custom::matrix(vec!["1.0".into(), "2".into()], distances);
    assert!(matches!(matrix(array![[0.0, 1.0], [2.0, 0.0]]), Err(MetricError::Asymmetric { .. })));
    assert!(matches!(matrix(array![[1.0, 0.5], [0.5, 1.0]]), Err(MetricError::Diagonal { .. })));
    assert!(matches!(matrix(array![[0.0, -1.0], [-1.0, 0.0]]), Err(MetricError::NotADistance { .. })));
    assert!(matches!(matrix(array![[0.0, 1.0]]), Err(MetricError::NotSquare(2))));
    let fit = |custom, numbers: &[f64]| Metric::Custom(custom).fit(Values::numbers(numbers), &[1.0; 2]);
    let valid = matrix(array![[0.0, 3.0], [3.0, 0.0]]).unwrap();
    assert_eq!(fit(valid.clone(), &[1.0, 2.0]).unwrap().between(0, 1), 3.0);
    assert_eq!(fit(valid, &[1.0, 4.0]).unwrap_err(), MetricError::MissingLabel("4".into()));
    assert!(matches!(
        fit(Custom::of_numbers(|a, b| a - b), &[1.0, 2.0]),
        Err(MetricError::NotADistance { .. })
    ));
}

/// Distinct sets, each of which `label` fills from numbers that are spread evenly over (0, 1).
fn sets_of(count: usize, size: impl Fn(usize) -> usize, label: impl Fn(f64) -> f64) -> Vec<Vec<u32>> {
    let mut state = 1u64;
    let mut uniform = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1u64 << 53) as f64
    };
    let mut set = |index| (0..size(index)).map(|_| label(uniform()) as u32).collect::<BTreeSet<u32>>();
    let distinct: BTreeSet<Vec<u32>> = (0..count).map(|index| Vec::from_iter(set(index))).collect();
    Vec::from_iter(distinct)
}

#[test]
fn sums_over_shared_subsets_match_the_double_sum() {
    let mut with_common_core = sets_of(700, |index| index % 4, |u| 12.0 + 40.0 * u);
    for set in &mut with_common_core {
        set.splice(..0, 0..12);
    }
    let scales = [
        sets_of(1000, |index| index % 8, |u| 200.0 * u),
        sets_of(1500, |index| index % 7, |u| 14.0 * u),
        sets_of(900, |index| if index % 50 == 0 { 90 } else { 3 }, |u| 300.0 * u.powi(4)),
        sets_of(400, |_| 30, |u| 40.0 * u),
        sets_of(500, |_| 25, |u| 5000.0 * u),
        with_common_core,
    ];
    for sets in &scales {
        let weights: Vec<f64> = (0..sets.len()).map(|index| (index % 5) as f64).collect();
        for metric in [Metric::Jaccard, Metric::Masi] {
            check_sums(&metric, Values { sets, ..Values::default() }, &weights);
        }
    }
}

#[test]
fn a_long_sum_ends_when_it_is_asked_to_stop() {
    let numbers: Vec<f64> = (0..2100).map(f64::from).collect();
    let weights = vec![1.0; numbers.len()];
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let metric = Metric::Custom(Custom::of_numbers(move |a, b| {
        counter.fetch_add(1, Ordering::Relaxed);
        (a - b).abs()
    }));
    let distances = metric.fit(Values::numbers(&numbers), &weights).unwrap().stopping(Stop::when(|| true));
    let before = calls.load(Ordering::Relaxed);
    distances.total(&weights);
    distances.row_sums(&weights);
    distances.nearest(&weights);
    assert_eq!(calls.load(Ordering::Relaxed), before);
}
