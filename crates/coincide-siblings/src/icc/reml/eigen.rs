//! The principal axes of a very small symmetric matrix, by Jacobi's rotations.

use ndarray::{Array2, ArrayViewMut2};

/// Each sweep about squares what is left off the diagonal, so three rows need no more.
const SWEEPS: usize = 5;

/// Returns the eigenvectors as columns.
pub(super) fn vectors(mut matrix: Array2<f64>) -> Array2<f64> {
    let size = matrix.ncols();
    let mut axes = Array2::eye(size);
    for _ in 0..SWEEPS {
        for p in 0..size {
            for q in p + 1..size {
                if matrix[[p, q]] == 0.0 {
                    continue;
                }
                let angle = 0.5 * (2.0 * matrix[[p, q]] / (matrix[[p, p]] - matrix[[q, q]])).atan();
                rotate_columns(axes.view_mut(), p, q, angle);
                rotate_columns(matrix.view_mut(), p, q, angle);
                rotate_columns(matrix.view_mut().reversed_axes(), p, q, angle);
                // The angle was chosen for this, and only rounding is left.
                matrix[[p, q]] = 0.0;
                matrix[[q, p]] = 0.0;
            }
        }
    }
    axes
}

fn rotate_columns(mut matrix: ArrayViewMut2<'_, f64>, p: usize, q: usize, angle: f64) {
    let (sin, cos) = angle.sin_cos();
    for mut row in matrix.rows_mut() {
        let first = row[p];
        row[p] = cos * first + sin * row[q];
        row[q] = cos * row[q] - sin * first;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axes_are_orthonormal_and_make_the_matrix_diagonal() {
        let matrix = ndarray::array![[4e6, -3.0, 2e3], [-3.0, 1.0, 0.5], [2e3, 0.5, 1.0]];
        let axes = vectors(matrix.clone());
        let rotated = axes.t().dot(&matrix).dot(&axes);
        assert!((axes.t().dot(&axes) - Array2::<f64>::eye(3)).iter().all(|error| error.abs() < 1e-14));
        assert!(rotated.indexed_iter().all(|((row, column), cell)| row == column || cell.abs() < 1e-9));
    }
}
