//! From the tokens of a variable's columns to its scale of values.

mod categories;
mod cells;
mod decimal;
mod labels;
pub(crate) mod missing;
pub(crate) mod numbers;
pub(crate) mod quantities;
pub(crate) mod scores;
mod sets;
mod suspects;

use categories::Categories;
pub(crate) use cells::Recodes;
use cells::{Cells, MARKER, NUMBER};
pub(crate) use labels::{likeness, merge_case};
pub(crate) use missing::is_default_marker;
use quantities::Form;
use suspects::{LISTED_CATEGORIES, Suspects};

use crate::table::{Interner, list};
use crate::text::{listed, quoted};
use crate::{
    Answer, Coding, Doubt, Error, ErrorKind, Invalid, Level, Note, Result, Scale, Table, format_number,
    message,
};

/// What the values are read for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Analysis,
    /// A codebook's draft, which marks suspected missing codes and goes on.
    Draft,
}

/// The code of a cell without a rating.
pub(crate) const MISSING: u32 = u32::MAX;
/// The code of an invalid cell that counts as missing.
pub(crate) const INVALID: u32 = u32::MAX - 1;

/// A variable's scale, and the value of each token of its columns.
#[derive(PartialEq)]
pub(crate) struct Coded {
    pub scale: Scale,
    /// The length of the scale.
    pub values: usize,
    codes: Vec<u32>,
    starts: Vec<usize>,
}

impl Coded {
    /// Returns the code of each token of the variable's column at `position`.
    pub fn of_column(&self, position: usize) -> &[u32] {
        &self.codes[self.starts[position]..self.starts[position + 1]]
    }

    /// Lists the codes of a sole column by its rows, in place of its tokens.
    pub fn by_row(self, column: &crate::Column) -> Self {
        let codes: Vec<u32> = column.cells().iter().map(|&token| self.codes[token as usize]).collect();
        Self { starts: vec![0, codes.len()], codes, ..self }
    }
}

struct Draft {
    scale: Scale,
    codes: Vec<u32>,
}

/// Reads one variable from `columns`. Its values must admit the level in `coding`, and `needed`.
pub(crate) fn code(
    table: &Table,
    columns: &[usize],
    coding: &Coding,
    needed: Option<Level>,
    purpose: Purpose,
    notes: &mut Vec<Note>,
) -> Result<Coded> {
    let cells = Cells::read(table, columns, coding)?;
    let level = coding.level.max(needed);
    check_structure(&cells)?;
    let draft = if sets::are_sets(&cells, coding) {
        sets::code(&cells, coding, notes)?
    } else if let Some(declared) = &coding.categories {
        declared_values(&cells, Categories::new(declared, coding.case)?, level, notes)
    } else if are_numbers(&cells, level) {
        let (scale, mut codes) = Scale::of_numbers(&cells.numbers);
        for index in cells.rated().filter(|&index| cells.is_word(index)) {
            codes[index] = INVALID;
        }
        notes.extend(cells.form.map(|form| Note::Quantities { unit: form.unit() }));
        Draft { scale, codes }
    } else {
        check_dates(&cells)?;
        labels(&cells, coding, notes)?
    };

    let invalid: Vec<usize> = (0..draft.codes.len()).filter(|&index| draft.codes[index] == INVALID).collect();
    if !invalid.is_empty() {
        if coding.invalid != Some(Invalid::Missing) {
            return Err(invalid_values(&cells, &invalid, coding, &draft.scale, level));
        }
        notes.push(Note::Invalid { values: cells.counted(invalid) });
    }
    let markers = cells.of_kind(MARKER);
    if !markers.is_empty() {
        notes.push(Note::Missing { values: cells.counted(markers) });
    }
    let suspects = Suspects { cells: &cells, draft: &draft, coding, level };
    if let Some(question) = suspects.question() {
        return Err(question);
    }
    match (suspects.codes(), purpose) {
        (codes, _) if codes.is_empty() => {}
        (codes, Purpose::Draft) => notes.push(Note::Suspect { codes: cells.texts(codes) }),
        (codes, Purpose::Analysis) => return Err(suspects.ask_about_codes(&codes)),
    }
    check_level(&cells, &draft, level)?;
    Ok(Coded { values: draft.scale.len(), scale: draft.scale, codes: draft.codes, starts: cells.starts })
}

