//! A view of a sync message.

use core::fmt;
use core::marker::PhantomData;

use crate::generated::{self, Player__v0, Player__v23, read_player};
use crate::runtime::{List, Records, Source};
use crate::{Dialect, Error, PackedVector, Player, Pose, Record};

/// Reads the players, with or without a count before them.
type Layout = for<'a> fn(&mut Source<'a>) -> Result<List<'a, generated::Player>, Error>;

/// A sync message that has been checked whole, and still lies in the caller's bytes.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    /// At the message's first bit.
    start: Source<'a>,
    layout: Layout,
    records: Records<'a>,
    len: usize,
}

impl<'a> Message<'a> {
    /// Reads a message to its end.
    #[inline]
    pub(crate) fn check(source: &mut Source<'a>, layout: Layout) -> Result<Self, Error> {
        let start = *source;
        let list = layout(source)?;
        let records = Records::new(&list.source().unwrap_or(start));
        Ok(Self { start, layout, records, len: list.len() })
    }

    /// How many players it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none. Such a message says nothing; it does not say that everyone left.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The first field that no writer would have sent as it is, if there is one.
    ///
    /// This reads the message again, so that those who do not ask pay nothing.
    pub fn noncanonical(&self) -> Option<Error> {
        let mut source = Source { watches: true, noncanonical: None, ..self.start };
        (self.layout)(&mut source).ok().and(source.noncanonical)
    }

    /// The players exactly as they were sent.
    #[inline]
    pub fn players(&self) -> impl ExactSizeIterator<Item = Player<PackedVector>> + Clone + use<'a> {
        Iter { records: self.records, len: self.len, item: PhantomData }
    }

    /// The players in centimetres and degrees.
    #[inline]
    pub fn poses(&self) -> impl ExactSizeIterator<Item = Pose> + Clone + use<'a> {
        Iter { records: self.records, len: self.len, item: PhantomData }
    }
}

impl fmt::Debug for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.players()).finish()
    }
}

/// Unlike a `map` of a range, this is sure to be inlined in the caller's loop.
#[derive(Clone)]
struct Iter<'a, R> {
    records: Records<'a>,
    len: usize,
    item: PhantomData<R>,
}

impl<R: Record + Default> Iterator for Iter<'_, R> {
    type Item = R;

    #[inline(always)]
    fn next(&mut self) -> Option<R> {
        self.len = self.len.checked_sub(1)?;
        Some(match self.records.version.dialect() {
            Dialect::Ue4 => self.records.take(Player__v0, read_player, from_wire),
            Dialect::Ue5 => self.records.take(Player__v23, read_player, from_wire),
        })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl<R: Record + Default> ExactSizeIterator for Iter<'_, R> {}

/// The default is never taken: the types that a message yields hold any record.
#[inline(always)]
fn from_wire<R: Record + Default>(wire: generated::Player) -> R {
    R::from_wire(wire).unwrap_or_default()
}
