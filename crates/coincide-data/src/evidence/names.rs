//! What the names of columns suggest. A name ranks readings and raises doubts; it settles none alone.

use std::collections::BTreeMap;

use crate::text::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hint {
    /// Identifies a unit: `id`, `tweet_id`, `patient`.
    Unit,
    /// Who rated, or one rater: `coder`, `worker_id`.
    Who,
    /// Who rated, or what was rated: `model`, `user`.
    WhoOrWhat,
    /// One rater: `rater1`, `second_coder`, `R2`.
    Rater,
    /// The ratings of long data, or a gold standard beside raters: `label`, `score`.
    Value,
    /// Made from the ratings, or the truth.
    Summary,
    /// About the act of rating, or about the unit.
    Aside,
    None,
}

const IDS: &[&str] = &["id", "uid", "uuid", "no", "nr", "index"];
#[rustfmt::skip]
const UNITS: &[&str] = &[
    "unit", "key", "item", "subject", "case", "patient", "participant", "respondent", "student", "person",
    "doc", "document", "article", "essay", "sample", "task", "image", "question",
];
#[rustfmt::skip]
const RATERS: &[&str] = &[
    "rater", "coder", "annotator", "worker", "observer", "judge", "reviewer", "reader", "grader", "marker",
    "examiner", "assessor", "evaluator", "labeler", "labeller", "expert", "human",
];
const RATERS_OR_RATED: &[&str] = &["model", "user", "system"];
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "label", "score", "rating", "value", "code", "grade", "answer", "response", "class", "category",
];
#[rustfmt::skip]
const SUMMARIES: &[&str] = &[
    "total", "sum", "mean", "average", "median", "consensus", "majority", "adjudicated", "resolved",
    "final", "gold", "truth", "true", "target", "reference", "agreement", "agree",
];
#[rustfmt::skip]
const ASIDES: &[&str] = &[
    "comment", "note", "remark", "text", "confidence", "time", "timestamp", "date", "created", "updated", "duration",
    "seconds", "status", "age",
];

impl Hint {
    pub fn of(name: &str) -> Self {
        // Of a nested field or two header rows, the last part says what the column holds.
        let words = words(name.rsplit(crate::table::LEVELS).next().unwrap_or(name));
        let is = |word: &str, list: &[&str]| {
            list.contains(&word) || word.strip_suffix('s').is_some_and(|stem| list.contains(&stem))
        };
        let any = |list| words.iter().any(|word| is(word, list));
        let Some(last) = words.last() else { return Self::None };
        let is_key = is(last, IDS) || (["name", "key"].contains(&last.as_str()) && words.len() > 1);
        let is_field = name.rsplit_once('.').is_some_and(|(_, field)| crate::text::words(field).len() == 1);
        let ends_in =
            |list| is(last.strip_suffix("id").unwrap_or(last), list) && (words.len() == 1 || is_field);
        let names =
            |list| ends_in(list) || (is_key && words[..words.len() - 1].iter().any(|word| is(word, list)));
        let is_short_for_rater = match &words[..] {
            [letter, number] => (letter == "r" || letter == "c") && is_number(number),
            _ => false,
        };
        match () {
            () if names(RATERS) || (last == "by" && words.len() > 1) => Self::Who,
            () if names(RATERS_OR_RATED) => Self::WhoOrWhat,
            () if is(last, IDS) || names(UNITS) => Self::Unit,
            () if any(ASIDES) => Self::Aside,
            () if any(SUMMARIES) => Self::Summary,
            () if any(RATERS) || is_short_for_rater => Self::Rater,
            () if any(VALUES) => Self::Value,
            () => Self::None,
        }
    }

    pub fn may_name_raters(self) -> bool {
        matches!(self, Self::Who | Self::WhoOrWhat)
    }

    pub fn names_a_key(self) -> bool {
        matches!(self, Self::Unit | Self::Who | Self::WhoOrWhat)
    }

    /// Tells a name such as `Essay 3`.
    pub fn numbers_a_unit(name: &str) -> bool {
        matches!(&words(name)[..], [noun, number] if UNITS.contains(&noun.as_str()) && is_number(number))
    }
}

fn is_number(word: &str) -> bool {
    word.chars().all(char::is_numeric)
}

/// Returns the groups of columns whose names differ in one number, one letter or one word, the largest first.
pub(crate) fn families(names: &[String], columns: &[usize]) -> Vec<Vec<usize>> {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Varying {
        Number,
        Letter,
        Word,
    }
    let mut families: BTreeMap<(Varying, usize, Vec<String>), Vec<usize>> = BTreeMap::new();
    for &column in columns {
        let words = words(&names[column]);
        for (position, word) in words.iter().enumerate() {
            let varying = match word.len() {
                _ if is_number(word) => Varying::Number,
                1 => Varying::Letter,
                _ if words.len() > 1 => Varying::Word,
                _ => continue,
            };
            let mut others = words.clone();
            others.remove(position);
            families.entry((varying, position, others)).or_default().push(column);
        }
    }
    let mut families: Vec<Vec<usize>> = families.into_values().filter(|family| family.len() > 1).collect();
    families.sort_by_key(|family| std::cmp::Reverse(family.len()));
    families
}
