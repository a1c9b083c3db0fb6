//! Where the simulated studies of a plan come from.

use coincide_analysis::description::Description;
use coincide_analysis::estimate::Uncertainty;
use coincide_analysis::{Choice, Ci, CoefficientName, Fits, Settings, Variant};
use coincide_bootstrap::{Multinomial, stream};
use coincide_data::{Dataset, Level, Variable};
use coincide_inference::{Interval, RaterSampling, weighted};
use coincide_siblings::Measure;
use rand_chacha::ChaCha8Rng;

use super::goal::Basis;
use super::pilot;
use crate::{Conflict, Design, Error, Generator, Result};

/// Up to this many distinct units, a study is drawn as their frequencies, at a cost that does not
/// grow with its size.
const MOST_PATTERNS: usize = 1500;
/// With more distinct values than this, the units are not even counted.
const MOST_VALUES: usize = 10 * MOST_PATTERNS;
/// The most ratings in a study that is drawn rating by rating.
const MOST_RATINGS: u32 = 1000;
/// But it may always have this many clusters, so that its intervals behave like a large study's.
const CLUSTERS_ALLOWED: u32 = 50;
/// Clusters of more units than this count as of this many there, to keep the time in bounds.
const LARGEST_CLUSTER: u32 = 100;
pub(super) const MOST_UNITS: u64 = 1_000_000_000;

pub(super) struct Population {
    pub pilot: Option<Description>,
    pub design: Option<Design>,
    pub choice: Choice,
    /// The coefficient's true value.
    pub expected: f64,
    /// Its value in what the studies are drawn from, which may be a large sample of the truth.
    pub centre: f64,
    /// The interval of a very large study, where the raters' own uncertainty keeps it from vanishing.
    pub narrowest: Option<Interval>,
    source: Source,
}

enum Source {
    Patterns { variable: Variable, multinomial: Multinomial },
    Generator { generator: Box<Generator>, largest: u32 },
}

impl Population {
    pub fn new(basis: Basis<'_>, named: Choice, settings: &Settings) -> Result<Self> {
        match basis {
            Basis::Design(design) => Self::of_design(design, named, settings),
            Basis::Pilot(dataset) => Self::of_pilot(dataset, None, named, settings),
            Basis::PilotWithRaters(dataset, raters) => Self::of_pilot(dataset, Some(raters), named, settings),
        }
    }

    fn of_pilot(dataset: &Dataset, raters: Option<u32>, named: Choice, settings: &Settings) -> Result<Self> {
        let fits = Fits::new(pilot::sole_variable(dataset)?, settings);
        let choice = fits.settle(named, fits.working_level());
        if fits.levels().iter().any(|&level| fits.settle(named, level) != choice) {
            return Err(Conflict::PilotWithoutLevel.into());
        }
        let value = value_of(&fits, choice)?;
        let pilot = Some(Description::new(&fits));
        let other_raters =
            raters.filter(|&raters| fits.tallies.census().common_size() != Some(raters.into()));
        if other_raters.is_none()
            && let Some(source) = Source::patterns(&fits)
        {
            let large = source.draw(MOST_UNITS, &mut stream(0, 0));
            let narrowest = narrowest(&Fits::new(&large, settings), choice)?;
            return Ok(Self {
                pilot,
                design: None,
                choice,
                expected: value,
                centre: value,
                narrowest,
                source,
            });
        }
        if choice.variant.is_some_and(|variant| variant.is_for_sets() || variant.has_own_distances()) {
            return Err(Error::NoDesignFor(choice));
        }
        let fitted = Self::of_design(&pilot::fitted_design(&fits, other_raters)?, named, settings)?;
        let keeps_value = other_raters.is_none() || !choice.name.depends_on_rater_count();
        Ok(Self { pilot, expected: if keeps_value { value } else { fitted.expected }, ..fitted })
    }

