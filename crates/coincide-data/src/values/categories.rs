//! Declared categories, and matching values against them.

use foldhash::HashMap;

use super::{likeness, numbers, quantities};
use crate::table::Token;
use crate::text::{clean, quoted};
use crate::{Case, Error, ErrorKind, Level, Result, Scale, message};

pub(super) struct Categories {
    pub labels: Vec<String>,
    /// The number of each category that is one. Codes such as 1.1 and 1.10 are matched as text.
    numbers: Vec<Option<f64>>,
    exact: HashMap<String, u32>,
    by_number: HashMap<u64, u32>,
    /// The likenesses that only one category has.
    folded: HashMap<String, Option<u32>>,
}

impl Categories {
    pub fn new(declared: &[String], case: Option<Case>) -> Result<Self> {
        let labels: Vec<String> = declared.iter().map(|label| clean(label).into_owned()).collect();
        let number = |label: &String| {
            numbers::loosely(Token::Text(label)).or_else(|| Some(quantities::parse(label)?.1))
        };
        let mut numbers: Vec<_> = labels.iter().map(|label| number(label).map(|x| x + 0.0)).collect();
        let mut by_number: HashMap<u64, u32> =
            numbers.iter().zip(0..).filter_map(|(x, i)| Some(((*x)?.to_bits(), i))).collect();
        if by_number.len() < numbers.iter().flatten().count() {
            by_number.clear();
            numbers.fill(None);
        }
        let mut exact = HashMap::default();
        let mut folded = HashMap::default();
        let faulty = |problem: String| {
            Err(Error::new(ErrorKind::Options, problem)
                .help(message!("list each value once in ", ["categories"])))
        };
        for (label, index) in labels.iter().zip(0..) {
            if label.is_empty() {
                return faulty("a category is empty".into());
            }
            if exact.insert(label.clone(), index).is_some() {
                return faulty(format!("the category {} is declared twice", quoted(label)));
            }
            if case != Some(Case::Keep) {
                folded.entry(likeness(label)).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        if labels.is_empty() {
            faulty("the list of categories is empty".into())
        } else {
            Ok(Self { labels, numbers, exact, by_number, folded })
        }
    }

    pub fn of_number(&self, number: f64) -> Option<u32> {
        self.by_number.get(&(number + 0.0).to_bits()).copied()
    }

    pub fn of_text(&self, text: &str) -> Option<u32> {
        self.exact.get(text).copied().or_else(|| *self.folded.get(&likeness(text))?)
    }

    /// Numbers stand for themselves. Labels stand for their positions, and so do ordinal codes
    /// whose declared order is not their numeric one.
    pub fn into_scale(self, level: Option<Level>) -> Scale {
        let monotone = |numbers: &Vec<f64>| numbers.is_sorted() || numbers.iter().rev().is_sorted();
        let numbers: Option<Vec<f64>> = self.numbers.into_iter().collect();
        match numbers.filter(|numbers| level != Some(Level::Ordinal) || monotone(numbers)) {
            Some(numbers) => Scale::of_categories(Vec::new(), numbers),
            None => {
                let numbers = (1..=self.labels.len()).map(|position| position as f64).collect();
                Scale::of_categories(self.labels, numbers)
            }
        }
    }
}
