//! Minimising a smooth function of two parameters that is even in each.

use rayon::prelude::*;

/// The step of the finite differences.
const PROBE: f64 = 5e-4;
/// A step this short is the last: the one after it would be about its square.
const CONVERGED: f64 = 2e-4;
/// A parameter this near to zero is there.
const AS_GOOD_AS_ZERO: f64 = 1e-5;
/// A parameter beyond this is on its way to infinity.
const RUNAWAY: f64 = 30.0;
/// A fit that converges needs about a tenth as many.
const MOST_STEPS: usize = 100;
/// A step is halved until it goes downhill, but only to about the size of the probe.
const MOST_HALVINGS: u32 = 12;
/// Where rounding hides any further gain, a point is accepted if its step is shorter than this.
const NEAR_MINIMUM: f64 = 0.01;
/// So is one with a smaller gradient than this, which lies on a flat ridge.
const FLAT_GRADIENT: f64 = 1e-4;
/// The least curvature that a slope is divided by.
const LEAST_CURVATURE: f64 = 1e-6;
/// A curvature below minus this is a crest, and not rounding.
const CREST: f64 = 1e-4;
/// Zero is always stationary, so on a crest the slope alone would never lead away. This step does.
const OFF_CREST: f64 = 0.1;

/// A point, a step or a gradient.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { x: function(self.x), y: function(self.y) }
    }

    fn plus(self, step: Self) -> Self {
        Self { x: self.x + step.x, y: self.y + step.y }
    }
}

/// The first and second derivatives at a point.
struct Derivatives {
    gradient: Vector,
    xx: f64,
    yy: f64,
    xy: f64,
}

struct Descent {
    step: Vector,
    is_convex: bool,
}

/// Runs Newton's method with a line search, and returns `None` if it runs away or stalls.
pub(super) fn minimise(
    function: impl Fn(Vector) -> f64 + Sync,
    mut at: Vector,
    in_parallel: bool,
) -> Option<Vector> {
    let mut value = function(at);
    for _ in 0..MOST_STEPS {
        let derivatives = Derivatives::of(|step| function(at.plus(step)) - value, in_parallel);
        let Descent { step, is_convex } = derivatives.descent();
        let length = step.length();
        if !length.is_finite() || at.x.max(at.y) > RUNAWAY {
            return None;
        }
        let moved = |step: Vector| at.plus(step).map(f64::abs);
        if length < CONVERGED && is_convex {
            return Some(
                moved(step).map(|parameter| if parameter < AS_GOOD_AS_ZERO { 0.0 } else { parameter }),
            );
        }
        let at_most_one = step.map(|part| part / length.max(1.0));
        let trials =
            (0..MOST_HALVINGS).map(|halvings| moved(at_most_one.map(|part| part / f64::from(1 << halvings))));
        let Some((next, lower)) = trials.map(|trial| (trial, function(trial))).find(|&(_, new)| new < value)
        else {
            return (length < NEAR_MINIMUM || derivatives.gradient.length() < FLAT_GRADIENT).then_some(at);
        };
        at = next;
        value = lower;
    }
    None
}

impl Derivatives {
    /// Takes finite differences of `rise`: how much the function grows with a step.
    fn of(rise: impl Fn(Vector) -> f64 + Sync, in_parallel: bool) -> Self {
        let steps = [(PROBE, 0.0), (-PROBE, 0.0), (0.0, PROBE), (0.0, -PROBE), (PROBE, PROBE)];
        let probe = |(x, y)| rise(Vector { x, y });
        let mut rises = [0.0; 5];
        if in_parallel {
            rises.par_iter_mut().zip(steps).for_each(|(rise, step)| *rise = probe(step));
        } else {
            rises = steps.map(probe);
        }
        let [east, west, north, south, north_east] = rises;
        Self {
            gradient: Vector { x: (east - west) / (2.0 * PROBE), y: (north - south) / (2.0 * PROBE) },
            xx: (east + west) / PROBE.powi(2),
            yy: (north + south) / PROBE.powi(2),
            xy: (north_east - east - north) / PROBE.powi(2),
        }
    }

    /// Returns a Newton step that goes downhill along both principal axes of the curvature.
    fn descent(&self) -> Descent {
        let Self { gradient, xx, yy, xy } = *self;
        let (sin, cos) = (0.5 * (2.0 * xy).atan2(xx - yy)).sin_cos();
        let mut descent = Descent { step: Vector::default(), is_convex: true };
        for axis in [Vector { x: cos, y: sin }, Vector { x: -sin, y: cos }] {
            let Vector { x, y } = axis;
            let slope = gradient.x * x + gradient.y * y;
            let curvature = xx * x * x + 2.0 * xy * x * y + yy * y * y;
            let mut length = -slope / curvature.abs().max(LEAST_CURVATURE);
            if curvature < -CREST {
                descent.is_convex = false;
                length = length.abs().max(OFF_CREST).copysign(length);
            }
            descent.step = descent.step.plus(axis.map(|part| length * part));
        }
        descent
    }
}
