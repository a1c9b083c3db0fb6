//! One column of cells, as small ids into a list of tokens.

mod batch;
mod repeats;

use std::sync::{Arc, OnceLock};

use super::declared::Declared;
use super::index::Index;
use super::{ABSENT, EMPTY, Field, Strings, Token, list};
use crate::text::clean;
use crate::{Result, limits};
pub(crate) use batch::Batch;
use coincide_ratings::Cell;
use repeats::Repeats;

/// A column of a [`Table`](crate::Table) under construction. Numbers never pass through text.
#[derive(Debug, Clone)]
pub struct Column {
    pub(crate) declared: Declared,
    cells: Vec<u32>,
    text: Strings,
    /// The tokens' text once the column is sealed, when the names of units can share it.
    shared: Option<Arc<Strings>>,
    /// The number of each token that is one, else NaN. It ends at the last such token.
    numbers: Vec<f64>,
    repeats: Repeats,
    /// A copy whose tokens are distinct texts, once it is known whether one is needed.
    identified: OnceLock<Option<Box<Self>>>,
}

impl Default for Column {
    fn default() -> Self {
        let mut text = Strings::default();
        for _ in [EMPTY, ABSENT] {
            text.push("");
        }
        Self {
            declared: Declared::default(),
            identified: OnceLock::new(),
            cells: Vec::new(),
            text,
            shared: None,
            numbers: Vec::new(),
            repeats: Repeats::Indexed(Index::default()),
        }
    }
}

impl Column {
    /// Adds a cell of text. An empty text is an empty cell.
    #[inline]
    pub fn push_text(&mut self, text: &str) {
        let token = self.add_text(text);
        self.cells.push(token);
        self.compact();
    }

    /// Adds a number. NaN is an empty cell.
    #[inline]
    pub fn push_number(&mut self, number: f64) {
        let token = self.add_number(number);
        self.cells.push(token);
    }

    /// Adds a whole number, as text if a float would round it.
    #[inline]
    pub fn push_integer(&mut self, integer: i128) {
        if integer.unsigned_abs() <= 1 << 53 {
            // Through i64, which converts in one instruction.
            self.push_number(integer as i64 as f64)
        } else {
            self.push_text(&integer.to_string())
        }
    }

    /// Adds a set of labels. An empty set is an answer, not a missing value.
    pub fn push_set<T: AsRef<str>>(&mut self, members: impl IntoIterator<Item = T>) {
        self.push_text(&list::encode(members));
    }

    pub(crate) fn push_cell(&mut self, cell: Cell) {
        match cell {
            Cell::Missing => self.push_text(""),
            Cell::Number(number) => self.push_number(number),
            Cell::Text(text) => self.push_text(&text),
            Cell::Set(labels) => self.push_set(labels),
        }
    }

    /// Marks it as a data frame's index, which holds names and never ratings.
    pub fn mark_index(&mut self) {
        self.declared.index = true;
    }

    /// Gives its categories in their order. They apply if it holds ratings, and no others are declared.
    pub fn mark_order(&mut self, categories: Vec<String>) {
        self.declared.order = Some(categories);
    }

    /// Returns the number of cells.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Returns whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Returns a column whose cells are those of this one at `rows`, and empty for `None`.
    pub fn take(mut self, rows: impl IntoIterator<Item = Option<usize>>) -> Self {
        let cell = |row: Option<usize>| row.and_then(|row| self.cells.get(row).copied()).unwrap_or(EMPTY);
        *self.cells_mut() = rows.into_iter().map(cell).collect();
        self
    }

    #[inline]
    fn add_text(&mut self, text: &str) -> u32 {
        let next = self.text.len() as u32;
        let token = match &mut self.repeats {
            _ if text.is_empty() => EMPTY,
            Repeats::Indexed(index) => index.intern(&mut self.text, text),
            // The rows of one unit often follow each other.
            Repeats::Piled(_) if self.text.bytes(next - 1) == text.as_bytes() => next - 1,
            Repeats::Piled(_) => self.text.push(text),
        };
        if token == next {
            self.review_index();
        }
        token
    }

    #[inline]
    fn add_number(&mut self, number: f64) -> u32 {
        let next = self.text.len() as u32;
        let mut push = || {
            self.numbers.resize(self.text.len(), f64::NAN);
            self.numbers.push(number);
            self.text.push("")
        };
        let token = match &mut self.repeats {
            _ if number.is_nan() => EMPTY,
            Repeats::Indexed(index) => index.intern_number(number, push),
            Repeats::Piled(_) => push(),
        };
        if token == next {
            self.review_index();
        }
        token
    }

    fn add(&mut self, token: Token<'_>) -> u32 {
        match token {
            Token::Text(text) => self.add_text(text),
            Token::Number(number) => self.add_number(number),
        }
    }

    /// Adds a copy of another column's cell.
    pub(crate) fn push_from(&mut self, other: &Self, row: usize) {
        let token = if other.cells[row] == ABSENT { ABSENT } else { self.add(other.cell(row)) };
        self.cells.push(token);
    }

    pub(crate) fn pad(&mut self, rows: usize, token: u32) {
        self.cells.resize(rows, token);
    }

    /// Fills `rows` with one text.
    pub(crate) fn fill(&mut self, rows: std::ops::Range<usize>, text: &str) {
        self.unseal();
        let token = self.add_text(text);
        self.cells[rows].fill(token);
    }

    pub(crate) fn cells(&self) -> &[u32] {
        &self.cells
    }

    pub(crate) fn cells_mut(&mut self) -> &mut Vec<u32> {
        self.identified.take();
        &mut self.cells
    }

