//! Scores that rise or fall from one occasion to another.

use coincide_inference::SampleMean;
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

/// The changes of some subjects from one occasion to another.
#[derive(Clone, Default)]
struct Changes {
    subjects: Vec<u32>,
    changes: Vec<f64>,
}

struct Drift {
    occasions: [usize; 2],
    /// `None` for all raters together.
    rater: Option<usize>,
    change: SampleMean,
}

/// Tests each two occasions by Student's paired t, for the raters' mean change and for each rater's, and names the
/// clearest drift that Bonferroni's rule leaves.
pub(super) fn find(fits: &Fits<'_>) -> Option<Finding> {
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
        let (of_all, of_each) = changes(fits, occasions, &raters)?;
        let named = raters.iter().copied().map(Some).zip(of_each).chain([(None, of_all)]);
        let drift = |(rater, own): (Option<usize>, Changes)| {
            let change = SampleMean::new(&own.changes, &sampling.of_some(&own.subjects)).ok()?;
            (change.units >= FEWEST_UNITS).then_some(Drift { occasions, rater, change })
        };
        Some(named.filter_map(drift).collect::<Vec<_>>())
    };
    let mut drifts: Vec<Drift> = pairs.par_iter().filter_map(of_pair).flatten_iter().collect();
    let level = FALSE_ALARM / drifts.len() as f64;
    drifts.retain(|Drift { change, .. }| {
        change.mean.abs() >= SMALLEST_CHANGE * change.variance.sqrt() && change.p_value() < level
    });
    let t = |drift: &Drift| drift.change.mean.abs() / drift.change.standard_error;
    let clearest = drifts.into_iter().max_by(|a, b| t(a).total_cmp(&t(b)))?;
    Some(Finding::Drift {
        rater: clearest.rater.map(|rater| fits.rater_name(rater)),
        occasions: clearest.occasions.map(|occasion| occasions.names().get(occasion).into()),
        change: clearest.change.mean,
        units: clearest.change.units as u64,
    })
}

/// Returns each subject's mean change over its raters, and the changes of each of `raters`.
fn changes(fits: &Fits<'_>, pair: [usize; 2], raters: &[usize]) -> Option<(Changes, Vec<Changes>)> {
    let ratings = fits.ratings();
    let occasions = ratings.occasions()?;
    let scores = ratings.scores()?;
    let mut of_all = Changes::default();
    let mut of_each = vec![Changes::default(); raters.len()];
    for subject in 0..occasions.subject_count() {
        let units = occasions.units_of(subject).iter().map(|&unit| unit as usize);
        let on = |occasion: usize| units.clone().find(|&unit| occasions.of(unit) as usize == occasion);
        let [Some(before), Some(after)] = pair.map(on) else { continue };
        let mut total = 0.0;
        let mut count = 0.0;
        for (&rater, score) in ratings.raters_of(before).iter().zip(scores.of(before)) {
            let Ok(position) = ratings.raters_of(after).binary_search(&rater) else { continue };
            let change = scores.of(after)[position] - score;
            total += change;
            count += 1.0;
            if let Ok(own) = raters.binary_search(&(rater as usize)) {
                of_each[own].push(subject, change);
            }
        }
        if count > 0.0 {
            of_all.push(subject, total / count);
        }
    }
    Some((of_all, of_each))
}

impl Changes {
    fn push(&mut self, subject: usize, change: f64) {
        self.subjects.push(subject as u32);
        self.changes.push(change);
    }
}
