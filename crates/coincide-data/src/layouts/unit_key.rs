//! The ids of units that have a row for each rater. An id is a key that the raters share.

use foldhash::HashSet;

use super::Context;
use super::row_key::{LEADING_COLUMNS, MOSTLY_SHARED, NEARLY_UNIQUE, is_named};
use crate::evidence::{Hint, TELLING_ROWS};
use crate::text::quoted;
use crate::{Doubt, ErrorKind, Result, message};

/// Keys without a telling name are looked for in this many columns, and in pairs of the first few.
const SEARCHED_COLUMNS: usize = 40;

pub(super) struct UnitKey {
    pub units: Vec<usize>,
    pub occasion: Option<usize>,
    /// Whether no rater has two rows for one unit.
    pub is_exact: bool,
    pub doubt: Option<Doubt>,
}

impl UnitKey {
    pub fn find(context: &Context<'_>, rater: usize) -> Option<Self> {
        let evidence = context.evidence;
        let uniqueness =
            |units: &[usize]| evidence.uniqueness(&[&context.with_strata(units)[..], &[rater]].concat());
        // With occasions, a unit's rows may all be one rater's, or never meet on an occasion.
        let has_occasions = context.options.occasion_col.is_some();
        let sharing = |units: &[usize]| evidence.sharing(&[units, context.given.group.as_slice()].concat());
        let key = |units: Vec<usize>| Self {
            is_exact: uniqueness(&units) == 1.0,
            units,
            occasion: None,
            doubt: None,
        };
        if let Some(units) = &context.units {
            return Some(key(units.clone()));
        }

        let columns = context.rest(&[rater]);
        // A few units that a second rater checked may all lie outside the sample.
        let is_shared = |column: usize| {
            sharing(&[column]) > 0.0
                || (!evidence.is_whole() && evidence.distinct(column) < context.table.rows)
        };
        let unnamed: Vec<usize> =
            columns.iter().copied().filter(|&column| !is_named(context, column)).chain([rater]).collect();
        let is_rating = |column: usize| {
            context.table.rows >= TELLING_ROWS
                && evidence.tracks(column, &unnamed)
                && !evidence.is_pair_key(column, rater)
        };
        let is_id = |column: &usize| {
            !context.facts(*column).has_lists()
                && is_shared(*column)
                && (has_occasions || !evidence.is_fixed_by(rater, &[*column]))
                && !is_rating(*column)
        };
        let mut named: Vec<usize> =
            columns.iter().copied().filter(|&column| is_named(context, column)).filter(is_id).collect();
        // An id that never changes is a project's or a batch's, if there is another.
        if named.iter().any(|&id| evidence.distinct(id) > 1) {
            named.retain(|&id| evidence.distinct(id) > 1);
        }
        let exact = named.iter().rev().filter(|&&id| uniqueness(&[id]) == 1.0);
        if let Some(&id) = exact.max_by(|&&a, &&b| sharing(&[a]).total_cmp(&sharing(&[b]))) {
            return Some(key(vec![id]));
        }
        if let Some(&finest) =
            named.iter().rev().max_by(|&&a, &&b| uniqueness(&[a]).total_cmp(&uniqueness(&[b])))
        {
            let mut units = vec![finest];
            for &other in named.iter().chain(&context.given.cluster) {
                let wider = [&units[..], &[other]].concat();
                if uniqueness(&units) < NEARLY_UNIQUE
                    && uniqueness(&wider) > uniqueness(&units)
                    && sharing(&wider) > 0.0
                {
                    units = wider;
                }
            }
            units.sort_unstable();
            return Some(key(units));
        }

        // Where each rater has one row, any value that two of them gave would pass for a shared key.
        if evidence.sharing(&[rater]) == 0.0 {
            return None;
        }
        let could_be_id = |column: &usize| {
            context.facts(*column).could_be_key()
                && !matches!(context.hint(*column), Hint::Value | Hint::Rater)
                && is_id(column)
        };
        let unnamed: Vec<usize> =
            columns.iter().copied().take(SEARCHED_COLUMNS).filter(could_be_id).collect();
        let doubt = |column| Some(Doubt::Units { column: context.table.name(column) });
        if let Some(&id) = unnamed.iter().find(|&&id| uniqueness(&[id]) >= NEARLY_UNIQUE) {
            // A coded value can tell a few rows apart by chance, but seldom leads the table or reads as prose.
            let leads = columns
                .iter()
                .take_while(|&&column| column != id)
                .all(|&column| context.facts(column).counts_rows || is_named(context, column));
            let facts = context.facts(id);
            let is_plain = leads || (!facts.is_numeric() && facts.values.len() >= TELLING_ROWS);
            let is_proved = is_plain && sharing(&[id]) >= MOSTLY_SHARED;
            return Some(Self { doubt: if is_proved { None } else { doubt(id) }, ..key(vec![id]) });
        }
        if has_occasions {
            return None;
        }
        let leading = &unnamed[..unnamed.len().min(LEADING_COLUMNS)];
        let mut pairs = leading
            .iter()
            .enumerate()
            .flat_map(|(at, &second)| leading[..at].iter().map(move |&first| [first, second]));
        let is_key = |pair: &[usize; 2]| uniqueness(pair) == 1.0 && sharing(pair) >= NEARLY_UNIQUE;
        let [unit, occasion] = pairs.find(is_key)?;
        Some(Self { units: vec![unit], occasion: Some(occasion), is_exact: true, doubt: doubt(unit) })
    }

    /// Refuses ids such as `P1` and `p1`, or `1` and `1.0`, that no one rater uses side by side.
    pub fn check_spelling(&self, context: &Context<'_>) -> Result<()> {
        if context.units.is_some() || !self.is_exact {
            return Ok(());
        }
        let sample = context.evidence.by_id(&self.units);
        for &column in &self.units {
            for group in sample.groups(&[column]) {
                let spellings: HashSet<_> =
                    group.iter().map(|&position| context.table.text(sample.rows[position], column)).collect();
                let mut spellings: Vec<_> = spellings.into_iter().collect();
                spellings.sort();
                if let [first, second, ..] = &spellings[..] {
                    let problem =
                        format!("the ids {} and {} differ only in spelling", quoted(first), quoted(second));
                    let remedy = message!(
                        "if they are one unit, spell them alike; if not, give ",
                        ["unit-col", context.table.references(&self.units)]
                    );
                    let place = context.table.place(sample.rows[group[group.len() - 1]], Some(column));
                    return Err(crate::Error::new(ErrorKind::Ambiguous, problem).at(place).help(remedy));
                }
            }
        }
        Ok(())
    }
}
