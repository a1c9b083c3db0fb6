//! What the data show, in words.

use coincide_analysis::findings::{self, AtScore, CoRaters, Favourite, Habit, OffsetSize};
use coincide_analysis::keywords;
use coincide_analysis::thresholds::TENTATIVE;
use coincide_inference::Parts;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::{amount, count, fixed, grouped, listed, percent};

keywords! {
    /// The kind of a finding.
    #[non_exhaustive]
    FindingKind {
        /// Every pairable rating has the same value.
        NoVariation,
        /// One category holds at least 80% of the pairable ratings.
        DominantCategory,
        /// A rater uses labels that nobody else does, and none that another does.
        SeparateLabels,
        /// A rater gives one value nearly always, where the others do not.
        ConstantRater,
        /// A rater gives one of several unordered labels most of the time, and the others far less.
        LeaningRater,
        /// A rater's scores run against the others'.
        ReversedRater,
        /// A rater agrees with the others no more than chance would, while those agree with each other.
        RandomRater,
        /// A rater scores consistently higher than the others.
        HigherRater,
        /// A rater scores consistently lower than the others.
        LowerRater,
        /// Further ratings were given only to disputed units.
        ExtraRatingsOnDisputes,
        /// ICC(3,1) exceeds ICC(2,1) by at least 0.1.
        AgreementBelowConsistency,
        /// The interval is too wide for a verdict.
        TooFewUnits,
        /// One for other raters is, because these few differ.
        TooFewRaters,
        /// The error grows with the score.
        GrowingError,
        /// Limits of agreement are ratios, but the error does not grow in proportion to the score.
        ConstantError,
        /// The bias between two raters changes with the score.
        ProportionalBias,
        /// Scores rise or fall from one occasion to another.
        Drift,
        /// The raters of a unit see it change alike between occasions.
        ChangingUnits,
    }
}

/// Something that the data show.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub kind: FindingKind,
    /// The rater or category that it concerns.
    pub subject: Option<String>,
    /// What it is, and what to do about it.
    pub text: String,
}

