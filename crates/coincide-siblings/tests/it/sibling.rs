//! Every sibling coefficient as a value, so that a test can go through them.

use coincide_siblings::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Chance {
    Cohen,
    Scott,
    Fleiss,
    Conger,
    Gwet,
    BrennanPrediger,
    /// Pairwise agreement.
    None,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weighting {
    Unweighted,
    Linear,
    Quadratic,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sibling {
    PercentAgreement,
    Kappa(Chance, Weighting),
    Light,
    KendallW(Ties),
    Anova(IccForm),
    Reml(IccForm),
    Cronbach,
    Concordance,
}

pub const COHEN: Sibling = Sibling::Kappa(Chance::Cohen, Weighting::Unweighted);
pub const SCOTT: Sibling = Sibling::Kappa(Chance::Scott, Weighting::Unweighted);
pub const FLEISS: Sibling = Sibling::Kappa(Chance::Fleiss, Weighting::Unweighted);
pub const CONGER: Sibling = Sibling::Kappa(Chance::Conger, Weighting::Unweighted);
pub const GWET: Sibling = Sibling::Kappa(Chance::Gwet, Weighting::Unweighted);
pub const PAIRWISE: Sibling = Sibling::Kappa(Chance::None, Weighting::Unweighted);
pub const KENDALL: Sibling = Sibling::KendallW(Ties::Corrected);
pub const ICC1: Sibling = Sibling::Anova(IccForm::ICC1);
pub const ICC2: Sibling = Sibling::Anova(IccForm::ICC2);
pub const ICC3: Sibling = Sibling::Anova(IccForm::ICC3);
pub const ICC1_REML: Sibling = Sibling::Reml(IccForm::ICC1);
pub const ICC2_REML: Sibling = Sibling::Reml(IccForm::ICC2);

/// All that have a closed form, and each weighting with several models of chance.
pub const CLOSED_FORMS: [Sibling; 24] = [
    Sibling::PercentAgreement,
    PAIRWISE,
    COHEN,
    Sibling::Kappa(Chance::Cohen, Weighting::Linear),
    Sibling::Kappa(Chance::Cohen, Weighting::Quadratic),
    SCOTT,
    FLEISS,
    Sibling::Kappa(Chance::Fleiss, Weighting::Linear),
    CONGER,
    Sibling::Kappa(Chance::Conger, Weighting::Quadratic),
    Sibling::Light,
    GWET,
    Sibling::Kappa(Chance::Gwet, Weighting::Linear),
    Sibling::Kappa(Chance::BrennanPrediger, Weighting::Quadratic),
    KENDALL,
    Sibling::KendallW(Ties::Uncorrected),
    ICC1,
    ICC2,
    ICC3,
    Sibling::Anova(IccForm::ICC1K),
    Sibling::Anova(IccForm::ICC2K),
    Sibling::Anova(IccForm::ICC3K),
    Sibling::Cronbach,
    Sibling::Concordance,
];

impl Sibling {
    /// Reads the two columns that name a coefficient in `expected.csv`.
    pub fn named(name: &str, variant: &str) -> Self {
        let weighting = match variant {
            "linear" => Weighting::Linear,
            "quadratic" => Weighting::Quadratic,
            _ => Weighting::Unweighted,
        };
        let icc = if variant == "reml" { Self::Reml } else { Self::Anova };
        match name {
            "percent-agreement" => Self::PercentAgreement,
            "pairwise-agreement" => Self::Kappa(Chance::None, weighting),
            "cohen" => Self::Kappa(Chance::Cohen, weighting),
            "scott" => Self::Kappa(Chance::Scott, weighting),
            "fleiss" => Self::Kappa(Chance::Fleiss, weighting),
            "conger" => Self::Kappa(Chance::Conger, weighting),
            "gwet" => Self::Kappa(Chance::Gwet, weighting),
            "brennan-prediger" => Self::Kappa(Chance::BrennanPrediger, weighting),
            "light" => Self::Light,
            "kendall-w" if variant == "uncorrected" => Self::KendallW(Ties::Uncorrected),
            "kendall-w" => KENDALL,
            "icc1" => icc(IccForm::ICC1),
            "icc2" => icc(IccForm::ICC2),
            "icc3" => icc(IccForm::ICC3),
            "icc1k" => icc(IccForm::ICC1K),
            "icc2k" => icc(IccForm::ICC2K),
            "icc3k" => icc(IccForm::ICC3K),
            "cronbach" => Self::Cronbach,
            "ccc" => Self::Concordance,
            _ => panic!("there is no coefficient {name}"),
        }
    }

    pub fn build(self, ratings: &Ratings) -> Result<Box<dyn Coefficient>, Unfit> {
        Ok(match self {
            Self::PercentAgreement => Box::new(PercentAgreement::new(ratings, 0.0)?),
            Self::Kappa(chance, weighting) => {
                let weights = match weighting {
                    Weighting::Unweighted => Weights::Unweighted,
                    Weighting::Linear => Weights::Linear,
                    Weighting::Quadratic => Weights::Quadratic,
                };
                Box::new(match chance {
                    Chance::Cohen => Kappa::cohen(ratings, weights)?,
                    Chance::Scott => Kappa::scott(ratings, weights)?,
                    Chance::Fleiss => Kappa::fleiss(ratings, weights)?,
                    Chance::Conger => Kappa::conger(ratings, weights)?,
                    Chance::Gwet => Kappa::gwet(ratings, weights)?,
                    Chance::BrennanPrediger => Kappa::brennan_prediger(ratings, weights)?,
                    Chance::None => Kappa::pairwise_agreement(ratings, weights)?,
                })
            }
            Self::Light => Box::new(Light::new(ratings)?),
            Self::KendallW(ties) => Box::new(KendallW::new(ratings, ties)?),
            Self::Anova(form) => Box::new(Anova::new(ratings)?.icc(form)),
            Self::Reml(form) => Box::new(Reml::new(ratings, form.model)?.icc(form)?),
            Self::Cronbach => Box::new(Anova::new(ratings)?.cronbach()),
            Self::Concordance => Box::new(Concordance::new(ratings)?),
        })
    }
}
