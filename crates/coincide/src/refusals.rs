//! The analyses' and the simulations' errors, each with the option that mends it.

use coincide_analysis::Error as AnalysisError;
use coincide_data::{Message, message};
use coincide_simulate::{Conflict, Error as SimulationError, Parameter, Range};

use crate::error::{Error, invalid, usage};
use crate::words::{count, fixed, grouped, listed};

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        let remedy = match error {
            AnalysisError::Metric(error) => return error.into(),
            AnalysisError::Interrupted => return Self::Interrupted,
            AnalysisError::TooManyComparisons { pairs, limit } => {
                let problem = format!(
                    "that would be {}, and the limit is {}",
                    count(pairs, "comparison"),
                    grouped(limit)
                );
                return usage(problem, message!("choose fewer with ", ["where"], " or ", ["value-col"]));
            }
            AnalysisError::NoReml => {
                "enable the feature \"reml\", or name the variant anova for the complete units".into()
            }
            AnalysisError::MatrixTooLarge(_) => message!("round the values, or choose another ", ["table"]),
            AnalysisError::TableTooLarge(_) => {
                message!("use fewer raters with ", ["raters"], ", or fewer rows with ", ["where"])
            }
            AnalysisError::RowsNotKept => "read the data with keep_rows set".into(),
            AnalysisError::NothingToCompare => {
                message!(
                    "name two coefficients with ",
                    ["coefficient"],
                    ", two variables with ",
                    ["value-col"],
                    ", or groups with ",
                    ["by"]
                )
            }
        };
        usage(error.to_string(), remedy)
    }
}

impl From<SimulationError> for Error {
    fn from(error: SimulationError) -> Self {
        let problem = error.to_string();
        match error {
            SimulationError::Analysis(error) => error.into(),
            SimulationError::OutOfRange { field, values, range } => {
                invalid(field, listed(values), &wanted(range))
            }
            SimulationError::Conflict(conflict @ Conflict::AverageWithoutIcc) => usage(
                message!(["average"], " needs a positive intraclass correlation of single scores"),
                remedy(conflict),
            ),
            SimulationError::Conflict(conflict) => usage(problem, remedy(conflict)),
            SimulationError::NotASweep(text) => {
                let names = <Parameter as strum::VariantNames>::VARIANTS.join(", ");
                let remedy = format!(
                    "write a name and its values, such as prevalence=0.5,0.1,0.02; the names are {names}"
                );
                usage(message!(["sweep"], (format!(" cannot be {text:?}"))), remedy)
            }
            SimulationError::Undefined { .. } => {
                usage(problem, message!("choose another ", ["coefficient"], ", design or pilot"))
            }
            SimulationError::UndefinedPilot(_) => usage(problem, "state a design in place of the file"),
            SimulationError::NoDesignFor(_) => usage(
                problem,
                message!("leave out ", ["raters"], ", and give a pilot of at most 1,500 units"),
            ),
            SimulationError::NotAbove { choice, expected, above } => {
                let expected = fixed(expected);
                usage(
                    format!(
                        "{choice} is expected to be {expected}, so no number of units puts its lower limit above {above}"
                    ),
                    message!("give a lower ", ["above"], ", or improve the raters' agreement first"),
                )
            }
        }
    }
}

fn wanted(range: Range) -> String {
    const MILLION: f64 = 1e6;
    let number = |x: f64| if x >= 0.0 && x.fract() == 0.0 { grouped(x as u64) } else { x.to_string() };
    match range {
        Range::Closed { low, high } => format!("a number from {} to {}", number(low), number(high)),
        Range::Open { low, high } => format!("a number between {} and {}", number(low), number(high)),
        Range::Share => "a share from 0 to 1".into(),
        Range::OpenShare => "a share between 0 and 1".into(),
        Range::Chance => "a chance from 0 to 1".into(),
        Range::Deviations { most } => format!("standard deviations from 0 to {most}"),
        Range::FromOne => "a number from 1".into(),
        Range::Whole => "a whole number".into(),
        Range::UpToRaters { .. } => "a number from 2 to that of the raters".into(),
        Range::Units { most_ratings, .. } => {
            format!("at least 1, and at most {} million ratings in all", most_ratings / MILLION)
        }
        Range::Proportions => "two or more positive numbers, such as 0.7,0.2,0.1".into(),
    }
}

fn remedy(conflict: Conflict) -> Message {
    match conflict {
        Conflict::AccuracyAndReliability => message!("give ", ["accuracy"], " or ", ["reliability"]),
        Conflict::TooReliableForOutliers(_) => message!("give a lower ", ["reliability"]),
        Conflict::SharesTwice => {
            message!("give one of ", ["shares"], ", ", ["categories"], " and ", ["prevalence"])
        }
        Conflict::ContinuousAccuracy => message!("give ", ["reliability"]),
        Conflict::ContinuousCategories => message!("use ", ["kind", "ordinal"], " for grades"),
        Conflict::NoisyCategories => message!("add ", ["kind", "continuous"]),
        Conflict::AccurateGuesses => message!("give ", ["reliability"], " in place of ", ["accuracy"]),
        Conflict::UnorderedCeiling => message!("add ", ["kind", "ordinal"], ", or give ", ["shares"]),
        Conflict::PlanWithRaterSpread => message!("give ", ["bias"], " in place of ", ["rater-spread"]),
        Conflict::NoGoal => message!("give ", ["width"], ", such as 0.2, or ", ["above"], ", such as 0.667"),
        Conflict::TwoGoals => message!("give ", ["width"], " or ", ["above"]),
        Conflict::LimitNotEstimated => message!("leave out ", ["sides"]),
        Conflict::NotOneInterval => {
            message!(
                "name one with ",
                ["coefficient"],
                ", and give ",
                ["ci"],
                " as auto, classic, wald or jackknife"
            )
        }
        Conflict::AverageWithoutIcc => message!("use ", ["coefficient"], " icc1, icc2 or icc3, on scores"),
        Conflict::SeveralVariables => message!("choose it with ", ["value-col"], ", and leave out ", ["by"]),
        Conflict::ClusteredPilot => {
            message!(
                "state a design with ",
                ["cluster-size"],
                " in place of the file, or take its units as independent with ",
                ["cluster", ""]
            )
        }
        Conflict::PilotWithoutLevel => message!("give ", ["level"]),
        Conflict::TooFewRaters => {
            message!(
                "plan for more ",
                ["raters"],
                ", calibrate them, or plan for these raters alone, by alpha with ",
                ["rater-sampling", "fixed"]
            )
        }
        Conflict::Unreachable => message!("give an easier ", ["width"], " or ", ["above"]),
    }
}
