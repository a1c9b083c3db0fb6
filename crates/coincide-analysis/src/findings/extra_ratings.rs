//! Further ratings that were collected only where the first ones differed, as by a tie-breaker.

use std::collections::BTreeMap;

use coincide_coincidence::Patterns;
use coincide_inference::weighted;

use super::finding::Finding;
use super::search::{FALSE_ALARM, chernoff_bound};
use crate::Fits;

/// The usual number of ratings is the fewest that this share of the pairable units have.
const USUAL_SHARE: f64 = 0.1;
/// This share of the units with more must spread further than this share of the usual ones do.
const NEARLY_ALL: f64 = 0.9;

/// The values of the scale as points on a line. Labels without an order differ by 1 whichever they are.
struct Distance<'a> {
    numbers: Option<&'a [f64]>,
}

impl Distance<'_> {
    fn spread(&self, patterns: &Patterns, pattern: usize) -> f64 {
        let Some(numbers) = self.numbers else { return f64::from(patterns.tally(pattern).len() > 1) };
        let given = patterns.tally(pattern).map(|(value, _)| numbers[value]);
        given.clone().fold(f64::MIN, f64::max) - given.fold(f64::MAX, f64::min)
    }

    /// Returns the share of a unit's pairs that differ by more than `tolerated`. Unlike the spread, it does not
    /// grow with the number of ratings.
    fn share_beyond(&self, tolerated: f64, patterns: &Patterns, pattern: usize) -> f64 {
        let mut tally: Vec<(f64, f64)> = patterns
            .tally(pattern)
            .map(|(value, count)| (self.numbers.map_or(value as f64, |numbers| numbers[value]), count))
            .collect();
        tally.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let mut lower = tally.iter().peekable();
        let mut far_below = 0.0;
        let mut far_pairs = 0.0;
        for (number, count) in &tally {
            while let Some((_, count)) = lower.next_if(|(other, _)| number - other > tolerated) {
                far_below += count;
            }
            far_pairs += count * far_below;
        }
        let m = patterns.size(pattern);
        2.0 * far_pairs / (m * (m - 1.0))
    }
}

pub(super) fn find(fits: &Fits<'_>, is_ordered: bool) -> Option<Finding> {
    let patterns = fits.tallies.patterns();
    let usual_size = usual_size(patterns)?;
    let size = |pattern: usize| patterns.sizes()[pattern];
    let distance = Distance { numbers: is_ordered.then(|| fits.ratings().scale().numbers()) };
    let spreads_of = |sizes: std::ops::RangeInclusive<u32>| {
        let within =
            weighted(patterns.frequencies()).filter(move |&(pattern, _)| sizes.contains(&size(pattern)));
        within.map(|(pattern, frequency)| (distance.spread(patterns, pattern), frequency))
    };
    let tolerated = quantile(spreads_of(2..=usual_size).collect(), NEARLY_ALL)?;
    let mut units = 0.0;
    let mut disputed = 0.0;
    for (spread, frequency) in spreads_of(usual_size + 1..=u32::MAX) {
        units += frequency;
        disputed += frequency * f64::from(spread > tolerated);
    }
    if units == 0.0 || disputed < NEARLY_ALL * units {
        return None;
    }

    let ratings = fits.ratings();
    let mut usual = Vec::new();
    let mut extra = Vec::new();
    for unit in (0..ratings.unit_count()).filter(|&unit| size(patterns.pattern_of(unit)) > 1) {
        let pattern = patterns.pattern_of(unit);
        let kind = if size(pattern) > usual_size { &mut extra } else { &mut usual };
        kind.push((unit, distance.share_beyond(tolerated, patterns, pattern)));
    }
    let finding = Finding::ExtraRatingsOnDisputes {
        usual_ratings: usual_size.into(),
        units: units as u64,
        disputed: disputed as u64,
    };
    surely_exceeds(fits, &extra, &usual).then_some(finding)
}

fn usual_size(patterns: &Patterns) -> Option<u32> {
    let mut of_sizes = BTreeMap::<u32, f64>::new();
    for (pattern, frequency) in
        weighted(patterns.frequencies()).filter(|&(pattern, _)| patterns.sizes()[pattern] > 1)
    {
        *of_sizes.entry(patterns.sizes()[pattern]).or_default() += frequency;
    }
    let pairable: f64 = of_sizes.values().sum();
    of_sizes.pop_last()?;
    of_sizes.into_iter().find(|&(_, units)| units >= USUAL_SHARE * pairable).map(|(size, _)| size)
}

/// Takes `(number, frequency)` pairs.
fn quantile(mut numbers: Vec<(f64, f64)>, share: f64) -> Option<f64> {
    numbers.sort_unstable_by(|(a, _), (b, _)| a.total_cmp(b));
    let mut left = share * numbers.iter().map(|(_, frequency)| frequency).sum::<f64>();
    let reaches = |(_, frequency): &(f64, f64)| {
        left -= frequency;
        left <= 0.0
    };
    numbers.into_iter().find(reaches).map(|(number, _)| number)
}

/// Tests whether the mean of some `(unit, term)` pairs exceeds that of others, by Chernoff's bound for each
/// against the mean of all.
fn surely_exceeds(fits: &Fits<'_>, higher: &[(usize, f64)], lower: &[(usize, f64)]) -> bool {
    let sampling = fits.tallies.sampling();
    let mean = |terms: &[(usize, f64)]| {
        let frequency = |unit| sampling.frequency(unit) as f64;
        terms.iter().map(|&(unit, term)| frequency(unit) * term).sum::<f64>()
            / terms.iter().map(|&(unit, _)| frequency(unit)).sum::<f64>()
    };
    let of_all = mean(&[higher, lower].concat());
    let bound = |terms| chernoff_bound(mean(terms), of_all, sampling.effective_sample(terms).units);
    mean(higher) > mean(lower) && bound(higher) * bound(lower) < FALSE_ALARM
}
