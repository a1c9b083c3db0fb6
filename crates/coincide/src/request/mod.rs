//! A command with its options, typed: what every front end builds, and the one place that runs it.

mod declarations;
mod given;

use std::path::PathBuf;

use coincide_data::{LabelledMatrix, Reader, message};
use serde_json::{Map, Value};

use declarations::{ALL_TABLES, Chosen, Comparing, Distances, Group, Requirement, Sources, Studying};
pub use declarations::{Command, Declaration, Shape, Topic};
use given::Given;

use crate::error::usage;
use crate::{
    AlphaTable, Basis, Between, Candidates, Coding, Dataset, Design, DiagnoseTable, Example, Goal, Level,
    Means, Options, ReadOptions, Result, Saved, Source, Sweep, Tables,
};

/// What to compute, from which input, read how.
///
/// ```
/// use coincide::{Command, Request};
///
/// let options = serde_json::json!({"example": "krippendorff2011", "level": "nominal", "coefficient": "alpha"});
/// let request = Request::new(Command::Estimate, options.as_object().unwrap().clone(), false)?;
/// let ratings = request.read(&mut request.reader(Vec::new())?)?;
/// assert!(request.run(Some(&ratings))?.analysis().render(coincide::Format::Text)?.contains("0.743"));
/// # Ok::<(), coincide::Error>(())
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Request {
    /// The analysis, with the options that are its own.
    pub job: Job,
    /// How to read the input, a codebook's options included.
    pub reading: ReadOptions,
    /// The coefficients and intervals.
    pub options: Options,
    /// A built-in data set to read.
    pub example: Option<Example>,
    /// Whether to build the long tables that are not shown, as a saved result needs.
    pub all_tables: bool,
    /// The codebook and the distances that it was made from.
    pub files: Vec<PathBuf>,
}

/// The analysis of a [`Request`]. Each variant holds the arguments of the function of its name.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the functions say what their arguments are")]
pub enum Job {
    Report {
        require: Option<f64>,
    },
    Estimate,
    Alpha {
        table: Option<AlphaTable>,
    },
    Diagnose {
        table: Option<DiagnoseTable>,
    },
    Measure {
        means: Means,
    },
    Compare {
        between: Option<Between>,
    },
    Judge {
        candidates: Candidates,
    },
    Simulate {
        design: Design,
    },
    Sweep {
        design: Design,
        sweep: Sweep,
    },
    Plan {
        design: Design,
        goal: Goal,
    },
    PlanFromPilot {
        raters: Option<u32>,
        goal: Goal,
    },
    /// Nothing but reading: for [`Reader::inspect`], or to draft a codebook.
    Read,
}

impl Request {
    /// Types and checks a command's options, given by the names in [`Command::options`]. It reads the
    /// codebook and the distances. `has_input` says whether the caller brings ratings.
    ///
    /// # Errors
    /// If an option is unknown or invalid, or a file that one names is unreadable.
    pub fn new(command: Command, options: Map<String, Value>, has_input: bool) -> Result<Self> {
        let mut given = Given(options);
        let Sources { example, codebook } = given.take()?;
        let Distances { distances } = given.take()?;
        if has_input && example.is_some() {
            return Err(usage(message!("both ratings and ", ["example"], " are given"), "give one"));
        }
        let all_tables = given.0.get("table").is_some_and(|table| table == ALL_TABLES)
            && given.0.remove("table").is_some();
        let mut options: Options = given.take()?;
        let job = job(command, &mut given, &options, has_input || example.is_some())?;
        let mut reading = ReadOptions { coding: given.take()?, ..given.take()? };
        if let Some(name) = given.0.keys().next() {
            return Err(usage(message!([name], (format!(" is no option of {command}"))), "leave it out"));
        }
        if !job.reads() && (reading != ReadOptions::default() || codebook.is_some()) {
            let remedy = message!(
                "name the pilot's file, or give ",
                ["raters"],
                " and ",
                ["categories"],
                " as numbers"
            );
            return Err(usage("reading options are given, but no ratings", remedy));
        }
        if let Some(path) = &codebook {
            reading = reading.or(read_codebook(path)?);
        }
        if let Some(path) = &distances {
            let matrix = LabelledMatrix::read(Source::path(path))?;
            // A distance to NA says that NA is a value.
            if matrix.has_missing_marker() && reading.coding.missing.is_none() {
                reading.coding.categories.get_or_insert_with(|| matrix.labels.clone());
            }
            options.set_distances(matrix)?;
        }
        options.check()?;
        let mut reading = options.reading_with_needs(&reading);
        reading.keep_rows = job == Job::Alpha { table: Some(AlphaTable::Rows) };
        if let Job::Judge { candidates } = &job {
            reading.needed_raters = candidates.candidate.clone();
        }
        let example = example.as_deref().map(Example::named).transpose()?;
        if let Some(example) = example {
            reading = example.reading(&reading);
        }
        Ok(Self {
            job,
            reading,
            options,
            example,
            all_tables,
            files: codebook.into_iter().chain(distances).collect(),
        })
    }

