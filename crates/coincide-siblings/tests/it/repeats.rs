//! Variance components and limits of agreement, against their definitions.

use super::*;

#[derive(Debug, Clone, Copy)]
struct Score {
    unit: usize,
    rater: usize,
    occasion: usize,
    value: f64,
}

const SOURCES: [Source; 4] = [Source::Units, Source::Raters, Source::Interaction, Source::Residual];

/// Looks random, from -1 to 1.
fn noise(seed: usize) -> f64 {
    ((seed as f64 + 0.5) * 12.9898).sin().mul_add(43_758.545, 1e6).fract() * 2.0 - 1.0
}

/// `sizes` scales the effects of the units, the raters, their interaction and the residual.
fn balanced(units: usize, raters: usize, repeats: usize, sizes: [f64; 4]) -> Vec<Score> {
    let score = |index: usize| {
        let cell = index / repeats;
        let unit = cell / raters;
        let rater = cell % raters;
        let effects = [noise(unit), noise(1000 + rater), noise(2000 + cell), noise(9000 + index)];
        let value = 50.0 + sizes.iter().zip(effects).map(|(size, effect)| size * effect).sum::<f64>();
        Score { unit, rater, occasion: index % repeats, value }
    };
    (0..units * raters * repeats).map(score).collect()
}

fn ratings(scores: &[Score]) -> Ratings {
    Ratings::from_repeats(scores.iter().map(|score| (score.unit, score.rater, score.occasion, score.value)))
        .unwrap()
}

fn cells(scores: &[Score]) -> Cells {
    Cells::new(&ratings(scores)).unwrap()
}

fn components(scores: &[Score]) -> Components {
    Components::new(&cells(scores)).unwrap()
}

fn variances(scores: &[Score]) -> [f64; 4] {
    let fit = components(scores);
    SOURCES.map(|source| fit.variance(source, Limits::default()).map_or(0.0, |variance| variance.estimate))
}

fn classic_limits() -> Limits {
    Limits::Classic(Confidence::default())
}

/// Minus twice the restricted log-likelihood, from the whole covariance matrix.
fn deviance(scores: &[Score], [u, r, i, e]: [f64; 4]) -> f64 {
    let n = scores.len();
    let row = |a: &Score| {
        let covariance = |b: &Score| {
            let same_unit = f64::from(a.unit == b.unit);
            let same_rater = f64::from(a.rater == b.rater);
            u * same_unit
                + r * same_rater
                + same_unit * same_rater * (i + e * f64::from(a.occasion == b.occasion))
        };
        scores.iter().map(covariance).chain([1.0, a.value]).collect::<Vec<f64>>()
    };
    // Elimination leaves the determinant's factors on the diagonal, and the ones and the scores uncorrelated.
    let mut matrix: Vec<Vec<f64>> = scores.iter().map(row).collect();
    for pivot in 0..n {
        let (above, below) = matrix.split_at_mut(pivot + 1);
        for row in below {
            let factor = row[pivot] / above[pivot][pivot];
            for (cell, other) in row.iter_mut().zip(&above[pivot]) {
                *cell -= factor * other;
            }
        }
    }
    let product =
        |a: usize, b: usize| (0..n).map(|at| matrix[at][a] * matrix[at][b] / matrix[at][at]).sum::<f64>();
    let log_determinant: f64 = (0..n).map(|at| matrix[at][at].ln()).sum();
    log_determinant + product(n, n).ln() + product(n + 1, n + 1) - product(n, n + 1).powi(2) / product(n, n)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_components_minimise_the_whole_likelihood(
        raters in 2..5usize,
        sizes in prop::array::uniform4(prop::sample::select(vec![0.05, 1.0, 3.0, 10.0])),
        kept in prop::collection::vec(prop::bool::weighted(0.7), 8 * 4 * 3),
    ) {
        let all = balanced(8, raters, 3, sizes).into_iter().zip(kept);
        let scores: Vec<Score> = all.filter(|(score, kept)| *kept || score.unit < 2).map(|(score, _)| score).collect();
        let fitted = variances(&scores);
        let least = deviance(&scores, fitted);
        for source in 0..4 {
            for factor in [0.98, 1.02] {
                let mut moved = fitted;
                moved[source] = factor * (moved[source] + 1e-4 * fitted[3]);
                prop_assert!(deviance(&scores, moved) > least - 1e-6, "{fitted:?} against {moved:?}");
            }
        }
    }

    #[test]
    fn every_default_interval_holds_its_estimate(
        raters in 1..4usize,
        repeats in 2..4usize,
        sizes in prop::array::uniform4(prop::sample::select(vec![0.0, 0.3, 10.0])),
    ) {
        let scores = balanced(6, raters, repeats, sizes);
        let Ok(fit) = Components::new(&cells(&scores)) else {
            prop_assert!(scores.iter().all(|score| score.value == scores[0].value));
            return Ok(());
        };
        let usual = Limits::default();
        let mut all = SOURCES.map(|source| fit.variance(source, usual)).to_vec();
        all.extend([fit.reliability(MeanOf::ONE, usual), fit.error(MeanOf { raters: 1, repeats: 2 }, usual)]);
        all.extend([fit.intra_rater_reliability(usual), fit.intra_rater_error(usual)]);
        for measured in all.into_iter().flatten() {
            let Ok(Interval { lower, upper }) = measured.interval else { continue };
            prop_assert!(lower - 1e-9 <= measured.estimate && measured.estimate <= upper + 1e-9, "{measured:?}");
        }
    }
}

