//! A row for each unit and rater, and a column for each variable. A file may stand for a rater.

use super::panel::Panel;
use super::row_key::{NEARLY_UNIQUE, is_named};
use super::unit_key::UnitKey;
use super::{Candidate, Context, Standing, lists, unnamed, variables};
use crate::evidence::{Hint, Kind, TELLING_ROWS};
use crate::mapping::{Mapping, Rated, RaterSource};
use crate::text::words;
use crate::values::spans;
use crate::{Doubt, Layout, Reason, Result};

pub(super) const MEANING: &str = "a row for each unit and rater";

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    if !context.admits(Layout::Long) || context.options.names.is_some() || lists::are_stated(context) {
        return Ok(Vec::new());
    }
    let raters = match context.rater {
        Some(RaterSource::Column(column)) => vec![column],
        Some(_) => return unnamed::anonymous(context),
        None => named_raters(context),
    };
    check_spans(context, &raters)?;
    let mut keyed: Vec<(usize, UnitKey)> =
        raters.iter().filter_map(|&rater| Some((rater, UnitKey::find(context, rater)?))).collect();
    if context.rater.is_none() && !context.states(Layout::Long) && context.values.is_none() {
        keyed.retain(|(rater, key)| {
            let is_on_scale =
                context.facts(*rater).is_numeric() || context.evidence.shares_values(*rater, &context.free);
            let describes_unit = context.evidence.is_fixed_by(*rater, &key.units)
                && (is_on_scale || context.evidence.sharing(&key.units) > 0.0);
            key.units.is_empty() || context.units.is_none() || !describes_unit
        });
    }
    keyed.sort_by_key(|(_, key)| !key.is_exact);
    let mut candidates = Vec::new();
    if let Some((rater, key)) = keyed.first() {
        candidates = with_key(context, *rater, key)?;
    }
    if candidates.iter().all(|candidate| candidate.standing != Standing::Clear) {
        candidates.extend(unshared(context, &raters)?);
        if context.rater.is_none() {
            candidates.extend(unnamed::candidates(context)?);
        }
    }
    Ok(candidates)
}

pub(super) fn mapping(
    context: &Context<'_>,
    units: &[usize],
    raters: RaterSource,
    occasion: Option<usize>,
) -> Result<Mapping> {
    let given = context.mapping(Layout::Long);
    variables::add(
        context,
        Mapping { units: units.to_vec(), raters, occasion: occasion.or(given.occasion), ..given },
    )
}

/// Lists the columns that may name the raters, the likeliest first.
fn named_raters(context: &Context<'_>) -> Vec<usize> {
    let lists_raters = |column: usize| {
        let holds_ratings = |&list: &usize| {
            context.table.columns[list].could_list() && context.facts(list).kind == Kind::Lists
        };
        context.facts(column).has_lists()
            || context
                .free
                .iter()
                .copied()
                .filter(holds_ratings)
                .any(|list| lists::are_parallel(context, column, list))
    };
    let named = |hint| {
        context
            .free
            .iter()
            .copied()
            .filter(move |&column| context.hint(column) == hint && !lists_raters(column))
    };
    let file = context.table.file_column.filter(|file| !context.given.keys().contains(file));
    // A column that names each file's rater gives better names than the files do.
    let names_files =
        |column: &usize| file.is_some_and(|file| context.evidence.is_fixed_by(*column, &[file]));
    let could_name = |&column: &usize| {
        let facts = context.facts(column);
        facts.could_be_key() && !(facts.is_wordy && facts.values.len() > 4 * TELLING_ROWS)
    };
    let (of_files, others): (Vec<usize>, Vec<usize>) =
        named(Hint::WhoOrWhat).filter(could_name).partition(names_files);
    named(Hint::Who).chain(of_files).chain(file).chain(others).collect()
}

fn with_key(context: &Context<'_>, rater: usize, key: &UnitKey) -> Result<Vec<Candidate>> {
    let source = RaterSource::Column(rater);
    let first = mapping(context, &key.units, source, key.occasion)?;
    if first.rated.is_empty() {
        let has_spans = first.left_out.iter().any(|(_, reason)| *reason == Reason::Structure);
        return if has_spans && key.doubt.is_none() {
            Err(spans().at(context.table.whole()))
        } else {
            Ok(Vec::new())
        };
    }
    key.check_spelling(context)?;
    let name = |column| context.table.name(column);
    let mut doubt = key.doubt.clone();
    // A model that is listed twice for one unit may be what was rated.
    if context.hint(rater) == Hint::WhoOrWhat
        && context.rater.is_none()
        && !key.is_exact
        && context.options.duplicates.is_none()
    {
        doubt = key.units.first().map(|&unit| Doubt::NoRaterColumn { unit: name(unit) });
    }
    let mut others = Vec::new();
    if context.units.is_none() && key.is_exact {
        if let Some(text) = rival_key(context, rater, &key.units) {
            doubt = Some(Doubt::Units { column: name(key.units[0]) });
            others.push(("the text identifies the unit", mapping(context, &[text], source, None)?));
        } else if let Some(column) = divider(context, &first) {
            doubt = Some(Doubt::Splits { column: name(column) });
            others.push((
                "raters are compared within each of its values",
                mapping(context, &key.units, source, Some(column))?,
            ));
        }
    }
    // Many columns that are mostly empty are a crowd's raters more often than variables.
    let is_sparse = |rated: &&Rated| 4 * context.facts(rated.column).filled < context.evidence.rows.len();
    let is_unnamed = context.units.is_none() && key.units.iter().any(|&id| !is_named(context, id));
    if is_unnamed && context.values.is_none() && first.rated.iter().filter(is_sparse).count() > TELLING_ROWS {
        doubt = Some(Doubt::Units { column: name(key.units[0]) });
    }
    let is_file = context.table.file_column == Some(rater);
    if is_file && context.values.is_none() && context.rater.is_none() {
        doubt = doubt.or_else(|| doubt_files(context, &first));
    }
    others.push((if is_file { "a file for each rater" } else { MEANING }, first));
    let standing = Standing::unless(doubt);
    Ok(others
        .into_iter()
        .map(|(meaning, mapping)| Candidate { mapping, meaning, standing: standing.clone() })
        .collect())
}

