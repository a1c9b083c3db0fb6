//! Bringing a table into one of the two shapes that are gathered: a rater for each column, or for each row.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::mapping::{Mapping, Rated, RaterSource};
use crate::table::{ABSENT, Runs, list};
use crate::text::{count, quoted};
use crate::{Column, Error, ErrorKind, Layout, Note, Result, Table, message};

/// A table with its mapping.
pub(super) struct Sheet<'a> {
    pub table: Cow<'a, Table>,
    pub mapping: Mapping,
}

impl<'a> Sheet<'a> {
    /// Gives every unit, occasion and rater that is not a column's name a column of its own.
    pub fn plain(table: &'a Table, mapping: &Mapping, notes: &mut Vec<Note>) -> Result<Self> {
        let mut sheet = Self { table: Cow::Borrowed(table), mapping: mapping.clone() };
        if let RaterSource::Column(rater) = mapping.raters {
            sheet.name_raters_by_file(rater, notes);
        }
        if !mapping.lists.is_empty() {
            notes.push(Note::Entries);
            sheet = sheet.unnest()?;
        } else if mapping.rated.iter().any(|rated| rated.unit.is_some() || rated.occasion.is_some()) {
            sheet = sheet.melt()?;
        }
        if sheet.mapping.raters == RaterSource::Sole {
            let mut name = Column::default();
            name.push_text("unnamed");
            let only = name.take((0..sheet.table.rows).map(|_| Some(0)));
            sheet.mapping.raters = RaterSource::Column(sheet.table.to_mut().push("rater", only));
        }
        if sheet.mapping.units.is_empty() {
            sheet.number_units(notes)?;
        }
        Ok(sheet)
    }

    /// A file without the rater's column, such as a model's answers, is one rater.
    fn name_raters_by_file(&mut self, rater: usize, notes: &mut Vec<Note>) {
        let Some(names) = self.table.file_column else { return };
        let named = self.table.files_with(rater);
        for (_, rows) in self.table.files().into_iter().enumerate().filter(|(file, _)| !named.contains(file))
        {
            notes.push(Note::RaterByFile { file: self.table.origin.file(rows.start).to_string() });
            let name = self.table.text(rows.start, names).into_owned();
            let column = &mut self.table.to_mut().columns[rater];
            column.fill(rows, &name);
            column.seal();
        }
    }

    /// Starts a table of the given rows, with the cells of every column that `keeps`. The others are empty.
    pub fn with_rows(&self, rows: &[usize], keeps: impl Fn(usize) -> bool) -> Result<Table> {
        let source = &*self.table;
        let kept = (0..source.columns.len()).filter(|&column| keeps(column)).count();
        Table::check_size(rows.len(), kept + 1)?;
        let take = |(index, column): (usize, &Column)| match keeps(index) {
            true => column.clone().take(rows.iter().copied().map(Some)),
            false => Column::default(),
        };
        Ok(Table {
            names: source.names.clone(),
            columns: source.columns.iter().enumerate().map(take).collect(),
            rows: rows.len(),
            origin: source.origin.of_rows(rows.iter().copied()),
            delimiter: source.delimiter,
            shape: source.shape,
            file_column: source.file_column.filter(|&column| keeps(column)),
            ..Table::default()
        })
    }

    /// Gives each entry of the lists a row.
    fn unnest(self) -> Result<Self> {
        let source = &*self.table;
        let mut mapping = self.mapping.clone();
        let used = [mapping.keys(), mapping.rated_columns()].concat();
        let lists = &self.mapping.lists;
        let has_listed_key = mapping.keys().iter().any(|key| lists.contains(key));
        let mut columns = vec![Column::default(); lists.len()];
        let mut rows = Vec::new();
        let mut positions = Vec::new();
        for row in 0..source.rows {
            let tokens: Vec<Cow<'_, str>> =
                lists.iter().map(|&column| source.columns[column].cell(row).raw()).collect();
            let entries: Vec<Vec<Cow<'_, str>>> = tokens.iter().map(|token| list::split(token)).collect();
            let length = entries.iter().map(Vec::len).max().unwrap_or(0);
            for ((column, entries), &list) in columns.iter_mut().zip(&entries).zip(lists) {
                if has_listed_key && !entries.is_empty() && entries.len() < length {
                    let problem = format!("this list is shorter than the {length} entries beside it");
                    let error = Error::new(ErrorKind::Ragged, problem).at(source.place(row, Some(list)));
                    return Err(error.help("write null for each missing entry"));
                }
                for entry in entries {
                    column.push_text(entry);
                }
                column.pad(rows.len() + length, ABSENT);
            }
            rows.extend(std::iter::repeat_n(row, length));
            positions.extend(0..length);
        }
        if rows.is_empty() {
            return Err(source.error(ErrorKind::Empty, "there are no ratings: every list is empty"));
        }

        let mut table = self.with_rows(&rows, |column| used.contains(&column) && !lists.contains(&column))?;
        for (&list, mut column) in lists.iter().zip(columns) {
            column.tidy();
            column.seal();
            table.columns[list] = column;
        }
        if mapping.units.is_empty() {
            let is_row_a_rater = mapping.raters.column().is_some_and(|rater| !lists.contains(&rater));
            mapping.units =
                vec![table.push("unit", numbers(if is_row_a_rater { &positions } else { &rows }))];
        }
        Ok(Self { table: Cow::Owned(table), mapping })
    }

