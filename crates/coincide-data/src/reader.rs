//! Reading one input under changing options, and trying each answer before it is offered.

use std::sync::Arc;

use crate::assemble::assemble;
use crate::evidence::{Evidence, TELLING_ROWS};
use crate::formats::{Format, Part};
use crate::mapping::Mapping;
use crate::values::Purpose;
use crate::{
    Answer, Coding, Dataset, Error, ErrorKind, Message, Note, ReadOptions, Reading, Result, Size, Source,
    Table, frame, layouts,
};

/// A question offers at most this many answers.
const MOST_ANSWERS: usize = 6;
/// An answer works if it ends in ratings within this many further questions.
const FOLLOWED_QUESTIONS: usize = 12;
/// The search for that end stops after reading about this many cells, and then trusts the answer.
const FOLLOWED_CELLS: usize = 20_000_000;
/// Each reading counts as at least this many cells.
const FEWEST_CELLS: usize = 50_000;

/// Files, streams or a table that can be read again, so that a [`Question`](crate::Question) can be answered.
///
/// ```
/// # #[cfg(feature = "csv")] {
/// use coincide_data::{ReadOptions, Reader, Source};
///
/// let text = "id,coder1,coder2,gold\n1,yes,yes,no\n2,no,yes,yes\n3,no,no,no\n";
/// let mut reader = Reader::new([Source::reader("codes.csv", text.as_bytes())]);
/// let error = reader.read(&ReadOptions::default()).unwrap_err();
/// let answer = &error.question().unwrap().answers[0];
/// assert_eq!(answer.options.ignore, Some(vec!["gold".into()]));
/// assert_eq!(reader.read(&answer.options)?.into_ratings()?.rater_count(), 2);
/// # }
/// # Ok::<(), coincide_data::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<'a> {
    sources: Vec<Source<'a>>,
    in_memory: Option<Table>,
    latest: Option<Arc<Framed>>,
}

/// The input as one table.
#[derive(Debug)]
pub(crate) struct Framed {
    /// The options that bear on it.
    options: ReadOptions,
    pub table: Table,
    pub notes: Vec<Note>,
}

/// A reading that succeeded.
pub(crate) struct Read {
    pub table: Arc<Framed>,
    pub mapping: Mapping,
    pub dataset: Dataset,
}

impl From<Table> for Reader<'_> {
    fn from(table: Table) -> Self {
        Self { sources: Vec::new(), in_memory: Some(table), latest: None }
    }
}

impl<'a> Reader<'a> {
    /// Takes files or streams. Several are stacked, or taken as one rater each.
    pub fn new(sources: impl IntoIterator<Item = Source<'a>>) -> Self {
        Self { sources: sources.into_iter().collect(), in_memory: None, latest: None }
    }

    /// Reads the ratings.
    ///
    /// # Errors
    /// If the input is unreadable or invalid, or can be read in more than one way.
    pub fn read(&mut self, options: &ReadOptions) -> Result<Dataset> {
        Ok(self.read_for(options, Purpose::Analysis)?.dataset)
    }

    pub(crate) fn read_for(&mut self, options: &ReadOptions, purpose: Purpose) -> Result<Read> {
        self.attempt(options, purpose).map_err(|error| self.try_answers(error, options, purpose))
    }

    pub(crate) fn files(&self) -> Vec<String> {
        self.sources.iter().map(|source| source.name().to_owned()).collect()
    }

    fn attempt(&mut self, options: &ReadOptions, purpose: Purpose) -> Result<Read> {
        let framed = self.table(options)?;
        let table = &framed.table;
        let mapping = layouts::choose(&Evidence::of(table, &options.coding), options)?;
        let mut reading = Reading::new(self.files(), table, &mapping, options, framed.notes.clone());
        let variables = assemble(table, &mapping, options, purpose, &mut reading)?;
        Ok(Read { table: framed, mapping, dataset: Dataset { variables, reading } })
    }

