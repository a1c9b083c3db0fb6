//! Each finding is named where it was planted, and none on clean data.

use coincide::results::{
    FindingKind::{self, *},
    Verdict,
};

use super::*;

fn found(data: &Dataset) -> Vec<(FindingKind, Option<String>)> {
    let findings = report(data, &Options::default()).unwrap().chapters.remove(0).findings;
    findings.into_iter().map(|finding| (finding.kind, finding.subject)).collect()
}

/// Simulates ratings, and changes those of the second rater.
fn planted(design: &Design, change: impl Fn(u32) -> u32) -> Dataset {
    let mut data = simulated(design, 3);
    data.variables[0].ratings = data.variables[0]
        .ratings
        .edited(|_, rater, value| Some(if rater == 1 { change(value) } else { value }));
    data
}

fn graded(raters: u32, ratings_per_unit: Option<u32>) -> Design {
    Design {
        kind: Kind::Ordinal,
        units: 100 * raters,
        raters,
        ratings_per_unit,
        reliability: Some(0.9),
        ..Design::default()
    }
}

#[test]
fn clean_data_have_no_findings() {
    for (kind, seed) in [Kind::Categorical, Kind::Ordinal, Kind::Continuous]
        .into_iter()
        .flat_map(|kind| (0..8).map(move |seed| (kind, seed)))
    {
        for design in [graded(2, None), graded(4, None), graded(30, Some(3))] {
            assert_eq!(
                found(&simulated(&Design { kind, gaps: 0.05, ..design }, seed)),
                [],
                "{kind}, seed {seed}"
            );
        }
    }
}

#[test]
fn a_raters_errors_within_clusters_are_no_habit() {
    for kind in [Kind::Categorical, Kind::Ordinal, Kind::Continuous] {
        let design =
            Design { kind, units: 400, cluster_size: 40, reliability: Some(0.3), ..Design::default() };
        let is_false =
            |(kind, _): &(FindingKind, _)| !matches!(kind, TooFewUnits | TooFewRaters | DominantCategory);
        let alarms = (0..100).filter(|&seed| found(&simulated(&design, seed)).iter().any(is_false)).count();
        assert!(alarms <= 2, "{kind}: {alarms} of 100");
    }
}

#[test]
fn a_habit_across_clusters_is_still_named() {
    let design = Design { cluster_size: 10, ..graded(3, None) };
    let second = |kind| (kind, Some("r2".to_owned()));
    assert_eq!(found(&planted(&design, |_| 2))[0], second(ConstantRater));
    assert_eq!(found(&planted(&design, |x| 4 - x))[0], second(ReversedRater));
    assert_eq!(found(&planted(&design, |x| (x + 1).min(4)))[0], second(HigherRater));
}

#[test]
fn an_odd_rater_is_named_alone() {
    type Habit = (FindingKind, fn(u32) -> u32);
    let habits: [Habit; 4] = [
        (ConstantRater, |_| 2),
        (ReversedRater, |x| 4 - x),
        (HigherRater, |x| (x + 1).min(4)),
        (LowerRater, |x| x.max(1) - 1),
    ];
    for (kind, change) in habits {
        for design in [graded(3, None), graded(5, None), graded(30, Some(3))] {
            let raters: Vec<_> =
                found(&planted(&design, change)).into_iter().filter(|(_, rater)| rater.is_some()).collect();
            assert_eq!(raters, [(kind, Some("r2".into()))], "{} raters", design.raters);
        }
    }
    assert_eq!(found(&planted(&Design::default(), |x| 1 - x)), [(ReversedRater, Some("r2".into()))]);
    assert_eq!(found(&planted(&graded(2, None), |x| (x + 1).min(4)))[0], (HigherRater, Some("r2".into())));
}

#[test]
fn findings_about_the_whole_are_named() {
    let rare = Design { units: 400, prevalence: Some(0.03), accuracy: Some(0.95), ..Design::default() };
    assert_eq!(found(&simulated(&rare, 1)), [(DominantCategory, Some("c1".into()))]);
    let leaning = Design { kind: Kind::Continuous, units: 300, bias: 0.8, ..Design::default() };
    assert!(found(&simulated(&leaning, 1)).ends_with(&[(AgreementBelowConsistency, None)]));
    let of_agreement = report(&simulated(&leaning, 1), &naming("icc2,icc3")).unwrap().chapters.remove(0);
    assert_eq!(of_agreement.findings.last().unwrap().kind, TooFewRaters);
    assert_eq!(found(&simulated(&Design { units: 10, ..Design::default() }, 1)), [(TooFewUnits, None)]);
    assert_eq!(
        found(&read("id,coder,label\n1,a,yes\n1,b,Y\n2,a,no\n2,b,N\n", ""))[0],
        (SeparateLabels, Some("b".into()))
    );
    assert_eq!(found(&read("id,a,b\n1,x,x\n2,x,x\n", "")), [(NoVariation, None)]);
}

