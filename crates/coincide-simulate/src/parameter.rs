//! What a sweep varies.

use crate::{Design, Error, Range, Result};

coincide_analysis::keywords! {
    /// A number of a [`Design`] that a sweep can vary.
    #[allow(missing_docs, reason = "each is a field of the design")]
    #[non_exhaustive]
    Parameter {
        Units, Raters, RatingsPerUnit, Categories, Prevalence, Accuracy, Reliability, Bias, Gaps, ClusterSize,
        Ceiling, HardUnits, RaterSpread,
    }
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
        let invalid = || Error::NotASweep(text.into());
        let (name, values) = text.split_once('=').ok_or_else(invalid)?;
        let parameter = name.trim().replace('_', "-").parse().map_err(|_| invalid())?;
        let values = values.split(',').map(|value| value.trim().parse().map_err(|_| invalid()));
        Ok(Self { over: Some((parameter, values.collect::<Result<_>>()?)), ..Self::default() })
    }
}

impl Parameter {
    pub(crate) fn set(self, design: &Design, value: f64) -> Result<Design> {
        let whole = || Range::Whole.check(self.into(), Some(value)).map(|()| value as u32);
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
            Self::Ceiling => design.ceiling = Some(value),
            Self::HardUnits => design.hard_units = value,
            Self::RaterSpread => design.rater_spread = value,
        }
        Ok(design)
    }
}
