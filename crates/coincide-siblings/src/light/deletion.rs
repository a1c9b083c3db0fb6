//! A shortcut: the pairs' sums without one unit, by subtraction. They equal those of the remaining units.

use coincide_coincidence::RaterPatterns;

use super::pairs::{Cell, Pair, Place, Row, Sums};

/// What the sums gain when one pair of raters loses one unit.
pub(super) struct Loss {
    /// The first rater's rating of it.
    pub place: Place,
    /// The index of the second's, in the same pattern.
    pub later: usize,
    pub change: Sums,
}

/// Calls `visit` for each two ratings of each pattern.
pub(super) fn visit_losses(
    patterns: &RaterPatterns,
    places: &[Vec<Place>],
    frequencies: &[u64],
    mut visit: impl FnMut(Loss),
) {
    let categories = patterns.ratings().scale().len();
    // For each rater and category, beside one category of the first's. A cell's units all lose the same.
    let mut changes = vec![Sums::default(); places.len() * categories];
    Row::visit_each(patterns, places, frequencies, |row| {
        let mut cells = row.cells.iter().peekable();
        for &place in places[row.first].iter().filter(|place| frequencies[place.pattern as usize] > 0) {
            while let Some(&cell) = cells.next_if(|cell| cell.a == place.category as usize) {
                let mut change = Sums::of(without(row, cell));
                change.add(Sums::of(row.pairs[cell.second]), -1.0);
                changes[cell.second * categories + cell.b] = change;
            }
            for (later, (second, b)) in (place.index as usize + 1..).zip(place.later(patterns)) {
                visit(Loss { place, later, change: changes[second * categories + b] });
            }
        }
    });
}

/// Returns a pair without one unit of a cell.
fn without(row: &Row, Cell { second, a, b }: Cell) -> Pair {
    let pair = row.pairs[second];
    let differs = f64::from(a != b);
    // Each of the two ratings was paired with all of the other rater's, and so with each other twice.
    let with_second = pair.shared - row.margins(second)[a].by_second;
    let with_first = pair.shared - row.margins(second)[b].by_first;
    Pair {
        shared: pair.shared - 1.0,
        differing: pair.differing - differs,
        differing_by_chance: pair.differing_by_chance - with_second - with_first + differs,
    }
}
