//! Inter-rater reliability: Krippendorff's alpha, its sibling coefficients, confidence intervals,
//! and reports that compare them.
//!
//! Each command of the `coincide` program is a function here. It takes a [`Dataset`] and [`Options`],
//! and returns a plain result that is also an [`Analysis`]: it prints, and saves in every [`Format`].
//! Nothing in this crate prints or exits by itself. It computes no statistic either: it checks a request,
//! has the analyses run, and words their results.
//!
//! ```
//! use coincide::{Analysis, CoefficientName, Dataset, Format, Options, Ratings};
//!
//! let ratings = Ratings::from_rows([["yes", "yes"], ["no", "no"], ["no", "yes"], ["no", "no"]])?;
//! let table = coincide::estimate(&Dataset::from(ratings), &Options::default())?;
//! assert_eq!(table.row(CoefficientName::Cohen)?.value()?, 0.5);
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
//! | How large is the error of a score, between raters and within one? | [`measure()`] |
//! | Do two coefficients, groups or variables differ? | [`compare()`] |
//! | Can a candidate stand in for a rater? | [`judge()`] |
//! | How do the coefficients behave under a design? | [`simulate()`], [`sweep()`] |
//! | How many units are needed? | [`plan()`] |
//!
//! A front end builds a [`Request`] from named options, and runs that.
//!
//! For one number, use a coefficient directly: [`Alpha`], or one of the [`siblings`].

mod alpha;
mod compare;
mod diagnose;
mod error;
mod estimate;
mod examples;
mod findings;
mod input;
pub mod inspect;
mod judge;
mod measure;
mod options;
mod output;
mod plan;
mod refusals;
mod report;
mod request;
mod saved;
mod selection;
mod simulate;
mod skipped;
mod words;

pub use coincide_alpha::Alpha;
pub use coincide_analysis::compare::Between;
pub use coincide_analysis::measure::{Means, Quantity};
pub use coincide_analysis::{
    AlphaTable, Choice, Ci, CoefficientName, DiagnoseTable, Family, Progress, Tables, Variant, Variants,
};
pub use coincide_bootstrap as bootstrap;
pub use coincide_data::{Coding, Dataset, Layout, Level, Ratings, ReadOptions, Source};
pub use coincide_inference::{
    Coefficient, Confidence, Interval, RaterSampling, Sampling, Sides, Statistic, Undefined,
};
pub use coincide_metrics::{Custom, Metric, MetricError};
pub use coincide_render as render;
pub use coincide_siblings as siblings;
pub use coincide_siblings::Unfit;
pub use coincide_simulate::{
    Basis, Design, Error as DesignError, Generator, Goal, Kind, Noise, Parameter, Sweep,
};
pub use ndarray;

pub use alpha::alpha;
pub use compare::compare;
pub use diagnose::diagnose;
pub use error::{Error, Result};
pub use estimate::estimate;
pub use examples::Example;
pub use judge::{Candidates, judge};
pub use measure::measure;
pub use options::{IccDefinition, IccModel, IccUnit, Options};
pub use output::{Analysis, Format, write_whole};
pub use plan::plan;
pub use report::report;
pub use request::{Command, Declaration, Job, Request, Shape, Topic};
pub use saved::Saved;
pub use selection::{Selection, coefficients};
pub use simulate::{simulate, sweep};

/// Ratings, and how files are read into them.
pub mod data {
    pub use coincide_data::{
        Answer, Builder, Case, Coding, Column, Counted, Dataset, Decimal, Doubt, Duplicates, Error,
        ErrorKind, Formula, Found, GroundTruth, InputRow, InspectedColumn, Inspection, Invalid, Key,
        LabelledMatrix, Layout, Level, Message, Names, Note, Number, Occasions, Outcome, Part, Place, Plain,
        Question, Quotes, Ratings, ReadOptions, Reader, Reading, Reason, Result, Role, Scale, Setting, Size,
        SkippedRow, Source, Spelling, Table, Unit, Value, Variable, format_number, limits,
        quiet_parser_panics, widen,
    };
}

/// What an estimate is made of, tail areas, and the intervals that need no random numbers.
pub mod inference {
    pub use coincide_inference::{
        Bounds, Coefficient, Confidence, ConfidenceCurve, ConfidenceError, Difference, Interval, Method,
        PairBatch, PairSample, Parts, RaterSampling, RaterVariance, Sample, Sampled, Sampling, SamplingUnits,
        Sides, Statistic, Test, Undefined, intervals, jackknife, tails, weighted, weighted_mean,
    };
}

/// What the analyses return. Every number is finite, and an absent one is `None`.
pub mod results {
    pub use coincide_analysis::audit::{
        AlphaSummary, Category, Exclusion, Row, Unit, VariableAudit, Working,
    };
    pub use coincide_analysis::compare::Comparison;
    pub use coincide_analysis::description::{Description, Repetition, Values};
    pub use coincide_analysis::diagnose::{CategoryAlpha, Confusion, Diagnosis, Dispute, Influence, Pair};
    pub use coincide_analysis::estimate::{Estimate, Resampling};
    pub use coincide_analysis::figures::Figures;
    pub use coincide_analysis::headline::{Counterpart, Verdict};
    pub use coincide_analysis::judge::Judgement;
    pub use coincide_analysis::matrix::Matrix;
    pub use coincide_analysis::measure::{Compared, Contrast, Differences, Enough, LineLimits, Measurement};
    pub use coincide_simulate::Behaviour;

    pub use crate::alpha::AlphaAudit;
    pub use crate::compare::Comparisons;
    pub use crate::diagnose::Diagnoses;
    pub use crate::estimate::Estimates;
    pub use crate::findings::{Finding, FindingKind};
    pub use crate::input::Input;
    pub use crate::judge::Judgements;
    pub use crate::measure::{Measurements, VariableMeasures};
    pub use crate::plan::Plan;
    pub use crate::report::{Chapter, Headline, Report};
    pub use crate::simulate::{Simulated, Swept};
    pub use crate::skipped::Skipped;
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
