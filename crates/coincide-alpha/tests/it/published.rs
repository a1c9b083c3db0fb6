//! Published values, the worked intervals of the manual, and inputs on which other tools go wrong.

use coincide_alpha::{Builder, Coefficient, Confidence, Custom, Sides};

use super::*;

#[test]
fn krippendorffs_example_gives_his_values_and_the_worked_intervals() {
    let worked = [
        (KRIPPENDORFF, Metric::Nominal, [0.74342105, 0.36998015, 0.94465072, 0.43953568]),
        (KRIPPENDORFF, Metric::Ordinal, [0.81538750, 0.39320027, 0.98680496, 0.48118242]),
        (KRIPPENDORFF, Metric::Interval, [0.84910714, 0.43287223, 0.99242466, 0.52301803]),
        (KRIPPENDORFF, Metric::Ratio, [0.79740277, 0.41279174, 0.97654082, 0.49188412]),
        (
            "0 0; 0 0; 0 0; 0 0; 0 0; 0 0; 0 0; 1 1; 1 1; 1 1",
            Metric::Nominal,
            [1.0, 0.42574715, 1.0, 0.52273105],
        ),
        (
            "1.0 1.3; 2.1 2.0; 3.4 2.9; 4.2 4.6; 5.0 5.5; 6.3 6.1",
            Metric::Interval,
            [0.98056880, 0.88778796, 0.99679930, 0.92233259],
        ),
    ];
    for (text, metric, wanted) in worked {
        let alpha = fitted(&rows(text), &metric);
        let both = alpha.interval(Confidence::default(), None).unwrap();
        let lower = alpha.interval(Confidence::new(0.95, Sides::Lower).unwrap(), None).unwrap();
        [alpha.estimate().unwrap(), both.lower, both.upper, lower.lower]
            .into_iter()
            .zip(wanted)
            .for_each(|(a, b)| close(a, b, 1e-8));
        assert_eq!(lower.upper, 1.0);
    }
}

#[test]
fn the_audit_of_krippendorffs_example_is_his() {
    let alpha = fitted(&rows(KRIPPENDORFF), &Metric::Interval);
    let disagreement = alpha.disagreement().unwrap();
    close(disagreement.observed_raw.unwrap(), 13.0 / 30.0, 1e-12);
    close(disagreement.expected_raw.unwrap(), 112.0 / 39.0, 1e-12);
    close(disagreement.observed, 13.0 / 30.0 / 16.0, 1e-12);
    close(alpha.parts()[0].1, 1.0 - 13.0 / 30.0 / 16.0, 1e-12);
    close(alpha.parts()[1].1, 1.0 - 112.0 / 39.0 / 16.0, 1e-12);
    let coincidences = alpha.tallies().coincidence_matrix().unwrap();
    close(coincidences[[0, 1]], 4.0 / 3.0, 1e-12);
    assert_eq!((coincidences[[0, 0]], coincidences[[4, 4]]), (7.0, 3.0));
    let third = alpha.categories()[2];
    assert_eq!((third.ratings, third.pairable, third.position), (11, 10, Some(0.0)));
    let (first, sixth, last) = (alpha.unit(0), alpha.unit(5), alpha.unit(11));
    assert_eq!(
        (first.rows, first.ratings, first.missing, first.absent, first.observed),
        (4, 3, 1, 0, Some(0.0))
    );
    close(sixth.observed.unwrap(), 40.0 / 12.0 / 16.0, 1e-12);
    assert_eq!(last.observed, None);
    let sample = alpha.sample();
    assert_eq!((sample.units, sample.raters, sample.ratings, sample.left_out), (11, Some(4), 40, 1));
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
    for (metric, scale, offset) in
        [(2, 1e200, 0.0), (2, 1e-200, 0.0), (2, 1.0, 1e15), (3, 1e200, 0.0), (3, 1e-200, 0.0)]
    {
        let moved: Rows =
            plain.iter().map(|unit| unit.iter().map(|x| x.map(|x| x * scale + offset)).collect()).collect();
        let [a, b] = [&plain, &moved].map(|rows| fitted(rows, &METRICS[metric]));
        close(b.estimate().unwrap(), a.estimate().unwrap(), 1e-12);
        let [a, b] = [a, b].map(|alpha| alpha.interval(Confidence::default(), None).unwrap().lower);
        close(a, b, 1e-10);
    }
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
    for (metric, wanted) in [(squared, 0.43287223), (Metric::Ordinal, 0.39320027)] {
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
    assert_eq!((&pairs.draws[..], &pairs.frequencies[..]), (&[(12, 0.5)][..], &[8, 2, 2][..]));
    let loss: f64 =
        pairs.losses.iter().zip(&pairs.frequencies).map(|(loss, &count)| loss * count as f64).sum();
    close(1.0 - 0.5 * loss, alpha.estimate().unwrap(), 1e-12);
}
