//! The part of the residual that belongs to the raters: some use more of the scale than others.
//!
//! Under a ceiling, a lenient rater also has a flatter slope on the units' levels. The two-way model counts
//! that as error, though only more raters, and not more units, would say more about it.
//!
//! Let a be a unit's mean less the grand mean, and e a score's residual. A rater's slope explains
//! `(Σ e a)² / Σ a²` of the residual, as in Mandel's (1961) bundle of lines. Chance alone gives it
//! `Σ (e a)² / Σ a²` times a chi-squared on one degree of freedom. What counts is the excess over
//! that mean and one standard deviation.

use coincide_inference::blocks::{self, Block};

use super::mean_squares::MeanSquares;
use crate::mean_square::MeanSquare;

/// Such raters also bend the scale and shrink the units' variance, which a straight line does not show.
/// The factor is a choice, and the coverage in `docs/coverage.md` is measured with it.
const WHOLE_OVER_SLOPES: f64 = 2.0;

/// One score in the two-way model.
pub(super) struct Residual {
    pub rater: usize,
    /// a.
    pub level: f64,
    /// e.
    pub error: f64,
    /// How much of a slope shows against the unit's other raters: `(1 - 1/m) / (1 - 1/K)` for m of all K.
    pub visible: f64,
    pub frequency: f64,
}

/// Sums over one rater's scores.
#[derive(Clone, Copy, Default)]
struct Slope {
    products: f64,
    squared_products: f64,
    squared_levels: f64,
    squared_errors: f64,
}

/// The sums of each rater.
pub(super) struct Slopes(Vec<Slope>);

impl Slopes {
    /// Sums blocks of patterns in parallel.
    pub fn of_patterns(
        frequencies: &[u64],
        raters: usize,
        add_block: impl Fn(&mut Self, Block<'_>) + Sync,
    ) -> Self {
        let blocks = blocks::sums(frequencies, |block| {
            let mut slopes = Self(vec![Slope::default(); raters]);
            add_block(&mut slopes, block);
            slopes
        });

        let mut totals = vec![Slope::default(); raters];
        for Self(block) in blocks {
            for (total, slope) in totals.iter_mut().zip(block) {
                total.products += slope.products;
                total.squared_products += slope.squared_products;
                total.squared_levels += slope.squared_levels;
                total.squared_errors += slope.squared_errors;
            }
        }
        Self(totals)
    }

    pub fn add(&mut self, Residual { rater, level, error, visible, frequency }: Residual) {
        let slope = &mut self.0[rater];
        slope.products += frequency * error * level;
        slope.squared_products += frequency * (error * level).powi(2);
        slope.squared_levels += frequency * visible * level * level;
        slope.squared_errors += frequency * error * error;
    }

    /// Returns the share of the residual that is the raters'.
    pub fn share(&self) -> f64 {
        let mut explained = 0.0;
        let mut by_chance = 0.0;
        let mut variance_by_chance = 0.0;
        let mut residual = 0.0;
        for slope in &self.0 {
            if slope.squared_levels > 0.0 {
                let expected = slope.squared_products / slope.squared_levels;
                explained += slope.products.powi(2) / slope.squared_levels;
                by_chance += expected;
                variance_by_chance += 2.0 * expected * expected;
            }
            residual += slope.squared_errors;
        }
        let excess = explained - by_chance - variance_by_chance.sqrt();
        if excess > 0.0 { (WHOLE_OVER_SLOPES * excess / residual).min(1.0) } else { 0.0 }
    }
}

/// Moves a share of the residual's variance to the raters'. Absolute agreement keeps its value.
pub(super) fn moved_to_raters(table: MeanSquares, share: f64) -> MeanSquares {
    // In a crowd of raters with a few scores each, it is the residual that is known less well.
    if table.raters.df >= table.residual.df {
        return table;
    }
    // Unless the units' variance is negative, the second is no limit.
    let moved = (share * table.residual.value).min(table.units.value);
    let plus = |mean_square: MeanSquare, change: f64| MeanSquare {
        value: mean_square.value + change,
        ..mean_square
    };
    MeanSquares {
        units: plus(table.units, -moved),
        raters: plus(table.raters, (table.n - 1.0) * moved),
        residual: plus(table.residual, -moved),
        ..table
    }
}

#[cfg(test)]
mod tests {
    use coincide_inference::weighted;

    use super::*;
    use coincide_inference::blocks::BLOCK;

    #[test]
    fn several_blocks_equal_one_pass() {
        let frequencies: Vec<u64> = (0..2 * BLOCK as u64 + 7).map(|pattern| pattern % 3).collect();
        let add = |slopes: &mut Slopes, patterns: Vec<(usize, f64)>| {
            for (pattern, frequency) in patterns {
                let level = (pattern as f64).sin();
                let error = 0.3 * level + (2.0 * pattern as f64).cos();
                slopes.add(Residual { rater: pattern % 2, level, error, visible: 1.0, frequency });
            }
        };
        let mut plain = Slopes(vec![Slope::default(); 2]);
        add(&mut plain, weighted(&frequencies).collect());
        let in_blocks =
            Slopes::of_patterns(&frequencies, 2, |slopes, block| add(slopes, block.patterns().collect()));
        assert!(plain.share() < 1.0 && (in_blocks.share() / plain.share() - 1.0).abs() < 1e-10);
    }
}
