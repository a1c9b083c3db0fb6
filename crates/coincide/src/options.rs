//! What to estimate, and how. A field's documentation is its help in every front end.

use coincide_data::message;
use std::sync::Arc;

use coincide_bootstrap::Bootstrap;
use coincide_data::LabelledMatrix;
use coincide_inference::Difference;
use coincide_siblings::{Definition, IccForm, Measure, Model};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::{Entry, ICC_FORMS};
use crate::error::{require, usage};
use crate::words::{distinct, finite};
use crate::{Confidence, Custom, Error, Level, Result, Selection, Sides, Source};

/// Declares enums whose variants have one spelling in options, CSV and JSON.
macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($body:tt)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[derive(strum::Display, strum::EnumString, strum::VariantNames, strum::EnumMessage)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        #[non_exhaustive]
        pub enum $name { $($body)* }
    )*};
}
pub(crate) use choices;

choices! {
    /// A request for a confidence interval.
    Ci {
        /// Each coefficient's default, which uses no random numbers.
        Auto,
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
    /// The model of an intraclass correlation.
    IccModel {
        /// Each unit has its own raters.
        OneWay,
        /// The same raters rate every unit.
        TwoWay,
    }
    /// What an intraclass correlation counts as error.
    IccDefinition {
        /// A rater who is consistently higher disagrees.
        Agreement,
        /// Only the units' relative standing matters.
        Consistency,
    }
    /// The score whose reliability an intraclass correlation gives.
    IccUnit {
        /// One rater's.
        Single,
        /// The mean of a unit's ratings.
        Average,
    }
}

/// Follows long work, and can stop it.
pub trait Progress: std::fmt::Debug + Send + Sync {
    /// Announces more steps to come, such as the replicates of a bootstrap.
    fn expect(&self, _steps: u64) {}

    /// Reports that a step was done.
    fn advance(&self) {}

    /// Returns whether to give up, with [`Error::Interrupted`].
    fn stopped(&self) -> bool {
        false
    }
}

/// The coefficients and intervals to compute. Set what you need, and leave the rest to
/// `..Options::default()`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The coefficients, each `NAME` or `NAME:VARIANT`; by default all that fit the data and level.
    #[schemars(with = "Vec<String>")]
    pub coefficient: Vec<Selection>,
    /// The interval methods, each giving a row. The default is `auto`.
    pub ci: Vec<Ci>,
    /// The confidence level; by default 0.95.
    pub confidence: f64,
    /// Which limits to estimate; by default both.
    #[schemars(with = "String", extend("enum" = <Sides as strum::VariantNames>::VARIANTS))]
    pub sides: Sides,
    /// The number of bootstrap replicates; by default 999.
    pub replicates: usize,
    /// The seed of all random numbers; by default 1.
    pub seed: u64,
    /// By how much ratings may differ and still count towards percent agreement.
    pub tolerance: f64,
    /// The ends of a bipolar scale; by default its smallest and largest value.
    #[schemars(title = "LOW,HIGH")]
    pub poles: Option<(f64, f64)>,
    /// The length of a circular scale; by default its range plus 1.
    pub period: Option<f64>,
    /// Keeps the intraclass correlations of this model.
    pub icc_model: Option<IccModel>,
    /// Keeps the intraclass correlations of this definition.
    pub icc_definition: Option<IccDefinition>,
    /// Keeps the intraclass correlations of this unit.
    pub icc_unit: Option<IccUnit>,
    /// The distances of the `custom` variants. They are not saved with a result.
    #[serde(skip)]
    pub distances: Option<Custom>,
    /// An observer of long work.
    #[serde(skip)]
    pub progress: Option<Arc<dyn Progress>>,
}

impl Default for Options {
    fn default() -> Self {
        let (confidence, bootstrap) = (Confidence::default(), Bootstrap::default());
        Self {
            coefficient: Vec::new(),
            ci: vec![Ci::Auto],
            confidence: confidence.level(),
            sides: confidence.sides(),
            replicates: bootstrap.replicates(),
            seed: bootstrap.seed(),
            tolerance: 0.0,
            poles: None,
            period: None,
            icc_model: None,
            icc_definition: None,
            icc_unit: None,
            distances: None,
            progress: None,
        }
    }
}

