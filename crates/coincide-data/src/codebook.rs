//! Reading options as a TOML file.

use serde::Serialize;
use serde_json::{Map, Value as Json};
use toml::{Table, Value};

use crate::assemble::settings_of;
use crate::values::Purpose;
use crate::{Coding, Error, ErrorKind, Level, Note, ReadOptions, Reader, Result, Scale, format_number};

/// The version of the codebook format that this release writes.
const VERSION: i64 = 1;
/// A draft lists at most this many categories.
const DRAFTED_CATEGORIES: usize = 60;

impl ReadOptions {
    /// Reads a codebook: the reading options by their command-line names, and a table
    /// `[variables.NAME]` for each variable with settings of its own.
    ///
    /// # Errors
    /// If the text is not TOML, has an unknown key or value, or is of a newer format version.
    pub fn from_codebook(name: &str, text: &str) -> Result<Self> {
        let invalid = |problem: &str| {
            Error::new(ErrorKind::Options, format!("invalid codebook: {}", problem.trim().replace('\n', " ")))
                .in_file(name)
        };
        let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            invalid(error.message()).on_line(before.matches('\n').count() as u32 + 1)
        })?;
        if let Some(version) = table.remove("version").filter(|version| version.as_integer() != Some(VERSION))
        {
            return Err(invalid(&format!(
                "it has format version {version}, and this release reads {VERSION}"
            ))
            .help("upgrade coincide"));
        }
        let json = |table: Table| -> Map<String, Json> { Value::Table(table).try_into().unwrap_or_default() };
        let variables = table.remove("variables").map(Value::try_into::<Table>).transpose();
        let variables = variables.map_err(|error| invalid(error.message()))?.unwrap_or_default();
        let mut options =
            Self::from_settings(json(table)).map_err(|error| invalid(&error.problem().to_string()))?;
        for (variable, settings) in variables {
            let coding =
                settings.try_into().map_err(|error| invalid(&format!("variable {variable:?}: {error}")))?;
            options.variables.push((variable, coding));
        }
        Ok(options)
    }
}

impl Reader<'_> {
    /// Drafts a codebook that states the reading in full.
    ///
    /// What only a person can know is left as comments: the level of numbers, the order of labels, and
    /// whether a value such as 99 stands for a missing one.
    ///
    /// # Errors
    /// As [`Reader::read`], but a suspected missing code is no question.
    pub fn draft_codebook(&mut self, options: &ReadOptions) -> Result<String> {
        let read = self.read_for(options, Purpose::Draft)?;
        let mut stated = read.mapping.stated(&read.table.table).or(options.clone());
        let mut text = format!(
            "# A codebook for coincide. Give its path as the option \"codebook\".\nversion = {VERSION}\n"
        );
        // The tables of long data pick its variables, so that deleting one leaves the variable out.
        let is_picked = stated.rater_col.is_some()
            && read
                .mapping
                .rated
                .iter()
                .all(|rated| rated.variable == read.table.table.reference(rated.column));
        if is_picked {
            stated.value_col = None;
        }
        text += &lines(&stated);
        // These two apply to ids and raters' names too.
        let general = Coding {
            case: options.coding.case,
            missing: options.coding.missing.clone(),
            ..Coding::default()
        };
        text += &lines(&general);

        for groups in read.dataset.variables.chunk_by(|a, b| a.name == b.name) {
            let name = &groups[0].name;
            let (mut coding, _) = settings_of(name, options);
            coding.case = coding.case.filter(|&case| Some(case) != general.case);
            let scales: Vec<&Scale> = groups.iter().map(|group| group.ratings.scale()).collect();
            let notes = notes_about(name, &read.dataset.reading.notes);
            text += &format!(
                "\n[variables.{}]\n{}",
                Value::from(name.as_str()),
                draft_variable(coding, &scales, &notes)
            );
        }
        Ok(text)
    }
}

fn notes_about<'a>(variable: &str, notes: &'a [Note]) -> Vec<&'a Note> {
    let own = |note: &'a Note| match note {
        Note::About { subject, note } => (subject == variable).then_some(&**note),
        note => Some(note),
    };
    notes.iter().filter_map(own).collect()
}

fn draft_variable(mut coding: Coding, scales: &[&Scale], notes: &[&Note]) -> String {
    let mut suspects: &[String] = &[];
    let mut markers: Vec<String> = Vec::new();
    for note in notes {
        match note {
            Note::Suspect { codes } => suspects = codes,
            Note::Missing { values } => markers = values.iter().map(|value| value.text.clone()).collect(),
            _ => {}
        }
    }
    let is_suspect = |label: &String| {
        suspects
            .iter()
            .any(|code| code == label || code.parse().is_ok_and(|code| format_number(code) == *label))
    };
    let mut labels: Vec<String> = Vec::new();
    for scale in scales.iter().filter(|scale| scale.sets().is_empty()) {
        for value in 0..scale.len().min(DRAFTED_CATEGORIES + 1) {
            let label = scale.label(value).into_owned();
            if !labels.contains(&label) && !is_suspect(&label) {
                labels.push(label);
            }
        }
    }

    let mut hints = String::new();
    let is_numeric = scales.iter().all(|scale| scale.is_numeric());
    if !suspects.is_empty() {
        let all = Value::from([&markers[..], suspects].concat());
        hints += &format!("# missing = {all}  # suspected missing codes: keep this line if they are\n");
    }
    match coding.level {
        Some(_) => {}
        // With two values, every level gives the same.
        None if labels.len() <= 2 && suspects.is_empty() => coding.level = Some(Level::Nominal),
        None if is_numeric => {
            let level = suggested_level(&labels);
            hints += &format!(
                "# level = \"{level}\"  # a suggestion; choose nominal, ordinal, interval or ratio\n"
            );
        }
        None if scales.iter().all(|scale| scale.is_ordered()) => {
            hints += "# level = \"ordinal\"  # a suggestion, since the categories have an order\n"
        }
        None => {
            hints += "# If these labels have an order, set the level to \"ordinal\" and list them from lowest to highest.\n";
            coding.level = Some(Level::Nominal);
        }
    }
    if coding.categories.is_none() && (1..=DRAFTED_CATEGORIES).contains(&labels.len()) {
        if !is_numeric && scales.len() == 1 && suspects.is_empty() {
            coding.categories = Some(labels);
        } else {
            let list =
                if is_numeric { format!("[{}]", labels.join(", ")) } else { Value::from(labels).to_string() };
            hints += &format!("# categories = {list}  # the values seen; declare them to refuse any other\n");
        }
    }
    hints + &lines(&coding)
}

/// A few whole numbers are most often grades, and anything else measurements.
fn suggested_level(numbers: &[String]) -> Level {
    const MOST_GRADES: usize = 11;
    let are_grades =
        numbers.len() <= MOST_GRADES && numbers.iter().all(|number| number.parse::<i64>().is_ok());
    if are_grades { Level::Ordinal } else { Level::Interval }
}

/// Writes settings as `key = value` lines, with tables inline.
fn lines(settings: &impl Serialize) -> String {
    let table = Table::try_from(crate::options::given(settings)).unwrap_or_default();
    table.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
}
