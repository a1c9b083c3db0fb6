//! Standard errors and default intervals, against the formulas of the manual and the papers.

use coincide_inference::tails::{f_critical, normal_critical, t_critical};
use coincide_inference::{Method, Sides, intervals};
use coincide_ratings::Builder;

use super::definitions::{Categories, MeanSquares, Scores};
use super::*;

/// The smoothed jackknife of a kappa on complete data, in the manual's symbols, with every deletion recomputed.
fn literal(model: Chance, weighting: Weighting, rows: &Rows) -> Interval {
    let categories = Categories::of(rows, weighting);
    let ratings: Vec<f64> = rows.iter().flatten().flatten().copied().collect();
    let n = rows.len() as f64;
    let m = rows[0].len() as f64;
    let delta = |a, b| 1.0 - categories.weight(a, b);
    let totals = |rows: &Rows| {
        let agreement = categories.agreement(model, rows);
        (rows.len() as f64 * (1.0 - agreement.observed), rows.len() as f64 * (1.0 - agreement.chance))
    };
    let (o, e) = totals(rows);
    let theta = o / e;
    let c = if model == Chance::None { 1.0 } else { m / (m - 1.0) };
    let p0 = mean(rows.iter().map(|unit| f64::from(unit.iter().all(|value| *value == unit[0]))));

    let slip = |a: f64| {
        let to_others = ratings.iter().filter(|&&b| b != a).map(|&b| delta(a, b));
        let to_any = matches!(model, Chance::Gwet | Chance::BrennanPrediger);
        2.0 * if to_any { mean(to_others) } else { to_others.fold(1.0, f64::min) } / (m * e)
    };
    let s1 = mean(ratings.iter().map(|&a| slip(a)));
    let s2 = mean(ratings.iter().map(|&a| slip(a).powi(2)));
    let d = |a: f64| mean(ratings.iter().map(|&b| delta(a, b)));
    let h = |a: f64| match model {
        Chance::Gwet | Chance::BrennanPrediger | Chance::None => 1.0,
        _ => (2.0 * d(a) / mean(ratings.iter().map(|&b| d(b))) - 1.0).max(0.0),
    };
    let h1 = mean(categories.values.iter().map(|&a| h(a)));
    let h2 = mean(categories.values.iter().map(|&a| h(a).powi(2)));

    let a = theta + s1 / 2.0;
    let b = (c - theta).max(0.0) + c * h1 / (2.0 * n);
    let r = |unit: usize| {
        let (o_without, e_without) = totals(&[&rows[..unit], &rows[unit + 1..]].concat());
        let x = (o - o_without) / e;
        let t = (e - e_without) / e;
        (x / a - (c * t - x) / b) / (1.0 - c * t / (a + b))
    };
    let mean_r = mean((0..rows.len()).map(r));
    let v = (n - 1.0) / n * (0..rows.len()).map(|unit| (r(unit) - mean_r).powi(2)).sum::<f64>();
    let w = s2 / (2.0 * a * a) + c * c * h2 / (2.0 * n * n * b * b);
    let half_width = (t_critical(0.025, n - 1.0).powi(2) * v + normal_critical(0.025).powi(2) * w).sqrt();
    let g = |y: f64| (1.0 + y * p0 / 3.0).max(0.0).powf(3.0 / p0);
    let f = |y: f64| 1.0 - c / (1.0 + b / (a * g(y)));
    Interval { lower: f(half_width), upper: f(-half_width) }
}

fn limits(sibling: Sibling, rows: &Rows) -> Interval {
    fitted(sibling, rows).interval(Confidence::default(), None).unwrap()
}

fn limits_in_clusters_of(size: usize, sibling: Sibling, rows: &Rows) -> Interval {
    let coefficient = fitted(sibling, rows);
    let sampling = coefficient.sampling().in_clusters(|unit| (unit / size) as u32);
    coefficient.interval(Confidence::default(), Some(&sampling)).unwrap()
}

fn width(interval: Interval) -> f64 {
    interval.upper - interval.lower
}

fn four_copies(rows: &Rows) -> Rows {
    rows.iter().flat_map(|unit| vec![unit.clone(); 4]).collect()
}

#[track_caller]
fn alike(got: Interval, wanted: Interval, tolerance: f64) {
    close(got.lower, wanted.lower, tolerance);
    close(got.upper, wanted.upper, tolerance);
}

