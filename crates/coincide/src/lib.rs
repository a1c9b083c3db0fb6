//! Inter-rater reliability: Krippendorff's alpha, its sibling coefficients, confidence intervals,
//! and reports that compare them.
//!
//! Each command of the `coincide` program is a function here. It takes a [`Dataset`] and [`Options`],
//! and returns a plain result that is also an [`Analysis`]: it prints, and saves in every [`Format`].
//! Nothing in this crate prints or exits by itself.
//!
//! ```
//! use coincide::{Analysis, Dataset, Format, Options, Ratings};
//!
//! let ratings = Ratings::from_rows([["yes", "yes"], ["no", "no"], ["no", "yes"], ["no", "no"]])?;
//! let options = Options { coefficient: vec!["alpha".parse()?, "cohen".parse()?], ..Options::default() };
//! let table = coincide::estimate(&Dataset::from(ratings), &options)?;
//! assert_eq!(table.rows[1].estimate, Some(0.5));
//! assert!(table.render(Format::Latex)?.contains("\\toprule"));
//! # Ok::<(), coincide::Error>(())
//! ```
//!
//! | Question | Function |
//! |---|---|
//! | How reliable are the ratings, and why do the coefficients differ? | [`report()`] |
//! | What are the coefficients? | [`estimate()`] |
//! | How was alpha worked out? | [`alpha()`] |
//! | Which rater, category or unit causes the disagreement? | [`diagnose()`] |
//! | Do two coefficients, groups or variables differ? | [`compare()`] |
//! | Can a candidate stand in for a rater? | [`judge()`] |
//! | How do the coefficients behave under a design? | [`simulate()`], [`sweep()`] |
//! | How many units are needed? | [`plan()`] |
//!
//! A front end builds a [`Request`] from named options, and runs that.
//!
//! For one number, use a coefficient directly: [`Alpha`], or one of the [`siblings`].

mod alpha;
mod catalogue;
mod compare;
mod diagnose;
mod error;
mod estimate;
mod examples;
mod input;
pub mod inspect;
mod judge;
mod options;
mod output;
mod pairing;
mod plan;
mod report;
mod request;
mod simulate;
mod words;

pub use coincide_alpha::Alpha;
pub use coincide_bootstrap as bootstrap;
pub use coincide_data as data;
pub use coincide_data::{Coding, Dataset, Layout, Level, Ratings, ReadOptions, Source};
pub use coincide_inference as inference;
pub use coincide_inference::{Coefficient, Confidence, Sides, Statistic, Undefined};
pub use coincide_metrics::{Custom, Metric, MetricError};
pub use coincide_render as render;
pub use coincide_siblings as siblings;
pub use ndarray;

pub use alpha::{AlphaTable, alpha};
pub use catalogue::{Selection, coefficients};
pub use compare::{Between, compare};
pub use diagnose::{DiagnoseTable, diagnose};
pub use error::{Error, Result};
pub use estimate::estimate;
pub use examples::Example;
pub use judge::{Candidates, judge};
pub use options::{Ci, IccDefinition, IccModel, IccUnit, Options, Progress, Tables};
pub use output::{Analysis, Format, Saved, write_whole};
pub use plan::{Basis, Goal, plan};
pub use report::report;
pub use request::{Command, Declaration, Job, Request, Shape, Topic};
pub use simulate::{Design, Generator, Kind, Noise, Parameter, Sweep, simulate, sweep};

/// What the analyses return. Every number is finite, and an absent one is `None`.
pub mod results {
    pub use crate::alpha::{AlphaAudit, AlphaSummary, Category, Matrix, Row, Unit, VariableAudit, Working};
    pub use crate::compare::{Comparison, Comparisons};
    pub use crate::diagnose::{CategoryAlpha, Confusion, Diagnoses, Diagnosis, Dispute, Influence, Pair};
    pub use crate::estimate::{Estimate, Estimates, Resampling, Skipped};
    pub use crate::input::{Description, Input, Values};
    pub use crate::judge::{Judgement, Judgements};
    pub use crate::plan::Plan;
    pub use crate::report::{Chapter, Differences, Figures, Finding, FindingKind, Headline, Report, Verdict};
    pub use crate::simulate::{Behaviour, Simulated, Swept};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
