//! Minimising a smooth function of a few parameters that is even in each.

use ndarray::{Array1, Array2, ArrayView1};
use rayon::prelude::*;

use super::eigen;

/// The step of the finite differences.
const PROBE: f64 = 5e-4;
/// A step this short is the last: the one after it would be about its square.
const CONVERGED: f64 = 2e-4;
/// A parameter this near to zero is there.
const AS_GOOD_AS_ZERO: f64 = 1e-5;
/// A parameter beyond this is on its way to infinity.
const RUNAWAY: f64 = 40.0;
/// A fit that converges needs about a tenth as many.
const MOST_STEPS: usize = 100;
/// A step is halved until it goes downhill, but only to about the size of the probe.
const MOST_HALVINGS: u32 = 12;
/// Where rounding hides any further gain, a point is accepted if its step is shorter than this.
const NEAR_MINIMUM: f64 = 0.01;
/// So is one on a flat ridge, where the slope promises less than this from the step. No test could tell such a gain.
const NEGLIGIBLE_GAIN: f64 = 1e-3;
/// The least curvature that a slope is divided by.
const LEAST_CURVATURE: f64 = 1e-6;
/// A curvature below minus this is a crest, and not rounding.
const CREST: f64 = 1e-4;
/// Zero is always stationary, so on a crest the slope alone would never lead away. This step does.
const OFF_CREST: f64 = 0.1;

/// A point, a step or a gradient.
pub(super) type Vector = Array1<f64>;

/// The first and second derivatives at a point.
struct Derivatives {
    gradient: Vector,
    curvature: Array2<f64>,
}

struct Descent {
    step: Vector,
    is_convex: bool,
}

/// Runs Newton's method with a line search, and returns `None` if it runs away or stalls.
pub(super) fn minimise(
    function: impl Fn(&Vector) -> f64 + Sync,
    mut at: Vector,
    in_parallel: bool,
) -> Option<Vector> {
    let mut value = function(&at);
    for _ in 0..MOST_STEPS {
        let derivatives = Derivatives::of(|step| function(&(&at + step)) - value, at.len(), in_parallel);
        let Descent { step, is_convex } = derivatives.descent();
        let whole = step.dot(&step).sqrt();
        if !whole.is_finite() || at.iter().any(|&parameter| parameter > RUNAWAY) {
            return None;
        }
        let moved = |share: f64| (&at + &step * share).abs();
        if whole < CONVERGED && is_convex {
            return Some(
                moved(1.0).mapv(|parameter| if parameter < AS_GOOD_AS_ZERO { 0.0 } else { parameter }),
            );
        }
        let trial = |halvings: u32| {
            let point = moved(1.0 / whole.max(1.0) / f64::from(1 << halvings));
            let value = function(&point);
            (point, value)
        };
        let Some((next, lower)) = (0..MOST_HALVINGS).map(trial).find(|(_, new)| *new < value) else {
            let gain = -derivatives.gradient.dot(&step) / whole.max(1.0);
            return (whole < NEAR_MINIMUM || gain < NEGLIGIBLE_GAIN).then_some(at);
        };
        at = next;
        value = lower;
    }
    None
}

impl Derivatives {
    /// Takes finite differences of `rise`: how much the function grows with a step.
    fn of(rise: impl Fn(&Vector) -> f64 + Sync, size: usize, in_parallel: bool) -> Self {
        let along = |axis: usize| Vector::from_shape_fn(size, |own| if own == axis { PROBE } else { 0.0 });
        let pairs: Vec<(usize, usize)> = (0..size).flat_map(|i| (0..i).map(move |j| (i, j))).collect();
        let mut steps: Vec<Vector> = (0..size).map(along).collect();
        steps.extend((0..size).map(|axis| -along(axis)));
        steps.extend(pairs.iter().map(|&(i, j)| along(i) + along(j)));
        let rises: Vec<f64> = if in_parallel {
            steps.par_iter().map(&rise).collect()
        } else {
            steps.iter().map(rise).collect()
        };

        let forwards = ArrayView1::from(&rises[..size]);
        let backwards = ArrayView1::from(&rises[size..2 * size]);
        let mut curvature = Array2::from_diag(&((&forwards + &backwards) / PROBE.powi(2)));
        for (&(i, j), along_both) in pairs.iter().zip(&rises[2 * size..]) {
            curvature[[i, j]] = (along_both - forwards[i] - forwards[j]) / PROBE.powi(2);
            curvature[[j, i]] = curvature[[i, j]];
        }
        Self { gradient: (&forwards - &backwards) / (2.0 * PROBE), curvature }
    }

    /// Returns a Newton step that goes downhill along each principal axis of the curvature.
    fn descent(&self) -> Descent {
        let mut descent = Descent { step: Vector::zeros(self.gradient.len()), is_convex: true };
        for axis in eigen::vectors(self.curvature.clone()).columns() {
            let slope = self.gradient.dot(&axis);
            let curvature = self.curvature.dot(&axis).dot(&axis);
            let mut length = -slope / curvature.abs().max(LEAST_CURVATURE);
            if curvature < -CREST {
                descent.is_convex = false;
                length = length.abs().max(OFF_CREST).copysign(length);
            }
            descent.step.scaled_add(length, &axis);
        }
        descent
    }
}
