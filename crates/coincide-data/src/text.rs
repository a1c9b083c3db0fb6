//! Cleaning the text of cells, and quoting it in messages.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Trims a token, drops characters that cannot be seen, and composes its accents.
pub(crate) fn clean(token: &str) -> Cow<'_, str> {
    let invisible =
        |c: char| matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}');
    let trimmed = token.trim_matches(|c: char| c.is_whitespace() || invisible(c));
    // A space after the delimiter hides a field's quotes from a CSV parser.
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let trimmed = unquoted.filter(|_| token.starts_with(' ')).map_or(trimmed, str::trim);
    // Hard spaces, and the full-width letters and digits of East Asian keyboards.
    let plain = |c: char| match c {
        '\u{a0}' | '\u{202f}' => ' ',
        '－' | '．' | '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => {
            char::from((u32::from(c) - 0xfee0) as u8)
        }
        _ => c,
    };
    if trimmed.is_ascii() || (is_nfc(trimmed) && !trimmed.contains(|c| invisible(c) || plain(c) != c)) {
        return Cow::Borrowed(trimmed);
    }
    trimmed.chars().filter(|&c| !invisible(c)).map(plain).nfc().collect()
}

/// Returns the form under which names match regardless of case and spacing.
pub(crate) fn fold(name: &str) -> String {
    clean(name).split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Finds `wanted` among `names`: as written, or else regardless of case.
pub(crate) fn find_name(names: &[String], wanted: &str) -> Vec<usize> {
    let matching =
        |same: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&i| same(&names[i])).collect::<Vec<_>>();
    let exact = clean(wanted);
    let folded = fold(wanted);
    let found = matching(&|name| name == exact);
    if found.is_empty() { matching(&|name| fold(name) == folded) } else { found }
}

/// Splits `WorkerId`, `worker_id` and `rater2` into lower-case words.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for (at, letter) in name.char_indices() {
        // The last capital of "HITId" starts a word.
        let follows_acronym = previous.is_uppercase() && name[at..].starts_with("Id");
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if previous.is_alphanumeric() && !parts(previous, letter) && !follows_acronym => {
                word.extend(letter.to_lowercase())
            }
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}

/// Tells whether two touching characters belong to different words.
pub(crate) fn parts(before: char, after: char) -> bool {
    (before.is_lowercase() && after.is_uppercase()) || before.is_numeric() != after.is_numeric()
}

/// Writes `1 unit` or `12,000 units`.
pub fn count(number: u64, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", grouped(number)),
        (_, None) => format!("{} {noun}s", grouped(number)),
    }
}

/// Writes a count with commas between its thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// Joins the first few items with commas, and counts the rest.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let mut items = items.into_iter();
    let mut shown = String::new();
    for (index, item) in items.by_ref().take(SHOWN).enumerate() {
        let separator = if index == 0 { "" } else { ", " };
        write!(shown, "{separator}{item}").expect("a string takes any text");
    }
    match items.count() {
        0 => shown,
        more => format!("{shown} and {} more", grouped(more as u64)),
    }
}

/// Quotes a user's text for a message, shortened and with control characters escaped.
pub(crate) fn quoted(text: impl AsRef<str>) -> String {
    let text = text.as_ref();
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}", format!("{}…", &text[..cut])),
        None => format!("{text:?}"),
    }
}
