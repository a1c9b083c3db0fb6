//! The values of other programs, and the inputs on which those go wrong.

use coincide_inference::intervals::wald;
use coincide_metrics::Custom;
use coincide_ratings::Builder;

use super::*;

#[test]
fn each_reference_value_is_reproduced() {
    for line in file("expected").lines().skip(1) {
        let [data, name, variant, quantity, wanted, ..] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (coefficient, wanted) =
            (fitted(&format!("{name}:{variant}"), &dataset(data)), wanted.parse::<f64>().unwrap());
        let interval = || match name == "cohen" && !quantity.starts_with("auto") {
            true => wald(&*coefficient, Confidence::default()).unwrap(),
            false => coefficient.interval(Confidence::default(), None).unwrap(),
        };
        let (got, wanted, tolerance) = match quantity.trim_start_matches("auto_") {
            "estimate" => {
                (coefficient.estimate().unwrap(), wanted, if variant == "reml" { 1e-6 } else { 1e-9 })
            }
            "se" => (coefficient.standard_error(coefficient.frequencies()).unwrap(), wanted, 1e-9),
            "lower" => (interval().lower, wanted, 1e-7),
            "upper" => (interval().upper, wanted.min(1.0), 1e-7),
            "statistic" => (coefficient.test().unwrap().statistic, wanted, 1e-8),
            "df1" => (coefficient.test().unwrap().df1.unwrap(), wanted, 0.0),
            "df2" => (coefficient.test().unwrap().df2.unwrap(), wanted, 0.0),
            _ => (coefficient.test().unwrap().p_value, wanted, 1e-6 * wanted),
        };
        assert!((got - wanted).abs() <= tolerance, "{line}: got {got}");
    }
}

#[test]
fn inputs_that_other_tools_get_wrong_are_right() {
    let steps: Rows = (1..=10).map(|a| vec![Some(f64::from(a)), Some(f64::from((a + 1).min(10)))]).collect();
    close(value("cohen:quadratic", &steps).unwrap(), 0.945, 5e-4);
    close(value("cohen", &rows("1 2; 1 2; 2 3; 2 3")).unwrap(), -1.0 / 3.0, 1e-12);
    close(value("gwet", &dataset("krippendorff2011")).unwrap(), 0.775, 5e-4);
    let fleiss = fitted("fleiss", &dataset("diagnoses"));
    close(fleiss.standard_error(fleiss.frequencies()).unwrap(), 0.054, 5e-4);
    close(fleiss.test().unwrap().p_value, 9.85e-70, 1e-72);
    assert_eq!(fitted("light", &dataset("diagnoses")).test(), None);
    let interval = fitted("icc2k", &dataset("shrout_fleiss")).interval(Confidence::default(), None).unwrap();
    close(interval.lower, 0.071, 5e-4);
    close(interval.upper, 0.927, 5e-4);
    assert_eq!(
        fitted("icc2k", &rows("1 3; 3 1; 2 2; 1 2; 3 2")).estimate(),
        Err(Undefined::NonPositiveVariance)
    );
    for name in ["icc1", "icc2", "icc3", "icc2:reml", "ccc", "cohen", "fleiss", "light", "kendall-w"] {
        assert_eq!(
            fitted(name, &rows("0.1 0.1; 0.1 0.1; 0.1 0.1")).estimate(),
            Err(Undefined::NoVariation),
            "{name}"
        );
    }
}

#[test]
fn a_design_that_does_not_suit_a_coefficient_is_named() {
    let why = |name, text| match build(name, &Ratings::from_rows(rows(text)).unwrap()) {
        Ok(coefficient) => coefficient.estimate().unwrap_err(),
        Err(Unfit::Design(why)) => why,
        Err(other) => panic!("{other}"),
    };
    ["cohen", "scott", "ccc"]
        .into_iter()
        .for_each(|name| assert_eq!(why(name, "1 2 3; 1 1 2"), Undefined::NeedsTwoRaters));
    ["light", "kendall-w", "icc2", "percent-agreement"]
        .into_iter()
        .for_each(|name| assert_eq!(why(name, "1 2 .; . 1 2"), Undefined::NoCompleteUnits));
    ["fleiss", "cohen", "icc1:reml", "percent-agreement"]
        .into_iter()
        .for_each(|name| assert_eq!(why(name, "1 .; . 2"), Undefined::NoPairableUnits));
    ["icc2", "icc2:reml", "kendall-w"]
        .into_iter()
        .for_each(|name| assert_eq!(why(name, "1 2"), Undefined::TooFewUnits, "{name}"));
    assert_eq!(why("icc2:reml", "1 2 . .; . . 3 5"), Undefined::NotIdentifiable);
}

