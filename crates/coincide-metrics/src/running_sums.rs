//! A shortcut: absolute differences, summed over all ratings, are running sums along the line.

/// Returns `Σ_b weights[b] |x_a - x_b|` for each position.
pub(crate) fn absolute_row_sums(positions: &[f64], weights: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..positions.len()).collect();
    order.sort_unstable_by(|&a, &b| positions[a].total_cmp(&positions[b]));
    let mut row_sums = vec![0.0; positions.len()];
    // Once upwards for the ratings below each position, and once downwards for those above.
    for _ in 0..2 {
        let mut weight_passed = 0.0;
        let mut distance = 0.0;
        for &[from, to] in order.array_windows() {
            weight_passed += weights[from];
            distance += weight_passed * (positions[to] - positions[from]).abs();
            row_sums[to] += distance;
        }
        order.reverse();
    }
    row_sums
}
