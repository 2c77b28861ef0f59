//! Regions: a length in bits, and then a value that fills just so many.

use super::{Result, Sink, Source};
use crate::ErrorKind;

impl Source<'_> {
    /// Reads a length, and then a value that sees no bit past it and must leave none.
    #[inline]
    pub fn region<T>(
        &mut self,
        length: impl FnOnce(&mut Self) -> Result<u64>,
        inner: impl FnOnce(&mut Self) -> Result<T>,
        clause: &'static str,
    ) -> Result<T> {
        let length = length(self)?;
        let end = self.at + self.count(length.into(), 1, clause)?;
        let outer_end = core::mem::replace(&mut self.bits.end, end);
        let value = inner(self);
        self.bits.end = outer_end;
        match value {
            Ok(_) if self.at < end => Err(self.error(ErrorKind::TrailingBits, clause)),
            value => value,
        }
    }

    /// The count of a `flag[all]`.
    #[inline]
    pub fn bits_left(&self) -> usize {
        self.remaining()
    }
}

impl Sink<'_> {
    /// Counts the bits of a value, and then writes its length and the value.
    #[inline]
    pub fn region(
        &mut self,
        inner: impl Fn(&mut Sink<'_>) -> Result<()>,
        length: impl Fn(&mut Sink<'_>, i64) -> Result<()>,
    ) -> Result<()> {
        let mut counter = Sink { buffer: None, ..*self };
        inner(&mut counter)?;
        let bits = i64::try_from(counter.at - self.at).unwrap_or(i64::MAX);
        length(&mut counter, bits)?;
        // Counting only once keeps regions within regions from doubling the work at each level.
        if self.buffer.is_none() {
            self.at = counter.at;
            return Ok(());
        }
        length(self, bits)?;
        inner(self)
    }
}
