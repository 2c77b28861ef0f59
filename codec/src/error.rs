//! The one error type.

use core::fmt;

/// What went wrong, at which bit, and under which clause of the specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Error {
    kind: ErrorKind,
    bit_offset: usize,
    clause: &'static str,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bits end inside a field.
    Truncated,
    /// A list has more items than the remaining bits could hold.
    CountTooLarge,
    /// A field holds a value that its rule forbids, such as NaN in a raw vector.
    Forbidden,
    /// Bits remain after the value.
    TrailingBits,
    /// A field differs from what a writer puts there. Only a strict reader fails on this.
    Noncanonical,
    /// A value cannot be written in this layout.
    OutOfRange,
    /// A float to be written is NaN or infinite.
    NonFinite,
    /// The bits are valid, but a value does not fit the type that the caller asked for.
    TooWide,
    /// The caller's buffer or slice is too short.
    BufferFull,
    /// A setting, such as a bound or a number of bits, is outside its range.
    BadArgument,
}

impl Error {
    #[cold]
    pub(crate) const fn new(kind: ErrorKind, bit_offset: usize, clause: &'static str) -> Self {
        Self { kind, bit_offset, clause }
    }

    /// What went wrong.
    pub const fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where the field at fault starts, counted from the first bit of the reader or writer.
    pub const fn bit_offset(&self) -> usize {
        self.bit_offset
    }

    /// The id of the clause that applies, as in `sync.count`.
    pub const fn clause(&self) -> &'static str {
        self.clause
    }
}

impl ErrorKind {
    /// The name that the specification and the vectors use, as in `count_too_large`.
    pub const fn name(self) -> &'static str {
        self.words().0
    }

    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Truncated => ("truncated", "the bits end inside the field"),
            Self::CountTooLarge => ("count_too_large", "too few bits remain for the list"),
            Self::Forbidden => ("forbidden", "a forbidden value is in the field"),
            Self::TrailingBits => ("trailing_bits", "bits are left over after the value ends"),
            Self::Noncanonical => ("noncanonical", "no writer would have sent the field"),
            Self::OutOfRange => ("out_of_range", "the layout cannot hold the value"),
            Self::NonFinite => ("non_finite", "NaN or infinity is in the value"),
            Self::TooWide => ("too_wide", "the type asked for cannot hold the value"),
            Self::BufferFull => ("buffer_full", "the buffer has no room for the value"),
            Self::BadArgument => ("bad_argument", "a setting is out of range for the value"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at bit {} [{}]", self.kind.words().1, self.bit_offset, self.clause)
    }
}

impl core::error::Error for Error {}
