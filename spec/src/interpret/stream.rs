//! What a reader is given.

/// The bits to be read: where in some bytes they start, and what may follow the value.
#[derive(Clone, Copy, Debug)]
pub struct Stream<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) start: usize,
    pub(crate) len: usize,
    pub(crate) spare: usize,
}

impl<'a> Stream<'a> {
    /// The bits from `start` on. With a `len`, the value must fill exactly that many. Without
    /// one, up to seven bits of padding may follow it. `None` if the bytes are too few.
    #[inline]
    pub fn new(bytes: &'a [u8], start: usize, len: Option<usize>) -> Option<Self> {
        let available = bytes.len().checked_mul(8)?.checked_sub(start)?;
        match len {
            Some(len) => (len <= available).then_some(Self { bytes, start, len, spare: 0 }),
            None => Some(Self { bytes, start, len: available, spare: 7 }),
        }
    }

    /// What [`Stream::new`] was given, so that another reader can be given the same.
    #[doc(hidden)]
    pub fn parts(self) -> (&'a [u8], usize, Option<usize>) {
        (self.bytes, self.start, (self.spare == 0).then_some(self.len))
    }

    /// The same bits, where anything may follow the value.
    pub fn open_ended(self) -> Self {
        Self { spare: usize::MAX, ..self }
    }
}
