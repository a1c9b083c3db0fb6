//! How work on many patterns is shared among threads.

/// Patterns are summed in blocks of this many, so that a sum has the same bits on any number of threads.
pub(super) const BLOCK: usize = 1 << 14;
