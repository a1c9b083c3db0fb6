//! Keeping the rows that meet a condition.

use crate::table::Token;
use crate::text::{fold, listed, quoted};
use crate::values::numbers::loosely;
use crate::{Error, ErrorKind, Note, Result, Table, message};

/// Returns the name, whether the column must equal the value, and the value.
fn parts(condition: &str) -> Result<(&str, bool, &str)> {
    let Some((name, value)) = condition.split_once('=') else {
        return Err(Error::new(ErrorKind::Options, format!("{} is not a condition", quoted(condition)))
            .help(message!("write ", ["where", "COL=VALUE"], " or ", ["where", "COL!=VALUE"])));
    };
    Ok(name.strip_suffix('!').map_or((name, true, value), |name| (name, false, value)))
}

/// Returns the column that a condition has made constant.
pub(crate) fn column_of(table: &Table, condition: &str) -> Result<Option<usize>> {
    let (name, equal, _) = parts(condition)?;
    equal.then(|| table.find(name)).transpose()
}

/// Applies `COL=VALUE` or `COL!=VALUE`.
pub(super) fn apply(table: &mut Table, condition: &str, notes: &mut Vec<Note>) -> Result<()> {
    let (name, equal, value) = parts(condition)?;
    let index = table.find(name)?;
    let column = &table.columns[index];
    let counts = column.counts();
    let tokens = || (0..counts.len() as u32).map(|token| column.token(token));
    // The closest kind of match wins, so that the id 1.1 does not also select 1.10.
    let value = value.trim();
    let number = loosely(Token::Text(value));
    let tests: [&dyn Fn(Token<'_>) -> bool; 3] =
        [&|token| token.text() == value, &|token| fold(&token.text()) == fold(value), &|token| {
            number.is_some() && loosely(token) == number
        }];
    let occurs =
        |matches: &Vec<bool>| matches.iter().zip(&counts).any(|(&matches, &cells)| matches && cells > 0);
    let Some(matches) = tests.iter().map(|test| tokens().map(test).collect()).find(occurs) else {
        let values =
            tokens().zip(&counts).filter(|(_, cells)| **cells > 0).map(|(token, _)| quoted(token.text()));
        return Err(table
            .error(
                ErrorKind::NotFound,
                format!("no row has {} in the column {}", quoted(value), quoted(name)),
            )
            .help(format!("the values are {}", listed(values))));
    };
    let removed: Vec<usize> =
        (0..table.rows).filter(|&row| matches[column.cells()[row] as usize] != equal).collect();
    if removed.len() == table.rows {
        return Err(table
            .error(ErrorKind::Empty, format!("no row meets {}", quoted(condition)))
            .help(message!("correct ", ["where"])));
    }
    let kept = (table.rows - removed.len()) as u64;
    notes.push(Note::Filtered { condition: condition.into(), kept, of: table.rows as u64 });
    table.remove_rows(&removed);
    Ok(())
}
