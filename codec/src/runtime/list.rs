//! A list that is borrowed, from the wire or from the caller.

use core::fmt;

use super::{Accepted, Captured, Result, Sink, Source};
use crate::{Bits, Error, NetVersion};

/// The items of a list, in a type that was generated from a schema.
///
/// One that was read has been checked whole and borrows the bits, decoding each item when it is
/// asked for. To write one, make it from a slice with `into`.
#[derive(Clone, Copy)]
pub struct List<'a, T>(Items<'a, T>);

#[derive(Clone, Copy)]
enum Items<'a, T> {
    Slice(&'a [T]),
    /// Numbers of one width, each made from its bits.
    Numbers {
        bits: Bits<'a>,
        width: usize,
        len: usize,
        number: fn(u64) -> T,
    },
    Wire {
        bits: Bits<'a>,
        version: NetVersion,
        len: usize,
        captured: Captured,
        item: ReadItem<'a, T>,
    },
}

type ReadItem<'a, T> = fn(&mut Source<'a>, Captured) -> Result<T>;

impl<'a, T> List<'a, T> {
    #[inline]
    fn on_wire(source: Source<'a>, len: usize, captured: Captured, item: ReadItem<'a, T>) -> Self {
        let bits = Bits { start: source.at, ..source.bits };
        Self(Items::Wire { bits, version: source.net_version, len, captured, item })
    }

    /// Where the first item starts, if the list was read.
    pub(crate) fn source(&self) -> Option<Source<'a>> {
        let Items::Wire { bits, version, .. } = self.0 else { return None };
        Some(Source::new(bits, version))
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        match self.0 {
            Items::Slice(items) => items.len(),
            Items::Numbers { len, .. } | Items::Wire { len, .. } => len,
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'a, T: Copy> List<'a, T> {
    /// The items, in order.
    #[inline]
    pub fn iter(&self) -> Iter<'a, T> {
        Iter(*self)
    }
}

impl List<'_, u8> {
    /// Copies the bytes to the start of `buffer`, and gives the part that it filled, or `None` if
    /// they do not fit. For text, this is quicker than iterating.
    #[inline]
    pub fn copy_to(self, buffer: &mut [u8]) -> Option<&mut [u8]> {
        let filled = buffer.get_mut(..self.len())?;
        match self.0 {
            Items::Numbers { bits, width: 8, .. } => bits.copy_to(filled),
            _ => filled.iter_mut().zip(self.iter()).for_each(|(to, byte)| *to = byte),
        }
        Some(filled)
    }
}

/// The items of a [`List`].
#[derive(Clone)]
pub struct Iter<'a, T>(List<'a, T>);

impl<T: Copy> Iterator for Iter<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        match &mut self.0.0 {
            Items::Slice(items) => items.split_off_first().copied(),
            Items::Numbers { bits, width, len, number } => {
                *len = len.checked_sub(1)?;
                bits.start += *width;
                Some(number(bits.word(bits.start - *width, *width)))
            }
            Items::Wire { bits, version, len, captured, item } => {
                *len = len.checked_sub(1)?;
                let mut source = Source { watches: false, ..Source::new(*bits, *version) };
                let item = item(&mut source, *captured).ok();
                bits.start = source.at;
                item
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl<T: Copy> ExactSizeIterator for Iter<'_, T> {}

impl<'a, T: Copy> IntoIterator for List<'a, T> {
    type Item = T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        Iter(self)
    }
}

impl<'a, T, S: AsRef<[T]> + ?Sized> From<&'a S> for List<'a, T> {
    fn from(items: &'a S) -> Self {
        Self(Items::Slice(items.as_ref()))
    }
}

impl<'a> From<Bits<'a>> for List<'a, bool> {
    fn from(bits: Bits<'a>) -> Self {
        Self(Items::Numbers { bits, width: 1, len: bits.len(), number: |bit| bit != 0 })
    }
}

