//! One rater's categories down the side, the other's across the top, and in each cell a number of units.

use super::{Candidate, Context, Standing};
use crate::evidence::Hint;
use crate::mapping::{Mapping, Rated};
use crate::table::Shape;
use crate::values::likeness;
use crate::values::numbers::loosely;
use crate::{Doubt, Layout, Reason, Result};

/// A longer table is not taken for a cross-table unless the options say so.
const MOST_CATEGORIES: usize = 60;

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let table = context.table;
    let is_stated = context.states(Layout::Table);
    if !context.admits(Layout::Table)
        || (!is_stated
            && (table.rows > MOST_CATEGORIES || context.units.is_some() || context.values.is_some()))
    {
        return Ok(Vec::new());
    }
    let mut mapping = context.mapping(Layout::Table);
    // An array's rows have no labels, and count as its columns do.
    if mapping.units.is_empty() && table.shape != Shape::Unnamed {
        mapping.units.extend(context.free.first());
    }
    let mut columns = context.values.clone().unwrap_or_else(|| context.rest(&mapping.units));
    drop_margins(context, &mut mapping, &mut columns);
    if !is_stated && !looks_crossed(context, &mapping, &columns) {
        return Ok(Vec::new());
    }
    mapping.rated = columns.iter().map(|&column| Rated::new(column, context.sole_variable())).collect();
    let standing = if is_stated { Standing::Clear } else { Standing::Likely(Doubt::CrossTable) };
    Ok(vec![Candidate { mapping, meaning: "two raters' cross-table", standing }])
}

/// A last row and a last column that both add up are margins in any language; one alone needs its name.
fn drop_margins(context: &Context<'_>, mapping: &mut Mapping, columns: &mut Vec<usize>) {
    let table = context.table;
    let number = |row: usize, column: usize| loosely(table.columns[column].cell(row)).unwrap_or(0.0);
    let Some((&last_column, before)) = columns.split_last() else { return };
    let last_row = table.rows - 1;
    let sums_rows = |&column: &usize| {
        (0..last_row).map(|row| number(row, column)).sum::<f64>() == number(last_row, column)
    };
    let sums_columns = |row: usize| {
        before.iter().map(|&column| number(row, column)).sum::<f64>() == number(row, last_column)
    };
    let has_row = last_row > 1 && columns.iter().all(sums_rows);
    let has_column = context.values.is_none() && before.len() > 1 && (0..table.rows).all(sums_columns);
    let label =
        mapping.units.first().map(|&labels| table.text(last_row, labels).into_owned()).unwrap_or_default();
    let is_category = |name: &str| table.names.iter().any(|other| likeness(other) == likeness(name));
    let is_named = Hint::of(&label) == Hint::Summary;
    mapping.margin_row = has_row
        && (has_column
            || is_named
            || !is_category(&label)
            || context.values.is_some() && table.rows > columns.len());
    if has_column
        && (mapping.margin_row || context.hint(last_column) == Hint::Summary || columns.len() > table.rows)
    {
        mapping.left_out.push((last_column, Reason::Derived));
        columns.pop();
    }
}

fn looks_crossed(context: &Context<'_>, mapping: &Mapping, columns: &[usize]) -> bool {
    let table = context.table;
    if table.shape == Shape::Unnamed {
        let number = |row: usize, column: usize| context.facts(columns[column]).numbers[row];
        let peaks = |row: usize| {
            (0..columns.len()).all(|column| column == row || number(row, column) < number(row, row))
        };
        let is_square = table.rows > 1
            && table.rows == columns.len()
            && columns.iter().all(|&column| context.facts(column).could_count());
        // Counts on the diagonal add up to more than a few grades do.
        return is_square
            && (0..table.rows).all(peaks)
            && (0..table.rows).map(|row| number(row, row)).sum::<f64>() > 5.0 * table.rows as f64;
    }
    let &[labels] = &mapping.units[..] else { return false };
    if columns.len() < 2 || !columns.iter().all(|&column| context.facts(column).could_count()) {
        return false;
    }
    let rows = table.rows - usize::from(mapping.margin_row);
    let is_header = |row: &usize| {
        columns.iter().any(|&column| likeness(&table.names[column]) == likeness(&table.text(*row, labels)))
    };
    let shared = (0..rows).filter(is_header).count();
    let has_corner = table.names[labels].is_empty() || table.names[labels].contains(['\\', '/']);
    let is_square = rows == columns.len()
        && columns.iter().all(|&column| context.facts(column).is_complete())
        && has_corner
        && !context.facts(labels).is_numeric();
    is_square || (shared > 1 && 2 * shared > rows.max(columns.len()) && context.hint(labels) != Hint::Unit)
}
