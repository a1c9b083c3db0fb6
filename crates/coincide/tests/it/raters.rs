//! Raters who are a sample of others like them.

use coincide::inference::tails::t_critical;

use super::*;

fn random(coefficients: &str) -> Options {
    Options { rater_sampling: RaterSampling::Random, ..naming(coefficients) }
}

fn value(ratings: &Ratings, name: &str) -> f64 {
    let options = Options { ci: vec![Ci::None], ..naming(name) };
    estimate(&Dataset::from(ratings.clone()), &options).unwrap().rows[0].estimate.unwrap()
}

/// Vr and Vc, with every deletion recomputed. Units are drawn `size` at a time.
fn literal(ratings: &Ratings, name: &str, size: usize) -> [f64; 2] {
    let whole = value(ratings, name);
    let without = |is_deleted: &dyn Fn(usize, u32) -> bool| {
        value(&ratings.edited(|unit, rater, value| (!is_deleted(unit, rater)).then_some(value)), name) - whole
    };
    let raters = 0..ratings.rater_count() as u32;
    let k = raters.len() as f64;
    let spread = |shifts: Vec<f64>| {
        (k - 1.0) / k * shifts.iter().map(|shift| (shift - mean(&shifts)).powi(2)).sum::<f64>()
    };
    let of_draw = |draw: usize| {
        let of_rater = |deleted: u32| {
            (draw * size..(draw + 1) * size)
                .map(|index| without(&|unit, rater| (unit, rater) == (index, deleted)))
                .sum()
        };
        spread(raters.clone().map(of_rater).collect())
    };
    let between = spread(raters.clone().map(|deleted| without(&|_, rater| rater == deleted)).collect());
    [between, (0..ratings.unit_count() / size).map(of_draw).sum()]
}

#[test]
fn the_variance_over_raters_follows_its_definition() {
    let grades = Design {
        kind: Kind::Ordinal,
        units: 60,
        raters: 4,
        rater_spread: 0.6,
        gaps: 0.2,
        ..Design::default()
    };
    let pairs = Design { ratings_per_unit: Some(2), gaps: 0.0, ..grades.clone() };
    let clustered = Design { cluster_size: 4, ..grades.clone() };
    let crowd = Design {
        raters: 40,
        units: 150,
        ratings_per_unit: Some(3),
        gaps: 0.0,
        rater_spread: 1.0,
        ..grades.clone()
    };
    let studies = [
        (&grades, "alpha:interval", 1e-9),
        (&pairs, "alpha:nominal", 1e-9),
        (&clustered, "alpha:nominal", 1e-9),
        (&grades, "brennan-prediger:linear", 1e-9),
        // In these, a part of a deletion is right to first order.
        (&grades, "alpha:ordinal", 0.03),
        (&grades, "fleiss:quadratic", 0.03),
        (&grades, "gwet:unweighted", 0.03),
        (&grades, "conger:linear", 0.03),
        (&pairs, "scott:linear", 0.03),
        (&crowd, "alpha:interval", 0.1),
    ];
    for (design, name, tolerance) in studies {
        let data = simulated(design, 2);
        let [between, by_chance] = literal(&data.variables[0].ratings, name, design.cluster_size as usize);
        let k = f64::from(design.raters);
        let by_chance =
            if name.starts_with("alpha") { by_chance } else { by_chance * ((k - 1.0) / k).powi(2) };
        let se = |options| estimate(&data, &options).unwrap().rows[0].se.unwrap();
        let added = se(random(name)).powi(2) - se(naming(name)).powi(2);
        assert!(between > by_chance, "{name}");
        assert!(
            (added - (between - by_chance)).abs() <= tolerance * between,
            "{name}: {added} against {between} less {by_chance}"
        );
    }
}

#[test]
fn the_classic_interval_for_random_raters_is_gwets() {
    let data = simulated(&Design { units: 50, raters: 5, rater_spread: 0.1, ..Design::default() }, 1);
    let [between, _] = literal(&data.variables[0].ratings, "gwet", 1);
    let fixed = estimate(&data, &naming("gwet")).unwrap().rows.remove(0);
    let row = estimate(&data, &Options { ci: vec![Ci::Classic], ..random("gwet") }).unwrap().rows.remove(0);
    let half_width = t_critical(0.025, 49.0) * (fixed.se.unwrap().powi(2) + between).sqrt();
    close(row.lower, fixed.estimate.unwrap() - half_width, 1e-10);
}

#[test]
fn intervals_for_random_raters_cover_where_those_for_fixed_ones_do_not() {
    let design =
        Design { units: 500, raters: 6, accuracy: Some(0.85), rater_spread: 0.08, ..Design::default() };
    let studies = Sweep { repeats: 300, over: None };
    for row in sweep(&design, &studies, &random("alpha,fleiss,light")).unwrap().rows {
        assert!(row.coverage > Some(0.9), "{row:?}");
    }
    assert!(sweep(&design, &studies, &naming("alpha")).unwrap().rows[0].coverage < Some(0.6));
}

#[test]
fn what_cannot_speak_of_other_raters_says_so() {
    let two = simulated(&Design { kind: Kind::Ordinal, raters: 2, ..Design::default() }, 1);
    let rows = estimate(&two, &random("alpha,cohen,kendall-w,icc2")).unwrap().rows;
    let reasons: Vec<_> = rows.iter().map(|row| row.interval_undefined).collect();
    assert_eq!(
        reasons,
        [
            Some(Undefined::TooFewRaters),
            Some(Undefined::TooFewRaters),
            Some(Undefined::NeedsFixedRaters),
            None
        ]
    );
    assert!(Options { ci: vec![Ci::Bca], ..random("alpha") }.check().is_err());
    assert!(compare(&two, &random("alpha,cohen"), None).is_err());
}