impl Options {
    /// Returns the level that the named coefficients need, for
    /// [`ReadOptions::needed_level`](crate::ReadOptions::needed_level).
    pub fn needed_level(&self) -> Option<Level> {
        self.coefficient.iter().map(Selection::needed_level).max().filter(|&level| level > Level::Nominal)
    }

    /// Reads the custom distances from a square table with labels on its rows and columns.
    ///
    /// # Errors
    /// If it is unreadable or not symmetric, or its diagonal is not zero.
    pub fn read_distances(&mut self, source: Source<'_>) -> Result<()> {
        self.set_distances(LabelledMatrix::read(source)?)
    }

    pub(crate) fn set_distances(&mut self, LabelledMatrix { labels, numbers }: LabelledMatrix) -> Result<()> {
        self.distances = Some(Custom::matrix(labels, numbers)?);
        Ok(())
    }

    fn keeps(&self, form: IccForm) -> bool {
        let model = if form.model == Model::OneWay { IccModel::OneWay } else { IccModel::TwoWay };
        let definition = match form.model {
            Model::TwoWay(Definition::Consistency) => IccDefinition::Consistency,
            _ => IccDefinition::Agreement,
        };
        let unit = if form.measure == Measure::Single { IccUnit::Single } else { IccUnit::Average };
        self.icc_model.is_none_or(|wanted| wanted == model)
            && self.icc_definition.is_none_or(|wanted| wanted == definition)
            && self.icc_unit.is_none_or(|wanted| wanted == unit)
    }

    /// Lists the named coefficients, with `icc` replaced by the forms that it stands for.
    fn named(&self) -> Result<Vec<(&'static Entry, Option<&'static str>)>> {
        let chooses_icc =
            self.icc_model.is_some() || self.icc_definition.is_some() || self.icc_unit.is_some();
        let mut selections = self.coefficient.clone();
        if chooses_icc && selections.iter().all(|selection| selection.entry.is_some()) {
            selections.push("icc".parse()?);
        }
        let forms =
            ICC_FORMS.iter().filter(|form| self.keeps(form.1)).filter_map(|form| Entry::named(form.0));
        let forms: Vec<_> =
            if selections.iter().any(|s| s.entry.is_none()) { forms.collect() } else { Vec::new() };
        if chooses_icc && forms.is_empty() {
            return Err(usage(
                "a one-way model has no consistency form",
                message!("use ", ["icc-model", "two-way"]),
            ));
        }
        Ok(distinct(selections.iter().flat_map(|selection| {
            let entries = selection.entry.map_or_else(|| forms.clone(), |entry| vec![entry]);
            entries.into_iter().map(|entry| (entry, selection.variant))
        })))
    }

    /// Checks the options, as every analysis does, but before any data are read.
    ///
    /// # Errors
    /// If a number is out of range, or a setting and the coefficients contradict each other.
    pub fn check(&self) -> Result<()> {
        self.checked().map(drop)
    }

