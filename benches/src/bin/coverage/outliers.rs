//! The default's worst known case: rare gross errors.

use anyhow::Result;

use super::{Cell, across, each_set, limits, naming, process, summary};

pub fn study(sets: u64) -> Result<()> {
    let designs = vec![process("outliers")];
    let designs = across(designs, &[10, 20, 30, 50, 100, 300], |design, units| design.units = units);
    let designs = across(designs, &[2, 4, 8], |design, raters| design.raters = raters);
    let designs =
        across(designs, &[0.3, 0.667, 0.85, 0.95], |design, alpha| design.reliability = Some(alpha));
    let options = naming("alpha")?;
    let mut cells = Vec::new();
    for design in designs {
        let studies =
            each_set(&design, 0.0, sets, |data, _| Ok(limits(&coincide::estimate(data, &options)?.rows[0])))?;
        cells.extend(Cell::of(studies.into_iter(), design.reliability.unwrap_or_default()));
    }
    let (mean, worst) = summary(cells.iter());
    println!("Coverage is {mean:.1}% on average and {worst:.1}% in the worst cell.");
    Ok(())
}
