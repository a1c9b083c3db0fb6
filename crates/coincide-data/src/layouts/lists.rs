//! Lists in cells, whose entries are ratings: of a unit by several raters, or by a rater of several units.

use super::row_key::RowKey;
use super::{Candidate, Context, Standing, variables};
use crate::evidence::{Hint, Kind, TELLING_ROWS};
use crate::mapping::{Mapping, Rated, RaterSource};
use crate::{Doubt, Layout, Result};

/// Tells whether the options can only mean the entries of lists.
pub(super) fn are_stated(context: &Context<'_>) -> bool {
    let given = &context.given;
    let mut values = context.values.as_ref().unwrap_or(&context.free).iter().copied();
    let is_single = || given.units.is_empty() || context.evidence.sharing(&given.units) == 0.0;
    let holds_ratings = |column: usize| context.facts(column).kind == Kind::Lists;
    match context.rater {
        _ if given.keys().iter().any(|&key| context.facts(key).has_lists()) => true,
        Some(RaterSource::Column(rater)) => values.any(|column| {
            holds_ratings(column)
                && (context.units == Some(Vec::new()) || are_parallel(context, rater, column))
        }),
        Some(_) => values.any(|column| context.facts(column).has_lists()) && is_single(),
        None => false,
    }
}

/// Tells whether two columns hold lists of the same length in every row.
pub(super) fn are_parallel(context: &Context<'_>, first: usize, second: usize) -> bool {
    let lengths = &context.facts(first).lengths;
    lengths.iter().any(|&length| length > 1) && *lengths == context.facts(second).lengths
}

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let is_stated = context.admits(Layout::Long) && are_stated(context);
    if !context.admits(Layout::Long) || (context.rater.is_some() && !is_stated) {
        return Ok(Vec::new());
    }
    let columns = context.free.iter().chain(context.values.iter().flatten()).copied();
    let is_list = |column: &usize| matches!(context.facts(*column).kind, Kind::Lists | Kind::Sets);
    let lists: Vec<usize> =
        columns.filter(|&column| context.table.columns[column].could_list()).filter(is_list).collect();
    if lists.is_empty() && !is_stated {
        return Ok(Vec::new());
    }

    let named = || context.free.iter().copied().filter(|&column| context.hint(column).may_name_raters());
    let names_row = |column: &usize| context.table.rows > 1 && context.evidence.uniqueness(&[*column]) == 1.0;
    let found =
        named().find(|&column| is_listed(context, &lists, column)).or_else(|| named().find(names_row));
    if let Some(raters) = context.rater.or(found.map(RaterSource::Column)) {
        return Ok(Vec::from_iter(candidate(context, &lists, raters, is_stated)?));
    }
    // Beside a list of ratings, one that never repeats an entry may name their raters.
    let could_name = |&list: &usize| {
        context.facts(list).lists_distinct
            && lists.iter().any(|&other| other != list && are_parallel(context, list, other))
    };
    let unnamed = lists.iter().copied().filter(could_name).take(2).map(RaterSource::Column);
    unnamed
        .chain([RaterSource::Anonymous])
        .filter_map(|raters| candidate(context, &lists, raters, is_stated).transpose())
        .collect()
}

fn is_listed(context: &Context<'_>, lists: &[usize], column: usize) -> bool {
    context.facts(column).has_lists() || lists.iter().any(|&list| are_parallel(context, column, list))
}

fn candidate(
    context: &Context<'_>,
    lists: &[usize],
    raters: RaterSource,
    is_stated: bool,
) -> Result<Option<Candidate>> {
    let mut mapping = Mapping { raters, ..RowKey::find(context, Layout::Long)?.mapping };
    mapping.units.retain(|&id| raters.column() != Some(id));
    let rater_is_listed = raters.column().filter(|&rater| is_listed(context, lists, rater));
    if raters.column().is_some() && rater_is_listed.is_none() && context.units.is_none() {
        mapping.units =
            lists.iter().copied().filter(|&column| context.hint(column) == Hint::Unit).take(1).collect();
    }
    let is_value = |column: &usize| {
        let is_parallel = rater_is_listed
            .is_none_or(|rater| context.facts(rater).lengths == context.facts(*column).lengths);
        let is_aside = context.hint(*column).names_a_key() || context.hint(*column) == Hint::Aside;
        is_parallel && !is_aside && !mapping.keys().contains(column)
    };
    let values =
        variables::picked(context)?.unwrap_or_else(|| lists.iter().copied().filter(is_value).collect());
    let Some(&first) = values.first().filter(|&&first| is_stated || context.facts(first).has_lists()) else {
        return Ok(None);
    };
    mapping.rated = values.iter().map(|&column| Rated::new(column, context.table.name(column))).collect();
    let listed_keys = mapping
        .keys()
        .into_iter()
        .filter(|&key| context.facts(key).has_lists() || rater_is_listed == Some(key));
    mapping.lists = listed_keys
        .chain(values.iter().copied().filter(|&column| context.facts(column).has_lists()))
        .collect();

    // A set of labels repeats no entry, and seldom has the same length in every row.
    let facts = context.facts(first);
    let are_equally_long = facts.filled >= TELLING_ROWS
        && facts.lengths.iter().all(|&length| length > 1 && length == facts.lengths[0]);
    let are_ratings =
        are_equally_long || values.iter().any(|&column| context.facts(column).kind == Kind::Lists);
    let doubt = Doubt::Lists { column: context.table.name(first) };
    let standing = match rater_is_listed {
        _ if is_stated => Standing::Clear,
        Some(rater)
            if context.table.columns[rater].declared.of_records && context.hint(rater).names_a_key() =>
        {
            Standing::Clear
        }
        None if !are_ratings => Standing::Possible(doubt),
        _ => Standing::Likely(doubt),
    };
    let meaning = match raters.column() {
        Some(_) if rater_is_listed.is_none() => "a row for each rater, and an entry for each unit",
        Some(_) => "an entry for each rater",
        None => "an entry for each rating, by anonymous raters",
    };
    Ok(Some(Candidate { mapping, meaning, standing }))
}
