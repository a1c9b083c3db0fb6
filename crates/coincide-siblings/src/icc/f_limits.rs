//! The F intervals of McGraw and Wong (1996), and of Eliasziw and others (1994) for repeats.
//!
//! Each of their limits is the intraclass correlation with one mean square divided or multiplied by an F quantile.
//! For ICC(1), `(F_L - 1) / (F_L + k - 1)` with `F_L = F / F*` is `(MS_R/F* - MS_W) / (MS_R/F* + (k - 1) MS_W)`.

use coincide_inference::{Confidence, Interval, Undefined, tails};

use super::form::{Definition, IccForm, Measure, Model};
use super::mean_squares::{MeanSquares, Term, Terms};
use super::variances::Share;

/// With a fraction of a degree of freedom the quantile can be infinite. This gives the same limit.
const LARGEST_QUANTILE: f64 = 1e100;

pub(super) fn of_form(
    table: &MeanSquares,
    form: IccForm,
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    table.icc(form)?;
    let error_df = match form.model {
        Model::TwoWay(Definition::Agreement) => {
            error_df(table, table.share(IccForm { measure: Measure::Single, ..form }))?
        }
        _ if table.residual.value > 0.0 => table.residual.df,
        _ => return Err(Undefined::NoSamplingVariation),
    };
    let Interval { lower, upper } = of_units(table, table.share(form), error_df, confidence)?;
    Ok(confidence.interval(lower, upper, table.bounds(form)))
}

/// Returns the limits of `u / (u + error)`, where the error has some degrees of freedom.
pub(super) fn of_units(
    table: &MeanSquares,
    share: Share,
    error_df: f64,
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    if table.units.value <= 0.0 {
        return Err(Undefined::NoSamplingVariation);
    }
    let with_factor = |factor: f64| MeanSquares { units: table.units.times(factor), ..*table };
    limits(with_factor, share, [table.units.df, error_df], confidence)
}

/// Returns the degrees of freedom of the error that the units' mean square is set against. For ICC(A,1) with
/// the estimate ρ, that is `a MS_C + b MS_E`, with `a = k ρ / n` and `b = 1 - ρ + k ρ (n - 1) / n`.
pub(super) fn error_df(table: &MeanSquares, share: Share) -> Result<f64, Undefined> {
    let Terms { raters, residual, within_cells, .. } = table.terms(share);
    Ok(satterthwaite_df([raters, residual, within_cells], table.value_of(share)?))
}

/// Returns the limits of the intra-rater correlation, which sets the mean square within cells against all others.
#[cfg(feature = "reml")]
pub(super) fn intra_rater(
    table: &MeanSquares,
    share: Share,
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    let within_cells = table.within_cells();
    if within_cells.value <= 0.0 {
        return Err(Undefined::NoSamplingVariation);
    }
    // With ρ at zero, the terms are those of the numerator alone.
    let Terms { units, raters, residual, .. } = table.terms(share);
    let df = satterthwaite_df([units, raters, residual], 0.0);
    let with_factor = |factor: f64| table.with_within_cells(within_cells.times(1.0 / factor));
    limits(with_factor, share, [df, within_cells.df], confidence)
}

/// `with_factor` multiplies the F ratio of a table, which has the degrees of freedom given.
fn limits(
    with_factor: impl Fn(f64) -> MeanSquares,
    share: Share,
    [df1, df2]: [f64; 2],
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    if !(df1 > 0.0 && df2 > 0.0) {
        return Err(Undefined::NoSamplingVariation);
    }
    let quantile = |df1, df2| tails::f_critical(confidence.tail(), df1, df2).min(LARGEST_QUANTILE);
    let value_with = |factor: f64| with_factor(factor).value_of(share).unwrap_or(f64::NEG_INFINITY);
    Ok(Interval { lower: value_with(1.0 / quantile(df1, df2)), upper: value_with(quantile(df2, df1)) })
}

/// Satterthwaite's `(Σ t)² / Σ (t²/df)`, for the terms t of `numerator - ρ × denominator`.
fn satterthwaite_df(terms: [Term; 3], rho: f64) -> f64 {
    let sum: f64 = terms.iter().map(|term| term.excess_over(rho)).sum();
    sum.powi(2) / terms.iter().map(|term| term.excess_over(rho).powi(2) / term.df).sum::<f64>()
}