    /// Opens the example, or else `sources`.
    ///
    /// # Errors
    /// If there is neither.
    pub fn reader<'a>(&self, sources: Vec<Source<'a>>) -> Result<Reader<'a>> {
        match self.example {
            Some(example) => Ok(Reader::new([example.source()])),
            None if sources.is_empty() => Err(no_input()),
            None => Ok(Reader::new(sources)),
        }
    }

    /// Reads the ratings.
    ///
    /// # Errors
    /// As [`Reader::read`]. To answer a question, lay the answer's options over [`Request::reading`].
    pub fn read(&self, reader: &mut Reader<'_>) -> Result<Dataset> {
        let mut dataset = reader.read(&self.reading)?;
        dataset.reading.notes.splice(..0, self.example.map(Example::note));
        Ok(dataset)
    }

    /// Runs the analysis, on ratings if [`Job::reads`] them.
    ///
    /// # Errors
    /// As the analysis, or if the ratings are missing.
    pub fn run(&self, ratings: Option<&Dataset>) -> Result<Saved> {
        let options = &self.options;
        let data = || ratings.ok_or_else(no_input);
        let all = self.all_tables;
        Ok(match &self.job {
            Job::Report { .. } => crate::report(data()?, options)?.into(),
            Job::Estimate | Job::Read => crate::estimate(data()?, options)?.into(),
            Job::Alpha { table } => crate::alpha(data()?, options, Tables { chosen: *table, all })?.into(),
            Job::Diagnose { table } => {
                crate::diagnose(data()?, options, Tables { chosen: *table, all })?.into()
            }
            Job::Measure { means } => crate::measure(data()?, options, means)?.into(),
            Job::Compare { between } => crate::compare(data()?, options, *between)?.into(),
            Job::Judge { candidates } => crate::judge(data()?, options, candidates)?.into(),
            Job::Simulate { design } => crate::simulate(design, options.seed)?.into(),
            Job::Sweep { design, sweep } => crate::sweep(design, sweep, options)?.into(),
            Job::Plan { design, goal } => crate::plan(Basis::Design(design), goal, options)?.into(),
            Job::PlanFromPilot { raters: None, goal } => {
                crate::plan(Basis::Pilot(data()?), goal, options)?.into()
            }
            Job::PlanFromPilot { raters: Some(raters), goal } => {
                crate::plan(Basis::PilotWithRaters(data()?, *raters), goal, options)?.into()
            }
        })
    }

    /// Lists the variables of a report whose lower limit is below what is required.
    ///
    /// # Errors
    /// As [`Report::shortfalls`](crate::results::Report::shortfalls).
    pub fn shortfalls(&self, result: &Saved) -> Result<Vec<String>> {
        match (&self.job, result) {
            (Job::Report { require: Some(limit) }, Saved::Report(report)) => report.shortfalls(*limit),
            _ => Ok(Vec::new()),
        }
    }
}

