//! How to read a file. Each option is declared here once: its documentation is its help in every front
//! end, and its schema's title names its value.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, ErrorKind, Setting, message, words};

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($body:tt)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::VariantNames)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($body)* }
    )*};
}

choices! {
    /// A level of measurement, from the weakest to the strongest.
    Level {
        /// Categories without an order.
        Nominal,
        /// Ordered categories.
        Ordinal,
        /// Numbers whose differences have meaning.
        Interval,
        /// Amounts from a true zero.
        Ratio,
    }
    /// How ratings are arranged in a table.
    Layout {
        /// A row per unit, a column per rater.
        Wide,
        /// A row per unit and rater.
        Long,
        /// A row per rater, a column per unit.
        RatersInRows,
        /// A row per unit, a column per category, and in each cell a number of ratings.
        Counts,
        /// Two raters' cross-table.
        Table,
        /// Label Studio's JSON export.
        LabelStudio,
    }
    /// What to do when a rater rated a unit twice.
    Duplicates {
        /// Refuse the data.
        Error,
        /// Keep the earliest row.
        First,
        /// Keep the latest row.
        Last,
        /// Take the mean of the numbers.
        Mean,
        /// Take the set of the labels, where each row holds one.
        Set,
    }
    /// What a quotation mark means in delimited text.
    Quotes {
        /// It may enclose a field, as in CSV.
        Standard,
        /// It is text like any other.
        None,
    }
    /// What to do with annotations that Label Studio marks as ground truth.
    GroundTruth {
        /// Leave them out.
        Ignore,
        /// Count each as its annotator's.
        Keep,
        /// Count them as the rater "ground truth".
        Rater,
    }
    /// What to do with a value outside the categories, or a word where a number is needed.
    Invalid {
        /// Refuse the data.
        Error,
        /// Count the value as missing.
        Missing,
    }
    /// What to do with labels and rater names that differ only in letter case.
    Case {
        /// Merge them.
        Fold,
        /// Keep them apart.
        Keep,
    }
    /// The decimal mark of numbers written as text. The other mark may group thousands.
    Decimal {
        /// As in 1,234.5.
        Point,
        /// As in 1.234,5.
        Comma,
    }
}

/// How the cells of a variable become values. Whatever is unset is inferred.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Coding {
    /// The level of measurement. Labels are nominal by default; numbers get every level, and no verdict.
    pub level: Option<Level>,
    /// The permitted values in their order. Labels at an ordered level need them.
    #[serde(deserialize_with = "words::many")]
    pub categories: Option<Vec<String>>,
    /// The missing markers besides an empty cell, in place of the defaults. An empty list means none.
    #[serde(deserialize_with = "words::many")]
    pub missing: Option<Vec<String>>,
    /// What an empty cell means, if not missing: a value such as 0, or `[]` for no labels.
    #[serde(deserialize_with = "words::blank")]
    #[cfg_attr(feature = "schema", schemars(title = "VALUE"))]
    pub blank: Option<String>,
    /// Replaces values before anything else. Replacing by an empty text makes a value missing.
    #[serde(deserialize_with = "words::map")]
    #[cfg_attr(feature = "schema", schemars(title = "FROM=TO"))]
    pub recode: BTreeMap<String, String>,
    /// What to do with a value outside the categories, or a word among numbers; by default, refuse it.
    pub invalid: Option<Invalid>,
    /// What to do with labels that differ only in letter case; by default, merge all but single letters.
    pub case: Option<Case>,
    /// The decimal mark, where the numbers leave it open.
    pub decimal: Option<Decimal>,
    /// Reads each cell as a set of labels with this text between them. With an empty text, a cell is one label.
    pub separator: Option<String>,
}