impl<T> Default for List<'_, T> {
    fn default() -> Self {
        Self(Items::Slice(&[]))
    }
}

impl<T: Copy + PartialEq> PartialEq for List<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Copy + fmt::Debug> fmt::Debug for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(feature = "serde")]
impl<T: Copy + serde::Serialize> serde::Serialize for List<'_, T> {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> core::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'a> Source<'a> {
    /// Checks a list by reading each item, and gives a view that can read them again.
    #[inline]
    pub fn list<T>(
        &mut self,
        count: Option<usize>,
        captured: Captured,
        item: fn(&mut Self, Captured) -> Result<T>,
        mut each: impl FnMut(usize, T) -> Accepted,
    ) -> Result<List<'a, T>> {
        let start = *self;
        let mut len = 0;
        while self.wants(count, len) {
            self.hand_over(len, |source| item(source, captured), &mut each)?;
            len += 1;
        }
        Ok(List::on_wire(start, len, captured, item))
    }

    /// The same, where items follow until no bit remains.
    #[inline]
    pub fn list_to_end<T>(
        &mut self,
        captured: Captured,
        item: ReadItem<'a, T>,
    ) -> Result<List<'a, T>> {
        self.list_until(captured, item, |source| Ok(source.remaining() == 0))
    }

    /// The same, where `is_end` reads ahead of each item. Its bits are taken only if it says yes.
    #[inline]
    pub fn list_until<T>(
        &mut self,
        captured: Captured,
        item: ReadItem<'a, T>,
        is_end: impl Fn(&mut Self) -> Result<bool>,
    ) -> Result<List<'a, T>> {
        let start = *self;
        let mut len = 0;
        loop {
            let item_start = self.at;
            if is_end(self)? {
                return Ok(List::on_wire(start, len, captured, item));
            }
            self.at = item_start;
            item(self, captured)?;
            len += 1;
        }
    }

    /// The same, where `all` reads every item and says how many there were.
    #[inline]
    pub fn list_by<T>(
        &mut self,
        item: fn(&mut Self, Captured) -> Result<T>,
        all: impl FnOnce(&mut Self) -> Result<usize>,
    ) -> Result<List<'a, T>> {
        let start = *self;
        Ok(List::on_wire(start, all(self)?, Captured::default(), item))
    }

    /// A view of `len` numbers of one width. No bits can fail them, so none need be read.
    #[inline]
    pub fn numbers<T>(
        &mut self,
        len: usize,
        width: usize,
        number: fn(u64) -> T,
    ) -> Result<List<'a, T>> {
        let bits = Bits { start: self.at, ..self.bits };
        self.at += self.count(len as i128, width, "bits.truncated")? * width;
        Ok(List(Items::Numbers { bits, width, len, number }))
    }

    #[inline]
    pub(super) fn wants(&self, count: Option<usize>, len: usize) -> bool {
        count.map_or(self.remaining() >= 8, |count| len < count)
    }

    #[inline]
    pub(super) fn hand_over<T>(
        &mut self,
        index: usize,
        read: impl FnOnce(&mut Self) -> Result<T>,
        each: &mut impl FnMut(usize, T) -> Accepted,
    ) -> Result<()> {
        let position = self.position();
        refused_at(position, each(index, read(self)?))
    }
}

impl Sink<'_> {
    /// Writes a list of flags. One that is already bits is copied by the word.
    #[inline]
    pub fn flags(&mut self, flags: List<'_, bool>, clause: &'static str) -> Result<()> {
        match flags.0 {
            Items::Numbers { bits, width: 1, len, .. } => {
                self.splice(Bits { end: bits.start + len, ..bits }, clause)
            }
            _ => flags.iter().try_for_each(|flag| self.flag(flag, clause)),
        }
    }
}

#[inline]
pub(super) fn refused_at(position: usize, accepted: Accepted) -> Result<()> {
    accepted.map_err(|(kind, clause)| Error::new(kind, position, clause))
}
