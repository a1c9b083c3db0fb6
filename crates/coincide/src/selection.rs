//! A coefficient as a user names it.

use coincide_analysis::estimate::Estimate;
use coincide_analysis::{Choice, CoefficientName, Family, Variant, Variants};
use coincide_data::Level;

use crate::error::{Error, Result, usage};
use crate::skipped::Skipped;

/// A coefficient, with or without one of its variants. It parses from `NAME` or `NAME:VARIANT`.
///
/// In text, `icc` is [`Selection::ICC`], and `pabak` and `randolph` stand for `brennan-prediger`.
///
/// ```
/// use coincide::{CoefficientName, Selection, Variant};
///
/// let linear = Selection::new(CoefficientName::BrennanPrediger, Variant::Linear)?;
/// assert_eq!(linear, "PABAK:linear".parse()?);
/// assert_eq!(Selection::from(CoefficientName::KendallW).to_string(), "kendall-w");
/// assert!(Selection::new(CoefficientName::Alpha, Variant::Linear).is_err());
/// # Ok::<(), coincide::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Selection {
    /// `None` for every intraclass correlation.
    pub(crate) name: Option<CoefficientName>,
    pub(crate) variant: Option<Variant>,
}

/// Lists each coefficient with its variants.
pub fn coefficients() -> impl Iterator<Item = (CoefficientName, &'static [Variant])> {
    CoefficientName::ALL.iter().map(|&name| (name, name.variants().all()))
}

impl From<CoefficientName> for Selection {
    fn from(name: CoefficientName) -> Self {
        Self { name: Some(name), variant: None }
    }
}

impl Selection {
    /// The intraclass correlations that the [`Options`](crate::Options) keep; by default all six.
    pub const ICC: Self = Self { name: None, variant: None };

    /// Names a coefficient and its variant.
    ///
    /// # Errors
    /// If the coefficient has no such variant.
    pub fn new(name: CoefficientName, variant: Variant) -> Result<Self> {
        Self::from(name).with_variant(name.into(), &variant)
    }

    /// `typed` is the coefficient's name as the user wrote it.
    fn with_variant(self, typed: &str, variant: &str) -> Result<Self> {
        let known = self.name.map_or(Variants::Estimators, CoefficientName::variants).all();
        if let Some(&variant) = known.iter().find(|&&known| *known == *variant) {
            return Ok(Self { variant: Some(variant), ..self });
        }
        let names: Vec<&str> = known.iter().map(|&known| known.into()).collect();
        let remedy = if names.is_empty() {
            format!("write {typed} alone")
        } else {
            format!("choose from {}", names.join(", "))
        };
        Err(usage(format!("{typed} has no variant {variant:?}"), remedy))
    }

    /// Returns the weakest level at which it has meaning.
    pub(crate) fn level(&self) -> Level {
        let family = self.name.map_or(Family::Scores, CoefficientName::family);
        family.level().max(self.variant.map_or(Level::Nominal, Variant::level))
    }

    fn has_name(self, name: CoefficientName) -> bool {
        self.name.map_or(name.icc_form().is_some(), |own| own == name)
    }

    fn covers(self, Choice { name, variant }: Choice) -> bool {
        self.has_name(name) && (self.variant.is_none() || self.variant == variant)
    }

    pub(crate) fn rows<'a>(
        self,
        rows: impl Iterator<Item = &'a Estimate>,
    ) -> impl Iterator<Item = &'a Estimate> {
        rows.filter(move |row| self.covers(row.choice()))
    }

    pub(crate) fn sole_row<'a>(
        self,
        rows: impl Iterator<Item = &'a Estimate>,
        mut skipped: impl Iterator<Item = &'a Skipped>,
    ) -> Result<&'a Estimate> {
        let rows: Vec<&Estimate> = self.rows(rows).collect();
        let Some((first, others)) = rows.split_first() else {
            let problem = format!("the result has no row for {self}");
            return Err(match skipped.find(|skip| self.has_name(skip.coefficient)) {
                Some(skip) => usage(format!("{problem}: {}", skip.reason), "check the level and the values"),
                None => usage(problem, "name the coefficient in the options"),
            });
        };
        if others.is_empty() {
            return Ok(first);
        }
        let problem = format!("the result has {} rows for {self}", rows.len());
        let differs_in_data = |row: &&Estimate| row.variable != first.variable || row.group != first.group;
        Err(if others.iter().any(differs_in_data) {
            usage(format!("{problem}, for several variables or groups"), "go through them with rows_of")
        } else if others.iter().any(|row| row.choice() != first.choice()) {
            let example = Self { name: Some(first.coefficient), variant: first.variant };
            usage(format!("{problem}, for several variants"), format!("ask for one, such as {example}"))
        } else {
            usage(format!("{problem}, for several interval methods"), "go through them with rows_of")
        })
    }
}

impl std::str::FromStr for Selection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase().replace('_', "-");
        let (name, variant) =
            text.split_once(':').map_or((&*text, None), |(name, variant)| (name, Some(variant)));
        let selection = match (name, name.parse::<CoefficientName>()) {
            (_, Ok(name)) => name.into(),
            ("icc", _) => Self::ICC,
            ("pabak" | "randolph", _) => CoefficientName::BrennanPrediger.into(),
            _ => {
                let names = <CoefficientName as strum::VariantNames>::VARIANTS.join(", ");
                return Err(usage(
                    format!("there is no coefficient {name:?}"),
                    format!("choose from {names}"),
                ));
            }
        };
        variant.map_or(Ok(selection), |variant| selection.with_variant(name, variant))
    }
}

impl std::fmt::Display for Selection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name.map_or("icc", Into::into))?;
        self.variant.map_or(Ok(()), |variant| write!(f, ":{variant}"))
    }
}

impl serde::Serialize for Selection {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Selection {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
