//! A diagnosis as a document and as sheets.

use coincide_render::{Cell, Document, Plot, Sheet};

use super::{DiagnoseTable, Diagnoses, Diagnosis, Influence, PAIRED_RATERS, SHOWN};
use crate::catalogue::label;
use crate::estimate::show::placed;
use crate::input::{Description, Values};
use crate::output::{cells, not_built, table_named};
use crate::words::{self, fixed, grouped, optional, percent, signed, tally};
use crate::{Analysis, Options, Result};

const SELECTION: &str = "Dropping the worst raters inflates alpha by selection: by about 0.10 for 4 of 20 equally \
    good raters. Retrain or replace a rater, then measure again on fresh units.";

impl Analysis for Diagnoses {
    fn document(&self) -> Document {
        let mut document = self.input.document("Diagnosis");
        for (data, diagnosis) in self.input.variables.iter().zip(&self.variables) {
            if self.variables.len() > 1 {
                document.heading(1, data.place());
            }
            document.lead(diagnosis.sentence());
            document.paragraph(diagnosis.assumption(data, &self.settings).unwrap_or_default());
            let sections = [
                (DiagnoseTable::Raters, "Raters"),
                (DiagnoseTable::Pairs, "Pairs of raters"),
                (DiagnoseTable::Categories, "Categories"),
                (DiagnoseTable::Confusions, "Confusions"),
                (DiagnoseTable::Units, "Units"),
            ];
            for (table, heading) in
                sections.into_iter().filter(|section| self.table.is_none_or(|table| table == section.0))
            {
                let start = document.blocks.len();
                diagnosis.show(&mut document, table, data, &self.settings, SHOWN);
                if document.blocks.len() == start && self.table.is_some() {
                    let why = diagnosis
                        .raters_undefined
                        .filter(|_| matches!(table, DiagnoseTable::Raters | DiagnoseTable::Pairs));
                    document.paragraph(match (why, table) {
                        (Some(why), _) => format!("There is nothing to show, as {why}."),
                        (_, DiagnoseTable::Raters) => {
                            "There is nothing to show: without any one rater, alpha is undefined.".into()
                        }
                        _ => "There is nothing to show.".to_owned(),
                    });
                }
                if document.blocks.len() > start {
                    document.blocks.insert(start, coincide_render::Block::Heading(2, heading.into()));
                }
            }
        }
        document.paragraph(
            "Long tables show their first rows. For all of them, choose the table and write it as CSV.",
        );
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        let table = table_named(table, self.table.unwrap_or(DiagnoseTable::Raters))?;
        if !self.variables.iter().all(|diagnosis| diagnosis.complete.contains(&table)) {
            return Err(not_built(table));
        }
        let columns = match table {
            DiagnoseTable::Raters => "variable,group,rater,ratings,alpha_without,change,lower,upper,variant",
            DiagnoseTable::Pairs => "variable,group,rater_a,rater_b,units,agreement,cohen,alpha,variant",
            DiagnoseTable::Categories => "variable,group,category,ratings,alpha",
            DiagnoseTable::Confusions => "variable,group,a,b,count,expected",
            DiagnoseTable::Units => "variable,group,unit,ratings,observed,values,variant",
        };
        let variables = self.input.variables.iter().zip(&self.variables);
        Ok(Sheet::new(columns, variables.flat_map(move |(data, diagnosis)| diagnosis.rows(data, table))))
    }

    fn notes(&self) -> Vec<String> {
        let of_variable = |(data, diagnosis): (&Description, &Diagnosis)| {
            let raters =
                diagnosis.raters_undefined.map(|why| format!("There is no table of raters, as {why}."));
            let notes = [Some(diagnosis.sentence()), diagnosis.assumption(data, &self.settings), raters];
            (self.input.cell(&data.variable, data.group.as_deref()), notes.into_iter().flatten().collect())
        };
        let selection =
            self.table.is_none_or(|table| table == DiagnoseTable::Raters).then(|| SELECTION.to_owned());
        let variables = placed(self.input.variables.iter().zip(&self.variables).map(of_variable));
        self.input.lines().into_iter().chain(variables).chain(selection).collect()
    }
}

impl Diagnosis {
    fn sentence(&self) -> String {
        let name = label("alpha", Some(&self.variant));
        match self.undefined {
            Some(why) => format!("{name} is undefined, as {}.", words::reason(why)),
            None => format!("{name} is {}.", optional(self.alpha)),
        }
    }

    pub(crate) fn assumption(&self, data: &Description, options: &Options) -> Option<String> {
        let assumed = data.level.is_none() && options.coefficient.iter().all(|named| named.variant.is_none());
        assumed.then(|| format!("No level was given, so this uses the {} metric.", self.variant))
    }

