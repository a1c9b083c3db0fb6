//! Where the simulated studies of a plan come from.

use coincide_bootstrap::{Multinomial, stream};
use coincide_data::Variable;
use coincide_data::message;
use coincide_inference::{Interval, weighted};
use rand_chacha::ChaCha8Rng;

use super::Basis;
use crate::catalogue::{Choice, Entry, Fits};
use crate::error::usage;
use crate::input::{Description, Input};
use crate::options::Settings;
use crate::{Ci, Dataset, Design, Generator, Kind, Level, Result, Statistic};

/// Up to this many distinct units, a study is drawn as their frequencies, at a cost that does not
/// grow with its size.
const PATTERNS: usize = 1500;
/// The most ratings in a study that is drawn rating by rating.
const RATINGS: u32 = 1000;
pub(super) const MOST_UNITS: u64 = 1_000_000_000;

pub(super) struct Population {
    pub input: Option<Input>,
    pub design: Option<Design>,
    pub choice: Choice,
    /// The coefficient's true value.
    pub expected: f64,
    /// Its value in what the studies are drawn from, which may be a large sample of the truth.
    pub centre: f64,
    /// The interval of a very large study, where the raters' own uncertainty keeps it from vanishing.
    pub utmost: Option<Interval>,
    source: Source,
}

enum Source {
    Patterns(Variable, Multinomial),
    Generator(Box<Generator>, u32),
}

impl Population {
    pub fn new(basis: Basis<'_>, settings: &Settings<'_>) -> Result<Self> {
        let (dataset, raters) = match basis {
            Basis::Design(design) => return Self::simulated(design, settings),
            Basis::Pilot(dataset) => (dataset, None),
            Basis::PilotWithRaters(dataset, raters) => (dataset, Some(raters)),
        };
        let fits = Fits::new(sole_variable(dataset)?, settings);
        if fits.levels().iter().any(|&level| fits.named_at(level) != fits.named_at(fits.working_level())) {
            return Err(usage("a plan needs the level of the pilot's numbers", message!("give ", ["level"])));
        }
        let (choice, value) = measure(&fits)?;
        let input = Some(Input::new(dataset, vec![Description::new(&fits)]));
        let own = (fits.tallies.census().fewest_per_unit, fits.tallies.census().most_per_unit);
        let raters = raters.filter(|&raters| own != (raters.into(), raters.into()));
        if let Some(source) = Source::patterns(&fits).filter(|_| raters.is_none()) {
            let mut population =
                Self { input, design: None, choice, expected: value, centre: value, utmost: None, source };
            population.utmost =
                utmost(&Fits::new(&population.draw(MOST_UNITS, &mut stream(0, 0)), settings), choice)?;
            return Ok(population);
        }
        if matches!(choice.variant, Some("jaccard" | "masi" | "custom" | "bipolar" | "circular")) {
            return Err(usage(
                format!("no design can be fitted for {choice}"),
                message!("leave out ", ["raters"], ", and give a pilot of at most 1,500 units"),
            ));
        }
        let fitted = Self::simulated(&fitted_design(&fits, raters)?, settings)?;
        // Only these change with the number of raters.
        let moves = raters.is_some()
            && (choice.entry.name.ends_with('k')
                || ["kendall-w", "cronbach", "percent-agreement"].contains(&choice.entry.name));
        Ok(Self { input, expected: if moves { fitted.expected } else { value }, ..fitted })
    }

    fn simulated(design: &Design, settings: &Settings<'_>) -> Result<Self> {
        let generator = Generator::new(&Design { units: 1, ..design.clone() })?;
        let variable =
            generator.variable(generator.population_units(), &mut stream(settings.options.seed, 0));
        let fits = Fits::new(&variable, settings);
        let (choice, measured) = measure(&fits)?;
        let own_level = choice.entry.name == "alpha" && choice.variant == Some(&*design.level().to_string());
        let equivalent =
            design.level() == Level::Interval && matches!(choice.entry.name, "icc1" | "icc2" | "icc3");
        let stated = design.stated_reliability().filter(|_| (own_level || equivalent) && design.bias == 0.0);
        let expected = stated.unwrap_or(measured);
        let largest = (RATINGS / design.per_unit()).max(50 * design.cluster_size.min(100));
        let (source, centre) = match Source::patterns(&fits).filter(|_| design.cluster_size == 1) {
            Some(source) => (source, measured),
            None => (Source::Generator(Box::new(generator), largest), expected),
        };
        let utmost = utmost(&fits, choice)?;
        Ok(Self { input: None, design: Some(design.clone()), choice, expected, centre, utmost, source })
    }

