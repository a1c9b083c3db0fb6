//! Columns by their names, numbers, patterns and ranges.

use wildmatch::WildMatch;

use super::{LEVELS, Table};
use crate::text::{clean, fold, listed, quoted};
use crate::{Error, ErrorKind, Result};

/// A longer run of neighbouring columns is written as a range.
const LONGEST_LIST: usize = 6;

/// A column with a longer name is given by its number.
const LONGEST_NAME: usize = 48;

impl Table {
    /// Returns a column's name, or its number from 1 if it has none.
    pub(crate) fn name(&self, column: usize) -> String {
        match self.names.get(column) {
            Some(name) if !name.is_empty() => name.clone(),
            _ => (column + 1).to_string(),
        }
    }

    /// Returns what an option must say to mean this column alone.
    pub(crate) fn reference(&self, column: usize) -> String {
        // A line break in a header is a space in an option.
        let name = self.name(column).split_whitespace().collect::<Vec<_>>().join(" ");
        let is_plain =
            name.chars().count() <= LONGEST_NAME && !name.contains(char::is_control) && !name.contains(" # ");
        let names = [name, (column + 1).to_string()].into_iter().skip(usize::from(!is_plain));
        names
            .into_iter()
            .find(|name| self.named(name) == [column])
            .unwrap_or_else(|| format!("#{}", column + 1))
    }

    /// Returns the shortest list that [`Table::select`] reads as these columns.
    pub(crate) fn references(&self, columns: &[usize]) -> Vec<String> {
        if let Some(pattern) = self.pattern_of(columns) {
            return vec![pattern];
        }
        let mut references = Vec::new();
        for run in columns.chunk_by(|a, b| a + 1 == *b) {
            match run {
                [first, .., last] if run.len() > LONGEST_LIST => {
                    references.push(format!("{}:{}", self.reference(*first), self.reference(*last)));
                }
                _ => references.extend(run.iter().map(|&column| self.reference(column))),
            }
        }
        references
    }

    /// Finds a pattern such as `Q*` that selects just these many columns, where they lie scattered.
    fn pattern_of(&self, columns: &[usize]) -> Option<String> {
        let first = &self.names[*columns.get(LONGEST_LIST)?];
        let is_common =
            |end: &usize| columns.iter().all(|&column| self.names[column].starts_with(&first[..*end]));
        let end =
            first.char_indices().map(|(at, _)| at).take_while(is_common).last().filter(|&end| end > 0)?;
        let pattern = format!("{}*", &first[..end]);
        let is_plain = !pattern.contains(char::is_control);
        (is_plain && self.select(std::slice::from_ref(&pattern)).is_ok_and(|found| found == columns))
            .then_some(pattern)
    }

    fn matching(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.names.len()).filter(|&column| test(&self.names[column])).collect()
    }

    /// Finds the columns of one name. The closest kind of match wins.
    fn named(&self, wanted: &str) -> Vec<usize> {
        let exact = clean(wanted);
        let folded = fold(wanted);
        let tests: [&dyn Fn(&str) -> bool; 3] =
            [&|name| name == exact, &|name| fold(name) == folded, &|name| {
                name.split_once(LEVELS).is_some_and(|(_, lower)| fold(lower) == folded)
            }];
        let by_name = tests.iter().map(|test| self.matching(test)).find(|found| !found.is_empty());
        let number = wanted
            .trim()
            .trim_start_matches('#')
            .parse()
            .ok()
            .filter(|number| (1..=self.columns.len()).contains(number));
        by_name.unwrap_or_else(|| number.map(|number| number - 1).into_iter().collect())
    }

    fn range(&self, wanted: &str) -> Option<Vec<usize>> {
        wanted.match_indices(':').find_map(|(colon, _)| {
            let first = *self.named(&wanted[..colon]).first()?;
            let last = *self.named(&wanted[colon + 1..]).last()?;
            Some((first.min(last)..=first.max(last)).collect())
        })
    }

    /// Finds one column.
    pub(crate) fn find(&self, wanted: &str) -> Result<usize> {
        match self.named(wanted)[..] {
            [column] => Ok(column),
            [] => Err(self.no_column(wanted)),
            ref columns => Err(self.repeated_name(columns)),
        }
    }

    /// Finds a list of columns, each once. An entry that is no name may be a pattern such as `Q*`, a
    /// range such as `Q1:Q20`, or the record that holds the fields `a.b`.
    pub(crate) fn select(&self, wanted: &[String]) -> Result<Vec<usize>> {
        let mut columns = Vec::new();
        for entry in wanted {
            let mut found = self.named(entry);
            if found.len() > 1 {
                return Err(self.repeated_name(&found));
            }
            if found.is_empty() {
                let patterns = [fold(entry), fold(entry) + ".*"].map(|pattern| WildMatch::new(&pattern));
                let fits = |name: &str| patterns.iter().any(|pattern| pattern.matches(&fold(name)));
                found = self.range(entry).unwrap_or_else(|| self.matching(fits));
                found.retain(|&column| self.file_column != Some(column));
            }
            if found.is_empty() {
                return Err(self.no_column(entry));
            }
            columns.append(&mut found);
        }
        let mut seen = vec![false; self.columns.len()];
        columns.retain(|&column| !std::mem::replace(&mut seen[column], true));
        Ok(columns)
    }

    /// Lists the columns for a message.
    pub(crate) fn listing(&self) -> String {
        listed((0..self.columns.len()).map(|column| quoted(self.name(column))))
    }

    fn no_column(&self, wanted: &str) -> Error {
        self.error(ErrorKind::NotFound, format!("there is no column {}", quoted(wanted)))
            .help(format!("the columns are {}", self.listing()))
    }

    pub(crate) fn repeated_name(&self, columns: &[usize]) -> Error {
        let numbers = listed(columns.iter().map(|column| column + 1));
        self.error(
            ErrorKind::Duplicate,
            format!("more than one column is named {}", quoted(self.name(columns[0]))),
        )
        .help(format!("give each its own name, or choose one by its number: {numbers}"))
    }
}
