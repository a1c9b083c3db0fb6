//! From the tokens of a variable's columns to its scale of values.

mod categories;
mod cells;
mod labels;
mod missing;
pub(crate) mod numbers;
mod sets;

use categories::Categories;
use cells::{Cells, MARKER, NUMBER};
pub(crate) use labels::merge_case;
use missing::Markers;
pub(crate) use missing::{is_default_marker, is_usual_code};

use crate::table::Interner;
use crate::text::{listed, option, quoted};
use crate::{Coding, Error, ErrorKind, Invalid, Level, Result, Scale, Table, format_number};

/// The code of a cell without a rating.
pub(crate) const MISSING: u32 = u32::MAX;
/// The code of an invalid cell that counts as missing.
pub(crate) const INVALID: u32 = u32::MAX - 1;

/// A variable's scale, and the value of each token of its columns.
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
    notes: &mut Vec<String>,
) -> Result<Coded> {
    let cells = Cells::read(table, columns, coding)?;
    let level = coding.level.max(needed);
    let ordered = level > Some(Level::Nominal);
    let draft = if sets::are_sets(&cells, coding) {
        sets::code(&cells, coding, notes)?
    } else if let Some(declared) = &coding.categories {
        declared_values(&cells, Categories::new(declared, coding.case)?, level, notes)
    } else if are_numbers(&cells, level) {
        let (scale, mut codes) = Scale::of_numbers(&cells.numbers);
        cells.rated().filter(|&index| cells.is_word(index)).for_each(|index| codes[index] = INVALID);
        if let Some([first, second]) =
            (level == Some(Level::Nominal)).then(|| cells.twin_codes(&codes)).flatten()
        {
            let problem = format!(
                "{} and {} are one number, but may be two codes",
                quoted(cells.text(first)),
                quoted(cells.text(second))
            );
            return Err(cells
                .error(ErrorKind::Ambiguous, second, problem)
                .help("list the codes in --categories: both to keep them apart, or one to merge them"));
        }
        Draft { scale, codes }
    } else {
        labels(&cells, coding, notes)?
    };

    let invalid: Vec<usize> = (0..draft.codes.len()).filter(|&index| draft.codes[index] == INVALID).collect();
    if !invalid.is_empty() {
        if coding.invalid != Some(Invalid::Missing) {
            return Err(invalid_values(&cells, &invalid, coding, &draft.scale, ordered));
        }
        notes.push(format!("Invalid values read as missing: {}.", cells.describe(invalid)));
    }
    let markers: Vec<usize> = (0..cells.kinds.len()).filter(|&index| cells.kinds[index] == MARKER).collect();
    if !markers.is_empty() {
        check_markers(&cells, &markers, coding, &draft.scale)?;
        notes.push(format!("Read as missing: {}.", cells.describe(markers)));
    }
    check_scale(&draft.scale, coding, level).map_err(|(value, error)| {
        let tokens: Vec<usize> =
            cells.rated().filter(|&index| draft.codes[index] as usize == value).collect();
        if tokens.is_empty() { error } else { error.at(cells.place(cells.first_of(&tokens))) }
    })?;
    Ok(Coded { values: draft.scale.len(), scale: draft.scale, codes: draft.codes, starts: cells.starts })
}

/// Words among numbers are mistakes, unless the numbers are a small part of the ratings.
fn are_numbers(cells: &Cells<'_>, level: Option<Level>) -> bool {
    let words = cells.words.strings.len();
    if words == 0 {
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
    notes: &mut Vec<String>,
) -> Draft {
    let (mut codes, mut respelled) = (vec![MISSING; cells.counts.len()], Vec::new());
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
        notes.push(format!("Matched to the categories regardless of case: {}.", cells.describe(respelled)));
    }
    Draft { scale: categories.into_scale(level), codes }
}

