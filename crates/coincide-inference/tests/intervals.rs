//! The intervals and differences, on a mean, for which each has a closed form.
#![allow(clippy::unwrap_used, reason = "a test may panic")]

use coincide_inference::intervals::{fisher_z, jackknife, wald, wilson};
use coincide_inference::tails::{t_critical, t_upper};
use coincide_inference::*;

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

#[track_caller]
fn close(got: Interval, lower: f64, upper: f64) {
    assert!(
        (got.lower - lower).abs() + (got.upper - upper).abs() < 1e-6,
        "got {got:?}, wanted {lower} to {upper}"
    );
}

/// The numbers 1, 1, 2, 4 and 7: their mean is 3, and its squared standard error 1.3.
fn sample() -> Mean {
    Mean::new(vec![1.0, 2.0, 4.0, 7.0, 50.0], vec![2, 1, 1, 1, 0])
}

#[test]
fn wald_and_the_jackknife_are_the_normal_and_students_intervals() {
    let usual = Confidence::default();
    let error = 1.3f64.sqrt();
    close(wald(&sample(), usual).unwrap(), 3.0 - 1.959964 * error, 3.0 + 1.959964 * error);
    close(jackknife(&sample(), usual).unwrap(), 3.0 - 2.776445 * error, 3.0 + 2.776445 * error);
    let upper = wald(&sample(), Confidence::new(0.975, Sides::Upper).unwrap()).unwrap();
    assert_eq!((upper.lower, (upper.upper * 1e4).round()), (f64::NEG_INFINITY, 52347.0));
    assert_eq!(wald(&Mean::new(vec![2.0], vec![5]), usual), Err(Undefined::NoSamplingVariation));
    assert_eq!(wald(&Mean::new(vec![2.0], vec![1]), usual), Err(Undefined::TooFewUnits));
}

#[test]
fn fishers_z_is_atanh_for_a_correlation_and_a_logarithm_with_one_bound() {
    let usual = Confidence::default();
    let step = 0.3 / (1.0 - 0.6 * 0.6);
    close(
        fisher_z(0.6, 0.3, Bounds::CORRELATION, usual).unwrap(),
        (0.6f64.atanh() - step).tanh(),
        (0.6f64.atanh() + step).tanh(),
    );
    let below_two = Bounds { highest: 2.0, ..Bounds::NONE };
    let above_one = Bounds { lowest: 1.0, ..Bounds::NONE };
    close(fisher_z(-1.0, 1.5, below_two, usual).unwrap(), 2.0 - 3.0 * 0.5f64.exp(), 2.0 - 3.0 / 0.5f64.exp());
    close(fisher_z(4.0, 1.5, above_one, usual).unwrap(), 1.0 + 3.0 / 0.5f64.exp(), 1.0 + 3.0 * 0.5f64.exp());
    for end in [1.0, -1.0] {
        assert_eq!(fisher_z(end, 0.1, Bounds::CORRELATION, usual), Err(Undefined::AtBound));
    }
    close(wilson(0.8, 10.0, usual), 0.4901625, 0.9433178);
}

#[test]
fn levels_and_bounds_are_checked() {
    let invalid =
        [(0.0, Sides::TwoSided), (1.0, Sides::TwoSided), (0.5, Sides::Lower), (f64::NAN, Sides::TwoSided)];
    assert!(invalid.into_iter().all(|(level, sides)| Confidence::new(level, sides).is_err()));
    let half = Confidence::new(0.5, Sides::TwoSided).unwrap();
    assert_eq!(
        (half.level(), half.tail(), Confidence::new(0.75, Sides::Lower).unwrap().sides()),
        (0.5, 0.25, Sides::Lower)
    );
    assert_eq!(Bounds::CORRELATION.admitting(-1.0), Bounds::CORRELATION);
    assert_eq!(Bounds::CORRELATION.admitting(-1.1).lowest, f64::NEG_INFINITY);
    let clipped = half.interval(-3.0, 3.0, Bounds::CORRELATION);
    assert!(
        clipped.contains(-1.0) && clipped.contains(1.0) && !clipped.contains(1.1) && !clipped.contains(-1.1)
    );
    assert_eq!(Undefined::NoVariation.code(), "no-variation");
}

#[test]
fn clusters_of_equal_size_give_the_error_of_their_means() {
    let usual = Confidence::default();
    // Many clusters are deleted by adding up their units' shifts, which is right to first order.
    for (count, tolerance) in [(5, 1e-9), (400, 2e-3)] {
        let values: Vec<f64> = (0..2 * count).map(|unit| f64::from(unit * unit % 17)).collect();
        let means = Mean::new(
            values.chunks(2).map(|pair| f64::midpoint(pair[0], pair[1])).collect(),
            vec![1; count as usize],
        );
        let clusters = Some((0..2 * count).map(|unit| unit / 2 * 7).collect());
        let clustered = Mean { frequencies: vec![3; values.len()], values, clusters };
        assert!(
            (wald(&clustered, usual).unwrap().lower - wald(&means, usual).unwrap().lower).abs() < tolerance
        );
        assert!(
            (jackknife(&clustered, usual).unwrap().lower - jackknife(&means, usual).unwrap().lower).abs()
                < tolerance
        );
    }
}

