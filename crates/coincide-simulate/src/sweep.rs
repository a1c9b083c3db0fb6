//! The mean, spread, bias and coverage of coefficients over many simulated studies.

use coincide_analysis::estimate::Uncertainty;
use coincide_analysis::{Choice, CoefficientName, Defined, Fits, Settings, Variant};
use coincide_bootstrap::{Bootstrap, stream};
use coincide_inference::{Interval, Method};
use rand::RngExt;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Design, Generator, Kind, Range, Result, Sweep};

const MOST_REPEATS: f64 = 1_000_000.0;

/// How one coefficient behaved.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Behaviour {
    /// The parameter's value.
    pub value: Option<f64>,
    /// The coefficient's name.
    #[schemars(with = "String")]
    pub coefficient: CoefficientName,
    /// Its variant.
    #[schemars(with = "Option<String>")]
    pub variant: Option<Variant>,
    /// Its value in one very large study, of a million ratings or more.
    pub population: Option<f64>,
    /// The mean of its estimates.
    pub mean: Option<f64>,
    /// Their standard deviation.
    pub sd: Option<f64>,
    /// The mean less the population value.
    pub bias: Option<f64>,
    /// The interval method.
    #[schemars(with = "Option<String>")]
    pub interval: Option<Method>,
    /// The share of the estimates whose interval holds the population value. No interval is a miss.
    pub coverage: Option<f64>,
    /// The mean width of the intervals, within -1 and 1.
    pub width: Option<f64>,
    /// The studies in which the coefficient was undefined. They count nowhere else.
    pub undefined: u64,
}

/// Simulates many studies at each value of a parameter. Without named coefficients, it studies a few
/// that suit the kind of ratings.
///
/// # Errors
/// If the design or a value is invalid, or the observer asks to stop.
pub fn sweep(design: &Design, sweep: &Sweep, mut settings: Settings) -> Result<Vec<Behaviour>> {
    use CoefficientName::{Alpha, BrennanPrediger, Fleiss, Gwet, Icc2, Icc3, PairwiseAgreement};

    Range::Closed { low: 2.0, high: MOST_REPEATS }.check("repeats", Some(sweep.repeats))?;
    if settings.named.is_empty() {
        let names: &[CoefficientName] = match design.kind {
            Kind::Continuous => &[Alpha, Icc2, Icc3],
            Kind::Categorical | Kind::Ordinal => &[Alpha, Fleiss, Gwet, BrennanPrediger, PairwiseAgreement],
        };
        settings.named = names.iter().map(|&name| name.into()).collect();
    }
    let mut points = Vec::new();
    match &sweep.over {
        None => points.push(Point { value: None, generator: Generator::new(design)? }),
        Some((parameter, values)) => {
            for &value in values {
                points.push(Point {
                    value: Some(value),
                    generator: Generator::new(&parameter.set(design, value)?)?,
                });
            }
        }
    }
    settings.expect(points.len() * sweep.repeats as usize);
    let mut rows = Vec::new();
    for point in points {
        rows.extend(point.study(sweep.repeats, &settings)?);
    }
    Ok(rows)
}

/// One value of the parameter.
struct Point {
    value: Option<f64>,
    generator: Generator,
}

/// One coefficient in one study.
struct Outcome {
    estimate: f64,
    /// One for each interval method; `None` where no interval was asked for.
    attempts: Vec<Option<Attempt>>,
}

#[derive(Clone, Copy)]
struct Attempt {
    method: Method,
    interval: Defined<Interval>,
}

