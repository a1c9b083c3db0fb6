//! One column of cells, as small ids into a list of tokens.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::declared::Declared;
use super::index::{BATCH, Index};
use super::{ABSENT, EMPTY, Strings, Token, UNKNOWN, list};
use crate::text::clean;
use crate::{Result, limits};
use coincide_ratings::Cell;

/// At this many distinct tokens, a column of measurements, sentences or serial ids gives up its index,
/// which could find few repeats. Its tokens are then stored as they come, and may repeat.
const INDEXED_TOKENS: usize = 8192;
/// Such tokens are merged whenever this many more have piled up, to bound the memory.
const PILED_TOKENS: usize = 16 << 20;
/// One thread looks up this many tokens at a time.
const TOKENS_PER_TASK: usize = 16_384;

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
    index: Option<Index>,
    /// How many tokens there were when they were last known to be distinct.
    distinct: usize,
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
            index: Some(Index::default()),
            distinct: 0,
        }
    }
}

impl Column {
    /// Adds a cell of text. An empty text is an empty cell.
    #[inline]
    pub fn push_text(&mut self, text: &str) {
        let token = self.add_text(text);
        self.cells.push(token);
    }

    /// Adds a number. NaN is an empty cell.
    #[inline]
    pub fn push_number(&mut self, number: f64) {
        let token = self.add_number(number);
        self.cells.push(token);
    }

    /// Adds a whole number, as text if a float would round it.
    pub fn push_integer(&mut self, integer: i128) {
        if integer.unsigned_abs() <= 1 << 53 {
            self.push_number(integer as f64)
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
        match &mut self.index {
            _ if text.is_empty() => EMPTY,
            Some(index) => {
                let token = index.intern(&mut self.text, text);
                if token == next && token as usize == INDEXED_TOKENS {
                    self.index = self.index.take().filter(|_| !self.seldom_repeats());
                    self.index.iter_mut().for_each(|index| index.adapt(&self.text));
                }
                token
            }
            // The rows of one unit often follow each other.
            None if self.text.bytes(next - 1) == text.as_bytes() => next - 1,
            None => self.text.push(text),
        }
    }

    #[cold]
    fn seldom_repeats(&self) -> bool {
        let latest = || self.text.iter().skip(INDEXED_TOKENS - 100);
        let is_fraction = |text: &str| {
            text.contains(['.', ',']) && crate::values::numbers::loosely(Token::Text(text)).is_some()
        };
        self.text.all_text().len() > 100 * INDEXED_TOKENS
            || latest().is_sorted_by_key(|text| (text.len(), text))
            || latest().filter(|text| is_fraction(text)).count() > 50
    }

    /// Finds the token of the text of each row, and leaves [`UNKNOWN`] where there is none.
    /// Threads can do this side by side, which leaves only the new texts to [`Column::extend`].
    #[inline]
    pub(crate) fn look_up<'a>(&self, text: impl Fn(usize) -> &'a [u8], tokens: &mut [u32]) {
        if let Some(index) = &self.index {
            index.look_up(&self.text, text, tokens);
        }
    }

    /// Adds cells that were looked up, with the text of each row that is still unknown.
    pub(crate) fn extend<T: AsRef<str>>(&mut self, tokens: &[u32], text: impl Fn(usize) -> T) -> Result<()> {
        let start = self.cells.len();
        self.cells.extend_from_slice(tokens);
        let unknown: Vec<usize> = if tokens.contains(&UNKNOWN) {
            (0..tokens.len()).filter(|&row| tokens[row] == UNKNOWN).collect()
        } else {
            Vec::new()
        };
        let mut texts = Vec::with_capacity(BATCH);
        for rows in unknown.chunks(BATCH) {
            texts.clear();
            texts.extend(rows.iter().map(|&row| text(row)));
            match self.index.as_mut().filter(|_| self.text.len() > INDEXED_TOKENS) {
                Some(index) => index
                    .intern_batch(&mut self.text, &texts, |at, token| self.cells[start + rows[at]] = token),
                None => rows
                    .iter()
                    .zip(&texts)
                    .for_each(|(&row, text)| self.cells[start + row] = self.add_text(text.as_ref())),
            }
        }
        limits::check("bytes of text in one column", self.text.all_text().len() as u64, limits::COLUMN_BYTES)
    }

