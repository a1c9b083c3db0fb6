//! What was read: the part that every result shares.

use coincide_analysis::description::{Description, Values};
use coincide_data::{Dataset, Layout, Reading};
use coincide_render::Document;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::{amount, capitalised, count, grouped, listed, place};

/// The most variables that are described one by one above a table.
const DESCRIBED: usize = 6;
/// The most variables or groups that a document shows in full.
pub(crate) const DETAILED: usize = 40;
/// The name of a variable that has no column to be named after.
pub(crate) const UNNAMED_VARIABLE: &str = "rating";

/// How the input was read, and what it held.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Input {
    /// The files, the layout, and what was skipped or merged.
    pub reading: Reading,
    /// Each variable in each group.
    pub variables: Vec<Description>,
}

/// Names a variable in its group.
pub(crate) fn place_of(data: &Description) -> String {
    place(&data.variable, data.group.as_deref())
}

/// Counts the subjects and their occasions, or without occasions the `listed` units.
fn units_of(data: &Description, listed: u64) -> String {
    data.occasions.map_or(count(listed, "unit"), |repetition| {
        format!("{} on {}", count(repetition.subjects, "unit"), count(repetition.occasions, "occasion"))
    })
}

fn rater_noun(data: &Description) -> &'static str {
    if data.raters_are_occasions { "occasion" } else { "rater" }
}

/// Says who rated what, as a methods paragraph would.
pub(crate) fn study_of(data: &Description) -> String {
    let ratings = count(data.ratings, "rating");
    let units = units_of(data, data.units.saturating_sub(data.unrated_units));
    match data.raters {
        Some(occasions) if data.raters_are_occasions => {
            format!("{units} got {ratings} on {}, each unit from one rater.", count(occasions, "occasion"))
        }
        Some(raters) => format!("{} gave {ratings} to {units}.", count(raters, "rater")),
        None => format!("Raters gave {ratings} to {units}."),
    }
}

pub(crate) fn design_of(data: &Description) -> String {
    let mut parts = vec![units_of(data, data.units)];
    if let Some(raters) = data.raters {
        parts.push(count(raters, rater_noun(data)) + &some_of(data.rater_names.iter(), raters));
    }
    parts.push(count(data.ratings, "rating"));
    if data.missing > 0 {
        parts.push(format!("{} missing", grouped(data.missing)));
    }
    parts.join(", ") + "."
}

pub(crate) fn scale_of(data: &Description) -> String {
    let level = data.level.map_or("no level given".into(), |level| level.to_string());
    let distinct_values = data.distinct_values.unwrap_or_default();
    let names = some_of(data.categories.iter().map(|(label, _)| label), distinct_values);
    match (data.range, data.values) {
        (Some((low, high)), _) => format!("Values from {} to {}; {level}.", amount(low), amount(high)),
        (_, Values::Sets) => format!("{} of labels.", count(distinct_values, "distinct set")),
        _ => format!("{}{names}; {level}.", count(distinct_values, "category")),
    }
}

fn base_name(file: &str) -> &str {
    file.rsplit(['/', '\\']).next().unwrap_or(file)
}

/// Lists the first few of `total` names in brackets.
fn some_of<'a>(names: impl Iterator<Item = &'a String>, total: u64) -> String {
    const LISTED_IN_FULL: usize = 12;
    const LISTED_OF_MORE: usize = 5;
    let shown = if total <= LISTED_IN_FULL as u64 { LISTED_IN_FULL } else { LISTED_OF_MORE };
    let names: Vec<&str> = names.take(shown).map(String::as_str).collect();
    match (names.len(), total > names.len() as u64) {
        (0, _) => String::new(),
        (_, more) => format!(" ({}{})", names.join(", "), if more { ", ..." } else { "" }),
    }
}

impl Input {
    pub(crate) fn new(dataset: &Dataset, variables: Vec<Description>) -> Self {
        Self { reading: dataset.reading.clone(), variables }
    }

