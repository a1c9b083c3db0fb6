//! A shortcut: squared differences, summed over all pairs of ratings, are a multiple of a variance.
//!
//! For weights w with total W, `Σ_a Σ_b w_a w_b (x_a - x_b)² = 2 W Σ_a w_a (x_a - mean)²`.

/// The total weight, mean and centred sum of squares of some positions.
pub(crate) struct Variance {
    weight: f64,
    /// The first position. The mean is kept relative to it, so that equal positions have no spread at all.
    origin: f64,
    mean: f64,
    squares: f64,
}

impl Variance {
    /// Takes a tally of `(value, weight)` entries.
    #[inline]
    pub fn of(positions: &[f64], tally: impl Iterator<Item = (usize, f64)> + Clone) -> Self {
        let origin = tally.clone().next().map_or(0.0, |(value, _)| positions[value]);
        let mut total = 0.0;
        let mut sum = 0.0;
        for (value, weight) in tally.clone() {
            total += weight;
            sum += weight * (positions[value] - origin);
        }
        let mean = if total > 0.0 { sum / total } else { 0.0 };
        let squares = tally.map(|(value, weight)| weight * (positions[value] - origin - mean).powi(2)).sum();
        Self { weight: total, origin, mean, squares }
    }

    pub fn deviation(&self, position: f64) -> f64 {
        position - self.origin - self.mean
    }

    pub fn pair_sum(&self) -> f64 {
        2.0 * self.weight * self.squares
    }

    /// Adds each position's squared distance to all ratings.
    pub fn add_row_sums(&self, positions: &[f64], row_sums: &mut [f64]) {
        for (row_sum, &position) in row_sums.iter_mut().zip(positions) {
            *row_sum += self.weight * self.deviation(position).powi(2) + self.squares;
        }
    }
}
