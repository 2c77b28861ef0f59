//! What a step through a list of properties comes to.

use std::ops::Range;

use crate::Cause;

/// A field takes at least an index and a length.
const LEAST_FIELD_BITS: usize = 9;

/// One step of a list of properties.
#[derive(Clone)]
pub(super) enum Next {
    Property(Entry),
    /// The list ends, and these bits are left for fields.
    End(Range<usize>),
}

/// A handle that has been read, and the bits from its value to the end of the block.
#[derive(Clone)]
pub(super) struct Entry {
    pub handle: u32,
    pub start: usize,
    pub rest: Range<usize>,
}

/// A value that has been read.
pub(super) struct Passed {
    pub end: usize,
    /// The step after it, if that has been read too.
    pub next: Option<Next>,
}

/// Why a list was not read to its end.
pub(super) enum Stop {
    Unknown,
    /// The bits are not what the user said.
    Misfit,
    /// The same, but a guess before them may have lost the place.
    MisfitAfterAGuess,
    Fault(Cause),
}

impl Passed {
    pub fn at(end: usize) -> Self {
        Self { end, next: None }
    }
}

impl Next {
    #[inline]
    pub fn is_between(&self, previous: u32, last: u32) -> bool {
        match self {
            Self::Property(entry) => previous < entry.handle && entry.handle <= last,
            Self::End(fields) => fields.is_empty() || fields.len() >= LEAST_FIELD_BITS,
        }
    }
}
