//! Whether a candidate, such as a model or a trainee, can stand in for a rater.

mod show;

use coincide_analysis::Fits;
use coincide_analysis::description::Description;
use coincide_analysis::judge::Judgement;
use coincide_data::{Dataset, message};
use coincide_inference::Undefined;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Result, require, usage};
use crate::input::Input;
use crate::options::{Options, only_alpha, only_default_interval};
use crate::words::listed;

/// The raters on trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Candidates {
    /// The raters on trial. All other raters are the panel.
    #[schemars(title = "NAMES")]
    pub candidate: Vec<String>,
    /// How much less often than a rater a candidate may win, for being cheaper; by default 0.1.
    /// Calderon, Reichart and Dror suggest 0.2 against experts, 0.15 against skilled raters and 0.1
    /// against a crowd.
    pub epsilon: f64,
}

impl Default for Candidates {
    fn default() -> Self {
        Self { candidate: Vec::new(), epsilon: 0.1 }
    }
}

impl Candidates {
    fn check(&self, dataset: &Dataset) -> Result<()> {
        require((0.0..1.0).contains(&self.epsilon), "epsilon", self.epsilon, "a share from 0, such as 0.1")?;
        let rosters = dataset.variables.iter().filter_map(|variable| variable.ratings.rater_names());
        let Some(roster) = rosters.clone().next() else {
            return Err(usage(
                Undefined::NeedsRaterIdentity.to_string(),
                "use wide or long data, in which the candidate is one of the raters",
            ));
        };
        let remedy =
            || message!("give ", ["candidate"], (format!(" from the raters: {}", listed(roster.iter()))));
        if self.candidate.is_empty() {
            return Err(usage("no candidate is named", remedy()));
        }
        if let Some(name) =
            self.candidate.iter().find(|name| rosters.clone().all(|names| names.find(name).is_none()))
        {
            return Err(usage(format!("there is no rater {name:?}"), remedy()));
        }
        Ok(())
    }
}

/// Tries each candidate against the panel of all raters who are not candidates, by substitution
/// and by the alternative annotator test. The metric is chosen as in [`diagnose`](crate::diagnose()).
///
/// # Errors
/// If the options are invalid, or a candidate is not among the raters.
pub fn judge(dataset: &Dataset, options: &Options, candidates: &Candidates) -> Result<Judgements> {
    let settings = only_alpha(options.settings()?, "judge")?;
    only_default_interval(&settings, "judge")?;
    candidates.check(dataset)?;
    let each = Fits::each(dataset, &settings, |fits| {
        Ok((
            Description::new(&fits),
            coincide_analysis::judge::judge(&fits, &candidates.candidate, candidates.epsilon)?,
        ))
    })?;
    let (descriptions, rows): (_, Vec<_>) = each.into_iter().unzip();
    Ok(Judgements {
        input: Input::new(dataset, descriptions),
        settings: options.stored(),
        epsilon: candidates.epsilon,
        rows: rows.concat(),
    })
}

/// The result of [`judge`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Judgements {
    /// What was read.
    pub input: Input,
    /// The options used.
    pub settings: Options,
    /// The allowance of the alternative annotator test.
    pub epsilon: f64,
    /// Each variable's candidates, the best first.
    pub rows: Vec<Judgement>,
}
