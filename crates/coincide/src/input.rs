//! What was read: the part that every result shares.

use coincide_data::Reading;
use coincide_render::Document;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::Fits;
use crate::options::choices;
use crate::words::{amount, capitalised, count, grouped, listed, place};
use crate::{Dataset, Layout, Level};

/// The most categories and raters that a description names.
const NAMED: usize = 30;
/// The most variables that are described one by one above a table.
const DESCRIBED: usize = 6;

choices! {
    /// The kind of a variable's values.
    Values {
        /// Text.
        Labels,
        /// Numbers that serve as categories.
        Numbers,
        /// Numbers with too many distinct values to be categories.
        Measurements,
        /// Sets of labels.
        Sets,
    }
}

/// How the input was read, and what it held.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Input {
    /// The files, the layout, and what was skipped or merged.
    pub reading: Reading,
    /// Each variable in each group.
    pub variables: Vec<Description>,
}

/// The design and the values of one variable in one group.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Description {
    /// The variable.
    pub variable: String,
    /// The group.
    pub group: Option<String>,
    /// The level of measurement; absent for numbers whose level was not declared.
    pub level: Option<Level>,
    /// The kind of the values.
    pub values: Values,
    /// All units.
    pub units: u64,
    /// Units with two or more ratings.
    pub pairable_units: u64,
    /// Units with one rating.
    pub singleton_units: u64,
    /// Units with none.
    pub unrated_units: u64,
    /// Raters, those without a rating included; absent for counts.
    pub raters: Option<u64>,
    /// The names of the first 30 raters.
    pub rater_names: Vec<String>,
    /// All ratings.
    pub ratings: u64,
    /// The ratings of the pairable units.
    pub pairable_ratings: u64,
    /// How often a rater was assigned to a unit and gave no value.
    pub missing: u64,
    /// The fewest and the most ratings of a rated unit.
    pub ratings_per_unit: (u64, u64),
    /// The number of distinct values, or of declared categories.
    pub distinct_values: u64,
    /// The categories with their numbers of ratings: all in order, or else the 30 most used.
    pub categories: Vec<(String, u64)>,
    /// The smallest and the largest of measurements.
    pub range: Option<(f64, f64)>,
}

impl Description {
    pub(crate) fn new(fits: &Fits<'_>) -> Self {
        let (census, scale, raters) =
            (fits.tallies.census(), fits.ratings().scale(), fits.ratings().rater_names());
        let values = match () {
            () if !scale.sets().is_empty() => Values::Sets,
            () if fits.is_continuous() => Values::Measurements,
            () if scale.is_numeric() => Values::Numbers,
            () => Values::Labels,
        };
        let mut used: Vec<(usize, f64)> = match values {
            Values::Measurements => Vec::new(),
            _ => fits.tallies.patterns().all_marginals().into_iter().enumerate().collect(),
        };
        if used.len() > NAMED {
            used.sort_by(|a, b| b.1.total_cmp(&a.1));
            used.truncate(NAMED);
        }
        let ends = scale.numbers().first().copied().zip(scale.numbers().last().copied());
        Self {
            variable: fits.variable.name.clone(),
            group: fits.variable.group.clone(),
            level: if let [level] = fits.levels() { Some(*level) } else { None },
            values,
            units: census.units,
            pairable_units: census.pairable_units,
            singleton_units: census.singleton_units,
            unrated_units: census.unrated_units,
            raters: raters.map(|names| names.len() as u64),
            rater_names: raters.iter().flat_map(|names| names.iter().take(NAMED)).map(String::from).collect(),
            ratings: census.ratings,
            pairable_ratings: census.pairable_ratings,
            missing: fits.tallies.missing(),
            ratings_per_unit: (census.fewest_per_unit, census.most_per_unit),
            distinct_values: scale.len() as u64,
            categories: used.into_iter().map(|(value, n)| (scale.label(value).into(), n as u64)).collect(),
            range: ends.filter(|_| values == Values::Measurements),
        }
    }

    pub(crate) fn place(&self) -> String {
        place(&self.variable, self.group.as_deref())
    }

    pub(crate) fn design(&self) -> String {
        let raters = self.raters.map(|raters| {
            format!(", {}{}", count(raters, "rater"), some_of(self.rater_names.iter(), raters))
        });
        let missing = Some(self.missing).filter(|&n| n > 0).map(|n| format!(", {} missing", grouped(n)));
        let (units, ratings) = (count(self.units, "unit"), count(self.ratings, "rating"));
        format!("{units}{}, {ratings}{}.", raters.unwrap_or_default(), missing.unwrap_or_default())
    }

    pub(crate) fn scale(&self) -> String {
        let level = self.level.map_or("no level given".into(), |level| level.to_string());
        let names = some_of(self.categories.iter().map(|category| &category.0), self.distinct_values);
        match (self.range, self.values) {
            (Some((low, high)), _) => format!("Values from {} to {}; {level}.", amount(low), amount(high)),
            (_, Values::Sets) => format!("{} of labels.", count(self.distinct_values, "distinct set")),
            _ => format!("{}{names}; {level}.", count(self.distinct_values, "category")),
        }
    }
}

fn base_name(file: &str) -> &str {
    file.rsplit(['/', '\\']).next().unwrap_or(file)
}

/// Lists the first few of `total` names in brackets.
fn some_of<'a>(names: impl Iterator<Item = &'a String>, total: u64) -> String {
    let names: Vec<&str> = names.take(if total <= 12 { 12 } else { 5 }).map(String::as_str).collect();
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
            let name = if self.variables.len() > 1 || data.variable != "rating" {
                format!("{}: ", data.place())
            } else {
                String::new()
            };
            format!("{name}{} {}", data.design(), data.scale())
        };
        let others = self.variables.len().saturating_sub(DESCRIBED) as u64;
        let others = (others > 0).then(|| format!("And {} or groups.", count(others, "more variable")));
        let variables = self.variables.iter().take(DESCRIBED).map(describe).chain(others);
        [self.layout()].into_iter().chain(variables).chain(self.remarks()).collect()
    }

    /// Starts a document with the account of the input.
    pub(crate) fn document(&self, title: &str) -> Document {
        let mut document = Document::new(self.titled(title));
        document.list(self.lines());
        document
    }

    /// Names a variable and its group in a table, or leaves the cell empty if there is only one.
    pub(crate) fn cell(&self, variable: &str, group: Option<&str>) -> String {
        match (self.variables.first(), self.variables.last(), group) {
            _ if self.variables.len() < 2 => String::new(),
            (Some(first), Some(last), Some(group)) if first.variable == last.variable => group.into(),
            _ => place(variable, group),
        }
    }

    /// Returns the heading of a column of [`Input::cell`]s.
    pub(crate) fn column(&self) -> &'static str {
        let same = self.variables.first().map(|data| &data.variable)
            == self.variables.last().map(|data| &data.variable);
        if same { "Group" } else { "Variable" }
    }
}
