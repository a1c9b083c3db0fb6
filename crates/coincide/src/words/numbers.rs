//! Numbers, rounded for reading.

use coincide_data::phrases::grouped;

pub(crate) fn fixed(number: f64) -> String {
    let text = if number.abs() < 1e6 { format!("{number:.3}") } else { format!("{number:.2e}") };
    if text == "-0.000" { "0.000".into() } else { text }
}

pub(crate) fn optional(number: Option<f64>) -> String {
    number.map(fixed).unwrap_or_default()
}

/// Writes a number of any size with about four significant digits.
pub(crate) fn amount(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        size @ 1e-4..1e9 => {
            let text = format!("{number:.*}", (3.0 - size.log10().floor()).max(1.0) as usize);
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        _ => format!("{number:.3e}"),
    }
}

/// Writes a small difference with as many decimals as it takes to see two digits of it.
pub(crate) fn signed(number: f64) -> String {
    const ROUNDING: f64 = 1e-9;
    const SEEN_IN_THREE_DECIMALS: f64 = 0.002;
    const MOST_DECIMALS: f64 = 7.0;
    match number.abs() {
        ..ROUNDING => "+0.000".into(),
        size @ ..SEEN_IN_THREE_DECIMALS => {
            format!("{number:+.*}", (1.0 - size.log10().floor()).min(MOST_DECIMALS) as usize)
        }
        _ => format!("{number:+.3}"),
    }
}

/// Writes a count that may be fractional, as coincidences are.
pub(crate) fn tally(number: f64) -> String {
    if number < 1000.0 { format!("{number:.2}") } else { grouped(number.round() as u64) }
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Writes limits. One that is absent beside the other is infinite.
pub(crate) fn limits(lower: Option<f64>, upper: Option<f64>, write: fn(f64) -> String) -> String {
    match (lower, upper) {
        (Some(lower), Some(upper)) => format!("{} to {}", write(lower), write(upper)),
        (Some(lower), None) => format!("above {}", write(lower)),
        (None, Some(upper)) => format!("below {}", write(upper)),
        (None, None) => String::new(),
    }
}

pub(crate) fn p_value(p: f64) -> String {
    match p {
        0.001.. => format!("{p:.3}"),
        1e-300.. => format!("{p:.1e}"),
        _ => "< 1e-300".into(),
    }
}
