//! The coverage of intervals over grids of designs.

use std::convert::identity;

use anyhow::Result;
use coincide::{Ci, Dataset, Design, Kind, Noise, Options, RaterSampling};

use crate::cell::{Cell, cells, relative_width, summary, truths};
use crate::designs::{across, grid, naming, process};

const PROCESSES: &str = "bin50 bin10 nom5 ord5 guess5 guess25 ceiling gauss t5 skew hard gross lognorm";
const SCORES: &str = "gauss t5 skew hard gross ceiling guess5";
const KAPPAS: &str = "cohen fleiss conger light gwet brennan-prediger pairwise-agreement percent-agreement";
const RATERS: &[u32] = &[2, 3, 6];
const RELIABILITIES: &[f64] = &[0.2, 0.5, 0.8, 0.9];
const UNITS: &[u32] = &[10, 30, 100, 300];

fn print_header(first: &str, columns: impl IntoIterator<Item = impl ToString>) {
    let columns: Vec<String> = columns.into_iter().map(|column| column.to_string()).collect();
    println!("| {first} | {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len()));
}

pub fn alpha(sets: u64) -> Result<()> {
    const UNITS: [u32; 6] = [10, 20, 30, 50, 100, 300];
    print_header("Process", UNITS.map(|units| format!("{units} units")).into_iter().chain(["All".into()]));
    let options = naming("alpha")?;
    let mut all = Vec::new();
    for name in PROCESSES.split(' ') {
        print!("| {name} |");
        let of_process = all.len();
        for units in UNITS {
            let of_size = all.len();
            for design in grid(name, RATERS, RELIABILITIES, &[0.0, 0.25]) {
                let truth = [design.reliability];
                all.extend(cells(&Design { units, ..design }, identity, &options, &truth, sets)?[0]);
            }
            print!(" {} |", summary(&all[of_size..]));
        }
        println!(" {} |", summary(&all[of_process..]));
    }
    println!("\n{} cells of {sets} data sets: {}.", all.len(), summary(&all));
    Ok(())
}

/// Some coefficients under the designs of several processes.
struct Table<'a> {
    coefficients: &'a str,
    /// Added to each coefficient's name.
    about: &'a str,
    options: Options,
    processes: &'a str,
    designs: &'a dyn Fn(&str) -> Vec<Design>,
    units: &'a [u32],
    change: fn(Dataset) -> Dataset,
    sets: u64,
}

impl<'a> Table<'a> {
    fn new(
        coefficients: &'a str,
        processes: &'a str,
        designs: &'a dyn Fn(&str) -> Vec<Design>,
        sets: u64,
    ) -> Self {
        Self {
            coefficients,
            about: "",
            options: Options::default(),
            processes,
            designs,
            units: UNITS,
            change: identity,
            sets,
        }
    }

    /// Returns the cells of each coefficient.
    fn cells(&self, process: &str) -> Result<Vec<Vec<Cell>>> {
        let options = Options { coefficient: naming(self.coefficients)?.coefficient, ..self.options.clone() };
        let mut all = vec![Vec::new(); options.coefficient.len()];
        for design in (self.designs)(process) {
            let truths = truths(&design, &options)?;
            for &units in self.units {
                let cells =
                    cells(&Design { units, ..design.clone() }, self.change, &options, &truths, self.sets)?;
                for (of_coefficient, cell) in all.iter_mut().zip(cells) {
                    of_coefficient.extend(cell);
                }
            }
        }
        Ok(all)
    }

    /// Prints a row for each coefficient, with a column for each process.
    fn print(&self) -> Result<()> {
        let columns: Vec<_> =
            self.processes.split(' ').map(|process| self.cells(process)).collect::<Result<_>>()?;
        for (row, name) in self.coefficients.split(' ').enumerate() {
            let summaries: Vec<String> = columns.iter().map(|column| summary(&column[row])).collect();
            println!("| `{name}`{} | {} |", self.about, summaries.join(" | "));
        }
        Ok(())
    }

    fn print_with_header(&self) -> Result<()> {
        print_header("Coefficient", self.processes.split(' '));
        self.print()
    }
}

fn biased(designs: Vec<Design>, bias: f64) -> Vec<Design> {
    across(designs, &[0.0, bias], |design, bias| design.bias = bias)
}

pub fn labels(sets: u64) -> Result<()> {
    let designs = |name: &str| biased(grid(name, RATERS, &[0.2, 0.5, 0.9], &[0.0, 0.25]), 0.1);
    Table::new(KAPPAS, "bin50 bin10 nom5", &designs, sets).print_with_header()
}

pub fn grades(sets: u64) -> Result<()> {
    let weighted = ["cohen", "fleiss", "conger", "gwet", "brennan-prediger"]
        .map(|name| format!("{name}:linear {name}:quadratic"));
    let names = format!("alpha:interval {} kendall-w", weighted.join(" "));
    let designs = |name: &str| {
        let with_gaps =
            across(grid(name, RATERS, RELIABILITIES, &[0.2]), &[0.1], |design, bias| design.bias = bias);
        [grid(name, RATERS, RELIABILITIES, &[0.0]), with_gaps].concat()
    };
    Table::new(&names, "ord5 guess5 guess25 ceiling", &designs, sets).print_with_header()
}

