//! The interval and the p-value of one difference.

use coincide_inference::{Interval, Method, RecoveredDifference};

use super::jackknife::Paired;
use super::side::Side;
use crate::{Ci, Defined};

#[derive(Clone, Copy)]
pub(super) struct Test {
    pub method: Method,
    pub interval: Interval,
    pub p_value: f64,
}

impl Test {
    /// Separate samples can differ in size and skew, so each brings its own default limits. Shared units cancel
    /// most of the skew, and the jackknife measures what is left.
    pub fn new(a: &Side<'_>, b: &Side<'_>, paired: &Paired) -> Defined<Self> {
        let settings = a.fits.settings;
        let confidence = settings.confidence;
        if let Some(correlation) = paired.correlation_if_separate
            && settings.methods != [Ci::Jackknife]
        {
            let difference = RecoveredDifference { a: a.estimated()?, b: b.estimated()?, correlation };
            let interval = difference.interval(confidence)?;
            return Ok(Self {
                method: Method::Mover,
                interval,
                p_value: difference.p_value(confidence.sides()),
            });
        }
        Ok(Self {
            method: Method::Jackknife,
            interval: paired.difference.interval(confidence)?,
            p_value: paired.difference.p_value(confidence.sides())?,
        })
    }
}
