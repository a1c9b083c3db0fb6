//! A chapter's plots of the ratings themselves.

use coincide_analysis::figures::{BARS, Figures};
use coincide_render::{Document, Plot};

pub(super) fn category_use(document: &mut Document, figures: &Figures) {
    let bars = figures.category_use.iter().filter(|(_, uses)| uses.len() == figures.categories.len());
    let raters = if figures.category_use.len() < BARS { "each rater" } else { "the busiest raters" };
    let plot = Plot::Shares { parts: figures.categories.clone(), rows: bars.cloned().collect() };
    document.figure(plot, format!("The use of each category by {raters}."));
}
