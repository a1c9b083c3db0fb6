//! The coefficients, and all that the analyses need to know about each.

use coincide_data::Level;
use coincide_siblings::{Definition, IccForm, Measure, Model};

use super::variant::Variants;

crate::keywords! {
    /// A coefficient, in the order of a report. Later releases add more.
    #[derive(strum::VariantArray)]
    CoefficientName {
        /// Krippendorff's alpha.
        Alpha,
        /// The share of the units on which all raters agree.
        PercentAgreement,
        /// The share of a unit's pairs of ratings that agree.
        PairwiseAgreement,
        /// Cohen's kappa.
        Cohen,
        /// Scott's pi.
        Scott,
        /// Fleiss' kappa.
        Fleiss,
        /// Conger's kappa.
        Conger,
        /// Light's kappa.
        Light,
        /// Gwet's AC1, or AC2 with weights.
        Gwet,
        /// Brennan and Prediger's coefficient, also called PABAK and Randolph's kappa.
        BrennanPrediger,
        /// Kendall's W.
        KendallW,
        /// ICC(1,1).
        Icc1,
        /// ICC(2,1).
        Icc2,
        /// ICC(3,1).
        Icc3,
        /// ICC(1,k).
        Icc1k,
        /// ICC(2,k).
        Icc2k,
        /// ICC(3,k).
        Icc3k,
        /// Cronbach's alpha.
        Cronbach,
        /// Lin's concordance.
        Ccc,
    }
}

/// Coefficients that ask the same question. Each family is a section of a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// Krippendorff's alpha.
    Alpha,
    /// Agreement that is not corrected for chance.
    Raw,
    /// Agreement on categories, corrected for chance.
    Kappa,
    /// Agreement on the order of the units.
    Ranks,
    /// Shares of the variance of scores.
    Scores,
}

impl Family {
    /// Returns the weakest level at which the family has meaning.
    pub fn level(self) -> Level {
        match self {
            Self::Alpha | Self::Raw | Self::Kappa => Level::Nominal,
            Self::Ranks => Level::Ordinal,
            Self::Scores => Level::Interval,
        }
    }
}

/// Another coefficient that gives the same value, so that a report shows only that one.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Twin {
    Always(CoefficientName),
    WithTwoRaters(CoefficientName),
}

struct Properties {
    family: Family,
    variants: Variants,
    icc_form: Option<IccForm>,
    twin: Option<Twin>,
    /// Whether its population value changes with the number of raters, so that a plan cannot keep a pilot's.
    depends_on_rater_count: bool,
    has_thresholds: bool,
}

impl CoefficientName {
    /// Every coefficient.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    fn properties(self) -> Properties {
        let plain = |family, variants| Properties {
            family,
            variants,
            icc_form: None,
            twin: None,
            depends_on_rater_count: false,
            has_thresholds: !matches!(family, Family::Raw | Family::Ranks),
        };
        let icc = |form: IccForm| Properties {
            icc_form: Some(form),
            depends_on_rater_count: form.measure == Measure::Average,
            has_thresholds: form == IccForm::ICC1 || form == IccForm::ICC2,
            ..plain(Family::Scores, Variants::Estimators)
        };
        let kappa = plain(Family::Kappa, Variants::Weights);
        let raw = plain(Family::Raw, Variants::None);
        match self {
            Self::Alpha => plain(Family::Alpha, Variants::Metrics),
            Self::PercentAgreement => Properties { depends_on_rater_count: true, ..raw },
            Self::PairwiseAgreement => {
                Properties { twin: Some(Twin::WithTwoRaters(Self::PercentAgreement)), ..raw }
            }
            Self::Cohen | Self::Scott => kappa,
            Self::Gwet | Self::BrennanPrediger => Properties { has_thresholds: false, ..kappa },
            Self::Fleiss => Properties { twin: Some(Twin::WithTwoRaters(Self::Scott)), ..kappa },
            Self::Conger => Properties { twin: Some(Twin::WithTwoRaters(Self::Cohen)), ..kappa },
            Self::Light => {
                Properties { twin: Some(Twin::WithTwoRaters(Self::Cohen)), variants: Variants::None, ..kappa }
            }
            Self::KendallW => {
                Properties { depends_on_rater_count: true, ..plain(Family::Ranks, Variants::Ties) }
            }
            Self::Icc1 => icc(IccForm::ICC1),
            Self::Icc2 => icc(IccForm::ICC2),
            Self::Icc3 => icc(IccForm::ICC3),
            Self::Icc1k => icc(IccForm::ICC1K),
            Self::Icc2k => icc(IccForm::ICC2K),
            Self::Icc3k => icc(IccForm::ICC3K),
            Self::Cronbach => Properties {
                has_thresholds: false,
                twin: Some(Twin::Always(Self::Icc3k)),
                depends_on_rater_count: true,
                ..plain(Family::Scores, Variants::None)
            },
            Self::Ccc => plain(Family::Scores, Variants::None),
        }
    }

    /// Returns its family.
    pub fn family(self) -> Family {
        self.properties().family
    }

    /// Returns what its variants choose.
    pub fn variants(self) -> Variants {
        self.properties().variants
    }

    /// Returns its form, if it is one of the six intraclass correlations.
    pub fn icc_form(self) -> Option<IccForm> {
        self.properties().icc_form
    }

    /// Tells whether it is an intraclass correlation of this measure.
    pub fn is_icc_of(self, measure: Measure) -> bool {
        self.icc_form().is_some_and(|form| form.measure == measure)
    }

    /// Tells whether its default interval takes the raters as a random sample too.
    pub fn samples_raters(self) -> bool {
        self.icc_form().is_some_and(|form| form.model == Model::TwoWay(Definition::Agreement))
    }

    /// Tells whether Krippendorff's thresholds apply. They suppose that single ratings are to stand for each
    /// other, and that raters who ignore the units get zero however the values are spread.
    pub fn has_thresholds(self) -> bool {
        self.properties().has_thresholds
    }

    /// Tells whether a rater who is consistently higher leaves it as it is.
    pub fn ignores_offsets(self) -> bool {
        let is_consistency =
            self.icc_form().is_some_and(|form| form.model == Model::TwoWay(Definition::Consistency));
        is_consistency || matches!(self, Self::KendallW | Self::Cronbach)
    }

    /// Tells whether its population value changes with the number of raters.
    pub fn depends_on_rater_count(self) -> bool {
        self.properties().depends_on_rater_count
    }

    pub(crate) fn twin(self) -> Option<Twin> {
        self.properties().twin
    }
}
