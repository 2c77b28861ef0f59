//! Bits that may be an account id, which no type marks as private while they are guessed or unread.

use std::ops::Range;

use posewire::{Bits, NetVersion, Reader};
use posewire_spec::run::Tape;

use super::entry::Entry;
use super::payload::Payload;
use super::probe::LIKELY_HANDLES;
use super::reader::BunchReader;
use crate::catalog::{Class, FieldSlot, Frame, Tables};
use crate::{generated, limits};

/// A service's ids have at least eight bytes, after two of header.
const LEAST_ID_BITS: usize = 80;
const LEAST_HANDLE_BITS: usize = 8;

/// Where an id may start, among the first `within` of the bits that follow a handle.
pub fn first_account(tables: &Tables, rest: Bits<'_>, handle: u32, within: usize) -> Option<usize> {
    let payload = Payload::of(rest);
    let entry = Entry { handle, start: payload.start, rest: payload.start..payload.end };
    let mut search = Search { tables, payload, entry: &entry, tape: &mut Tape::default() };
    let starts = payload.start..payload.start + within;
    let start = search.here().or_else(|| search.later(starts, limits::HANDLE))?;
    Some(start - payload.start)
}

impl<'a> BunchReader<'a, '_> {
    /// Whether the guessed class's type for a handle may show a part of an id. After a wrong width
    /// the id can start at any bit, so each is tried, up to where the next value would start.
    pub(super) fn may_leak(&self, guess: &'a Class, entry: &Entry, tape: &mut Tape) -> bool {
        let program = self.slot(guess, entry).and_then(|slot| self.tables.property(guess, slot));
        let Some(program) = program.filter(|_| !self.known.options.show_private) else {
            return false;
        };
        let end = program.measure(self.payload.from(entry.rest.clone()), tape);
        let end = end.unwrap_or(entry.rest.end);
        let mut search = Search { tables: self.tables, payload: self.payload, entry, tape };
        if search.here().is_some() {
            return !program.layout().holds_private();
        }
        let starts = (entry.rest.start..end + LEAST_HANDLE_BITS).filter(|&start| start != end);
        if search.later(starts, entry.handle + LIKELY_HANDLES).is_none() {
            return false;
        }
        // Plain values often look like an id at some bit, but a wrong guess seldom reads a whole block.
        let (_, _, last_end) = self.read_on(Some(guess), entry, end, tape);
        !self.ends_block(entry, last_end)
    }

    /// Whether a call's only parameter may be an id, which the guessed class's call would show.
    pub(super) fn call_may_leak(
        &self,
        guess: &Class,
        slot: &FieldSlot,
        payload: &Range<usize>,
        tape: &mut Tape,
    ) -> bool {
        // A flag comes before the parameter.
        let id = payload.start + 1..payload.end;
        slot.is_call
            && !self.known.options.show_private
            && id_end(self.tables, self.payload, id, tape) == Some(payload.end)
            && self.tables.payload(guess, slot).is_some_and(|it| !it.layout().holds_private())
    }
}

struct Search<'a> {
    tables: &'a Tables,
    payload: Payload<'a>,
    entry: &'a Entry,
    tape: &'a mut Tape,
}

impl Search<'_> {
    /// The start of the entry's own value, if that may be an id.
    fn here(&mut self) -> Option<usize> {
        self.id_at(self.entry.rest.start, self.entry.handle)
    }

    /// The start of the first id whose handle is at one of these bits, and is `last` at most.
    fn later(&mut self, starts: impl Iterator<Item = usize>, last: u32) -> Option<usize> {
        let end = self.entry.rest.end;
        starts.take_while(|start| start + LEAST_ID_BITS < end).find_map(|start| {
            let (handle, value_start) = self.handle_at(start)?;
            (1..=last).contains(&handle).then(|| self.id_at(value_start, handle))?
        })
    }

    fn id_at(&mut self, start: usize, handle: u32) -> Option<usize> {
        let end = id_end(self.tables, self.payload, start..self.entry.rest.end, self.tape)?;
        let (next, _) = self.handle_at(end)?;
        (next == 0 || next > handle).then_some(start)
    }

    /// A handle as a writer puts it, and where it ends.
    fn handle_at(&self, start: usize) -> Option<(u32, usize)> {
        let bits = self.payload.bits(start..self.entry.rest.end);
        let mut reader = Reader::new(bits, NetVersion::UE5_7).strict();
        let handle = reader.read(generated::read_packed_int).ok()?;
        (handle <= limits::HANDLE).then(|| (handle, start + reader.position()))
    }
}

/// Where the id ends that the bits start with, if they can be one.
fn id_end(
    tables: &Tables,
    payload: Payload<'_>,
    bits: Range<usize>,
    tape: &mut Tape,
) -> Option<usize> {
    if bits.len() < LEAST_ID_BITS {
        return None;
    }
    let program = tables.frame(Frame::NetId);
    let stream = payload.from(bits.clone());
    let end = program.measure(stream, tape).filter(|end| end - bits.start >= LEAST_ID_BITS)?;
    let (_, noncanonical) = program.read_watching_form(stream, tape);
    noncanonical.is_none().then_some(end)
}
