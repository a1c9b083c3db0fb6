//! The mean, spread, bias and coverage of coefficients over many simulated studies.

use coincide_analysis::Choice;
use coincide_inference::RaterSampling;
use coincide_render::{Document, Plot, Series, Sheet};
use coincide_simulate::{Behaviour, Design, Parameter, Sweep};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::UNNAMED_VARIABLE;
use crate::options::Options;
use crate::output::columns::{columns, sheet};
use crate::output::{Analysis, sole_table};
use crate::words::coefficients::label;
use crate::words::design::describe;
use crate::words::{self, amount, count, distinct, optional, percent};

/// Simulates many studies at each value of a parameter. Without named coefficients, it studies a few
/// that suit the kind of ratings.
///
/// # Errors
/// If the design, a value or the options are invalid.
pub fn sweep(design: &Design, sweep: &Sweep, options: &Options) -> Result<Swept> {
    Ok(Swept {
        rows: coincide_simulate::sweep(design, sweep, options.settings()?)?,
        design: design.clone(),
        settings: options.stored(),
        parameter: sweep.over.as_ref().map(|&(parameter, _)| parameter),
        repeats: sweep.repeats.into(),
    })
}

/// The result of [`sweep`].
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Swept {
    /// The design.
    pub design: Design,
    /// The options used.
    pub settings: Options,
    /// What was varied.
    pub parameter: Option<Parameter>,
    /// The studies at each value.
    pub repeats: u64,
    /// A row for each value, coefficient and interval method.
    pub rows: Vec<Behaviour>,
}

columns!((&'a Swept, &'a Behaviour), |(swept, row)| row {
    variable: UNNAMED_VARIABLE,
    group: None::<&str>,
    parameter: swept.parameter,
    value,
    coefficient,
    variant,
    population,
    mean,
    sd,
    bias,
    interval,
    coverage,
    width,
    undefined,
    repeats: swept.repeats,
});

fn name(row: &Behaviour) -> String {
    label(Choice { name: row.coefficient, variant: row.variant })
}

impl Swept {
    fn parameter_name(&self) -> String {
        self.parameter.map(|parameter| parameter.to_string()).unwrap_or_default()
    }

    /// Names a row's interval method, if there are several.
    fn method(&self, row: &Behaviour) -> Option<String> {
        if self.settings.ci.len() > 1 { row.interval.map(words::method) } else { None }
    }

    /// Plots a measure against the parameter, with a line for each name.
    fn lines(
        &self,
        axis: &str,
        name: impl Fn(&Behaviour) -> String,
        measure: fn(&Behaviour) -> Option<f64>,
    ) -> Plot {
        let line = |label: String| {
            let rows = self.rows.iter().filter(|row| name(row) == label);
            let mut points: Vec<(f64, f64)> = rows.filter_map(|row| row.value.zip(measure(row))).collect();
            points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            points.dedup();
            Series { label, points }
        };
        let series = distinct(self.rows.iter().map(&name)).into_iter().map(line).collect();
        Plot::Lines { axes: [self.parameter_name(), axis.into()], series }
    }
}

impl Analysis for Swept {
    fn document(&self) -> Document {
        let mut document = Document::new("How the coefficients behave");
        document.list(self.notes());
        let cells = |row: &Behaviour| {
            [
                row.value.map(amount).unwrap_or_default(),
                name(row),
                row.population.map_or("undefined".into(), words::fixed),
                optional(row.mean),
                optional(row.sd),
                optional(row.bias),
                self.method(row).unwrap_or_default(),
                row.coverage.map(percent).unwrap_or_default(),
                optional(row.width),
                if row.undefined > 0 { words::grouped(row.undefined) } else { String::new() },
            ]
        };
        let heading = format!(">{}", words::capitalised(&self.parameter_name()));
        let header = [
            &heading,
            "Coefficient",
            ">Population",
            ">Mean",
            ">SD",
            ">Bias",
            "Method",
            ">Coverage",
            ">Width",
            ">Undefined",
        ];
        document.table(&header, self.rows.iter().map(cells));
        document.figure(self.lines("mean estimate", name, |row| row.mean), "The mean of each coefficient.");
        let with_method = |row: &Behaviour| match self.method(row) {
            Some(method) => format!("{}, {method}", name(row)),
            None => name(row),
        };
        let caption = format!("How often the {} holds the population value.", self.settings.interval_name());
        document.figure(self.lines("coverage", with_method, |row| row.coverage), caption);
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table).map(|()| sheet(self.rows.iter().map(move |row| (self, row))))
    }

    fn notes(&self) -> Vec<String> {
        let studies = format!(
            "Each row sums up {} with seed {}. Coverage is that of the {}. The population value is that of \
            one study with a million ratings or more.",
            count(self.repeats, "simulated study"),
            self.settings.seed,
            self.settings.interval_name(),
        );
        let mut notes = vec![format!("The design: {}", describe(&self.design, self.parameter)), studies];
        let draws_raters = self.design.rater_spread > 0.0 || self.parameter == Some(Parameter::RaterSpread);
        if draws_raters && self.settings.rater_sampling == RaterSampling::Fixed {
            notes.push("The population is that of all such raters, so an interval covers it only if it takes the raters as random.".into());
        }
        notes
    }
}
