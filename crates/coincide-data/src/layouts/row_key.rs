//! The ids of a table whose rows are meant to differ: units in wide data and counts, or raters in rows.

use super::Context;
use super::panel::is_far;
use crate::evidence::{Hint, Kind, TELLING_ROWS};
use crate::mapping::Mapping;
use crate::table::Shape;
use crate::text::{fold, quoted, words};
use crate::{Doubt, ErrorKind, Layout, Reason, Result, message};

/// A key that tells this share of the rows apart has a few duplicates, and no more.
pub(super) const NEARLY_UNIQUE: f64 = 0.9;
/// An id of units that have several rows has a second one for at least this share of the rows.
pub(super) const MOSTLY_SHARED: f64 = 0.5;
/// Ids without a telling name stand among this many first columns.
pub(super) const LEADING_COLUMNS: usize = 6;

#[derive(Clone)]
pub(super) struct RowKey {
    /// The mapping with its units, and perhaps their occasions.
    pub mapping: Mapping,
    /// The free columns that are no ids.
    pub rest: Vec<usize>,
    pub doubt: Option<Doubt>,
}

impl RowKey {
    pub fn find(context: &Context<'_>, layout: Layout) -> Result<Self> {
        let mut key = context.row_key.get_or_init(|| Self::search(context)).clone()?;
        key.mapping.layout = layout;
        Ok(key)
    }

    fn search(context: &Context<'_>) -> Result<Self> {
        let free = &context.free;
        let picked = context.values.iter().chain(&context.rater_columns).flatten();
        let others: Vec<usize> = picked.chain(free.iter().rev()).copied().collect();
        let is_candidate =
            |position: usize, column: usize| position < LEADING_COLUMNS || is_named(context, column);
        let mut ids: Vec<usize> = Vec::new();
        for (position, &column) in free.iter().enumerate() {
            let is_first = position == 0 && context.units.as_ref().is_none_or(Vec::is_empty);
            if is_candidate(position, column) && is_id(context, column, is_first, &others) {
                ids.push(column);
            }
        }
        // Beside an id with a name, ratings that happen to ascend are none.
        if ids.iter().any(|&id| is_named(context, id)) {
            let raters: Vec<usize> = others.iter().copied().filter(|other| !ids.contains(other)).collect();
            ids.retain(|&id| is_named(context, id) || !context.evidence.tracks(id, &raters));
        }
        check_side_by_side(context, &ids)?;

        let mut key = Self { mapping: context.given.clone(), rest: context.rest(&ids), doubt: None };
        for &column in &ids {
            let reason = if context.facts(column).is_wordy { Reason::Text } else { Reason::OtherId };
            key.mapping.left_out.push((column, reason));
        }
        if context.units.is_none() && context.table.shape != Shape::Unnamed {
            key.choose(context, &ids);
        }
        Ok(key)
    }

    fn choose(&mut self, context: &Context<'_>, ids: &[usize]) {
        let evidence = context.evidence;
        let name = |column| context.table.name(column);
        let uniqueness = |columns: &[usize]| evidence.uniqueness(&context.with_strata(columns));
        let named: Vec<usize> = ids.iter().copied().filter(|&column| is_named(context, column)).collect();
        let is_unique = |column: &&usize| uniqueness(&[**column]) == 1.0;
        let repeats_in_cluster = |id: usize| {
            self.mapping.cluster.filter(|&cluster| uniqueness(&[cluster, id]) > uniqueness(&[id]))
        };

        // Of several, one with a name of its own says more than a frame's row numbers, or a timestamp.
        let candidates = if named.is_empty() { ids } else { &named };
        let rank = |&&id: &&usize| (is_row_numbers(context, id), context.facts(id).kind == Kind::Dates);
        if let Some(&id) = candidates.iter().filter(is_unique).min_by_key(rank) {
            self.mapping.units = vec![id];
            let is_numbered = context.facts(id).is_numeric() && !named.contains(&id);
            if is_numbered && context.rater_columns.is_none() && evidence.tracks(id, &self.rest) {
                self.doubt = Some(Doubt::IdOrRater { column: name(id) });
            }
        } else if named.len() > 1 && uniqueness(&named) == 1.0 {
            self.mapping.units = named;
        } else if let Some(&id) =
            named.iter().chain(ids).rev().max_by_key(|&&id| (named.contains(&id), evidence.distinct(id)))
        {
            self.mapping.units = repeats_in_cluster(id).into_iter().chain([id]).collect();
            if uniqueness(&self.mapping.units) < NEARLY_UNIQUE {
                self.split_repeats(context, Some(id));
            }
        } else {
            self.split_repeats(context, None);
        }
    }

