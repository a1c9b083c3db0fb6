//! The coverage of `measure`'s intervals, and how often its findings are made.

use anyhow::Result;
use coincide::bootstrap::stream;
use coincide::results::{FindingKind, Measurements};
use coincide::siblings::{Variances, Z_95};
use coincide::{Ci, Interval, Means, Options, Quantity};
use rayon::prelude::*;

use crate::cell::{Cell, relative_width, summary};
use crate::designs::{percentage, seed_of};
use crate::repeats::{Habits, MEAN, Shape, Study};

/// An MDC is an SEM times a constant, and so covers as often.
const QUANTITIES: [Quantity; 15] = [
    Quantity::IccInter,
    Quantity::IccIntra,
    Quantity::SemInter,
    Quantity::SemIntra,
    Quantity::IccMean,
    Quantity::SemMean,
    Quantity::VarianceUnit,
    Quantity::VarianceRater,
    Quantity::VarianceInteraction,
    Quantity::VarianceResidual,
    Quantity::Repeatability,
    Quantity::Cv,
    Quantity::Bias,
    Quantity::LoaLower,
    Quantity::LoaUpper,
];

/// Under a ceiling, the true values of so many of those are known.
const KNOWN_UNDER_CEILING: usize = 7;

/// The raters and the repeats.
const PANELS: [(u32, u32); 5] = [(1, 2), (2, 1), (3, 1), (2, 2), (3, 3)];

fn studies(shape: Shape) -> Vec<Study> {
    let mut studies = Vec::new();
    for units in [10, 20, 50, 150] {
        for (raters, repeats) in PANELS {
            for (reliability, offsets, gaps) in [(0.6, 0.1, 0.0), (0.8, 0.3, 0.15), (0.95, 0.5, 0.0)] {
                studies.push(Study {
                    shape,
                    units,
                    raters,
                    repeats,
                    reliability,
                    offsets,
                    gaps,
                    habits: Habits::default(),
                });
            }
        }
    }
    studies
}

/// Measures some data sets of a study, and applies `outcome` to each result and its raters' offsets.
fn each_set<T: Send>(
    study: &Study,
    sets: u64,
    ci: &[Ci],
    outcome: impl Fn(&Measurements, &[f64]) -> T + Sync,
) -> Result<Vec<T>> {
    let options = Options { ci: ci.to_vec(), ..Options::default() };
    let means = Means { mean_raters: vec![study.raters.min(2)], mean_repeats: vec![study.repeats.min(2)] };
    let seed = seed_of(study);
    let one = |set| {
        let drawn = study.draw(&mut stream(seed, set))?;
        Ok(outcome(&coincide::measure(&drawn.data, &options, &means)?, &drawn.offsets))
    };
    (0..sets).into_par_iter().map(one).collect()
}

/// Returns a quantity's true value. That of a rater or a pair is the first's, given the offsets that were drawn.
fn truth(quantity: Quantity, study: &Study, variances: Variances, offsets: &[f64]) -> f64 {
    let Variances { units: mut u, raters: r, interaction: mut i, residual: mut e } = variances;
    // The design decides which component holds what it cannot tell apart.
    if study.raters == 1 {
        u += std::mem::take(&mut i);
    } else if study.repeats == 1 {
        e += std::mem::take(&mut i);
    }
    let error_of_mean = (r + i + e / f64::from(study.repeats.min(2))) / f64::from(study.raters.min(2));
    let bias = offsets[0] - offsets.get(1).unwrap_or(&offsets[0]);
    let half_range = Z_95 * (2.0 * (i + e)).sqrt();
    match quantity {
        Quantity::IccInter => u / (u + r + i + e),
        Quantity::IccIntra => (u + r + i) / (u + r + i + e),
        Quantity::SemInter => (r + i + e).sqrt(),
        Quantity::SemIntra => e.sqrt(),
        Quantity::IccMean => u / (u + error_of_mean),
        Quantity::SemMean => error_of_mean.sqrt(),
        Quantity::VarianceUnit => u,
        Quantity::VarianceRater => r,
        Quantity::VarianceInteraction => i,
        Quantity::VarianceResidual => e,
        Quantity::Repeatability => Z_95 * (2.0 * e).sqrt(),
        Quantity::Cv => e.sqrt() / (MEAN + offsets[0]),
        Quantity::Bias => bias,
        Quantity::LoaLower => bias - half_range,
        Quantity::LoaUpper => bias + half_range,
        _ => unreachable!("{quantity} is not studied"),
    }
}