/// Returns the mean squares of the units, the raters, their interaction and the residual.
fn mean_squares(scores: &[Score], [n, k, m]: [f64; 3]) -> [f64; 4] {
    let mean_where =
        |keeps: &dyn Fn(&Score) -> bool| mean(scores.iter().filter(|own| keeps(own)).map(|own| own.value));
    let mut sums = [0.0; 4];
    for score in scores {
        let grand = mean_where(&|_| true);
        let unit = mean_where(&|own| own.unit == score.unit);
        let rater = mean_where(&|own| own.rater == score.rater);
        let cell = mean_where(&|own| own.unit == score.unit && own.rater == score.rater);
        let effects = [unit - grand, rater - grand, cell - unit - rater + grand, score.value - cell];
        for (sum, effect) in sums.iter_mut().zip(effects) {
            *sum += effect * effect;
        }
    }
    let df = [n - 1.0, k - 1.0, (n - 1.0) * (k - 1.0), n * k * (m - 1.0)];
    std::array::from_fn(|source| sums[source] / df[source])
}

#[test]
fn balanced_components_follow_from_the_mean_squares() {
    let scores = balanced(20, 3, 2, [10.0, 6.0, 3.0, 1.0]);
    let [units, raters, interaction, e] = mean_squares(&scores, [20.0, 3.0, 2.0]);
    let u = (units - interaction) / 6.0;
    let r = (raters - interaction) / 40.0;
    let i = (interaction - e) / 2.0;
    for (got, wanted) in variances(&scores).into_iter().zip([u, r, i, e]) {
        close(got, wanted, 1e-6 * wanted);
    }
    let fit = components(&scores);
    let usual = Limits::default();
    let mean = MeanOf { raters: 4, repeats: 3 };
    close(fit.reliability(mean, usual).unwrap().estimate, u / (u + (r + i) / 4.0 + e / 12.0), 1e-6);
    close(fit.intra_rater_reliability(usual).unwrap().estimate, (u + r + i) / (u + r + i + e), 1e-6);
    let change = fit.error(MeanOf::ONE, usual).unwrap().detectable_change();
    close(change.estimate, 1.959_964 * (2.0 * (r + i + e)).sqrt(), 1e-5);
}

