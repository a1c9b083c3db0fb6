//! Sorting columns by the kind of their values.

use foldhash::HashSet;

use super::Context;
use crate::evidence::{Hint, Kind, TELLING_ROWS};

/// Columns of words are on one scale if this share of a column's cells holds the others' words.
const SHARED_LABELS: f64 = 0.2;

/// Columns whose values are of one kind.
struct Scale {
    kind: Kind,
    /// Whether other columns of the kind belong to it without sharing a value.
    is_trusted: bool,
    values: HashSet<u64>,
    columns: Vec<usize>,
}

impl Scale {
    fn join(mut self, other: Self) -> Self {
        self.is_trusted |= other.is_trusted;
        self.values.extend(other.values);
        self.columns.extend(other.columns);
        self
    }
}

/// Groups the columns that could hold ratings by the kind of their values, and words by the words they share.
pub(super) fn scales(context: &Context<'_>, columns: &[usize]) -> Vec<Vec<usize>> {
    let mut scales: Vec<Scale> = Vec::new();
    for &column in columns {
        let facts = context.facts(column);
        let kind = match facts.kind {
            Kind::Empty | Kind::Lists | Kind::Structure => continue,
            Kind::Text => Kind::Labels,
            // A set of one code looks like a number.
            Kind::Numbers if context.options.coding.separator.is_some() => Kind::Labels,
            kind => kind,
        };
        // A few cells need not show a shared word, and lists typed as text seldom repeat.
        let is_unproved = facts.cells.len() < TELLING_ROWS || context.options.coding.separator.is_some();
        let holds_names = || {
            let is_distinct = facts.filled > 2 && facts.values.len() == facts.filled;
            is_distinct
                && columns.len() >= TELLING_ROWS
                && !context.evidence.shares_values(column, &columns[columns.len() / 2..])
        };
        let is_text = facts.hint == Hint::Aside || (facts.kind == Kind::Text && !context.says_rater(column));
        let is_trusted = kind != Kind::Labels || (is_unproved && !is_text && !holds_names());
        let fits = |scale: &mut Scale| {
            let is_shared = |value| scale.values.contains(&value);
            let shares = (kind == Kind::Labels || scale.kind == Kind::Labels)
                && facts.share(is_shared).max(facts.share_of_members(is_shared)) >= SHARED_LABELS;
            shares || (scale.kind == kind && is_trusted && scale.is_trusted)
        };
        let mut fitting: Vec<Scale> = scales.extract_if(.., fits).collect();
        fitting.push(Scale {
            kind,
            is_trusted,
            values: facts.values.keys().chain(&facts.members).copied().collect(),
            columns: vec![column],
        });
        scales.extend(fitting.into_iter().reduce(Scale::join));
    }
    for scale in &mut scales {
        scale.columns.sort_unstable();
    }
    scales.sort_by_key(|scale| scale.columns[0]);
    scales.into_iter().map(|scale| scale.columns).collect()
}
