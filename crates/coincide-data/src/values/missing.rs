//! Which cells stand for no rating.

use super::numbers;
use crate::table::Token;
use crate::text::fold;
use crate::{Coding, Level, Ratings};

/// Markers that are missing by default, in any letter case. `None` is a label.
const MARKERS: [&str; 17] = [
    "na", "n/a", "nan", "null", ".", "<na>", "\\n", "#n/a", "#value!", "#div/0!", "#ref!", "#num!", "#name?",
    "#null!", "#spill!", "#nv", "#error!",
];
/// A scale has at most this many codes at either end.
const MOST_CODES: usize = 4;

pub(crate) fn is_default_marker(text: &str) -> bool {
    text.len() <= 7
        && matches!(text.as_bytes(), [b'n' | b'N' | b'.' | b'<' | b'\\' | b'#', ..])
        && MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(text))
}

/// The missing markers in force.
pub(crate) struct Markers {
    /// `None` for the defaults.
    words: Option<Vec<String>>,
    numbers: Vec<f64>,
    /// Declared categories, which no default marker overrides.
    categories: Vec<String>,
}

impl Markers {
    pub fn new(declared: Option<&[String]>) -> Self {
        let numbers =
            declared.into_iter().flatten().filter_map(|marker| numbers::loosely(Token::Text(marker.trim())));
        Self {
            words: declared.map(|markers| markers.iter().map(|marker| fold(marker)).collect()),
            numbers: numbers.collect(),
            categories: Vec::new(),
        }
    }

    pub fn except(self, categories: Option<&[String]>) -> Self {
        Self { categories: categories.into_iter().flatten().map(|category| fold(category)).collect(), ..self }
    }

    pub fn has_word(&self, text: &str) -> bool {
        match &self.words {
            None => is_default_marker(text) && !self.categories.contains(&fold(text)),
            Some(words) => !words.is_empty() && words.contains(&fold(text)),
        }
    }

    #[inline]
    pub fn has_number(&self, number: f64) -> bool {
        !self.numbers.is_empty() && self.numbers.contains(&number)
    }
}

/// Returns the [`codes`] that the options leave open. Declaring markers settles the matter, unless they
/// show that the data use such codes.
pub(crate) fn undeclared_codes(numbers: &[f64], coding: &Coding, level: Option<Level>) -> Vec<f64> {
    let declared = Markers::new(coding.missing.as_deref());
    let uses_codes = declared.numbers.iter().any(|&number| looks_like_code(number));
    if declared.words.is_some() && !(uses_codes && numbers.len() <= super::suspects::LISTED_CATEGORIES) {
        return Vec::new();
    }
    let mut codes = codes(numbers);
    // Among nominal codes, 8 or 9 is as often one more category.
    codes.retain(|&code| !(0.0..10.0).contains(&code) || level != Some(Level::Nominal));
    codes
}

/// Tells whether some numeric ratings hold [`undeclared_codes`].
pub(crate) fn has_codes(ratings: &Ratings, coding: &Coding, level: Option<Level>) -> bool {
    let are_ends_plain = ratings.continuum().is_some_and(|continuum| !may_end_in_codes(&continuum.ends()));
    !are_ends_plain && !undeclared_codes(ratings.scale().numbers(), coding, level).is_empty()
}

/// Tells from the ends of very many distinct numbers whether [`codes`] could find any among them all.
pub(crate) fn may_end_in_codes(ends: &[f64]) -> bool {
    // Beyond a long run of whole numbers, any distant one is a code. The ends do not show how long the run is.
    let is_distant = |&[below, last]: &[f64; 2]| last - below > below - ends[ends.len() / 2 - 1];
    !codes(ends).is_empty() || (ends[0].fract() == 0.0 && ends.last_chunk().is_some_and(is_distant))
}

/// Finds, among distinct ascending numbers, those that a gap or their sign parts from the scale.
pub(crate) fn codes(numbers: &[f64]) -> Vec<f64> {
    let low = (1..=MOST_CODES.min(numbers.len().saturating_sub(1))).rev().find(|&count| {
        let (codes, scale) = numbers.split_at(count);
        are_low_codes(codes, scale)
    });
    let (low, rest) = numbers.split_at(low.unwrap_or(0));
    let high = (rest.len().saturating_sub(MOST_CODES).max(2)..rest.len()).find(|&start| {
        let (scale, codes) = rest.split_at(start);
        are_high_codes(codes, scale)
    });
    [low, &rest[high.unwrap_or(rest.len())..]].concat()
}

/// Tells numbers such as 9, 88, 97, 9998, -1 and -99.
fn looks_like_code(number: f64) -> bool {
    if number.fract() != 0.0 || number.abs() > 1e9 {
        return false;
    }
    let digits = number.abs().to_string().into_bytes();
    let last = digits[digits.len() - 1];
    let leading = &digits[..digits.len() - 1];
    let is_run = leading.iter().all(|&digit| digit == b'9') || leading.iter().all(|&digit| digit == last);
    (-9.0..0.0).contains(&number) || (last >= b'6' && is_run)
}

fn are_low_codes(codes: &[f64], scale: &[f64]) -> bool {
    if codes == [0.0] {
        // Among measurements that lie far from it, such as weights.
        return scale.len() > 2 * MOST_CODES && scale[0] > scale[scale.len() - 1] - scale[0];
    }
    if !codes.iter().all(|&code| code < 0.0 && looks_like_code(code)) {
        return false;
    }
    let ordinary = scale.iter().rev().find(|&&number| number < 10.0 || !looks_like_code(number));
    let low = scale[0];
    let high = *ordinary.unwrap_or(&scale[0]);
    let gap = low - codes[codes.len() - 1];
    // A scale such as -2 to 2 reaches about as far on either side.
    let is_lopsided = high > -2.0 * codes[0] || (gap > 2.0 && high != -codes[0]);
    (low >= 0.0 && is_lopsided) || gap > (high - low).max(2.0)
}

fn are_high_codes(codes: &[f64], scale: &[f64]) -> bool {
    let low = scale[0];
    let high = scale[scale.len() - 1];
    let gap = codes[0] - high;
    let is_compact =
        scale.len() > 2 && low.fract() == 0.0 && scale.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    if !codes.iter().all(|&code| code > 0.0 && looks_like_code(code)) {
        return is_compact && codes.len() == 1 && gap > (high - low).max(3.0);
    }
    let is_far = gap > (high - low).max(codes[0] / 2.0);
    is_far || (is_compact && gap >= 2.0 && codes[0] >= 8.0 && high < 10.0)
}
