//! A row for each rater, and a column for each unit.

use super::panel::{Panel, WEAK, is_far};
use super::row_key::{RowKey, is_named};
use super::{Candidate, Context, Standing};
use crate::evidence::{Hint, Kind, TELLING_ROWS};
use crate::mapping::{Mapping, Rated, RaterSource};
use crate::table::Shape;
use crate::{Doubt, Layout, Result};

/// A few columns are not taken for units under more than this many times as many rows.
const TALLEST: usize = 10;

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let is_stated = context.states(Layout::RatersInRows);
    let is_anonymous = context.rater == Some(RaterSource::Anonymous);
    if !context.admits(Layout::RatersInRows)
        || context.options.names.is_some()
        || (!is_stated && (is_anonymous || context.units.is_some()))
    {
        return Ok(Vec::new());
    }
    let (mut mapping, rest) = with_raters(context)?;
    let mut panel = match &context.values {
        Some(columns) => Panel { columns: columns.clone(), ..Panel::default() },
        None if context.table.shape == Shape::Unnamed => Panel { columns: rest, ..Panel::default() },
        None => Panel::by_scale(context, &rest),
    };
    let Some(mut standing) = standing(context, &mapping, &panel) else { return Ok(Vec::new()) };
    mapping.left_out.extend(&panel.left_out);
    if context.values.is_none() {
        doubt_outsiders(context, &mut panel);
    }
    if let (Standing::Clear, Some(&(column, _))) = (&standing, panel.doubts.first()) {
        standing = Standing::Likely(Doubt::NoUnit { column: context.table.name(column) });
    }
    let variable = context.sole_variable();
    let candidate = |columns: Vec<usize>| {
        let rated = |&column: &usize| Rated {
            unit: Some(context.table.name(column)),
            ..Rated::new(column, &variable)
        };
        let mapping = Mapping { rated: columns.iter().map(rated).collect(), ..mapping.clone() };
        Candidate { mapping, meaning: "a row for each rater", standing: standing.clone() }
    };
    let others = if standing == Standing::Clear { Vec::new() } else { panel.other_scales.clone() };
    Ok([panel.undoubted(), panel.columns.clone()].into_iter().chain(others).map(candidate).collect())
}

/// Starts a mapping with the column that names each row's rater, and returns the other columns too.
pub(super) fn with_raters(context: &Context<'_>) -> Result<(Mapping, Vec<usize>)> {
    let key = RowKey::find(context, Layout::RatersInRows)?;
    let is_who = |column: &usize| {
        context.hint(*column).may_name_raters()
            && !context.evidence.tracks(*column, &context.free[context.free.len() / 2..])
    };
    let given = context.mapping(Layout::RatersInRows);
    // Two columns that form a key name no rater.
    let is_pair = key.mapping.occasion != given.occasion;
    let id = if is_pair { None } else { key.mapping.units.first().copied() };
    let raters = match context.rater {
        Some(RaterSource::Anonymous) => RaterSource::Row,
        Some(source) => source,
        None => {
            let first = context.free.first().copied().filter(|&first| context.hint(first) == Hint::Who);
            first
                .or_else(|| context.free.iter().copied().find(is_who))
                .or(id)
                .map_or(RaterSource::Row, RaterSource::Column)
        }
    };
    let mut rest = if is_pair { context.free.clone() } else { key.rest };
    rest.retain(|&column| Some(column) != raters.column());
    Ok((Mapping { raters, left_out: key.mapping.left_out, ..given }, rest))
}

fn standing(context: &Context<'_>, mapping: &Mapping, panel: &Panel) -> Option<Standing> {
    let evidence = context.evidence;
    let table = context.table;
    let columns = &panel.columns;
    if context.states(Layout::RatersInRows) {
        return Some(Standing::Clear);
    }
    let are_raters =
        2 * columns.iter().filter(|&&column| context.hint(column) == Hint::Rater).count() > columns.len();
    if columns.len() < 2
        || table.rows < 2
        || are_raters
        || context.values.is_some()
        || table.file_column.is_some()
    {
        return None;
    }
    let rater = mapping.raters.column();
    // Two rows of one rater are halves of one row if they never fill the same column.
    let has_one_row = |rater: usize| {
        let rows = evidence.groups(&context.with_strata(&[rater]));
        rows.iter().all(|rows| {
            columns.iter().rev().take(TELLING_ROWS).all(|&column| context.facts(column).filled_in(rows) < 2)
        })
    };
    if rater.is_some_and(|rater| !has_one_row(rater)) {
        return None;
    }
    let has_unit_ids = context.free.iter().any(|&column| {
        Some(column) != rater && is_named(context, column) && evidence.sharing(&[column]) > 0.0
    });
    let has_no_ids = || !context.free.iter().any(|&column| is_named(context, column));
    let is_first = |rater: usize| {
        context.rater.is_some()
            || context.free.first() == Some(&rater)
            || (columns.len() > table.rows
                && has_no_ids()
                && !columns.contains(&rater)
                && !context.facts(rater).is_numeric())
    };
    if rater
        .is_some_and(|rater| (context.rater.is_some() || context.hint(rater) == Hint::Who) && is_first(rater))
        && !has_unit_ids
    {
        return Some(Standing::Clear);
    }

    let of_columns = evidence.mutual_agreement(columns);
    let of_rows = evidence.agreement_of_rows(columns);
    let columns_agree = of_columns > Some(WEAK);
    let is_flat = columns.len() > table.rows.max(3)
        && !columns_agree
        && (columns.len() >= TELLING_ROWS || evidence.are_rows_closer(columns));
    let rows_agree = of_rows > Some(WEAK) && of_rows > of_columns && table.shape != Shape::Unnamed;
    let names_units = columns.iter().rev().take(2).all(|&column| Hint::numbers_a_unit(&table.names[column]));
    // Short ids such as "c1" and "r1" are as often units'.
    let says_rater = |id: &str| Hint::of(id) == Hint::Rater && (id.len() > 4 || columns.len() > table.rows);
    let names_raters = rater.is_some_and(|rater| {
        context.hint(rater) == Hint::Who || (0..2).all(|row| says_rater(&table.text(row, rater)))
    });
    let is_tall = columns.len() < TELLING_ROWS && table.rows > TALLEST * columns.len();
    if is_tall && !names_raters {
        return None;
    }
    if is_flat || rows_agree || names_units || names_raters {
        return Some(Standing::Likely(Doubt::RatersInRows));
    }
    let is_open = columns.len() > 2 && !columns_agree && (of_columns.is_some() || columns.len() > table.rows);
    is_open.then_some(Standing::Possible(Doubt::RatersInRows))
}

/// A column that describes the rater, such as their years in post, may stand beside the units.
fn doubt_outsiders(context: &Context<'_>, panel: &mut Panel) {
    for column in panel.columns.clone() {
        let is_end = Some(&column) == panel.columns.first() || Some(&column) == panel.columns.last();
        let is_odd = is_end
            && context.facts(column).kind == Kind::Numbers
            && context.table.rows >= TELLING_ROWS
            && is_far(context, column, &panel.columns);
        if (panel.is_outsider(column) && panel.family.len() > 2)
            || (is_odd && context.table.shape != Shape::Unnamed && panel.family.is_empty())
        {
            panel.doubts.push((column, panel.outsider(context, column)));
        }
    }
}
