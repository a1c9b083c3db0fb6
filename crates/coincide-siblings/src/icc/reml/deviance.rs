//! The restricted likelihood of `score = mean + unit + rater + residual`.
//!
//! Let the N scores y have the covariance e V, with e the residual variance, and let x be a column of
//! ones. With the mean and e at their best values, minus twice the restricted log-likelihood is
//!
//! ```text
//! ln |V| + ln x'V⁻¹x + (N - 1) ln RSS + a constant       RSS = y'V⁻¹y - (x'V⁻¹y)² / x'V⁻¹x
//! ```
//!
//! and `e = RSS / (N - 1)` (Bates, Mächler, Bolker and Walker 2015). V is `U + γ_r Z Z'`, where each γ is a
//! variance over e, Z says who gave each score, and U holds a block `I + γ_u J` for each unit.

use ndarray::{Array2, ShapeBuilder};

use super::cholesky;
use super::design::{Design, SizeClass};

/// The variances of the units and the raters, over the residual variance.
#[derive(Debug, Clone, Copy)]
pub(super) struct VarianceRatios {
    pub units: f64,
    pub raters: f64,
}

/// What more residual variance would be expected to add to the sums of squares.
#[derive(Debug, Clone, Copy)]
pub(super) struct AddedError {
    pub within_units: f64,
    /// To m times each unit's squared mean.
    pub per_unit: f64,
}

impl AddedError {
    pub const NONE: Self = Self { within_units: 0.0, per_unit: 0.0 };
}

pub(super) struct Solution {
    /// Minus twice the restricted log-likelihood, but for a constant.
    pub deviance: f64,
    pub residual_variance: f64,
}

/// The products of x and y under the inverse of a covariance, and its log-determinant.
struct Products {
    xx: f64,
    xy: f64,
    yy: f64,
    log_determinant: f64,
}

/// L, and c(x) and c(y) as the rows X and Y; see [`with_raters`].
struct Factor {
    l: Array2<f64>,
    c: Array2<f64>,
}

const X: usize = 0;
const Y: usize = 1;

/// Both are NaN where rounding makes V indefinite.
pub(super) fn solve(design: &Design, ratios: VarianceRatios, added: AddedError) -> Solution {
    let Some(factor) = factor(design, ratios) else {
        return Solution { deviance: f64::NAN, residual_variance: f64::NAN };
    };
    let Products { xx, xy, yy, log_determinant } =
        with_raters(&factor, under_units(design, ratios.units, added));
    let rss = yy - xy * xy / xx;
    let df = design.ratings() - 1.0;
    // Dividing by the total only moves the constant, to where the deviance keeps its digits.
    Solution {
        deviance: log_determinant + xx.ln() + df * (rss / design.total_squares()).ln(),
        residual_variance: rss / df,
    }
}

/// The inverse of a unit's block keeps deviations from the unit's mean, and shrinks the mean by this.
fn shrinkage(class: &SizeClass, unit_ratio: f64) -> f64 {
    1.0 / (1.0 + class.size * unit_ratio)
}

/// Returns the products under U. A block of m scores has the determinant `1 + m γ_u`.
fn under_units(design: &Design, unit_ratio: f64, added: AddedError) -> Products {
    let mut products =
        Products { xx: 0.0, xy: 0.0, yy: design.within_squares + added.within_units, log_determinant: 0.0 };
    for class in &design.classes {
        let weight = shrinkage(class, unit_ratio) * class.size;
        products.xx += weight * class.units;
        products.xy += weight * class.means;
        products.yy += weight * (class.squared_means + class.units * added.per_unit / class.size);
        products.log_determinant += class.units * (class.size * unit_ratio).ln_1p();
    }
    products
}

