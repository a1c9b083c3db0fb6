//! The first step from tokens to values: telling missing cells, numbers and words apart.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use super::missing::Markers;
use super::numbers::{self, Evidence};
use super::quantities::{self, Form};
use crate::table::{EMPTY, Interner, Token, UNCOMPUTED};
use crate::text::{clean, fold};
use crate::{
    Answer, Case, Coding, Counted, Decimal, Doubt, Error, ErrorKind, Level, Message, Place, Result, Table,
};

/// What a token is, if it is not a number or a word with that index.
pub(super) const NUMBER: u32 = u32::MAX;
pub(super) const NOTHING: u32 = u32::MAX - 1;
pub(super) const MARKER: u32 = u32::MAX - 2;

/// The tokens of a variable's columns, end to end, each read once.
pub(super) struct Cells<'a> {
    pub table: &'a Table,
    columns: &'a [usize],
    /// Where each column's tokens start.
    pub starts: Vec<usize>,
    /// How many cells hold each token.
    pub counts: Vec<u32>,
    /// NaN for a token that is no number.
    pub numbers: Vec<f64>,
    pub kinds: Vec<u32>,
    pub words: Interner,
    /// The form of the words that were read as numbers.
    pub form: Option<Form>,
}

impl<'a> Cells<'a> {
    pub fn read(table: &'a Table, columns: &'a [usize], coding: &Coding) -> Result<Self> {
        let counted = columns
            .par_iter()
            .with_min_len(table.columns_per_task())
            .map(|&column| table.columns[column].counts());
        let counts = counted.collect::<Vec<_>>().concat();
        let mut starts = vec![0];
        columns
            .iter()
            .for_each(|&column| starts.push(starts[starts.len() - 1] + table.columns[column].token_count()));
        let kinds = vec![NOTHING; counts.len()];
        let mut cells = Self {
            table,
            columns,
            starts,
            counts,
            numbers: Vec::new(),
            kinds,
            words: Interner::default(),
            form: None,
        };
        cells.classify(coding)?;
        Ok(cells)
    }

    fn classify(&mut self, coding: &Coding) -> Result<()> {
        let as_text = coding.separator.as_ref().is_some_and(|separator| !separator.is_empty());
        let decimal =
            if coding.decimal.is_some() || as_text { coding.decimal } else { self.decimal_mark(coding)? };
        let number_of = |token: Token<'_>| match (token, decimal) {
            (Token::Text(text), Some(decimal)) => numbers::parse(text, decimal),
            (Token::Text(_), None) if as_text => None,
            _ => numbers::loosely(token),
        };
        let recodes = Recodes::new(coding);
        let markers = Markers::new(coding.missing.as_deref()).except(coding.categories.as_deref());

