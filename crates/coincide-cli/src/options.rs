//! The library's options as arguments, and what was typed for them as its values.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches};
use coincide::{CoefficientName, Command, Declaration, Shape, Variant};
use serde_json::{Map, Value};

pub fn arg(option: &Declaration) -> Arg {
    let mut heading = option.topic.to_string();
    heading[..1].make_ascii_uppercase();
    let help = option.help.trim_end_matches('.').to_owned();
    let arg = Arg::new(&option.name).long(&option.name).help(&help).help_heading(heading);
    let (arg, value_name) = match option.shape.clone() {
        Shape::Flag => return arg.action(ArgAction::SetTrue),
        Shape::Choice(words) => (arg.value_parser(choice(words)), "WORD"),
        Shape::List(item) => match *item {
            Shape::Choice(words) => {
                (arg.action(ArgAction::Append).value_delimiter(',').value_parser(choice(words)), "LIST")
            }
            item => (
                arg.action(ArgAction::Append)
                    .allow_hyphen_values(true)
                    .value_parser(move |text: &str| list(text, &item)),
                "LIST",
            ),
        },
        Shape::Pairs => (
            arg.action(ArgAction::Append)
                .allow_hyphen_values(true)
                .value_parser(|text: &str| value(text, &Shape::Text)),
            "A=B",
        ),
        shape => {
            let value_name = match shape {
                Shape::Integer => "N",
                Shape::Number => "X",
                Shape::Path => "FILE",
                _ => "TEXT",
            };
            (
                arg.allow_negative_numbers(true)
                    .allow_hyphen_values(option.name == "separator")
                    .value_parser(move |text: &str| value(text, &shape)),
                value_name,
            )
        }
    };
    let arg = arg.value_name(option.value_name.as_deref().unwrap_or(value_name).to_owned());
    if option.name == "coefficient" { arg.short('c').long_help(with_coefficients(&help)) } else { arg }
}

fn with_coefficients(help: &str) -> String {
    let line = |(name, variants): (CoefficientName, &[Variant])| {
        let variants: Vec<&str> = variants.iter().map(Into::into).collect();
        format!("\n  {name:20}{}", variants.join(", ")).trim_end().to_owned()
    };
    format!(
        "{help}. Without a variant, the level chooses it.\n{}",
        coincide::coefficients().map(line).collect::<String>()
    )
}

fn choice(words: Vec<String>) -> impl TypedValueParser<Value = Value> {
    PossibleValuesParser::new(words).map(Value::from)
}

fn value(text: &str, shape: &Shape) -> Result<Value, String> {
    match shape {
        Shape::Integer => {
            text.trim().parse::<u64>().map(Value::from).map_err(|_| "it is not a whole number".into())
        }
        Shape::Number => {
            let number = text.trim().parse().ok().and_then(serde_json::Number::from_f64);
            number.map(Value::from).ok_or_else(|| "it is not a finite number".into())
        }
        _ => Ok(text.into()),
    }
}

/// Reads items with commas between them, and CSV quoting for one that holds a comma.
fn list(text: &str, item: &Shape) -> Result<Value, String> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    let records = reader
        .deserialize::<Vec<String>>()
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| error.to_string())?;
    records.concat().iter().map(|text| value(text, item)).collect()
}

/// Returns the options that were typed. A repeated list adds to the one before, unless it is empty.
pub fn typed(command: Command, matches: &ArgMatches) -> Map<String, Value> {
    let mut options = Map::new();
    for Declaration { name, shape, .. } in command.options() {
        let value = match shape {
            Shape::Flag => matches.get_flag(name).then_some(true.into()),
            Shape::List(_) | Shape::Pairs => matches.get_many::<Value>(name).map(joined),
            _ => matches.get_one::<Value>(name).cloned(),
        };
        options.extend(value.map(|value| (name.clone(), value)));
    }
    options
}

fn joined<'a>(occurrences: impl Iterator<Item = &'a Value>) -> Value {
    let mut all: Vec<Value> = Vec::new();
    for occurrence in occurrences {
        match occurrence {
            Value::Array(items) if items.is_empty() => all.clear(),
            Value::Array(items) => {
                // An answer to a question restates a list in full, in the order that it means.
                all.retain(|earlier| earlier.is_number() || !items.contains(earlier));
                all.extend(items.iter().cloned());
            }
            item => all.push(item.clone()),
        }
    }
    all.into()
}
