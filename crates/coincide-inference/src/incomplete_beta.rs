//! The regularised incomplete beta function, for parameters of any size.

use std::f64::consts::TAU;

use statrs::function::gamma::ln_gamma;

/// From here, four terms of Stirling's series are right to the last digits.
const STIRLING_SERIES_FROM: f64 = 20.0;
/// The continued fraction needs about the square root of a + b terms at worst.
const MOST_TERMS: u32 = 1_000_000;
/// It stops at a factor this near to 1.
const TOLERANCE: f64 = 1e-15;

/// The beta distribution at one point x.
pub(crate) struct BetaTails {
    /// The probability above x.
    pub upper: f64,
    /// `x^a (1-x)^b / B(a, b)`: the density of the log odds.
    pub kernel: f64,
}

impl BetaTails {
    /// Takes `y = 1 - x` separately, because either can be too near 1 to give the other.
    pub fn at(x: f64, y: f64, a: f64, b: f64) -> Self {
        if !(a > 0.0 && b > 0.0 && x >= 0.0 && (a + b).is_finite()) {
            return Self { upper: f64::NAN, kernel: f64::NAN };
        }
        // How far x lies below the mean, times a + b.
        let excess = a * y - b * x;
        let kernel = kernel(x, y, a, b, excess);
        // The fraction converges quickly only on the near side of the mean.
        let upper = if excess > 0.0 {
            1.0 - kernel / fraction(x, a, b, excess)
        } else {
            kernel / fraction(y, b, a, -excess)
        };
        Self { upper, kernel }
    }
}

/// Stirling's formula with its error terms, so that no two large logarithms are subtracted.
fn kernel(x: f64, y: f64, a: f64, b: f64, excess: f64) -> f64 {
    let n = a + b;
    let deviance = |count: f64, share: f64, relative: f64| {
        let log = if relative.abs() < 0.5 { relative.ln_1p() } else { (n * share / count).ln() };
        count * (relative - log)
    };
    let deviance = deviance(a, x, -excess / a) + deviance(b, y, excess / b);
    (a / n * b / TAU).sqrt() * (stirling_error(n) - stirling_error(a) - stirling_error(b) - deviance).exp()
}

/// Returns `ln Γ(z)` less Stirling's approximation to it.
fn stirling_error(z: f64) -> f64 {
    if z < STIRLING_SERIES_FROM {
        return ln_gamma(z) - ((z - 0.5) * z.ln() - z + 0.5 * TAU.ln());
    }
    let w = 1.0 / (z * z);
    (1.0 / 12.0 - w * (1.0 / 360.0 - w * (1.0 / 1260.0 - w / 1680.0))) / z
}

/// The continued fraction of DiDonato and Morris (1992), by Lentz's method.
fn fraction(x: f64, a: f64, b: f64, excess: f64) -> f64 {
    let mut value = a * (excess + 1.0) / (a + 1.0);
    let mut c = value;
    let mut d = 0.0;
    for m in (1..MOST_TERMS).map(f64::from) {
        let middle = m * (b - m) * x / (a + 2.0 * m - 1.0);
        let numerator = middle * (a + m - 1.0) * (a + b + m - 1.0) * x / (a + 2.0 * m - 1.0);
        let denominator = m + middle + (a + m) * (excess + 1.0 + m * (2.0 - x)) / (a + 2.0 * m + 1.0);
        d = 1.0 / (denominator + numerator * d);
        c = denominator + numerator / c;
        value *= c * d;
        if (c * d - 1.0).abs() < TOLERANCE {
            break;
        }
    }
    value
}