        let mut numbers = vec![f64::NAN; self.counts.len()];
        numbers.par_iter_mut().enumerate().with_min_len(4096).for_each(|(index, number)| {
            if self.counts[index] > 0 {
                *number = number_of(self.token(index)).unwrap_or(f64::NAN);
            }
        });
        for (index, number) in numbers.iter_mut().enumerate().filter(|(index, _)| self.counts[*index] > 0) {
            let mut token = Token::Number(*number);
            if number.is_nan() {
                token = self.token(index);
            }
            let is_blank = token == Token::Text("") && self.locate(index).1 == EMPTY;
            let replacement = if is_blank { coding.blank.as_deref() } else { None };
            if let Some(replacement) = replacement.or_else(|| recodes.of(token)) {
                token = Token::Text(replacement);
                *number = numbers::loosely(token).unwrap_or(f64::NAN);
            }
            self.kinds[index] = match token {
                _ if markers.has_number(*number) => MARKER,
                _ if !number.is_nan() => NUMBER,
                Token::Text("") => NOTHING,
                Token::Text(text) if text.starts_with(UNCOMPUTED) => return Err(self.uncomputed(index)),
                Token::Text(text) if markers.has_word(text) => MARKER,
                Token::Text(text) => self.words.intern(text),
                Token::Number(_) if markers.has_word(&token.text()) => MARKER,
                Token::Number(_) => self.words.intern(&token.text()),
            };
            if self.kinds[index] != NUMBER {
                *number = f64::NAN;
            }
        }
        self.numbers = numbers;
        self.count_truth_values(coding);
        if coding.categories.is_none() && coding.level != Some(Level::Nominal) && !as_text {
            self.count_quantities();
        }
        Ok(())
    }

    /// Makes numbers of percentages, durations or dates, if most cells have one such form.
    fn count_quantities(&mut self) {
        let parsed: Vec<Option<(Form, f64)>> = self.words.strings.iter().map(quantities::parse).collect();
        let Some(&(form, _)) = parsed.iter().flatten().next() else { return };
        let number_of = |index: usize| {
            let (own, number) = (*parsed.get(self.kinds[index] as usize)?)?;
            (own == form).then_some((index, number))
        };
        let numbers: Vec<(usize, f64)> = self.rated().filter_map(number_of).collect();
        // Beside 20%, a bare 0.2 or 20 could mean either.
        let has_bare_numbers = self.numbers.iter().any(|number| number.abs() > 0.0);
        let cells = self.cell_count(numbers.iter().map(|&(index, _)| index));
        if has_bare_numbers || 3 * cells < 2 * self.cell_count(self.rated()) {
            return;
        }
        for (index, number) in numbers {
            self.numbers[index] = number;
            self.kinds[index] = NUMBER;
        }
        self.form = Some(form);
    }

    /// Beside 1 and 0, true and false are those numbers.
    fn count_truth_values(&mut self, coding: &Coding) {
        let truth = |word: &str| ["false", "true"].iter().position(|known| known.eq_ignore_ascii_case(word));
        let Some(values) = self
            .words
            .strings
            .iter()
            .map(truth)
            .collect::<Option<Vec<_>>>()
            .filter(|values| !values.is_empty())
        else {
            return;
        };
        let mut numbers = self.numbers.iter().filter(|number| !number.is_nan()).peekable();
        if coding.categories.is_none()
            && numbers.peek().is_some()
            && numbers.all(|&number| number == 0.0 || number == 1.0)
        {
            for (kind, number) in
                self.kinds.iter_mut().zip(&mut self.numbers).filter(|(kind, _)| **kind < MARKER)
            {
                (*number, *kind) = (values[*kind as usize] as f64, NUMBER);
            }
            self.words = Interner::default();
        }
    }

    fn decimal_mark(&self, coding: &Coding) -> Result<Option<Decimal>> {
        let mut evidence = Evidence::new();
        for (&column, &start) in self.columns.iter().zip(&self.starts) {
            let column = &self.table.columns[column];
            for token in (0..column.token_count()).filter(|token| self.counts[start + token] > 0) {
                if let Token::Text(text) = column.token(token as u32) {
                    evidence.see(text, start + token);
                }
            }
        }
        evidence.decide(self.table.delimiter).or_else(|index| {
            let text = self.text(index);
            if coding.categories.iter().flatten().any(|category| *category == text) {
                return Ok(Some(Decimal::Point));
            }
            let decimal =
                |meaning, mark| Answer::coding(meaning, Coding { decimal: Some(mark), ..Coding::default() });
            let mut answers = vec![
                decimal("1,5 is one and a half", Decimal::Comma),
                decimal("1.5 is one and a half", Decimal::Point),
            ];
            if text.contains(',') {
                let sets = Coding { separator: Some(",".into()), ..Coding::default() };
                answers.push(Answer::coding("a cell lists several labels", sets));
            }
            Err(self.ask(index, Doubt::Decimal { number: text.into() }, answers))
        })
    }

    fn uncomputed(&self, index: usize) -> Error {
        self.error(ErrorKind::InvalidValue, index, "this cell holds a formula that was never calculated")
            .help("open the workbook in a spreadsheet program and save it, so that it holds the results")
    }

    fn locate(&self, index: usize) -> (usize, u32) {
        let position = self.starts.partition_point(|&start| start <= index) - 1;
        (self.columns[position], (index - self.starts[position]) as u32)
    }

    fn token(&self, index: usize) -> Token<'a> {
        let (column, token) = self.locate(index);
        self.table.columns[column].token(token)
    }

    /// Returns a token as it was typed.
    pub fn text(&self, index: usize) -> Cow<'a, str> {
        self.token(index).text()
    }

    /// Returns a token as a label: a word after recoding, or a number in its shortest form.
    pub fn label(&self, index: usize) -> Cow<'_, str> {
        match self.kinds[index] {
            NUMBER => crate::format_number(self.numbers[index]).into(),
            word => self.words.strings.get(word).into(),
        }
    }

    /// Lists the tokens that are numbers or words.
    pub fn rated(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.kinds.len()).filter(|&index| self.kinds[index] == NUMBER || self.is_word(index))
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.kinds[index] < MARKER
    }

    pub fn cell_count(&self, tokens: impl IntoIterator<Item = usize>) -> u64 {
        tokens.into_iter().map(|index| u64::from(self.counts[index])).sum()
    }

    /// Returns the number of columns.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn column_of(&self, index: usize) -> usize {
        self.locate(index).0
    }

    pub fn of_kind(&self, kind: u32) -> Vec<usize> {
        (0..self.kinds.len()).filter(|&index| self.kinds[index] == kind).collect()
    }

    /// Returns the tokens of empty cells.
    pub fn blanks(&self) -> Vec<usize> {
        let empty = self.starts[..self.width()].iter().map(|start| start + EMPTY as usize);
        empty.filter(|&index| self.counts[index] > 0).collect()
    }

    /// Counts the cells of each text among some tokens.
    pub fn counted(&self, tokens: impl IntoIterator<Item = usize>) -> Vec<Counted> {
        let mut totals = std::collections::BTreeMap::new();
        for index in tokens {
            *totals.entry(self.text(index)).or_insert(0) += u64::from(self.counts[index]);
        }
        totals.into_iter().map(|(text, cells)| Counted { text: text.into(), cells }).collect()
    }

    /// Returns the distinct texts of some tokens.
    pub fn texts(&self, tokens: impl IntoIterator<Item = usize>) -> Vec<String> {
        self.counted(tokens).into_iter().map(|counted| counted.text).collect()
    }

    /// Offers to read `texts` as missing. A list replaces the defaults, so it names the markers in use too.
    pub fn as_missing(&self, meaning: &'static str, texts: &[String], coding: &Coding) -> Answer {
        let markers = coding.missing.clone().unwrap_or_else(|| self.texts(self.of_kind(MARKER)));
        Answer::coding(meaning, Coding { missing: Some([&markers, texts].concat()), ..Coding::default() })
    }

    pub fn ask(&self, index: usize, doubt: Doubt, answers: impl IntoIterator<Item = Answer>) -> Error {
        Error::ask(doubt, answers).at(self.place(index))
    }

    /// Returns, of some tokens, the one that stands first in the table.
    pub fn first_of(&self, tokens: &[usize]) -> usize {
        let mut wanted = vec![false; self.counts.len()];
        tokens.iter().for_each(|&index| wanted[index] = true);
        let first = |(&column, &start): (&usize, &usize)| {
            let cells = self.table.columns[column].cells();
            cells
                .iter()
                .position(|&token| wanted[start + token as usize])
                .map(|row| (row, start + cells[row] as usize))
        };
        self.columns.iter().zip(&self.starts).filter_map(first).min().map_or(tokens[0], |(_, index)| index)
    }

    /// Returns the first cell that holds a token.
    pub fn place(&self, index: usize) -> Place {
        let (column, token) = self.locate(index);
        let row = self.table.columns[column].cells().iter().position(|&cell| cell == token);
        self.table.place(row.unwrap_or(0), Some(column))
    }

    pub fn error(&self, kind: ErrorKind, index: usize, problem: impl Into<Message>) -> Error {
        Error::new(kind, problem).at(self.place(index))
    }
}

