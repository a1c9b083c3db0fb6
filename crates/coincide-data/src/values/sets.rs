//! Variables whose values are sets of labels.

use std::borrow::Cow;

use super::categories::Categories;
use super::cells::Cells;
use super::labels::merge_case;
use super::{Draft, INVALID, MISSING, numbers};
use crate::table::{Interner, list};
use crate::text::clean;
use crate::{Coding, Decimal, Note, Result, Scale, format_number};

pub(super) fn are_sets(cells: &Cells<'_>, coding: &Coding) -> bool {
    let mut words = cells.words.strings.iter();
    let are_printed = words.clone().all(|word| word.starts_with('['))
        && words.clone().any(|word| list::entries(word).is_some());
    match coding.separator.as_deref() {
        None => are_printed || words.any(list::is_list),
        Some("") => words.any(list::is_list),
        Some(_) => true,
    }
}

fn members<'a>(text: &'a str, separator: Option<&str>) -> Vec<Cow<'a, str>> {
    list::entries(text).unwrap_or_else(|| match separator {
        Some(separator) if !separator.is_empty() => text.split(separator).map(Cow::from).collect(),
        _ => vec![text.trim_matches(['[', ']']).into()],
    })
}

/// Returns a member in its standard form, unless it is blank.
fn label(member: &str) -> Option<Cow<'_, str>> {
    let member = clean(member);
    match numbers::parse(&member, Decimal::Point) {
        Some(number) => Some(format_number(number).into()),
        None => (!member.is_empty()).then_some(member),
    }
}

pub(super) fn code(cells: &Cells<'_>, coding: &Coding, notes: &mut Vec<Note>) -> Result<Draft> {
    // A member is cleaned and parsed once, however many sets hold it.
    let mut typed = Interner::default();
    let mut label_of_typed = Vec::new();
    let mut labels = Interner::default();
    let mut counts = Vec::new();
    let mut of_token = Vec::new();
    for index in cells.rated() {
        let mut set = Vec::new();
        for member in members(&cells.label(index), coding.separator.as_deref()) {
            let spelling = typed.intern(&member) as usize;
            if spelling == label_of_typed.len() {
                label_of_typed.push(label(&member).map(|label| labels.intern(&label) as usize));
                counts.resize(labels.strings.len(), 0);
            }
            if let Some(label) = label_of_typed[spelling] {
                counts[label] += u64::from(cells.counts[index]);
                set.push(label);
            }
        }
        of_token.push((index, set));
    }

    // Each spelling gets the name that stands for it, or none if it is outside the categories.
    let spellings: Vec<(&str, u64)> = labels.strings.iter().zip(counts).collect();
    let categories =
        coding.categories.as_ref().map(|declared| Categories::new(declared, coding.case)).transpose()?;
    let names: Vec<Option<&str>> = match &categories {
        Some(declared) => spellings
            .iter()
            .map(|(text, _)| Some(&*declared.labels[declared.of_text(text)? as usize]))
            .collect(),
        None => merge_case(&spellings, coding.case, notes)?
            .into_iter()
            .map(|chosen| Some(spellings[chosen].0))
            .collect(),
    };
    let mut codes = vec![MISSING; cells.counts.len()];
    let mut tokens = Vec::new();
    let mut sets: Vec<Vec<&str>> = Vec::new();
    for (index, set) in of_token {
        match set.iter().map(|&label| names[label]).collect() {
            Some(set) => {
                tokens.push(index);
                sets.push(set);
            }
            None => codes[index] = INVALID,
        }
    }
    let (scale, values) = Scale::of_sets(&sets);
    for (index, value) in tokens.into_iter().zip(values) {
        codes[index] = value;
    }
    Ok(Draft { scale, codes })
}
