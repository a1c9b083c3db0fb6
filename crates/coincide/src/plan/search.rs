//! The search for the number of units.
//!
//! An interval's reach falls with the square root of the units, so the reaches at one size give the
//! next size to try. Sizes too large to simulate quickly are extrapolated in the same way.

use coincide_bootstrap::stream;
use coincide_data::message;
use coincide_inference::tails::normal_critical;
use rayon::prelude::*;

use super::population::MOST_UNITS;
use super::{Goal, Population};
use crate::Result;
use crate::catalogue::Fits;
use crate::error::usage;
use crate::estimate::Sampled;
use crate::options::Settings;

/// The studies simulated in each of the rounds that find the rough size.
const ROUGH: [usize; 4] = [100, 200, 400, 800];
/// The studies of a round that settles it. Its error in a probability is about 0.7 points.
const STUDIES: usize = 4000;
const FEWEST: u64 = 3;

struct Search<'a> {
    population: &'a Population,
    goal: &'a Goal,
    settings: &'a Settings<'a>,
    /// The greatest reach that meets the goal.
    allowed: f64,
    /// The reach that no number of units removes.
    floor: f64,
    round: u64,
}

/// Returns the units needed, and the share of the studies of that size that met the goal.
pub(super) fn units(
    population: &Population,
    goal: &Goal,
    settings: &Settings<'_>,
) -> Result<(u64, Option<f64>)> {
    let allowed = goal.width.unwrap_or(population.expected - goal.above.unwrap_or(0.0));
    let floor = population
        .utmost
        .map_or(0.0, |i| if goal.width.is_some() { i.upper } else { population.centre } - i.lower);
    if floor > 0.97 * allowed {
        let problem = "no number of units meets this goal: the raters' offsets keep the interval of absolute agreement wide";
        return Err(usage(
            problem,
            message!("plan for more ", ["raters"], ", calibrate them, or give an easier goal"),
        ));
    }
    let (mut search, mut units) = (Search { population, goal, settings, allowed, floor, round: 0 }, 100);
    for studies in ROUGH {
        let tried = population.largest().min(units);
        let reaches = search.reaches(tried, studies)?;
        units = search.next(tried, &reaches)?;
    }
    if units > population.largest() + population.largest() / 4 {
        return Ok((search.extrapolate(units)?, None));
    }
    // Small studies do not follow the square root, so sizes are tried until one holds.
    let (mut failed, mut passed) = (FEWEST - 1, None);
    for round in 0..12 {
        let reaches = search.reaches(units, STUDIES)?;
        let share = reaches.partition_point(|&reach| reach <= allowed) as f64 / STUDIES as f64;
        match share - goal.probability {
            ..-0.008 => failed = units,
            0.012.. => passed = Some((units, Some(share))),
            _ => return Ok((units, Some(share))),
        }
        // Each step that falls short doubles the next, until the answer lies between two sizes.
        let next = search.next(units, &reaches)?;
        units = match passed {
            Some((passed, _)) if passed <= failed + 1 => break,
            Some((passed, _)) if (failed + 1..passed).contains(&next) && round < 3 => next,
            Some((passed, _)) => failed.max(passed - passed / 8).midpoint(passed).min(passed - 1),
            None => rounded((units + (next.saturating_sub(units).max(1) << round)) as f64)?,
        };
        if units > 4 * population.largest() {
            return Ok((search.extrapolate(units)?, None));
        }
    }
    passed.ok_or_else(unreachable)
}

impl Search<'_> {
    /// Returns the width, or else how far the lower limit falls below the truth, in each study, ascending.
    fn reaches(&mut self, units: u64, studies: usize) -> Result<Vec<f64>> {
        self.round += 1;
        let Self { population, goal, settings, round, .. } = *self;
        let reach = |study: usize| {
            settings.proceed()?;
            let variable =
                population.draw(units, &mut stream(settings.options.seed, (round << 32) + study as u64));
            let coefficient = Fits::new(&variable, settings).build(population.choice)?.ok();
            let interval = coefficient
                .and_then(|c| Sampled::new(&*c, &variable.ratings).limits(settings).pop()??.interval.ok());
            Ok(interval.map_or(
                f64::INFINITY,
                |i| if goal.width.is_some() { i.upper } else { population.centre } - i.lower,
            ))
        };
        let mut reaches: Vec<f64> = (0..studies).into_par_iter().map(reach).collect::<Result<_>>()?;
        reaches.sort_by(f64::total_cmp);
        Ok(reaches)
    }

    fn next(&self, tried: u64, reaches: &[f64]) -> Result<u64> {
        let at = |share: f64| reaches[(share * reaches.len() as f64) as usize].max(0.0);
        let (typical, reach) = (at(0.5), at(self.goal.probability));
        let factor = match () {
            () if reach.is_finite() && typical.is_finite() => self.factor(typical, reach),
            () if tried < self.population.largest() => 10.0,
            () => f64::INFINITY,
        };
        rounded(tried as f64 * factor.max(0.1))
    }

    /// Returns by how much to multiply the units, from the median reach and the one at the goal's probability.
    fn factor(&self, typical: f64, reach: f64) -> f64 {
        if self.floor > 0.1 * self.allowed {
            return ((reach - self.floor).max(0.0) / (self.allowed - self.floor)).powf(1.5);
        } else if self.goal.width.is_none() || reach <= typical {
            return (reach / self.allowed).powi(2);
        }
        // A width's own spread falls faster, with the units themselves.
        let root = (typical + (typical * typical + 4.0 * (reach - typical) * self.allowed).sqrt())
            / (2.0 * self.allowed);
        root * root
    }

    fn extrapolate(&mut self, rough: u64) -> Result<u64> {
        let largest = self.population.largest();
        if self.floor > 0.1 * self.allowed {
            // No simple law holds, so close in with the few studies of that size that are affordable.
            return (0..4).try_fold(rough, |units, _| {
                let tried = units.min(40 * largest);
                let reaches =
                    self.reaches(tried, (largest * STUDIES as u64 / 2 / tried).min(STUDIES as u64) as usize)?;
                self.next(tried, &reaches)
            });
        }
        if self.goal.width.is_none() {
            let reaches = self.reaches(largest, STUDIES)?;
            return self.next(largest, &reaches);
        }
        // Large studies vary so little in width that a small error in the typical one would spoil the
        // probability. A few of about the right size measure it better, and their widths are normal.
        let tried = rough.min(largest * STUDIES as u64 / 30);
        let widths = self.reaches(tried, (largest * STUDIES as u64 / tried) as usize)?;
        let mean = widths.iter().sum::<f64>() / widths.len() as f64;
        let deviation = (widths.iter().map(|width| (width - mean).powi(2)).sum::<f64>()
            / (widths.len() - 1) as f64)
            .sqrt();
        rounded(tried as f64 * self.factor(mean, mean - normal_critical(self.goal.probability) * deviation))
    }
}

fn rounded(units: f64) -> Result<u64> {
    if units <= MOST_UNITS as f64 {
        return Ok((units.ceil() as u64).max(FEWEST));
    }
    Err(unreachable())
}

fn unreachable() -> crate::Error {
    usage(
        "no study of up to a billion units meets this goal",
        message!("give an easier ", ["width"], " or ", ["above"]),
    )
}
