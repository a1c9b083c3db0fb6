//! The search for the number of units.
//!
//! A study's margin is its interval's width, or else how far its lower limit falls below the truth.
//! Margins fall with the square root of the units, so those at one size give the next size to try. Sizes
//! too large to simulate quickly are extrapolated in the same way.

use coincide_analysis::estimate::Uncertainty;
use coincide_analysis::{Ci, Fits, Settings};
use coincide_bootstrap::stream;
use coincide_inference::Interval;
use coincide_inference::tails::normal_critical;
use rayon::prelude::*;

use super::goal::Goal;
use super::population::{MOST_UNITS, Population};
use crate::sweep::standard_deviation;
use crate::{Conflict, Result};

const FEWEST_UNITS: u64 = 3;
const FIRST_TRY: u64 = 100;
/// The studies simulated in each of the rounds that find the rough size.
const ROUGH_STUDIES: [u64; 4] = [100, 200, 400, 800];
/// The studies of a round that settles it. Its error in a probability is about 0.7 points.
const STUDIES: u64 = 4000;
/// A size is settled if its share of successes lies this close to the goal's probability. That is about the
/// simulation error, with more room on the safe side.
const CLOSE_ENOUGH: std::ops::Range<f64> = -0.008..0.012;
const MOST_ROUNDS: u32 = 12;
/// After this many rounds, a size that the square root suggests gives way to bisection.
const TRUSTING_ROUNDS: u32 = 3;
/// A bisection looks at most one part in this below a size that passed.
const BISECTION_PARTS: u64 = 8;
/// From one try to the next, the size falls by at most this factor. It grows by as much when too few
/// studies had an interval.
const BLIND_FACTOR: f64 = 10.0;
/// A rough size up to this many times the largest quick study is still simulated.
const SIMULATED_AT_FIRST: f64 = 1.25;
/// So is one up to this many times, if the search leads there.
const SIMULATED_AT_MOST: u64 = 4;
/// If the raters alone take more than this share of the allowed margin, no size can be relied on.
const HOPELESS_FLOOR: f64 = 0.97;
/// If they take more than this share, the square root no longer holds.
const TELLING_FLOOR: f64 = 0.1;
/// The size then goes with this power of the margin above the floor: between 2, where the units' error
/// dominates, and 1, where it adds to the raters' in squares.
const POWER_NEAR_FLOOR: f64 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub units: u64,
    /// The share of the studies of that size that met the goal, unless the size is extrapolated.
    pub achieved: Option<f64>,
}

struct Search<'a> {
    population: &'a Population,
    goal: &'a Goal,
    ci: Ci,
    settings: &'a Settings,
    /// The greatest margin that meets the goal.
    allowed: f64,
    /// The margin that no number of units removes.
    floor: f64,
    /// The batches of studies so far. Each has random numbers of its own.
    batches: u64,
}

pub(super) fn size(population: &Population, goal: &Goal, ci: Ci, settings: &Settings) -> Result<Size> {
    let allowed = goal.width.unwrap_or(population.expected - goal.above.unwrap_or(0.0));
    let mut search = Search { population, goal, ci, settings, allowed, floor: 0.0, batches: 0 };
    search.floor = population.narrowest.map_or(0.0, |interval| search.margin(interval));
    if search.floor > HOPELESS_FLOOR * allowed {
        return Err(Conflict::TooFewRaters.into());
    }
    let mut units = FIRST_TRY;
    for studies in ROUGH_STUDIES {
        units = search.improve(population.largest().min(units), studies)?;
    }
    if units as f64 > SIMULATED_AT_FIRST * population.largest() as f64 {
        search.extrapolate(units)
    } else {
        search.settle(units)
    }
}