pub fn scores(sets: u64) -> Result<()> {
    const CONSISTENT: &str = "icc1:anova icc3:anova ccc kendall-w";
    let complete = |name: &str| grid(name, RATERS, RELIABILITIES, &[0.0]);
    let with_gaps = |name: &str| {
        let sparse = across(grid(name, &[20], &[0.5, 0.9], &[0.0]), &[2, 4], |design, m| {
            design.ratings_per_unit = Some(m)
        });
        [grid(name, &[3, 6], &[0.2, 0.5, 0.9], &[0.25]), sparse].concat()
    };
    // Raters who guess would differ in their accuracy, and not by an offset.
    let unequal = |designs: Vec<Design>| {
        across(designs, &[0.1, 0.4], |design, spread| {
            design.rater_spread = if design.noise == Noise::Guesses { 0.0 } else { spread }
        })
    };
    let table = Table::new(CONSISTENT, SCORES, &complete, sets);
    table.print_with_header()?;
    Table::new("icc2:anova", SCORES, &|name| unequal(complete(name)), sets).print()?;
    Table::new("icc1:reml icc3:reml", SCORES, &with_gaps, sets / 2).print()?;
    Table::new("icc2:reml", SCORES, &|name| unequal(with_gaps(name)), sets / 2).print()?;
    let classic = Options { ci: vec![Ci::Classic], ..Options::default() };
    Table {
        about: ", classic",
        options: classic.clone(),
        ..Table::new("icc3:anova", SCORES, &complete, sets)
    }
    .print()?;
    Table {
        about: ", classic",
        options: classic.clone(),
        ..Table::new("icc2:anova", SCORES, &|name| unequal(complete(name)), sets)
    }
    .print()?;

    let by_default = table.cells("gauss")?;
    let by_classic = Table { options: classic, ..table }.cells("gauss")?;
    println!("\nOn gauss, the default's width over the classic interval's:\n");
    for ((name, default), classic) in CONSISTENT.split(' ').zip(&by_default).zip(&by_classic) {
        println!("- `{name}` {:.2}", relative_width(default, classic));
    }
    Ok(())
}

pub fn raters(sets: u64) -> Result<()> {
    const PROCESSES: &str = "bin50 nom5 ord5 gauss";
    let designs = |name: &str| {
        let base = process(name);
        let unequal = match base.kind {
            Kind::Categorical => Design { accuracy: Some(0.85), rater_spread: 0.08, ..base },
            _ => Design { rater_spread: 0.3, ..base },
        };
        across(vec![unequal], &[3, 5, 10, 20, 100], |design, raters| {
            design.raters = raters;
            design.ratings_per_unit = (raters > 10).then_some(3);
        })
    };
    let random = Options { rater_sampling: RaterSampling::Random, ..Options::default() };
    let fixed =
        Table { units: &[50, 500], about: ", fixed", ..Table::new("alpha", PROCESSES, &designs, sets) };
    fixed.print_with_header()?;
    let random = Table { about: ", random", options: random, ..fixed };
    random.print()?;
    Table { coefficients: "fleiss conger gwet", processes: "bin50 nom5 ord5", ..random }.print()
}

pub fn clusters(sets: u64) -> Result<()> {
    let clustered = |name: &str, gaps: f64| {
        across(grid(name, &[2, 4], &[0.5, 0.8], &[gaps]), &[3, 10], |design, size| design.cluster_size = size)
    };
    let complete = |name: &str| clustered(name, 0.0);
    let with_gaps = |name: &str| clustered(name, 0.25);
    let units = &[60, 150];
    Table { units, ..Table::new(&format!("alpha {KAPPAS}"), "bin10 nom5", &complete, sets) }
        .print_with_header()?;
    println!();
    let of_scores = "alpha kendall-w ccc icc1:anova icc2:anova icc3:anova";
    Table { units, ..Table::new(of_scores, "ord5 gauss t5", &complete, sets) }.print_with_header()?;
    Table { units, ..Table::new("icc3:reml", "ord5 gauss t5", &with_gaps, sets / 2) }.print()
}

pub fn extremes(sets: u64) -> Result<()> {
    /// Every twentieth unit keeps its sixty ratings, and the others two. Those few hold 61% of the ratings.
    fn uneven(mut data: Dataset) -> Dataset {
        let is_kept = |unit: usize, rater: u32| unit.is_multiple_of(20) || rater as usize / 2 == unit % 30;
        let ratings = &mut data.variables[0].ratings;
        *ratings = ratings.edited(|unit, rater, value| is_kept(unit, rater).then_some(value));
        data
    }
    let many_raters = |name: &str| grid(name, &[60], RELIABILITIES, &[0.0]);
    let complete = |name: &str| grid(name, RATERS, RELIABILITIES, &[0.0]);
    let table = Table::new("alpha", "nom5 ord5 gauss", &many_raters, sets);
    Table { about: ", uneven units", change: uneven, units: &[20, 60, 200, 600], ..table }
        .print_with_header()?;
    println!();
    Table::new("alpha:interval icc3:anova", "lognorm", &complete, sets).print_with_header()
}

pub fn methods(sets: u64) -> Result<()> {
    let ci = [
        Ci::Auto,
        Ci::Classic,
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
    let designs = PROCESSES.split(' ').flat_map(|name| grid(name, &[2, 6], &[0.5, 0.8], &[0.0])).collect();
    let mut all = vec![Vec::new(); ci.len()];
    for design in across(designs, &[10, 30, 100], |design, units| design.units = units) {
        let cells = cells(&design, identity, &options, &vec![design.reliability; ci.len()], sets)?;
        for (of_method, cell) in all.iter_mut().zip(cells) {
            of_method.extend(cell);
        }
    }
    print_header("`--ci`", ["Coverage", "Width"]);
    for (ci, cells) in ci.iter().zip(&all) {
        println!("| `{ci}` | {} | {:.2} |", summary(cells), relative_width(cells, &all[0]));
    }
    println!("\n{} cells of {sets} data sets, with {} replicates.", all[0].len(), options.replicates);
    Ok(())
}
