//! How often a 5% test, or a 95% interval of a difference, rejects a true null.

use anyhow::Result;
use coincide::bootstrap::stream;
use coincide::data::Variable;
use coincide::{Candidates, Dataset, Design, Generator, Options, Tables};

use crate::designs::{each_set, grid, naming, percentage};

const UNITS: [u32; 3] = [20, 50, 200];

/// Takes a design, a data set of it, and that one's number.
type Rejects<'a> = &'a (dyn Fn(&Design, Dataset, u64) -> Result<bool> + Sync);

struct Null<'a> {
    about: &'a str,
    processes: &'a str,
    raters: &'a [u32],
    reliabilities: &'a [f64],
    cluster_size: u32,
    rejects: Rejects<'a>,
}

fn differs(data: &Dataset, coefficients: &str) -> Result<bool> {
    Ok(coincide::compare(data, &naming(coefficients)?, None)?.rows[0].p_value.is_some_and(|p| p < 0.05))
}

/// The first half of the raters against the second, on the same units.
fn two_variables(design: &Design, data: Dataset, _: u64) -> Result<bool> {
    let whole = &data.variables[0];
    let half = |first: bool| Variable {
        name: first.to_string(),
        ratings: whole
            .ratings
            .edited(|_, rater, value| ((rater < design.raters / 2) == first).then_some(value)),
        ..whole.clone()
    };
    differs(&Dataset { variables: vec![half(true), half(false)], ..data.clone() }, "alpha")
}

/// Adds a second group with so many times the units.
fn with_group(design: &Design, mut data: Dataset, set: u64, times: u32) -> Result<Dataset> {
    let other = Generator::new(&Design { units: design.units * times, ..design.clone() })?;
    data.variables.extend(other.dataset(&mut stream(u64::MAX, set)).variables);
    for (variable, group) in data.variables.iter_mut().zip(["a", "b"]) {
        variable.group = Some(group.into());
    }
    Ok(data)
}

fn excludes_zero(lower: Option<f64>, upper: Option<f64>) -> bool {
    lower.is_some_and(|lower| lower > 0.0) || upper.is_some_and(|upper| upper < 0.0)
}

fn substitution(_: &Design, data: Dataset, _: u64) -> Result<bool> {
    let candidates = Candidates { candidate: vec!["r1".into()], ..Candidates::default() };
    let row = coincide::judge(&data, &Options::default(), &candidates)?.rows.remove(0);
    Ok(excludes_zero(row.lower, row.upper))
}

fn removal(_: &Design, data: Dataset, _: u64) -> Result<bool> {
    let raters =
        coincide::diagnose(&data, &Options::default(), Tables::default())?.variables.remove(0).raters;
    Ok(raters.iter().any(|row| &*row.rater == "r1" && excludes_zero(row.lower, row.upper)))
}

fn is_above_chance(data: &Dataset, coefficient: &str) -> Result<bool> {
    Ok(coincide::estimate(data, &naming(coefficient)?)?.rows[0].p_value.is_some_and(|p| p < 0.05))
}

pub fn study(sets: u64) -> Result<()> {
    const EVERY_KIND: &str = "bin10 nom5 guess5 gauss skew";
    // Where a miss is any other category, these two are equal in the population.
    let two_coefficients = |_: &Design, data, _| differs(&data, "alpha:nominal alpha:interval");
    let groups = |times, coefficient| {
        move |design: &Design, data, set| differs(&with_group(design, data, set, times)?, coefficient)
    };
    let chance = |coefficient| move |_: &Design, data, _| is_above_chance(&data, coefficient);
    let null = |about, processes, raters, rejects| Null {
        about,
        processes,
        raters,
        reliabilities: &[0.4, 0.8],
        cluster_size: 1,
        rejects,
    };
    let clustered = |null| Null { cluster_size: 5, ..null };
    let at_chance = |null| Null { reliabilities: &[0.0], ..null };
    println!("| True null | Data | 20 units | 50 units | 200 units |\n|---|---|--:|--:|--:|");
    let nulls = [
        null("two coefficients", "nom5", &[2, 4], &two_coefficients),
        null("two variables", EVERY_KIND, &[4, 8], &two_variables),
        clustered(null("two variables, clusters of 5", "nom5 gauss", &[4, 8], &two_variables)),
        null("two groups", EVERY_KIND, &[2, 4], &groups(1, "alpha")),
        null("two groups, one five times the size", EVERY_KIND, &[2, 4], &groups(5, "alpha")),
        null("the same by `icc2`", "gauss skew gross", &[2, 4], &groups(5, "icc2")),
        null("the same by `icc3`", "gauss skew gross", &[2, 4], &groups(5, "icc3")),
        null("a candidate", EVERY_KIND, &[3, 6], &substitution),
        clustered(null("a candidate, clusters of 5", "nom5 gauss", &[3, 6], &substitution)),
        null("a rater's removal", EVERY_KIND, &[3, 6], &removal),
        clustered(null("a rater's removal, clusters of 5", "nom5 gauss", &[3, 6], &removal)),
        at_chance(null("no agreement, `cohen`", "bin50 bin10 nom5", &[2], &chance("cohen"))),
        at_chance(null("no agreement, `fleiss`", "bin50 bin10 nom5", &[3, 6], &chance("fleiss"))),
        at_chance(null("no agreement, `kendall-w`", "ord5 gauss", &[3, 6], &chance("kendall-w"))),
        at_chance(null("no agreement, `icc3`", "ceiling t5", &[3, 6], &chance("icc3"))),
    ]
    .map(|null| print_row(&null, sets));
    nulls.into_iter().collect()
}

/// Prints the mean rate over the designs of each size, and the highest in brackets.
fn print_row(null: &Null<'_>, sets: u64) -> Result<()> {
    print!("| {} | {} |", null.about, null.processes.replace(' ', ", "));
    for units in UNITS {
        let mut rates = Vec::new();
        for name in null.processes.split(' ') {
            for design in grid(name, null.raters, null.reliabilities, &[0.0]) {
                let design = Design { units, cluster_size: null.cluster_size, ..design };
                let rate = percentage(
                    each_set(&design, sets, |data, set| (null.rejects)(&design, data, set))?.into_iter(),
                );
                rates.push(rate);
            }
        }
        print!(
            " {:.1} ({:.1}) |",
            rates.iter().sum::<f64>() / rates.len() as f64,
            rates.iter().copied().fold(0.0, f64::max)
        );
    }
    println!();
    Ok(())
}
