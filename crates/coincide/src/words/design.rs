//! A simulated design, in a sentence.

use coincide_data::phrases::{count, listed};
use coincide_simulate::{Design, Kind, Noise, Parameter};

use super::numbers::amount;

/// Describes a design, without the parameter that varies.
pub(crate) fn describe(design: &Design, varying: Option<Parameter>) -> String {
    let mut parts = vec![format!("{} ratings", design.kind)];
    // Each part is left out if one of the parameters that decide it varies.
    let mut add = |deciding: &[Parameter], part: String| {
        if varying.is_none_or(|parameter| !deciding.contains(&parameter)) {
            parts.push(part);
        }
    };
    add(&[Parameter::Units], count(design.units.into(), "unit"));
    add(&[Parameter::Raters], count(design.raters.into(), "rater"));
    if let Some(ratings) = design.ratings_per_unit {
        add(&[Parameter::RatingsPerUnit], format!("{ratings} ratings per unit"));
    }
    if design.kind != Kind::Continuous {
        let shares = listed(design.true_shares().into_iter().map(amount));
        add(
            &[Parameter::Prevalence, Parameter::Categories, Parameter::Ceiling],
            format!("true shares {shares}"),
        );
    }
    if let Some(accuracy) = design.accuracy {
        add(&[Parameter::Accuracy], format!("accuracy {accuracy}"));
    }
    if let Some(reliability) = design.stated_reliability() {
        add(&[Parameter::Reliability, Parameter::Accuracy], format!("reliability {}", amount(reliability)));
    }
    if design.bias > 0.0 {
        add(&[Parameter::Bias], format!("bias {}", amount(design.bias)));
    }
    if design.gaps > 0.0 {
        add(&[Parameter::Gaps], format!("gaps {}", design.gaps));
    }
    if design.cluster_size > 1 {
        add(&[Parameter::ClusterSize], format!("clusters of {}", design.cluster_size));
    }
    if let Some(ceiling) = design.ceiling {
        add(&[Parameter::Ceiling], format!("ceiling {ceiling}"));
    }
    if design.hard_units > 0.0 {
        add(&[Parameter::HardUnits], format!("hard units {}", design.hard_units));
    }
    if design.rater_spread > 0.0 {
        add(&[Parameter::RaterSpread], format!("rater spread {}", design.rater_spread));
    }
    if design.noise != Noise::Normal {
        add(
            &[],
            if design.noise == Noise::Guesses { "guesses".into() } else { format!("{} noise", design.noise) },
        );
    }
    parts.join("; ") + "."
}