#[test]
fn samples_count_what_was_used_and_left_out() {
    let sample = |name| {
        Some(fitted(name, &dataset("krippendorff2011")).sample())
            .map(|s| (s.units, s.raters, s.ratings, s.left_out))
            .unwrap()
    };
    ["fleiss", "conger", "icc1:reml", "icc2:reml"]
        .into_iter()
        .for_each(|name| assert_eq!(sample(name), (12, Some(4), 41, 0)));
    ["light", "kendall-w", "icc2", "percent-agreement"]
        .into_iter()
        .for_each(|name| assert_eq!(sample(name), (8, Some(4), 32, 4)));
    assert_eq!(sample("pairwise-agreement"), (11, Some(4), 40, 1));
}

#[test]
fn parts_are_those_of_the_papers() {
    let part = |name, data, wanted| {
        fitted(name, &dataset(data)).parts().into_iter().find(|part| part.0 == wanted).unwrap().1
    };
    close(part("fleiss", "diagnoses", "observed-agreement"), 0.5556, 1e-4);
    close(part("fleiss", "diagnoses", "chance-agreement"), 0.2199, 1e-4);
    for name in ["icc2", "icc2:reml"] {
        close(part(name, "shrout_fleiss", "unit-variance"), 2.5556, 1e-4);
        close(part(name, "shrout_fleiss", "rater-variance"), 5.2444, 1e-4);
        close(part(name, "shrout_fleiss", "residual-variance"), 1.0194, 1e-4);
    }
    close(part("icc1k:reml", "krippendorff2011", "scores-averaged"), 12.0 / (2.0 + 2.0 / 3.0 + 1.5), 1e-12);
    assert_eq!(IccForm::ICC3K.to_string(), "ICC(3,k) = ICC(C,k)");
    // Without ties, the mean Spearman correlation is (k W - 1) / (k - 1).
    let ranks = fitted("kendall-w", &rows("1 2 1; 2 1 3; 3 4 2; 4 3 4"));
    close(ranks.parts()[0].1, (3.0 * ranks.estimate().unwrap() - 1.0) / 2.0, 1e-12);
}

#[test]
fn unused_categories_tolerances_and_custom_weights_count() {
    let data = rows("1 1; 2 2; 1 2; 2 2");
    let mut builder = Builder::new(["a", "b"]);
    for row in &data {
        builder.unit((0..).zip(row.iter().flatten().copied()));
    }
    let declared = builder.categories(4, None);
    close(build("brennan-prediger", &declared).unwrap().estimate().unwrap(), (0.75 - 0.25) / 0.75, 1e-12);
    close(build("gwet", &declared).unwrap().estimate().unwrap(), (0.75 - 5.0 / 32.0) / (27.0 / 32.0), 1e-12);
    same("cohen", build("cohen", &declared).unwrap().estimate().ok(), value("cohen", &data));

    let near = Ratings::from_rows(rows("0.1 0.4; 0.8 1.1; 1 1.5; 2 2")).unwrap();
    assert_eq!(PercentAgreement::new(&near, 0.3).unwrap().estimate(), Ok(0.75));

    let (ratings, linear) = (Ratings::from_rows(dataset("uneven_pair")).unwrap(), || {
        Weights::Custom(Custom::of_numbers(|a, b| 3.0 * (a - b).abs()))
    });
    for (name, custom) in
        [("gwet:linear", Kappa::gwet(&ratings, linear())), ("cohen:linear", Kappa::cohen(&ratings, linear()))]
    {
        let lower = |coefficient: &dyn Coefficient| {
            coefficient.interval(Confidence::default(), None).ok().map(|interval| interval.lower)
        };
        same(name, lower(&custom.unwrap()), lower(&*build(name, &ratings).unwrap()));
    }
}

#[test]
fn tests_and_limits_hold_at_a_hundred_million_ratings() {
    let few = Ratings::from_rows(rows("0 0; 0 1; 1 0; 1 1")).unwrap();
    let many = few.of_units([12_502_500, 12_497_500, 12_497_500, 12_502_500].into_iter().enumerate());
    // The correlation is 0.0002, and z is that times the root of the 50 million units.
    let (error, z) = (5e7f64.sqrt().recip(), 2f64.sqrt());
    for (name, p_value) in [
        ("cohen", 0.157299),
        ("fleiss", 0.157299),
        ("icc1", 0.078650),
        ("icc2", 0.078650),
        ("kendall-w", 0.158655),
    ] {
        let coefficient = build(name, &many).unwrap();
        close(coefficient.test().unwrap().p_value, p_value, 1e-4);
        if name != "kendall-w" {
            close(
                coefficient.interval(Confidence::default(), None).unwrap().lower,
                (z - 1.959964) * error,
                1e-7,
            );
        }
    }
}
