//! Running the replicates.

use std::sync::Arc;

use coincide_inference::{Bounds, PairSample, Statistic, Undefined, weighted};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::Replicates;
use crate::multinomial::Multinomial;

/// Returns the generator for one of many independent tasks under a seed.
pub fn stream(seed: u64, task: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(task);
    rng
}

/// A number of replicates outside the permitted range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ReplicatesError(usize);

impl std::fmt::Display for ReplicatesError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "the number of replicates must be from 2 to {}, but is {}",
            Bootstrap::MAX_REPLICATES,
            self.0
        )
    }
}

impl std::error::Error for ReplicatesError {}

/// The settings of a bootstrap: by default 999 replicates and seed 1.
#[derive(Clone)]
pub struct Bootstrap {
    replicates: usize,
    seed: u64,
    observer: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { replicates: 999, seed: 1, observer: None }
    }
}

impl std::fmt::Debug for Bootstrap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bootstrap").field("replicates", &self.replicates).field("seed", &self.seed).finish()
    }
}

impl Bootstrap {
    /// The most replicates that can be asked for.
    pub const MAX_REPLICATES: usize = 10_000_000;

    /// Sets the number of replicates and the seed.
    ///
    /// # Errors
    /// With fewer than 2 replicates, or more than [`Bootstrap::MAX_REPLICATES`].
    pub fn new(replicates: usize, seed: u64) -> Result<Self, ReplicatesError> {
        let valid = (2..=Self::MAX_REPLICATES).contains(&replicates);
        if valid { Ok(Self { replicates, seed, observer: None }) } else { Err(ReplicatesError(replicates)) }
    }

    /// Calls `proceed` before each replicate, to show progress. Where it returns false, the
    /// replicate is skipped and counts as undefined.
    pub fn observed(self, proceed: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(proceed)), ..self }
    }

    /// Returns the number of replicates.
    pub fn replicates(&self) -> usize {
        self.replicates
    }

    /// Returns the seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Resamples the units that `statistic` uses, or whole clusters if they were sampled so.
    ///
    /// # Errors
    /// If the estimate is undefined, or rests on fewer than two units or clusters.
    pub fn resample(&self, statistic: &(impl Statistic + ?Sized)) -> Result<Replicates, Undefined> {
        let sampled = statistic.sampling().apply(statistic)?;
        let estimate = sampled.estimate()?;
        let values = self.each(sampled.frequencies(), |drawn| sampled.evaluate(drawn).ok())?;
        Ok(Replicates::new(estimate, values, sampled.bounds()))
    }

    /// Draws the same replicates as [`Bootstrap::resample`], each with its standard error, which
    /// [`Replicates::studentized`] needs.
    ///
    /// # Errors
    /// If the estimate or its standard error is undefined.
    pub fn resample_with_errors(
        &self,
        statistic: &(impl Statistic + ?Sized),
    ) -> Result<Replicates, Undefined> {
        let sampled = statistic.sampling().apply(statistic)?;
        let estimate = sampled.estimate()?;
        let standard_error = sampled.independent_standard_error()?;
        let both = |drawn: &[u64]| {
            (sampled.evaluate(drawn).ok(), sampled.refit(drawn).independent_standard_error().ok())
        };
        let (values, errors) = self.each(sampled.frequencies(), both)?.into_iter().unzip();
        Ok(Replicates::new(estimate, values, sampled.bounds()).with_errors(standard_error, errors))
    }

    /// Runs Krippendorff's bootstrap, which draws pairs of ratings as if they were independent and
    /// holds the expected disagreement fixed. Its intervals are too narrow.
    ///
    /// # Errors
    /// With fewer than two pairs.
    pub fn resample_pairs(&self, estimate: f64, sample: &PairSample) -> Result<Replicates, Undefined> {
        let values = self.run(&sample.frequencies, |multinomial, rng, drawn| {
            let mut loss = 0.0;
            for batch in &sample.batches {
                multinomial.draw(batch.pairs, rng, drawn);
                loss += batch.weight
                    * weighted(drawn).map(|(pair, count)| count * sample.losses[pair]).sum::<f64>();
            }
            // As in his algorithm, a replicate stops at -1.
            Some((1.0 - loss).max(-1.0))
        })?;
        Ok(Replicates::new(estimate, values, Bounds::CORRELATION))
    }

    fn each<T: Send + Default>(
        &self,
        frequencies: &[u64],
        compute: impl Fn(&[u64]) -> T + Sync,
    ) -> Result<Vec<T>, Undefined> {
        self.run(frequencies, |multinomial, rng, drawn| {
            multinomial.draw(multinomial.units(), rng, drawn);
            compute(drawn)
        })
    }

    fn run<T: Send + Default>(
        &self,
        frequencies: &[u64],
        replicate: impl Fn(&Multinomial, &mut ChaCha8Rng, &mut [u64]) -> T + Sync,
    ) -> Result<Vec<T>, Undefined> {
        let multinomial = Multinomial::new(frequencies);
        if multinomial.units() < 2 {
            return Err(Undefined::TooFewUnits);
        }
        let one = |drawn: &mut Vec<u64>, index: usize| match &self.observer {
            Some(proceed) if !proceed() => T::default(),
            _ => replicate(&multinomial, &mut stream(self.seed, index as u64), drawn),
        };
        Ok((0..self.replicates).into_par_iter().map_init(|| vec![0; frequencies.len()], one).collect())
    }
}