#[test]
fn the_worked_example_of_a_rare_category_holds() {
    let data = rows("0 0; 0 0; 0 0; 0 0; 0 0; 0 0; 0 0; 0 0; 0 1; 0 1; 1 0; 1 1");
    alike(limits(COHEN, &data), Interval { lower: -0.47486346, upper: 0.90104608 }, 1e-8);
    let one_sided = Confidence::new(0.95, Sides::Lower).unwrap();
    close(fitted(COHEN, &data).interval(one_sided, None).unwrap().lower, -0.37849270, 1e-8);
}

#[test]
fn weighted_kappas_follow_the_manual() {
    let kappas = [
        (Chance::Fleiss, Weighting::Linear),
        (Chance::Conger, Weighting::Quadratic),
        (Chance::Gwet, Weighting::Linear),
        (Chance::BrennanPrediger, Weighting::Quadratic),
        (Chance::None, Weighting::Unweighted),
    ];
    for data in ["uneven_pair", "krippendorff2011"].map(|name| complete(&dataset(name))) {
        for (model, weighting) in kappas {
            alike(limits(Sibling::Kappa(model, weighting), &data), literal(model, weighting, &data), 1e-8);
        }
    }
}

#[test]
fn with_two_raters_light_is_cohen_and_percent_agreement_has_wilsons_limits() {
    let data = complete(&dataset("uneven_pair"));
    alike(limits(Sibling::Light, &data), limits(COHEN, &data), 1e-10);
    let eight_of_ten = rows("1 1; 1 1; 2 2; 2 2; 1 1; 1 1; 2 2; 2 2; 1 2; 2 1");
    alike(
        limits(Sibling::PercentAgreement, &eight_of_ten),
        Interval { lower: 0.490162, upper: 0.943318 },
        1e-6,
    );
}

#[test]
fn the_limits_of_absolute_agreement_are_mcgraw_and_wongs() {
    let data = dataset("shrout_fleiss");
    let scores = Scores::of(&data);
    let MeanSquares { bms, jms, ems, .. } = scores.mean_squares();
    let n = scores.n();
    let k = scores.k();
    let rho = value(ICC2, &data).unwrap();
    let a = k * rho / (n * (1.0 - rho));
    let b = 1.0 + k * rho * (n - 1.0) / (n * (1.0 - rho));
    let v = (a * jms + b * ems).powi(2)
        / ((a * jms).powi(2) / (k - 1.0) + (b * ems).powi(2) / ((n - 1.0) * (k - 1.0)));
    let f_lower = f_critical(0.025, n - 1.0, v);
    let f_upper = f_critical(0.025, v, n - 1.0);
    let error = k * jms + (k * n - k - n) * ems;
    let lower = n * (bms - f_lower * ems) / (f_lower * error + n * bms);
    let upper = n * (f_upper * bms - ems) / (error + n * f_upper * bms);
    alike(limits(ICC2, &data), Interval { lower, upper }, 1e-12);
}

#[test]
fn reml_limits_are_close_to_the_exact_ones_on_complete_data() {
    let data = dataset("continuous_pair");
    for form in [IccForm::ICC1, IccForm::ICC3, IccForm::ICC3K] {
        alike(limits(Sibling::Reml(form), &data), limits(Sibling::Anova(form), &data), 2e-3);
    }
}

#[test]
fn the_standard_error_of_two_raters_consistency_is_that_of_a_correlation() {
    let data = dataset("continuous_pair");
    let r = value(ICC3, &data).unwrap();
    let n = data.len() as f64;
    close(fitted(ICC3, &data).standard_error().unwrap(), (1.0 - r * r) / (n - 1.0).sqrt(), 1e-12);
}

#[test]
fn the_limits_of_the_concordance_are_lins() {
    let data = dataset("continuous_pair");
    let scores = Scores::of(&data);
    let deviations = (scores.covariance(0, 0) * scores.covariance(1, 1)).sqrt();
    let r = scores.covariance(0, 1) / deviations;
    let u = (scores.mean_of(0) - scores.mean_of(1)) / deviations.sqrt();
    let rho = value(Sibling::Concordance, &data).unwrap();
    let rest = 1.0 - rho.powi(2);
    let variance_of_z = ((1.0 - r.powi(2)) * rho.powi(2) / (rest * r.powi(2))
        + 2.0 * rho.powi(3) * (1.0 - rho) * u.powi(2) / (r * rest.powi(2))
        - rho.powi(4) * u.powi(4) / (2.0 * r.powi(2) * rest.powi(2)))
        / (scores.n() - 2.0);
    let half_width = normal_critical(0.025) * variance_of_z.sqrt();
    let wanted = Interval { lower: rho.atanh() - half_width, upper: rho.atanh() + half_width }.map(f64::tanh);
    alike(limits(Sibling::Concordance, &data), wanted, 1e-10);
}

