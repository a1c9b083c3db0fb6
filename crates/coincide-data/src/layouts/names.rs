//! Columns whose names encode two things, such as a variable and a rater.

use foldhash::{HashMap, HashSet};

use super::panel::WEAK;
use super::pattern::{Field, Pattern};
use super::row_key::RowKey;
use super::unit_key::UnitKey;
use super::{Candidate, Context, Standing, in_rows, wide};
use crate::evidence::{Hint, Kind, TELLING_ROWS};
use crate::mapping::{Mapping, Rated, RaterSource};
use crate::table::{LEVELS, Shape};
use crate::text::{fold, quoted};
use crate::{Doubt, Error, ErrorKind, Layout, Reason, Result, message};

/// What may stand between and after two parts of a name.
const JOINTS: [(&str, &str); 9] =
    [(" (", ")"), (" - ", ""), (": ", ""), ("_", ""), (".", ""), (":", ""), ("-", ""), (" ", ""), ("", "")];
/// Names are crossed if this share of all pairs of their parts occurs.
const FULL_GRID: f64 = 0.75;
/// Only this many names are searched for a pattern.
const SEARCHED_NAMES: usize = 2000;

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let options = &context.options;
    if let Some(pattern) = &options.names {
        return Ok(vec![read(context, pattern)?]);
    }
    if !context.admits(Layout::Wide)
        || context.rater_columns.is_some()
        || options.raters_per_variable.is_some()
    {
        return Ok(Vec::new());
    }
    let columns = context.values.clone().unwrap_or(RowKey::find(context, Layout::Wide)?.rest);
    if context.table.shape == Shape::TwoHeaders {
        let grid = Grid::of(context, &columns, (LEVELS, ""))?;
        let fields = if grid.names_raters(0) && !grid.names_raters(1) {
            [Field::Rater, Field::Variable]
        } else {
            [Field::Variable, Field::Rater]
        };
        return Ok(vec![read(context, &grid.pattern(fields))?]);
    }
    let mut best: Option<Grid> = None;
    for joint in JOINTS {
        let grid = Grid::of(context, &columns[..columns.len().min(SEARCHED_NAMES)], joint)?.crossed();
        if grid.cells.len() > best.as_ref().map_or(0, |best| best.cells.len()) {
            best = Some(grid);
        }
    }
    let Some(grid) = best.filter(|grid| 2 * grid.cells.len() >= columns.len().min(SEARCHED_NAMES)) else {
        return Ok(Vec::new());
    };
    let doubt = Doubt::CrossedNames {
        columns: grid.cells.iter().take(4).map(|cell| context.table.name(cell.column)).collect(),
    };
    let mut candidates = Vec::new();
    for (fields, meaning) in grid.readings(context) {
        if let Ok(candidate) = read(context, &grid.pattern(fields)) {
            candidates.push(Candidate { meaning, standing: Standing::Likely(doubt.clone()), ..candidate });
        }
    }
    Ok(candidates)
}

/// Reads the table by one pattern.
fn read(context: &Context<'_>, text: &str) -> Result<Candidate> {
    let table = context.table;
    let pattern = Pattern::parse(text)?;
    let (mut mapping, rest, doubt) = keyed(context, &pattern)?;
    let columns = context.values.clone().unwrap_or(rest);
    let names: Vec<&str> = columns.iter().map(|&column| table.names[column].as_str()).collect();
    let splits = pattern.split(&names);
    // A name such as `coded_on` fits by chance if no other name has either of its parts.
    let mut uses: HashMap<(usize, String), usize> = HashMap::default();
    for (position, part) in splits.iter().flatten().flat_map(|split| split.iter().enumerate()) {
        *uses.entry((position, fold(part))).or_default() += 1;
    }
    let is_lone = |split: &[&str]| {
        split.len() > 1 && split.iter().enumerate().all(|(position, part)| uses[&(position, fold(part))] == 1)
    };
    let are_all_lone = splits.iter().flatten().all(|split| is_lone(split));
    let mut spellings: HashMap<String, String> = HashMap::default();
    for (&column, split) in columns.iter().zip(&splits) {
        let is_kept = |split: &&Vec<&str>| context.values.is_some() || are_all_lone || !is_lone(split);
        let Some(split) = split.as_ref().filter(is_kept) else {
            match rated_once(context, &pattern, &splits, column) {
                Some(rated) => mapping.rated.push(rated),
                None => mapping.left_out.push((column, Reason::Unmatched)),
            }
            continue;
        };
        let part = |field| pattern.position(field).map(|position| split[position].to_owned());
        let variable = part(Field::Variable).unwrap_or_else(|| context.sole_variable());
        let variable = spellings.entry(fold(&variable)).or_insert(variable).clone();
        mapping.rated.push(Rated {
            column,
            variable,
            rater: part(Field::Rater),
            unit: part(Field::Unit),
            occasion: part(Field::Occasion),
        });
    }
    if context.values.is_none() {
        leave_out_text(context, &mut mapping);
    }
    if mapping.rated.is_empty() {
        let error = table.error(ErrorKind::NotFound, format!("no column's name fits {}", quoted(text)));
        return Err(error.help(format!("the columns are {}", table.listing())));
    }
    mapping.names = Some(text.to_owned());
    Ok(Candidate {
        mapping,
        meaning: "the names say whose ratings of what",
        standing: Standing::unless(doubt),
    })
}