    /// Merges the tokens that have piled up without an index. It changes them, so no lookup may be pending.
    pub(crate) fn compact(&mut self) {
        let piled =
            self.index.is_none() && self.text.len() > self.distinct + self.distinct / 2 + PILED_TOKENS;
        if piled && self.numbers.is_empty() {
            if self.ascends() { self.distinct = self.text.len() } else { self.merge_repeats() }
        }
    }

    #[inline]
    fn add_number(&mut self, number: f64) -> u32 {
        let known = self.text.len();
        let mut push = || {
            self.numbers.resize(self.text.len(), f64::NAN);
            self.numbers.push(number);
            self.text.push("")
        };
        match &mut self.index {
            _ if number.is_nan() => EMPTY,
            Some(index) if known < INDEXED_TOKENS => index.intern_number(number, push),
            index => {
                *index = None;
                push()
            }
        }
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
        if self.index.is_some() {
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
            if self.numbers.is_empty() && (self.index.is_some() || self.ascends()) {
                return None;
            }
            let mut copy = self.clone();
            copy.unseal();
            if !copy.numbers.is_empty() {
                copy.rewrite(|column, token| column.add_text(&token.text()));
            }
            if copy.index.is_none() && !copy.ascends() {
                copy.merge_repeats();
            }
            copy.seal();
            Some(Box::new(copy))
        });
        copy.as_deref().unwrap_or(self)
    }

    /// Returns the text of each token.
    pub(crate) fn texts(&self) -> Arc<Strings> {
        self.shared.clone().unwrap_or_else(|| Arc::new(self.text.clone()))
    }

    /// Spots serial ids, which are distinct without any hashing. A header may come before them.
    fn ascends(&self) -> bool {
        let cells = self.cells.get(1..).unwrap_or_default();
        let text = |token| self.strings().bytes(token);
        let follows = |pair: &[u32]| {
            pair[0] == pair[1] || (text(pair[0]).len(), text(pair[0])) < (text(pair[1]).len(), text(pair[1]))
        };
        let first = self.cells.first().copied().unwrap_or(EMPTY);
        cells.par_windows(2).with_min_len(TOKENS_PER_TASK).all(follows)
            && cells
                .par_iter()
                .with_min_len(TOKENS_PER_TASK)
                .all(|&token| token == first || text(token) != text(first))
    }

    fn merge_repeats(&mut self) {
        let mut merged = Self::default();
        let mut tokens = vec![UNKNOWN; self.text.len()];
        tokens[..2].copy_from_slice(&[EMPTY, ABSENT]);
        for (first, tokens) in
            (0u32..).step_by(8 * TOKENS_PER_TASK).zip(tokens.chunks_mut(8 * TOKENS_PER_TASK))
        {
            if first > 0 {
                tokens.par_chunks_mut(TOKENS_PER_TASK).enumerate().for_each(|(task, tokens)| {
                    merged
                        .look_up(|row| self.text.bytes(first + (task * TOKENS_PER_TASK + row) as u32), tokens)
                });
            }
            for (token, old) in tokens.iter_mut().zip(first..).filter(|(token, _)| **token == UNKNOWN) {
                let text = self.text.get(old);
                let index = merged.index.get_or_insert_default();
                *token = if text.is_empty() { EMPTY } else { index.intern(&mut merged.text, text) };
            }
        }
        // The index is kept if it found many repeats, as it then will again.
        self.index = merged.index.filter(|_| 2 * merged.text.len() < self.text.len());
        (self.distinct, self.text) = (merged.text.len(), merged.text);
        self.cells
            .par_iter_mut()
            .with_min_len(TOKENS_PER_TASK)
            .for_each(|token| *token = tokens[*token as usize]);
    }
}