#[test]
fn the_classic_limits_are_eliasziws_even_where_a_component_would_be_negative() {
    use coincide_inference::tails::f_critical;
    let mut scores = balanced(12, 3, 3, [10.0, 0.0, 3.0, 2.0]);
    let means =
        [0, 1, 2].map(|rater| mean(scores.iter().filter(|own| own.rater == rater).map(|own| own.value)));
    for score in &mut scores {
        score.value -= 0.9 * means[score.rater];
    }
    assert!(variances(&scores).iter().any(|&variance| variance < 1e-9));
    let (n, k, m) = (12.0, 3.0, 3.0);
    let [u, r, i, e] = mean_squares(&scores, [n, k, m]);
    let satterthwaite = |terms: [(f64, f64); 3]| {
        terms.iter().map(|(t, _)| t).sum::<f64>().powi(2)
            / terms.iter().map(|(t, df)| t * t / df).sum::<f64>()
    };
    let limits = |limit: &dyn Fn(f64) -> f64, df1, df2| Interval {
        lower: limit(f_critical(0.025, df1, df2)),
        upper: limit(f_critical(0.975, df1, df2)),
    };
    let fit = components(&scores);

    let inter =
        |f: f64| n * (u - f * i) / (n * u + f * (k * r + (n * k - n - k) * i + n * k * (m - 1.0) * e));
    let o = inter(1.0) / (1.0 - inter(1.0));
    let v = satterthwaite([
        (k * o * r / n, 2.0),
        ((1.0 + k * (n - 1.0) * o / n) * i, 22.0),
        (k * (m - 1.0) * o * e, 72.0),
    ]);
    alike(
        fit.reliability(MeanOf::ONE, classic_limits()).unwrap().interval.unwrap(),
        limits(&inter, 11.0, v),
        1e-8,
    );

    let terms = [(n * u, 11.0), (k * r, 2.0), ((n * k - n - k) * i, 22.0)];
    let a: f64 = terms.iter().map(|(t, _)| t).sum();
    let intra = |f: f64| (a - n * k * f * e) / (a + n * k * (m - 1.0) * f * e);
    let got = fit.intra_rater_reliability(classic_limits()).unwrap().interval.unwrap();
    alike(got, limits(&intra, satterthwaite(terms), 72.0), 1e-8);
}

#[test]
fn without_repeats_or_pairs_the_correlations_and_their_limits_are_the_usual_ones() {
    let scores = balanced(15, 3, 1, [30.0, 20.0, 0.0, 3.0]);
    let rows: Vec<Vec<f64>> =
        scores.chunks(3).map(|unit| unit.iter().map(|score| score.value).collect()).collect();
    let anova = Anova::new(&Ratings::from_rows(rows).unwrap()).unwrap();
    let retests: Vec<Score> =
        scores.iter().map(|score| Score { rater: 0, occasion: score.rater, ..*score }).collect();
    for (scores, form) in [(&scores, IccForm::ICC2), (&retests, IccForm::ICC1)] {
        let fit = components(scores);
        let icc = anova.icc(form);
        let ours = |limits| fit.reliability(MeanOf::ONE, limits).unwrap();
        close(ours(Limits::default()).estimate, icc.estimate().unwrap(), 1e-6);
        alike(
            ours(Limits::default()).interval.unwrap(),
            icc.interval(Confidence::default(), None).unwrap(),
            0.01,
        );
        alike(
            ours(classic_limits()).interval.unwrap(),
            icc.classic_interval(Confidence::default()).unwrap(),
            1e-8,
        );
    }
    assert_eq!(components(&scores).intra_rater_error(Limits::default()), Err(Undefined::NoRepeats));
    let two_raters = MeanOf { raters: 2, repeats: 1 };
    assert_eq!(components(&retests).error(two_raters, Limits::default()), Err(Undefined::NoPairableUnits));
}

#[test]
fn repeats_that_are_exact_or_nearly_so_leave_the_other_components_as_they_are() {
    let [u, r, _, i] = variances(&balanced(20, 3, 1, [10.0, 6.0, 3.0, 0.0]));
    for residual in [0.0, 1e-11, 1e-5] {
        for (got, wanted) in
            variances(&balanced(20, 3, 2, [10.0, 6.0, 3.0, residual])).into_iter().zip([u, r, i, 0.0])
        {
            close(got, wanted, 1e-4);
        }
    }
    let [u, r, ..] = variances(&balanced(20, 3, 1, [10.0, 6.0, 0.0, 0.0]));
    for (got, wanted) in
        variances(&balanced(20, 3, 2, [10.0, 6.0, 0.0, 1e-7])).into_iter().zip([u, r, 0.0, 0.0])
    {
        close(got, wanted, 1e-3 * wanted.max(1e-3));
    }
}

