//! The restricted likelihood of `score = mean + unit + rater + interaction + residual`.
//!
//! Let the N scores y have the covariance e V, with e the residual variance, and let x be a column of
//! ones. With the mean and e at their best values, minus twice the restricted log-likelihood is
//!
//! ```text
//! ln |V| + ln x'V⁻¹x + (N - 1) ln RSS + a constant       RSS = y'V⁻¹y - (x'V⁻¹y)² / x'V⁻¹x
//! ```
//!
//! and `e = RSS / (N - 1)` (Bates, Mächler, Bolker and Walker 2015). V is `U + γ_r Z Z'`, where each γ is a
//! variance over e, Z says who gave each score, and U holds a block for each unit.
//!
//! The inverse of a block keeps the deviations within a cell, which is one rater's m scores of the unit. It
//! gives the cell's mean the weight `w = m / (1 + m γ_i)`. With W the sum of a unit's weights, it keeps the
//! cells' deviations from their weighted mean, and shrinks that mean by `1 / (1 + W γ_u)`.

use ndarray::{Array2, ShapeBuilder};

use super::cholesky;
use super::class::{Class, MEAN};
use super::design::Design;

/// The variance of each component, over the residual variance. It is zero for one that the model lacks.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct VarianceRatios {
    pub units: f64,
    pub raters: f64,
    pub interaction: f64,
}

/// What more error would be expected to add to the weighted sums of squares.
#[derive(Debug, Clone, Copy)]
pub(super) struct AddedError {
    pub within_units: f64,
    /// To W times each unit's squared mean.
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
#[derive(Clone, Copy, Default)]
struct Products {
    xx: f64,
    xy: f64,
    yy: f64,
    log_determinant: f64,
}

/// The products of one rater's column z of Z, under the inverse of U.
#[derive(Clone, Copy, Default)]
struct RaterProducts {
    zx: f64,
    zy: f64,
    zz: f64,
}

/// L, and c(x) and c(y) as the rows X and Y; see [`with_raters`].
struct Factor {
    l: Array2<f64>,
    c: Array2<f64>,
}

const X: usize = 0;
const Y: usize = 1;

/// The inverse of the block of a class's units.
struct Block<'a> {
    class: &'a Class,
    /// w, for each group.
    weights: Vec<f64>,
    /// W.
    weight: f64,
    shrinkage: f64,
}

impl<'a> Block<'a> {
    fn each(design: &'a Design, ratios: VarianceRatios) -> Vec<Self> {
        let block = |class: &'a Class| {
            let repeats = class.groups.iter().map(|group| f64::from(group.repeats));
            let weights: Vec<f64> = repeats.map(|m| m / (1.0 + m * ratios.interaction)).collect();
            let weight: f64 =
                class.groups.iter().zip(&weights).map(|(group, w)| f64::from(group.cells) * w).sum();
            Self { class, weights, weight, shrinkage: 1.0 / (1.0 + weight * ratios.units) }
        };
        design.classes.iter().map(block).collect()
    }

    /// Returns how far the weighted mean lies above the plain one, for a summary or a sum of them.
    fn shift(&self, summary: &[f64]) -> f64 {
        let deviations = &summary[MEAN + 1..];
        self.weights.iter().zip(deviations).map(|(w, deviation)| w * deviation).sum::<f64>() / self.weight
    }

    fn weighted_mean(&self, summary: &[f64]) -> f64 {
        summary[MEAN] + self.shift(summary)
    }

    /// Adds up the square of a linear function of the summary over the units.
    fn sum_of_squares(&self, linear: fn(&Self, &[f64]) -> f64) -> f64 {
        let rows = self.class.products.chunks_exact(self.class.sums.len());
        linear(self, &Vec::from_iter(rows.map(|row| linear(self, row))))
    }
}

/// Both are NaN where rounding makes V indefinite.
pub(super) fn solve(design: &Design, ratios: VarianceRatios, added: AddedError) -> Solution {
    let blocks = Block::each(design, ratios);
    let Some(factor) = factor(design, &blocks, ratios) else {
        return Solution { deviance: f64::NAN, residual_variance: f64::NAN };
    };
    let Products { xx, xy, yy, log_determinant } =
        with_raters(&factor, under_units(design, &blocks, ratios, added));
    let rss = yy - xy * xy / xx;
    let df = design.ratings() - 1.0;
    // Dividing by the total only moves the constant, to where the deviance keeps its digits.
    Solution {
        deviance: log_determinant + xx.ln() + df * (rss / design.total_squares()).ln(),
        residual_variance: rss / df,
    }
}

