//! What is asked when the input can be read in more than one way.

use std::fmt;

use crate::text::{count, listed, quoted};
use crate::{Coding, Dataset, ErrorKind, Formula, ReadOptions, Spelling};

/// A doubt about the input, and the readings that settle it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// What speaks against reading on.
    pub doubt: Doubt,
    /// At most six readings, the likeliest first. Each was tried: it runs, or leads to another question.
    pub answers: Vec<Answer>,
}

/// One way to read the input.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The options to lay over those already given, with [`ReadOptions::or`].
    pub options: ReadOptions,
    /// What they say, in a few words.
    pub meaning: &'static str,
    /// What they give; absent if they lead to another question.
    pub size: Option<Size>,
    /// The sign that speaks for it, where that is not the question's.
    pub(crate) sign: Option<Doubt>,
}

/// How much a reading yields.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// The variables, each counted once for every group.
    pub variables: usize,
    /// The raters of the first; 0 if they are anonymous.
    pub raters: usize,
    /// Its units.
    pub units: u64,
}

impl Size {
    pub(crate) fn of(dataset: &Dataset) -> Option<Self> {
        let ratings = &dataset.variables.first()?.ratings;
        Some(Self {
            variables: dataset.variables.len(),
            raters: ratings.rater_count(),
            units: (0..ratings.unit_count()).map(|unit| ratings.frequency(unit)).sum(),
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.variables > 1 {
            write!(f, "{}, ", count(self.variables as u64, "result"))?;
        }
        if self.raters > 0 {
            write!(f, "{}, ", count(self.raters as u64, "rater"))?;
        }
        f.write_str(&count(self.units, "unit"))
    }
}

impl Answer {
    pub(crate) fn new(meaning: &'static str, options: ReadOptions) -> Self {
        Self { options, meaning, size: None, sign: None }
    }

    pub(crate) fn coding(meaning: &'static str, coding: Coding) -> Self {
        Self::new(meaning, ReadOptions { coding, ..ReadOptions::default() })
    }

    pub(crate) fn rows(meaning: &'static str, first: Option<u32>, last: Option<u32>) -> Self {
        let [first, last] = [first, last].map(|line| line.map(|line| line.to_string()).unwrap_or_default());
        Self::new(meaning, ReadOptions { rows: Some(format!("{first}:{last}")), ..ReadOptions::default() })
    }

    /// Says what the reading means and gives.
    pub fn description(&self) -> String {
        match self.size {
            Some(size) => format!("{}: {size}", self.meaning),
            None => format!("{}; one more question follows", self.meaning),
        }
    }

    /// Writes the options, and then their description as a comment.
    pub fn spelled(&self, spelling: &dyn Spelling) -> String {
        format!("{}    # {}", spelling.settings(&self.options.settings()), self.description())
    }
}

/// What speaks against a reading. Columns are given by name, and cells by their text.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's sentence says what it is")]
pub enum Doubt {
    Encoding { tried: &'static str },
    UnclosedQuote,
    Sheets,
    GroundTruth { annotations: u64 },
    Headerless { cells: Vec<String> },
    SecondHeader { cells: Vec<String> },
    SecondTable,
    OddRow { cells: Vec<String> },
    Ragged { fields: usize, expected: usize },
    Hidden { column: String },
    Formulas { column: String },
    Apart { column: String },
    Follows { column: String, formula: Formula, others: Vec<String> },
    OtherScale { column: String },
    Named { column: String },
    Outsider { column: String, family: Vec<String> },
    Disagrees { column: String },
    IdOrRater { column: String },
    Frequencies { column: String },
    CrossedNames { columns: Vec<String> },
    Blocks { raters: usize },
    Key { columns: Vec<String> },
    Units { column: String },
    NoIds,
    NoRaterColumn { unit: String },
    Splits { column: String },
    FilesOrColumns,
    FileColumns { columns: Vec<String> },
    Layouts,
    RatersInRows,
    NoUnit { column: String },
    NoCategory { column: String },
    Counts,
    CrossTable,
    Lists { column: String },
    Repeat { rater: Option<String>, unit: String, first: String },
    MissingCodes { codes: Vec<String> },
    MarkerOrLabel { marker: String },
    Invalid { problem: String },
    Blanks,
    TwinCodes { first: String, second: String },
    Decimal { number: String },
    Case { names: Vec<String> },
    Separator { first: String, second: String },
}

impl Doubt {
    pub(crate) fn kind(&self) -> ErrorKind {
        match self {
            Self::Encoding { .. } => ErrorKind::Encoding,
            Self::UnclosedQuote => ErrorKind::UnclosedQuote,
            Self::Ragged { .. } => ErrorKind::Ragged,
            Self::Repeat { .. } => ErrorKind::Duplicate,
            Self::Invalid { .. } => ErrorKind::InvalidValue,
            _ => ErrorKind::Ambiguous,
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = |texts: &[String]| listed(texts.iter().map(quoted));
        let no_rater =
            |column: &str, sign: &str| format!("{} {sign}, so it may not be a rater", quoted(column));
        f.write_str(&match self {
            Self::Encoding { tried } => format!("this is not {tried} text"),
            Self::UnclosedQuote => "a quote opens in this row and is not closed in it".into(),
            Self::Sheets => "more than one sheet holds a table".into(),
            Self::GroundTruth { annotations } => {
                format!(
                    "ground truth, which may have been corrected, marks {}",
                    count(*annotations, "annotation")
                )
            }
            Self::Headerless { cells } => {
                format!("the first row looks like data, not like a header: {}", all(cells))
            }
            Self::SecondHeader { cells } => format!("more than one row looks like a header: {}", all(cells)),
            Self::SecondTable => "a second table starts here, under a title of its own".into(),
            Self::OddRow { cells } => {
                format!("this row is unlike the others, so it may not be data: {}", all(cells))
            }
            Self::Ragged { fields, expected } => {
                format!("this row has {}, but the header has {expected}", count(*fields as u64, "field"))
            }
            Self::Hidden { column } => no_rater(column, "is hidden"),
            Self::Formulas { column } => no_rater(column, "holds formulas"),
            Self::Apart { column } => no_rater(column, "stands apart, after an empty column"),
            Self::Follows { column, formula, others } => {
                no_rater(column, &format!("{formula} {}", all(others)))
            }
            Self::OtherScale { column } => no_rater(column, "is not on the scale of the other columns"),
            Self::Named { column } => no_rater(column, "is named as something else"),
            Self::Outsider { column, family } => {
                no_rater(column, &format!("is not named like {}", all(family)))
            }
            Self::Disagrees { column } => no_rater(column, "hardly agrees with the other columns"),
            Self::IdOrRater { column } => format!("{} may number the units, or be a rater", quoted(column)),
            Self::Frequencies { column } => format!("{} may count the units of each row", quoted(column)),
            Self::CrossedNames { columns } => {
                format!(
                    "the names differ in two places, so not every column may be another rater: {}",
                    all(columns)
                )
            }
            Self::Blocks { raters } => {
                format!("each run of {raters} columns agrees far more than the runs do")
            }
            Self::Key { columns } => format!(
                "these repeat, and together tell the rows apart, so a row may not be a unit: {}",
                all(columns)
            ),
            Self::Units { column } => format!("it is not clear that {} identifies the units", quoted(column)),
            Self::NoIds => "the files have no ids to pair their rows by".into(),
            Self::NoRaterColumn { unit } => {
                format!("{} repeats, but no column is clearly the rater's", quoted(unit))
            }
            Self::Splits { column } => {
                format!("{} divides each unit's rows evenly, so it may be part of the design", quoted(column))
            }
            Self::FilesOrColumns => {
                "the files share their ids, and all their columns are on one scale".into()
            }
            Self::FileColumns { columns } => {
                format!("the files name their ratings differently: {}", all(columns))
            }
            Self::Layouts => "the table can be read in more than one way".into(),
            Self::NoUnit { column } => {
                format!("{} is unlike the other columns, so it may not be a unit", quoted(column))
            }
            Self::NoCategory { column } => {
                format!("{} does not add up with the counts, so it may not be a category", quoted(column))
            }
            Self::RatersInRows => "the rows may be raters, and the columns units".into(),
            Self::Counts => "the numbers in a row add up as counts of ratings do".into(),
            Self::CrossTable => "the rows and columns may be two raters' categories".into(),
            Self::Lists { column } => format!("each cell of {} may list several ratings", quoted(column)),
            Self::Repeat { rater: Some(rater), unit, first } => {
                format!("rater {} rated unit {} twice (first on {first})", quoted(rater), quoted(unit))
            }
            Self::Repeat { rater: None, unit, first } => {
                format!("unit {} has a second row of counts (first on {first})", quoted(unit))
            }
            Self::MissingCodes { codes } => {
                format!("unlike the other values, and perhaps a code for a missing one: {}", all(codes))
            }
            Self::MarkerOrLabel { marker } => {
                format!("{} may be a label, since other cells are left empty", quoted(marker))
            }
            Self::Invalid { problem } => problem.clone(),
            Self::Blanks => "an empty cell may be the answer \"no\" or \"none\" here".into(),
            Self::TwinCodes { first, second } => {
                format!("{} and {} are one number, but may be two codes", quoted(first), quoted(second))
            }
            Self::Decimal { number } => format!("{} can be read in more than one way", quoted(number)),
            Self::Case { names } => format!("these differ only in case: {}", all(names)),
            Self::Separator { first, second } => {
                format!("{} and {} may list the same labels", quoted(first), quoted(second))
            }
        })
    }
}
