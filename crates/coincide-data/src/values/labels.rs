//! Merging labels and rater names that differ only in how they were typed.

use foldhash::HashMap;

use crate::{Answer, Case, Coding, Doubt, Error, Note, Result};

/// Returns, for each of some distinct names with their counts, the index of the name that stands
/// for it: its most frequent spelling. Merges are added to `notes`.
pub(crate) fn merge_case(
    names: &[(&str, u64)],
    case: Option<Case>,
    notes: &mut Vec<Note>,
) -> Result<Vec<usize>> {
    let mut chosen: Vec<usize> = (0..names.len()).collect();
    if case == Some(Case::Keep) {
        return Ok(chosen);
    }
    let mut spellings: HashMap<String, Vec<usize>> = HashMap::default();
    names
        .iter()
        .enumerate()
        .for_each(|(index, name)| spellings.entry(likeness(name.0)).or_default().push(index));
    let mut merged: Vec<_> = spellings.into_iter().filter(|(_, group)| group.len() > 1).collect();
    merged.sort();
    let mut described = Vec::new();
    for (_, mut group) in merged {
        group.sort_by_key(|&index| (std::cmp::Reverse(names[index].1), names[index].0));
        let spelled: Vec<String> = group.iter().map(|&index| names[index].0.to_owned()).collect();
        let letters: Vec<&str> = group.iter().map(|&index| names[index].0.trim_end_matches('.')).collect();
        if case.is_none()
            && letters[0].chars().count() == 1
            && letters.iter().any(|letter| *letter != letters[0])
        {
            let answer =
                |meaning, case| Answer::coding(meaning, Coding { case: Some(case), ..Coding::default() });
            let answers = [answer("they are the same", Case::Fold), answer("they are different", Case::Keep)];
            return Err(Error::ask(Doubt::Case { names: spelled }, answers));
        }
        group.iter().for_each(|&index| chosen[index] = group[0]);
        described.push(spelled);
    }
    if !described.is_empty() {
        notes.push(Note::Merged { spellings: described });
    }
    Ok(chosen)
}

/// Returns what is left of a name without its case, its final full stop and its typography.
pub(crate) fn likeness(name: &str) -> String {
    let name = name.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphabetic)).unwrap_or(name);
    let plain = |letter| match letter {
        '\u{fe00}'..='\u{fe0f}' => None,
        '‘' | '’' | 'ʼ' | '´' | '`' => Some('\''),
        '“' | '”' | '„' => Some('"'),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '_' => Some(' '),
        letter => Some(letter),
    };
    let name: String = name.to_lowercase().chars().filter_map(plain).collect();
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}
