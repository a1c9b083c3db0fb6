//! Long data in which no column is named as the rater's: the keys alone suggest a reading.

use super::long::{MEANING, divider, mapping};
use super::row_key::{LEADING_COLUMNS, MOSTLY_SHARED, is_named, pair_keys};
use super::{Candidate, Context, Standing};
use crate::evidence::{Hint, TELLING_ROWS};
use crate::mapping::{Mapping, RaterSource};
use crate::table::Shape;
use crate::{Doubt, Result};

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let evidence = context.evidence;
    let repeats = |&id: &usize| {
        !context.facts(id).has_lists() && evidence.sharing(&context.with_strata(&[id])) >= MOSTLY_SHARED
    };
    let is_apart =
        |&column: &usize| context.table.rows < TELLING_ROWS || !evidence.tracks(column, &context.free);
    let id = match context.units.as_deref() {
        Some(&[id]) => Some(id),
        Some(_) => return Ok(Vec::new()),
        None => context
            .free
            .iter()
            .copied()
            .filter(|&column| is_named(context, column))
            .filter(is_apart)
            .find(repeats),
    };
    let mut candidates = by_pairs(context, id)?;
    if candidates.is_empty() {
        candidates = by_triples(context, id)?;
    }
    if !candidates.is_empty() || context.table.file_column.is_some() {
        return Ok(candidates);
    }
    let could_be_id = |&first: &usize| {
        context.facts(first).could_be_key()
            && evidence.distinct(first) >= TELLING_ROWS
            && !context.says_rater(first)
    };
    let first = context.free.first().copied().filter(could_be_id).filter(is_apart);
    match id.or(first).filter(repeats) {
        Some(unit) => by_repeats(context, unit, id.is_some()),
        None => Ok(Vec::new()),
    }
}

/// Reads two columns that form a key as the unit and the rater, either way round.
fn by_pairs(context: &Context<'_>, id: Option<usize>) -> Result<Vec<Candidate>> {
    let mut pairs = pair_keys(context, &context.free, id);
    pairs.retain(|&(unit, rater)| context.hint(unit) != Hint::Rater && context.hint(rater) != Hint::Rater);
    let Some(&(unit, other)) = pairs.first() else { return Ok(Vec::new()) };
    let standing = Standing::Likely(Doubt::Key { columns: context.names(&[unit, other]) });
    pairs.truncate(2);
    if context.units.is_none() {
        pairs.push((other, unit));
    }
    let candidate = |(unit, rater)| {
        let mapping = mapping(context, &[unit], RaterSource::Column(rater), None)?;
        Ok(Candidate { mapping, meaning: MEANING, standing: standing.clone() })
    };
    pairs.into_iter().map(candidate).collect()
}

/// Reads three columns that have nearly every combination once as the unit, the rater and the occasion.
fn by_triples(context: &Context<'_>, id: Option<usize>) -> Result<Vec<Candidate>> {
    let evidence = context.evidence;
    let rows = context.table.rows;
    let could_be_key = |&column: &usize| {
        context.facts(column).could_be_key()
            && evidence.distinct(column) > 1
            && context.hint(column) != Hint::Rater
    };
    let others = context.free.iter().copied().filter(|&column| Some(column) != id).take(LEADING_COLUMNS);
    let keys: Vec<usize> = id.into_iter().chain(others.filter(could_be_key)).collect();
    let is_grid = |triple: &[usize; 3]| {
        (rows..=2 * rows).contains(&evidence.combinations(triple)) && evidence.uniqueness(triple) == 1.0
    };
    let triples = (0..keys.len()).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])));
    let mut triples =
        triples.filter(|[a, ..]| id.is_none() || *a == 0).map(|triple| triple.map(|at| keys[at]));
    let is_open = rows >= TELLING_ROWS && context.options.occasion_col.is_none();
    let Some(mut triple) = triples.find(|triple| is_open && is_grid(triple)) else { return Ok(Vec::new()) };
    let standing = Standing::Likely(Doubt::Key { columns: context.names(&triple) });
    triple.sort_by_key(|&column| (Some(column) != id, std::cmp::Reverse(evidence.distinct(column))));
    let [unit, first, second] = triple;
    let mut candidates = Vec::new();
    for (rater, occasion) in [(first, second), (second, first)] {
        let mapping = mapping(context, &[unit], RaterSource::Column(rater), Some(occasion))?;
        let grouped = Mapping { group: mapping.group.or(Some(occasion)), occasion: None, ..mapping.clone() };
        candidates.push(Candidate {
            mapping,
            meaning: "a row for each unit, rater and occasion",
            standing: standing.clone(),
        });
        if context.options.by.is_none() {
            candidates.push(Candidate {
                mapping: grouped,
                meaning: "a row for each unit, rater and criterion",
                standing: standing.clone(),
            });
        }
    }
    Ok(candidates)
}

/// Reads an id that repeats as a crowd's, whose workers seldom meet, or as that of anonymous ratings.
fn by_repeats(context: &Context<'_>, unit: usize, is_named: bool) -> Result<Vec<Candidate>> {
    let evidence = context.evidence;
    let anonymous = mapping(context, &[unit], RaterSource::Anonymous, None)?;
    let doubt = Doubt::NoRaterColumn { unit: context.table.name(unit) };
    let has_raters = anonymous.rated.iter().any(|rated| context.hint(rated.column) == Hint::Rater);
    let is_likely = is_named
        && context.table.rows >= TELLING_ROWS
        && context.table.shape != Shape::Unnamed
        && !has_raters;
    let standing = if is_likely { Standing::Likely(doubt) } else { Standing::Possible(doubt) };

    let mut readings = Vec::new();
    let others = context.rest(&[unit]);
    let completes_key = |&column: &usize| {
        let could_name = context.facts(column).could_be_key() && evidence.sharing(&[column]) >= MOSTLY_SHARED;
        could_name && evidence.uniqueness(&[unit, column]) == 1.0
    };
    if let Some(rater) = others.iter().copied().take(LEADING_COLUMNS).find(completes_key) {
        readings.push((MEANING, mapping(context, &[unit], RaterSource::Column(rater), None)?));
    }
    if let Some(column) = divider(context, &anonymous) {
        readings.push((
            "anonymous raters, compared within each of its values",
            mapping(context, &[unit], RaterSource::Anonymous, Some(column))?,
        ));
    }
    readings.push(("a row for each rating, by anonymous raters", anonymous));
    Ok(readings
        .into_iter()
        .map(|(meaning, mapping)| Candidate { mapping, meaning, standing: standing.clone() })
        .collect())
}

/// Reads rows whose raters the options call anonymous.
pub(super) fn anonymous(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let repeats =
        |column: &usize| context.facts(*column).could_be_key() && context.evidence.sharing(&[*column]) > 0.0;
    let named = context.free.iter().copied().filter(|&column| is_named(context, column)).find(repeats);
    let (units, doubt) = match (&context.units, named, context.free.iter().copied().find(repeats)) {
        (Some(units), ..) => (units.clone(), None),
        (_, Some(id), _) => (vec![id], None),
        (_, _, Some(id)) => (vec![id], Some(Doubt::Units { column: context.table.name(id) })),
        _ => return Ok(Vec::new()),
    };
    let mapping = mapping(context, &units, RaterSource::Anonymous, None)?;
    Ok(vec![Candidate { mapping, meaning: "a row for each rating", standing: Standing::unless(doubt) }])
}
