//! The working behind an estimate, for checking it by hand.

use coincide_coincidence::{MATRIX_VALUES, Tallies, TooLarge};
use coincide_metrics::Metric;
use ndarray::Array2;

use crate::alpha::Alpha;

/// Observed and expected disagreement.
///
/// Interval values are first scaled to a range of 1, and ordinal ranks divided by the number of
/// pairable ratings. That leaves alpha as it is, and keeps squares from overflowing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Disagreement {
    /// D_o, normalised.
    pub observed: f64,
    /// D_e, normalised.
    pub expected: f64,
    /// D_o in Krippendorff's own units, if a float can hold it.
    pub observed_raw: Option<f64>,
    /// D_e in the same units.
    pub expected_raw: Option<f64>,
}

/// One value of the scale.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CategoryAudit {
    /// How often it was given.
    pub ratings: u64,
    /// How often in a pairable unit: its total in the coincidence matrix.
    pub pairable: u64,
    /// Its normalised position, under the ordinal and interval metrics.
    pub position: Option<f64>,
}

/// One unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct UnitAudit {
    /// The raters assigned to it.
    pub rows: u64,
    /// Those who gave a value.
    pub ratings: u64,
    /// Those who gave none.
    pub missing: u64,
    /// The raters who were not assigned to it.
    pub absent: u64,
    /// The mean normalised distance between its ratings; `None` if it is left out.
    pub observed: Option<f64>,
}

impl Alpha {
    /// Returns the tallies, which give the counts and the coincidence matrix.
    pub fn tallies(&self) -> &Tallies {
        &self.fit.tallies
    }

    /// Returns D_o and D_e, unless no unit is pairable.
    pub fn disagreement(&self) -> Option<Disagreement> {
        let sums = self.fit.sums;
        if sums.ratings == 0.0 {
            return None;
        }
        let observed = sums.observed / sums.ratings;
        let expected = sums.expected() / sums.ratings;
        let raw = |distance| self.fit.raw(distance);
        Some(Disagreement { observed, expected, observed_raw: raw(observed), expected_raw: raw(expected) })
    }

    /// Describes each value, in the order of the scale.
    pub fn categories(&self) -> Vec<CategoryAudit> {
        let positions = if self.fit.sums.ratings > 0.0 { self.fit.distances().positions() } else { None };
        let position = |value: usize| positions.map(|all| all[value]).filter(|position| position.is_finite());
        let audit = |(value, ratings)| CategoryAudit {
            ratings: ratings as u64,
            pairable: self.fit.marginals()[value] as u64,
            position: position(value),
        };
        self.patterns().all_marginals().into_iter().enumerate().map(audit).collect()
    }

    /// Describes one unit.
    pub fn unit(&self, unit: usize) -> UnitAudit {
        let data = self.fit.tallies.ratings();
        let pattern = self.patterns().pattern_of(unit);
        let rows = data.assigned(unit);
        let ratings = u64::from(self.patterns().sizes()[pattern]);
        let included = ratings >= 2 && data.frequency(unit) > 0;
        UnitAudit {
            rows,
            ratings,
            missing: rows - ratings,
            absent: (data.rater_count() as u64).saturating_sub(rows),
            observed: included.then(|| self.fit.within()[pattern] / ratings as f64),
        }
    }

    /// Returns the normalised distance between two values of the scale.
    pub fn distance(&self, a: usize, b: usize) -> f64 {
        self.fit.distances().between(a, b)
    }

    /// Returns the distances between all values, in Krippendorff's own units. One that a float
    /// cannot hold is `None`.
    ///
    /// # Errors
    /// With more than 2,000 distinct values.
    pub fn distance_matrix(&self) -> Result<Array2<Option<f64>>, TooLarge> {
        let values = self.fit.marginals().len();
        if values > MATRIX_VALUES {
            return Err(TooLarge);
        }
        let numbers = self.fit.tallies.values().numbers;
        Ok(Array2::from_shape_fn((values, values), |(a, b)| match self.metric {
            // From the numbers, since positions collapse when the pairable ratings do not vary.
            Metric::Interval => Some((numbers[a] - numbers[b]).powi(2)).filter(|d| d.is_normal() || a == b),
            _ => self.fit.distances().raw(self.distance(a, b)),
        }))
    }
}
