//! The intervals of intraclass correlations, and REML's fit where it is hard.

use coincide_inference::Method;
use coincide_inference::tails::{chi_squared_critical, f_critical};

use super::definitions::{MeanSquares, Scores};
use super::*;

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
