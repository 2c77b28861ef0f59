//! Numbers at any bit of some bytes. Bits past the last byte are 0.

use crate::decl::Coding;
use crate::shape::Precision;

/// How many bits of a [`word`] are sure to be the stream's.
pub(super) const WORD_BITS: usize = 57;

#[inline(always)]
fn word(bytes: &[u8], position: usize) -> u64 {
    let start = position / 8;
    let word = match bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => last_bytes(bytes, start),
    };
    word >> (position % 8)
}

#[cold]
fn last_bytes(bytes: &[u8], start: usize) -> u64 {
    let rest = bytes.get(start..).unwrap_or_default();
    rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// A field of up to 64 bits.
#[inline]
pub(super) fn field(bytes: &[u8], position: usize, width: usize) -> u64 {
    let low = |position, width: usize| word(bytes, position) & ((1 << width) - 1);
    if width <= WORD_BITS {
        low(position, width)
    } else {
        low(position, 32) | low(position + 32, width - 32) << 32
    }
}

#[inline]
pub(super) fn decoded(raw: u64, coding: Coding, width: usize) -> i128 {
    let half = || 1u64 << (width.max(1) - 1);
    match coding {
        Coding::Unsigned => raw.into(),
        Coding::Signed => ((raw ^ half()).wrapping_sub(half()) as i64).into(),
        Coding::Biased => (raw.wrapping_sub(half()) as i64).into(),
    }
}

/// The value and the width of a canonical `PackedInt` or `NetGuid` of up to four groups.
#[inline]
pub(super) fn short_groups(bytes: &[u8], position: usize) -> Option<(u64, usize)> {
    let word = word(bytes, position);
    let mut value = 0;
    for group in 0..4 {
        let byte = word >> (8 * group) & 0xff;
        value |= byte >> 1 << (7 * group);
        if byte & 1 == 0 {
            return (byte != 0 || group == 0).then_some((value, 8 * group + 8));
        }
    }
    None
}

/// A number that any bits of its width will do for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plain {
    Int(Coding),
    Float(Precision),
}

/// Plain numbers in a row, left where they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Run {
    pub first_bit: usize,
    pub count: usize,
    pub width: u8,
    pub item: Plain,
}

impl Run {
    pub fn raw(self, bytes: &[u8], index: usize) -> u64 {
        let width = usize::from(self.width);
        field(bytes, self.first_bit + index * width, width)
    }

    #[inline]
    pub fn bits(self) -> usize {
        self.count * usize::from(self.width)
    }
}
