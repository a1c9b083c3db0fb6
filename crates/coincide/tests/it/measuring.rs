//! Repeated ratings and measurement error, through `measure`, reports and plans.

use std::fmt::Write;

use coincide::results::{Compared, Contrast, FindingKind, Measurements};

use super::*;

fn measured(data: &Dataset) -> Measurements {
    measure(data, &Options::default(), &Means::default()).unwrap()
}

fn value(result: &Measurements, quantity: Quantity) -> Option<f64> {
    result.row(quantity).unwrap().estimate
}

fn words(result: &dyn Analysis) -> String {
    result.render(Format::Text).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Looks random, from -1 to 1.
fn noise(seed: usize) -> f64 {
    ((seed as f64 + 0.5) * 12.9898).sin().mul_add(43_758.545, 1e6).fract() * 2.0 - 1.0
}

/// Two raters score 60 units twice. `score` takes the true score, an error, the rater and the occasion.
fn study(level: Level, score: impl Fn(f64, f64, usize, usize) -> f64) -> Dataset {
    let record = |index: usize| {
        let unit = index / 4;
        let rater = index / 2 % 2;
        let occasion = index % 2;
        (
            unit,
            ["a", "b"][rater],
            occasion + 1,
            score(100.0 + 80.0 * noise(unit), noise(100 + index), rater, occasion),
        )
    };
    Dataset::at_level(Ratings::from_repeats((0..240).map(record)).unwrap(), level)
}

fn kinds(data: &Dataset) -> Vec<FindingKind> {
    measured(data).variables[0].findings.iter().map(|finding| finding.kind).collect()
}

#[test]
fn the_example_has_lme4s_components() {
    let result = measured(&example("knee_flexion", None));
    // lme4 2.0.6: y ~ 1 + (1 | unit) + (1 | rater) + (1 | unit:rater).
    close(value(&result, Quantity::VarianceUnit), 154.122_525, 1e-3);
    close(value(&result, Quantity::VarianceRater), 3.647_740, 1e-4);
    close(value(&result, Quantity::VarianceInteraction), 8.061_669, 1e-4);
    close(value(&result, Quantity::VarianceResidual), 5.252_389, 1e-4);
    assert!(result.rows().all(|row| row.limits().unwrap().contains(row.value().unwrap())));
    assert_eq!(result.rows_of(Quantity::Bias).count(), 3);
    assert!(result.row(Quantity::Bias).unwrap_err().to_string().contains("3 rows"));
}

#[test]
fn each_finding_names_its_own_fault_and_no_other() {
    let level = Level::Interval;
    assert_eq!(kinds(&study(level, |truth, error, _, _| truth + 5.0 * error)), []);
    assert_eq!(
        kinds(&study(level, |truth, error, _, _| truth * (1.0 + 0.1 * error))),
        [FindingKind::GrowingError]
    );
    let stretched = study(level, |truth, error, rater, _| truth * (1.0 + 0.2 * rater as f64) + 5.0 * error);
    assert_eq!(kinds(&stretched), [FindingKind::ProportionalBias]);
    // Unequal errors alone tilt the plot.
    assert_eq!(kinds(&study(level, |truth, error, rater, _| truth + 150.0 * rater as f64 * error)), []);
    let day = |truth: f64, occasion: usize| 8.0 * (1e3 * truth * occasion as f64).sin();
    assert_eq!(
        kinds(&study(level, |truth, error, _, at| truth + 2.0 * error + day(truth, at))),
        [FindingKind::ChangingUnits]
    );
    let tiring =
        study(level, |truth, error, rater, occasion| truth + 5.0 * error - 4.0 * (rater * occasion) as f64);
    let drift = &measured(&tiring).variables[0].findings[0];
    assert_eq!((drift.kind, drift.subject.as_deref()), (FindingKind::Drift, Some("b")));
    assert!(drift.text.contains("lower on occasion \"2\" than on \"1\""), "{}", drift.text);
    assert_eq!(
        kinds(&study(Level::Ratio, |truth, error, _, _| truth + 5.0 * error)),
        [FindingKind::ConstantError]
    );
}

#[test]
fn at_the_ratio_level_the_limits_are_ratios_unless_a_score_is_zero() {
    let data = study(Level::Ratio, |truth, error, rater, _| {
        truth * (1.0 + 0.25 * rater as f64) * (0.05 * error).exp()
    });
    let result = measured(&data);
    assert_eq!(result.row(Quantity::Bias).unwrap().contrast, Some(Contrast::Ratio));
    close(value(&result, Quantity::Bias), 0.8, 0.01);
    let drawn = result.variables[0].differences[0].limits_of_agreement();
    close(value(&result, Quantity::LoaLower), drawn.lower, 1e-12);
    assert!(words(&result).contains("a over b"));
    // Errors spread evenly over 5% either way have a standard deviation of 0.05 / √3.
    close(result.rows_of(Quantity::CvLog).next().unwrap().estimate, 0.0289, 0.004);

    let with_zero = measured(&read("a,b\n0,1\n5,7\n9,9\n", "level = 'ratio'; raters = ['a', 'b']"));
    close(value(&with_zero, Quantity::Bias), -1.0, 1e-12);
    assert!(words(&with_zero).contains("a score of zero has no ratio"));
}

#[test]
fn the_plot_has_a_band_around_each_line() {
    let bands = |ci| {
        let options = Options { ci: vec![ci], ..Options::default() };
        let result = measure(&example("continuous_pair", None), &options, &Means::default()).unwrap();
        result.render(Format::Html).unwrap().matches("<rect").count()
    };
    assert_eq!((bands(Ci::Auto), bands(Ci::None)), (3, 0));
}

const RUNS: &str = "id,m_1,m_2,h_1,h_2\n1,x,x,x,y\n2,y,y,y,y\n3,x,x,y,y\n4,y,x,x,x\n5,x,x,x,y\n6,y,y,y,\n";

#[test]
fn a_raters_agreement_with_themself_is_that_between_their_occasions() {
    let data = read(RUNS, "names = '{rater}_{occasion}'");
    for coefficient in ["alpha", "cohen"] {
        let options = naming(coefficient);
        let result = measure(&data, &options, &Means::default()).unwrap();
        let own = |rater: Option<&str>| {
            result.rows_of(Quantity::AgreementIntra).find(|row| row.rater.as_deref() == rater)
        };
        let plain =
            |text: &str, settings: &str| estimate(&read(text, settings), &options).unwrap().rows.remove(0);
        for (rater, columns) in [("m", "raters = ['m_1', 'm_2']"), ("h", "raters = ['h_1', 'h_2']")] {
            let wanted = plain(RUNS, columns);
            let got = own(Some(rater)).unwrap();
            assert_eq!((got.estimate, got.lower, got.upper), (wanted.estimate, wanted.lower, wanted.upper));
        }
        let stacked =
            "id,a,b\n1,x,x\n1,x,y\n2,y,y\n2,y,y\n3,x,x\n3,y,y\n4,y,x\n4,x,x\n5,x,x\n5,x,y\n6,y,y\n6,y,\n";
        let wanted = plain(stacked, "raters = ['a', 'b']; unit-col = []; cluster = 'id'");
        close(own(None).unwrap().estimate, wanted.estimate.unwrap(), 1e-12);
        close(own(None).unwrap().lower, wanted.lower.unwrap(), 1e-9);
        assert_eq!(
            value(&result, Quantity::AgreementInter),
            estimate(&data, &options).unwrap().rows[0].estimate
        );
    }
}

#[test]
fn a_report_says_which_reliability_it_gives() {
    let text = |data: &Dataset| words(&report(data, &Options::default()).unwrap());
    let both = text(&example("knee_flexion", Some(Level::Interval)));
    assert!(
        both.contains("3 raters gave 237 ratings to 40 units on 2 occasions. Inter-rater reliability within")
    );
    assert!(both.contains("The intra-rater ICC was 0.969") && both.contains("of one patient"));
    let labels = text(&read(RUNS, "names = '{rater}_{occasion}'"));
    assert!(labels.contains("Intra-rater reliability was estimated by Krippendorff's alpha (nominal)"));
    assert!(!text(&example("shrout_fleiss", Some(Level::Interval))).contains("ntra-rater"));

    let retest = "id,test,retest\n1,10,11\n2,20,19\n3,31,33\n4,42,40\n5,15,15\n";
    for level in ["interval", "ordinal"] {
        let text = text(&read(retest, &format!("names = '{{occasion}}'; level = '{level}'")));
        assert!(text.contains("Intra-rater reliability, between occasions, was estimated"), "{text}");
        assert!(!text.contains("nter-rater") && !text.contains("these raters"), "{text}");
    }
    let result = measured(&read(retest, "names = '{occasion}'"));
    close(value(&result, Quantity::SemIntra), 1.0, 1e-6);
    assert!(result.row(Quantity::IccInter).is_err());
    assert_eq!(result.row(Quantity::Bias).unwrap().between, Some(Compared::Occasions));
}

#[test]
fn copies_in_a_cluster_do_not_narrow_the_intervals_as_new_units_would() {
    let mut text = String::from("knee,patient,a_1,a_2,b_1,b_2\n");
    for knee in 0..120 {
        let score = |at: usize| 50.0 + 20.0 * noise(knee / 4) + noise(100 + knee / 4 * 4 + at);
        writeln!(text, "{knee},{},{},{},{},{}", knee / 4, score(0), score(1), score(2), score(3)).unwrap();
    }
    let settings = "names = '{rater}_{occasion}'; unit-col = ['knee']; ";
    let clustered = read(&text, &format!("{settings}cluster = 'patient'"));
    let plain = measured(&read(&text, &format!("{settings}ignore = ['patient']")));
    for quantity in [Quantity::SemIntra, Quantity::Bias, Quantity::LoaUpper, Quantity::VarianceUnit] {
        let arm = |result: &Measurements| {
            value(result, quantity).unwrap() - result.row(quantity).unwrap().lower.unwrap()
        };
        assert!(arm(&measured(&clustered)) > 1.15 * arm(&plain), "{quantity}");
    }
    let classic =
        measure(&clustered, &Options { ci: vec![Ci::Classic], ..Options::default() }, &Means::default());
    assert!(classic.unwrap().rows().all(|row| row.limits() == Err(Undefined::Clustered)));
}

#[test]
fn a_plan_picks_the_smallest_means_that_measure_finds_reliable_enough() {
    let data = example("knee_flexion", None);
    let goal = Goal { average: Some(0.97), ..Goal::default() };
    let plan = plan(Basis::Pilot(&data), &goal, &Options::default()).unwrap();
    assert_eq!(Vec::from_iter(plan.enough.iter().map(|mean| (mean.raters, mean.repeats))), [(4, 1), (3, 3)]);
    let reliability = |raters: u32, repeats: u32| {
        let means = Means { mean_raters: vec![raters], mean_repeats: vec![repeats] };
        value(&measure(&data, &Options::default(), &means).unwrap(), Quantity::IccMean).unwrap()
    };
    assert!(
        reliability(3, 1).max(reliability(3, 2)) < 0.97 && reliability(4, 1).min(reliability(3, 3)) > 0.97
    );
    assert!(measured(&data).rows_of(Quantity::IccMean).all(|row| plan.means.contains(row)));
    assert!(plan.means.iter().any(|row| row.raters == Some(4)));
}

#[test]
fn what_cannot_be_measured_has_a_reason_or_an_error() {
    let flat = measured(&read("a,b\n3,3\n3,3\n", "level = 'interval'; raters = ['a', 'b']"));
    assert_eq!(flat.row(Quantity::IccInter).unwrap().value(), Err(Undefined::NoVariation));
    let data = example("shrout_fleiss", None);
    let repeats =
        measure(&data, &Options::default(), &Means { mean_raters: vec![1], mean_repeats: vec![2] }).unwrap();
    assert_eq!(repeats.row(Quantity::IccMean).unwrap().value(), Err(Undefined::NoRepeats));
    assert!(
        measure(&data, &Options::default(), &Means { mean_raters: vec![0], ..Means::default() }).is_err()
    );
    assert!(measure(&data, &Options { ci: vec![Ci::Bca], ..Options::default() }, &Means::default()).is_err());
}

#[test]
fn a_report_from_before_the_intervals_still_draws_its_plot() {
    let report = report(&example("continuous_pair", Some(Level::Interval)), &Options::default()).unwrap();
    let mut json: serde_json::Value = serde_json::from_str(&report.render(Format::Json).unwrap()).unwrap();
    let chapter = json["chapters"][0].as_object_mut().unwrap();
    chapter.remove("measurements").unwrap();
    chapter["figures"]["differences"][0].as_object_mut().unwrap().remove("intervals").unwrap();
    let saved = Saved::from_json(&json.to_string()).unwrap();
    assert!(saved.analysis().render(Format::Html).unwrap().contains("Bland-Altman plot"));
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&saved.analysis().render(Format::Json).unwrap()).unwrap(),
        json
    );
}

