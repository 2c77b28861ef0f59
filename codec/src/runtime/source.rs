//! The bit reader beneath generated code.

use core::ops::RangeInclusive;

use super::Result;
use crate::{Bits, Error, ErrorKind, NetVersion};

/// A position in some bits.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub(crate) bits: Bits<'a>,
    /// The position in the underlying bytes.
    pub(crate) at: usize,
    pub(crate) net_version: NetVersion,
    pub(crate) noncanonical: Option<Error>,
    /// Whether anyone will ask for `noncanonical`. If not, a fast path may skip the tests.
    pub(crate) watches: bool,
}

#[allow(missing_docs)] // These are the words of the schema language, and mean the same.
impl<'a> Source<'a> {
    #[inline]
    pub(crate) fn new(bits: Bits<'a>, net_version: NetVersion) -> Self {
        Self { bits, at: bits.start, net_version, noncanonical: None, watches: true }
    }

    #[inline]
    pub fn net_version(&self) -> i64 {
        self.net_version.0.into()
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.at - self.bits.start
    }

    #[inline]
    pub(crate) fn remaining(&self) -> usize {
        self.bits.end - self.at
    }

    #[inline]
    pub(crate) fn error(&self, kind: ErrorKind, clause: &'static str) -> Error {
        Error::new(kind, self.position(), clause)
    }

    #[inline]
    pub fn unsigned(&mut self, width: i64, clause: &'static str) -> Result<u64> {
        let width = (width as usize).min(64);
        if width > self.remaining() {
            return Err(self.error(ErrorKind::Truncated, clause));
        }
        self.at += width;
        Ok(self.bits.word(self.at - width, width))
    }

    #[inline]
    pub fn flag(&mut self, clause: &'static str) -> Result<bool> {
        Ok(self.unsigned(1, clause)? != 0)
    }

    #[inline]
    pub fn signed(&mut self, width: i64, clause: &'static str) -> Result<i64> {
        let unused = width.wrapping_neg() as u32;
        Ok((self.unsigned(width, clause)? as i64).wrapping_shl(unused).wrapping_shr(unused))
    }

    #[inline]
    pub fn biased(&mut self, width: i64, clause: &'static str) -> Result<i64> {
        let half = 1u64.wrapping_shl(width.wrapping_sub(1) as u32);
        Ok(self.unsigned(width, clause)?.wrapping_sub(half) as i64)
    }

    #[inline]
    pub fn f32(&mut self, clause: &'static str) -> Result<f32> {
        Ok(f32::from_bits(self.unsigned(32, clause)? as u32))
    }

    #[inline]
    pub fn f64(&mut self, clause: &'static str) -> Result<f64> {
        Ok(f64::from_bits(self.unsigned(64, clause)?))
    }

    #[inline]
    pub fn argument(
        &self,
        value: impl Into<i128>,
        range: RangeInclusive<i128>,
        clause: &'static str,
    ) -> Result<i64> {
        let value = value.into();
        if range.contains(&value) {
            Ok(value as i64)
        } else {
            Err(self.error(ErrorKind::BadArgument, clause))
        }
    }

    #[inline]
    pub fn allowed_if(&self, holds: bool, field: usize, clause: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::new(ErrorKind::Forbidden, field, clause)) }
    }

    #[inline]
    pub fn canonical_if(&mut self, holds: bool, field: usize, clause: &'static str) {
        if !holds && self.noncanonical.is_none_or(|first| field < first.bit_offset()) {
            self.noncanonical = Some(Error::new(ErrorKind::Noncanonical, field, clause));
        }
    }

    #[inline]
    pub fn count(&self, count: i128, least_bits: usize, clause: &'static str) -> Result<usize> {
        let fits = |count: &usize| {
            count.checked_mul(least_bits).is_some_and(|bits| bits <= self.remaining())
        };
        let kind = if count < 0 { ErrorKind::Forbidden } else { ErrorKind::CountTooLarge };
        usize::try_from(count).ok().filter(fits).ok_or_else(|| self.error(kind, clause))
    }

    #[inline]
    pub fn array<T: Copy + Default, const N: usize>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<[T; N]> {
        let mut items = [T::default(); N];
        for slot in &mut items {
            *slot = item(self)?;
        }
        Ok(items)
    }
}
