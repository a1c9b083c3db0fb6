//! A plan as a document and as a sheet.

use coincide_render::{Document, Sheet};

use super::Plan;
use crate::catalogue::label;
use crate::output::{cells, sole_table};
use crate::words::{self, count, fixed, percent};
use crate::{Analysis, Parameter, Result};

impl Analysis for Plan {
    fn document(&self) -> Document {
        let mut document = Document::new("Study plan");
        document.list(self.input.iter().flat_map(|input| input.lines()));
        let (name, interval) =
            (label(&self.coefficient, self.variant.as_deref()), words::interval_name(&self.settings));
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
            let wanted = self.goal.average.unwrap_or(crate::report::RELIABLE);
            document.lead(format!(
                "For a mean score with a reliability of {wanted}, average {} (Spearman-Brown).",
                count(raters, "rater")
            ));
        }
        document.list(self.remarks());
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table)?;
        let columns = "variable,group,coefficient,variant,expected,width,above,probability,units,achieved,raters_to_average";
        let variable = self
            .input
            .as_ref()
            .and_then(|input| input.variables.first())
            .map_or("rating", |data| &data.variable);
        let row = cells![
            variable,
            None::<&str>,
            &self.coefficient,
            self.variant.as_ref(),
            self.expected,
            self.goal.width,
            self.goal.above,
            self.goal.probability,
            self.units,
            self.achieved,
            self.raters_to_average,
        ];
        Ok(Sheet::new(columns, [row].into_iter()))
    }

    fn notes(&self) -> Vec<String> {
        self.input.iter().flat_map(|input| input.lines()).chain(self.remarks()).collect()
    }
}

impl Plan {
    fn remarks(&self) -> Vec<String> {
        let name = label(&self.coefficient, self.variant.as_deref());
        let pilot = if self.input.is_some() {
            " A pilot's estimate is uncertain: if the true value is lower, more units are needed."
        } else {
            ""
        };
        let assumed = format!("The plan takes {name} to be {}.{pilot}", fixed(self.expected));
        let source = match &self.design {
            Some(design) => format!("The design: {}", design.describe(&[Parameter::Units])),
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