/// Turns the products under U into those under V, by Woodbury's identity. With `L L' = I + γ_r Z'U⁻¹Z` and
/// `c(a) = √γ_r L⁻¹ Z'U⁻¹a`, it gives `a'V⁻¹b = a'U⁻¹b - c(a)'c(b)` and `|V| = |U| |L|²`.
fn with_raters(Factor { l, c }: &Factor, mut products: Products) -> Products {
    for rater in 0..l.ncols() {
        let x = c[[X, rater]];
        let y = c[[Y, rater]];
        products.xx -= x * x;
        products.xy -= x * y;
        products.yy -= y * y;
        products.log_determinant += 2.0 * l[[rater, rater]].ln();
    }
    products
}

/// Predicts each rater's offset: `γ_r Z'V⁻¹(y - mean)`, which is `√γ_r L'⁻¹ (c(y) - mean × c(x))`.
pub(super) fn offsets(design: &Design, ratios: VarianceRatios) -> Option<Vec<f64>> {
    let factor = factor(design, ratios)?;
    let products = with_raters(&factor, under_units(design, ratios.units, AddedError::NONE));
    let mean = products.xy / products.xx;
    let Factor { l, c } = factor;
    let raters = design.raters.len();
    let mut offsets = vec![0.0; raters];
    for rater in (0..raters).rev() {
        let of_later: f64 = (rater + 1..raters).map(|later| l[[later, rater]] * offsets[later]).sum();
        let scaled = ratios.raters.sqrt() * (c[[Y, rater]] - mean * c[[X, rater]]);
        offsets[rater] = (scaled - of_later) / l[[rater, rater]];
    }
    Some(offsets)
}

/// Returns what the raters' mean square is if they have no offsets: `|Z'U⁻¹(y - mean)|²`, over what a residual
/// variance of one would make it. For complete data, that is the analysis of variance's MS_C.
pub(super) fn mean_square_of_raters(design: &Design, unit_ratio: f64) -> f64 {
    let Products { xx, xy, .. } = under_units(design, unit_ratio, AddedError::NONE);
    let mut squares = 0.0;
    let mut expected = 0.0;
    for (rater, sums) in design.raters.iter().enumerate() {
        let mut zx = 0.0;
        let mut zy = sums.deviations;
        let mut zz = 0.0;
        for class in &design.classes {
            let shrinkage = shrinkage(class, unit_ratio);
            let sums = class.by_rater[rater];
            zx += shrinkage * sums.units;
            zy += shrinkage * sums.means;
            zz += (1.0 - unit_ratio * shrinkage) * sums.units;
        }
        squares += (zy - zx * xy / xx).powi(2);
        expected += zz - zx * zx / xx;
    }
    squares / expected
}

/// Returns `None` where rounding makes V indefinite, or if the work is to stop.
fn factor(design: &Design, ratios: VarianceRatios) -> Option<Factor> {
    if design.stop.is_asked() {
        return None;
    }
    let raters = design.raters.len();
    let root = ratios.raters.sqrt();
    let mut l = Array2::zeros((raters, raters).f());
    let mut c = Array2::zeros((2, raters).f());
    for (rater, sums) in design.raters.iter().enumerate() {
        l[[rater, rater]] = 1.0 + ratios.raters * sums.scores;
        c[[Y, rater]] = root * sums.deviations;
    }
    for class in &design.classes {
        let shrinkage = shrinkage(class, ratios.units);
        for (rater, sums) in class.by_rater.iter().enumerate() {
            c[[X, rater]] += root * shrinkage * sums.units;
            c[[Y, rater]] += root * shrinkage * sums.means;
        }
        // A block's inverse is I - γ_u × shrinkage × J.
        let per_shared_unit = ratios.raters * ratios.units * shrinkage;
        for pair in &class.shared {
            l[[pair.later as usize, pair.earlier as usize]] -= per_shared_unit * pair.units;
        }
    }
    cholesky::factor(l.view_mut(), &design.stop)?;
    cholesky::divide(c.view_mut(), l.view());
    Some(Factor { l, c })
}