    /// Looks for a second column that tells the rows of one id apart.
    fn split_repeats(&mut self, context: &Context<'_>, id: Option<usize>) {
        if self.mapping.occasion.is_some() || self.mapping.frequency.is_some() {
            // The occasions are known, so a column that completes their key is the unit's.
            let completes = |&column: &usize| {
                self.mapping.occasion.is_some_and(|occasion| context.evidence.is_pair_key(column, occasion))
            };
            if let Some(unit) = self.rest.iter().copied().take(LEADING_COLUMNS).find(completes)
                && id.is_none()
            {
                self.mapping.units = vec![unit];
                self.rest.retain(|&column| column != unit);
            }
            return;
        }
        let is_rater = |column: usize| context.hint(column) == Hint::Rater;
        let pairs = pair_keys(context, &self.rest, id);
        let Some(&(unit, other)) = pairs.iter().find(|(unit, other)| !is_rater(*unit) && !is_rater(*other))
        else {
            return;
        };
        self.mapping.units = vec![unit];
        self.mapping.occasion = Some(other);
        self.rest.retain(|&column| column != unit && column != other);
        self.doubt = Some(Doubt::Key { columns: context.names(&[unit, other]) });
    }
}

/// Lists the pairs of leading columns that both repeat and together tell the rows apart, each with
/// `id` or else with the column of more values first.
pub(super) fn pair_keys(context: &Context<'_>, columns: &[usize], id: Option<usize>) -> Vec<(usize, usize)> {
    let evidence = context.evidence;
    // Any two raters of a few units may give each pair of values once.
    let could_be_chance = |first: usize, second: usize| {
        let are_alike = (context.facts(first).is_numeric() && context.facts(second).is_numeric())
            || evidence.shares_values(first, &[second]);
        id.is_none() && context.table.rows < TELLING_ROWS - 2 && are_alike
    };
    let could_be_key = |column: &usize| Some(*column) != id && context.facts(*column).could_be_key();
    let leading: Vec<usize> = columns.iter().copied().take(LEADING_COLUMNS).filter(could_be_key).collect();
    let mut pairs = Vec::new();
    for (position, &second) in leading.iter().enumerate() {
        let firsts = if id.is_some() { id.as_slice() } else { &leading[..position] };
        for &first in firsts
            .iter()
            .filter(|&&first| evidence.is_pair_key(first, second) && !could_be_chance(first, second))
        {
            let is_turned = id.is_none() && evidence.distinct(second) > evidence.distinct(first);
            pairs.push(if is_turned { (second, first) } else { (first, second) });
        }
    }
    pairs
}

/// Tells whether the file or the header marks a column as one of ids.
pub(super) fn is_named(context: &Context<'_>, column: usize) -> bool {
    context.table.columns[column].declared.index
        || is_row_numbers(context, column)
        || context.hint(column) == Hint::Unit
}

/// Tells a frame's index without a name, which may have passed through a file.
fn is_row_numbers(context: &Context<'_>, column: usize) -> bool {
    let name = &context.table.names[column];
    (column == 0 && name.is_empty()) || name.starts_with("__index_level_") || name.starts_with("Unnamed: 0")
}

