//! Published values, the worked intervals of the manual, and inputs on which other tools go wrong.

use coincide_alpha::{Builder, CategoryAudit, Coefficient, Confidence, Custom, Sides, UnitAudit};
use coincide_inference::{PairBatch, Sample};

use super::*;

struct Worked {
    alpha: f64,
    lower: f64,
    upper: f64,
    one_sided: f64,
}

#[track_caller]
fn check(text: &str, metric: Metric, wanted: Worked) {
    let alpha = fitted(&rows(text), &metric);
    close(alpha.estimate().unwrap(), wanted.alpha, 1e-8);
    let two_sided = alpha.interval(Confidence::default(), None).unwrap();
    close(two_sided.lower, wanted.lower, 1e-8);
    close(two_sided.upper, wanted.upper, 1e-8);
    let one_sided = alpha.interval(Confidence::new(0.95, Sides::Lower).unwrap(), None).unwrap();
    close(one_sided.lower, wanted.one_sided, 1e-8);
    assert_eq!(one_sided.upper, 1.0);
}

#[test]
fn krippendorffs_example_gives_his_values_and_the_worked_intervals() {
    check(
        KRIPPENDORFF,
        Metric::Nominal,
        Worked { alpha: 0.74342105, lower: 0.36998015, upper: 0.94465072, one_sided: 0.43953568 },
    );
    check(
        KRIPPENDORFF,
        Metric::Ordinal,
        Worked { alpha: 0.81538750, lower: 0.35370821, upper: 0.98680496, one_sided: 0.44835416 },
    );
    check(
        KRIPPENDORFF,
        Metric::Interval,
        Worked { alpha: 0.84910714, lower: 0.39143400, upper: 0.99316914, one_sided: 0.48825143 },
    );
    check(
        KRIPPENDORFF,
        Metric::Ratio,
        Worked { alpha: 0.79740277, lower: 0.37826064, upper: 0.97654082, one_sided: 0.46326833 },
    );
    check(
        "0 0; 0 0; 0 0; 0 0; 0 0; 0 0; 0 0; 1 1; 1 1; 1 1",
        Metric::Nominal,
        Worked { alpha: 1.00000000, lower: 0.42574715, upper: 1.00000000, one_sided: 0.52273105 },
    );
    check(
        "1.0 1.3; 2.1 2.0; 3.4 2.9; 4.2 4.6; 5.0 5.5; 6.3 6.1",
        Metric::Interval,
        Worked { alpha: 0.98056880, lower: 0.20563995, upper: 0.99837880, one_sided: 0.35306917 },
    );
}

#[test]
fn a_few_units_without_a_far_miss_do_not_rule_out_guesses() {
    check(
        "1 1; 2 2; 2 3; 3 3; 3 3; 4 4; 4 3; 5 5; 1 1; 2 2; 4 4; 5 5; 3 3; 5 4; 1 1",
        Metric::Interval,
        Worked { alpha: 0.94724075, lower: 0.63422899, upper: 0.98887220, one_sided: 0.69433886 },
    );
}

#[test]
fn the_audit_of_krippendorffs_example_is_his() {
    let alpha = fitted(&rows(KRIPPENDORFF), &Metric::Interval);
    let disagreement = alpha.disagreement().unwrap();
    close(disagreement.observed_raw.unwrap(), 13.0 / 30.0, 1e-12);
    close(disagreement.expected_raw.unwrap(), 112.0 / 39.0, 1e-12);
    close(disagreement.observed, 13.0 / 30.0 / 16.0, 1e-12);
    close(alpha.parts().observed_agreement.unwrap(), 1.0 - 13.0 / 30.0 / 16.0, 1e-12);
    close(alpha.parts().chance_agreement.unwrap(), 1.0 - 112.0 / 39.0 / 16.0, 1e-12);
    let coincidences = alpha.tallies().coincidence_matrix().unwrap();
    close(coincidences[[0, 1]], 4.0 / 3.0, 1e-12);
    assert_eq!((coincidences[[0, 0]], coincidences[[4, 4]]), (7.0, 3.0));
    assert_eq!(alpha.categories()[2], CategoryAudit { ratings: 11, pairable: 10, position: Some(0.0) });
    assert_eq!(alpha.unit(0), UnitAudit { rows: 4, ratings: 3, missing: 1, absent: 0, observed: Some(0.0) });
    close(alpha.unit(5).observed.unwrap(), 40.0 / 12.0 / 16.0, 1e-12);
    assert_eq!(alpha.unit(11).observed, None);
    assert_eq!(alpha.sample(), Sample { units: 11, raters: Some(4), ratings: 40, left_out: 1 });
    assert_eq!(alpha.distance_matrix().unwrap()[[1, 4]], Some(9.0));
    close(
        fitted(&rows(KRIPPENDORFF), &Metric::Ordinal).distance_matrix().unwrap()[[0, 4]].unwrap(),
        1156.0,
        1e-9,
    );
}

