//! Values that may not be what they seem: codes for a gap, blanks for "no", and lists typed as text.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::cells::{Cells, MARKER, NUMBER};
use super::{Draft, missing};
use crate::table::{Shape, list};
use crate::text::fold;
use crate::{Answer, Coding, Decimal, Doubt, Error, Level, format_number};

/// No answer lists more categories than this.
pub(super) const LISTED_CATEGORIES: usize = 60;
/// A label is one rater's own habit if it would fall to them alone with less than this chance.
const PRIVATE: f64 = 0.01;
/// Blanks beside a tick mean "no" only if they are at least this share of the cells.
const BLANK_SHARE: f64 = 0.1;

/// One variable, as it would be read.
pub(super) struct Suspects<'a> {
    pub cells: &'a Cells<'a>,
    pub draft: &'a Draft,
    pub coding: &'a Coding,
    pub level: Option<Level>,
}

impl Suspects<'_> {
    /// Returns the first question that does not concern missing codes.
    pub fn question(&self) -> Option<Error> {
        let question = self.blanks().or_else(|| self.marker_or_label());
        if self.coding.categories.is_some() {
            return question;
        }
        question.or_else(|| self.twin_codes()).or_else(|| self.typed_lists())
    }

    /// Returns the tokens that may stand for a missing value.
    pub fn codes(&self) -> Vec<usize> {
        let scale = &self.draft.scale;
        if scale.is_declared() || !scale.sets().is_empty() {
            return Vec::new();
        }
        if !scale.is_numeric() {
            return if self.coding.missing.is_some() { Vec::new() } else { self.odd_labels() };
        }
        let codes = missing::undeclared_codes(scale.numbers(), self.coding, self.level);
        if codes.is_empty() {
            return Vec::new();
        }
        self.cells.rated().filter(|&token| codes.contains(&self.cells.numbers[token])).collect()
    }

    pub fn ask_about_codes(&self, tokens: &[usize]) -> Error {
        let codes = self.cells.texts(tokens.iter().copied());
        let keep = if self.coding.missing.is_some() {
            self.as_categories("they are ratings")
        } else {
            Some(self.cells.as_missing("they are ratings", &[], self.coding))
        };
        let answers = [self.cells.as_missing("they mark a missing rating", &codes, self.coding)];
        self.cells.ask(
            self.cells.first_of(tokens),
            Doubt::MissingCodes { codes },
            answers.into_iter().chain(keep),
        )
    }

    fn as_categories(&self, meaning: &'static str) -> Option<Answer> {
        let mut tokens: Vec<usize> = self.cells.rated().collect();
        tokens.sort_by(|&a, &b| self.cells.numbers[a].total_cmp(&self.cells.numbers[b]));
        let mut seen = BTreeSet::new();
        let texts = tokens.into_iter().map(|token| self.cells.text(token).into_owned());
        let categories: Vec<String> = texts.filter(|text| seen.insert(text.clone())).collect();
        let is_short = categories.len() <= LISTED_CATEGORIES;
        is_short
            .then(|| Answer::coding(meaning, Coding { categories: Some(categories), ..Coding::default() }))
    }

    /// Finds, among words, a mark, a spreadsheet's error, a number, or one rater's private label.
    fn odd_labels(&self) -> Vec<usize> {
        let cells = self.cells;
        let is_plain = |&token: &usize| {
            let label = cells.label(token);
            label.len() > 1 && label.starts_with(char::is_alphabetic) && !label.contains(char::is_numeric)
        };
        let are_words =
            2 * cells.cell_count(cells.rated().filter(is_plain)) > cells.cell_count(cells.rated());
        let mut uses: HashMap<u32, Vec<usize>> = HashMap::default();
        for token in cells.rated() {
            uses.entry(self.draft.codes[token]).or_default().push(token);
        }
        let is_private = |token: usize| {
            let spellings = &uses[&self.draft.codes[token]];
            let has_one_user =
                spellings.iter().all(|&other| cells.column_of(other) == cells.column_of(token));
            // With fewer labels, one that a rater never chose is no surprise.
            let are_others_shared = uses.values().filter(|tokens| tokens.len() > 1).count() > 1;
            let given = cells.cell_count(spellings.iter().copied()) as f64;
            let chance = uses.len() as f64 * (cells.width() as f64).powf(1.0 - given);
            has_one_user && chance < PRIVATE && are_others_shared
        };
        let is_odd = |&token: &usize| {
            let label = cells.label(token);
            let is_mark = label.chars().all(|letter| letter.is_ascii_punctuation() || "–—…".contains(letter));
            let is_foreign = is_mark || cells.kinds[token] == NUMBER || label.starts_with(['#', '<']);
            let is_abbreviated =
                label.contains('.') && missing::is_default_marker(&label.replace(['.', ' '], ""));
            let is_compared = cells.width() > 1 && uses.len() <= LISTED_CATEGORIES;
            (are_words && (is_foreign || is_abbreviated))
                || fold(&label) == "missing"
                || (is_compared && is_private(token))
        };
        cells.rated().filter(is_odd).collect()
    }

    /// Beside a single value, or among sets of labels, an empty cell may be an answer.
    fn blanks(&self) -> Option<Error> {
        let cells = self.cells;
        let scale = &self.draft.scale;
        let blanks = cells.blanks();
        if self.coding.blank.is_some() || blanks.is_empty() {
            return None;
        }
        let empty = cells.cell_count(blanks.iter().copied()) as f64;
        let value = if scale.sets().is_empty() {
            let are_ticks =
                scale.len() == 1 && empty >= BLANK_SHARE * (empty + cells.cell_count(cells.rated()) as f64);
            are_ticks.then_some(if scale.is_numeric() { "0" } else { "no" })?
        } else {
            // Formats with lists of their own write an empty list for "none"; Label Studio writes nothing.
            let has_lists =
                cells.words.strings.iter().any(list::is_list) && cells.table.shape != Shape::LabelStudio;
            (!has_lists && !scale.sets()[0].is_empty()).then_some("[]")?
        };
        if scale.label(0) == value {
            return None;
        }
        let answer = |meaning, blank: &str| {
            Answer::coding(meaning, Coding { blank: Some(blank.into()), ..Coding::default() })
        };
        let answers =
            [answer("an empty cell is an answer", value), answer("an empty cell was not rated", "")];
        Some(cells.ask(cells.first_of(&blanks), Doubt::Blanks, answers))
    }

    /// Among labels, `NA` may be one more, such as "not applicable", if gaps are left empty elsewhere.
    fn marker_or_label(&self) -> Option<Error> {
        let cells = self.cells;
        let coding = self.coding;
        let is_settled =
            coding.missing.is_some() || coding.categories.is_some() || self.draft.scale.is_numeric();
        if is_settled || cells.blanks().is_empty() {
            return None;
        }
        let markers = cells.of_kind(MARKER).into_iter();
        let (doubtful, others): (Vec<usize>, Vec<usize>) =
            markers.partition(|&token| ["na", "n/a"].contains(&&*fold(&cells.text(token))));
        doubtful.first()?;
        let first = cells.first_of(&doubtful);
        let answers = [
            cells.as_missing("it marks a missing rating", &[], coding),
            Answer::coding(
                "it is a label",
                Coding { missing: Some(cells.texts(others)), ..Coding::default() },
            ),
        ];
        Some(cells.ask(first, Doubt::MarkerOrLabel { marker: cells.text(first).into() }, answers))
    }

    /// Finds two tokens of one column, such as 1.1 and 1.10, that are one number and may be two codes.
    fn twin_codes(&self) -> Option<Error> {
        let cells = self.cells;
        let is_short = self.draft.scale.len() <= LISTED_CATEGORIES;
        let fewest_cells = match self.level {
            _ if self.coding.decimal.is_some() || !self.draft.scale.is_numeric() => return None,
            Some(Level::Nominal) => 1,
            None | Some(Level::Ordinal) if is_short => 2,
            _ => return None,
        };
        let mut seen = HashMap::default();
        let is_code =
            |&token: &usize| cells.numbers[token].fract().abs() > 0.0 && cells.counts[token] >= fewest_cells;
        let (first, second) = cells.rated().filter(is_code).find_map(|token| {
            let first = *seen.entry((cells.column_of(token), self.draft.codes[token])).or_insert(token);
            let is_recoded = self.coding.recode.contains_key(&format_number(cells.numbers[token]));
            (cells.text(first).len() != cells.text(token).len() && !is_recoded).then_some((first, token))
        })?;
        let mark = if cells.text(first).contains(',') { Decimal::Comma } else { Decimal::Point };
        let numbers =
            Answer::coding("they are one number", Coding { decimal: Some(mark), ..Coding::default() });
        let doubt = Doubt::TwinCodes { first: cells.text(first).into(), second: cells.text(second).into() };
        Some(cells.ask(second, doubt, self.as_categories("they are two codes").into_iter().chain([numbers])))
    }

    /// Finds two labels, such as `a;b` and `b;a`, that list the same things.
    fn typed_lists(&self) -> Option<Error> {
        let scale = &self.draft.scale;
        if self.coding.separator.is_some() || !scale.sets().is_empty() {
            return None;
        }
        [";", ",", "|", "/", "+"].into_iter().find_map(|separator| {
            let mut seen = HashMap::default();
            let mut lists = scale.labels().iter().filter(|label| label.contains(separator));
            let (first, second) = lists.find_map(|label| {
                let members: BTreeSet<String> = label.split(separator).map(fold).collect();
                Some((seen.insert(members, label)?.clone(), label.clone()))
            })?;
            let answer = |meaning, separator: &str| {
                Answer::coding(meaning, Coding { separator: Some(separator.into()), ..Coding::default() })
            };
            let answers = [answer("a cell is a set of labels", separator), answer("a cell is one label", "")];
            Some(Error::ask(Doubt::Separator { first, second }, answers).at(self.cells.table.whole()))
        })
    }
}
