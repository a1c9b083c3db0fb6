//! Whether the studies that `plan` asks for meet their goal.

use anyhow::{Context, Result};
use coincide::{Basis, Dataset, Design, Goal};

use crate::designs::{each_set, naming, percentage, process};

pub fn study(sets: u64) -> Result<()> {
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
    println!("| Data | Coefficient | Goal | Units | Stated | Reached |\n|---|---|---|--:|--:|--:|");
    for (name, coefficient, goal) in plans {
        let design = process(name);
        let options = naming(coefficient)?;
        let units = coincide::plan(Basis::Design(&design), &goal, &options)?.units.context("no plan")?;
        let meets = |data: Dataset, _| {
            let row = coincide::estimate(&data, &options)?.rows.remove(0);
            let limits = row.lower.zip(row.upper);
            Ok(limits.is_some_and(|(lower, upper)| {
                goal.width.map_or(Some(lower) >= goal.above, |width| upper - lower <= width)
            }))
        };
        let reached =
            percentage(each_set(&Design { units: units as u32, ..design }, sets, meets)?.into_iter());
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
