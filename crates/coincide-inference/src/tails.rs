//! Tail areas and critical values, accurate at any degrees of freedom.
//!
//! statrs supplies the normal and chi-squared distributions. Its t and F distributions are wrong or
//! never return beyond about ten million degrees of freedom, so those use our own incomplete beta
//! function. Arguments outside a function's domain give NaN, never a panic.
#![allow(clippy::disallowed_types, reason = "this is the one module that wraps statrs")]

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

use crate::incomplete_beta::BetaTails;

const AS_GOOD_AS_INFINITE_DF: f64 = 1e18;

/// Returns the standard normal probability above `z`.
pub fn normal_upper(z: f64) -> f64 {
    Normal::standard().sf(z)
}

/// Returns the z with probability `tail` above it.
pub fn normal_critical(tail: f64) -> f64 {
    if (0.0..=1.0).contains(&tail) { -Normal::standard().inverse_cdf(tail) } else { f64::NAN }
}

/// Returns `ln n!`.
pub fn ln_factorial(n: u64) -> f64 {
    statrs::function::factorial::ln_factorial(n)
}

/// Returns the chi-squared probability above `x`.
pub fn chi_squared_upper(x: f64, df: f64) -> f64 {
    match ChiSquared::new(df) {
        Ok(distribution) if !x.is_nan() => distribution.sf(x),
        _ => f64::NAN,
    }
}

/// Returns the chi-squared value with probability `tail` above it.
pub fn chi_squared_critical(tail: f64, df: f64) -> f64 {
    // Chi-squared over its degrees of freedom is F with infinitely many in the denominator.
    df * f_critical(tail, df, AS_GOOD_AS_INFINITE_DF)
}

/// Returns the chi-squared value with probability `tail` below it.
pub fn chi_squared_lower_critical(tail: f64, df: f64) -> f64 {
    df / f_critical(tail, AS_GOOD_AS_INFINITE_DF, df)
}

/// Returns the probability of Student's t above `t`.
pub fn t_upper(t: f64, df: f64) -> f64 {
    let beyond = f_upper(t * t, 1.0, df) / 2.0;
    if t < 0.0 { 1.0 - beyond } else { beyond }
}

/// Returns the t with probability `tail` above it.
pub fn t_critical(tail: f64, df: f64) -> f64 {
    #[derive(Clone, Copy)]
    struct Quantile {
        tail: f64,
        df: f64,
        t: f64,
    }
    thread_local! {
        // The rows of a table nearly all ask for the same one.
        static LATEST: std::cell::Cell<Option<Quantile>> = const { std::cell::Cell::new(None) };
    }
    if let Some(latest) = LATEST.get()
        && latest.tail == tail
        && latest.df == df
    {
        return latest.t;
    }
    // t² is F on 1 and df degrees of freedom.
    let t = if tail > 0.5 { -t_critical(1.0 - tail, df) } else { f_critical(2.0 * tail, 1.0, df).sqrt() };
    LATEST.set(Some(Quantile { tail, df, t }));
    t
}

/// Returns the F probability above `f`.
pub fn f_upper(f: f64, df1: f64, df2: f64) -> f64 {
    f_tails(f, df1, df2).upper
}

/// Returns the F with probability `tail` above it.
pub fn f_critical(tail: f64, df1: f64, df2: f64) -> f64 {
    if !(df1 > 0.0 && df2 > 0.0 && (0.0..=1.0).contains(&tail)) {
        return f64::NAN;
    }
    if tail > 0.5 {
        return 1.0 / f_critical(1.0 - tail, df2, df1);
    }
    if tail == 0.0 {
        return f64::INFINITY;
    }
    solve_f(tail, df1, df2)
}

/// Runs Newton's method on the log of the tail against ln F, which is concave, inside a bracket.
fn solve_f(tail: f64, df1: f64, df2: f64) -> f64 {
    /// ln F stays where F, and its product with any degrees of freedom, is a float.
    const WIDEST: f64 = 600.0;
    /// With few degrees of freedom, Fisher's normal approximation would start far out in the tail.
    const HIGHEST_START: f64 = 2.0;
    /// Enough for bisection alone to reach the tolerance.
    const MOST_STEPS: usize = 200;
    const TOLERANCE: f64 = 1e-11;

    let mut low = -WIDEST;
    let mut high = WIDEST;
    let mut log_f = (normal_critical(tail) * (2.0 / df1 + 2.0 / df2).sqrt()).min(HIGHEST_START);
    for _ in 0..MOST_STEPS {
        let tails = f_tails(log_f.exp(), df1, df2);
        if tails.upper > tail {
            low = log_f;
        } else {
            high = log_f;
        }
        let step = (tails.upper / tail).ln() * tails.upper / tails.kernel;
        if step.abs() < TOLERANCE {
            return (log_f + step).exp();
        }
        log_f = if (low..high).contains(&(log_f + step)) { log_f + step } else { f64::midpoint(low, high) };
    }
    log_f.exp()
}

/// `df1 F / (df1 F + df2)` has the beta distribution with parameters `df1 / 2` and `df2 / 2`.
fn f_tails(f: f64, df1: f64, df2: f64) -> BetaTails {
    let odds = if f <= 0.0 { 0.0 } else { f * df1 / df2 };
    BetaTails::at(1.0 / (1.0 + 1.0 / odds), 1.0 / (1.0 + odds), df1 / 2.0, df2 / 2.0)
}
