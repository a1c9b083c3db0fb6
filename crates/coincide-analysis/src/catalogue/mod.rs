//! Every coefficient and variant, as types.

mod name;
mod variant;

pub(crate) use name::Twin;
pub use name::{CoefficientName, Family};
pub use variant::{Variant, Variants};

/// A coefficient, with its variant if it has one and that is settled. It displays as `NAME:VARIANT`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    /// The coefficient.
    pub name: CoefficientName,
    /// The variant.
    pub variant: Option<Variant>,
}

impl From<CoefficientName> for Choice {
    fn from(name: CoefficientName) -> Self {
        Self { name, variant: None }
    }
}

impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.variant {
            Some(variant) => write!(f, "{}:{variant}", self.name),
            None => write!(f, "{}", self.name),
        }
    }
}