/// The cells of one quantity, by the default interval and the classic one.
#[derive(Clone, Default)]
struct Cells {
    default: Vec<Cell>,
    classic: Vec<Cell>,
}

fn cells(shape: Shape, sets: u64) -> Result<Vec<Cells>> {
    let mut all = vec![Cells::default(); QUANTITIES.len()];
    for study in studies(shape) {
        let has_ceiling = shape == Shape::Ceiling;
        let variances =
            if has_ceiling { study.variances_under_ceiling(&mut stream(0, 0)) } else { study.variances() };
        let outcomes = each_set(&study, sets, &[Ci::Auto, Ci::Classic], |result, offsets| {
            QUANTITIES.map(|quantity| {
                let rows = result.rows_of(quantity).take(2).take_while(|row| row.estimate.is_some());
                let limits: Vec<Option<Interval>> = rows.map(|row| row.limits().ok()).collect();
                (limits, truth(quantity, &study, variances, offsets))
            })
        })?;
        for (position, cells) in
            all.iter_mut().enumerate().take(if has_ceiling { KNOWN_UNDER_CEILING } else { usize::MAX })
        {
            let cell = |method: usize| {
                let own = outcomes.iter().map(|outcome| &outcome[position]);
                Cell::of_limits(
                    own.filter_map(|(limits, truth)| Some((*limits.get(method)?, *truth))).collect(),
                    sets,
                )
            };
            cells.default.extend(cell(0));
            cells.classic.extend(cell(1));
        }
    }
    Ok(all)
}

pub fn study(sets: u64) -> Result<()> {
    let by_shape = Shape::ALL.iter().map(|&shape| cells(shape, sets)).collect::<Result<Vec<_>>>()?;
    let names: String = Shape::ALL.iter().map(|shape| format!(" {shape:?} |")).collect();
    println!("| Quantity |{names} Classic, all | Width |\n|---|{}", "--:|".repeat(Shape::ALL.len() + 2));
    for (position, quantity) in QUANTITIES.iter().enumerate() {
        let of_shapes = by_shape.iter().map(|cells| &cells[position]);
        let defaults: String =
            of_shapes.clone().map(|cells| format!(" {} |", summary(&cells.default))).collect();
        let classic: Vec<Cell> = of_shapes.flat_map(|cells| cells.classic.iter().copied()).collect();
        let normal = &by_shape[0][position];
        let width = relative_width(&normal.default, &normal.classic);
        println!("| `{quantity}` |{defaults} {} | {width:.2} |", summary(&classic));
    }
    println!();
    findings(sets)
}

fn findings(sets: u64) -> Result<()> {
    const KINDS: [FindingKind; 4] = [
        FindingKind::GrowingError,
        FindingKind::ProportionalBias,
        FindingKind::Drift,
        FindingKind::ChangingUnits,
    ];
    let none = Habits::default();
    let mut cases: Vec<_> = Shape::ALL.iter().map(|&shape| (format!("{shape:?}"), shape, none)).collect();
    cases.extend([
        ("One rater's errors doubled".into(), Shape::Normal, Habits { noise: 1.0, ..none }),
        ("One rater's scale 30% longer".into(), Shape::Normal, Habits { stretch: 0.3, ..none }),
        ("A drift of half the intra-rater SEM".into(), Shape::Normal, Habits { drift: 0.5, ..none }),
        ("Units that change by as much as that SEM".into(), Shape::Normal, Habits { change: 1.0, ..none }),
    ]);
    let names: String = KINDS.iter().map(|kind| format!(" `{kind}` |")).collect();
    println!("| Scores |{names}\n|---|{}", "--:|".repeat(KINDS.len()));
    for (about, shape, habits) in cases {
        let mut found = Vec::new();
        for units in [40, 120] {
            let study = Study {
                shape,
                units,
                raters: 3,
                repeats: 2,
                reliability: 0.9,
                offsets: 0.3,
                gaps: 0.0,
                habits,
            };
            found.push(each_set(&study, sets, &[Ci::None], |result, _| {
                KINDS.map(|kind| result.variables[0].findings.iter().any(|finding| finding.kind == kind))
            })?);
        }
        let rates = |kind: usize| {
            let rate =
                |sets: &Vec<[bool; 4]>| format!("{:.1}", percentage(sets.iter().map(|found| found[kind])));
            Vec::from_iter(found.iter().map(rate)).join(", ")
        };
        println!("| {about} | {} |", Vec::from_iter((0..KINDS.len()).map(rates)).join(" | "));
    }
    Ok(())
}
