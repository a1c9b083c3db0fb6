//! A chapter's plots of the ratings themselves.

use coincide_analysis::figures::{BARS, Differences, Figures, LIMIT_DEVIATIONS};
use coincide_render::{Document, Plot};

use crate::words::amount;

pub(super) fn category_use(document: &mut Document, figures: &Figures) {
    let bars = figures.category_use.iter().filter(|(_, uses)| uses.len() == figures.categories.len());
    let raters = if figures.category_use.len() < BARS { "each rater" } else { "the busiest raters" };
    let plot = Plot::Shares { parts: figures.categories.clone(), rows: bars.cloned().collect() };
    document.figure(plot, format!("The use of each category by {raters}."));
}

pub(super) fn bland_altman(document: &mut Document, differences: &Differences) {
    let [a, b] = &differences.raters;
    let limits = differences.limits_of_agreement();
    let plot = Plot::Scatter {
        axes: ["mean of the two".into(), format!("{a} minus {b}")],
        points: differences.points.clone(),
        marks: vec![
            (format!("+{LIMIT_DEVIATIONS} SD"), limits.upper),
            ("mean".into(), differences.mean),
            (format!("-{LIMIT_DEVIATIONS} SD"), limits.lower),
        ],
    };
    let caption = format!(
        "Bland-Altman plot of {a} and {b}: mean difference {}, limits of agreement {} to {}.",
        amount(differences.mean),
        amount(limits.lower),
        amount(limits.upper),
    );
    document.figure(plot, caption);
}