    fn rows<'a>(
        &'a self,
        data: &'a Description,
        table: DiagnoseTable,
    ) -> Box<dyn Iterator<Item = Vec<Cell<'a>>> + 'a> {
        let (v, g, variant) = (&data.variable, data.group.as_ref(), &self.variant);
        match table {
            DiagnoseTable::Raters => Box::new(self.raters.iter().map(move |r| {
                cells![v, g, &*r.rater, r.ratings, r.alpha_without, r.change, r.lower, r.upper, variant]
            })),
            DiagnoseTable::Pairs => Box::new(self.pairs.iter().map(move |p| {
                cells![v, g, &*p.rater_a, &*p.rater_b, p.units, p.agreement, p.cohen, p.alpha, variant]
            })),
            DiagnoseTable::Categories => {
                Box::new(self.categories.iter().map(move |c| cells![v, g, &c.category, c.ratings, c.alpha]))
            }
            DiagnoseTable::Confusions => {
                Box::new(self.confusions.iter().map(move |c| cells![v, g, &c.a, &c.b, c.count, c.expected]))
            }
            DiagnoseTable::Units => Box::new(
                self.units
                    .iter()
                    .map(move |u| cells![v, g, &u.unit, u.ratings, u.observed, &u.values, variant]),
            ),
        }
    }

    /// Adds the first `rows` of a table, with a line on how to read them.
    pub(crate) fn show(
        &self,
        document: &mut Document,
        table: DiagnoseTable,
        data: &Description,
        options: &Options,
        rows: usize,
    ) {
        let mut introduce = |text: &str, shown: usize| document.paragraph(if shown > 0 { text } else { "" });
        let lowest = |a: Option<f64>, b: Option<f64>| a.unwrap_or(f64::MAX).total_cmp(&b.unwrap_or(f64::MAX));
        match table {
            DiagnoseTable::Raters => self.show_raters(document, options, rows),
            DiagnoseTable::Pairs => {
                let names: foldhash::HashSet<_> = self.busiest.iter().collect();
                let mut pairs: Vec<_> = self
                    .pairs
                    .iter()
                    .filter(|p| names.contains(&p.rater_a) && names.contains(&p.rater_b))
                    .collect();
                // A pair with a handful of units would head the list by luck.
                let enough = pairs.iter().map(|pair| pair.units).max().unwrap_or(0).min(20) / 2;
                pairs.retain(|pair| pair.units >= enough);
                pairs.sort_by(|a, b| lowest(a.alpha, b.alpha));
                let among = if data.raters <= Some(PAIRED_RATERS as u64) {
                    String::new()
                } else {
                    format!(", among the {PAIRED_RATERS} busiest raters")
                };
                introduce(&format!("The pairs that agree least{among}:"), pairs.len());
                let exact =
                    |text: String| if data.values == Values::Measurements { String::new() } else { text };
                let row = |p: &super::Pair| {
                    let (agreement, cohen) = (exact(percent(p.agreement)), exact(optional(p.cohen)));
                    [
                        p.rater_a.to_string(),
                        p.rater_b.to_string(),
                        grouped(p.units),
                        agreement,
                        cohen,
                        optional(p.alpha),
                    ]
                };
                document.table(
                    &["Rater", "Rater", ">Units", ">Agreement", ">Cohen's kappa", ">Alpha"],
                    pairs.into_iter().take(rows).map(row),
                );
            }
            DiagnoseTable::Categories => {
                let mut categories: Vec<_> = self.categories.iter().filter(|c| c.alpha.is_some()).collect();
                categories.sort_by(|a, b| lowest(a.alpha, b.alpha));
                introduce("The categories that are hardest to tell from the rest:", categories.len());
                let rows = categories
                    .into_iter()
                    .take(rows)
                    .map(|c| [c.category.clone(), grouped(c.ratings), optional(c.alpha)]);
                document.table(&["Category", ">Ratings", ">Alpha"], rows);
            }
            DiagnoseTable::Confusions => {
                introduce(
                    "The categories most often confused, against what chance would give:",
                    self.confusions.len(),
                );
                let rows = self.confusions.iter().take(rows).map(|c| {
                    [
                        c.a.clone(),
                        c.b.clone(),
                        tally(c.count),
                        tally(c.expected),
                        format!("{:.2}", c.count / c.expected),
                    ]
                });
                document.table(&["Category", "Confused with", ">Coincidences", ">By chance", ">Ratio"], rows);
            }
            DiagnoseTable::Units => {
                let units = self.units.iter().take(rows).filter(|unit| unit.observed > 0.0);
                introduce("The most disputed units, to discuss with the raters:", units.clone().count());
                document.table(
                    &["Unit", ">Disagreement", "Values, and who gave them"],
                    units.map(|u| [u.unit.clone(), fixed(u.observed), u.values.clone()]),
                );
            }
        }
    }

    fn show_raters(&self, document: &mut Document, options: &Options, rows: usize) {
        let raters: Vec<&Influence> =
            self.raters.iter().filter(|rater| rater.change.is_some()).take(rows).collect();
        if raters.is_empty() {
            return;
        }
        document.paragraph("Alpha without each rater, first those whose removal most surely raises it:");
        let interval = format!(">{}", words::interval_name(options));
        let row = |r: &&Influence| {
            let change = r.change.map(signed).unwrap_or_default();
            [
                r.rater.to_string(),
                grouped(r.ratings),
                optional(r.alpha_without),
                change,
                words::limits(r.lower, r.upper, signed),
            ]
        };
        document
            .table(&["Rater", ">Ratings", ">Alpha without", ">Change", &interval], raters.iter().map(row));
        let point = |r: &&Influence| {
            Some(coincide_render::Estimate {
                label: r.rater.to_string(),
                value: r.change?,
                limits: r.lower.zip(r.upper),
            })
        };
        let plot = Plot::Intervals { rows: raters.iter().filter_map(point).collect(), bands: Vec::new() };
        document.figure(
            plot,
            "The change in alpha without each rater. One to the right of zero lowers reliability.",
        );
        document.paragraph(SELECTION);
    }
}
