//! How equal cells come to share a token: through an index while they are few, and else all at once.

use coincide_ratings::write_number;
use rayon::prelude::*;
use twox_hash::XxHash3_128;

use super::Column;
use crate::table::groups::Groups;
use crate::table::index::{Index, LONG, NO_KEY, number_key};
use crate::table::{ABSENT, Strings, Token};
use crate::values::numbers::loosely;

/// At this many tokens, a column keeps its index only if it holds short labels that recur.
const REVIEWED_TOKENS: usize = 8192;
/// They do if the cells have so far returned this often to an earlier one. That suggests under 200,000 in all.
const FEWEST_RETURNS: usize = 200;
/// A larger index would leave the processor's cache.
const MOST_INDEXED_TOKENS: usize = 1 << 18;
/// Texts of more bytes than this, on average, are sentences.
const LONGEST_ID: usize = 100;
/// Tokens are merged whenever they have grown by half and by this many bytes, to bound the memory.
const PILED_BYTES: usize = 384 << 20;
/// What a token takes beside its text, while it is merged.
const BYTES_PER_TOKEN: usize = 32;
const TOKENS_PER_TASK: usize = 16_384;

#[derive(Debug, Clone)]
pub(super) enum Repeats {
    Indexed(Index),
    /// Tokens are stored as they come, and may repeat.
    Piled(Pile),
}

#[derive(Debug, Clone)]
pub(super) struct Pile {
    content: Content,
    /// How many tokens there were when they were last known to be distinct, and their size.
    distinct: usize,
    distinct_bytes: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Content {
    /// They are merged once all are there.
    Ids,
    /// These two are merged only if they turn out to be needed as ids.
    Numbers,
    Sentences,
}

impl Column {
    /// Gives up the index, if the token that was just added makes it too large to pay.
    #[inline]
    pub(super) fn review_index(&mut self) {
        let tokens = self.text.len();
        if matches!(tokens, REVIEWED_TOKENS | MOST_INDEXED_TOKENS)
            && matches!(self.repeats, Repeats::Indexed(_))
        {
            self.choose_repeats();
        }
    }

    #[cold]
    fn choose_repeats(&mut self) {
        const SAMPLED: usize = 100;
        let tokens = self.text.len();
        let is_score = |token: &u32| match self.token(*token) {
            Token::Number(_) => true,
            Token::Text(text) => text.contains(['.', ',']) && loosely(Token::Text(text)).is_some(),
        };
        let latest = (tokens - SAMPLED) as u32..tokens as u32;
        let changes =
            self.cells.array_windows().filter(|[above, cell]| above != cell && *cell > ABSENT).count();
        let content = if 2 * latest.filter(is_score).count() > SAMPLED {
            Content::Numbers
        } else if self.text.all_text().len() > LONGEST_ID * tokens {
            Content::Sentences
        } else if tokens == MOST_INDEXED_TOKENS || changes < tokens + FEWEST_RETURNS {
            Content::Ids
        } else {
            return;
        };
        self.repeats = Repeats::Piled(Pile { content, distinct: tokens, distinct_bytes: self.bytes() });
    }

    fn bytes(&self) -> usize {
        self.text.all_text().len() + BYTES_PER_TOKEN * self.text.len()
    }

    /// Tells whether it has thousands of different tokens.
    pub(crate) fn has_many_tokens(&self) -> bool {
        self.token_count() >= REVIEWED_TOKENS
    }

    pub(super) fn holds_numbers(&self) -> bool {
        matches!(&self.repeats, Repeats::Piled(pile) if pile.content == Content::Numbers)
    }

    pub(super) fn are_tokens_distinct(&self) -> bool {
        match &self.repeats {
            Repeats::Indexed(_) => true,
            Repeats::Piled(pile) => pile.distinct == self.token_count(),
        }
    }

    /// Merges the tokens if very many have piled up. Those that the index gave out stay as they are, so a batch
    /// may be pending.
    #[inline]
    pub(super) fn compact(&mut self) {
        if let Repeats::Piled(pile) = &self.repeats
            && self.bytes() > pile.distinct_bytes + pile.distinct_bytes / 2 + PILED_BYTES
        {
            self.merge_repeats();
        }
    }

    pub(crate) fn merge_ids(&mut self) {
        if matches!(&self.repeats, Repeats::Piled(pile) if pile.content == Content::Ids) {
            self.merge_repeats();
        }
    }

