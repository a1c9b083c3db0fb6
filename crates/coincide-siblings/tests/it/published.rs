//! The values of other programs, and the inputs on which those go wrong.

use coincide_inference::Sample;
use coincide_metrics::Custom;
use coincide_ratings::Builder;

use super::*;

#[test]
fn each_reference_value_is_reproduced() {
    for line in file("expected").lines().skip(1) {
        let [data, name, variant, quantity, wanted, ..] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let sibling = Sibling::named(name, variant);
        let coefficient = fitted(sibling, &dataset(data));
        let wanted: f64 = wanted.parse().unwrap();
        let check = |got: f64, wanted: f64, tolerance: f64| {
            assert!((got - wanted).abs() <= tolerance, "{line}: got {got}")
        };
        let interval = || coefficient.classic_interval(Confidence::default());
        let test = || coefficient.test().unwrap();
        match quantity {
            "estimate" if variant == "reml" => check(coefficient.estimate().unwrap(), wanted, 1e-6),
            "estimate" => check(coefficient.estimate().unwrap(), wanted, 1e-9),
            "se" => check(coefficient.standard_error().unwrap(), wanted, 1e-9),
            "lower" => check(interval().unwrap().lower, wanted, 1e-7),
            "upper" => check(interval().unwrap().upper, wanted.min(1.0), 1e-7),
            "statistic" => check(test().statistic, wanted, 1e-8),
            "df1" => check(test().df1.unwrap(), wanted, 0.0),
            "df2" => check(test().df2.unwrap(), wanted, 0.0),
            "p_value" => check(test().p_value, wanted, 1e-6 * wanted),
            other => panic!("there is no quantity {other}"),
        }
    }
}

#[test]
fn inputs_that_other_tools_get_wrong_are_right() {
    let steps: Rows = (1..=10).map(|a| vec![Some(f64::from(a)), Some(f64::from((a + 1).min(10)))]).collect();
    close(value(Sibling::Kappa(Chance::Cohen, Weighting::Quadratic), &steps).unwrap(), 0.945, 5e-4);
    close(value(COHEN, &rows("1 2; 1 2; 2 3; 2 3")).unwrap(), -1.0 / 3.0, 1e-12);
    close(value(GWET, &dataset("krippendorff2011")).unwrap(), 0.775, 5e-4);

    let fleiss = fitted(FLEISS, &dataset("diagnoses"));
    close(fleiss.standard_error().unwrap(), 0.054, 5e-4);
    close(fleiss.test().unwrap().p_value, 9.85e-70, 1e-72);
    assert_eq!(fitted(Sibling::Light, &dataset("diagnoses")).test(), None);

    let average = Sibling::Anova(IccForm::ICC2K);
    let interval =
        fitted(average, &dataset("shrout_fleiss")).classic_interval(Confidence::default()).unwrap();
    close(interval.lower, 0.071, 5e-4);
    close(interval.upper, 0.927, 5e-4);
    assert_eq!(
        fitted(average, &rows("1 3; 3 1; 2 2; 1 2; 3 2")).estimate(),
        Err(Undefined::NonPositiveVariance)
    );

    let constant = rows("0.1 0.1; 0.1 0.1; 0.1 0.1");
    for sibling in [ICC1, ICC2, ICC3, ICC2_REML, Sibling::Concordance, COHEN, FLEISS, Sibling::Light, KENDALL]
    {
        assert_eq!(fitted(sibling, &constant).estimate(), Err(Undefined::NoVariation), "{sibling:?}");
    }
}

#[test]
fn a_design_that_does_not_suit_a_coefficient_is_named() {
    let check = |text: &str, wanted: Undefined, siblings: &[Sibling]| {
        for sibling in siblings {
            let estimate = sibling
                .build(&Ratings::from_rows(rows(text)).unwrap())
                .and_then(|built| Ok(built.estimate()?));
            assert_eq!(estimate, Err(wanted.into()), "{sibling:?}");
        }
    };
    check("1 2 3; 1 1 2", Undefined::NeedsTwoRaters, &[COHEN, SCOTT, Sibling::Concordance]);
    check("1 2 .; . 1 2", Undefined::NoCompleteUnits, &[KENDALL, ICC2, Sibling::PercentAgreement]);
    check("1 .; . 2", Undefined::NoPairableUnits, &[FLEISS, COHEN, ICC1_REML, Sibling::PercentAgreement]);
    check("1 2", Undefined::TooFewUnits, &[ICC2, ICC2_REML, KENDALL, Sibling::Concordance]);
    check("1 2 . .; . . 3 5", Undefined::NotIdentifiable, &[ICC2_REML]);
}