fn labels(cells: &Cells<'_>, coding: &Coding, notes: &mut Vec<String>) -> Result<Draft> {
    let (mut spellings, mut counts) = (Interner::default(), Vec::new());
    let mut codes = vec![MISSING; cells.counts.len()];
    for index in cells.rated() {
        codes[index] = spellings.intern(&cells.label(index));
        counts.resize(spellings.strings.len(), 0);
        counts[codes[index] as usize] += u64::from(cells.counts[index]);
    }
    let spellings: Vec<(&str, u64)> = spellings.strings.iter().zip(counts).collect();
    let chosen = merge_case(&spellings, coding.case, "labels", notes)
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
    ordered: bool,
) -> Error {
    let first = cells.first_of(invalid);
    let (text, all) = (cells.text(first), cells.describe(invalid.iter().copied()));
    let others = if cells.cell_count(invalid.iter().copied()) > 1 {
        format!("; in all: {all}")
    } else {
        String::new()
    };
    let mut texts: Vec<String> =
        invalid.iter().take(1000).map(|&index| cells.text(index).into_owned()).collect();
    texts.sort();
    texts.dedup();
    texts.truncate(12);
    let markers = option("missing", coding.missing.iter().flatten().chain(&texts));
    let mut remedy =
        format!("correct the file, or pass {markers} or --invalid missing to leave such cells out");
    let problem = match &coding.categories {
        Some(categories) => {
            remedy += ", or add the value to --categories";
            format!("is not among the categories {}", listed(categories))
        }
        None if text.parse::<f64>().is_ok_and(|number| !number.is_finite()) => {
            "is not a finite number".into()
        }
        None => {
            if !ordered && scale.len() <= 30 {
                let numbers = scale.numbers().iter().map(|&number| format_number(number));
                remedy += &format!(", or {} if all are labels", option("categories", numbers.chain(texts)));
            }
            "is not a number, though the other ratings are".into()
        }
    };
    cells.error(ErrorKind::InvalidValue, first, format!("{} {problem}{others}", quoted(text))).help(remedy)
}

/// Among labels, `NA` may be one more, such as "not applicable", if gaps are left empty elsewhere.
fn check_markers(cells: &Cells<'_>, markers: &[usize], coding: &Coding, scale: &Scale) -> Result<()> {
    let settled = coding.missing.is_some()
        || coding.categories.is_some()
        || scale.is_numeric()
        || !cells.has_empty_cells();
    let is_doubtful =
        |index: &usize| ["na", "n/a"].iter().any(|word| word.eq_ignore_ascii_case(&cells.text(*index)));
    let doubtful: Vec<usize> = markers.iter().copied().filter(is_doubtful).collect();
    if settled || doubtful.is_empty() {
        return Ok(());
    }
    let first = cells.first_of(&doubtful);
    let text = cells.text(first);
    Err(cells
        .error(
            ErrorKind::Ambiguous,
            first,
            format!("{} may be a label, since other cells are left empty", quoted(&text)),
        )
        .help(format!(
            "pass {} if it means no rating, or --missing= if it is a label",
            option("missing", [text])
        )))
}

/// Checks a scale against its level. An error comes with the value that shows it.
pub(crate) fn check_scale(
    scale: &Scale,
    coding: &Coding,
    level: Option<Level>,
) -> std::result::Result<(), (usize, Error)> {
    if let Some(level) = level.filter(|&level| level > Level::Nominal && !scale.is_ordered()) {
        let remedy = match scale.sets().is_empty() && scale.len() <= 30 {
            true => format!(
                "list them from lowest to highest, by rearranging {}",
                option("categories", scale.labels())
            ),
            false => "pass --level nominal, or list labels from lowest to highest in --categories".into(),
        };
        let problem = format!(
            "the {level} level needs an order, but these are labels: {}",
            listed(scale.labels().iter().map(quoted))
        );
        return Err((0, Error::new(ErrorKind::NeedsOrder, problem).help(remedy)));
    }
    let numbers = scale.numbers();
    let code =
        Markers::new(coding.missing.as_deref()).undeclared_code(numbers, level != Some(Level::Nominal));
    if let Some(code) = code.filter(|_| !scale.is_declared()) {
        let markers = option("missing", coding.missing.iter().flatten().chain([&code.to_string()]));
        let error = Error::new(
            ErrorKind::Ambiguous,
            format!("{code} lies far from the other values, and often stands for a missing one"),
        )
        .help(format!(
            "pass {markers} if it does; if it is a rating, pass --missing= or list it in --categories"
        ));
        return Err((numbers.partition_point(|&number| number < code), error));
    }
    match numbers.iter().position(|&number| level == Some(Level::Ratio) && number < 0.0) {
        Some(value) => {
            let error = Error::new(
                ErrorKind::InvalidValue,
                format!("{} is negative, which a ratio scale cannot be", scale.label(value)),
            );
            Err((
                value,
                error.help(
                    "use --level interval, or declare it with --missing if it stands for a missing value",
                ),
            ))
        }
        None => Ok(()),
    }
}
