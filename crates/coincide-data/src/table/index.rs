//! Finding strings and numbers again.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::serial::Serial;
use super::{EMPTY, Strings, UNKNOWN};

/// Finds the id of a string, or of a number's bits.
#[derive(Debug, Clone, Default)]
pub(crate) struct Index {
    /// Each key's two parts, and its id.
    entries: HashTable<(u64, u32, u32)>,
    hasher: RandomState,
    /// Takes the strings of its form out of the hash table.
    serial: Option<Serial>,
}

/// Up to this many bytes are their own key, so they need no comparison of text.
const SHORT: usize = 11;
/// The second part of the key of a longer string, and of a number.
const LONG: u32 = u32::MAX - 1;
const NUMBER: u32 = u32::MAX;
/// That of an id whose first part is its position among the serial ones.
const SERIAL: u32 = u32::MAX - 2;

/// Lookups go in batches of this many, so that they wait for memory together.
pub(crate) const BATCH: usize = 64;

type Key = (u64, u32);

impl Index {
    /// Indexes the `strings` again if the latest are serial ids. The first string must be empty.
    pub fn adapt(&mut self, strings: &Strings) {
        let Some(serial) = Serial::of(strings.iter().skip(strings.len() / 2)) else { return };
        *self = Self { serial: Some(serial), ..Self::default() };
        for (string, id) in strings.iter().zip(0..).filter(|(string, _)| !string.is_empty()) {
            self.insert(self.key(string.as_bytes()), id);
        }
    }

    #[inline]
    fn key(&self, bytes: &[u8]) -> Key {
        if let Some(position) = self.serial.as_ref().and_then(|serial| serial.position(bytes)) {
            return (position as u64, SERIAL);
        }
        let length = bytes.len() as u32;
        match (bytes.first_chunk(), bytes.last_chunk(), bytes.first_chunk()) {
            _ if bytes.len() > SHORT => (self.hasher.hash_one(bytes), LONG),
            (_, Some(&tail), Some(&head)) => {
                (u64::from_le_bytes(head), u32::from_le_bytes(tail) & !0xff | length)
            }
            (Some(&head), Some(&tail), _) => {
                (u64::from(u32::from_le_bytes(head)) << 32 | u64::from(u32::from_le_bytes(tail)), length)
            }
            _ if bytes.is_empty() => (0, 0),
            _ => (
                u64::from_le_bytes([bytes[0], bytes[bytes.len() / 2], bytes[bytes.len() - 1], 0, 0, 0, 0, 0]),
                length,
            ),
        }
    }

    /// `is_it` tells whether an id is that of the string, and is asked only about long ones.
    #[inline]
    fn find(&self, key: Key, is_it: impl Fn(u32) -> bool) -> Option<u32> {
        if key.1 == SERIAL {
            return self.guess(key).map(|guess| guess.1).filter(|&id| id > 0);
        }
        let matches =
            |entry: &(u64, u32, u32)| (entry.0, entry.1) == key && (key.1 != LONG || is_it(entry.2));
        self.entries.find(self.hash(key), matches).map(|entry| entry.2)
    }

    /// Returns the entry that is most likely the key's. No branch waits for it to be read, so the
    /// guesses at many keys wait for memory together. A serial id that is not there has the id 0.
    #[inline]
    fn guess(&self, key: Key) -> Option<(Key, u32)> {
        match &self.serial {
            Some(serial) if key.1 == SERIAL => Some((key, serial.tokens[key.0 as usize])),
            _ => self.entries.find(self.hash(key), |_| true).map(|entry| ((entry.0, entry.1), entry.2)),
        }
    }

    #[inline]
    fn hash(&self, key: Key) -> u64 {
        self.hasher.hash_one(key.0 ^ u64::from(key.1) << 32)
    }

    #[inline]
    pub fn intern(&mut self, strings: &mut Strings, string: &str) -> u32 {
        let key = self.key(string.as_bytes());
        self.find(key, |id| strings.bytes(id) == string.as_bytes())
            .unwrap_or_else(|| self.insert(key, strings.push(string)))
    }

