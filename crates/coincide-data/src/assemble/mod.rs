//! From a table and its mapping to the ratings of each variable and group. It validates, and guesses nothing.

mod bins;
mod clusters;
mod coding;
mod counted;
mod dense;
mod ids;
mod long;
mod occasions;
mod rated;
mod repeats;
mod reshape;

use std::sync::Arc;

use coincide_ratings::Occasions;
use coincide_ratings::parts::{Design, Entries};
use rayon::prelude::*;

use bins::Bins;
use coding::Values;
#[cfg(feature = "codebook")]
pub(crate) use coding::settings_of;
use ids::Raters;
use rated::Gathered;
use reshape::Sheet;

use crate::mapping::{Mapping, RaterSource};
use crate::table::Keys;
use crate::values::{INVALID, MISSING, Purpose};
use crate::{
    Duplicates, Error, ErrorKind, InputRow, Layout, Names, Note, Outcome, Ratings, ReadOptions, Reading,
    Result, Scale, Table, Variable, limits, message,
};

/// A table whose rows are sorted into units.
struct Frame<'a> {
    sheet: &'a Sheet<'a>,
    table: &'a Table,
    mapping: &'a Mapping,
    options: &'a ReadOptions,
    /// The rows of each unit.
    units: Bins,
    raters: Raters,
}

/// What the codes of a variable's tokens are positions in.
enum Codes {
    OfScale(Arc<Scale>),
    OfNumbers(Vec<f64>),
}

struct Group {
    name: Option<String>,
    units: Vec<u32>,
    /// The raters who appear in the group, where those may be fewer than all.
    roster: Option<Vec<u32>>,
    design: Design,
}

pub(crate) fn assemble(
    table: &Table,
    mapping: &Mapping,
    options: &ReadOptions,
    purpose: Purpose,
    reading: &mut Reading,
) -> Result<Vec<Variable>> {
    let notes = &mut reading.notes;
    let mut sheet = Sheet::plain(table, mapping, notes)?;
    let raters = Raters::find(&mut sheet, options, notes)?;
    ids::check_keys(&sheet, options)?;
    if options.numbers_repeats() {
        sheet.number_repeats(&raters)?;
    }
    // Repeats come first, since a fault in the values may lie in a column that only tells them apart.
    let mut coded = sheet
        .code((table, mapping), options, purpose, notes)
        .map_err(|error| sheet.ask_about_design(options).unwrap_or(error))?;
    if let Some(rule @ (Duplicates::Mean | Duplicates::Set)) = options.duplicates {
        sheet = sheet.merge_repeats(rule, &Vec::from_iter(coded.iter().filter_map(Values::coded)), notes)?;
        coded = sheet.code((table, mapping), &coding::after_merging(mapping, options), purpose, notes)?;
    }

    let mut units = Bins::of(sheet.table.keys(&sheet.unit_key()));
    if let Some(note) = sheet.rank_occasions(&units, &raters) {
        notes.push(note);
        units = Bins::of(sheet.table.keys(&sheet.unit_key()));
    }
    let by_key = clusters::default_column(&sheet.table, &sheet.mapping, options, &units, notes);
    if let Some(column) = by_key {
        reading.cluster_column = Some(sheet.table.name(column));
        sheet.mapping.cluster = by_key;
    }
    let frame = Frame { sheet: &sheet, table: &sheet.table, mapping: &sheet.mapping, options, units, raters };
    let groups = frame.groups()?;
    notes.extend(frame.unmatched_note());
    let variables = frame.mapping.variables();
    let mut all = Vec::new();
    for ((name, columns), coded) in variables.iter().zip(coded) {
        let (ratings, duplicates) = frame.variable(columns, coded, &groups)?;
        if let (1.., Some(rule)) = (duplicates, options.duplicates) {
            let note = Note::Duplicates { ratings: duplicates, rule };
            notes.push(if variables.len() > 1 { note.about(name) } else { note });
        }
        let level = coding::settings_of(name, options).0.level;
        for (ratings, group) in ratings.into_iter().zip(&groups) {
            all.push(Variable { name: (*name).to_owned(), group: group.name.clone(), level, ratings });
        }
    }
    Ok(all)
}

impl Sheet<'_> {
    /// Returns the columns in which the rows of one unit are alike.
    fn unit_key(&self) -> Vec<usize> {
        let Mapping { units, occasion, group, .. } = &self.mapping;
        if units.is_empty() {
            return Vec::new();
        }
        units.iter().chain(occasion).chain(group).copied().collect()
    }
}

fn outcome_of(code: u32) -> Outcome {
    match code {
        MISSING => Outcome::Missing,
        INVALID => Outcome::Invalid,
        _ => Outcome::Rating,
    }
}

