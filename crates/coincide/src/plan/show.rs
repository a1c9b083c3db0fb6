//! A plan as a document and as a sheet.

use coincide_analysis::Choice;
use coincide_analysis::measure::Enough;
use coincide_analysis::thresholds::RELIABLE;
use coincide_render::{Document, Sheet};
use coincide_simulate::Parameter;

use super::Plan;
use crate::error::Result;
use crate::input::UNNAMED_VARIABLE;
use crate::measure::section::means;
use crate::output::columns::{columns, sheet};
use crate::output::{Analysis, sole_table};
use crate::words::coefficients::label;
use crate::words::design::describe;
use crate::words::{count, fixed, percent};

/// A plan, with one of the means that it offers.
struct Offer<'a>(&'a Plan, Option<Enough>);

columns!(Offer<'a>, |Offer(plan, mean)| plan {
    variable: plan.variable(),
    group: None::<&str>,
    coefficient,
    variant,
    expected,
    width: plan.goal.width,
    above: plan.goal.above,
    probability: plan.goal.probability,
    units,
    achieved,
    raters_to_average: mean.map(|mean| mean.raters).or(plan.raters_to_average),
    repeats_to_average: mean.map(|mean| mean.repeats),
});

impl Analysis for Plan {
    fn document(&self) -> Document {
        let mut document = Document::new("Study plan");
        document.list(self.input.iter().flat_map(|input| input.lines()));
        let name = self.label();
        let interval = self.settings.interval_name();
        if let Some(units) = self.units {
            let goal = match (self.goal.width, self.goal.above) {
                (Some(width), _) => format!("the {interval} of {name} is at most {width} wide"),
                (_, above) => format!("the {interval} of {name} lies above {}", above.unwrap_or_default()),
            };
            document.lead(format!(
                "Rate {}. Then {goal}, with a probability of {}.",
                count(units, "unit"),
                self.goal.probability
            ));
        }
        if let Some(raters) = self.raters_to_average {
            let wanted = self.goal.average.unwrap_or(RELIABLE);
            let mean = |mean: &Enough| match mean.raters {
                1 => format!("{} from one rater", count(mean.repeats, "score")),
                raters => format!("{} from each of {}", count(mean.repeats, "score"), count(raters, "rater")),
            };
            let choices = if self.has_occasions() {
                Vec::from_iter(self.enough.iter().map(mean)).join(", or ")
            } else {
                format!("{} (Spearman-Brown)", count(raters, "rater"))
            };
            document.lead(format!("For a mean score with a reliability of {wanted}, average {choices}."));
        }
        means(&mut document, &self.means);
        document.list(self.remarks());
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table)?;
        let offered =
            if self.has_occasions() { self.enough.iter().copied().map(Some).collect() } else { vec![None] };
        Ok(sheet(offered.into_iter().map(|mean| Offer(self, mean))))
    }

    fn notes(&self) -> Vec<String> {
        self.input.iter().flat_map(|input| input.lines()).chain(self.remarks()).collect()
    }
}

impl Plan {
    fn label(&self) -> String {
        label(Choice { name: self.coefficient, variant: self.variant })
    }

    /// Tells whether it rests on the variance components of a pilot with occasions.
    fn has_occasions(&self) -> bool {
        let mut pilot = self.input.iter().flat_map(|input| &input.variables);
        self.units.is_none() && !self.enough.is_empty() && pilot.any(|data| data.occasions.is_some())
    }

    fn variable(&self) -> &str {
        let pilot = self.input.as_ref().and_then(|input| input.variables.first());
        pilot.map_or(UNNAMED_VARIABLE, |data| &data.variable)
    }

    fn remarks(&self) -> Vec<String> {
        let name = self.label();
        let pilot = if self.input.is_some() {
            " A pilot's estimate is uncertain: if the true value is lower, more units or scores are needed."
        } else {
            ""
        };
        let assumed = format!("The plan takes {name} to be {}.{pilot}", fixed(self.expected));
        let source = match &self.design {
            Some(design) => format!("The design: {}", describe(design, Some(Parameter::Units))),
            None if self.units.is_none() && !self.means.is_empty() => {
                "The table follows from the pilot's variance components.".into()
            }
            None => "The studies were drawn from the pilot's units, with its raters and gaps.".into(),
        };
        let check = self.units.map(|_| match self.achieved {
            Some(share) => format!(
                "{} of simulated studies of that size met the goal (seed {}).",
                percent(share),
                self.settings.seed
            ),
            None => "The number is extrapolated, as so many studies of that size would be slow to simulate."
                .into(),
        });
        [assumed, source].into_iter().chain(check).collect()
    }
}
