//! What the sampled cells of one column hold.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::{Hint, TELLING_ROWS};
use crate::table::{Token, list};
use crate::values::missing::{self, Markers};
use crate::values::numbers::loosely;
use crate::values::quantities::{self, Form};
use crate::values::{Recodes, likeness};
use crate::{Coding, Column};

/// Stands for a cell without a value.
pub(crate) const GAP: u64 = 0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    Numbers,
    Dates,
    /// Words that recur.
    Labels,
    /// Words that mostly differ, as ids and sentences do.
    Text,
    /// Lists that could be sets of labels.
    Sets,
    /// Lists that repeat an entry, or come from records.
    Lists,
    /// Lists of lists.
    Structure,
}

#[derive(Debug)]
pub(crate) struct Facts {
    pub hint: Hint,
    pub kind: Kind,
    /// A hash of each sampled cell that is the same for every spelling, or [`GAP`].
    pub cells: Vec<u64>,
    /// Each cell's number. NaN stands for any other cell, and for a suspected missing code.
    pub numbers: Vec<f64>,
    /// How many cells hold each value.
    pub values: HashMap<u64, usize>,
    /// Under a separator, the same hash of each label that each sampled cell lists.
    pub members: Vec<u64>,
    pub filled: usize,
    pub decimals: usize,
    /// Whether most cells have several words.
    pub is_wordy: bool,
    /// Whether the cells are whole numbers that ascend, and whether they mostly do so by one.
    pub ascends: bool,
    pub counts_rows: bool,
    /// Whether no cell, taken as a list, repeats an entry.
    pub lists_distinct: bool,
    /// The length of each cell, taken as a list.
    pub lengths: Vec<usize>,
}

/// Counts a number's decimals, up to as many as a computed number has.
pub(crate) fn decimals(number: f64) -> usize {
    const MOST: usize = 9;
    let is_whole = |digits: &usize| {
        let shifted = number * 10f64.powi(*digits as i32);
        (shifted - shifted.round()).abs() < 1e-6
    };
    (0..MOST).find(is_whole).unwrap_or(MOST)
}

/// One token, read as the options say.
#[derive(Clone, Copy, Default)]
struct Reading {
    hash: u64,
    number: Option<f64>,
    is_date: bool,
    is_wordy: bool,
    is_list: bool,
    entries: usize,
    repeats_entry: bool,
    is_nested: bool,
}

impl Reading {
    fn of(token: Token<'_>, recodes: &Recodes<'_>, markers: &Markers) -> Self {
        let hasher = FixedState::default();
        let typed = token.raw();
        let token = recodes.of(loosely(token).map_or(token, Token::Number)).map_or(token, Token::Text);
        if let Some(number) = loosely(token) {
            let hash = hasher.hash_one((number + 0.0).to_bits()) | 1;
            return if markers.has_number(number) {
                Self::default()
            } else {
                Self { hash, number: Some(number), entries: list::split(&typed).len(), ..Self::default() }
            };
        }
        let text = token.raw();
        if text.is_empty() || markers.has_word(&text) {
            return Self::default();
        }
        let plain = likeness(&text);
        if let Some(truth) = ["false", "true"].iter().position(|word| *word == plain) {
            return Self::of(Token::Number(truth as f64), recodes, markers);
        }
        let quantity = quantities::parse(&text);
        let entries = list::split(&text);
        Self {
            hash: hasher.hash_one(&plain) | 1,
            number: quantity.map(|(_, number)| number),
            is_date: matches!(quantity, Some((Form::Date, _))),
            is_wordy: plain.contains(' '),
            is_list: list::entries(&text).is_some(),
            repeats_entry: entries.iter().collect::<HashSet<_>>().len() < entries.len(),
            entries: entries.len(),
            is_nested: list::is_nested(&text),
        }
    }
}

fn members(source: &Column, rows: &[usize], coding: &Coding) -> Vec<u64> {
    let Some(separator) = coding.separator.as_deref().filter(|separator| !separator.is_empty()) else {
        return Vec::new();
    };
    let hash = |member: &str| FixedState::default().hash_one(likeness(member.trim())) | 1;
    let mut members = Vec::new();
    for &row in rows.iter().filter(|&&row| source.is_filled(row)) {
        members.extend(source.cell(row).text().split(separator).map(hash));
    }
    members
}

