//! From a table and its plan to the ratings of each variable and group.

mod counted;
mod ids;
mod rated;

use std::sync::Arc;

use ids::{Bins, Raters};
use rated::Gathered;

use crate::layout::{FILE_COLUMN, Plan};
use crate::table::{ABSENT, Keys};
use crate::text::{count, find_name, listed, quoted};
use crate::values::{self, INVALID, MISSING};
use crate::{
    Coding, Duplicates, Error, ErrorKind, InputRow, Layout, Names, Outcome, Ratings, ReadOptions, Result,
    Scale, Table, Variable, limits,
};
use coincide_ratings::parts::Design;

/// A table whose rows are sorted into units.
struct Frame<'a> {
    table: &'a mut Table,
    plan: &'a Plan,
    options: &'a ReadOptions,
    /// The rows of each unit.
    units: Bins,
    raters: Raters,
}

struct Group {
    name: Option<String>,
    units: Vec<u32>,
    /// The raters who appear in the group, where those may be fewer than all.
    roster: Option<Vec<u32>>,
    design: Design,
}

pub(crate) fn assemble(
    table: &mut Table,
    plan: &mut Plan,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<Variable>> {
    let raters = match plan.layout {
        Layout::Counts | Layout::Table => Raters { names: Names::of(["rows", "columns"]), ids: Vec::new() },
        _ => Raters::find(table, plan, options, notes)?,
    };
    let ids = plan
        .units
        .iter()
        .map(|&column| (column, "unit id"))
        .filter(|_| plan.layout != Layout::Table && !table.transposed);
    for (column, what) in ids
        .chain(plan.group.map(|column| (column, "group")))
        .chain(plan.cluster.map(|column| (column, "cluster")))
        .collect::<Vec<_>>()
    {
        ids::check_present(table, column, what, options)?;
    }
    let key: Vec<usize> =
        plan.units.iter().copied().chain(plan.group.filter(|_| !plan.units.is_empty())).collect();
    let units = Bins::of(table.keys(&key));
    let mut frame = Frame { table, plan, options, units, raters };
    let groups = frame.groups()?;
    notes.extend(frame.unmatched_note());

    let declared: Vec<String> = options.variables.iter().map(|(name, _)| name.clone()).collect();
    let mut variables = Vec::new();
    for (name, columns) in &plan.variables {
        let own = find_name(&declared, name).first().map(|&index| options.variables[index].1.clone());
        let needed = options.needed_level.filter(|_| own.is_none());
        let mut coding = own.unwrap_or_default().or(&options.coding);
        if coding.categories.is_none() {
            coding.categories = frame.table.order_of(columns)?;
        }
        let mut own_notes = Vec::new();
        for (ratings, group) in
            frame.variable(columns, &coding, needed, &groups, &mut own_notes)?.into_iter().zip(&groups)
        {
            variables.push(Variable {
                name: name.clone(),
                group: group.name.clone(),
                level: coding.level,
                ratings,
            });
        }
        notes.extend(
            own_notes
                .into_iter()
                .map(|note| if plan.variables.len() > 1 { format!("{name}: {note}") } else { note }),
        );
    }
    Ok(variables)
}

fn outcome_of(code: u32) -> Outcome {
    match code {
        MISSING => Outcome::Missing,
        INVALID => Outcome::Invalid,
        _ => Outcome::Rating,
    }
}

impl Frame<'_> {
    fn groups(&mut self) -> Result<Vec<Group>> {
        let all = 0..self.units.count() as u32;
        let Some(column) = self.plan.group else { return Ok(vec![self.group(None, all.collect())?]) };
        let tokens = all.map(|unit| self.table.columns[column].cells()[self.units.get(unit)[0] as usize]);
        let bins = Bins::of(Keys::of(tokens, self.table.columns[column].token_count()));
        let group = |bin: u32| {
            let name = self.table.text(self.units.get(bins.get(bin)[0])[0] as usize, column).into_owned();
            self.group(Some(name), bins.get(bin).to_vec())
        };
        (0..bins.count() as u32).map(group).collect()
    }

    fn group(&mut self, name: Option<String>, units: Vec<u32>) -> Result<Group> {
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
            .plan
            .frequency
            .map(|column| rows.iter().map(|&row| frequency(column, row as usize)).collect())
            .transpose()?;
        let clusters = self
            .plan
            .cluster
            .map(|column| units.iter().map(|&unit| self.cluster_of(unit, column)).collect())
            .transpose()?;
        let roster = self.plan.rater.filter(|_| name.is_some()).map(|column| {
            let rows = units.iter().flat_map(|&unit| self.units.get(unit));
            sorted_set(
                rows.map(|&row| self.raters.ids[self.table.columns[column].cells()[row as usize] as usize]),
            )
        });
        let raters = roster
            .as_ref()
            .map_or_else(|| self.raters.names.clone(), |roster| self.raters.names.subset(roster));
        let raters = Some(raters).filter(|_| self.plan.layout != Layout::Counts);
        let design =
            Design { units: self.table.names_of(&self.plan.units, &rows), raters, frequencies, clusters };
        Ok(Group { name, units, roster, design })
    }

    fn cluster_of(&self, unit: u32, column: usize) -> Result<u32> {
        let (rows, cells) = (self.units.get(unit), self.table.columns[column].cells());
        let Some(&other) = rows.iter().find(|&&row| cells[row as usize] != cells[rows[0] as usize]) else {
            return Ok(cells[rows[0] as usize]);
        };
        let problem =
            format!("this unit is in another cluster on line {}", self.table.origin.line(rows[0] as usize));
        Err(Error::new(ErrorKind::InvalidValue, problem)
            .at(self.table.place(other as usize, Some(column)))
            .help("a unit lies in one cluster; if ids repeat across clusters, add the cluster's column to --unit-col"))
    }

    /// With one file per rater, lists the ids that some file lacks.
    fn unmatched_note(&mut self) -> Option<String> {
        self.plan.rater.filter(|&column| self.table.names[column] == FILE_COLUMN)?;
        let rows = (0..self.units.count() as u32)
            .map(|unit| self.units.get(unit))
            .filter(|rows| rows.len() < self.raters.names.len());
        let rows: Vec<u32> = rows.map(|rows| rows[0]).collect();
        let names = self.table.names_of(&self.plan.units, &rows);
        (!rows.is_empty()).then(|| {
            format!(
                "Not in every file: {}, namely {}.",
                count(rows.len() as u64, "unit"),
                listed(names.iter().map(quoted))
            )
        })
    }

    /// Reads one variable, and returns its ratings in each group.
    fn variable(
        &mut self,
        columns: &[usize],
        coding: &Coding,
        needed: Option<crate::Level>,
        groups: &[Group],
        notes: &mut Vec<String>,
    ) -> Result<Vec<Ratings>> {
        let layout = self.plan.layout;
        let row_labels = self.plan.units.first().copied().filter(|_| layout == Layout::Table);
        let categories = matches!(layout, Layout::Counts | Layout::Table)
            .then(|| counted::category_table(self.table, columns, row_labels));
        let mut coded = match &categories {
            Some(categories) => values::code(categories, &[0], coding, needed, notes)?,
            None => self
                .check_in_every_file(columns)
                .and_then(|()| values::code(self.table, columns, coding, needed, notes))?,
        };
        let codes = categories.map(|categories| counted::codes_of(&categories, &coded)).unwrap_or_default();
        // A header lists its categories whether or not they were used.
        if !codes.is_empty() {
            coded.scale.declare();
        }
        let scale = Arc::new(std::mem::take(&mut coded.scale));

        let (mut all, mut duplicates) = (Vec::new(), 0);
        for group in groups {
            let mut design = group.design.clone();
            let gathered = match layout {
                Layout::Counts => self.gather_counts(&group.units, columns, &codes)?,
                Layout::Table => {
                    let (gathered, frequencies) = self.gather_cross_table(&group.units, columns, &codes)?;
                    (design.units, design.frequencies) =
                        (Names::numbered(frequencies.len()), Some(frequencies.into()));
                    gathered
                }
                _ => {
                    self.gather(&group.units, columns, &coded).map_err(|repeat| self.repeat_error(repeat))?
                }
            };
            duplicates += gathered.duplicates;
            all.push(self.finish(gathered, &scale, group, design)?);
        }
        if let (1.., Some(kept)) = (duplicates, self.options.duplicates) {
            notes.push(format!("Left out {}, keeping the {kept} of each.", count(duplicates, "duplicate")));
        }
        Ok(all)
    }

    /// A rating column that one file lacks is misspelled there more often than not.
    fn check_in_every_file(&self, columns: &[usize]) -> Result<()> {
        let &[column] = columns else { return Ok(()) };
        let starts: Vec<usize> =
            self.table.origin.files.iter().map(|(row, _)| row).chain([self.table.rows]).collect();
        let lacks = |ends: &&[usize]| {
            ends[0] < ends[1]
                && self.table.columns[column].cells()[ends[0]..ends[1]].iter().all(|&token| token == ABSENT)
        };
        match starts.windows(2).find(lacks).filter(|_| starts.len() > 2 && self.plan.layout == Layout::Long) {
            Some(ends) => Err(Error::new(
                ErrorKind::NotFound,
                format!("there is no column {}", quoted(self.table.name(column))),
            )
            .in_file(&self.table.origin.file(ends[0]))
            .help("give the column the same name in every file")),
            None => Ok(()),
        }
    }

    /// Narrows the scale and the raters to what the group holds, as if it had been read alone.
    fn finish(
        &self,
        gathered: Gathered,
        scale: &Arc<Scale>,
        group: &Group,
        design: Design,
    ) -> Result<Ratings> {
        let Gathered { mut entries, mut rows, duplicates } = gathered;
        let position = |set: &[u32], item: u32| set.partition_point(|&other| other < item) as u32;
        let mut scale = scale.clone();
        if !scale.is_declared() && (group.name.is_some() || duplicates > 0) {
            let used = sorted_set(entries.values.iter().copied());
            entries.values.iter_mut().for_each(|value| *value = position(&used, *value));
            scale = Arc::new(scale.subset(&used));
        }
        if let Some(roster) = &group.roster {
            let raters =
                entries.raters.iter_mut().chain(rows.iter_mut().filter_map(|row| row.rater.as_mut()));
            raters.for_each(|rater| *rater = position(roster, *rater));
        }
        let files: Vec<&Arc<str>> = self.table.origin.files.iter().map(|(_, file)| file).collect();
        rows.sort_by_cached_key(|row| (files.iter().position(|file| **file == row.file), row.line));
        let weighted = design.frequencies.is_some() || !entries.counts.is_empty();
        let ratings = Ratings::new(entries, scale, design, rows);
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
        let (file, line) = self.table.file_and_line(row, column);
        InputRow { file, line, unit, rater, text: self.table.text(row, column).into_owned(), outcome }
    }
}

fn sorted_set(items: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut items: Vec<u32> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
