//! From mean squares to an intraclass correlation, its standard error and its test.

use coincide_inference::{Bounds, Test, Undefined};

use super::form::{Definition, IccForm, Measure, Model};

/// A denominator below this share of its terms is rounding.
const NEGLIGIBLE_SHARE: f64 = 1e-12;

#[derive(Debug, Clone, Copy)]
pub(super) struct MeanSquare {
    pub value: f64,
    pub df: f64,
}

impl MeanSquare {
    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, ..self }
    }
}

/// The table of an analysis of variance. The names in brackets are McGraw and Wong's (1996).
#[derive(Debug, Clone, Copy)]
pub(super) struct MeanSquares {
    /// Between units (MS_R).
    pub units: MeanSquare,
    /// Between raters (MS_C). Only absolute agreement in the two-way model uses it.
    pub raters: MeanSquare,
    /// How far MS_C was raised to keep the raters' variance from being negative, as REML does.
    pub raters_raised_by: f64,
    /// The residual (MS_E), or in the one-way model everything within units (MS_W).
    pub residual: MeanSquare,
    /// The ratings of a unit.
    pub k: f64,
    /// The ratings of a rater.
    pub n: f64,
    /// The scores in an average. With complete data it is k.
    pub scores_averaged: f64,
    /// False if there are nearly as many raters as repeated ratings, so that little is left for the residual.
    pub is_residual_identified: bool,
}

/// The variance components.
#[derive(Debug, Clone, Copy)]
pub(super) struct Variances {
    pub units: f64,
    pub raters: f64,
    pub residual: f64,
}

/// An intraclass correlation, before the division.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ratio {
    pub numerator: f64,
    pub denominator: f64,
}

/// What one mean square adds to the numerator and the denominator, which are linear in the three.
#[derive(Debug, Clone, Copy)]
pub(super) struct Term {
    ratio: Ratio,
    pub df: f64,
}

impl Term {
    /// Returns its part in `numerator - icc × denominator`. The parts add up to zero at the estimate.
    pub fn excess_over(self, icc: f64) -> f64 {
        self.ratio.numerator - icc * self.ratio.denominator
    }
}

impl MeanSquares {
    /// Solves the expected mean squares: `k u + e` between units, `n r + e` between raters, and `e`.
    pub fn variances(&self) -> Variances {
        Variances {
            units: (self.units.value - self.residual.value) / self.k,
            raters: (self.raters.value - self.residual.value) / self.n,
            residual: self.residual.value,
        }
    }

    /// Fixed offsets make MS_C a non-central chi-squared, which varies less. Patnaik's (1949) approximation
    /// multiplies its degrees of freedom by `F² / (2 F - 1)`, with `F = MS_C / MS_E`.
    pub fn with_fixed_raters(mut self) -> Self {
        /// From here, MS_C is as good as known.
        const LARGEST_F: f64 = 1e9;
        let f = self.raters.value / self.residual.value;
        if f > 1.0 {
            let f = f.min(LARGEST_F);
            self.raters.df *= f * f / (2.0 * f - 1.0);
        }
        self
    }

    fn ratio(&self, form: IccForm) -> Ratio {
        let Variances { units, raters, residual } = self.variances();
        let error = match form.model {
            Model::TwoWay(Definition::Agreement) => raters + residual,
            Model::TwoWay(Definition::Consistency) | Model::OneWay => residual,
        };
        let scores = match form.measure {
            Measure::Single => 1.0,
            Measure::Average => self.scores_averaged,
        };
        Ratio { numerator: units, denominator: units + error / scores }
    }

    pub fn icc(&self, form: IccForm) -> Result<f64, Undefined> {
        let Ratio { numerator, denominator } = self.ratio(form);
        let terms = self.terms(form);
        let size: f64 =
            terms.iter().map(|term| term.ratio.numerator.abs() + term.ratio.denominator.abs()).sum();
        if size == 0.0 {
            Err(Undefined::NoVariation)
        } else if denominator > NEGLIGIBLE_SHARE * size {
            Ok((numerator / denominator).min(1.0))
        } else {
            Err(Undefined::NonPositiveVariance)
        }
    }

    /// Returns the term of each mean square: the ratio with the other two at zero.
    ///
    /// ICC(3,1) is `(MS_R - MS_E) / (MS_R + (k - 1) MS_E)`. So, but for a common factor, the term of MS_R
    /// is `MS_R` over `MS_R`, and that of MS_E is `-MS_E` over `(k - 1) MS_E`.
    pub fn terms(&self, form: IccForm) -> [Term; 3] {
        let Self { units, raters, residual, .. } = *self;
        let none = self.zeroed();
        [
            Term { ratio: Self { units, ..none }.ratio(form), df: units.df },
            Term { ratio: Self { raters, ..none }.ratio(form), df: raters.df },
            Term { ratio: Self { residual, ..none }.ratio(form), df: residual.df },
        ]
    }

    fn zeroed(&self) -> Self {
        Self {
            units: self.units.times(0.0),
            raters: self.raters.times(0.0),
            residual: self.residual.times(0.0),
            ..*self
        }
    }

    /// The delta method. Under normality the mean squares are independent, each with variance `2 MS² / df`.
    pub fn standard_error(&self, form: IccForm) -> Result<f64, Undefined> {
        let icc = self.icc(form)?;
        let variance: f64 =
            self.terms(form).iter().map(|term| 2.0 * term.excess_over(icc).powi(2) / term.df).sum();
        Ok(variance.sqrt() / self.ratio(form).denominator)
    }

    /// Tests that the units do not differ: `F = MS_R / MS_E`.
    pub fn test(&self) -> Option<Test> {
        let f = self.units.value / self.residual.value;
        (!f.is_nan()).then(|| Test::f(f, self.units.df, self.residual.df))
    }

    /// The lowest value that the analysis of variance can give is that of scores which are all residual.
    pub fn bounds(&self, form: IccForm) -> Bounds {
        let all_residual = Self { residual: MeanSquare { value: 1.0, ..self.residual }, ..self.zeroed() };
        Bounds { lowest: all_residual.icc(form).unwrap_or(f64::NEG_INFINITY), highest: 1.0 }
    }
}
