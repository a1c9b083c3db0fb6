//! What every layout starts from: the evidence, and the roles that the options give to columns.

use std::cell::OnceCell;

use super::row_key::RowKey;
use crate::evidence::{Evidence, Facts, Hint};
use crate::frame::filtered_column;
use crate::mapping::{Mapping, RaterSource, SOLE_VARIABLE};
use crate::table::Shape;
use crate::text::{fold, quoted};
use crate::{Error, ErrorKind, Layout, ReadOptions, Reason, Result, Table, message};

pub(super) struct Context<'a> {
    pub evidence: &'a Evidence<'a>,
    pub table: &'a Table,
    pub options: ReadOptions,
    pub units: Option<Vec<usize>>,
    pub rater: Option<RaterSource>,
    /// The columns that `value_col` picks.
    pub values: Option<Vec<usize>>,
    /// The columns that `raters` picks, unless it names the raters in a column or in a pattern.
    pub rater_columns: Option<Vec<usize>>,
    /// The columns to which the options give no role.
    pub free: Vec<usize>,
    /// The mapping as far as the options give it, in no particular layout.
    pub given: Mapping,
    /// The ids of the rows, which most layouts ask for.
    pub row_key: OnceCell<Result<RowKey>>,
}

impl<'a> Context<'a> {
    pub fn new(evidence: &'a Evidence<'a>, options: &ReadOptions) -> Result<Self> {
        let table = evidence.table;
        check_options(options)?;
        let one = |name: &Option<String>| name.as_deref().map(|name| table.find(name)).transpose();
        let many =
            |names: &Option<Vec<String>>| names.as_deref().map(|names| table.select(names)).transpose();
        let rater = match options.rater_col.as_deref() {
            None => None,
            Some("") => Some(RaterSource::Anonymous),
            Some(name) => Some(RaterSource::Column(table.find(name)?)),
        };
        let units = many(&options.unit_col)?;
        let ignored = many(&options.ignore)?.unwrap_or_default();
        let mut given = Mapping {
            layout: Layout::Wide,
            units: units.clone().unwrap_or_default(),
            raters: rater.unwrap_or(RaterSource::Header),
            occasion: if options.numbers_repeats() { None } else { one(&options.occasion_col)? },
            cluster: if options.refuses_clusters() { None } else { one(&options.cluster)? },
            group: one(&options.by)?,
            frequency: one(&options.frequency_col)?,
            rated: Vec::new(),
            names: None,
            raters_per_variable: None,
            lists: Vec::new(),
            margin_row: false,
            left_out: ignored.iter().map(|&column| (column, Reason::Ignored)).collect(),
        };
        for condition in options.conditions.iter().flatten() {
            given.left_out.extend(filtered_column(table, condition)?.map(|column| (column, Reason::Filter)));
        }

        let mut values = many(&options.value_col)?;
        let mut rater_columns =
            if raters_are_columns(evidence, options) { many(&options.raters)? } else { None };
        for picked in [&mut values, &mut rater_columns].into_iter().flatten() {
            picked.retain(|column| !ignored.contains(column));
            check_roles(table, &given, picked)?;
        }
        check_roles(table, &given, &ignored)?;

        let mut is_free = vec![true; table.columns.len()];
        let picked = values.iter().chain(&rater_columns).flatten().copied();
        let left_out = given.left_out.iter().map(|(column, _)| *column);
        for column in given.keys().into_iter().chain(picked).chain(left_out).chain(table.file_column) {
            is_free[column] = false;
        }
        let free = (0..is_free.len()).filter(|&column| is_free[column]).collect();
        Ok(Self {
            evidence,
            table,
            options: options.clone(),
            units,
            rater,
            values,
            rater_columns,
            free,
            given,
            row_key: OnceCell::new(),
        })
    }