impl Facts {
    pub fn of(source: &Column, hint: Hint, rows: &[usize], coding: &Coding) -> Self {
        let recodes = Recodes::new(coding);
        let markers = Markers::new(coding.missing.as_deref()).except(coding.categories.as_deref());
        let mut known: HashMap<u32, Reading> = HashMap::default();
        let read = |&row: &usize| {
            *known
                .entry(source.cells()[row])
                .or_insert_with(|| Reading::of(source.cell(row), &recodes, &markers))
        };
        let readings: Vec<Reading> = rows.iter().map(read).collect();
        let count = |test: fn(&Reading) -> bool| readings.iter().filter(|reading| test(reading)).count();

        let mut values = HashMap::default();
        for reading in readings.iter().filter(|reading| reading.hash != GAP) {
            *values.entry(reading.hash).or_default() += 1;
        }
        let filled = count(|reading| reading.hash != GAP);
        let is_wordy = 2 * count(|reading| reading.is_wordy) > filled;
        let lists = count(|reading| reading.is_list);
        // One slip does not turn sets into lists.
        let is_listing =
            lists > 0 || 2 * count(|reading| reading.entries > 1 && reading.number.is_none()) > filled;
        let repeat_entries = is_listing && 10 * count(|reading| reading.repeats_entry) > filled;
        let kind = match () {
            () if filled == 0 => Kind::Empty,
            () if source.declared.of_records || repeat_entries => Kind::Lists,
            () if count(|reading| reading.is_nested) > 0 => Kind::Structure,
            () if 2 * lists > filled => Kind::Sets,
            () if 2 * count(|reading| reading.is_date) > filled => Kind::Dates,
            () if 2 * count(|reading| reading.number.is_some()) >= filled => Kind::Numbers,
            () if 4 * values.len() > 3 * filled && (is_wordy || filled >= TELLING_ROWS) => Kind::Text,
            () => Kind::Labels,
        };

        let mut numbers: Vec<f64> =
            readings.iter().map(|reading| reading.number.unwrap_or(f64::NAN)).collect();
        let ascends =
            numbers.iter().all(|number| number.fract() == 0.0) && numbers.is_sorted_by(|a, b| a < b);
        let steps = numbers.windows(2).filter(|pair| pair[1] == pair[0] + 1.0).count();
        let mut scale: Vec<f64> = known.values().filter_map(|reading| reading.number).collect();
        scale.sort_by(f64::total_cmp);
        scale.dedup();
        let codes = missing::codes(&scale);
        for number in numbers.iter_mut().filter(|number| filled >= TELLING_ROWS && codes.contains(number)) {
            *number = f64::NAN;
        }
        Self {
            hint,
            kind,
            cells: readings.iter().map(|reading| reading.hash).collect(),
            decimals: scale.iter().map(|&number| decimals(number)).max().unwrap_or(0),
            counts_rows: values.len() > 1 && 5 * steps >= 4 * (rows.len() - 1),
            lengths: readings.iter().map(|reading| reading.entries).collect(),
            lists_distinct: count(|reading| reading.repeats_entry) == 0,
            numbers,
            values,
            members: members(source, rows, coding),
            filled,
            is_wordy,
            ascends,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.filled == self.cells.len()
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, Kind::Numbers | Kind::Dates)
    }

    pub fn has_lists(&self) -> bool {
        matches!(self.kind, Kind::Sets | Kind::Lists | Kind::Structure)
    }

    /// Tells whether the cells could be ids.
    pub fn could_be_key(&self) -> bool {
        10 * self.filled >= 9 * self.cells.len()
            && !self.has_lists()
            && (self.kind != Kind::Numbers || self.decimals == 0 || self.hint.names_a_key())
    }

    /// Tells whether the cells are a run of whole numbers in any order, each once.
    pub fn is_serial(&self) -> bool {
        let (low, high) = self
            .numbers
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), &number| (low.min(number), high.max(number)));
        self.could_count()
            && self.values.len() == self.cells.len()
            && high - low < 1.25 * self.cells.len() as f64
    }

    /// Tells whether the cells could count things.
    pub fn could_count(&self) -> bool {
        self.kind == Kind::Empty
            || (self.kind == Kind::Numbers
                && self.decimals == 0
                && !self.numbers.iter().any(|&number| number < 0.0))
    }

    pub fn is_constant_in(&self, positions: &[usize]) -> bool {
        let mut filled = positions.iter().map(|&position| self.cells[position]).filter(|&cell| cell != GAP);
        filled.next().is_none_or(|first| filled.all(|cell| cell == first))
    }

    pub fn filled_in(&self, positions: &[usize]) -> usize {
        positions.iter().filter(|&&position| self.cells[position] != GAP).count()
    }

    /// Returns the share of the filled cells whose value passes a test.
    pub fn share(&self, test: impl Fn(u64) -> bool) -> f64 {
        let cells: usize =
            self.values.iter().filter(|(value, _)| test(**value)).map(|(_, cells)| cells).sum();
        cells as f64 / self.values.values().sum::<usize>().max(1) as f64
    }

    /// Returns the share of the listed labels that pass a test.
    pub fn share_of_members(&self, test: impl Fn(u64) -> bool) -> f64 {
        self.members.iter().filter(|&&member| test(member)).count() as f64 / self.members.len().max(1) as f64
    }

    /// Returns the mean and the standard deviation of the numbers.
    pub fn moments(&self) -> (f64, f64) {
        let numbers = || self.numbers.iter().filter(|number| !number.is_nan());
        let count = numbers().count() as f64;
        let mean = numbers().sum::<f64>() / count;
        (mean, (numbers().map(|number| (number - mean).powi(2)).sum::<f64>() / count).sqrt())
    }
}
