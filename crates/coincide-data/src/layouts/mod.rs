//! From evidence and options to one mapping, or to a question.
//!
//! A layout is a function that lists the [`Candidate`]s which the cells admit. To add one, write it in a
//! file of its own, and name it in [`LAYOUTS`].

mod blocks;
mod context;
mod counts;
mod cross_table;
mod frequencies;
mod in_rows;
pub(crate) mod label_studio;
mod lists;
mod long;
mod names;
mod panel;
mod pattern;
mod row_key;
mod scales;
mod sole_rater;
mod unit_key;
mod unnamed;
mod variables;
mod wide;

use context::Context;

use crate::evidence::Evidence;
use crate::mapping::Mapping;
use crate::{Answer, Doubt, Error, ErrorKind, Layout, ReadOptions, Reason, Result, message};

type Proposal = fn(&Context<'_>) -> Result<Vec<Candidate>>;

/// Among candidates of one standing, those of an earlier layout are offered first.
const LAYOUTS: [Proposal; 11] = [
    label_studio::candidates,
    names::candidates,
    blocks::candidates,
    frequencies::candidates,
    wide::candidates,
    lists::candidates,
    long::candidates,
    sole_rater::candidates,
    cross_table::candidates,
    counts::candidates,
    in_rows::candidates,
];

/// No more readings than this are worth trying.
const MOST_CANDIDATES: usize = 12;
/// A column with so few values may be a rater's own spelling of the others'.
const FEW_VALUES: usize = 7;

#[derive(Debug, Clone, PartialEq)]
enum Standing {
    /// Nothing in the table speaks against it.
    Clear,
    /// Something speaks for it, so the table is not taken for wide without a question.
    Likely(Doubt),
    /// It is offered if no other reading is clear.
    Possible(Doubt),
}

impl Standing {
    fn unless(doubt: Option<Doubt>) -> Self {
        doubt.map_or(Self::Clear, Self::Possible)
    }

    fn doubt(&self) -> Option<&Doubt> {
        match self {
            Self::Clear => None,
            Self::Likely(doubt) | Self::Possible(doubt) => Some(doubt),
        }
    }
}

#[derive(Debug)]
struct Candidate {
    mapping: Mapping,
    meaning: &'static str,
    standing: Standing,
}

/// Returns the one reading without a doubt.
pub(crate) fn choose<'a>(evidence: &'a Evidence<'a>, options: &ReadOptions) -> Result<Mapping> {
    let mut candidates = candidates(evidence, options)?;
    if is_settled(&candidates) {
        return Ok(candidates.swap_remove(0).mapping);
    }
    let table = evidence.table;
    if candidates.is_empty() {
        let remedy = message!(
            "name a column for each rater with ",
            ["raters"],
            "; for a row for each rating, give ",
            ["unit-col"],
            ", ",
            ["rater-col"],
            " and ",
            ["value-col"],
            "; if raters spell their values differently, give ",
            ["recode"],
            (format!(". The columns are {}", table.listing()))
        );
        return Err(table
            .error(ErrorKind::Ambiguous, "found no two raters with values on one scale")
            .help(remedy));
    }
    let doubt = candidates.iter().find_map(|candidate| candidate.standing.doubt()).cloned();
    candidates.sort_by_key(|candidate| !matches!(candidate.standing, Standing::Likely(_)));
    let answer = |candidate: &Candidate| Answer {
        sign: candidate.standing.doubt().cloned(),
        ..Answer::new(candidate.meaning, shortest_options(&candidate.mapping, evidence, options))
    };
    let is_respelled = match &doubt {
        Some(Doubt::OtherScale { column }) => {
            table.find(column).is_ok_and(|column| (2..=FEW_VALUES).contains(&evidence.distinct(column)))
        }
        _ => false,
    };
    let error =
        Error::ask(doubt.unwrap_or(Doubt::Layouts), candidates.iter().take(MOST_CANDIDATES).map(answer))
            .at(table.whole());
    let remedy = message!("if it is a rater who spells the values differently, give ", ["recode", "FROM=TO"]);
    Err(if is_respelled { error.help(remedy) } else { error })
}

/// Lists the distinct readings: the clear ones, the likely ones, and the rest.
fn candidates<'a>(evidence: &'a Evidence<'a>, options: &ReadOptions) -> Result<Vec<Candidate>> {
    let context = Context::new(evidence, options)?;
    let mut all = Vec::new();
    for layout in LAYOUTS {
        all.extend(layout(&context)?);
    }
    all.sort_by_key(|candidate| match candidate.standing {
        Standing::Clear => 0,
        Standing::Likely(_) => 1,
        Standing::Possible(_) => 2,
    });
    let mut distinct: Vec<Candidate> = Vec::new();
    for candidate in all {
        let is_new = !distinct.iter().any(|known| known.mapping.reads_like(&candidate.mapping));
        if is_new && !candidate.mapping.rated.is_empty() {
            distinct.push(Candidate { mapping: candidate.mapping.complete(evidence.table), ..candidate });
        }
    }
    Ok(distinct)
}

/// Most tables can pass for wide, so that reading alone gives way to a rival that is merely likely.
fn is_settled(candidates: &[Candidate]) -> bool {
    let Some(Candidate { standing: Standing::Clear, mapping, .. }) = candidates.first() else { return false };
    match candidates.get(1).map(|rival| &rival.standing) {
        Some(Standing::Clear) => false,
        Some(Standing::Likely(_)) => mapping.layout != Layout::Wide,
        _ => true,
    }
}

/// States a mapping, less what is given already and what then follows without a doubt.
fn shortest_options<'a>(mapping: &Mapping, evidence: &'a Evidence<'a>, given: &ReadOptions) -> ReadOptions {
    let table = evidence.table;
    let suffices = |options: &ReadOptions| {
        let found = candidates(evidence, &options.clone().or(given.clone())).unwrap_or_default();
        is_settled(&found) && found[0].mapping.reads_like(mapping)
    };
    let mut options = mapping.stated(table);
    let left_out =
        |reason| mapping.left_out.iter().filter(move |(_, own)| *own == reason).map(|(column, _)| *column);
    let mut unchosen: Vec<usize> = left_out(Reason::NotChosen).collect();
    let mut ignore = None;
    if (1..mapping.rated.len()).contains(&unchosen.len()) {
        unchosen.extend(left_out(Reason::Ignored));
        ignore = Some(table.references(&unchosen));
    }
    let cuts: [&dyn Fn(ReadOptions) -> ReadOptions; 6] = [
        &|options| ReadOptions { raters: None, value_col: None, ..options },
        &|options| match options.raters.is_some() || options.value_col.is_some() {
            true => ReadOptions { raters: None, value_col: None, ignore: ignore.clone(), ..options },
            false => options,
        },
        &|options| ReadOptions { unit_col: None, ..options },
        &|options| match options.layout {
            Some(Layout::RatersInRows | Layout::LabelStudio) => ReadOptions { rater_col: None, ..options },
            _ => options,
        },
        &|options| ReadOptions { layout: None, ..options },
        &|options| options.without(given),
    ];
    for cut in cuts {
        let shorter = cut(options.clone());
        if shorter != options && suffices(&shorter) {
            options = shorter;
        }
    }
    options
}