#[test]
fn copies_of_a_unit_in_its_cluster_add_next_to_nothing() {
    let data = complete(&dataset("scale12_pair"));
    let copied = four_copies(&data);
    for sibling in CLOSED_FORMS.into_iter().chain([ICC2_REML]) {
        let plain = width(limits_in_clusters_of(1, sibling, &data));
        let clustered = width(limits_in_clusters_of(4, sibling, &copied));
        assert!((0.7..1.3).contains(&(clustered / plain)), "{sibling:?}: {clustered} against {plain}");
        // Absolute agreement is uncertain for having two raters, however many units there are.
        if !matches!(sibling, ICC2 | ICC2_REML | Sibling::Anova(IccForm::ICC2K)) {
            assert!(width(limits(sibling, &copied)) < 0.75 * clustered, "{sibling:?}");
        }
    }
}

#[test]
fn the_ratings_own_clusters_count_unless_they_are_set_aside() {
    let data = four_copies(&complete(&dataset("scale12_pair")));
    let mut builder = Builder::new(["a", "b"]).in_clusters_of(4);
    for unit in &data {
        builder.unit((0..).zip(unit.iter().flatten().copied()));
    }
    let ratings = builder.numbers();
    let usual = Confidence::default();
    for sibling in CLOSED_FORMS.into_iter().chain([ICC2_REML]) {
        let clustered = sibling.build(&ratings).unwrap();
        let plain = fitted(sibling, &data);
        alike(clustered.interval(usual, None).unwrap(), limits_in_clusters_of(4, sibling, &data), 1e-9);
        assert!(
            clustered.standard_error().unwrap() > 1.5 * plain.standard_error().unwrap()
                || clustered.parts().rater_variance.is_some(),
            "{sibling:?}"
        );
        assert_eq!(clustered.test(), None);

        let independent = clustered.sampling().without_clusters();
        alike(clustered.interval(usual, Some(&independent)).unwrap(), limits(sibling, &data), 1e-9);
        assert_eq!(clustered.independent_test(), plain.test());
    }
}

#[test]
fn kendalls_interval_is_near_the_jackknifes_in_a_large_sample() {
    let grade = |unit: i32, rater: i32| {
        (f64::from(unit).sin() + f64::from(unit * unit + rater * 11 * unit).cos()).round()
    };
    let rows: Rows = (0..400).map(|unit| (0..3).map(|rater| Some(grade(unit, rater))).collect()).collect();
    for sibling in [KENDALL, Sibling::KendallW(Ties::Uncorrected)] {
        let jackknife = intervals::jackknife(&*fitted(sibling, &rows), Confidence::default()).unwrap();
        alike(limits(sibling, &rows), jackknife, 2e-3);
    }
}

#[test]
fn clusters_of_one_unit_change_little() {
    let data = complete(&dataset("scale12_pair"));
    for sibling in CLOSED_FORMS {
        let ratio = width(limits_in_clusters_of(1, sibling, &data)) / width(limits(sibling, &data));
        assert!((0.9..1.4).contains(&ratio), "{sibling:?}: {ratio}");
    }
}

#[test]
fn a_pseudo_unit_weighs_as_much_as_a_cluster_of_copies() {
    let data = rows(&("0 0; 1 1; ".repeat(10) + "0 1"));
    alike(limits_in_clusters_of(4, FLEISS, &four_copies(&data)), limits(FLEISS, &data), 0.01);
}

#[test]
fn limits_of_an_average_are_the_single_ones_stepped_up() {
    let data = dataset("continuous_pair");
    let averages = [
        (ICC1, Sibling::Anova(IccForm::ICC1K)),
        (ICC2, Sibling::Anova(IccForm::ICC2K)),
        (ICC3, Sibling::Anova(IccForm::ICC3K)),
        (ICC3, Sibling::Cronbach),
    ];
    for (single, average) in averages {
        alike(limits(average, &data), limits(single, &data).map(|r| 2.0 * r / (1.0 + r)), 1e-10);
    }
    assert_eq!(fitted(Sibling::Cronbach, &data).method(), Method::Feldt);
}
