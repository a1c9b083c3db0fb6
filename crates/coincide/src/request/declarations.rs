//! The options of each command, derived from the types that hold them.
//!
//! A field's documentation is its help, its type gives its [`Shape`], and its schema's title names its
//! value. The command line and Python's signatures are built from this list.

use std::path::PathBuf;
use std::sync::OnceLock;

use coincide_analysis::keywords;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    AlphaTable, Between, Candidates, Coding, Design, DiagnoseTable, Goal, Means, Options, ReadOptions,
};

keywords! {
    /// A command that takes options.
    #[derive(strum::EnumMessage)]
    #[non_exhaustive]
    Command {
        /// How reliable are these ratings, by every coefficient that fits, and why do they differ?
        Report,
        /// Just the table of coefficients
        Estimate,
        /// Krippendorff's alpha in full, with its audit tables and matrices
        Alpha,
        /// Which rater, category or unit causes the disagreement?
        Diagnose,
        /// How large is the error of a score, between raters and between one rater's repeats?
        Measure,
        /// Do two coefficients, groups or variables really differ?
        Compare,
        /// Can this candidate (a model, a trainee) stand in for one of the raters?
        Judge,
        /// Write simulated ratings, or show how the coefficients behave under a design
        Simulate,
        /// How many units do I need, by a stated design or a pilot file?
        Plan,
        /// Show how a file is read: each column's role, and the options that state it
        Inspect,
        /// Draft a codebook file from the data
        Codebook,
    }
}

/// Where ratings and their options come from, besides files.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Sources {
    /// A built-in data set in place of a file.
    #[schemars(title = "NAME")]
    pub example: Option<String>,
    /// A TOML file with reading options, and each variable's own.
    #[schemars(extend("format" = "path"))]
    pub codebook: Option<PathBuf>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Distances {
    /// The distances of the custom variants: a square table with labels on its rows and columns.
    #[schemars(extend("format" = "path"))]
    pub distances: Option<PathBuf>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Requirement {
    /// Fails if a variable's lower limit is below this.
    #[schemars(title = "LIMIT")]
    pub require: Option<f64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Chosen<T> {
    /// The table to show, and to write as CSV. With `all`, each is built in full.
    pub table: Option<T>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Comparing {
    /// What to compare; by default the coefficients if several are named, else groups, else variables.
    pub between: Option<Between>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Studying {
    /// Varies units, raters, ratings-per-unit, categories, prevalence, accuracy, reliability, bias, gaps,
    /// cluster-size, ceiling, hard-units or rater-spread.
    #[schemars(title = "NAME=LIST")]
    pub sweep: Option<String>,
    /// The studies to simulate at each value; by default 1,000.
    pub repeats: Option<u32>,
}

/// Stands for every table in the option `table`.
pub(super) const ALL_TABLES: &str = "all";

keywords! {
    /// A heading in a command's help.
    #[allow(missing_docs, reason = "each is its heading")]
    #[non_exhaustive]
    Topic { Reading, Estimating, Output, Measuring, Comparing, Judging, Design, Studying, Goal }
}

/// What an option's value looks like.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shape {
    /// True or false.
    Flag,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A name or any other text.
    Text,
    /// A file's path.
    Path,
    /// One of these words.
    Choice(Vec<String>),
    /// Several values.
    List(Box<Shape>),
    /// Texts such as `a=b`, or a map.
    Pairs,
}

/// One option of a command.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Declaration {
    /// Its name, with hyphens between words.
    pub name: String,
    /// What it means.
    pub help: String,
    /// The heading that it stands under.
    pub topic: Topic,
    /// What its value looks like.
    pub shape: Shape,
    /// A word for its value in a synopsis.
    pub value_name: Option<String>,
}

/// The options that are the fields of one type.
pub(super) trait Group: JsonSchema + serde::de::DeserializeOwned {
    /// What the type's own field names have between words.
    const JOINT: &str = "_";

    fn declarations() -> &'static [Declaration];
}

macro_rules! groups {
    ($($type:ty: $topic:ident $(, joint $joint:literal)?;)*) => {$(
        impl Group for $type {
            $(const JOINT: &str = $joint;)?

            fn declarations() -> &'static [Declaration] {
                static DECLARATIONS: OnceLock<Vec<Declaration>> = OnceLock::new();
                DECLARATIONS.get_or_init(|| declare::<Self>(Topic::$topic))
            }
        }
    )*};
}

groups! {
    Sources: Reading;
    Coding: Reading, joint "-";
    ReadOptions: Reading, joint "-";
    Options: Estimating;
    Distances: Estimating;
    Requirement: Output;
    Chosen<AlphaTable>: Output;
    Chosen<DiagnoseTable>: Output;
    Means: Measuring;
    Comparing: Comparing;
    Candidates: Judging;
    Design: Design;
    Studying: Studying;
    Goal: Goal;
}

impl Command {
    /// Lists the commands.
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as strum::VariantNames>::VARIANTS.iter().filter_map(|name| name.parse().ok())
    }

    /// Says what it answers.
    pub fn about(self) -> &'static str {
        strum::EnumMessage::get_documentation(&self).unwrap_or_default()
    }

    /// Tells whether it reads ratings.
    pub fn takes_input(self) -> bool {
        self != Self::Simulate
    }

    /// Lists its options.
    pub fn options(self) -> Vec<&'static Declaration> {
        let reading = || [Coding::declarations(), ReadOptions::declarations(), Sources::declarations()];
        let estimating = || [Options::declarations(), Distances::declarations()];
        let own = match self {
            Self::Inspect | Self::Codebook => return reading().into_iter().flatten().collect(),
            Self::Simulate => {
                let level = Coding::declarations().iter().filter(|option| option.name == "level");
                let own = [Design::declarations(), Studying::declarations()];
                return own.into_iter().chain(estimating()).flatten().chain(level).collect();
            }
            Self::Report => vec![Requirement::declarations()],
            Self::Estimate => Vec::new(),
            Self::Alpha => vec![Chosen::<AlphaTable>::declarations()],
            Self::Diagnose => vec![Chosen::<DiagnoseTable>::declarations()],
            Self::Measure => vec![Means::declarations()],
            Self::Compare => vec![Comparing::declarations()],
            Self::Judge => vec![Candidates::declarations()],
            Self::Plan => vec![Goal::declarations(), Design::declarations()],
        };
        // A plan finds the units, and takes its raters and categories from the reading options of those names.
        let is_own =
            |option: &&Declaration| !["units", "raters", "categories"].contains(&option.name.as_str());
        own.into_iter()
            .flatten()
            .filter(is_own)
            .chain(reading().into_iter().chain(estimating()).flatten())
            .collect()
    }
}

