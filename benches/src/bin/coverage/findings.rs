//! How often a report finds a fault in raters who have none.

use anyhow::Result;
use coincide::results::FindingKind;
use coincide::{Design, Options};

use crate::designs::{each_set, grid, naming, percentage};

/// The others describe the values or the amount of data, and cannot be false.
const FAULTS: [FindingKind; 9] = [
    FindingKind::SeparateLabels,
    FindingKind::ConstantRater,
    FindingKind::LeaningRater,
    FindingKind::ReversedRater,
    FindingKind::RandomRater,
    FindingKind::HigherRater,
    FindingKind::LowerRater,
    FindingKind::ExtraRatingsOnDisputes,
    FindingKind::AgreementBelowConsistency,
];

pub fn study(sets: u64) -> Result<()> {
    let study = |units, raters| Design { units, raters, ..Design::default() };
    let crowd = |units, raters, per_unit| Design { ratings_per_unit: Some(per_unit), ..study(units, raters) };
    let shapes = [
        ("2 raters, 10 units", study(10, 2)),
        ("3 raters, 50 units", study(50, 3)),
        ("6 raters, 100 units, 25% gaps", Design { gaps: 0.25, ..study(100, 6) }),
        ("2 of 100 raters, 200 units", crowd(200, 100, 2)),
        ("3 of 100 raters, 300 units", crowd(300, 100, 3)),
        ("4 raters, 10 clusters of 20", Design { cluster_size: 20, ..study(200, 4) }),
    ];
    println!("| Design | Any fault, mean | One kind, highest | Which |\n|---|--:|--:|---|");
    for (about, shape) in shapes {
        let mut any = Vec::new();
        let mut highest = (0.0, String::new());
        for name in "bin50 bin10 nom5 ord5 guess5 ceiling gauss hard gross".split(' ') {
            for design in grid(name, &[shape.raters], &[0.2, 0.8], &[shape.gaps]) {
                let Design { units, ratings_per_unit, cluster_size, .. } = shape;
                let design = Design { units, ratings_per_unit, cluster_size, ..design };
                let options = options_for(&design)?;
                let found = each_set(&design, sets, |data, _| {
                    let findings = coincide::report(&data, &options)?.chapters.remove(0).findings;
                    Ok(findings.into_iter().map(|finding| finding.kind).collect::<Vec<_>>())
                })?;
                any.push(percentage(
                    found.iter().map(|kinds| kinds.iter().any(|kind| FAULTS.contains(kind))),
                ));
                for fault in FAULTS {
                    let rate = percentage(found.iter().map(|kinds| kinds.contains(&fault)));
                    if rate > highest.0 {
                        highest = (rate, format!("`{fault}` on {name}"));
                    }
                }
            }
        }
        let (rate, which) = highest;
        println!("| {about} | {:.1} | {rate:.1} | {which} |", any.iter().sum::<f64>() / any.len() as f64);
    }
    Ok(())
}

/// Names only the coefficients that a finding looks at. A crowd's model would be slow to fit so often.
fn options_for(design: &Design) -> Result<Options> {
    let has_iccs = design.kind == coincide::Kind::Continuous && design.ratings_per_unit.is_none();
    Ok(Options {
        ci: vec![coincide::Ci::None],
        ..naming(if has_iccs { "alpha icc2 icc3" } else { "alpha" })?
    })
}
