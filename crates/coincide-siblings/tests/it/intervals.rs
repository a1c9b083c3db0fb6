//! Standard errors and default intervals, against the formulas of the manual and the papers.

use coincide_inference::tails::{chi_squared_critical, f_critical, normal_critical, t_critical};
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

    let others = |a: f64| ratings.iter().filter(move |&&b| b != a).map(move |&b| 2.0 * delta(a, b) / (m * e));
    let to_nearest: Vec<f64> = ratings.iter().map(|&a| others(a).fold(f64::MAX, f64::min)).collect();
    let to_any: Vec<f64> = ratings.iter().flat_map(|&a| others(a)).collect();
    let d = |a: f64| mean(ratings.iter().map(|&b| delta(a, b)));
    let h = |a: f64| match model {
        Chance::Gwet | Chance::BrennanPrediger | Chance::None => 1.0,
        _ => (2.0 * d(a) / mean(ratings.iter().map(|&b| d(b))) - 1.0).max(0.0),
    };
    let h1 = mean(categories.values.iter().map(|&a| h(a)));
    let h2 = mean(categories.values.iter().map(|&a| h(a).powi(2)));

    let is_blind_to_spread = matches!(model, Chance::Gwet | Chance::BrennanPrediger);
    let by_value: Vec<f64> = ratings.iter().map(|&a| mean(others(a))).collect();
    let slips = if is_blind_to_spread { &by_value } else { &to_nearest };
    let limit = |sign: f64| {
        let s1 = mean(slips.iter().copied());
        let s2 = mean(slips.iter().map(|slip| slip * slip));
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
        let w = s2 / (2.0 * a * a)
            + if sign < 0.0 && c == 2.0 { 2.0 } else { 1.0 } * c * c * h2 / (2.0 * n * n * b * b);
        let half_width = (t_critical(0.025, n - 1.0).powi(2) * v + normal_critical(0.025).powi(2) * w).sqrt();
        let g = |y: f64| (1.0 + y * p0 / 3.0).max(0.0).powf(3.0 / p0);
        1.0 - c / (1.0 + b / (a * g(sign * half_width)))
    };
    let kappa = 1.0 - theta;
    let by_guesses =
        -1.3 * 0.025f64.ln() * kappa.max(0.0) * (mean(to_any) - mean(to_nearest.clone())).max(0.0);
    let expected_without = |unit: usize| totals(&[&rows[..unit], &rows[unit + 1..]].concat()).1 / (n - 1.0);
    let corrected = e - n * (n - 1.0) * (mean((0..rows.len()).map(expected_without)) - e / n).max(0.0);
    let bias = if model == Chance::Gwet { o / corrected - theta } else { 0.0 };
    Interval { lower: kappa - bias - (kappa - limit(1.0)).hypot(by_guesses), upper: limit(-1.0) }
}

fn limits(sibling: Sibling, rows: &Rows) -> Interval {
    fitted(sibling, rows).interval(Confidence::default(), None).unwrap()
}

fn classic(sibling: Sibling, rows: &Rows) -> Interval {
    fitted(sibling, rows).classic_interval(Confidence::default()).unwrap()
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
    close(limits(COHEN, &data).lower, -0.47486346, 1e-8);
    alike(limits(COHEN, &data), literal(Chance::Cohen, Weighting::Unweighted, &data), 1e-8);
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
        classic(Sibling::PercentAgreement, &eight_of_ten),
        Interval { lower: 0.490162, upper: 0.943318 },
        1e-6,
    );
    // Brown, Cai and DasGupta's Poisson limit for two events is 0.355.
    alike(
        limits(Sibling::PercentAgreement, &eight_of_ten),
        Interval { lower: 0.490162, upper: 1.0 - 0.0355 },
        1e-4,
    );
}

#[test]
fn the_classic_limits_of_absolute_agreement_are_mcgraw_and_wongs() {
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
    alike(classic(ICC2, &data), Interval { lower, upper }, 1e-12);
}