/// Refuses spans and other lists of lists, which are no labels.
fn check_structure(cells: &Cells<'_>) -> Result<()> {
    let is_nested = |word: &str| {
        list::is_nested(word) || word.starts_with("[[") || word.starts_with("[{") || word.starts_with("[(")
    };
    if !cells.words.strings.iter().any(is_nested) {
        return Ok(());
    }
    let first = cells.rated().find(|&index| cells.is_word(index) && is_nested(&cells.label(index)));
    Err(spans().at(cells.place(first.unwrap_or_default())))
}

pub(crate) fn spans() -> Error {
    Error::new(ErrorKind::Format, "these are spans or other nested values, not ratings of given units")
        .help("agreement on where spans start and end is not computed; give each token or sentence a row with its label")
}

fn check_dates(cells: &Cells<'_>) -> Result<()> {
    let is_date = |&index: &usize| matches!(quantities::parse(&cells.label(index)), Some((Form::Date, _)));
    match cells.rated().find(is_date) {
        Some(date) if !cells.rated().all(|index| is_date(&index)) => {
            let problem = format!("{} is a date among labels", quoted(cells.text(date)));
            let remedy = message!(
                "a spreadsheet turns codes such as 1-2 into dates; retype them as text, or give ",
                ["recode"],
                " or ",
                ["categories"]
            );
            Err(cells.error(ErrorKind::InvalidValue, date, problem).help(remedy))
        }
        _ => Ok(()),
    }
}

/// Words among numbers are mistakes, unless the numbers are a small part of the ratings.
fn are_numbers(cells: &Cells<'_>, level: Option<Level>) -> bool {
    let words = cells.words.strings.len();
    if words == 0 || cells.form.is_some() {
        return true;
    }
    let numbers = cells.cell_count(cells.rated().filter(|&index| cells.kinds[index] == NUMBER));
    let many_codes = level == Some(Level::Nominal) && words > 10;
    3 * numbers >= cells.cell_count(cells.rated()) && !many_codes
}

fn declared_values(
    cells: &Cells<'_>,
    categories: Categories,
    level: Option<Level>,
    notes: &mut Vec<Note>,
) -> Draft {
    let mut codes = vec![MISSING; cells.counts.len()];
    let mut respelled = Vec::new();
    for index in cells.rated() {
        let code = match cells.is_word(index) {
            true => categories.of_text(&cells.label(index)),
            false => {
                categories.of_number(cells.numbers[index]).or_else(|| categories.of_text(&cells.text(index)))
            }
        };
        if code.is_some_and(|code| {
            cells.is_word(index) && categories.labels[code as usize] != cells.label(index)
        }) {
            respelled.push(index);
        }
        codes[index] = code.unwrap_or(INVALID);
    }
    if !respelled.is_empty() {
        notes.push(Note::Respelled { values: cells.counted(respelled) });
    }
    Draft { scale: categories.into_scale(level), codes }
}

fn labels(cells: &Cells<'_>, coding: &Coding, notes: &mut Vec<Note>) -> Result<Draft> {
    let mut spellings = Interner::default();
    let mut counts = Vec::new();
    let mut codes = vec![MISSING; cells.counts.len()];
    for index in cells.rated() {
        codes[index] = spellings.intern(&cells.label(index));
        counts.resize(spellings.strings.len(), 0);
        counts[codes[index] as usize] += u64::from(cells.counts[index]);
    }
    let spellings: Vec<(&str, u64)> = spellings.strings.iter().zip(counts).collect();
    let chosen = merge_case(&spellings, coding.case, notes)
        .map_err(|error| error.in_file(&cells.table.origin.file(0)))?;
    let kept: Vec<&str> = chosen.iter().map(|&spelling| spellings[spelling].0).collect();
    let (scale, values) = Scale::of_labels(&kept);
    for index in cells.rated() {
        codes[index] = values[codes[index] as usize];
    }
    Ok(Draft { scale, codes })
}