fn is_id(context: &Context<'_>, column: usize, is_first: bool, others: &[usize]) -> bool {
    let evidence = context.evidence;
    let table = context.table;
    let facts = context.facts(column);
    if table.columns[column].declared.index {
        return true;
    }
    if facts.has_lists() || facts.filled == 0 || table.shape == Shape::Unnamed || context.is_needed(column) {
        return false;
    }
    let counts_on = facts.ascends && (table.rows > 2 || is_named(context, column));
    let is_apart = || match facts.kind {
        Kind::Numbers | Kind::Dates => !evidence.tracks(column, others),
        _ => !evidence.shares_values(column, others),
    };
    if is_named(context, column) {
        // "No" is an answer too, and heads a column of counts.
        let is_answer = fold(&table.names[column]) == "no";
        let is_sorted = table.rows < TELLING_ROWS && facts.numbers.is_sorted() && is_first;
        // A lone noun such as "student" may be a rater too, who is not dropped for disagreeing.
        let is_unlike_ratings = || {
            let is_key = facts.numbers.is_sorted() || facts.values.len() == facts.filled;
            is_first
                || is_key
                || !facts.is_numeric()
                || words(&table.names[column]).len() > 1
                || is_far(context, column, others)
        };
        return counts_on || (!is_answer && (is_sorted || (is_apart() && is_unlike_ratings())));
    }
    let within: Vec<usize> = [column].into_iter().chain(context.strata()).chain(table.file_column).collect();
    let is_distinct = || facts.could_be_key() && evidence.uniqueness(&within) == 1.0;
    // Ranks are serial too, but then every rater's are.
    let is_only_serial = || {
        let is_like = |&other: &usize| {
            other != column && (context.facts(other).is_serial() || evidence.tracks(column, &[other]))
        };
        facts.is_serial() && !others.iter().take(LEADING_COLUMNS).any(is_like)
    };
    let follows_dates = column == 1 && context.facts(0).kind == Kind::Dates && table.rows > 2;
    let others_repeat = || {
        let mut others = others.iter().filter(|&&other| other != column).take(LEADING_COLUMNS);
        others.all(|&other| 2 * context.facts(other).values.len() <= facts.values.len())
    };
    match facts.kind {
        _ if context.says_rater(column) && context.hint(column) != Hint::Who => false,
        Kind::Numbers
            if table.rows >= TELLING_ROWS
                && (is_only_serial() || (is_distinct() && others_repeat() && is_apart())) =>
        {
            true
        }
        Kind::Numbers if !is_first => facts.counts_rows && table.rows >= TELLING_ROWS && is_apart(),
        Kind::Numbers => {
            counts_on
                || (is_distinct() && (facts.counts_rows || is_far(context, column, others)) && is_apart())
        }
        Kind::Text => context.hint(column) != Hint::Aside && is_distinct() && is_apart(),
        _ => (is_first || follows_dates) && table.rows > 1 && is_distinct() && is_apart(),
    }
}

/// Two columns with the same ids in another order belong to two tables, whose rows do not match.
fn check_side_by_side(context: &Context<'_>, ids: &[usize]) -> Result<()> {
    let table = context.table;
    let same_name = |a: usize, b: usize| {
        fold(&table.names[b]).starts_with(&fold(&table.names[a])) && !table.names[a].is_empty()
    };
    for (position, &second) in ids.iter().enumerate() {
        for &first in ids[..position].iter().filter(|&&first| same_name(first, second)) {
            let a = context.facts(first);
            let b = context.facts(second);
            if a.cells != b.cells
                && b.share(|value| a.values.contains_key(&value)) > NEARLY_UNIQUE
                && b.values.len() == b.filled
            {
                let problem = format!(
                    "{} stands twice, with the ids in another order: these are two tables side by side",
                    quoted(table.name(first))
                );
                let remedy = message!(
                    "sort both alike or save each as a file; if the rows do match, leave one out with ",
                    ["ignore"]
                );
                return Err(table.error(ErrorKind::Ambiguous, problem).help(remedy));
            }
        }
    }
    Ok(())
}
