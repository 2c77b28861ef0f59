//! A borrowed run of bits.

use core::fmt;

/// Some bits of the caller's bytes, starting at any bit.
///
/// [`Bits::new`] gives an exact length. Bytes converted with `into` have none, so up to seven bits
/// of padding may follow a value that is read from them.
///
/// ```
/// use posewire::Bits;
///
/// let bits = Bits::new(&[0b1011_0000, 0b0000_0001], 4, 5).unwrap();
/// assert!(bits.bytes().eq([0b1_1011]));
/// assert_eq!(bits.to_string(), "1b/5");
/// ```
#[derive(Clone, Copy, Default)]
pub struct Bits<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) is_padded: bool,
}

impl<'a> Bits<'a> {
    /// Exactly `len` bits from bit `start`, or `None` if the bytes do not reach so far.
    #[inline]
    pub fn new(bytes: &'a [u8], start: usize, len: usize) -> Option<Self> {
        let end = start.checked_add(len)?;
        (end <= Self::from(bytes).end).then_some(Self { bytes, start, end, is_padded: false })
    }

    /// All but the first `count` bits, or `None` if there are fewer.
    #[inline]
    pub fn skip(self, count: usize) -> Option<Self> {
        (count <= self.len()).then(|| Self { start: self.start + count, ..self })
    }

    /// Exactly the first `count` bits, or `None` if there are fewer.
    #[inline]
    pub fn take(self, count: usize) -> Option<Self> {
        (count <= self.len()).then(|| Self { end: self.start + count, is_padded: false, ..self })
    }

    /// How many bits there are.
    pub const fn len(&self) -> usize {
        self.end - self.start
    }

    /// Whether there are none.
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes that hold the bits, and the position of the first bit within the first byte.
    /// For what a [`Writer`](crate::Writer) wrote from bit 0, these are the bytes to send.
    #[inline]
    pub fn as_raw(&self) -> (&'a [u8], usize) {
        (self.bytes.get(self.start / 8..self.end.div_ceil(8)).unwrap_or(&[]), self.start % 8)
    }

    /// The bits moved to start at bit 0, padded with zeros to a whole byte.
    #[inline]
    pub fn bytes(&self) -> impl ExactSizeIterator<Item = u8> + use<'a> {
        let bits = *self;
        (bits.start..bits.end).step_by(8).map(move |at| bits.word(at, (bits.end - at).min(8)) as u8)
    }

    /// The bits, 56 at a time. The last word is padded with zeros.
    #[doc(hidden)]
    #[inline]
    pub fn words(self) -> impl Iterator<Item = u64> + use<'a> {
        let word = move |index| {
            let at = self.start + 56 * index;
            self.word(at, (self.end - at).min(56))
        };
        (0..self.len().div_ceil(56)).map(word)
    }

    /// Fills `bytes` from the first bits.
    #[inline]
    pub(crate) fn copy_to(&self, bytes: &mut [u8]) {
        match bytes.len() {
            0..4 => bytes.iter_mut().zip(self.bytes()).for_each(|(to, byte)| *to = byte),
            4..16 => self.copy_by::<4>(bytes),
            16.. => {
                self.copy_words_to(bytes);
                self.copy_part::<7>(bytes, bytes.len() - 7);
            }
        }
    }

    /// Fills as many whole words of eight bytes as `target` has. There must be bits enough.
    #[inline]
    pub(crate) fn copy_words_to(&self, target: &mut [u8]) {
        let source = self.bytes.get(self.start / 8..).unwrap_or(&[]);
        let shift = self.start % 8;
        let word = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes);
        let targets = target.as_chunks_mut().0.iter_mut();
        let lows = source.as_chunks().0.iter();
        // The same words a byte further on supply the top bits. With no shift, none are needed.
        let highs = source.get(usize::from(shift > 0)..).unwrap_or(&[]).as_chunks().0;
        for ((target, low), high) in targets.zip(lows).zip(highs) {
            *target = (word(low) >> shift | word(high) << ((8 - shift) % 8)).to_le_bytes();
        }
    }

    /// The same, `N` at a time. The last `N` may overlap those before them.
    #[inline]
    fn copy_by<const N: usize>(&self, bytes: &mut [u8]) {
        let last = bytes.len().saturating_sub(N);
        for step in 0..bytes.len().div_ceil(N) {
            self.copy_part::<N>(bytes, last.min(step * N));
        }
    }

    #[inline]
    fn copy_part<const N: usize>(&self, bytes: &mut [u8], first: usize) {
        let word = self.word_from(self.start + 8 * first).to_le_bytes();
        let to = bytes.get_mut(first..).and_then(<[u8]>::first_chunk_mut::<N>);
        if let Some((to, from)) = to.zip(word.first_chunk()) {
            *to = *from;
        }
    }

    /// Up to 64 bits from a position in the underlying bytes. Past their end, bits are zero.
    #[inline]
    pub(crate) fn word(&self, at: usize, width: usize) -> u64 {
        let low = self.word_from(at);
        // One load is sure of 57 bits.
        let word = if width <= 56 { low } else { low & 0xff | self.word_from(at + 8) << 8 };
        word & crate::runtime::mask(width as i64)
    }

    #[inline]
    fn word_from(&self, at: usize) -> u64 {
        let rest = self.bytes.get(at / 8..).unwrap_or(&[]);
        rest.first_chunk().map_or_else(|| short_word(rest), |&word| u64::from_le_bytes(word))
            >> (at % 8)
    }
}

/// Fewer than eight bytes as a word. Two loads that overlap take the place of a loop.
#[inline]
pub(crate) fn short_word(bytes: &[u8]) -> u64 {
    let len = bytes.len() as u32;
    if let (Some(&low), Some(&high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let high = u64::from(u32::from_le_bytes(high)).wrapping_shl(8 * (len - 4));
        return u64::from(u32::from_le_bytes(low)) | high;
    }
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Bits<'a> {
    fn from(bytes: &'a T) -> Self {
        let bytes = bytes.as_ref();
        // Half the range is left free, so that adding a width to a position cannot overflow.
        Self { bytes, start: 0, end: bytes.len().min(usize::MAX / 16) * 8, is_padded: true }
    }
}

/// Equal when the bits are, wherever they lie.
impl PartialEq for Bits<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.bytes().eq(other.bytes())
    }
}

impl Eq for Bits<'_> {}

/// The hex digits alone.
impl fmt::LowerHex for Bits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// As the specification writes bits: `hex/length`.
impl fmt::Display for Bits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:x}/{}", self.len())
    }
}

impl fmt::Debug for Bits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bits({self})")
    }
}
