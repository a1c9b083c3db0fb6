//! The Cholesky factor `A = L L'`, by halves, so that nearly all the work is matrix products.
//!
//! Matrices are stored by columns, and only their lower triangles count. It runs on one thread, so that
//! the bits do not depend on how many there are.

use coincide_metrics::Stop;
use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

/// Up to this many columns, a matrix product would cost more than it saves.
const FEW_COLUMNS: usize = 8;
/// Up to this many, a symmetric product is computed whole, and not just its lower triangle.
const FEW_SYMMETRIC_COLUMNS: usize = 96;

/// Overwrites A with L. Returns `None` unless A is positive definite, or if asked to stop.
pub(super) fn factor(mut a: ArrayViewMut2<'_, f64>, stop: &Stop) -> Option<()> {
    let size = a.ncols();
    if size <= FEW_COLUMNS {
        for column in 0..size {
            for row in column..size {
                let known: f64 = (0..column).map(|earlier| a[[row, earlier]] * a[[column, earlier]]).sum();
                let rest = a[[row, column]] - known;
                a[[row, column]] = if row == column {
                    (rest > 0.0).then(|| rest.sqrt())?
                } else {
                    rest / a[[column, column]]
                };
            }
        }
        return Some(());
    }
    let Blocks { mut top_left, mut bottom_left, mut bottom_right } = Blocks::of(a);
    factor(top_left.view_mut(), stop)?;
    if stop.is_asked() {
        return None;
    }
    divide(bottom_left.view_mut(), top_left.view());
    subtract_square(bottom_right.view_mut(), bottom_left.view());
    factor(bottom_right, stop)
}

/// Overwrites B with the X that solves `X L' = B`. Each row b becomes `L⁻¹ b`.
pub(super) fn divide(mut b: ArrayViewMut2<'_, f64>, l: ArrayView2<'_, f64>) {
    let size = l.ncols();
    if size <= FEW_COLUMNS {
        for column in 0..size {
            let (solved, mut rest) = b.view_mut().split_at(Axis(1), column);
            let mut unsolved = rest.column_mut(0);
            for (earlier, solved) in solved.columns().into_iter().enumerate() {
                unsolved.scaled_add(-l[[column, earlier]], &solved);
            }
            unsolved *= l[[column, column]].recip();
        }
        return;
    }
    let half = first_half(size);
    let (mut left, mut right) = b.split_at(Axis(1), half);
    let (l_top, l_bottom) = l.split_at(Axis(0), half);
    let (l_bottom_left, l_bottom_right) = l_bottom.split_at(Axis(1), half);
    divide(left.view_mut(), l_top.split_at(Axis(1), half).0);
    general_mat_mul(-1.0, &left, &l_bottom_left.t(), 1.0, &mut right);
    divide(right, l_bottom_right);
}

/// Takes `B B'` from A.
fn subtract_square(mut a: ArrayViewMut2<'_, f64>, b: ArrayView2<'_, f64>) {
    if a.ncols() <= FEW_SYMMETRIC_COLUMNS {
        return general_mat_mul(-1.0, &b, &b.t(), 1.0, &mut a);
    }
    let (top, bottom) = b.split_at(Axis(0), first_half(a.ncols()));
    let Blocks { top_left, mut bottom_left, bottom_right } = Blocks::of(a);
    subtract_square(top_left, top);
    general_mat_mul(-1.0, &bottom, &top.t(), 1.0, &mut bottom_left);
    subtract_square(bottom_right, bottom);
}

/// The three quarters of a square matrix that hold its lower triangle.
struct Blocks<'a> {
    top_left: ArrayViewMut2<'a, f64>,
    bottom_left: ArrayViewMut2<'a, f64>,
    bottom_right: ArrayViewMut2<'a, f64>,
}

impl<'a> Blocks<'a> {
    fn of(a: ArrayViewMut2<'a, f64>) -> Self {
        let half = first_half(a.ncols());
        let (left, right) = a.split_at(Axis(1), half);
        let (top_left, bottom_left) = left.split_at(Axis(0), half);
        let (_, bottom_right) = right.split_at(Axis(0), half);
        Self { top_left, bottom_left, bottom_right }
    }
}

/// Splits at a whole number of the product's tiles.
fn first_half(size: usize) -> usize {
    (size / 2).next_multiple_of(FEW_COLUMNS)
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, ShapeBuilder};

    use super::*;

    #[test]
    fn the_factor_of_a_known_product_is_found_at_every_size() {
        for size in [0, 1, 2, 8, 9, 17, 40, 231] {
            let known = Array2::from_shape_fn((size, size), |(row, column)| match row.cmp(&column) {
                std::cmp::Ordering::Less => 0.0,
                std::cmp::Ordering::Equal => 5.0 + (row % 3) as f64,
                std::cmp::Ordering::Greater => ((row * row + 3 * column) as f64).sin(),
            });
            let mut found = Array2::zeros((size, size).f());
            found.assign(&known.dot(&known.t()));
            factor(found.view_mut(), &Stop::default()).unwrap();
            for ((row, column), wanted) in known.indexed_iter().filter(|((row, column), _)| row >= column) {
                assert!((found[[row, column]] - wanted).abs() < 1e-9, "size {size}, at {row}, {column}");
            }
        }
    }

    #[test]
    fn an_indefinite_matrix_has_no_factor() {
        assert_eq!(factor(ndarray::array![[1.0, 2.0], [2.0, 1.0]].view_mut(), &Stop::default()), None);
    }
}
