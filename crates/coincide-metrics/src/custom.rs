//! Distances that the user supplies, and the checks that make them a metric.

use std::collections::HashMap;
use std::sync::Arc;

use ndarray::Array2;

use crate::distances::Between;
use crate::{Distances, MetricError, Values};

/// Distances given by a closure or a matrix. They are used as given, not squared.
#[derive(Clone)]
pub struct Custom(Source);

/// A distance and its mirror image may differ by this share, as a closure's rounding can make them.
const ROUNDING: f64 = 1e-12;

type OfLabels = dyn Fn(&str, &str) -> f64 + Send + Sync;

#[derive(Clone)]
enum Source {
    Numbers(Arc<dyn Fn(f64, f64) -> f64 + Send + Sync>),
    Labels(Arc<OfLabels>),
    Matrix(Arc<[String]>, Arc<Array2<f64>>),
}

impl std::fmt::Debug for Custom {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Custom")
    }
}

impl Custom {
    /// Takes the distance between two numbers, or the positions of two ordered labels, from a closure.
    pub fn of_numbers(distance: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Self {
        Self(Source::Numbers(Arc::new(distance)))
    }

    /// Takes the distance between two labels from a closure. A number is passed as its shortest text.
    pub fn of_labels(distance: impl Fn(&str, &str) -> f64 + Send + Sync + 'static) -> Self {
        Self(Source::Labels(Arc::new(distance)))
    }

    /// Takes distances from a matrix with a row and a column for each label.
    ///
    /// # Errors
    /// Unless the matrix is square, symmetric, finite and not negative, with a zero diagonal.
    pub fn matrix(labels: Vec<String>, distances: Array2<f64>) -> Result<Self, MetricError> {
        if distances.dim() != (labels.len(), labels.len()) {
            return Err(MetricError::NotSquare(labels.len()));
        }
        if let Some(repeat) = (1..labels.len()).find(|&i| labels[..i].contains(&labels[i])) {
            return Err(MetricError::RepeatedLabel(labels[repeat].clone()));
        }
        check(&labels, |a, b| distances[[a, b]])?;
        Ok(Self(Source::Matrix(labels.into(), Arc::new(distances))))
    }

    pub(crate) fn fit(&self, values: Values<'_>, count: usize) -> Result<Distances, MetricError> {
        let numeric = values.labels.is_empty();
        let labels: Arc<[String]> =
            if numeric { values.numbers.iter().map(f64::to_string).collect() } else { values.labels.into() };
        let between: Between = match self.0.clone() {
            Source::Numbers(_) if values.numbers.len() != count => return Err(MetricError::NeedsOrder),
            Source::Numbers(distance) => {
                let numbers = values.numbers.to_vec();
                Arc::new(move |a, b| distance(numbers[a], numbers[b]))
            }
            Source::Labels(distance) => {
                let labels = labels.clone();
                Arc::new(move |a, b| distance(&labels[a], &labels[b]))
            }
            Source::Matrix(names, matrix) => {
                let rows = rows_of(&labels, &names, numeric)?;
                Arc::new(move |a, b| matrix[[rows[a], rows[b]]])
            }
        };
        let distances = Distances::pairwise(count, between)?;
        check(&labels, |a, b| distances.between(a, b))?;
        Ok(distances)
    }
}

/// Finds each label among a matrix's `names`: as written, or else as the same number or word.
fn rows_of(labels: &[String], names: &[String], numeric: bool) -> Result<Vec<usize>, MetricError> {
    let loosely = |name: &String| match name.parse::<f64>() {
        Ok(number) if numeric => number.to_string(),
        _ => name.to_lowercase(),
    };
    let mut rows: HashMap<String, usize> = names.iter().map(loosely).zip(0..).collect();
    rows.extend(names.iter().cloned().zip(0..));
    let row = |label: &String| rows.get(label).or_else(|| rows.get(&loosely(label))).copied();
    labels.iter().map(|label| row(label).ok_or_else(|| MetricError::MissingLabel(label.clone()))).collect()
}

fn check(labels: &[String], between: impl Fn(usize, usize) -> f64) -> Result<(), MetricError> {
    for a in 0..labels.len() {
        for b in a..labels.len() {
            let there = between(a, b);
            let back = between(b, a);
            let names = || (labels[a].clone(), labels[b].clone());
            if a == b && there != 0.0 {
                return Err(MetricError::Diagonal { label: labels[a].clone(), distance: there });
            }
            if let Some(distance) = [there, back].into_iter().find(|d| !(d.is_finite() && *d >= 0.0)) {
                let (a, b) = names();
                return Err(MetricError::NotADistance { a, b, distance });
            }
            if (there - back).abs() > ROUNDING * there {
                let (a, b) = names();
                return Err(MetricError::Asymmetric { a, b, there, back });
            }
        }
    }
    Ok(())
}
