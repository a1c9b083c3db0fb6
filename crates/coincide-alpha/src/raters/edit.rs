//! What is done to a rater's ratings, and what comes of it.

/// What becomes of a rater's rating of a unit.
#[derive(Debug, Clone, Copy)]
pub enum Edit<'a> {
    /// It is removed.
    Remove,
    /// It is replaced by the unit's entry, an index into the scale, where there is one.
    Replace(&'a [Option<u32>]),
}

impl Edit<'_> {
    pub(super) fn apply(self, unit: usize, value: u32) -> Option<u32> {
        match self {
            Self::Remove => None,
            Self::Replace(values) => Some(values[unit].unwrap_or(value)),
        }
    }
}

/// Alpha after one rater's ratings were edited.
#[derive(Debug, Clone, PartialEq)]
pub struct Edited {
    /// The new alpha.
    pub alpha: f64,
    /// Units, and how far the new alpha less the old moves without one of each. Others do not move it.
    pub shifts: Vec<(usize, f64)>,
}