#[test]
fn dates_give_what_numbered_visits_give_even_if_raters_never_meet() {
    let file = |occasion: fn(usize, usize, usize) -> String| {
        let mut text = String::from("patient,rater,visit,score\n");
        for index in (0..80).rev() {
            let [patient, rater, visit] = [index / 4, index / 2 % 2, index % 2];
            let score = 50.0 + 20.0 * noise(patient) + noise(100 + index) + 2.0 * visit as f64;
            writeln!(text, "p{patient},r{rater},{},{score}", occasion(patient, rater, visit)).unwrap();
        }
        read(&text, "occasion-col = 'visit'; level = 'interval'")
    };
    let numbered = file(|_, _, visit| (visit + 1).to_string());
    let dated = file(|patient, _, visit| format!("2024-0{}-{:02}", visit + 1, patient + 1));
    let apart = file(|_, rater, visit| format!("day {}", 9 * visit + rater + 1));
    let text = |data: &Dataset| {
        let report = words(&report(data, &Options::default()).unwrap());
        report[report.find("Krippendorff's alpha").unwrap()..].to_owned()
    };
    assert_eq!(kinds(&numbered), [FindingKind::Drift]);
    assert_eq!(text(&dated), text(&numbered));
    assert_eq!(text(&apart), text(&numbered));
}