    fn of_design(design: &Design, named: Choice, settings: &Settings) -> Result<Self> {
        let generator = Generator::new(&Design { units: 1, ..design.clone() })?;
        if design.rater_spread > 0.0 {
            return Err(Conflict::PlanWithRaterSpread.into());
        }
        let large = generator.population(&mut stream(settings.bootstrap.seed(), 0));
        let fits = Fits::new(&large, settings);
        let choice = fits.settle(named, fits.working_level());
        let measured = value_of(&fits, choice)?;
        let expected = stated_value(design, choice).unwrap_or(measured);
        let patterns = if design.cluster_size == 1 { Source::patterns(&fits) } else { None };
        let centre = if patterns.is_some() { measured } else { expected };
        let largest = (MOST_RATINGS / design.per_unit())
            .max(CLUSTERS_ALLOWED * design.cluster_size.min(LARGEST_CLUSTER));
        Ok(Self {
            pilot: None,
            design: Some(design.clone()),
            choice,
            expected,
            centre,
            narrowest: narrowest(&fits, choice)?,
            source: patterns.unwrap_or(Source::Generator { generator: Box::new(generator), largest }),
        })
    }

    /// Returns the size of the largest study that is quick to draw.
    pub fn largest(&self) -> u64 {
        match self.source {
            Source::Patterns { .. } => MOST_UNITS,
            Source::Generator { largest, .. } => largest.into(),
        }
    }

    pub fn draw(&self, units: u64, rng: &mut ChaCha8Rng) -> Variable {
        self.source.draw(units, rng)
    }
}

impl Source {
    fn patterns(fits: &Fits<'_>) -> Option<Self> {
        if fits.ratings().scale().len() > MOST_VALUES || fits.condensed().unit_count() > MOST_PATTERNS {
            return None;
        }
        let ratings = fits.condensed();
        let frequencies: Vec<u64> = (0..ratings.unit_count()).map(|unit| ratings.frequency(unit)).collect();
        let variable = Variable { ratings: ratings.clone(), ..fits.variable.clone() };
        Some(Self::Patterns { variable, multinomial: Multinomial::new(&frequencies) })
    }

    fn draw(&self, units: u64, rng: &mut ChaCha8Rng) -> Variable {
        match self {
            Self::Generator { generator, .. } => generator.variable(units as u32, rng),
            Self::Patterns { variable, multinomial } => {
                let mut drawn = vec![0; variable.ratings.unit_count()];
                multinomial.draw(units, rng, &mut drawn);
                let ratings =
                    variable.ratings.of_units(weighted(&drawn).map(|(unit, _)| (unit, drawn[unit])));
                Variable { ratings, ..variable.clone() }
            }
        }
    }
}

/// Without bias, a design states its alpha at its own level. For scores, that is each single ICC too.
fn stated_value(design: &Design, choice: Choice) -> Option<f64> {
    let is_own_alpha =
        choice == Choice { name: CoefficientName::Alpha, variant: Some(Variant::of_level(design.level())) };
    let is_single_icc = design.level() == Level::Interval && choice.name.is_icc_of(Measure::Single);
    if design.keeps_reliability() && (is_own_alpha || is_single_icc) {
        design.stated_reliability()
    } else {
        None
    }
}

fn narrowest(large: &Fits<'_>, choice: Choice) -> Result<Option<Interval>> {
    let settings = large.settings;
    let samples_raters = choice.name.samples_raters() || settings.rater_sampling == RaterSampling::Random;
    let (true, &[ci @ (Ci::Auto | Ci::Classic)]) = (samples_raters, &settings.methods[..]) else {
        return Ok(None);
    };
    let Ok(coefficient) = large.build(choice)? else { return Ok(None) };
    Ok(Uncertainty::new(&*coefficient, settings).limits(ci).and_then(|limits| limits.interval.ok()))
}

fn value_of(fits: &Fits<'_>, choice: Choice) -> Result<f64> {
    fits.build(choice)?
        .and_then(|coefficient| coefficient.estimate())
        .map_err(|why| Error::Undefined { choice, why })
}
