//! Numbers in single precision, as the decimals that they stand for.

/// The powers of ten that a double holds exactly, as far as they are needed.
const POWERS_OF_TEN: [f64; 21] = {
    let mut powers = [1.0; 21];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = 10.0 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};
/// Adding this and taking it away rounds to a whole number, without a call to the maths library.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// Widens a number to its shortest decimal, so that a narrow 0.1 equals a wide one.
pub fn widen(number: f32) -> f64 {
    let exact = f64::from(number);
    if !exact.is_finite() || exact.abs() >= 1e15 || (exact + ROUNDER) - ROUNDER == exact {
        return exact;
    }
    by_rounding(number).unwrap_or_else(|| number.to_string().parse().unwrap_or(f64::NAN))
}

/// A shortcut for printing and parsing: rounds to ever more decimals until the number comes back.
fn by_rounding(number: f32) -> Option<f64> {
    let exact = f64::from(number);
    let binary_exponent = (number.abs().to_bits() >> (f32::MANTISSA_DIGITS - 1)) as i32 - (f32::MAX_EXP - 1);
    // These give five or six digits, of which a shorter decimal is just the start.
    let fewest_decimals = (6.0 - f64::from(binary_exponent + 1) * std::f64::consts::LOG10_2) as usize;
    for &power in POWERS_OF_TEN.get(fewest_decimals..)? {
        let scaled = exact * power;
        let whole = (scaled + ROUNDER) - ROUNDER;
        let decimal = whole / power;
        if decimal as f32 == number {
            // Of two decimals that are equally near, the printed one is the standard library's choice.
            return ((scaled - whole).abs() != 0.5).then_some(decimal);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_equals_printing_and_parsing() {
        let powers_of_two = (1..255).map(|exponent| exponent << 23);
        for bits in (0..u32::MAX).step_by(9973).chain(powers_of_two) {
            let number = f32::from_bits(bits);
            if number.is_finite() && number.fract() != 0.0 {
                assert_eq!(widen(number), number.to_string().parse::<f64>().unwrap(), "{number}");
            }
        }
        assert_eq!(widen(0.1), 0.1);
        assert_eq!(widen(1e20), f64::from(1e20_f32));
    }
}
