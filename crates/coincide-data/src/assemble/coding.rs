//! The values of each variable, by the settings that apply to it.

use super::counted;
use super::reshape::Sheet;
use crate::mapping::{Mapping, RaterSource};
use crate::text::{find_name, listed, quoted};
use crate::values::scores::{self, Scores};
use crate::values::{self, Coded, Purpose};
use crate::{Coding, Duplicates, Error, ErrorKind, Layout, Level, Note, ReadOptions, Result, Table, message};

/// What a variable's cells were read as.
pub(super) enum Values {
    Coded(Coded),
    Scores(Scores),
}

impl Values {
    pub fn coded(&self) -> Option<&Coded> {
        if let Self::Coded(coded) = self { Some(coded) } else { None }
    }
}

/// Returns a variable's settings, and the level that the analysis needs of it.
pub(crate) fn settings_of(variable: &str, options: &ReadOptions) -> (Coding, Option<Level>) {
    let declared: Vec<String> = options.variables.iter().map(|(name, _)| name.clone()).collect();
    match find_name(&declared, variable).first() {
        Some(&index) => (options.variables[index].1.clone().or(&options.coding), None),
        None => (options.coding.clone(), options.needed_level),
    }
}

/// Returns the options under which merged repeats are read: their cells are clean, and means are in no category.
pub(super) fn after_merging(mapping: &Mapping, options: &ReadOptions) -> ReadOptions {
    let mut after = ReadOptions { coding: Coding::default(), variables: Vec::new(), ..options.clone() };
    for (name, _) in mapping.variables() {
        let (before, _) = settings_of(name, options);
        let categories = if options.duplicates == Some(Duplicates::Set) { before.categories } else { None };
        let clean = Coding {
            level: before.level,
            categories,
            missing: Some(Vec::new()),
            case: before.case,
            ..Coding::default()
        };
        after.variables.push((name.to_owned(), clean));
    }
    after
}

impl Sheet<'_> {
    /// Reads the values of every variable. `source` is the table and the mapping as the options know them.
    pub fn code(
        &self,
        source: (&Table, &Mapping),
        options: &ReadOptions,
        purpose: Purpose,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Values>> {
        let variables = self.mapping.variables();
        check_declared(&variables, options)?;
        let mut all = Vec::new();
        for (name, columns) in &variables {
            self.check_in_every_file(columns)?;
            let mut own = Vec::new();
            let values = match self.scores(name, columns, options, &mut own) {
                Some(scores) => Ok(Values::Scores(scores)),
                None => self.code_one(name, columns, options, purpose, &mut own).map(Values::Coded),
            };
            all.push(values.map_err(|error| self.confine_answers(error, source, options))?);
            notes.extend(
                own.into_iter().map(|note| if variables.len() > 1 { note.about(name) } else { note }),
            );
        }
        Ok(all)
    }

    fn scores(
        &self,
        name: &str,
        columns: &[usize],
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Option<Scores> {
        let needs_scale = matches!(self.mapping.layout, Layout::Counts | Layout::Table)
            || self.mapping.raters == RaterSource::Anonymous
            || matches!(options.duplicates, Some(Duplicates::Mean | Duplicates::Set))
            || columns.iter().any(|&column| self.table.columns[column].declared.order.is_some());
        if needs_scale {
            return None;
        }
        let (coding, needed) = settings_of(name, options);
        scores::read(&self.table, columns, &coding, needed, notes)
    }

    fn code_one(
        &self,
        name: &str,
        columns: &[usize],
        options: &ReadOptions,
        purpose: Purpose,
        notes: &mut Vec<Note>,
    ) -> Result<Coded> {
        let (mut coding, needed) = settings_of(name, options);
        if matches!(self.mapping.layout, Layout::Counts | Layout::Table) {
            return counted::code_categories(self, columns, &coding, needed, notes);
        }
        if coding.categories.is_none() {
            coding.categories = self.table.order_of(columns)?;
        }
        values::code(&self.table, columns, &coding, needed, purpose, notes)
    }

    /// An answer about one variable, such as that 9 is missing, must not change another that reads well.
    fn confine_answers(
        &self,
        mut error: Error,
        (table, mapping): (&Table, &Mapping),
        options: &ReadOptions,
    ) -> Error {
        let variables = self.mapping.variables();
        if variables.len() == 1 {
            return error;
        }
        let Some(question) = error.question_mut() else { return error };
        let code = |(name, columns): &(&str, Vec<usize>), options: &ReadOptions| {
            self.code_one(name, columns, options, Purpose::Analysis, &mut Vec::new()).ok()
        };
        let before: Vec<Option<Coded>> = variables.iter().map(|variable| code(variable, options)).collect();
        let mut is_confined = false;
        for answer in &mut question.answers {
            let answered = answer.options.clone().or(options.clone());
            let mut changed = Vec::new();
            for (variable, before) in variables.iter().zip(&before) {
                if before.is_some() && code(variable, &answered) != *before {
                    changed.extend(
                        mapping
                            .rated
                            .iter()
                            .filter(|rated| rated.variable == variable.0)
                            .map(|rated| rated.column),
                    );
                }
            }
            if !changed.is_empty() {
                is_confined = true;
                answer.options.ignore =
                    Some([options.ignore.clone().unwrap_or_default(), table.references(&changed)].concat());
            }
        }
        if is_confined {
            error.help(message!("or give each variable its own settings in a ", ["codebook"]))
        } else {
            error
        }
    }

    /// A rating column that one file lacks is misspelled there more often than not.
    fn check_in_every_file(&self, columns: &[usize]) -> Result<()> {
        let table = &*self.table;
        if self.mapping.layout != Layout::Long
            || !self.mapping.lists.is_empty()
            || self.mapping.names.is_some()
            || table.file_column.is_none()
        {
            return Ok(());
        }
        let having: Vec<usize> = columns.iter().flat_map(|&column| table.files_with(column)).collect();
        let Some((_, rows)) = table.files().into_iter().enumerate().find(|(file, _)| !having.contains(file))
        else {
            return Ok(());
        };
        let error =
            Error::new(ErrorKind::NotFound, format!("there is no column {}", quoted(table.name(columns[0]))));
        let remedy =
            message!("give the column the same name in every file, or leave it out with ", ["ignore"]);
        Err(error.in_file(&table.origin.file(rows.start)).help(remedy))
    }
}

/// Refuses settings for a variable that a pattern of names does not yield.
fn check_declared(variables: &[(&str, Vec<usize>)], options: &ReadOptions) -> Result<()> {
    let names: Vec<String> = variables.iter().map(|(name, _)| (*name).to_owned()).collect();
    let is_unknown = |(name, _): &&(String, Coding)| find_name(&names, name).is_empty();
    if options.value_col.is_some() || options.ignore.is_some() || options.by.is_some() {
        return Ok(());
    }
    let Some((name, _)) = options.variables.iter().find(is_unknown) else {
        return Ok(());
    };
    let error = Error::new(
        ErrorKind::NotFound,
        format!("the codebook has a variable {}, and the data do not", quoted(name)),
    );
    Err(error.help(format!("the variables are {}", listed(names.iter().map(quoted)))))
}
