//! Numbers and names as documents show them. Nothing else rounds.

pub(crate) mod coefficients;
pub(crate) mod design;
mod lists;
mod numbers;
pub(crate) mod references;
mod terms;

pub(crate) use coincide_data::phrases::{count, grouped, listed};
pub(crate) use lists::{distinct, gathered, joined, placed};
pub(crate) use numbers::{amount, fixed, limits, optional, p_value, percent, signed, tally};
pub(crate) use terms::{capitalised, method, place, reason};
