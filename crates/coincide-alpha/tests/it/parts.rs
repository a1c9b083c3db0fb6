//! Alpha by category, pair and rater, against alpha of the edited data.

use coincide_alpha::Edit;
use coincide_inference::jackknife;

use super::*;

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_category_against_the_rest_is_alpha_of_two_categories(rows in any_rows()) {
        let whole = fitted(&rows, &Metric::Interval);
        for (&number, got) in whole.tallies().ratings().scale().numbers().iter().zip(whole.each_category()) {
            let merged = mapped(&rows, |x| f64::from(x == number));
            same(got.ok(), alpha(&merged, &Metric::Nominal).ok());
        }
    }

    #[test]
    fn a_pair_is_alpha_of_two_columns(rows in any_rows(), metric in any_metric()) {
        let whole = fitted(&rows, &metric);
        let everyone = vec![true; rows[0].len()];
        let pairs = whole.tallies().cross_tables(&everyone, |a, b, table| (a, b, whole.of_pair(table)));
        for (a, b, got) in pairs.unwrap() {
            same(got.ok(), alpha(&rows.iter().map(|unit| vec![unit[a], unit[b]]).collect(), &metric).ok());
        }
    }
}

/// A crowd large enough for the shortcut, with `values` distinct values and 2 to 4 ratings a unit.
fn crowd(values: u64) -> Ratings {
    // Knuth's linear congruential generator.
    let mut state = 1u64;
    let mut next = move |bound: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % bound
    };
    let mut records = Vec::new();
    for unit in 0..3000u64 {
        let truth = next(values);
        let first = next(300);
        for place in 0..2 + unit % 3 {
            let value = if next(4) == 0 { next(values) } else { truth };
            records.push((unit, (first + 7 * place) % 300, 9.0 * value as f64 / values as f64));
        }
    }
    Ratings::from_records(records).unwrap()
}

/// Returns how far alpha moves without each unit.
fn shifts_of_units(alpha: &Alpha) -> Vec<f64> {
    let of_patterns = jackknife::shifts(alpha).unwrap();
    (0..alpha.tallies().ratings().unit_count()).map(|unit| of_patterns[alpha.pattern_of(unit)]).collect()
}

fn check_edit(ratings: &Ratings, metric: &Metric, edit: Edit<'_>) {
    const RATER: usize = 2;
    let before = Alpha::new(ratings, metric.clone()).unwrap();
    let edited = before.edit_each_rater(edit, |_, edited| edited.unwrap()).unwrap().swap_remove(RATER);
    let afresh = ratings.edited(|unit, rater, value| match edit {
        _ if rater as usize != RATER => Some(value),
        Edit::Remove => None,
        Edit::Replace(answers) => answers[unit].or(Some(value)),
    });
    let after = Alpha::new(&afresh, metric.clone()).unwrap();
    // With many values, the ranks of a light rater's edit are followed to first order.
    let is_first_order = matches!(metric, Metric::Ordinal) && ratings.scale().len() > 256;
    close(edited.alpha, after.estimate().unwrap(), if is_first_order { 3e-5 } else { 1e-10 });

    let squares = |shifts: &[f64]| shifts.iter().map(|shift| shift * shift).sum::<f64>();
    let wanted: Vec<f64> =
        shifts_of_units(&after).iter().zip(shifts_of_units(&before)).map(|(new, old)| new - old).collect();
    let mut errors = wanted.clone();
    for &(unit, shift) in &edited.shifts {
        errors[unit] -= shift;
    }
    assert!(
        squares(&errors) < 0.03 * squares(&wanted),
        "{metric:?}: {} of {}",
        squares(&errors),
        squares(&wanted)
    );
}

#[test]
fn editing_a_rater_equals_starting_afresh() {
    for ratings in [Ratings::from_rows(rows(KRIPPENDORFF)).unwrap(), crowd(6), crowd(400)] {
        let answers: Vec<Option<u32>> =
            (0..ratings.unit_count() as u32).map(|unit| (unit % 4 > 0).then_some(unit % 5)).collect();
        for metric in [Metric::Nominal, Metric::Ordinal, Metric::Interval, Metric::Ratio] {
            check_edit(&ratings, &metric, Edit::Remove);
            check_edit(&ratings, &metric, Edit::Replace(&answers));
        }
    }
}

#[test]
fn a_crowd_without_its_only_dissenter_has_no_variation() {
    let rating = |unit: u32, place: u32| {
        let rater = (unit + 7 * place) % 300;
        (unit, rater, if rater == 0 { 0.1 * f64::from(unit) } else { 0.3 })
    };
    let records = (0..3000).flat_map(|unit| (0..3).map(move |place| rating(unit, place)));
    let whole = Alpha::new(&Ratings::from_records(records).unwrap(), Metric::Interval).unwrap();
    let without = whole.edit_each_rater(Edit::Remove, |_, edited| edited.err()).unwrap();
    assert_eq!(without.into_iter().flatten().collect::<Vec<_>>(), [Undefined::NoVariation]);
}

#[test]
fn without_a_pairable_unit_no_value_has_a_position() {
    let categories = fitted(&rows("1 .; . 2"), &Metric::Ordinal).categories();
    assert_eq!(categories.iter().map(|category| category.position).collect::<Vec<_>>(), [None, None]);
}

#[test]
fn the_variance_over_raters_is_that_of_the_worked_example() {
    let text = "0 0 0 0 0; 0 0 0 0 1; 1 1 1 1 1; 1 1 1 1 0; 2 2 2 2 2; 2 2 2 2 0; 0 0 0 0 0; 1 1 1 1 2; 0 0 1 0 1; 2 2 2 2 1; 0 0 0 0 0; 1 1 1 1 1";
    let alpha = fitted(&rows(text), &Metric::Nominal);
    let sampling = alpha.sampling().with_raters(coincide_alpha::RaterSampling::Random);
    let variance = coincide_alpha::Coefficient::rater_variance(&alpha, &sampling).unwrap();
    close(variance.between_raters, 0.070014, 1e-6);
    close(variance.by_chance, 0.008848, 1e-6);
    let interval =
        coincide_alpha::Coefficient::interval(&alpha, coincide_alpha::Confidence::default(), Some(&sampling))
            .unwrap();
    close(interval.lower, 0.021952, 1e-6);
}

#[test]
fn a_few_units_with_most_of_the_ratings_leave_few_degrees_of_freedom() {
    let small = (0..40).map(|unit| format!("{} {}{}", unit % 7, unit % 7 + unit % 2, " .".repeat(38)));
    let large =
        (0..2).map(|unit| (0..40).map(|rater| format!("{} ", 3 * unit + rater % (2 + unit))).collect());
    let alpha = fitted(&rows(&small.chain(large).collect::<Vec<String>>().join(";")), &Metric::Interval);
    let interval =
        coincide_alpha::Coefficient::interval(&alpha, coincide_alpha::Confidence::default(), None).unwrap();
    // On three degrees of freedom, Student's quantile is 3.2 and not 2.
    let standard_error = coincide_inference::jackknife::standard_error(&alpha).unwrap();
    assert!(interval.upper - interval.lower > 2.0 * 2.8 * standard_error, "{interval:?}, {standard_error}");
}
