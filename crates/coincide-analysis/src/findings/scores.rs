//! Raters whose scores are reversed, or consistently higher or lower than their co-raters'.

use std::collections::BTreeMap;

use coincide_inference::EffectiveSample;
use coincide_inference::tails::{ln_factorial, t_upper};

use super::finding::{CoRaters, Habit};
use super::guessing::{self, Values};
use super::scoring::Scoring;
use super::search::{MOST_NAMED, Search};

/// A rater who shares fewer units than this is not looked at.
const FEWEST_UNITS: f64 = 4.0;
/// A correlation below this is a reversal worth naming.
const REVERSED: f64 = -0.3;
/// A rater whose correlation reaches this does not answer at random.
const UNRELATED: f64 = 0.3;
/// The smallest offset worth naming, in standard deviations of the ratings.
const SMALLEST_OFFSET: f64 = 0.25;
/// Scores have a range of 1, so a variance below this is rounding.
const ROUNDING: f64 = 1e-12;

/// On one unit: a rater's score x, and the co-raters' mean y.
#[derive(Clone, Copy)]
struct Pair {
    x: f64,
    y: f64,
}

/// Sums over a rater's units.
#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    n: f64,
    x: f64,
    y: f64,
    xx: f64,
    yy: f64,
    xy: f64,
}

impl Sums {
    fn add(&mut self, Pair { x, y }: Pair, frequency: f64) {
        self.n += frequency;
        self.x += frequency * x;
        self.y += frequency * y;
        self.xx += frequency * x * x;
        self.yy += frequency * y * y;
        self.xy += frequency * x * y;
    }

    /// Returns the same sums, about the means.
    fn centred(&self) -> Self {
        let Self { n, x, y, xx, yy, xy } = *self;
        Self { n, x: 0.0, y: 0.0, xx: xx - x * x / n, yy: yy - y * y / n, xy: xy - x * y / n }
    }

    fn correlation(&self) -> f64 {
        let Self { n, xx, yy, xy, .. } = self.centred();
        if xx.min(yy) > ROUNDING * n { (xy / (xx * yy).sqrt()).max(-1.0) } else { 0.0 }
    }

    fn mean_difference(&self) -> f64 {
        (self.x - self.y) / self.n
    }
}

#[derive(Clone, Copy)]
enum Test {
    Reversal,
    Offset {
        /// The least size.
        smallest: f64,
        /// The least variance of the differences. Those of a few grades are often all alike.
        least_variance: f64,
    },
}

impl Test {
    /// Rounding to a step adds a twelfth of its square to the variance of each of two scores.
    fn offset(smallest: f64, scoring: &Scoring) -> Self {
        Self::Offset { smallest, least_variance: (scoring.step().powi(2) / 6.0).max(ROUNDING) }
    }

    fn is_large(self, sums: &Sums) -> bool {
        match self {
            Self::Reversal => sums.correlation() < REVERSED,
            Self::Offset { smallest, .. } => sums.mean_difference().abs() >= smallest,
        }
    }

    /// Returns Student's t for n units, positive in the direction of the habit.
    fn statistic(self, sums: &Sums, n: f64) -> f64 {
        match self {
            Self::Reversal => {
                let r = sums.correlation();
                -r * ((n - 2.0) / (1.0 - r * r).max(ROUNDING)).sqrt()
            }
            Self::Offset { least_variance, .. } => {
                let Sums { xx, yy, xy, .. } = sums.centred();
                let variance_of_differences = ((xx + yy - 2.0 * xy) / (sums.n - 1.0)).max(least_variance);
                sums.mean_difference().abs() / (variance_of_differences / n).sqrt()
            }
        }
    }

    fn p_value(self, sums: &Sums, sample: EffectiveSample) -> f64 {
        let t = self.statistic(sums, sample.units);
        match self {
            Self::Reversal => t_upper(t, sample.df.min(sums.n - 2.0)),
            Self::Offset { .. } => 2.0 * t_upper(t, sample.df),
        }
    }

    /// Returns one unit's term in the covariance, or in the mean difference.
    fn term(self, sums: &Sums, Pair { x, y }: Pair) -> f64 {
        match self {
            Self::Reversal => (x - sums.x / sums.n) * (y - sums.y / sums.n),
            Self::Offset { .. } => x - y,
        }
    }

    /// Says whom to name first.
    fn strength(self, sums: &Sums) -> f64 {
        match self {
            Self::Reversal => self.statistic(sums, sums.n),
            Self::Offset { .. } => sums.mean_difference().abs() * sums.n.sqrt(),
        }
    }
}

pub(super) fn find(search: &mut Search<'_>, scoring: &Scoring) {
    let sums = sums(search, scoring);
    let mut sums = name_each(search, scoring, Test::Reversal, sums);

    // Guesses from another range than the others' would pass for an offset, so they come first.
    let named = search.findings.len();
    let values = if scoring.is_ordered() { Values::Ordered } else { Values::Unordered };
    guessing::find(search, values, |rater| {
        sums[rater].n >= FEWEST_UNITS && sums[rater].correlation() < UNRELATED
    });
    if search.findings.len() > named {
        sums = self::sums(search, scoring);
    }

    let total = |of_rater: fn(&Sums) -> f64| sums.iter().map(of_rater).sum::<f64>();
    let ratings = total(|sums| sums.n);
    let variance = total(|sums| sums.xx) / ratings - (total(|sums| sums.x) / ratings).powi(2);
    name_each(search, scoring, Test::offset(SMALLEST_OFFSET * variance.sqrt(), scoring), sums);
}