impl Finding {
    pub(crate) fn new(finding: findings::Finding) -> Self {
        use findings::Finding as Found;
        let of_whole = |kind, text: &str| Self { kind, subject: None, text: text.into() };
        match finding {
            Found::NoVariation => of_whole(
                FindingKind::NoVariation,
                "No variation: every pairable rating has the same value. The raters agree, but so would \
                raters who never looked, so reliability cannot be measured. Add units that call for other \
                values.",
            ),
            Found::DominantCategory { category, share, other_ratings, parts } => Self {
                kind: FindingKind::DominantCategory,
                text: dominant(&category, share, other_ratings, parts),
                subject: Some(category),
            },
            Found::Rater { rater, habit, more_raters } => {
                let mut text = describe(&rater, &habit);
                if more_raters > 0 {
                    text +=
                        &format!(" The same kind of habit shows in {}.", count(more_raters, "more rater"));
                }
                Self { kind: kind_of(&habit), subject: Some(rater), text }
            }
            Found::ExtraRatingsOnDisputes { usual_ratings, units, disputed } => of_whole(
                FindingKind::ExtraRatingsOnDisputes,
                &format!(
                    "Extra ratings only on disputed units: of the {} with more than {}, {} are disputed, and \
                    hardly any of the rest. Ratings that were asked for because of a dispute bias every \
                    coefficient. Measure reliability on the first {usual_ratings} independent ratings of each unit.",
                    count(units, "unit"),
                    count(usual_ratings, "rating"),
                    grouped(disputed),
                ),
            ),
            Found::AgreementBelowConsistency { agreement, consistency } => of_whole(
                FindingKind::AgreementBelowConsistency,
                &format!(
                    "Agreement well below consistency: ICC(2,1) is {} and ICC(3,1) is {}. The raters order \
                    the units more alike than they score them. Anchor the scale with examples, or calibrate \
                    the raters.",
                    fixed(agreement),
                    fixed(consistency),
                ),
            ),
            Found::TooFewUnits { pairable_units } => of_whole(
                FindingKind::TooFewUnits,
                &format!(
                    "Too few units to decide: {} cannot place the coefficient on one side of {TENTATIVE}. \
                    Rate more units; \"coincide plan\" says how many.",
                    count(pairable_units, "pairable unit"),
                ),
            ),
            Found::TooFewRaters => of_whole(
                FindingKind::TooFewRaters,
                "Too few raters to decide: their differences make the interval wide, and more units will not \
                narrow it much. Calibrate the raters, or use more of them.",
            ),
            Found::GrowingError { middle, below, above, has_ratios } => {
                of_whole(FindingKind::GrowingError, &growing_error(middle, [below, above], has_ratios))
            }
            Found::ConstantError { middle, below, above } => of_whole(
                FindingKind::ConstantError,
                &format!(
                    "Error not in proportion to the score: a unit's scores vary by {} below a score of {}, and by {} \
                    above it. Limits of agreement as ratios are then too narrow for low scores and too wide for high \
                    ones. At the interval level they are differences.",
                    percent(below - 1.0),
                    amount(middle),
                    percent(above - 1.0),
                ),
            ),
            Found::ProportionalBias { raters, low, high, is_ratio, more_pairs } => {
                let mut text = proportional_bias(&raters, [low, high], is_ratio);
                if more_pairs > 0 {
                    text += &format!(" The same shows in {}.", count(more_pairs, "more pair"));
                }
                of_whole(FindingKind::ProportionalBias, &text)
            }
            Found::ChangingUnits { share } => of_whole(
                FindingKind::ChangingUnits,
                &format!(
                    "Units change between occasions: two raters' changes of one unit have a correlation of {share:.2}. \
                    The intra-rater figures, every SEM and MDC, and the limits of agreement count that change as \
                    error. That is right for scores from different occasions. To compare the raters on one occasion, \
                    make the occasion a part of the unit's id, or measure each occasion apart."
                ),
            ),
            Found::Drift { rater, occasions, change, units } => Self {
                kind: FindingKind::Drift,
                text: drift(rater.as_deref(), &occasions, change, units),
                subject: rater,
            },
        }
    }
}

fn dominant(category: &str, share: f64, other_ratings: u64, parts: Parts) -> String {
    let figures = parts.observed_agreement.zip(parts.chance_agreement).map(|(observed, chance)| {
        format!(
            " Raters agree {} of the time, but chance alone gives {}.",
            percent(observed),
            percent(chance)
        )
    });
    format!(
        "Dominant category: \"{category}\" holds {} of the pairable ratings.{} Alpha and kappa therefore rest on the \
        {} of other values, and can be low while raw agreement and AC1 are high. Add units that are likely \
        to show the rarer values.",
        percent(share),
        figures.unwrap_or_default(),
        count(other_ratings, "rating"),
    )
}

fn growing_error(middle: f64, [below, above]: [f64; 2], has_ratios: bool) -> String {
    let advice = if has_ratios {
        "Rely on the limits of agreement, which are ratios, and on the CV from logarithms."
    } else {
        "Limits of agreement as ratios suit such error; they need the ratio level, and every score above zero."
    };
    format!(
        "Error grows with the score: a unit's scores have a standard deviation of {} below a score of {}, and of {} \
        above it. One SEM or MDC is then too large for low scores and too small for high ones. {advice}",
        amount(below),
        amount(middle),
        amount(above),
    )
}

fn proportional_bias([first, second]: &[String; 2], [low, high]: [AtScore; 2], is_ratio: bool) -> String {
    format!(
        "Bias changes with the score: {first} {} {second} goes from {} at a score of {} to {} at {}. One bias and one \
        pair of limits do not hold over the whole range. Check how each is calibrated.",
        if is_ratio { "over" } else { "minus" },
        amount(low.value),
        amount(low.score),
        amount(high.value),
        amount(high.score),
    )
}

