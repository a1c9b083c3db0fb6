//! From mean squares to an intraclass correlation, its standard error and its test.

use coincide_inference::{Bounds, Test, Undefined};

use super::form::{IccForm, Measure};
use super::variances::{Share, Variances};
use crate::mean_square::MeanSquare;

/// A denominator below this share of its terms is rounding.
const NEGLIGIBLE_SHARE: f64 = 1e-12;

/// The table of an analysis of variance. The names in brackets are McGraw and Wong's (1996). With
/// repeats, it is the table of the cells' means, so each mean square is the usual one over m.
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
    pub repeats: Option<Repeats>,
    /// The ratings of a unit.
    pub k: f64,
    /// The ratings of a rater.
    pub n: f64,
    /// The scores in an average. With complete data it is k.
    pub scores_averaged: f64,
    /// False if there are nearly as many raters as repeated ratings, so that little is left for the residual.
    pub is_residual_identified: bool,
}

/// A rater's several scores of one unit.
#[derive(Debug, Clone, Copy)]
pub(super) struct Repeats {
    pub within_cells: MeanSquare,
    /// The scores in a cell.
    pub m: f64,
}

/// An intraclass correlation, before the division.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ratio {
    pub numerator: f64,
    pub denominator: f64,
}

/// What one mean square adds to the numerator and the denominator, which are linear in them all.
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

/// The term of each mean square.
#[derive(Debug, Clone, Copy)]
pub(super) struct Terms {
    pub units: Term,
    pub raters: Term,
    pub residual: Term,
    pub within_cells: Term,
}

impl Terms {
    pub fn all(self) -> [Term; 4] {
        [self.units, self.raters, self.residual, self.within_cells]
    }
}

impl MeanSquares {
    /// Solves the expected mean squares: `k u + c` between units, `n r + c` between raters, and c. With repeats,
    /// c is `i + e/m`, and that within cells is e.
    pub fn variances(&self) -> Variances {
        let c = self.residual.value;
        let (interaction, residual) = match self.repeats {
            Some(Repeats { within_cells, m }) => (c - within_cells.value / m, within_cells.value),
            None => (0.0, c),
        };
        Variances {
            units: (self.units.value - c) / self.k,
            raters: (self.raters.value - c) / self.n,
            interaction,
            residual,
        }
    }

    /// Returns the mean square within cells, which is zero without repeats.
    pub fn within_cells(&self) -> MeanSquare {
        self.repeats.map_or(MeanSquare { value: 0.0, df: 1.0 }, |repeats| repeats.within_cells)
    }

    pub fn with_within_cells(self, within_cells: MeanSquare) -> Self {
        Self { repeats: self.repeats.map(|repeats| Repeats { within_cells, ..repeats }), ..self }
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

    pub fn share(&self, form: IccForm) -> Share {
        let scores = match form.measure {
            Measure::Single => 1.0,
            Measure::Average => self.scores_averaged,
        };
        Share::of_model(form.model, scores)
    }

    fn ratio(&self, share: Share) -> Ratio {
        let variances = self.variances();
        Ratio {
            numerator: variances.weighted_by(share.numerator),
            denominator: variances.weighted_by(share.denominator),
        }
    }

    pub fn icc(&self, form: IccForm) -> Result<f64, Undefined> {
        self.value_of(self.share(form))
    }

    pub fn value_of(&self, share: Share) -> Result<f64, Undefined> {
        let Ratio { numerator, denominator } = self.ratio(share);
        let terms = self.terms(share).all();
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

    /// Returns the term of each mean square: the ratio with the others at zero.
    ///
    /// ICC(3,1) is `(MS_R - MS_E) / (MS_R + (k - 1) MS_E)`. So, but for a common factor, the term of MS_R
    /// is `MS_R` over `MS_R`, and that of MS_E is `-MS_E` over `(k - 1) MS_E`.
    pub fn terms(&self, share: Share) -> Terms {
        let Self { units, raters, residual, .. } = *self;
        let within_cells = self.within_cells();
        let none = self.zeroed();
        Terms {
            units: Term { ratio: Self { units, ..none }.ratio(share), df: units.df },
            raters: Term { ratio: Self { raters, ..none }.ratio(share), df: raters.df },
            residual: Term { ratio: Self { residual, ..none }.ratio(share), df: residual.df },
            within_cells: Term {
                ratio: none.with_within_cells(within_cells).ratio(share),
                df: within_cells.df,
            },
        }
    }

    pub fn zeroed(&self) -> Self {
        Self {
            units: self.units.times(0.0),
            raters: self.raters.times(0.0),
            residual: self.residual.times(0.0),
            ..self.with_within_cells(self.within_cells().times(0.0))
        }
    }

    /// The delta method. Under normality the mean squares are independent, each with variance `2 MS² / df`.
    pub fn standard_error(&self, form: IccForm) -> Result<f64, Undefined> {
        let icc = self.icc(form)?;
        let share = self.share(form);
        let variance: f64 =
            self.terms(share).all().iter().map(|term| 2.0 * term.excess_over(icc).powi(2) / term.df).sum();
        Ok(variance.sqrt() / self.ratio(share).denominator)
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
