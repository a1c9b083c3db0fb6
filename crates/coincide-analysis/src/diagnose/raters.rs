//! Each rater's influence, and each pair's agreement.

use std::sync::Arc;

use coincide_alpha::{Alpha, Edit, Edited, Statistic};
use coincide_coincidence::{CrossTable, TooLarge};
use coincide_data::Ratings;
use coincide_inference::UnseenSlips;
use coincide_siblings::Kappa;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::paired::{DifferenceLimits, PairedJackknife};
use crate::raters::largest;
use crate::{Defined, Settings};

/// Alpha without one rater.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Influence {
    /// The rater.
    pub rater: Arc<str>,
    /// The ratings that they gave.
    pub ratings: u64,
    /// Alpha without them.
    pub alpha_without: Option<f64>,
    /// That, less alpha with them.
    pub change: Option<f64>,
    /// The change's lower limit, by a paired jackknife.
    pub lower: Option<f64>,
    /// Its upper limit.
    pub upper: Option<f64>,
}

/// Two raters, on the units that both rated.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Pair {
    /// One rater.
    pub rater_a: Arc<str>,
    /// The other.
    pub rater_b: Arc<str>,
    /// The units that both rated.
    pub units: u64,
    /// The share on which they gave the same value.
    pub agreement: f64,
    /// Unweighted Cohen's kappa.
    pub cohen: Option<f64>,
    /// Alpha.
    pub alpha: Option<f64>,
}

fn names(ratings: &Ratings) -> Vec<Arc<str>> {
    ratings.rater_names().iter().flat_map(|names| names.iter()).map(Arc::from).collect()
}

pub(super) fn influences(
    alpha: &Alpha,
    rating_counts: &[u64],
    settings: &Settings,
) -> Defined<Vec<Influence>> {
    let with_all = alpha.estimate()?;
    let names = names(alpha.tallies().ratings());
    let jackknife = PairedJackknife::new(alpha);
    // Each slip of the rater's is one that their removal would gain.
    let unseen = UnseenSlips { lowering: 0.0, raising: jackknife.slip(settings) };
    let influence = |rater: usize, without: Defined<Edited>| {
        let alpha_without = without.as_ref().ok().map(|without| without.alpha);
        let difference =
            without.map(|without| jackknife.difference(without.alpha - with_all, without.shifts.into_iter()));
        let interval =
            difference.and_then(|difference| difference.allowing_for(unseen).interval(settings.confidence));
        let limits = DifferenceLimits::of(interval, settings);
        Influence {
            rater: names[rater].clone(),
            ratings: rating_counts[rater],
            alpha_without,
            change: alpha_without.map(|without| without - with_all),
            lower: limits.lower,
            upper: limits.upper,
        }
    };
    let mut raters = alpha.edit_each_rater(Edit::Remove, influence)?;
    // By the lower limit, so that a few unlucky ratings do not outrank many poor ones. Among raters
    // with no sure effect, that would favour those who rated least, so they go by the change itself.
    let sure_change = |rater: &Influence| rater.lower.unwrap_or(0.0).max(0.0);
    let change = |rater: &Influence| rater.change.unwrap_or(f64::MIN);
    raters.sort_by(|a, b| sure_change(b).total_cmp(&sure_change(a)).then(change(b).total_cmp(&change(a))));
    Ok(raters)
}

/// Lists the pairs among the `busiest` raters.
pub(super) fn pairs(alpha: &Alpha, rating_counts: &[u64], busiest: usize) -> Result<Vec<Pair>, TooLarge> {
    let names = names(alpha.tallies().ratings());
    let mut wanted = vec![false; rating_counts.len()];
    for rater in largest(rating_counts, busiest) {
        wanted[rater] = true;
    }
    alpha.tallies().cross_tables(&wanted, |a, b, table: &CrossTable| Pair {
        rater_a: names[a].clone(),
        rater_b: names[b].clone(),
        units: table.units() as u64,
        agreement: 1.0 - table.disagreements() / table.units(),
        cohen: Kappa::of_pair(table).ok(),
        alpha: alpha.of_pair(table).ok(),
    })
}