/// Tells whether some rater's mean surely differs from the co-raters', by however little.
pub(super) fn any_offset_is_sure(search: &Search<'_>, scoring: &Scoring) -> bool {
    !sure_raters(search, scoring, Test::offset(0.0, scoring), &sums(search, scoring)).is_empty()
}

/// Names the raters whom a test finds, the strongest first, and returns the sums without them. Among a
/// few raters they are named one at a time, since each may be odd only by the one before.
fn name_each(search: &mut Search<'_>, scoring: &Scoring, test: Test, mut of_raters: Vec<Sums>) -> Vec<Sums> {
    let rounds = if search.has_few_raters() { MOST_NAMED } else { 1 };
    for _ in 0..rounds {
        let mut found = sure_raters(search, scoring, test, &of_raters);
        if found.is_empty() {
            break;
        }
        found.sort_by(|&a, &b| test.strength(&of_raters[b]).total_cmp(&test.strength(&of_raters[a])));
        if search.has_few_raters() {
            found.truncate(1);
        }
        let active: Vec<usize> =
            search.raters().filter(|&rater| of_raters[rater].n >= FEWEST_UNITS).collect();
        // Of two raters, each mirrors the other, so the higher is named.
        if let [first, second] = active[..]
            && found.len() == 1
        {
            found = vec![if of_raters[first].mean_difference() > 0.0 { first } else { second }];
        }
        let habit = |rater: usize| {
            let sums = &of_raters[rater];
            let only = if active.len() == 2 { active.iter().find(|&&other| other != rater) } else { None };
            let against = CoRaters { only: only.map(|&other| search.name(other)), units: sums.n as u64 };
            let difference = sums.mean_difference();
            match test {
                Test::Reversal => Habit::Reversed { correlation: sums.correlation(), against },
                Test::Offset { .. } => Habit::Offset {
                    is_higher: difference > 0.0,
                    size: scoring.size_of(difference, search.ratings.scale()),
                    against,
                },
            }
        };
        search.report(found.into_iter().map(|rater| (rater, habit(rater))).collect());
        of_raters = sums(search, scoring);
    }
    of_raters
}

fn sure_raters(search: &Search<'_>, scoring: &Scoring, test: Test, sums: &[Sums]) -> Vec<usize> {
    let sure = search.sure_among(
        search
            .raters()
            .filter(|&rater| sums[rater].n >= FEWEST_UNITS && test.is_large(&sums[rater]))
            .collect(),
        |rater| sums[rater].n,
        |rater, sample| test.p_value(&sums[rater], sample),
        |add| {
            visit_pairs(search, scoring, |rater, unit, pair| add(rater, unit, test.term(&sums[rater], pair)))
        },
    );
    match test {
        Test::Reversal if !sure.is_empty() => with_enough_orders(search, scoring, sure),
        _ => sure,
    }
}

/// A few tied scores can be perfectly reversed by luck. No order of them is rarer than `Π t! / n!`, with t the
/// rater's count of each score, so this keeps the raters for whom that is small enough.
fn with_enough_orders(search: &Search<'_>, scoring: &Scoring, raters: Vec<usize>) -> Vec<usize> {
    let mut counts: BTreeMap<usize, BTreeMap<u64, u64>> =
        raters.into_iter().map(|rater| (rater, BTreeMap::new())).collect();
    visit_pairs(search, scoring, |rater, unit, pair| {
        if let Some(of_scores) = counts.get_mut(&rater) {
            *of_scores.entry(pair.x.to_bits()).or_default() += search.ratings.frequency(unit);
        }
    });
    counts.retain(|_, of_scores| {
        let ln_chance = of_scores.values().map(|&t| ln_factorial(t)).sum::<f64>()
            - ln_factorial(of_scores.values().sum());
        ln_chance < search.level().ln()
    });
    counts.into_keys().collect()
}

fn sums(search: &Search<'_>, scoring: &Scoring) -> Vec<Sums> {
    let mut sums = vec![Sums::default(); search.raters().len()];
    visit_pairs(search, scoring, |rater, unit, pair| {
        sums[rater].add(pair, search.ratings.frequency(unit) as f64)
    });
    sums
}

/// Calls `visit` with each rater who is not yet named, and each unit that they share with another.
fn visit_pairs(search: &Search<'_>, scoring: &Scoring, mut visit: impl FnMut(usize, usize, Pair)) {
    for (index, unit) in search.ratings.units().enumerate() {
        let ratings =
            unit.raters.iter().zip(unit.values).filter(|&(&rater, _)| !search.is_named[rater as usize]);
        let mut m = 0.0;
        let mut total = 0.0;
        for (_, &value) in ratings.clone() {
            m += 1.0;
            total += scoring.scores[value as usize];
        }
        if m < 2.0 {
            continue;
        }
        for (&rater, &value) in ratings {
            let x = scoring.scores[value as usize];
            visit(rater as usize, index, Pair { x, y: (total - x) / (m - 1.0) });
        }
    }
}
