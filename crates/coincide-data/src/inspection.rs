//! Each column's role, and the options that state a reading in full.

use crate::mapping::Mapping;
use crate::values::Purpose;
use crate::{Error, Layout, Note, ReadOptions, Reader, Reading, Reason, Result, Size, Table};

/// A column is shown with this many of its values, from its first rows.
const EXAMPLES: usize = 4;
const SEARCHED_ROWS: usize = 1000;

/// How an input is read, or what must be asked first.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Inspection {
    /// The columns; none if the question is about where the table is.
    pub columns: Vec<InspectedColumn>,
    /// The reading, or the error that holds a question.
    pub outcome: std::result::Result<Found, Error>,
}

/// The reading that an [`Inspection`] found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Found {
    /// The layout, and what was skipped or merged.
    pub reading: Reading,
    /// How much it yields.
    pub size: Size,
    /// The options that state it in full.
    pub options: ReadOptions,
}

/// One column of an [`Inspection`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct InspectedColumn {
    /// Its name.
    pub name: String,
    /// What it is read as.
    pub role: Role,
    /// Its first few distinct values.
    pub examples: Vec<String>,
}

/// What a column is read as.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Role {
    /// It waits for the answer to a question.
    Open,
    /// It identifies the unit, alone or with others.
    Unit,
    /// It names the rater of each row.
    RaterNames,
    /// It tells a rater's repeats apart.
    Occasion,
    /// It says which units were sampled together.
    Cluster,
    /// It splits the results.
    Group,
    /// It says how many units a row stands for.
    Frequency,
    /// It names the categories of a cross-table's rows.
    RowCategories,
    /// It counts one category.
    Counts,
    /// It holds ratings, of which its name says this much.
    #[allow(missing_docs, reason = "the fields are those of a pattern of names")]
    Ratings { variable: String, rater: Option<String>, unit: Option<String>, occasion: Option<String> },
    /// It is not used.
    LeftOut(Reason),
}

impl Reader<'_> {
    /// Shows how the input is read. A question is an outcome here, and no error.
    ///
    /// # Errors
    /// If the input is unreadable or invalid.
    pub fn inspect(&mut self, options: &ReadOptions) -> Result<Inspection> {
        match self.read_for(options, Purpose::Analysis) {
            Ok(read) => {
                let table = &read.table.table;
                let stated = read.mapping.stated(table).or(options.clone());
                let size = Size::of(&read.dataset).unwrap_or_default();
                let mut reading = read.dataset.reading;
                reading.notes.retain(|note| !matches!(note, Note::LeftOut { .. }));
                Ok(Inspection {
                    columns: columns(table, Some(&read.mapping)),
                    outcome: Ok(Found { reading, size, options: stated }),
                })
            }
            Err(error) if error.question().is_some() => {
                let describe = |framed: std::sync::Arc<crate::reader::Framed>| {
                    let evidence = crate::evidence::Evidence::of(&framed.table, &options.coding);
                    columns(&framed.table, crate::layouts::choose(&evidence, options).ok().as_ref())
                };
                Ok(Inspection {
                    columns: self.table(options).map(describe).unwrap_or_default(),
                    outcome: Err(error),
                })
            }
            Err(error) => Err(error),
        }
    }
}

fn columns(table: &Table, mapping: Option<&Mapping>) -> Vec<InspectedColumn> {
    let roles =
        mapping.map_or_else(|| vec![Role::Open; table.columns.len()], |mapping| roles(table, mapping));
    let mut columns = Vec::new();
    for (column, role) in roles.into_iter().enumerate() {
        let mut examples: Vec<String> = Vec::new();
        for text in (0..table.rows.min(SEARCHED_ROWS)).map(|row| table.text(row, column)) {
            if examples.len() < EXAMPLES && !text.is_empty() && !examples.iter().any(|known| *known == text) {
                examples.push(text.into_owned());
            }
        }
        columns.push(InspectedColumn { name: table.name(column), role, examples });
    }
    columns
}

fn roles(table: &Table, mapping: &Mapping) -> Vec<Role> {
    let mut roles = vec![Role::LeftOut(Reason::NotChosen); table.columns.len()];
    for &(column, reason) in &mapping.left_out {
        roles[column] = Role::LeftOut(reason);
    }
    let others = [
        (mapping.cluster, Role::Cluster),
        (mapping.group, Role::Group),
        (mapping.frequency, Role::Frequency),
        (mapping.occasion, Role::Occasion),
        (mapping.raters.column(), Role::RaterNames),
    ];
    for (column, role) in others {
        if let Some(column) = column {
            roles[column] = role;
        }
    }
    for &column in &mapping.units {
        roles[column] = if mapping.layout == Layout::Table { Role::RowCategories } else { Role::Unit };
    }
    for rated in mapping.rated.iter().cloned() {
        roles[rated.column] = match mapping.layout {
            Layout::Counts | Layout::Table => Role::Counts,
            _ => Role::Ratings {
                variable: rated.variable,
                rater: rated.rater,
                unit: rated.unit,
                occasion: rated.occasion,
            },
        };
    }
    roles
}
