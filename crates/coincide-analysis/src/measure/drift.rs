//! Scores that change from one occasion to another: all in one direction, or each unit in its own.

use coincide_inference::{SampleMean, Sampling, tails};
use rayon::prelude::*;

use crate::Fits;
use crate::findings::{FALSE_ALARM, Finding};
use crate::raters::{largest, rating_counts};

/// The busiest occasions are compared in pairs, up to this many.
const OCCASIONS: usize = 8;
/// The busiest raters are also tested one by one, up to this many.
const RATERS: usize = 10;
/// A change below this share of the changes' standard deviation does not matter.
const SMALLEST_CHANGE: f64 = 0.1;
/// With fewer units, equal changes on a coarse scale are too likely for a t test.
const FEWEST_UNITS: f64 = 10.0;

/// The raters of a unit must share this much of the variance of their changes.
const SMALLEST_SHARED: f64 = 0.25;

/// A term for each of some subjects.
#[derive(Clone, Default)]
struct Terms {
    subjects: Vec<u32>,
    terms: Vec<f64>,
}

/// What happens from one occasion to another.
struct Changes {
    /// Each subject's mean change over its raters.
    of_all: Terms,
    /// The changes of each rater who is tested alone.
    of_each: Vec<Terms>,
    /// For the subjects with several raters: their mean change, its variance between them, and their number.
    spreads: Vec<Spread>,
}

struct Spread {
    subject: u32,
    mean: f64,
    variance: f64,
    raters: f64,
}

struct Drift {
    occasions: [usize; 2],
    /// `None` for all raters together.
    rater: Option<usize>,
    change: SampleMean,
}

/// Compares each two occasions, and names the clearest finding of each kind that Bonferroni's rule leaves.
pub(super) fn find(fits: &Fits<'_>) -> Option<Vec<Finding>> {
    let ratings = fits.ratings();
    let occasions = ratings.occasions()?;
    let sampling = fits.tallies.sampling_of_subjects().ok()?;
    ratings.scores()?;
    let mut counts = vec![0; occasions.names().len()];
    for unit in 0..ratings.unit_count() {
        counts[occasions.of(unit) as usize] += ratings.raters_of(unit).len() as u64;
    }
    let busiest = largest(&counts, OCCASIONS);
    let pairs: Vec<[usize; 2]> =
        (0..busiest.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later])).collect();
    let raters =
        if ratings.rater_count() > 1 { largest(&rating_counts(ratings), RATERS) } else { Vec::new() };

    let of_pair = |pair: &[usize; 2]| {
        let occasions = pair.map(|position| busiest[position]);
        let Changes { of_all, of_each, spreads } = Changes::new(fits, occasions, &raters)?;
        let named = raters.iter().copied().map(Some).zip(of_each).chain([(None, of_all)]);
        let drift = |(rater, own): (Option<usize>, Terms)| {
            Some(Drift { occasions, rater, change: own.mean(&sampling)? })
        };
        let shared = shared_part(&spreads, &sampling, FALSE_ALARM / pairs.len() as f64);
        Some((Vec::from_iter(named.filter_map(drift)), shared))
    };
    let (drifts, shared): (Vec<Vec<Drift>>, Vec<Option<f64>>) = pairs.par_iter().filter_map(of_pair).unzip();
    let drift = clearest(drifts.into_iter().flatten().collect()).map(|drift| Finding::Drift {
        rater: drift.rater.map(|rater| fits.rater_name(rater)),
        occasions: drift.occasions.map(|occasion| occasions.names().get(occasion).into()),
        change: drift.change.mean,
        units: drift.change.units as u64,
    });
    let changing =
        shared.into_iter().flatten().reduce(f64::max).map(|share| Finding::ChangingUnits { share });
    Some(drift.into_iter().chain(changing).collect())
}