#[test]
fn inputs_that_other_tools_get_wrong_are_right() {
    let cases = [
        ("1 1 1; 1 2 2", Metric::Nominal, 0.375),
        ("2 3 3 1; 2 1 1 1", Metric::Nominal, 0.0667),
        ("1 2 1; 4 5 4; 5 6 6; 7 7 6; 2 1 2", Metric::Interval, 0.9342),
        ("0 0; 0 1; 2 2; 3 4", Metric::Ratio, 0.5579),
        ("1 2 2", Metric::Nominal, 0.0),
    ];
    for (text, metric, wanted) in cases {
        close(alpha(&rows(text), &metric).unwrap(), wanted, 1e-4);
    }
    let as_text =
        Ratings::from_rows([["1", "2"], ["2", "2"], ["9", "10"], ["10", "10"], ["1", "1"]]).unwrap();
    close(Alpha::new(&as_text, Metric::Ordinal).unwrap().estimate().unwrap(), 0.847, 1e-3);
    assert_eq!(alpha(&rows("1 1; 1 1"), &Metric::Nominal), Err(Undefined::NoVariation));
    assert_eq!(alpha(&rows("0.1 0.1; 0.1 0.1; 7 ."), &Metric::Interval), Err(Undefined::NoVariation));
    assert_eq!(alpha(&rows("1 .; . 2"), &Metric::Nominal), Err(Undefined::NoPairableUnits));
}

#[test]
fn huge_tiny_and_offset_numbers_give_the_same_alpha_and_interval() {
    let plain = rows("1 2; 2 2; 3 4; 4 4");
    let ignores = |metric: Metric, change: fn(f64) -> f64| {
        let before = fitted(&plain, &metric);
        let after = fitted(&mapped(&plain, change), &metric);
        close(after.estimate().unwrap(), before.estimate().unwrap(), 1e-12);
        let lower = |alpha: Alpha| alpha.interval(Confidence::default(), None).unwrap().lower;
        close(lower(after), lower(before), 1e-10);
    };
    for metric in [Metric::Interval, Metric::Ratio] {
        ignores(metric.clone(), |x| x * 1e200);
        ignores(metric, |x| x * 1e-200);
    }
    ignores(Metric::Interval, |x| x + 1e15);
    close(alpha(&plain, &Metric::Interval).unwrap(), 0.8158, 1e-4);
}

#[test]
fn sets_get_partial_credit() {
    let ratings =
        Ratings::from_rows([[vec!["a"], vec!["a", "b"]], [vec![], vec![]], [vec!["b", "c"], vec!["b", "a"]]])
            .unwrap();
    // The distinct sets are a, ab (twice), bc and the empty set (twice). All but these pairs are 1 apart.
    for (metric, subset, overlap) in [(Metric::Jaccard, 0.5, 2.0 / 3.0), (Metric::Masi, 2.0 / 3.0, 8.0 / 9.0)]
    {
        let wanted = 1.0 - 5.0 * (subset + overlap) / (2.0 * subset + 2.0 * overlap + 9.0);
        close(Alpha::new(&ratings, metric).unwrap().estimate().unwrap(), wanted, 1e-12);
    }
}

#[test]
fn a_closure_and_unused_categories_change_nothing() {
    let mut builder = Builder::new(["A", "B", "C", "D"]);
    for row in rows(KRIPPENDORFF) {
        builder.unit((0..).zip(row).filter_map(|(rater, value)| Some((rater, value? + 1.0))));
    }
    let declared = builder.categories(9, None);
    let squared = Metric::Custom(Custom::of_numbers(|a, b| (a - b).powi(2)));
    for (metric, wanted) in [(squared, 0.39143400), (Metric::Ordinal, 0.35370821)] {
        close(
            Alpha::new(&declared, metric).unwrap().interval(Confidence::default(), None).unwrap().lower,
            wanted,
            1e-8,
        );
    }
}

#[test]
fn the_pair_sample_has_alpha_as_its_mean_where_units_are_of_one_size() {
    let alpha = fitted(&rows("1 1 2; 2 2 2; 3 1 3; 3 3 3"), &Metric::Interval);
    let pairs = alpha.pair_sample().unwrap();
    assert_eq!(pairs.batches, [PairBatch { pairs: 12, weight: 0.5 }]);
    assert_eq!(pairs.frequencies, [8, 2, 2]);
    let loss: f64 =
        pairs.losses.iter().zip(&pairs.frequencies).map(|(loss, &count)| loss * count as f64).sum();
    close(1.0 - 0.5 * loss, alpha.estimate().unwrap(), 1e-12);
}
