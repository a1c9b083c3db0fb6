//! Methods, reasons and places.

use coincide_inference::{Method, Undefined};

pub(crate) fn method(method: Method) -> String {
    match method {
        Method::SmoothedJackknife => "smoothed jackknife".into(),
        Method::F => "F distribution".into(),
        Method::ChiSquared => "chi-squared".into(),
        Method::WidenedChiSquared => "widened chi-squared".into(),
        Method::Feldt => "Feldt".into(),
        Method::FisherZ => "Fisher's z".into(),
        Method::WidenedZ => "widened Fisher's z".into(),
        Method::Wilson => "Wilson".into(),
        Method::ModifiedWilson => "modified Wilson".into(),
        Method::Student => "Student's t".into(),
        Method::Mover => "MOVER".into(),
        Method::Wald => "Wald".into(),
        Method::Jackknife => "jackknife".into(),
        Method::FirstOrderJackknife => "first-order jackknife".into(),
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
        Undefined::Clustered => " (giving the option \"cluster\" no value sets them aside)",
        _ => "",
    };
    format!("{undefined}{remedy}")
}

/// Names a variable in a group.
pub(crate) fn place(variable: &str, group: Option<&str>) -> String {
    group.map_or_else(|| variable.to_owned(), |group| format!("{variable}, group {group}"))
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}