#[test]
fn the_verdict_rests_on_the_interval_and_the_coefficient_on_the_design() {
    let answer = |kind, units, reliability, gaps| {
        let report = report(
            &simulated(&Design { kind, units, reliability: Some(reliability), gaps, ..Design::default() }, 1),
            &Options::default(),
        )
        .unwrap();
        let headline = report.chapters[0].headline.clone().unwrap();
        assert_eq!(report.shortfalls(0.8).unwrap().is_empty(), headline.verdict == Some(Verdict::Reliable));
        (headline.estimate.coefficient, headline.verdict.unwrap())
    };
    assert_eq!(answer(Kind::Continuous, 500, 0.9, 0.0), (CoefficientName::Alpha, Verdict::Reliable));
    assert_eq!(answer(Kind::Continuous, 2000, 0.73, 0.1), (CoefficientName::Alpha, Verdict::Tentative));
    assert_eq!(answer(Kind::Categorical, 8, 0.95, 0.0), (CoefficientName::Alpha, Verdict::Undecided));
    assert_eq!(answer(Kind::Ordinal, 500, 0.5, 0.0), (CoefficientName::Alpha, Verdict::Unreliable));
    let unlevelled = report(&example("shrout_fleiss", None), &Options::default()).unwrap();
    assert!(unlevelled.chapters[0].headline.is_none());
    assert_eq!(unlevelled.shortfalls(0.8).unwrap().len(), 4);
}

#[test]
fn habits_show_through_skew_a_typing_error_and_an_exception() {
    let named = |data: &Dataset| found(data).into_iter().find(|(_, rater)| rater.is_some());
    let rewritten = |level, change: fn(usize, u32, f64) -> f64| {
        let ratings = simulated(&Design { units: 60, ..Design::at_level(level) }, 1).into_ratings().unwrap();
        let row = |index| {
            ratings
                .unit(index)
                .values
                .iter()
                .zip(0..)
                .map(|(&value, rater)| change(index, rater, ratings.scale().numbers()[value as usize]))
                .collect::<Vec<_>>()
        };
        Dataset::at_level(Ratings::from_rows((0..60).map(row)).unwrap(), level)
    };
    let second = |kind| Some((kind, Some("2".to_owned())));
    assert_eq!(
        named(&rewritten(Level::Ratio, |_, rater, x| if rater == 1 { 2.0 * x } else { x })),
        second(HigherRater)
    );
    assert_eq!(
        named(&rewritten(Level::Interval, |unit, rater, x| if (unit, rater) == (7, 0) {
            5130.0
        } else {
            x + f64::from(rater % 2)
        })),
        second(HigherRater)
    );
    assert_eq!(
        named(&rewritten(Level::Ordinal, |unit, rater, x| if rater == 1 && unit > 0 { 3.0 } else { x })),
        second(ConstantRater)
    );
    let lazy =
        planted(
            &Design { units: 300, categories: Some(5), ..Design::default() },
            |x| if x < 3 { 4 } else { x },
        );
    assert_eq!(named(&lazy), Some((LeaningRater, Some("r2".into()))));
}

#[test]
fn a_rater_who_answers_at_random_is_named() {
    let designs = [
        Design::default(),
        Design { prevalence: Some(0.15), ..Design::default() },
        Design { categories: Some(6), raters: 5, ..Design::default() },
        Design { ceiling: Some(0.5), ..graded(3, None) },
        graded(30, Some(2)),
        Design::at_level(Level::Interval),
    ];
    for design in designs {
        let mut data = simulated(&design, 3);
        let ratings = &data.variables[0].ratings;
        let values = ratings.scale().len() as u64;
        let guess = |unit: usize| {
            (((unit as u64 + 1).pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) % values) as u32
        };
        data.variables[0].ratings =
            ratings.edited(|unit, rater, value| Some(if rater == 1 { guess(unit) } else { value }));
        let raters: Vec<_> = found(&data)
            .into_iter()
            .filter(|(kind, rater)| rater.is_some() && *kind != DominantCategory)
            .collect();
        assert_eq!(raters, [(RandomRater, Some("r2".into()))], "{design:?}");
    }
}

#[test]
fn a_tie_breaker_is_noticed_and_a_third_rater_on_any_units_is_not() {
    for (kind, tolerated) in [(Kind::Categorical, 0), (Kind::Ordinal, 0), (Kind::Ordinal, 1)] {
        let whole = simulated(&Design { kind, units: 200, reliability: Some(0.6), ..Design::default() }, 1);
        let ratings = &whole.variables[0].ratings;
        let with_third_where = |is_asked: &dyn Fn(usize) -> bool| {
            let mut data = whole.clone();
            data.variables[0].ratings =
                ratings.edited(|unit, rater, value| (rater < 2 || is_asked(unit)).then_some(value));
            found(&data).into_iter().filter(|(kind, _)| *kind != TooFewUnits).collect::<Vec<_>>()
        };
        let is_disputed =
            |unit: usize| ratings.unit(unit).values[0].abs_diff(ratings.unit(unit).values[1]) > tolerated;
        assert_eq!(with_third_where(&is_disputed), [(ExtraRatingsOnDisputes, None)], "{kind}");
        assert_eq!(with_third_where(&|unit| unit % 4 == 0), [], "{kind}");
    }
}

#[test]
fn a_clean_sparse_crowd_has_no_odd_rater() {
    let design = Design {
        units: 400,
        raters: 200,
        ratings_per_unit: Some(2),
        reliability: Some(0.2),
        ..Design::default()
    };
    for kind in [Kind::Categorical, Kind::Ordinal] {
        let names_a_rater = |&seed: &u64| {
            found(&simulated(&Design { kind, ..design.clone() }, seed))
                .iter()
                .any(|(_, rater)| rater.is_some())
        };
        assert!((0..100).filter(names_a_rater).count() <= 1, "{kind}");
    }
}
