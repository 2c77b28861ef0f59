//! Bits that may be an account id, which no type marks as private while they are guessed or unread.

use std::ops::Range;

use posewire::{Bits, NetVersion, Reader};
use posewire_spec::run::{Program, Tape};

use super::entry::Entry;
use super::payload::Payload;
use super::reader::BunchReader;
use crate::catalog::{Catalog, Class, FieldSlot, Frame, Tables};
use crate::generated;

/// A service's ids have at least eight bytes, after two of header.
const LEAST_ID_BITS: usize = 80;
const HANDLE_BITS: usize = 8;
/// The next handle is seldom further than this above the last.
const LIKELY_HANDLES: u32 = 32;

/// Where an id may start, among the first `within` of the bits that follow a handle.
pub fn first_account(rest: Bits<'_>, handle: u32, within: usize) -> Option<usize> {
    let payload = Payload::of(rest);
    let catalog = Catalog::standard();
    let entry = Entry { handle, start: payload.start, rest: payload.start..payload.end };
    let mut search = Search {
        tables: catalog.at(NetVersion::UE5_7),
        payload,
        entry: &entry,
        tape: &mut Tape::default(),
    };
    let start = search.here().or_else(|| search.later(payload.start..payload.start + within))?;
    Some(start - payload.start)
}

impl BunchReader<'_, '_> {
    /// Whether a guessed value that stops at `end` may show a part of an id. After a wrong width
    /// the id can start at any bit, so each is tried, up to where the next value would start.
    pub(super) fn may_show_account(
        &self,
        program: &Program,
        entry: &Entry,
        end: usize,
        tape: &mut Tape,
    ) -> bool {
        let mut search = Search { tables: self.tables, payload: self.payload, entry, tape };
        if search.here().is_some() {
            return !program.layout().holds_private();
        }
        search.later((entry.rest.start..end + HANDLE_BITS).filter(|&start| start != end)).is_some()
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

    /// The start of the first id whose handle is at one of these bits.
    fn later(&mut self, starts: impl Iterator<Item = usize>) -> Option<usize> {
        let end = self.entry.rest.end;
        starts.take_while(|start| start + LEAST_ID_BITS < end).find_map(|start| {
            let handle = self.handle_at(start)?;
            let is_likely = (1..=self.entry.handle + LIKELY_HANDLES).contains(&handle);
            is_likely.then(|| self.id_at(start + HANDLE_BITS, handle))?
        })
    }

    fn id_at(&mut self, start: usize, handle: u32) -> Option<usize> {
        let end = id_end(self.tables, self.payload, start..self.entry.rest.end, self.tape)?;
        self.handle_at(end).filter(|&next| next == 0 || next > handle).map(|_| start)
    }

    fn handle_at(&self, start: usize) -> Option<u32> {
        let bits = self.payload.bits(start..self.entry.rest.end).take(HANDLE_BITS)?;
        Reader::new(bits, NetVersion::UE5_7).read(generated::read_packed_int).ok()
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
