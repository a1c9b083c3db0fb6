//! An estimate's numbers as the cells of a table.

use coincide_analysis::estimate::Estimate;

use crate::output::columns::columns;
use crate::words::{self, fixed};

columns!(&'a Estimate, |row| row {
    variable,
    group,
    coefficient,
    variant,
    estimate,
    undefined,
    se,
    lower,
    upper,
    confidence,
    interval,
    statistic,
    df1,
    df2,
    p_value,
    units,
    raters,
    ratings,
    left_out,
    interval_undefined,
    replicates: row.bootstrap.as_ref().map(|drawn| drawn.replicates),
    undefined_replicates: row.bootstrap.as_ref().map(|drawn| drawn.undefined),
    below_0_667: row.bootstrap.as_ref().and_then(|drawn| drawn.below_0_667),
    below_0_800: row.bootstrap.as_ref().and_then(|drawn| drawn.below_0_800),
    rater_sampling,
});

pub(crate) fn value(row: &Estimate) -> String {
    row.estimate.map_or("undefined".into(), fixed)
}

pub(crate) fn limits(row: &Estimate) -> String {
    if row.interval_undefined.is_some() { "none".into() } else { words::limits(row.lower, row.upper, fixed) }
}

pub(crate) fn method(row: &Estimate) -> String {
    row.interval.map(words::method).unwrap_or_default()
}

pub(crate) fn test(row: &Estimate) -> String {
    let Some(p) = row.p_value.map(words::p_value) else { return String::new() };
    let name = match (row.df1, row.df2) {
        (Some(df1), Some(df2)) => format!("F({df1}, {df2})"),
        (Some(df), None) => format!("chi-squared({df})"),
        _ => "z".into(),
    };
    let statistic = row.statistic.map_or("infinite".into(), |statistic| format!("{statistic:.2}"));
    format!("{name} = {statistic}, p {}{p}", if p.starts_with('<') { "" } else { "= " })
}