/// The manual's default limits of ICC(3,1) for two raters. MOVER for a ratio of two mean squares is a quadratic.
fn literal_consistency(rows: &Rows) -> Interval {
    let n = rows.len() as f64;
    let squares = |of_unit: fn(f64, f64) -> f64| -> Vec<f64> {
        let terms: Vec<f64> = rows.iter().map(|unit| of_unit(unit[0].unwrap(), unit[1].unwrap())).collect();
        let centre = mean(terms.iter().copied());
        terms.iter().map(|term| (term - centre).powi(2) / 2.0).collect()
    };
    let b = squares(|x, y| x + y);
    let w = squares(|x, y| x - y);
    let left = |squares: &[f64], unit: usize| {
        (1.0 - n / (n - 1.0) * squares[unit] / squares.iter().sum::<f64>()).max(0.001)
    };
    let j: Vec<f64> = (0..rows.len()).map(|unit| left(&b, unit).ln() - left(&w, unit).ln()).collect();
    let mean_j = mean(j.iter().copied());
    let v = (n - 1.0) / n * j.iter().map(|j| (j - mean_j).powi(2)).sum::<f64>();
    let effect = (v / (4.0 / (n - 1.0))).min((n - 1.0) / 4.0).max(1.0);
    let df = (n - 1.0) / effect;

    let msr = b.iter().sum::<f64>() / (n - 1.0);
    let mse = w.iter().sum::<f64>() / (n - 1.0);
    let u = (msr - mse) / 2.0;
    let events = (-0.025f64.ln() * (2.0 - 1.0 / effect)).min(n / 4.0).max(-0.025f64.ln());
    let below = |ms: f64| ms - ms * df / chi_squared_critical(0.025, df);
    let above = |ms: f64, event: f64| {
        (ms * df / chi_squared_critical(0.975, df) - ms).max(events * event / (n - 1.0))
    };
    let lowest_ratio = |top: f64, fall: f64, bottom: f64, rise: f64| {
        let root =
            ((top * bottom).powi(2) - (bottom * bottom - rise * rise) * (top * top - fall * fall)).sqrt();
        (top * top - fall * fall) / (top * bottom + root)
    };
    let lower = lowest_ratio(msr, below(msr), mse, above(mse, u));
    let upper = 1.0 / lowest_ratio(mse, below(mse), msr, above(msr, 2.0 * 3.5f64.powi(2).min(n - 1.0) * u));
    Interval { lower, upper }.map(|f| (f - 1.0) / (f + 1.0))
}

#[test]
fn the_default_limits_of_consistency_follow_the_manual() {
    let skewed = rows("1 2; 2 1; 2 3; 3 3; 3 2; 4 4; 4 5; 5 4; 6 9; 15 14");
    let too_clean = rows("1 1; 2 2; 3 3.1; 4 4; 5 5; 6 5.9; 7 7; 8 8; 9 9; 10 10");
    for data in [&skewed, &too_clean, &dataset("continuous_pair")] {
        alike(limits(ICC3, data), literal_consistency(data), 1e-9);
    }
    alike(classic(ICC3, &skewed), Interval { lower: 0.794889, upper: 0.985998 }, 1e-6);
    assert!(limits(ICC3, &skewed).lower < 0.6 && limits(ICC3, &too_clean).lower < 0.7);
}

#[test]
fn two_raters_who_differ_say_little_about_others() {
    let offset = rows("10 12; 14 15; 18 21; 22 22; 25 28; 29 30; 33 36; 38 39; 41 44; 47 48");
    close(classic(ICC2, &offset).lower, 0.528056, 1e-6);
    assert!(limits(ICC2, &offset).lower < 0.12);
}

#[test]
fn a_rater_who_uses_less_of_the_scale_is_no_error_that_more_units_would_settle() {
    // The second rater's scores are a straight line of the first's, so other raters may well agree fully.
    let unit = |level: u32| format!("{} {}", 2 * level, level + 100);
    let whole = rows(&(0..200).map(unit).collect::<Vec<_>>().join("; "));
    let mut gapped = whole.clone();
    gapped[3][1] = None;
    assert!(classic(ICC2, &whole).upper < 0.85);
    assert!(limits(ICC3, &whole).upper < 0.85);
    assert!(limits(ICC2, &whole).upper > 0.95);
    alike(limits(ICC2_REML, &gapped), limits(ICC2, &whole), 0.02);
}