fn drift(rater: Option<&str>, [before, after]: &[String; 2], change: f64, units: u64) -> String {
    format!(
        "Drift between occasions: {} average {} {} on occasion \"{after}\" than on \"{before}\", over {}. That counts as \
        intra-rater error here. Check for practice, fatigue or a real change in the units.",
        rater.map_or("the scores".into(), |rater| format!("the scores of {rater}")),
        amount(change.abs()),
        if change > 0.0 { "higher" } else { "lower" },
        count(units, "unit"),
    )
}

fn kind_of(habit: &Habit) -> FindingKind {
    match habit {
        Habit::SeparateLabels(_) => FindingKind::SeparateLabels,
        Habit::Constant(_) => FindingKind::ConstantRater,
        Habit::Leaning(_) => FindingKind::LeaningRater,
        Habit::Reversed { .. } => FindingKind::ReversedRater,
        Habit::Random { .. } => FindingKind::RandomRater,
        Habit::Offset { is_higher: true, .. } => FindingKind::HigherRater,
        Habit::Offset { is_higher: false, .. } => FindingKind::LowerRater,
    }
}

fn describe(rater: &str, habit: &Habit) -> String {
    match habit {
        Habit::SeparateLabels(labels) => format!(
            "Separate labels: {rater} uses {}, which nobody else does, and so never agrees. If these are \
            other spellings, recode them in a codebook.",
            listed(labels.iter().map(|label| format!("\"{label}\""))),
        ),
        Habit::Constant(favourite) => format!(
            "Constant rater: {rater} {}. Check for a default answer or a column that was filled down.",
            gave(favourite),
        ),
        Habit::Leaning(favourite) => format!(
            "Consistent leaning: {rater} {}. Check for a default answer or a wider reading of that category.",
            gave(favourite),
        ),
        Habit::Reversed { correlation, against } => {
            let advice = match against.only {
                None => "Check whether the scale was read the other way round.",
                Some(_) => {
                    "One of the two may have read the scale the other way round; the data cannot say which."
                }
            };
            format!(
                "Reversed rater: the ratings of {rater} run against those of {} (correlation \
                {correlation:.2} on {}). {advice}",
                others(against),
                count(against.units, "unit"),
            )
        }
        Habit::Random { agreement, by_chance, of_others, is_exact, units } => format!(
            "Random answers: {rater} {} the others {} of the time over {}, where chance gives {} and the others \
            reach {}. Check for guessing, rows out of order, or another set of codes.",
            if *is_exact { "agrees with" } else { "is near" },
            percent(*agreement),
            count(*units, "unit"),
            percent(*by_chance),
            percent(*of_others),
        ),
        Habit::Offset { is_higher, size, against } => {
            offset(rater, *is_higher, size, against) + " Compare where they draw the line."
        }
    }
}

fn others(co_raters: &CoRaters) -> &str {
    co_raters.only.as_deref().unwrap_or("the others")
}

fn gave(favourite: &Favourite) -> String {
    format!(
        "gave \"{}\" to {} of {}, where the others gave it {} of the time",
        favourite.value,
        grouped(favourite.given),
        count(favourite.units, "shared unit"),
        percent(favourite.share_of_others),
    )
}

fn offset(rater: &str, is_higher: bool, size: &OffsetSize, against: &CoRaters) -> String {
    let way = if is_higher { "higher" } else { "lower" };
    let others = others(against);
    let units = count(against.units, "unit");
    match size {
        OffsetSize::Factor(factor) => format!(
            "Consistently {way}: {rater} gives {} times as much as {others} on average, over {units}.",
            amount(*factor),
        ),
        OffsetSize::Points(points) => format!(
            "Consistently {way}: {rater} rates {} {way} than {others} on average, over {units}.",
            amount(*points),
        ),
        OffsetSize::Share { label, excess } => format!(
            "Consistent leaning: {rater} gives \"{label}\" more often than {others}, by {:.0} percentage \
            points over {units}.",
            100.0 * excess,
        ),
    }
}
