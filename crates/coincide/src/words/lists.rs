//! Lists of names and notes, kept short.

use coincide_data::phrases::listed;

/// Joins a few items as `a, b and c`.
pub(crate) fn joined(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match (items.pop(), items.len()) {
        (Some(last), 1..12) => format!("{} and {last}", items.join(", ")),
        (last, _) => listed(items.into_iter().chain(last)),
    }
}

/// Collects the distinct items under each key, in the order that the keys first appear.
pub(crate) fn gathered<K: PartialEq, T: PartialEq>(
    items: impl IntoIterator<Item = (K, T)>,
) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in items {
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, items)) if items.contains(&item) => {}
            Some((_, items)) => items.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}

pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    gathered(items.into_iter().map(|item| (item, ()))).into_iter().map(|(item, _)| item).collect()
}

/// Puts each note after the places that it concerns, and keeps the list short.
pub(crate) fn placed(notes: impl Iterator<Item = (String, Vec<String>)>) -> Vec<String> {
    const READ: usize = 500;
    const SHOWN: usize = 20;
    let mut notes = notes.flat_map(|(place, notes)| notes.into_iter().map(move |note| (note, place.clone())));
    let groups = gathered(notes.by_ref().take(READ));
    let more = groups.len() > SHOWN || notes.next().is_some();
    let line = |(note, places): (String, Vec<String>)| match joined(places) {
        places if places.is_empty() => note,
        places => format!("{places}: {note}"),
    };
    let rest = more.then(|| "There are more such notes; the CSV and JSON formats give each row's.".into());
    groups.into_iter().take(SHOWN).map(line).chain(rest).collect()
}