/// Takes a column that is named as a rater, beside others who have occasions, as rating on the first of them.
fn rated_once(
    context: &Context<'_>,
    pattern: &Pattern,
    splits: &[Option<Vec<&str>>],
    column: usize,
) -> Option<Rated> {
    let name = context.table.name(column);
    let is_named = context.options.raters.as_ref()?.iter().any(|rater| fold(rater) == fold(&name));
    let has_only_raters =
        pattern.position(Field::Rater).is_some() && pattern.position(Field::Variable).is_none();
    let occasion = splits.iter().flatten().next()?[pattern.position(Field::Occasion)?];
    (is_named && has_only_raters).then(|| Rated {
        rater: Some(name),
        occasion: Some(occasion.into()),
        ..Rated::new(column, context.sole_variable())
    })
}

/// Leaves out a variable that is free text for every rater, such as their comments.
fn leave_out_text(context: &Context<'_>, mapping: &mut Mapping) {
    let is_text = |column: &usize| {
        let facts = context.facts(*column);
        facts.kind == Kind::Empty
            || (facts.is_wordy && facts.values.len() == facts.filled && facts.cells.len() >= TELLING_ROWS)
    };
    let variables = mapping.variables();
    let texts: Vec<usize> = variables
        .into_iter()
        .map(|(_, columns)| columns)
        .filter(|columns| columns.iter().all(is_text))
        .flatten()
        .collect();
    if texts.len() < mapping.rated.len() {
        mapping.rated.retain(|rated| !texts.contains(&rated.column));
        mapping.left_out.extend(texts.into_iter().map(|column| (column, Reason::Text)));
    }
}

/// Finds the ids that the names do not give, and returns the other columns.
fn keyed(context: &Context<'_>, pattern: &Pattern) -> Result<(Mapping, Vec<usize>, Option<Doubt>)> {
    let has = |field| pattern.position(field).is_some();
    let layout = match (has(Field::Rater), has(Field::Unit)) {
        (true, false) => Layout::Wide,
        (false, true) => Layout::RatersInRows,
        _ => Layout::Long,
    };
    let conflicts = (has(Field::Rater) && (context.rater.is_some() || has(Field::Unit)))
        || (has(Field::Occasion) && context.options.occasion_col.is_some());
    let misfit = || {
        let remedy = message!(
            "give the rater, the unit and the occasion once each: in the pattern, or with ",
            ["rater-col"],
            ", ",
            ["unit-col"],
            " and ",
            ["occasion-col"]
        );
        Error::new(ErrorKind::Options, message!(["names"], " does not fit the other options")).help(remedy)
    };
    if conflicts
        || context.options.layout.is_some_and(|stated| stated != layout)
        || context.options.raters_per_variable.is_some()
    {
        return Err(misfit());
    }
    match (layout, context.rater) {
        (Layout::Wide, _) => {
            let mut key = RowKey::find(context, layout)?;
            if context.units.is_none() && !key.mapping.units.is_empty() {
                let raters = key.rest.clone();
                wide::doubt_units(context, &mut key, &raters);
            }
            Ok((key.mapping, key.rest, key.doubt))
        }
        (Layout::RatersInRows, _) => {
            in_rows::with_raters(context).map(|(mapping, rest)| (mapping, rest, None))
        }
        (_, Some(RaterSource::Column(rater))) => {
            let key = UnitKey::find(context, rater).ok_or_else(misfit)?;
            let rest = context.rest(&key.units);
            Ok((Mapping { units: key.units, ..context.mapping(layout) }, rest, key.doubt))
        }
        (_, None) if has(Field::Occasion) && !has(Field::Unit) => {
            let key = RowKey::find(context, Layout::Wide)?;
            Ok((Mapping { layout, raters: RaterSource::Sole, ..key.mapping }, key.rest, key.doubt))
        }
        _ => Err(misfit()),
    }
}

