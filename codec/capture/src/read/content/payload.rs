//! The bits of a bunch, as the schema's programs take them.

use std::ops::Range;

use posewire::Bits;
use posewire_spec::Stream;

/// A payload. Every position in this folder counts from the start of its bytes, as a tape's do.
#[derive(Clone, Copy)]
pub(super) struct Payload<'a> {
    bytes: &'a [u8],
    pub start: usize,
    pub end: usize,
}

impl<'a> Payload<'a> {
    pub fn of(bits: Bits<'a>) -> Self {
        let (bytes, start) = bits.as_raw();
        Self { bytes, start, end: start + bits.len() }
    }

    #[inline]
    pub fn bits(self, range: Range<usize>) -> Bits<'a> {
        Bits::new(self.bytes, range.start, range.len()).unwrap_or_default()
    }

    /// For a value that must fill the range.
    #[inline]
    pub fn exactly(self, range: Range<usize>) -> Stream<'a> {
        let start = range.start.min(self.end);
        Stream::new(self.bytes, start, Some(range.len())).expect("a range lies within its payload")
    }

    /// For a value at the start of the range.
    #[inline]
    pub fn from(self, range: Range<usize>) -> Stream<'a> {
        self.exactly(range).open_ended()
    }
}
