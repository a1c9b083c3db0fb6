//! A shortcut for [`numbers::parse`](super::numbers::parse), for plain numbers of up to eight characters.
//!
//! The text is worked on as one word, in which the first character is the lowest byte. Its digits and its power
//! of ten are both exact as floats, so one division rounds correctly (Clinger 1990).

use crate::table::Field;

const WORD: usize = 8;
const POWERS_OF_TEN: [f64; WORD] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

const fn in_each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; WORD])
}

/// Reads an optional minus, digits, and optionally the decimal `mark` and more digits.
#[inline(always)]
pub(super) fn plain(field: Field<'_>, mark: u8) -> Option<f64> {
    let minus = usize::from(*field.window.first()? == b'-');
    let length = field.length.checked_sub(minus).filter(|length| (1..=WORD).contains(length))?;
    let text = u64::from_le_bytes(*field.window[minus..].first_chunk()?);
    // Each digit becomes its value, behind leading zeros.
    let mut digits = (text ^ in_each_byte(b'0')) << (8 * (WORD - length));
    // Adding 118 sets the high bit of a byte above 9.
    let others = (digits.wrapping_add(in_each_byte(118)) | digits) & in_each_byte(0x80);
    let mut decimals = 0;
    if others != 0 {
        decimals = others.leading_zeros() as usize / 8;
        let lowest_bit = others >> 7;
        let is_mark = digits & lowest_bit.wrapping_mul(0xff) == lowest_bit.wrapping_mul((mark ^ b'0').into());
        if !others.is_power_of_two() || !is_mark || decimals == 0 {
            return None;
        }
        // The whole digits move up over the mark.
        digits = (digits & (lowest_bit - 1)) << 8 | digits & !((lowest_bit << 8) - 1);
    }
    Some([1.0, -1.0][minus] * f64::from(of_eight_digits(digits)) / POWERS_OF_TEN[decimals])
}

/// Joins neighbouring digits into pairs, those into fours, and those into one number.
#[inline(always)]
fn of_eight_digits(digits: u64) -> u32 {
    let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000) + (fours >> 32)) as u32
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
            "99999999", "1:5", "1/2", "٣", "1 2",
        ];
        let drawn = (0..20_000).map(|i| format!("{:.*}", i % 6, (i as f64).tan() * 100.0));
        let plain = |text: &str, mark| {
            plain(Field { window: format!("{text}-1.234567").as_bytes(), length: text.len() }, mark)
        };
        let mut answered = 0;
        for text in drawn.chain(odd.map(String::from)) {
            if let Some(number) = plain(&text, b'.') {
                assert_eq!(Some(number), numbers::parse(&text, Decimal::Point), "{text}");
                let with_comma = text.replace('.', ",");
                assert_eq!(plain(&with_comma, b','), numbers::parse(&with_comma, Decimal::Comma));
                answered += 1;
            }
        }
        assert!(answered > 15_000);
    }
}
