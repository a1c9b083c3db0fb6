//! Which units two variables or groups share.

use coincide_data::{Ratings, Variable};
use foldhash::HashMap;

/// A number for each unit of either side. A unit that they share has one number.
pub(super) struct UnitIds {
    /// Each is the unit's own index.
    pub of_a: Vec<u32>,
    pub of_b: Vec<u32>,
}

impl UnitIds {
    pub fn new(a: &Variable, b: &Variable) -> Self {
        let of_a: Vec<u32> = (0..a.ratings.unit_count() as u32).collect();
        if a.group == b.group && b.ratings.unit_count() == of_a.len() {
            return Self { of_b: of_a.clone(), of_a };
        }
        let id_in_a: HashMap<Vec<&str>, u32> =
            of_a.iter().filter_map(|&id| Some((identity(&a.ratings, id as usize)?, id))).collect();
        let id = |unit: usize| {
            let shared = identity(&b.ratings, unit).and_then(|keys| id_in_a.get(&keys).copied());
            shared.unwrap_or((of_a.len() + unit) as u32)
        };
        Self { of_b: (0..b.ratings.unit_count()).map(id).collect(), of_a }
    }
}

/// Returns a unit's keys. A row that stands for several units is a tally, and says nothing of which they were.
fn identity(ratings: &Ratings, unit: usize) -> Option<Vec<&str>> {
    let keys = ratings.unit_names().keys(unit);
    (ratings.frequency(unit) == 1 && !keys.is_empty()).then_some(keys)
}
