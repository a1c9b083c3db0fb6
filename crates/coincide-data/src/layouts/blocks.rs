//! Runs of neighbouring columns, each the raters of one variable, as ReCal lays them out.

use super::panel::WEAK;
use super::row_key::RowKey;
use super::{Candidate, Context, Standing};
use crate::evidence::Kind;
use crate::mapping::{Mapping, Rated};
use crate::table::Shape;
use crate::{Doubt, ErrorKind, Layout, Result, message};

/// Longer runs are not looked for.
const MOST_RATERS: usize = 6;
/// Runs agree with each other by less than this share of their own agreement.
const APART: f64 = 0.4;

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let table = context.table;
    let stated = context.options.raters_per_variable;
    let is_open = context.options.names.is_none()
        && context.rater_columns.is_none()
        && table.shape != Shape::TwoHeaders;
    if !context.admits(Layout::Wide) || (stated.is_none() && (!is_open || table.shape == Shape::Unnamed)) {
        return Ok(Vec::new());
    }
    let key = RowKey::find(context, Layout::Wide)?;
    let could_rate = |column: &usize| !matches!(context.facts(*column).kind, Kind::Text | Kind::Empty);
    let columns =
        context.values.clone().unwrap_or_else(|| key.rest.iter().copied().filter(could_rate).collect());
    let divides = |raters: &usize| *raters > 0 && columns.len().is_multiple_of(*raters);
    let (raters, standing) = match stated.map(|raters| raters as usize) {
        Some(raters) if divides(&raters) => (raters, Standing::unless(key.doubt)),
        Some(raters) => {
            let problem = format!("{} columns of ratings do not make runs of {raters}", columns.len());
            return Err(table
                .error(ErrorKind::Options, problem)
                .help(message!("leave out the other columns with ", ["ignore"])));
        }
        None => {
            let lengths = (2..=MOST_RATERS.min(columns.len() / 2)).filter(divides);
            let Some(raters) = lengths.into_iter().find(|&raters| are_runs(context, &columns, raters)) else {
                return Ok(Vec::new());
            };
            (raters, Standing::Likely(Doubt::Blocks { raters }))
        }
    };
    let mut mapping = Mapping { raters_per_variable: Some(raters as u32), ..key.mapping };
    for run in columns.chunks(raters) {
        let variable = table.reference(run[0]);
        let rated = |(&column, rater): (&usize, usize)| Rated {
            rater: Some(rater.to_string()),
            ..Rated::new(column, &variable)
        };
        mapping.rated.extend(run.iter().zip(1..).map(rated));
    }
    Ok(vec![Candidate { mapping, meaning: "each run of columns is one variable", standing }])
}

fn are_runs(context: &Context<'_>, columns: &[usize], raters: usize) -> bool {
    /// More runs than this add nothing to the proof.
    const COMPARED_RUNS: usize = 8;
    let evidence = context.evidence;
    let runs: Vec<&[usize]> = columns.chunks(raters).take(COMPARED_RUNS).collect();
    let within: Vec<f64> = runs.iter().filter_map(|run| evidence.mutual_agreement(run)).collect();
    let between: Vec<f64> =
        runs.windows(2).filter_map(|pair| evidence.agreement(pair[0][raters - 1], pair[1])).collect();
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let agreeing = within.iter().filter(|&&agreement| agreement > WEAK).count();
    agreeing > 1 && mean(&within) > 2.0 * WEAK && mean(&between) < APART * mean(&within)
}