/// Returns the products under U. A block's determinant is `1 + W γ_u`, times `1 + m γ_i` for each cell.
fn under_units(design: &Design, blocks: &[Block<'_>], ratios: VarianceRatios, added: AddedError) -> Products {
    let mut products = Products { yy: design.within_cells + added.within_units, ..Products::default() };
    for block in blocks {
        let Block { class, weight, shrinkage, .. } = *block;
        let mut about_plain_means = 0.0;
        let mut log_determinant = (weight * ratios.units).ln_1p();
        for ((group, w), squares) in class.groups.iter().zip(&block.weights).zip(&class.squares) {
            about_plain_means += w * squares;
            log_determinant +=
                f64::from(group.cells) * (f64::from(group.repeats) * ratios.interaction).ln_1p();
        }
        let between_cells = about_plain_means - weight * block.sum_of_squares(Block::shift);
        let of_means = weight * block.sum_of_squares(Block::weighted_mean) + class.units * added.per_unit;
        products.xx += shrinkage * weight * class.units;
        products.xy += shrinkage * weight * block.weighted_mean(&class.sums);
        products.yy += between_cells + shrinkage * of_means;
        products.log_determinant += class.units * log_determinant;
    }
    products
}

fn rater_products(design: &Design, blocks: &[Block<'_>], ratios: VarianceRatios) -> Vec<RaterProducts> {
    let mut raters = vec![RaterProducts::default(); design.raters.len()];
    for block in blocks {
        for (seat, sums) in block.class.seats_with_sums() {
            let w = block.weights[seat.group as usize];
            let products = &mut raters[seat.rater as usize];
            products.zx += w * block.shrinkage * seat.units;
            products.zy +=
                w * (seat.deviations - block.shift(sums) + block.shrinkage * block.weighted_mean(sums));
            products.zz += w * (1.0 - ratios.units * block.shrinkage * w) * seat.units;
        }
    }
    raters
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
    let blocks = Block::each(design, ratios);
    let factor = factor(design, &blocks, ratios)?;
    let products = with_raters(&factor, under_units(design, &blocks, ratios, AddedError::NONE));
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

/// Returns the residual variance that would explain the raters' differences without any offsets:
/// `|Z'U⁻¹(y - mean)|²`, over what a residual variance of one would make it. For complete data without repeats,
/// that is the analysis of variance's MS_C.
pub(super) fn mean_square_of_raters(design: &Design, ratios: VarianceRatios) -> f64 {
    let blocks = Block::each(design, ratios);
    let Products { xx, xy, .. } = under_units(design, &blocks, ratios, AddedError::NONE);
    let mut squares = 0.0;
    let mut expected = 0.0;
    for RaterProducts { zx, zy, zz } in rater_products(design, &blocks, ratios) {
        squares += (zy - zx * xy / xx).powi(2);
        expected += zz - zx * zx / xx;
    }
    squares / expected
}

/// Returns `None` where rounding makes V indefinite, or if the work is to stop.
fn factor(design: &Design, blocks: &[Block<'_>], ratios: VarianceRatios) -> Option<Factor> {
    if design.stop.is_asked() {
        return None;
    }
    let raters = design.raters.len();
    let mut l = Array2::zeros((raters, raters).f());
    let mut c = Array2::zeros((2, raters).f());
    // In a unit that two raters share, z'U⁻¹z is minus γ_u × shrinkage × the weights of their cells.
    for block in blocks {
        for shared in &block.class.shared {
            let [first, second] = shared.groups.map(|group| block.weights[group]);
            let per_unit = ratios.raters * ratios.units * block.shrinkage * first * second;
            for pair in &shared.pairs {
                l[[pair.later as usize, pair.earlier as usize]] -= per_unit * pair.units;
            }
        }
    }
    for (rater, products) in rater_products(design, blocks, ratios).into_iter().enumerate() {
        l[[rater, rater]] = 1.0 + ratios.raters * products.zz;
        c[[X, rater]] = ratios.raters.sqrt() * products.zx;
        c[[Y, rater]] = ratios.raters.sqrt() * products.zy;
    }
    cholesky::factor(l.view_mut(), &design.stop)?;
    cholesky::divide(c.view_mut(), l.view());
    Some(Factor { l, c })
}