    /// Parses the input, unless the options that bear on its table are those of last time.
    pub(crate) fn table(&mut self, options: &ReadOptions) -> Result<Arc<Framed>> {
        let framing = framing(options);
        if let Some(latest) = self.latest.as_ref().filter(|latest| latest.options == framing) {
            return Ok(latest.clone());
        }
        self.latest = None;
        // This leaves less to copy.
        self.in_memory.iter_mut().for_each(Table::merge_ids);
        let mut parts: Vec<Part> =
            self.in_memory.iter().map(|table| Part::new(Format::Records, table.clone())).collect();
        let mut seen = foldhash::HashSet::default();
        for source in &mut self.sources {
            if !seen.insert(source.identity()) {
                return Err(Error::new(ErrorKind::Options, "it is given twice")
                    .in_file(source.name())
                    .help("name each file once"));
            }
            parts.extend(source.parts(options)?);
        }
        let mut notes = Vec::new();
        let table = frame::table(parts, options, &mut notes)?;
        Ok(self.latest.insert(Arc::new(Framed { options: framing, table, notes })).clone())
    }

    /// Keeps the answers that work. If the likeliest fails, the message says why.
    fn try_answers(&mut self, mut error: Error, options: &ReadOptions, purpose: Purpose) -> Error {
        let Some(question) = error.question_mut().take() else { return error };
        let mut working: Vec<Answer> = Vec::new();
        let mut first_fault = None;
        for mut answer in question.answers {
            if working.len() == MOST_ANSWERS || working.iter().any(|known| known.options == answer.options) {
                continue;
            }
            let mut cells_left = FOLLOWED_CELLS;
            match self.try_answer(&answer, options, purpose, FOLLOWED_QUESTIONS, &mut cells_left) {
                Ok(size) => {
                    answer.size = size;
                    working.push(answer);
                }
                Err(Some(fault)) if first_fault.is_none() && working.is_empty() => {
                    first_fault = Some((answer, fault))
                }
                Err(_) => {}
            }
        }
        if working.is_empty() {
            return error.without_answers(first_fault.map(|(_, fault)| fault));
        }
        if let Some((answer, fault)) = first_fault
            && error.remedy().is_none()
        {
            let parts =
                [format!("another reading ({}) fails: {}", answer.meaning, fault.place()).into()].into_iter();
            error = error.help(Message(parts.chain(fault.problem().0.clone()).collect()));
        }
        let has_one_unit = |answer: &Answer| answer.size.is_some_and(|size| size.units == 1);
        if working.iter().any(|answer| answer.size.is_some_and(|size| size.units >= TELLING_ROWS as u64)) {
            working.retain(|answer| !has_one_unit(answer));
        }
        let doubt = working.iter().find_map(|answer| answer.sign.clone()).unwrap_or(question.doubt);
        error.asking(doubt, working)
    }

    /// Returns what an answer gives, or no size if it leads to a question that has a working answer in turn.
    fn try_answer(
        &mut self,
        answer: &Answer,
        options: &ReadOptions,
        purpose: Purpose,
        depth: usize,
        cells_left: &mut usize,
    ) -> std::result::Result<Option<Size>, Option<Error>> {
        let answered = answer.options.clone().or(options.clone());
        if answered == *options {
            return Err(None);
        }
        let mut error = match self.attempt(&answered, purpose) {
            Ok(read) if compares_raters(&read.dataset) => return Ok(Size::of(&read.dataset)),
            Ok(_) => return Err(None),
            Err(error) => error,
        };
        let further = error.question_mut().take().map(|question| question.answers).unwrap_or_default();
        let cells = self.latest.as_ref().map_or(FOLLOWED_CELLS / 20, |latest| latest.table.cells());
        *cells_left = cells_left.saturating_sub(cells.max(FEWEST_CELLS));
        let works = |next: &Answer| {
            depth > 0
                && (*cells_left == 0
                    || self.try_answer(next, &answered, purpose, depth - 1, cells_left).is_ok())
        };
        if further.iter().any(works) { Ok(None) } else { Err(Some(error)) }
    }
}

fn compares_raters(dataset: &Dataset) -> bool {
    dataset.variables.iter().any(|variable| variable.ratings.sizes().iter().any(|&size| size > 1))
}

/// Returns the options that decide which cells the table has.
fn framing(options: &ReadOptions) -> ReadOptions {
    ReadOptions {
        conditions: options.conditions.clone(),
        header_rows: options.header_rows,
        header_line: options.header_line,
        rows: options.rows.clone(),
        sheet: options.sheet.clone(),
        delimiter: options.delimiter.clone(),
        quotes: options.quotes,
        encoding: options.encoding.clone(),
        predictions: options.predictions,
        ground_truth: options.ground_truth,
        coding: Coding { blank: options.coding.blank.clone(), ..Coding::default() },
        ..ReadOptions::default()
    }
}
