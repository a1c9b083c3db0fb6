//! A list in a cell, held as one token.

use std::borrow::Cow;

/// Starts a list, and ends each of its entries.
const MARK: char = '\u{1f}';
/// Takes the place of [`MARK`] in a list within a list.
const INNER: char = '\u{1d}';
/// Takes its place at any greater depth, which is never taken apart.
const DEEPER: char = '\u{1c}';

/// Joins entries, which may be encoded lists themselves.
pub(crate) fn encode<T: AsRef<str>>(entries: impl IntoIterator<Item = T>) -> String {
    let sink = |letter| match letter {
        MARK => INNER,
        INNER => DEEPER,
        letter => letter,
    };
    let mut text = String::from(MARK);
    for entry in entries {
        text.extend(entry.as_ref().chars().map(sink));
        text.push(MARK);
    }
    text
}

pub(crate) fn is_list(token: &str) -> bool {
    token.starts_with(MARK)
}

/// Tells whether a token is a list of lists, such as spans.
pub(crate) fn is_nested(token: &str) -> bool {
    is_list(token) && token.contains([INNER, DEEPER])
}

/// Returns the entries of a list: one that was encoded, or one as Python or JSON prints it.
pub(crate) fn entries(token: &str) -> Option<Vec<Cow<'_, str>>> {
    let Some(encoded) = token.strip_prefix(MARK) else { return printed(token) };
    Some(encoded.split_terminator(MARK).map(raised).collect())
}

fn raised(entry: &str) -> Cow<'_, str> {
    if entry.contains(INNER) { entry.replace(INNER, MARK.encode_utf8(&mut [0])).into() } else { entry.into() }
}

/// Splits a text such as `['a', 'b']` or `[1, 2]`.
fn printed(text: &str) -> Option<Vec<Cow<'_, str>>> {
    let mut rest = text.strip_prefix('[')?.strip_suffix(']')?.trim();
    if rest.split(',').all(|entry| entry.trim().parse::<f64>().is_ok()) {
        return Some(rest.split(',').map(|entry| entry.trim().into()).collect());
    }
    let mut entries = Vec::new();
    while let Some(quote) = rest.chars().next() {
        let (entry, after) = rest.strip_prefix(['"', '\''])?.split_once(quote)?;
        entries.push(entry.into());
        rest = after.trim_start_matches([',', ' ']);
    }
    Some(entries)
}

/// Writes a token for people to read.
pub(crate) fn shown(token: &str) -> Cow<'_, str> {
    if !is_list(token) {
        return token.into();
    }
    let entries = entries(token).unwrap_or_default();
    let entries: Vec<String> = entries.iter().map(|entry| shown(entry).replace(DEEPER, " ")).collect();
    format!("[{}]", entries.join(", ")).into()
}

/// Returns the entries of a list in any form, one typed as `3;4;4` included. A lone value is a list of one.
pub(crate) fn split(token: &str) -> Vec<Cow<'_, str>> {
    if let Some(entries) = entries(token) {
        return entries;
    }
    match [';', '|', ','].into_iter().find(|&separator| token.contains(separator)) {
        Some(separator) => token.split(separator).map(|entry| entry.trim().into()).collect(),
        None if token.is_empty() => Vec::new(),
        None => vec![token.into()],
    }
}