/// Finds a text that the raters share, but under other ids.
fn rival_key(context: &Context<'_>, rater: usize, units: &[usize]) -> Option<usize> {
    let evidence = context.evidence;
    context.rest(&[units, &[rater]].concat()).into_iter().find(|&text| {
        let facts = context.facts(text);
        let has_many =
            facts.hint == Hint::Aside || (facts.hint != Hint::Value && facts.values.len() >= TELLING_ROWS);
        let is_text = facts.is_wordy && facts.could_be_key() && has_many;
        is_text
            && !evidence.is_fixed_by(text, units)
            && evidence.uniqueness(&[text, rater]) >= NEARLY_UNIQUE
            && evidence.sharing(&[text]) >= NEARLY_UNIQUE
    })
}

/// Finds a column that cuts nearly every unit's rows into equal parts of two or more, as no coded value would.
pub(super) fn divider(context: &Context<'_>, mapping: &Mapping) -> Option<usize> {
    const FEWEST_UNITS: usize = 4;
    let unit = context.with_strata(&mapping.units);
    let sample = context.evidence.by_id(&unit);
    let groups = sample.groups(&unit);
    let divides = |&column: &usize| {
        let cells = &sample.facts(column).cells;
        let is_cut = |group: &&Vec<usize>| {
            let mut values: Vec<u64> = group.iter().map(|&position| cells[position]).collect();
            values.sort_unstable();
            let mut sizes = values.chunk_by(u64::eq).map(<[u64]>::len);
            sizes
                .next()
                .is_some_and(|first| first > 1 && first < group.len() && sizes.all(|size| size == first))
        };
        groups.iter().filter(is_cut).count() as f64 >= NEARLY_UNIQUE * groups.len() as f64
    };
    if groups.len() < FEWEST_UNITS || groups[0].len() < 4 || mapping.occasion.is_some() {
        return None;
    }
    context.rest(&mapping.keys()).into_iter().find(divides)
}

/// Files that share their ids may be batches whose columns are raters, or may name one variable differently.
fn doubt_files(context: &Context<'_>, mapping: &Mapping) -> Option<Doubt> {
    let columns = mapping.rated_columns();
    if columns.len() > 1 && mapping.variables().len() == 1 {
        return Some(Doubt::FileColumns { columns: context.names(&columns) });
    }
    let alike = Panel::by_scale(context, &columns).columns;
    let between_files = context.evidence.agreement_within(*alike.first()?, &mapping.units);
    let is_unproved =
        between_files.is_none() && alike.len() == columns.len() && context.table.rows < 2 * TELLING_ROWS;
    let are_raters = is_unproved
        || alike.iter().all(|&column| context.hint(column) == Hint::Rater)
        || context.evidence.mutual_agreement(&alike) > between_files;
    (alike.len() > 1 && are_raters).then_some(Doubt::FilesOrColumns)
}

/// Reads raters who share no id: each has units of their own, or their rows are paired by position.
fn unshared(context: &Context<'_>, raters: &[usize]) -> Result<Vec<Candidate>> {
    let (Some(&rater), None) = (raters.first(), &context.units) else { return Ok(Vec::new()) };
    let source = RaterSource::Column(rater);
    let is_stated = context.rater.is_some() || context.states(Layout::Long) || context.values.is_some();
    let others = context.rest(&[rater]);
    let lists_names = context.hint(rater) == Hint::Who
        && context.facts(rater).kind == Kind::Labels
        && context.evidence.sharing(&[rater]) > 0.0
        && !context.evidence.shares_values(rater, &others)
        && !others.iter().any(|&column| context.hint(column) == Hint::Rater);
    let (units, meaning, standing) = match others.into_iter().find(|&column| is_named(context, column)) {
        Some(id) if (is_stated || lists_names) && context.evidence.sharing(&[id]) == 0.0 => {
            (vec![id], MEANING, Standing::Clear)
        }
        None if is_stated || context.table.file_column == Some(rater) => {
            (Vec::new(), "the raters' rows are in the same order", Standing::Possible(Doubt::NoIds))
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![Candidate { mapping: mapping(context, &units, source, None)?, meaning, standing }])
}

/// Refuses rows that give where a rater's span starts and ends, unless the options say what the units are.
fn check_spans(context: &Context<'_>, raters: &[usize]) -> Result<()> {
    let offsets = |wanted: &[&str]| {
        let is_named = |column: usize| {
            words(&context.table.names[column]).iter().any(|word| wanted.contains(&word.as_str()))
        };
        context
            .free
            .iter()
            .copied()
            .find(|&column| is_named(column) && context.facts(column).kind == Kind::Numbers)
    };
    let (Some(start), Some(end)) = (offsets(&["start", "begin"]), offsets(&["end", "stop"])) else {
        return Ok(());
    };
    let (Some(&rater), None, None) = (raters.first(), &context.units, &context.values) else {
        return Ok(());
    };
    let ends_later =
        context.facts(start).numbers.iter().zip(&context.facts(end).numbers).all(|(start, end)| start <= end);
    let has_given_units = UnitKey::find(context, rater)
        .is_some_and(|key| key.is_exact && key.units.iter().all(|&id| is_named(context, id)));
    if ends_later && !has_given_units { Err(spans().at(context.table.whole())) } else { Ok(()) }
}