impl Frame<'_> {
    fn groups(&self) -> Result<Vec<Group>> {
        let all = 0..self.units.count() as u32;
        let Some(column) = self.mapping.group else { return Ok(vec![self.group(None, all.collect())?]) };
        let ids = self.table.columns[column].ids();
        let tokens = all.map(|unit| ids.cells()[self.units.get(unit)[0] as usize]);
        let bins = Bins::of(Keys::of(tokens, ids.token_count()));
        let group = |bin: u32| {
            let name = self.table.text(self.units.get(bins.get(bin)[0])[0] as usize, column).into_owned();
            self.group(Some(name), bins.get(bin).to_vec())
        };
        (0..bins.count() as u32).map(group).collect()
    }

    fn group(&self, name: Option<String>, units: Vec<u32>) -> Result<Group> {
        let last = self.options.duplicates == Some(Duplicates::Last);
        let kept_row =
            |&unit: &u32| self.units.get(unit)[if last { self.units.get(unit).len() - 1 } else { 0 }];
        let rows: Vec<u32> = units.iter().map(kept_row).collect();
        let frequency = |column: usize, row: usize| {
            counted::whole_number(self.table, row, column)?.ok_or_else(|| {
                Error::new(ErrorKind::InvalidValue, "the frequency is missing")
                    .at(self.table.place(row, Some(column)))
                    .help("fill it in, or delete the row")
            })
        };
        let frequencies = self
            .mapping
            .frequency
            .map(|column| rows.iter().map(|&row| frequency(column, row as usize)).collect())
            .transpose()?;
        let repeated = self.mapping.occasion.map(|column| self.occasions(&rows, column));
        let (subjects, occasions) = repeated.unzip();
        let clusters = match self.mapping.cluster {
            Some(column) => {
                Some(units.iter().map(|&unit| self.cluster_of(unit, column)).collect::<Result<_>>()?)
            }
            None if self.options.refuses_clusters() => None,
            None => subjects.map(Arc::from),
        };
        // Without groups, every rater is on the roster.
        let rater_column = if name.is_some() { self.mapping.raters.column() } else { None };
        let roster =
            rater_column.map(|column| {
                let rows = units.iter().flat_map(|&unit| self.units.get(unit));
                sorted_set(rows.map(|&row| {
                    self.raters.ids[self.table.columns[column].ids().cells()[row as usize] as usize]
                }))
            });
        let raters = roster
            .as_ref()
            .map_or_else(|| self.raters.names.clone(), |roster| self.raters.names.subset(roster));
        let raters = (self.mapping.raters != RaterSource::Anonymous).then_some(raters);
        let named_by: Vec<usize> = self.mapping.units.iter().copied().chain(self.mapping.occasion).collect();
        let design =
            Design { units: self.table.names_of(&named_by, &rows), raters, frequencies, clusters, occasions };
        Ok(Group { name, units, roster, design })
    }

    /// Numbers the subjects and the occasions of a group, given a row of each of its units.
    fn occasions(&self, rows: &[u32], column: usize) -> (Vec<u32>, Arc<Occasions>) {
        let keys = |columns: &[usize]| self.table.keys_among(columns, rows);
        let subjects = keys(&self.mapping.units).of_row;
        let occasions = keys(&[column]);
        let named_in: Vec<u32> = occasions.first_rows.iter().map(|&first| rows[first as usize]).collect();
        let occasions =
            Occasions::new(&subjects, occasions.of_row, self.table.names_of(&[column], &named_in));
        (subjects, Arc::new(occasions))
    }

    fn cluster_of(&self, unit: u32, column: usize) -> Result<u32> {
        let rows = self.units.get(unit);
        let cells = self.table.columns[column].ids().cells();
        let Some(&other) = rows.iter().find(|&&row| cells[row as usize] != cells[rows[0] as usize]) else {
            return Ok(cells[rows[0] as usize]);
        };
        let problem =
            format!("this unit is in another cluster on line {}", self.table.origin.line(rows[0] as usize));
        Err(Error::new(ErrorKind::InvalidValue, problem)
            .at(self.table.place(other as usize, Some(column)))
            .help(message!(
                "a unit lies in one cluster; if ids repeat across clusters, add the cluster's column to ",
                ["unit-col"]
            )))
    }

    /// With one file per rater, lists the ids that some file lacks.
    fn unmatched_note(&self) -> Option<Note> {
        self.mapping.raters.column().filter(|&column| self.table.file_column == Some(column))?;
        let all = (0..self.units.count() as u32).map(|unit| self.units.get(unit));
        let rows: Vec<u32> =
            all.filter(|rows| rows.len() < self.raters.names.len()).map(|rows| rows[0]).collect();
        let names = self.table.names_of(&self.mapping.units, &rows);
        (!rows.is_empty()).then(|| Note::NotInEveryFile { units: names.iter().map(String::from).collect() })
    }

    /// Returns one variable's ratings in each group, and how many duplicates were left out.
    fn variable(&self, columns: &[usize], values: Values, groups: &[Group]) -> Result<(Vec<Ratings>, u64)> {
        let (coded, codes) = match values {
            Values::Coded(mut coded) => {
                let scale = Arc::new(std::mem::take(&mut coded.scale));
                (coded, Codes::OfScale(scale))
            }
            Values::Scores(scores) => {
                if let [group] = groups
                    && self.is_dense(group, columns)
                {
                    return Ok((vec![self.dense_scores(&scores.numbers, group)], 0));
                }
                (scores.as_codes(self.table, columns), Codes::OfNumbers(scores.numbers))
            }
        };
        let mut all = Vec::new();
        let mut duplicates = 0;
        for group in groups {
            let mut design = group.design.clone();
            let gathered = match (self.mapping.layout, self.mapping.raters) {
                (Layout::Counts, _) => self.gather_counts(&group.units, columns, coded.of_column(0))?,
                (Layout::Table, _) => {
                    let (gathered, frequencies) =
                        self.gather_cross_table(&group.units, columns, coded.of_column(0))?;
                    design.units = Names::numbered(frequencies.len());
                    design.frequencies = Some(frequencies.into());
                    gathered
                }
                (_, RaterSource::Anonymous) => self.gather_anonymous(&group.units, columns, &coded),
                _ => self
                    .gather(&group.units, columns, &coded)
                    .map_err(|repeat| self.sheet.ask_about(&repeat))?,
            };
            duplicates += gathered.duplicates;
            all.push(self.finish(gathered, &codes, group, design)?);
        }
        Ok((all, duplicates))
    }

    /// Narrows the scale and the raters to what the group holds, as if it had been read alone.
    fn finish(&self, gathered: Gathered, codes: &Codes, group: &Group, design: Design) -> Result<Ratings> {
        let Gathered { mut entries, mut rows, duplicates } = gathered;
        if let Some(roster) = &group.roster {
            let raters =
                entries.raters.iter_mut().chain(rows.iter_mut().filter_map(|row| row.rater.as_mut()));
            raters.for_each(|rater| *rater = position(roster, *rater));
        }
        let files: Vec<&Arc<str>> = self.table.origin.files.iter().map(|(_, file)| file).collect();
        rows.sort_by_cached_key(|row| (files.iter().position(|file| **file == row.file), row.line));
        let weighted = design.frequencies.is_some() || !entries.counts.is_empty();
        let ratings = match codes {
            Codes::OfScale(scale) if !scale.is_declared() && (group.name.is_some() || duplicates > 0) => {
                let scale = narrowed(scale, &mut entries);
                Ratings::new(entries, Arc::new(scale), design, rows)
            }
            Codes::OfScale(scale) => Ratings::new(entries, scale.clone(), design, rows),
            Codes::OfNumbers(all) => {
                let values = std::mem::take(&mut entries.values);
                let numbers =
                    values.par_iter().with_min_len(1 << 14).map(|&code| all[code as usize]).collect();
                Ratings::of_numbers(entries, numbers, design, rows)
            }
        };
        if weighted {
            let sizes = ratings
                .units()
                .enumerate()
                .map(|(index, unit)| unit.size().max(1).saturating_mul(ratings.frequency(index)));
            limits::check("counted ratings", sizes.fold(0, u64::saturating_add), limits::COUNTED_RATINGS)
                .map_err(|error| error.at(self.table.whole()).help("check the counts and frequencies"))?;
        }
        Ok(ratings)
    }

    fn input_row(
        &self,
        row: usize,
        column: usize,
        unit: u32,
        rater: Option<u32>,
        outcome: Outcome,
    ) -> InputRow {
        let file = self.table.origin.file(row);
        let line = self.table.origin.line(row);
        InputRow { file, line, unit, rater, text: self.table.text(row, column).into_owned(), outcome }
    }
}

/// Returns the part of a scale that some entries use, and makes their values indices into it.
fn narrowed(scale: &Scale, entries: &mut Entries) -> Scale {
    let used = sorted_set(entries.values.iter().copied());
    for value in &mut entries.values {
        *value = position(&used, *value);
    }
    scale.subset(&used)
}

fn position(set: &[u32], item: u32) -> u32 {
    set.partition_point(|&other| other < item) as u32
}

fn sorted_set(items: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut items: Vec<u32> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
