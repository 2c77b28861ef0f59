//! Tries a generated fast reader on one value of any size, and the exact reader if it declines.

use super::window::{Cursor, Words};
use super::{Result, Source};

/// A cursor over all of a source's bytes.
pub type Scanner<'s, 'a> = Cursor<Anywhere<'s, 'a>>;

/// Bytes that can be loaded from at any position, with no branch on how near the end it is.
#[derive(Clone, Copy)]
pub struct Anywhere<'s, 'a> {
    /// The source's bytes, or a padded copy if they are fewer than eight.
    bytes: &'s [u8],
    source: &'s Source<'a>,
}

impl Words for Anywhere<'_, '_> {
    /// Near the end, this loads the last eight bytes and shifts further. Past the end it gives
    /// anything at all, and the attempt is then refused for its length.
    #[inline(always)]
    fn word_at(self, at: usize) -> Option<u64> {
        let byte = (at / 8).min(self.bytes.len().checked_sub(8)?);
        let word = u64::from_le_bytes(*self.bytes.get(byte..byte + 8)?.first_chunk()?);
        Some(word.wrapping_shr(at.wrapping_sub(byte * 8) as u32))
    }
}

impl<'a> Scanner<'_, 'a> {
    /// The source's network version.
    #[inline(always)]
    pub fn net_version(&self) -> i64 {
        self.words.source.net_version()
    }

    /// Reads a part with the exact code, and moves past it. The word must then be loaded again.
    #[inline(always)]
    pub fn exactly<T>(
        &mut self,
        watch: bool,
        read: impl FnOnce(&mut Source<'a>) -> Result<T>,
    ) -> Option<T> {
        let mut source = Source { at: self.at, noncanonical: None, ..*self.words.source };
        super::common(source.at <= source.bits.end)?;
        let value = read(&mut source).ok()?;
        super::common(!watch || source.noncanonical.is_none())?;
        self.at = source.at;
        Some(value)
    }
}

impl<'a> Source<'a> {
    /// Reads one value. `fast` is told whether it must decline non-canonical forms.
    #[inline(always)]
    pub fn attempt<T>(
        &mut self,
        fast: impl FnOnce(&mut Scanner<'_, 'a>, bool) -> Option<T>,
        exactly: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let padded;
        let mut bytes = self.bits.bytes;
        if bytes.len() < 8 {
            padded = crate::bits::short_word(bytes).to_le_bytes();
            bytes = &padded;
        }
        let mut cursor = Cursor::at(Anywhere { bytes, source: self }, self.at);
        if let Some(value) = fast(&mut cursor, self.watches)
            && cursor.at <= self.bits.end
        {
            self.at = cursor.at;
            return Ok(value);
        }
        // The exact reader works on a copy, and its result comes back inside another value. So no
        // address escapes, and the compiler can keep both the source and a fast value in registers.
        let mut copy = *self;
        let (value, copy) = super::aside(move || (exactly(&mut copy), copy));
        self.at = copy.at;
        self.noncanonical = copy.noncanonical;
        value
    }
}
