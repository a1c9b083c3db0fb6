//! Alpha against a literal reading of its definition, and what must not change it.

use coincide_alpha::{Coefficient, Confidence};

use super::*;

fn distance(metric: &Metric, all: &[f64], a: f64, b: f64) -> f64 {
    let count = |test: &dyn Fn(f64) -> bool| all.iter().filter(|&&x| test(x)).count() as f64;
    match metric {
        _ if a == b => 0.0,
        Metric::Ordinal => {
            (count(&|x| a.min(b) <= x && x <= a.max(b)) - count(&|x| x == a || x == b) / 2.0).powi(2)
        }
        Metric::Interval => (a - b).powi(2),
        Metric::Ratio => ((a - b) / (a + b)).powi(2),
        Metric::Bipolar { .. } => (a - b).powi(2) / ((a + b) * (18.0 - a - b)),
        Metric::Circular { .. } => (std::f64::consts::PI * (a - b) / 12.0).sin().powi(2),
        _ => 1.0,
    }
}

fn naive(rows: &Rows, metric: &Metric) -> Option<f64> {
    let units: Vec<Vec<f64>> = rows
        .iter()
        .map(|unit| unit.iter().flatten().copied().collect())
        .filter(|unit: &Vec<_>| unit.len() > 1)
        .collect();
    let all = units.concat();
    let pair_sum = |values: &[f64]| {
        let mut sum = 0.0;
        for &a in values {
            for &b in values {
                sum += distance(metric, &all, a, b);
            }
        }
        sum
    };
    let n = all.len() as f64;
    let observed = units.iter().map(|unit| pair_sum(unit) / (unit.len() as f64 - 1.0)).sum::<f64>() / n;
    let expected = pair_sum(&all) / (n * (n - 1.0));
    (expected > 0.0).then(|| 1.0 - observed / expected)
}

fn lower(rows: &Rows, metric: &Metric) -> Option<f64> {
    fitted(rows, metric).interval(Confidence::default(), None).ok().map(|interval| interval.lower)
}

fn records(rows: &Rows) -> Vec<(usize, usize, Option<f64>)> {
    let mut records = Vec::new();
    for (unit, values) in rows.iter().enumerate() {
        records.extend(values.iter().enumerate().map(|(rater, &value)| (unit, rater, value)));
    }
    records
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn alpha_equals_its_definition(rows in any_rows()) {
        for metric in &METRICS {
            same(alpha(&rows, metric).ok(), naive(&rows, metric));
        }
    }

    #[test]
    fn the_order_of_units_and_raters_does_not_matter(rows in any_rows(), metric in any_metric()) {
        let turned: Rows = rows.iter().rev().map(|unit| unit.iter().rev().copied().collect()).collect();
        same(alpha(&turned, &metric).ok(), alpha(&rows, &metric).ok());
        same(lower(&turned, &metric), lower(&rows, &metric));
    }

    #[test]
    fn each_level_ignores_what_it_may(rows in any_rows()) {
        let ignores = |metric: Metric, change: fn(f64) -> f64| {
            same(alpha(&mapped(&rows, change), &metric).ok(), alpha(&rows, &metric).ok());
            same(lower(&mapped(&rows, change), &metric), lower(&rows, &metric));
        };
        ignores(Metric::Nominal, |x| (x * 7.0) % 11.0);
        ignores(Metric::Ordinal, f64::exp);
        ignores(Metric::Interval, |x| 3.0 - 7.0 * x);
        ignores(Metric::Ratio, |x| 7.0 * x);
    }

    #[test]
    fn a_frequency_of_two_equals_a_repeated_unit(rows in any_rows(), metric in any_metric()) {
        let alpha = fitted(&rows, &metric);
        let mut frequencies = alpha.frequencies().to_vec();
        frequencies[alpha.pattern_of(0)] += u64::from(frequencies[alpha.pattern_of(0)] > 0);
        same(alpha.evaluate(&frequencies).ok(), naive(&[&rows[..], &rows[..1]].concat(), &metric));
    }

    #[test]
    fn records_equal_rows(rows in any_rows(), metric in any_metric()) {
        let ratings = Ratings::from_records(records(&rows).into_iter().rev()).unwrap();
        let long = Alpha::new(&ratings, metric.clone()).unwrap();
        same(long.estimate().ok(), naive(&rows, &metric));
    }

    #[test]
    fn subtracting_a_unit_equals_leaving_it_out(rows in any_rows(), metric in any_metric()) {
        let alpha = fitted(&rows, &metric);
        let is_pairable = alpha.frequencies()[alpha.pattern_of(0)] > 0;
        if is_pairable && let Ok(without) = alpha.leave_one_out() {
            same(without[alpha.pattern_of(0)], naive(&rows[1..].to_vec(), &metric));
        }
    }

    #[test]
    fn the_default_interval_holds_the_estimate_and_has_width(rows in any_rows(), metric in any_metric()) {
        let alpha = fitted(&rows, &metric);
        if let Ok(interval) = alpha.interval(Confidence::default(), None) {
            prop_assert!(interval.contains(alpha.estimate().unwrap()));
            prop_assert!(interval.lower < interval.upper && interval.upper <= 1.0);
        }
    }

    #[test]
    fn influence_is_the_slope_in_a_frequency(rows in any_rows(), metric in any_metric()) {
        let alpha = fitted(&rows, &metric);
        let many: Vec<u64> = alpha.frequencies().iter().map(|frequency| frequency * 1_000_000).collect();
        let Ok(influence) = alpha.refit(&many).influence() else { return Ok(()) };
        let pattern = many.iter().position(|&frequency| frequency > 0).unwrap();
        let mut more = many.clone();
        more[pattern] += 1;
        let slope = alpha.evaluate(&more).unwrap() - alpha.evaluate(&many).unwrap();
        close(influence[pattern], many.iter().sum::<u64>() as f64 * slope, 1e-4);
    }
}

#[test]
fn continuous_data_follow_the_definition_in_a_resample_too() {
    let value = |unit: usize, rater: usize| {
        Some(4.0 + 3.0 * (unit as f64).sin() + ((unit * unit + 7 * rater) as f64).cos())
    };
    let rows: Rows = (0..70)
        .map(|unit| (0..2 + unit % 3).map(|rater| value(unit, rater)).chain([None; 2]).take(4).collect())
        .collect();
    for metric in &METRICS {
        let alpha = fitted(&rows, metric);
        same(alpha.estimate().ok(), naive(&rows, metric));
        let mut frequencies = vec![0; alpha.frequencies().len()];
        let drawn: Vec<usize> = (0..70).map(|draw| draw * draw % 70).collect();
        for &unit in &drawn {
            frequencies[alpha.pattern_of(unit)] += 1;
        }
        same(
            alpha.evaluate(&frequencies).ok(),
            naive(&drawn.iter().map(|&unit| rows[unit].clone()).collect(), metric),
        );
    }
}