/// Names that fall into two parts at one joint.
struct Grid {
    joint: (&'static str, &'static str),
    cells: Vec<Cell>,
}

struct Cell {
    column: usize,
    parts: [String; 2],
}

impl Grid {
    fn of(context: &Context<'_>, columns: &[usize], joint: (&'static str, &'static str)) -> Result<Self> {
        let mut grid = Self { joint, cells: Vec::new() };
        let names: Vec<&str> = columns.iter().map(|&column| context.table.names[column].as_str()).collect();
        let splits = Pattern::parse(&grid.pattern([Field::Variable, Field::Rater]))?.split(&names);
        for (&column, split) in columns.iter().zip(splits) {
            grid.cells.extend(split.map(|split| Cell { column, parts: [fold(split[0]), fold(split[1])] }));
        }
        Ok(grid)
    }

    fn pattern(&self, [first, second]: [Field; 2]) -> String {
        format!("{{{first}}}{}{{{second}}}{}", self.joint.0, self.joint.1)
    }

    /// Groups the columns by one part of their names.
    fn groups(&self, side: usize) -> Vec<Vec<usize>> {
        let mut groups: std::collections::BTreeMap<&str, Vec<usize>> = std::collections::BTreeMap::new();
        for cell in &self.cells {
            groups.entry(&cell.parts[side]).or_default().push(cell.column);
        }
        groups.into_values().collect()
    }

    /// Keeps the names whose parts both recur, if they fill most of a grid.
    fn crossed(mut self) -> Self {
        let lone: HashSet<usize> =
            (0..2).flat_map(|side| self.groups(side)).filter(|group| group.len() == 1).flatten().collect();
        self.cells.retain(|cell| !lone.contains(&cell.column));
        let sides = [0, 1].map(|side| self.groups(side).len());
        if sides.contains(&1)
            || (self.cells.len() as f64) < FULL_GRID * (sides[0] * sides[1]) as f64
            || self.cells.len() < 4
        {
            self.cells.clear();
        }
        self
    }

    fn names_raters(&self, side: usize) -> bool {
        self.cells.iter().all(|cell| matches!(Hint::of(&cell.parts[side]), Hint::Rater | Hint::Who))
    }

    /// Lists what the two parts may be, the likeliest first.
    fn readings(&self, context: &Context<'_>) -> Vec<([Field; 2], &'static str)> {
        let agreement = |side: usize| {
            let within: Vec<f64> = self
                .groups(side)
                .iter()
                .take(TELLING_ROWS)
                .filter_map(|group| context.evidence.mutual_agreement(group))
                .collect();
            within.iter().sum::<f64>() / within.len() as f64
        };
        let rater_sides = match [0, 1].map(|side| self.names_raters(side)) {
            [true, false] => vec![0],
            [false, true] => vec![1],
            _ if agreement(1) > agreement(0) => vec![0, 1],
            _ => vec![1, 0],
        };
        let place = |side: usize, field, other| if side == 0 { [field, other] } else { [other, field] };
        let mut readings = Vec::new();
        let longer = usize::from(self.groups(1).len() > self.groups(0).len());
        if rater_sides.len() > 1 && self.groups(longer).len() >= TELLING_ROWS {
            readings.push((
                place(longer, Field::Unit, Field::Variable),
                "a row for each rater, and a column for each unit and variable",
            ));
        }
        for &side in &rater_sides {
            readings
                .push((place(side, Field::Rater, Field::Variable), "a column for each variable and rater"));
        }
        // A rater's repeats agree with each other, and more than raters do: the reverse of variables.
        for &side in
            rater_sides.iter().rev().filter(|&&side| agreement(side) > WEAK || agreement(side).is_nan())
        {
            readings
                .push((place(side, Field::Rater, Field::Occasion), "a column for each rater and occasion"));
        }
        readings
    }
}
