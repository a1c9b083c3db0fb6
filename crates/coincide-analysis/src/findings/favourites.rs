//! Raters who give one value nearly always, or most of the time.

use coincide_data::{Ratings, Unit};

use super::finding::{Favourite, Habit};
use super::search::{Search, chernoff_bound};

/// A rater with fewer pairable units than this is not looked at.
const FEWEST_UNITS: f64 = 5.0;
/// Nor is one whose favourite leads all other values together by less than this share of the units.
const SMALLEST_LEAD: f64 = 0.05;
/// From this share of one value, a rater is as good as constant.
const CONSTANT_SHARE: f64 = 0.95;
/// The smallest excess over the others' share that is worth naming.
const SMALLEST_EXCESS: f64 = 0.25;

/// Boyer and Moore's vote. It leaves a rater's majority value, if there is one, and a lead that is at
/// least its excess over all other values.
#[derive(Clone, Copy, Default)]
struct Vote {
    leader: u32,
    lead: f64,
    units: f64,
}

/// How often a rater gave their favourite, and how often the co-raters did.
#[derive(Clone, Copy, Default)]
struct Uses {
    by_rater: f64,
    by_others: f64,
}

/// A leaning counts only among several unordered labels. Otherwise it is an offset.
pub(super) fn find(search: &mut Search<'_>, leanings_count: bool) {
    let ratings = search.ratings;
    let votes = votes(ratings);
    let favourite = |rater: usize| {
        let Vote { leader, lead, units } = votes[rater];
        (!search.is_named[rater] && units >= FEWEST_UNITS && lead > SMALLEST_LEAD * units).then_some(leader)
    };
    let favourites: Vec<Option<u32>> = search.raters().map(favourite).collect();
    if favourites.iter().all(Option::is_none) {
        return;
    }
    let mut uses = vec![Uses::default(); votes.len()];
    visit_uses(ratings, &favourites, |rater, unit, in_unit| {
        let frequency = ratings.frequency(unit) as f64;
        uses[rater].by_rater += frequency * in_unit.by_rater;
        uses[rater].by_others += frequency * in_unit.by_others;
    });

    let own_share = |rater: usize| uses[rater].by_rater / votes[rater].units;
    // With two more uses and one other value, since a few units can make it far too small.
    let others_share = |rater: usize| (uses[rater].by_others + 2.0) / (votes[rater].units + 3.0);
    let stands_out = |rater: usize| own_share(rater) - others_share(rater) >= SMALLEST_EXCESS;
    let is_constant =
        |rater: usize| own_share(rater) == 1.0 || (own_share(rater) >= CONSTANT_SHARE && stands_out(rater));
    let is_suspect = |&rater: &usize| {
        favourites[rater].is_some() && (is_constant(rater) || (leanings_count && stands_out(rater)))
    };
    let mut found = search.sure_among(
        search.raters().filter(is_suspect).collect(),
        |rater| votes[rater].units,
        |rater, sample| chernoff_bound(own_share(rater), others_share(rater), sample.units),
        |add| {
            visit_uses(ratings, &favourites, |rater, unit, uses| {
                add(rater, unit, uses.by_rater - uses.by_others)
            })
        },
    );

    let excess = |&rater: &usize| uses[rater].by_rater - uses[rater].by_others;
    found.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
    // Among a few, the others differ from a constant rater as much as that one does from them.
    if search.has_few_raters() && found.iter().any(|&rater| is_constant(rater)) {
        found.retain(|&rater| is_constant(rater));
    }
    let habit = |rater: usize| {
        let favourite = Favourite {
            value: ratings.scale().label(votes[rater].leader as usize).into(),
            given: uses[rater].by_rater as u64,
            units: votes[rater].units as u64,
            share_of_others: uses[rater].by_others / votes[rater].units,
        };
        (rater, if is_constant(rater) { Habit::Constant(favourite) } else { Habit::Leaning(favourite) })
    };
    search.report(found.into_iter().map(habit).collect());
}

fn pairable(ratings: &Ratings) -> impl Iterator<Item = (usize, Unit<'_>)> {
    ratings.units().enumerate().filter(|(_, unit)| unit.values.len() > 1)
}

fn votes(ratings: &Ratings) -> Vec<Vote> {
    let mut votes = vec![Vote::default(); ratings.rater_count()];
    for (index, unit) in pairable(ratings) {
        let frequency = ratings.frequency(index) as f64;
        for (&rater, &value) in unit.raters.iter().zip(unit.values) {
            let vote = &mut votes[rater as usize];
            let lead = vote.lead + if vote.leader == value { frequency } else { -frequency };
            *vote = Vote {
                leader: if lead < 0.0 { value } else { vote.leader },
                lead: lead.abs(),
                units: vote.units + frequency,
            };
        }
    }
    votes
}

/// Calls `visit` with each rater who has a favourite, each of their units, and its uses there as shares.
fn visit_uses(ratings: &Ratings, favourites: &[Option<u32>], mut visit: impl FnMut(usize, usize, Uses)) {
    let mut sorted = Vec::new();
    for (index, unit) in pairable(ratings) {
        sorted.clear();
        for (&rater, &value) in unit.raters.iter().zip(unit.values) {
            let Some(favourite) = favourites[rater as usize] else { continue };
            if sorted.is_empty() {
                sorted.extend_from_slice(unit.values);
                sorted.sort_unstable();
            }
            let by_all = sorted.partition_point(|&other| other <= favourite)
                - sorted.partition_point(|&other| other < favourite);
            let by_rater = f64::from(value == favourite);
            let by_others = (by_all as f64 - by_rater) / (unit.values.len() - 1) as f64;
            visit(rater as usize, index, Uses { by_rater, by_others });
        }
    }
}
