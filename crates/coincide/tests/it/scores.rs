//! Very many scores, which are analysed without their ranks.

use coincide::ndarray::{Array2, ShapeBuilder};
use coincide::siblings::{Anova, IccForm, KendallW, Ties};
use coincide::{Alpha, Coefficient, Confidence, Interval, Metric, Ratings, Statistic};

const UNITS: usize = 16_385;

fn score((unit, rater): (usize, usize)) -> f64 {
    ((unit as f64).powf(1.5).sin() + ((unit * (rater + 2)) as f64).powf(1.3).cos() / 4.0).exp()
}

fn of_array(scores: &Array2<f64>) -> Ratings {
    Ratings::from_array(scores.view()).unwrap()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn results(ratings: &Ratings) -> Vec<(f64, Interval)> {
    let coefficients: [Box<dyn Coefficient>; 4] = [
        Box::new(Alpha::new(ratings, Metric::Interval).unwrap()),
        Box::new(Anova::new(ratings).unwrap().icc(IccForm::ICC2)),
        Box::new(Alpha::new(ratings, Metric::Ordinal).unwrap()),
        Box::new(KendallW::new(ratings, Ties::Corrected).unwrap()),
    ];
    let result = |coefficient: Box<dyn Coefficient>| {
        (coefficient.estimate().unwrap(), coefficient.interval(Confidence::default(), None).unwrap())
    };
    coefficients.map(result).into()
}

#[test]
fn interval_alpha_is_one_less_the_ratio_of_two_variances() {
    let scores = Array2::from_shape_fn((UNITS, 4), score);
    let ratings = of_array(&scores);
    assert!(ratings.continuum().is_some());
    let within = scores.rows().into_iter().map(|unit| unit.var(1.0)).sum::<f64>() / UNITS as f64;
    let alpha = Alpha::new(&ratings, Metric::Interval).unwrap().estimate().unwrap();
    assert!((alpha - (1.0 - within / scores.var(1.0))).abs() < 1e-12);
}

#[test]
fn the_bits_depend_on_neither_the_reader_nor_the_threads() {
    let gappy = |(unit, rater)| if (unit * rater) % 7 == 1 { f64::NAN } else { score((unit, rater)) };
    let by_rows = Array2::from_shape_fn((UNITS, 5), gappy);
    let by_columns = Array2::from_shape_fn((UNITS, 5).f(), gappy);
    let wanted = on_threads(1, || results(&of_array(&by_rows)));
    assert_eq!(on_threads(3, || results(&of_array(&by_columns))), wanted);
    let ranked = Ratings::from_rows(by_rows.rows().into_iter().map(|unit| unit.to_vec())).unwrap();
    assert!(ranked.continuum().is_some());
    assert_eq!(on_threads(2, || results(&ranked)), wanted);
}

#[test]
fn the_interval_hardly_moves_where_scores_become_a_continuum() {
    let with_floor = |at| (score(at) - 1.5).max(0.0);
    let nearly_exact = |(unit, rater)| with_floor((unit, 0)) * (1.0 + rater as f64 * 1e-6);
    for score in [&score as &dyn Fn(_) -> f64, &with_floor, &nearly_exact] {
        // One unit of a single rating is left out of alpha, and takes the ratings past 65,536.
        let with_single =
            |(unit, rater)| if unit == UNITS - 1 && rater > 0 { f64::NAN } else { score((unit, rater)) };
        let more = of_array(&Array2::from_shape_fn((UNITS, 4), with_single));
        let fewer = of_array(&Array2::from_shape_fn((UNITS - 1, 4), score));
        assert!(more.continuum().is_some() && fewer.continuum().is_none());
        let (_, found) = results(&more)[0];
        let (_, wanted) = results(&fewer)[0];
        let tolerance = (wanted.upper - wanted.lower) / 100.0;
        assert!((found.lower - wanted.lower).abs() < tolerance, "{found:?} against {wanted:?}");
        assert!((found.upper - wanted.upper).abs() < tolerance, "{found:?} against {wanted:?}");
    }
}

#[test]
fn a_wild_first_score_costs_no_digits() {
    let mut scores = Array2::from_shape_fn((UNITS, 4), score);
    scores[[0, 0]] = 1e13;
    let within = scores.rows().into_iter().map(|unit| unit.var(1.0)).sum::<f64>() / UNITS as f64;
    let alpha = Alpha::new(&of_array(&scores), Metric::Interval).unwrap().estimate().unwrap();
    assert!((alpha - (1.0 - within / scores.var(1.0))).abs() < 1e-12, "{alpha}");
}
