//! What documents say about each coefficient and variant.

use coincide_analysis::{Choice, CoefficientName, Variant};

use super::references::{self, Reference};

pub(crate) struct Entry {
    pub title: &'static str,
    /// For a chance-corrected coefficient its model of chance; for others what it measures.
    pub assumes: &'static str,
    pub source: Reference,
}

pub(crate) fn entry(name: CoefficientName) -> Entry {
    match name {
        CoefficientName::Alpha => Entry {
            title: "Krippendorff's alpha",
            assumes: "two of all the ratings, at random",
            source: references::KRIPPENDORFF,
        },
        CoefficientName::PercentAgreement => Entry {
            title: "Percent agreement",
            assumes: "units on which all raters agree",
            source: references::GWET,
        },
        CoefficientName::PairwiseAgreement => Entry {
            title: "Pairwise agreement",
            assumes: "pairs of ratings of a unit that agree",
            source: references::GWET,
        },
        CoefficientName::Cohen => {
            Entry { title: "Cohen's kappa", assumes: "each rater's own shares", source: references::COHEN }
        }
        CoefficientName::Scott => {
            Entry { title: "Scott's pi", assumes: "the raters' pooled shares", source: references::SCOTT }
        }
        CoefficientName::Fleiss => {
            Entry { title: "Fleiss' kappa", assumes: "the raters' pooled shares", source: references::FLEISS }
        }
        CoefficientName::Conger => {
            Entry { title: "Conger's kappa", assumes: "each rater's own shares", source: references::CONGER }
        }
        CoefficientName::Light => Entry {
            title: "Light's kappa",
            assumes: "each rater's own shares, pair by pair",
            source: references::LIGHT,
        },
        CoefficientName::Gwet => {
            Entry { title: "Gwet's AC1", assumes: "guessing, on hard units only", source: references::GWET }
        }
        CoefficientName::BrennanPrediger => Entry {
            title: "Brennan-Prediger",
            assumes: "all categories equally likely",
            source: references::BRENNAN,
        },
        CoefficientName::KendallW => Entry {
            title: "Kendall's W",
            assumes: "how alike the raters rank the units",
            source: references::KENDALL,
        },
        CoefficientName::Icc1 => Entry {
            title: "ICC(1,1) = ICC(1)",
            assumes: "one-way, agreement, single",
            source: references::SHROUT,
        },
        CoefficientName::Icc2 => Entry {
            title: "ICC(2,1) = ICC(A,1)",
            assumes: "two-way, agreement, single",
            source: references::SHROUT,
        },
        CoefficientName::Icc3 => Entry {
            title: "ICC(3,1) = ICC(C,1)",
            assumes: "two-way, consistency, single",
            source: references::SHROUT,
        },
        CoefficientName::Icc1k => Entry {
            title: "ICC(1,k) = ICC(k)",
            assumes: "one-way, agreement, average",
            source: references::SHROUT,
        },
        CoefficientName::Icc2k => Entry {
            title: "ICC(2,k) = ICC(A,k)",
            assumes: "two-way, agreement, average",
            source: references::SHROUT,
        },
        CoefficientName::Icc3k => Entry {
            title: "ICC(3,k) = ICC(C,k)",
            assumes: "two-way, consistency, average",
            source: references::SHROUT,
        },
        CoefficientName::Cronbach => Entry {
            title: "Cronbach's alpha",
            assumes: "consistency of the raters' sum",
            source: references::CRONBACH,
        },
        CoefficientName::Ccc => Entry {
            title: "Lin's concordance",
            assumes: "closeness to the line of equality",
            source: references::LIN,
        },
    }
}

/// Returns a coefficient's title with its variant.
pub(crate) fn label(Choice { name, variant }: Choice) -> String {
    let is_weighted_gwet =
        name == CoefficientName::Gwet && variant.is_some_and(|variant| variant != Variant::Unweighted);
    let title = if is_weighted_gwet { "Gwet's AC2" } else { entry(name).title };
    match variant {
        None | Some(Variant::Unweighted | Variant::Corrected | Variant::Anova) => title.to_owned(),
        Some(Variant::Reml) => format!("{title}, REML"),
        Some(Variant::Masi) => format!("{title} (MASI)"),
        Some(Variant::Jaccard) => format!("{title} (Jaccard)"),
        Some(other) => format!("{title} ({other})"),
    }
}

/// Returns the label where room is short.
pub(crate) fn brief(choice: Choice) -> String {
    label(choice).replace(entry(CoefficientName::Alpha).title, "Alpha")
}

/// Names a coefficient without its variant, and all intraclass correlations as one.
pub(crate) fn group_title(name: CoefficientName) -> String {
    if name.icc_form().is_some() { "ICC".into() } else { entry(name).title.into() }
}

/// Says what a disagreement counts by under one of alpha's metrics, unless a setting decides that.
pub(crate) fn counts_by(metric: Variant) -> &'static str {
    match metric {
        Variant::Nominal => "any difference, alike",
        Variant::Ordinal => "the ratings that lie between",
        Variant::Interval => "the squared difference",
        Variant::Ratio => "the difference relative to the sum",
        Variant::Jaccard | Variant::Masi => "the labels not shared",
        _ => "",
    }
}

/// Names the band of Landis and Koch (1977) that a kappa falls in.
pub(crate) fn landis_koch(kappa: f64) -> &'static str {
    // Their bands are written to two decimals.
    match (kappa * 100.0).round() {
        ..0.0 => "poor",
        ..=20.0 => "slight",
        ..=40.0 => "fair",
        ..=60.0 => "moderate",
        ..=80.0 => "substantial",
        _ => "almost perfect",
    }
}
