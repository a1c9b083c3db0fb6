//! Bad input: the place, the problem and the remedy.

use std::fmt;

use crate::{Answer, Doubt, Message, Plain, Question, Spelling};

/// The result of reading or checking ratings.
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of fault an [`Error`] reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be read.
    Io,
    /// The file is damaged, or in a format that is not read.
    Format,
    /// The bytes are not text in the given encoding.
    Encoding,
    /// There are no rows of data.
    Empty,
    /// A row has another number of fields than the header.
    Ragged,
    /// A quote is opened and not closed.
    UnclosedQuote,
    /// An option names a column, rater, sheet or value that is not there.
    NotFound,
    /// Options contradict each other or the layout.
    Options,
    /// The input can be read in more than one way.
    Ambiguous,
    /// A row lacks its unit, rater, group or cluster.
    MissingId,
    /// A rater rated a unit twice, or a name stands twice.
    Duplicate,
    /// A value is outside the categories, or is not a valid number or count.
    InvalidValue,
    /// Labels are used at an ordered level without an order.
    NeedsOrder,
    /// The input exceeds one of the [`limits`](crate::limits).
    Limit,
}

/// Where in the input a fault is. Each part is absent if the fault has none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Place {
    /// The file's name.
    pub file: Option<String>,
    /// The line, or the row of a sheet or table, from 1.
    pub line: Option<u32>,
    /// The column's name.
    pub column: Option<String>,
}

/// Input that cannot be read without a guess.
#[derive(Debug, Clone, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq)]
struct Details {
    kind: ErrorKind,
    place: Place,
    problem: Message,
    remedy: Option<Message>,
    question: Option<Question>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, problem: impl Into<Message>) -> Self {
        Self(Box::new(Details {
            kind,
            place: Place::default(),
            problem: problem.into(),
            remedy: None,
            question: None,
        }))
    }

    /// Starts a question, whose answers are yet to be tried.
    pub(crate) fn ask(doubt: Doubt, answers: impl IntoIterator<Item = Answer>) -> Self {
        Self::new(doubt.kind(), "").asking(doubt, answers.into_iter().collect())
    }

    pub(crate) fn asking(mut self, doubt: Doubt, answers: Vec<Answer>) -> Self {
        self.0.problem = doubt.to_string().into();
        self.0.question = Some(Question { doubt, answers });
        self
    }

    pub(crate) fn question_mut(&mut self) -> &mut Option<Question> {
        &mut self.0.question
    }

    /// Turns a question that no option settles into a plain error. `fault` is why its likeliest answer fails.
    pub(crate) fn without_answers(self, fault: Option<Self>) -> Self {
        match fault {
            Some(fault) if self.remedy().is_none() => fault,
            _ if self.remedy().is_some() => self,
            _ => self.help(crate::message!(
                "no reading has two ratings of one unit; name the columns with ",
                ["raters"],
                ", or with ",
                ["unit-col"],
                ", ",
                ["rater-col"],
                " and ",
                ["value-col"]
            )),
        }
    }

    pub(crate) fn help(mut self, remedy: impl Into<Message>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = place;
        self
    }

    pub(crate) fn on_line(mut self, line: u32) -> Self {
        self.0.place.line = Some(line);
        self
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: &str) -> Self {
        self.0.place.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Returns the kind of fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns where it is.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// Returns what is wrong.
    pub fn problem(&self) -> &Message {
        &self.0.problem
    }

    /// Returns what else to do about it than answer its question.
    pub fn remedy(&self) -> Option<&Message> {
        self.0.remedy.as_ref()
    }

    /// Returns the readings to choose from, if options can settle the matter.
    pub fn question(&self) -> Option<&Question> {
        self.0.question.as_ref()
    }

    /// Writes the whole message with a front end's spelling of the options.
    pub fn spelled(&self, spelling: &dyn Spelling) -> String {
        let mut text = format!("{}{}", self.place(), self.problem().spelled(spelling));
        if let Some(question) = self.question() {
            text += "\nhelp: say how to read it:";
            for answer in &question.answers {
                text += &format!("\n  {}", answer.spelled(spelling));
            }
        }
        if let Some(remedy) = self.remedy() {
            text += &format!("\nhelp: {}", remedy.spelled(spelling));
        }
        text
    }
}

/// Writes the start of a message, such as `ratings.csv:3: column "ana": `.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "row {line}: ")?,
            (None, None) => {}
        }
        self.column.as_ref().map_or(Ok(()), |column| write!(f, "column {}: ", crate::text::quoted(column)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(&Plain))
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::new(ErrorKind::Io, format!("cannot read it: {error}")))
    }
}

impl From<coincide_ratings::Error> for Error {
    fn from(error: coincide_ratings::Error) -> Self {
        use coincide_ratings::Error as Fault;
        let kind = match error {
            Fault::Empty => ErrorKind::Empty,
            Fault::Ragged { .. } => ErrorKind::Ragged,
            Fault::MissingId { .. } => ErrorKind::MissingId,
            Fault::Duplicate { .. } => ErrorKind::Duplicate,
            Fault::TooLarge => ErrorKind::Limit,
            _ => ErrorKind::InvalidValue,
        };
        Self::new(kind, error.to_string())
    }
}
