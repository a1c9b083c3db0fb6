//! Measurements as the cells of a table.

use coincide_analysis::measure::{Measurement, Quantity};

use crate::output::columns::columns;
use crate::words::{self, amount, fixed, percent};

columns!(&'a Measurement, |row| row {
    variable,
    group,
    quantity,
    rater,
    other,
    estimate,
    lower,
    upper,
    undefined,
    confidence,
    interval,
    interval_undefined,
    units,
    raters,
    repeats,
    contrast,
    between,
    coefficient,
    variant,
});

/// One value with its intervals: a row for each method.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a>(&'a [Measurement]);

/// Lists the entries of a quantity.
pub(crate) fn entries(rows: &[Measurement], quantity: Quantity) -> impl Iterator<Item = Entry<'_>> + Clone {
    let is_same = |a: &Measurement, b: &Measurement| {
        (a.quantity, &a.rater, &a.other) == (b.quantity, &b.rater, &b.other)
            && (a.raters, a.repeats, a.coefficient, a.variant)
                == (b.raters, b.repeats, b.coefficient, b.variant)
    };
    rows.chunk_by(is_same).map(Entry).filter(move |entry| entry.row().quantity == quantity)
}

impl<'a> Entry<'a> {
    /// Returns the row of the first method.
    pub fn row(self) -> &'a Measurement {
        &self.0[0]
    }

    fn writer(self) -> fn(f64) -> String {
        use Quantity::{AgreementInter, AgreementIntra, Cv, CvLog, IccInter, IccIntra, IccMean};
        match self.row().quantity {
            IccInter | IccIntra | IccMean | AgreementInter | AgreementIntra => fixed,
            Cv | CvLog => percent,
            _ => amount,
        }
    }

    pub fn value(self) -> String {
        self.row().estimate.map_or("undefined".into(), self.writer())
    }

    pub fn limits(self) -> String {
        let of_row = |row: &Measurement| match row.interval_undefined {
            Some(_) => "none".into(),
            None => words::limits(row.lower, row.upper, self.writer()),
        };
        Vec::from_iter(self.0.iter().filter(|row| row.interval.is_some()).map(of_row)).join("; ")
    }

    /// Writes `value (limits)`.
    pub fn in_brackets(self) -> String {
        self.named("")
    }

    /// Writes `value (name limits)`.
    pub fn named(self, interval_name: &str) -> String {
        if self.0.iter().all(|row| row.limits().is_err()) {
            return self.value();
        }
        format!("{} ({})", self.value(), format!("{interval_name} {}", self.limits()).trim_start())
    }
}
