//! Tallies of ratings: unit patterns, marginals and the coincidence matrix.
//!
//! This crate counts, and knows no coefficient. Identical units collapse into patterns with
//! frequencies, so that a million units of 5 ratings in 5 categories are 252 patterns. Nothing here
//! builds a category-by-category matrix unless it is asked for.

mod census;
mod coincidences;
mod collapse;
mod cross_table;
mod patterns;
mod rater_jackknife;
mod rater_patterns;
mod tallies;

pub use census::Census;
pub use coincidences::{Coincidence, MATRIX_VALUES, TooLarge, ValuePairs};
pub use cross_table::{CrossCell, CrossTable, Margin};
pub use patterns::Patterns;
pub use rater_jackknife::{DeletedRater, DeletedRating, Weighing};
pub use rater_patterns::RaterPatterns;
pub use tallies::Tallies;