#[test]
fn a_rater_who_gives_one_score_throughout_leaves_an_interval() {
    let data = rows("5 5; 5 5; 5 4; 5 5; 5 5; 5 5; 5 4; 5 5; 5 5; 5 4; 5 5; 5 5");
    let Interval { lower, upper } = limits(ICC2, &data);
    assert!(lower < -0.1 && upper > 0.3, "{lower} to {upper}");
}

#[test]
fn a_few_agreements_at_the_ceiling_show_little() {
    let pairs = "5 5; 5 5; 5 5; 5 5; 5 5; 4 4; 5 5; 5 5";
    let with_single_ratings = rows(&format!("{pairs}; . 5; . 5; 5 .; 5 .; 4 .; 4 .; . 5"));
    assert!(limits(ICC2, &rows(pairs)).lower < 0.2);
    assert!(limits(ICC2_REML, &with_single_ratings).lower < 0.3);
}

#[test]
fn two_units_by_two_raters_have_no_lower_limit() {
    assert_eq!(limits(ICC2, &rows("53 52; 62 47")).lower, f64::NEG_INFINITY);
}

#[test]
fn an_empty_cell_changes_neither_the_method_nor_much_of_the_limits() {
    let whole = dataset("continuous_pair");
    let mut gapped = whole.clone();
    gapped[3][1] = None;
    assert_eq!(fitted(ICC2, &whole).method(), fitted(ICC2_REML, &gapped).method());
    alike(limits(ICC2_REML, &gapped), limits(ICC2, &whole), 0.02);
}

#[test]
fn an_empty_cell_changes_little_where_the_raters_differ_less_than_by_chance() {
    let unit = |unit: usize| {
        let level = (unit / 5) as f64 * 1.5;
        let error = [2.0, -2.0, 5.0, -5.0, 0.1][unit % 5];
        vec![Some(level - error / 2.0), Some(level + error / 2.0)]
    };
    let whole: Rows = (0..100).map(unit).collect();
    let mut gapped = whole.clone();
    gapped[4][1] = None;
    assert!(limits(ICC2, &whole).lower > 0.8);
    alike(limits(ICC2_REML, &whole), limits(ICC2, &whole), 2e-3);
    alike(limits(ICC2_REML, &gapped), limits(ICC2, &whole), 0.01);
}

#[test]
fn reml_finds_the_variances_of_raters_who_differ_by_exact_constants() {
    for offsets in [&[0.0, 2.0, 5.0][..], &[0.0, 3.0], &[0.1, 0.2, 0.7, 9.0]] {
        for error in [1e-4, 1e-6, 1e-8, 0.0] {
            let score = |unit: usize, rater: usize| {
                Some((unit * 17 % 31) as f64 + offsets[rater] + error * ((unit * rater) as f64).sin())
            };
            let unit = |unit: usize| (0..offsets.len()).map(|rater| score(unit, rater)).collect();
            let whole: Rows = (0..20).map(unit).collect();
            let mut gapped = whole.clone();
            gapped[3][1] = None;
            for data in [&whole, &gapped] {
                close(value(ICC2_REML, data).unwrap(), value(ICC2, &whole).unwrap(), 1e-3);
            }
        }
    }
}

#[test]
fn thermometers_in_celsius_and_kelvin_keep_their_consistency() {
    let unit = |unit: u32| {
        let celsius = 37.0 + 0.3 * f64::from(unit).sin();
        vec![Some(celsius), Some(celsius + 273.15 + 0.1 * f64::from(unit * 7).cos())]
    };
    let data: Rows = (0..5000).map(unit).collect();
    close(value(Sibling::Reml(IccForm::ICC3), &data).unwrap(), value(ICC3, &data).unwrap(), 1e-4);
}