    /// Interns up to [`BATCH`] texts, and gives `take` the position and id of each.
    pub fn intern_batch(
        &mut self,
        strings: &mut Strings,
        texts: &[impl AsRef<str>],
        mut take: impl FnMut(usize, u32),
    ) {
        let mut keys = [(0, 0); BATCH];
        keys.iter_mut().zip(texts).for_each(|(key, text)| *key = self.key(text.as_ref().as_bytes()));
        // Read for the sake of the cache alone, since each insertion may change what follows.
        std::hint::black_box(keys.map(|key| self.guess(key).map(|guess| guess.1)));
        for (at, (text, key)) in texts.iter().map(AsRef::as_ref).zip(keys).enumerate() {
            let found = if text.is_empty() {
                Some(EMPTY)
            } else {
                self.find(key, |id| strings.bytes(id) == text.as_bytes())
            };
            take(at, found.unwrap_or_else(|| self.insert(key, strings.push(text))));
        }
    }

    /// Finds the id of the text of each row among `strings`, or else gives [`UNKNOWN`].
    #[inline]
    pub fn look_up<'a>(&self, strings: &Strings, text: impl Fn(usize) -> &'a [u8], ids: &mut [u32]) {
        let find = |key, row| self.find(key, |id| strings.bytes(id) == text(row)).unwrap_or(UNKNOWN);
        if strings.len() < 64 && strings.all_text().len() < strings.len() + 32 && ids.len() > 256 {
            // Grades and gaps: one byte or none, told apart without a branch.
            let of_byte = |byte: usize| {
                if byte == 256 {
                    EMPTY
                } else {
                    self.find(self.key(&[byte as u8]), |_| true).unwrap_or(UNKNOWN)
                }
            };
            let of_byte: [u32; 257] = std::array::from_fn(of_byte);
            for (row, id) in ids.iter_mut().enumerate() {
                *id = match text(row) {
                    bytes @ [_, _, ..] => find(self.key(bytes), row),
                    bytes => of_byte[usize::from(*bytes.first().unwrap_or(&0)) + (1 - bytes.len()) * 256],
                };
            }
        } else if self.serial.is_none() && strings.len() < 1 << 14 {
            // The table is in the cache.
            for (row, id) in ids.iter_mut().enumerate() {
                *id = if text(row).is_empty() { EMPTY } else { find(self.key(text(row)), row) };
            }
        } else {
            let mut keys = [(0, 0); BATCH];
            let mut guesses = [None; BATCH];
            for (first, ids) in (0..).step_by(BATCH).zip(ids.chunks_mut(BATCH)) {
                keys.iter_mut()
                    .zip(first..first + ids.len())
                    .for_each(|(key, row)| *key = self.key(text(row)));
                guesses.iter_mut().zip(&keys).for_each(|(guess, &key)| *guess = self.guess(key));
                if keys[0].1 == LONG {
                    // Long texts are compared as well, so they are brought into the cache in the same way.
                    let known = guesses.map(|guess| strings.bytes(guess.map_or(EMPTY, |guess| guess.1)));
                    std::hint::black_box(known.map(|text| text.first().copied()));
                }
                for (at, id) in ids.iter_mut().enumerate() {
                    *id = match guesses[at] {
                        _ if keys[at].1 == 0 => EMPTY,
                        None => UNKNOWN,
                        Some((key, id)) if key == keys[at] && key.1 != LONG => {
                            id | (UNKNOWN * u32::from(id == 0))
                        }
                        Some(_) => find(keys[at], first + at),
                    };
                }
            }
        }
    }

    #[inline]
    pub fn intern_number(&mut self, number: f64, push: impl FnOnce() -> u32) -> u32 {
        let key = (number.to_bits(), NUMBER);
        self.find(key, |_| true).unwrap_or_else(|| self.insert(key, push()))
    }

    fn insert(&mut self, key: Key, id: u32) -> u32 {
        if let Some(serial) = self.serial.as_mut().filter(|_| key.1 == SERIAL) {
            serial.tokens[key.0 as usize] = id;
            return id;
        }
        let hash = |first: u64, second: u32| self.hasher.hash_one(first ^ u64::from(second) << 32);
        self.entries.insert_unique(hash(key.0, key.1), (key.0, key.1, id), |entry| hash(entry.0, entry.1));
        id
    }
}

/// Numbers distinct strings in order of first appearance.
#[derive(Debug, Default)]
pub(crate) struct Interner {
    pub strings: Strings,
    index: Index,
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, string: &str) -> u32 {
        self.index.intern(&mut self.strings, string)
    }
}
