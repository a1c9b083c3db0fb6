//! A rater's several ratings of one unit: the question about them, and their mean or set.

use std::borrow::Cow;

use super::bins::Bins;
use super::reshape::Sheet;
use crate::mapping::RaterSource;
use crate::values::{Coded, INVALID};
use crate::{
    Answer, Column, Doubt, Duplicates, Error, ErrorKind, Layout, Note, ReadOptions, Result, message,
};

/// A column that tells repeats apart is looked for among this many.
const SEARCHED_COLUMNS: usize = 50;
/// Two such columns are looked for among this many.
const PAIRED_COLUMNS: usize = 5;

/// Two cells of one rater and unit.
pub(super) struct Repeat {
    pub first_row: usize,
    pub second_row: usize,
    pub column: usize,
}

impl Sheet<'_> {
    /// Returns the columns in which the rows of one unit and rater are alike.
    fn repeat_key(&self) -> Vec<usize> {
        [self.unit_key(), self.mapping.raters.column().into_iter().collect()].concat()
    }

    /// Asks about the first repeat among rows that name their raters.
    pub fn ask_about_design(&self, options: &ReadOptions) -> Option<Error> {
        if options.duplicates.is_some() {
            return None;
        }
        let column = self.mapping.raters.column()?;
        let keys = self.table.keys(&self.repeat_key());
        let first_row = |row: usize| keys.first_rows[keys.of_row[row] as usize] as usize;
        let second_row = (0..self.table.rows).find(|&row| first_row(row) != row)?;
        Some(self.ask_about(&Repeat { first_row: first_row(second_row), second_row, column }))
    }

    pub fn ask_about(&self, repeat: &Repeat) -> Error {
        let table = &*self.table;
        let mapping = &self.mapping;
        let rater = match mapping.raters {
            RaterSource::Column(column) => Some(table.text(repeat.second_row, column).into_owned()),
            _ => mapping
                .rated
                .iter()
                .find(|rated| rated.column == repeat.column)
                .and_then(|rated| rated.rater.clone()),
        };
        let place = table.place(repeat.second_row, Some(mapping.raters.column().unwrap_or(repeat.column)));
        let before = table.place(repeat.first_row, None);
        let line = before.line.unwrap_or_default();
        let first = match before.file {
            Some(file) if Some(&file) != place.file.as_ref() => format!("{file}:{line}"),
            _ => format!("line {line}"),
        };
        let unit = table.names_of(&mapping.units, &[repeat.second_row as u32]).get(0).into_owned();

        let splitters = self.splitters();
        let mut answers = match &splitters[..] {
            [] => Vec::new(),
            &[column] => self.splitting_answers(column),
            pair => vec![self.pair_answer(pair)],
        };
        let rule = |meaning, rule| {
            Answer::new(meaning, ReadOptions { duplicates: Some(rule), ..ReadOptions::default() })
        };
        answers.push(rule("keep the first of each", Duplicates::First));
        answers.push(rule("keep the last of each", Duplicates::Last));
        answers.push(rule("take the mean of each rater's repeats", Duplicates::Mean));
        if splitters.is_empty() && mapping.occasion.is_none() {
            answers.push(Answer::new(
                "they are repeated ratings, in the order of their occasions",
                ReadOptions { occasion_col: Some(String::new()), ..ReadOptions::default() },
            ));
        }
        if mapping.raters.column().is_none() {
            answers.push(Answer::new(
                "each row is another unit",
                ReadOptions { unit_col: Some(Vec::new()), ..ReadOptions::default() },
            ));
        }
        answers.push(rule("the rows of a unit and rater make a set of labels", Duplicates::Set));
        Error::ask(Doubt::Repeat { rater, unit, first }, answers).at(place)
    }

    /// Finds the column with the fewest values that leaves no repeats; or, where repeats are common, two.
    fn splitters(&self) -> Vec<usize> {
        let table = &*self.table;
        let key = table.keys(&self.repeat_key());
        let is_sole_value =
            |column: usize| matches!(&self.mapping.rated[..], [only] if only.column == column);
        let is_rating = |column: usize| {
            self.mapping.rated.iter().any(|rated| rated.column == column && rated.rater.is_some())
        };
        let is_spare = |&column: &usize| {
            let is_kept = table.columns[column].len() == table.rows;
            is_kept && !table.columns[column].has_gaps() && !is_sole_value(column) && !is_rating(column)
        };
        let cells = |column: usize| table.columns[column].ids().cells();
        let mut spare: Vec<(usize, usize)> = (0..table.columns.len())
            .filter(is_spare)
            .take(SEARCHED_COLUMNS)
            .map(|column| (table.keys(&[column]).count(), column))
            .collect();
        spare.retain(|&(values, _)| values > 1 && 2 * values <= table.rows);
        let splits = |&&(_, column): &&(usize, usize)| key.with(cells(column)).all_distinct();
        if let Some(&(_, column)) = spare.iter().filter(splits).min() {
            return vec![column];
        }
        let keys = self.repeat_key();
        spare.retain(|(_, column)| !keys.contains(column) && 20 * key.count() < 19 * table.rows);
        spare.truncate(PAIRED_COLUMNS);
        for (position, &(_, first)) in spare.iter().enumerate() {
            let finer = key.with(cells(first));
            if let Some(&(_, second)) =
                spare[position + 1..].iter().find(|(_, second)| finer.with(cells(*second)).all_distinct())
            {
                return vec![first, second];
            }
        }
        Vec::new()
    }

    /// Makes two columns part of the unit. What was the unit becomes its cluster, so that it still counts once.
    fn pair_answer(&self, pair: &[usize]) -> Answer {
        let table = &*self.table;
        let mapping = &self.mapping;
        let unit_col = Some(table.references(&[&mapping.units, pair].concat()));
        let cluster = match (mapping.cluster, mapping.units.first()) {
            (None, Some(&unit)) => Some(table.reference(unit)),
            _ => None,
        };
        Answer::new(
            "these columns together say what was rated",
            ReadOptions { unit_col, cluster, ..ReadOptions::default() },
        )
    }

    fn splitting_answers(&self, column: usize) -> Vec<Answer> {
        let table = &*self.table;
        let mapping = &self.mapping;
        let name = Some(table.reference(column));
        let none = ReadOptions::default;
        let mut answers = Vec::new();
        if table.file_column == Some(column) {
            let unit_col = Some(table.references(&[&[column], &mapping.units[..]].concat()));
            answers.push(Answer::new("each file has units of its own", ReadOptions { unit_col, ..none() }));
        }
        if mapping.occasion.is_none() {
            answers.push(Answer::new(
                "compare raters within each of its values",
                ReadOptions { occasion_col: name.clone(), ..none() },
            ));
        }
        if mapping.group.is_none() {
            answers.push(Answer::new("a result for each of its values", ReadOptions { by: name, ..none() }));
        }
        answers
    }

    /// Makes one row of the rows of each unit and rater. `coded` has the values of each variable.
    pub fn merge_repeats(&self, rule: Duplicates, coded: &[&Coded], notes: &mut Vec<Note>) -> Result<Self> {
        let source = &*self.table;
        let has_raters =
            self.mapping.raters != RaterSource::Anonymous && self.mapping.layout != Layout::Table;
        let suits = |coded: &Coded| {
            if rule == Duplicates::Mean { coded.scale.is_numeric() } else { coded.scale.sets().is_empty() }
        };
        if !has_raters || !coded.iter().copied().all(suits) {
            let needs = if rule == Duplicates::Mean { "numbers" } else { "single labels" };
            let problem =
                message!(["duplicates", rule.to_string()], (format!(" needs {needs} from known raters")));
            return Err(source.error(ErrorKind::Options, problem).help(message!(
                "choose the columns with ",
                ["value-col"],
                ", or another rule"
            )));
        }
        let keys = source.keys(&self.repeat_key());
        let first_rows: Vec<usize> = keys.first_rows.iter().map(|&row| row as usize).collect();
        let bins = Bins::of(keys);
        let kept = self.mapping.keys();
        let mut table = self.with_rows(&first_rows, |column| kept.contains(&column))?;
        let mut merged = 0;
        for ((_, columns), coded) in self.mapping.variables().iter().zip(coded) {
            for (position, &column) in columns.iter().enumerate() {
                let cells = source.columns[column].cells();
                let codes = coded.of_column(position);
                let target = &mut table.columns[column];
                for bin in 0..bins.count() as u32 {
                    let all = bins.get(bin).iter().map(|&row| codes[cells[row as usize] as usize]);
                    let values: Vec<usize> =
                        all.filter(|&code| code < INVALID).map(|code| code as usize).collect();
                    merged += values.len().saturating_sub(1) as u64;
                    push_merged(target, rule, &values, coded);
                }
                target.seal();
            }
        }
        if merged > 0 {
            notes.push(Note::Duplicates { ratings: merged, rule });
        }
        Ok(Self { table: Cow::Owned(table), mapping: self.mapping.clone() })
    }
}

fn push_merged(column: &mut Column, rule: Duplicates, values: &[usize], coded: &Coded) {
    if values.is_empty() {
        column.pad(column.len() + 1, crate::table::ABSENT);
    } else if rule == Duplicates::Set {
        column.push_set(values.iter().map(|&value| coded.scale.label(value)));
    } else {
        // In one order, so that the rounding does not depend on that of the rows.
        let mut numbers: Vec<f64> = values.iter().map(|&value| coded.scale.numbers()[value]).collect();
        numbers.sort_by(f64::total_cmp);
        column.push_number(numbers.iter().sum::<f64>() / numbers.len() as f64);
    }
}