    pub fn facts(&self, column: usize) -> &'a Facts {
        self.evidence.facts(column)
    }

    pub fn hint(&self, column: usize) -> Hint {
        self.evidence.hint(column)
    }

    /// Starts a mapping with the roles that the options give.
    pub fn mapping(&self, layout: Layout) -> Mapping {
        Mapping { layout, ..self.given.clone() }
    }

    pub fn states(&self, layout: Layout) -> bool {
        self.options.layout == Some(layout)
    }

    /// Tells whether the options and the format leave a layout open.
    pub fn admits(&self, layout: Layout) -> bool {
        let options = &self.options;
        let is_export = self.table.shape == Shape::LabelStudio;
        let is_wide = self.rater_columns.is_some() || options.splits_columns();
        match options.layout {
            Some(stated) => stated == layout,
            None if is_export => layout == Layout::LabelStudio,
            None if is_wide => layout == Layout::Wide,
            None if self.rater.is_some() => matches!(layout, Layout::Long | Layout::RatersInRows),
            None if self.table.shape == Shape::TwoHeaders => layout == Layout::Wide,
            None => layout != Layout::LabelStudio && inapplicable(options, layout).is_none(),
        }
    }

    /// Returns the columns that part the rows of one unit on the options' word.
    pub fn strata(&self) -> Vec<usize> {
        self.given.group.into_iter().chain(self.given.occasion).collect()
    }

    /// Returns a key together with the strata.
    pub fn with_strata(&self, key: &[usize]) -> Vec<usize> {
        [key, &self.strata()].concat()
    }

    pub fn names(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.table.name(column)).collect()
    }

    /// Returns the free columns that are not among `taken`.
    pub fn rest(&self, taken: &[usize]) -> Vec<usize> {
        self.free.iter().copied().filter(|column| !taken.contains(column)).collect()
    }

    /// Names the variable of a layout that has one only.
    pub fn sole_variable(&self) -> String {
        match &self.options.variables[..] {
            [(name, _)] => name.clone(),
            _ => SOLE_VARIABLE.to_owned(),
        }
    }

    /// Tells whether a column's name, or the analysis, says that it is a rater.
    pub fn says_rater(&self, column: usize) -> bool {
        let is_letter = matches!(self.table.names[column].as_bytes(), [b'A'..=b'H' | b'a'..=b'h']);
        is_letter || matches!(self.hint(column), Hint::Rater | Hint::Who) || self.is_needed(column)
    }

    pub fn is_needed(&self, column: usize) -> bool {
        self.options.needed_raters.iter().any(|name| fold(name) == fold(&self.table.names[column]))
    }
}

/// Returns an option that is given and has no meaning in a layout.
fn inapplicable(options: &ReadOptions, layout: Layout) -> Option<&'static str> {
    use Layout::{Counts, LabelStudio, Long, RatersInRows, Table, Wide};
    let splits_names = options.splits_columns() || options.header_rows == Some(2);
    let has_units = options.unit_col.as_ref().is_some_and(|columns| !columns.is_empty());
    let uses: [(&str, bool, &[Layout]); 9] = [
        ("unit-col", has_units, &[Wide, Long, Counts, Table, LabelStudio]),
        ("rater-col", options.rater_col.is_some(), &[Long, RatersInRows, LabelStudio]),
        (
            "value-col",
            options.value_col.is_some() && !splits_names,
            &[Long, RatersInRows, Counts, Table, LabelStudio],
        ),
        ("raters", options.raters.is_some(), &[Wide, Long, RatersInRows, LabelStudio]),
        ("names", options.names.is_some(), &[Wide, Long, RatersInRows]),
        ("raters-per-variable", options.raters_per_variable.is_some(), &[Wide]),
        ("occasion-col", options.occasion_col.is_some(), &[Wide, Long, RatersInRows, Counts, LabelStudio]),
        ("frequency-col", options.frequency_col.is_some(), &[Wide, Counts]),
        (
            "cluster",
            options.cluster.is_some() && !options.refuses_clusters(),
            &[Wide, Long, Counts, LabelStudio],
        ),
    ];
    uses.into_iter()
        .find(|(_, is_given, layouts)| *is_given && !layouts.contains(&layout))
        .map(|(option, ..)| option)
}

fn check_options(options: &ReadOptions) -> Result<()> {
    let implied = options.rater_col.as_ref().map(|_| Layout::Long);
    let Some(layout) = options.layout.or(implied) else { return Ok(()) };
    let Some(option) = inapplicable(options, layout) else { return Ok(()) };
    let problem = message!([option], (format!(" does not apply to the layout {layout}")));
    Err(Error::new(ErrorKind::Options, problem).help(message!("leave it out, or give another ", ["layout"])))
}

fn check_roles(table: &Table, given: &Mapping, columns: &[usize]) -> Result<()> {
    let mut keys = given.keys();
    let rater = given.raters.column().filter(|rater| given.units.contains(rater));
    keys.retain(|key| columns.contains(key));
    let Some(&column) = keys.first().or(rater.as_ref()) else { return Ok(()) };
    let problem = format!("the column {} is given two roles", quoted(table.name(column)));
    Err(table.error(ErrorKind::Options, problem).help("name it in one option only"))
}

/// Tells whether `raters` picks columns. Otherwise it picks among the names that a layout finds.
fn raters_are_columns(evidence: &Evidence<'_>, options: &ReadOptions) -> bool {
    let table = evidence.table;
    let Some(first) = options.raters.as_ref().and_then(|raters| raters.first()) else { return true };
    let splits_names = options.splits_columns() || table.shape == Shape::TwoHeaders;
    if splits_names || options.rater_col.is_some() || options.value_col.is_some() {
        return false;
    }
    let lists_rater = |column: usize| {
        let could_name = table.file_column == Some(column) || evidence.hint(column).may_name_raters();
        could_name && table.columns[column].ids().any_text(|name| fold(name) == fold(first))
    };
    let is_header = table.names.iter().any(|name| fold(name) == fold(first));
    match options.layout {
        Some(layout) => layout == Layout::Wide,
        None => {
            table.shape != Shape::LabelStudio && (is_header || !(0..table.columns.len()).any(lists_rater))
        }
    }
}
