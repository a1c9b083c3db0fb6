//! Finding strings and numbers again.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::{Field, Strings, UNKNOWN};

/// The highest byte of the key of a text that is too long to be its own, and of a number's.
pub(super) const LONG: u128 = 0xff << 120;
const NUMBER: u128 = 0xfe << 120;
/// A key that no text or number has.
pub(super) const NO_KEY: u128 = 0xfd << 120;
/// A sparse table seldom needs a second probe, and so seldom a branch that cannot be predicted.
const SLOTS_PER_KEY: usize = 4;
/// A small one that is used very often can afford to be sparser still.
const SLOTS_PER_KEY_OF_FEW: usize = 32;
const FEW_SLOTS: usize = 4096;

/// Finds the id of a string, or of a number's bits. Ids count up from 0.
#[derive(Debug, Clone, Default)]
pub(crate) struct Index {
    /// The key of each id.
    keys: Vec<u128>,
    /// Ids, each in the first free slot from its key's hash. Their number is a power of two.
    slots: Vec<u32>,
    hasher: RandomState,
    is_busy: bool,
}

#[inline(always)]
fn text_key(field: Field<'_>, hasher: &impl BuildHasher) -> u128 {
    field.packed().unwrap_or_else(|| LONG | u128::from(hasher.hash_one(field.bytes())))
}

#[inline]
pub(super) fn number_key(number: f64) -> u128 {
    NUMBER | u128::from(number.to_bits())
}

/// An index while it is only read, in a form that a loop can keep in registers.
pub(crate) struct Finder<'a> {
    keys: &'a [u128],
    slots: &'a [u32],
    hasher: RandomState,
}

impl Finder<'_> {
    /// `is_it` tells whether an id is that of the string, and is asked only about long ones.
    #[inline(always)]
    fn find(&self, key: u128, is_it: impl Fn(u32) -> bool) -> u32 {
        let mut slot = self.hasher.hash_one(key) as usize;
        loop {
            slot &= self.slots.len().wrapping_sub(1);
            let Some(&id) = self.slots.get(slot) else { return UNKNOWN };
            match self.keys.get(id as usize) {
                None => return UNKNOWN,
                Some(&known) if known == key && (key < LONG || is_it(id)) => return id,
                Some(_) => slot += 1,
            }
        }
    }

    /// Finds the id of a text among `strings`, or else gives [`UNKNOWN`].
    #[inline(always)]
    pub fn look_up(&self, strings: &Strings, field: Field<'_>) -> u32 {
        match field.packed() {
            Some(key) => self.find(key, |_| true),
            None => self.look_up_long(strings, field),
        }
    }

    #[inline(never)]
    fn look_up_long(&self, strings: &Strings, field: Field<'_>) -> u32 {
        self.find(text_key(field, &self.hasher), |id| strings.bytes(id) == field.bytes())
    }
}

impl Index {
    #[inline(always)]
    pub fn finder(&self) -> Finder<'_> {
        Finder { keys: &self.keys, slots: &self.slots, hasher: self.hasher.clone() }
    }

    #[inline]
    pub fn intern(&mut self, strings: &mut Strings, string: &str) -> u32 {
        match self.finder().look_up(strings, string.into()) {
            UNKNOWN => self.insert(text_key(string.into(), &self.hasher), strings.push(string)),
            id => id,
        }
    }

    #[inline]
    pub fn intern_number(&mut self, number: f64, push: impl FnOnce() -> u32) -> u32 {
        let key = number_key(number);
        match self.finder().find(key, |_| true) {
            UNKNOWN => self.insert(key, push()),
            id => id,
        }
    }

    /// Ids that were passed over get the key of the empty text, and the first of them is its id.
    fn insert(&mut self, key: u128, id: u32) -> u32 {
        let unplaced = self.keys.len();
        self.keys.resize(id as usize, 0);
        self.keys.push(key);
        self.place_from(unplaced);
        id
    }

    /// Spends memory to make many lookups quicker.
    pub fn expect_many_lookups(&mut self) {
        self.is_busy = true;
        self.place_from(self.keys.len());
    }

    fn place_from(&mut self, mut unplaced: usize) {
        let keys = self.keys.len();
        let if_busy = if self.is_busy { FEW_SLOTS.min(SLOTS_PER_KEY_OF_FEW * keys) } else { 0 };
        let wanted = (SLOTS_PER_KEY * keys).max(if_busy);
        if wanted > self.slots.len() {
            self.slots = vec![UNKNOWN; wanted.next_power_of_two()];
            unplaced = 0;
        }
        for (id, key) in (unplaced as u32..).zip(&self.keys[unplaced..]) {
            let mask = self.slots.len() - 1;
            let mut slot = self.hasher.hash_one(key) as usize & mask;
            while self.slots[slot] != UNKNOWN {
                slot = (slot + 1) & mask;
            }
            self.slots[slot] = id;
        }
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
