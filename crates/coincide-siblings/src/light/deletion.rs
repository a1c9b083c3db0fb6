//! A shortcut: the pairs' sums without one unit, by subtraction. They equal those of the remaining units.

use coincide_coincidence::RaterPatterns;

use super::pairs::{Pair, Place, Row, Sums};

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
    let mut whole = vec![Sums::default(); places.len()];
    Row::visit_each(patterns, places, frequencies, |row| {
        for &second in &row.seconds {
            whole[second] = Sums::of(row.pairs[second]);
        }
        for &place in places[row.first].iter().filter(|place| frequencies[place.pattern as usize] > 0) {
            let unit = patterns.unit(place.pattern as usize);
            let a = unit.values[place.index as usize] as usize;
            for later in place.index as usize + 1..unit.values.len() {
                let second = unit.raters[later] as usize;
                let mut change = Sums::of(without(row, second, a, unit.values[later] as usize));
                change.add(whole[second], -1.0);
                visit(Loss { place, later, change });
            }
        }
    });
}

/// Returns a pair without a unit to which they gave a and b.
fn without(row: &Row, second: usize, a: usize, b: usize) -> Pair {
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
