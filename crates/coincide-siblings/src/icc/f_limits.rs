//! The F interval of McGraw and Wong (1996).
//!
//! Each of their limits is the intraclass correlation with MS_R divided or multiplied by an F quantile.
//! For ICC(1), `(F_L - 1) / (F_L + k - 1)` with `F_L = F / F*` is `(MS_R/F* - MS_W) / (MS_R/F* + (k - 1) MS_W)`.

use coincide_inference::{Confidence, Interval, Undefined, tails};

use super::form::{Definition, IccForm, Measure, Model};
use super::mean_squares::MeanSquares;

/// With a fraction of a degree of freedom the quantile can be infinite. This gives the same limit.
const LARGEST_QUANTILE: f64 = 1e100;

pub(super) fn interval(
    table: &MeanSquares,
    form: IccForm,
    confidence: Confidence,
) -> Result<Interval, Undefined> {
    table.icc(form)?;
    let error_df = match form.model {
        Model::TwoWay(Definition::Agreement) => {
            satterthwaite_df(table, table.icc(IccForm { measure: Measure::Single, ..form })?)
        }
        _ if table.residual.value > 0.0 => table.residual.df,
        _ => return Err(Undefined::NoSamplingVariation),
    };
    if !(error_df > 0.0 && table.units.value > 0.0) {
        return Err(Undefined::NoSamplingVariation);
    }
    let quantile = |df1, df2| tails::f_critical(confidence.tail(), df1, df2).min(LARGEST_QUANTILE);
    let icc_with = |factor: f64| {
        let scaled = MeanSquares { units: table.units.times(factor), ..*table };
        scaled.icc(form).unwrap_or(f64::NEG_INFINITY)
    };
    let lower = icc_with(1.0 / quantile(table.units.df, error_df));
    let upper = icc_with(quantile(error_df, table.units.df));
    Ok(confidence.interval(lower, upper, table.bounds(form)))
}

/// Returns the degrees of freedom of `a MS_C + b MS_E`, where ρ is ICC(A,1). The paper's a and b are
/// these over 1 - ρ, which cancels.
fn satterthwaite_df(table: &MeanSquares, rho: f64) -> f64 {
    let MeanSquares { raters, residual, k, n, .. } = *table;
    let a = k * rho / n;
    let b = (1.0 - rho) + k * rho * (n - 1.0) / n;
    let of_raters = a * raters.value;
    let of_residual = b * residual.value;
    (of_raters + of_residual).powi(2) / (of_raters.powi(2) / raters.df + of_residual.powi(2) / residual.df)
}
