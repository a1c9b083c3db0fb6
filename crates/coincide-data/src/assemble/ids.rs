//! The units, raters, groups and clusters of a table's rows.

use super::reshape::Sheet;
use crate::mapping::RaterSource;
use crate::table::{ABSENT, Interner};
use crate::text::{find_name, listed, quoted};
use crate::values::{is_default_marker, merge_case};
use crate::{Error, ErrorKind, Layout, Names, Note, ReadOptions, Result, Table, message};

/// Refuses a row without its unit, occasion, group or cluster.
pub(super) fn check_keys(sheet: &Sheet<'_>, options: &ReadOptions) -> Result<()> {
    let mapping = &sheet.mapping;
    // A cross-table's rows are named by categories, of which one may be "missing".
    let units = if mapping.layout == Layout::Table { &[] } else { &mapping.units[..] };
    let units = units.iter().map(|&column| (Some(column), "unit id"));
    for (column, what) in
        units.chain([(mapping.occasion, "occasion"), (mapping.group, "group"), (mapping.cluster, "cluster")])
    {
        if let Some(column) = column {
            check_present(&sheet.table, column, what, options)?;
        }
    }
    Ok(())
}

/// Refuses a row whose cell in an id column is empty or a default missing marker.
fn check_present(table: &Table, column: usize, what: &str, options: &ReadOptions) -> Result<()> {
    let ids = table.columns[column].ids();
    let is_marker = |text: &str| options.coding.missing.is_none() && is_default_marker(text);
    if !ids.has_gaps() && !ids.any_text(is_marker) {
        return Ok(());
    }
    let is_missing = |&token: &u32| token <= ABSENT || is_marker(&ids.token(token).text());
    let Some(row) = ids.cells().iter().position(is_missing) else { return Ok(()) };
    let error = match &*ids.cell(row).text() {
        "" => Error::new(ErrorKind::MissingId, format!("the {what} is missing"))
            .help("fill it in, or delete the row"),
        marker => {
            Error::new(ErrorKind::MissingId, format!("the {what} is {marker:?}, which marks a missing value"))
                .help(message!(
                    "fill it in, or give ",
                    ["missing", Vec::<String>::new()],
                    " if it is a real name"
                ))
        }
    };
    Err(error.at(table.place(row, Some(column))))
}

/// Who gave each cell.
pub(super) struct Raters {
    pub names: Names,
    /// For long data, the rater of each token of the rater column. Otherwise that of each column.
    /// `UNUSED` stands for a rater who was not asked for.
    pub ids: Vec<u32>,
}

impl Raters {
    pub const UNUSED: u32 = u32::MAX;

    /// Finds the raters, and removes the rows or columns of those not asked for.
    pub fn find(sheet: &mut Sheet<'_>, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<Self> {
        let table = &*sheet.table;
        let mapping = &sheet.mapping;
        if mapping.raters == RaterSource::Anonymous || mapping.layout == Layout::Table {
            if options.raters.is_some() {
                return Err(Error::new(
                    ErrorKind::Options,
                    message!(["raters"], " cannot choose among anonymous raters"),
                ));
            }
            return Ok(Self { names: Names::of(["rows", "columns"]), ids: Vec::new() });
        }
        let mut spellings = Interner::default();
        let mut counts = Vec::new();
        let mut spelling_of = |name: &str, cells: u32| {
            let id = spellings.intern(name);
            counts.resize(spellings.strings.len(), 0);
            counts[id as usize] += u64::from(cells);
            id
        };
        let mut ids = vec![Self::UNUSED; table.columns.len()];
        if let Some(column) = mapping.raters.column() {
            check_present(table, column, "rater", options)?;
            let tokens = table.columns[column].ids();
            let id = |(name, cells)| if cells > 0 { spelling_of(name, cells) } else { Self::UNUSED };
            ids = tokens.texts().iter().zip(tokens.counts()).map(id).collect();
        } else {
            for rated in &mapping.rated {
                ids[rated.column] = spelling_of(rated.rater.as_deref().unwrap_or_default(), 1);
            }
        }

        let spellings: Vec<(&str, u64)> = spellings.strings.iter().zip(counts).collect();
        let chosen =
            merge_case(&spellings, options.coding.case, notes).map_err(|error| error.at(table.whole()))?;
        let mut kept: Vec<usize> =
            (0..chosen.len()).filter(|&spelling| chosen[spelling] == spelling).collect();
        let names_of = |kept: &[usize]| {
            kept.iter().map(|&spelling| spellings[spelling].0.to_owned()).collect::<Vec<_>>()
        };
        let are_columns = mapping.raters == RaterSource::Header
            && mapping.names.is_none()
            && mapping.raters_per_variable.is_none();
        if let Some(wanted) = &options.raters
            && !are_columns
        {
            kept =
                choose(table, &names_of(&kept), wanted)?.into_iter().map(|position| kept[position]).collect();
        }
        let mut rater_of = vec![Self::UNUSED; chosen.len()];
        for (rater, &spelling) in (0..).zip(&kept) {
            rater_of[spelling] = rater;
        }
        for id in ids.iter_mut().filter(|id| **id != Self::UNUSED) {
            *id = rater_of[chosen[*id as usize]];
        }
        let raters = Self { names: Names::of(names_of(&kept)), ids };
        raters.remove_others(sheet, options)?;
        Ok(raters)
    }

    fn remove_others(&self, sheet: &mut Sheet<'_>, options: &ReadOptions) -> Result<()> {
        if let Some(column) = sheet.mapping.raters.column() {
            if options.raters.is_some() {
                let table = sheet.table.to_mut();
                // The raters are known by these tokens, which must outlast the change.
                table.columns[column] = table.columns[column].ids().clone();
                let cells = table.columns[column].cells();
                let others: Vec<usize> =
                    (0..cells.len()).filter(|&row| self.ids[cells[row] as usize] == Self::UNUSED).collect();
                table.remove_rows(&others);
            }
            return Ok(());
        }
        sheet.mapping.rated.retain(|rated| self.ids[rated.column] != Self::UNUSED);
        for (_, mut columns) in sheet.mapping.variables() {
            columns.sort_by_key(|&column| self.ids[column]);
            if let Some(twins) = columns.windows(2).find(|pair| self.ids[pair[0]] == self.ids[pair[1]]) {
                return Err(sheet.table.repeated_name(twins));
            }
        }
        Ok(())
    }
}

/// Returns the positions of the wanted names, in their order.
fn choose(table: &Table, names: &[String], wanted: &[String]) -> Result<Vec<usize>> {
    let mut positions = Vec::new();
    for name in wanted {
        let Some(&position) = find_name(names, name).first() else {
            let error = table.error(ErrorKind::NotFound, format!("there is no rater {}", quoted(name)));
            return Err(error.help(format!("the raters are {}", listed(names.iter().map(quoted)))));
        };
        if !positions.contains(&position) {
            positions.push(position);
        }
    }
    Ok(positions)
}
