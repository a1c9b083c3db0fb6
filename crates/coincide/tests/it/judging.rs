//! A candidate against a panel.

use coincide::inference::tails::{t_critical, t_upper};
use coincide::results::Judgement;

use super::*;

const UNITS: usize = 150;
const PANEL: [u32; 3] = [0, 1, 2];
const CANDIDATE: u32 = 3;

fn study() -> Dataset {
    simulated(
        &Design { units: UNITS as u32, raters: 4, categories: Some(3), gaps: 0.1, ..Design::default() },
        5,
    )
}

fn judged(epsilon: f64) -> Judgement {
    let candidates = Candidates { candidate: vec!["R4".into()], epsilon };
    judge(&study(), &Options::default(), &candidates).unwrap().rows.remove(0)
}

fn given(ratings: &Ratings, unit: usize, rater: u32) -> Option<u32> {
    let unit = ratings.unit(unit);
    unit.raters.iter().position(|&other| other == rater).map(|index| unit.values[index])
}

fn mean_change(ratings: &Ratings) -> f64 {
    let panel = ratings.edited(|_, rater, value| (rater != CANDIDATE).then_some(value));
    let substituted = |replaced: u32| {
        let answer = |unit, rater| if rater == replaced { given(ratings, unit, CANDIDATE) } else { None };
        nominal_alpha(&panel.edited(|unit, rater, value| answer(unit, rater).or(Some(value))))
    };
    mean(&PANEL.map(substituted)) - nominal_alpha(&panel)
}

#[test]
fn substitution_follows_its_definition() {
    let ratings = study().into_ratings().unwrap();
    let row = judged(0.1);
    close(row.difference, mean_change(&ratings), 1e-12);
    let standard_error = jackknife(&[&ratings], 1, |one| mean_change(&one[0])).variance.sqrt();
    let half_width = t_critical(0.025, UNITS as f64 - 1.0) * standard_error;
    close(row.upper, row.difference.unwrap() + half_width, 1e-4);
    // A slip adds two pairs to the disagreement, and the candidate stands in for each of a unit's raters.
    let panel =
        Alpha::new(&ratings.edited(|_, rater, value| (rater != CANDIDATE).then_some(value)), Metric::Nominal)
            .unwrap();
    let sample = panel.sample();
    let slip = 2.0 / (sample.ratings as f64 * panel.disagreement().unwrap().expected);
    let g = 1.96f64.powi(2) * slip * sample.ratings as f64 / sample.units as f64 / 3.0 / 4.0;
    close(row.lower, row.difference.unwrap() - g - half_width.hypot(g), 1e-4);
}

#[test]
fn an_equal_rater_is_seldom_called_better_by_judge_or_diagnose() {
    let candidates = Candidates { candidate: vec!["r4".into()], ..Candidates::default() };
    let plain = Options { ci: vec![Ci::Jackknife], ..Options::default() };
    for (units, cluster_size) in [(30, 1), (60, 5)] {
        let design = Design { units, raters: 4, cluster_size, reliability: Some(0.8), ..Design::default() };
        let times_better = |options: &Options| {
            let is_better = |seed| {
                let data = simulated(&design, seed);
                let raters = diagnose(&data, options, Tables::default()).unwrap().variables.remove(0).raters;
                let by_diagnose = raters
                    .iter()
                    .any(|row| &*row.rater == "r4" && row.upper.is_some_and(|upper| upper < 0.0));
                let by_judge = judge(&data, options, &candidates).unwrap().rows[0].lower > Some(0.0);
                usize::from(by_judge) + usize::from(by_diagnose)
            };
            (0..400).map(is_better).sum::<usize>()
        };
        assert!(times_better(&Options::default()) < 32 && times_better(&plain) > 40, "{units} units");
    }
}

/// For each unit on which they can be compared: 1 if that one did at least as well as the other, else 0.
#[derive(Default)]
struct Wins {
    of_rater: Vec<f64>,
    of_candidate: Vec<f64>,
}

impl Wins {
    fn against(rater: u32, ratings: &Ratings) -> Self {
        let mut wins = Self::default();
        for unit in 0..UNITS {
            let others = PANEL.into_iter().filter(|&other| other != rater);
            let rest: Vec<u32> = others.filter_map(|other| given(ratings, unit, other)).collect();
            let score = |rater| {
                given(ratings, unit, rater).map(|value| rest.iter().filter(|&&other| other == value).count())
            };
            if let Some((own, candidate)) = score(rater).zip(score(CANDIDATE))
                && !rest.is_empty()
            {
                wins.of_rater.push(f64::from(own >= candidate));
                wins.of_candidate.push(f64::from(candidate >= own));
            }
        }
        wins
    }

    fn p_value(&self, epsilon: f64) -> f64 {
        let differences: Vec<f64> =
            self.of_rater.iter().zip(&self.of_candidate).map(|(a, b)| a - b).collect();
        let n = differences.len() as f64;
        let mean = mean(&differences);
        let variance = differences.iter().map(|d| (d - mean).powi(2)).sum::<f64>() / (n - 1.0);
        t_upper((epsilon - mean) / (variance / n).sqrt(), n - 1.0)
    }
}

#[test]
fn the_alternative_annotator_test_follows_its_definition() {
    let ratings = study().into_ratings().unwrap();
    let wins = PANEL.map(|rater| Wins::against(rater, &ratings));
    close(judged(0.1).advantage, mean(&wins.each_ref().map(|wins| mean(&wins.of_candidate))), 1e-12);

    let step = 0.05 / (3.0 * (1.0 + 1.0 / 2.0 + 1.0 / 3.0));
    for epsilon in [0.0, 0.02, 0.04, 0.06, 0.08, 0.1, 0.2] {
        let mut p_values = wins.each_ref().map(|wins| wins.p_value(epsilon));
        p_values.sort_by(f64::total_cmp);
        let rejected = (1..=3).filter(|&rank| p_values[rank - 1] <= rank as f64 * step).max().unwrap_or(0);
        assert_eq!(judged(epsilon).winning_rate, Some(rejected as f64 / 3.0));
    }
    assert_eq!(judged(0.0).winning_rate, Some(0.0));
    assert_eq!(judged(0.2).winning_rate, Some(1.0));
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