    /// Stacks the columns whose names give a unit or an occasion, so that each variable has one.
    fn melt(self) -> Result<Self> {
        let source = &*self.table;
        let mut mapping = self.mapping.clone();
        let variables = self.mapping.variables();
        // The columns that share a rater, a unit and an occasion fill the same rows.
        let mut blocks: Vec<(&Rated, Vec<Option<usize>>)> = Vec::new();
        let mut known = HashMap::default();
        for rated in &self.mapping.rated {
            let block = *known.entry((&rated.rater, &rated.unit, &rated.occasion)).or_insert(blocks.len());
            if block == blocks.len() {
                blocks.push((rated, vec![None; variables.len()]));
            }
            let variable = variables.iter().position(|(name, _)| *name == rated.variable).unwrap_or_default();
            if let Some(twin) = blocks[block].1[variable].replace(rated.column) {
                return Err(source.repeated_name(&[twin, rated.column]));
            }
        }
        Table::check_size(source.rows * blocks.len(), variables.len())?;
        let rows: Vec<usize> = blocks.iter().flat_map(|_| 0..source.rows).collect();
        let keys = mapping.keys();
        let mut table = self.with_rows(&rows, |column| keys.contains(&column))?;

        let mut spread = |name: &str, part: fn(&Rated) -> &Option<String>| {
            let mut names = Column::default();
            for (rated, _) in &blocks {
                names.push_text(part(rated).as_ref()?);
            }
            Some(table.push(name, names.take((0..rows.len()).map(|row| Some(row / source.rows)))))
        };
        mapping.units.extend(spread("unit", |rated| &rated.unit));
        mapping.occasion = spread("occasion", |rated| &rated.occasion).or(mapping.occasion);
        mapping.raters = spread("rater", |rated| &rated.rater).map_or(mapping.raters, RaterSource::Column);
        if mapping.raters == RaterSource::Row {
            mapping.raters = RaterSource::Column(table.push("rater", numbers(&rows)));
        } else if mapping.units.is_empty() {
            mapping.units = vec![table.push("unit", numbers(&rows))];
        }

        mapping.rated.clear();
        for (variable, (name, columns)) in variables.iter().enumerate() {
            let mut stacked = Column::default();
            let mut former_names = Runs::default();
            for (_, columns) in &blocks {
                let start = stacked.len();
                if let Some(column) = columns[variable] {
                    former_names.set(start, source.name(column));
                    stacked.append(&source.columns[column])?;
                }
                stacked.pad(start + source.rows, ABSENT);
            }
            stacked.declared.order = source.order_of(columns)?;
            let column = table.push(name, stacked);
            table.former_names.resize_with(column, Runs::default);
            table.former_names.push(former_names);
            mapping.rated.push(Rated::new(column, *name));
        }
        Ok(Self { table: Cow::Owned(table), mapping })
    }

    pub fn lacks_ids(&self) -> Error {
        let error = self.table.error(ErrorKind::Options, "nothing says which rows are about one unit");
        error.help(message!("name the column of unit ids with ", ["unit-col"]))
    }

    /// Without ids, a unit is a position among a rater's rows.
    fn number_units(&mut self, notes: &mut Vec<Note>) -> Result<()> {
        let mapping = &mut self.mapping;
        let needs_ids = mapping.occasion.is_some()
            || (mapping.raters == RaterSource::Anonymous && mapping.layout == Layout::Long);
        if needs_ids {
            return Err(self.lacks_ids());
        }
        let Some(rater) = mapping.raters.column() else { return Ok(()) };
        let raters = self.table.keys(&[rater]);
        let (positions, lengths) = raters.positions();
        if let Some(other) = lengths.iter().position(|&length| length != lengths[0]) {
            let has = |index: usize| {
                let name = self.table.text(raters.first_rows[index] as usize, rater);
                format!("{} has {}", quoted(name), count(lengths[index] as u64, "row"))
            };
            let problem = format!("the rows cannot be paired by position: {} and {}", has(0), has(other));
            let error = Error::new(ErrorKind::Ragged, problem);
            return Err(error.help(message!("give each unit an id, and name its column with ", ["unit-col"])));
        }
        notes.push(Note::ByPosition);
        mapping.units = vec![self.table.to_mut().push("position", numbers(&positions))];
        Ok(())
    }
}

/// Makes a column that counts from 1.
pub(super) fn numbers(positions: &[usize]) -> Column {
    let mut column = Column::default();
    for number in 1..=positions.iter().max().map_or(0, |last| last + 1) {
        column.push_text(&number.to_string());
    }
    column.take(positions.iter().copied().map(Some))
}
