//! The variants of the coefficients.

use coincide_data::Level;

crate::keywords! {
    /// A variant of a coefficient: alpha's metric, a kappa's weights, W's rule for ties, or an ICC's
    /// estimator. It also reads as its name, such as `"linear"`.
    Variant {
        /// Alpha: any difference counts alike.
        Nominal,
        /// Alpha: by the ratings that lie between two values.
        Ordinal,
        /// Alpha: by the squared difference.
        Interval,
        /// Alpha: by the difference relative to the sum.
        Ratio,
        /// Alpha: for a scale with two poles.
        Bipolar,
        /// Alpha: for a scale that wraps around.
        Circular,
        /// Alpha: by the labels that two sets do not share.
        Jaccard,
        /// Alpha: the same, with more credit where one set holds the other.
        Masi,
        /// A kappa: no credit for a near miss.
        Unweighted,
        /// A kappa: by the difference.
        Linear,
        /// A kappa: by the squared difference.
        Quadratic,
        /// Alpha or a kappa: by distances of your own.
        Custom,
        /// Kendall's W, corrected for ties.
        Corrected,
        /// Kendall's W, not corrected.
        Uncorrected,
        /// An intraclass correlation from the analysis of variance of the complete units.
        Anova,
        /// An intraclass correlation by restricted maximum likelihood, from all ratings.
        Reml,
    }
}

impl std::ops::Deref for Variant {
    type Target = str;

    fn deref(&self) -> &str {
        self.into()
    }
}

impl Variant {
    /// Returns alpha's metric for a level of measurement.
    pub fn of_level(level: Level) -> Self {
        match level {
            Level::Nominal => Self::Nominal,
            Level::Ordinal => Self::Ordinal,
            Level::Interval => Self::Interval,
            Level::Ratio => Self::Ratio,
        }
    }

    /// Returns the weakest level at which it has meaning, beyond what its coefficient needs.
    pub fn level(self) -> Level {
        match self {
            Self::Ordinal | Self::Linear | Self::Quadratic => Level::Ordinal,
            Self::Interval | Self::Bipolar | Self::Circular => Level::Interval,
            Self::Ratio => Level::Ratio,
            Self::Nominal | Self::Jaccard | Self::Masi | Self::Unweighted | Self::Custom => Level::Nominal,
            Self::Corrected | Self::Uncorrected | Self::Anova | Self::Reml => Level::Nominal,
        }
    }

    /// Tells whether its distances come from a setting, and not from a level.
    pub fn has_own_distances(self) -> bool {
        matches!(self, Self::Custom | Self::Bipolar | Self::Circular)
    }

    /// Tells whether it compares sets of labels.
    pub fn is_for_sets(self) -> bool {
        matches!(self, Self::Jaccard | Self::Masi)
    }
}

/// What a coefficient's variants choose.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variants {
    /// It has none.
    None,
    /// A difference function.
    Metrics,
    /// Agreement weights.
    Weights,
    /// The rule for ties.
    Ties,
    /// How variances are estimated.
    Estimators,
}

impl Variants {
    /// Lists them.
    pub fn all(self) -> &'static [Variant] {
        use Variant::*;
        match self {
            Self::None => &[],
            Self::Metrics => &[Nominal, Ordinal, Interval, Ratio, Bipolar, Circular, Jaccard, Masi, Custom],
            Self::Weights => &[Unweighted, Linear, Quadratic, Custom],
            Self::Ties => &[Corrected, Uncorrected],
            Self::Estimators => &[Anova, Reml],
        }
    }
}
