//! The coverage of intervals over grids of designs.

use anyhow::Result;
use coincide::bootstrap::stream;
use coincide::{Ci, Design, Generator, Kind, Options};

use super::{Cell, across, each_set, limits, naming, process, relative_width, summary};

const PROCESSES: &str = "bin50 bin10 nom5 ord5 gauss lognorm t5";
const UNITS: [u32; 6] = [10, 20, 30, 50, 100, 300];
const RELIABILITIES: [f64; 4] = [0.2, 0.5, 0.8, 0.9];
/// The standard deviation of the raters' effects where an intraclass correlation takes them as random.
const RATER_SPREAD: f64 = 0.3;

fn grid(processes: &str, raters: &[u32], reliabilities: &[f64], gaps: &[f64]) -> Vec<Design> {
    let designs =
        across(processes.split(' ').map(process).collect(), raters, |design, raters| design.raters = raters);
    across(across(designs, reliabilities, |design, r| design.reliability = Some(r)), gaps, |design, gaps| {
        design.gaps = gaps
    })
}

/// Returns the cell of each row of the estimates.
fn cells(
    design: &Design,
    rater_spread: f64,
    options: &Options,
    truths: &[Option<f64>],
    sets: u64,
) -> Result<Vec<Option<Cell>>> {
    let studies = each_set(design, rater_spread, sets, |data, seed| {
        Ok(coincide::estimate(data, &Options { seed, ..options.clone() })?
            .rows
            .iter()
            .map(limits)
            .collect::<Vec<_>>())
    })?;
    let cell = |(row, truth): (usize, &Option<f64>)| {
        Cell::of(studies.iter().map(|study| *study.get(row)?), (*truth)?)
    };
    Ok(truths.iter().enumerate().map(cell).collect())
}

pub fn main(sets: u64) -> Result<()> {
    println!(
        "| Process | {} units |\n|---|{}",
        UNITS.map(|units| units.to_string()).join(" | "),
        "--:|".repeat(UNITS.len())
    );
    let options = naming("alpha")?;
    let mut all = Vec::new();
    for name in PROCESSES.split(' ') {
        print!("| {name} |");
        for units in UNITS {
            let start = all.len();
            for design in grid(name, &[2, 3, 6], &RELIABILITIES, &[0.0, 0.25]) {
                all.extend(
                    cells(&Design { units, ..design.clone() }, 0.0, &options, &[design.reliability], sets)?
                        [0],
                );
            }
            let (mean, worst) = summary(all[start..].iter());
            print!(" {mean:.1} ({worst:.1}) |");
        }
        println!();
    }
    let (mean, worst) = summary(all.iter());
    println!("\n{} cells of {sets} data sets: mean {mean:.1}, worst {worst:.1}.", all.len());
    Ok(())
}

/// Returns each coefficient's value in the population: by its formula for an intraclass correlation
/// of random raters, or else from one very large study.
fn truths(design: &Design, rater_spread: f64, options: &Options) -> Result<Vec<Option<f64>>> {
    let r = design.reliability.unwrap_or_default();
    let raters = rater_spread * rater_spread;
    let exact = |name: String| match name.split(':').next() {
        Some("icc1" | "icc2") => Some(r / (1.0 + raters)),
        Some("icc3") => Some(r),
        _ => None,
    };
    let exact: Vec<_> = options.coefficient.iter().map(|selection| exact(selection.to_string())).collect();
    if exact.iter().all(Option::is_some) {
        return Ok(exact);
    }
    let units = if design.kind == Kind::Continuous { 200_000 } else { 1_000_000 };
    let population =
        Generator::new(&Design { units, cluster_size: 1, ..design.clone() })?.dataset(&mut stream(0, 0));
    let estimates = coincide::estimate(&population, &Options { ci: vec![Ci::None], ..options.clone() })?;
    Ok(estimates.rows.iter().map(|row| row.estimate).collect())
}

/// Prints a row for each coefficient.
fn rows(
    coefficients: &str,
    about: &str,
    designs: &[Design],
    rater_spread: f64,
    units: &[u32],
    sets: u64,
) -> Result<()> {
    let options = naming(coefficients)?;
    let mut all = vec![Vec::new(); options.coefficient.len()];
    for design in designs {
        let truths = truths(design, rater_spread, &options)?;
        for &units in units {
            let cells = cells(&Design { units, ..design.clone() }, rater_spread, &options, &truths, sets)?;
            all.iter_mut().zip(cells).for_each(|(all, cell)| all.extend(cell));
        }
    }
    for (name, cells) in coefficients.split(' ').zip(all) {
        let (mean, worst) = summary(cells.iter());
        println!("| `{name}` | {about} | {} | {mean:.1} | {worst:.1} |", cells.len());
    }
    Ok(())
}