    fn strings(&self) -> &Strings {
        self.shared.as_deref().unwrap_or(&self.text)
    }

    pub(crate) fn token_count(&self) -> usize {
        self.strings().len()
    }

    #[inline]
    pub(crate) fn token(&self, token: u32) -> Token<'_> {
        match self.numbers.get(token as usize) {
            Some(&number) if !number.is_nan() => Token::Number(number),
            _ => Token::Text(self.strings().get(token)),
        }
    }

    /// Returns a token that is no number.
    #[inline(always)]
    pub(crate) fn field(&self, token: u32) -> Option<Field<'_>> {
        let is_number = self.numbers.get(token as usize).is_some_and(|number| !number.is_nan());
        let (window, length) = self.strings().window(token);
        (!is_number).then_some(Field { window, length })
    }

    pub(crate) fn cell(&self, row: usize) -> Token<'_> {
        self.token(self.cells[row])
    }

    pub(crate) fn any_text(&self, test: impl Fn(&str) -> bool + Sync) -> bool {
        self.strings().any(test)
    }

    /// Tells cheaply whether the first texts include a list.
    pub(crate) fn could_list(&self) -> bool {
        const SEARCHED_TOKENS: usize = 100;
        self.strings()
            .iter()
            .take(SEARCHED_TOKENS)
            .any(|text| list::is_list(text) || text.contains(['[', ',', ';', '|']))
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.cells.iter().min().is_some_and(|&token| token <= ABSENT)
    }

    pub(crate) fn is_filled(&self, row: usize) -> bool {
        self.cells[row] > ABSENT
    }

    /// Counts the cells that hold each token.
    pub(crate) fn counts(&self) -> Vec<u32> {
        // With few tokens, four tallies in turn, so that one count need not wait for the one before.
        let (tokens, (fours, rest)) = (self.token_count(), self.cells.as_chunks::<4>());
        let stride = if tokens < 256 { tokens } else { 0 };
        let mut counts = vec![0; tokens + 3 * stride];
        fours
            .iter()
            .for_each(|four| (0..4).for_each(|lane| counts[four[lane] as usize + lane * stride] += 1));
        rest.iter().for_each(|&token| counts[token as usize] += 1);
        (tokens..counts.len()).for_each(|spare| counts[spare % tokens] += counts[spare]);
        counts.truncate(tokens);
        counts
    }

    pub(crate) fn append(&mut self, other: &Self) -> Result<()> {
        if self.declared == Declared::default() {
            self.declared = other.declared.clone();
        }
        let bytes = self.text.all_text().len() + other.strings().all_text().len();
        limits::check("bytes of text in one column", bytes as u64, limits::COLUMN_BYTES)?;
        if let Repeats::Indexed(_) = self.repeats {
            let added = (2..other.token_count() as u32).map(|token| self.add(other.token(token)));
            let tokens: Vec<u32> = [EMPTY, ABSENT].into_iter().chain(added).collect();
            self.cells.extend(other.cells.iter().map(|&token| tokens[token as usize]));
            return Ok(());
        }
        let shift = self.text.len() as u32;
        if !other.numbers.is_empty() {
            self.numbers.resize(shift as usize, f64::NAN);
            self.numbers.extend(&other.numbers);
        }
        self.text.append(other.strings());
        self.cells
            .extend(other.cells.iter().map(|&token| if token > ABSENT { token + shift } else { token }));
        self.compact();
        Ok(())
    }

    /// Rewrites every token, merging those that become equal as far as the index reaches.
    fn rewrite(&mut self, add: impl Fn(&mut Self, Token<'_>) -> u32) {
        let mut rewritten = Self::default();
        let added = (2..self.token_count() as u32).map(|token| add(&mut rewritten, self.token(token)));
        let tokens: Vec<u32> = [EMPTY, ABSENT].into_iter().chain(added).collect();
        self.cells.iter_mut().for_each(|token| *token = tokens[*token as usize]);
        *self = Self {
            cells: std::mem::take(&mut self.cells),
            declared: std::mem::take(&mut self.declared),
            ..rewritten
        };
    }

    /// Trims and normalises each token once.
    pub(crate) fn tidy(&mut self) {
        self.merge_ids();
        let plain = self.text.all_text().bytes().fold(true, |plain, byte| plain & byte.is_ascii_graphic());
        if !plain && self.text.iter().any(|text| clean(text) != text) {
            self.rewrite(|column, token| match token {
                Token::Text(text) => column.add_text(&clean(text)),
                Token::Number(number) => column.add_number(number),
            });
        }
    }

    /// Ends the adding of tokens.
    pub(crate) fn seal(&mut self) {
        if self.shared.is_none() {
            self.merge_ids();
        }
        self.shared.get_or_insert_with(|| Arc::new(std::mem::take(&mut self.text)));
    }

    fn unseal(&mut self) {
        self.identified.take();
        if let Some(shared) = self.shared.take() {
            self.text = Arc::unwrap_or_clone(shared);
        }
    }

    /// Returns a sealed column as ids: its tokens are distinct texts, so equal ids have equal tokens.
    pub(crate) fn ids(&self) -> &Self {
        let copy = self.identified.get_or_init(|| {
            if self.numbers.is_empty() && self.are_tokens_distinct() {
                return None;
            }
            let mut copy = self.as_distinct_texts();
            copy.seal();
            Some(Box::new(copy))
        });
        copy.as_deref().unwrap_or(self)
    }

    /// Returns the text of each token.
    pub(crate) fn texts(&self) -> Arc<Strings> {
        self.shared.clone().unwrap_or_else(|| Arc::new(self.text.clone()))
    }
}
