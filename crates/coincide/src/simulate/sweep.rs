//! The mean, spread, bias and coverage of coefficients over many simulated studies.

use coincide_bootstrap::stream;
use coincide_data::message;
use coincide_inference::{Interval, Method};
use coincide_render::{Document, Plot, Series, Sheet};
use rand::RngExt;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Design, Generator, Kind};
use crate::catalogue::{Choice, Entry, Fits, label};
use crate::error::{require, usage};
use crate::estimate::Sampled;
use crate::options::{Settings, choices};
use crate::output::{cells, sole_table};
use crate::words::{self, amount, count, distinct, optional, percent};
use crate::{Analysis, Error, Options, Result};

const MOST_REPEATS: u32 = 1_000_000;

choices! {
    /// A number of a [`Design`] that a sweep can vary.
    #[allow(missing_docs, reason = "each is a field of the design")]
    Parameter { Units, Raters, RatingsPerUnit, Categories, Prevalence, Accuracy, Reliability, Bias, Gaps, ClusterSize }
}

/// What to vary, and how many studies to simulate at each value. It parses from `NAME=VALUE,VALUE`.
#[derive(Debug, Clone, PartialEq)]
pub struct Sweep {
    /// The parameter and its values; without one, the design is studied as it is.
    pub over: Option<(Parameter, Vec<f64>)>,
    /// The studies at each value; by default 1,000.
    pub repeats: u32,
}

impl Default for Sweep {
    fn default() -> Self {
        Self { over: None, repeats: 1000 }
    }
}

impl std::str::FromStr for Sweep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('=').and_then(|(name, values)| {
            let values = values.split(',').map(|value| value.trim().parse().ok()).collect::<Option<_>>()?;
            Some((name.trim().replace('_', "-").parse().ok()?, values))
        });
        let names = <Parameter as strum::VariantNames>::VARIANTS.join(", ");
        let remedy =
            format!("write a name and its values, such as prevalence=0.5,0.1,0.02; the names are {names}");
        Ok(Self {
            over: Some(
                parts.ok_or_else(|| usage(message!(["sweep"], (format!(" cannot be {text:?}"))), remedy))?,
            ),
            ..Self::default()
        })
    }
}

impl Parameter {
    fn set(self, design: &Design, value: f64) -> Result<Design> {
        let whole = || {
            require(
                value.fract() == 0.0 && (0.0..4e9).contains(&value),
                &self.to_string(),
                value,
                "a whole number",
            )
            .map(|()| value as u32)
        };
        let mut design = design.clone();
        match self {
            Self::Units => design.units = whole()?,
            Self::Raters => design.raters = whole()?,
            Self::RatingsPerUnit => design.ratings_per_unit = Some(whole()?),
            Self::Categories => design.categories = Some(whole()?),
            Self::Prevalence => design.prevalence = Some(value),
            Self::Accuracy => design.accuracy = Some(value),
            Self::Reliability => design.reliability = Some(value),
            Self::Bias => design.bias = value,
            Self::Gaps => design.gaps = value,
            Self::ClusterSize => design.cluster_size = whole()?,
        }
        Ok(design)
    }
}

/// The result of [`sweep`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Swept {
    /// The design.
    pub design: Design,
    /// The options used.
    pub settings: Options,
    /// What was varied.
    pub parameter: Option<Parameter>,
    /// The studies at each value.
    pub repeats: u64,
    /// A row for each value, coefficient and interval method.
    pub rows: Vec<Behaviour>,
}

