//! Ratings that a program makes one at a time, such as a simulation's.

use std::sync::Arc;

use crate::ratings::{Design, Entries};
use crate::{Names, Ratings, Scale};

/// Collects valid ratings unit by unit, with no text and no checks but those that panic.
///
/// ```
/// let mut builder = coincide_ratings::Builder::new(["a", "b"]);
/// builder.unit([(0, 3.5), (1, 4.0)]);
/// builder.unit([(1, 2.0)]);
/// assert_eq!(builder.numbers().scale().numbers(), [2.0, 3.5, 4.0]);
/// ```
#[derive(Debug, Clone)]
pub struct Builder {
    entries: Entries,
    numbers: Vec<f64>,
    raters: Names,
    cluster_size: Option<u32>,
}

impl Builder {
    /// Starts from the raters' names.
    pub fn new<T: AsRef<str>>(raters: impl IntoIterator<Item = T>) -> Self {
        let entries = Entries { offsets: vec![0], ..Entries::default() };
        Self { entries, numbers: Vec::new(), raters: Names::of(raters), cluster_size: None }
    }

    /// Puts each run of `size` units in one cluster.
    pub fn in_clusters_of(self, size: u32) -> Self {
        Self { cluster_size: (size > 1).then_some(size), ..self }
    }

    /// Adds a unit's `(rater, number)` pairs.
    ///
    /// # Panics
    /// Unless the raters' indices are valid and ascend, and the numbers are finite.
    pub fn unit(&mut self, ratings: impl IntoIterator<Item = (u32, f64)>) {
        let mut next = 0;
        for (rater, number) in ratings {
            assert!(
                (next..self.raters.len() as u32).contains(&rater) && number.is_finite(),
                "invalid rating"
            );
            next = rater + 1;
            self.entries.raters.push(rater);
            self.numbers.push(number);
        }
        self.entries.offsets.push(u32::try_from(self.numbers.len()).expect("fewer than 2³² ratings"));
    }

    /// Takes the numbers as the values.
    pub fn numbers(self) -> Ratings {
        let design = self.design();
        Ratings::of_numbers(self.entries, self.numbers, design, Vec::new())
    }

    /// Takes the numbers as positions from 1 among `count` declared categories, which `label` names
    /// if they are not to be numbers.
    ///
    /// # Panics
    /// If a number is not such a position.
    pub fn categories(self, count: u32, label: Option<fn(u32) -> String>) -> Ratings {
        let values: Vec<u32> =
            self.numbers.iter().map(|&position| (position as u32).wrapping_sub(1)).collect();
        assert!(values.iter().all(|&value| value < count), "a rating is outside the categories");
        let labels = label.map(|label| (1..=count).map(label).collect()).unwrap_or_default();
        let numbers = (1..=count).map(f64::from).collect();
        let scale = Arc::new(Scale::of_categories(labels, numbers));
        let design = self.design();
        Ratings::new(Entries { values, ..self.entries }, scale, design, Vec::new())
    }

    fn design(&self) -> Design {
        let units = self.entries.offsets.len() - 1;
        let clusters = self.cluster_size.map(|size| (0..units as u32).map(|unit| unit / size).collect());
        Design {
            units: Names::numbered(units),
            raters: Some(self.raters.clone()),
            frequencies: None,
            clusters,
            occasions: None,
        }
    }
}