const HEADER: &str = "| Coefficient | Data | Cells | Mean | Worst |\n|---|---|--:|--:|--:|";

pub fn others(sets: u64) -> Result<()> {
    let raters = &[2, 3, 6];
    let units = &[10, 30, 100];
    let some = &[0.2, 0.5, 0.9];
    let biased = |designs, bias: f64| across(designs, &[0.0, bias], |design, bias| design.bias = bias);
    println!("{HEADER}");
    let nominal = biased(grid("bin50 bin10 nom5", raters, some, &[0.0, 0.25]), 0.1);
    let names = "cohen fleiss conger light gwet brennan-prediger pairwise-agreement percent-agreement";
    rows(names, "bin50, bin10, nom5", &nominal, 0.0, units, sets)?;
    let ordinal = biased(grid("ord5", raters, &RELIABILITIES, &[0.0, 0.25]), 0.3);
    let weighted = ["cohen", "fleiss", "conger", "gwet", "brennan-prediger"]
        .map(|name| format!("{name}:linear {name}:quadratic"));
    rows(&weighted.join(" "), "ord5", &ordinal, 0.0, units, sets)?;
    rows("kendall-w", "ord5, gauss", &grid("ord5 gauss", raters, &RELIABILITIES, &[0.0]), 0.0, units, sets)?;
    let gauss = grid("gauss", raters, &RELIABILITIES, &[0.0]);
    rows("icc1 cronbach", "gauss", &gauss, 0.0, units, sets)?;
    rows("ccc", "gauss", &biased(grid("gauss", &[2], &RELIABILITIES, &[0.0]), 0.3), 0.0, units, sets)?;
    rows("icc2 icc3", "gauss, random raters", &gauss, RATER_SPREAD, units, sets)?;
    let sparse = across(grid("gauss", &[20], &RELIABILITIES, &[0.0]), &[2, 4], |design, m| {
        design.ratings_per_unit = Some(m)
    });
    let gappy = [grid("gauss", raters, &RELIABILITIES, &[0.25]), sparse].concat();
    rows("icc1:reml", "gauss with gaps", &gappy, 0.0, units, sets)?;
    rows("icc2:reml icc3:reml", "gauss with gaps, random raters", &gappy, RATER_SPREAD, units, sets)
}

pub fn clusters(sets: u64) -> Result<()> {
    let clustered = |processes, gaps| {
        across(grid(processes, &[2, 4], &[0.5, 0.8], &[gaps]), &[3, 10], |design, size| {
            design.cluster_size = size
        })
    };
    let units = &[60, 150];
    println!("{HEADER}");
    rows("alpha", "bin10, nom5, ord5, gauss", &clustered("bin10 nom5 ord5 gauss", 0.25), 0.0, units, sets)?;
    let names = "cohen fleiss conger light gwet brennan-prediger pairwise-agreement percent-agreement";
    rows(names, "bin10, nom5", &clustered("bin10 nom5", 0.0), 0.0, units, sets)?;
    rows("kendall-w cronbach ccc", "gauss", &clustered("gauss", 0.0), 0.0, units, sets)?;
    rows("icc1 icc2 icc3", "gauss", &clustered("gauss", 0.0), 0.0, units, sets)?;
    rows("icc2:reml", "gauss with gaps", &clustered("gauss", 0.25), 0.0, units, sets / 4)
}

pub fn methods(sets: u64) -> Result<()> {
    let ci = [
        Ci::Auto,
        Ci::Wald,
        Ci::Jackknife,
        Ci::Basic,
        Ci::Percentile,
        Ci::Normal,
        Ci::Bca,
        Ci::Studentized,
        Ci::Krippendorff,
    ];
    let options = Options { ci: ci.to_vec(), replicates: 399, ..naming("alpha")? };
    let mut all = vec![Vec::new(); ci.len()];
    for design in across(grid(PROCESSES, &[2, 6], &[0.5, 0.8], &[0.0]), &[10, 30, 100], |design, units| {
        design.units = units
    }) {
        let cells = cells(&design, 0.0, &options, &vec![design.reliability; ci.len()], sets)?;
        all.iter_mut().zip(cells).for_each(|(all, cell)| all.extend(cell));
    }
    println!("| `--ci` | Mean | Worst | Width |\n|---|--:|--:|--:|");
    for (ci, cells) in ci.iter().zip(&all) {
        let (mean, worst) = summary(cells.iter());
        println!("| `{ci}` | {mean:.1} | {worst:.1} | {:.2} |", relative_width(cells, &all[0]));
    }
    println!("\n{} cells of {sets} data sets, with {} replicates.", all[0].len(), options.replicates);
    Ok(())
}
