//! The correlation of normal scores that gives a wanted alpha once they are cut or exponentiated.

use std::f64::consts::{FRAC_PI_6, TAU};

use coincide_inference::tails::normal_upper;

/// The standard deviation of the logarithm of a lognormal rating.
pub(crate) const LOG_SPREAD: f64 = 0.75;
/// With more grades than this, ranks are as good as continuous.
const MOST_GRADES: usize = 100;
/// These find a correlation to seven decimals.
const BISECTIONS: usize = 24;

/// Averages a function over the standard normal distribution, by the trapezoid rule.
fn normal_mean(function: impl Fn(f64) -> f64) -> f64 {
    const STEP: f64 = 0.02;
    /// Out to seven standard deviations.
    const STEPS_EACH_WAY: i32 = 350;
    let density = |z: f64| (-z * z / 2.0).exp() / TAU.sqrt();
    let nodes = (-STEPS_EACH_WAY..=STEPS_EACH_WAY).map(|node| f64::from(node) * STEP);
    nodes.map(|z| STEP * density(z) * function(z)).sum()
}

/// Finds the correlation at which `alpha`, which rises with it, takes the wanted value.
fn solve(wanted: f64, alpha: impl Fn(f64) -> f64) -> f64 {
    if wanted >= 1.0 {
        return 1.0;
    }
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        if alpha(middle) < wanted {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// Ordinal alpha is the share of the variance of the mid-ranks that the true score explains.
pub(crate) fn for_ordinal(wanted: f64, shares: &[f64], cuts: &[f64]) -> f64 {
    if shares.len() > MOST_GRADES {
        // Pearson's relation between a normal correlation and Spearman's.
        return (2.0 * (wanted * FRAC_PI_6).sin()).min(1.0);
    }
    let ranks = coincide_metrics::mid_ranks(shares);
    let variance: f64 = ranks.iter().zip(shares).map(|(rank, share)| share * (rank - 0.5).powi(2)).sum();
    solve(wanted, |r| {
        let expected_rank = |truth: f64| {
            let chance_above = |cut: f64| normal_upper((cut - r.sqrt() * truth) / (1.0 - r).sqrt());
            let steps = cuts.iter().zip(ranks.array_windows());
            ranks[0] + steps.map(|(&cut, [lower, higher])| (higher - lower) * chance_above(cut)).sum::<f64>()
        };
        normal_mean(|truth| (expected_rank(truth) - 0.5).powi(2)) / variance
    })
}

/// The ratio distance between `exp(x)` and `exp(y)` is `tanh²((x - y) / 2)`.
pub(crate) fn for_lognormal(wanted: f64) -> f64 {
    let disagreement = |r: f64| normal_mean(|z| (LOG_SPREAD * ((1.0 - r) / 2.0).sqrt() * z).tanh().powi(2));
    let expected = disagreement(0.0);
    solve(wanted, |r| 1.0 - disagreement(r) / expected)
}
