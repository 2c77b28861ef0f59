//! Runs a generated fast reader over a source, and the exact reader wherever it declines.

use core::ops::Range;

use super::{Accepted, Result, Source, Start, Unpack};
use crate::Bits;

impl Source<'_> {
    /// Reads one record.
    #[inline(always)]
    pub fn unpack<F: Unpack<T, N>, T, U, const N: usize>(
        &mut self,
        _: F,
        exactly: impl Fn(&mut Self) -> Result<T>,
        then: impl Fn(T) -> U,
    ) -> Result<U> {
        if let Some(record) = self.unpack_from::<F, T, N>(self.bits.bytes, 0) {
            return Ok(then(record));
        }
        // Only a copy's address escapes, so that the position can stay in a register.
        let mut copy = *self;
        let record = exactly(&mut copy);
        self.at = copy.at;
        self.noncanonical = copy.noncanonical;
        record.map(then)
    }

    /// Reads `count` records, or with no count all that remain, and says how many there were.
    #[inline(always)]
    pub fn unpack_all<F: Unpack<T, N>, T, const N: usize>(
        &mut self,
        count: Option<usize>,
        _: F,
        exactly: impl Fn(&mut Self) -> Result<T>,
        mut each: impl FnMut(usize, T) -> Accepted,
    ) -> Result<usize> {
        let Bits { bytes, end, .. } = self.bits;
        let bytes = bytes.get(..end.div_ceil(8)).unwrap_or(bytes);
        let mut tail = None;
        let mut indices = 0..count.unwrap_or(usize::MAX);
        loop {
            // Each loop is compiled knowing whether it watches.
            let accepted = match self.watches {
                true => self.run::<F, T, N>(&mut indices, true, &mut each),
                false => self.run::<F, T, N>(&mut indices, false, &mut each),
            };
            accepted.map_err(|(kind, clause)| self.error(kind, clause))?;
            if !self.wants(count, indices.start) {
                return Ok(indices.start);
            }
            let position = self.position();
            // Copied any sooner, bytes that are not yet in the cache would hold up the hot loop.
            let tail = tail.get_or_insert_with(|| padded_tail::<N>(bytes));
            match self.unpack_from::<F, T, N>(tail.as_flattened(), bytes.len().saturating_sub(N)) {
                Some(record) => super::list::refused_at(position, each(indices.start, record))?,
                None => self.hand_over(indices.start, &exactly, &mut each)?,
            }
            indices.start += 1;
        }
    }

    /// The hot loop. A window is longer than any record, so having one is the only bounds check.
    #[inline(always)]
    fn run<F: Unpack<T, N>, T, const N: usize>(
        &mut self,
        indices: &mut Range<usize>,
        watch: bool,
        each: &mut impl FnMut(usize, T) -> Accepted,
    ) -> Accepted {
        let end = self.bits.end / 8;
        let Some(mut rest) = self.bits.bytes.get(self.at / 8..end) else { return Ok(()) };
        let mut start = Start::of(rest, self.at % 8);
        let mut accepted = Ok(());
        while indices.start < indices.end
            && let Some(window) = rest.first_chunk()
            && let Some((record, next)) = F::unpack(window, start, watch)
            && let Some(after) = rest.get(next.at / 8..)
        {
            accepted = each(indices.start, record);
            if accepted.is_err() {
                break;
            }
            rest = after;
            start = Start { at: next.at % 8, ..next };
            indices.start += 1;
        }
        self.at = (end - rest.len()) * 8 + start.at;
        accepted
    }

    /// One record by its fast path, from `bytes` that stand for the source's from byte `first` on.
    #[inline(always)]
    fn unpack_from<F: Unpack<T, N>, T, const N: usize>(
        &mut self,
        bytes: &[u8],
        first: usize,
    ) -> Option<T> {
        let window: &[u8; N] = bytes.get((self.at / 8).checked_sub(first)?..)?.first_chunk()?;
        let (record, next) = F::unpack(window, Start::of(window, self.at % 8), self.watches)?;
        let end = self.at / 8 * 8 + next.at;
        super::common(end <= self.bits.end)?;
        self.at = end;
        Some(record)
    }
}

/// The last records have less than a window after them, so they are read from this copy.
#[inline(always)]
fn padded_tail<const N: usize>(bytes: &[u8]) -> [[u8; N]; 2] {
    let mut tail = [[0; N]; 2];
    match bytes.last_chunk() {
        Some(last) => tail[0] = *last,
        None => tail[0].iter_mut().zip(bytes).for_each(|(to, from)| *to = *from),
    }
    tail
}

impl Start {
    #[inline(always)]
    pub(super) fn of(bytes: &[u8], at: usize) -> Self {
        Self { at, head: bytes.first_chunk().map_or(0, |word| u64::from_le_bytes(*word)) >> at }
    }
}
