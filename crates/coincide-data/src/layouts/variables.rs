//! The variables of long data: the columns that vary between a unit's raters.

use super::Context;
use super::panel::WEAK;
use crate::evidence::{Hint, Kind, TELLING_ROWS};
use crate::mapping::{Mapping, Rated};
use crate::{Reason, Result};

/// With more different phrases than this, a column is text however often raters share one.
const MOST_LABELS: usize = 100;

/// Adds the variables to a mapping that has its units and raters.
pub(super) fn add(context: &Context<'_>, mut mapping: Mapping) -> Result<Mapping> {
    let columns = match picked(context)? {
        Some(columns) => columns,
        None => infer(context, &mut mapping),
    };
    let table = context.table;
    let mut files: Vec<usize> = columns.iter().flat_map(|&column| table.files_with(column)).collect();
    files.sort_unstable();
    // Each file has one of the columns, so they are one variable under several names.
    let is_one = files.len() > 1 && files.windows(2).all(|pair| pair[0] < pair[1]);
    let name = |column: usize| table.name(if is_one { columns[0] } else { column });
    for (position, &column) in columns.iter().enumerate() {
        if let Some(&twin) =
            columns[..position].iter().find(|&&other| table.names[other] == table.names[column])
        {
            return Err(table.repeated_name(&[twin, column]));
        }
    }
    mapping.rated = columns.iter().map(|&column| Rated::new(column, name(column))).collect();
    Ok(mapping)
}

/// Returns the columns that the options or a codebook's tables pick.
pub(super) fn picked(context: &Context<'_>) -> Result<Option<Vec<usize>>> {
    if context.values.is_some() || context.options.variables.is_empty() {
        return Ok(context.values.clone());
    }
    let mut columns = Vec::new();
    for (name, _) in &context.options.variables {
        columns.push(context.table.find(name)?);
    }
    columns.sort_unstable();
    columns.dedup();
    columns.retain(|column| context.free.contains(column));
    Ok(Some(columns))
}

fn infer(context: &Context<'_>, mapping: &mut Mapping) -> Vec<usize> {
    let columns = context.rest(&mapping.keys());
    let mut judged: Vec<(usize, Option<Reason>)> =
        columns.iter().map(|&column| (column, reason(context, mapping, column))).collect();
    let varying: Vec<usize> =
        judged.iter().filter(|(_, reason)| reason.is_none()).map(|(column, _)| *column).collect();

    // A variable on which the raters always agree looks like a column that describes the unit.
    let has_few_units =
        context.evidence.is_whole() && context.evidence.groups(&mapping.units).len() <= TELLING_ROWS / 2;
    for (column, reason) in judged.iter_mut().filter(|(_, reason)| *reason == Some(Reason::DescribesUnit)) {
        let facts = context.facts(*column);
        let is_plain =
            matches!(facts.hint, Hint::None | Hint::Value | Hint::Rater) && !is_prose(context, *column);
        let is_on_scale =
            |&other: &usize| facts.share(|value| context.facts(other).values.contains_key(&value)) == 1.0;
        let counts_batches = facts.values.len() > 1 && facts.numbers.is_sorted();
        if is_plain
            && (has_few_units || varying.is_empty() || (!counts_batches && varying.iter().any(is_on_scale)))
        {
            *reason = None;
        }
    }
    if judged.iter().all(|(_, reason)| reason.is_some()) {
        let is_last_resort = |reason: &Option<Reason>| {
            matches!(reason, Some(Reason::Covariate | Reason::Times | Reason::DescribesRater))
        };
        for (_, reason) in judged.iter_mut().filter(|(_, reason)| is_last_resort(reason)) {
            *reason = None;
        }
    }
    mapping.left_out.extend(judged.iter().filter_map(|&(column, reason)| Some((column, reason?))));
    judged.into_iter().filter(|(_, reason)| reason.is_none()).map(|(column, _)| column).collect()
}

/// Tells a unit's text from a label of several words, which other units have too.
fn is_prose(context: &Context<'_>, column: usize) -> bool {
    const FEWEST_LETTERS: usize = 25;
    let facts = context.facts(column);
    let is_long = || context.table.text(0, column).chars().count() >= FEWEST_LETTERS;
    facts.is_wordy && !facts.has_lists() && (facts.kind == Kind::Text || is_long())
}

/// Says why a column is no variable.
fn reason(context: &Context<'_>, mapping: &Mapping, column: usize) -> Option<Reason> {
    let evidence = context.evidence;
    let facts = context.facts(column);
    let subject: Vec<usize> = mapping.units.iter().copied().chain(mapping.group).collect();
    let on_occasion = [&subject, mapping.occasion.as_slice()].concat();
    // Where rows never meet on an occasion, it is between occasions that a variable shows.
    let unit = if mapping.occasion.is_some() && evidence.sharing(&on_occasion) > 0.0 {
        on_occasion
    } else {
        subject
    };
    let is_agreed = || {
        !unit.is_empty()
            && evidence.agreement_within(column, &unit)
                > Some(if facts.hint == Hint::Aside { 2.0 * WEAK } else { WEAK })
    };
    let is_in_all_files = context.table.files_with(column).len() == context.table.files().len();
    let describes_unit = || {
        is_in_all_files
            && !unit.is_empty()
            && (!evidence.is_whole() || evidence.sharing(&unit) > 0.0)
            && evidence.is_always_fixed_by(column, &unit)
    };
    let describes_rater = |rater: usize| {
        let has_rows =
            facts.hint.names_a_key() || evidence.distinct(rater) * TELLING_ROWS / 2 <= context.table.rows;
        // So does a column such as the session, of which no two raters share a value.
        let is_private = || {
            facts.filled >= 2 * TELLING_ROWS
                && evidence.sharing(&[column]) > 0.9
                && evidence.is_always_fixed_by(rater, &[column])
                && facts.values.len() > evidence.distinct(rater)
        };
        has_rows
            && is_in_all_files
            && facts.hint != Hint::Value
            && (evidence.is_always_fixed_by(column, &[rater]) || is_private())
    };
    let is_distinct = facts.values.len() == facts.filled && facts.filled > 2;
    let is_index = context.table.columns[column].declared.index || context.table.names[column].is_empty();
    match facts.kind {
        Kind::Empty => Some(Reason::Empty),
        Kind::Lists | Kind::Structure => Some(Reason::Structure),
        _ if is_index || (facts.counts_rows && is_distinct && facts.filled >= TELLING_ROWS) => {
            Some(Reason::OtherId)
        }
        _ if describes_unit() => Some(Reason::DescribesUnit),
        _ if mapping.raters.column().is_some_and(describes_rater) => Some(Reason::DescribesRater),
        _ if facts.hint.names_a_key() && (is_distinct || !is_agreed()) => Some(Reason::OtherId),
        Kind::Dates if facts.hint == Hint::Aside || !is_agreed() => Some(Reason::Times),
        _ if facts.is_wordy
            && !facts.has_lists()
            && facts.values.len() > MOST_LABELS
            && facts.hint != Hint::Value =>
        {
            Some(Reason::Text)
        }
        Kind::Text if facts.hint != Hint::Value && !is_agreed() => Some(Reason::Text),
        _ if facts.hint == Hint::Aside && !is_agreed() => Some(Reason::Covariate),
        _ => None,
    }
}
