//! Many short strings in one buffer.

use rayon::prelude::*;

/// A list of strings, each known by its position. Together they hold less than 4 GiB.
#[derive(Debug, Clone)]
pub struct Strings {
    text: String,
    /// Where each string starts, and where the last ends. The limit on a column's text keeps them in range.
    offsets: Vec<u32>,
}

impl Default for Strings {
    fn default() -> Self {
        Self { text: String::new(), offsets: vec![0] }
    }
}

impl Strings {
    /// Takes strings end to end, with where each starts and where the last ends.
    pub fn from_parts(text: String, offsets: Vec<u32>) -> Self {
        Self { text, offsets }
    }

    /// Adds a string, and returns its position.
    #[inline]
    pub fn push(&mut self, string: &str) -> u32 {
        self.text.push_str(string);
        self.offsets.push(self.text.len() as u32);
        self.offsets.len() as u32 - 2
    }

    /// Returns a string.
    #[inline]
    pub fn get(&self, id: u32) -> &str {
        &self.text[self.offsets[id as usize] as usize..self.offsets[id as usize + 1] as usize]
    }

    /// Returns the number of strings.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the strings end to end.
    pub fn all_text(&self) -> &str {
        &self.text
    }

    /// Lists the strings.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.offsets.windows(2).map(|ends| &self.text[ends[0] as usize..ends[1] as usize])
    }

    /// Returns how much room a growing list of some length should take. Each step copies it all, while room that is
    /// never used costs only addresses, so it takes few steps.
    pub fn spare_room(length: usize) -> usize {
        const AMPLE: usize = 1 << 25;
        (7 * length).min(AMPLE)
    }

    /// Adds the strings of another list.
    pub fn append(&mut self, other: &Self) {
        let shift = self.text.len() as u32;
        if self.text.capacity() < self.text.len() + other.text.len() {
            self.text.reserve(other.text.len() + Self::spare_room(self.text.len()));
        }
        if self.offsets.capacity() < self.offsets.len() + other.len() {
            self.offsets.reserve(other.len() + Self::spare_room(self.offsets.len()));
        }
        self.text.push_str(&other.text);
        self.offsets.extend(other.offsets[1..].iter().map(|offset| offset.wrapping_add(shift)));
    }

    /// Tests the strings in parallel.
    pub fn any(&self, test: impl Fn(&str) -> bool + Sync) -> bool {
        (0..self.len() as u32).into_par_iter().with_min_len(1 << 15).any(|id| test(self.get(id)))
    }

    /// Returns all the bytes from a string's start on, and how many are its own.
    #[inline]
    pub fn window(&self, id: u32) -> (&[u8], usize) {
        let start = self.offsets[id as usize] as usize;
        (&self.text.as_bytes()[start..], self.offsets[id as usize + 1] as usize - start)
    }

    /// Returns a string's bytes, which is faster than its text.
    #[inline]
    pub fn bytes(&self, id: u32) -> &[u8] {
        &self.text.as_bytes()[self.offsets[id as usize] as usize..self.offsets[id as usize + 1] as usize]
    }
}
