//! A shortcut: the moments without one unit, by subtraction. They equal those of the remaining units.

use super::moments::{Mean, Moments, Scores};

/// If less than this share of the denominator is left, it is rounding, and the other scores are all equal.
const NEGLIGIBLE_SHARE: f64 = 1e-13;

/// A unit that deviates from the means by x and y holds `n/(n - 1) x y` of a sum of products.
pub(super) fn without(all: &Moments, unit: Scores) -> Option<Moments> {
    let n = all.n;
    if n <= 2.0 {
        return None;
    }
    let x = all.mean_x.deviation(unit.x);
    let y = all.mean_y.deviation(unit.y);
    let mean =
        |mean: Mean, deviation: f64| Mean { above_origin: mean.above_origin - deviation / (n - 1.0), ..mean };
    let moment = |moment: f64, product: f64| (n * moment - n / (n - 1.0) * product) / (n - 1.0);
    let rest = Moments {
        n: n - 1.0,
        mean_x: mean(all.mean_x, x),
        mean_y: mean(all.mean_y, y),
        variance_x: moment(all.variance_x, x * x),
        variance_y: moment(all.variance_y, y * y),
        covariance: moment(all.covariance, x * y),
    };
    (rest.denominator() > NEGLIGIBLE_SHARE * all.denominator()).then_some(rest)
}
