//! Percentages, durations and dates, which are numbers.

use super::numbers::loosely;
use crate::table::Token;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Percentage,
    /// `1:30`, which is hours and minutes or minutes and seconds.
    Sixtieths,
    /// `0:01:30`.
    Duration,
    /// `2024-03-01`, perhaps with a time of day.
    Date,
}

impl Form {
    pub fn unit(self) -> &'static str {
        match self {
            Self::Percentage => "percentage points",
            Self::Sixtieths => "the minutes or seconds after the colon",
            Self::Duration => "seconds",
            Self::Date => "days since 1970",
        }
    }
}

pub(crate) fn parse(text: &str) -> Option<(Form, f64)> {
    if let Some(number) = text.strip_suffix('%') {
        return Some((Form::Percentage, loosely(Token::Text(number.trim_end()))?));
    }
    if let Some(days) = date(text) {
        return Some((Form::Date, days));
    }
    match text.strip_prefix('-') {
        Some(duration) => clock(duration).map(|(form, amount)| (form, -amount)),
        None => clock(text),
    }
}

fn clock(text: &str) -> Option<(Form, f64)> {
    let (first, rest) = text.split_once(':')?;
    let mut amount = f64::from(first.parse::<u32>().ok()?);
    for field in rest.split(':') {
        let has_two_digits = field.bytes().take_while(u8::is_ascii_digit).count() == 2;
        amount = 60.0 * amount + loosely(Token::Text(field)).filter(|&part| has_two_digits && part < 60.0)?;
    }
    match rest.matches(':').count() {
        0 => Some((Form::Sixtieths, amount)),
        1 => Some((Form::Duration, amount)),
        _ => None,
    }
}

fn date(text: &str) -> Option<f64> {
    const SECONDS_A_DAY: f64 = 86_400.0;
    if text.as_bytes().get(4) != Some(&b'-') {
        return None;
    }
    let moment: jiff::civil::DateTime = text.trim_end_matches('Z').parse().ok()?;
    Some(moment.duration_since(jiff::civil::date(1970, 1, 1).into()).as_secs_f64() / SECONDS_A_DAY)
}