/// How one coefficient behaved.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Behaviour {
    /// The parameter's value.
    pub value: Option<f64>,
    /// The coefficient's name.
    pub coefficient: String,
    /// Its variant.
    pub variant: Option<String>,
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
/// If the design, a value or the options are invalid.
pub fn sweep(design: &Design, sweep: &Sweep, options: &Options) -> Result<Swept> {
    let mut settings = options.checked()?;
    require(
        (2..=MOST_REPEATS).contains(&sweep.repeats),
        "repeats",
        sweep.repeats,
        "a number from 2 to 1,000,000",
    )?;
    if settings.named.is_empty() {
        let names: &[&str] = match design.kind {
            Kind::Continuous => &["alpha", "icc2", "icc3"],
            _ => &["alpha", "fleiss", "gwet", "brennan-prediger", "pairwise-agreement"],
        };
        settings.named = names.iter().filter_map(|name| Some((Entry::named(name)?, None))).collect();
    }
    let points = match &sweep.over {
        Some((parameter, values)) => values
            .iter()
            .map(|&x| Ok((Some(x), Generator::new(&parameter.set(design, x)?)?)))
            .collect::<Result<_>>()?,
        None => vec![(None, Generator::new(design)?)],
    };
    settings.expect(points.len() * sweep.repeats as usize);
    let mut rows = Vec::new();
    for (value, generator) in points {
        rows.extend(
            generator.study(sweep.repeats, &settings)?.into_iter().map(|row| Behaviour { value, ..row }),
        );
    }
    let parameter = sweep.over.as_ref().map(|over| over.0);
    Ok(Swept {
        design: design.clone(),
        settings: options.stored(),
        parameter,
        repeats: sweep.repeats.into(),
        rows,
    })
}

/// An estimate, with the outcome of each interval method.
type Outcome = Option<(f64, Vec<Option<(Method, Option<Interval>)>>)>;

impl Generator {
    fn study(&self, repeats: u32, settings: &Settings<'_>) -> Result<Vec<Behaviour>> {
        let seed = settings.options.seed;
        let population = self.variable(self.population_units(), &mut stream(seed, 0));
        let population = Fits::new(&population, settings);
        let choices: Vec<Choice> = population.named_at(population.working_level());
        let quiet = Options { progress: None, ..settings.options.clone() };
        let one = |repeat: u32| -> Result<Vec<Outcome>> {
            settings.proceed()?;
            let mut rng = stream(seed, u64::from(repeat) + 1);
            let variable = self.variable(self.units(), &mut rng);
            let bootstrap =
                coincide_bootstrap::Bootstrap::new(quiet.replicates, rng.random()).unwrap_or_default();
            let own = Settings { options: &quiet, bootstrap, ..settings.clone() };
            let fits = Fits::new(&variable, &own);
            settings.options.progress.iter().for_each(|progress| progress.advance());
            let outcome = |coefficient: Box<dyn crate::Coefficient>| {
                let estimate = coefficient.estimate().ok()?;
                let limits = Sampled::new(&*coefficient, &variable.ratings).limits(&own).into_iter();
                Some((
                    estimate,
                    limits.map(|limits| limits.map(|limits| (limits.method, limits.interval.ok()))).collect(),
                ))
            };
            choices.iter().map(|&choice| Ok(fits.build(choice)?.ok().and_then(outcome))).collect()
        };
        let studies: Vec<Vec<Outcome>> = (0..repeats).into_par_iter().map(one).collect::<Result<_>>()?;
        let mut rows = Vec::new();
        for (index, &choice) in choices.iter().enumerate() {
            let truth = population.build(choice)?.and_then(|coefficient| coefficient.estimate()).ok();
            let defined: Vec<_> = studies.iter().filter_map(|study| study[index].as_ref()).collect();
            let mean = average(defined.iter().map(|study| study.0));
            let n = defined.len() as f64;
            let variance = mean
                .filter(|_| n > 1.0)
                .and_then(|mean| average(defined.iter().map(|study| (study.0 - mean).powi(2))));
            rows.extend((0..settings.methods.len()).map(|method| {
                let intervals = defined.iter().filter_map(|study| study.1[method]);
                let covers = |truth| {
                    average(
                        intervals
                            .clone()
                            .map(|i| f64::from(i.1.is_some_and(|interval| interval.contains(truth)))),
                    )
                };
                Behaviour {
                    value: None,
                    coefficient: choice.entry.name.into(),
                    variant: choice.variant.map(String::from),
                    population: truth,
                    mean,
                    sd: variance.map(|variance| (variance * n / (n - 1.0)).sqrt()),
                    bias: mean.zip(truth).map(|(mean, truth)| mean - truth),
                    interval: intervals.clone().next().map(|interval| interval.0),
                    coverage: truth.and_then(covers),
                    width: average(
                        intervals.clone().filter_map(|i| i.1).map(|i| i.upper.max(-1.0) - i.lower.max(-1.0)),
                    ),
                    undefined: (studies.len() - defined.len()) as u64,
                }
            }));
        }
        Ok(rows)
    }
}

