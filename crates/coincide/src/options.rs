//! What to estimate, and how. A field's documentation is its help in every front end.

use std::sync::Arc;

use coincide_analysis::{Choice, Ci, CoefficientName, Progress, Settings, Variant, keywords};
use coincide_bootstrap::Bootstrap;
use coincide_data::{Dataset, LabelledMatrix, Level, ReadOptions, Source, message};
use coincide_inference::{Confidence, RaterSampling, Sides};
use coincide_metrics::Custom;
use coincide_siblings::{Definition, IccForm, Measure, Model};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Result, require, usage};
use crate::selection::Selection;
use crate::words::distinct;

keywords! {
    /// The model of an intraclass correlation.
    #[non_exhaustive]
    IccModel {
        /// Each unit has its own raters.
        OneWay,
        /// The same raters rate every unit.
        TwoWay,
    }
    /// What an intraclass correlation counts as error.
    #[non_exhaustive]
    IccDefinition {
        /// A rater who is consistently higher disagrees.
        Agreement,
        /// Only the units' relative standing matters.
        Consistency,
    }
    /// The score whose reliability an intraclass correlation gives.
    #[non_exhaustive]
    IccUnit {
        /// One rater's.
        Single,
        /// The mean of a unit's ratings.
        Average,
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
    /// Whether intervals speak of these raters, the default, or of others like them.
    #[schemars(with = "String", extend("enum" = <RaterSampling as strum::VariantNames>::VARIANTS))]
    #[serde(skip_serializing_if = "is_fixed")]
    pub rater_sampling: RaterSampling,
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

fn is_fixed(raters: &RaterSampling) -> bool {
    *raters == RaterSampling::Fixed
}

impl Default for Options {
    fn default() -> Self {
        let confidence = Confidence::default();
        let bootstrap = Bootstrap::default();
        Self {
            coefficient: Vec::new(),
            ci: vec![Ci::Auto],
            confidence: confidence.level(),
            sides: confidence.sides(),
            rater_sampling: RaterSampling::Fixed,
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
    /// Reads ratings for these options, as the command does. If a named coefficient needs ordered values or
    /// amounts and a cell is not one, the error names that cell.
    ///
    /// # Errors
    /// As [`Dataset::read`].
    pub fn read<'a>(
        &self,
        sources: impl IntoIterator<Item = Source<'a>>,
        reading: &ReadOptions,
    ) -> Result<Dataset> {
        Ok(Dataset::read(sources, &self.reading_with_needs(reading))?)
    }

    pub(crate) fn reading_with_needs(&self, reading: &ReadOptions) -> ReadOptions {
        let needed_level =
            self.coefficient.iter().map(Selection::level).max().filter(|&level| level > Level::Nominal);
        ReadOptions { needed_level, ..reading.clone() }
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
    fn named(&self) -> Result<Vec<Choice>> {
        let is_kept = |name: &CoefficientName| name.icc_form().is_some_and(|form| self.keeps(form));
        let iccs: Vec<CoefficientName> = CoefficientName::ALL.iter().copied().filter(is_kept).collect();
        if iccs.is_empty() {
            return Err(usage(
                "a one-way model has no consistency form",
                message!("use ", ["icc-model", "two-way"]),
            ));
        }
        let mut selections = self.coefficient.clone();
        let chooses_icc =
            self.icc_model.is_some() || self.icc_definition.is_some() || self.icc_unit.is_some();
        if chooses_icc && selections.iter().all(|selection| selection.name.is_some()) {
            selections.push(Selection::ICC);
        }
        let mut named = Vec::new();
        for Selection { name, variant } in selections {
            match name {
                Some(name) => named.push(Choice { name, variant }),
                None => named.extend(iccs.iter().map(|&name| Choice { name, variant })),
            }
        }
        Ok(distinct(named))
    }

    /// Checks the options, as every analysis does, but before any data are read.
    ///
    /// # Errors
    /// If a number is out of range, or a setting and the coefficients contradict each other.
    pub fn check(&self) -> Result<()> {
        self.settings().map(drop)
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        let confidence = Confidence::new(self.confidence, self.sides)?;
        let mut bootstrap = Bootstrap::new(self.replicates, self.seed)?;
        if let Some(progress) = self.progress.clone() {
            bootstrap = bootstrap.observed(move || {
                progress.advance();
                !progress.stopped()
            });
        }
        require(
            self.tolerance >= 0.0 && self.tolerance.is_finite(),
            "tolerance",
            self.tolerance,
            "a number from 0",
        )?;
        if let Some(period) = self.period {
            require(period > 0.0 && period.is_finite(), "period", period, "a positive number")?;
        }
        if let Some((low, high)) = self.poles {
            require(
                low < high && (high - low).is_finite(),
                "poles",
                format!("{low},{high}"),
                "the lower end first",
            )?;
        }
        let named = self.named()?;
        self.check_own_distances(&named)?;
        self.check_rater_sampling()?;
        Ok(Settings {
            named,
            methods: if self.ci.is_empty() { vec![Ci::Auto] } else { distinct(self.ci.iter().copied()) },
            confidence,
            rater_sampling: self.rater_sampling,
            bootstrap,
            tolerance: self.tolerance,
            poles: self.poles,
            period: self.period,
            distances: self.distances.clone(),
            progress: self.progress.clone(),
        })
    }

    fn check_rater_sampling(&self) -> Result<()> {
        let of_units_only = self.ci.iter().find(|ci| !matches!(ci, Ci::Auto | Ci::Classic | Ci::None));
        match (self.rater_sampling, of_units_only) {
            (RaterSampling::Random, Some(ci)) => Err(usage(
                message!(["ci", ci.to_string()], " speaks only of these raters"),
                message!("give ", ["ci"], " as auto or classic, or leave out ", ["rater-sampling"]),
            )),
            _ => Ok(()),
        }
    }

    /// Refuses a setting that no named coefficient uses, and a custom variant without its setting.
    fn check_own_distances(&self, named: &[Choice]) -> Result<()> {
        let check = |option: &str, is_given: bool, variant: Variant| {
            let uses = |choice: &Choice| {
                choice.name.variants().all().contains(&variant)
                    && choice.variant.is_none_or(|own| own == variant)
            };
            if !is_given || named.is_empty() || named.iter().any(uses) {
                return Ok(());
            }
            Err(usage(
                message!("no coefficient uses ", [option]),
                message!("add ", ["coefficient", format!("alpha:{variant}")]),
            ))
        };
        check("distances", self.distances.is_some(), Variant::Custom)?;
        check("poles", self.poles.is_some(), Variant::Bipolar)?;
        check("period", self.period.is_some(), Variant::Circular)?;
        if self.distances.is_none() && named.iter().any(|choice| choice.variant == Some(Variant::Custom)) {
            return Err(usage(
                "a custom variant needs distances",
                message!("give their matrix in a file, with ", ["distances"]),
            ));
        }
        Ok(())
    }

    /// Returns the options as a result holds them.
    pub(crate) fn stored(&self) -> Self {
        Self { distances: None, progress: None, ..self.clone() }
    }

    /// Tells whether no coefficient is named with its variant, so that the level chooses.
    pub(crate) fn names_no_variant(&self) -> bool {
        self.coefficient.iter().all(|selection| selection.variant.is_none())
    }

    /// Writes `95% interval`, or its one-sided form.
    pub(crate) fn interval_name(&self) -> String {
        let sides = if self.sides == Sides::TwoSided { "" } else { " one-sided" };
        // To six decimals, since 100 × 0.07 is not 7 in floats.
        format!("{}%{sides} interval", (self.confidence * 1e8).round() / 1e6)
    }

    /// Returns the heading of a column of limits.
    pub(crate) fn interval_heading(&self) -> String {
        format!(">{}", self.interval_name())
    }
}

/// Refuses any coefficient but alpha.
pub(crate) fn only_alpha(settings: Settings, command: &str) -> Result<Settings> {
    match settings.named.iter().find(|choice| choice.name != CoefficientName::Alpha) {
        Some(other) => Err(usage(
            format!("{command} works with alpha, not {}", other.name),
            message!("name a variant of alpha, such as ", ["coefficient", "alpha:ordinal"]),
        )),
        None => Ok(settings.or_alpha()),
    }
}

/// Refuses a choice of interval method or of sampling where there is only one.
pub(crate) fn only_default_interval(settings: &Settings, command: &str) -> Result<()> {
    if settings.rater_sampling == RaterSampling::Random {
        return Err(usage(
            format!("{command} speaks only of these raters"),
            message!("leave out ", ["rater-sampling"]),
        ));
    }
    if matches!(settings.methods[..], [Ci::Auto | Ci::Jackknife | Ci::None]) {
        return Ok(());
    }
    Err(usage(format!("{command} has its own intervals"), message!("leave out ", ["ci"])))
}
