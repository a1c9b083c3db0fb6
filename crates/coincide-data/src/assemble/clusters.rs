//! The clusters that a unit's keys imply. One person's answers to several tasks are not independent units.

use foldhash::HashSet;

use super::Bins;
use crate::mapping::Mapping;
use crate::{ReadOptions, Table};

/// A key with fewer values is more likely a fixed condition than a sample, and would leave too few
/// degrees of freedom.
const FEWEST_CLUSTERS: usize = 10;

/// Returns the first of several unit columns that repeats within a group, and has ten values in the average one.
pub(super) fn default_column(
    table: &Table,
    mapping: &Mapping,
    options: &ReadOptions,
    units: &Bins,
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
    mapping.units.iter().copied().find(|&column| {
        let clusters = tokens(column).zip(&groups).collect::<HashSet<_>>().len();
        clusters >= FEWEST_CLUSTERS * group_count && clusters < units.count()
    })
}
