//! What can be wrong with bits, or with a value that is to be written.

use std::fmt;

/// Something wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The kind of fault.
    pub kind: FaultKind,
    /// Bits from the start of the value to the start of the field at fault.
    pub bit_offset: usize,
    /// The id of the clause that is broken. For a type of the user's own, that type's name.
    pub clause: String,
    /// The field, as in `players[3].yaw.turned`. Empty for the value as a whole.
    pub field: String,
    /// The fault in words.
    pub message: String,
}

/// The kinds of fault that the specification names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// The bits end inside a field.
    Truncated,
    /// A list has more items than the remaining bits could hold.
    CountTooLarge,
    /// A field holds a value that its rule forbids.
    Forbidden,
    /// Bits remain after the value.
    TrailingBits,
    /// A field differs from what a writer puts there.
    Noncanonical,
    /// A value cannot be written in this layout.
    OutOfRange,
    /// An input to a quantiser is NaN or infinite.
    NonFinite,
}

impl FaultKind {
    /// The name that the specification and the vectors use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Truncated => "truncated",
            Self::CountTooLarge => "count_too_large",
            Self::Forbidden => "forbidden",
            Self::TrailingBits => "trailing_bits",
            Self::Noncanonical => "noncanonical",
            Self::OutOfRange => "out_of_range",
            Self::NonFinite => "non_finite",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at bit {}", self.kind.name(), self.bit_offset)?;
        if !self.field.is_empty() {
            write!(f, ", in {}", self.field)?;
        }
        write!(f, ": {} [{}]", self.message, self.clause)
    }
}

impl std::error::Error for Fault {}

/// `1 bit`, `2 bits`.
pub(crate) fn bits(count: usize) -> String {
    format!("{count} bit{}", if count == 1 { "" } else { "s" })
}