#[test]
fn errors_follow_the_scale_of_the_scores_and_not_their_origin_or_order() {
    let mut scores = balanced(12, 3, 2, [10.0, 6.0, 3.0, 1.0]);
    scores.retain(|score| (score.unit + 2 * score.rater + 3 * score.occasion) % 7 > 0);
    let error = |scores: &[Score]| components(scores).error(MeanOf::ONE, Limits::default()).unwrap();
    let plain = error(&scores);
    for (factor, origin) in [(1e200, 0.0), (1e-200, 0.0), (1.0, 1e8)] {
        let moved: Vec<Score> =
            scores.iter().rev().map(|own| Score { value: factor * own.value + origin, ..*own }).collect();
        close(error(&moved).estimate / factor, plain.estimate, 1e-5);
        alike(error(&moved).interval.unwrap().map(|limit| limit / factor), plain.interval.unwrap(), 1e-3);
    }
}

#[test]
fn limits_of_agreement_add_each_raters_repeats_to_the_variance_of_the_mean_differences() {
    // The first rater's means are 11, 20 and 32, with a variance of 10/3 within units. The second's are 10, 22, 28.
    let records = [
        [(0, 10), (0, 12), (1, 10), (1, 10)],
        [(0, 20), (1, 21), (1, 22), (1, 23)],
        [(0, 30), (0, 32), (0, 34), (1, 28)],
    ];
    let records =
        (0..3).flat_map(|unit| (0..4).map(move |at| (unit, records[unit][at].0, at, records[unit][at].1)));
    let cells = Cells::new(&Ratings::from_repeats(records).unwrap()).unwrap();
    let pair = BlandAltman::new(&cells, [0, 1]).unwrap();
    let weight = 1.0 - (1.0 / 2.0 + 1.0 + 1.0 / 3.0) / 3.0;
    let deviation = f64::sqrt(9.0 + weight * (10.0 / 3.0 + 2.0 / 3.0));
    close(pair.bias(classic_limits()).estimate, 1.0, 1e-12);
    close(pair.lower_limit(classic_limits()).estimate, 1.0 - Z_95 * deviation, 1e-12);
    // Student's quantile on two degrees of freedom.
    close(pair.bias(classic_limits()).interval.unwrap().upper, 1.0 + 4.302_653 * 3f64.sqrt(), 1e-5);

    let mirrored = BlandAltman::new(&cells, [1, 0]).unwrap().upper_limit(Limits::default()).interval.unwrap();
    let own = pair.lower_limit(Limits::default()).interval.unwrap();
    alike(own, Interval { lower: -mirrored.upper, upper: -mirrored.lower }, 1e-9);
    let first = Repeatability::new(&cells, 0).unwrap();
    let variation = first.coefficient_of_variation(Limits::default()).unwrap();
    close(variation.estimate, f64::sqrt(10.0 / 3.0) / 23.0, 1e-12);
    // Chi-squared on three degrees of freedom has the quantiles 0.215795 and 9.348404.
    let wanted = Interval { lower: f64::sqrt(10.0 / 9.348_404), upper: f64::sqrt(10.0 / 0.215_795) };
    alike(first.deviation(classic_limits()).interval.unwrap(), wanted, 1e-4);
}

#[test]
fn limits_of_logarithms_are_ratios() {
    let ratings = Ratings::from_rows([[20, 10], [5, 10], [40, 10], [10, 10]]).unwrap();
    let pair = BlandAltman::new(&Cells::of_logarithms(&ratings).unwrap(), [0, 1]).unwrap();
    close(pair.bias(Limits::default()).estimate, 2f64.sqrt(), 1e-12);
    close(pair.upper_limit(Limits::default()).estimate, 2f64.powf(0.5 + Z_95 * f64::sqrt(5.0 / 3.0)), 1e-9);
    let with_zero = Ratings::from_rows([[0, 1], [2, 2]]).unwrap();
    assert_eq!(Cells::of_logarithms(&with_zero).unwrap_err(), Undefined::NeedsPositiveValues);
}
