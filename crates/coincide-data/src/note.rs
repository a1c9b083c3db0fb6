//! What was skipped, left out, merged or read as missing.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Duplicates;
use crate::text::{count, grouped, listed, quoted};

/// How a column follows from others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's words say what it is")]
pub enum Formula {
    #[strum(to_string = "is the mean of")]
    Mean,
    #[strum(to_string = "is the median of")]
    Median,
    #[strum(to_string = "is the sum of")]
    Sum,
    #[strum(to_string = "is the difference of")]
    Difference,
    #[strum(to_string = "is the range of")]
    Range,
    #[strum(to_string = "flags the agreement of")]
    Unanimity,
    #[strum(to_string = "always sides with one of")]
    Sides,
}

/// Why a column holds no ratings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's words say what it is")]
pub enum Reason {
    #[strum(to_string = "ignored on request")]
    Ignored,
    #[strum(to_string = "not among those chosen")]
    NotChosen,
    #[strum(to_string = "used to choose the rows")]
    Filter,
    #[strum(to_string = "empty")]
    Empty,
    #[strum(to_string = "free text")]
    Text,
    #[strum(to_string = "dates or times")]
    Times,
    #[strum(to_string = "spans or other nested lists")]
    Structure,
    #[strum(to_string = "another id")]
    OtherId,
    #[strum(to_string = "not on the ratings' scale")]
    OtherScale,
    #[strum(to_string = "follows from the ratings")]
    Derived,
    #[strum(to_string = "neither named nor varying like the ratings")]
    Covariate,
    #[strum(to_string = "the same for all of a unit's raters")]
    DescribesUnit,
    #[strum(to_string = "the same on all of a rater's rows")]
    DescribesRater,
    #[strum(to_string = "does not fit the pattern of names")]
    Unmatched,
}

/// A text, and the number of cells that hold it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Counted {
    /// The text.
    pub text: String,
    /// The cells.
    pub cells: u64,
}

impl fmt::Display for Counted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", quoted(&self.text), count(self.cells, "cell"))
    }
}

/// A row that is not data.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SkippedRow {
    /// Its line.
    pub line: u32,
    /// Its first text.
    pub start: String,
}

impl fmt::Display for SkippedRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (line {})", quoted(&self.start), self.line)
    }
}

/// One thing that the reader did. A saved result holds its sentence, which opens as [`Note::Text`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's sentence says what it is")]
pub enum Note {
    Text(String),
    /// A note about one of several files or variables.
    About {
        subject: String,
        note: Box<Note>,
    },
    Sheet {
        name: String,
    },
    Titles {
        rows: Vec<SkippedRow>,
    },
    Summaries {
        rows: Vec<SkippedRow>,
    },
    BlankRows {
        lines: Vec<u32>,
    },
    RepeatedHeader {
        lines: Vec<u32>,
    },
    OutsideRows {
        rows: u64,
    },
    EmptyColumns {
        columns: u64,
    },
    MergedCells {
        cells: u64,
    },
    Filtered {
        condition: String,
        kept: u64,
        of: u64,
    },
    Cancelled {
        annotations: u64,
    },
    GroundTruth {
        annotations: u64,
    },
    Regions {
        questions: Vec<String>,
    },
    LeftOut {
        columns: Vec<String>,
        reason: Reason,
    },
    Pattern {
        pattern: String,
    },
    Occasions {
        column: Option<String>,
        are_clustered: bool,
    },
    NumberedRepeats,
    RankedOccasions {
        column: String,
        by_rater: bool,
        by_time: bool,
    },
    SoleRater,
    TooFewForClusters {
        column: String,
        values: u64,
    },
    ClusteredByKey {
        column: String,
    },
    Anonymous,
    Entries,
    ByPosition,
    RaterByFile {
        file: String,
    },
    NotInEveryFile {
        units: Vec<String>,
    },
    Duplicates {
        ratings: u64,
        rule: Duplicates,
    },
    Merged {
        spellings: Vec<Vec<String>>,
    },
    Respelled {
        values: Vec<Counted>,
    },
    Missing {
        values: Vec<Counted>,
    },
    Invalid {
        values: Vec<Counted>,
    },
    Quantities {
        unit: &'static str,
    },
    /// Only while a codebook is drafted; otherwise it is a question.
    Suspect {
        codes: Vec<String>,
    },
}