fn invalid_values(
    cells: &Cells<'_>,
    invalid: &[usize],
    coding: &Coding,
    scale: &Scale,
    level: Option<Level>,
) -> Error {
    /// With more kinds of invalid value, no answer lists them.
    const LISTED: usize = 12;
    let first = cells.first_of(invalid);
    let text = cells.text(first);
    let fault = match &coding.categories {
        Some(categories) => format!("is not among the categories {}", listed(categories)),
        None if text.parse::<f64>().is_ok_and(|number| !number.is_finite()) => {
            "is not a finite number".into()
        }
        None => "is not a number, though the other ratings are".into(),
    };
    let mut problem = format!("{} {fault}", quoted(text));
    if cells.cell_count(invalid.iter().copied()) > 1 {
        problem += &format!("; in all: {}", listed(cells.counted(invalid.iter().copied())));
    }

    let texts = cells.texts(invalid.iter().copied());
    let mut answers = Vec::new();
    if texts.len() <= LISTED {
        answers.push(cells.as_missing("they mark a missing rating", &texts, coding));
    }
    let leave_out = Coding { invalid: Some(Invalid::Missing), ..Coding::default() };
    answers.push(Answer::coding("leave out every such cell", leave_out));
    let known = coding
        .categories
        .clone()
        .unwrap_or_else(|| scale.numbers().iter().copied().map(format_number).collect());
    if level <= Some(Level::Nominal)
        && known.len() + texts.len() <= LISTED_CATEGORIES
        && scale.sets().is_empty()
    {
        let labels = Coding { categories: Some([known, texts].concat()), ..Coding::default() };
        answers.push(Answer::coding("all are labels", labels));
    }
    cells
        .ask(first, Doubt::Invalid { problem }, answers)
        .help(message!("or correct the file, or give ", ["recode"]))
}

fn check_level(cells: &Cells<'_>, draft: &Draft, level: Option<Level>) -> Result<()> {
    let scale = &draft.scale;
    let error = |kind, value: usize, problem: String| {
        let tokens: Vec<usize> =
            cells.rated().filter(|&index| draft.codes[index] as usize == value).collect();
        if tokens.is_empty() {
            Error::new(kind, problem)
        } else {
            cells.error(kind, cells.first_of(&tokens), problem)
        }
    };
    if let Some(level) = level.filter(|&level| level > Level::Nominal && !scale.is_ordered()) {
        let remedy = if scale.sets().is_empty() && scale.len() <= LISTED_CATEGORIES {
            message!("list them from lowest to highest, by rearranging ", ["categories", scale.labels()])
        } else {
            message!(
                "give ",
                ["level", "nominal"],
                ", or list labels from lowest to highest in ",
                ["categories"]
            )
        };
        let labels = listed(scale.labels().iter().map(quoted));
        let problem = format!("the {level} level needs an order, but these are labels: {labels}");
        return Err(error(ErrorKind::NeedsOrder, 0, problem).help(remedy));
    }
    match scale.numbers().iter().position(|&number| level == Some(Level::Ratio) && number < 0.0) {
        Some(value) => {
            let problem = format!("{} is negative, which a ratio scale cannot be", scale.label(value));
            let remedy = message!(
                "give ",
                ["level", "interval"],
                ", or list it in ",
                ["missing"],
                " if it stands for a gap"
            );
            Err(error(ErrorKind::InvalidValue, value, problem).help(remedy))
        }
        None => Ok(()),
    }
}
