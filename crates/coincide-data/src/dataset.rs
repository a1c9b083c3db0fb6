//! The variables read from some input, with an account of how it was read.

use serde::{Deserialize, Serialize};

use crate::mapping::{Mapping, RaterSource, SOLE_VARIABLE};
use crate::text::count;
use crate::{
    Error, ErrorKind, Layout, Level, Note, Ratings, ReadOptions, Reader, Reason, Result, Source, Table,
    message,
};

/// The ratings of one variable in one group.
#[derive(Debug, Clone)]
pub struct Variable {
    /// The name of its column, or `rating` in a layout that has none.
    pub name: String,
    /// The group, if the data were split.
    pub group: Option<String>,
    /// The level of measurement, if one was declared.
    pub level: Option<Level>,
    /// The ratings.
    pub ratings: Ratings,
}

/// How the input was read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reading {
    /// The files' names; empty for data in memory.
    pub files: Vec<String>,
    /// The layout.
    pub layout: Layout,
    /// The columns that identify a unit; empty if each row is one.
    pub unit_columns: Vec<String>,
    /// The column that names the raters of long data.
    pub rater_column: Option<String>,
    /// The column that says which units were sampled together.
    pub cluster_column: Option<String>,
    /// What was skipped, left out, merged or read as missing.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub notes: Vec<Note>,
}

impl Reading {
    /// Describes a mapping. `notes` tell how its table came about.
    pub(crate) fn new(
        files: Vec<String>,
        table: &Table,
        mapping: &Mapping,
        options: &ReadOptions,
        mut notes: Vec<Note>,
    ) -> Self {
        let name = |column: usize| table.name(column);
        let mut reasons: Vec<Reason> = Vec::new();
        for (_, reason) in &mapping.left_out {
            if !reasons.contains(reason) && *reason != Reason::Filter {
                reasons.push(*reason);
            }
        }
        for reason in reasons {
            let columns =
                mapping.left_out.iter().filter(|(_, own)| *own == reason).map(|&(column, _)| name(column));
            notes.push(Note::LeftOut { columns: columns.collect(), reason });
        }
        if mapping.margin_row {
            let row = table.rows - 1;
            notes.push(Note::Summaries { rows: vec![crate::frame::skipped_row(table, row)] });
        }
        notes.extend(mapping.names.clone().map(|pattern| Note::Pattern { pattern }));
        if mapping.raters == RaterSource::Anonymous && mapping.layout != Layout::Counts {
            notes.push(Note::Anonymous);
        }
        let unit_columns: Vec<String> = mapping.units.iter().copied().map(name).collect();
        let mut cluster_column = mapping.cluster.map(name);
        if options.numbers_repeats() {
            notes.push(Note::NumberedRepeats);
        }
        let are_named = mapping.rated.iter().any(|rated| rated.occasion.is_some());
        if mapping.raters == RaterSource::Sole {
            notes.push(Note::SoleRater);
        } else if mapping.occasion.is_some() || are_named || options.numbers_repeats() {
            let are_clustered = !options.refuses_clusters();
            notes.push(Note::Occasions { column: mapping.occasion.map(name), are_clustered });
            if are_clustered && cluster_column.is_none() {
                cluster_column =
                    Some(if unit_columns.is_empty() { "unit".into() } else { unit_columns.join(", ") });
            }
        }
        Self {
            files,
            layout: mapping.layout,
            unit_columns,
            rater_column: mapping.raters.column().map(name),
            cluster_column,
            notes,
        }
    }
}

/// One or more variables, each perhaps split into groups.
#[derive(Debug, Clone)]
pub struct Dataset {
    /// Each variable's groups in turn. The variables of a group list the same units and raters.
    pub variables: Vec<Variable>,
    /// How they were read.
    pub reading: Reading,
}

impl From<Ratings> for Dataset {
    fn from(ratings: Ratings) -> Self {
        let reading = Reading {
            files: Vec::new(),
            layout: Layout::Wide,
            unit_columns: Vec::new(),
            rater_column: None,
            cluster_column: None,
            notes: Vec::new(),
        };
        Self {
            variables: vec![Variable { name: SOLE_VARIABLE.into(), group: None, level: None, ratings }],
            reading,
        }
    }
}

impl Dataset {
    /// Wraps some ratings with their level of measurement. For a file, see [`ReadOptions::at_level`].
    pub fn at_level(ratings: Ratings, level: Level) -> Self {
        let mut dataset = Self::from(ratings);
        dataset.variables[0].level = Some(level);
        dataset
    }

    /// Reads one file, inferring how it is laid out.
    ///
    /// # Errors
    /// As [`Dataset::read`].
    pub fn from_path(path: impl Into<std::path::PathBuf>) -> Result<Self> {
        Self::read([Source::path(path)], &ReadOptions::default())
    }

    /// Reads files or streams. Several are stacked, or taken as one rater each. To answer a question
    /// and read on, use a [`Reader`].
    ///
    /// # Errors
    /// If the input is unreadable or invalid, or can be read in more than one way.
    pub fn read<'a>(sources: impl IntoIterator<Item = Source<'a>>, options: &ReadOptions) -> Result<Self> {
        Reader::new(sources).read(options)
    }

    /// Reads a table held in memory by the same rules as a file.
    ///
    /// # Errors
    /// As [`Dataset::read`].
    pub fn from_table(table: Table, options: &ReadOptions) -> Result<Self> {
        Reader::from(table).read(options)
    }

    /// Returns the ratings of the only variable.
    ///
    /// # Errors
    /// If there are several variables or groups.
    pub fn into_ratings(mut self) -> Result<Ratings> {
        match (self.variables.pop(), self.variables.len()) {
            (Some(variable), 0) => Ok(variable.ratings),
            (_, others) => Err(Error::new(
                ErrorKind::Ambiguous,
                format!("there are {} or groups", count(others as u64 + 1, "variable")),
            )
            .help(message!("choose one with ", ["value-col"]))),
        }
    }
}
