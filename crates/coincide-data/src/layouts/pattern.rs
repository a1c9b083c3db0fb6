//! Patterns such as `{variable}_{rater}`, and taking names apart by them.

use foldhash::HashMap;

use crate::text::{parts, quoted};
use crate::{Error, ErrorKind, Result, message};

/// The part of a name that lacks its last field, as `tone` does beside `tone.1`.
const UNMARKED: &str = "first";
/// A name is split in at most this many ways.
const MOST_SPLITS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Field {
    Variable,
    Rater,
    Occasion,
    Unit,
}

#[derive(Debug)]
pub(super) struct Pattern {
    /// The text before the first field.
    start: String,
    /// Each field, with the text after it.
    fields: Vec<(Field, String)>,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self> {
        let invalid = || {
            let remedy = message!(
                "use {variable}, {rater}, {occasion} and {unit}, each at most once, as in ",
                ["names", "{variable}_{rater}"]
            );
            Error::new(ErrorKind::Options, format!("{} is not a pattern of names", quoted(text))).help(remedy)
        };
        let mut pieces = text.split('{');
        let mut pattern = Self { start: pieces.next().unwrap_or_default().to_owned(), fields: Vec::new() };
        for piece in pieces {
            let (name, after) = piece.split_once('}').ok_or_else(invalid)?;
            let field =
                name.parse().ok().filter(|&field| pattern.position(field).is_none()).ok_or_else(invalid)?;
            pattern.fields.push((field, after.to_owned()));
        }
        if pattern.fields.is_empty() { Err(invalid()) } else { Ok(pattern) }
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.fields.iter().position(|(own, _)| *own == field)
    }

    /// Returns the parts of each name that fits. Of several splits, that whose parts recur most wins.
    pub fn split<'a>(&self, names: &[&'a str]) -> Vec<Option<Vec<&'a str>>> {
        let splits: Vec<Vec<Vec<&str>>> = names.iter().map(|name| self.splits(name)).collect();
        let mut uses: HashMap<(usize, &str), usize> = HashMap::default();
        for of_name in &splits {
            let mut own: Vec<(usize, &str)> =
                of_name.iter().flat_map(|split| split.iter().copied().enumerate()).collect();
            own.sort_unstable();
            own.dedup();
            for part in own {
                *uses.entry(part).or_default() += 1;
            }
        }
        let recurrence = |split: &&Vec<&str>| {
            let counts = split.iter().copied().enumerate().map(|part| uses[&part]);
            (counts.clone().min(), counts.fold(1, usize::saturating_mul))
        };
        let best = |(of_name, &name): (&Vec<Vec<&'a str>>, &&'a str)| {
            let split = of_name.iter().rev().max_by_key(recurrence);
            let is_stem = self.fields.len() == 2
                && uses.contains_key(&(0, name))
                && split.is_none_or(|split| recurrence(&split).0 == Some(1));
            if is_stem { Some(vec![name, UNMARKED]) } else { split.cloned() }
        };
        splits.iter().zip(names).map(best).collect()
    }

    fn splits<'a>(&self, name: &'a str) -> Vec<Vec<&'a str>> {
        let Some(rest) = name.strip_prefix(&self.start) else { return Vec::new() };
        let mut open = vec![(Vec::new(), rest)];
        for (position, (_, after)) in self.fields.iter().enumerate() {
            let is_last = position + 1 == self.fields.len();
            let mut longer = Vec::new();
            for (before, rest) in &open {
                for end in ends(rest, after, is_last).filter(|&end| !rest[..end].trim().is_empty()) {
                    longer.push((
                        [before.as_slice(), &[rest[..end].trim()]].concat(),
                        &rest[end + after.len()..],
                    ));
                }
                longer.truncate(MOST_SPLITS);
            }
            open = longer;
        }
        open.into_iter().map(|(split, _)| split).collect()
    }
}

/// Lists where a field at the start of `text` can end, given the text that must follow it.
fn ends<'a>(text: &'a str, after: &'a str, is_last: bool) -> impl Iterator<Item = usize> + 'a {
    let ends = text.char_indices().map(|(at, letter)| (at + letter.len_utf8(), letter));
    let fits = move |&(end, letter): &(usize, char)| match &text[end..] {
        rest if is_last => rest == after,
        rest if after.is_empty() => rest
            .chars()
            .next()
            .is_some_and(|next| letter.is_alphanumeric() && next.is_alphanumeric() && parts(letter, next)),
        rest => rest.starts_with(after),
    };
    ends.filter(fits).map(|(end, _)| end)
}
