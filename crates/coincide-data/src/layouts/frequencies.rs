//! Wide data with a row for each pattern of ratings, and a column that says how many units have it.

use super::panel::{CROWD, Panel, WEAK};
use super::row_key::is_named;
use super::wide::with_raters;
use super::{Candidate, Context, Standing};
use crate::evidence::pairs;
use crate::mapping::Mapping;
use crate::table::Shape;
use crate::{Doubt, Layout, Result};

/// Rows of single units should give this many equal pairs, for their absence to be a sign.
const FEWEST_EXPECTED: f64 = 4.0;

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let evidence = context.evidence;
    let options = &context.options;
    let is_open = options.frequency_col.is_none() && options.raters.is_none() && !options.splits_columns();
    let is_plain = matches!(context.table.shape, Shape::Plain) && context.table.file_column.is_none();
    if !context.admits(Layout::Wide)
        || !is_open
        || !is_plain
        || !evidence.is_whole()
        || context.table.rows < 3
        || context.free.len() > CROWD
        || context.units.is_some()
    {
        return Ok(Vec::new());
    }
    let mut columns = context.free.clone();
    columns.retain(|&column| !(is_named(context, column) && context.facts(column).counts_rows));
    let mut candidates = Vec::new();
    let &[first, _, .., last] = &columns[..] else { return Ok(candidates) };
    for frequency in [last, first] {
        let facts = context.facts(frequency);
        let raters: Vec<usize> = columns.iter().copied().filter(|&column| column != frequency).collect();
        let is_count = facts.could_count()
            && facts.is_complete()
            && !facts.counts_rows
            && !context.says_rater(frequency);
        let has_ids = raters.iter().any(|&column| is_named(context, column));
        if is_count
            && !has_ids
            && lists_patterns(context, &raters)
            && Panel::by_scale(context, &raters).columns == raters
        {
            candidates.push(Candidate {
                mapping: with_raters(
                    context,
                    &Mapping { frequency: Some(frequency), ..context.mapping(Layout::Wide) },
                    &raters,
                ),
                meaning: "each row stands for that many units",
                standing: Standing::Likely(Doubt::Frequencies { column: context.table.name(frequency) }),
            });
        }
    }
    Ok(candidates)
}

/// Tells whether no two rows have the same ratings, though most that could occur do, or chance would repeat some.
fn lists_patterns(context: &Context<'_>, raters: &[usize]) -> bool {
    let evidence = context.evidence;
    let rows = context.table.rows;
    let share_equal = |&rater: &usize| {
        context.facts(rater).values.values().map(|&cells| pairs(cells)).sum::<f64>() / pairs(rows)
    };
    let expected = pairs(rows) * raters.iter().map(share_equal).product::<f64>();
    let combinations = evidence.combinations(raters);
    // Raters who agree repeat their patterns far more often than independent ones would.
    let agree = evidence.mutual_agreement(raters) > Some(WEAK);
    let is_surprising =
        combinations <= rows + rows / 2 || expected >= if agree { 1.5 } else { FEWEST_EXPECTED };
    is_surprising
        && raters.iter().all(|&rater| evidence.distinct(rater) < rows)
        && evidence.uniqueness(&context.with_strata(raters)) == 1.0
}