    /// Adds the files' names to a title.
    pub(crate) fn titled(&self, title: &str) -> String {
        match &self.reading.files[..] {
            [] => title.into(),
            [file] => format!("{title}: {}", base_name(file)),
            files => format!("{title}: {}", count(files.len() as u64, "file")),
        }
    }

    pub(crate) fn layout(&self) -> String {
        let Reading { files, layout, unit_columns, rater_column, cluster_column, .. } = &self.reading;
        let shape = match layout {
            Layout::Wide => "wide data (a column per rater)",
            Layout::Long => "long data (a row per unit and rater)",
            Layout::RatersInRows => "a row per rater",
            Layout::Counts => "counts (a column per category)",
            Layout::Table => "two raters' cross-table",
            Layout::LabelStudio => "a Label Studio export",
        };
        let units =
            (!unit_columns.is_empty()).then(|| listed(unit_columns.iter().map(|name| format!("\"{name}\""))));
        let quoted = |column: &Option<String>| column.as_ref().map(|name| format!("\"{name}\""));
        let roles =
            [("units", units), ("raters", quoted(rater_column)), ("clusters", quoted(cluster_column))];
        let roles: String =
            roles.into_iter().filter_map(|(role, column)| Some(format!(", {role} by {}", column?))).collect();
        let source = match files.len() {
            0 => "the ratings".into(),
            1 | 2 => listed(files),
            _ => listed(files.iter().map(|file| base_name(file))),
        };
        format!("Read {source} as {shape}{roles}.")
    }

    pub(crate) fn remarks(&self) -> impl Iterator<Item = String> {
        let sentence = |note: &coincide_data::Note| {
            let note = &note.to_string();
            let named = self.reading.files.iter().any(|file| note.starts_with(file));
            let text = if named { note.clone() } else { capitalised(note) };
            if text.ends_with('.') { text } else { text + "." }
        };
        self.reading.notes.iter().map(sentence)
    }

    /// Says how the input was read and what it held, a sentence or two at a time.
    pub(crate) fn lines(&self) -> Vec<String> {
        let describe = |data: &Description| {
            let name = if self.variables.len() > 1 || data.variable != UNNAMED_VARIABLE {
                format!("{}: ", place_of(data))
            } else {
                String::new()
            };
            format!("{name}{} {}", design_of(data), scale_of(data))
        };
        let others = self.variables.len().saturating_sub(DESCRIBED) as u64;
        let others = (others > 0).then(|| format!("And {} or groups.", count(others, "more variable")));
        let variables = self.variables.iter().take(DESCRIBED).map(describe).chain(others);
        [self.layout()].into_iter().chain(variables).chain(self.remarks()).collect()
    }

    /// Says so if a document leaves variables out.
    pub(crate) fn note_undetailed(&self, document: &mut Document) {
        if self.variables.len() > DETAILED {
            document.paragraph(format!(
                "The detail stops after {DETAILED} variables or groups. The CSV and JSON formats hold them all."
            ));
        }
    }

    /// Starts a document with the account of the input.
    pub(crate) fn document(&self, title: &str) -> Document {
        let mut document = Document::new(self.titled(title));
        document.list(self.lines());
        document
    }

    /// Names a variable and its group in a table, or leaves the cell empty if there is only one.
    pub(crate) fn cell(&self, variable: &str, group: Option<&str>) -> String {
        match group {
            _ if self.variables.len() < 2 => String::new(),
            Some(group) if self.has_one_variable() => group.into(),
            _ => place(variable, group),
        }
    }

    /// Returns the heading of a column of [`Input::cell`]s.
    pub(crate) fn column(&self) -> &'static str {
        if self.has_one_variable() { "Group" } else { "Variable" }
    }

    /// Tells whether all entries are groups of the same variable.
    pub(crate) fn has_one_variable(&self) -> bool {
        self.variables.first().map(|data| &data.variable) == self.variables.last().map(|data| &data.variable)
    }

    pub(crate) fn cell_of(&self, data: &Description) -> String {
        self.cell(&data.variable, data.group.as_deref())
    }
}
