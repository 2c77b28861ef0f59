//! The bit writer beneath generated code.

use core::ops::RangeInclusive;

use super::{Pack, Packer, Result, biased_bits, mask, signed_bits, unsigned_bits};
use crate::{Bits, Error, ErrorKind, NetVersion};

/// A position in a buffer, or only a count of bits.
#[derive(Debug)]
pub struct Sink<'a> {
    /// With no buffer, bits are counted and dropped.
    pub(crate) buffer: Option<&'a mut [u8]>,
    pub(crate) start: usize,
    /// The position in the buffer.
    pub(crate) at: usize,
    pub(crate) net_version: NetVersion,
}

#[allow(missing_docs)] // These are the words of the schema language, and mean the same.
impl Sink<'_> {
    #[inline]
    pub fn net_version(&self) -> i64 {
        self.net_version.0.into()
    }

    #[inline]
    pub(crate) fn error(&self, kind: ErrorKind, clause: &'static str) -> Error {
        Error::new(kind, self.at - self.start, clause)
    }

    #[inline]
    pub fn refusal(&self, clause: &'static str) -> Error {
        self.error(ErrorKind::OutOfRange, clause)
    }

    #[inline]
    pub fn require(&self, holds: bool, clause: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.refusal(clause)) }
    }

    #[inline]
    pub fn has_items(&self, len: usize, count: i128, clause: &'static str) -> Result<()> {
        self.require(len as i128 == count, clause)
    }

    #[inline]
    pub fn within<T: Copy + Into<i128>>(
        &self,
        value: T,
        range: RangeInclusive<i128>,
        clause: &'static str,
    ) -> Result<T> {
        self.require(range.contains(&value.into()), clause).map(|()| value)
    }

    #[inline]
    pub fn argument(
        &self,
        value: impl Into<i128>,
        range: RangeInclusive<i128>,
        clause: &'static str,
    ) -> Result<i64> {
        let value = self.within(value.into(), range, clause);
        value.map(|value| value as i64).map_err(|_| self.error(ErrorKind::BadArgument, clause))
    }

    #[inline]
    pub fn flag(&mut self, flag: bool, clause: &'static str) -> Result<()> {
        self.put(Some(flag.into()), 1, clause)
    }

    #[inline]
    pub fn unsigned(
        &mut self,
        value: impl Into<i128>,
        width: i64,
        clause: &'static str,
    ) -> Result<()> {
        self.put(unsigned_bits(value, width), width, clause)
    }

    #[inline]
    pub fn signed(
        &mut self,
        value: impl Into<i128>,
        width: i64,
        clause: &'static str,
    ) -> Result<()> {
        self.put(signed_bits(value, width), width, clause)
    }

    #[inline]
    pub fn biased(
        &mut self,
        value: impl Into<i128>,
        width: i64,
        clause: &'static str,
    ) -> Result<()> {
        self.put(biased_bits(value, width), width, clause)
    }

    /// Keeps the bits before the position, and pads the last byte with zeros.
    #[inline]
    fn put(&mut self, bits: Option<u64>, width: i64, clause: &'static str) -> Result<()> {
        let bits = bits.ok_or_else(|| self.refusal(clause))?;
        let shift = self.at % 8;
        let end = self.at.saturating_add((width as usize).min(64));
        if let Some(buffer) = &mut self.buffer {
            let Some(bytes) = buffer.get_mut(self.at / 8..end.div_ceil(8)) else {
                return Err(self.error(ErrorKind::BufferFull, clause));
            };
            let kept = bytes.first().map_or(0, |&first| u64::from(first) & mask(shift as i64));
            let mut word = u128::from(bits) << shift | u128::from(kept);
            for byte in bytes {
                *byte = word as u8;
                word >>= 8;
            }
        }
        self.at = end;
        Ok(())
    }

    /// Writes records of at least `least_bits`, each by its fast path if it can.
    #[inline(always)]
    pub fn pack_all<F: Pack<T, N>, T: Copy, const N: usize>(
        &mut self,
        mut records: impl ExactSizeIterator<Item = T>,
        least_bits: usize,
        _: F,
        exactly: impl Fn(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        // The fast path stores whole words. It stops while enough records remain to cover the last.
        let covering = 64usize.div_ceil(least_bits.max(1));
        loop {
            let mut declined = None;
            if let Some(mut rest) =
                self.buffer.as_deref_mut().and_then(|buffer| buffer.get_mut(self.at / 8..))
            {
                let room = rest.len();
                let mut used = self.at % 8;
                let mut word = rest.first().map_or(0, |&byte| u64::from(byte)) & mask(used as i64);
                while records.len() > covering
                    && let Some(window) = rest.first_chunk_mut()
                    && let Some(record) = records.next()
                {
                    let mut packer = Packer { window, at: 0, word, used };
                    if F::pack(&mut packer, record).is_none() {
                        declined = Some(record);
                        break;
                    }
                    let advance = packer.at;
                    word = packer.word;
                    used = packer.used;
                    rest = rest.get_mut(advance..).unwrap_or_default();
                }
                self.at = (self.at / 8 + room - rest.len()) * 8 + used;
            }
            let Some(record) = declined.or_else(|| records.next()) else { return Ok(()) };
            if self.attempt(|out| F::pack(out, record)).is_none() {
                exactly(self, record)?;
            }
        }
    }

    /// Packs one value into a window of its own, and copies no more than the bytes that it fills.
    #[inline(always)]
    pub fn attempt<const N: usize>(
        &mut self,
        pack: impl FnOnce(&mut Packer<'_, N>) -> Option<()>,
    ) -> Option<()> {
        let byte = self.at / 8;
        let used = self.at % 8;
        let first =
            self.buffer.as_ref().and_then(|buffer| buffer.get(byte)).map_or(0, |&b| b.into());
        let mut window = [0; N];
        let mut packer =
            Packer { window: &mut window, at: 0, word: first & mask(used as i64), used };
        pack(&mut packer)?;
        let length = packer.at * 8 + packer.used;
        if let Some(buffer) = &mut self.buffer {
            let filled = window.get(..length.div_ceil(8))?;
            buffer.get_mut(byte..byte + filled.len())?.copy_from_slice(filled);
        }
        self.at = (byte * 8).saturating_add(length);
        Some(())
    }

    /// Copies bits from anywhere to the position.
    pub(crate) fn splice(&mut self, bits: Bits<'_>, clause: &'static str) -> Result<()> {
        let put = |sink: &mut Self, from: usize, width: usize| {
            sink.put(Some(bits.word(from, width)), width as i64, clause)
        };
        let lead = (self.at.wrapping_neg() % 8).min(bits.len());
        let words = (bits.len() - lead) / 64;
        let from = bits.start + lead;
        let to = self.at.div_ceil(8);
        let capacity = self.buffer.as_ref().map_or(usize::MAX, |buffer| buffer.len());
        if self.at.saturating_add(bits.len()).div_ceil(8) > capacity {
            return Err(self.error(ErrorKind::BufferFull, clause));
        }
        put(self, bits.start, lead)?;
        if let Some(target) =
            self.buffer.as_mut().and_then(|buffer| buffer.get_mut(to..to + words * 8))
        {
            Bits { start: from, ..bits }.copy_words_to(target);
        }
        self.at = self.at.saturating_add(words * 64);
        put(self, from + words * 64, (bits.len() - lead) % 64)
    }

    /// Goes back to an earlier position, leaving its byte padded with zeros.
    pub(crate) fn rewind(&mut self, at: usize) {
        self.at = at;
        // Writing no bits only clears the rest of a byte, and cannot fail where bits were written.
        let _ = self.put(Some(0), 0, "");
    }
}
