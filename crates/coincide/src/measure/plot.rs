//! The Bland-Altman plot.

use coincide_analysis::measure::Differences;
use coincide_render::{Document, Estimate, Plot};

use crate::options::Options;
use crate::words::amount;

pub(crate) fn bland_altman(document: &mut Document, differences: &Differences, options: &Options) {
    let Differences { raters: [a, b], mean, intervals, are_ratios, .. } = differences;
    let limits = differences.limits_of_agreement();
    let mark = |label: &str, value, limits| Estimate { label: label.into(), value, limits };
    let axes = if *are_ratios {
        ["geometric mean of the two".into(), format!("{a} over {b}")]
    } else {
        ["mean of the two".into(), format!("{a} minus {b}")]
    };
    let plot = Plot::Scatter {
        axes,
        points: differences.points.clone(),
        marks: vec![
            mark("upper limit", limits.upper, intervals.upper),
            mark("bias", *mean, intervals.bias),
            mark("lower limit", limits.lower, intervals.lower),
        ],
    };
    let mut caption = format!(
        "Bland-Altman plot of {a} and {b}: mean {} {}, limits of agreement {} to {}.",
        if *are_ratios { "ratio" } else { "difference" },
        amount(*mean),
        amount(limits.lower),
        amount(limits.upper),
    );
    if intervals.bias.is_some() {
        caption += &format!(" Each line lies in a band of its {}.", options.interval_name());
    }
    if differences.are_means {
        caption += " The points compare means of repeats, and the limits are for single scores.";
    }
    document.figure(plot, caption);
}
