//! The built-in data sets.

use coincide_data::Note;

use crate::error::usage;
use crate::{Dataset, Level, ReadOptions, Result, Source};

/// A small data set that ships with the library.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// Its name.
    pub name: &'static str,
    /// What it shows, and where it comes from.
    pub about: &'static str,
    /// A level of measurement that suits it. Reading does not apply it.
    pub level: Level,
    /// The data, in the wide layout.
    pub csv: &'static str,
    /// What its columns' names encode, if they are not just raters. Reading applies it, unless another is given.
    pub names: Option<&'static str>,
}

macro_rules! examples {
    (@names) => { None };
    (@names $names:literal) => { Some($names) };
    ($($name:literal, $level:ident, $about:literal $(, $names:literal)?;)*) => {
        &[$(Example {
            name: $name,
            about: $about,
            level: Level::$level,
            csv: include_str!(concat!("../data/", $name, ".csv")),
            names: examples!(@names $($names)?),
        }),*]
    };
}

impl Example {
    /// All examples. The first is the one that `coincide report` shows when it has no input.
    pub const ALL: &[Self] = examples! {
        "krippendorff2011", Ordinal, "Four observers and twelve units with gaps, from Krippendorff (2011).";
        "diagnoses", Nominal, "Six diagnoses each of 30 patients, from Fleiss (1971). Each row is sorted, so the \
            columns are not real raters: rely on alpha and Fleiss' kappa only.";
        "shrout_fleiss", Interval, "Four judges and six targets, from Shrout and Fleiss (1979), table 2.";
        "prevalence", Nominal, "Simulated: one label is rare, so agreement is high and kappa is low.";
        "continuous_pair", Interval, "Simulated: two raters' measurements, with an offset between them.";
        "knee_flexion", Interval, "Simulated: three raters measure 40 patients' knee flexion twice, in degrees.",
            "{rater}_{occasion}";
        "sparse_many", Ordinal, "Simulated: 25 raters, of whom at most seven rate a unit.";
    };

    /// Finds an example by its name.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn named(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|example| example.name == name.replace('-', "_")).ok_or_else(|| {
            let names = crate::words::listed(Self::ALL.iter().map(|example| example.name));
            usage(format!("there is no example {name:?}"), format!("choose one of {names}"))
        })
    }

    /// Reads the example as a file of that name would be read, and notes its source.
    ///
    /// # Errors
    /// If the options do not suit it.
    pub fn read(self, options: &ReadOptions) -> Result<Dataset> {
        let mut dataset = Dataset::read([self.source()], &self.reading(options))?;
        dataset.reading.notes.insert(0, self.note());
        Ok(dataset)
    }

    pub(crate) fn reading(self, given: &ReadOptions) -> ReadOptions {
        ReadOptions { names: given.names.clone().or(self.names.map(String::from)), ..given.clone() }
    }

    pub(crate) fn source(self) -> Source<'static> {
        Source::reader(self.name, self.csv.as_bytes())
    }

    pub(crate) fn note(self) -> Note {
        Note::Text(format!("This is a built-in example. {}", self.about))
    }
}
