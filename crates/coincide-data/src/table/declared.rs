//! What a source declares about a column.

/// What a file or a frame says about a column, besides its name.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Declared {
    /// It is a data frame's index.
    pub index: bool,
    /// Its categories, in their order.
    pub order: Option<Vec<String>>,
    pub hidden: bool,
    /// Most of its cells are a workbook's formulas.
    pub has_formulas: bool,
    /// An empty column parts it from the first ones.
    pub apart: bool,
    /// Each cell lists one field of several records.
    pub of_records: bool,
}
