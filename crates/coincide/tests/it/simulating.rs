//! Sweeps and plans.

use super::*;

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
    let noisy = [Noise::Heavy, Noise::Outliers, Noise::Skewed, Noise::Guesses]
        .map(|noise| Design { noise, ..Design::at_level(Level::Interval) });
    let guessed = Design { noise: Noise::Guesses, ..Design::at_level(Level::Ordinal) };
    let hard = Design { hard_units: 0.2, ..Design::at_level(Level::Interval) };
    for design in shapes.into_iter().chain(noisy).chain([guessed, hard]) {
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
fn a_ceiling_holds_its_share_of_the_ratings() {
    for level in [Level::Ordinal, Level::Interval] {
        let design = Design { units: 10_000, ceiling: Some(0.4), ..Design::at_level(level) };
        let ratings = simulated(&design, 1).into_ratings().unwrap();
        let top = ratings.scale().len() as u32 - 1;
        let at_top = ratings.units().flat_map(|unit| unit.values).filter(|&&value| value == top).count();
        close(Some(at_top as f64 / 30_000.0), 0.4, 0.015);
    }
}

#[test]
fn raters_who_are_drawn_afresh_lower_agreement_and_leave_consistency() {
    let design = Design { units: 50, raters: 8, rater_spread: 0.5, ..Design::at_level(Level::Interval) };
    let rows = sweep(&design, &Sweep { repeats: 200, over: None }, &naming("icc2,icc3")).unwrap().rows;
    for (row, wanted) in rows.iter().zip([0.8 / 1.25, 0.8]) {
        close(row.population, wanted, 0.005);
        close(row.mean, wanted, 0.02);
    }
    assert!(rows[0].sd.unwrap() > 1.5 * rows[1].sd.unwrap());
}

#[test]
fn fresh_studies_of_the_planned_size_meet_the_goal() {
    let design = Design { shares: vec![0.6, 0.3, 0.1], ..Design::default() };
    let options = naming("alpha");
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

#[test]
fn hard_units_are_at_worst_guessed() {
    let design = Design { units: 50_000, accuracy: Some(0.6), hard_units: 0.2, ..Design::default() };
    // A fifth have an accuracy of one half, and the rest 0.625.
    close(
        estimate(&simulated(&design, 1), &naming("alpha")).unwrap().rows[0].estimate,
        0.8 * 0.25 * 0.25,
        0.01,
    );
}
