//! Goes again through records that have been checked, one at a time.

use super::{Result, Source, Start, Unpack};
use crate::{Bits, NetVersion};

type Exactly<T> = fn(&mut Source<'_>) -> Result<T>;

/// A position among checked records. Unlike a [`Source`], it keeps the bits that the fast path
/// has loaded ahead, and is small enough to stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a> {
    rest: &'a [u8],
    start: Start,
    pub(crate) version: NetVersion,
}

impl<'a> Records<'a> {
    #[inline]
    pub(crate) fn new(source: &Source<'a>) -> Self {
        let rest = source.bits.bytes.get(source.at / 8..).unwrap_or_default();
        Self { rest, start: Start::of(rest, source.at % 8), version: source.net_version }
    }

    /// Passes the next record through `then`, while it is still in registers.
    #[inline(always)]
    pub(crate) fn take<F: Unpack<T, N>, T: Default, U, const N: usize>(
        &mut self,
        _: F,
        exactly: Exactly<T>,
        then: impl Fn(T) -> U,
    ) -> U {
        if let Some(window) = self.rest.first_chunk()
            && let Some((record, next)) = F::unpack(window, self.start, false)
            && let Some(rest) = self.rest.get(next.at / 8..)
        {
            self.rest = rest;
            self.start = Start { at: next.at % 8, ..next };
            return then(record);
        }
        let (record, end) = rare::<F, T, N>(self.rest, self.start.at, self.version, exactly);
        self.rest = self.rest.get(end / 8..).unwrap_or_default();
        self.start = Start::of(self.rest, end % 8);
        then(record)
    }
}

/// A record that is too near the end for a window, or has a rare form, and where it ends.
#[cold]
#[inline(never)]
fn rare<F: Unpack<T, N>, T: Default, const N: usize>(
    rest: &[u8],
    at: usize,
    version: NetVersion,
    exactly: Exactly<T>,
) -> (T, usize) {
    let mut window = [0; N];
    if let Some(filled) = window.get_mut(..rest.len()) {
        filled.copy_from_slice(rest);
        if let Some((record, next)) = F::unpack(&window, Start::of(&window, at), false) {
            return (record, next.at);
        }
    }
    let mut source = Source { at, watches: false, ..Source::new(Bits::from(rest), version) };
    // These bits have been read before, so the default is never taken.
    (exactly(&mut source).unwrap_or_default(), source.at)
}
