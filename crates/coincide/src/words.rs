//! Numbers and names as documents show them. Nothing else rounds.

pub(crate) use coincide_data::{count, grouped, listed};
use coincide_inference::{Method, Sides, Undefined};

use crate::Options;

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

/// Writes a small difference with as many decimals as it takes to see it.
pub(crate) fn signed(number: f64) -> String {
    let decimals = if !(1e-9..0.002).contains(&number.abs()) {
        3.0
    } else {
        (1.0 - number.abs().log10().floor()).clamp(3.0, 7.0)
    };
    format!("{:+.*}", decimals as usize, if number.abs() < 1e-9 { 0.0 } else { number })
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

/// Writes `95% interval`, or its one-sided form.
pub(crate) fn interval_name(options: &Options) -> String {
    let sides = if options.sides == Sides::TwoSided { "" } else { " one-sided" };
    format!("{}%{sides} interval", (options.confidence * 1e8).round() / 1e6)
}

pub(crate) fn method(method: Method) -> String {
    match method {
        Method::SmoothedJackknife => "smoothed jackknife".into(),
        Method::F => "F distribution".into(),
        Method::Feldt => "Feldt".into(),
        Method::FisherZ => "Fisher's z".into(),
        Method::Wilson => "Wilson".into(),
        Method::Mover => "MOVER".into(),
        Method::Wald => "Wald".into(),
        Method::Jackknife => "jackknife".into(),
        Method::Bca => "BCa bootstrap".into(),
        Method::Krippendorff => "pair bootstrap".into(),
        other => format!("{other} bootstrap"),
    }
}

/// Gives a reason, with the option that removes it where there is one.
pub(crate) fn reason(undefined: Undefined) -> String {
    let remedy = match undefined {
        Undefined::NeedsOrder | Undefined::NeedsNumbers => " (declared categories give labels an order)",
        Undefined::NeedsSets => " (a separator splits a cell into labels)",
        _ => "",
    };
    format!("{undefined}{remedy}")
}

/// Names a variable in a group.
pub(crate) fn place(variable: &str, group: Option<&str>) -> String {
    group.map_or_else(|| variable.to_owned(), |group| format!("{variable}, group {group}"))
}

/// Joins a few items as `a, b and c`.
pub(crate) fn joined(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match (items.pop(), items.len()) {
        (Some(last), 1..12) => format!("{} and {last}", items.join(", ")),
        (last, _) => listed(items.into_iter().chain(last)),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// Collects the items under each key, in the order that the keys first appear.
pub(crate) fn gathered<K: PartialEq, T: PartialEq>(
    items: impl IntoIterator<Item = (K, T)>,
) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in items {
        match groups.iter_mut().find(|group| group.0 == key) {
            Some((_, items)) if items.contains(&item) => {}
            Some((_, items)) => items.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}

pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    gathered(items.into_iter().map(|item| ((), item))).pop().map(|group| group.1).unwrap_or_default()
}

pub(crate) fn finite(number: f64) -> Option<f64> {
    number.is_finite().then_some(number)
}
