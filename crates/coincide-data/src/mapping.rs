//! The role of every column: all that a layout decides, and all that assembly needs to know.

use crate::{Layout, ReadOptions, Reason, Table};

/// The name of the variable in a layout that gives it none.
pub(crate) const SOLE_VARIABLE: &str = "rating";

/// Where the name of a cell's rater stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RaterSource {
    Header,
    Column(usize),
    /// Each row is a rater, named by its number.
    Row,
    /// One rater gave every rating, on several occasions.
    Sole,
    Anonymous,
}

impl RaterSource {
    pub fn column(self) -> Option<usize> {
        match self {
            Self::Column(column) => Some(column),
            _ => None,
        }
    }
}

/// A column of ratings or counts, and what its name says about each of its cells.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Rated {
    pub column: usize,
    pub variable: String,
    pub rater: Option<String>,
    pub unit: Option<String>,
    pub occasion: Option<String>,
}

impl Rated {
    pub fn new(column: usize, variable: impl Into<String>) -> Self {
        Self { column, variable: variable.into(), rater: None, unit: None, occasion: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Mapping {
    pub layout: Layout,
    /// With none, a unit is a row, or a position among a rater's rows.
    pub units: Vec<usize>,
    pub raters: RaterSource,
    pub occasion: Option<usize>,
    pub cluster: Option<usize>,
    pub group: Option<usize>,
    pub frequency: Option<usize>,
    pub rated: Vec<Rated>,
    /// The pattern, or the length of the runs, by which the columns were sorted into variables.
    pub names: Option<String>,
    pub raters_per_variable: Option<u32>,
    /// The columns of lists, each of whose entries is a rating or says whose it is.
    pub lists: Vec<usize>,
    /// Whether the last row holds a cross-table's totals.
    pub margin_row: bool,
    pub left_out: Vec<(usize, Reason)>,
}

impl Mapping {
    /// Lists the columns that say whose rating of what a row holds.
    pub fn keys(&self) -> Vec<usize> {
        let others = [self.raters.column(), self.occasion, self.cluster, self.group, self.frequency];
        self.units.iter().copied().chain(others.into_iter().flatten()).collect()
    }

    pub fn rated_columns(&self) -> Vec<usize> {
        self.rated.iter().map(|rated| rated.column).collect()
    }

    /// Returns each variable with its columns, in order of appearance.
    pub fn variables(&self) -> Vec<(&str, Vec<usize>)> {
        let mut variables: Vec<(&str, Vec<usize>)> = Vec::new();
        let mut positions = foldhash::HashMap::default();
        for rated in &self.rated {
            let position = *positions.entry(&rated.variable).or_insert(variables.len());
            if position == variables.len() {
                variables.push((&rated.variable, Vec::new()));
            }
            variables[position].1.push(rated.column);
        }
        variables
    }

    /// Gives every column without a role a reason, and no other column one.
    pub fn complete(mut self, table: &Table) -> Self {
        let mut reasons = vec![Some(Reason::NotChosen); table.columns.len()];
        for &(column, reason) in self.left_out.iter().rev() {
            reasons[column] = Some(reason);
        }
        for column in self.keys().into_iter().chain(self.rated_columns()).chain(table.file_column) {
            reasons[column] = None;
        }
        self.left_out = (0..).zip(reasons).filter_map(|(column, reason)| Some((column, reason?))).collect();
        self
    }

    /// Tells whether two mappings give the same ratings, whatever their reasons.
    pub fn reads_like(&self, other: &Self) -> bool {
        let bare = |mapping: &Self| Self { left_out: Vec::new(), ..mapping.clone() };
        bare(self) == bare(other)
    }

    /// Returns the options that leave nothing about it to infer.
    pub fn stated(&self, table: &Table) -> ReadOptions {
        let reference = |column| table.reference(column);
        let mut options = ReadOptions {
            layout: Some(self.layout),
            names: self.names.clone(),
            raters_per_variable: self.raters_per_variable,
            occasion_col: self.occasion.map(reference),
            by: self.group.map(reference),
            frequency_col: self.frequency.map(reference),
            ..ReadOptions::default()
        };
        if self.layout != Layout::RatersInRows {
            options.unit_col = Some(self.units.iter().copied().map(reference).collect());
        }
        options.rater_col = match (self.raters, self.layout) {
            (RaterSource::Column(column), _) => Some(reference(column)),
            (RaterSource::Anonymous, Layout::Long) | (RaterSource::Row, _) => Some(String::new()),
            _ => None,
        };
        let picked = Some(table.references(&self.rated_columns()));
        if self.layout == Layout::Wide && self.names.is_none() && self.raters_per_variable.is_none() {
            options.raters = picked;
        } else {
            options.value_col = picked;
        }
        options
    }
}
