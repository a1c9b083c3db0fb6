//! Numbering occasions that have no column, or whose names differ from unit to unit or from rater to rater.

use super::bins::Bins;
use super::ids::Raters;
use super::reshape::{Sheet, numbers};
use crate::table::Keys;
use crate::values::quantities;
use crate::{Note, Result};

impl Sheet<'_> {
    /// Gives each row an occasion: its position among the rows of its unit and rater.
    pub fn number_repeats(&mut self, raters: &Raters) -> Result<()> {
        if self.mapping.units.is_empty() {
            return Err(self.lacks_ids());
        }
        let (positions, _) = self.with_raters(self.table.keys(&self.unit_key()), raters).positions();
        self.set_occasions(&positions);
        Ok(())
    }

    /// Replaces occasions that cannot be compared as they stand, such as dates, by their ranks: within each unit if no
    /// unit has them all, and within each rater of it if raters never meet on one. `listed` has the rows of each unit
    /// and occasion.
    pub fn rank_occasions(&mut self, listed: &Bins, raters: &Raters) -> Option<Note> {
        let column = self.mapping.occasion?;
        let table = &*self.table;
        let subject_key: Vec<usize> = self.mapping.units.iter().copied().chain(self.mapping.group).collect();
        let first_rows: Vec<u32> = (0..listed.count() as u32).map(|unit| listed.get(unit)[0]).collect();
        let (_, occasions_of_each) = table.keys_among(&subject_key, &first_rows).positions();
        let are_shared =
            occasions_of_each.iter().max() == Some(&table.keys_among(&[column], &first_rows).count());
        if are_shared && !(listed.are_single() && raters.names.len() > 1) {
            return None;
        }
        let subjects = table.keys(&subject_key);
        let cells = self.with_raters(subjects.clone(), raters);
        let by_rater = listed.are_single() && cells.count() > subjects.count();
        if are_shared && !by_rater {
            return None;
        }

        let occasions = table.keys(&[column]);
        let time_of = |&row: &u32| time(&table.text(row as usize, column));
        let times: Option<Vec<f64>> = occasions.first_rows.iter().map(time_of).collect();
        let note = Note::RankedOccasions { column: table.name(column), by_rater, by_time: times.is_some() };
        let series = if by_rater { cells } else { subjects };
        self.set_occasions(&ranks(&series, &occasions, times.as_deref()));
        Some(note)
    }

    /// Tells the rows of each key apart by their rater, if a column names them.
    fn with_raters(&self, keys: Keys, raters: &Raters) -> Keys {
        let Some(column) = self.mapping.raters.column() else { return keys };
        let tokens = self.table.columns[column].ids().cells();
        keys.with(&Vec::from_iter(tokens.iter().map(|&token| raters.ids[token as usize])))
    }

    fn set_occasions(&mut self, positions: &[usize]) {
        self.mapping.occasion = Some(self.table.to_mut().push("occasion", numbers(positions)));
    }
}

/// Reads a date, a time, or the one number in a name such as `day 14`.
fn time(name: &str) -> Option<f64> {
    let number = || name.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().ok();
    quantities::parse(name).map(|(_, time)| time).or_else(|| name.parse().ok()).or_else(number)
}

/// Ranks each row's occasion among those of its series, by its time or else by its first row there.
fn ranks(series: &Keys, occasions: &Keys, times: Option<&[f64]>) -> Vec<usize> {
    let visits = series.with(&occasions.of_row);
    let series_of = |visit: usize| series.of_row[visits.first_rows[visit] as usize];
    let time_of = |visit: usize| {
        times.map_or(0.0, |all| all[occasions.of_row[visits.first_rows[visit] as usize] as usize])
    };
    let mut sorted: Vec<usize> = (0..visits.count()).collect();
    sorted.sort_by(|&a, &b| series_of(a).cmp(&series_of(b)).then(time_of(a).total_cmp(&time_of(b))));
    let mut rank_of = vec![0; visits.count()];
    for own in sorted.chunk_by(|&a, &b| series_of(a) == series_of(b)) {
        for (rank, &visit) in own.iter().enumerate() {
            rank_of[visit] = rank;
        }
    }
    visits.of_row.iter().map(|&visit| rank_of[visit as usize]).collect()
}
