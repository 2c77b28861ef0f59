//! A list that is borrowed, from the wire or from the caller.

use core::fmt;

use super::{Captured, Result, Source};

/// The items of a counted list, in a type that was generated from a schema.
///
/// One that was read has been checked whole and borrows the bits, decoding each item when it is
/// asked for. To write one, make it from a slice with `into`.
#[derive(Clone, Copy)]
pub struct List<'a, T>(Items<'a, T>);

#[derive(Clone, Copy)]
enum Items<'a, T> {
    Slice(&'a [T]),
    Wire { source: Source<'a>, len: usize, captured: Captured, item: ReadItem<'a, T> },
}

type ReadItem<'a, T> = fn(&mut Source<'a>, Captured) -> Result<T>;

impl<'a, T> List<'a, T> {
    pub(super) fn on_wire(
        source: Source<'a>,
        len: usize,
        captured: Captured,
        item: ReadItem<'a, T>,
    ) -> Self {
        Self(Items::Wire { source, len, captured, item })
    }

    /// Where the first item starts, if the list was read.
    pub(crate) fn source(&self) -> Option<Source<'a>> {
        if let Items::Wire { source, .. } = self.0 { Some(source) } else { None }
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        match self.0 {
            Items::Slice(items) => items.len(),
            Items::Wire { len, .. } => len,
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'a, T: Copy> List<'a, T> {
    /// The items, in order.
    pub fn iter(&self) -> Iter<'a, T> {
        Iter(*self)
    }
}

/// The items of a [`List`].
#[derive(Clone)]
pub struct Iter<'a, T>(List<'a, T>);

impl<T: Copy> Iterator for Iter<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        match &mut self.0.0 {
            Items::Slice(items) => items.split_off_first().copied(),
            Items::Wire { source, len, captured, item } => {
                *len = len.checked_sub(1)?;
                item(source, *captured).ok()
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