#[test]
fn samples_count_what_was_used_and_left_out() {
    let sample = |sibling| fitted(sibling, &dataset("krippendorff2011")).sample();
    for sibling in [FLEISS, CONGER, ICC1_REML, ICC2_REML] {
        assert_eq!(sample(sibling), Sample { units: 12, raters: Some(4), ratings: 41, left_out: 0 });
    }
    for sibling in [KENDALL, ICC2, Sibling::PercentAgreement] {
        assert_eq!(sample(sibling), Sample { units: 8, raters: Some(4), ratings: 32, left_out: 4 });
    }
    for sibling in [PAIRWISE, Sibling::Light] {
        assert_eq!(sample(sibling), Sample { units: 11, raters: Some(4), ratings: 40, left_out: 1 });
    }
}

#[test]
fn parts_are_those_of_the_papers() {
    let fleiss = fitted(FLEISS, &dataset("diagnoses")).parts();
    close(fleiss.observed_agreement.unwrap(), 0.5556, 1e-4);
    close(fleiss.chance_agreement.unwrap(), 0.2199, 1e-4);
    for sibling in [ICC2, ICC2_REML] {
        let parts = fitted(sibling, &dataset("shrout_fleiss")).parts();
        close(parts.unit_variance.unwrap(), 2.5556, 1e-4);
        close(parts.rater_variance.unwrap(), 5.2444, 1e-4);
        close(parts.residual_variance.unwrap(), 1.0194, 1e-4);
    }
    // Eight units have four ratings, two have three, one has two and one has one.
    let harmonic_mean = 12.0 / (8.0 / 4.0 + 2.0 / 3.0 + 1.0 / 2.0 + 1.0);
    let average = fitted(Sibling::Reml(IccForm::ICC1K), &dataset("krippendorff2011")).parts();
    close(average.scores_averaged.unwrap(), harmonic_mean, 1e-12);
    assert_eq!(IccForm::ICC3K.to_string(), "ICC(3,k) = ICC(C,k)");
    // Without ties, the mean Spearman correlation is (k W - 1) / (k - 1).
    let ranks = fitted(KENDALL, &rows("1 2 1; 2 1 3; 3 4 2; 4 3 4"));
    close(ranks.parts().mean_spearman.unwrap(), (3.0 * ranks.estimate().unwrap() - 1.0) / 2.0, 1e-12);
}

#[test]
fn unused_categories_count_where_chance_depends_on_their_number() {
    let data = rows("1 1; 2 2; 1 2; 2 2");
    let mut builder = Builder::new(["a", "b"]);
    for row in &data {
        builder.unit((0..).zip(row.iter().flatten().copied()));
    }
    let declared = builder.categories(4, None);
    let estimate = |sibling: Sibling| sibling.build(&declared).unwrap().estimate().unwrap();
    close(
        estimate(Sibling::Kappa(Chance::BrennanPrediger, Weighting::Unweighted)),
        (0.75 - 0.25) / 0.75,
        1e-12,
    );
    close(estimate(GWET), (0.75 - 5.0 / 32.0) / (27.0 / 32.0), 1e-12);
    same(COHEN, Some(estimate(COHEN)), value(COHEN, &data));
}

#[test]
fn a_difference_of_exactly_the_tolerance_agrees() {
    let near = Ratings::from_rows(rows("0.1 0.4; 0.8 1.1; 1 1.5; 2 2")).unwrap();
    assert_eq!(PercentAgreement::new(&near, 0.3).unwrap().estimate(), Ok(0.75));
}

#[test]
fn custom_distances_in_any_unit_equal_the_weights_that_they_copy() {
    let ratings = Ratings::from_rows(dataset("uneven_pair")).unwrap();
    let linear = || Weights::Custom(Custom::of_numbers(|a, b| 3.0 * (a - b).abs()));
    let lower =
        |coefficient: &dyn Coefficient| coefficient.interval(Confidence::default(), None).unwrap().lower;
    for (model, custom) in
        [(Chance::Gwet, Kappa::gwet(&ratings, linear())), (Chance::Cohen, Kappa::cohen(&ratings, linear()))]
    {
        let built_in = Sibling::Kappa(model, Weighting::Linear).build(&ratings).unwrap();
        close(lower(&custom.unwrap()), lower(&*built_in), 1e-10);
    }
}

#[test]
fn tests_and_limits_hold_at_a_hundred_million_ratings() {
    let few = Ratings::from_rows(rows("0 0; 0 1; 1 0; 1 1")).unwrap();
    let many = few.of_units([12_502_500, 12_497_500, 12_497_500, 12_502_500].into_iter().enumerate());
    // The correlation is 0.0002, and z is that times the root of the 50 million units.
    let standard_error = 5e7f64.sqrt().recip();
    let z = 2f64.sqrt();
    for (sibling, p_value) in [(COHEN, 0.157299), (FLEISS, 0.157299), (ICC1, 0.078650), (ICC2, 0.078650)] {
        let coefficient = sibling.build(&many).unwrap();
        close(coefficient.test().unwrap().p_value, p_value, 1e-4);
        close(
            coefficient.interval(Confidence::default(), None).unwrap().lower,
            (z - 1.959964) * standard_error,
            1e-7,
        );
    }
    close(KENDALL.build(&many).unwrap().test().unwrap().p_value, 0.158655, 1e-4);
}
