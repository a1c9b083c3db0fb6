//! Lin's concordance and its standard error, from the moments of two raters' scores.

use coincide_inference::{Undefined, unit_count, weighted, weighted_mean};

/// The two raters' scores of one unit.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Scores {
    pub x: f64,
    pub y: f64,
}

/// Moments of n units, divided by n.
#[derive(Debug, Clone, Copy)]
pub(super) struct Moments {
    pub n: f64,
    pub mean_x: Mean,
    pub mean_y: Mean,
    pub variance_x: f64,
    pub variance_y: f64,
    pub covariance: f64,
}

/// A mean, kept relative to one of its scores, so that equal scores deviate from it by exactly zero.
#[derive(Debug, Clone, Copy)]
pub(super) struct Mean {
    pub origin: f64,
    pub above_origin: f64,
}

impl Mean {
    fn of(frequencies: &[u64], score: impl Fn(usize) -> f64 + Sync) -> Self {
        let origin = weighted(frequencies).next().map_or(0.0, |(pattern, _)| score(pattern));
        Self { origin, above_origin: weighted_mean(frequencies, |pattern| score(pattern) - origin) }
    }

    pub fn deviation(self, score: f64) -> f64 {
        score - self.origin - self.above_origin
    }

    fn minus(self, other: Self) -> f64 {
        (self.origin - other.origin) + (self.above_origin - other.above_origin)
    }
}

impl Moments {
    pub fn of(scores: &[Scores], frequencies: &[u64]) -> Result<Self, Undefined> {
        let n = unit_count(frequencies);
        if n < 2.0 {
            return Err(Undefined::TooFewUnits);
        }
        let mean_x = Mean::of(frequencies, |pattern| scores[pattern].x);
        let mean_y = Mean::of(frequencies, |pattern| scores[pattern].y);
        let mut xx = 0.0;
        let mut yy = 0.0;
        let mut xy = 0.0;
        for (pattern, frequency) in weighted(frequencies) {
            let x = mean_x.deviation(scores[pattern].x);
            let y = mean_y.deviation(scores[pattern].y);
            xx += frequency * x * x;
            yy += frequency * y * y;
            xy += frequency * x * y;
        }
        Ok(Self { n, mean_x, mean_y, variance_x: xx / n, variance_y: yy / n, covariance: xy / n })
    }

    pub fn denominator(&self) -> f64 {
        self.variance_x + self.variance_y + self.mean_x.minus(self.mean_y).powi(2)
    }

    pub fn concordance(&self) -> Result<f64, Undefined> {
        if self.denominator() <= 0.0 {
            return Err(Undefined::NoVariation);
        }
        // Rounding could pass either bound.
        Ok((2.0 * self.covariance / self.denominator()).clamp(-1.0, 1.0))
    }

    /// Lin's (1989, corrected in 2000) standard error for normal scores. With ρ the concordance, r Pearson's
    /// correlation, and `u² = (mean x - mean y)² / (s_x s_y)`:
    ///
    /// ```text
    /// (n - 2) se² = (1 - r²) ρ² (1 - ρ²) / r²  +  2 ρ³ (1 - ρ) u² / r  -  ρ⁴ u⁴ / (2 r²)
    /// ```
    pub fn standard_error(&self) -> Result<f64, Undefined> {
        let rho = self.concordance()?;
        if self.n < 3.0 {
            return Err(Undefined::TooFewUnits);
        }
        // These two stay finite where r is 0 or a rater is constant.
        let rho_over_r = 2.0 * self.variance_x.sqrt() * self.variance_y.sqrt() / self.denominator();
        let u2_rho_over_r = 2.0 * self.mean_x.minus(self.mean_y).powi(2) / self.denominator();

        // The three terms above, in order. In the first, (1 - r²) ρ² / r² is (ρ/r)² - ρ².
        let first = (rho_over_r.powi(2) - rho.powi(2)) * (1.0 - rho.powi(2));
        let second = 2.0 * rho.powi(2) * (1.0 - rho) * u2_rho_over_r;
        let third = (rho * u2_rho_over_r).powi(2) / 2.0;
        Ok(((first + second - third).max(0.0) / (self.n - 2.0)).sqrt())
    }
}
