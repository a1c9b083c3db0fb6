//! Estimates as plots.

use coincide_analysis::Family;
use coincide_analysis::estimate::Estimate;
use coincide_analysis::thresholds::{RELIABLE, TENTATIVE};
use coincide_render::{Band, Document, Plot};

use crate::options::Options;
use crate::words::coefficients::{brief, label};
use crate::words::{self, count};

fn bands() -> Vec<Band> {
    let bands = [("unreliable", -1.0), ("tentative", TENTATIVE), ("reliable", RELIABLE)];
    bands.into_iter().map(|(label, from)| Band { label: label.into(), from }).collect()
}

fn point(label: String, row: &Estimate) -> Option<coincide_render::Estimate> {
    let limits = row.upper.map(|upper| (row.lower.unwrap_or(-1.0).min(upper), upper));
    Some(coincide_render::Estimate { label, value: row.estimate?, limits })
}

/// Plots labelled rows: over Krippendorff's bands where those apply, and the others apart.
pub(crate) fn intervals<'a>(
    document: &mut Document,
    rows: impl Iterator<Item = (String, &'a Estimate)>,
    subject: &str,
) {
    let (banded, others): (Vec<_>, Vec<_>) = rows.partition(|(_, row)| row.coefficient.has_thresholds());
    let points = |rows: Vec<(String, &Estimate)>| {
        rows.into_iter().filter_map(|(label, row)| point(label, row)).collect()
    };
    document.figure(
        Plot::Intervals { rows: points(banded), bands: bands() },
        format!("{subject}, over Krippendorff's bands."),
    );
    document.figure(
        Plot::Intervals { rows: points(others), bands: Vec::new() },
        format!("{subject}, where Krippendorff's bands do not apply."),
    );
}

/// Adds the plots of the coefficients, which raw agreement has no place on.
pub(crate) fn forest<'a>(
    document: &mut Document,
    rows: impl Iterator<Item = &'a Estimate>,
    options: &Options,
) {
    let labelled = |row: &'a Estimate| match row.interval {
        Some(method) if options.ci.len() > 1 => {
            (format!("{}, {}", brief(row.choice()), words::method(method)), row)
        }
        _ => (brief(row.choice()), row),
    };
    let rows = rows.filter(|row| row.coefficient.family() != Family::Raw).map(labelled);
    intervals(document, rows, &format!("Each estimate with its {}", options.interval_name()));
}

/// Adds the plot of the first bootstrap distribution among the rows.
pub(crate) fn histogram<'a>(document: &mut Document, mut rows: impl Iterator<Item = &'a Estimate>) {
    let found =
        rows.find_map(|row| row.bootstrap.as_ref().and_then(|drawn| Some((row, drawn, drawn.range?))));
    if let Some((row, drawn, range)) = found {
        let marks = [("lower", row.lower), ("estimate", row.estimate), ("upper", row.upper)];
        let marks = marks.into_iter().filter_map(|(name, at)| Some((name.into(), at?))).collect();
        let caption =
            format!("{} in {}.", label(row.choice()), count(drawn.replicates, "bootstrap replicate"));
        document.figure(Plot::Histogram { range, counts: drawn.histogram.clone(), marks }, caption);
    }
}