/// How to read ratings. Whatever is unset is proved from the table, or asked about.
///
/// A column is named regardless of case and spacing, or by its number from 1. A list of columns also
/// takes patterns such as `Q*` and ranges such as `Q1:Q20`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ReadOptions {
    /// How the table is arranged.
    pub layout: Option<Layout>,
    /// The columns that together identify a unit. With an empty list each row is a unit, and the rows of
    /// several files are paired by position.
    #[serde(deserialize_with = "words::many")]
    #[cfg_attr(feature = "schema", schemars(title = "COLS"))]
    pub unit_col: Option<Vec<String>>,
    /// The column that names the rater. With an empty name, the raters are anonymous.
    #[serde(deserialize_with = "words::one")]
    #[cfg_attr(feature = "schema", schemars(title = "COL"))]
    pub rater_col: Option<String>,
    /// The columns of ratings: variables of long data, categories of counts, or units beside raters in rows.
    #[serde(deserialize_with = "words::many")]
    #[cfg_attr(feature = "schema", schemars(title = "COLS"))]
    pub value_col: Option<Vec<String>>,
    /// The raters to use: their columns in wide data, or else their names.
    #[serde(deserialize_with = "words::many")]
    #[cfg_attr(feature = "schema", schemars(title = "NAMES"))]
    pub raters: Option<Vec<String>>,
    /// The columns to leave out.
    #[serde(deserialize_with = "words::many")]
    #[cfg_attr(feature = "schema", schemars(title = "COLS"))]
    pub ignore: Option<Vec<String>>,
    /// What a column's name encodes, from `{variable}`, `{rater}`, `{occasion}` and `{unit}`; for example
    /// `{variable}_{rater}`.
    #[cfg_attr(feature = "schema", schemars(title = "PATTERN"))]
    pub names: Option<String>,
    /// Reads each run of this many columns as the raters of one variable.
    pub raters_per_variable: Option<u32>,
    /// The column that tells a rater's repeats apart. Raters are compared within an occasion, and a unit's
    /// occasions form one cluster. If empty, repeats are numbered in the order of their rows.
    #[serde(deserialize_with = "words::one")]
    #[cfg_attr(feature = "schema", schemars(title = "COL"))]
    pub occasion_col: Option<String>,
    /// The column that says how many units a row of wide or counts data stands for.
    #[serde(deserialize_with = "words::one")]
    #[cfg_attr(feature = "schema", schemars(title = "COL"))]
    pub frequency_col: Option<String>,
    /// What to do when a rater rated a unit twice; by default, ask.
    pub duplicates: Option<Duplicates>,
    /// Keeps the rows that meet every condition, each `COL=VALUE` or `COL!=VALUE`.
    #[serde(rename = "where", deserialize_with = "words::conditions")]
    #[cfg_attr(feature = "schema", schemars(title = "COL=VALUE"))]
    pub conditions: Option<Vec<String>>,
    /// Gives one result for each value of this column.
    #[serde(deserialize_with = "words::one")]
    #[cfg_attr(feature = "schema", schemars(title = "COL"))]
    pub by: Option<String>,
    /// The column of units that were sampled together, such as one person's or one document's. By default
    /// it is the first of several unit columns that has ten values and repeats. Empty, it turns that off.
    #[serde(deserialize_with = "words::one")]
    #[cfg_attr(feature = "schema", schemars(title = "COL"))]
    pub cluster: Option<String>,
    /// The number of header rows. With 0, columns are named 1, 2, 3; with 2, variables stand above raters.
    pub header_rows: Option<u8>,
    /// The line on which the header starts.
    pub header_line: Option<u32>,
    /// The lines that hold the data, as `FIRST:LAST`. Either may be left out.
    #[cfg_attr(feature = "schema", schemars(title = "FIRST:LAST"))]
    pub rows: Option<String>,
    /// The sheet of a workbook, by name or by number from 1; or `all`, to read each as if it were a file.
    #[serde(deserialize_with = "words::one")]
    #[cfg_attr(feature = "schema", schemars(title = "NAME"))]
    pub sheet: Option<String>,
    /// The delimiter of a text file: one character, or `tab` or `space`.
    #[cfg_attr(feature = "schema", schemars(title = "CHAR"))]
    pub delimiter: Option<String>,
    /// Whether quotation marks enclose the fields of a text file; by default they may.
    pub quotes: Option<Quotes>,
    /// The encoding of a text file without a byte-order mark, such as `windows-1252`; by default UTF-8.
    #[cfg_attr(feature = "schema", schemars(title = "NAME"))]
    pub encoding: Option<String>,
    /// Counts Label Studio's predictions as raters, named by their models.
    pub predictions: Option<bool>,
    /// What to do with Label Studio's ground truth; by default, ask.
    pub ground_truth: Option<GroundTruth>,
    /// How to read the values of every variable.
    #[serde(skip)]
    pub coding: Coding,
    /// Settings for single variables, which take precedence over `coding`.
    #[serde(skip)]
    pub variables: Vec<(String, Coding)>,
    /// The level that the analysis needs. Variables without settings of their own must admit it.
    #[doc(hidden)]
    #[serde(skip)]
    pub needed_level: Option<Level>,
    /// Names that the analysis takes for raters, so that no doubt falls on their columns.
    #[doc(hidden)]
    #[serde(skip)]
    pub needed_raters: Vec<String>,
    /// Records what became of each input cell; see [`Ratings::rows`](crate::Ratings::rows).
    #[serde(skip)]
    pub keep_rows: bool,
}

