//! The plots that a document can hold. All numbers must be finite.

/// A plot, as data.
#[derive(Debug, Clone, PartialEq)]
pub enum Plot {
    /// Estimates with their intervals, over shaded bands.
    Intervals {
        /// The estimates, from the top.
        rows: Vec<Estimate>,
        /// The bands. Without any, a line marks zero.
        bands: Vec<Band>,
    },
    /// A square matrix of counts, shaded by each row's shares.
    HeatMap {
        /// The labels of the rows and columns.
        labels: Vec<String>,
        /// The counts, row by row.
        rows: Vec<Vec<f64>>,
    },
    /// One bar for each row, divided among the parts.
    Shares {
        /// The names of the parts; at most eight have colours of their own.
        parts: Vec<String>,
        /// Each row's name and amounts.
        rows: Vec<(String, Vec<f64>)>,
    },
    /// Counts in bins of equal width.
    Histogram {
        /// Where the first bin starts and the last ends.
        range: (f64, f64),
        /// The counts.
        counts: Vec<u64>,
        /// Labelled vertical lines.
        marks: Vec<(String, f64)>,
    },
    /// Points.
    Scatter {
        /// The names of the two axes.
        axes: [String; 2],
        /// The points.
        points: Vec<(f64, f64)>,
        /// Labelled horizontal lines, each in a band of its limits.
        marks: Vec<Estimate>,
    },
    /// Lines through points.
    Lines {
        /// The names of the two axes.
        axes: [String; 2],
        /// The lines.
        series: Vec<Series>,
    },
}

/// An estimate with its interval.
#[derive(Debug, Clone, PartialEq)]
pub struct Estimate {
    /// What is estimated.
    pub label: String,
    /// The estimate.
    pub value: f64,
    /// The limits, if there are any.
    pub limits: Option<(f64, f64)>,
}

/// A named range that reaches up to the next band.
#[derive(Debug, Clone, PartialEq)]
pub struct Band {
    /// Its name.
    pub label: String,
    /// Where it starts.
    pub from: f64,
}

/// A named line.
#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    /// Its name.
    pub label: String,
    /// Its points, from left to right.
    pub points: Vec<(f64, f64)>,
}

impl Plot {
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Intervals { rows, .. } => rows.is_empty(),
            Self::HeatMap { rows, .. } => rows.is_empty(),
            Self::Shares { rows, .. } => rows.is_empty(),
            Self::Histogram { counts, .. } => counts.is_empty(),
            Self::Scatter { points, .. } => points.is_empty(),
            Self::Lines { series, .. } => series.iter().all(|line| line.points.len() < 2),
        }
    }
}