impl Note {
    pub(crate) fn about(self, subject: &str) -> Self {
        Self::About { subject: subject.to_owned(), note: Box::new(self) }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = |texts: &[String]| listed(texts.iter().map(quoted));
        let plural = |length: usize| if length == 1 { "" } else { "s" };
        let on_lines = |lines: &[u32]| format!("line{} {}", plural(lines.len()), listed(lines));
        f.write_str(&match self {
            Self::Text(text) => text.clone(),
            Self::About { subject, note } => format!("{subject}: {note}"),
            Self::Sheet { name } => format!("Read the sheet {}.", quoted(name)),
            Self::Titles { rows } => format!("Skipped above the header: {}.", listed(rows)),
            Self::Summaries { rows } => format!("Skipped as totals, means or notes: {}.", listed(rows)),
            Self::BlankRows { lines } => {
                format!("Skipped {}: {}.", count(lines.len() as u64, "blank row"), on_lines(lines))
            }
            Self::RepeatedHeader { lines } => {
                format!("Skipped the header where it is repeated: {}.", on_lines(lines))
            }
            Self::OutsideRows { rows } => format!("Skipped {} outside the lines given.", count(*rows, "row")),
            Self::EmptyColumns { columns } => format!("Skipped {}.", count(*columns, "empty column")),
            Self::MergedCells { cells } => {
                format!("Gave the value of {} to every column under it.", count(*cells, "merged cell"))
            }
            Self::Filtered { condition, kept, of } => {
                format!("Kept the {} of {} rows where {condition}.", grouped(*kept), grouped(*of))
            }
            Self::Cancelled { annotations } => {
                format!("Left out {}.", count(*annotations, "cancelled annotation"))
            }
            Self::GroundTruth { annotations } => {
                format!("Left out {} marked as ground truth.", count(*annotations, "annotation"))
            }
            Self::Regions { questions } => {
                format!("Left out answers that mark regions or are free text: {}.", all(questions))
            }
            Self::LeftOut { columns, reason } => {
                format!("Left out the column{} {}: {reason}.", plural(columns.len()), all(columns))
            }
            Self::Pattern { pattern } => format!("Read the columns' names as {}.", quoted(pattern)),
            Self::Occasions { column, are_clustered } => {
                let occasion = column.as_ref().map_or("occasion".into(), quoted);
                let taken = if *are_clustered { "one cluster" } else { "independent" };
                format!(
                    "Coefficients compare the raters within each {occasion}, and take a unit's occasions as {taken}."
                )
            }
            Self::RankedOccasions { column, by_rater, by_time } => {
                let column = quoted(column);
                let order = if *by_time { "of its values" } else { "of the rows" };
                if *by_rater {
                    format!(
                        "No two raters of a unit share a value of {column}, so each rater's occasions with it were \
                        numbered in the order {order}."
                    )
                } else {
                    format!("No unit has every value of {column}, so each one's occasions were numbered in the order {order}.")
                }
            }
            Self::NumberedRepeats => "Numbered each rater's repeats in the order of their rows.".into(),
            Self::SoleRater => "No column names a rater, so all ratings were taken as one rater's repeats.".into(),
            Self::ClusteredByKey { column } => {
                format!(
 "Took the units of each {} as one cluster. Giving the option \"cluster\" no value turns that off.", quoted(column))
            }
            Self::TooFewForClusters { column, values } => format!(
                "{} has only {values} values, so they are not taken as clusters. If they are a sample, as documents or persons are, give it as \"cluster\".", quoted(column)),
            Self::Anonymous => "The raters are anonymous.".into(),
            Self::Entries => "Each entry of a list is one rating.".into(),
            Self::ByPosition => "Paired the raters' rows by their position.".into(),
            Self::RaterByFile { file } => format!("{file} names no rater, so its name is the rater's."),
            Self::NotInEveryFile { units } => {
                format!("Not in every file: {}, namely {}.", count(units.len() as u64, "unit"), all(units))
            }
            Self::Duplicates { ratings, rule } => {
                format!("Merged {}, taking the {rule} of each rater's repeats.", count(*ratings, "duplicate"))
            }
            Self::Merged { spellings } => {
                let alike = |group: &Vec<String>| group.iter().map(quoted).collect::<Vec<_>>().join(" = ");
                format!(
                    "Merged what differs only in case, spacing or typography: {}.",
                    listed(spellings.iter().map(alike))
                )
            }
            Self::Respelled { values } => {
                format!("Matched to the categories despite their spelling: {}.", listed(values))
            }
            Self::Missing { values } => format!("Read as missing: {}.", listed(values)),
            Self::Invalid { values } => format!("Invalid values read as missing: {}.", listed(values)),
            Self::Quantities { unit } => format!("Read the values as numbers of {unit}."),
            Self::Suspect { codes } => format!("Perhaps a code for a missing value: {}.", all(codes)),
        })
    }
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Note {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::Text)
    }
}