#[test]
fn clusters_must_be_several_and_of_the_statistics_own_units() {
    let mean = sample();
    let in_one = mean.sampling().in_clusters(|_| 7);
    assert_eq!(in_one.apply(&mean).unwrap_err(), Undefined::TooFewClusters);
    for other in [Mean::new(vec![1.0; 9], vec![1; 9]), Mean::new(vec![1.0; 5], vec![1; 5])] {
        let foreign = other.sampling().in_clusters(|unit| unit as u32);
        assert_eq!(foreign.apply(&mean).unwrap_err(), Undefined::MethodNotApplicable);
    }
}

#[test]
fn the_effective_sample_of_copies_in_clusters_is_about_the_clusters() {
    let independent = Sampling::new(40, None, None);
    let terms: Vec<(usize, f64)> = (0..40).map(|unit| (unit, (unit / 4) as f64)).collect();
    assert_eq!(independent.effective_sample(&terms), EffectiveSample { units: 40.0, df: 39.0 });
    // The design effect is 4, times the ratio of the two variances' corrections for the mean.
    let copies = independent.in_clusters(|unit| unit as u32 / 4).effective_sample(&terms);
    assert!((copies.units - 40.0 / (4.0 * (10.0 / 9.0) / (40.0 / 39.0))).abs() < 1e-12 && copies.df == 9.0);
    // Clusters that are alike are no better than independent units.
    let alike = independent.in_clusters(|unit| unit as u32 % 4).effective_sample(&terms);
    assert_eq!(alike, EffectiveSample { units: 40.0, df: 3.0 });
}

#[test]
fn a_difference_of_independent_means_is_welchs() {
    let shifts = |mean: Mean| {
        jackknife::shifts(&mean).unwrap().into_iter().zip(mean.frequencies.into_iter().map(|f| f as f64))
    };
    let second = Mean::new(vec![0.0, 1.0, 2.0], vec![1, 1, 1]);
    let difference = Difference::new(2.0)
        .with_sample(shifts(sample()), 5.0)
        .with_sample(shifts(second), 3.0)
        .allowing_for_bias();
    let variance: f64 = 1.3 + 1.0 / 3.0;
    let error = variance.sqrt();
    let df = variance.powi(2) / (1.3f64.powi(2) / 4.0 + (1.0f64 / 3.0).powi(2) / 2.0);
    let half_width = error * t_critical(0.025, df);
    for (sides, t) in [(Sides::Lower, 2.0 / error), (Sides::Upper, -2.0 / error)] {
        assert!((difference.p_value(sides).unwrap() - t_upper(t, df)).abs() < 1e-7);
    }
    close(
        Difference::new(1.0).with_variance(4.0).interval(Confidence::default()).unwrap(),
        1.0 - 3.919928,
        1.0 + 3.919928,
    );
    close(difference.interval(Confidence::default()).unwrap(), 2.0 - half_width, 2.0 + half_width);
    assert!((difference.p_value(Sides::TwoSided).unwrap() - 2.0 * t_upper(2.0 / error, df)).abs() < 1e-7);
}

#[test]
fn a_difference_that_is_all_bias_is_no_evidence() {
    // Each deletion adds 0.01, so the jackknife puts the bias at 0.09; and the variance at 0.0009.
    let steady = Difference::new(0.1).with_sample([(0.01 + 0.01, 5.0), (0.0, 5.0)], 10.0);
    assert!((steady.standard_error().unwrap() - 0.03).abs() < 1e-12);
    let error = (0.0009f64 + 0.0081).sqrt();
    assert!(
        (steady.allowing_for_bias().p_value(Sides::TwoSided).unwrap() - 2.0 * t_upper(0.1 / error, 9.0))
            .abs()
            < 1e-9
    );
    assert_eq!(
        Difference::new(0.0).with_sample([(0.0, 9.0)], 9.0).p_value(Sides::TwoSided),
        Err(Undefined::NoSamplingVariation)
    );
}

#[test]
fn a_bias_without_variance_has_one_degree_of_freedom() {
    let difference = Difference::new(3.0).with_sample([(0.5, 4.0)], 4.0).allowing_for_bias();
    assert!((difference.p_value(Sides::Lower).unwrap() - t_upper(2.0, 1.0)).abs() < 1e-12);
}
