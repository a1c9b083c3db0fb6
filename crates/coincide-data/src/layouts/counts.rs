//! A row for each unit, a column for each category, and in each cell a number of ratings.

use super::panel::{CROWD, WEAK};
use super::row_key::RowKey;
use super::{Candidate, Context, Standing};
use crate::evidence::{Hint, Kind, TELLING_ROWS};
use crate::mapping::{Mapping, Rated, RaterSource};
use crate::{Doubt, Formula, Layout, Reason, Result};

/// Counts are looked for among at most this many columns beside others.
const SEARCHED_COLUMNS: usize = 24;
/// The share of the rows that must have one total.
const MOST_ROWS: f64 = 0.8;

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let is_stated = context.states(Layout::Counts);
    if !context.admits(Layout::Counts)
        || (!is_stated && (context.values.is_some() || context.free.len() > CROWD))
    {
        return Ok(Vec::new());
    }
    let key = RowKey::find(context, Layout::Counts)?;
    let candidate = |columns: &[usize], total: Option<usize>, standing: Standing| {
        let mut mapping = Mapping { raters: RaterSource::Anonymous, ..key.mapping.clone() };
        mapping.rated = columns.iter().map(|&column| Rated::new(column, context.sole_variable())).collect();
        mapping.left_out.extend(total.map(|total| (total, Reason::Derived)));
        let words = key.rest.iter().filter(|&&column| !context.facts(column).is_numeric());
        mapping.left_out.extend(words.map(|&column| (column, Reason::Text)));
        Candidate { mapping, meaning: "a column for each category, with counts", standing }
    };
    if let Some(columns) = &context.values {
        return Ok(vec![candidate(columns, None, Standing::unless(key.doubt.clone()))]);
    }
    let is_count = |column: &usize| match context.facts(*column).kind {
        Kind::Empty => is_stated && context.hint(*column) != Hint::Aside,
        kind => kind == Kind::Numbers && (is_stated || context.facts(*column).could_count()),
    };
    let columns: Vec<usize> = key.rest.iter().copied().filter(is_count).collect();
    let summed = summed_run(context, &columns);
    let (run, total) = summed.clone().unwrap_or((columns.clone(), None));
    if is_stated {
        let is_named = |total: usize| context.hint(total) == Hint::Summary || has_one_total(context, &run);
        let has_place = |column: usize| run.contains(&column) || (Some(column) == total && is_named(column));
        let odd = columns.iter().find(|&&column| !has_place(column));
        let doubt = odd.map(|&column| Doubt::NoCategory { column: context.table.name(column) });
        let mut candidates =
            vec![candidate(&run, total, Standing::unless(doubt.clone().or(key.doubt.clone())))];
        candidates.extend(doubt.map(|doubt| candidate(&columns, None, Standing::Possible(doubt))));
        return Ok(candidates);
    }
    let are_raters = run.iter().all(|&column| context.hint(column) == Hint::Rater);
    let has_zeros = || {
        run.iter().all(|&column| {
            context.facts(column).numbers.iter().any(|number| *number == 0.0 || number.is_nan())
        })
    };
    let compete = || context.evidence.mutual_agreement(&run).is_some_and(|agreement| agreement < WEAK);
    let may_compete = || context.evidence.mutual_agreement(&run) < Some(WEAK);
    let vary = run
        .iter()
        .all(|&column| context.facts(column).values.len() > 1 || context.facts(column).numbers[0] == 0.0);
    let standing = match summed {
        _ if run.len() < 2 || !vary || (are_raters && !(run.len() > 2 && has_one_total(context, &run))) => {
            return Ok(Vec::new());
        }
        Some(_) if has_one_total(context, &run) || (compete() && has_zeros()) => {
            Standing::Likely(Doubt::Counts)
        }
        _ if may_compete() && has_zeros() => Standing::Possible(Doubt::Counts),
        _ => return Ok(Vec::new()),
    };
    Ok(vec![candidate(&run, total, standing)])
}

/// Finds the longest run of columns that adds up to another column, or else to one number.
fn summed_run(context: &Context<'_>, columns: &[usize]) -> Option<(Vec<usize>, Option<usize>)> {
    let shortest = if columns.len() > SEARCHED_COLUMNS { columns.len() - 1 } else { 2 };
    let runs = || (shortest..=columns.len()).rev().flat_map(|length| columns.windows(length));
    let total_of = |run: &[usize]| {
        let is_total = |column: &usize| {
            !run.contains(column)
                && context.table.rows > 1
                && context.evidence.obeys(Formula::Sum, *column, run).is_some()
        };
        columns.iter().copied().find(is_total)
    };
    // A part of a short table adds up by chance too easily.
    let is_telling = |run: &[usize], totals: usize| {
        run.len() + totals == columns.len() || context.table.rows >= TELLING_ROWS
    };
    let with_total =
        runs().filter(|run| is_telling(run, 1)).find_map(|run| Some((run.to_vec(), Some(total_of(run)?))));
    with_total.or_else(|| {
        Some((runs().find(|run| is_telling(run, 0) && has_one_total(context, run))?.to_vec(), None))
    })
}

/// Tells whether most rows add up to the same, though their cells differ.
fn has_one_total(context: &Context<'_>, columns: &[usize]) -> bool {
    /// More rows than this add nothing to the proof.
    const COMPARED_ROWS: usize = 60;
    let rows = context.evidence.rows.len().min(COMPARED_ROWS);
    let cell = |column: usize, position: usize| {
        Some(context.facts(column).numbers[position]).filter(|number| !number.is_nan()).unwrap_or(0.0)
    };
    let mut totals: Vec<f64> = Vec::new();
    for position in 0..rows {
        if columns.iter().any(|&column| cell(column, position) != cell(columns[0], position)) {
            totals.push(columns.iter().map(|&column| cell(column, position)).sum());
        }
    }
    totals.sort_by(f64::total_cmp);
    let Some(&usual) = totals.get(totals.len() / 2) else { return false };
    let alike = totals.iter().filter(|&&total| total == usual).count();
    let uneven = totals.len() as f64;
    usual > 1.0 && alike > 2 && alike as f64 >= MOST_ROWS * uneven && 2 * totals.len() > rows
}