pub(crate) struct Recodes<'a> {
    numbers: Vec<(f64, &'a str)>,
    words: HashMap<String, &'a str>,
    keep_case: bool,
}

impl<'a> Recodes<'a> {
    pub fn new(coding: &'a Coding) -> Self {
        let mut recodes = Self {
            numbers: Vec::new(),
            words: HashMap::default(),
            keep_case: coding.case == Some(Case::Keep),
        };
        for (from, to) in &coding.recode {
            match numbers::parse(from.trim(), Decimal::Point) {
                Some(number) => recodes.numbers.push((number, to.trim())),
                None => _ = recodes.words.insert(clean(from).into_owned(), to.trim()),
            }
        }
        for (from, to) in coding.recode.iter().filter(|_| !recodes.keep_case) {
            recodes.words.entry(fold(from)).or_insert(to.trim());
        }
        recodes
    }

    pub fn of(&self, token: Token<'_>) -> Option<&'a str> {
        match token {
            Token::Number(number) => {
                self.numbers.iter().find(|recode| recode.0 == number).map(|recode| recode.1)
            }
            Token::Text(_) if self.words.is_empty() => None,
            Token::Text(text) => self
                .words
                .get(text)
                .or_else(|| self.words.get(&fold(text)).filter(|_| !self.keep_case))
                .copied(),
        }
    }
}
