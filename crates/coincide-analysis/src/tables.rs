//! The tables that an analysis can be asked for.

crate::keywords! {
    /// A table of `alpha`.
    AlphaTable {
        /// The estimate with its disagreements and counts.
        Summary,
        /// Each value of the scale.
        Categories,
        /// Each unit.
        Units,
        /// Each input cell. It needs [`ReadOptions::keep_rows`](coincide_data::ReadOptions::keep_rows).
        Rows,
        /// The coincidence matrix.
        Coincidences,
        /// The distance matrix.
        Distances,
    }
    /// A table of `diagnose`.
    #[derive(strum::VariantArray)]
    DiagnoseTable {
        /// Alpha without each rater.
        Raters,
        /// Each two raters who share a unit.
        Pairs,
        /// Each category against all others.
        Categories,
        /// Each two categories that met in a unit.
        Confusions,
        /// Each pairable unit.
        Units,
    }
}

impl DiagnoseTable {
    /// Every table, in the order of a document.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
}

/// Which of an analysis' long tables to build in full. By default none is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tables<T> {
    /// The table to show, and to write as CSV.
    pub chosen: Option<T>,
    /// Builds the others too, as a saved result needs.
    pub all: bool,
}

impl<T> Default for Tables<T> {
    fn default() -> Self {
        Self { chosen: None, all: false }
    }
}

impl<T> From<T> for Tables<T> {
    fn from(table: T) -> Self {
        Self { chosen: Some(table), all: false }
    }
}

impl<T: PartialEq> Tables<T> {
    pub(crate) fn wants(&self, table: T) -> bool {
        self.all || self.chosen == Some(table)
    }
}
