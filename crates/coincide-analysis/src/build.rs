//! From a coefficient's name and variant to the coefficient.

use coincide_alpha::Alpha;
use coincide_coincidence::Tallies;
use coincide_inference::{Coefficient, Undefined};
use coincide_metrics::{Metric, MetricError};
use coincide_siblings::{
    Concordance, Icc, IccForm, Kappa, KendallW, Light, PercentAgreement, Ties, Unfit, Weights,
};

use crate::{Choice, CoefficientName, Defined, Error, Fits, Result, Variant};

/// The answer to a variant that is not the coefficient's, or lacks its setting.
const FOREIGN_VARIANT: Unfit = Unfit::Design(Undefined::MethodNotApplicable);

type Built<T> = std::result::Result<T, Unfit>;

impl Fits<'_> {
    /// Sets up a coefficient whose variant is settled.
    ///
    /// # Errors
    /// If a setting does not suit the values. Data that do not suit the coefficient are no error.
    pub fn build(&self, choice: Choice) -> Result<Defined<Box<dyn Coefficient>>> {
        if choice.variant == Some(Variant::Reml) && !cfg!(feature = "reml") {
            return Err(Error::NoReml);
        }
        defined(self.construct(choice))
    }

    fn construct(&self, Choice { name, variant }: Choice) -> Built<Box<dyn Coefficient>> {
        use CoefficientName as Name;
        let tallies = &self.tallies;
        Ok(match name {
            Name::Alpha => Box::new(Alpha::new(tallies, self.metric(variant)?)?),
            Name::PercentAgreement => Box::new(PercentAgreement::new(tallies, self.settings.tolerance)?),
            Name::PairwiseAgreement => Box::new(Kappa::pairwise_agreement(tallies, Weights::Unweighted)?),
            Name::Cohen => Box::new(Kappa::cohen(tallies, self.weights(variant)?)?),
            Name::Scott => Box::new(Kappa::scott(tallies, self.weights(variant)?)?),
            Name::Fleiss => Box::new(Kappa::fleiss(tallies, self.weights(variant)?)?),
            Name::Conger => Box::new(Kappa::conger(tallies, self.weights(variant)?)?),
            Name::Light => Box::new(Light::new(tallies)?),
            Name::Gwet => Box::new(Kappa::gwet(tallies, self.weights(variant)?)?),
            Name::BrennanPrediger => Box::new(Kappa::brennan_prediger(tallies, self.weights(variant)?)?),
            Name::KendallW => Box::new(KendallW::new(tallies, ties(variant)?)?),
            Name::Icc1 | Name::Icc2 | Name::Icc3 | Name::Icc1k | Name::Icc2k | Name::Icc3k => {
                Box::new(self.icc(name.icc_form(), variant)?)
            }
            Name::Cronbach => Box::new(self.anova()?.cronbach()),
            Name::Ccc => Box::new(Concordance::new(tallies)?),
        })
    }

    /// Computes alpha for these ratings, or for some derived from them.
    ///
    /// # Errors
    /// As [`Fits::build`].
    pub fn alpha(&self, ratings: impl Into<Tallies>, variant: Variant) -> Result<Defined<Alpha>> {
        defined(self.metric(Some(variant)).and_then(|metric| Ok(Alpha::new(ratings, metric)?)))
    }

    fn metric(&self, variant: Option<Variant>) -> Built<Metric> {
        Ok(match variant {
            Some(Variant::Nominal) => Metric::Nominal,
            Some(Variant::Ordinal) => Metric::Ordinal,
            Some(Variant::Interval) => Metric::Interval,
            Some(Variant::Ratio) => Metric::Ratio,
            Some(Variant::Bipolar) => Metric::Bipolar { poles: self.settings.poles },
            Some(Variant::Circular) => Metric::Circular { period: self.settings.period },
            Some(Variant::Jaccard) => Metric::Jaccard,
            Some(Variant::Masi) => Metric::Masi,
            Some(Variant::Custom) => Metric::Custom(self.settings.distances.clone().ok_or(FOREIGN_VARIANT)?),
            _ => return Err(FOREIGN_VARIANT),
        })
    }

    fn weights(&self, variant: Option<Variant>) -> Built<Weights> {
        Ok(match variant {
            Some(Variant::Unweighted) => Weights::Unweighted,
            Some(Variant::Linear) => Weights::Linear,
            Some(Variant::Quadratic) => Weights::Quadratic,
            Some(Variant::Custom) => Weights::Custom(self.settings.distances.clone().ok_or(FOREIGN_VARIANT)?),
            _ => return Err(FOREIGN_VARIANT),
        })
    }

    fn icc(&self, form: Option<IccForm>, variant: Option<Variant>) -> Built<Icc> {
        match (form, variant) {
            (Some(form), Some(Variant::Anova)) => Ok(self.anova()?.icc(form)),
            #[cfg(feature = "reml")]
            (Some(form), Some(Variant::Reml)) => Ok(self.reml(form.model)?.icc(form)?),
            _ => Err(FOREIGN_VARIANT),
        }
    }
}

fn ties(variant: Option<Variant>) -> Built<Ties> {
    match variant {
        Some(Variant::Corrected) => Ok(Ties::Corrected),
        Some(Variant::Uncorrected) => Ok(Ties::Uncorrected),
        _ => Err(FOREIGN_VARIANT),
    }
}

/// Tells data that do not suit a coefficient, which is a result, from bad settings, which is an error.
fn defined<T>(built: Built<T>) -> Result<Defined<T>> {
    let reason = match built {
        Ok(coefficient) => return Ok(Ok(coefficient)),
        Err(Unfit::Design(reason)) => reason,
        Err(Unfit::Metric(MetricError::NeedsOrder)) => Undefined::NeedsOrder,
        Err(Unfit::Metric(MetricError::NeedsSets)) => Undefined::NeedsSets,
        Err(Unfit::Metric(MetricError::Negative(_))) => Undefined::NegativeValues,
        Err(Unfit::Metric(MetricError::TooManyValues { .. })) => Undefined::TooLarge,
        Err(Unfit::Metric(other)) => return Err(other.into()),
    };
    Ok(Err(reason))
}