#[test]
fn raters_who_each_meet_one_unit_are_held_by_the_interaction() {
    let score = |index: usize| 20.0 * noise(index / 4) + 4.0 * noise(50 + index / 2) + noise(200 + index);
    let of_raters = |rater: fn(usize) -> usize| {
        let records = (0..120).map(|index| (index / 4, rater(index), index % 2, score(index)));
        measured(&Dataset::at_level(Ratings::from_repeats(records).unwrap(), Level::Interval))
    };
    let nested = of_raters(|index| index / 2);
    // The nested analysis of variance: half the squared difference of two cells' means estimates i + e/2.
    let halved_square = |a: f64, b: f64| (a - b).powi(2) / 2.0;
    let e = mean(&Vec::from_iter((0..60).map(|cell| halved_square(score(2 * cell), score(2 * cell + 1)))));
    let of_cell = |cell: usize| f64::midpoint(score(2 * cell), score(2 * cell + 1));
    let between =
        mean(&Vec::from_iter((0..30).map(|unit| halved_square(of_cell(2 * unit), of_cell(2 * unit + 1)))));
    close(value(&nested, Quantity::VarianceResidual), e, 1e-5);
    close(value(&nested, Quantity::VarianceInteraction), between - e / 2.0, 1e-4);
    assert!(
        nested.row(Quantity::VarianceRater).is_err()
            && nested.row(Quantity::IccIntra).unwrap().limits().is_ok()
    );
    assert!(of_raters(|index| index / 2 % 2).row(Quantity::VarianceRater).is_ok());
}