#[test]
fn raters_who_each_give_one_score_have_no_consistency_with_or_without_a_gap() {
    let gapped = rows(&format!("{}. 2 4", "1 2 4; ".repeat(19)));
    assert_eq!(fitted(Sibling::Reml(IccForm::ICC3), &gapped).estimate(), Err(Undefined::NoVariation));
}

#[test]
fn consistency_that_can_hardly_be_told_from_agreement_has_both_their_limits() {
    // A chain, in which each rater links two units.
    let score = |unit: usize, rater: usize| {
        (rater == unit || rater == unit + 1).then(|| (unit * 5 % 7 + rater * rater % 3) as f64)
    };
    let chain: Rows = (0..12).map(|unit| (0..13).map(|rater| score(unit, rater)).collect()).collect();
    let consistency = limits(Sibling::Reml(IccForm::ICC3), &chain);
    assert!(consistency.lower <= limits(ICC2_REML, &chain).lower && consistency.upper == 1.0);
}

#[test]
fn kendalls_interval_sees_only_the_ranks() {
    let same_scores: Rows = (1..=10).map(|score| vec![Some(f64::from(score)); 2]).collect();
    let shifted: Rows =
        same_scores.iter().map(|unit| vec![unit[0], unit[1].map(|score| score + 10.0)]).collect();
    assert_eq!(limits(KENDALL, &shifted), limits(KENDALL, &same_scores));
}

#[test]
fn reml_limits_are_close_to_those_of_the_anova_on_complete_data() {
    let data = dataset("continuous_pair");
    for form in [IccForm::ICC1, IccForm::ICC2, IccForm::ICC3, IccForm::ICC3K] {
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
fn the_classic_limits_of_the_concordance_are_lins() {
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
    alike(classic(Sibling::Concordance, &data), wanted, 1e-10);
    let default = limits(Sibling::Concordance, &data);
    assert!(default.lower <= wanted.lower && default.upper >= wanted.upper);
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
    assert_eq!(fitted(Sibling::Cronbach, &data).classic_method(), Method::Feldt);
}

#[test]
fn lights_kappa_has_each_pairs_units_and_no_interval_if_those_are_few() {
    let gaps = rows("1 1 2; 1 1 .; 2 2 .; . 2 2; 1 . 1; . 1 1; 2 . 2");
    close(value(Sibling::Light, &gaps).unwrap(), 0.6, 1e-12);
    assert!(limits(Sibling::Light, &gaps).contains(0.6));

    let rating = |unit: usize, rater: usize| {
        (rater == unit % 10 || rater == 10 + unit / 20).then_some(((unit + rater / 12) % 3) as f64)
    };
    let crowd: Rows = (0..200).map(|unit| (0..20).map(|rater| rating(unit, rater)).collect()).collect();
    let sparse = fitted(Sibling::Light, &crowd);
    assert!(sparse.estimate().is_ok());
    assert_eq!(sparse.interval(Confidence::default(), None), Err(Undefined::TooFewSharedUnits));
}

#[test]
fn lights_kappa_needs_more_shared_units_with_a_rare_category() {
    // Each of the 15 pairs of six raters shares 20 of the 300 units.
    let pairs: Vec<[usize; 2]> = (0..6).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    let with_one_in = |period: usize| -> Rows {
        let rating = |unit: usize, rater: usize| {
            pairs[unit / 20].contains(&rater).then_some(f64::from(unit.is_multiple_of(period)))
        };
        (0..300).map(|unit| (0..6).map(|rater| rating(unit, rater)).collect()).collect()
    };
    assert!(limits(Sibling::Light, &with_one_in(2)).lower > 0.9);
    let one_slip = rows(&format!("{}1 0 0 0 0 0", "0 0 0 0 0 0; ".repeat(9)));
    assert!(limits(Sibling::Light, &one_slip).contains(0.0));
    let rare = fitted(Sibling::Light, &with_one_in(10));
    assert_eq!(rare.interval(Confidence::default(), None), Err(Undefined::TooFewSharedUnits));
}
