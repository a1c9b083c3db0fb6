//! A shortcut for [`numbers::parse`](super::numbers::parse), for plain numbers of up to fifteen digits.
//!
//! Their digits and their power of ten are both exact as floats, so one division rounds correctly (Clinger 1990).

const MOST_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; MOST_DIGITS + 1] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// Reads an optional minus, digits, and optionally the decimal `mark` and more digits.
#[inline(always)]
pub(super) fn plain(text: &[u8], mark: u8) -> Option<f64> {
    let is_negative = text.first() == Some(&b'-');
    let text = &text[usize::from(is_negative)..];
    if text.len() > MOST_DIGITS || !text.last()?.is_ascii_digit() {
        return None;
    }
    let mut digits = 0;
    let mut decimals = 0;
    for (index, &byte) in text.iter().enumerate() {
        if byte.is_ascii_digit() {
            digits = 10 * digits + i64::from(byte - b'0');
        } else if byte == mark && decimals == 0 {
            decimals = text.len() - index - 1;
        } else {
            return None;
        }
    }
    // Signs fall too irregularly to branch on.
    let sign = [1.0, -1.0][usize::from(is_negative)];
    Some(sign * digits as f64 / POWERS_OF_TEN[decimals])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Decimal;
    use crate::values::numbers;

    #[test]
    fn the_shortcut_equals_the_parser_wherever_it_answers() {
        let odd = [
            "", "-", ".", "1.", ".5", "-.5", "1.2.3", "1..2", "--1", "1-1", "1e3", "007", "1,5", "-0.0",
            "1:5", "1/2", "٣", "1 2",
        ];
        let drawn = (0..20_000).map(|i| format!("{:.*}", i % 15, (i as f64).tan() * 100.0));
        let mut answered = 0;
        for text in drawn.chain(odd.map(String::from)) {
            if let Some(number) = plain(text.as_bytes(), b'.') {
                assert_eq!(Some(number), numbers::parse(&text, Decimal::Point), "{text}");
                let with_comma = text.replace('.', ",");
                assert_eq!(plain(with_comma.as_bytes(), b','), numbers::parse(&with_comma, Decimal::Comma));
                answered += 1;
            }
        }
        assert!(answered > 15_000);
    }
}
