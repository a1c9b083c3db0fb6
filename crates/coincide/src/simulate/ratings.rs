//! One simulated data set.

use coincide_bootstrap::stream;
use coincide_data::Ratings;
use coincide_render::{Cell, Document, Sheet};
use coincide_simulate::{Design, Generator};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::output::{Analysis, sole_table};
use crate::words::design::describe;

/// Draws one data set. To analyse it without writing it out, use a [`Generator`].
///
/// # Errors
/// If the design is invalid.
pub fn simulate(design: &Design, seed: u64) -> Result<Simulated> {
    let ratings = Generator::new(design)?.draw(&mut stream(seed, 0));
    Ok(Simulated::new(design, seed, &ratings))
}

/// The result of [`simulate`]. Its sheet is a ratings file: long if the design sets
/// `ratings_per_unit`, and otherwise wide.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Simulated {
    /// The design.
    pub design: Design,
    /// The seed.
    pub seed: u64,
    /// The raters' names.
    pub raters: Vec<String>,
    /// The categories' labels; empty if the values are numbers.
    pub labels: Vec<String>,
    /// Each unit's ratings: the rater's index, and the number or the label's position from 1.
    pub units: Vec<Vec<(u32, f64)>>,
}

impl Simulated {
    fn new(design: &Design, seed: u64, ratings: &Ratings) -> Self {
        let numbers = ratings.scale().numbers();
        let unit = |unit: coincide_data::Unit<'_>| {
            unit.raters
                .iter()
                .zip(unit.values)
                .map(|(&rater, &value)| (rater, numbers[value as usize]))
                .collect()
        };
        Self {
            design: design.clone(),
            seed,
            raters: ratings.rater_names().iter().flat_map(|names| names.iter()).map(String::from).collect(),
            labels: ratings.scale().labels().to_vec(),
            units: ratings.units().map(unit).collect(),
        }
    }

    fn value(&self, number: f64) -> Cell<'_> {
        self.labels.get((number as usize).wrapping_sub(1)).map_or(number.into(), Cell::from)
    }

    fn table(&self) -> Sheet<'_> {
        let size = u64::from(self.design.cluster_size);
        let ids = move |unit: usize| {
            let cluster = (size > 1).then(|| Cell::from(format!("cluster{}", unit as u64 / size + 1)));
            [Cell::from(format!("u{}", unit + 1))].into_iter().chain(cluster)
        };
        let mut columns = if size > 1 { vec!["unit", "cluster"] } else { vec!["unit"] };
        let units = self.units.iter().enumerate();
        if self.design.ratings_per_unit.is_some() {
            columns.extend(["rater", "rating"]);
            let rows = units.flat_map(move |(unit, ratings)| {
                ratings.iter().map(move |&(rater, number)| {
                    ids(unit).chain([self.raters.get(rater as usize).into(), self.value(number)]).collect()
                })
            });
            return Sheet::new(columns, rows);
        }
        columns.extend(self.raters.iter().map(String::as_str));
        let rows = units.map(move |(unit, ratings)| {
            let mut ratings = ratings.iter().peekable();
            let cell = |rater: u32| {
                ratings
                    .next_if(|&&(by, _)| by == rater)
                    .map_or(Cell::Empty, |&(_, number)| self.value(number))
            };
            ids(unit).chain((0..self.raters.len() as u32).map(cell)).collect()
        });
        Sheet::new(columns, rows)
    }
}

impl Analysis for Simulated {
    fn document(&self) -> Document {
        let mut document = Document::new("Simulated ratings");
        let sheet = self.table();
        document.list(self.notes());
        let text = |cell| match cell {
            Cell::Text(text) => text.into_owned(),
            Cell::Number(number) => coincide_data::format_number(number),
            _ => String::new(),
        };
        document.table(&sheet.columns, sheet.rows.map(|row| row.into_iter().map(text).collect::<Vec<_>>()));
        document
    }

    fn sheet(&self, table: Option<&str>) -> Result<Sheet<'_>> {
        sole_table(table).map(|()| self.table())
    }

    fn notes(&self) -> Vec<String> {
        vec![format!("Simulated with seed {}: {}", self.seed, describe(&self.design, None))]
    }
}