    pub(crate) fn checked(&self) -> Result<Settings<'_>> {
        let confidence = Confidence::new(self.confidence, self.sides).map_err(|error| {
            usage(error.to_string(), message!("give ", ["confidence"], " as a share, such as 0.95"))
        })?;
        let mut bootstrap = Bootstrap::new(self.replicates, self.seed).map_err(|error| {
            usage(error.to_string(), message!(["replicates", 9999], " is enough for most purposes"))
        })?;
        if let Some(progress) = self.progress.clone() {
            bootstrap = bootstrap.observed(move || {
                progress.advance();
                !progress.stopped()
            });
        }
        let (tolerance, period) = (self.tolerance, self.period.unwrap_or(1.0));
        require(tolerance >= 0.0 && tolerance.is_finite(), "tolerance", tolerance, "a number from 0")?;
        require(period > 0.0 && period.is_finite(), "period", period, "a positive number")?;
        if let Some((low, high)) = self.poles {
            require(
                low < high && (high - low).is_finite(),
                "poles",
                format!("{low},{high}"),
                "the lower end first",
            )?;
        }
        let named = self.named()?;
        let settings = [
            ("distances", "custom", self.distances.is_some()),
            ("poles", "bipolar", self.poles.is_some()),
            ("period", "circular", self.period.is_some()),
        ];
        for (option, variant, given) in settings {
            let uses = |(entry, own): &(&Entry, Option<&str>)| {
                entry.variants.names().contains(&variant) && own.is_none_or(|own| own == variant)
            };
            if given && !named.is_empty() && !named.iter().any(uses) {
                return Err(usage(
                    message!("no coefficient uses ", [option]),
                    message!("add ", ["coefficient", format!("alpha:{variant}")]),
                ));
            }
        }
        if self.distances.is_none() && named.iter().any(|named| named.1 == Some("custom")) {
            return Err(usage(
                "a custom variant needs distances",
                message!("give their matrix in a file, with ", ["distances"]),
            ));
        }
        let methods = if self.ci.is_empty() { vec![Ci::Auto] } else { distinct(self.ci.iter().copied()) };
        Ok(Settings { options: self, named, methods, confidence, bootstrap })
    }

    /// Returns the options as a result holds them.
    pub(crate) fn stored(&self) -> Self {
        Self { distances: None, progress: None, ..self.clone() }
    }
}

/// Options that have been checked.
#[derive(Debug, Clone)]
pub(crate) struct Settings<'a> {
    pub options: &'a Options,
    pub named: Vec<(&'static Entry, Option<&'static str>)>,
    pub methods: Vec<Ci>,
    pub confidence: Confidence,
    pub bootstrap: Bootstrap,
}

impl Settings<'_> {
    pub fn expect(&self, steps: usize) {
        self.options.progress.iter().for_each(|progress| progress.expect(steps as u64));
    }

    /// Returns the limits of a difference, unless none are wanted.
    pub fn limits(&self, difference: &Difference) -> (Option<f64>, Option<f64>) {
        let interval = difference.interval(self.confidence).ok().filter(|_| self.methods != [Ci::None]);
        (interval.and_then(|i| finite(i.lower)), interval.and_then(|i| finite(i.upper)))
    }

    pub fn proceed(&self) -> Result<()> {
        let stopped = self.options.progress.as_ref().is_some_and(|progress| progress.stopped());
        if stopped { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Names alpha, unless some coefficient is named already.
    pub fn or_alpha(mut self) -> Self {
        if self.named.is_empty() {
            self.named.extend(Entry::named("alpha").map(|alpha| (alpha, None)));
        }
        self
    }

    /// Refuses any coefficient but alpha.
    pub fn only_alpha(self, command: &str) -> Result<Self> {
        match self.named.iter().find(|named| named.0.name != "alpha") {
            Some((other, _)) => Err(usage(
                format!("{command} works with alpha, not {}", other.name),
                message!("name a variant of alpha, such as ", ["coefficient", "alpha:ordinal"]),
            )),
            None => Ok(self.or_alpha()),
        }
    }

    /// Refuses a choice of interval method where there is only one.
    pub fn only_default_interval(self, command: &str) -> Result<Self> {
        if matches!(self.methods[..], [Ci::Auto | Ci::Jackknife | Ci::None]) {
            return Ok(self);
        }
        Err(usage(
            format!("{command} always uses the jackknife for its intervals"),
            message!("leave out ", ["ci"]),
        ))
    }
}

/// Which of an analysis' long tables to build in full. By default none is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tables<T> {
    /// The table to show, and to write as CSV.
    pub chosen: Option<T>,
    /// Builds the others too, as a saved result needs.
    pub all: bool,
}

impl<T> Default for Tables<T> {
    fn default() -> Self {
        Self { chosen: None, all: false }
    }
}

impl<T> From<T> for Tables<T> {
    fn from(table: T) -> Self {
        Self { chosen: Some(table), all: false }
    }
}

impl<T: PartialEq> Tables<T> {
    pub(crate) fn wants(&self, table: T) -> bool {
        self.all || self.chosen == Some(table)
    }
}