#[test]
fn one_repeat_leaves_the_inter_rater_interval_much_as_it_was() {
    let limits = |scores: usize| {
        let score = |index: usize| 20.0 * noise(index % 240 / 8) + noise(100 + index);
        let records = (0..scores).map(|index| (index % 240 / 8, index % 8, index / 240, score(index)));
        let result = measured(&Dataset::at_level(Ratings::from_repeats(records).unwrap(), Level::Interval));
        (result.row(Quantity::SemInter).unwrap().limits().unwrap(), words(&result))
    };
    let (without, _) = limits(240);
    let (with, text) = limits(241);
    assert!(
        (with.upper / without.upper - 1.0).abs() < 0.05 && (with.lower / without.lower - 1.0).abs() < 0.05
    );
    assert!(text.contains("rest on the repeats of 0 (1 unit) alone"), "{text}");
}

#[test]
fn anonymous_raters_are_not_said_to_lack_repeats() {
    let text = "id,visit,score\np,1,10\np,1,12\np,2,11\np,2,14\nq,1,20\nq,1,23\nq,2,22\nq,2,21\n";
    let settings = "unit-col = ['id']; rater-col = ''; occasion-col = 'visit'; level = 'interval'";
    let result = measured(&read(text, settings));
    assert!(value(&result, Quantity::IccInter).is_some() && result.row(Quantity::IccIntra).is_err());
    let said = words(&result);
    assert!(said.contains("do not say who gave which rating") && !said.contains("No rater rated"), "{said}");
}