    fn merge_repeats(&mut self) {
        if self.are_tokens_distinct() {
            return;
        }
        if let Some(groups) = self.groups() {
            self.text = self.texts_of(&groups.firsts, |token, text| text.push_str(self.text.get(token)));
            self.numbers =
                groups.firsts.iter().map_while(|&first| self.numbers.get(first as usize).copied()).collect();
            regroup(&mut self.cells, &groups);
        }
        let distinct = self.text.len();
        let distinct_bytes = self.bytes();
        if let Repeats::Piled(pile) = &mut self.repeats {
            *pile = Pile { distinct, distinct_bytes, ..*pile };
        }
    }

    /// Returns a copy in which numbers are written out, and equal texts share a token.
    pub(super) fn as_distinct_texts(&self) -> Self {
        let mut cells = self.cells.clone();
        let firsts = match self.groups() {
            Some(groups) => {
                regroup(&mut cells, &groups);
                groups.firsts
            }
            None => (0..self.token_count() as u32).collect(),
        };
        let text = self.texts_of(&firsts, |token, text| match self.token(token) {
            Token::Text(own) => text.push_str(own),
            Token::Number(number) => write_number(text, number),
        });
        // A number can now read like one of the texts.
        let is_mixed = !self.numbers.is_empty() && !self.strings().all_text().is_empty();
        let distinct = if is_mixed { 0 } else { text.len() };
        let repeats = Repeats::Piled(Pile { content: Content::Ids, distinct, distinct_bytes: 0 });
        Self { declared: self.declared.clone(), cells, text, repeats, ..Self::default() }
    }

    fn texts_of(&self, tokens: &[u32], write: impl Fn(u32, &mut String) + Sync) -> Strings {
        let of_run = |tokens: &[u32]| {
            let mut text = String::new();
            let mut offsets = vec![0];
            for &token in tokens {
                write(token, &mut text);
                offsets.push(text.len() as u32);
            }
            Strings::from_parts(text, offsets)
        };
        let mut all = Strings::default();
        for run in tokens.par_chunks(TOKENS_PER_TASK).map(of_run).collect::<Vec<_>>() {
            all.append(&run);
        }
        all
    }

    /// Groups the equal tokens, if there are any.
    ///
    /// A long text is known by 120 bits of a hash. Among a billion texts, two share those with a chance under 1e-18.
    fn groups(&self) -> Option<Groups> {
        let key = |token: u32| match self.field(token) {
            _ if token == ABSENT => NO_KEY,
            Some(field) => field.packed().unwrap_or_else(|| LONG | XxHash3_128::oneshot(field.bytes())),
            None => number_key(self.numbers[token as usize]),
        };
        if self.are_tokens_distinct() || self.ascends(key) {
            return None;
        }
        Some(Groups::of(self.token_count(), key)).filter(|groups| groups.firsts.len() < self.token_count())
    }

    /// Spots serial ids, which are distinct without any hashing. The first token may be a header.
    fn ascends(&self, key: impl Fn(u32) -> u128 + Sync) -> bool {
        const FIRST: u32 = ABSENT + 1;
        // A key holds a text's bytes from the lowest, below its length.
        let order = |key: u128| if key < NO_KEY { key.swap_bytes().rotate_right(8) } else { key };
        let header = key(FIRST);
        let end = self.token_count() as u32;
        let run_ascends = |start: u32| {
            let mut previous = 0;
            (start..end.min(start + TOKENS_PER_TASK as u32 + 1)).map(&key).all(|key| {
                key != header && key != 0 && std::mem::replace(&mut previous, order(key)) < order(key)
            })
        };
        (FIRST + 1..end).into_par_iter().step_by(TOKENS_PER_TASK).all(run_ascends)
    }
}

fn regroup(cells: &mut [u32], groups: &Groups) {
    cells.par_chunks_mut(TOKENS_PER_TASK).for_each(|cells| {
        for token in cells {
            *token = groups.of_item[*token as usize];
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pile_stays_bounded_and_keeps_every_cell() {
        const TEXT_BYTES: usize = 4096;
        let texts: Vec<String> = (0..REVIEWED_TOKENS + 1).map(|kind| format!("{kind:TEXT_BYTES$}")).collect();
        let rows = 3 * REVIEWED_TOKENS + PILED_BYTES / TEXT_BYTES;
        let mut column = Column::default();
        for row in 0..rows {
            column.push_text(&texts[row % texts.len()]);
        }
        assert!(column.token_count() < rows / 2);
        assert!((0..rows).step_by(97).all(|row| column.cell(row) == Token::Text(&texts[row % texts.len()])));
    }
}
