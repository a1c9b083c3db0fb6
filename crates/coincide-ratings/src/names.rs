//! The names of units, raters and clusters.

use std::borrow::Cow;
use std::sync::Arc;

use crate::parts::Strings;

/// A list of names, each made of one or more keys. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Names {
    count: usize,
    /// For each key, the text of its column and the token of each name. With none, names count from 1.
    keys: Arc<[(Arc<Strings>, Vec<u32>)]>,
}

impl Names {
    /// Names that count from 1.
    pub fn numbered(count: usize) -> Self {
        Self::keyed(count, Vec::new())
    }

    /// Names made of keys. Each key has a list of texts, and the position of each name in it.
    pub fn keyed(count: usize, keys: Vec<(Arc<Strings>, Vec<u32>)>) -> Self {
        Self { count, keys: keys.into() }
    }

    /// Collects names.
    pub fn of<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        let mut text = Strings::default();
        let tokens: Vec<u32> = names.into_iter().map(|name| text.push(name.as_ref())).collect();
        Self::keyed(tokens.len(), vec![(Arc::new(text), tokens)])
    }

    /// Keeps the names with the given indices.
    pub fn subset(&self, kept: &[u32]) -> Self {
        if self.keys.is_empty() {
            return Self::of(kept.iter().map(|&index| self.get(index as usize)));
        }
        let pick = |tokens: &[u32]| kept.iter().map(|&index| tokens[index as usize]).collect();
        Self::keyed(kept.len(), self.keys.iter().map(|(text, tokens)| (text.clone(), pick(tokens))).collect())
    }

    pub(crate) fn without_last_key(&self) -> Self {
        Self::keyed(self.count, self.keys[..self.keys.len().saturating_sub(1)].to_vec())
    }

    /// Adds the keys of as many other names.
    pub(crate) fn joined(&self, others: &Self) -> Self {
        Self::keyed(self.count, [&*self.keys, &*others.keys].concat())
    }

    /// Returns the number of names.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Returns a name for display, its keys joined by ` / `.
    pub fn get(&self, index: usize) -> Cow<'_, str> {
        match &self.keys[..] {
            [] => (index + 1).to_string().into(),
            [(text, tokens)] => text.get(tokens[index]).into(),
            _ => self.keys(index).join(" / ").into(),
        }
    }

    /// Returns the keys that identify a name; none if the names are row numbers.
    pub fn keys(&self, index: usize) -> Vec<&str> {
        self.keys.iter().map(|(text, tokens)| text.get(tokens[index])).collect()
    }

    /// Lists the names for display.
    pub fn iter(&self) -> impl Iterator<Item = Cow<'_, str>> {
        (0..self.count).map(|index| self.get(index))
    }

    /// Finds a name as written, or else regardless of case.
    pub fn find(&self, name: &str) -> Option<usize> {
        let name = name.trim();
        let folded = name.to_lowercase();
        let exact = self.iter().position(|own| own == name);
        exact.or_else(|| self.iter().position(|own| own.to_lowercase() == folded))
    }
}