fn declare<T: JsonSchema>(topic: Topic) -> Vec<Declaration> {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<T>();
    let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let declaration = |(name, field): (&String, &Value)| {
        let value_name = field["title"].as_str().map(str::to_owned);
        let shape = match shape(field) {
            Shape::List(_) if value_name.as_ref().is_some_and(|name| name.contains('=')) => Shape::Pairs,
            Shape::Choice(tables) if name == "table" => {
                Shape::Choice([tables, vec![ALL_TABLES.into()]].concat())
            }
            shape => shape,
        };
        let help = field["description"].as_str().unwrap_or_default().replace('\n', " ").replace('`', "");
        Declaration { name: name.replace('_', "-"), help, topic, shape, value_name }
    };
    fields.map(declaration).collect()
}

fn shape(schema: &Value) -> Shape {
    // An optional value is one of itself and null.
    let schema = schema["anyOf"].get(0).unwrap_or(schema);
    let words = |schema: &Value| {
        let listed = schema["enum"].as_array().into_iter().flatten();
        listed.chain([&schema["const"]]).filter_map(Value::as_str).map(str::to_owned).collect::<Vec<_>>()
    };
    let choices: Vec<String> =
        schema["oneOf"].as_array().into_iter().flatten().chain([schema]).flat_map(words).collect();
    match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
        _ if !choices.is_empty() => Shape::Choice(choices),
        _ if schema["format"] == "path" => Shape::Path,
        Some("boolean") => Shape::Flag,
        Some("integer") => Shape::Integer,
        Some("number") => Shape::Number,
        Some("array") => {
            Shape::List(Box::new(shape(schema["prefixItems"].get(0).unwrap_or(&schema["items"]))))
        }
        Some("object") => Shape::Pairs,
        _ => Shape::Text,
    }
}
