//! What to estimate, and how.

use std::sync::Arc;

use coincide_bootstrap::Bootstrap;
use coincide_inference::{Confidence, RaterSampling};
use coincide_metrics::{Custom, Stop};

use crate::{Choice, CoefficientName, Error, Result, Variant};

crate::keywords! {
    /// A request for a confidence interval.
    #[non_exhaustive]
    Ci {
        /// Each coefficient's default, which uses no random numbers.
        Auto,
        /// Each coefficient's textbook interval, as other programs print it.
        Classic,
        /// No interval.
        None,
        /// The estimate plus and minus a normal quantile times the standard error.
        Wald,
        /// The jackknife on Fisher's z scale.
        Jackknife,
        /// The basic bootstrap.
        Basic,
        /// The percentile bootstrap.
        Percentile,
        /// The bias-corrected normal bootstrap.
        Normal,
        /// The bias-corrected and accelerated bootstrap.
        Bca,
        /// The studentized bootstrap.
        Studentized,
        /// Krippendorff's bootstrap of pairs, for alpha only. It is too narrow.
        Krippendorff,
    }
}

/// Follows long work, and can stop it.
pub trait Progress: std::fmt::Debug + Send + Sync {
    /// Announces more steps to come, such as the replicates of a bootstrap.
    fn expect(&self, _steps: u64) {}

    /// Reports that a step was done.
    fn advance(&self) {}

    /// Returns whether to give up, with an error that says so.
    fn stopped(&self) -> bool {
        false
    }
}

/// Options that have been checked.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The coefficients asked for. One without a variant takes its level's. If none is, all that suit are used.
    pub named: Vec<Choice>,
    /// The interval methods; at least one.
    pub methods: Vec<Ci>,
    /// The confidence level and sides.
    pub confidence: Confidence,
    /// Whether the intervals speak of these raters or of others like them.
    pub rater_sampling: RaterSampling,
    /// The replicates, and the seed of all random numbers.
    pub bootstrap: Bootstrap,
    /// By how much ratings may differ and still count towards percent agreement.
    pub tolerance: f64,
    /// The ends of a bipolar scale.
    pub poles: Option<(f64, f64)>,
    /// The length of a circular scale.
    pub period: Option<f64>,
    /// The distances of the custom variants.
    pub distances: Option<Custom>,
    /// An observer of long work.
    pub progress: Option<Arc<dyn Progress>>,
}

impl Settings {
    /// Names alpha, unless some coefficient is named already.
    #[must_use]
    pub fn or_alpha(mut self) -> Self {
        if self.named.is_empty() {
            self.named.push(CoefficientName::Alpha.into());
        }
        self
    }

    /// Lists the variants whose own setting is given.
    pub fn given_variants(&self) -> Vec<Variant> {
        let mut variants = Vec::new();
        if self.distances.is_some() {
            variants.push(Variant::Custom);
        }
        if self.poles.is_some() {
            variants.push(Variant::Bipolar);
        }
        if self.period.is_some() {
            variants.push(Variant::Circular);
        }
        variants
    }

    /// Announces more steps to the observer.
    pub fn expect(&self, steps: usize) {
        if let Some(progress) = &self.progress {
            progress.expect(steps as u64);
        }
    }

    pub(crate) fn stop(&self) -> Stop {
        self.progress.clone().map_or_else(Stop::default, |progress| Stop::when(move || progress.stopped()))
    }

    /// Asks the observer whether to go on.
    ///
    /// # Errors
    /// If it wants to stop.
    pub fn proceed(&self) -> Result<()> {
        match &self.progress {
            Some(progress) if progress.stopped() => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }
}
