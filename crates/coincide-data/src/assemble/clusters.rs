//! The clusters that a unit's keys imply. One person's answers to several tasks are not independent units.

use foldhash::HashSet;

use super::Bins;
use crate::mapping::Mapping;
use crate::{Note, ReadOptions, Table};

/// A key with fewer values is more likely a fixed condition than a sample, and would leave too few
/// degrees of freedom.
const FEWEST_CLUSTERS: usize = 10;
/// A leading key with this many may be a sample all the same, which only the user can say.
const FEWEST_TO_MENTION: usize = 3;

/// Returns the first of several unit columns that repeats within a group, and has ten values in the average one.
pub(super) fn default_column(
    table: &Table,
    mapping: &Mapping,
    options: &ReadOptions,
    units: &Bins,
    notes: &mut Vec<Note>,
) -> Option<usize> {
    if mapping.units.len() < 2
        || mapping.cluster.is_some()
        || mapping.occasion.is_some()
        || options.refuses_clusters()
    {
        return None;
    }
    let tokens = |column: usize| {
        let cells = table.columns[column].ids().cells();
        (0..units.count() as u32).map(move |unit| cells[units.get(unit)[0] as usize])
    };
    let groups: Vec<u32> =
        mapping.group.map_or_else(|| vec![0; units.count()], |column| tokens(column).collect());
    let group_count = groups.iter().collect::<HashSet<_>>().len();
    for (position, &column) in mapping.units.iter().enumerate() {
        let clusters = tokens(column).zip(&groups).collect::<HashSet<_>>().len();
        if clusters == units.count() {
            continue;
        }
        let per_group = clusters / group_count;
        if per_group >= FEWEST_CLUSTERS {
            notes.push(Note::ClusteredByKey { column: table.name(column) });
            return Some(column);
        }
        if position == 0 && per_group >= FEWEST_TO_MENTION {
            notes.push(Note::TooFewForClusters { column: table.name(column), values: per_group as u64 });
        }
    }
    None
}