fn average(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = numbers.fold((0.0, 0.0), |(count, sum), number| (count + 1.0, sum + number));
    words::finite(sum / count)
}

impl Analysis for Swept {
    fn document(&self) -> Document {
        let mut document = Document::new("How the coefficients behave");
        document.list(self.notes());
        let name = |row: &Behaviour| label(&row.coefficient, row.variant.as_deref());
        let row = |r: &Behaviour| {
            [
                r.value.map(amount).unwrap_or_default(),
                name(r),
                r.population.map_or("undefined".into(), words::fixed),
                optional(r.mean),
                optional(r.sd),
                optional(r.bias),
                r.interval.filter(|_| self.settings.ci.len() > 1).map(words::method).unwrap_or_default(),
                r.coverage.map(percent).unwrap_or_default(),
                optional(r.width),
                if r.undefined > 0 { words::grouped(r.undefined) } else { String::new() },
            ]
        };
        let parameter = self.parameter.map(|parameter| parameter.to_string()).unwrap_or_default();
        let heading = format!(">{}", words::capitalised(&parameter));
        let header = [
            &heading,
            "Coefficient",
            ">Population",
            ">Mean",
            ">SD",
            ">Bias",
            "Method",
            ">Coverage",
            ">Width",
            ">Undefined",
        ];
        document.table(&header, self.rows.iter().map(row));
        let lines =
            |measure: &str, name: &dyn Fn(&Behaviour) -> String, of: fn(&Behaviour) -> Option<f64>| {
                let line = |label: String| {
                    let mut points: Vec<_> = self
                        .rows
                        .iter()
                        .filter(|row| name(row) == label)
                        .filter_map(|row| row.value.zip(of(row)))
                        .collect();
                    points.sort_by(|a, b| a.0.total_cmp(&b.0));
                    points.dedup();
                    Series { label, points }
                };
                Plot::Lines {
                    axes: [parameter.clone(), measure.into()],
                    series: distinct(self.rows.iter().map(name)).into_iter().map(line).collect(),
                }
            };
        document.figure(lines("mean estimate", &name, |row| row.mean), "The mean of each coefficient.");
        let with_method = |row: &Behaviour| match row.interval.filter(|_| self.settings.ci.len() > 1) {
            Some(method) => format!("{}, {}", name(row), words::method(method)),
            None => name(row),
        };
        let caption =
            format!("How often the {} holds the population value.", words::interval_name(&self.settings));
        document.figure(lines("coverage", &with_method, |row| row.coverage), caption);
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table)?;
        let columns = "variable,group,parameter,value,coefficient,variant,population,mean,sd,bias,interval,coverage,width,undefined,repeats";
        let rows = self.rows.iter().map(|r| {
            cells![
                "rating",
                None::<&str>,
                self.parameter.map(|p| p.to_string()),
                r.value,
                &r.coefficient,
                r.variant.as_ref(),
                r.population,
                r.mean,
                r.sd,
                r.bias,
                r.interval.map(|method| method.to_string()),
                r.coverage,
                r.width,
                r.undefined,
                self.repeats,
            ]
        });
        Ok(Sheet::new(columns, rows))
    }

    fn notes(&self) -> Vec<String> {
        vec![
            format!("The design: {}", self.design.describe(self.parameter.as_slice())),
            format!(
                "Each row sums up {} with seed {}. Coverage is that of the {}. The population value is that of one study \
                with a million ratings or more.",
                count(self.repeats, "simulated study"),
                self.settings.seed,
                words::interval_name(&self.settings),
            ),
        ]
    }
}