/// Returns every field of some options by name, unset ones included.
fn fields(options: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(options) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

/// Returns the fields that are set.
pub(crate) fn given(options: &impl Serialize) -> Map<String, Value> {
    let mut fields = fields(options);
    fields.retain(|_, value| !value.is_null() && value.as_object().is_none_or(|map| !map.is_empty()));
    fields
}

fn overlay<T: Serialize + DeserializeOwned>(upper: &T, lower: &T) -> T {
    let mut fields = given(lower);
    fields.extend(given(upper));
    serde_json::from_value(fields.into()).expect("options read back what they write")
}

impl Coding {
    /// Fills whatever is unset from `fallback`.
    pub fn or(self, fallback: &Self) -> Self {
        if self == Self::default() {
            return fallback.clone();
        }
        let merged = overlay(&self, fallback);
        Self { recode: fallback.recode.clone().into_iter().chain(self.recode).collect(), ..merged }
    }
}

impl ReadOptions {
    /// Tells whether the units are to be taken as independent, whatever their keys suggest.
    pub(crate) fn refuses_clusters(&self) -> bool {
        self.cluster.as_deref() == Some("")
    }

    /// Tells whether a rater's repeats have no column, and are numbered in the order of their rows.
    pub(crate) fn numbers_repeats(&self) -> bool {
        self.occasion_col.as_deref() == Some("")
    }

    /// Returns the default options, with a level of measurement for every variable.
    pub fn at_level(level: Level) -> Self {
        Self { coding: Coding { level: Some(level), ..Coding::default() }, ..Self::default() }
    }

    /// Fills whatever is unset from `fallback`, such as a codebook. What `self` sets for every
    /// variable also wins over the fallback's settings for single variables.
    pub fn or(self, fallback: Self) -> Self {
        let merged = overlay(&self, &fallback);
        let overridden =
            fallback.variables.into_iter().map(|(name, own)| (name, self.coding.clone().or(&own)));
        Self {
            conditions: [fallback.conditions, self.conditions]
                .into_iter()
                .flatten()
                .reduce(|a, b| [a, b].concat()),
            variables: self.variables.into_iter().chain(overridden).collect(),
            coding: self.coding.or(&fallback.coding),
            needed_level: self.needed_level.or(fallback.needed_level),
            needed_raters: [self.needed_raters, fallback.needed_raters].concat(),
            keep_rows: self.keep_rows || fallback.keep_rows,
            ..merged
        }
    }

    /// Tells whether the columns are sorted into variables by a pattern, or in runs.
    pub(crate) fn splits_columns(&self) -> bool {
        self.names.is_some() || self.raters_per_variable.is_some()
    }

    /// Unsets the options about the table that `other` sets too.
    pub(crate) fn without(self, other: &Self) -> Self {
        let mut own = given(&self);
        let theirs = given(other);
        own.retain(|name, _| name == "ignore" || !theirs.contains_key(name));
        typed(own).unwrap_or(self)
    }

    /// Lists the options that are set, those for every variable's coding included.
    pub fn settings(&self) -> Vec<Setting> {
        let all = given(self).into_iter().chain(given(&self.coding));
        all.map(|(name, value)| Setting { name, value: Some(value) }).collect()
    }

    /// Reads options by their names, as [`ReadOptions::settings`] lists them.
    ///
    /// # Errors
    /// If a name is unknown, or a value does not suit its option.
    pub fn from_settings(settings: Map<String, Value>) -> crate::Result<Self> {
        let of_coding = fields(&Coding::default());
        let (coding, others): (Map<_, _>, Map<_, _>) =
            settings.into_iter().partition(|(name, _)| of_coding.contains_key(name));
        Ok(Self { coding: typed(coding)?, ..typed(others)? })
    }
}

/// Reads some options by their names, and says which of them is wrong if one is.
///
/// # Errors
/// If a name is unknown, or a value does not suit its option.
pub fn typed<T: DeserializeOwned>(settings: Map<String, Value>) -> crate::Result<T> {
    serde_path_to_error::deserialize(Value::Object(settings)).map_err(|error| {
        let path = error.path().to_string();
        let name = path.split(['.', '[']).next().unwrap_or_default().replace('_', "-");
        let cause = error.inner().to_string().replace("unknown variant", "there is no");
        let problem = match cause.starts_with("unknown field") {
            true => message!([&name], " is unknown"),
            false => message!([&name], (format!(": {cause}"))),
        };
        Error::new(ErrorKind::Options, problem)
    })
}