impl Job {
    /// Tells whether it needs ratings.
    pub fn reads(&self) -> bool {
        !matches!(self, Self::Simulate { .. } | Self::Sweep { .. } | Self::Plan { .. })
    }
}

fn no_input() -> crate::Error {
    usage("there is no input", message!("give the ratings, or ", ["example"]))
}

#[cfg(feature = "codebook")]
fn read_codebook(path: &std::path::Path) -> Result<ReadOptions> {
    let name = path.display().to_string();
    let text =
        std::fs::read_to_string(path).map_err(|error| coincide_data::Error::from(error).in_file(&name))?;
    Ok(ReadOptions::from_codebook(&name, &text)?)
}

#[cfg(not(feature = "codebook"))]
fn read_codebook(_: &std::path::Path) -> Result<ReadOptions> {
    Err(usage("this build cannot read a codebook", "enable the feature \"codebook\""))
}

fn job(command: Command, given: &mut Given, options: &Options, has_input: bool) -> Result<Job> {
    Ok(match command {
        Command::Report => Job::Report { require: given.take::<Requirement>()?.require },
        Command::Estimate => Job::Estimate,
        Command::Alpha => Job::Alpha { table: given.take::<Chosen<AlphaTable>>()?.table },
        Command::Diagnose => Job::Diagnose { table: given.take::<Chosen<DiagnoseTable>>()?.table },
        Command::Measure => Job::Measure { means: given.take()? },
        Command::Compare => Job::Compare { between: given.take::<Comparing>()?.between },
        Command::Judge => Job::Judge { candidates: given.take()? },
        Command::Simulate => simulation(given, options)?,
        Command::Plan => plan(given, has_input)?,
        Command::Inspect | Command::Codebook => Job::Read,
    })
}

fn simulation(given: &mut Given, options: &Options) -> Result<Job> {
    let design = design(given, None)?;
    let Studying { sweep, repeats } = given.take()?;
    if sweep.is_none() && repeats.is_none() && options.coefficient.is_empty() {
        return Ok(Job::Simulate { design });
    }
    let mut sweep: Sweep = sweep.as_deref().map(str::parse).transpose()?.unwrap_or_default();
    sweep.repeats = repeats.unwrap_or(sweep.repeats);
    Ok(Job::Sweep { design, sweep })
}

fn plan(given: &mut Given, has_pilot: bool) -> Result<Job> {
    let goal: Goal = given.take()?;
    let raters = given.take_count("raters");
    if !has_pilot {
        let categories = given.take_count("categories");
        let design = design(given, goal.average.map(|_| Level::Interval))?;
        return Ok(Job::Plan {
            design: Design { raters: raters.unwrap_or(design.raters), categories, ..design },
            goal,
        });
    }
    let raters = given.take_count("ratings-per-unit").or(raters);
    let is_stated = |option: &Declaration| {
        given.0.contains_key(&option.name) && !["raters", "categories"].contains(&option.name.as_str())
    };
    if Design::declarations().iter().any(is_stated) {
        return Err(usage(
            "a pilot file and a stated design are both given",
            message!("give one; with a pilot, only ", ["raters"], " may change"),
        ));
    }
    Ok(Job::PlanFromPilot { raters, goal })
}

/// Takes a stated design. A level stands for the kind and the noise that are not stated.
fn design(given: &mut Given, level: Option<Level>) -> Result<Design> {
    let has_kind = given.0.contains_key("kind");
    let has_noise = given.0.contains_key("noise");
    let mut design: Design = given.take()?;
    let stated: Coding = Given(given.0.remove_entry("level").into_iter().collect()).take()?;
    if let Some(like) = stated.level.or(level).map(Design::at_level)
        && !has_kind
    {
        design.kind = like.kind;
        design.noise = if has_noise { design.noise } else { like.noise };
    }
    Ok(design)
}
