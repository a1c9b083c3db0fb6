//! The intervals of the kappas, Kendall's W and Lin's concordance, against the manual and the papers.

use coincide_inference::tails::{normal_critical, t_critical};
use coincide_inference::{Sides, intervals};

use super::definitions::{Categories, Scores};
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
fn kendalls_interval_sees_only_the_ranks() {
    let same_scores: Rows = (1..=10).map(|score| vec![Some(f64::from(score)); 2]).collect();
    let shifted: Rows =
        same_scores.iter().map(|unit| vec![unit[0], unit[1].map(|score| score + 10.0)]).collect();
    assert_eq!(limits(KENDALL, &shifted), limits(KENDALL, &same_scores));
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
