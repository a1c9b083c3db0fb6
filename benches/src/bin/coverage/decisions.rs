//! How often `compare` and `judge` reject a true null, and whether `plan`'s studies meet their goal.

use anyhow::{Context, Result};
use coincide::bootstrap::stream;
use coincide::data::Variable;
use coincide::{Basis, Candidates, Dataset, Design, Generator, Goal, Options};

use super::{each_set, naming, process};

type Trial<'a> = &'a (dyn Fn(&Design, &Dataset, u64) -> Result<bool> + Sync);

fn share(outcomes: Vec<bool>) -> f64 {
    100.0 * outcomes.iter().filter(|&&outcome| outcome).count() as f64 / outcomes.len() as f64
}

fn differs(data: &Dataset, options: &Options) -> Result<bool> {
    Ok(coincide::compare(data, options, None)?.rows[0].p_value.is_some_and(|p| p < 0.05))
}

/// The first three raters against the last three, on the same units.
fn two_variables(_: &Design, data: &Dataset, _: u64) -> Result<bool> {
    let whole = &data.variables[0];
    let half = |first: bool| Variable {
        name: first.to_string(),
        ratings: whole.ratings.edited(|_, rater, value| ((rater < 3) == first).then_some(value)),
        ..whole.clone()
    };
    differs(&Dataset { variables: vec![half(true), half(false)], ..data.clone() }, &Options::default())
}

/// With two raters, the second group is four times the size.
fn two_groups(design: &Design, data: &Dataset, set: u64) -> Result<bool> {
    let other = Generator::new(&Design {
        units: design.units * if design.raters == 2 { 4 } else { 1 },
        ..design.clone()
    })?
    .dataset(&mut stream(u64::MAX, set));
    let group =
        |name: &str, data: &Dataset| Variable { group: Some(name.into()), ..data.variables[0].clone() };
    differs(
        &Dataset { variables: vec![group("a", data), group("b", &other)], ..data.clone() },
        &Options::default(),
    )
}

fn substitution(_: &Design, data: &Dataset, _: u64) -> Result<bool> {
    let candidates = Candidates { candidate: vec!["r1".into()], ..Candidates::default() };
    let row = coincide::judge(data, &Options::default(), &candidates)?.rows.remove(0);
    Ok(row.lower.is_some_and(|lower| lower > 0.0) || row.upper.is_some_and(|upper| upper < 0.0))
}

pub fn study(sets: u64) -> Result<()> {
    // Where a miss is any other category, or ratings are normal, these two are equal in the population.
    let levels = naming("alpha:nominal alpha:interval")?;
    let two_coefficients = |_: &Design, data: &Dataset, _| differs(data, &levels);
    let trials: [(&str, &str, u32, u32, Trial<'_>); 7] = [
        ("two coefficients", "nom5", 3, 1, &two_coefficients),
        ("two variables", "nom5 ord5 gauss", 6, 1, &two_variables),
        ("two variables, clusters of 5", "nom5", 6, 5, &two_variables),
        ("two groups", "nom5 ord5 gauss", 3, 1, &two_groups),
        ("two groups, one four times the size; two raters", "bin10", 2, 1, &two_groups),
        ("substitution", "nom5 ord5 gauss", 4, 1, &substitution),
        ("substitution, clusters of 5", "nom5", 4, 5, &substitution),
    ];
    println!("| True null | Data | 50 units | 200 units |\n|---|---|--:|--:|");
    for (about, processes, raters, cluster_size, trial) in trials {
        for name in processes.split(' ') {
            print!("| {about} | {name} |");
            for units in [50, 200] {
                let design = Design { units, raters, cluster_size, reliability: Some(0.7), ..process(name) };
                print!(
                    " {:.1} |",
                    share(each_set(&design, 0.0, sets, |data, set| trial(&design, data, set))?)
                );
            }
            println!();
        }
    }
    plans(sets)
}

fn plans(sets: u64) -> Result<()> {
    let above = |x| Goal { above: Some(x), ..Goal::default() };
    let width = |x| Goal { width: Some(x), ..Goal::default() };
    let plans = [
        ("bin50", "alpha", above(0.667)),
        ("bin10", "alpha", Goal { probability: 0.9, ..above(0.667) }),
        ("nom5", "fleiss", width(0.2)),
        ("ord5", "alpha", above(0.75)),
        ("ord5", "alpha", width(0.05)),
        ("gauss", "icc2", above(0.667)),
        ("gauss", "alpha", above(0.77)),
        ("gauss", "alpha", width(0.04)),
    ];
    println!("\n| Data | Coefficient | Goal | Units | Stated | Reached |\n|---|---|---|--:|--:|--:|");
    for (name, coefficient, goal) in plans {
        let design = process(name);
        let options = naming(coefficient)?;
        let units = coincide::plan(Basis::Design(&design), &goal, &options)?.units.context("no plan")?;
        let meets = |data: &Dataset, _| {
            let row = coincide::estimate(data, &options)?.rows.remove(0);
            let limits = row.lower.zip(row.upper);
            Ok(limits.is_some_and(|(lower, upper)| {
                goal.width.map_or(Some(lower) >= goal.above, |width| upper - lower <= width)
            }))
        };
        let reached = share(each_set(&Design { units: units as u32, ..design }, 0.0, sets, meets)?);
        let aim = goal.width.map_or_else(
            || format!("above {}", goal.above.unwrap_or_default()),
            |width| format!("width {width}"),
        );
        println!(
            "| {name} | `{coefficient}` | {aim} | {units} | {:.0} | {reached:.1} |",
            100.0 * goal.probability
        );
    }
    Ok(())
}
