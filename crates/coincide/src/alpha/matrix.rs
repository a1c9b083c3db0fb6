//! A square table over the values of a scale, in a document.

use coincide_analysis::figures::HEAT_MAP_VALUES;
use coincide_analysis::matrix::Matrix;
use coincide_render::{Document, Plot};

use crate::words::{amount, tally};

pub(super) fn show_coincidences(document: &mut Document, matrix: &Matrix) {
    show(document, matrix, tally, |row| tally(row.iter().flatten().sum()));
    heat_map(document, matrix);
}

pub(super) fn show_distances(document: &mut Document, matrix: &Matrix) {
    show(document, matrix, amount, |_| String::new());
}

fn show(
    document: &mut Document,
    matrix: &Matrix,
    write: fn(f64) -> String,
    total: fn(&[Option<f64>]) -> String,
) {
    let labels: Vec<String> = matrix.labels.iter().map(|label| format!(">{label}")).collect();
    let header: Vec<&str> =
        ["Value"].into_iter().chain(labels.iter().map(String::as_str)).chain([">Total"]).collect();
    let rows = matrix.labels.iter().zip(&matrix.cells).map(|(label, row)| {
        let mut cells = vec![label.clone()];
        cells.extend(row.iter().map(|cell| cell.map(write).unwrap_or_default()));
        cells.push(total(row));
        cells
    });
    document.table(&header, rows);
}

pub(crate) fn heat_map(document: &mut Document, matrix: &Matrix) {
    let size = matrix.labels.len();
    let is_square = matrix.cells.len() == size && matrix.cells.iter().all(|row| row.len() == size);
    if is_square && (2..=HEAT_MAP_VALUES).contains(&size) {
        let rows =
            matrix.cells.iter().map(|row| row.iter().map(|cell| cell.unwrap_or(0.0)).collect()).collect();
        let caption = "Coincidences: what the other raters said when one gave the value of the row. \
            Agreement lies on the diagonal.";
        document.figure(Plot::HeatMap { labels: matrix.labels.clone(), rows }, caption);
    }
}
