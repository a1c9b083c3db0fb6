//! Ratings as numbers, and their ranks only for what needs ranks.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::apart::apart;
use crate::continuum::{FEW_NUMBERS, FEW_RATINGS};
use crate::ratings::{Coded, Design, Entries, Parts};
use crate::{Continuum, InputRow, Ratings, Scale};

/// Up to this many distinct numbers are categories more often than scores, so only their ranks are kept.
const FEW_CATEGORIES: usize = 30;

/// The numbers that each unit was given. An ordered label scores its position.
#[derive(Debug, Clone, Copy)]
pub struct Scores<'a> {
    entries: &'a Entries,
    numbers: &'a [f64],
}

impl<'a> Scores<'a> {
    /// Returns a unit's numbers, in the order of [`Unit::values`](crate::Unit::values).
    #[inline]
    pub fn of(&self, unit: usize) -> &'a [f64] {
        &self.numbers[self.entries.range(unit)]
    }

    /// Lists the numbers of some consecutive units, in as few slices as they lie in.
    pub fn of_run(&self, units: Range<usize>) -> impl Iterator<Item = &'a [f64]> {
        let step = if self.entries.shown.is_empty() { units.len().max(1) } else { 1 };
        let numbers = move |first| self.entries.range(first).start..self.entries.range(first + step - 1).end;
        units.step_by(step).map(move |first| &self.numbers[numbers(first)])
    }
}

impl Ratings {
    /// Joins [`parts`](crate::parts) without checking them. `numbers` stand in place of the entries' values.
    pub fn of_numbers(entries: Entries, numbers: Vec<f64>, design: Design, rows: Vec<InputRow>) -> Self {
        let coded = match Scale::of_few_numbers(&numbers) {
            None if numbers.len() <= FEW_RATINGS => Some(Scale::of_numbers(&numbers)),
            few => few,
        };
        let mut parts = Parts::new(entries, design, rows);
        match coded {
            None => {
                parts.continuum = OnceLock::from(Some(Continuum::of(&numbers)));
                parts.numbers = OnceLock::from(numbers);
            }
            Some((scale, values)) => {
                if scale.len() > FEW_CATEGORIES {
                    parts.numbers = OnceLock::from(numbers);
                }
                parts.coded = OnceLock::from(Coded { values, scale: Arc::new(scale) });
            }
        }
        Self(Arc::new(parts))
    }

    /// Returns the numbers, unless the values are labels without an order. It never ranks them.
    pub fn scores(&self) -> Option<Scores<'_>> {
        self.is_ordered().then(|| Scores { entries: &self.0.entries, numbers: self.numbers() })
    }

    /// Returns whether the values have an order. It never ranks them.
    pub fn is_ordered(&self) -> bool {
        self.0.coded.get().is_none_or(|coded| coded.scale.is_ordered())
    }

    /// Returns the outline of very many different numbers. Whether there is one depends on the ratings alone,
    /// and not on how they were read.
    pub fn continuum(&self) -> Option<&Continuum> {
        let outline = || {
            let Coded { values, scale } = self.coded();
            let is_fine = scale.is_numeric() && !scale.is_declared() && scale.len() > FEW_NUMBERS;
            // Groups of a few ratings, and edited ratings, can keep a scale of values that they lack.
            let is_used = || {
                let mut used = foldhash::HashSet::default();
                values.iter().any(|value| used.insert(value) && used.len() > FEW_NUMBERS)
            };
            if !(is_fine && values.len() > FEW_RATINGS && !self.has_counts() && is_used()) {
                return None;
            }
            let numbers = self.numbers();
            Some(apart(|| Continuum::of(numbers)))
        };
        self.0.continuum.get_or_init(outline).as_ref()
    }

    /// Returns the scale, unless the ratings are a [`Continuum`].
    pub fn discrete_scale(&self) -> Option<&Scale> {
        self.continuum().is_none().then(|| self.scale())
    }

    /// Returns the least and the greatest number of the scale, if it has any. It never ranks the ratings.
    pub fn range(&self) -> Option<(f64, f64)> {
        let ends = self.continuum().map(Continuum::ends);
        let numbers = ends.as_deref().unwrap_or_else(|| self.scale().numbers());
        numbers.iter().copied().reduce(f64::min).zip(numbers.iter().copied().reduce(f64::max))
    }

    fn numbers(&self) -> &[f64] {
        self.0.numbers.get_or_init(|| {
            let Coded { values, scale } = self.coded();
            let number = |&value: &u32| scale.numbers()[value as usize];
            if values.len() <= FEW_RATINGS {
                return values.iter().map(number).collect();
            }
            apart(|| values.par_iter().map(number).collect())
        })
    }

    #[inline]
    pub(crate) fn coded(&self) -> &Coded {
        self.0.coded.get_or_init(|| {
            let numbers = self.0.numbers.get().expect("ratings without a scale hold numbers");
            let (scale, values) = apart(|| Scale::of_numbers(numbers));
            Coded { values, scale: Arc::new(scale) }
        })
    }
}
