//! A square table over the values of a scale.

use coincide_data::Ratings;
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::util::finite;

/// A square table over the values of a scale.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Matrix {
    /// The values.
    pub labels: Vec<String>,
    /// The cells, row by row. One that a float cannot hold is absent.
    pub cells: Vec<Vec<Option<f64>>>,
}

impl Matrix {
    pub(crate) fn new<T: Copy + Into<Option<f64>>>(ratings: &Ratings, cells: &Array2<T>) -> Self {
        Self {
            labels: (0..cells.nrows()).map(|value| ratings.scale().label(value).into()).collect(),
            cells: cells
                .rows()
                .into_iter()
                .map(|row| row.iter().map(|&cell| cell.into().and_then(finite)).collect())
                .collect(),
        }
    }
}
