//! Reading and writing within a window of fixed size, where the generator has counted the bits.
//!
//! The compiler can usually see that each access is in bounds. Where it cannot, the check that is
//! left gives `None`, as a rare form does.

use super::{mask, select};

/// A generated reader for the common case of a record, from a window of `N` bytes.
pub trait Unpack<T, const N: usize> {
    /// The record, and where the next one starts. `None` leaves it to the exact reader, and with
    /// `watch` that includes every non-canonical form.
    fn unpack(window: &[u8; N], start: Start, watch: bool) -> Option<(T, Start)>;
}

/// A generated writer for the common case of a record, into a window of `N` bytes.
pub trait Pack<T, const N: usize> {
    /// `None` leaves the record to the exact writer.
    fn pack(out: &mut Packer<'_, N>, record: T) -> Option<()>;
}

/// Where a record starts, and its first bits, which the record before it has already loaded.
#[derive(Clone, Copy)]
pub struct Start {
    pub(super) at: usize,
    pub(super) head: u64,
}

/// Bytes that words are loaded from.
pub trait Words: Copy {
    /// At least 57 bits from a position on.
    fn word_at(self, at: usize) -> Option<u64>;
}

impl<const N: usize> Words for &[u8; N] {
    #[inline(always)]
    fn word_at(self, at: usize) -> Option<u64> {
        Some(u64::from_le_bytes(*self.get(at / 8..)?.first_chunk()?) >> (at % 8))
    }
}

/// A position in some bytes, and a word that holds the bits from there on.
pub struct Cursor<W> {
    pub(super) words: W,
    pub(super) at: usize,
    word: u64,
    /// The bits from the earliest place that the next record can still start.
    ahead: u64,
}

impl<'a, const N: usize> Cursor<&'a [u8; N]> {
    /// A cursor within a window's first byte.
    #[inline(always)]
    pub fn new(window: &'a [u8; N], start: Start) -> Self {
        Self { word: start.head, ..Self::at(window, start.at % 8) }
    }
}

impl<W: Words> Cursor<W> {
    /// A cursor whose word is not loaded yet.
    #[inline(always)]
    pub(super) fn at(words: W, at: usize) -> Self {
        Self { words, at, word: 0, ahead: 0 }
    }

    #[inline(always)]
    fn word_at(&self, at: usize) -> Option<u64> {
        self.words.word_at(at)
    }

    /// For taking a field that starts further into the word, without moving.
    #[inline(always)]
    pub fn past(&self, offset: u32) -> Self {
        Self { word: self.word.wrapping_shr(offset), ..*self }
    }

    /// Refills the word.
    #[inline(always)]
    pub fn load(&mut self) -> Option<()> {
        self.word_at(self.at).map(|word| self.word = word)
    }

    /// Refills the word from the window's first eight bytes, which needs no address worked out.
    #[inline(always)]
    pub fn load_first(&mut self) -> Option<()> {
        self.word_at(0).map(|word| self.word = word.wrapping_shr(self.at as u32))
    }

    /// Fills the word to 64 bits, given that 7 to 57 of them are `held`.
    #[inline(always)]
    pub fn extend(&mut self, held: u32) -> Option<()> {
        // Past those that are held, the word has either the right bits or zeros.
        self.word_at(self.at.wrapping_add(held as usize))
            .map(|word| self.word |= word.wrapping_shl(held))
    }

    /// The same, where the bits that were loaded ahead start just after those that are held.
    #[inline(always)]
    pub fn extend_from_ahead(&mut self, held: u32) {
        self.word |= self.ahead.wrapping_shl(held);
    }

    /// Loads the next record's first bits, as though the rest of this one were `least` bits.
    #[inline(always)]
    pub fn look_ahead(&mut self, least: usize) -> Option<()> {
        self.word_at(self.at.wrapping_add(least)).map(|word| self.ahead = word)
    }

    /// Notes that a field was longer than its least.
    #[inline(always)]
    pub fn stretch(&mut self, extra: i64) {
        self.ahead = self.ahead.wrapping_shr(extra as u32);
    }

    /// The same for one of two constants. Both shifts are done before the condition is known.
    #[inline(always)]
    pub fn stretch_either(&mut self, condition: bool, then: u32, otherwise: u32) {
        self.ahead =
            select(condition, self.ahead.wrapping_shr(then), self.ahead.wrapping_shr(otherwise));
    }

    /// Moves past a field that has one of two lengths.
    #[inline(always)]
    pub fn skip_either(&mut self, condition: bool, then: u32, otherwise: u32) {
        self.at = self.at.wrapping_add(select(condition, then, otherwise) as usize);
        self.word =
            select(condition, self.word.wrapping_shr(then), self.word.wrapping_shr(otherwise));
    }

    /// Moves past a field.
    #[inline(always)]
    pub fn skip(&mut self, length: i64) {
        self.at = self.at.wrapping_add(length as usize);
        self.word = self.word.wrapping_shr(length as u32);
    }

    /// Where in the window the next record starts.
    #[inline(always)]
    pub fn end(&self) -> Start {
        Start { at: self.at, head: self.ahead }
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
    /// Stores fields, each as its bits and its length, that come to 56 bits at most.
    #[inline(always)]
    pub fn put<const FIELDS: usize>(&mut self, fields: [(u64, i64); FIELDS]) -> Option<()> {
        // Joined from the last, a field of constant length costs a constant shift.
        let mut joined = 0u64;
        let mut used = self.used;
        for &(bits, length) in fields.iter().rev() {
            joined = joined.wrapping_shl(length as u32) | bits;
            used = used.wrapping_add(length as usize);
        }
        let word = self.word | joined.wrapping_shl(self.used as u32);
        *self.window.get_mut(self.at..)?.first_chunk_mut()? = word.to_le_bytes();
        self.at += used / 8 % 8;
        self.word = word >> (used & 56);
        self.used = used % 8;
        Some(())
    }
}

/// The first `split` bits of a field that is too long for one word.
#[inline(always)]
pub fn low_part(bits: u64, length: i64, split: i64) -> (u64, i64) {
    (bits & mask(split), length.min(split))
}

/// The rest of such a field.
#[inline(always)]
pub fn high_part(bits: u64, length: i64, split: i64) -> (u64, i64) {
    (bits.wrapping_shr(split as u32), length.max(split).wrapping_sub(split))
}