    /// Returns the size of the largest study that is quick to draw.
    pub fn largest(&self) -> u64 {
        match self.source {
            Source::Patterns(..) => MOST_UNITS,
            Source::Generator(_, units) => units.into(),
        }
    }

    pub fn draw(&self, units: u64, rng: &mut ChaCha8Rng) -> Variable {
        match &self.source {
            Source::Generator(generator, _) => generator.variable(units as u32, rng),
            Source::Patterns(variable, multinomial) => {
                let mut drawn = vec![0; variable.ratings.unit_count()];
                multinomial.draw(units, rng, &mut drawn);
                let ratings =
                    variable.ratings.of_units(weighted(&drawn).map(|(unit, _)| (unit, drawn[unit])));
                Variable { ratings, ..variable.clone() }
            }
        }
    }
}

impl Source {
    fn patterns(fits: &Fits<'_>) -> Option<Self> {
        if fits.ratings().scale().len() > 10 * PATTERNS {
            return None;
        }
        let ratings = fits.condensed();
        let frequencies: Vec<u64> = (0..ratings.unit_count()).map(|unit| ratings.frequency(unit)).collect();
        let variable = Variable { ratings: ratings.clone(), ..fits.variable.clone() };
        (frequencies.len() <= PATTERNS).then(|| Self::Patterns(variable, Multinomial::new(&frequencies)))
    }
}

fn utmost(large: &Fits<'_>, choice: Choice) -> Result<Option<Interval>> {
    if !choice.entry.name.starts_with("icc2") || large.settings.methods != [Ci::Auto] {
        return Ok(None);
    }
    Ok(large.build(choice)?.and_then(|icc| icc.interval(large.settings.confidence, None)).ok())
}

fn sole_variable(dataset: &Dataset) -> Result<&Variable> {
    match &dataset.variables[..] {
        [variable] if variable.ratings.clusters().is_none() => Ok(variable),
        [_] => Err(usage(
            "a pilot's clusters cannot be planned for",
            message!("state a design with ", ["cluster-size"], " in place of the file"),
        )),
        _ => Err(usage(
            "a plan is for one variable",
            message!("choose it with ", ["value-col"], ", and leave out ", ["by"]),
        )),
    }
}

fn measure(fits: &Fits<'_>) -> Result<(Choice, f64)> {
    let choice = fits.named_at(fits.working_level())[0];
    let value = fits.build(choice)?.and_then(|coefficient| coefficient.estimate());
    let undefined = |why| {
        usage(
            format!("{choice} is undefined here: {why}"),
            message!("choose another ", ["coefficient"], ", design or pilot"),
        )
    };
    Ok((choice, value.map_err(undefined)?))
}

/// Returns the design with a pilot's shares and reliability.
fn fitted_design(fits: &Fits<'_>, raters: Option<u32>) -> Result<Design> {
    let (level, census) = (fits.working_level(), fits.tallies.census());
    let alpha = fits.alpha(&fits.tallies, fits.working_metric())?.and_then(|alpha| alpha.estimate());
    let alpha = alpha.map_err(|why| {
        usage(format!("the pilot's alpha is undefined: {why}"), "state a design in place of the file")
    })?;
    let like = Design::at_level(if level == Level::Ordinal && fits.is_continuous() {
        Level::Interval
    } else {
        level
    });
    let shares = fits
        .tallies
        .patterns()
        .all_marginals()
        .into_iter()
        .filter(|&count| count > 0.0 && like.kind != Kind::Continuous);
    let raters =
        raters.unwrap_or((census.pairable_ratings as f64 / census.pairable_units as f64).round() as u32);
    let mut design = Design { raters, shares: shares.collect(), reliability: Some(alpha.max(0.0)), ..like };
    // Scores keep the raters' offsets apart from their errors.
    let icc3 = Entry::named("icc3").filter(|_| design.level() == Level::Interval && raters > 1);
    if let Some(Ok(icc)) =
        icc3.map(|entry| fits.build(Choice { entry, variant: fits.variants(entry, level)[0] })).transpose()?
        && let coincide_inference::Parts {
            unit_variance: Some(units),
            rater_variance: Some(offsets),
            residual_variance: Some(residual),
            ..
        } = icc.parts()
    {
        let (total, k) = (units.max(0.0) + residual, f64::from(raters));
        design.reliability = Some(units.max(0.0) / total);
        // Leanings spread evenly to ±b have the variance b² (k + 1) / (3 (k - 1)).
        design.bias = (offsets.max(0.0) / total * 3.0 * (k - 1.0) / (k + 1.0)).sqrt();
    }
    Ok(design)
}
