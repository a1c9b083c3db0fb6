//! The values that a metric is fitted to.

/// The distinct values of a scale, in its order. A slice that does not apply is empty.
#[derive(Debug, Clone, Copy, Default)]
pub struct Values<'a> {
    /// The text of each value.
    pub labels: &'a [String],
    /// The number that each value stands for. Unordered labels have none.
    pub numbers: &'a [f64],
    /// The members of each value, ascending, where values are sets.
    pub sets: &'a [Vec<u32>],
}

impl<'a> Values<'a> {
    /// Distinct finite numbers.
    pub fn numbers(numbers: &'a [f64]) -> Self {
        Self { numbers, ..Self::default() }
    }
}
