//! What must not change a coefficient, and what its shortcuts must equal.

use coincide_inference::{unit_count, weighted};

use super::*;

fn built(rows: &Rows) -> impl Iterator<Item = (Sibling, Box<dyn Coefficient>)> {
    let ratings = Ratings::from_rows(rows.clone()).unwrap();
    CLOSED_FORMS.into_iter().filter_map(move |sibling| Some((sibling, sibling.build(&ratings).ok()?)))
}

fn one_fewer(frequencies: &[u64], pattern: usize) -> Vec<u64> {
    let mut fewer = frequencies.to_vec();
    fewer[pattern] -= 1;
    fewer
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn order_and_the_scales_origin_and_size_do_not_matter(
        rows in any_rows(),
        size in prop::sample::select(vec![1e-200, 3.0, 1e200]),
    ) {
        let turned: Rows = rows.iter().rev().map(|unit| unit.iter().rev().copied().collect()).collect();
        let stretched = mapped(&turned, |x| (x - 8.0) * size);
        let offset = mapped(&rows, |x| x + 1e15);
        for sibling in CLOSED_FORMS {
            same(sibling, value(sibling, &stretched), value(sibling, &rows));
            same(sibling, value(sibling, &offset), value(sibling, &rows));
        }
    }

    #[test]
    fn a_frequency_of_two_equals_a_repeated_unit(rows in any_rows()) {
        let repeated = [&rows[..], &rows[..1]].concat();
        for (sibling, coefficient) in built(&rows) {
            let mut frequencies = coefficient.frequencies().to_vec();
            frequencies[coefficient.pattern_of(0)] += 1;
            same(sibling, coefficient.evaluate(&frequencies).ok(), value(sibling, &repeated));

            // Squared, since a root magnifies the rounding of a variance of zero.
            let variance = |statistic: &dyn Statistic| Some(statistic.standard_error().ok()?.powi(2));
            let refitted = coefficient.refit(&frequencies);
            same(sibling, refitted.estimate().ok(), value(sibling, &repeated));
            same(sibling, variance(&*refitted), variance(&*fitted(sibling, &repeated)));
        }
    }

    #[test]
    fn subtracting_a_unit_equals_leaving_it_out(rows in any_rows()) {
        for (sibling, coefficient) in built(&rows) {
            let Ok(without) = coefficient.leave_one_out() else { continue };
            for (pattern, _) in weighted(coefficient.frequencies()) {
                let fewer = one_fewer(coefficient.frequencies(), pattern);
                same(sibling, without[pattern], coefficient.evaluate(&fewer).ok());
            }
        }
    }

    #[test]
    fn in_a_large_sample_influence_and_deletion_are_the_slope_in_a_frequency(rows in any_rows()) {
        for (sibling, coefficient) in built(&rows) {
            let many: Vec<u64> = coefficient.frequencies().iter().map(|few| few * 1_000_000).collect();
            let large = coefficient.refit(&many);
            let Ok(estimate) = large.estimate() else { continue };
            let influence = large.influence().unwrap();
            let without = large.leave_one_out().unwrap();
            let n = unit_count(&many);
            for (pattern, _) in weighted(&many) {
                let slope = n * (estimate - large.evaluate(&one_fewer(&many, pattern)).unwrap());
                for got in [influence[pattern], n * (estimate - without[pattern].unwrap())] {
                    let error = (got - slope).abs() / slope.abs().max(1.0);
                    prop_assert!(error < 1e-3, "{sibling:?}: {got} against {slope}");
                }
            }
        }
    }

    #[test]
    fn a_default_interval_has_width_and_no_nan(rows in any_rows()) {
        for (sibling, coefficient) in built(&rows) {
            let Ok(interval) = coefficient.interval(Confidence::default(), None) else { continue };
            prop_assert!(interval.lower <= interval.upper && interval.upper <= 1.0, "{sibling:?}");
            let estimate = coefficient.estimate().unwrap();
            prop_assert!(interval.lower - 1e-9 <= estimate && estimate <= interval.upper + 1e-9, "{sibling:?}");
            prop_assert!(interval.lower < interval.upper, "{sibling:?}");
        }
    }
}

#[test]
fn a_cross_table_gives_cohens_kappa() {
    let data = dataset("uneven_pair");
    let tallies = Tallies::from(&Ratings::from_rows(data.clone()).unwrap());
    let kappas = tallies.cross_tables(&[true; 2], |_, _, table| Kappa::of_pair(table).ok()).unwrap();
    same(COHEN, kappas[0], value(COHEN, &data));
}

#[test]
fn constant_scores_have_no_correlation_and_say_why() {
    let spearman = |text| fitted(KENDALL, &rows(text)).parts().mean_spearman;
    same(KENDALL, spearman("1 1; 2 3; 3 2"), Some(0.5));
    assert_eq!(spearman("1 2; 2 2; 3 2"), None);
    assert_eq!(fitted(ICC2, &rows("3 3; 3 3; 3 3")).estimate(), Err(Undefined::NoVariation));
}