impl Point {
    fn study(&self, repeats: u32, settings: &Settings) -> Result<Vec<Behaviour>> {
        let population = self.generator.population(&mut stream(settings.bootstrap.seed(), 0));
        let population = Fits::new(&population, settings);
        let choices = population.named_at(population.working_level());
        let studies = (0..repeats).into_par_iter().map(|repeat| self.one_study(repeat, &choices, settings));
        let studies: Vec<Vec<Option<Outcome>>> = studies.collect::<Result<_>>()?;

        // In the population each unit has raters of its own, whose offsets would pass for errors.
        let without_offsets = self.generator.without_offsets();
        let without_offsets =
            without_offsets.map(|generator| generator.population(&mut stream(settings.bootstrap.seed(), 0)));
        let without_offsets = without_offsets.as_ref().map(|variable| Fits::new(variable, settings));

        let mut rows = Vec::new();
        for (index, &choice) in choices.iter().enumerate() {
            let population = match &without_offsets {
                Some(fits) if choice.name.ignores_offsets() => fits,
                _ => &population,
            };
            let truth = population.build(choice)?.and_then(|coefficient| coefficient.estimate()).ok();
            let outcomes: Vec<&Outcome> = studies.iter().filter_map(|study| study[index].as_ref()).collect();
            let estimates: Vec<f64> = outcomes.iter().map(|outcome| outcome.estimate).collect();
            let mean = mean(estimates.iter().copied());
            for method in 0..settings.methods.len() {
                let attempts: Vec<Attempt> =
                    outcomes.iter().filter_map(|outcome| outcome.attempts[method]).collect();
                rows.push(Behaviour {
                    value: self.value,
                    coefficient: choice.name,
                    variant: choice.variant,
                    population: truth,
                    mean,
                    sd: standard_deviation(&estimates),
                    bias: mean.zip(truth).map(|(mean, truth)| mean - truth),
                    interval: attempts.first().map(|attempt| attempt.method),
                    coverage: truth.and_then(|truth| coverage(&attempts, truth)),
                    width: mean_width(&attempts),
                    undefined: (studies.len() - outcomes.len()) as u64,
                });
            }
        }
        Ok(rows)
    }

    /// Returns each coefficient's outcome, where it is defined.
    fn one_study(
        &self,
        repeat: u32,
        choices: &[Choice],
        settings: &Settings,
    ) -> Result<Vec<Option<Outcome>>> {
        settings.proceed()?;
        let mut rng = stream(settings.bootstrap.seed(), u64::from(repeat) + 1);
        let variable = self.generator.variable(self.generator.units(), &mut rng);
        // Each study has a seed of its own. Progress counts the studies, and not their replicates.
        let bootstrap = Bootstrap::new(settings.bootstrap.replicates(), rng.random()).unwrap_or_default();
        let own = Settings { bootstrap, progress: None, ..settings.clone() };
        if let Some(progress) = &settings.progress {
            progress.advance();
        }
        let fits = Fits::new(&variable, &own);
        let mut outcomes = Vec::new();
        for &choice in choices {
            outcomes.push(fits.build(choice)?.ok().and_then(|coefficient| {
                let estimate = coefficient.estimate().ok()?;
                let uncertainty = Uncertainty::new(&*coefficient, &own);
                let attempt = |&ci| {
                    uncertainty
                        .limits(ci)
                        .map(|limits| Attempt { method: limits.method, interval: limits.interval })
                };
                Some(Outcome { estimate, attempts: own.methods.iter().map(attempt).collect() })
            }));
        }
        Ok(outcomes)
    }
}

fn coverage(attempts: &[Attempt], truth: f64) -> Option<f64> {
    mean(
        attempts
            .iter()
            .map(|attempt| f64::from(attempt.interval.is_ok_and(|interval| interval.contains(truth)))),
    )
}

fn mean_width(attempts: &[Attempt]) -> Option<f64> {
    let intervals = attempts.iter().filter_map(|attempt| attempt.interval.ok());
    mean(intervals.map(|interval| interval.upper.max(-1.0) - interval.lower.max(-1.0)))
}

fn mean(numbers: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let mean = numbers.clone().sum::<f64>() / numbers.count() as f64;
    mean.is_finite().then_some(mean)
}

/// Divides by n - 1.
pub(crate) fn standard_deviation(numbers: &[f64]) -> Option<f64> {
    let mean = mean(numbers.iter().copied())?;
    let squares: f64 = numbers.iter().map(|number| (number - mean).powi(2)).sum();
    let deviation = (squares / (numbers.len() as f64 - 1.0)).sqrt();
    deviation.is_finite().then_some(deviation)
}
