//! The ratings of one variable: who gave which value to which unit.
//!
//! This is all that a coefficient needs. The crate knows no file, no option and no coefficient.
//!
//! ```
//! use coincide_ratings::Ratings;
//!
//! let ratings = Ratings::from_records([("u1", "a", 3), ("u1", "b", 4), ("u2", "a", 3)])?;
//! assert_eq!((ratings.unit_count(), ratings.rater_count()), (2, 2));
//! assert_eq!(ratings.scale().numbers(), [3.0, 4.0]);
//! # Ok::<(), coincide_ratings::Error>(())
//! ```

mod alike;
mod apart;
mod array;
mod builder;
mod cell;
mod continuum;
mod dense;
mod error;
mod names;
mod number;
mod occasions;
mod ratings;
mod records;
mod repeats;
mod scale;
mod scores;
mod single;
mod strings;

pub use builder::Builder;
pub use cell::{Cell, Key, Value, format_number, write_number};
pub use continuum::Continuum;
pub use error::Error;
pub use names::Names;
pub use number::Number;
pub use occasions::Occasions;
pub use ratings::{InputRow, Outcome, Ratings, Unit};
pub use scale::Scale;
pub use scores::Scores;
pub use single::widen;

/// What [`Ratings`] are made of, for a reader that assembles them in bulk and keeps their rules itself.
pub mod parts {
    pub use crate::alike::collect as collect_alike;
    pub use crate::dense::collect as collect_dense;
    pub use crate::ratings::{Design, Entries};
    pub use crate::strings::Strings;
}