/// Each drift has Student's paired test.
fn clearest(mut drifts: Vec<Drift>) -> Option<Drift> {
    let level = FALSE_ALARM / drifts.len() as f64;
    drifts.retain(|Drift { change, .. }| {
        change.mean.abs() >= SMALLEST_CHANGE * change.variance.sqrt() && change.p_value() < level
    });
    let t = |drift: &Drift| drift.change.mean.abs() / drift.change.standard_error;
    drifts.into_iter().max_by(|a, b| t(a).total_cmp(&t(b)))
}

/// Returns the correlation of two raters' changes of one unit, if it is large and sure. Their covariance is the mean
/// of `(mean change - its mean)² - variance / raters`. The signs of these terms are tested too, against the chance
/// of a positive one under normal errors, since a few large terms would hide the rest from Student's test.
fn shared_part(spreads: &[Spread], sampling: &Sampling, level: f64) -> Option<f64> {
    let mean_of = |term: &dyn Fn(&Spread) -> f64| {
        let subjects = spreads.iter().map(|spread| spread.subject).collect();
        Terms { subjects, terms: spreads.iter().map(term).collect() }.mean(sampling)
    };
    let drift = mean_of(&|spread| spread.mean)?.mean;
    let product = |spread: &Spread| (spread.mean - drift).powi(2) - spread.variance / spread.raters;
    let covariance = mean_of(&product)?;
    let share = covariance.mean / (covariance.mean + mean_of(&|spread| spread.variance)?.mean);
    if share.is_nan() || share < SMALLEST_SHARED {
        return None;
    }
    let by_chance = |spread: &Spread| tails::f_upper(1.0, 1.0, spread.raters - 1.0);
    let signs = mean_of(&|spread| f64::from(product(spread) > 0.0) - by_chance(spread))?;
    let is_sure = |test: &SampleMean| test.mean > 0.0 && test.p_value() < level;
    (is_sure(&covariance) || is_sure(&signs)).then_some(share)
}

impl Changes {
    fn new(fits: &Fits<'_>, pair: [usize; 2], raters: &[usize]) -> Option<Self> {
        let ratings = fits.ratings();
        let occasions = ratings.occasions()?;
        let scores = ratings.scores()?;
        let mut all = Self {
            of_all: Terms::default(),
            of_each: vec![Terms::default(); raters.len()],
            spreads: Vec::new(),
        };
        let mut changes = Vec::new();
        for subject in 0..occasions.subject_count() {
            let units = occasions.units_of(subject).iter().map(|&unit| unit as usize);
            let on = |occasion: usize| units.clone().find(|&unit| occasions.of(unit) as usize == occasion);
            let [Some(before), Some(after)] = pair.map(on) else { continue };
            let later_raters = ratings.raters_of(after);
            let later_scores = scores.of(after);
            changes.clear();
            for (&rater, score) in ratings.raters_of(before).iter().zip(scores.of(before)) {
                let Ok(position) = later_raters.binary_search(&rater) else { continue };
                let change = later_scores[position] - score;
                changes.push(change);
                if let Ok(own) = raters.binary_search(&(rater as usize)) {
                    all.of_each[own].push(subject, change);
                }
            }
            all.add(subject, &changes);
        }
        Some(all)
    }

    fn add(&mut self, subject: usize, changes: &[f64]) {
        let raters = changes.len() as f64;
        let mean = changes.iter().sum::<f64>() / raters;
        if !changes.is_empty() {
            self.of_all.push(subject, mean);
        }
        if changes.len() > 1 {
            let variance = changes.iter().map(|change| (change - mean).powi(2)).sum::<f64>() / (raters - 1.0);
            self.spreads.push(Spread { subject: subject as u32, mean, variance, raters });
        }
    }
}

impl Terms {
    fn push(&mut self, subject: usize, term: f64) {
        self.subjects.push(subject as u32);
        self.terms.push(term);
    }

    /// There is none with too few subjects for a test.
    fn mean(&self, sampling: &Sampling) -> Option<SampleMean> {
        SampleMean::new(&self.terms, &sampling.of_some(&self.subjects))
            .ok()
            .filter(|mean| mean.units >= FEWEST_UNITS)
    }
}