impl Search<'_> {
    fn margin(&self, interval: Interval) -> f64 {
        let top = if self.goal.width.is_some() { interval.upper } else { self.population.centre };
        top - interval.lower
    }

    /// Simulates studies, and returns their margins, ascending. A study without an interval has an infinite one.
    fn margins(&mut self, units: u64, studies: u64) -> Result<Vec<f64>> {
        self.batches += 1;
        let margin = |study: u64| {
            self.settings.proceed()?;
            let mut rng = stream(self.settings.bootstrap.seed(), (self.batches << u32::BITS) + study);
            let variable = self.population.draw(units, &mut rng);
            let coefficient = Fits::new(&variable, self.settings).build(self.population.choice)?.ok();
            let limits = coefficient
                .and_then(|coefficient| Uncertainty::new(&*coefficient, self.settings).limits(self.ci));
            Ok(limits
                .and_then(|limits| limits.interval.ok())
                .map_or(f64::INFINITY, |interval| self.margin(interval)))
        };
        let mut margins: Vec<f64> = (0..studies).into_par_iter().map(margin).collect::<Result<_>>()?;
        margins.sort_by(f64::total_cmp);
        Ok(margins)
    }

    /// Simulates studies of one size, and returns the size that they suggest.
    fn improve(&mut self, tried: u64, studies: u64) -> Result<u64> {
        let margins = self.margins(tried, studies)?;
        self.suggested(tried, &margins)
    }

    fn suggested(&self, tried: u64, margins: &[f64]) -> Result<u64> {
        let quantile = |share: f64| margins[(share * margins.len() as f64) as usize].max(0.0);
        let median = quantile(0.5);
        let at_goal = quantile(self.goal.probability);
        let factor = if at_goal.is_finite() && median.is_finite() {
            self.factor(median, at_goal)
        } else if tried < self.population.largest() {
            BLIND_FACTOR
        } else {
            f64::INFINITY
        };
        whole_units(tried as f64 * factor.max(BLIND_FACTOR.recip()))
    }

    /// Returns by how much to multiply the units, from the median margin and the one at the goal's probability.
    fn factor(&self, median: f64, at_goal: f64) -> f64 {
        if self.floor > TELLING_FLOOR * self.allowed {
            return ((at_goal - self.floor).max(0.0) / (self.allowed - self.floor)).powf(POWER_NEAR_FLOOR);
        }
        if self.goal.width.is_none() || at_goal <= median {
            return (at_goal / self.allowed).powi(2);
        }
        // A width's own spread falls faster, with the units themselves. So with r the factor's root, this
        // solves median / r + spread / r² = allowed.
        let spread = at_goal - median;
        let root = (median + (median * median + 4.0 * spread * self.allowed).sqrt()) / (2.0 * self.allowed);
        root * root
    }

    /// Small studies do not follow the square root, so sizes are tried until one holds.
    fn settle(&mut self, mut units: u64) -> Result<Size> {
        let mut failed = FEWEST_UNITS - 1;
        let mut passed: Option<Size> = None;
        for round in 0..MOST_ROUNDS {
            let margins = self.margins(units, STUDIES)?;
            let share = margins.partition_point(|&margin| margin <= self.allowed) as f64 / STUDIES as f64;
            let excess = share - self.goal.probability;
            let size = Size { units, achieved: Some(share) };
            if CLOSE_ENOUGH.contains(&excess) {
                return Ok(size);
            } else if excess < 0.0 {
                failed = units;
            } else {
                passed = Some(size);
            }
            let suggested = self.suggested(units, &margins)?;
            units = match passed.map(|size| size.units) {
                Some(passed) if passed <= failed + 1 => break,
                Some(passed) if (failed + 1..passed).contains(&suggested) && round < TRUSTING_ROUNDS => {
                    suggested
                }
                Some(passed) => {
                    failed.max(passed - passed / BISECTION_PARTS).midpoint(passed).min(passed - 1)
                }
                // Each step that falls short doubles the next, until the answer lies between two sizes.
                None => whole_units((units + (suggested.saturating_sub(units).max(1) << round)) as f64)?,
            };
            if units > SIMULATED_AT_MOST * self.population.largest() {
                return self.extrapolate(units);
            }
        }
        passed.ok_or(Conflict::Unreachable.into())
    }

    fn extrapolate(&mut self, rough: u64) -> Result<Size> {
        let units = if self.floor > TELLING_FLOOR * self.allowed {
            self.close_in(rough)?
        } else if self.goal.width.is_some() {
            self.extrapolate_width(rough)?
        } else {
            self.improve(self.population.largest(), STUDIES)?
        };
        Ok(Size { units, achieved: None })
    }

    /// The units that one batch of studies may hold in all.
    fn budget(&self) -> u64 {
        self.population.largest() * STUDIES
    }

    /// No simple law holds near a floor, so this closes in with the few studies of that size that are affordable.
    fn close_in(&mut self, mut units: u64) -> Result<u64> {
        const ROUNDS: usize = 4;
        const FEWEST_STUDIES: u64 = 50;
        // With several rounds, each gets half the usual budget.
        let budget = self.budget() / 2;
        for _ in 0..ROUNDS {
            let tried = units.min(budget / FEWEST_STUDIES);
            units = self.improve(tried, (budget / tried).min(STUDIES))?;
        }
        Ok(units)
    }

    /// Large studies vary so little in width that a small error in the median would spoil the
    /// probability. A few of about the right size measure it better, and their widths are normal.
    fn extrapolate_width(&mut self, rough: u64) -> Result<u64> {
        const FEWEST_STUDIES: u64 = 30;
        let tried = rough.min(self.budget() / FEWEST_STUDIES);
        let widths = self.margins(tried, self.budget() / tried)?;
        let mean = widths.iter().sum::<f64>() / widths.len() as f64;
        let deviation = standard_deviation(&widths).ok_or(Conflict::Unreachable)?;
        whole_units(
            tried as f64 * self.factor(mean, mean - normal_critical(self.goal.probability) * deviation),
        )
    }
}

fn whole_units(units: f64) -> Result<u64> {
    if units <= MOST_UNITS as f64 {
        Ok((units.ceil() as u64).max(FEWEST_UNITS))
    } else {
        Err(Conflict::Unreachable.into())
    }
}
