//! Reading and writing within a window of fixed size, where the generator has counted the bits.
//!
//! The compiler can usually see that each access is in bounds. Where it cannot, the check that is
//! left gives `None`, as a rare form does.

use super::mask;

/// A position in a window, and a word that holds the bits from there on.
pub struct Cursor<'a, const N: usize> {
    window: &'a [u8; N],
    at: usize,
    word: u64,
}

impl<'a, const N: usize> Cursor<'a, N> {
    /// `start` is below 8.
    #[inline(always)]
    pub fn new(window: &'a [u8; N], start: usize) -> Option<Self> {
        let mut cursor = Self { window, at: start % 8, word: 0 };
        cursor.load().map(|()| cursor)
    }

    /// Loads 57 bits or more.
    #[inline(always)]
    pub fn load(&mut self) -> Option<()> {
        let bytes = self.window.get(self.at / 8..)?.first_chunk()?;
        self.word = u64::from_le_bytes(*bytes) >> (self.at % 8);
        Some(())
    }

    /// Loads 64 bits.
    #[inline(always)]
    pub fn load_wide(&mut self) -> Option<()> {
        let [low @ .., high]: [u8; 9] = *self.window.get(self.at / 8..)?.first_chunk()?;
        let shift = self.at % 8;
        self.word = u64::from_le_bytes(low) >> shift | u64::from(high) << 56 << (8 - shift);
        Some(())
    }

    /// Loads from the window's first 128 bits. Their address is known before the position is, so
    /// this costs a shift where [`load`](Self::load) would wait for memory.
    #[inline(always)]
    pub fn load_from_head(&mut self) -> Option<()> {
        let head = u128::from_le_bytes(*self.window.first_chunk()?);
        self.word = head.wrapping_shr(self.at as u32) as u64;
        Some(())
    }

    /// Moves past a field.
    #[inline(always)]
    pub fn skip(&mut self, length: i64) {
        self.at = self.at.wrapping_add(length as usize);
        self.word = self.word.wrapping_shr(length as u32);
    }

    /// The position in the window.
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.at
    }

    /// The next bit.
    #[inline(always)]
    pub fn flag(&self) -> bool {
        self.word & 1 != 0
    }

    /// The next 1 to 64 bits.
    #[inline(always)]
    pub fn unsigned(&self, width: i64) -> u64 {
        self.word & u64::MAX.wrapping_shr(width.wrapping_neg() as u32)
    }

    /// The next 0 to 64 bits.
    #[inline(always)]
    pub fn unsigned_or_empty(&self, width: i64) -> u64 {
        self.word & mask(width)
    }

    /// The next 1 to 64 bits, as two's complement.
    #[inline(always)]
    pub fn signed(&self, width: i64) -> i64 {
        let unused = width.wrapping_neg() as u32;
        (self.word as i64).wrapping_shl(unused).wrapping_shr(unused)
    }

    /// The next 1 to 32 bits, as two's complement.
    #[inline(always)]
    pub fn signed32(&self, width: i64) -> i32 {
        let unused = width.wrapping_neg() as u32;
        (self.word as i32).wrapping_shl(unused).wrapping_shr(unused)
    }

    /// The next 1 to 64 bits, less half their range.
    #[inline(always)]
    pub fn biased(&self, width: i64) -> i64 {
        self.unsigned(width).wrapping_sub(1u64.wrapping_shl(width.wrapping_sub(1) as u32)) as i64
    }

    /// The next 1 to 32 bits, less half their range.
    #[inline(always)]
    pub fn biased32(&self, width: i64) -> i32 {
        let half = 1u32.wrapping_shl(width.wrapping_sub(1) as u32);
        (self.word as u32 & half.wrapping_add(half).wrapping_sub(1)).wrapping_sub(half) as i32
    }
}

/// A word of bits on their way into a window.
pub struct Packer<'a, const N: usize> {
    pub(super) window: &'a mut [u8; N],
    /// The byte at which the word starts.
    pub(super) at: usize,
    pub(super) word: u64,
    pub(super) used: usize,
}

impl<const N: usize> Packer<'_, N> {
    /// Adds bits to the word, which the generator has seen has room.
    #[inline(always)]
    pub fn push(&mut self, bits: u64, length: i64) {
        self.word |= bits.wrapping_shl(self.used as u32);
        self.used = self.used.wrapping_add(length as usize);
    }

    /// Adds up to `room` bits of a long field, flushes, and adds the rest.
    #[inline(always)]
    pub fn push_across(&mut self, bits: u64, length: i64, room: i64) -> Option<()> {
        self.push(bits & mask(room), length.min(room));
        self.flush()?;
        self.push(bits.wrapping_shr(room as u32), length.max(room).wrapping_sub(room));
        Some(())
    }

    /// Stores the word, and keeps only the bits of its last, unfinished byte.
    #[inline(always)]
    pub fn flush(&mut self) -> Option<()> {
        *self.window.get_mut(self.at..)?.first_chunk_mut()? = self.word.to_le_bytes();
        self.at += self.used / 8 % 8;
        self.word >>= self.used & 56;
        self.used %= 8;
        Some(())
    }
}
