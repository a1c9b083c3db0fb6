//! Comparing, judging, simulating and planning.

use coincide::data::Variable;
use coincide::inference::tails::t_upper;

use super::*;

fn alpha_of(ratings: &Ratings) -> f64 {
    Alpha::new(ratings, Metric::Nominal).unwrap().estimate().unwrap()
}

/// Returns the jackknife's variance and bias of a function of some ratings, deleting `size` units at a time.
fn jackknife(ratings: &[&Ratings], size: usize, function: impl Fn(&[Ratings]) -> f64) -> (f64, f64) {
    let without = |group| {
        let kept = |ratings: &&Ratings| {
            ratings
                .of_units((0..ratings.unit_count()).filter(|unit| unit / size != group).map(|unit| (unit, 1)))
        };
        function(&ratings.iter().map(kept).collect::<Vec<_>>())
    };
    let values: Vec<f64> = (0..ratings[0].unit_count() / size).map(without).collect();
    let (n, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    (
        (n - 1.0) / n * values.iter().map(|value| (value - mean).powi(2)).sum::<f64>(),
        (n - 1.0) * (mean - without(usize::MAX)),
    )
}

fn together(parts: [(&str, Option<&str>, Dataset); 2]) -> Dataset {
    let variables = parts.iter().map(|(name, group, data)| Variable {
        name: name.to_string(),
        group: group.map(String::from),
        ..data.variables[0].clone()
    });
    Dataset { variables: variables.collect(), ..parts[0].2.clone() }
}

#[test]
fn variables_are_paired_groups_independent_and_clusters_deleted_whole() {
    for size in [1, 5] {
        let [a, b] = [1, 2].map(|seed| {
            simulated(
                &Design {
                    units: 40,
                    categories: Some(3),
                    reliability: Some(0.4),
                    cluster_size: size,
                    ..Design::default()
                },
                seed,
            )
        });
        let (first, second) = (a.variables[0].ratings.clone(), b.variables[0].ratings.clone());
        let row =
            compare(&together([("x", None, a.clone()), ("y", None, b.clone())]), &Options::default(), None)
                .unwrap()
                .rows
                .remove(0);
        let (variance, bias) =
            jackknife(&[&first, &second], size as usize, |pair| alpha_of(&pair[0]) - alpha_of(&pair[1]));
        close(row.se, (variance + bias * bias).sqrt(), 1e-10);
        close(
            row.p_value,
            2.0 * t_upper(row.difference.unwrap().abs() / row.se.unwrap(), 40.0 / f64::from(size) - 1.0),
            1e-9,
        );
        if size == 1 {
            let row =
                compare(&together([("x", Some("p"), a), ("x", Some("q"), b)]), &Options::default(), None)
                    .unwrap()
                    .rows
                    .remove(0);
            let [p, q] = [&first, &second].map(|ratings| jackknife(&[ratings], 1, |one| alpha_of(&one[0])));
            close(row.se, (p.0 + q.0 + (p.1 - q.1).powi(2)).sqrt(), 1e-10);
            assert_eq!((&*row.a, &*row.b, row.shared_units), ("p", "q", 0));
        }
    }
}

#[test]
fn groups_that_share_unit_ids_are_paired_like_variables() {
    let cells = |unit: usize, phase: usize| {
        [unit % 3, (unit + unit / 7 * phase) % 3].map(|value| format!("c{value}"))
    };
    let long: String = (0..60)
        .map(|row| format!("u{},{},{}\n", row % 30, 1 + row / 30, cells(row % 30, 1 + row / 30).join(",")))
        .collect();
    let wide: String = (0..60)
        .map(|row| {
            format!(
                "u{},{},{},{}\n",
                row / 2,
                row % 2,
                cells(row / 2, 1)[row % 2],
                cells(row / 2, 2)[row % 2]
            )
        })
        .collect();
    let groups = compare(&read(&format!("id,phase,a,b\n{long}"), "by = 'phase'"), &Options::default(), None)
        .unwrap()
        .rows
        .remove(0);
    let variables = compare(&read(&format!("id,coder,before,after\n{wide}"), ""), &Options::default(), None)
        .unwrap()
        .rows
        .remove(0);
    assert_eq!(groups.shared_units, 30);
    close(groups.se, variables.se.unwrap(), 1e-12);
}

#[test]
fn holm_adjusts_and_a_small_sample_term_is_no_difference() {
    let rows = compare(&example("prevalence", None), &naming("gwet,alpha,fleiss"), None).unwrap().rows;
    let smallest = rows.iter().map(|row| row.p_unadjusted.unwrap()).fold(1.0, f64::min);
    assert_eq!(rows.iter().map(|row| row.p_value.unwrap()).fold(1.0, f64::min), 3.0 * smallest);
    assert!(rows[2].p_value > Some(0.2) && rows[2].p_value == rows[2].p_unadjusted);
    assert!(matches!(
        compare(&example("prevalence", None), &Options::default(), None),
        Err(Error::Usage { .. })
    ));
}

#[test]
fn substitution_and_the_alternative_annotator_test_follow_their_definitions() {
    let data =
        simulated(&Design { units: 150, raters: 4, categories: Some(3), gaps: 0.1, ..Design::default() }, 5);
    let ratings = &data.variables[0].ratings;
    let given = |ratings: &Ratings, unit: usize, rater: u32| {
        let unit = ratings.unit(unit);
        unit.raters.iter().position(|&other| other == rater).map(|index| unit.values[index])
    };
    let change = |all: &[Ratings]| {
        let panel = all[0].edited(|_, rater, value| (rater < 3).then_some(value));
        let replaced = |whom| {
            panel.edited(|unit, rater, value| {
                given(&all[0], unit, 3).filter(|_| rater == whom).or(Some(value))
            })
        };
        (0..3).map(|whom| alpha_of(&replaced(whom))).sum::<f64>() / 3.0 - alpha_of(&panel)
    };
    let judged = |epsilon| {
        judge(&data, &Options::default(), &Candidates { candidate: vec!["R4".into()], epsilon })
            .unwrap()
            .rows
            .remove(0)
    };
    let row = judged(0.1);
    close(row.difference, change(std::slice::from_ref(ratings)), 1e-12);
    close(
        Some(row.upper.unwrap() - row.lower.unwrap()),
        2.0 * 1.977 * jackknife(&[ratings], 1, change).0.sqrt(),
        2e-4,
    );

    // For each rater and unit: the rater's win less the candidate's, and the candidate's.
    let wins = |rater: u32| {
        let win = |unit| {
            let (own, candidate) = (given(ratings, unit, rater)?, given(ratings, unit, 3)?);
            let rest: Vec<u32> = (0..3)
                .filter(|&other| other != rater)
                .filter_map(|other| given(ratings, unit, other))
                .collect();
            let score = |value| rest.iter().filter(|&&other| other == value).count();
            let (theirs, its) =
                (f64::from(score(own) >= score(candidate)), f64::from(score(candidate) >= score(own)));
            (!rest.is_empty()).then_some((theirs - its, its))
        };
        (0..150).filter_map(win).collect::<Vec<_>>()
    };
    let mean = |numbers: &[f64]| numbers.iter().sum::<f64>() / numbers.len() as f64;
    close(
        row.advantage,
        mean(&[0, 1, 2].map(|rater| mean(&wins(rater).iter().map(|win| win.1).collect::<Vec<_>>()))),
        1e-12,
    );
    let rates = [0.0, 0.02, 0.04, 0.06, 0.08, 0.1, 0.2].map(|epsilon| {
        let mut p_values = [0, 1, 2].map(|rater| {
            let d: Vec<f64> = wins(rater).iter().map(|win| win.0).collect();
            let (n, centre) = (d.len() as f64, mean(&d));
            t_upper(
                (epsilon - centre)
                    / (d.iter().map(|d| (d - centre).powi(2)).sum::<f64>() / (n - 1.0) / n).sqrt(),
                n - 1.0,
            )
        });
        p_values.sort_by(f64::total_cmp);
        let rejected =
            (1..=3).filter(|&rank| p_values[rank - 1] <= rank as f64 * 0.05 / 5.5).max().unwrap_or(0);
        assert_eq!(judged(epsilon).winning_rate, Some(rejected as f64 / 3.0));
        rejected
    });
    assert_eq!((rates[0], rates[6]), (0, 3));
}

#[test]
fn candidates_are_ranked_and_few_units_are_not_tested() {
    let mut data = simulated(&Design { raters: 5, ..Design::default() }, 1);
    data.variables[0].ratings = data.variables[0].ratings.edited(|unit, rater, value| match rater {
        0 => Some(unit as u32 % 2),
        _ => (rater > 1 || unit < 20).then_some(value),
    });
    let rows = judge(
        &data,
        &Options::default(),
        &Candidates { candidate: vec!["r1".into(), "r2".into()], epsilon: 0.1 },
    )
    .unwrap()
    .rows;
    let summary: Vec<_> =
        rows.iter().map(|row| (&*row.candidate, row.answered, row.winning_rate, row.panel_raters)).collect();
    assert_eq!(summary, [("r1", 100, Some(0.0), 3), ("r2", 20, None, 3)]);
    assert!(rows[0].upper < Some(0.0));
}

#[test]
fn the_prevalence_paradox_is_one_sweep() {
    let over = Sweep { repeats: 200, .."prevalence=0.5,0.1,0.02".parse().unwrap() };
    let rows = sweep(
        &Design { accuracy: Some(0.95), units: 500, ..Design::default() },
        &over,
        &naming("alpha,gwet"),
    )
    .unwrap()
    .rows;
    for (pair, wanted) in rows.chunks(2).zip([0.81, 0.605, 0.25]) {
        close(pair[0].population, wanted, 0.01);
        close(pair[0].mean, wanted, 0.02);
        close(pair[0].coverage, 0.95, 0.05);
    }
    assert!(rows[1].mean < rows[3].mean && rows[3].mean < rows[5].mean);
}

#[test]
fn each_design_has_its_stated_reliability_and_its_file_reads_back() {
    let shapes = [Level::Nominal, Level::Ordinal, Level::Interval, Level::Ratio].map(Design::at_level);
    let noisy =
        [Noise::Heavy, Noise::Outliers].map(|noise| Design { noise, ..Design::at_level(Level::Interval) });
    for design in shapes.into_iter().chain(noisy) {
        let design = Design { units: 20_000, reliability: Some(0.6), gaps: 0.1, ..design };
        let drawn = estimate(&simulated(&design, 1), &naming("alpha")).unwrap().rows[0].estimate;
        close(drawn, 0.6, 0.015);
        let file = read(
            &simulate(&design, 1).unwrap().render(Format::Csv).unwrap(),
            &format!("level = '{}'", design.level()),
        );
        close(estimate(&file, &naming("alpha")).unwrap().rows[0].estimate, drawn.unwrap(), 1e-12);
    }
}

#[test]
fn fresh_studies_of_the_planned_size_meet_the_goal() {
    let (design, options) = (Design { shares: vec![0.6, 0.3, 0.1], ..Design::default() }, naming("alpha"));
    let planned =
        plan(Basis::Design(&design), &Goal { above: Some(0.6), ..Goal::default() }, &options).unwrap();
    let design = Design { units: planned.units.unwrap() as u32, ..design };
    let met = (0..2000)
        .filter(|&seed| estimate(&simulated(&design, seed), &options).unwrap().rows[0].lower >= Some(0.6))
        .count();
    close(Some(met as f64 / 2000.0), 0.8, 0.035);
    assert!(plan(Basis::Design(&design), &Goal { above: Some(0.8), ..Goal::default() }, &options).is_err());

    let scores = Design { reliability: Some(0.5), ..Design::at_level(Level::Interval) };
    let averaged =
        plan(Basis::Design(&scores), &Goal { average: Some(0.9), ..Goal::default() }, &Options::default())
            .unwrap();
    assert_eq!((averaged.raters_to_average, averaged.units), (Some(9), None));
}

#[test]
fn a_small_group_in_perfect_agreement_is_not_surely_better() {
    let unit = |n: usize| {
        format!("{n},{},c{},c{}\n", n < 15, n % 2, (n + usize::from(n > 15 && n.is_multiple_of(11))) % 2)
    };
    let data = read(&format!("id,small,a,b\n{}", (0..215).map(unit).collect::<String>()), "by = 'small'");
    let row = compare(&data, &Options::default(), None).unwrap().rows.remove(0);
    assert!(row.estimate_a == Some(1.0) && row.difference > Some(0.15) && row.p_value > Some(0.1), "{row:?}");
}

#[test]
fn a_plan_keeps_the_pilots_offsets_and_refuses_what_they_rule_out() {
    let pilot = simulated(&Design { units: 60, bias: 1.0, ..Design::at_level(Level::Interval) }, 1);
    let refusal = plan(Basis::Pilot(&pilot), &Goal { width: Some(0.2), ..Goal::default() }, &naming("icc2"))
        .unwrap_err();
    assert!(refusal.to_string().contains("raters"));
    let averaged = |basis| {
        plan(basis, &Goal { average: Some(0.95), ..Goal::default() }, &naming("icc3"))
            .unwrap()
            .raters_to_average
    };
    assert_eq!(averaged(Basis::PilotWithRaters(&pilot, 5)), averaged(Basis::Pilot(&pilot)));
}
